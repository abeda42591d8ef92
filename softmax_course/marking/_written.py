"""Written questions, which the teacher marks: what was asked, and what each student wrote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from softmax_course.marking._notebook import Cell
from softmax_course.marking._results import shortened
from softmax_course.notebooks.cells import checks
from softmax_course.notebooks.update.notes import NOTE

LONGEST = 20_000  # characters of one answer that the pages show


@dataclass(frozen=True, eq=False)
class Question:
    heading: str
    text: str
    guide: str
    openings: frozenset[str]  # in any edition: its heading, and the label of its answer
    cell_ids: frozenset[str]


def questions(editions: list[list[Cell]]) -> list[Question]:
    """The first edition gives the wording."""
    found = []
    for twins in zip(*(_groups(cells) for cells in editions), strict=True):
        asked, *rest = twins[0]
        heading, _, text = asked.source.strip().partition("\n")
        guide = "\n\n".join(cell.source for cell in rest if "solution" in cell.tags)
        guide = re.sub(r"</?details[^>]*>", "", re.sub("</?summary>", "**", guide))
        own = [c for group in twins for c in group if c.tags & {"written", "written-answer"}]
        lines = [cell.first_line for cells in editions for cell in cells]
        openings = {c.first_line for c in own if lines.count(c.first_line) <= len(editions)} - {""}
        ids = {cell.id for cell in own} - {""}
        found.append(
            Question(heading.lstrip("# "), text, guide, frozenset(openings), frozenset(ids))
        )
    return found


def answers(cells: Sequence[Cell], asked: list[Question], editions: list[list[Cell]]) -> list[str]:
    """Whatever the student added between a question and the notebook's next heading."""
    theirs = [cell for edition in editions for cell in edition]
    printed = {line.strip() for c in theirs if not c.is_code for line in c.unfolded.split("\n")}
    printed -= {"", "$$", "```"}
    code = {cell.source.strip() for cell in theirs if cell.is_code}
    headings = {heading for cell in theirs for heading in cell.headings}
    found: dict[Question | None, list[str]] = {question: [] for question in (None, *asked)}
    current = None
    for cell in (cell for cell in cells if NOTE not in cell.tags):
        opened = [q for q in asked if cell.first_line.startswith(tuple(q.openings))]
        opened += [q for q in asked if cell.id in q.cell_ids]
        if opened or headings & set(cell.headings):
            current = opened[0] if opened else None
        text = cell.unfolded.strip()
        if cell.is_code and not opened:
            if text and text not in code and not checks(text):
                found[current].append(f"````\n{text}\n````")
            continue
        for opening in current.openings if current else ():
            if text.startswith(opening):
                text = text.removeprefix(opening).lstrip(":： ")
        paragraphs = (paragraph.split("\n") for paragraph in re.split(r"\n\s*\n", text))
        added = [p for p in paragraphs if any(line.strip() not in printed for line in p if line)]
        found[current] += ["\n".join(lines) for lines in added if "".join(lines).strip("$` ")]
    return [shortened("\n\n".join(found[question]).strip(), LONGEST) for question in asked]


def _groups(cells: list[Cell]) -> list[list[Cell]]:
    """Each question's cell, with those that follow it up to the next heading."""
    groups: list[list[Cell]] = []
    is_open = False
    for cell in cells:
        if "written" in cell.tags:
            groups.append([cell])
            is_open = True
        elif cell.headings and not cell.tags & {"written-answer", "solution"}:
            is_open = False
        elif is_open:
            groups[-1].append(cell)
    return groups
