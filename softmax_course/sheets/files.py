"""From a text file or a workbook to named columns of cells. pandas and openpyxl do the reading."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, compress, count, islice, zip_longest
from numbers import Real
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from softmax_course.language import tr
from softmax_course.sheets import cells

_MAX_MEGABYTES = {".csv": 500, ".tsv": 500, ".txt": 500, ".data": 500, ".xlsx": 25}
_TOP = 30  # the filled rows among which the header is looked for
_BLANK = re.compile(r'[\s,;|\ufeff]*(?:""[\s,;|]*)*').fullmatch


class _Refusal(ValueError):
    """Our own message, as opposed to a library's."""


@dataclass
class Reader:
    """It finds the table that has the `wanted` columns, and keeps those in `as_text` as typed.

    `sheet` is preferred, if there is one. After `read`, it and `decimal` say what was found.
    """

    wanted: Sequence[str]
    as_text: Sequence[str]
    layouts: Sequence[Sequence[str] | None]  # what the columns may be called; None for a header
    encoding: str
    decimal: str | None
    sheet: str | None = None

    def read(self, path: Path, sheet: str | None = None) -> Any:
        """A DataFrame of the filled rows, numbered as a spreadsheet numbers them."""
        suffix = path.suffix.lower()
        if not path.exists():
            text = tr("There is no file {}. Check the spelling, or give the full path.")
            raise FileNotFoundError(text.format(path.absolute()))
        if suffix not in _MAX_MEGABYTES or not path.is_file():
            text = tr("{} is not a file of these kinds: {}. Save the table as one of them.")
            raise ValueError(text.format(path.name, ", ".join(_MAX_MEGABYTES)))
        if sheet is not None and suffix != ".xlsx":
            raise ValueError(tr("Only a workbook has sheets. Leave out sheet=."))
        try:
            codecs.lookup(self.encoding)
        except LookupError:
            raise ValueError(tr("Python knows no encoding {!r}.").format(self.encoding)) from None
        try:
            _check_size(path, path.stat().st_size, _MAX_MEGABYTES[suffix])
            with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles that it skips
                warnings.simplefilter("error", pd.errors.ParserWarning)  # cells would be lost
                frame = self._workbook(path, sheet) if suffix == ".xlsx" else self._text(path)
        except _Refusal as error:
            raise ValueError(str(error)) from None
        except UnicodeError:
            text = tr(
                '{} is not text in the encoding {}. Save it as "CSV UTF-8", or pass its encoding: '
                'encoding="cp1252" (Western), encoding="gb18030" (Chinese) or encoding="utf-16".'
            )
            raise ValueError(text.format(path.name, self.encoding)) from None
        except Exception as error:  # a damaged workbook raises many kinds
            text = tr("{} cannot be read ({}). Open it in a spreadsheet, and save it again.")
            raise ValueError(text.format(path.name, error)) from None
        named = [name for name in frame if not cells.is_unnamed(name)]
        return frame if len(named) == frame.shape[1] else frame.dropna(how="all", subset=named)

    def _text(self, path: Path) -> Any:
        filled, is_filled = io.BytesIO(), []  # pandas would make a whole row of a blank line
        with path.open(encoding=self.encoding) as file:
            while lines := file.readlines(2**16):
                kept = [line[0].isalnum() or not _BLANK(line) for line in lines]
                filled.write("".join(compress(lines, kept)).encode())
                is_filled += kept
        rows = np.flatnonzero(is_filled) + 1
        filled.seek(0)
        lines = [line.decode("utf-8-sig") for line in islice(filled, 2 * _TOP)]
        otherwise = ", " if path.suffix.lower() in (".txt", ".data") else ","
        separators = [s for s in ",;\t|" if s in "".join(lines)] or list(otherwise)
        tops = {s: list(csv.reader(lines, delimiter=s, skipinitialspace=True)) for s in separators}
        separator, start, names = self._header(tops)
        names, top = _unique(names, range(len(names))), tops[separator][start:]
        self.decimal = self.decimal or cells.decimal_mark(chain(*top)) or "."
        _check_shape(path, len(rows), len(names))
        as_text = {
            name: "category" if 2 * len(set(column)) < len(column) else "object"  # the quicker
            for name, column in zip(names, zip_longest(*top, fillvalue=""), strict=False)
            if re.fullmatch(r"\D+", "".join(column))
        }
        as_text |= {name: "object" for w in self.as_text for name in cells.matches(w, names)}
        # Only among numbers is NA sure to be an empty cell.
        empty = {name: [""] if name in as_text else list(cells.EMPTY) for name in names}
        filled.seek(0)
        try:
            frame = pd.read_csv(
                filled, sep=separator, decimal=self.decimal, header=None, names=names,
                skiprows=start, index_col=False, skipinitialspace=True, low_memory=False,
                dtype=as_text, na_values=empty, keep_default_na=False,
            )  # fmt: skip
        except (pd.errors.ParserError, pd.errors.ParserWarning):
            for n, row in islice(self._records(path, separator), start, None):
                if row[len(names) :] not in ([], [""]):
                    text = tr("{} has more cells than the header in line {}. Mend that row.")
                    raise _Refusal(text.format(path.name, n)) from None
            text = tr("{} has uneven rows, or a quotation mark that is not closed.")
            raise _Refusal(text.format(path.name)) from None
        if len(rows) != start + len(frame):  # a cell has several lines
            rows = np.array([n for n, _ in self._records(path, separator)], int)
        return frame.set_axis(rows[start:])

    def _records(self, path: Path, separator: str) -> Iterator[tuple[int, list[str]]]:
        """The filled rows with their numbers, the slow way."""
        lines = path.read_text(self.encoding).lstrip("\ufeff").split("\n")
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return ((n, row) for n, row in enumerate(rows, 1) if not _BLANK(lines[rows.line_num - 1]))

    def _workbook(self, path: Path, sheet: str | None) -> Any:
        from openpyxl import load_workbook

        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(part.file_size for part in archive.infolist()), 500)
        tables, refusals = [], []
        with closing(load_workbook(path, read_only=True, keep_links=False)) as book:
            titles = [sheet.title for sheet in book.worksheets]
            chosen = cells.matches(sheet or self.sheet or "", titles)
            if sheet and not chosen:
                text = tr("There is no sheet {!r}. The sheets are: {}.")
                raise _Refusal(text.format(sheet, cells.some(titles)))
            for title in chosen or titles:
                grid = _grid(path, book[title])
                top = grid[: 2 * _TOP].fillna("").to_numpy().tolist()
                try:
                    _, start, names = self._header({"": top})
                except _Refusal as refusal:
                    refusals.append((grid.size, title, refusal))
                    continue
                frame = grid[start:].set_axis(_unique(names, grid.columns), axis=1)
                found = [name for w in self.wanted for name in cells.matches(w, list(frame))[:1]]
                # A cover that lists the columns has the target too, but little repeats under it.
                score = len(found), min(5, frame[found].dropna().duplicated().sum())
                tables.append((score, title, frame, top[start:]))
                if score == (len(self.wanted), 5):
                    break
        if not tables:
            _, title, cause = max(refusals, key=lambda refusal: refusal[0])
            text = tr("That is in the sheet {!r}. Choose with sheet= among {}.")
            raise _Refusal(f"{cause} {text.format(title, cells.some(titles))}")
        _, self.sheet, frame, top = max(tables, key=lambda table: table[0])
        self.decimal = self.decimal or cells.decimal_mark(chain(*top)) or "."
        return frame.infer_objects()

    def _header(self, tops: Mapping[str, list[list[Any]]]) -> tuple[str, int, list[str]]:
        """The separator, how many filled rows lie above the data, and the columns' names."""
        rows = [
            (separator, n + 1, list(map(cells.tidy, row)))
            for separator, top in tops.items()
            for n, row in enumerate(top[:_TOP])
        ]
        fullest = max((row for *_, row in rows), key=lambda row: sum(map(bool, row)), default=[])
        wanted = set(map(cells.key, map(cells.tidy, self.wanted)))
        least = (len(wanted) - 1) // 2 if any(self.layouts) else 0  # data may equal a name
        headers = [row for row in rows if len(wanted & set(map(cells.key, row[2]))) > least]
        if None in self.layouts and headers:
            return max(headers, key=lambda row: _likeness(row[2], wanted))
        for names in filter(None, self.layouts):
            fits = [(s, r) for s, _, r in rows if len(r) >= len(names) and not any(r[len(names) :])]
            for separator, row in fits:
                if len(row) > 1 or len(fullest) == 1:
                    return separator, 0, [*map(cells.tidy, names), *row[len(names) :]]
        if sum(map(bool, fullest)) < 2:
            text = tr("The file has no table. Separate its cells by commas, semicolons, tabs or |.")
        elif names := self.layouts[-1] or []:
            text = tr("names has {} names, but the rows have {} cells.")
            text = text.format(len(names), len(fullest))
        else:
            text = tr(
                "There is no column {!r}. The columns are: {}. If the file has no row of column "
                "names, give them to load_table as names=[...]."
            ).format(self.wanted[0], cells.some(list(filter(None, fullest))))
        raise _Refusal(text)


