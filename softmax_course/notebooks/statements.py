"""A notebook's code as top-level statements, with the names that each makes and uses."""

import ast
import dis
import linecache
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from softmax_course.notebooks import cells

Names = dict[str, Any]  # a notebook's variables
GIVEN = "<given"  # starts the file name of code that was handed out
DECLARES = re.compile(r"\b(?:Code|Question)\(")  # in a module that holds solutions
UNPARSABLE = (SyntaxError, ValueError, RuntimeError, MemoryError)
_MEASURING = re.compile(r"(?m)^%%(?:time|timeit|prun|capture)\b.*|(?:^|(?<== ))%time +")
_REPEATS = ast.For | ast.While | ast.FunctionDef | ast.Lambda | ast.ListComp | ast.GeneratorExp


@dataclass(frozen=True, eq=False)
class Statement:
    cell: int  # counted from 1, over all cells
    node: ast.stmt
    python: str  # the whole cell, as Python reads it
    is_given: bool = False

    @cached_property
    def code(self) -> CodeType:
        name = f"{GIVEN if self.is_given else '<cell'} {self.cell}>"
        linecache.cache[name] = (0, None, (self.python + "\n").splitlines(True), name)
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        return compile(ast.Module([self.node], []), name, "exec", flags, dont_inherit=True)

    def run(self, names: Names) -> None:
        if awaited := eval(self.code, names):
            import asyncio  # slow, and seldom needed

            asyncio.run(awaited)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @cached_property
    def binds(self) -> set[str]:
        return {i.argval for i in dis.get_instructions(self.code) if i.opname == "STORE_NAME"}

    @cached_property
    def reads(self) -> set[str]:
        """The notebook's names that it, or a function in it, looks up."""
        codes = [self.code]
        for code in codes:
            codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        steps = (step for code in codes for step in dis.get_instructions(code))
        return {step.argval for step in steps if step.opname in ("LOAD_NAME", "LOAD_GLOBAL")}


class Asked(NamedTuple):
    """A call of `check`."""

    statement: Statement
    exercise: ast.expr
    key: str  # the variable that holds the exercise, if one does
    variable: str  # that holds the answer, likewise
    binding: Statement  # of that variable, or else the check


def statements(cell: int, python: str) -> list[Statement]:
    """Magics and shell lines do nothing, but the code that they only measure runs once."""
    with warnings.catch_warnings(action="ignore"):  # such as for "\d"
        try:
            tree = ast.parse(python)
        except SyntaxError:
            from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

            python = TransformerManager().transform_cell(_MEASURING.sub("", python))
            tree = ast.parse(python, "cell")
    return [Statement(cell, node, python) for node in tree.body]


def row_of(code: Iterable[tuple[int, str]]) -> list[Statement]:
    """Of numbered cells. One that Python cannot read is passed over, unless it has a check."""
    row = []
    for number, source in code:
        try:
            row += statements(number, source)
        except UNPARSABLE as error:
            if cells.checks(re.sub("#.*", "", source)):
                raise ValueError(f"Cell {number} has a SyntaxError: {error}") from error
    return row


def lies_in(folder: Path, module: str) -> bool:
    """True for a module of a teacher's own. In a clone, `helpers` is still the course's."""
    top = folder / module.partition(".")[0]
    return top.with_suffix(".py").is_file() or (top.is_dir() and top.name != "helpers")


def asked(row: list[Statement]) -> list[Asked]:
    found = []
    for place, statement in enumerate(row):
        for exercise, answer in _checks(statement.node):
            key = getattr(exercise, "attr", None) or getattr(exercise, "id", "")
            variable = getattr(answer, "id", "")
            binding = next((s for s in row[:place][::-1] if variable in s.binds), statement)
            found.append(Asked(statement, exercise, str(key), variable, binding))
    return found


def _checks(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Leaves out loops and functions, in which a name may stand for anything."""
    if isinstance(node, ast.Call) and (arguments := cells.check_arguments(node)):
        yield arguments
    for child in () if isinstance(node, _REPEATS) else ast.iter_child_nodes(node):
        yield from _checks(child)
