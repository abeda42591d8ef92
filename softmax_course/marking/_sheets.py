"""CSV files that pass through a spreadsheet."""

import csv
import io
import re
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from softmax_course.marking import _files

# Where the list separator is a semicolon, Excel starts a new cell after one.
_START, _FORMULA = r"(?:^|(?<=[;\t\r\n]))", r"(?=\s*[=+\-@＝＋－＠])"
_NUMBER = re.compile(r"[+-]?(\d{1,6}([.,]\d*)?|[.,]\d+)(e[+-]0\d)?", re.ASCII)
_SAVE = 'Save it from the spreadsheet as "CSV UTF-8".'


@dataclass(frozen=True)
class Sheet:
    rows: list[list[str]]
    content: bytes = b""  # as it was read
    top: int = 0  # the place of the header among the rows
    delimiter: str = ","

    def lines(self, rows: Iterable[Iterable[str]]) -> bytes:
        """These rows, written as this file's are."""
        text, ending = io.StringIO(), re.findall(rb"\r\n?|\n", self.content + b"\r\n")[0].decode()
        csv.writer(text, delimiter=self.delimiter, lineterminator=ending).writerows(rows)
        return text.getvalue().encode("utf-8", "replace")

    def dump(self) -> bytes:
        """A new file gets a byte-order mark, by which Excel knows it for UTF-8."""
        has_mark = not self.content or self.content.startswith(BOM_UTF8)
        return BOM_UTF8 * has_mark + self.lines(self.rows)


def read(path: Path, is_title: Callable[[str], bool]) -> Sheet:
    """The header is the first row with over half as many titles as any row near the top has."""
    if not path.is_file() or path.suffix.lower() == ".zip":
        raise ValueError(f"there is no CSV file {path}.")
    try:
        content = _files.on_disk(path).read()
        lines = list(io.StringIO(content.decode("utf-8-sig"), newline=""))
    except _files.Unreadable as error:
        raise ValueError(f"cannot read {path}. {error}") from None
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not text in UTF-8. {_SAVE}") from None
    csv.field_size_limit(_files.LARGEST_FILE)
    counts = []  # of titles, in each row near the top, as each delimiter divides it
    for delimiter in ",;\t":
        for place, row in enumerate(islice(csv.reader(lines, delimiter=delimiter), 20)):
            counts.append((place, sum(is_title(plain(cell)) for cell in row), delimiter))
    most = max((count for _, count, _ in counts), default=0)
    if not most:
        raise ValueError(f"{path} has no row of column titles. {_SAVE}")
    top, _, delimiter = min((c for c in counts if 2 * c[1] > most), key=lambda c: (c[0], -c[1]))
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(lines, delimiter=delimiter, strict=True))
    except csv.Error:
        raise ValueError(f"row {len(rows) + 1} of {path} has a stray quotation mark.") from None
    return Sheet(rows, content, top, delimiter)


def as_text(cell: str) -> str:
    """With an apostrophe wherever a formula would start."""
    return re.sub(_START + _FORMULA, "'", cell)


def unguarded(cell: str) -> str:
    return re.sub(f"{_START}'{_FORMULA}", "", cell)


def plain(cell: str) -> str:
    """For comparing: with no difference of case, width or spacing, and no guarding apostrophe."""
    letters = unicodedata.normalize("NFKC", unguarded(cell)).casefold()
    return " ".join(letters.split()).removeprefix("'")


def key(cell: str) -> str:
    """What a name or an id has in common with itself after a spreadsheet made 123 of 00123."""
    return re.sub(r"^0*(\d+)(?:[.,]0+)?$", r"\1", plain(cell))


def number(cell: str) -> float | None:
    """No mark is in the thousands, so a comma is a decimal point."""
    text = plain(cell).replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def figure(points: float) -> str:
    return f"{round(points, 4) + 0:.10g}"
