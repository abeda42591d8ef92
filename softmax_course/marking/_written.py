"""Written questions, which the teacher marks: what was asked, and what each student wrote."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from softmax_course.language import tr
from softmax_course.marking._notebook import FOLD, Cell
from softmax_course.marking._results import shortened
from softmax_course.notebooks.update.notes import NOTE

LONGEST = 20_000  # characters of one answer that the pages show
_MOST_PICTURED = 1_000_000  # characters of one answer's pictures, since a page holds the class's
_PICTURE = re.compile(r"data:image/\w+;base64,[A-Za-z0-9+/=]+")  # as Colab pastes one


class Written(NamedTuple):
    text: str
    pictures: list[str]  # as data: URLs
    doubt: str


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


def answers(cells: Sequence[Cell], asked: list[Question], ours: list[Cell]) -> list[Written]:
    """Whatever the student added between a question and the assignment's next heading."""
    headings = {heading for cell in ours for heading in cell.headings}
    sources = {cell.source.strip() for cell in ours} | {""}
    prose = "\n".join(cell.unfolded for cell in ours if not cell.is_code)
    printed = {*map(str.strip, prose.split("\n"))} - {"", "$$", "```"}
    printed |= {fold for source in sources for fold in FOLD.findall(source)}
    found: dict[Question | None, list[tuple[Cell, str]]] = {q: [] for q in (None, *asked)}
    current = None
    for cell in (cell for cell in cells if asked and NOTE not in cell.tags):
        opened = [q for q in asked if cell.first_line.startswith(tuple(q.openings))]
        opened += [q for q in asked if cell.id in q.cell_ids]
        if opened or headings & set(cell.headings):
            current = opened[0] if opened else None
        if cell.is_code and not opened:
            text = "" if cell.checks else f"````\n{cell.source.strip()}\n````"
        else:
            text = _added(cell, printed, current.openings if current else ())
        if text and cell.source.strip() not in sources:
            found[current].append((cell, text))
    strays = [cell for cell, _ in found[None] if not cell.is_code or _is_talk(cell)]
    return [_gathered(found[question], strays) for question in asked]


def _added(cell: Cell, printed: set[str], openings: Iterable[str]) -> str:
    """Its paragraphs, without the lines and the folds that were handed out."""
    text = FOLD.sub(lambda fold: "" if fold[0] in printed else fold[0], cell.source)
    text = cell.unfolded if cell.tags & {"solution", "hints"} else text.strip()
    for opening in filter(text.startswith, openings):
        text = text.removeprefix(opening).lstrip(":： ")
    paragraphs = (paragraph.split("\n") for paragraph in re.split(r"\n\s*\n", text))
    added = [p for p in paragraphs if any(line.strip() not in printed for line in p if line)]
    return "\n\n".join("\n".join(lines) for lines in added if "".join(lines).strip("$` "))


def _is_talk(cell: Cell) -> bool:
    """True for a code cell with a sentence in a comment or a string."""
    return bool(re.search(r"""(?m)^(?:#(?!@).{60}|["']{3})""", cell.source))


def _gathered(parts: list[tuple[Cell, str]], strays: list[Cell]) -> Written:
    texts, pictures = [], []
    for cell, text in parts:
        printed, drawn = _saved(cell)
        texts += [_PICTURE.sub("picture", text), *[f"````\n{printed}\n````"] * bool(printed)]
        pictures += [*map(re.Match.group, _PICTURE.finditer(text)), *drawn]
    text, doubt = "\n\n".join(texts), ""
    sizes = accumulate(map(len, pictures))
    shown = [p for p, size in zip(pictures, sizes, strict=True) if size <= _MOST_PICTURED]
    if len(text) > LONGEST or len(shown) < len(pictures):
        doubt = tr("It is too long, or its pictures too large, to show whole. Open the notebook.")
    elif strays and not text:
        doubt = tr("Nothing stands under the question, but the student wrote in cell {}.")
        doubt = doubt.format(", ".join(str(cell.number) for cell in strays[:10]))
    return Written(shortened(text, LONGEST), shown, doubt)


def _saved(cell: Cell) -> tuple[str, list[str]]:
    """What a cell printed when the student ran it, and what it drew or has attached."""
    printed, drawn = "", []
    with suppress(TypeError, AttributeError):  # a damaged output costs only itself
        for part in [*cell.saved.get("outputs", []), *cell.saved.get("attachments", {}).values()]:
            data = part.get("data", part)
            kinds = [kind for kind in ("image/png", "image/jpeg") if kind in data]
            drawn += [f"data:{k};base64," + "".join("".join(data[k]).split()) for k in kinds[:1]]
            printed += "" if kinds else "".join(data.get("text") or data.get("text/plain", ""))
    return shortened(printed.strip(), LONGEST // 10), list(filter(_PICTURE.fullmatch, drawn))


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
