"""What the text of a cell stands for: nothing, a name or a number."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from softmax_course.language import tr

# Not pandas' own list, which would take the class "None" for an empty cell.
EMPTY = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?"}
EMPTY |= {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}

_INVISIBLE = re.compile("[\0\xad\u200b\u200e\u200f\u2060\ufeff]")
_CURRENCY = r"[A-Z]{0,2}\$|[£¥฿₠-₿元円]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|Rs|kr|zł|Kč"
_NUMBER = re.compile(
    rf"""(?P<bracket>\()? (?P<sign>[-+−–])?
    (?: (?P<before>{_CURRENCY}) \ ? (?(sign)|(?P<late_sign>[-−–])?) )?
    (?P<digits> (?: [1-9]\d?\d? (?:,\d\d)* (?:[,'’\ ]\d\d\d)+ | \d+ | (?=\.\d) ) (?:\.\d*)? )
    (?P<exponent>[eE][-+−]?\d+)? (?(before)|\ ?(?P<after>%|{_CURRENCY})?) (?(bracket)\))""",
    re.VERBOSE,
)
_SWAP_MARKS, _PLAIN = str.maketrans(",.", ".,"), str.maketrans("−", "-", ",'’ ")


def tidy(cell: object) -> str:
    """A cell as text, with single spaces. pandas makes 3.0 of a 3 in a column with a gap."""
    text = str(cell).removesuffix(".0" if isinstance(cell, float) else "")
    text = text if text.isprintable() else _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def fold(text: str) -> str:
    """One form for full-width letters and the like. Raised digits stay, or 10² would be 102."""
    if text.isascii():
        return text
    return re.sub("[^²³¹⁰-₉]+", lambda part: unicodedata.normalize("NFKC", part[0]), text)


def key(text: str) -> str:
    return fold(text).casefold()


def number(cell: object, decimal: str = ".") -> tuple[float, str]:
    """The value, or NaN if there is none, and the per cent or currency sign that it had."""
    is_swapped = decimal == "," and isinstance(cell, str)  # a workbook's own numbers have no mark
    found = _NUMBER.fullmatch(fold(tidy(cell)).translate(_SWAP_MARKS if is_swapped else {}))
    if not found:
        return math.nan, ""
    value = float((found["digits"] + (found["exponent"] or "")).translate(_PLAIN))
    is_negative = found["bracket"] or found["late_sign"] or found["sign"] not in (None, "+")
    unit = found["before"] or found["after"] or ""
    return (-value if is_negative else value) / (100 if unit == "%" else 1), unit


def marks(cell: object) -> list[str]:
    """The decimal marks with which the cell is a number: both for 12 and for 1,234."""
    return [mark for mark in ".," if not math.isnan(number(cell, mark)[0])]


def has_mark(cell: object) -> bool:
    return isinstance(cell, str) and bool(re.search("[.,．，]", cell))


def decimal_mark(cells: Iterable[object]) -> str | None:
    """The mark that most of the first telling cells need, or None if no cell tells."""
    found = map(marks, filter(has_mark, cells))
    votes = Counter(islice((both[0] for both in found if len(both) == 1), 30))
    return max(votes, key=votes.__getitem__, default=None)


def matches(wanted: str, names: Sequence[str]) -> list[str]:
    """Letter case counts only where it tells two names apart."""
    wanted = tidy(wanted)
    return [wanted] if wanted in names else [name for name in names if key(name) == key(wanted)]


def find(wanted: str, names: Sequence[str]) -> str:
    found = matches(wanted, names)
    if not found:
        text = tr("There is no column {!r}. The columns are: {}.")
        raise ValueError(text.format(wanted, some(names)))
    if len(found) > 1:
        raise ValueError(tr("Several columns are called {!r}. Rename them.").format(wanted))
    return found[0]


def some(names: Sequence[str], most: int = 20) -> str:
    return ", ".join(repr(name[:40]) for name in names[:most]) + ", …" * (len(names) > most)


def is_unnamed(name: str) -> bool:
    """A third column with no name is called "#3"."""
    return name[0] == "#" and name[1:].isdigit()
