"""Written questions, which the teacher marks: what was asked, and what each student wrote."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import accumulate, takewhile

from softmax_course.language import tr
from softmax_course.marking._notebook import FOLD, Cell
from softmax_course.marking._results import Answer, listed, shortened
from softmax_course.notebooks.update.notes import NOTE

LONGEST = 20_000  # characters of one answer that the pages show
_MOST_PICTURED = 1_000_000  # characters of one answer's pictures, since a page holds the class's
_PICTURE = re.compile(r"data:image/\w+;base64,[A-Za-z0-9+/=]+")  # as Colab pastes one
_CHECK = re.compile(r"(?m)^check\(.*")
_WORDS = re.compile(r"""[#"']|[^\0-~]|\b(?:\w{1,20} ){5}""")  # a comment, a string, or prose
_TALK = re.compile(r"""(?m)^(?:#(?!@).{60}|["']{3})""")  # a sentence in a comment or a string


class Question:
    def __init__(self, number: object, asked: Cell, editions: list[list[Cell]]) -> None:
        heading, _, self.text = asked.source.strip().partition("\n")
        self.name, self.heading = f"written_{number}", heading.lstrip("# ")
        rest = list(takewhile(_continues, editions[0][asked.number :]))
        guide = "\n\n".join(cell.source for cell in rest if "solution" in cell.tags)
        self.guide = re.sub(r"</?details[^>]*>", "", re.sub("</?summary>", "**", guide))
        total = re.search(r"\((\d+) in all\)|（共 (\d+) 分）", guide)
        self.worth = float(total[1] or total[2]) if total else None
        own = [asked, *(cell for cell in rest if "written-answer" in cell.tags)]
        self.cell_ids = {cell.id for cell in own} - {""}
        # Its heading and the label of its answer, in any edition, where no other cell starts so.
        lines = [cell.first_line for cells in editions for cell in cells]
        firsts = {cells[cell.number - 1].first_line for cells in editions for cell in own}
        self.openings = tuple(line for line in firsts - {""} if lines.count(line) <= len(editions))


def questions(editions: list[list[Cell]]) -> list[Question]:
    """They are named by the numbers in their headings, or else counted."""
    asked = [cell for cell in editions[0] if "written" in cell.tags]
    numbers = [n for cell in asked for n in re.findall(r"\d+(?:\.\d+)?", cell.first_line)[:1]]
    numbered = zip(numbers, asked, strict=False) if len(set(numbers)) == len(asked) else None
    return [Question(number, cell, editions) for number, cell in numbered or enumerate(asked, 1)]


def answers(
    cells: list[Cell], asked: list[Question], ours: list[Cell], variables: set[str]
) -> dict[str, Answer]:
    """Whatever the student added between a question and the assignment's next heading."""
    headings = {heading for cell in ours for heading in cell.headings}
    ids = {cell.id for cell in ours if cell.is_code} - {""}
    sources = {cell.source.strip() for cell in ours} | {""}
    prose = "\n".join(cell.unfolded for cell in ours if not cell.is_code)
    printed = {*map(str.strip, prose.split("\n"))} - {"", "$$", "```"}
    printed |= {fold for source in sources for fold in FOLD.findall(source)}
    found: dict[Question | None, dict[Cell, str]] = {q: {} for q in (None, *asked)}
    current = None
    for cell in (cell for cell in cells if asked and NOTE not in cell.tags):
        opened = [q for q in asked if cell.first_line.startswith(q.openings)]
        opened += [q for q in asked if cell.id in q.cell_ids]
        if opened or headings & set(cell.headings):
            current = opened[0] if opened else None
        if cell.is_code and not opened:
            text = "" if _CHECK.fullmatch(cell.unfolded) else _fenced(cell.source)
        else:
            text = _added(cell, printed, current.openings if current else ())
        if text and cell.source.strip() not in sources:
            found[None if cell.checks and cell.id in ids else current][cell] = text
    strays = [cell for cell in found[None] if not _is_program(cell, variables, ids)]
    return {question.name: _gathered(found[question], strays) for question in asked}


def _is_program(cell: Cell, variables: set[str], ids: set[str]) -> bool:
    """True for an answer to a problem, and for code that was handed out or has no words."""
    is_answer = _CHECK.search(cell.source) or cell.defines & variables
    is_plain = cell.id in ids or cell.tags or not _WORDS.search(cell.source)
    return bool(is_answer or (cell.is_code and is_plain)) and not _TALK.search(cell.source)


def _continues(cell: Cell) -> bool:
    """A question's cells end at the next question, or at a heading that is not its own."""
    is_own = bool(cell.tags & {"written-answer", "solution"})
    return "written" not in cell.tags and (is_own or not cell.headings)


def _added(cell: Cell, printed: set[str], openings: Iterable[str]) -> str:
    """Its paragraphs, without the lines and the folds that were handed out."""
    text = FOLD.sub(lambda fold: "" if fold[0] in printed else fold[0], cell.source)
    text = cell.unfolded if cell.tags & {"solution", "hints"} else text.strip()
    for opening in filter(text.startswith, openings):
        text = text.removeprefix(opening).lstrip(":： ")
    paragraphs = (paragraph.split("\n") for paragraph in re.split(r"\n\s*\n", text))
    added = [p for p in paragraphs if any(line.strip() not in printed for line in p if line)]
    return "\n\n".join("\n".join(lines) for lines in added if "".join(lines).strip("$` "))


def _gathered(parts: dict[Cell, str], strays: list[Cell]) -> Answer:
    texts, pictures = [], []
    for cell, text in parts.items():
        printed, drawn = _saved(cell)
        texts += [_PICTURE.sub("picture", text), _fenced(printed)]
        pictures += _PICTURE.findall(text) + drawn
    text, doubt = "\n\n".join(filter(None, texts)), ""
    shown = pictures[: sum(size <= _MOST_PICTURED for size in accumulate(map(len, pictures)))]
    # Beside an answer, only prose may be a part of it. In place of one, any words may.
    if strays := [c for c in strays if not text or not c.is_code or _TALK.search(c.source)]:
        doubt = tr("The student wrote in cell {}, which may belong to this answer.")
        doubt = doubt.format(listed([str(cell.number) for cell in strays]))
    if len(text) > LONGEST or shown != pictures:
        doubt = tr("It is too long, or its pictures too large, to show whole. Open the notebook.")
    elsewhere = _PICTURE.sub("picture", "\n\n".join(cell.unfolded for cell in strays))
    text, elsewhere = shortened(text, LONGEST), shortened(elsewhere, LONGEST // 4)
    return Answer(evidence=elsewhere, text=text, pictures=shown, doubt=doubt, is_written=bool(text))


def _saved(cell: Cell) -> tuple[str, list[str]]:
    """What a cell printed when the student ran it, and what it drew or has attached."""
    printed, drawn = "", []
    with suppress(TypeError, AttributeError):  # a damaged output costs only itself
        for part in [*cell.saved.get("outputs", []), *cell.saved.get("attachments", {}).values()]:
            data = part.get("data", part)
            if kind := next((kind for kind in ("image/png", "image/jpeg") if kind in data), ""):
                drawn.append(f"data:{kind};base64," + re.sub(r"\s", "", "".join(data[kind])))
            else:
                printed += "".join(data.get("text") or data.get("text/plain", ""))
    return shortened(printed.strip(), LONGEST // 10), list(filter(_PICTURE.fullmatch, drawn))


def _fenced(code: str) -> str:
    return f"````\n{code.strip()}\n````" if code else ""
