"""Signs that a column is not what it seems: an id, a misspelling, a stand-in, or the answer."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np

from softmax_course.language import tr
from softmax_course.sheets import cells
from softmax_course.sheets.columns import Column, grouped

# Names, as lower-case words. They mean an id always, with many values, with no repeats, or never.
_ID = re.compile(r"\b(id|idx|uuid|guid|identifier|rownames|accession|barcode|mrn)\b|[编序学工]号")
_ID_IF_MANY = re.compile(
    r" (no|nr)$|^(index|row|record|serial|sample|specimen|case|obs|subj|subject|patient|"
    r"participant|respondent|person|individual|speaker|customer|client|user|student|employee|name|"
    r"[epsu]id|姓名|患者) ?(id|number|num|code|name|key|index)?$"
)
_PERSON = re.compile("subj|patient|participant|respondent|speaker|患者")  # a study may have few
_ID_IF_UNIQUE = re.compile(r"\b(no|nr|number|num|code|key)$|^unnamed")
_MEASURE = re.compile(
    r"\b(age|years?|days|hours|mass|weight|height|length|width|depth|size|area|distance|speed|temp|"
    r"temperature|dose|score|level|count|amount|price|cost|income|salary|(no|number) of|[cmk][gm])"
    r"\b|年龄|年份|身高|体重|温度|分数|成绩|价格|收入"
)
_DECORATION = re.compile(r"[\s.,;:!?'\"_*。、\u0300-\u036f]|\b-\b")
_DATE = re.compile(r"\b(date|dob)\b|日期")


def _words(name: str) -> str:
    name = re.sub("(?<=[a-z])(?=[A-Z])|(?<=[^\0-\x7f])(?=I[dD])", " ", cells.fold(name))
    return " ".join(re.findall(r"[^\W\d_]+", name)).lower()


def is_id(column: Column, labels: np.ndarray) -> bool:
    """By its name, or by values that count the rows or the subjects."""
    words, known = _words(column.name), column.whole_numbers
    if column.is_parsed if known is None else not known.size:
        return False  # it has fractions, or nothing
    is_named, is_measure = _ID_IF_MANY.search(words), _MEASURE.search(words)
    class_ends = labels[1:] != labels[:-1]
    if _ID.search(words):  # two values, as in has_id, name nobody, but they may name two classes
        pairs = np.unique(column.distinct[0] * (labels.max() + 1) + labels)
        return len(column.kinds()[0]) > 2 or len(pairs) == 2
    if not is_measure and _is_in_blocks(column, class_ends):
        return True
    if known is None:  # P001, P002 and so on have one shape
        shapes = {re.sub(r"\d", "0", cells.tidy(cell)) for cell in column.sample}
        is_serial = len(shapes) == 1 and re.fullmatch(r"[A-Za-z][^0]*00+", shapes.pop())
        return len(column.sample) > 10 and bool(is_serial or is_named)
    is_sorted = (known[1:] >= known[:-1]).all() or (known[1:] <= known[:-1]).all()
    if not (is_sorted or is_named or np.diff(np.sort(known[:500])).all()):
        return False  # most columns end here, which saves sorting them
    values, counts = np.unique(known, return_counts=True)
    is_many, is_unique = len(values) > 10, counts.max() == 1
    if is_named or (is_unique and (cells.is_unnamed(column.name) or column.name == "#")):
        return bool(is_many or is_unique or (len(values) > 2 and _PERSON.match(words)))
    follows_class = is_sorted and not is_measure and class_ends.sum() <= 2 * labels.max()
    if is_many and (follows_class or (is_unique and _ID_IF_UNIQUE.search(words))):
        return True
    # Measurements that lay this close together would repeat, and some more often than others.
    if is_measure or len(values) < 20 or np.ptp(counts) or counts[0] > (5 if is_sorted else 1):
        return False
    return bool(np.median(np.diff(values)) <= (min(10, len(values) / 12) if is_sorted else 1))


def _is_in_blocks(column: Column, class_ends: np.ndarray) -> bool:
    """Over ten values each fill one run of rows, all of one class, as a subject's visits do."""
    values = column.series.to_numpy() if column.is_parsed else column.distinct[0]
    ends = values[1:] != values[:-1]
    runs = int(np.count_nonzero(ends)) + 1
    return 10 < runs <= len(values) / 2 and all(ends[class_ends]) and runs == len(np.unique(values))


def repeats_like_an_id(column: Column) -> bool:
    """So may a town or a pulse, and only the reader can tell."""
    known = column.whole_numbers
    if (known is None and column.holds_numbers) or _MEASURE.search(_words(column.name)):
        return False
    counts = [*column.sample.values()] if known is None else np.unique_counts(known).counts
    return len(counts) > 10 and bool(np.sum(counts) >= max(2 * len(counts), 5 * np.max(counts)))


