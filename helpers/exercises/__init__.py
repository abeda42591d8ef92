"""Checks a reader's answer and names the mistake. docs/exercises.md shows how to add one."""

import importlib
import pkgutil

from helpers.display import _Shown, table
from helpers.exercises._checker import Exercise, Feedback, judge
from helpers.language import tr

__all__ = ["Feedback", "check", "scoreboard"]

# Every module called _lessonNN declares the EXERCISES of lesson NN, in the lesson's order.
_LESSONS: dict[int, list[Exercise]] = {
    int(name.removeprefix("_lesson")): importlib.import_module(f"{__name__}.{name}").EXERCISES
    for _, name, _ in pkgutil.iter_modules(__path__)
    if name.startswith("_lesson")
}
_EXERCISES = {exercise.name: exercise for lesson in _LESSONS.values() for exercise in lesson}
_latest: dict[str, str] = {}


def check(name: str, answer: object) -> Feedback:
    """Judge `answer`, a function, a number or an option's letter, for the exercise `name`."""
    if name not in _EXERCISES:
        raise ValueError(f"There is no exercise {name!r}. The names are: {', '.join(_EXERCISES)}.")
    feedback = judge(_EXERCISES[name], answer)
    _latest[name] = feedback.status
    return feedback


def scoreboard(lesson: int) -> _Shown:
    """A table of the lesson's exercises, with the result of the latest check of each."""
    if lesson not in _LESSONS:
        raise ValueError(f"There is no lesson {lesson!r}. The lessons are {sorted(_LESSONS)}.")
    words = {
        "correct": tr("✓ done"),
        "wrong": tr("✗ not yet right"),
        "not attempted": tr("○ to do"),
    }
    rows = [
        (
            f"{lesson}.{number}  {tr(exercise.title)}",
            words[_latest.get(exercise.name, "not attempted")],
        )
        for number, exercise in enumerate(_LESSONS[lesson], start=1)
    ]
    return table([tr("exercise"), tr("state")], rows)
