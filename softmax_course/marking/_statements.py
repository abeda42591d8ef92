"""A code cell as top-level statements, and what they find around them in place of Jupyter."""

import ast
import dis
import linecache
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from types import CodeType
from typing import Any

from softmax_course.checker.running import refuse
from softmax_course.marking._notebook import FOLD, Cell
from softmax_course.shipped import DRAWING

GIVEN = "<given"  # starts the file name of code that was handed out
UNPARSABLE = (SyntaxError, ValueError, RuntimeError, MemoryError)
_MEASURING = re.compile(r"(?m)^%%(?:time|capture)\b.*|(?:^|(?<== ))%time +")


@dataclass(frozen=True, eq=False)
class Statement:
    cell: Cell
    node: ast.stmt
    python: str  # the whole cell, as Python reads it
    is_given: bool = False

    @cached_property
    def code(self) -> CodeType:
        name = f"{GIVEN if self.is_given else '<cell'} {self.cell.number}>"
        linecache.cache[name] = (0, None, (self.python + "\n").splitlines(True), name)
        return compile(ast.Module([self.node], []), name, "exec", dont_inherit=True)

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, ast.FunctionDef)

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


def statements(cell: Cell) -> list[Statement]:
    """Magics and shell lines do nothing, but the code under %time and %%capture runs."""
    python = FOLD.sub("", cell.source)
    with warnings.catch_warnings(action="ignore"):  # such as for "\d"
        try:
            tree = ast.parse(python)
        except SyntaxError:
            from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

            python = TransformerManager().transform_cell(_MEASURING.sub("", python))
            tree = ast.parse(python, "cell")
    return [Statement(cell, node, python) for node in tree.body]


class _Nothing:
    """Stands for a figure, a widget or IPython: whatever is done with it, nothing happens."""

    def __init__(self, *_: object, **__: object) -> None:
        pass

    def __getattr__(self, name: str) -> "_Nothing":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: object, **__: object) -> "_Nothing":
        return self

    def __mro_entries__(self, _: object) -> tuple[type]:
        return (_Nothing,)


@contextmanager
def namespace() -> Iterator[dict[str, Any]]:
    """The names that a notebook starts with. Meanwhile, the course draws nothing."""
    nothing: Any = _Nothing()
    unloaded = [name for name in DRAWING if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unloaded, nothing))
    names = {name: partial(refuse, name) for name in ("input", "breakpoint", "exit", "quit")}
    try:
        yield names | {"__name__": "__main__", "display": nothing, "get_ipython": nothing}
    finally:
        for name in unloaded:
            del sys.modules[name]
