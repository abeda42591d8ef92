"""Mark each student. What hangs or ends their process is left out, and the rest runs again."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from softmax_course.figures.text import progress
from softmax_course.language import tr
from softmax_course.marking import _companions, _files, _process
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._files import Entry, Unreadable
from softmax_course.marking._notebook import is_kept, may_be_notebook
from softmax_course.marking._process import Halt, Limits
from softmax_course.marking._results import Result, listed
from softmax_course.marking._students import Student

MOST_NOTEBOOKS = 200  # of one student
MOST_STOPS = 10

Way = tuple[Entry, ...]  # from what a student handed in, down to a file


@dataclass(frozen=True)
class Marker:
    assignment: Assignment
    lent: list[Entry]  # the teacher's files, of which a student gets those that their code names
    limits: Limits
    cancelled: Event = field(default_factory=Event)

    def mark_all(self, students: list[Student], jobs: int) -> dict[str, Result]:
        results, crowded = {}, []
        with _process.scratch() as scratch, ThreadPoolExecutor(jobs) as pool:
            try:
                futures = [pool.submit(self._mark, each, scratch, False) for each in students]
                for student, future in zip(progress(students), futures, strict=True):
                    while not future.done():
                        wait([future], timeout=1)  # on Windows, Ctrl-C ends only a timed wait
                    if isinstance(future.exception(), Halt):
                        crowded.append(student)
                    else:
                        results[student.name] = future.result()
                # Those who met a full disk go again one at a time, which shows whose doing it was.
                return results | {each.name: self._mark(each, scratch, True) for each in crowded}
            finally:
                self.cancelled.set()
                pool.shutdown(cancel_futures=True)

    def _mark(self, student: Student, scratch: Path, is_alone: bool) -> Result:
        found = [pair for entry in student.handed_in for pair in _files.walk(entry)]
        faults = [f"{_path(way)}: {error}" for way, error in found if error]
        ways = [way for way, error in found if not error and may_be_notebook(way[-1])]
        result = Result()
        if len(ways) > MOST_NOTEBOOKS:
            text = tr("Not marked: there are more than {} notebooks.")
            result.concerns.append(text.format(MOST_NOTEBOOKS))
        elif ways:
            ways.sort(key=_lateness, reverse=True)
            result = self._run(student, ways, scratch, is_alone)
        elif not faults:
            names = listed([_path(way) for way, _ in found])
            absent = tr("No notebook of this assignment was found among: {}").format(names)
            result.concerns.append(absent if found else tr("The folder is empty."))
        result.concerns += map(tr("Could not read {}").format, faults[:5])
        result.notes += [tr("Canvas marks this as late.")] if student.late else []
        return result

    def _run(self, student: Student, ways: list[Way], scratch: Path, is_alone: bool) -> Result:
        stopped: dict[str, str] = {}  # each step that has ended a process, and how

        def serve(folder: Path, kind: str, detail: Any) -> Any:
            if kind == "job":
                return self.assignment, list(map(_path, ways)), self.limits.seconds
            if kind == "step":
                return stopped.get(detail, "")
            if kind == "neighbours":
                return self._bring(student, ways[detail[0]], detail[1], folder)
            try:
                return ways[detail][-1].read()
            except Unreadable as error:
                return str(error)

        for _ in range(MOST_STOPS + 1):
            try:
                with TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as name:
                    serving = partial(serve, folder := Path(name))
                    return Result.parse(_process.run(folder, serving, self.limits, self.cancelled))
            except RecursionError:
                text = tr("Not marked: its code made folders too deep to remove.")
                return Result(concerns=[text])
            except (Halt, OSError) as error:
                halt = error if isinstance(error, Halt) else Halt("", str(error), True)
                if halt.is_disk_full and not is_alone:
                    raise halt from None
                if not halt.step:
                    text = "Python failed before any student's code ran, so no marks were written."
                    raise ValueError(f"{text} {halt.cause}") from error
                stopped[halt.step] = halt.cause
        text = tr("Not marked: its code had to be stopped more than {} times. {}")
        return Result(concerns=[text.format(MOST_STOPS, halt.cause)])

    def _bring(self, student: Student, way: Way, code: str, folder: Path) -> list[str]:
        """Returns the paths of the teacher's files."""
        beside, home = tuple(student.handed_in), self.assignment.path.parent
        with suppress(Unreadable):
            beside = way[-2].children() if len(way) > 1 else beside
        # The teacher's data comes before the student's, and the student's modules before theirs.
        data = [entry for entry in self.lent if not entry.name.endswith(".py")]
        _companions.copy(_companions.named([*data, *beside, *self.lent], code), folder)
        return [str(place / entry.name) for place in (folder, home) for entry in self.lent]


def _path(way: Way) -> str:
    """Without the student's own folder, whose name the row already has."""
    has_folder = len(way) > 1 and not way[0].name.lower().endswith(".zip")
    return "/".join(entry.name for entry in (way[1:] if has_folder else way))


def _lateness(way: Way) -> tuple[bool, list[tuple[int, ...]], int]:
    """An upload's date comes before those inside it. Of equals, "hw1 (1)" is the later download."""
    dates = [entry.modified for entry in way if entry.modified]
    return not is_kept(way[-1].name), dates, len(way[-1].name)
