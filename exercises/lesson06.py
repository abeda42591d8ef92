"""Exercises of 06_cross_entropy_vs_squared_loss."""

import numpy as np

from helpers.exercises import Case, Code, Mistake, Question
from helpers.model import one_hot, softmax, squared_loss

from . import messages as says


def _errors(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return softmax(logits) - one_hot(labels, logits.shape[1])


def _squared_gradient(logits: np.ndarray, Y: np.ndarray) -> np.ndarray:
    P = softmax(logits)
    return P * (P - Y - (P * (P - Y)).sum(axis=1, keepdims=True))


SQUARED_LOSS = Code(
    "squared_loss",
    "Write squared_loss",
    squared_loss,
    [
        Case([[1.0, 2.0, 4.0]], [1]),
        Case([[0.5, -1.0, 2.0], [1.0, 1.5, -3.0]], [2, 0]),
        Case([[1.0, 2.0], [6.0, 3.5], [0.0, 0.0]], [0, 1, 0]),
    ],
    [
        Mistake(
            "no_half", "The factor of one half is missing.", lambda o, y: 2 * squared_loss(o, y)
        ),
        Mistake(
            "mean_over_classes",
            "You averaged over the classes too. Add over the classes, then average over the "
            "examples.",
            lambda o, y: squared_loss(o, y) / o.shape[1],
            lambda got, want, o, y: np.isclose(got, 2 * want / o.shape[1]),
        ),
        Mistake(
            "no_softmax",
            says.LOGITS_MINUS_LABELS,
            lambda o, y: 0.5 * ((o - one_hot(y, o.shape[1])) ** 2).sum() / len(y),
        ),
        Mistake(
            "labels_broadcast",
            says.LABELS_NOT_CODES,
            lambda o, y: 0.5 * ((softmax(o) - y[:, None]) ** 2).sum() / len(y),
        ),
        Mistake(
            "true_class_only",
            "Only the true class was counted. This loss has a term for every class.",
            lambda o, y: 0.5 * (_errors(o, y).min(axis=1) ** 2).mean(),
        ),
        Mistake(
            "squared_the_sum",
            "The errors in a row always add up to 0. Square them before you add.",
            lambda o, y: 0.5 * (_errors(o, y).sum(axis=1) ** 2).mean(),
        ),
    ],
)

WRONG_CLASSES = Question(
    "wrong_classes",
    "Who notices the wrong classes?",
    "b",
    "Cross-entropy reads one entry, 0.6 in both. Squared loss prefers the rest spread evenly.",
    [
        Mistake(
            "rules_out",
            "Cross-entropy reads only the probability of the true class, and that is 0.6 in both.",
            "a",
        ),
        Mistake(
            "same_total", "The wrong classes hold 0.4 in both, but 0.2² + 0.2² is not 0.4².", "c"
        ),
    ],
)

SQUARED_GRADIENT = Code(
    "squared_gradient",
    "Derive the other gradient",
    _squared_gradient,
    [
        Case([[1.0, 2.0, 0.5]], [[1.0, 0.0, 0.0]]),
        Case([[1.0, 2.0], [3.0, 0.5]], [[1.0, 0.0], [1.0, 0.0]]),
        Case([[0.5, -1.0, 2.0], [1.0, 1.5, -1.0]], [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]),
    ],
    [
        Mistake(
            "stops_at_probabilities",
            "P - Y is the gradient with respect to the probabilities. It still has to pass back "
            "through softmax.",
            lambda o, Y: softmax(o) - Y,
        ),
        Mistake(
            "diagonal_only",
            "You kept only each logit's effect on its own probability. It moves the other "
            "probabilities too.",
            lambda o, Y: ((P := softmax(o)) - Y) * P * (1 - P),
        ),
        Mistake(
            "first_term_only",
            "The derivative of softmax has two terms. Your second is missing, or comes to 0.",
            lambda o, Y: ((P := softmax(o)) - Y) * P,
        ),
        Mistake(
            "averaged",
            "Return each row's own gradient. The training loop divides by the batch size.",
            lambda o, Y: _squared_gradient(o, Y) / len(o),
        ),
        Mistake(
            "missing_keepdims",
            says.MISSING_KEEPDIMS,
            lambda o, Y: (P := softmax(o)) * (P - Y - (P * (P - Y)).sum(axis=1)),
        ),
        Mistake(
            "whole_array",
            "The sum over the classes ran over the whole batch. Each row needs its own.",
            lambda o, Y: (P := softmax(o)) * (P - Y - (P * (P - Y)).sum()),
        ),
    ],
)

RACE = Question(
    "race",
    "Predict the race",
    "c",
    "Small weights make no confident mistakes, so squared loss starts with a useful gradient.",
    [
        Mistake(
            "folklore",
            "This is often said, and a race at one shared low rate seems to show it. But is a "
            "model with tiny weights ever confidently wrong?",
            "a",
        ),
        Mistake(
            "rate_fixes_all",
            "A higher rate makes up for a gradient that is small everywhere. It cannot help when "
            "some examples' gradients have vanished and others' have not.",
            "b",
        ),
    ],
)

EXERCISES = [SQUARED_LOSS, RACE, WRONG_CLASSES, SQUARED_GRADIENT]
