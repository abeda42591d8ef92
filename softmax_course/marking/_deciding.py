"""Which of a student's attempts counts for each problem, and what the teacher should look at."""

import ast
import re
from dataclasses import replace

from softmax_course.checker.kinds import Code
from softmax_course.language import tr
from softmax_course.marking._assignment import Problem
from softmax_course.marking._notebook import Cell
from softmax_course.marking._results import BORROWED, UNRUN, Answer, listed, shortened
from softmax_course.marking._session import Attempt, Session

LONGEST_CODE = 5000  # characters of one answer that the pages show
_OF_THIS_MACHINE = re.compile(r"\b(?:ModuleNotFound|Import|Permission|FileNotFound|OS)Error\b.*")


def answers(session: Session) -> dict[str, Answer]:
    problems, changed = session.assignment.problems, session.assignment.changed(session.cells)
    session.run(cell for cell in session.cells if cell.is_code)
    # An answer's cell may have been turned to Markdown.
    unanswered = [problem for problem in problems if not _counting(session, problem)]
    prose = [c.as_code for c in changed if not c.is_code and "written-answer" not in c.tags]
    session.run(c for c in prose if any(session.is_about(c, problem) for problem in unanswered))

    found, wrong = dict[str, Answer](), list[Attempt]()
    for problem in problems:
        attempt = _counting(session, problem)
        answer, cause = _answer(session, problem, attempt), ""
        if attempt and answer.status == "wrong" and answer.mistake != BORROWED:
            right = {p.variable for p in problems if found.get(p.name, answer).status == "correct"}
            cause = _shared_slip(attempt, wrong, right)
            wrong.append(attempt)
        doubt = " ".join(f"{answer.doubt} {cause}".split())
        found[problem.name] = replace(answer, cause=cause, doubt=doubt)
    return found


def _counting(session: Session, problem: Problem) -> Attempt | None:
    """The last check, or else the last value of the answer's name. A blank is no attempt.

    Trying the check on the lesson's own function undoes no answer.
    """

    def rank(attempt: Attempt) -> tuple[bool, bool, int]:
        code = getattr(attempt.value, "__code__", None)
        is_own = not (code and session.judge.is_given(code))
        return is_own, attempt.is_checked, attempt.cell.number

    ranked = sorted(session.attempts[problem], key=rank)[::-1]  # of equals, the last to run
    return next((a for a in ranked if session.judged(a).status != "not attempted"), None)


def _answer(session: Session, problem: Problem, attempt: Attempt | None) -> Answer:
    made = [attempt] if attempt else session.attempts[problem]
    since = max((each.cell.number for each in made), default=0)
    failed = [c for c in session.faults if c.number >= since and session.is_about(c, problem)]
    failed = session.assignment.changed(failed)
    fault = session.faults[failed[-1]].text if failed else ""
    if attempt is None and fault:
        return replace(Answer.wrong(UNRUN, fault), text=_text(failed[-1:]), doubt=fault)
    if attempt is None:
        return _absent(session, problem)

    answer, cause = session.judged(attempt), attempt.lacks or ("" if attempt.is_checked else fault)
    if (answer.status == "correct" or answer.mistake == BORROWED) and _peeks(attempt):
        answer = Answer.wrong(BORROWED, tr("The answer is taken from the exercise's declaration."))
    elif answer.status == "wrong" and cause:
        answer = Answer.wrong(UNRUN, cause)
    elif error := _OF_THIS_MACHINE.search(f"{answer.finding}\n{answer.evidence}"):
        answer = Answer.wrong(UNRUN, f"{tr('The code raised an error.')}\n{error[0]}")
    doubt = _doubt(session, attempt, answer) or fault
    return replace(answer, text=_code(session, attempt), cell=attempt.cell.number, doubt=doubt)


