"""What a copy remembers of the lesson that it was made from. docs/helpers.md has the format.

It holds digests and no text: enough to tell the course's lines from the reader's.
"""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from softmax_course.notebooks.cells import Cell, Notebook, checked, is_code, tags

KEY = "softmax_course"
ANSWERS = ("exercise", "written-answer")
_VERSION = 1
_UNSTAMPED_RELEASE = Path(__file__).with_name("c9594fa.json")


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
    content: str  # changes with any edit of the lesson, and not when it is only run
    outputs: str
    ran: tuple[str, ...]  # the code cells that those outputs came from
    cells: tuple[Entry, ...]

    @classmethod
    def of(cls, cells: list[Cell], lesson: str, solutions: bool) -> "Stamp":
        content = [
            [cell["cell_type"], cell["source"], sorted(tags(cell)), _slide(cell), _pictures(cell)]
            for cell in cells
        ]
        outputs = [_shown(output) for cell in cells for output in cell.get("outputs", [])]
        return cls(
            lesson,
            installed(),
            solutions,
            _digest(json.dumps(content, sort_keys=True), 16),
            _digest(json.dumps(outputs, sort_keys=True), 16),
            tuple(map(code_digest, filter(is_code, cells))),
            _entries(cells),
        )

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
                str(stored["outputs"]),
                tuple(stored["ran"].split()),
                tuple(Entry(i, role, name, tuple(text.split())) for i, role, name, text in rows),
            )
        except (LookupError, TypeError, AttributeError, ValueError):
            return None

    def to_json(self) -> dict[str, Any]:
        rows = ["|".join([*entry[:3], " ".join(entry.lines)]) for entry in self.cells]
        return asdict(self) | {"version": _VERSION, "ran": " ".join(self.ran), "cells": rows}

    def as_handout(self) -> "Stamp":
        cells = tuple(entry for entry in self.cells if entry.role != "solution")
        return replace(self, solutions=False, cells=cells)

    def is_from_a_later_release(self) -> bool:
        return _numbers(self.release) > _numbers(installed())


def read(notebook: Notebook) -> Stamp | None:
    return Stamp.from_json(notebook["metadata"].get(KEY))


def released(lesson: str) -> Stamp | None:
    """The stamp that a copy made by release 1.0.0 would have had."""
    return Stamp.from_json(_released().get(lesson))


@cache
def installed() -> str:
    return version("softmax-course")


@cache
def lines(source: str) -> tuple[str, ...]:
    """A digest of each line. Blank lines, and spaces at a line's end, do not count."""
    return tuple(_digest(line.rstrip()) for line in source.splitlines() if line.strip())


def code_digest(cell: Cell) -> str:
    return _digest(" ".join(lines(cell["source"])))


def _entries(cells: list[Cell]) -> tuple[Entry, ...]:
    entries: list[Entry] = []
    for i, cell in enumerate(cells):
        role = name = ""
        if "written-answer" in tags(cell):
            role, name = "written-answer", cell["id"]
        elif (
            "exercise" in tags(cell) or checked(cell) and re.search(r"(?m)^check\(", cell["source"])
        ):
            role, name = "exercise", [cell["id"], *checked(cell)][-1]
        elif folds := tags(cell) & {"hints", "solution"}:
            role, name = max(folds), entries[-1].name if entries else ""
        if role in ANSWERS and i and not entries[-1].role and not is_code(cells[i - 1]):
            entries[-1] = entries[-1]._replace(role="question", name=name)
        entries.append(Entry(cell["id"], role, name, lines(cell["source"])))
    return tuple(entries)


def _shown(output: dict[str, Any]) -> dict[str, str]:
    """The same whether its text was stored whole or line by line."""
    data = output.get("data") or {"text": output.get("text", "")}
    return {kind: "".join(map(str, v if isinstance(v, list) else [v])) for kind, v in data.items()}


def _slide(cell: Cell) -> object:
    return cell["metadata"].get("slideshow") or None


def _pictures(cell: Cell) -> object:
    return cell.get("attachments") or None


def _digest(text: str, length: int = 8) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:length]


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)[:3]]


@cache
def _released() -> dict[str, Any]:
    return json.loads(_UNSTAMPED_RELEASE.read_bytes())
