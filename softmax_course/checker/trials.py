"""The inputs on which an answer is tried: the exercise's cases, and variations on them."""

import inspect
from typing import Any, NamedTuple

import numpy as np

from softmax_course.checker.kinds import Case, Code, Mistake
from softmax_course.checker.running import Function, attempt, for_a_while, in_full, result
from softmax_course.checker.values import describe, is_numeric, same
from softmax_course.language import tr


class Trial(NamedTuple):
    case: Case
    want: Any
    got: Any

    @property
    def right(self) -> bool:
        return same(self.got, self.want, self.case.within)


class Finding(NamedTuple):
    """What to tell the learner. `shown` bears it out, where the first failure would not."""

    id: str | None
    text: str
    shown: Trial | None = None


def likeness(mistake: Mistake, frame: str = "") -> Finding:
    """Only results were seen, and other code may give the same. So the message is a quotation."""
    frame = frame or tr("Your result matches a known mistake: “{}”")
    return Finding(mistake.id, frame.format(tr(mistake.message)))


def shows(mistake: Mistake, *arguments: Any) -> bool:
    """True if the mistake has a symptom, and it is seen in (result, expected, *arguments)."""
    seen = mistake.symptom and result(mistake.symptom, arguments)
    return isinstance(seen, bool | np.bool_) and bool(seen)


def negated() -> str:
    return tr("With its sign reversed, your result matches a known mistake: “{}”")


def right_results(exercise: Code) -> list[Any]:
    """A fault in the exercise is its author's, and must not be told to a learner as theirs."""
    results = [in_full(exercise.reference, case.arguments).value for case in exercise.cases]
    for number, value in enumerate(results, start=1):
        if not is_numeric(value):
            raise ValueError(
                f"The exercise {exercise.name!r} is at fault, not the answer: on case {number} its "
                f"reference gave {describe(value)}. It must return numbers, or a tuple or list "
                "of them."
            )
    return results


def variations(exercise: Code, answer: Function) -> list[Trial]:
    """More trials, to tell mistakes apart. They may stray from the task, so they fail no answer."""
    rng = np.random.default_rng(0)
    cases = [
        Case(*(vary(a, rng) for a in case.arguments), within=case.within, as_given=True)
        for case in [case for case in exercise.cases if not case.extreme] * 3
    ]
    wanted = [(case, result(exercise.reference, case.arguments)) for case in cases]
    return [
        Trial(case, want, attempt(answer, case.arguments, steps=200_000).value)
        for case, want in for_a_while(wanted, 300_000)
        if is_numeric(want, finite=True)
    ]


def vary(value: Any, rng: np.random.Generator) -> Any:
    """Another value of its kind. Shapes, signs, zeros, whole numbers and totals of 1 are kept."""
    if isinstance(value, float):
        return value * rng.uniform(0.6, 1)
    if not isinstance(value, np.ndarray) or value.ndim == 0:
        return value
    if value.dtype.kind != "f":
        return rng.permutation(value.ravel()).reshape(value.shape)
    varied = rng.permuted(value, axis=-1)
    varied *= rng.uniform(0.6, 1, value.shape)
    is_shares = (value >= 0).all() and np.allclose(value.sum(axis=-1), 1)
    return varied / varied.sum(axis=-1, keepdims=True) if is_shares else varied


def argument_names(exercise: Code, answer: Function) -> list[str]:
    """What the answer calls its arguments, or else the reference. Some functions do not tell."""
    count = len(exercise.cases[0].arguments)
    for function in (answer, exercise.reference):
        try:
            parameters = inspect.signature(function).parameters.values()
        except ValueError:
            continue
        names = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
        if len(names) >= count:
            return names[:count]
    return []
