"""From a reader's spreadsheet to features and labels: the role of each column, and why."""

import os
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np

from softmax_course.arguments import FilePath, Name, Names, checked, conform
from softmax_course.language import Verbatim, tr
from softmax_course.sheets import signs
from softmax_course.sheets.cells import EMPTY, find, is_unnamed, matches, some, tidy
from softmax_course.sheets.columns import Column

__all__ = ["Table", "features_of", "load_table"]

_MAX_CLASSES, _MAX_CATEGORIES, _MAX_FEATURES, _MAX_NUMBERS = 100, 60, 5000, 100_000_000
_Missing = Annotated[
    Names | Mapping[str, Names],
    lambda v, name: conform(v, name, Mapping[Name, Names] if isinstance(v, Mapping) else Names),
]
_Spec = dict[str, Any]  # how one column is read: its name, its role, and what that role needs


class _Fields(NamedTuple):
    X: np.ndarray  # float64, (n, d), with NaN for an empty cell
    labels: np.ndarray  # int64, (n,), from 0 to K - 1
    class_names: list[str]
    feature_names: list[str]


class Table(_Fields):
    """It unpacks into its four fields. As a cell's last line, it shows what each column became."""

    groups: np.ndarray | None = None  # (n,), the same for rows that share an id; for `split`
    preparation: dict[str, Any]  # how the columns became X; for `features_of`
    roles: Sequence[tuple[str, str, str, str]] = ()  # column, role, why, the argument to change it
    notes: Sequence[str] = ()  # what the reader should check

    def _shown(self) -> tuple[str, list[Sequence[str]]]:
        size = tr("Rows: {:,}. Features: {:,}. Classes: {}.")
        headings = tr("Column"), tr("Role"), tr("Why"), tr("To change it")
        return size.format(*self.X.shape, len(self.class_names)), [headings, *self.roles]

    def __repr__(self) -> str:
        size, rows = self._shown()
        return "\n".join([size, *self.notes, *(" | ".join(filter(None, row)) for row in rows)])

    def _repr_html_(self) -> str:
        size, rows = self._shown()
        html = f"<p>{size}</p>" + "".join(f"<p>⚠ {escape(note)}</p>" for note in self.notes)
        html += '<table style="font-size:1em;margin-left:0;table-layout:auto;word-break:keep-all">'
        for tag, row in zip(["th"] + ["td"] * len(self.roles), rows, strict=True):
            cells = (f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in row)
            html += f"<tr>{''.join(cells)}</tr>"
        return f'<div class="mathjax_ignore tex2jax_ignore">{html}</table></div>'


@checked
def load_table(
    path: FilePath,
    target: Name,
    *,
    features: Names | None = None,
    ignore: Names = (),
    ids: Names = (),
    categories: Names = (),
    missing: _Missing = (),
    names: Names | None = None,
    sheet: Name | None = None,
    encoding: str = "utf-8",
    decimal: str | None = None,
) -> Table:
    """Read a .csv, .tsv, .txt, .data or .xlsx file, with one example a row.

    target      the name of the column that holds the classes
    features    the columns to use; by default all the others, but for ids and constants
    ignore      columns to leave out
    ids         columns that say whose row it is: no features, but `groups` for `split`
    categories  columns of numbers that are only names, such as postcodes
    missing     values that stand for an empty cell, such as [-9999], or {column: values}
    names       the columns' names, for a file that has none
    sheet       the name of a sheet; by default the first that has the target
    encoding    that of a text file, such as "cp1252", "gb18030" or "utf-16"
    decimal     "." or ",", where the file leaves it open what 1,234 means

    A column of text becomes one-hot features, named "column=value". Display the result to see what
    each column became. The limits are 500 MB of text or 25 MB of .xlsx, 100 classes, 60 values in
    a category, 5,000 features and 100 million numbers in X.
    """
    from softmax_course.sheets import files  # here, so that only a table waits for pandas

    if decimal not in (None, ".", ","):
        raise ValueError(tr('decimal must be "." or ",", not {!r}.').format(decimal))
    reader = files.Reader([target], [target, *categories], [names], encoding, decimal)
    frame = reader.read(Path(path).expanduser(), sheet)
    header = list(frame)
    target = find(target, header)
    files.check_header(frame, target)
    ignore, ids, categories = ([find(n, header) for n in ns] for ns in (ignore, ids, categories))
    chosen = header if features is None else [find(name, header) for name in features]
    if features is not None and target in chosen:
        raise ValueError(tr("{!r} is the target. Take it out of features.").format(target))
    missing = missing if isinstance(missing, Mapping) else dict.fromkeys(header, missing)
    empty = {find(name, header): list(map(tidy, values)) for name, values in missing.items()}

    column = Column(frame[target], empty.get(target, ()), target in categories)
    labels, classes, why, notes = _classes(column)
    if (labels < 0).any():
        frame, labels = frame[labels >= 0], labels[labels >= 0]
    if reader.sheet is not None:
        why += " " + tr("The sheet is {!r}; sheet= chooses another.").format(reader.sheet)
    roles, specs, values = {target: (tr("target"), why, "")}, [], []
    sample, known_ids, possible_ids = signs.sample(labels), {}, []
    for name in dict.fromkeys([*chosen, *header]):
        if name == target or (is_unnamed(name) and frame[name].isna().all()):
            continue
        column = Column(frame[name], empty.get(name, ()), name in categories)
        is_wanted = column.is_names or (features is not None and name in chosen)
        if name in ids or (not is_wanted and signs.is_id(column, labels)):
            known_ids[name] = column
            why = tr("It looks like row numbers or ids. It makes no groups.")
            roles[name] = tr("left out"), why, "" if name in ids else _keep(column)
        elif name in ignore or name not in chosen:
            roles[name] = tr("left out"), tr("You chose to leave it out."), ""
        else:
            style = column.style(reader.decimal or ".", is_stated=bool(decimal))
            spec, cells, roles[name] = _role(column, style, is_wanted)
            if spec:
                specs.append(spec)
                values.append(cells)
                notes += _doubts(spec, cells, labels, sample)
        if not (ids or is_wanted or name in known_ids) and signs.repeats_like_an_id(column):
            possible_ids.append(name)
    X, feature_names = _stack(specs, values)
    table = Table(X, labels, list(map(Verbatim, classes)), feature_names)
    table.groups, grouped = signs.groups(known_ids, labels)
    if possible_ids:
        text = tr(
            "Rows share values in {}. If such a column says whose row it is, as a patient's number "
            "does, list it in ids=[...]. Otherwise the test score may be too high."
        )
        notes.append(text.format(some(possible_ids, 10)))
    for name in grouped:
        why = tr("It is an id that repeats. Rows that share one stay in one part of the split.")
        roles[name] = tr("left out"), why, roles[name][2]
    table.roles, table.notes = [(name, *role) for name, role in roles.items()], notes
    reading = {"names": names, "sheet": reader.sheet, "encoding": encoding}
    table.preparation = {"target": target, "columns": specs, "decimal": reader.decimal, **reading}
    return table


