"""A notebook's code as one row of top-level statements, however it is cut into cells."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from types import CodeType

from IPython.core.inputtransformer2 import TransformerManager

from softmax_course.marking import _names
from softmax_course.marking._notebook import Cell
from softmax_course.notebooks.cells import check_arguments, checks

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_MEASURING = re.compile(r"(?m)^%%(?:time|capture)\b.*|(?<![^\n])%time +")
_MOST_ERRORS = 20  # after which the rest of a cell is taken not to be code
_LONGEST = 60  # unindented lines in one statement of a cell that has a syntax error


@dataclass(frozen=True, eq=False)
class Check:
    """A call `check(exercise, answer)`."""

    statement: "Statement"
    exercise: ast.expr
    answer: ast.expr

    @property
    def variable(self) -> str | None:
        return self.answer.id if isinstance(self.answer, ast.Name) else None

    @property
    def key(self) -> str:
        """The exercise's name, or that of the variable which holds it."""
        if isinstance(self.exercise, ast.Constant):
            return str(self.exercise.value)
        return getattr(self.exercise, "attr", None) or ast.unparse(self.exercise)


@dataclass(frozen=True, eq=False)
class Statement:
    cell: Cell
    python: str  # the whole cell, as Python reads it
    text: str
    node: ast.stmt
    code: CodeType | None  # None if it has a syntax error
    shape: str  # the same for any spacing and comments
    error: str = ""

    @cached_property
    def binds(self) -> frozenset[str]:
        return _names.bound(self.code) if self.code else _names.bound_in_broken(self.text)

    @cached_property
    def reads(self) -> frozenset[str]:
        return _names.read(self.code) if self.code else frozenset()

    @cached_property
    def checks(self) -> list[Check]:
        calls = _calls(self.node) if "check" in self.text else ()
        return [Check(self, *given) for given in map(check_arguments, calls) if given]

    @property
    def declares(self) -> bool:
        """True if it makes an exercise."""
        return bool(re.search("Code|Question", self.text) and _names.declarations(self.node))

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, ast.FunctionDef) or (not self.code and "def " in self.text)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_blank(self) -> bool:
        """True for `answer = ...`, and for a function that only returns `...`."""
        node = self.node
        if isinstance(node, ast.FunctionDef):
            body = node.body[1:] if ast.get_docstring(node) else node.body
            node = body[0] if len(body) == 1 else node
        value = node.value if isinstance(node, ast.Assign | ast.Return) else None
        parts = value.elts if isinstance(value, ast.Tuple | ast.List) else [value]
        return bool(parts) and all(isinstance(p, ast.Constant) and p.value is ... for p in parts)


def statements(cells: Iterable[Cell], owner: str = "cell") -> list[Statement]:
    """`owner` starts the file name that tracebacks give to each cell."""
    with warnings.catch_warnings(action="ignore"):  # such as for "\d"
        found = [s for cell in cells for s in _in_cell(cell, f"<{owner} {cell.number}>")]
    return [s for s in found if s.is_function or "get_ipython" not in s.reads]  # no magics


def bound_by(row: Iterable[Statement]) -> set[str]:
    return {name for statement in row for name in statement.binds}


def _in_cell(cell: Cell, filename: str) -> list[Statement]:
    if cell.is_code:
        return _split(cell, cell.unfolded, filename)
    # A code cell may have been turned to Markdown. The keys 1 to 6 do that, and add a heading mark.
    text = re.sub(r"^#+ (?=def |\w+ = )", "", cell.unfolded.strip())
    if fenced := re.findall(r"(?ms)^```\w*\n(.*?)^```", text):
        is_all = len(fenced) == 1 and text.startswith("```") and text.endswith("```")
        text = "".join(block for block in fenced if is_all or _has_check_line(block))
    if _has_check_line(text):
        return _split(cell, text, filename)
    return _whole(cell, text, text, filename) or []


def _has_check_line(text: str) -> bool:
    return any(check.indent is not None for check in checks(text))


def _split(cell: Cell, text: str, filename: str) -> list[Statement]:
    """A syntax error spoils only the statement that it is in."""
    if (found := _whole(cell, text, text, filename)) is not None:
        return found
    text = textwrap.dedent(_MEASURING.sub("", text))
    try:
        text = TransformerManager().transform_cell(text)
    except (*_UNPARSABLE, RuntimeError):
        pass  # Python's own parser will say what is wrong
    if (found := _whole(cell, text, text, filename)) is not None:
        return found
    lines, found = text.split("\n"), []
    starts = [0, *(i for i in range(1, len(lines)) if _starts_statement(lines[i])), len(lines)]
    errors = 0
    while len(starts) > 1 and errors < _MOST_ERRORS:
        pieces = (
            "\n" * starts[0] + "\n".join(lines[starts[0] : end]) for end in starts[1:_LONGEST]
        )
        first = next(pieces)
        tries = enumerate((_whole(cell, text, p, filename) for p in chain([first], pieces)), 1)
        count, whole = next((pair for pair in tries if pair[1] is not None), (1, None))
        found += [_broken(cell, text, first)] if whole is None else whole
        starts, errors = starts[count:], errors + (whole is None)
    return found


def _starts_statement(line: str) -> bool:
    return bool(re.match(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]", line))


def _whole(cell: Cell, python: str, text: str, filename: str) -> list[Statement] | None:
    lines, found = text.split("\n"), []
    try:
        for node in ast.parse(text).body:
            code = compile(ast.Module([node], []), filename, "exec", dont_inherit=True)
            source = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            found.append(Statement(cell, python, source, node, code, ast.dump(node)))
    except _UNPARSABLE:
        return None
    return found


def _broken(cell: Cell, python: str, text: str) -> Statement:
    reason = "SyntaxError"
    try:
        compile(text, "", "exec", dont_inherit=True)
    except _UNPARSABLE as error:
        line = (getattr(error, "text", None) or "").strip()[:200]
        reason = f"{type(error).__name__}: {getattr(error, 'msg', error)}\n{line}".strip()
    text = re.sub(r"\A(?:\s*#.*\n)*", "", text).strip()
    return Statement(cell, python, text, ast.Pass(), None, text, reason)


def _calls(node: ast.AST) -> Iterator[ast.Call]:
    """Leaves out loops and functions, in which a name may stand for anything."""
    repeats = ast.For | ast.While | ast.FunctionDef | ast.Lambda | ast.ListComp | ast.GeneratorExp
    if not isinstance(node, repeats):
        if isinstance(node, ast.Call):
            yield node
        for child in ast.iter_child_nodes(node):
            yield from _calls(child)
