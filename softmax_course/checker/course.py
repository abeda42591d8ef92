"""Finds the exercises that come with the course, which are declared in its `exercises` folder."""

import importlib
import re
import sys
from functools import cache
from types import ModuleType

from softmax_course.checker.kinds import Exercise
from softmax_course.shipped import EXERCISES

Unit = int | str  # a lesson's number, or a problem set's name, such as "hw1"


@cache
def places() -> dict[Unit, list[list[Exercise]]]:
    """For each unit and each place in it: today's exercise, then any that it has replaced."""
    # Imported by its path, so that a reader's own exercises.py cannot take the folder's place.
    package = sys.modules["_course_exercises"] = ModuleType("_course_exercises")
    package.__path__ = [str(EXERCISES)]
    found: dict[Unit, list[list[Exercise]]] = {}
    for path in sorted(EXERCISES.glob("*.py")):
        if number := re.fullmatch(r"\w*?(\d+)", path.stem):
            module = importlib.import_module(f"{package.__name__}.{path.stem}")
            earlier = getattr(module, "REPLACED", {})
            unit = path.stem if path.stem == f"hw{number[1]}" else int(number[1])
            found.setdefault(unit, []).extend(
                [exercise, *earlier.get(exercise, [])] for exercise in module.EXERCISES
            )
    return {unit: found[unit] for unit in sorted(found, key=lambda unit: str(unit).zfill(2))}


def lessons() -> dict[Unit, list[Exercise]]:
    """Each lesson's and each problem set's exercises as they are today, in order."""
    return {unit: [place[0] for place in lesson] for unit, lesson in places().items()}


def by_name() -> dict[str, Exercise]:
    return {e.name: e for lesson in places().values() for place in lesson for e in place}


def lesson_of(exercise: Exercise) -> Unit | None:
    return next((n for n, lesson in places().items() if any(exercise in p for p in lesson)), None)