def features_of(
    rows: FilePath | Sequence[Mapping[str, object]], preparation: Mapping[str, Any]
) -> np.ndarray:
    """X for new rows, in a file or a list of dicts, read as the table of `preparation` was."""
    from softmax_course.sheets import files

    specs, names, decimal = (preparation[part] for part in ("columns", "names", "decimal"))
    wanted, target = [spec["name"] for spec in specs], preparation["target"]
    as_text = [s["name"] for s in specs if s["decimal"] != decimal or s["role"] == "category"]
    unlabelled = [name for name in names or [] if not matches(name, [target])]
    encoding = conform(preparation["encoding"], "encoding", str)
    reading = [None, names, unlabelled], encoding, decimal, preparation["sheet"]
    if isinstance(rows, str | os.PathLike):
        frame = files.Reader([*wanted, target], as_text, *reading).read(Path(rows).expanduser())
    else:
        frame = files.from_dicts(conform(rows, "rows", Sequence[Mapping[Name, object]]), wanted)
    if frame.empty:
        raise ValueError(tr("There are no rows. Give at least one."))
    header = list(frame)
    columns = [Column(frame[find(s["name"], header)], s["missing"]) for s in specs]
    return _stack(specs, list(map(_values, columns, specs)))[0]


def _classes(column: Column) -> tuple[np.ndarray, list[str], str, list[str]]:
    """Each row's label, or -1 if it has none; the classes; what to say of them; what to check."""
    classes, merged = column.kinds()
    if not 2 <= len(classes) <= _MAX_CLASSES:
        text = tr(
            "The target must have from 2 to {} classes, but {!r} has {}. Choose a column of "
            "classes, not of measurements or ids."
        )
        raise ValueError(text.format(_MAX_CLASSES, column.name, len(classes)))
    labels, notes = column.codes(classes), signs.spellings(column.name, classes)
    if len(unlabelled := column.series.index[labels < 0]):
        text = tr("Rows with no {!r} are left out: {} in all, the first being row {}.")
        notes.append(text.format(column.name, len(unlabelled), unlabelled[0]))
        for cell in sorted(filter(str.isalpha, EMPTY & set(column.distinct[1]) - set(classes))):
            notes.append(tr("If {} is a class, pass categories=[{!r}].").format(cell, column.name))
    if rare := [classes[k] for k in np.flatnonzero(np.bincount(labels[labels >= 0]) < 3)]:
        text = tr(
            "These classes have only one or two examples, too few to learn and test: {}. Check "
            "their spelling, or merge or remove them."
        )
        notes.append(text.format(some(rare)))
    return labels, classes, _listed(classes, merged), notes


