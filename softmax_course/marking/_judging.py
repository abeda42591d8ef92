"""Run one attempt in a namespace of its own, and judge it with the assignment's exercise."""

import builtins
import linecache
import marshal
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

from softmax_course.checker.borrowing import IsGiven
from softmax_course.checker.kinds import Exercise
from softmax_course.checker.running import Stopped
from softmax_course.checker.values import describe
from softmax_course.checker.verdict import judge
from softmax_course.language import set_language, tr
from softmax_course.marking import _names
from softmax_course.marking._borrowing import borrowed, from_declaration
from softmax_course.marking._job import Declaration, Job, Step, Task, Verdict
from softmax_course.marking._results import BORROWED, UNRUN
from softmax_course.notebooks import handout
from softmax_course.shipped import CODE, EXERCISES, PACKAGES

_COURSE = (*map(str, CODE), str(EXERCISES), "<assignment", handout.FILE_NAME)
_GUARDED = ("builtins", "numpy", *PACKAGES)


def verdicts(
    job: Job,
    exercises: dict[Declaration, Exercise],
    folder: Path,
    announce: Callable[[str, int, int], None],
) -> Iterator[tuple[str, Verdict]]:
    """For each problem, that of the first task which does not turn out to be a blank."""
    for problem, tasks in job.tasks.items():
        for number, task in enumerate(tasks):
            set_language(job.language)
            exercise, heard = exercises[task.declaration], partial(announce, problem, number)
            names: dict[str, Any] = {"__name__": "__main__", "display": print}
            with chdir(folder):
                found = _verdict(exercise, task, job, names, heard)
            names.clear()  # or its arrays would count against the next answer's memory
            if found.status != "not attempted":
                break
        yield problem, replace(found, attempt=number)


def _verdict(
    exercise: Exercise, task: Task, job: Job, names: dict[str, Any], announce: Callable[[int], None]
) -> Verdict:
    """`announce` hears the number of each step before it starts, and -1 before the judging."""
    failed: list[tuple[Step, str]] = []
    answer = None
    with _modules_restored():
        vars(builtins).update(
            {n: partial(_refuse, n) for n in ("input", "breakpoint", "exit", "quit")}
        )
        for number, step in enumerate(task.steps):
            announce(number)
            cause, is_hard = (job.stopped[step], True) if step in job.stopped else _run(step, names)
            if cause and (step in task.vital or (is_hard and step in task.own)):
                return _unrun(step, cause)
            if cause and step not in task.own:
                failed.append((step, cause))
        announce(-1)
        try:
            answer = eval(task.expression, names)
        except BaseException as error:
            return _unrun(*failed[0]) if failed else Verdict("wrong", UNRUN, _cause(error))
    feedback = judge(exercise, answer, partial(borrowed, _is_given(task, job), task.own_version))
    if task.peeks and (feedback.status == "correct" or feedback.mistake == BORROWED):
        return Verdict("wrong", BORROWED, from_declaration())
    if feedback.status != "wrong":
        return Verdict(feedback.status)  # the reason why an answer is right would give it away
    if failed and feedback.mistake == "unknown_name":
        return _unrun(*failed[0])
    return Verdict("wrong", feedback.mistake, feedback.message)


def _run(step: Step, names: dict[str, Any]) -> tuple[str, bool]:
    """Why it failed, if it did, and whether that would have stopped a notebook too."""
    if step.error:
        return tr("Python cannot read this code.") + "\n" + step.error, True
    linecache.cache[step.filename] = (0, None, (step.python + "\n").splitlines(True), step.filename)
    try:
        step.run(names)
    except BaseException as error:
        return _cause(error), isinstance(error, MemoryError) or not isinstance(error, Exception)
    return "", False


def _cause(error: BaseException) -> str:
    if isinstance(error, Stopped | SystemExit):
        name = error if isinstance(error, Stopped) else "exit"
        return tr("The code calls {}(), which marking does not allow.").format(name)
    return tr("The code raised an error.") + "\n" + describe(error)


def _unrun(step: Step, cause: str) -> Verdict:
    line = step.text.partition("\n")[0][:200]
    return Verdict("wrong", UNRUN, cause + "\n" + tr("cell {}:   {}").format(step.cell, line))


def _is_given(task: Task, job: Job) -> IsGiven:
    """Tells a function of the course, the teacher or a handed-out cell by where it was defined."""
    handed_out = [marshal.loads(s.compiled) for s in task.steps if s.is_given and s.compiled]
    places = {_place(inner) for code in handed_out for inner in _names.codes(code)}

    def is_given(code: CodeType) -> bool:
        file = code.co_filename
        return _place(code) in places or file.startswith(_COURSE) or file in job.given_files

    return is_given


def _place(code: CodeType) -> tuple[str, int, str]:
    return code.co_filename, code.co_firstlineno, code.co_name


def _refuse(name: str, *_: object, **__: object) -> None:
    raise Stopped(name)


@contextmanager
def _modules_restored() -> Iterator[None]:
    """A slip such as `np.max = 3` must reach neither the checker nor the next answer."""
    guarded = [m for name, m in list(sys.modules.items()) if name.partition(".")[0] in _GUARDED]
    saved = [(vars(module), dict(vars(module))) for module in guarded]
    try:
        yield
    finally:
        for names, before in saved:
            names.update(before)
