"""Which version of a lesson a reader's copy was made from, and how the installed one compares."""

from dataclasses import dataclass
from pathlib import Path

from softmax_course.notebooks import cells, copies, stamp
from softmax_course.notebooks.cells import Notebook
from softmax_course.notebooks.files import LeftAlone
from softmax_course.notebooks.stamp import ANSWERS, Stamp

_LATER = "it comes from a later release than this one"


@dataclass(frozen=True)
class Origin:
    content: bytes
    notebook: Notebook
    base: Stamp
    news: str  # what there is to say of the installed lesson; nothing if it is the same
    is_known: bool = True  # if not, a cell that differs from `base` may be an earlier lesson's

    @property
    def holds_work(self) -> bool:
        return stamp.content(self.notebook["cells"]) != self.base.content


def find(copy: Path, lesson: Path) -> Origin:
    if not copy.is_file():
        raise LeftAlone("it is not a file")
    try:
        content = copy.read_bytes()
        notebook = cells.parse(content)
        base = Stamp.from_json(notebook["metadata"].get(stamp.KEY))
    except OSError as error:
        raise LeftAlone(f"it cannot be read: {error.strerror}") from error
    except ValueError as error:
        raise LeftAlone("it is damaged; rename it to get a fresh copy") from error
    except stamp.LaterFormat as error:
        raise LeftAlone(_LATER) from error
    if base is None:
        return _without_stamp(content, notebook, lesson)
    return Origin(content, notebook, base, _news(base, copies.fresh(lesson, base.solutions)[1]))


def _news(base: Stamp, today: Stamp) -> str:
    if base.lesson != today.lesson:
        raise LeftAlone(f"it is a copy of {base.lesson!a}; rename it to get this one")
    if base.content == today.content:
        return ""
    if base.release_number > today.release_number:
        raise LeftAlone(_LATER)
    if base.release_number < today.release_number:
        return "a newer version exists"
    return "the installed version differs"  # either may be a teacher's edition


def _without_stamp(content: bytes, notebook: Notebook, lesson: Path) -> Origin:
    """Release 1.0.0 made it, or another program has dropped the stamp."""
    present = {stamp.lines(cell["source"]) for cell in notebook["cells"]} - {()}

    def shared(version: Stamp) -> int:
        return len(present & {entry.lines for entry in version.cells})

    today = {solutions: copies.fresh(lesson, solutions)[1] for solutions in (True, False)}
    released = [stamp.released(today[s].lesson, s) for s in (False, True)]
    # Of those that share as many cells with the copy, the shortest is the closest.
    versions = [today[False], today[True], *filter(None, released)]
    base = max(versions, key=lambda version: (shared(version), -len(version.cells)))
    if 2 * shared(base) <= min(len(present), len(base.cells)):
        raise LeftAlone("it is not a copy of the course's; rename it to get that")
    if base in released:
        return Origin(content, notebook, base, _news(base, today[base.solutions]))
    if all(e.lines in present for e in base.cells if e.lines and e.role not in ANSWERS):
        return Origin(content, notebook, base, "")
    news = "it differs from the course's, and does not record which version it came from"
    return Origin(content, notebook, base, news, is_known=False)
