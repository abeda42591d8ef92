"""Make the assignment's own exercise objects. Nothing that a student hands in takes part."""

import io
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Any

from softmax_course.checker import course
from softmax_course.checker.kinds import Code, Exercise, Question
from softmax_course.marking._job import Declaration


def declared(declaration: Declaration) -> Exercise:
    names: dict[str, Any] = {"__name__": "__main__"}
    with (
        _beside(declaration.folder) if declaration.folder else nullcontext(),
        redirect_stdout(io.StringIO()),
    ):
        for step in declaration.steps:
            if step.error:
                raise ValueError(f"Cell {step.cell} has a {step.error}")
            try:
                step.run(names)
            except Exception as error:
                raise ValueError(f"Cell {step.cell} fails with {error!r}.") from error
        try:
            found = eval(declaration.expression, names)
        except Exception as error:
            raise ValueError(f"{declaration.expression} fails with {error!r}.") from error
    found = course.by_name().get(found) if isinstance(found, str) else found
    if not isinstance(found, Code | Question):
        raise ValueError(
            f"It checks {declaration.expression}, which is no Code, no Question and no name of "
            "one of the course's exercises."
        )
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
            place = folder / name.partition(".")[0]
            if place.with_suffix(".py").is_file() or (place.is_dir() and place.name != "helpers"):
                del sys.modules[name]
