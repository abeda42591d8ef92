"""Compare and describe whatever a reader's answer gives."""

from typing import Any

import numpy as np

from softmax_course.language import tr

_RELATIVE, _ABSOLUTE = 2e-4, 1e-6  # room for float32


def numbers(value: object) -> np.ndarray | None:
    """The value as an array of floats, or None if it is not made of real numbers."""
    try:
        array = np.asarray(value)
        real = array.dtype.kind in "biuf" or (
            array.dtype == object and all(hasattr(item, "__float__") for item in array.flat)
        )
        return array.astype(float, copy=False) if real else None
    except Exception:
        return None


def is_numeric(value: object, finite: bool = False) -> bool:
    """True for numbers, and for a tuple or list of such."""
    if isinstance(value, tuple | list):
        return all(is_numeric(part, finite) for part in value)
    array = numbers(value)
    return array is not None and bool(not finite or np.isfinite(array).all())


def has_parts(value: Any, count: int) -> bool:
    is_sequence = isinstance(value, tuple | list) or (
        isinstance(value, np.ndarray) and value.ndim > 0
    )
    return is_sequence and len(value) == count


def same(got: Any, want: Any, within: tuple[float, float] | None = None) -> bool:
    """Equal in shape and close in value, `within` a (relative, absolute) tolerance."""
    if isinstance(want, BaseException):
        return describe(got) == describe(want)
    if isinstance(want, tuple | list):
        return has_parts(got, len(want)) and all(
            same(a, b, within) for a, b in zip(got, want, strict=True)
        )
    a, b = numbers(got), numbers(want)
    if a is None or b is None or a.shape != b.shape:
        return False
    return bool(np.allclose(a, b, *(within or (_RELATIVE, _ABSOLUTE)), equal_nan=True))


def describe(value: Any, digits: int = 4) -> str:
    """A short line for any value, even one whose own repr fails."""
    try:
        array = numbers(value)
        if isinstance(value, BaseException):
            text = f"{type(value).__name__}: {value}"
        elif array is not None and array.size > 30:
            first = ", ".join(f"{x:.{digits}g}" for x in array.flat[:4])
            text = tr("an array of shape {} that begins {}, …").format(array.shape, first)
        elif array is not None and array.ndim == 0:
            text = f"{array:z.{digits + 1}g}"
        elif isinstance(value, tuple | list | np.ndarray):
            items = np.asarray(value) if isinstance(value, np.ndarray) else value  # not np.matrix
            inside = ", ".join(describe(item, digits) for item in items[:30])
            text = f"({inside})" if isinstance(value, tuple) else f"[{inside}]"
        else:
            text = getattr(value, "__name__", None) or repr(value)
    except Exception:
        text = type(value).__name__
    return text if len(text) <= 300 else text[:300] + "…"
