"""From a reader's spreadsheet to features and labels. pandas does the reading."""

import codecs
import csv
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from softmax_course.arguments import FilePath, Name, Names, checked, warn
from softmax_course.language import Verbatim, tr

__all__ = ["Table", "load_table"]

_MAX_MEGABYTES = {".csv": 500, ".tsv": 500, ".txt": 500, ".xlsx": 25}
_MAX_CLASSES, _MAX_CATEGORIES, _MAX_FEATURES, _MAX_NUMBERS = 100, 60, 5000, 100_000_000
_TOP = 30  # the rows among which the header is looked for
# Fewer than pandas' own, which would take the class "None" for an empty cell.
_EMPTY = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?"]
# A number as people write one, readable or not: -3.5, 1e-05, 1 200,50, $12, 40%, 18 mm.
# Not 2nd, nor the date 24.12.2008.
_LIKE_NUMBER = re.compile(
    r"(?!\d\d?\.\d\d?\.\d\d)"
    r"[-+−$€£¥]*[.,]?\d[\d.,' ]*([eE][-+]?\d+|[%€]|(?!st|nd|rd|th)°?[^\W\d]{1,7})?"
)
_ID_NAME = re.compile(r"(?i:(^|[\W_])id)$|[a-z]I[dD]$|[编序学]号$|^#\d*$")  # "#1" had no name


class Table(NamedTuple):
    X: np.ndarray  # float64, (n, d), with NaN for an empty cell
    labels: np.ndarray  # int64, (n,), from 0 to K - 1
    class_names: list[str]
    feature_names: list[str]


@checked
def load_table(
    path: FilePath,
    target: Name,
    *,
    features: Names | None = None,
    categories: Names = (),
    encoding: str = "utf-8",
    decimal: str = ".",
) -> Table:
    """Read a .csv, .tsv or .txt file, or the first sheet of an .xlsx, with one example a row.

    target      the name of the column that holds the classes
    features    the columns to use; by default all the others, but for ids and constants
    categories  columns of numbers that are only names, such as postcodes
    encoding    that of a text file, such as "cp1252", "gb18030" or "utf-16"
    decimal     "," if the file writes a half as 0,5

    A column of text becomes one-hot features, named "column=value". Whatever is left out or merged
    gets a warning. The limits are 500 MB of text or 25 MB of .xlsx, 100 classes, 60 values in a
    category, 5,000 features and 100 million numbers in X.
    """
    if decimal not in (".", ","):
        raise ValueError(tr('decimal must be "." or ",", not {!r}.').format(decimal))
    header, cells = _read(Path(path).expanduser(), _tidy(target), encoding, decimal)
    names = [name or f"#{i + 1}" for i, name in enumerate(header)]
    (place,) = _find(target, names)
    labels, class_names = _classes(cells[place], names[place], cells)
    if (labels < 0).any():
        cells, labels = cells[labels >= 0], labels[labels >= 0]

    chosen = [i for i in cells if i != place] if features is None else _find(features, names)
    if place in chosen:
        raise ValueError(tr("{!r} is the target. Take it out of features.").format(names[place]))
    declared = _find(categories, names)
    columns, constant = [], []  # of (name, values or codes, None or the codes' meanings)
    for i in chosen:
        name, column = names[i], cells[i]
        if column.dtype.kind not in "iuf":
            column = column.astype("category")  # so that each different cell is read only once
        values = None if i in declared else _numbers(column, name, decimal)
        values, kinds = _codes(column, name) if values is None else (values, None)
        known = values[values >= 0] if kinds is not None else values[~np.isnan(values)]
        is_wanted = features is not None or i in declared
        if not known.size or known.min() == known.max():
            constant += [name] if header[i] or known.size else []
            if features is None or not known.size:
                continue
        elif _is_id(known, kinds, name, is_wanted):
            continue
        columns.append((name, values, kinds))
    if constant:
        text = tr("These columns are empty or never change, so they cannot help: {}.")
        warn(text.format(_some(constant)))
    X, feature_names = _stack(columns, len(labels))
    return Table(X, labels, list(map(Verbatim, class_names)), list(map(Verbatim, feature_names)))


