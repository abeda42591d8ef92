"""The gettext catalogue of labels and messages, kept with Babel."""

import ast
import io
import re
from collections.abc import Iterator
from typing import IO, Any

from babel.messages import Catalog, extract, pofile
from jinja2.ext import babel_extract

from helpers.exercises import Question
from softmax_course.checker.course import by_name
from softmax_course.language import catalogue_file
from softmax_course.notebooks.cells import is_code, parse, tags
from tools.lessons import ROOT

SOURCE = catalogue_file("zh")

# These take names and settings, which no reader sees.
_TAKE_NO_WORDS = {"check", "errstate", "load_table", "scoreboard", "set_language", "with_suffix"}


def read() -> Catalog:
    with SOURCE.open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def template() -> Catalog:
    """All the English that reaches a reader through `tr`, with where each text is used."""
    found = Catalog()
    for folder, method in [
        ("helpers", ("**.py", _python)),
        ("notebooks", ("**.ipynb", _lesson)),
        ("softmax_course", ("**.py", _python)),
        ("softmax_course", ("**.html", babel_extract)),
        ("tools/site", ("**.py", _python)),
        ("tools/site", ("**.html", babel_extract)),
    ]:
        messages = extract.extract_from_dir(ROOT / folder, [method], keywords={"tr": None})  # type: ignore[list-item]
        for path, _, text, _, _ in messages:
            found.add(text, locations=[(f"{folder}/{path}", 0)])
    for name, exercise in by_name().items():
        found.add(exercise.title, auto_comments=[f"{name}: the title"])
        if isinstance(exercise, Question):
            found.add(exercise.why, auto_comments=[f"{name}: the right answer"])
        for mistake in exercise.mistakes:
            found.add(mistake.message, auto_comments=[f"{name}: {mistake.id}"])
    for message in found:
        message.flags.discard("python-format")  # a % here is a percentage
    return found


def update() -> None:
    """Add new English, drop what is unused, and list what is left to translate."""
    catalogue = read()
    catalogue.update(template(), update_creation_date=False)
    text = io.BytesIO()
    pofile.write_po(text, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    SOURCE.write_bytes(text.getvalue())
    for message in catalogue:
        if message.id and (message.fuzzy or not message.string):  # fuzzy is Babel's guess
            print(f"to translate in {SOURCE.relative_to(ROOT)}: {message.id!a}")


def _python(file: IO[bytes], *_: object, **__: object) -> Iterator[tuple[int, str, str, list[str]]]:
    """Babel's own extraction method misses a `tr` in an f-string, before Python 3.12."""
    calls = (node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        match call:
            case ast.Call(ast.Name("tr") | ast.Attribute(attr="tr"), [ast.Constant(str(text))]):
                yield 0, "tr", text, []


def _lesson(
    file: IO[bytes], *_: object, **__: object
) -> Iterator[tuple[int, None, str, list[str]]]:
    """Babel's extraction method for a lesson, whose strings are bare: `helpers` calls `tr`."""
    for cell in filter(is_code, parse(file.read())["cells"]):
        if "parameters" not in tags(cell):  # which holds a reader's data, and no labels
            yield from ((0, None, text, []) for text in _words(ast.parse(cell["source"])))


def _words(node: Any) -> Iterator[str]:
    """Every string that holds a word, outside any {} slot."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in _TAKE_NO_WORDS:
            return
        case ast.Expr(ast.Constant()):  # a docstring
            return
        case ast.Constant(str(text)) if re.search("[A-Za-z]{2}", re.sub("{.*?}", "", text)):
            yield text
    for child in ast.iter_child_nodes(node):
        yield from _words(child)
