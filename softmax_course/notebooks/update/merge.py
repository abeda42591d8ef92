"""The updated notebook: the new lesson, the reader's work, and only outputs that are true."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from softmax_course.notebooks import cells as _cells
from softmax_course.notebooks import copies
from softmax_course.notebooks import stamp as _stamp
from softmax_course.notebooks.cells import Cell
from softmax_course.notebooks.update import names
from softmax_course.notebooks.update.origin import Origin
from softmax_course.notebooks.update.placing import Placing


def merge(origin: Origin, lesson: Path, solutions: bool) -> tuple[bytes, Counter[str]]:
    """The new file, and how many times each thing was done. report.py has their names."""
    fresh, stamp = copies.fresh(lesson, solutions)
    if stamp.outputs == origin.base.outputs:  # if its code was edited, it was not run again
        stamp = replace(stamp, ran=origin.base.ran)
    language = "zh" if stamp.lesson.startswith("zh/") else "en"
    placing = Placing(origin, fresh["cells"], stamp.cells, language)
    placed = names.settle(placing.result(), placing.cells, language, placing.done)

    cells = [_tidy(item.cell) for item in placed]
    ours_first = sorted(range(len(cells)), key=lambda i: not placed[i].has_course_id)
    _cells.give_ids([cells[i] for i in ours_first])
    ran, is_true = iter(stamp.ran), True
    for item, cell in zip(placed, cells, strict=True):
        if _cells.is_code(cell):
            # A saved output holds only while all the code down to it is the code that made it.
            is_true = is_true and item.was is None and _stamp.code_digest(cell) == next(ran, None)
            cell["outputs"] = item.cell.get("outputs", []) if is_true else []
            cell["execution_count"] = item.cell.get("execution_count") if is_true else None
    placing.done["cleared"] = not is_true

    theirs = {key: value for key, value in origin.notebook["metadata"].items() if key != "widgets"}
    kernel = {key: theirs[key] for key in ("kernelspec", "language_info") if key in theirs}
    metadata = theirs | fresh["metadata"] | kernel | {_stamp.KEY: stamp.to_json()}
    return _cells.dump(fresh | {"cells": cells, "metadata": metadata}), placing.done


def _tidy(cell: Cell) -> Cell:
    """Only the keys that nbformat allows, whatever program wrote the cell. Outputs come later."""
    result: Cell = {key: cell.get(key) for key in ("cell_type", "id", "source")}
    result["metadata"] = {k: v for k, v in cell["metadata"].items() if k != "execution"}
    if tags := result["metadata"].get("tags"):
        result["metadata"]["tags"] = list(dict.fromkeys(tags))
    if cell.get("attachments") and not _cells.is_code(cell):
        result["attachments"] = cell["attachments"]
    return result