def groups(ids: Mapping[str, Column], labels: np.ndarray) -> tuple[np.ndarray | None, list[str]]:
    """One number for the rows that share an id, and the ids that count.

    An id does not count if it would put most rows in one group, or most classes in under three.
    """
    kept: dict[str, np.ndarray] = {}
    found, classes = None, labels.max() + 1
    coded = {name: c.series.mask(c.series.isin(c.empty)).factorize()[0] for name, c in ids.items()}
    for name, codes in sorted(coded.items(), key=lambda item: -item[1].max()):
        if (codes >= 0).sum() > codes.max() + 1:  # it repeats
            codes = np.where(codes < 0, np.arange(len(codes)) + codes.max() + 1, codes)
            joined = _join(codes, *kept.values())
            per_class = np.bincount(np.unique(joined * classes + labels) % classes)
            if np.median(per_class) >= 3 and 2 * np.bincount(joined).max() <= len(joined):
                found, kept[name] = joined, codes
    return found, list(kept)


def _join(*ids: np.ndarray) -> np.ndarray:
    """Groups, numbered from 0, in which rows are together if they share any of these ids."""
    joined, before = np.arange(len(ids[0])), None
    while (joined != before).any():
        before = joined
        for codes in ids:
            lowest = np.full(codes.max() + 1, len(codes))
            np.minimum.at(lowest, codes, joined)
            joined = lowest[codes]
    return np.unique_inverse(joined).inverse_indices


def spellings(name: str, kinds: Sequence[str]) -> list[str]:
    """A note on values that differ only in case, accents or punctuation, or as 01 does from 1."""

    def bare(text: str) -> object:
        value, letters = cells.number(text)[0], unicodedata.normalize("NFD", cells.key(text))
        return _DECORATION.sub("", letters) if np.isnan(value) else value

    alike = [text for group in grouped(kinds, bare) if len(group) > 1 for text in group]
    text = tr("In {!r}, these look alike but stay separate: {}. If they are one, mend the file.")
    return [text.format(name, cells.some(alike))] if alike else []


def odd_numbers(name: str, values: np.ndarray) -> list[str]:
    """Notes on a number that may stand for an empty cell, and on dates saved as numbers."""
    notes, low, high = [], np.fmin.reduce(values), np.fmax.reduce(values)
    for end in (low, high):
        is_nines = re.fullmatch(r"-9|-?99+(\.9+)?", f"{end:.15g}")
        if not is_nines and np.count_nonzero(values == end) < 3:
            continue
        rest = values[(values != end) & ~np.isnan(values)]
        if len(np.unique(rest[:1000])) < 3:
            continue
        gap = max(rest.min() - end, end - rest.max()) / np.ptp(rest)
        if end < 0 <= rest.min() or (abs(end) >= 9 and gap > (0.5 if is_nines else 3)):
            text = tr(
                "In {!r}, {} lies apart from the other numbers. If it stands for an empty cell, "
                "pass missing=[{}]."
            )
            notes.append(text.format(name, f"{end:.15g}", f"{end:.15g}"))
    # A spreadsheet counts days from 1900, so that these are the years 2000 to 2035.
    if 36526 <= low <= high < 49675 or (_DATE.search(_words(name)) and low > 1000):
        text = tr("{!r} may hold dates, saved as numbers. To leave it out, pass ignore=[{!r}].")
        notes.append(text.format(name, name))
    return notes


def sample(labels: np.ndarray) -> np.ndarray:
    """Some rows of each class, in a random order: enough for `tells`."""
    rng, K = np.random.default_rng(0), labels.max() + 1
    rows = [rng.permutation(np.flatnonzero(labels == k))[: 10 + 300 // K] for k in range(K)]
    return rng.permutation(np.concatenate(rows))


def tells(values: np.ndarray, labels: np.ndarray, leeway: float) -> bool:
    """Whether rows with like values differ in label only `leeway` times as often as by chance."""
    values = np.where(np.isnan(values), np.inf, values)
    order = np.argsort(values, kind="stable")
    values, labels = values[order], labels[order]
    changes, is_tie = labels[1:] != labels[:-1], values[1:] == values[:-1]
    pairs, errors = int(np.count_nonzero(is_tie)), np.count_nonzero(changes & is_tie)
    sizes = np.bincount(labels)
    if 2 * pairs <= len(changes):  # few ties, so neighbours count, but for one change a class
        pairs, errors = len(changes), np.count_nonzero(changes) - (len(sizes) - 1)
    by_chance = pairs * (1 - sizes @ sizes / len(labels) ** 2)
    return bool(by_chance >= 8 and errors <= by_chance * leeway)
