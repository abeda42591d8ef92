"""Run a reader's function so that nothing it does can hang, flood or end the notebook."""

import builtins
import copy
import io
import math
import sys
import sysconfig
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, takewhile
from types import CodeType, FrameType
from typing import Any, Literal

import numpy as np

from softmax_course.shipped import CODE, EXERCISES

Function = Callable[..., Any]

_SECONDS: float = 10  # of processor time, for one call
_CLOCK_SECONDS: float = 60  # which ends a call that only sleeps
COPY = "<edited copy>"  # the file of code that the checker wrote, with each statement on a line
_spent = 0  # steps, by all the calls so far
_LIBRARIES = (
    *(sysconfig.get_path(place) for place in ("stdlib", "purelib", "platlib")),
    *map(str, (*CODE, EXERCISES)),
    "<frozen",
)


class Stopped(BaseException):
    """Ends a call: `except Exception` cannot swallow it. Its text names a refused function."""


@dataclass
class Run:
    value: Any = None  # what was returned, or the exception that was raised
    changed_input: bool = False
    printed: str = ""
    called: dict[int, CodeType] = field(default_factory=dict)  # by id: two may be equal
    blank: str = ""  # the first function that returned three dots


def limit(seconds: float) -> None:
    """For the marker, which watches for sleepers itself. The clock then decides nothing."""
    global _SECONDS, _CLOCK_SECONDS
    _SECONDS, _CLOCK_SECONDS = seconds, math.inf


def in_full(function: Function, arguments: tuple[Any, ...]) -> Run:
    """An attempt on which a verdict rests. It gets a million steps for each of its seconds."""
    return attempt(function, arguments, steps=int(1_000_000 * max(_SECONDS, 1)))


def refuse(name: str, *_: Any, **__: Any) -> None:
    raise Stopped(name)


def is_library(filename: str) -> bool:
    return filename.startswith(_LIBRARIES)


def for_a_while(items: Iterable[Any], steps: int = 700_000) -> Iterator[Any]:
    """A search ends after so many steps. Only calls that are slow in C meet the limit on time."""
    end, deadline = _spent + steps, time.thread_time() + 3
    return takewhile(lambda _: _spent < end and time.thread_time() < deadline, items)


def result(
    function: Function, arguments: tuple[Any, ...], faults: Literal["ignore", "raise"] = "ignore"
) -> Any:
    """What `function` returns or raises, on copies. `faults` is for overflow, 0 / 0 and log 0."""
    try:
        with np.errstate(all=faults, under="ignore"), warnings.catch_warnings(action="ignore"):
            value = function(*copy.deepcopy(arguments))
            return list(islice(value, 1000)) if isinstance(value, Iterator) else value
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return error


def attempt(
    function: Function,
    arguments: tuple[Any, ...],
    faults: Literal["ignore", "raise"] = "ignore",
    steps: int = 1_000_000,
) -> Run:
    """As `result`, for code that is not ours. It gets so many of the interpreter's steps."""
    global _spent
    run, tracer, began, used = Run(), sys.gettrace(), time.monotonic(), time.thread_time()
    allowed, calls = steps, 0

    def watch(frame: FrameType, event: str, value: object) -> Any:
        nonlocal steps, calls
        if event == "call":
            calls += 1
            run.called[id(frame.f_code)] = frame.f_code
            if is_library(frame.f_code.co_filename):
                return None
            frame.f_trace = watch
            # A loop written on one line never reaches a new line.
            frame.f_trace_opcodes = frame.f_code.co_filename != COPY
        parts = value if isinstance(value, tuple) else [value]
        if event == "return" and any(part is ... for part in parts):
            run.blank = run.blank or frame.f_code.co_name
        steps -= 1 if frame.f_trace_opcodes else 3
        passed = time.monotonic() - began  # the cheaper clock to read
        is_late = passed > _SECONDS and time.thread_time() - used > _SECONDS
        if steps < 0 or is_late or passed > _CLOCK_SECONDS:
            raise Stopped
        return watch

    def watched(*copies: Any) -> Any:
        try:
            sys.settrace(watch)
            value = function(*copies)
            return list(islice(value, 1000)) if isinstance(value, Iterator) else value
        finally:
            sys.settrace(tracer)
            run.changed_input = any(map(_differ, arguments, copies))

    with _held_back() as output, _no_dialogue(getattr(function, "__globals__", {})):
        run.value = result(watched, arguments, faults)
    run.printed = output.getvalue()
    _spent += allowed - steps + 10 * calls + 700  # with about what a call and its setting up cost
    return run


def _differ(before: Any, after: Any) -> bool:
    """Adding h to an entry and taking it away again is no change, though it may round."""
    if not isinstance(before, np.ndarray) or before.dtype.kind not in "biuf":
        return False
    return before.shape != after.shape or not np.allclose(before, after, 1e-12, 1e-12, True)


@contextmanager
def _held_back() -> Iterator[io.StringIO]:
    """What is printed. In a notebook, what is displayed is dropped too."""
    with ExitStack() as stack:
        if capture := sys.modules.get("IPython.utils.capture"):  # too slow for the marker to import
            stack.enter_context(capture.capture_output())
        yield stack.enter_context(redirect_stdout(io.StringIO()))


@contextmanager
def _no_dialogue(notebook: dict[str, Any]) -> Iterator[None]:
    """For a while, refuse the functions that would wait for a key or end the kernel."""
    saved = [
        (names, name, names[name])
        for names in (vars(builtins), notebook)
        for name in ("input", "breakpoint", "exit", "quit")
        if callable(names.get(name))
    ]
    try:
        for names, name, _ in saved:
            names[name] = partial(refuse, name)
        yield
    finally:
        for names, name, original in saved:
            names[name] = original
