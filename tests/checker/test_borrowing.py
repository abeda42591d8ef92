"""`without` refuses the ready-made function under any name, and never a learner's namesake."""

import nbformat
import pytest
from scipy import special

from helpers import model, training
from helpers.exercises import Case, Code, check
from softmax_course.checker import borrowing, course
from tests.checker.kernel import notebook, run
from tools import lessons

GIVEN = "def softmax(o):\n    return np.exp(o) / np.exp(o).sum()"
OWN = "def softmax(o):\n    exps = np.exp(o)\n    return exps / exps.sum()"
CALLS = "def mine(o):\n    return softmax(o)"
DECLARES = "shares = Code('shares', 'Shares', lambda o: right(o), cases, without=['softmax'])"
CASES = [Case([1.0, 2.0])]


def verdict(exercise, answer):
    feedback = check(exercise, answer)
    return feedback.mistake or feedback.status


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([CALLS], "borrowed"),
        (["mine = softmax"], "borrowed"),
        (["other = softmax", OWN, "def mine(o):\n    return other(o)"], "borrowed"),
        (["def inner(o):\n    return softmax(o)", "mine = lambda o: inner(o)"], "borrowed"),
        (["mine = special.softmax"], "borrowed"),
        ([OWN, CALLS], "correct"),
        ([OWN, "mine = softmax"], "correct"),
        (["def mine(o):\n    return np.exp(log_softmax(o))"], "correct"),
    ],
)
def test_a_function_of_the_course_or_a_library(cells, expected):
    exercise = Code("shares", "Shares", model.softmax, CASES, without=["softmax"])
    assert verdict(exercise, notebook(*cells, special=special)) == expected


@pytest.mark.parametrize(
    ("cells", "expected"), [([], "borrowed"), ([GIVEN], "borrowed"), ([OWN], "correct")]
)
def test_a_function_that_a_teacher_defines_above_the_exercise(cells, expected):
    names = run(GIVEN, DECLARES, *cells, CALLS, Code=Code, cases=CASES, right=model.softmax)
    assert verdict(names["shares"], names["mine"]) == expected


@pytest.mark.parametrize("unit", [3, "hw1"])
def test_a_function_that_the_lesson_defines_in_a_cell(unit, tmp_path, monkeypatch):
    exercise = Code("shares", "Shares", model.softmax, CASES, without=["softmax"])
    translated = GIVEN.replace(":\n", ':\n    "份额"\n')
    answered = OWN + '\ncheck("shares", softmax)'
    for folder, source in [(tmp_path, GIVEN), (tmp_path / "zh", translated)]:
        cells = [nbformat.v4.new_code_cell(text) for text in ("%time 1", source, answered)]
        folder.mkdir(exist_ok=True)
        path = folder / ("03_shares.ipynb" if unit == 3 else "hw1.ipynb")
        lessons.write(nbformat.v4.new_notebook(cells=cells), path)
    monkeypatch.setattr(course, "lessons", lambda: {unit: [exercise]})
    monkeypatch.setattr(borrowing, "NOTEBOOKS", tmp_path)
    monkeypatch.setattr(borrowing, "_defined_in", borrowing._defined_in.__wrapped__)
    verdicts = [verdict("shares", notebook(source, CALLS)) for source in (GIVEN, translated, OWN)]
    assert verdicts == ["borrowed", "borrowed", "correct"]


def test_every_name_in_without_is_a_function_that_the_course_has():
    for unit, exercises in course.lessons().items():
        for exercise in (e for e in exercises if isinstance(e, Code) and e.without):
            defined = [code.co_name for code in borrowing._defined_in(unit)]
            assert set(exercise.without) <= {*defined, *vars(model), *vars(training)}, exercise.name
