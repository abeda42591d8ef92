"""Judge an answer with the assignment's exercise, whatever the student's code did before."""

import gc
import sys
from collections.abc import Callable, Sequence
from functools import partial
from types import CodeType, FunctionType

from softmax_course.checker import checking
from softmax_course.checker.borrowing import first_given, forbidden
from softmax_course.checker.kinds import Code
from softmax_course.checker.running import attempt, result
from softmax_course.checker.values import same
from softmax_course.checker.verdict import Feedback, judge
from softmax_course.language import tr
from softmax_course.marking._assignment import Problem
from softmax_course.notebooks import handout
from softmax_course.notebooks.statements import GIVEN
from softmax_course.shipped import CODE, EXERCISES, PACKAGES


class Judge:
    def __init__(self, check: Callable[..., Feedback], lent: list[str]) -> None:
        """`check` takes the place of the course's. `lent` has the paths of the teacher's files."""
        self.references: set[CodeType] = set()  # of the exercises that the notebook declares
        self._given = (*map(str, [*CODE, EXERCISES]), GIVEN, handout.FILE_NAME, *lent)
        self._saved, original = [], checking.check
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] in ("builtins", "numpy", *PACKAGES):
                if vars(module).get("check") is original:
                    vars(module)["check"] = check
                self._saved.append((vars(module), dict(vars(module))))

    def restore(self) -> None:
        """A slip such as `np.max = 3` must not reach the checker."""
        for names, before in self._saved:
            names.update(before)

    def __call__(self, problem: Problem, answer: object) -> Feedback:
        self.restore()
        return judge(problem.exercise, answer, partial(self._borrowed, problem))

    def is_given(self, code: CodeType) -> bool:
        """Is this very function the course's or the teacher's? Its name does not matter."""
        return code.co_filename.startswith(self._given) or code in self.references

    def _borrowed(self, problem: Problem, exercise: Code, called: Sequence[CodeType]) -> str:
        """Why a right answer that made these calls earns no mark, if it does not.

        Besides what the exercise forbids, it may not call the lesson's own version, or a given
        function that is a right answer by itself. A building block is neither.
        """
        if text := forbidden(exercise, called, self.is_given):
            return text
        name = first_given(problem.own_version, called, self.is_given)
        name = name or _solver(exercise, list(filter(self.is_given, called)))
        text = tr("The result comes from {}, which was given to you. Write your own.")
        return text.format(name) if name else ""


def _solver(exercise: Code, given: list[CodeType]) -> str:
    passed = [a for case in exercise.cases for a in case.arguments if isinstance(a, FunctionType)]
    for function in gc.get_referrers(*given) if given else ():
        if isinstance(function, FunctionType) and function not in passed:
            wanted = ((c, result(exercise.reference, c.arguments)) for c in exercise.cases)
            if all(same(attempt(function, c.arguments).value, w, c.within) for c, w in wanted):
                return function.__name__
    return ""
