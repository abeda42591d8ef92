"""Make the assignment's own exercise objects. Nothing that a student hands in takes part."""

import ast
import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

from softmax_course.checker import course
from softmax_course.checker.kinds import Code, Exercise, Question
from softmax_course.marking._notebook import Cell
from softmax_course.marking._statements import UNPARSABLE, Statement, namespace, statements
from softmax_course.notebooks.cells import check_arguments

_REPEATS = ast.For | ast.While | ast.FunctionDef | ast.Lambda | ast.ListComp | ast.GeneratorExp


class Asked(NamedTuple):
    exercise: Exercise
    place: int  # of its check, among the statements
    key: str  # the variable that holds the exercise, or else its name
    variable: str  # that holds the answer, if one does
    binding: Statement  # of that variable, or else the check


def row_of(cells: Sequence[Cell]) -> list[Statement]:
    row = []
    for cell in (cell for cell in cells if cell.is_code):
        try:
            row += statements(cell)
        except UNPARSABLE as error:
            if cell.checks:
                raise ValueError(f"Cell {cell.number} has a SyntaxError: {error}") from error
    return row


def asked(row: Sequence[Statement], folder: Path) -> list[Asked]:
    """Each check. The notebook runs as far as the last that does not simply name its exercise."""
    checks = [list(_checks(statement.node)) for statement in row]
    own = [i for i, pairs in enumerate(checks) for e, _ in pairs if not isinstance(e, ast.Constant)]
    found, failures = [], list[str]()
    with namespace() as names, _beside(folder), redirect_stdout(io.StringIO()):
        for place, statement in enumerate(row):
            for exercise, answer in checks[place]:
                made = _exercise(ast.unparse(exercise), names, failures)
                variable = answer.id if isinstance(answer, ast.Name) else ""
                key = getattr(exercise, "attr", None) or getattr(exercise, "id", made.name)
                binding = next((s for s in row[:place][::-1] if variable in s.binds), statement)
                found.append(Asked(made, place, str(key), variable, binding))
            if place < max(own, default=0) and not checks[place]:
                try:
                    exec(statement.code, names)
                except KeyboardInterrupt:
                    raise
                except BaseException as error:  # it may only be the use of a blank
                    failures.append(f"Cell {statement.cell.number} fails with {error!r}. ")
    return found


def _checks(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Leaves out loops and functions, in which a name may stand for anything."""
    if isinstance(node, ast.Call) and (arguments := check_arguments(node)):
        yield arguments
    for child in () if isinstance(node, _REPEATS) else ast.iter_child_nodes(node):
        yield from _checks(child)


def _exercise(expression: str, names: dict[str, Any], failures: list[str]) -> Exercise:
    try:
        found = eval(expression, names)
    except Exception as error:
        raise ValueError(f"{''.join(failures[:3])}{expression} fails with {error!r}.") from error
    found = course.by_name().get(found) if isinstance(found, str) else found
    if not isinstance(found, Code | Question):
        raise ValueError(
            f"It checks {expression}, which is no Code, no Question and no name of one of the "
            "course's exercises."
        )
    return found


@contextmanager
def _beside(folder: Path) -> Iterator[None]:
    """Import from the teacher's folder, and forget it after: a student's file may be a namesake."""
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        with chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode
        for name in set(sys.modules) - before:
            place = folder / name.partition(".")[0]
            if place.with_suffix(".py").is_file() or (place.is_dir() and place.name != "helpers"):
                del sys.modules[name]
