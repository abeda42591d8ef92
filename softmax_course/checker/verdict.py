"""The verdict on an answer. Only the exercise's own cases decide it."""

import dis
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from types import CodeType
from typing import Any, Literal

import numpy as np

from softmax_course.checker import borrowing, diagnosis, errors, questions
from softmax_course.checker.kinds import Code, Exercise, Question
from softmax_course.checker.running import Function, Run, Stopped, attempt, in_full, result
from softmax_course.checker.trials import Trial, argument_names, right_results
from softmax_course.checker.values import describe, same
from softmax_course.language import tr

# Given all that a right answer called, says why it is not the learner's own work, or else "".
Borrowed = Callable[[Code, Sequence[CodeType]], str]


@dataclass(frozen=True, repr=False)
class Feedback:
    """The verdict on one answer. `message` is plain text; lines after the first are evidence."""

    status: Literal["not attempted", "wrong", "correct"]
    mistake: str | None
    message: str

    def _heading(self) -> tuple[str, str]:
        return {
            "not attempted": (tr("○ Not attempted yet."), "#888888"),
            "wrong": (tr("✗ Not yet right."), "#D55E00"),
            "correct": (tr("✓ Correct."), "#009E73"),
        }[self.status]

    def __repr__(self) -> str:
        return f"{self._heading()[0]} {self.message}"

    def _repr_html_(self) -> str:
        # The text inherits its colour and the tint is translucent, so both themes work.
        heading, colour = self._heading()
        words, _, evidence = self.message.partition("\n")
        if evidence:
            look = "white-space:pre-wrap;margin:6px 0 0;background:none;color:inherit"
            evidence = f'<pre style="{look}">{escape(evidence)}</pre>'
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="border-left:4px solid {colour};'
            f'background:{colour}1F;padding:6px 12px">'
            f"<b>{heading}</b> {escape(words)}{evidence}</div>"
        )


class Retired(Feedback):
    """What a saved lesson gets for an exercise that the course no longer has."""

    def _heading(self) -> tuple[str, str]:
        return tr("○ Retired."), "#888888"


def judge(exercise: Exercise, answer: Any, borrowed: Borrowed = borrowing.forbidden) -> Feedback:
    if answer is None or answer is ... or (isinstance(answer, str) and answer.strip(" .…") == ""):
        text = tr("Put your answer in place of the three dots, and run this cell again.")
        return _not_attempted(text)
    with np.errstate(all="ignore"):
        if isinstance(exercise, Code):
            return _judge_code(exercise, answer, borrowed)
        return _judge_question(exercise, answer)


def _not_attempted(text: str) -> Feedback:
    return Feedback("not attempted", None, text + " " + tr("The notebook runs on either way."))


def _judge_question(question: Question, answer: Any) -> Feedback:
    if fault := questions.fault(question, answer):
        return Feedback("wrong", fault.id, fault.text)
    return Feedback("correct", None, tr(question.why))


def _judge_code(exercise: Code, answer: Any, borrowed: Borrowed) -> Feedback:
    if not callable(answer):
        text = tr("Give check the function itself: its name, with no brackets after it.")
        return Feedback("wrong", "not_a_function", text)
    trials: list[Trial] = []
    runs = []
    for case, want in zip(exercise.cases, right_results(exercise), strict=True):
        if case.extreme and not all(t.right or t.case.extreme for t in trials):
            continue  # it may be slow, and would add nothing
        runs.append(in_full(answer, case.arguments))
        trials.append(Trial(case, want, runs[-1].value))
        if isinstance(runs[-1].value, Stopped):
            break

    if not all(trial.right for trial in trials):
        return _unwritten(exercise, answer, trials, runs[0]) or _wrong(exercise, answer, trials)
    if text := borrowed(exercise, [code for run in runs for code in run.called.values()]):
        return Feedback("wrong", "borrowed", text)
    if not exercise.in_place and any(run.changed_input for run in runs):
        text = tr(
            "The result is right, but your function overwrote an array that it was given, as -= "
            "or an assignment to its entries does. Build a new array instead."
        )
        return Feedback("wrong", "changes_input", text)
    text = tr("It gave the right result on all {} test inputs.").format(len(trials))
    return Feedback("correct", None, text)


def _unwritten(exercise: Code, answer: Function, trials: list[Trial], run: Run) -> Feedback | None:
    name = getattr(answer, "__name__", "")
    if run.blank and run.blank != name:
        text = tr("Your function calls {}, which still returns three dots. Write that first.")
        return Feedback("wrong", "calls_blank", text.format(run.blank))
    if run.blank or isinstance(run.value, NotImplementedError) or _does_nothing(answer, run.value):
        text = tr("{} has no result yet. Write its body, and run this cell again.")
        return _not_attempted(text.format(name))
    starter = exercise.starter
    theirs, given = (_steps(getattr(f, "__code__", None)) for f in (answer, starter))
    if starter and theirs == given:
        if all(same(trial.got, result(starter, trial.case.arguments)) for trial in trials):
            text = tr("{} still has its bug. Mend it, and run this cell again.")
            return _not_attempted(text.format(name))
    return None


def _does_nothing(function: Function, value: Any) -> bool:
    """True for a body of only `pass` or `...`, whose None is not a forgotten return."""
    if value is not None or not hasattr(function, "__code__"):
        return False
    # Nothing but constants is touched. The instructions' names change from one Python to the next.
    busy = ("FAST", "DEREF", "GLOBAL", "NAME", "CALL")
    return not any(word in step.opname for step in dis.get_instructions(function) for word in busy)


def _steps(value: Any) -> object:
    """What a function's code does, whatever its layout and the names of its variables."""
    if not isinstance(value, CodeType):
        return repr(value)  # 128.0 is not 128
    steps = [s for s in dis.get_instructions(value) if s.opcode not in dis.hasjrel]
    variables = dis.haslocal + dis.hasfree
    return [
        s.arg if s.opcode in variables else _steps(s.argval) for s in steps if s.arg is not None
    ]


def _wrong(exercise: Code, answer: Function, trials: list[Trial]) -> Feedback:
    """The finding, and under it an input that shows the fault."""
    finding = next(diagnosis.findings(exercise, answer, trials))
    case = (finding.shown or next(trial for trial in trials if not trial.right)).case
    run, want = attempt(answer, case.arguments), result(exercise.reference, case.arguments)
    # A function that draws random numbers may be right this time. Show the result that failed.
    run.value = next((trial.got for trial in trials if trial.case is case), run.value)
    names = [f"{name} = " for name in argument_names(exercise, answer)]
    names += [""] * len(case.arguments)
    given = ", ".join(name + describe(x) for name, x in zip(names, case.arguments, strict=False))
    # Use more digits where four would make a wrong value look right.
    digits = next((d for d in (4, 8, 15) if describe(run.value, d) != describe(want, d)), 4)
    lines = [finding.text, tr("input:    {}").format(given)]
    if isinstance(run.value, BaseException):
        lines.insert(1, errors.line_of(run.value))
    if not isinstance(run.value, Stopped):
        lines.append(tr("yours:    {}").format(describe(run.value, digits)))
    lines.append(tr("expected: {}").format(describe(want, digits)))
    if printed := run.printed[:300].strip().splitlines()[:5]:
        more = "…" * ("\n".join(printed) != run.printed.strip())
        lines.append(tr("printed:  {}").format("\n          ".join(printed) + more))
    return Feedback("wrong", finding.id, "\n".join(filter(None, lines)))
