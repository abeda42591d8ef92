"""The statements that an answer depends on. The rest of a notebook is not run."""

import ast
import builtins
from collections.abc import Collection, Iterable, Sequence

from softmax_course.marking import _names
from softmax_course.marking._statements import Statement, bound_by

_REPLACES = ast.Assign | ast.AnnAssign | ast.FunctionDef | ast.ClassDef | ast.ImportFrom


class Needs:
    """Follows names from statement to statement, through the bodies of the functions called."""

    def __init__(self, row: Sequence[Statement]) -> None:
        self._functions: dict[str, list[Statement]] = {}
        self._views: dict[str, set[str]] = {}  # after b = a[0], a change to b is a change to a
        self._data: set[str] = set()
        self._imported = bound_by(s for s in row if s.is_import)
        self._changes: dict[Statement, set[str]] = {}
        for statement in row:
            value = getattr(statement.node, "value", None)
            for name in statement.binds:
                if _has_body(statement) or isinstance(value, ast.Name | ast.Call):
                    self._functions.setdefault(name, []).append(statement)
                if value and (viewed := _names.root(value)):
                    self._views.setdefault(name, set()).add(viewed)
            if not (statement.is_import or statement.is_function):
                self._data |= statement.binds
            self._data |= _names.declared_global(statement.node)

    def of(
        self, names: set[str], row: Sequence[Statement], end: int, along: Collection[Statement] = ()
    ) -> list[Statement]:
        """What to run for `names` to be as they are before `row[end]`, with `along` run too.

        A name that is not bound by then is taken from further down: its cell may have moved.
        """
        chosen, missing = self._back_from(names, row[:end], along)
        tried = set(vars(builtins))
        while untried := sorted(missing - tried):
            tried.add(name := untried[0])
            if later := next((i for i, s in enumerate(row, 1) if name in s.binds), 0):
                first, more = self._back_from({name}, row[:later], ())
                chosen, missing = first + chosen, missing | more
        return chosen

    def _back_from(
        self, names: set[str], row: Sequence[Statement], along: Collection[Statement]
    ) -> tuple[list[Statement], set[str]]:
        wanted, chosen = self._with_bodies(names), []
        for statement in reversed(row):
            if statement in along or self._matters(statement, wanted):
                chosen.append(statement)
                if isinstance(statement.node, _REPLACES) or not statement.code:
                    wanted -= statement.binds
                wanted |= self._with_bodies(statement.reads)
        return chosen[::-1], wanted - bound_by(chosen)

    def _matters(self, statement: Statement, wanted: set[str]) -> bool:
        match statement.node:
            case ast.ImportFrom(names=[ast.alias("*")]):
                return True
            case ast.Expr(ast.Call(ast.Attribute())) if statement.reads <= self._imported:
                return bool(statement.reads & wanted)  # a setting, such as np.random.seed(0)
        if statement.binds & wanted:
            return True
        if statement.is_function or statement.checks or not wanted & self._data:
            return False
        return bool(self._changed_by(statement) & wanted & self._data)

    def _changed_by(self, statement: Statement) -> set[str]:
        if statement not in self._changes:
            names = _names.changed(statement.node)
            for function in self._bodies(self._with_bodies(statement.reads)):
                outer = function.reads | _names.declared_global(function.node)
                names |= _names.changed(function.node) & outer
            self._changes[statement] = names.union(*(self._views.get(n, ()) for n in names))
        return self._changes[statement]

    def _with_bodies(self, names: Collection[str]) -> set[str]:
        """A function looks its names up when it is called, and not where it is written."""
        found, seen, waiting = set(names), set(names), list(names)
        while waiting:
            for statement in self._functions.get(waiting.pop(), ()):
                if _has_body(statement):
                    found |= statement.reads
                waiting += statement.reads - seen
                seen |= statement.reads
        return found

    def _bodies(self, names: Iterable[str]) -> set[Statement]:
        return {s for name in names for s in self._functions.get(name, ()) if _has_body(s)}


def _has_body(statement: Statement) -> bool:
    value = getattr(statement.node, "value", statement.node)
    return isinstance(value, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.If | ast.Try)
