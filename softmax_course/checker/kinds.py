"""What an exercise is made of. A declaration that cannot work is refused when it is made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from softmax_course.checker.values import numbers


class Case:
    """Arguments to try. A list becomes an array, unless they are to be passed `as_given`.

    `within` is a (relative, absolute) tolerance. An `extreme` case tests the computer and not the
    formula, with numbers that overflow or with a lot of data.
    """

    def __init__(
        self,
        *arguments: Any,
        within: tuple[float, float] | None = None,
        extreme: bool = False,
        as_given: bool = False,
    ) -> None:
        if within is not None and np.shape(within) != (2,):
            raise ValueError(f"within must be a pair, (relative, absolute), not {within!r}.")
        self.within, self.extreme = within, extreme
        try:
            self.arguments = tuple(
                np.array(a) if isinstance(a, list) and not as_given else a for a in arguments
            )
        except ValueError:
            raise ValueError(
                "A list in a Case becomes an array, so its rows must be of one length. "
                "With as_given=True it stays a list."
            ) from None


@dataclass(frozen=True, eq=False)
class Mistake:
    """A known way to go wrong. `example` is a function, a number or a letter that does so.

    For a mistake with many forms, `symptom(result, expected, *arguments)` says whether this is one.
    """

    id: str
    message: str
    example: Any
    symptom: Callable[..., Any] | None = None


@dataclass(frozen=True, eq=False)
class Code:
    """An exercise whose answer is a function. Its cases run from plain to awkward.

    `parts` names the parts of a result that is a tuple, and `without` the ready-made functions that
    an answer may not call. `starter` is a faulty function that the learner is given to mend.
    With `in_place`, an answer may overwrite its arguments.
    """

    name: str
    title: str
    reference: Callable[..., Any]
    cases: Sequence[Case]
    mistakes: Sequence[Mistake] = ()
    parts: Sequence[str] = ()
    without: Sequence[str] = ()
    starter: Callable[..., Any] | None = None
    in_place: bool = False
    # What the names in `without` stood for beside the reference, before a learner could reuse them.
    _meant: list[CodeType] = field(default_factory=list, init=False, repr=False)

    def __post_init__(self) -> None:
        _require(self, callable(self.reference), "reference must be a function.")
        usable = _list_of(Case, self.cases) and len(self.cases) > 0
        _require(self, usable, "cases must be a list of at least one Case(...).")
        _require(self, _list_of(Mistake, self.mistakes), "mistakes must be a list of Mistake(...).")
        for mistake in self.mistakes:
            _require(self, callable(mistake.example), f"{mistake.id!r} needs a wrong function.")
        for names in (self.parts, self.without):
            usable = _list_of(str, names) and not isinstance(names, str)
            _require(self, usable, "parts and without must be lists of names.")
        beside = map(getattr(self.reference, "__globals__", {}).get, self.without)
        self._meant.extend(f.__code__ for f in beside if isinstance(f, FunctionType))


@dataclass(frozen=True, eq=False)
class Question:
    """An exercise whose answer is an option's letter, or numbers right to two decimals."""

    name: str
    title: str
    right: Any
    why: str
    mistakes: Sequence[Mistake] = ()

    def __post_init__(self) -> None:
        _require(self, _list_of(Mistake, self.mistakes), "mistakes must be a list of Mistake(...).")
        for value in [self.right, *(mistake.example for mistake in self.mistakes)]:
            is_letter = isinstance(value, str) and len(value) == 1 and value.isalpha()
            usable = is_letter if isinstance(self.right, str) else numbers(value) is not None
            _require(self, usable, f"the answers must be all letters or all numbers: {value!r}.")


Exercise = Code | Question


def _list_of(kind: type, items: object) -> bool:
    return isinstance(items, Sequence) and all(isinstance(item, kind) for item in items)


def _require(exercise: Exercise, condition: bool, rule: str) -> None:
    if not condition:
        raise ValueError(f"In the exercise {exercise.name!r}, {rule}")
