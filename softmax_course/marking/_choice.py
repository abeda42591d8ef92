"""Choose which of a student's notebooks to mark: the latest in which they have answered."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from softmax_course.checker import course
from softmax_course.language import tr
from softmax_course.marking import _notebook, _written
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._files import Unreadable
from softmax_course.marking._notebook import Cell
from softmax_course.marking._outline import sign
from softmax_course.marking._results import Note

MOST_LISTED = 5
_BLANK = re.compile(r"(?m)(?:=|return) \.\.\.[ \t]*$")


@dataclass(frozen=True)
class Candidate:
    place: int  # among the student's files
    cells: list[Cell]
    written: list[_written.Written]
    is_begun: bool


def choose(
    files: list[str], assignment: Assignment, read: Callable[[int], bytes | str]
) -> tuple[Candidate | None, list[Note]]:
    """`files` has the latest first. `read` gives a file's content, or says why it cannot."""
    best, others, notes = None, [], []
    for place, name in enumerate(files):
        try:
            if isinstance(content := read(place), str):
                raise Unreadable(content)
            found = _candidate(place, _notebook.read(content), assignment)
        except Unreadable as error:
            notes.append(Note(tr("Could not read {}").format(f"{name}: {error}")))
            continue
        if found and (best is None or found.is_begun > best.is_begun):
            best = found
        elif found and found.is_begun:
            others.append(name)
    is_any_read, notes = len(notes) < len(files), notes[:MOST_LISTED]
    if best is None:
        text = tr("No notebook of this assignment was found among: {}").format(listed(files))
        return None, notes + [Note(text)] * is_any_read
    if rivals := [name for name in others if not is_kept(name) or is_kept(files[best.place])]:
        text = tr("Marked {}, which is the latest, and not {}.")
    elif others:
        text = tr("Marked {}, and not {}, which an update kept.")
    else:
        text = tr("Marked {}. No other notebook has answers to this assignment.")
    notes += [Note(text.format(files[best.place], listed(rivals or others)), bool(rivals))]
    return best, notes if len(files) > 1 else []


def is_kept(path: str) -> bool:
    """True for the old file that `softmax-course --update` leaves beside the new."""
    return path.rpartition("/")[2].startswith("before-update-")


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:MOST_LISTED]) + ", …" * (len(names) > MOST_LISTED)


def _candidate(place: int, cells: list[Cell], assignment: Assignment) -> Candidate | None:
    keys = {key for problem in assignment.problems for key in problem.keys}
    checked = {name for cell in cells for name in cell.checks}
    # A heading such as "Problem 1" could be any assignment's.
    titles = {sign(line) for cell in cells for line in cell.headings if "·" in line}
    is_named = checked & keys or any(titles & problem.signs for problem in assignment.problems)
    if not is_named and checked & course.by_name().keys():
        return None  # another lesson, which may well have a my_softmax or an answer of its own
    variables = {problem.variable for problem in assignment.problems}
    written = _written.answers(cells, assignment.written, assignment.handed_out)
    own = [cell.as_code for cell in assignment.changed(cells)]
    attempts = [cell for cell in own if cell.checks & keys or cell.defines & variables]
    is_begun = any(len(_BLANK.findall(c.source)) < max(len(c.checks), 1) for c in attempts)
    is_begun = is_begun or any(answer.text for answer in written)
    return Candidate(place, cells, written, is_begun) if is_named or attempts or is_begun else None