def _likeness(row: list[str], wanted: set[str]) -> tuple[int, int]:
    """How much a row is like the header: by the wanted names in it, then by its other words."""
    words = {cells.key(cell) for cell in row if cell}
    return len(words & wanted), sum(any(map(str.isalpha, word)) for word in words)


def _unique(names: Sequence[str], places: Sequence[int]) -> list[str]:
    """A third column with no name is "#3", and a second one called x is "x #2"."""
    counts: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    named = [name or f"#{place + 1}" for name, place in zip(names, places, strict=True)]
    return [name if (n := next(counts[name])) == 1 else f"{name} #{n}" for name in named]


def _grid(path: Path, sheet: Any) -> Any:
    """The filled rows and columns of a sheet, with a merged cell's value in all of its cells."""
    # openpyxl's public ways make every empty or merged cell, and a sheet has 17,000 million.
    from openpyxl.worksheet._reader import WorkSheetParser

    book, place = sheet.parent, itemgetter("row", "column", "value")
    with sheet._get_source() as xml:
        parser = WorkSheetParser(xml, sheet._shared_strings, True, book.epoch, book._date_formats)
        found = (place(cell) for _, row in parser.parse() for cell in row)
        filled = [(y, x, _cell(v)) for y, x, v in found if v is not None and str(v).strip()]
    rows, columns, values = np.array(filled, object).reshape(-1, 3).T
    (ys, i), (xs, j) = (np.unique_inverse(places.astype(int)) for places in (rows, columns))
    _check_shape(path, len(ys), len(xs))
    grid = np.full((len(ys), len(xs)), None)
    grid[i, j] = values
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        down = slice(*ys.searchsorted([merged.min_row, merged.max_row + 1]))
        block = grid[down, slice(*xs.searchsorted([merged.min_col, merged.max_col + 1]))]
        block[:] = block[:1, :1]
    return pd.DataFrame(grid, ys, xs - 1, dtype=object)


