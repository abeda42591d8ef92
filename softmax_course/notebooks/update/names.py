"""Keeps a reader's code running when the lesson around it has moved, dropped or taken a name."""

import ast
import re
import symtable
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache

from softmax_course.notebooks.cells import Cell, is_code, tagged
from softmax_course.notebooks.update import notes
from softmax_course.notebooks.update.placing import Placed

MAY_FAIL = "raises-exception"  # Jupyter's own tag: Run All goes on past an error in this cell


@dataclass(frozen=True)
class _Names:
    needs: set[str] = field(default_factory=set)
    defines: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    portable: dict[str, str] = field(default_factory=dict)  # the source of each def and import


def settle(
    placed: list[Placed], old: list[Cell], language: str, done: Counter[str]
) -> list[Placed]:
    """`placed`, arranged so that each of the reader's cells finds the names that it found in `old`.

    In order of preference: it waits for a name that now comes later; it gets the old definition of
    a function or an import; or it becomes text. An answer is never moved, nor turned into text.
    """
    result: list[Placed] = []
    queue = list(placed)
    while queue:
        item = queue.pop(0)
        if item.was is None or not is_code(item.cell):
            result.append(item)
            continue
        names, above = _names(item.cell), old[: item.was]
        now, then = _defined(p.cell for p in result), _defined(above)
        missing = (names.needs & then) - now
        if item.whose == "reader":
            providers = [_first_to_define(name, queue, item.was) for name in missing]
            if wait := max(providers, default=0):
                queue.insert(wait, item)
                continue
            taken = (names.defines - names.imports) & (now - then)
            if clash := {name for name in taken if _course_needs(name, queue)}:
                result.append(Placed(notes.note("clash", language, item.cell, names=clash)))
                done["as text"] += 1
                continue

        sources, lost = _rescue(missing, above, now)
        if lost and item.whose == "reader":
            result.append(Placed(notes.note("missing", language, item.cell, names=lost)))
            done["as text"] += 1
            continue
        if sources:
            source = notes.words("rescued", language) + "\n" + "\n\n\n".join(sources)
            rescued = {"cell_type": "code", "metadata": {"tags": [notes.NOTE]}, "source": source}
            result.append(Placed(tagged(rescued, MAY_FAIL)))
            done["rescued"] += 1
        if lost:
            result.append(Placed(notes.note("mend", language, names=lost)))
            done["to mend"] += 1
        # A name may also have kept its spelling and changed its meaning, which we cannot see.
        if lost or item.whose == "reader" and _code(above) != _code(p.cell for p in result):
            item = replace(item, cell=tagged(item.cell, MAY_FAIL))
        result.append(item)
    return result


def _first_to_define(name: str, queue: list[Placed], was: int) -> int:
    """Counting from 1, or else 0. A cell that the reader had below this one is not waited for."""
    for position, item in enumerate(queue, start=1):
        if name in _names(item.cell).defines and (item.was is None or item.was < was):
            return position
    return 0


def _course_needs(name: str, queue: list[Placed]) -> bool:
    for item in queue:
        names = _names(item.cell)
        if name in names.defines | names.needs:
            return name in names.needs and item.whose == "course"
    return False


def _rescue(missing: set[str], above: list[Cell], now: set[str]) -> tuple[list[str], set[str]]:
    """The definitions of these names and of what they need, and the names that have none."""
    last = {name: i for i, cell in enumerate(above) for name in _names(cell).defines}
    found: dict[str, str | None] = {}
    wanted = set(missing)
    while wanted:
        name = wanted.pop()
        source = found[name] = _names(above[last[name]]).portable.get(name)
        wanted |= (_names_in(source or "").needs & last.keys()) - now - found.keys()
    in_order = sorted(found, key=lambda name: (last[name], name))
    return [s for name in in_order if (s := found[name])], {n for n in found if not found[n]}


def _code(cells: Iterable[Cell]) -> list[str]:
    return [cell["source"] for cell in cells if is_code(cell)]


def _defined(cells: Iterable[Cell]) -> set[str]:
    return {name for cell in cells for name in _names(cell).defines}


def _names(cell: Cell) -> _Names:
    return _names_in(cell["source"] if is_code(cell) else "")


@cache
def _names_in(source: str) -> _Names:
    source = re.sub(r"(?m)^([ \t]*)(%+[a-zA-Z]|!(?!=)).*", r"\1pass", source)  # IPython's commands
    try:
        with warnings.catch_warnings(action="ignore"):
            table, tree = symtable.symtable(source, "cell", "exec"), ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _Names()
    imports = {s.get_name() for s in table.get_symbols() if s.is_imported()}
    defines = imports | {s.get_name() for s in table.get_symbols() if s.is_assigned()}
    portable = {}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            first = min(part.lineno for part in [node, *node.decorator_list])
            portable[node.name] = "\n".join(source.split("\n")[first - 1 : node.end_lineno])
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for alias in list(node.names):
                node.names = [alias]
                portable[alias.asname or alias.name.partition(".")[0]] = ast.unparse(node)
    return _Names(_globals_read(table) - defines, defines, imports, portable)


def _globals_read(table: symtable.SymbolTable) -> set[str]:
    read = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return read.union(*map(_globals_read, table.get_children()))
