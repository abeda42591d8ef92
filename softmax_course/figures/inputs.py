"""Input checks for figures. Each returns what can be drawn, or raises ValueError."""

import math
from collections.abc import Sequence, Sized
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from softmax_course import arguments
from softmax_course.arguments import numbers

Vector = Annotated[np.ndarray, lambda values, name: numbers(values, name, None)]
Matrix = Annotated[np.ndarray, lambda values, name: numbers(values, name, None, None)]
Pairs = Annotated[np.ndarray, lambda values, name: numbers(values, name, None, 2)]


def names(given: Sequence[str] | None, count: int) -> list[str]:
    """The caller's names for `count` things, or with none, their numbers."""
    if given is None:
        return [str(k) for k in range(count)]
    if len(given) != count:
        raise ValueError(f"names must have {count} entries, not {len(given)}.")
    return [label(name) for name in given]


def some(given: Sized, name: str) -> None:
    if not len(given):
        raise ValueError(f"{name} is empty, so there is nothing to draw.")


def label(name: str) -> str:
    """A name from anyone's data, short enough for an axis. A price is not a formula."""
    return (name if len(name) <= 40 else f"{name[:22]}…{name[-17:]}").replace("$", r"\$")


def images(values: ArrayLike, count: int, name: str = "images") -> np.ndarray:
    """`count` images, as (count, height, width) or with colours last. A flat row is a square."""
    array = arguments.array(values, name)
    if array.ndim == 1 and count and array.size % count == 0:
        array = array.reshape(count, -1)
    tails = (array.shape[axis:] for axis in range(array.ndim))
    shape = next((tail for tail in tails if 0 < array.size == count * math.prod(tail)), ())
    shape = tuple(length for length in shape if length > 1)
    if len(shape) == 1 and math.isqrt(shape[0]) ** 2 == shape[0]:
        shape = (math.isqrt(shape[0]),) * 2
    if len(shape) < 2 or shape[2:] not in ((), (3,), (4,)):
        raise ValueError(
            f"{name} has shape {array.shape}, which is not {count} of height by width pixels. "
            "Give one image for each of the captions."
        )
    return numbers(array.reshape(count, *shape), name, count, *shape)


def black_and_white(pixels: np.ndarray) -> tuple[float, float]:
    """The values to draw as black and as white: 0, and the 1, 255 or the like that holds all."""
    low, high = float(np.nanmin(pixels)), float(np.nanmax(pixels))
    if low < 0:
        return low, max(high, 0)
    if pixels.dtype == np.uint8 and high > 1:
        return 0, 255
    return 0, 2 ** max(math.ceil(high), 1).bit_length() - 1
