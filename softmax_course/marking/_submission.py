"""Mark one student: everything that reads comes first, and then the part that runs their code."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from softmax_course.language import tr
from softmax_course.marking import _choice, _companions, _files, _process
from softmax_course.marking._assignment import Assignment, Problem
from softmax_course.marking._attempts import Attempt, Reading
from softmax_course.marking._files import Entry, Unreadable
from softmax_course.marking._job import Job, Task, Verdict
from softmax_course.marking._judging import BORROWED, UNRUN
from softmax_course.marking._process import Limits
from softmax_course.marking._results import Answer, Note, Result, shortened
from softmax_course.marking._statements import bound_by
from softmax_course.marking._students import Student
from softmax_course.marking._tasks import Planner

MOST_ATTEMPTS = 5  # of one problem, in case the last ones turn out to be blanks
LONGEST_CODE = 5000  # characters of one answer that the pages show


@dataclass
class Submission:
    assignment: Assignment
    result: Result
    limits: Limits
    job: Job | None = None
    folder: TemporaryDirectory[str] | None = None
    shown: dict[str, list[Answer]] = field(default_factory=dict)  # of each task, with no verdict

    def mark(self, cancelled: Event) -> Result:
        if self.job and self.folder:
            with self.folder as folder:
                found = _process.verdicts(self.job, Path(folder), self.limits, cancelled)
            for problem in self.assignment.problems:
                if problem.name in found:
                    self._record(problem, found[problem.name])
        answers = self.result.answers.values()
        if self.result.file and all(answer.status == "not attempted" for answer in answers):
            if not any(self.result.written):
                self.result.notes.append(Note(tr("Nothing in the notebook was answered.")))
        return self.result

    def _record(self, problem: Problem, verdict: Verdict) -> None:
        if verdict.status == "not attempted":
            return
        shown = self.shown[problem.name][verdict.attempt]
        answer = replace(
            shown, status=verdict.status, mistake=verdict.mistake, message=verdict.message
        )
        self.result.answers[problem.name] = answer
        if verdict.mistake in (UNRUN, BORROWED, "endless_loop"):  # or only a busy machine
            self.result.notes.append(Note(f"{problem.label}: {answer.finding}"))
        if verdict.status == "wrong" and answer.remark and len(self.shown[problem.name]) > 1:
            # Another attempt may be right.
            self.result.notes.append(Note(f"{problem.label}: {answer.remark}"))


def prepare(student: Student, assignment: Assignment, limits: Limits, language: str) -> Submission:
    chosen, notes = _choice.choose(student, assignment)
    notes += [Note(tr("Canvas marks this as late."), needs_look=False)] * student.late
    blank = {problem.name: Answer() for problem in assignment.problems}
    result = Result(student.name, blank, [""] * len(assignment.written), notes=notes)
    submission = Submission(assignment, result, limits)
    if chosen is None:
        return submission

    reading, planner, tasks = chosen.reading, Planner(chosen.reading, assignment), {}
    result.file, result.written = _choice.path(chosen.way), chosen.written
    for stray in reading.strays[:MOST_ATTEMPTS]:
        text = tr("Cell {} holds an answer, but nothing shows which problem it belongs to.")
        notes.append(Note(text.format(stray.cell.number)))
    present = {attempt.problem for attempt in reading.found}
    defined = bound_by(s for s in reading.row if s.is_function)  # if only as given
    lacking = [p for p in assignment.problems if p not in present and p.variable not in defined]
    if absent := [problem.label for problem in lacking]:
        text = tr("No cell was found for {}. It was deleted, or the copy is from another release.")
        notes.append(Note(text.format("; ".join(absent))))
    for problem, attempts in reading.attempts.items():
        if attempts:
            tasks[problem.name] = [planner.task(attempt) for attempt in attempts[:MOST_ATTEMPTS]]
            pairs = zip(attempts, tasks[problem.name], strict=False)
            submission.shown[problem.name] = [_shown(*pair, reading) for pair in pairs]
    if tasks:
        submission.folder = TemporaryDirectory(prefix="softmax-mark-", ignore_cleanup_errors=True)
        work = Path(submission.folder.name).resolve() / "work"
        code = "\n".join(statement.text for statement in reading.row)
        given = _bring_files(student, chosen.way, code, assignment, work)
        submission.job = Job(tasks, {}, given, language, limits.seconds)
    return submission


def _bring_files(
    student: Student, way: tuple[Entry, ...], code: str, assignment: Assignment, work: Path
) -> frozenset[str]:
    """Returns the modules that are not the student's own work."""
    beside: tuple[Entry, ...] = tuple(student.handed_in)
    teachers: tuple[Entry, ...] = ()
    with suppress(Unreadable):
        beside = way[-2].children() if len(way) > 1 else beside
    if not assignment.is_shipped:
        teachers = _files.on_disk(assignment.path.parent).children()
        code += "\n".join(cell.source for cell in assignment.editions[0] if cell.is_code)
    # The teacher's data comes before the student's, and the student's modules before the teacher's.
    data = [entry for entry in teachers if not entry.name.endswith(".py")]
    copied = _companions.copy([*data, *beside, *teachers], code, work)
    modules = [path for path in copied if path.suffix == ".py"]
    names = {entry.name for entry in teachers}
    given = [p for p in modules if p.name in names or b"helpers.exercises" in p.read_bytes()]
    return frozenset(map(str, [*given, *(assignment.path.parent / name for name in names)]))


def _shown(attempt: Attempt, task: Task, reading: Reading) -> Answer:
    """The student's own code for this answer, and anything unusual in how it was found."""
    texts = [step.text for step in dict.fromkeys(task.steps) if not step.is_given]
    if attempt.check and (attempt.binding is None or attempt.binding in reading.given):
        texts.append(attempt.check.text)
    code = "\n".join(text + "\n" * ("\n" in text) for text in dict.fromkeys(texts)).strip()
    cell, remarks = attempt.statements[0].cell, []
    if (count := len({a.statements[0].cell for a in reading.attempts[attempt.problem]})) > 1:
        text = tr("Of the attempts in {} cells, the one in cell {} counts.")
        remarks.append(text.format(count, cell.number))
    if not cell.is_code:
        remarks.append(tr("Cell {} is not a code cell, and was read as one.").format(cell.number))
    return Answer(code=shortened(code, LONGEST_CODE), remark=" ".join(remarks))