def _absent(session: Session, problem: Problem) -> Answer:
    """It is in no doubt if the blank was left as it was, with none of the student's words near."""
    blanks = {attempt.cell.number for attempt in session.attempts[problem]}
    near = [cell for cell in session.cells if problem.name in session.homes[cell.number]]
    blank = problem.cell.unfolded if session.assignment.is_shipped else ""  # a teacher's may differ
    own = [c for c in session.assignment.changed(near) if {*c.source.split()} - {*blank.split()}]
    if own := [c for c in own if blank or c.number not in blanks] or _spare(session, problem):
        text = tr("No answer was found, but cell {} differs from the assignment.")
        text = text.format(listed([str(cell.number) for cell in own]))
        return Answer(finding=text, text=_text(own), doubt=text)
    if blanks or any(cell.unfolded == blank != "" for cell in near):
        return Answer()
    text = tr("Its cell was emptied or deleted, or the copy is from another release.")
    return Answer(finding=text, doubt=text)


def _doubt(session: Session, attempt: Attempt, answer: Answer) -> str:
    if answer.status == "correct":
        return ""
    is_hidden = "is not callable" in answer.evidence  # another cell may have reused the name
    if is_hidden or answer.mistake in (UNRUN, BORROWED, "endless_loop", "unknown_name"):
        return f"{answer.finding} {answer.evidence}" if answer.mistake == UNRUN else answer.finding
    used = {statement.cell for statement in attempt.basis}
    for cell in session.assignment.changed(session.faults):
        is_near = attempt.problem.name in session.homes[cell.number]
        is_above = is_near and cell.number < attempt.cell.number
        if is_above or (cell.number in used and not session.faults[cell].ends_cell):
            return session.faults[cell].text
    if repeated := used & session.repeated:
        return tr("Cell {} uses a name that is defined further down.").format(min(repeated))
    if not attempt.is_checked and session.assignment.is_shipped:  # a teacher's copy may have none
        return tr("It has no check, so cell {} was taken for it.").format(attempt.cell.number)
    for other in session.attempts[attempt.problem]:
        if session.judged(other).status == "correct":
            text = tr("The last attempt counts, and is wrong. The one in cell {} is right.")
            return text.format(other.cell.number)
    if session.judge_now(attempt).status == "correct":
        return tr("It is wrong at its check, and right once the whole notebook has run.")
    spare = listed([str(cell.number) for cell in _spare(session, attempt.problem)])
    return spare and tr("Cell {} may hold another attempt, which is not checked.").format(spare)


def _spare(session: Session, problem: Problem) -> list[Cell]:
    """Cells under its heading, or under none, that look like an answer, and that nothing uses."""
    used = {s.cell for each in session.attempts.values() for a in each for s in a.basis}
    near = (cell for cell in session.cells if session.homes[cell.number] <= {problem.name})
    cells = session.assignment.changed(cell for cell in near if cell.number not in used)
    is_code = isinstance(problem.exercise, Code)
    return [c for c in cells if problem.variable in c.defines or (is_code and "def " in c.unfolded)]


def _code(session: Session, attempt: Attempt) -> str:
    """The student's cells that it rests on, and those between them under its heading."""
    used = {s.cell for s in attempt.basis if not s.is_given and not s.is_import}
    between = session.cells[min(used, default=attempt.cell.number) : attempt.cell.number]
    near = (c for c in between if attempt.problem.name in session.homes[c.number])
    used |= {cell.number for cell in near if cell.is_code}
    cells = [session.cells[number - 1].as_code for number in sorted(used)]
    return _text(session.assignment.changed(cells) or [attempt.cell])


def _text(cells: list[Cell]) -> str:
    return shortened("\n\n".join(cell.unfolded for cell in cells), LONGEST_CODE)


def _peeks(attempt: Attempt) -> bool:
    secret = "reference" if isinstance(attempt.problem.exercise, Code) else "right"
    nodes = (node for s in attempt.basis if not s.is_given for node in ast.walk(s.node))
    return any(isinstance(node, ast.Attribute) and node.attr == secret for node in nodes)


def _shared_slip(attempt: Attempt, earlier: list[Attempt], right: set[str]) -> str:
    """Names the student's functions on which both it and an earlier wrong answer rest."""
    own = [s for s in attempt.basis if isinstance(s.node, ast.FunctionDef) and not s.is_given]
    for other in earlier:
        if names := [name for s in own if s in other.basis for name in s.binds - right]:
            text = tr("It shares {} with {}, which is wrong too. One slip may cost both.")
            return text.format(listed(names), other.problem.label)
    return ""
