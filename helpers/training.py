"""Minibatch gradient descent for softmax regression. It returns a history and draws nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers import _validate
from helpers.model import accuracy, cross_entropy
from softmax_course.arguments import Amount, Count, Generator, Seed, amount, checked

__all__ = ["Epoch", "Result", "evaluate", "minibatches", "predict_logits", "train"]


class Epoch(NamedTuple):
    """Means over an epoch's rows, taken while the weights changed. For a result, use `evaluate`."""

    running_loss: float
    running_accuracy: float


@dataclass(frozen=True)
class Result:
    W: np.ndarray  # (d, K)
    b: np.ndarray  # (K,)
    history: list[Epoch]


@checked
def minibatches(n: Count, batch_size: Count, rng: Generator) -> list[np.ndarray]:
    """The row numbers 0 to n - 1, shuffled and cut into batches. The last may be short."""
    order = rng.permutation(n)
    return [order[start : start + batch_size] for start in range(0, n, batch_size)]


def predict_logits(X: ArrayLike, W: ArrayLike, b: ArrayLike) -> np.ndarray:
    """The logits XW + b, reading X as `train` does, with no float copy of all the images."""
    W, b = _validate.weights(W, b)
    X = _validate.examples(X, features=len(W))
    return np.concatenate([_features(X[i : i + 128]) @ W + b for i in range(0, len(X), 128)])


def evaluate(X: ArrayLike, labels: ArrayLike, W: ArrayLike, b: ArrayLike) -> tuple[float, float]:
    """The (cross-entropy, accuracy) of fixed weights."""
    logits = predict_logits(X, W, b)
    labels = _validate.labels(labels, logits.shape[1], len(logits))
    return cross_entropy(logits, labels), accuracy(logits, labels)


@checked
def train(
    X: ArrayLike,
    labels: ArrayLike,
    *,
    lr: Amount = 0.1,
    epochs: Count = 3,
    batch_size: Count = 256,
    seed: Seed = 0,
    centre: bool = False,
    momentum: Annotated[float, amount(below=1)] = 0.0,
    decay: bool = False,
    l2: Amount = 0.0,
    init_std: Amount = 0.01,
    num_classes: Count | None = None,
    logit_gradient: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None,
    watch: Callable[[float, np.ndarray, np.ndarray], object] | None = None,
) -> Result:
    """Fit W and b. X is floats, which are used as given, or images, which are divided by 255.

    Images are `uint8`, and either stacked, as (n, height, width), or flattened to (n, 784).

    centre          train on features minus their mean; the returned b has the mean folded in
    momentum        the share of the previous step's direction to keep, from 0 up to but not 1
    decay           lower the rate in a straight line from `lr` towards 0
    l2              add l2 / 2 * sum(W ** 2) to the loss
    init_std        the standard deviation of the starting weights
    num_classes     K; by default the largest label plus 1
    logit_gradient  (logits, one-hot labels) -> each row's gradient, to train on another loss;
                    the history still reports cross-entropy
    watch           called after every step with (epochs done so far, W, b)

    Raises ValueError, naming the step, if the numbers stop being finite.
    """
    X = _validate.examples(X)
    labels, K = _validate.labels_and_classes(labels, num_classes, len(X))

    dtype = _features(X[:1]).dtype
    mean = _mean_features(X) if centre else np.zeros(X.shape[1], dtype)
    rng = np.random.default_rng(seed)
    history, step = [], 0
    settings = {"lr": lr, "l2": l2, "init_std": init_std, "momentum": momentum}

    with np.errstate(all="ignore"):  # an overflow is reported as an error, with its step
        W, b = rng.normal(0, init_std, (X.shape[1], K)).astype(dtype), np.zeros(K, dtype)
        vW, vb = np.zeros_like(W), np.zeros_like(b)
        for _ in range(epochs):
            batches, seen = minibatches(len(X), batch_size, rng), []
            for rows in batches:
                x = X.take(rows, axis=0)  # frees the last batch, whose memory is still in the cache
                x, Y = _features(x), np.zeros((len(rows), K), dtype)
                Y[np.arange(len(rows)), labels[rows]] = 1
                if centre:
                    x -= mean
                logits = np.asfortranarray(x @ W) + b  # this layout makes row sums much faster
                _validate.no_overflow(logits, step + 1, X, settings)
                seen.append(logits)

                if logit_gradient is None:
                    exps = np.exp(logits - logits.max(axis=1, keepdims=True))
                    errors = exps / exps.sum(axis=1, keepdims=True) - Y  # P - Y
                else:
                    errors = _validate.row_gradients(logit_gradient(np.copy(logits), Y), logits)
                dW, db = x.T @ errors / len(x), errors.mean(axis=0)
                if l2:
                    dW += l2 * W
                vW, vb = (momentum * vW + dW, momentum * vb + db) if momentum else (dW, db)
                rate = lr * (1 - step / (epochs * len(batches)) if decay else 1)
                W, b = W - rate * vW, b - rate * vb

                step += 1
                _validate.no_overflow(W, step, X, settings)
                if watch is not None:
                    watch(step / len(batches), W, b - mean @ W)
            logits, y = np.concatenate(seen), labels[np.concatenate(batches)]
            history.append(Epoch(cross_entropy(logits, y), accuracy(logits, y)))
    return Result(W, b - mean @ W, history)  # (x - mean) W + b = x W + (b - mean W)


def _features(X: np.ndarray) -> np.ndarray:
    if X.dtype == np.uint8:
        features = X.astype(np.float32)
        features *= 1 / 255
        return features
    return X.astype(np.result_type(X, np.float32), copy=False)


def _mean_features(X: np.ndarray) -> np.ndarray:
    mean = X.mean(axis=0, dtype=float) / (255 if X.dtype == np.uint8 else 1)
    return mean.astype(_features(X[:1]).dtype)
