"""What a notebook calls: `check` for one answer, and `scoreboard` for how far the reader is."""

from collections.abc import Hashable, Sequence
from pathlib import Path

from softmax_course.checker import course, progress
from softmax_course.checker.kinds import Code, Exercise, Question
from softmax_course.checker.verdict import Feedback, Retired, judge
from softmax_course.figures.text import Shown, table
from softmax_course.language import tr

_latest: dict[Exercise, str] = {}  # in this kernel


def check(name: str | Exercise, answer: object) -> Feedback:
    """Judge `answer`: a function, a number or an option's letter.

    `name` is the name of one of the course's exercises, or a `Code` or `Question` of your own.
    """
    if isinstance(name, str) and name in course.retired():
        text = tr(
            "This exercise is no longer in the course, so your answer was not checked. Run "
            "softmax-course --update in a terminal to get today's lesson. It keeps your work."
        )
        return Retired("not attempted", None, text)
    exercise = _find(name)
    feedback = judge(exercise, answer)
    _latest[exercise] = feedback.status
    if notebook := _notebook_of(exercise):
        progress.record(notebook, _key(exercise), feedback.status)
    return feedback


def scoreboard(lesson: int | str | Sequence[str | Exercise] | None = None) -> Shown:
    """The latest result of each exercise in a lesson, a problem set such as "hw1", or a list.

    With no argument, a row for each lesson.
    """
    words = {
        "correct": tr("✓ done"),
        "wrong": tr("✗ not yet right"),
        "not attempted": tr("○ to do"),
    }
    if lesson is None:
        rows = []
        for number in [unit for unit in course.lessons() if isinstance(unit, int)]:
            states = [state for _, state in _lesson(number)]
            marks = " ".join(words[state][0] for state in states)
            rows.append((f"{number:02}", f"{states.count('correct')} / {len(states)}", marks))
        return table([tr("lesson"), tr("done"), tr("exercises")], rows)
    if isinstance(lesson, list | tuple):
        exercises = enumerate(map(_find, lesson), start=1)
        listed = [
            (f"{i}  {tr(e.title)}", _state(e, _states(_notebook_of(e)))) for i, e in exercises
        ]
    elif not isinstance(lesson, Hashable) or lesson not in course.lessons():
        known = list(course.lessons())
        raise ValueError(f"There is no lesson {lesson!r}. Pass one of {known}, or a list.")
    else:
        listed = _lesson(lesson)
    return table([tr("exercise"), tr("state")], [(title, words[state]) for title, state in listed])


def _lesson(unit: course.Unit) -> list[tuple[str, str]]:
    """The title and state of each exercise that the reader's own copy of this unit has."""
    exercises = course.lessons()[unit]
    asked, states = exercises, _states(progress.lesson_file(unit))
    for notebook in filter(None, [progress.lesson_file(unit), progress.running_notebook()]):
        names = progress.saved_verdicts(notebook)
        if its_own := [exercise for exercise in exercises if exercise.name in names]:
            asked, states = its_own, progress.states(notebook)
    # A set numbers its written questions too, so a place in this list is not a problem's number.
    label = "{title}" if isinstance(unit, str) else "{unit}.{i}  {title}"
    return [
        (label.format(unit=unit, i=i, title=tr(exercise.title)), _state(exercise, states))
        for i, exercise in enumerate(exercises, start=1)
        if exercise in asked
    ]


def _notebook_of(exercise: Exercise) -> Path | None:
    unit = course.lesson_of(exercise)
    return progress.running_notebook() or (None if unit is None else progress.lesson_file(unit))


def _states(notebook: Path | None) -> dict[str, str]:
    return progress.states(notebook) if notebook else {}


def _state(exercise: Exercise, remembered: dict[str, str]) -> str:
    return _latest.get(exercise) or remembered.get(_key(exercise), "not attempted")


def _key(exercise: Exercise) -> str:
    """A teacher's exercise may have the same name as one of ours."""
    return exercise.name if course.lesson_of(exercise) is not None else f"own:{exercise.name}"


def _find(exercise: object) -> Exercise:
    if isinstance(exercise, Code | Question):
        return exercise
    known = course.by_name()
    if not isinstance(exercise, str):
        raise ValueError("Give the exercise first, as a name, Code or Question, then the answer.")
    if exercise not in known:
        raise ValueError(
            f"There is no exercise {exercise!r}. For one of your own, pass the Code or Question "
            f"itself. The course's names are: {', '.join(known)}."
        )
    return known[exercise]
