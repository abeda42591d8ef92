"""What a student wrote for the written questions, which the teacher marks."""

import re
from contextlib import suppress
from itertools import accumulate

from softmax_course.language import tr
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._notebook import FOLD, OURS, Cell
from softmax_course.marking._results import Answer, listed, shortened
from softmax_course.notebooks.update.notes import NOTE

LONGEST = 20_000  # characters of one answer that the pages show
_MOST_PICTURED = 1_000_000  # characters of one answer's pictures, since a page holds the class's
_PICTURE = re.compile(r"data:image/\w+;base64,[A-Za-z0-9+/=]+")  # as Colab pastes one
_GAP = re.compile(r"\n\s*\n")
_WORK = re.compile(r"(?m)^(?!import |from |$)")  # a line that is no import
_TALK = re.compile(r"""(?m)^(?:#(?!@).{20}|["']{3})""")  # some words in a comment, or a string


def answers(cells: list[Cell], assignment: Assignment) -> dict[str, Answer]:
    """Whatever the student added between a question and the assignment's next heading."""
    ids = {cell.id for cell in assignment.handed_out if cell.is_code} - {""}
    printed = {""}  # the cells that were handed out, and their paragraphs and folds
    for cell in assignment.handed_out:
        printed |= {cell.source.strip(), *_GAP.split(cell.unfolded), *FOLD.findall(cell.source)}
    added = {cell: text for cell in cells if (text := _added(cell, printed))}
    homes, names = assignment.homes(cells), {question.name for question in assignment.written}
    outside = (cell for cell in added if not homes[cell.number] & names)
    strays = [c for c in outside if _is_stray(c, bool(homes[c.number]) or c.id in ids, assignment)]
    under = {n: {c: text for c, text in added.items() if n in homes[c.number]} for n in names}
    return {name: _gathered(under[name], strays) for name in sorted(names)}


def _added(cell: Cell, printed: set[str]) -> str:
    is_ours = cell.source.strip() in printed or cell.tags & {NOTE, OURS, "stand-in"}
    if is_ours or re.fullmatch(r"check\(.*", cell.unfolded):
        return ""
    label = cell.signs[0] if cell.signs[0] in printed and cell.signs[0].endswith("**") else ""
    if cell.is_code and not label:
        return _fenced(cell.source)
    text = FOLD.sub(lambda fold: "" if fold[0] in printed else fold[0], cell.source)
    text = cell.unfolded if cell.tags & {"solution", "hints"} else text.strip()
    paragraphs = _GAP.split(text.removeprefix(label).lstrip(":： \n"))
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph not in printed)


def _is_stray(cell: Cell, is_placed: bool, assignment: Assignment) -> bool:
    """True for prose, and for code that is neither a problem's, nor handed out, nor imports."""
    is_program = is_placed or cell.tags or cell.defines & assignment.variables
    is_prose = not cell.is_code and "\ncheck(" not in cell.source  # or it is an answer's cell
    is_stray = is_prose or (cell.is_code and not is_program and _WORK.search(cell.source))
    return bool(is_stray or _TALK.search(cell.source))


def _gathered(parts: dict[Cell, str], strays: list[Cell]) -> Answer:
    texts, pictures = [], []
    for cell, text in parts.items():
        printed, drawn = _saved(cell)
        texts += [_PICTURE.sub("picture", text), _fenced(printed)]
        pictures += _PICTURE.findall(text) + drawn
    text, doubt = "\n\n".join(filter(None, texts)), ""
    shown = pictures[: sum(size <= _MOST_PICTURED for size in accumulate(map(len, pictures)))]
    # Beside an answer, prose from elsewhere is shown. In place of one, code is too, and listed.
    strays = [cell for cell in strays if not text or not cell.is_code]
    if strays and not text:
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
