"""The mathematics of softmax regression: the lessons' functions, with input checks added.

There are n examples, d features and K classes: X is (n, d), W is (d, K) and b is (K,).
"""

import numpy as np
from numpy.typing import ArrayLike

from helpers import _validate
from softmax_course.arguments import count

__all__ = [
    "accuracy",
    "cross_entropy",
    "gradients",
    "log_softmax",
    "one_hot",
    "softmax",
    "squared_loss",
]


def one_hot(labels: ArrayLike, num_classes: int) -> np.ndarray:
    """Turn (n,) integer labels into (n, K) rows that hold a 1 at the label and 0 elsewhere."""
    count(num_classes, "num_classes")
    labels = _validate.labels(labels, num_classes)
    Y = np.zeros((len(labels), num_classes))
    Y[np.arange(len(labels)), labels] = 1
    return Y


def softmax(logits: ArrayLike) -> np.ndarray:
    """Turn logits into probabilities along the last axis."""
    logits = _validate.logits(logits)
    exps = np.exp(logits - logits.max(axis=-1, keepdims=True))  # largest exponent is 0
    return exps / exps.sum(axis=-1, keepdims=True)


def log_softmax(logits: ArrayLike) -> np.ndarray:
    """The logarithm of softmax, finite even where the probability itself rounds to 0."""
    logits = _validate.logits(logits)
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def cross_entropy(logits: ArrayLike, labels: ArrayLike) -> float:
    """The mean over the batch of -ln(probability of the true class)."""
    logits, labels = _validate.batch(logits, labels)
    log_true = log_softmax(logits)[np.arange(len(labels)), labels]
    return 0.0 - float(log_true.mean())  # a bare minus would give -0.0 for a perfect model


def squared_loss(logits: ArrayLike, labels: ArrayLike) -> float:
    """The mean over the batch of half the squared distance from softmax to the one-hot label."""
    logits, labels = _validate.batch(logits, labels)
    errors = softmax(logits) - one_hot(labels, logits.shape[1])
    return float(0.5 * (errors**2).sum(axis=1).mean())


def gradients(
    X: ArrayLike, labels: ArrayLike, W: ArrayLike, b: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """The gradients (dW, db) of the mean cross-entropy of the logits XW + b."""
    X, W, b = _validate.layer(X, W, b)
    labels = _validate.labels(labels, len(b), len(X))
    G = softmax(X @ W + b)
    G[np.arange(len(X)), labels] -= 1  # P - Y
    return X.T @ G / len(X), G.mean(axis=0)


def accuracy(logits: ArrayLike, labels: ArrayLike) -> float:
    """The fraction of rows whose largest logit is at the label. A tie goes to the first class."""
    logits, labels = _validate.batch(logits, labels)
    return float((logits.argmax(axis=1) == labels).mean())
