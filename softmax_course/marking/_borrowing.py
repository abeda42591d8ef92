"""Tell whether an answer leaves the work to a function that the course or the teacher wrote."""

import gc
import sys
from collections.abc import Callable
from types import CodeType, FrameType, FunctionType
from typing import Any

from softmax_course.checker.kinds import Case, Code
from softmax_course.checker.running import attempt, is_library, result
from softmax_course.checker.values import same


def borrowed(
    exercise: Code, answer: Any, is_given: Callable[[CodeType], bool], own_version: str
) -> str | None:
    """The name of a given function that `answer` calls, and that is a right answer by itself.

    A building block, such as log_softmax in a cross-entropy, is not one.
    """
    called: set[CodeType] = set()
    depth = 0  # what the given code calls in turn is its own business

    def note(frame: FrameType, event: str, _: object) -> None:
        nonlocal depth
        if event in ("call", "return") and is_given(frame.f_code):
            if event == "call" and depth == 0:
                called.add(frame.f_code)
            depth += 1 if event == "call" else -1

    def watched(*arguments: Any) -> Any:
        sys.setprofile(note)
        try:
            return answer(*arguments)
        finally:
            sys.setprofile(None)

    for case in exercise.cases:
        result(watched, case.arguments)
    if any(code.co_name == own_version and not is_library(code.co_filename) for code in called):
        return own_version
    passed = [a for case in exercise.cases for a in case.arguments if isinstance(a, FunctionType)]
    for function in gc.get_referrers(*called) if called else ():
        if isinstance(function, FunctionType) and function not in passed:
            if all(_solves(function, exercise, case) for case in exercise.cases):
                return function.__name__
    return None


def _solves(function: FunctionType, exercise: Code, case: Case) -> bool:
    wanted = result(exercise.reference, case.arguments)
    return same(attempt(function, case.arguments).value, wanted, case.within)
