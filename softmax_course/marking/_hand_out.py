"""The students' copy of a private assignment. Where a cell may be part of a solution, it asks."""

import ast
import copy
import re
from pathlib import Path

from softmax_course.language import tr
from softmax_course.marking import _declarations, _notebook
from softmax_course.marking._notebook import Cell
from softmax_course.marking._statements import Statement
from softmax_course.notebooks import cells

_PRIVATE = {"solution", "seen", "own-version"}  # tags
_CHECKER = {"Case", "Code", "Mistake", "Question", "check", "scoreboard"}
_LABEL = re.compile(r"\*\*[^*]+\*\*[:： ]*(\*[^*]+\*)? *|\*[^*]+\* *")  # a line in bold or italics
# It leaves the marker's own `check` in place.
_CHECK = (
    '# Run this cell first.\n_ = globals().setdefault("check", lambda name, answer: print({!r}))'
)


def students_copy(path: Path) -> tuple[bytes, list[str]]:
    """The notebook, and what the teacher should know of it."""
    notebook, read = cells.parse(path.read_bytes()), _notebook.read(path.read_bytes())
    code, kept = _Code([c for c in read if c.is_code and c.source.strip()], path.parent), []
    if faults := list(filter(None, map(code.fault, code.cells))):
        raise ValueError("\n".join(["nothing was written. Cells are counted from 1.", *faults]))
    for cell, stored in zip(read, notebook["cells"], strict=True):
        source = code.source(cell) if cell.is_code else "" if cell.tags & _PRIVATE else cell.source
        if "written-answer" in cell.tags:  # the label and the placeholder, and no model answer
            source = "\n\n".join([*filter(_LABEL.fullmatch, source.split("\n"))][:2])
        if source or "written-answer" in cell.tags:
            tags = sorted(cell.tags - _PRIVATE)
            kept.append(stored | {"source": source, "metadata": {"tags": tags} if tags else {}})
    if code.cells:
        text = tr("Your teacher checks this answer. Keep this line under it.")
        first = {"cell_type": "code", "source": _CHECK.format(text), "metadata": {}}
        kept.insert(0 if read[0].is_code else 1, cells.tagged(first, "stand-in"))
    for each in filter(cells.is_code, kept):
        each.update(outputs=[], execution_count=None)
    cells.give_ids(kept)
    metadata = {key: value for key, value in notebook["metadata"].items() if key == "kernelspec"}
    theirs = {"cells": kept, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    whole = [str(cell.number) for cell in code.cells if code.source(cell) == cell.source]
    lists = {"Left out": sorted(code.lost), "Code cells that are handed out as they are": whole}
    return cells.dump(theirs), [f"{what}: {', '.join(its)}" for what, its in lists.items() if its]


class _Code:
    def __init__(self, code: list[Cell], folder: Path) -> None:
        self.cells, self.row = code, _declarations.row_of(code)
        row, asked = self.row, _declarations.asked(self.row, folder)
        answers = {check.variable for check in asked}
        secret = {check.key for check in asked} - answers | _CHECKER
        declaring = {s for s in row if (s.binds | s.reads) & secret and not s.is_import}
        blanks = {s for s in row if s.binds & answers and _is_blank(s.node)}
        solving = {s for s in row if s.binds & answers and "given" not in s.cell.tags} - blanks

        self.put: dict[Statement, list[str]] = {s: [] for s in declaring}  # in a statement's place
        for s in row:
            if _is_own(s, folder) and ("given" not in s.cell.tags or not s.binds - secret):
                self.put[s] = []
            elif isinstance(s.node, ast.ImportFrom) and s.binds & _CHECKER:
                others = [each for each in s.node.names if each.name not in _CHECKER]
                self.put[s] = [ast.unparse(ast.ImportFrom(s.node.module, others, 0))] * bool(others)
        self.finishing, starts = set[Cell](), dict[str, int]()  # cells between answer and check
        ranked = sorted(asked, key=lambda check: (bool(check.variable), -check.place))
        for check in sorted({c.exercise.name: c for c in ranked}.values(), key=lambda c: c.place):
            name, above = check.variable, row[starts.get(check.variable, 0) : check.place]
            starts[name], bound = check.place, [s for s in above if name in s.binds]
            self.put[row[check.place]] += [f'check("{check.exercise.name}", {name or "..."})']
            if bound and solving.issuperset(bound):
                self.put[bound[-1]] = [_blank(bound[-1].node, name), *self.put.get(bound[-1], [])]
            for first in [s for s in bound if s in solving][:1]:
                self.finishing |= {s.cell for s in above[above.index(first) :] if name in s.reads}

        telling = declaring - {row[check.place] for check in asked} | solving
        self.private = {s.cell for s in telling if "given" not in s.cell.tags}
        self.private |= {cell for cell in code if cell.tags & _PRIVATE}
        gone = {s for s in row if s.cell in self.private and not s.is_import} - blanks
        gone |= self.put.keys()
        self.shown = set(row) - gone
        self.used = {name for s in gone for name in s.reads} - answers
        self.lost = {name for s in gone for name in s.binds} - answers - _CHECKER
        self.lost -= {name for s in self.shown for name in s.binds}

    def source(self, cell: Cell) -> str:
        own = [s for s in self.row if s.cell is cell]
        if cell in self.private:  # its comments go too
            parts = [p for s in own for p in self.put.get(s, [_text(s)] * (s in self.shown))]
            spaced = (f"\n{part}\n" if "\n" in part else part for part in parts)
            return "\n".join(spaced).strip()
        text = own[0].python if self.put.keys() & own else cell.source
        for s in (s for s in own if s in self.put):
            text = text.replace(_text(s), "\n".join(self.put[s]), 1).strip()
        return text

    def fault(self, cell: Cell) -> str:
        own = [s for s in self.row if s.cell is cell]
        shown = [s for s in own if s in self.shown and not s.is_import]
        if needs := sorted(self.lost & {name for s in shown for name in s.reads}):
            return (
                f"Cell {cell.number} needs {', '.join(needs)}, which is left out. Tag this cell "
                "solution, or define that in a cell of its own with the tag given."
            )
        feeds = sorted(self.used & {name for s in shown for name in s.binds})
        is_read = own or not re.search(r"(?m)^\s*[^#\s]", cell.source)
        is_doubtful = not is_read or any("run_cell_magic" in s.python for s in own)
        is_doubtful |= bool(feeds) or cell in self.finishing
        if not is_doubtful or cell in self.private or "given" in cell.tags:
            return ""
        why = f", since a solution or a declaration uses {', '.join(feeds)}" * bool(feeds)
        return (
            f"Cell {cell.number} may give an answer away{why}. Tag it given to hand it out, or "
            "solution to leave it out."
        )


def _is_own(statement: Statement, folder: Path) -> bool:
    """True for an import of a module that lies beside the notebook."""
    match statement.node:
        case ast.Import([ast.alias(module), *_]) | ast.ImportFrom(str(module)):
            top = folder / module.partition(".")[0]
            return top.with_suffix(".py").exists() or (top.is_dir() and top.name != "helpers")
    return False


def _is_blank(node: ast.stmt) -> bool:
    last = node.body[-1] if isinstance(node, ast.FunctionDef) else node
    return getattr(getattr(last, "value", None), "value", None) is ...


def _blank(node: ast.stmt, name: str) -> str:
    if not isinstance(node, ast.FunctionDef):
        return f"{name} = ..."
    blank = copy.copy(node)
    blank.body = [*node.body[: bool(ast.get_docstring(node))], ast.Return(ast.Constant(...))]
    blank.decorator_list = []
    return ast.unparse(blank)


def _text(statement: Statement) -> str:
    return ast.get_source_segment(statement.python, statement.node) or ""
