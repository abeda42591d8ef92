"""Input checks for the mathematics. Each returns a clean array, or raises ValueError.

Input that can be used but is probably a slip gets a warning.
"""

import numpy as np
from numpy.typing import ArrayLike

from softmax_course import arguments
from softmax_course.arguments import finite, floats, warn

_RENUMBER = "Number the classes from 0 with `np.unique(labels, return_inverse=True)[1]`."


def logits(values: ArrayLike) -> np.ndarray:
    """Logits may be -inf, which rules a class out, provided that one class in each row is left."""
    array = floats(values, "logits")
    if not np.isfinite(array).all() and not np.isfinite(array.max(axis=-1)).all():
        raise ValueError(
            "logits contain NaN, +inf or a row that is all -inf, so they define no probabilities. "
            "Check the step that computed them."
        )
    if array.shape[-1] == 1:
        warn(
            "Each row of these logits has one class, so its probability is always 1. The classes "
            "run along the last axis. If a column holds one example, use `np.transpose(logits)`."
        )
    return array


def labels(
    values: ArrayLike, num_classes: int | None, rows: int | None = None, of: str = "X"
) -> np.ndarray:
    array = np.atleast_1d(arguments.array(values, "labels"))
    if array.size == 0:
        raise ValueError("labels is empty. Pass at least one example.")
    if array.ndim != 1:
        in_line = array.size == max(array.shape)
        remedy = "Use `np.ravel(labels)`."
        remedy = remedy if in_line else "For one-hot rows, use `np.argmax(labels, axis=1)`."
        raise ValueError(f"labels must have shape (n,), not {array.shape}. {remedy}")
    if rows is not None and len(array) != rows:
        raise ValueError(f"There are {rows} rows but {len(array)} labels. Give one a row of {of}.")
    if array.dtype.kind not in "iu":
        raise ValueError(f"labels must be integers, not {array.dtype}. {_to_integers(array)}")
    last = max(int(array.max()), 0) if num_classes is None else num_classes - 1
    outside = array[(array < 0) | (array > last)]
    if outside.size:
        there = len(np.unique(array))
        too_many = num_classes is not None and there > num_classes
        remedy = f"There are {there} different labels." if too_many else _RENUMBER
        raise ValueError(f"Label {outside[0]} is outside the range 0 to {last}. {remedy}")
    return array


def _to_integers(array: np.ndarray) -> str:
    """What to do about labels of another type."""
    empty = [i for i, label in enumerate(array) if label is None or label != label]  # NaN
    if empty:
        return f"Row {empty[0]} has no label. Leave out such rows, from the features too."
    if array.dtype.kind in "bf" and array.min() == 0 and (array % 1 == 0).all():
        return "Use `np.array(labels, int)`."
    return _RENUMBER


def labels_and_classes(values: ArrayLike, given: int | None, rows: int) -> tuple[np.ndarray, int]:
    """Labels to train on, and the number of classes: the `given` one, or what the labels imply."""
    if given is not None:
        return labels(values, given, rows), given
    array = labels(values, None, rows)
    present, implied = np.unique(array), int(array.max()) + 1
    if len(present) < implied:
        absent = np.flatnonzero(present != np.arange(len(present)))[0]
        warn(
            f"The labels go up to {implied - 1}, which makes {implied} classes, but class {absent} "
            f"has no examples. {_RENUMBER} If you mean it, pass num_classes={implied}."
        )
    elif implied == 1:
        warn("Every label is 0, so there is one class and nothing to learn. Are the rows sorted?")
    return array, implied