def _check_size(path: Path, size: int, megabytes: int) -> None:
    if size > megabytes * 10**6:
        text = tr("The limit is {} MB for text and {} MB for .xlsx. Save fewer rows of {}.")
        raise _Refusal(text.format(_MAX_MEGABYTES[".csv"], _MAX_MEGABYTES[".xlsx"], path.name))


def _check_shape(path: Path, rows: int, columns: int) -> None:
    if rows * columns > max(path.stat().st_size, 20_000_000):
        text = tr("{} spreads few cells over {:,} rows and {:,} columns. Save only the table.")
        raise _Refusal(text.format(path.name, rows, columns))


def from_dicts(rows: Sequence[Mapping[Any, object]], wanted: Sequence[str]) -> Any:
    """The `wanted` columns as a DataFrame. None is an empty cell; a key left out is an error."""
    found = []
    for row in rows:
        named = {cells.tidy(name): cell for name, cell in row.items()}
        keys = [name if name in named else cells.find(name, list(named)) for name in wanted]
        found.append([named[key] for key in keys])
    frame = pd.DataFrame(found, range(1, len(rows) + 1), wanted, dtype=object)
    return frame.map(_cell, na_action="ignore")


def _cell(value: object) -> object:
    """A number as it is, and all else as text: a date, a list, or True, which would equal 1."""
    if isinstance(value, Real) and not isinstance(value, bool):
        return value
    return str(value).removesuffix(" 00:00:00" if isinstance(value, datetime) else "")


def check_header(frame: Any, target: str) -> None:
    """A second header is the names again, or a first row of words that no other row has."""
    if f"{target} #2" in frame:
        raise ValueError(tr("Several columns are called {!r}. Rename them.").format(target))
    labels, wanted = frame[target], cells.key(target)
    again = [cell for cell in labels.unique()[:999] if cells.key(cells.tidy(cell)) == wanted]
    if again and any(re.fullmatch(r"-?\d+\.\d+", name) for name in frame):
        text = tr("{!r} is a cell of data. Name a column, or give load_table names=[...].")
        raise ValueError(text.format(target))
    first = [n for n in frame.index[:1] if (labels == labels[n]).sum() < 2]
    for n in [*first, *((labels == cell).idxmax() for cell in again)]:
        row = frame.loc[n].dropna()
        repeats = sum(cells.key(cells.tidy(cell)) == cells.key(name) for name, cell in row.items())
        is_alone = (not cells.marks(c) and (frame[name] == c).sum() == 1 for name, c in row.items())
        if repeats > 1 or (target in row and all(is_alone) and labels.duplicated().any()):
            text = tr("Row {} looks like a second header, since it has {}. Delete that row.")
            raise ValueError(text.format(n, cells.some(list(map(cells.tidy, row)), 3)))
