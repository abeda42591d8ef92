"""Reading and writing a notebook as plain JSON, and finding the calls of `check` in it."""

import ast
import json
import re
from itertools import count
from typing import Any, NamedTuple

Cell = dict[str, Any]
Notebook = dict[str, Any]

_CHECK = re.compile(
    r"""(?P<indent>^[ \t]*)?\bcheck\((?=\s*(?:name\s*=\s*)?(?P<quote>["']?)(?P<name>[\w.-]*))""",
    re.MULTILINE,
)


class Check(NamedTuple):
    """A `check(` in a text, which need not be valid Python."""

    name: str  # of the exercise, or of the variable that holds it
    is_quoted: bool  # and so the exercise's own name
    indent: str | None  # None unless the call is the first thing on its line


def parse(content: bytes) -> Notebook:
    """The notebook, with each cell's source as one string. Raises ValueError if it is none.

    A source or metadata that is missing or null is empty, and a cell of no type is raw.
    """
    try:
        notebook = json.loads(content)
        notebook["metadata"] = dict(notebook.get("metadata") or {})
        notebook["cells"] = list(notebook["cells"])
        for cell in notebook["cells"]:
            cell["cell_type"] = str(cell.get("cell_type") or "raw")
            cell["source"] = "".join(cell.get("source") or "")
            cell["metadata"] = dict(cell.get("metadata") or {})
            " ".join([*tags(cell), *(cell.get("attachments") or {}).keys()])  # all must be text
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("not a notebook") from error
    return notebook


def dump(notebook: Notebook) -> bytes:
    """Laid out as Jupyter saves it."""
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, ensure_ascii=False, sort_keys=True)
    return (text + "\n").encode("utf-8", "backslashreplace")  # half an emoji stays a JSON escape


def tags(cell: Cell) -> set[str]:
    return set(map(str, cell["metadata"].get("tags") or []))


def tagged(cell: Cell, tag: str) -> Cell:
    return cell | {"metadata": cell["metadata"] | {"tags": sorted(tags(cell) | {tag})}}


def is_code(cell: Cell) -> bool:
    return cell["cell_type"] == "code"


def checks(text: str) -> list[Check]:
    """Every `check(` in a text, even in a comment. A `gradient_check(` is none."""
    return [Check(c["name"], bool(c["quote"]), c["indent"]) for c in _CHECK.finditer(text)]


def checked(cell: Cell) -> list[str]:
    """The exercises that a cell checks, by their names or by the variables that hold them."""
    code = re.sub("#.*", "", cell["source"]) if is_code(cell) else ""
    return [check.name for check in checks(code) if check.name]


def check_arguments(call: ast.Call) -> tuple[ast.expr, ast.expr] | None:
    """The exercise and the answer, if this is a call of `check` that has both."""
    named = {word.arg: word.value for word in call.keywords}
    given = [*call.args, *(named[key] for key in ("name", "answer") if key in named)]
    match call.func, given:
        case ast.Name(id="check") | ast.Attribute(attr="check"), [exercise, answer]:
            return exercise, answer
    return None


def give_ids(cells: list[Cell]) -> None:
    """Give an id to each cell whose own is missing, invalid or an earlier cell's."""
    given = [str(cell.get("id") or "") for cell in cells]
    spare = (name for number in count() if (name := f"cell-{number}") not in given)
    for i, (cell, name) in enumerate(zip(cells, given, strict=True)):
        is_good = re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) and name not in given[:i]
        cell["id"] = name if is_good else next(spare)
