"""Exercises of 08_reading_the_model."""

import numpy as np

from helpers.exercises import Case, Code, Mistake, Question
from helpers.model import one_hot

from . import messages as says


def _confusion(labels: np.ndarray, predictions: np.ndarray, num_classes: int) -> np.ndarray:
    return one_hot(labels, num_classes).T @ one_hot(predictions, num_classes)


WEIGHT_PICTURES = Question(
    "weight_pictures",
    "Predict the weights",
    "b",
    "A weight is large where a pixel tells this class from the others.",
    [
        Mistake(
            "template",
            "The middle of a pullover is bright, but so is the middle of a coat. A pixel that all "
            "share settles nothing.",
            "a",
        ),
        Mistake(
            "black_box",
            "Each weight belongs to one pixel and one class, so this model can be read directly.",
            "c",
        ),
    ],
)

CONFUSION_MATRIX = Code(
    "confusion_matrix",
    "Count the confusions",
    _confusion,
    [
        Case([0, 0, 0, 1], [1, 1, 0, 1], 2),
        Case([2, 0, 2, 1, 2], [0, 0, 0, 2, 2], 3),
        Case([0, 1], [1, 1], 4),
    ],
    [
        Mistake(
            "counted_once",
            "A pair that occurs several times was counted once. That happens with = 1, and also "
            "with += 1 when the indices are arrays.",
            lambda y, p, K: _confusion(y, p, K) > 0,
        ),
        Mistake(
            "transposed",
            "Rows and columns are swapped. The row is the true class.",
            lambda y, p, K: _confusion(p, y, K),
        ),
        Mistake(
            "shares",
            "These are shares. Return the counts.",
            lambda y, p, K: (C := _confusion(y, p, K)) / C.sum(axis=1, keepdims=True),
        ),
        Mistake(
            "width_from_labels",
            says.WIDTH_FROM_LABELS,
            lambda y, p, K: _confusion(y, p, max(*y, *p) + 1),
        ),
        Mistake(
            "rows_alike",
            "Every row holds the counts of all the rows. Are they one and the same list?",
            lambda y, p, K: [np.bincount(p, minlength=K)] * K,
        ),
        Mistake(
            "all_pairs",
            "Every label met every prediction. Pair labels[i] with predictions[i] alone.",
            lambda y, p, K: np.outer(np.bincount(y, minlength=K), np.bincount(p, minlength=K)),
        ),
    ],
)

CLASS_ACCURACY = Code(
    "class_accuracy",
    "Accuracy for each class",
    lambda counts: np.diag(counts) / counts.sum(axis=1),
    [Case([[3, 1], [4, 6]]), Case([[5, 0, 5], [1, 2, 1], [0, 1, 7]]), Case([[1, 6], [2, 9]])],
    [
        Mistake(
            "precision",
            "You divided by how often the class was predicted. That is called precision; we want "
            "to divide by how often it was true.",
            lambda C: np.diag(C) / C.sum(axis=0),
        ),
        Mistake(
            "whole_array",
            "You divided every class by the same number. Each class has its own total.",
            lambda C: np.diag(C) / C.sum(),
            lambda got, want, C: (
                (got != np.diag(C)).any() and np.allclose(got / got.sum(), np.diag(C) / C.trace())
            ),
        ),
        Mistake(
            "overall",
            "That is the overall accuracy. Return one number for each class.",
            lambda C: np.trace(C) / C.sum(),
        ),
        Mistake(
            "count",
            "Those are the numbers of right answers. Divide each by its own class's total.",
            np.diag,
        ),
        Mistake(
            "largest_not_diagonal",
            "You took each row's largest count. The right answers are on the diagonal, even when "
            "they are fewer.",
            lambda C: C.max(axis=1) / C.sum(axis=1),
        ),
        Mistake(
            "needless_keepdims",
            "A row was divided by a column, which makes a table. Here both should have shape (K,).",
            lambda C: np.diag(C) / C.sum(axis=1, keepdims=True),
        ),
    ],
)

VOTES = Code(
    "votes",
    "Compute each pixel's vote",
    lambda x, W, a, c: x * (W[:, a] - W[:, c]),
    [
        Case([0.5, 2.0], [[1.0, 4.0], [3.0, -1.0]], 0, 1),
        Case(
            [1.0, 0.0, 0.5],
            [[1.0, 2.0, 0.0, 5.0], [3.0, 1.0, 1.0, 0.0], [2.0, -2.0, 4.0, 1.0]],
            3,
            1,
        ),
        Case([0.3, 0.9, 0.6], [[0.5, -1.0, 2.0], [1.5, 0.2, -0.7], [-2.0, 1.0, 0.4]], 2, 0),
    ],
    [
        Mistake(
            "one_class",
            "That is each pixel's part in one score. A pixel that raises both scores equally "
            "decides nothing.",
            lambda x, W, a, c: x * W[:, a],
        ),
        Mistake(
            "summed",
            "That is one number, as a sum or @ gives. Keep each pixel's vote apart.",
            lambda x, W, a, c: x @ (W[:, a] - W[:, c]),
            lambda got, want, *_: np.isclose(abs(got), abs(want.sum())),
        ),
        Mistake(
            "rows_for_columns",
            "A class's weights are a column of W, not a row.",
            lambda x, W, a, c: x * (W[a] - W[c]),
        ),
    ],
)

EXERCISES = [WEIGHT_PICTURES, CONFUSION_MATRIX, CLASS_ACCURACY, VOTES]
