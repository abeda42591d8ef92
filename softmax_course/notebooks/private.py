"""The students' copy of a private assignment. Where a cell may be part of a solution, it asks."""

import ast
import copy
import re
from pathlib import Path

from softmax_course.language import catalogue, tr
from softmax_course.notebooks import cells, stamp
from softmax_course.notebooks.cells import Cell
from softmax_course.notebooks.files import write_whole
from softmax_course.notebooks.statements import DECLARES, Asked, Statement, asked, lies_in, row_of

_PRIVATE = {"solution", "seen", "own-version"}  # tags
_CHECKER = {"Case", "Code", "Mistake", "Question", "check", "scoreboard"}
_HIDING = re.compile("<details|<!--|BEGIN (SOLUTION|MARK SCHEME)")  # the last are nbgrader's
_ASK = (
    "Cell {} may give an answer away{}. Tag it given to hand it out, or solution to leave it out."
)
# It leaves the marker's own `check` in place.
_CHECK = '# Run this cell first.\n_ = globals().setdefault("check", lambda *_: print({!r}))'


def hand_out(path: Path, names: list[str], target: Path, language: str) -> None:
    """`names` has the exercise of each check, or "" for a second check of one."""
    notebook = cells.parse(path.read_bytes())
    numbered = dict(enumerate(notebook["cells"], start=1))
    code = _Code({n: c for n, c in numbered.items() if cells.is_code(c)}, names, path.parent)
    faults = [code.fault(n) if n in code.cells else _hidden(n, c) for n, c in numbered.items()]
    if faults := list(filter(None, faults)):
        raise ValueError("\n".join(["nothing was written. Cells are counted from 1.", *faults]))

    kept = []
    for number, cell in numbered.items():
        source = code.source(number) if cells.is_code(cell) else _prose(cell, language)
        tags = sorted(cells.tags(cell) - _PRIVATE)
        if source.strip():
            kept.append(cell | {"source": source, "metadata": {"tags": tags} if tags else {}})
    if names:
        text = tr("Your teacher checks this answer. Keep this line under it.")
        first = {"cell_type": "code", "source": _CHECK.format(text), "metadata": {}}
        kept.insert(0 if 1 in code.cells else 1, cells.tagged(first, "stand-in"))
    for each in filter(cells.is_code, kept):
        each.update(outputs=[], execution_count=None)
    cells.give_ids(kept)
    metadata = {key: value for key, value in notebook["metadata"].items() if key == "kernelspec"}
    metadata[stamp.KEY] = stamp.Stamp.of(kept, path.name, solutions=False).to_json()
    content = cells.dump({"cells": kept, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})

    if target.exists() and not (target.is_file() and target.read_bytes() == content):
        raise ValueError(f"{target} exists, and is left as it is. Delete it, or name a new file.")
    target.parent.mkdir(parents=True, exist_ok=True)
    write_whole(target, content)
    lists: dict[str, list[str] | list[int]] = {
        "Left out": sorted(code.lost),
        "Cells whose code is handed out": code.kept,
        "Cells whose comments were left out, since they are not tagged given": [
            number for number in sorted(code.uncommented) if "#" in code.cells[number]["source"]
        ],
    }
    for what in filter(lists.get, lists):
        print(f"{what}: {', '.join(map(str, lists[what]))}")
    print(f"Read it through before you hand it out: {target}")


def placeholder(language: str) -> str:
    def tr(text: str) -> str:
        return catalogue(language).get(text, text)

    return tr("*Double-click here, and write your answer.*")


def _prose(cell: Cell, language: str) -> str:
    if cells.tags(cell) & _PRIVATE:
        return ""
    if "written-answer" in cells.tags(cell):  # any part of it may be a model answer
        return placeholder(language)
    return cell["source"]


def _hidden(number: int, cell: Cell) -> str:
    is_settled = cells.tags(cell) & {*_PRIVATE, "given", "hints", "written-answer"}
    found = not is_settled and _HIDING.search(cell["source"])
    return _ASK.format(number, f", since it has {found[0]}") if found else ""


