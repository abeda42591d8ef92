"""What a copy remembers of the lesson that it was made from. docs/command.md has the format.

It holds digests and no text: enough to tell whether the reader has changed a cell.
"""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from softmax_course.notebooks.cells import Cell, Notebook, checked, is_code, tags

KEY = "softmax_course"
ANSWERS = ("exercise", "written-answer")
_VERSION = 2  # version 1 lacks `colab`, and has two keys that we do not read
_UNSTAMPED_RELEASE = Path(__file__).with_name("c9594fa.json")
# A cell's metadata that front ends and tools write, with no edit by a person.
_INCIDENTAL = set(
    "collapsed deletable editable execution jupyter scrolled translates trusted vscode".split()
    + "cellView colab executionInfo id outputId".split()  # Colab's
)


class LaterFormat(Exception):
    """A later release wrote this stamp."""


class Entry(NamedTuple):
    """One cell of a lesson."""

    id: str
    role: str  # question, exercise, written-answer, hints, solution, or none
    name: str  # of the exercise, or the id of the written answer, that it belongs to
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Stamp:
    lesson: str  # such as zh/homework/hw1.ipynb
    release: str
    solutions: bool
    content: str
    cells: tuple[Entry, ...]
    colab: str  # where a copy for Colab installs the course from; empty in any other

    @classmethod
    def of(cls, cells: list[Cell], lesson: str, solutions: bool, colab: str = "") -> "Stamp":
        return cls(lesson, installed(), solutions, content(cells), _entries(cells), colab)

    @classmethod
    def from_json(cls, stored: Any) -> "Stamp | None":
        """None for a stamp that is missing or damaged."""
        try:
            if stored["version"] > _VERSION:
                raise LaterFormat
            rows = [row.split("|") for row in stored["cells"]]
            return cls(
                str(stored["lesson"]),
                str(stored["release"]),
                bool(stored["solutions"]),
                str(stored["content"]),
                tuple(Entry(i, role, name, tuple(text.split())) for i, role, name, text in rows),
                str(stored.get("colab", "")),
            )
        except (LookupError, TypeError, AttributeError, ValueError):
            return None

    def to_json(self) -> dict[str, Any]:
        rows = ["|".join([*entry[:3], " ".join(entry.lines)]) for entry in self.cells]
        return asdict(self) | {"version": _VERSION, "cells": rows}

    @property
    def release_number(self) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", self.release)[:3]]


def released(lesson: str, solutions: bool) -> Stamp | None:
    """The stamp that a copy made by release 1.0.0 would have had."""
    stamp = Stamp.from_json(_released().get(lesson))
    if stamp is None or solutions:
        return stamp
    cells = tuple(entry for entry in stamp.cells if entry.role != "solution")
    return replace(stamp, solutions=False, content=_released()[lesson]["handout"], cells=cells)


def printed(notebook: Notebook) -> set[tuple[str, ...]]:
    """The `lines` of each cell that a copy was made with, if its stamp can be read."""
    with suppress(LaterFormat):
        if stamp := Stamp.from_json(notebook["metadata"].get(KEY)):
            return {entry.lines for entry in stamp.cells}
    return set()


def content(cells: list[Cell]) -> str:
    """A digest that changes with any edit of these cells, and not when they are only run."""
    rows = []  # stamps that readers have saved hold this digest, so a row's layout must stay
    for cell in (cell for cell in cells if cell["source"].strip()):
        metadata = {k: v for k, v in cell["metadata"].items() if k not in _INCIDENTAL | {"tags"}}
        slide = metadata.pop("slideshow", None) or None
        row = [cell["cell_type"], cell["source"], sorted(tags(cell)), slide]
        rows.append([*row, cell.get("attachments") or None, *sorted(metadata.items())])
    return _digest(json.dumps(rows, sort_keys=True), 16)


@cache
def lines(source: str) -> tuple[str, ...]:
    """A digest of each line. Blank lines, and spaces at a line's end, do not count."""
    return tuple(_digest(line.rstrip(), 8) for line in source.splitlines() if line.strip())


@cache
def installed() -> str:
    return version("softmax-course")


def _entries(cells: list[Cell]) -> tuple[Entry, ...]:
    entries: list[Entry] = []
    for i, cell in enumerate(cells):
        role = name = ""
        if "written-answer" in tags(cell):
            role, name = "written-answer", cell["id"]
        elif "exercise" in tags(cell) or checked(cell) and "\ncheck(" in "\n" + cell["source"]:
            role, name = "exercise", [cell["id"], *checked(cell)][-1]
        elif folds := tags(cell) & {"hints", "solution"}:
            role, name = max(folds), entries[-1].name if entries else ""
        if role in ANSWERS and i and not entries[-1].role and not is_code(cells[i - 1]):
            entries[-1] = entries[-1]._replace(role="question", name=name)
        entries.append(Entry(cell["id"], role, name, lines(cell["source"])))
    return tuple(entries)


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:length]


@cache
def _released() -> dict[str, Any]:
    return json.loads(_UNSTAMPED_RELEASE.read_bytes())