def _read(path: Path, target: str, encoding: str, decimal: str) -> tuple[list[str], Any]:
    """The header, and a DataFrame of the rows below it, numbered as a spreadsheet numbers them."""
    import pandas as pd  # here, so that only a lesson with a table waits for it

    if not path.exists():
        text = tr("There is no file {}. Check the spelling, or give the full path.")
        raise FileNotFoundError(text.format(path.absolute()))
    suffix = path.suffix.lower()
    if suffix not in _MAX_MEGABYTES or not path.is_file():
        text = tr("{} is not a file of these kinds: {}. Save the table as one of them.")
        raise ValueError(text.format(path.name, ", ".join(_MAX_MEGABYTES)))
    if path.stat().st_size > _MAX_MEGABYTES[suffix] * 10**6:
        text = tr("The limit is {} MB for text and {} MB for .xlsx. Save fewer rows of {}.")
        raise ValueError(text.format(_MAX_MEGABYTES[".csv"], _MAX_MEGABYTES[".xlsx"], path.name))
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise ValueError(tr("Python knows no encoding {!r}.").format(encoding)) from None
    options = {"header": None, "na_values": _EMPTY, "keep_default_na": False}
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles that it skips
            warnings.simplefilter("error", pd.errors.ParserWarning)  # cells would be lost
            if suffix == ".xlsx":
                sheet = pd.read_excel(path, engine="openpyxl", dtype=object, **options)
                _, row, names = _header({"": sheet[:_TOP].fillna("").to_numpy()}, target)
                cells = sheet[row + 1 :].infer_objects()
            else:
                with path.open(encoding=encoding) as file:
                    top = [line.lstrip("\ufeff") for line in islice(file, _TOP)]
                    readings = {
                        s: csv.reader(top, delimiter=s, skipinitialspace=True) for s in ",;\t"
                    }
                    separator, row, names = _header(readings, target)
                    file.seek(0)
                    cells = pd.read_csv(
                        file, sep=separator, decimal=decimal, skiprows=row + 1,
                        names=range(len(names)), index_col=False, skipinitialspace=True,
                        skip_blank_lines=False, low_memory=False, **options,
                    )  # fmt: skip
    except _NoHeader as error:
        raise ValueError(str(error)) from None
    except UnicodeError:
        text = tr(
            '{} is not text in the encoding {}. Save it as "CSV UTF-8", or pass its encoding: '
            'encoding="cp1252" (Western), encoding="gb18030" (Chinese) or encoding="utf-16".'
        )
        raise ValueError(text.format(path.name, encoding)) from None
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        text = tr(
            "A row of {} has more cells than the header, or a quotation mark that is not closed "
            "({}). Mend that row, or save the file again from a spreadsheet."
        )
        raise ValueError(text.format(path.name, str(error).strip())) from None
    except Exception as error:  # a damaged workbook raises many kinds
        text = tr("{} cannot be read ({}). Open it in a spreadsheet, and save it again.")
        raise ValueError(text.format(path.name, error)) from None
    return names, cells.set_axis(range(row + 2, row + 2 + len(cells)))


class _NoHeader(ValueError):
    """No row near the top names the target."""


def _header(readings: Mapping[str, Iterable[Any]], target: str) -> tuple[str, int, list[str]]:
    """(separator, row number, names) of the first row that has the target among other names."""
    seen: list[list[str]] = []
    for separator, rows in readings.items():
        for number, row in enumerate(rows):
            names = [_tidy(cell) for cell in row]
            filled = [name for name in names if name]
            if len(filled) > 1 and target.casefold() in map(str.casefold, filled):
                return separator, number, names
            seen.append(filled)
    fullest = max(seen, key=len, default=[])
    if len(fullest) < 2:
        text = tr(
            "The file has no table at its top. Separate columns by commas, semicolons or tabs."
        )
        raise _NoHeader(text)
    text = tr("There is no column {!r}. The columns are: {}.").format(target, _some(fullest))
    raise _NoHeader(text + " " + tr("The first sheet or the file needs a row of column names."))


def _find(wanted: str | Sequence[str], names: list[str]) -> list[int]:
    """The places of these columns. Letter case counts only where it tells two columns apart."""
    places = []
    for name in map(_tidy, [wanted] if isinstance(wanted, str | int) else wanted):
        found = [i for i, other in enumerate(names) if other == name]
        found = found or [i for i, other in enumerate(names) if other.casefold() == name.casefold()]
        if not found:
            text = tr("There is no column {!r}. The columns are: {}.")
            raise ValueError(text.format(name, _some(names)))
        if len(found) > 1:
            raise ValueError(tr("Several columns are called {!r}. Rename them.").format(name))
        places += found
    return list(dict.fromkeys(places))


def _classes(column: Any, name: str, cells: Any) -> tuple[np.ndarray, list[str]]:
    """Each row's label, or -1 if it has none, and the classes' names."""
    labels, names = _codes(column, name)
    if not 2 <= len(names) <= _MAX_CLASSES:
        text = tr(
            "The target must have from 2 to {} classes, but {!r} has {}. Choose a column of "
            "classes, not of measurements or ids."
        )
        raise ValueError(text.format(_MAX_CLASSES, name, len(names)))
    unlabelled = cells[labels < 0].dropna(how="all").index  # an empty row is not worth a word
    if len(unlabelled):
        text = tr("Rows with no {!r} are left out: {} in all, the first being row {}.")
        warn(text.format(name, len(unlabelled), unlabelled[0]))
    if rare := [names[k] for k in np.flatnonzero(np.bincount(labels[labels >= 0]) < 3)]:
        text = tr(
            "These classes have only one or two examples, too few to learn and test: {}. Check "
            "their spelling, or merge or remove them."
        )
        warn(text.format(_some(rare)))
    return labels, names


