"""A teacher's own exercises, written with the public names."""

import numpy as np
import pytest

from helpers.exercises import Case, Code, Mistake, Question, check, scoreboard
from tools.lessons import ROOT, snippets


def states(board):
    return [line.split(" | ")[1][0] for line in repr(board).splitlines()[1:]]


def test_the_examples_in_the_docs():
    names = {}
    for snippet in snippets((ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")):
        exec(snippet, names)
    margin, ties = names["margin"], names["ties"]
    assert check(margin, names["my_margin"]).status == "not attempted"
    assert check(margin, np.ptp).mistake == "whole_range"
    assert check(margin, lambda o: np.diff(np.sort(o))[-1]).status == "correct"
    assert check(ties, "a").mistake == "zero"
    assert states(scoreboard([margin, ties])) == ["✓", "✗"]


def test_an_exercise_with_one_of_the_courses_names_is_kept_apart():
    assert check(Question("broadcasting", "Mine", "A", "Yes."), "a").status == "correct"
    assert (
        states(scoreboard(["broadcasting"])) == ["○"]
        and check("broadcasting", "a").status == "wrong"
    )


@pytest.mark.parametrize(
    ("reference", "case", "given"),
    [
        (np.exp, Case([0.0, 1.0]), "[0, 1]"),
        (max, Case(2, 3), "2, 3"),
        (lambda x, power=2: x**power, Case(3), "x = 3"),
        (lambda *terms: sum(terms), Case(1, 2), "1, 2"),
        (lambda x: np.nansum(x), Case([1, np.nan]), "x = [1, nan]"),
        (lambda word: len(word), Case("<b>"), "word = '<b>'"),
    ],
)
def test_any_function_can_be_the_reference(reference, case, given):
    exercise = Code("mine", "Mine", reference, [case])
    assert check(exercise, reference).status == "correct"
    assert check(exercise, lambda *_: 77).message.splitlines()[1].endswith(given)


def test_a_constant_is_not_blamed_where_the_right_result_is_constant():
    exercise = Code("total", "Total", np.sum, [Case([0.5, 0.5]), Case([0.2, 0.8])])
    assert check(exercise, lambda p: 2 * p.sum()).mistake != "ignores_input"


def test_an_option_with_no_declared_mistake_is_told_no_falsehood():
    assert check(Question("q", "Q", "b", "Yes."), "c").message.startswith("That is not the right")


def test_a_teachers_text_stays_text():
    question = Question("q", "<i>", "b", "<b>Yes</b>", [Mistake("m", "x < y & <u>", "a")])
    pages = [check(question, letter)._repr_html_() for letter in "ab"]
    assert "x &lt; y &amp; &lt;u&gt;" in pages[0] and "&lt;b&gt;Yes" in pages[1]
    assert "&lt;i&gt;" in scoreboard([question])._repr_html_()


@pytest.mark.parametrize(
    ("declare", "cause"),
    [
        (lambda: Code("c", "C", 3, [Case(1)]), "reference must be a function"),
        (lambda: Code("c", "C", abs, []), "at least one Case"),
        (lambda: Code("c", "C", abs, [(1,)]), "at least one Case"),
        (lambda: Code("c", "C", abs, Case(1)), "at least one Case"),
        (lambda: Code("c", "C", abs, [Case(1)], [Mistake("m", "M", 2)]), "'m' needs a wrong func"),
        (lambda: Question("q", "Q", "softmax", "Yes."), "all letters or all numbers"),
        (lambda: Question("q", "Q", 2, "Yes.", [Mistake("m", "M", "a")]), "all letters or all"),
        (lambda: Question("q", "Q", "a", "Yes.", Mistake("m", "M", "b")), "list of Mistake"),
        (lambda: Case([[1], [2, 3]]), "rows must be of one length"),
        (lambda: Case(1, within=0.1), "relative, absolute"),
        (lambda: check(abs, "softmax"), "exercise first"),
        (lambda: check("margin", abs), "pass the Code or Question itself"),
        (lambda: scoreboard("03"), "no lesson '03'"),
    ],
)
def test_a_declaration_that_cannot_work_is_refused(declare, cause):
    with pytest.raises(ValueError, match=cause):
        declare()


@pytest.mark.parametrize("reference", [lambda x: 1 / (x - 2), lambda x: None if x == 2 else x])
def test_a_broken_reference_is_not_the_learners_fault(reference):
    with pytest.raises(ValueError, match="'mine' is at fault.*case 2"):
        check(Code("mine", "Mine", reference, [Case(1), Case(2)]), abs)
