"""Tell whether an answer calls a ready-made function. A learner's namesake of one is their own."""

import ast
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache, partial
from types import CodeType

from softmax_course.checker import course
from softmax_course.checker.kinds import Code
from softmax_course.checker.running import is_library
from softmax_course.language import tr
from softmax_course.notebooks import cells
from softmax_course.shipped import NOTEBOOKS

IsGiven = Callable[[CodeType], bool]


def first_given(names: Collection[str], called: Sequence[CodeType], is_given: IsGiven) -> str:
    """The name of the first call that is to the given function of one of these names, if any."""
    return next((code.co_name for code in called if code.co_name in names and is_given(code)), "")


def forbidden(exercise: Code, called: Sequence[CodeType], is_given: IsGiven | None = None) -> str:
    """What to say if one of the calls is to a function that the exercise must be done without.

    That is a library's, or one that came with the notebook. The marker has its own `is_given`,
    since it knows which cells were handed out.
    """
    came_with = is_given or partial(_came_with, exercise)
    name = first_given(
        exercise.without, called, lambda c: is_library(c.co_filename) or came_with(c)
    )
    text = tr("The results are right, but they come from {}. Write it without that.")
    return text.format(name) if name else ""


def _came_with(exercise: Code, code: CodeType) -> bool:
    """Code objects are equal if one definition made them, in any kernel and any run of its cell."""
    unit = course.lesson_of(exercise)
    return code in (exercise._meant if unit is None else _defined_in(unit))


@cache
def _defined_in(unit: course.Unit) -> list[CodeType]:
    """The functions that each edition of a lesson or a problem set defines, outside its blanks."""
    found: list[CodeType] = []
    for path in NOTEBOOKS.rglob(f"{unit:02}_*.ipynb" if isinstance(unit, int) else f"{unit}.ipynb"):
        for cell in cells.parse(path.read_bytes())["cells"]:
            if cells.is_code(cell) and not cells.checked(cell):
                with suppress(SyntaxError):  # such as a line of IPython's own
                    # In a copy for Colab, the cell is one line lower, under its title.
                    trees = [ast.parse(above + cell["source"]) for above in ("", "\n")]
                    for statement in trees[0].body + trees[1].body:  # one by one, as a kernel does
                        code = compile(ast.Module([statement], []), path, "exec")
                        found += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return found