def _codes(column: Any, name: str) -> tuple[np.ndarray, list[str]]:
    """A number for each cell, or -1 if it is empty, and the sorted values that they stand for."""
    codes, found = column.factorize()
    texts = [_tidy(value) for value in found.tolist()]
    spellings: dict[str, str] = {}  # the commonest of those that differ only in letter case
    for k in np.argsort(-np.bincount(codes[codes >= 0]), kind="stable"):
        if texts[k] not in _EMPTY:
            spellings.setdefault(texts[k].casefold(), texts[k])
    kept = [spellings.get(text.casefold(), text) for text in texts]
    merged = [f"{a} → {b}" for a, b in zip(texts, kept, strict=True) if a != b]
    if merged and len(spellings) <= _MAX_CLASSES:
        text = tr("In {!r}, spellings that differ only in letter case count as one: {}.")
        warn(text.format(name, _some(merged)))
    kinds = sorted(spellings.values(), key=lambda s: (np.nan_to_num(_number(s), nan=np.inf), s))
    places = {kind: k for k, kind in enumerate(kinds)}
    return np.array([*(places.get(text, -1) for text in kept), -1], np.int64)[codes], kinds


def _numbers(column: Any, name: str, decimal: str) -> np.ndarray | None:
    """The column as floats, or None if most of it is text."""
    if column.dtype.kind in "iuf":
        values = column.to_numpy(float)
        wrong = np.isinf(values)
    else:
        codes, found = column.factorize()  # an empty cell has code -1: the "" added below
        found = [*found.tolist(), ""]
        texts = [_tidy(value) for value in found]
        filled = np.array([text not in _EMPTY for text in texts])[codes]
        numeric = np.array([bool(_LIKE_NUMBER.fullmatch(text)) for text in texts])[codes]
        if 2 * numeric.sum() < filled.sum():
            return None
        marks = [decimal if isinstance(value, str) else "." for value in found]
        values = np.array(list(map(_number, texts, marks)))[codes]
        wrong = filled & ~np.isfinite(values)
    if wrong.any():
        row, cell = column.index[wrong.argmax()], _tidy(column.iloc[wrong.argmax()])
        text = tr(
            "The column {!r} holds numbers, but row {} has {!r}. Write plain numbers, with no "
            "units or thousands separators, or leave the cell empty. If the column's values are "
            "only names, pass categories=[{!r}]. To do without it, list the others in features."
        ).format(name, row, cell, name)
        other = "," if decimal == "." else "."
        if np.isfinite(_number(cell, other)):
            text += " " + tr('If "{}" is the decimal mark, pass decimal="{}".').format(other, other)
        raise ValueError(text)
    return values


def _is_id(known: np.ndarray, kinds: list[str] | None, name: str, is_wanted: bool) -> bool:
    """Whether a column only tells the rows apart, which gets a warning."""
    if kinds is not None:
        is_id = len(kinds) > _MAX_CATEGORIES or (
            not is_wanted and len(kinds) > max(5, len(known) / 2)
        )
        text = tr(
            "The column {!r} has {} different values, such as {!r}: too many for a category. It "
            "may hold names, ids or dates."
        ).format(name, len(kinds), kinds[0])
        if is_id and is_wanted:
            raise ValueError(text + " " + tr("The limit is {}.").format(_MAX_CATEGORIES))
    else:
        counts_rows = len(known) >= 20 and 0.9 * np.ptp(known) < len(known) <= np.ptp(known) + 1
        is_id = not is_wanted and bool(counts_rows or _ID_NAME.search(name))
        is_id = is_id and not (known % 1).any() and len(np.unique(known)) == len(known)
        text = tr(
            "The column {!r} looks like row numbers or ids. To use it, list it in features."
        ).format(name)
    if is_id:
        warn(tr("A column is left out.") + " " + text)
    return is_id


def _stack(columns: list[Any], rows: int) -> tuple[np.ndarray, list[str]]:
    names = []
    for name, _, kinds in columns:
        names += [name] if kinds is None else [f"{name}={kind}" for kind in kinds]
    if not names:
        raise ValueError(tr("No column is left to use as a feature. Add columns of measurements."))
    if len(names) > _MAX_FEATURES or rows * len(names) > _MAX_NUMBERS:
        text = tr(
            "The table makes {:,} rows of {:,} features. The limits are {:,} features and {:,} "
            "numbers in all. Choose fewer columns with features=[...], or save fewer rows."
        )
        raise ValueError(text.format(rows, len(names), _MAX_FEATURES, _MAX_NUMBERS))
    blocks = [
        values if kinds is None else np.where(values < 0, np.nan, np.c_[: len(kinds)] == values)
        for _, values, kinds in columns
    ]
    return np.vstack(blocks).T, names


def _tidy(cell: object) -> str:
    """A cell as text, with single spaces. pandas makes 3.0 of a 3 in a column with a gap."""
    return " ".join(str(cell).split()).removesuffix(".0" if isinstance(cell, float) else "")


def _number(text: str, decimal: str = ".") -> float:
    text = text if decimal == "." else text.translate(str.maketrans(",.", ".,"))
    try:
        return np.nan if "_" in text else float(text)  # Python reads 1_2 as 12
    except ValueError:
        return np.nan


def _some(names: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:20]) + (", …" if len(names) > 20 else "")
