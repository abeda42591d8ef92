"""Input checks for the mathematics. Each returns a clean array or raises ValueError."""

import numpy as np
from numpy.typing import ArrayLike


def floats(values: ArrayLike, name: str) -> np.ndarray:
    """Real numbers as floats. Integers are converted because subtracting them can wrap round."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, but its dtype is {array.dtype}.")
    if array.size == 0 or array.ndim == 0:
        raise ValueError(f"{name} has shape {array.shape}. Pass an array with at least one entry.")
    return array if array.dtype in (np.float32, np.float64) else array.astype(np.float64)


def finite(values: ArrayLike, name: str) -> np.ndarray:
    array = floats(values, name)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} contains NaN or infinity. Check the step that computed it.")
    return array


def logits(values: ArrayLike) -> np.ndarray:
    """Logits may be -inf, which rules a class out, provided that one class in each row is left."""
    array = floats(values, "logits")
    if not np.isfinite(array).all() and not np.isfinite(array.max(axis=-1)).all():
        raise ValueError(
            "logits contain NaN, +inf or a row that is all -inf, so they define no probabilities. "
            "Check the step that computed them."
        )
    return array


def labels(values: ArrayLike, num_classes: int | None, rows: int | None = None) -> np.ndarray:
    array = np.atleast_1d(values)
    if array.ndim != 1:
        raise ValueError(
            f"labels must have shape (n,), not {array.shape}. Use labels.ravel() for a column, "
            "or labels.argmax(axis=1) for one-hot rows."
        )
    if array.size == 0:
        raise ValueError("labels is empty. Pass at least one example.")
    if array.dtype.kind not in "iu":
        raise ValueError(f"labels must be integers, not {array.dtype}. Use labels.astype(int).")
    if rows is not None and len(array) != rows:
        raise ValueError(f"There are {rows} rows but {len(array)} labels. Give one label a row.")
    last = max(int(array.max()), 0) if num_classes is None else num_classes - 1
    outside = array[(array < 0) | (array > last)]
    if outside.size:
        raise ValueError(
            f"Label {outside[0]} is outside the range 0 to {last}. Number the classes from 0."
        )
    return array


def batch(scores: ArrayLike, classes: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Logits of shape (n, K) with their n labels. A single vector is a batch of one."""
    array = np.atleast_2d(logits(scores))
    if array.ndim != 2:
        raise ValueError(f"logits must have shape (n, K), not {array.shape}.")
    return array, labels(classes, array.shape[1], len(array))


def count(value: int, name: str) -> None:
    if not isinstance(value, int | np.integer) or value < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")
