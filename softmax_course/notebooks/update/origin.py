"""Which version of a lesson a reader's copy was made from, and how the installed one compares."""

from dataclasses import dataclass
from pathlib import Path

from softmax_course.language import tr
from softmax_course.notebooks import cells, copies, stamp
from softmax_course.notebooks.cells import Notebook
from softmax_course.notebooks.colab import has_installer
from softmax_course.notebooks.files import LeftAlone
from softmax_course.notebooks.stamp import ANSWERS, Stamp


@dataclass(frozen=True)
class Origin:
    content: bytes
    notebook: Notebook
    base: Stamp
    colab: str  # where an updated copy for Colab will install the course from
    news: str  # what there is to say of the installed lesson; nothing if it is the same
    is_known: bool = True  # if not, a cell that differs from `base` may be an earlier lesson's

    @property
    def holds_work(self) -> bool:
        return stamp.content(self.notebook["cells"]) != self.base.content


def find(copy: Path, lesson: Path, colab: str = "") -> Origin:
    """A copy for Colab stays one, and no other becomes one. `colab` replaces its source."""
    if not copy.is_file():
        raise LeftAlone(tr("it is not a file"))
    try:
        content = copy.read_bytes()
        notebook = cells.parse(content)
        base = Stamp.from_json(notebook["metadata"].get(stamp.KEY))
    except OSError as error:
        raise LeftAlone(tr("it cannot be read: {}").format(error.strerror)) from error
    except ValueError as error:
        raise LeftAlone(tr("it is damaged; rename it to get a fresh copy")) from error
    except stamp.LaterFormat as error:
        raise LeftAlone(tr("it comes from a later release than this one")) from error
    if colab and not (base.colab if base else has_installer(notebook)):
        raise LeftAlone(tr("it is not a copy for Colab; for those, name a new folder"))
    if base is None:
        return _without_stamp(content, notebook, lesson, colab)
    today = copies.fresh(lesson, base.solutions, colab or base.colab)[1]
    return Origin(content, notebook, base, today.colab, _news(base, today))


def _news(base: Stamp, today: Stamp) -> str:
    if base.lesson != today.lesson:
        raise LeftAlone(tr("it is a copy of {!a}; rename it to get this one").format(base.lesson))
    if base.content == today.content:
        return ""
    if base.release_number > today.release_number:
        raise LeftAlone(tr("it comes from a later release than this one"))
    if base.release_number < today.release_number:
        return tr("a newer version exists")
    if base.colab != today.colab:
        return tr("it installs the course from another source")
    return tr("the installed version differs")  # either may be a teacher's edition


def _without_stamp(content: bytes, notebook: Notebook, lesson: Path, colab: str) -> Origin:
    """Release 1.0.0 made it, or another program has dropped the stamp."""
    if has_installer(notebook) and not colab:
        raise LeftAlone(tr("it is a copy for Colab, and needs --colab SOURCE to be updated"))
    present = {stamp.lines(cell["source"]) for cell in notebook["cells"]} - {()}

    def shared(version: Stamp) -> int:
        return len(present & {entry.lines for entry in version.cells})

    today = {s: copies.fresh(lesson, s, colab)[1] for s in (True, False)}
    released = [stamp.released(today[s].lesson, s) for s in (False, True)]
    # Of those that share as many cells with the copy, the shortest is the closest.
    versions = [today[False], today[True], *filter(None, released)]
    base = max(versions, key=lambda version: (shared(version), -len(version.cells)))
    if 2 * shared(base) <= min(len(present), len(base.cells)):
        raise LeftAlone(tr("it is not a copy of the course's; rename it to get that"))
    if base in released:
        return Origin(content, notebook, base, colab, _news(base, today[base.solutions]))
    if all(e.lines in present for e in base.cells if e.lines and e.role not in ANSWERS):
        return Origin(content, notebook, base, colab, "")
    news = tr("it differs from the course's, and does not record which version it came from")
    return Origin(content, notebook, base, colab, news, is_known=False)
