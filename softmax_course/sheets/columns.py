"""A column of cells, as names or as numbers. Each different cell is read only once."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from softmax_course.language import tr
from softmax_course.sheets import cells

_SAMPLE = 1000  # so many different cells settle what a column holds
_UNIT = re.compile(r"(?<=\d) ?(?!st|nd|rd|th)°?[^\W\d]{1,7}$")  # of 18 mm, but not of 2nd
_CODE = re.compile(r"[A-Z][^a-z]*")  # such as PC 17599, or lifeboat B
_CAPITALS = re.compile(r"(?!(TRUE|FALSE|YES|NO)$)[A-Z]{2,5}")


class Column:
    """A pandas Series whose index numbers the rows, and more values that mean an empty cell."""

    def __init__(self, series: Any, missing: Sequence[str], is_names: bool = False) -> None:
        self.series, self.name, self.missing = series, series.name, list(missing)
        self.is_names = is_names  # as the reader has said, whatever the cells look like
        self.is_parsed = series.dtype.kind in "iuf"
        self.empty = cells.EMPTY | set(missing)

    @cached_property
    def distinct(self) -> tuple[np.ndarray, list[Any]]:
        """Each row's place among the different cells. An empty one has -1, the "" at the end."""
        codes, found = self.series.array.factorize()
        return codes, [*found.tolist(), ""]

    @cached_property
    def sample(self) -> Counter[Any]:
        codes, found = self.distinct
        counted = zip(found[:_SAMPLE], np.bincount(codes[codes >= 0]), strict=False)
        return Counter({cell: n for cell, n in counted if cells.tidy(cell) not in self.empty})

    @cached_property
    def holds_numbers(self) -> bool:
        """Most rows or nearly all different cells do. But whole numbers among codes are codes."""
        if self.is_parsed:
            return True
        texts = [(cells.tidy(cell), n) for cell, n in self.sample.items()]
        counts = [n for text, n in texts if cells.marks(_UNIT.sub("", text))]
        coded = [(text, n) for text, n in texts if _CODE.fullmatch(text) and not cells.marks(text)]
        codes = sum(n if text[-1].isdigit() else 1 for text, n in coded)
        is_most = 2 * sum(counts) >= self.sample.total() or len(counts) > 0.8 * len(texts)
        return is_most and (codes < 2 or any(re.fullmatch(r"-?\d+[.,]\d+", t) for t, _ in texts))

    @cached_property
    def whole_numbers(self) -> np.ndarray | None:
        """The filled cells, if all are whole numbers."""
        if self.is_parsed:
            values = self.series.to_numpy(float)
        elif all(t.isdecimal() or t in self.empty for t in map(cells.tidy, self.distinct[1])):
            values = self.numbers(".", "")
        else:
            return None
        return None if (values > np.floor(values)).any() else values[~np.isnan(values)]

    def style(self, usual: str, is_stated: bool) -> tuple[str, str] | None:
        """The numbers' decimal mark and unit, in a file whose mark is `usual`. None for names."""
        if self.is_names or not self.holds_numbers:
            return None
        if self.is_parsed:
            return usual, ""
        mark = usual if is_stated else cells.decimal_mark(self.distinct[1])
        for cell in () if mark else filter(cells.has_mark, self.distinct[1]):
            point, comma = cells.number(cell, ".")[0], cells.number(cell, ",")[0]
            if abs(point - comma) > 0 and (abs(point) > abs(comma) or usual == ","):
                text = tr(
                    "In the column {!r}, row {} has {!r}, which can be read in two ways. Pass "
                    'decimal="." for {:.15g}, or decimal="," for {:.15g}.'
                )
                place = self._first(self.series == cell)
                raise ValueError(text.format(self.name, *place, point, comma))
        units = Counter(cells.number(cell, mark or usual)[1] for cell in self.sample)
        return mark or usual, max(units, key=units.__getitem__, default="")

    def numbers(self, decimal: str, unit: str) -> np.ndarray:
        """Floats, with NaN for an empty cell."""
        if self.is_parsed:
            values, units = self.series.to_numpy(float), np.array("")
            is_empty = np.isnan(values)
        else:
            codes, found = self.distinct
            read = zip(*(cells.number(cell, decimal) for cell in found), strict=True)
            values, units = map(np.array, read)
            is_empty = np.isnan(values)
            is_empty[is_empty] = [cells.tidy(c) in self.empty for c in compress(found, is_empty)]
            values, units, is_empty = values[codes], units[codes], is_empty[codes]
        for cell in self.missing:
            is_empty |= values == cells.number(cell, cells.decimal_mark([cell]) or ".")[0]
        if unit == "%":  # among percentages, a bare 12 may mean 12% or 1200%
            fits = (units == "%") | ((units == "") & (abs(values) <= 1))
        else:
            fits = (units == "") | (units == unit) if unit else units != "%"
        if (wrong := ~is_empty & ~(fits & np.isfinite(values))).any():
            row, cell = self._first(wrong)
            text = tr(
                "The column {!r} holds numbers, but row {} has {!r}. Write a number such as {}, "
                "with no units of its own, or leave the cell empty. Or give load_table one of: {}."
            )
            options = f"missing=[{cell!r}], categories=[{self.name!r}], ignore=[{self.name!r}]"
            if len(marks := cells.marks(cell)) == 1 and marks != [decimal]:
                options += f', decimal="{marks[0]}"'
            example = f"12{decimal}5" + "%" * (unit == "%")
            raise ValueError(text.format(self.name, row, cell, example, options))
        return np.where(is_empty, np.nan, values)

    def kinds(self) -> tuple[list[str], list[str]]:
        """The different names, sorted, and the spellings that count as one of them."""
        codes, found = self.distinct
        if len(found) > 10 * _SAMPLE:  # far too many for any use, so they are only counted
            return list(map(str, found[:-1])), []
        counts: Counter[str] = Counter()
        for cell, n in zip(found, np.bincount(codes[codes >= 0]).tolist(), strict=False):
            counts[cells.tidy(cell)] += n
        texts = [text for text, _ in counts.most_common() if text not in self.empty]
        is_code = 2 * sum(bool(_CAPITALS.fullmatch(text)) for text in texts) > len(texts)
        is_words = self.is_names and not any(map(cells.marks, texts))
        spelt = filter(str.isalpha, cells.EMPTY) if is_words else ["NA"] * is_code  # as beside EU
        texts += [text for text in sorted(spelt) if text in counts and text not in self.missing]
        texts.sort(key=lambda text: text != cells.fold(text))
        same = grouped(texts, cells.key)
        clashes = [group for group in same if len(set(map(cells.fold, group))) > 1]
        is_tick = len(same) == 1 and len(texts[0]) == 1 and self.series.hasnans  # x and X
        if not is_tick and _case_counts(clashes, counts):
            same = grouped(texts, cells.fold)
        merged = [f"{other} → {first}" for first, *others in same for other in others]
        return sorted((group[0] for group in same), key=_order), merged

    def codes(self, kinds: Sequence[str], is_tick: bool = False) -> np.ndarray:
        """Each row's place in `kinds`, or -1 for an empty cell."""
        codes, found = self.distinct
        exact = {cells.fold(kind): k for k, kind in enumerate(kinds)}
        loose = {"true": 0, "1": 0, "false": -1, "0": -1} if is_tick else {}
        loose |= {kind.casefold(): k for kind, k in reversed(exact.items())}
        # A cell that is given as a number has lost its spelling, which may have been 01 or 1.0.
        same = grouped(list(exact), lambda kind: cells.number(kind)[0])
        by_value = {cells.number(first)[0]: exact[first] for first, *others in same if not others}
        places = []
        for cell, text in zip(found, map(cells.tidy, found), strict=True):
            near = -1 if text in self.empty else loose.get(cells.key(text), by_value.get(cell, -2))
            places.append(exact.get(cells.fold(text), near))
        codes = np.array(places, np.int64)[codes]
        if (codes == -2).any():
            text = tr("In the column {!r}, row {} has {!r}, which is none of its known values: {}.")
            raise ValueError(text.format(self.name, *self._first(codes == -2), cells.some(kinds)))
        return codes

    def _first(self, rows: np.ndarray) -> tuple[int, str]:
        return self.series.index[rows.argmax()], cells.tidy(self.series.iloc[rows.argmax()])[:60]


def grouped(texts: Sequence[str], key: Any) -> list[list[str]]:
    groups = defaultdict(list)
    for text in texts:
        groups[key(text)].append(text)
    return list(groups.values())


def _case_counts(clashes: list[list[str]], counts: Counter[str]) -> bool:
    """It does in AA, Aa and aa, which are common and are no words. It does not in Yes and yes."""
    words = [group for group in clashes if sum(map(str.isalpha, group[0])) > 2]
    has_word = any(all(t.isupper() or t.istitle() or t[1:].islower() for t in w) for w in words)
    strays = sum(counts[text] for group in clashes for text in group[1:])
    return not has_word and strays > max(2, counts.total() / 20)


def _order(text: str) -> tuple[float, str]:
    value = cells.number(text)[0]
    return np.inf if np.isnan(value) else value, text
