"""Which cell is which: a cell is known by its id, and an answer also by its exercise's name.

Where an id was lost, a cell whose whole text is unchanged is still that cell.
"""

from collections.abc import Callable, Sequence

from softmax_course.notebooks.cells import Cell, checked
from softmax_course.notebooks.stamp import ANSWERS, Entry, lines


def in_the_copy(cells: Sequence[Cell], old: Sequence[Entry]) -> dict[int, int]:
    """For each of a reader's cells that was the lesson's, its position in the old lesson."""

    def has_id(i: int, e: int) -> bool:
        return cells[i].get("id") == old[e].id

    def has_text(i: int, e: int) -> bool:
        return lines(cells[i]["source"]) == old[e].lines

    def has_name(i: int, e: int) -> bool:
        if old[e].role == "written-answer":  # named by its first line: "Answer to problem 8"
            return lines(cells[i]["source"])[:1] == old[e].lines[:1]
        return old[e].role == "exercise" and old[e].name in checked(cells[i])

    return _pair(
        len(cells),
        len(old),
        lambda i, e: has_id(i, e) and has_text(i, e),  # some programs copy an id with its cell
        lambda i, e: has_id(i, e) and old[e].role in ANSWERS,
        has_name,  # before other ids, so that an answer merged into a lesson's cell stays one
        has_id,
        has_text,
    )


def in_the_new_lesson(old: Sequence[Entry], new: Sequence[Entry]) -> dict[int, int]:
    """For each cell of the old lesson that the new one still has, its position there."""

    def is_alike(e: int, j: int) -> bool:
        """An exercise that replaces another may have its id, and must not get its answer."""
        roles = {old[e].role, new[j].role}
        if "exercise" in roles:
            return len(roles) == 1 and old[e].name == new[j].name
        return len(roles) == 1 or "written-answer" not in roles

    return _pair(
        len(old),
        len(new),
        lambda e, j: old[e].id == new[j].id and is_alike(e, j),
        lambda e, j: old[e].role == "exercise" and is_alike(e, j),
        lambda e, j: old[e].lines == new[j].lines and is_alike(e, j),
    )


def _pair(left: int, right: int, *rules: Callable[[int, int], bool]) -> dict[int, int]:
    """One to one. Each rule in turn pairs what the earlier ones have left."""
    pairs: dict[int, int] = {}
    free = list(range(right))
    for rule in rules:
        for i in (i for i in range(left) if i not in pairs):
            if (j := next((j for j in free if rule(i, j)), None)) is not None:
                pairs[i] = j
                free.remove(j)
    return pairs
