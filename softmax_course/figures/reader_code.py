"""A reader's functions: find them as they now stand, notice edits, and say where they fail."""

import dis
import inspect
import traceback
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from softmax_course.language import tr
from softmax_course.shipped import PACKAGES

Function = Callable[..., Any]
Shape = tuple[int, ...]


class Problem(ValueError):
    """A fault whose message is already worded for the reader."""


class Followed:
    """A function that a notebook passed in. If its name is defined again, this is the new one."""

    def __init__(self, function: Function, parameters: str = "") -> None:
        frame = inspect.currentframe()
        while frame and frame.f_globals.get("__name__", "").partition(".")[0] in PACKAGES:
            frame = frame.f_back
        assert frame
        self._function, self._parameters, self.names = function, parameters, frame.f_globals
        candidates = [*frame.f_code.co_names, getattr(function, "__name__", "")]
        self._name = next((name for name in candidates if self.names.get(name) is function), "")

    @property
    def function(self) -> Function:
        if callable(now := self.names.get(self._name)):
            self._function = now
        return self._function

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        try:
            return self.function(*arguments, **options)
        except TypeError:
            try:
                inspect.signature(self.function).bind(*arguments, **options)
            except TypeError:
                needed = self._parameters or ", ".join(["…"] * len(arguments) + list(options))
                text = tr("The widget needs {} to take these parameters: ({}).")
                raise Problem(text.format(self, needed)) from None
            except ValueError:  # some built-in functions have no signature
                pass
            raise

    def __str__(self) -> str:
        function = self.function
        if getattr(function, "__globals__", None) is self.names:
            return _place(function.__name__, function.__code__.co_firstlineno)
        return self._name or getattr(function, "__name__", type(function).__name__)

    def gives(self, shape: Shape | list[Shape], *arguments: Any) -> Any:
        """Call it for finite numbers of this shape, or for a tuple of such if that is a list."""
        result = self(*arguments)
        if result is None:
            raise Problem(tr("{} returned None. Is a return missing?").format(self))
        is_tuple = isinstance(shape, list) and isinstance(result, tuple | list)
        arrays = [np.asarray(part) for part in (result if is_tuple else [result])]
        shapes = shape if isinstance(shape, list) else [shape]
        if [array.shape for array in arrays if array.dtype.kind in "biuf"] != shapes:
            text = tr("{} returned {}, but the figure needs numbers of shape {}.")
            raise Problem(text.format(self, repr(result)[:100], ", ".join(map(str, shapes))))
        if not all(np.isfinite(array).all() for array in arrays):
            raise Problem(tr("{} returned NaN or infinity. Did something overflow?").format(self))
        return arrays if is_tuple else arrays[0]


def versions(functions: Iterable[Followed]) -> tuple[list[Any], list[int]]:
    """What these functions do, with all that they call in the notebook; and the data they read."""
    code, data, seen = list[Any](), list[int](), set()
    waiting = [(followed.function, followed.names) for followed in functions]
    while waiting:
        value, names = waiting.pop()
        if isinstance(value, int | float | str | None):
            code.append(repr(value))
        elif not callable(value):
            data.append(id(value))
        elif getattr(value, "__globals__", None) is not names:
            code.append(str(id(value)))
        elif value not in seen:
            seen.add(value)
            steps, used = _read(value.__code__)
            code.append(steps)
            defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
            waiting += [(other, names) for other in [*map(names.get, used), *defaults]]
    return code, data


@lru_cache(maxsize=256)
def _read(code: CodeType) -> tuple[Any, list[str]]:
    """The code's steps, which no comment or blank line changes, and the global names in them."""
    steps, used = [], list[str]()
    for step in dis.get_instructions(code):
        inner, names = _read(step.argval) if isinstance(step.argval, CodeType) else (None, [])
        steps.append((step.opname, inner or repr(step.argval)))
        used += [step.argval] if step.opname == "LOAD_GLOBAL" else names
    return steps, used


def explain(error: BaseException, functions: list[Followed]) -> str:
    """The error, with the function and line at which it left the reader's own code."""
    if isinstance(error, Problem):
        return str(error)
    text, notebooks = f"{type(error).__name__}: {error}"[:400], [f.names for f in functions]
    trace = error.__traceback__
    steps = zip(traceback.walk_tb(trace), traceback.extract_tb(trace), strict=True)
    own = [(frame, at) for (frame, _), at in steps if any(frame.f_globals is n for n in notebooks)]
    if not own:
        return text
    frame, at = own[-1]
    if "None" in text or "object" in text:  # numpy gives None the dtype object
        for name in _read(frame.f_code)[1]:
            used = frame.f_globals.get(name)
            if isinstance(used, FunctionType) and _returns_nothing(used):
                place = _place(name, used.__code__.co_firstlineno)
                text += "\n" + tr("{} returned None. Is a return missing?").format(place)
    return f"{_place(at.name, at.lineno)}: {at.line}\n{text}"


def _returns_nothing(function: FunctionType) -> bool:
    steps = _read(function.__code__)[0]
    return all(
        "None" in (a[1], b[1]) and "CONST" in a[0] + b[0]
        for a, b in pairwise(steps)
        if "RETURN" in b[0]
    )


def _place(name: str, line: int | None) -> str:
    return tr("{} (line {} of its cell)").format(name, line)
