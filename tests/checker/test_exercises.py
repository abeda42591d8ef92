import ast
import importlib
import math
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy import special

from helpers import model
from helpers.exercises import Case, Code, check
from helpers.model import log_softmax, one_hot, softmax
from softmax_course.checker.course import by_name, lesson_of, lessons, retired
from tests.checker.kernel import notebook
from tools.lessons import ENGLISH, HOMEWORK, ROOT, unit

EXERCISES = by_name()
# One of each set of exercises that share their cases.
CODE = list({id(e.cases): name for name, e in EXERCISES.items() if isinstance(e, Code)}.values())


def test_no_two_exercises_share_a_name():
    assert len(EXERCISES) == sum(map(len, lessons().values()))
    assert not set(EXERCISES) & set(retired())


def test_each_file_of_exercises_is_a_notebooks_and_lessons_come_first():
    assert list(lessons()) == [unit(path) for path in ENGLISH + HOMEWORK if unit(path) in lessons()]
    assert {0, "hw1"} <= set(lessons()) and lesson_of(EXERCISES["softmax"]) == 3


def test_the_courses_exercises_use_only_what_any_teacher_has():
    for path in (ROOT / "exercises").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("helpers"):
                assert node.module in ("helpers.datasets", "helpers.exercises", "helpers.model"), (
                    path.name
                )
                public = importlib.import_module(node.module).__all__
                assert {alias.name for alias in node.names} <= set(public), path.name


def looped_softmax(logits):
    if logits.ndim == 2:
        return [looped_softmax(row) for row in logits]
    exps = [math.exp(x - max(logits)) for x in logits]
    return [e / sum(exps) for e in exps]


def f32(array):
    return np.asarray(array, np.float32)


def rows(y):
    return np.arange(len(y))


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("softmax", looped_softmax),
        ("softmax", lambda o: special.softmax(f32(o), axis=-1)),
        ("softmax", lambda o: np.exp(f32(o) - special.logsumexp(f32(o), -1, keepdims=True))),
        ("softmax", lambda o: 1 / np.exp(o[..., None, :] - o[..., None]).sum(-1)),
        ("one_hot", lambda y, K: [[int(k == label) for k in range(K)] for label in y]),
        ("one_hot", lambda y, K: y[:, None] == np.arange(K)),
        ("cross_entropy", lambda o, y: (special.logsumexp(f32(o), 1) - f32(o)[rows(y), y]).mean()),
        ("cross_entropy", lambda o, y: -(one_hot(y, o.shape[1]) * log_softmax(o)).sum() / len(y)),
        (
            "gradients",
            lambda X, y, W, b: [g.tolist() for g in model.gradients(f32(X), y, f32(W), f32(b))],
        ),
        (
            "accuracy",
            lambda o, y: sum(np.argmax(r) == k for r, k in zip(o, y, strict=True)) / len(y),
        ),
        (
            "cut_into_batches",
            lambda a, size: (list(a[i : i + size]) for i in range(0, len(a), size)),
        ),
        ("broadcasting", " (B) "),
        ("code_distance", 1.41),
        ("logit_gradient", (0.7, -0.8, 0.1)),
    ],
)
def test_a_right_answer_passes_however_it_is_written(name, answer):
    assert check(name, answer).status == "correct"


def errors(X, y, W, b):
    return softmax(X @ W + b) - one_hot(y, len(b))


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("softmax", lambda o: np.exp(o) / np.exp(o).sum(0), "wrong_axis"),
        ("softmax", lambda o: softmax(np.clip(o, -30, 30)), "clipped"),
        ("softmax", lambda o: softmax(o).clip(1e-12), "clipped"),
        ("softmax", lambda o: softmax(o) / (1 + 1e-12), "epsilon"),
        ("softmax", lambda o: special.softmax(o, axis=1), "batch_only"),
        ("softmax", lambda o: softmax(o).T, "transposed"),
        ("softmax", lambda o: None if softmax(o).any() else 0, "missing_return"),
        (
            "cross_entropy",
            lambda o, y: -np.log(softmax(o)[rows(y), y].clip(1e-7)).mean(),
            "clipped",
        ),
        ("cross_entropy", lambda o, y: -log_softmax(o)[rows(y), y].sum(), "sum_for_mean"),
        (
            "gradients",
            lambda X, *rest: (X.T @ errors(X, *rest) / len(X), errors(X, *rest).sum(0)),
            "sum_for_mean",
        ),
        ("gradients", lambda X, y, W, b: model.gradients(X, y, W, 0 * b), "no_bias"),
        ("gradients", lambda *a: model.gradients(*a)[0], "missing_part"),
        ("accuracy", lambda o, y: round(model.accuracy(o, y), 2), "rounded"),
        ("one_hot", notebook("def mine(y, K):\n    return np.eye(10)[y]"), "hard_coded"),
    ],
)
def test_other_forms_of_a_mistake_are_named(name, answer, mistake):
    assert check(name, answer).mistake == mistake


