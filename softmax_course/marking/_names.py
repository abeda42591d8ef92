"""Which of a notebook's names a piece of code binds, reads, or may change in place.

What is bound and read comes from the compiled code. `symtable` would take `del x` for a binding,
and miss that `x += 1` reads x.
"""

import ast
import dis
import re
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType

_REMEMBERED = 2048  # most of a class's statements are the same in every notebook
_DRAWING = {"plots", "widgets", "plt", "scoreboard"}
_ONLY_LOOKING = _DRAWING | {"check", "display", "len", "print", "say", "table"}


def codes(code: CodeType) -> Iterator[CodeType]:
    """This code, and that of every function within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


@lru_cache(_REMEMBERED)
def bound(code: CodeType) -> frozenset[str]:
    return _operands([code], "STORE_NAME", "STORE_GLOBAL")


@lru_cache(_REMEMBERED)
def read(code: CodeType) -> frozenset[str]:
    return _operands(list(codes(code)), "LOAD_NAME", "LOAD_GLOBAL")


def bound_in_broken(text: str) -> frozenset[str]:
    """The name that a statement with a syntax error starts to define."""
    return frozenset(map("".join, re.findall(r"^\s*(?:def +(\w+)|(\w+) *[=＝])", text)))


def mentioned(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def declared_global(node: ast.AST) -> set[str]:
    return {name for part in ast.walk(node) if isinstance(part, ast.Global) for name in part.names}


def changed(node: ast.AST) -> set[str]:
    """Whatever has a method called, or is passed to a function, counts as changed."""
    found: list[ast.expr] = []
    for part in ast.walk(node):
        match part:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                found.append(part)
            case ast.AugAssign(target) | (ast.Name(ctx=ast.Del()) as target):
                found.append(target)
            case ast.Call(function, arguments, keywords) if root(function) not in _ONLY_LOOKING:
                found += [function, *arguments, *(keyword.value for keyword in keywords)]
    return {name for part in found if (name := root(part))} | declared_global(node)


def only_draws(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and root(getattr(node.value, "func", node.value)) in _DRAWING


def declarations(node: ast.stmt) -> list[ast.Call]:
    """Its calls of `Code` and `Question`."""
    calls = (part for part in ast.walk(node) if isinstance(part, ast.Call))
    return [call for call in calls if _last_name(call.func) in ("Code", "Question")]


def references(node: ast.stmt) -> set[str]:
    """The functions that it declares to be the right ones."""
    found = []
    for call in declarations(node):
        found += [*call.args[2:3], *(k.value for k in call.keywords if k.arg == "reference")]
    return {part.id for part in found if isinstance(part, ast.Name)}


def root(node: ast.expr) -> str | None:
    """The `a` of `a.b[0]`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _last_name(node: ast.expr) -> str | None:
    """The `b` of `a.b`, and of `b`."""
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _operands(blocks: list[CodeType], *operations: str) -> frozenset[str]:
    steps = (step for block in blocks for step in dis.get_instructions(block))
    return frozenset(step.argval for step in steps if step.opname in operations)
