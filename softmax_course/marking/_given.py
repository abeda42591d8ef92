"""Which of a handed-in notebook's statements were handed out, and are not the student's work."""

from collections.abc import Collection, Sequence

from softmax_course.marking import _names
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._notebook import Cell
from softmax_course.marking._statements import Statement, bound_by


def given(
    row: Sequence[Statement], checked: Collection[Cell], assignment: Assignment
) -> set[Statement]:
    """`checked` are the cells that check an answer.

    A lesson's function is known by its code, or by its cell if it has been touched up.
    """
    shapes, ids = {s.shape for s in assignment.given}, {s.cell.id for s in assignment.given} - {""}
    asked = {problem.variable for problem in assignment.problems}
    functions = bound_by(s for s in assignment.given if s.is_function) - asked
    declarations = [statement for statement in row if statement.declares]
    references = {name for s in declarations for name in _names.references(s.node)} - asked
    elsewhere = {statement.shape for statement in row if statement.cell not in checked}

    def is_given(s: Statement) -> bool:
        if not s.is_function:
            return s.shape in shapes
        if s.binds & references:
            return True
        if s.cell in checked and s.shape in elsewhere and not s.binds & asked:
            return False  # the lesson's is still in its place, so the student typed this one
        in_our_cell = s.cell.id in ids or "own-version" in s.cell.tags
        return s.shape in shapes or (in_our_cell and bool(s.binds & functions))

    return {*filter(is_given, row), *declarations}
