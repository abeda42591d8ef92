"""A notebook's cells as marking sees them. Nothing here parses Python, so no cell can swell."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from softmax_course.language import tr
from softmax_course.marking._files import Unreadable
from softmax_course.notebooks import cells as stored
from softmax_course.notebooks import colab, stamp

MOST_CELLS = 2000
OURS = "handed-out"  # the tag that a cell gets here if it is as the copy was made with it
FOLD = re.compile(r"^[ \t]*<details\b.*?(?:</details>|\Z)", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Cell:
    number: int  # counted from 1, over all cells
    is_code: bool
    source: str
    id: str = ""
    tags: frozenset[str] = frozenset()
    saved: stored.Cell = field(default_factory=dict)  # for its outputs and attachments

    @cached_property
    def unfolded(self) -> str:
        """Its text without hints and solutions."""
        if not self.is_code and self.tags & {"solution", "hints"} and "<details" not in self.source:
            return ""
        return FOLD.sub("", self.source).strip()

    @cached_property
    def headings(self) -> list[str]:
        prose = "" if self.is_code else re.sub(r"(?s)```.*?```", "", self.unfolded)
        return [line.strip() for line in re.findall(r"(?m)^#{1,6} +\S.*", prose)]

    @cached_property
    def signs(self) -> list[str]:
        """Its first line and its headings, by which it is known where its id is lost.

        The number before a · may change with the release, and an answer may follow a bold label.
        """
        lines = [self.unfolded.partition("\n")[0], *self.headings]
        return [re.sub(r"^.*·|(?<=\S\*\*).*", "", line).strip() for line in lines]

    @cached_property
    def checks(self) -> set[str]:
        """The exercises that it checks, by their names or by the variables that hold them."""
        found = stored.checks(re.sub("#.*", "", self.as_code.unfolded))
        return {check.name.rpartition(".")[2] for check in found}

    @cached_property
    def defines(self) -> set[str]:
        """The names that its unindented lines set out to define, even if it cannot run."""
        return set(re.findall(r"(?m)^(?:def +|(?=\w+ *[=＝:]))(\w+)", self.as_code.unfolded))

    @cached_property
    def as_code(self) -> "Cell":
        """Undoes a turn to Markdown. The keys 1 to 6 do that, and add a heading mark."""
        fenced = "".join(re.findall(r"(?ms)^```\w*\n(.*?)^```", self.unfolded))
        source = fenced or re.sub(r"^#+ (?=def |\w+ = )", "", self.unfolded)
        return self if self.is_code else replace(self, is_code=True, source=source)


def read(content: bytes) -> list[Cell]:
    if not content.strip():
        raise Unreadable(tr("It is empty."))
    try:
        notebook = stored.parse(content)
    except ValueError:
        if b'"cells"' in content[:200]:
            raise Unreadable(tr("It is damaged or cut short.")) from None
        raise Unreadable(tr("It is not a notebook.")) from None
    if len(notebook["cells"]) > MOST_CELLS:
        raise Unreadable(tr("It has more than {} cells.").format(MOST_CELLS))
    cells, printed = [], stamp.printed(notebook)
    for number, cell in enumerate(notebook["cells"], start=1):
        source = re.sub(r"\r\n?", "\n", cell["source"].encode(errors="replace").decode())
        is_ours = stamp.lines(source) in printed or colab.INSTALLS in source
        tags = stored.tags(cell) | ({OURS} if is_ours else set())
        name = str(cell.get("id") or cell["metadata"].get("id") or "")  # Colab's is the second
        cells.append(Cell(number, stored.is_code(cell), source, name, frozenset(tags), cell))
    return cells
