"""A notebook's cells as marking sees them: within the limits, and without outputs or folds."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from softmax_course.language import tr
from softmax_course.marking._files import Entry, Unreadable
from softmax_course.notebooks import cells as stored

MOST_CELLS = 2000
MOST_LINES = 20_000
MOST_CHARACTERS = 5_000_000  # in the cells' text, without outputs and attachments

_FOLD = re.compile(r"^[ \t]*<details\b.*?(?:</details>|\Z)", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Cell:
    number: int  # counted from 1, over all cells
    is_code: bool
    source: str
    id: str = ""
    tags: frozenset[str] = frozenset()

    @cached_property
    def unfolded(self) -> str:
        """Its text without the hints and solutions, which are the course's."""
        if not self.is_code and self.tags & {"solution", "hints"} and "<details" not in self.source:
            return ""
        return _FOLD.sub("", self.source)

    @cached_property
    def headings(self) -> list[str]:
        prose = "" if self.is_code else re.sub(r"(?s)```.*?```", "", self.unfolded)
        return [line.strip() for line in re.findall(r"(?m)^#{1,6} +\S.*", prose)]

    @property
    def first_line(self) -> str:
        return self.unfolded.strip().partition("\n")[0].strip()


def may_be_notebook(file: Entry) -> bool:
    """Browsers and mail programs sometimes change the ending of the name."""
    suffix = PurePath(file.name).suffix.lower()
    if suffix not in ("", ".json", ".txt") or ".ipynb" in file.name.lower():
        return suffix in (".ipynb", "", ".json", ".txt")
    try:
        return bool(re.match(rb'\W*\{\s*"(cells|nbformat|metadata)"', file.head(200)))
    except Unreadable:
        return False


def read(file: Entry) -> list[Cell]:
    content = file.read()
    if not content.strip():
        raise Unreadable(tr("It is empty."))
    try:
        found = stored.parse(content)["cells"]
    except ValueError:
        if b'"cells"' in content[:200]:
            raise Unreadable(tr("It is damaged or cut short.")) from None
        raise Unreadable(tr("It is not a notebook.")) from None
    cells = [_cell(number, cell) for number, cell in enumerate(found[: MOST_CELLS + 1], start=1)]
    lines, size = sum(c.source.count("\n") for c in cells), sum(len(c.source) for c in cells)
    if len(cells) > MOST_CELLS or lines > MOST_LINES or size > MOST_CHARACTERS:
        text = tr("It has more than {} cells, {} lines or {} characters.")
        raise Unreadable(text.format(MOST_CELLS, MOST_LINES, MOST_CHARACTERS))
    return cells


def _cell(number: int, cell: stored.Cell) -> Cell:
    source = re.sub(r"\r\n?", "\n", cell["source"].encode("utf-8", "replace").decode("utf-8"))
    tags = frozenset(stored.tags(cell))
    return Cell(number, stored.is_code(cell), source, str(cell.get("id") or ""), tags)
