"""Mark each student. What hangs or ends their process is left out, and the rest runs again."""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from softmax_course.figures.text import progress
from softmax_course.language import tr
from softmax_course.marking import _files, _process
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._files import MEGABYTE, Entry, Unreadable, Way
from softmax_course.marking._process import Halt, Limits
from softmax_course.marking._results import Result, listed
from softmax_course.marking._students import Student
from softmax_course.notebooks.statements import DECLARES

MOST_NOTEBOOKS = 200  # of one student
MOST_STOPS = 10
MOST_COPIED = 200 * MEGABYTE  # of the files beside a notebook


class Marker:
    def __init__(self, assignment: Assignment, limits: Limits, private: list[Path]) -> None:
        """A student may borrow the files that the assignment names, unless they are `private`."""
        self.assignment, self.limits, self.cancelled = assignment, limits, Event()
        self.home = assignment.path.parent
        near = () if assignment.is_shipped else _files.on_disk(self.home).children()
        near = tuple(entry for entry in near if self.home / entry.name not in private)
        code = "\n".join(cell.source for cell in assignment.cells if cell.is_code)
        self.lent = _named(near, code, is_teachers=True)

    def mark_all(self, students: list[Student], jobs: int) -> dict[str, Result]:
        results = {}
        with _process.scratch() as scratch, ThreadPoolExecutor(jobs) as pool:
            try:
                futures = [pool.submit(self._mark, each, scratch, False) for each in students]
                for student, future in zip(progress(students), futures, strict=True):
                    while not future.done():
                        wait([future], timeout=1)  # on Windows, Ctrl-C ends only a timed wait
                    with suppress(Halt):
                        results[student.name] = future.result()
                # Those who met a full disk go again one at a time, which shows whose doing it was.
                crowded = [each for each in students if each.name not in results]
                return results | {each.name: self._mark(each, scratch, True) for each in crowded}
            finally:
                self.cancelled.set()
                pool.shutdown(cancel_futures=True)

    def _mark(self, student: Student, scratch: Path, is_alone: bool) -> Result:
        """Raises Halt if the disk is full, and others are using it too."""
        found = [pair for entry in student.handed_in for pair in _files.walk(entry)]
        ways = [way for way, error in found if not error and way[-1].may_be_notebook()]
        ways.sort(key=_lateness, reverse=True)
        result = Result()
        if len(ways) > MOST_NOTEBOOKS:
            text = tr("Not marked: there are more than {} notebooks.")
            result.concerns.append(text.format(MOST_NOTEBOOKS))
        elif ways:
            result = self._run(student, ways, scratch, is_alone)
        faults = [f"{_path(way)}: {error}" for way, error in found if error]
        result.concerns += map(tr("Could not read {}").format, faults[:5])
        if not result.file and not result.concerns:
            names = listed([_path(way) for way in ways or [way for way, _ in found]])
            absent = tr("No notebook of this assignment was found among: {}").format(names)
            result.concerns.append(absent if found else tr("The folder is empty."))
        result.notes += [tr("Canvas marks this as late.")] if student.late else []
        return result

    def _run(self, student: Student, ways: list[Way], scratch: Path, is_alone: bool) -> Result:
        stopped: dict[str, str] = {}  # each step that has ended a process, and how

        def serve(kind: str, detail: Any) -> Any:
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
                    folder = Path(name)
                    return Result.parse(**_process.run(folder, serve, self.limits, self.cancelled))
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
        beside = tuple(student.handed_in)
        with suppress(Unreadable):
            beside = way[-2].children() if len(way) > 1 else beside
        # The teacher's data comes before the student's, and the student's modules before theirs.
        data = [entry for entry in self.lent if not entry.name.endswith(".py")]
        _copy(_named([*data, *beside, *self.lent], code), folder)
        return [str(place / entry.name) for place in (folder, self.home) for entry in self.lent]


def _path(way: Way) -> str:
    """Without the student's own folder, whose name the row already has."""
    has_folder = len(way) > 1 and not way[0].name.lower().endswith(".zip")
    return "/".join(entry.name for entry in (way[1:] if has_folder else way))


def _lateness(way: Way) -> tuple[list[tuple[int, ...]], int]:
    """An upload's date comes before those inside it. Of equals, "hw1 (1)" is the later download."""
    return [entry.modified for entry in way if entry.modified], len(way[-1].name)


def _named(neighbours: Iterable[Entry], code: str, is_teachers: bool = False) -> list[Entry]:
    """Each file or folder that `code` names, or that a module so named names.

    A module of the teacher's that declares exercises holds their solutions, and is passed over.
    """
    waiting = [entry for entry in neighbours if not entry.name.lower().endswith((".ipynb", ".zip"))]
    found, words = [], _words(code)
    while entry := next((entry for entry in waiting if entry.name in words), None):
        waiting.remove(entry)
        files = (way[-1] for way, error in _files.walk(entry) if not error)
        modules = [file for file in files if file.name.endswith(".py")][:100]
        with suppress(Unreadable):
            python = b"\n".join(m.head(MEGABYTE // 10) for m in modules).decode(errors="replace")
            if not (is_teachers and DECLARES.search(python)):
                found.append(entry)
                words |= _words(python)
    return found


def _copy(entries: Iterable[Entry], folder: Path) -> None:
    """Of two files with one name, the first is copied."""
    room = MOST_COPIED
    for way in (way for entry in entries for way, error in _files.walk(entry) if not error):
        target = _files.at(folder, "/".join(part.name for part in way))
        is_inside = target.resolve().is_relative_to(folder)  # "C:" is a name in a zip
        with suppress(Unreadable, OSError):  # the code that opens it will say what is missing
            if is_inside and way[-1].size <= room and not target.exists():
                room -= way[-1].size
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(way[-1].read())


def _words(code: str) -> set[str]:
    """The parts of its strings' paths, and the names in its imports."""
    imports = (line for line in code.split("\n") if "import" in line)
    modules = {word for line in imports for word in re.findall(r"\w+", line)}
    return {*re.split(r"""["'/\\]""", code), *modules, *(f"{name}.py" for name in modules)}
