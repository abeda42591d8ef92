"""Tell whether an answer leaves the work to a function that the course or the teacher wrote."""

import gc
from collections.abc import Sequence
from types import CodeType, FunctionType

from softmax_course.checker.borrowing import IsGiven, first_given, forbidden
from softmax_course.checker.kinds import Case, Code
from softmax_course.checker.running import attempt, result
from softmax_course.checker.values import same
from softmax_course.language import tr


def borrowed(
    is_given: IsGiven, own_version: str, exercise: Code, called: Sequence[CodeType]
) -> str:
    """Why a right answer that made these calls earns no mark, if it does not.

    Besides what the exercise forbids, it may not call the lesson's own version, or a given function
    that is a right answer by itself. A building block, such as log_softmax in a loss, is neither.
    """
    if text := forbidden(exercise, called, is_given):
        return text
    name = first_given([own_version], called, is_given) or _solver(exercise, called, is_given)
    if name == "<lambda>":
        return from_declaration()
    text = tr("The result comes from {}, which was given to you. The task is to write your own.")
    return text.format(name) if name else ""


def from_declaration() -> str:
    return tr(
        "The answer is taken from the declaration of the exercise. The task is to work it out."
    )


def _solver(exercise: Code, called: Sequence[CodeType], is_given: IsGiven) -> str:
    given = list(filter(is_given, called))
    passed = [a for case in exercise.cases for a in case.arguments if isinstance(a, FunctionType)]
    for function in gc.get_referrers(*given) if given else ():
        if isinstance(function, FunctionType) and function not in passed:
            if all(_solves(function, exercise, case) for case in exercise.cases):
                return function.__name__
    return ""


def _solves(function: FunctionType, exercise: Code, case: Case) -> bool:
    wanted = result(exercise.reference, case.arguments)
    return same(attempt(function, case.arguments).value, wanted, case.within)
