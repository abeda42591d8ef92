"""Check a function's arguments against its annotations, so that a wrong one is named.

    @checked
    def repeat(word: str, times: Count, *, loud: bool = False) -> str: ...

    repeat("ha", 2.5)  # ValueError: times must be a whole number of at least 1, not 2.5.

Only a `Rule`, a type in `_RULES` and a container of those is checked. For any other annotation,
such as `ArrayLike`, the function does its own checking.
"""

import inspect
import math
import os
import reprlib
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from numbers import Integral, Real
from typing import Annotated, Any, ParamSpec, TypeVar, get_args, get_origin

import numpy as np

from softmax_course.shipped import PACKAGES

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


@dataclass(frozen=True, repr=False)
class Rule:
    """What an argument must be, in words and as a test, and the form in which it is passed on."""

    words: str
    accepts: Callable[[Any], object]
    convert: Callable[[Any], Any] = lambda value: value

    def __repr__(self) -> str:
        return self.words

    def __call__(self, value: Any, name: str) -> Any:
        if not self.accepts(value):
            raise ValueError(f"{name} must be {self.words}, not {_shown(value)}.")
        return self.convert(value)


def _shown(value: object) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return f"{value.dtype} of shape {value.shape}"
    return reprlib.repr(value)


def _is_number(value: Any, kind: type = Real) -> bool:
    value = value[()] if isinstance(value, np.ndarray) else value
    return isinstance(value, kind) and not isinstance(value, bool)


def _is_list(value: Any) -> bool:
    """A string would be taken letter by letter, a dict without its values, a set in any order."""
    return np.iterable(value) and not isinstance(value, str | bytes | Mapping | set | frozenset)


def whole(low: int, high: float = math.inf) -> Rule:
    limits = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
    return Rule(
        f"a whole number {limits}", lambda v: _is_number(v, Integral) and low <= v <= high, int
    )


def amount(below: float = math.inf) -> Rule:
    """It gives Python's float which, unlike numpy's float64, leaves a float32 array as it is."""
    limit = "finite" if below == math.inf else f"below {below}"
    return Rule(
        f"a number, at least 0 and {limit}", lambda v: _is_number(v) and 0 <= v < below, float
    )


def array(values: Any, name: str) -> np.ndarray:
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must have rows of one length, not {_shown(values)}.") from None


def numbers(values: Any, name: str, *shape: int | None) -> np.ndarray:
    """An array of this shape, in which None stands for any length but 0."""
    found = array(values, name)
    if found.dtype.kind in "bO" and all(isinstance(v, Real | np.bool_) for v in found.flat):
        found = found.astype(float)
    fits = found.ndim == len(shape) and all(
        wanted in (None, length) for wanted, length in zip(shape, found.shape, strict=True)
    )
    if found.dtype.kind not in "iuf" or not fits or found.size == 0:
        wanted = str(shape).replace("None", "any")
        raise ValueError(
            f"{name} must be numbers of shape {wanted}, not {found.dtype} of shape {found.shape}."
        )
    return found


def floats(values: Any, name: str) -> np.ndarray:
    """Real numbers as floats. Integers are converted because subtracting them can wrap round."""
    found = array(values, name)
    if found.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, but its dtype is {found.dtype}.")
    if found.size == 0 or found.ndim == 0:
        raise ValueError(f"{name} has shape {found.shape}. Pass an array with at least one entry.")
    return found if found.dtype in (np.float32, np.float64) else found.astype(np.float64)


def finite(values: Any, name: str) -> np.ndarray:
    found = floats(values, name)
    if not np.isfinite(found).all():
        raise ValueError(f"{name} contains NaN or infinity. Check the step that computed it.")
    return found


count = whole(1)
Count = Annotated[int, count]
Index = Annotated[int, whole(0)]
Amount = Annotated[float, amount()]
Positive = Annotated[float, Rule("a number above 0", lambda v: _is_number(v) and 0 < v < math.inf)]
Seed = Annotated[
    int | np.random.Generator | None,
    Rule(
        "a whole number of at least 0, or a generator",
        lambda v: isinstance(v, np.random.Generator | None) or whole(0).accepts(v),
    ),
]
Generator = Annotated[
    np.random.Generator,
    Rule("a generator, such as np.random.default_rng(0)", lambda v: hasattr(v, "permutation")),
]
Name = Annotated[
    str,
    Rule(
        "text or a number",
        lambda v: isinstance(v, str | Real | np.bool_),
        lambda v: v if isinstance(v, str) else str(v),  # str() would undo a Verbatim
    ),
]
Names = Annotated[  # one name, or a list of them
    Sequence[str], lambda v, name: conform(v if _is_list(v) else [v], name, Sequence[Name])
]
FilePath = Annotated[
    str | os.PathLike[str], Rule("a path", lambda v: isinstance(v, str | os.PathLike))
]

_RULES: dict[object, Rule] = {
    bool: Rule("True or False", lambda v: isinstance(v, Integral | np.bool_) and v in (0, 1), bool),
    float: Rule("a number", _is_number),
    str: Rule("text", lambda v: isinstance(v, str)),
    Callable: Rule("the function itself, with no brackets", callable),
    Collection: Rule(
        "a list or the like, with a length", lambda v: np.iterable(v) and hasattr(v, "__len__")
    ),
    Iterable: Rule("a list", _is_list, list),
    Sequence: Rule("a list", _is_list, list),
    tuple: Rule("a tuple", _is_list, tuple),
    Mapping: Rule("a dict, {name: value}", lambda v: isinstance(v, Mapping)),
}


def conform(value: Any, name: str, annotation: Any) -> Any:
    """`value` as the annotation wants it, or a ValueError that calls it `name`."""
    kind, parts = get_origin(annotation) or annotation, get_args(annotation)
    if kind is Annotated:
        return parts[1](value, name)
    if parts[1:] == (type(None),):  # such as `Count | None`
        return None if value is None else conform(value, name, parts[0])
    if kind not in _RULES:
        return value
    value = _RULES[kind](value, name)
    if kind is Callable and isinstance(parts[0], list) and inspect.isfunction(value):
        try:
            inspect.signature(value).bind(*parts[0])
        except TypeError as error:
            raise ValueError(f"{name} must take {len(parts[0])} arguments ({error}).") from None
    if kind is Mapping:
        return {
            conform(key, f"Each key of {name}", parts[0]): conform(v, f"{name}[{key!r}]", parts[1])
            for key, v in value.items()
        }
    if kind is tuple:
        if len(value) != len(parts):
            raise ValueError(f"{name} must have {len(parts)} parts, not {len(value)}.")
        return tuple(conform(v, f"{name}[{i}]", parts[i]) for i, v in enumerate(value))
    if kind in (Iterable, Sequence):
        return [conform(v, f"{name}[{i}]", parts[0]) for i, v in enumerate(value)]
    return value


def checked(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    signature, annotations = inspect.signature(function), inspect.get_annotations(function)

    @wraps(function)
    def call(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        try:
            given = signature.bind(*arguments, **options)
        except TypeError:
            return function(*arguments, **options)  # for Python's own message
        for name, value in given.arguments.items():
            given.arguments[name] = conform(value, name, annotations.get(name))
        return function(*given.args, **given.kwargs)

    return call


def warn(message: str) -> None:
    """For input that works but is probably a slip. It points at the reader's own line."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in PACKAGES:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