def _role(
    column: Column, style: tuple[str, str] | None, is_wanted: bool
) -> tuple[_Spec, np.ndarray, tuple[str, str, str]]:
    """The spec, empty for a column that is left out; the values; the role, why, how to change it.

    `style` is the decimal mark and the unit of a column of numbers, and None for one of names.
    """
    name, (decimal, unit) = column.name, style or (None, "")
    spec = {"name": name, "missing": column.missing, "decimal": decimal}
    change = f"ignore=[{name!r}]"
    if style:
        spec |= {"role": "number", "unit": unit}
        values = _values(column, spec)
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        is_constant, is_mark = not low < high, low == high == 1
        role, why = tr("number"), tr("From {:.8g} to {:.8g}.").format(low, high)
        if (np.diff(np.sort(values[:1000])) > 0).sum() < _MAX_CATEGORIES:  # few different values
            change = f"categories=[{name!r}], {change}"
    else:
        kinds, merged = column.kinds()
        most = _MAX_CATEGORIES if is_wanted else max(5, column.sample.total() / 2)
        if len(kinds) > min(most, _MAX_CATEGORIES):
            why = tr(
                "It has {:,} different values, such as {}: too many for a category. It may hold "
                "names, ids or dates."
            ).format(len(kinds), some(kinds, 2))
            if is_wanted:
                raise ValueError(f"{name!r}: {why} " + tr("The limit is {}.").format(most))
            return {}, np.empty(0), (tr("left out"), why, _keep(column))
        spec |= {"role": "category", "values": kinds}
        values = _values(column, spec)
        is_constant = is_mark = len(kinds) < 2
        role, why = tr("category"), _listed(kinds, merged)
    gaps = np.isnan(values).sum()
    spec["tick"] = bool(is_mark and gaps)
    if gaps == len(values):
        return {}, values, (tr("left out"), tr("It is empty."), "")
    if not is_wanted and len(values) - gaps <= (len(values) / 2 if is_unnamed(name) else 1):
        return {}, values, (tr("left out"), tr("It is nearly empty."), _keep(column))
    if spec["tick"]:
        role, why = tr("tick"), tr("It has one value, read as 1. An empty cell is read as 0.")
    elif is_constant and not is_wanted:
        return {}, values, (tr("left out"), tr("It never changes."), _keep(column))
    why += " " + tr("12% is read as 0.12.") if unit == "%" else ""
    why += " " + tr("Empty cells: {:,}.").format(gaps) if gaps else ""
    return spec, values, (role, why, change)


def _values(column: Column, spec: _Spec) -> np.ndarray:
    """Each cell's number, or its place among a category's values, or NaN if it is empty."""
    if spec["role"] == "number":
        return column.numbers(spec["decimal"], spec["unit"])
    codes = column.codes(spec["values"], spec.get("tick", False))
    return np.where(codes < 0, np.nan, codes)


def _doubts(spec: _Spec, values: np.ndarray, labels: np.ndarray, sample: np.ndarray) -> list[str]:
    name, kinds = spec["name"], spec.get("values")
    notes = signs.spellings(name, kinds) if kinds else signs.odd_numbers(name, values)
    # A good measurement, such as an iris's petal width, comes nearer than a fair category does.
    if signs.tells(values[sample], labels[sample], leeway=1 / 8 if kinds else 1 / 20):
        text = tr(
            "The column {!r} alone gives the answer away. If it is an id, or would not be known "
            "before the answer is, leave it out with ignore=[{!r}]."
        )
        notes.append(text.format(name, name))
    return notes


def _stack(specs: list[_Spec], columns: list[np.ndarray]) -> tuple[np.ndarray, list[str]]:
    """X and its features' names."""
    names = []
    for spec in specs:
        is_one = spec["role"] == "number" or spec["tick"]
        names += [spec["name"]] if is_one else [f"{spec['name']}={v}" for v in spec["values"]]
    if not names:
        raise ValueError(tr("No column is left to use as a feature. Add columns of measurements."))
    if len(names) > _MAX_FEATURES or len(columns[0]) * len(names) > _MAX_NUMBERS:
        text = tr(
            "The table makes {:,} rows of {:,} features. The limits are {:,} features and {:,} "
            "numbers in all. Choose fewer columns with features=[...], or save fewer rows."
        )
        raise ValueError(text.format(len(columns[0]), len(names), _MAX_FEATURES, _MAX_NUMBERS))
    blocks = []
    for spec, values in zip(specs, columns, strict=True):
        if spec["tick"]:
            values = np.nan_to_num(values + (spec["role"] == "category"))
        elif spec["role"] == "category":
            values = np.where(np.isnan(values), np.nan, np.c_[: len(spec["values"])] == values)
        blocks.append(values)
    return np.vstack(blocks).T, list(map(Verbatim, names))


def _listed(kinds: list[str], merged: list[str]) -> str:
    text = tr("Values: {}, namely {}.").format(len(kinds), some(kinds, 10))
    return text + " " + tr("Counted as one: {}.").format(some(merged)) if merged else text


def _keep(column: Column) -> str:
    can_be_used = column.is_parsed or len(column.sample) <= _MAX_CATEGORIES
    return f"features=[…, {column.name!r}]" if can_be_used else ""