def test_feedback_shows_the_input_and_both_values():
    lines = check("row_shares", lambda A: A / A.sum(axis=1)).message.splitlines()
    assert lines[1:] == [
        "input:    A = [[1, 3], [2, 8]]",
        "yours:    [[0.25, 0.3], [0.5, 0.8]]",
        "expected: [[0.25, 0.75], [0.2, 0.8]]",
    ]


def unwritten(*_):
    raise NotImplementedError


def only_pass(*_):
    pass


@pytest.mark.parametrize("blank", [None, ..., "", unwritten, only_pass, lambda *_: (..., ...)])
def test_a_blank_is_not_attempted(blank):
    assert check("gradients", blank).status == "not attempted"


class Unprintable:
    def __repr__(self):
        raise RuntimeError

    def __array__(self, *_, **__):
        raise RuntimeError


def wrecker(*arguments):
    np.seterr(all="raise")
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            argument[...] = 0
    return "done"


NONSENSE = [
    wrecker,
    42,
    lambda *_: 1 / 0,
    lambda *_: sys.exit(),
    lambda *_: Unprintable(),
    lambda *_: {"a": 1},
    lambda *_: [[1], [2, 3]],
    lambda *_: np.full((2, 2), np.nan),
    lambda *_: iter(int, 1),
    lambda: 0,
]


@pytest.mark.parametrize(
    "name",
    ["row_shares", "mend_split"] + [pytest.param(name, marks=pytest.mark.full) for name in CODE],
)
def test_nonsense_gets_feedback_and_breaks_no_later_check(name):
    before, exercise = (np.geterr(), sys.gettrace()), EXERCISES[name]
    if isinstance(lesson_of(exercise), str):  # the problem sets' cases are many, and slow to run
        exercise = replace(exercise, cases=exercise.cases[:1])
    for answer in NONSENSE:
        feedback = check(exercise, answer)
        assert feedback.status == "wrong" and len(feedback._repr_html_()) < 2500
    assert (np.geterr(), sys.gettrace()) == before
    assert check(replace(exercise, without=()), exercise.reference).status == "correct"


def test_an_endless_loop_is_stopped(monkeypatch):
    monkeypatch.setattr("softmax_course.checker.running._SECONDS", 1)

    def stuck(_):
        while True:
            pass

    assert check("softmax", stuck).mistake == "endless_loop"


def test_a_right_answer_that_overwrites_its_input_is_told_so():
    def in_place(logits):
        logits -= logits.max(axis=-1, keepdims=True)
        return softmax(logits)

    assert check("softmax", in_place).mistake == "changes_input"


def test_the_readers_text_is_escaped():
    def shouts(_):
        raise ValueError("<script>alert(1)</script>")

    for feedback in (check("softmax", shouts), check("broadcasting", "<script>")):
        assert "<script>" in repr(feedback)
        assert (
            "<script>" not in feedback._repr_html_() and "&lt;script&gt;" in feedback._repr_html_()
        )


def test_a_function_to_mend_is_not_attempted_until_it_is_changed():
    exercise = Code("double", "Double", lambda x: 2 * x, [Case(3.0)], starter=lambda x: x + 2)
    answers = [lambda y: y + 2, lambda x: x - 2, lambda x: 2 + x, lambda x: x * 2]
    statuses = [check(exercise, answer).status for answer in answers]
    assert statuses == ["not attempted", "wrong", "wrong", "correct"]


@pytest.mark.parametrize("name", retired())
def test_a_retired_exercise_says_to_update(name):
    feedback = check(name, abs)
    assert feedback.status == "not attempted"
    for shown in (repr(feedback), feedback._repr_html_()):
        assert "Retired" in shown and "softmax-course --update" in shown


def test_an_unknown_name_is_refused():
    with pytest.raises(ValueError, match="no exercise 'sofmax'.*softmax"):
        check("sofmax", softmax)
