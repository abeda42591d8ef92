"""Which version of a lesson a reader's copy was made from, and whether there is a newer one."""

from dataclasses import dataclass
from pathlib import Path

from softmax_course.notebooks import cells as _cells
from softmax_course.notebooks import copies
from softmax_course.notebooks import stamp as _stamp
from softmax_course.notebooks.cells import Notebook
from softmax_course.notebooks.stamp import ANSWERS, Stamp


class LeftAlone(Exception):
    """A file that is not ours to update. The message says why."""


@dataclass(frozen=True)
class Origin:
    content: bytes
    notebook: Notebook
    base: Stamp
    is_known: bool  # if not, a cell that differs from `base` may be an earlier lesson's
    is_behind: bool  # or may be, if the origin is not known


def find(copy: Path, lesson: Path) -> Origin:
    if not copy.is_file():
        raise LeftAlone("it is not a file")
    try:
        content = copy.read_bytes()
        notebook = _cells.parse(content)
        stamp = _stamp.read(notebook)
    except OSError as error:
        raise LeftAlone(f"it cannot be read: {error.strerror}") from error
    except ValueError as error:
        raise LeftAlone("it is damaged; rename it to get a fresh copy") from error
    except _stamp.LaterFormat as error:
        raise LeftAlone("it comes from a later release than this one") from error
    if stamp is None:
        return _without_stamp(content, notebook, lesson)
    today = copies.fresh(lesson, stamp.solutions)[1]
    if stamp.lesson != today.lesson:
        raise LeftAlone(f"it is a copy of {stamp.lesson!a}; rename it to get this one")
    is_behind = stamp.content != today.content
    if is_behind and stamp.is_from_a_later_release():
        raise LeftAlone("it comes from a later release than this one")
    return Origin(content, notebook, stamp, True, is_behind)


def _without_stamp(content: bytes, notebook: Notebook, lesson: Path) -> Origin:
    """Release 1.0.0 made it, or another program has dropped the stamp. Go by the cells."""
    cells = [cell for cell in notebook["cells"] if cell["source"].strip()]
    present = {_stamp.lines(cell["source"]) for cell in cells}

    def shared(stamp: Stamp) -> int:
        return sum(entry.lines in present for entry in stamp.cells)

    today = copies.fresh(lesson, True)[1]
    candidates = list(filter(None, [today, _stamp.released(today.lesson)]))
    solutions = {e.lines for stamp in candidates for e in stamp.cells if e.role == "solution"}
    if not present & solutions and not any("solution" in _cells.tags(cell) for cell in cells):
        today = copies.fresh(lesson, False)[1]
        candidates = [today, *(stamp.as_handout() for stamp in candidates[1:])]
    # In a tie the older one is the closer: today's has only added cells, which the copy lacks.
    base = max(candidates, key=lambda stamp: (shared(stamp), -len(stamp.cells)))
    if 2 * shared(base) <= min(len(cells), len(base.cells)):
        raise LeftAlone("it is not a copy of the course's; rename it to get that")
    if base is not today:
        return Origin(content, notebook, base, True, base.cells != today.cells)
    is_whole = all(e.lines in present for e in base.cells if e.lines and e.role not in ANSWERS)
    return Origin(content, notebook, base, is_whole, not is_whole)
