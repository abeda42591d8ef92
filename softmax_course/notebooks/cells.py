"""Reading and writing a notebook as plain JSON, which is quick and repairs nothing unasked."""

import json
import re
from itertools import count
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]


def parse(content: bytes) -> Notebook:
    """The notebook, with each cell's source as one string. Raises ValueError if it is none."""
    try:
        notebook = json.loads(content)
        notebook["metadata"] = dict(notebook.get("metadata", {}))
        for cell in notebook["cells"]:
            cell.update(source="".join(cell["source"]), metadata=dict(cell.get("metadata", {})))
            if cell["cell_type"] not in ("code", "markdown", "raw"):
                raise ValueError(f"unknown type of cell: {cell['cell_type']}")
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
    return set(cell["metadata"].get("tags", []))


def tagged(cell: Cell, tag: str) -> Cell:
    return cell | {"metadata": cell["metadata"] | {"tags": sorted(tags(cell) | {tag})}}


def is_code(cell: Cell) -> bool:
    return cell["cell_type"] == "code"


def checked(cell: Cell) -> list[str]:
    """The exercises that a cell checks, by their names or by the variables that hold them."""
    pattern = r"""^[^#\n]*?\bcheck\(\s*(?:name\s*=\s*)?["']?([\w.-]+)"""
    return re.findall(pattern, cell["source"], re.MULTILINE) if is_code(cell) else []


def give_ids(cells: list[Cell]) -> None:
    """Give an id to each cell whose own is missing, invalid or an earlier cell's."""
    given = [str(cell.get("id") or "") for cell in cells]
    spare = (name for number in count() if (name := f"cell-{number}") not in given)
    for i, (cell, name) in enumerate(zip(cells, given, strict=True)):
        is_good = re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) and name not in given[:i]
        cell["id"] = name if is_good else next(spare)
