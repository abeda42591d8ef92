"""Run the teacher's notebook for its exercise objects. Nothing of a student's takes part."""

import ast
import io
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from softmax_course.checker import course
from softmax_course.checker.kinds import Code, Exercise, Question
from softmax_course.checker.running import Stopped, refuse
from softmax_course.checker.trials import right_results
from softmax_course.notebooks.statements import Asked, Statement, asked, lies_in
from softmax_course.shipped import DRAWING


def exercises(row: list[Statement], folder: Path) -> dict[Asked, Exercise]:
    """Of each check. The notebook runs as far as the last that does not simply name its own."""
    found, failures, waiting = dict[Asked, Exercise](), list[str](), asked(row)
    with namespace() as names, _beside(folder), redirect_stdout(io.StringIO()):
        for statement in row:
            checks = [check for check in waiting if check.statement is statement]
            found |= {check: _exercise(check, names, failures) for check in checks}
            waiting = waiting[len(checks) :]
            if not checks and not all(isinstance(c.exercise, ast.Constant) for c in waiting):
                try:
                    statement.run(names)
                except (Exception, SystemExit, Stopped) as error:  # perhaps only a blank's use
                    failures.append(f"Cell {statement.cell} fails with {error!r}. ")
    return found


def distinct(exercises: dict[Asked, Exercise]) -> list[Asked]:
    """One check for each exercise: the first that shows where its answer goes."""
    found: dict[tuple[str, str], Asked] = {}
    for check, exercise in exercises.items():
        if isinstance(exercise, Code):
            right_results(exercise)  # a fault here is the teacher's, and must cost no marks
        first = found.setdefault((exercise.name, exercise.title), check)
        if check.variable and not first.variable:
            found[exercise.name, exercise.title] = check
    return list(found.values())


def _exercise(check: Asked, names: dict[str, Any], failures: list[str]) -> Exercise:
    expression = ast.unparse(check.exercise)
    try:
        found = eval(expression, names)
    except Exception as error:
        raise ValueError(f"{''.join(failures[:3])}{expression} fails with {error!r}.") from error
    found = course.by_name().get(found) if isinstance(found, str) else found
    if not isinstance(found, Code | Question):
        text = "is no Code, no Question and no name of one of the course's exercises"
        raise ValueError(f"It checks {expression}, which {text}.")
    return found


@contextmanager
def _beside(folder: Path) -> Iterator[None]:
    """Import from the teacher's folder, and forget it after: a student's file may be a namesake."""
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        with chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode
        for name in set(sys.modules) - before:
            if lies_in(folder, name):
                del sys.modules[name]


class _Nothing:
    """Stands for a figure, a widget or IPython: whatever is done with it, nothing happens."""

    def __init__(self, *_: object, **__: object) -> None:
        """A class that inherits from it is made by this call, and is nothing too."""

    def __getattr__(self, name: str) -> "_Nothing":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: object, **__: object) -> "_Nothing":
        return self


@contextmanager
def namespace() -> Iterator[dict[str, Any]]:
    """The names that a notebook starts with. Meanwhile, the course draws nothing."""
    nothing: Any = _Nothing()
    unloaded = [name for name in DRAWING if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unloaded, nothing))
    names = {name: partial(refuse, name) for name in ("input", "breakpoint", "exit", "quit")}
    try:
        yield names | {"__name__": "__main__", "display": nothing, "get_ipython": nothing}
    finally:
        for name in unloaded:
            del sys.modules[name]
