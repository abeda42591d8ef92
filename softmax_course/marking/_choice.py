"""Choose which of a student's files to mark, by what is in them."""

from dataclasses import dataclass
from functools import cache

from softmax_course.checker import course
from softmax_course.language import tr
from softmax_course.marking import _files, _notebook, _written
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._attempts import Reading
from softmax_course.marking._files import Entry, Unreadable
from softmax_course.marking._notebook import Cell
from softmax_course.marking._results import Note
from softmax_course.marking._students import Student
from softmax_course.notebooks.cells import checks

MOST_NOTEBOOKS = 200  # of one student
_MOST_LISTED = 5


@dataclass(frozen=True)
class Candidate:
    way: tuple[Entry, ...]
    reading: Reading
    written: list[str]

    @property
    def answered(self) -> int:
        return sum(map(bool, [*self.reading.attempts.values(), *self.written]))

    @property
    def rank(self) -> tuple[bool, int, tuple[int, ...], int]:
        """Of two equally new files, "hw1 (1)" is the later download."""
        file = self.way[-1]
        is_current = bool(self.answered) and not _is_kept(file.name)
        return is_current, self.answered, file.modified, len(file.name)


def choose(student: Student, assignment: Assignment) -> tuple[Candidate | None, list[Note]]:
    found = [pair for entry in student.handed_in for pair in _files.walk(entry)]
    faults = [f"{path(way)}: {error}" for way, error in found if error]
    notebooks = [way for way, error in found if not error and _notebook.may_be_notebook(way[-1])]
    if len(notebooks) > MOST_NOTEBOOKS:
        text = tr("Not marked: there are more than {} notebooks.").format(MOST_NOTEBOOKS)
        return None, [Note(text)]

    best, rivals = None, []
    for way in notebooks:
        try:
            candidate = _candidate(way, assignment)
        except Unreadable as error:
            faults.append(f"{path(way)}: {error}")
            continue
        except RecursionError:
            faults.append(f"{path(way)}: " + tr("Its code is nested too deeply."))
            continue
        if candidate:
            rivals.append((path(way), candidate.answered))
            best = max(best or candidate, candidate, key=lambda each: each.rank)

    notes = [Note(tr("Could not read {}").format(fault)) for fault in faults[:_MOST_LISTED]]
    if best is None and not (faults and len(faults) >= len(notebooks)):
        names = _listed([path(way) for way in notebooks or [way for way, _ in found]])
        absent = tr("No notebook of this assignment was found among: {}").format(names)
        notes.append(Note(absent if found else tr("The folder is empty.")))
    if best and len(notebooks) > 1:
        notes.append(_choice(best, rivals))
    return best, notes


def path(way: tuple[Entry, ...]) -> str:
    """Without the student's own folder, whose name the row already has."""
    has_folder = len(way) > 1 and not way[0].name.lower().endswith(".zip")
    return "/".join(entry.name for entry in way[has_folder:])


def _choice(best: Candidate, rivals: list[tuple[str, int]]) -> Note:
    chosen = path(best.way)
    rivals.remove((chosen, best.answered))
    if not (begun := [name for name, answered in rivals if answered]):
        text = tr("Marked {}. No other notebook has answers to this assignment.")
        return Note(text.format(chosen), needs_look=False)
    if all(map(_is_kept, begun)) and not _is_kept(chosen):
        text = tr("Marked {}, and not {}, which an update kept.")
        return Note(text.format(chosen, _listed(begun)), needs_look=False)
    begun = [name for name in begun if not _is_kept(name)] or begun
    if best.answered > max((n for name, n in rivals if name in begun)):
        text = tr("Marked {}, which has the most answers, and not {}.")
    else:
        text = tr("Marked {}, the last of those with the most answers, and not {}.")
    return Note(text.format(chosen, _listed(begun)))


def _is_kept(path: str) -> bool:
    """True for the old file that `softmax-course --update` leaves beside the new."""
    return path.rpartition("/")[2].startswith("before-update-")


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + ", …" * (len(names) > _MOST_LISTED)


def _candidate(way: tuple[Entry, ...], assignment: Assignment) -> Candidate | None:
    cells = _notebook.read(way[-1])
    is_named = _names_the_assignment(cells, assignment)
    if not is_named and _checked_names(cells) & course.by_name().keys():
        return None  # another lesson, which may well have a my_softmax or an answer of its own
    reading = Reading(cells, assignment)
    written = _written.answers(cells, assignment.written, assignment.editions)
    return Candidate(way, reading, written) if is_named or reading.found or any(written) else None


def _names_the_assignment(cells: list[Cell], assignment: Assignment) -> bool:
    keys = {key for problem in assignment.problems for key in problem.keys}
    headings = {heading for cell in cells for heading in cell.headings}
    return bool(_checked_names(cells) & keys or headings & _landmarks(assignment))


def _checked_names(cells: list[Cell]) -> set[str]:
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    return {check.name for check in checks(code) if check.is_quoted}


@cache
def _landmarks(assignment: Assignment) -> set[str]:
    """A heading such as "Problem 1" could be any assignment's."""
    return {line for line in assignment.signposts if "·" in line}
