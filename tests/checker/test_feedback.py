"""Each option and each known mistake gets a message of its own, in both languages."""

from dataclasses import replace

import pytest

from helpers.exercises import Question, check
from helpers.language import set_language
from softmax_course.checker.course import by_name
from softmax_course.language import tr

QUESTIONS = [name for name, exercise in by_name().items() if isinstance(exercise, Question)]
both = pytest.mark.parametrize("language", ["en", pytest.param("zh", marks=pytest.mark.in_step)])


def code_exercises():
    """One whose mistakes are all those of earlier exercises is left to --full."""
    seen = set()
    for name, exercise in by_name().items():
        if name not in QUESTIONS:
            yield pytest.param(name, marks=[pytest.mark.full] * (set(exercise.mistakes) <= seen))
            seen |= set(exercise.mistakes)


@both
def test_no_two_mistakes_of_an_exercise_share_a_message(language):
    set_language(language)
    for name, exercise in by_name().items():
        english = {(mistake.id, mistake.message) for mistake in exercise.mistakes}
        english |= {("", exercise.why)} if name in QUESTIONS else set()
        said = {tr(text) for _, text in english}
        assert len(said) == len(english), name
        assert language == "en" or not said & {text for _, text in english}, name


@both
def test_each_answer_to_a_question_gets_its_own_message(language):
    set_language(language)
    for name in QUESTIONS:
        question = by_name()[name]
        feedback = check(name, question.right)
        assert (feedback.status, feedback.message) == ("correct", tr(question.why)), name
        for mistake in question.mistakes:
            feedback = check(name, mistake.example)
            assert (feedback.status, feedback.mistake) == ("wrong", mistake.id), name
            quoted = "“{}”" if not isinstance(question.right, str) else "{}"
            assert feedback.message.endswith(quoted.format(tr(mistake.message))), name


@pytest.mark.parametrize("name", list(code_exercises()))
def test_each_wrong_function_gets_its_own_message(name):
    exercise = replace(by_name()[name], starter=None)  # which may be one of the mistakes
    if name == "own_training":  # its last case is a real training run, which tests/homework makes
        exercise = replace(exercise, cases=exercise.cases[:-1])
    for mistake in exercise.mistakes:
        feedback = check(exercise, mistake.example)
        assert (feedback.status, feedback.mistake) == ("wrong", mistake.id)
        assert mistake.message in feedback.message


@pytest.mark.in_step
def test_a_wrong_function_is_told_in_chinese():
    set_language("zh")
    mistake = by_name()["row_shares"].mistakes[0]
    assert tr(mistake.message) in check("row_shares", mistake.example).message
