"""Minibatch gradient descent for softmax regression. It returns a history and draws nothing."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers import _validate
from helpers.model import accuracy, cross_entropy

__all__ = ["Epoch", "Result", "evaluate", "minibatches", "predict_logits", "train"]


class Epoch(NamedTuple):
    """Means over an epoch's rows, taken while the weights changed. For a result, use `evaluate`.

    A tie for the largest logit counts as right here.
    """

    running_loss: float
    running_accuracy: float


@dataclass(frozen=True)
class Result:
    W: np.ndarray  # (d, K)
    b: np.ndarray  # (K,)
    history: list[Epoch]


def minibatches(n: int, batch_size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """The row numbers 0 to n - 1, shuffled and cut into batches. The last may be short."""
    _validate.count(n, "n")
    _validate.count(batch_size, "batch_size")
    order = rng.permutation(n)
    return [order[start : start + batch_size] for start in range(0, n, batch_size)]


def predict_logits(X: ArrayLike, W: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The logits XW + b, reading X as `train` does, with no float copy of all the images."""
    X, scale, dtype = _as_rows(X)
    if np.ndim(b) != 1 or np.shape(W) != (X.shape[1], len(b)):
        raise ValueError(
            f"X has {X.shape[1]} features, so W and b need shapes ({X.shape[1]}, K) and (K,), "
            f"not {np.shape(W)} and {np.shape(b)}."
        )
    products = [X[start : start + 128].astype(dtype) @ W for start in range(0, len(X), 128)]
    return np.concatenate(products) * scale + b


def evaluate(X: ArrayLike, labels: ArrayLike, W: np.ndarray, b: np.ndarray) -> tuple[float, float]:
    """The (cross-entropy, accuracy) of fixed weights."""
    logits = predict_logits(X, W, b)
    return cross_entropy(logits, labels), accuracy(logits, labels)


@np.errstate(all="ignore")  # an overflow is reported as an error, with its step
def train(
    X: ArrayLike,
    labels: ArrayLike,
    *,
    lr: float = 0.1,
    epochs: int = 3,
    batch_size: int = 256,
    seed: int = 0,
    centre: bool = False,
    momentum: float = 0.0,
    decay: bool = False,
    l2: float = 0.0,
    init_std: float = 0.01,
    num_classes: int | None = None,
    logit_gradient: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None,
    watch: Callable[[float, np.ndarray, np.ndarray], object] | None = None,
) -> Result:
    """Fit W and b. `uint8` input is pixels, flattened and divided by 255; floats are used as given.

    centre          train on features minus their mean; the returned b has the mean folded in
    momentum        the share of the previous step's direction to keep, from 0 up to but not 1
    decay           lower the rate in a straight line from `lr` towards 0
    l2              add l2 / 2 * sum(W ** 2) to the loss
    init_std        the standard deviation of the starting weights
    num_classes     K; by default the largest label plus 1
    logit_gradient  (logits, one-hot labels) -> each row's gradient, to train on another loss;
                    the history still reports cross-entropy
    watch           called after every step with (epochs done so far, W, b)

    Raises ValueError, naming the step, if the weights stop being finite.
    """
    X, scale, dtype = _as_rows(X)
    n, d = X.shape
    labels = _validate.labels(labels, num_classes, n)
    _validate.count(epochs, "epochs")
    for name, value in {"lr": lr, "l2": l2, "init_std": init_std}.items():
        if not 0 <= value < math.inf:
            raise ValueError(f"{name} must be finite and not negative, but it is {value}.")
    if not 0 <= momentum < 1:
        raise ValueError(f"momentum must be at least 0 and below 1, but it is {momentum}.")

    K = num_classes or int(labels.max()) + 1
    rng = np.random.default_rng(seed)
    W, b = rng.normal(0, init_std, (d, K)).astype(dtype), np.zeros(K, dtype)
    velocity_W, velocity_b = np.zeros_like(W), np.zeros_like(b)
    mean = (X.mean(axis=0, dtype=np.float64) * scale).astype(dtype) if centre else None
    bias = b if mean is None else b - mean @ W  # (x - mean) W + b = x W + bias
    history, step, classes = [], 0, np.arange(K)[:, None]
    # Stored class by class, which makes numpy's sums and maxima over the classes much faster.
    shifted, totals = np.empty((n, K), dtype, order="F"), np.empty((n, 1), dtype)

    for _ in range(epochs):
        batches, done = minibatches(n, batch_size, rng), 0
        for rows in batches:
            here = slice(done, done + len(rows))
            x, Y = X.take(rows, axis=0).astype(dtype, copy=False), (labels[rows] == classes).T
            logits = np.multiply(x @ W, scale, order="F")  # far fewer numbers to scale than x has
            logits += bias
            G = np.exp(np.subtract(logits, logits.max(axis=1, keepdims=True), out=shifted[here]))
            G /= G.sum(axis=1, keepdims=True, out=totals[here])
            G -= Y  # P - Y
            if logit_gradient is not None:
                G = np.asarray(logit_gradient(logits, Y.astype(dtype)), dtype)
            dW, db = x.T @ G * (scale / len(rows)), G.sum(axis=0) / len(rows)
            if mean is not None:
                dW -= np.outer(mean, db)
            if l2:
                dW += float(l2) * W
            if momentum:
                dW = velocity_W = float(momentum) * velocity_W + dW
                db = velocity_b = float(momentum) * velocity_b + db
            rate = float(lr) * (1 - step / (epochs * len(batches)) if decay else 1)
            W, b = W - rate * dW, b - rate * db
            bias = b if mean is None else b - mean @ W
            step, done = step + 1, here.stop
            if not (np.isfinite(W).all() and np.isfinite(bias).all()):
                raise ValueError(_why_not_finite(step, X, lr))
            if watch is not None:
                watch(step / len(batches), W, bias)
        true = shifted[np.arange(n), labels[np.concatenate(batches)]]  # 0 where it is the largest
        history.append(Epoch(float(np.log(totals).mean() - true.mean()), float((true == 0).mean())))
    return Result(W, bias, history)


def _as_rows(X: ArrayLike) -> tuple[np.ndarray, float, np.dtype]:
    """X with one example a row, the factor that turns it into features, and their float type."""
    X = np.asarray(X)
    if X.ndim < 2 or X.size == 0:
        raise ValueError(f"X needs one example a row, shape (n, d), but its shape is {X.shape}.")
    if X.dtype != np.uint8 and X.dtype.kind != "f":
        raise ValueError(
            f"X has dtype {X.dtype}, so it is unclear whether to divide it by 255. "
            "Use X.astype('uint8') for pixels, or X.astype(float) for other features."
        )
    scale = 1 / 255 if X.dtype == np.uint8 else 1.0
    return X.reshape(len(X), -1), scale, np.result_type(X.dtype, np.float32)


def _why_not_finite(step: int, X: np.ndarray, lr: float) -> str:
    start = f"Training stopped at step {step}: the weights are no longer finite, because "
    if not np.isfinite(X).all():
        return start + "X contains NaN or infinity. Remove or fill in those entries."
    return start + f"a step overflowed. Lower lr (now {lr:g}) or scale the features down."
