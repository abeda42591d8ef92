"""Which of a reader's cells are the lesson's, after copying, splitting, merging and moving.

An id or a tag helps where it has survived. Nothing depends on one.
"""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from softmax_course.notebooks.cells import Cell, checked, tags
from softmax_course.notebooks.stamp import ANSWERS, Entry, lines
from softmax_course.notebooks.update.notes import NOTE


def successors(old: Sequence[Entry], new: Sequence[Entry]) -> dict[int, int]:
    """For each cell of the old lesson that the new one still has, its position there.

    An answer's cell follows its exercise's name, since a new question may reuse an old one's ids.
    """
    found: dict[int, int] = {}

    def same_question(i: int, j: int) -> bool:
        if old[i].role == new[j].role == "written-answer" and old[i].name != new[j].name:
            return old[i - 1].role == "question" and found.get(i - 1) == j - 1
        return (old[i].role, old[i].name) == (new[j].role, new[j].name)

    def pair(answers: bool, test: Callable[[int, int], bool]) -> None:
        for i in (i for i in range(len(old)) if (old[i].role in ANSWERS) == answers):
            free = set(range(len(new))) - set(found.values())
            fits = [j for j in free if (new[j].role in ANSWERS) == answers and test(i, j)]
            if fits and i not in found:
                found[i] = min(fits)

    pair(False, lambda i, j: old[i].id == new[j].id)
    pair(False, lambda i, j: old[i].lines == new[j].lines)
    pair(True, lambda i, j: same_question(i, j) and old[i].id == new[j].id)
    pair(True, same_question)
    return found


def recut(cells: list[Cell], entries: Sequence[Entry]) -> list[Cell]:
    """Without empty cells; a cell split within a line is joined, and merged ones are parted."""
    known = {entry.lines for entry in entries}
    result: list[Cell] = []
    for cell in (cell for cell in cells if cell["source"].strip()):
        joined = [result[-1]["source"] + gap + cell["source"] for gap in ("", " ") if result]
        if whole := next((source for source in joined if lines(source) in known), None):
            result[-1] = result[-1] | {"source": whole}
        else:
            result.append(cell)
    ids = [cell.get("id") for cell in result]
    for e, entry in enumerate(entries):
        if entry.lines and entry.id not in ids and entry.role not in ANSWERS:
            beside = {line for near in entries[max(e - 1, 0) : e + 2] for line in near.lines}
            result = [
                part
                for cell in result
                for part in (
                    [cell] if lines(cell["source"]) in known else _cut(cell, entry, beside)
                )
            ]
    return result


def _cut(cell: Cell, entry: Entry, beside: set[str]) -> list[Cell]:
    """`cell` cut around `entry`, if it holds all of that and some of a neighbour."""
    digests, size = lines(cell["source"]), len(entry.lines)
    starts = [k for k in range(len(digests)) if digests[k : k + size] == entry.lines]
    if not starts or NOTE in tags(cell) or not set(digests) & (beside - set(entry.lines)):
        return [cell]
    text = cell["source"].splitlines(True)
    rows = [row for row, line in enumerate(text) if line.strip()]
    first, last = rows[starts[0]], rows[starts[0] + size - 1] + 1
    above, middle, below = (
        "".join(part).strip("\r\n") for part in (text[:first], text[first:last], text[last:])
    )
    if below[:1].isspace():  # it continues a block
        return [cell]
    parts = [cell | {"source": above}, cell | {"source": middle, "id": entry.id}]
    return [part for part in [*parts, cell | {"source": below}] if part["source"].strip()]


def owners(cells: list[Cell], entries: Sequence[Entry], today: dict[int, str]) -> dict[int, int]:
    """For each of the reader's cells that is all or part of a lesson's cell, the position of that.

    `today` has the text that each of those has in the new lesson.
    """
    digests = [lines(cell["source"]) for cell in cells]
    found: dict[int, int] = {}

    def free() -> list[int]:
        return [i for i, cell in enumerate(cells) if i not in found and NOTE not in tags(cell)]

    def claim(score: Callable[[int, int], float]) -> None:
        for e in sorted(set(range(len(entries))) - set(found.values())):
            scores = {i: score(i, e) for i in free()}
            if scores and max(scores.values()) >= 0.5:
                found[max(scores, key=scores.__getitem__)] = e

    def is_labelled(i: int, e: int) -> bool:
        if entries[e].role == "written-answer":
            return entries[e].lines[:1] == lines(label(cells[i]["source"]))[:1] != ()
        return entries[e].role == "exercise" and entries[e].name in checked(cells[i])

    def likeness(i: int, e: int) -> float:
        """Of a cell that lies where the lesson's is missing."""
        if any(digests[i] == entry.lines for entry in entries):
            return 0  # a second copy of another cell
        above = max((k for k in found if k < i), default=None)
        below = min((k for k in found if k > i), default=None)
        if above is not None and found[above] > e or below is not None and found[below] < e:
            return 0
        common = len(set(digests[i]) & set(entries[e].lines))
        share = common / max(min(len(digests[i]), len(entries[e].lines)), 1)
        if entries[e].role in ANSWERS or checked(cells[i]):
            return share
        return max(share, similarity(cells[i]["source"], today.get(e, "")) - 0.1)

    claim(lambda i, e: cells[i].get("id") == entries[e].id and digests[i] == entries[e].lines)
    claim(lambda i, e: cells[i].get("id") == entries[e].id)
    claim(lambda i, e: digests[i] == entries[e].lines)
    claim(lambda i, e: digests[i] == lines(today.get(e, "")))
    claim(is_labelled)
    claim(likeness)

    # The other pieces of a split cell lie next to it, and have lines that it lacks.
    for first, e in list(found.items()):
        lacking = set(entries[e].lines) - set(digests[first])
        for nearby in (range(first - 1, -1, -1), range(first + 1, len(cells))):
            for i in nearby:
                if i in found:
                    break
                if i in free() and lacking & set(digests[i]):
                    found[i] = e
                    lacking -= set(digests[i])
    return found


def label(answer: str) -> str:
    """The bold words with which a written answer starts, if any."""
    before, *rest = answer.strip().split("**", 2)
    return f"**{rest[0]}**" if len(rest) == 2 and not before else ""


def similarity(one: str, other: str) -> float:
    """From 0 to 1, by their first lines of text, since the time grows as the length squared."""
    return SequenceMatcher(None, one[:600], other[:600], autojunk=False).ratio()
