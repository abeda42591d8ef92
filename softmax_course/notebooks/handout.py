"""A handout must run, so it keeps the lesson's own code for each exercise, in an unreadable form.

That is against reading an answer by accident. It is no secret from someone who decodes it.
"""

import ast
import sys
from base64 import b64decode, b64encode
from collections.abc import Callable
from typing import Any

FILE_NAME = "<our version>"
_OPENING = """\
# Our version of the exercise, which later cells use. It is encoded, to give nothing away.
from helpers.exercises import our_version

"""


def encoded(source: str) -> str:
    """The cell with each function as a call of `our_version`. Its other lines stay."""
    try:
        functions = [s for s in ast.parse(source).body if isinstance(s, ast.FunctionDef)]
    except SyntaxError:  # such as a line of IPython's own
        return source
    lines = source.split("\n")
    for function in reversed(functions):
        start = min([function.lineno, *(line.lineno for line in function.decorator_list)]) - 1
        # It keeps its line numbers, by which the checker knows it for the lesson's function.
        text = "\n" * start + "\n".join(lines[start : function.end_lineno])
        call = f'{function.name} = our_version("{b64encode(text.encode()).decode()}")'
        lines[start : function.end_lineno] = [call]
    return _OPENING + "\n".join(lines) if functions else source


def our_version(text: str) -> Callable[..., Any]:
    """The function that a handout holds as `text`, defined among the notebook's own names."""
    defined: dict[str, Callable[..., Any]] = {}
    exec(compile(b64decode(text), FILE_NAME, "exec"), sys._getframe(1).f_globals, defined)
    (function,) = defined.values()
    return function
