"""The updated notebook: the new lesson, the reader's work, and only outputs that are true."""

from collections import Counter
from pathlib import Path

from softmax_course.notebooks import copies
from softmax_course.notebooks.cells import Cell, dump, give_ids, is_code
from softmax_course.notebooks.update.origin import Origin
from softmax_course.notebooks.update.placing import Placing


def merge(origin: Origin, lesson: Path, solutions: bool) -> tuple[bytes, Counter[str]]:
    """The new file, and how many times each thing was done."""
    fresh, today = copies.fresh(lesson, solutions, origin.colab)
    placing = Placing(origin, fresh["cells"], today)
    cells = placing.result()
    in_the_lesson = set(map(id, placing.lesson))  # these have the first claim to their ids
    give_ids(sorted(cells, key=lambda cell: id(cell) not in in_the_lesson))

    is_true, tidied = True, []
    for cell in cells:
        # A saved output holds only while all the code down to it is the code that made it.
        is_true = is_true and (cell in fresh["cells"] or not is_code(cell))
        tidied.append(cell if is_true and is_code(cell) else _tidy(cell))
    placing.done["cleared"] = not is_true

    theirs = {key: value for key, value in origin.notebook["metadata"].items() if key != "widgets"}
    kernel = {key: theirs[key] for key in ("kernelspec", "language_info") if key in theirs}
    metadata = theirs | fresh["metadata"] | kernel
    return dump(fresh | {"cells": tidied, "metadata": metadata}), placing.done


def _tidy(cell: Cell) -> Cell:
    """With no outputs, and only the keys that nbformat allows, whatever program wrote the cell."""
    result = {key: cell[key] for key in ("cell_type", "id", "source")}
    result["metadata"] = {k: v for k, v in cell["metadata"].items() if k != "execution"}
    if tags := result["metadata"].get("tags"):
        result["metadata"]["tags"] = list(dict.fromkeys(map(str, tags)))
    if is_code(cell):
        result.update(outputs=[], execution_count=None)
    elif cell.get("attachments"):
        result["attachments"] = cell["attachments"]
    return result
