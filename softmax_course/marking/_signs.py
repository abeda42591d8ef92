"""Which problem's heading each cell of a handed-in notebook stands under."""

from collections.abc import Sequence
from dataclasses import dataclass

from softmax_course.marking._assignment import Assignment, Problem
from softmax_course.marking._notebook import Cell


@dataclass(frozen=True, eq=False)
class Sign:
    """A stretch of the notebook, from one of the assignment's headings to the next."""

    problem: Problem | None = None


def signs(cells: Sequence[Cell], assignment: Assignment) -> dict[Cell, Sign]:
    """A student's own heading ends no stretch."""
    headings = {line for edition in assignment.editions for c in edition for line in c.headings}
    found, sign = {}, Sign()
    for cell in cells:
        for line in [] if cell.is_code else [cell.first_line, *cell.headings]:
            title = line.partition("·")[2].strip()
            if problem := assignment.signposts.get(title) or assignment.signposts.get(line):
                sign = sign if problem is sign.problem else Sign(problem)
            elif line in headings or (title and line.startswith("#")):
                sign = Sign()
        found[cell] = sign
    return found
