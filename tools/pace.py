"""How long each lesson takes, by the one rule that docs/teaching.md states."""

import math
import re
from collections.abc import Sequence

from nbformat import NotebookNode

from softmax_course.notebooks.cells import is_code, tags
from tools import lessons

WORDS_A_MINUTE = 100
LINES_A_MINUTE = 5
FUNCTION, QUESTION, WIDGET = 6, 2, 5  # minutes for one, with its hints and its solution


def words(markdown: str) -> int:
    """A formula counts as one word, and a mark such as # or | as none."""
    text = re.sub(r"\$\$.*?\$\$|\$.*?\$", "x", markdown, flags=re.DOTALL)
    return sum(any(map(str.isalnum, word)) for word in re.sub("</?[a-z]+>", " ", text).split())


def minutes(cells: Sequence[NotebookNode]) -> int:
    """Rounded up to a multiple of five."""
    return 5 * math.ceil(sum(map(_cell_minutes, cells)) / 5)


def parts(lesson: NotebookNode) -> list[list[NotebookNode]]:
    """The whole lesson, or its core and then what stands under "Going deeper"."""
    for i, cell in enumerate(lesson.cells):
        if "deeper" in tags(cell):
            return [lesson.cells[:i], lesson.cells[i:]]
    return [lesson.cells]


def _cell_minutes(cell: NotebookNode) -> float:
    if not is_code(cell):
        return 0 if tags(cell) & {"hints", "solution"} else words(cell.source) / WORDS_A_MINUTE
    if "exercise" in tags(cell):
        return FUNCTION if "def " in cell.source else QUESTION
    lines = [line for line in cell.source.splitlines() if line.strip()]
    return len(lines) / LINES_A_MINUTE + WIDGET * ("widgets." in cell.source)


if __name__ == "__main__":
    for path in lessons.ENGLISH:
        times = " + ".join(str(minutes(part)) for part in parts(lessons.read(path)))
        print(f"{path.stem:36}{times} minutes")
