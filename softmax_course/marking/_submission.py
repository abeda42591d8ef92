"""Mark one student. What hangs or ends their process is left out, and the rest runs again."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from softmax_course.language import tr
from softmax_course.marking import _choice, _companions, _files, _process
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._files import Entry, Unreadable
from softmax_course.marking._notebook import may_be_notebook
from softmax_course.marking._process import CannotStart, Halt, Limits
from softmax_course.marking._results import Answer, Note, Result
from softmax_course.marking._students import Student
from softmax_course.marking._worker import Job
from softmax_course.shipped import DATA, EXERCISES

MOST_NOTEBOOKS = 200  # of one student
MOST_STOPS = 10

Way = tuple[Entry, ...]  # from what a student handed in, down to a file


class DiskFull(Exception):
    """Another student's code may have filled it."""


@dataclass(frozen=True)
class Marker:
    assignment: Assignment
    limits: Limits
    language: str
    scratch: Path
    cancelled: Event

    def mark(self, student: Student, is_alone: bool) -> Result:
        found = [pair for entry in student.handed_in for pair in _files.walk(entry)]
        faults = [f"{_path(way)}: {error}" for way, error in found if error]
        notes = [Note(tr("Could not read {}").format(f)) for f in faults[: _choice.MOST_LISTED]]
        ways = [way for way, error in found if not error and may_be_notebook(way[-1])]
        blank = {problem.name: Answer() for problem in self.assignment.problems}
        result = Result(student.name, blank, [""] * len(self.assignment.written), notes=notes)
        if len(ways) > MOST_NOTEBOOKS:
            text = tr("Not marked: there are more than {} notebooks.")
            notes.append(Note(text.format(MOST_NOTEBOOKS)))
        elif ways:
            ways.sort(key=_lateness, reverse=True)
            self._record(result, self._run(student, ways, is_alone), ways)
        elif not faults:
            names = _choice.listed([_path(way) for way, _ in found])
            absent = tr("No notebook of this assignment was found among: {}").format(names)
            notes.append(Note(absent if found else tr("The folder is empty.")))
        notes += [Note(tr("Canvas marks this as late."), needs_look=False)] * student.late
        return result

    def _run(self, student: Student, ways: list[Way], is_alone: bool) -> Any:
        limits, stopped = self.limits, dict[str, str]()
        files, path = list(map(_path, ways)), self.assignment.path
        own = path if path.parent in (DATA, EXERCISES) else path.parent
        private = limits.private if self.assignment.is_shipped else (*limits.private, own)
        job = Job(self.assignment, files, stopped, self.language, limits.seconds, private)
        for _ in range(MOST_STOPS + 1):
            try:
                with TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as folder:
                    serve = partial(self._serve, job, student, ways, Path(folder))
                    return _process.run(Path(folder), serve, limits, self.cancelled)
            except RecursionError:
                text = tr("Not marked: its code made folders too deep to remove.")
                return {"notes": [{"text": text}]}
            except (Halt, OSError) as error:
                halt = error if isinstance(error, Halt) else Halt("", str(error), True)
                if halt.is_disk_full and not is_alone:
                    raise DiskFull from error
                if not halt.step:
                    raise CannotStart(halt.cause) from error
                stopped[halt.step] = halt.cause
        text = tr("Not marked: its code had to be stopped more than {} times. {}")
        return {"notes": [{"text": text.format(MOST_STOPS, halt.cause)}]}

    def _serve(
        self, job: Job, student: Student, ways: list[Way], folder: Path, kind: str, detail: Any
    ) -> Any:
        if kind == "neighbours":
            return self._bring(student, ways[detail[0]], detail[1], folder)
        try:
            return ways[detail][-1].read() if kind == "file" else job
        except Unreadable as error:
            return str(error)

    def _bring(self, student: Student, way: Way, code: str, folder: Path) -> list[str]:
        """Returns the paths of the teacher's files. Only those that their code names are lent."""
        beside, teachers = tuple(student.handed_in), []
        with suppress(Unreadable):
            beside = way[-2].children() if len(way) > 1 else beside
        home = self.assignment.path.parent
        if not self.assignment.is_shipped:
            theirs = "\n".join(cell.source for cell in self.assignment.cells if cell.is_code)
            spare = {path.name for path in self.limits.private if path.parent == home}
            near = (entry for entry in _files.on_disk(home).children() if entry.name not in spare)
            teachers = _companions.named(near, theirs)
        # The teacher's data comes before the student's, and the student's modules before theirs.
        data = [entry for entry in teachers if not entry.name.endswith(".py")]
        _companions.copy(_companions.named([*data, *beside, *teachers], code), folder)
        return [str(place / entry.name) for place in (folder, home) for entry in teachers]

    def _record(self, result: Result, found: Any, ways: list[Way]) -> None:
        result.notes += [Note(**note) for note in found["notes"]]
        if "place" not in found:
            return
        result.file = _path(ways[found["place"]])
        for place, (text, pictures, doubt) in enumerate(found["written"]):
            result.written[place] = text
            result.pictures |= {place: pictures} if pictures else {}
            result.written_doubts |= {place: doubt} if doubt else {}
        result.answers = {name: Answer(**found["answers"][name]) for name in result.answers}
        is_blank = all(answer.status == "not attempted" for answer in result.answers.values())
        if is_blank and not any(result.written):
            result.notes.append(Note(tr("Nothing in the notebook was answered.")))


def _path(way: Way) -> str:
    """Without the student's own folder, whose name the row already has."""
    has_folder = len(way) > 1 and not way[0].name.lower().endswith(".zip")
    return "/".join(entry.name for entry in way[has_folder:])


def _lateness(way: Way) -> tuple[bool, list[tuple[int, ...]], int]:
    """An upload's date comes before those inside it. Of equals, "hw1 (1)" is the later download."""
    dates = [entry.modified for entry in way if entry.modified]
    return not _choice.is_kept(way[-1].name), dates, len(way[-1].name)