class _Code:
    """What becomes of the code cells, each of which is known by its number."""

    def __init__(self, code: dict[int, Cell], names: list[str], folder: Path) -> None:
        self.cells, self._given = code, {n for n in code if "given" in cells.tags(code[n])}
        self._row = row = row_of((number, cell["source"]) for number, cell in code.items())
        checks = asked(row)
        answers = {check.variable for check in checks}
        secret = ({check.key for check in checks} - answers) | _CHECKER
        checking = {check.statement for check in checks}
        declaring = {s for s in row if (s.binds | s.reads) & secret and not s.is_import} - checking
        tagged = {number for number in code if cells.tags(code[number]) & _PRIVATE}
        blanks = {
            s for s in row if s.binds & answers and s.cell not in tagged and _is_blank(s.node)
        }
        solving = {s for s in row if s.binds & answers and s.cell not in self._given} - blanks

        # The lines that go in place of a statement.
        self._put: dict[Statement, list[str]] = {s: [] for s in declaring | checking}
        for s in row:
            if _is_private(s, folder, s.cell in self._given):
                self._put[s] = []
            elif isinstance(s.node, ast.ImportFrom) and s.binds & _CHECKER:
                rest = [each for each in s.node.names if each.name not in _CHECKER]
                self._put[s] = [ast.unparse(ast.ImportFrom(s.node.module, rest, 0))] if rest else []
        self._finishing = set[int]()  # the cells between a solution and its check
        self._put_blanks({c: name for c, name in zip(checks, names, strict=True) if name}, solving)

        self._private = ({s.cell for s in declaring | solving} - self._given) | tagged
        gone = {s for s in row if s.cell in self._private and not s.is_import} - blanks
        gone |= self._put.keys()
        self._shown = set(row) - gone
        self.kept = sorted({s.cell for s in self._shown - blanks if not s.is_import})
        # A comment beside a blank, or in a cell with no other code, may be the solution.
        self.uncommented = {s.cell for s in blanks} | (code.keys() - {*self.kept, *self._private})
        self.uncommented -= self._given
        self._used = {name for s in gone for name in s.reads} - answers
        self.lost = {name for s in gone for name in s.binds} - answers - _CHECKER
        self.lost -= {name for s in self._shown for name in s.binds}

    def _put_blanks(self, names: dict[Asked, str], solving: set[Statement]) -> None:
        starts: dict[str, int] = {}  # by variable: the place of its last check
        for check in names:
            variable, place = check.variable, self._row.index(check.statement)
            above, starts[variable] = self._row[starts.get(variable, 0) : place], place
            self._put[check.statement] += [f'check("{names[check]}", {variable or "..."})']
            bound = [s for s in above if variable in s.binds]
            if bound and solving.issuperset(bound):
                self._put.setdefault(bound[-1], []).insert(0, _blank(bound[-1].node, variable))
            if first := next((s for s in bound if s in solving), None):
                after = above[above.index(first) :]
                self._finishing |= {s.cell for s in after if variable in s.reads}

    def source(self, cell: int) -> str:
        own = [s for s in self._row if s.cell == cell]
        if cell in self._private | self.uncommented:
            parts = []
            for s in own:
                parts += [ast.unparse(s.node)] if s in self._shown else self._put.get(s, [])
            return "\n".join(f"\n{part}\n" if "\n" in part else part for part in parts).strip()
        if self._put.keys().isdisjoint(own):
            return self.cells[cell]["source"]
        lines = own[0].python.encode().splitlines(True)  # a node's columns count bytes
        for s in (s for s in reversed(own) if s in self._put):
            span = slice(s.node.lineno - 1, s.node.end_lineno)
            before = lines[span][0][: s.node.col_offset]
            after = lines[span][-1][s.node.end_col_offset :]
            lines[span] = [before + "\n".join(self._put[s]).encode() + after]
        return b"".join(lines).decode().strip()

    def fault(self, cell: int) -> str:
        own = [s for s in self._row if s.cell == cell]
        shown = [s for s in own if s in self._shown and not s.is_import]
        if needs := sorted(self.lost & {name for s in shown for name in s.reads}):
            return (
                f"Cell {cell} needs {', '.join(needs)}, which is left out. Tag this cell "
                "solution, or define that in a cell of its own with the tag given."
            )
        feeds = sorted(self._used & {name for s in shown for name in s.binds})
        is_unread = not own and re.search(r"(?m)^\s*[^#\s]", self.cells[cell]["source"])
        is_magic = any("run_cell_magic" in s.python for s in own)
        is_test = any(isinstance(s.node, ast.Assert) for s in shown)
        is_doubtful = is_unread or is_magic or is_test or feeds or cell in self._finishing
        if cell in self.uncommented and any(_may_solve(s.node) for s in shown):
            return _ASK.format(cell, ", since it has more than a blank")
        why = f", since a solution or a declaration uses {', '.join(feeds)}" if feeds else ""
        is_settled = cell in self._private | self._given
        return _ASK.format(cell, why) if is_doubtful and not is_settled else ""


def _is_private(statement: Statement, folder: Path, is_given: bool) -> bool:
    """True for an import of the teacher's own module, unless it is given and has no exercise."""
    match statement.node:
        case ast.Import([ast.alias(module), *_]) | ast.ImportFrom(str(module)):
            top = folder / module.partition(".")[0]
            files = (
                file for file in [top.with_suffix(".py"), *top.rglob("*.py")] if file.is_file()
            )
            declares = any(DECLARES.search(file.read_text(errors="replace")) for file in files)
            return lies_in(folder, module) and (declares or not is_given)
    return False


def _may_solve(node: ast.stmt) -> bool:
    """True for a function with more in it than three dots, and for code in quotes."""
    if isinstance(node, ast.FunctionDef):
        return len(node.body) > 1 + bool(ast.get_docstring(node)) or not _is_blank(node)
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_blank(node: ast.stmt) -> bool:
    last = node.body[-1] if isinstance(node, ast.FunctionDef) else node
    return getattr(getattr(last, "value", None), "value", None) is ...


def _blank(node: ast.stmt, name: str) -> str:
    if not isinstance(node, ast.FunctionDef):
        return f"{name} = ..."
    blank = copy.copy(node)
    docstring = node.body[:1] if ast.get_docstring(node) else []
    blank.body = [*docstring, ast.Return(ast.Constant(...))]
    blank.decorator_list = []
    return ast.unparse(blank)