def batch(scores: ArrayLike, classes: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Logits of shape (n, K) with their n labels. A single vector is a batch of one."""
    array = np.atleast_2d(logits(scores))
    if array.ndim != 2:
        raise ValueError(f"logits must have shape (n, K), not {array.shape}.")
    return array, labels(classes, array.shape[1], len(array), "logits")


def examples(values: ArrayLike, features: int | None = None) -> np.ndarray:
    """Images (uint8) or floats, with one example a row. A model of `features` will read them."""
    X = arguments.array(values, "X")
    _refuse_lone_example(X, features)
    if X.ndim < 2 or X.size == 0:
        remedy = " For a single feature, use `np.reshape(X, (-1, 1))`." if X.size else ""
        raise ValueError(f"X needs one example a row, shape (n, d), not {X.shape}.{remedy}")
    is_images = X.dtype == np.uint8 and (X.ndim > 2 or X.shape[1] == 784)
    if not is_images and X.dtype.kind != "f":
        raise ValueError(f"X has dtype {X.dtype}{_to_features(X)}")
    rows = X.reshape(len(X), -1)
    if not is_images:
        _warn_of_raw_pixels(X)
    elif rows[:100].max() <= 1 and rows.max() == 1:
        warn(
            "X is uint8, so it is divided by 255 like pixels, but it holds only 0 and 1. "
            "To keep those values, use `np.array(X, float)`."
        )
    if features not in (None, rows.shape[1]):
        raise ValueError(f"X has {rows.shape[1]} features, but W has rows for {features}.")
    return rows


def weights(W: ArrayLike, b: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    W, b = finite(W, "W"), floats(b, "b")  # a bias of -inf rules its class out
    if W.ndim != 2 or b.shape != W.shape[1:]:
        raise ValueError(f"W and b need shapes (d, K) and (K,), not {W.shape}, {b.shape}.")
    return W, b


def layer(X: ArrayLike, W: ArrayLike, b: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    X, W, b = finite(X, "X"), finite(W, "W"), finite(b, "b")
    _refuse_lone_example(X, len(W))
    if X.ndim != 2 or b.ndim != 1 or W.shape != (X.shape[1], len(b)):
        remedy = " Flatten images with `np.reshape(X, (len(X), -1))`." if X.ndim > 2 else ""
        raise ValueError(
            f"X, W and b need shapes (n, d), (d, K) and (K,), not {X.shape}, {W.shape} "
            f"and {b.shape}.{remedy}"
        )
    _warn_of_raw_pixels(X)
    return X, W, b


def _refuse_lone_example(X: np.ndarray, features: int | None) -> None:
    if X.size == features and (X.ndim < 2 or len(X) > 1):
        raise ValueError(
            f"X has shape {X.shape}, which is one image or example with no batch axis. "
            "Use `np.reshape(X, (1, -1))`."
        )


def _to_features(X: np.ndarray) -> str:
    """What to do about features that are neither pixels nor floats."""
    if X.dtype.kind in "iu" and X.min() >= 0 and 1 < X.max() <= 255:
        return (
            ", so it is unclear whether to divide it by 255. For pixels, use "
            "`np.array(X) / 255`, and for other features `np.array(X, float)`."
        )
    try:
        X.astype(float)
    except (TypeError, ValueError) as error:
        return f", and not all of it is numbers ({error}). Leave out or encode the other columns."
    return ", but features are floats. Use `np.array(X, float)`."


def _warn_of_raw_pixels(X: np.ndarray) -> None:
    """Floats are used as they are, which is a slip if they are images that run up to 255."""
    sample = X[:20]
    like_images = sample.ndim > 2 or sample.shape[1] >= 256
    if like_images and sample.min() >= 0 and 100 < sample.max() <= 255:
        warn("These look like pixels up to 255, but they are used as they are. Use `X / 255`.")


def row_gradients(values: ArrayLike, logits: np.ndarray) -> np.ndarray:
    """What a reader's `logit_gradient` returned for these logits."""
    name = "The result of logit_gradient"
    return finite(arguments.numbers(values, name, *logits.shape).astype(logits.dtype), name)


def no_overflow(values: np.ndarray, step: int, X: np.ndarray, settings: dict[str, float]) -> None:
    """Many things can make training overflow, so the message blames only one that is extreme."""
    if np.isfinite(values).all():
        return
    sizes = settings | {"the largest feature": max(float(X.max()), -float(X.min()))}
    limit = np.sqrt(np.finfo(values.dtype).max, dtype=float)  # even its square would overflow
    extreme = " and ".join(f"{name} is {size:g}" for name, size in sizes.items() if size > limit)
    shrinkage = settings["lr"] * settings["l2"]
    cause = "the numbers overflowed"
    if not np.isfinite(X).all():
        cause = "X contains NaN or infinity. Remove or fill in those entries"
    elif extreme:
        cause += f", and {extreme}. Make that smaller"
    elif shrinkage > 2 * (1 + settings["momentum"]):
        cause += f". With lr * l2 at {shrinkage:g}, the penalty overshoots further at every step"
    raise ValueError(f"Training stopped at step {step}: {cause}.")
