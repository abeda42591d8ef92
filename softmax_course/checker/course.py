"""Finds the exercises that come with the course, which are declared in its `exercises` folder."""

import importlib
import importlib.util
import re
import sys
from functools import cache
from types import ModuleType

from softmax_course.checker.kinds import Exercise
from softmax_course.shipped import EXERCISES

Unit = int | str  # a lesson's number, or a problem set's name, such as "hw1"


@cache
def lessons() -> dict[Unit, list[Exercise]]:
    """The list EXERCISES in lessonNN.py is lesson NN's, and in any other file a problem set's."""
    found: dict[Unit, list[Exercise]] = {}
    for path in sorted(EXERCISES.glob("[a-zA-Z]*.py")):
        module = importlib.import_module(f"{_package().__name__}.{path.stem}")
        if hasattr(module, "EXERCISES"):
            lesson = re.fullmatch(r"lesson(\d\d)", path.stem)
            found[int(lesson[1]) if lesson else path.stem] = module.EXERCISES
    return {unit: found[unit] for unit in sorted(found, key=lambda unit: isinstance(unit, str))}


def by_name() -> dict[str, Exercise]:
    return {exercise.name: exercise for lesson in lessons().values() for exercise in lesson}


def lesson_of(exercise: Exercise) -> Unit | None:
    return next((unit for unit, lesson in lessons().items() if exercise in lesson), None)


def retired() -> list[str]:
    """The names of exercises that the course no longer has."""
    return _package().RETIRED


@cache
def _package() -> ModuleType:
    """Imported by its path, so that a reader's own exercises.py cannot take the folder's place."""
    spec = importlib.util.spec_from_file_location("_course_exercises", EXERCISES / "__init__.py")
    assert spec and spec.loader
    package = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    return package
