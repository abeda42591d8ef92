"""Hold the Chinese edition in step with the English one."""

import ast
import copy
import hashlib
import re
from collections.abc import Iterator

from nbformat import NotebookNode

from helpers.exercises import _EXERCISES
from helpers.exercises._checker import Question
from tools.lessons import ENGLISH, ROOT, read

# These take names and settings, which no reader sees.
_TAKE_NO_WORDS = {"check", "errstate", "set_language"}


def fingerprint(cell: NotebookNode) -> str:
    return hashlib.sha256(cell.source.encode("utf-8")).hexdigest()[:12]


def in_chinese(code: str) -> str:
    return code.replace('set_language("en")', 'set_language("zh")')


def carry_over(
    english: NotebookNode, chinese: NotebookNode | None, translated: bool
) -> NotebookNode:
    """The English lesson's code and structure, with the Chinese prose that has the same cell ids.

    A paragraph's `translates` is the fingerprint of the English that it was translated from. A new
    paragraph arrives in English with none. `translated` declares all the Chinese up to date.
    """
    prose = (
        {cell.id: cell for cell in chinese.cells if cell.cell_type == "markdown"} if chinese else {}
    )
    result = copy.deepcopy(english)
    for cell in result.cells:
        if cell.cell_type == "code":
            cell.source = in_chinese(cell.source)
        elif cell.id in prose:
            old = prose[cell.id]
            if translated and old.source != cell.source:
                cell.metadata["translates"] = fingerprint(cell)
            elif "translates" in old.metadata:
                cell.metadata["translates"] = old.metadata["translates"]
            cell.source = old.source
    return result


def out_of_date(english: NotebookNode, chinese: NotebookNode) -> list[NotebookNode]:
    """The English paragraphs that are new, or have changed since their translation."""
    stamps = {cell.id: cell.metadata.get("translates") for cell in chinese.cells}
    return [
        cell
        for cell in english.cells
        if cell.cell_type == "markdown" and stamps.get(cell.id) != fingerprint(cell)
    ]


def messages() -> list[str]:
    """All the English that reaches a reader through the catalogue, in order of appearance."""
    found: list[str] = []
    for path in sorted((ROOT / "helpers").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Name("tr"), [ast.Constant(str(text))]):
                    found.append(text)
    for exercise in _EXERCISES.values():
        found.append(exercise.title)
        found += [exercise.why] if isinstance(exercise, Question) else []
        found += [mistake.message for mistake in exercise.mistakes]
    for path in ENGLISH:
        for cell in read(path).cells:
            if cell.cell_type == "code":
                found += _words(ast.parse(cell.source))
    return list(dict.fromkeys(found))


def _words(node: ast.AST) -> Iterator[str]:
    """Every string in a lesson's code that holds a word, outside any {} slot."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in _TAKE_NO_WORDS:
            return
        case ast.Expr(ast.Constant()):  # a docstring
            return
        case ast.Constant(str(text)) if re.search("[A-Za-z]{2}", re.sub("{.*?}", "", text)):
            yield text
    for child in ast.iter_child_nodes(node):
        yield from _words(child)
