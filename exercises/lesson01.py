"""Exercises of 01_encoding_labels."""

import numpy as np

from helpers.exercises import Case, Code, Mistake, Question
from helpers.model import one_hot

from . import messages as says


def _fills_rows(labels: np.ndarray, num_classes: int) -> np.ndarray:
    Y = np.zeros((len(labels), num_classes))
    Y[labels] = 1
    return Y


RENUMBERING = Question(
    "renumbering",
    "Predict a renumbering",
    "c",
    "The model is fitted to the numbers, so new numbers make a new problem, easier or harder.",
    [
        Mistake(
            "only_names",
            "To us the numbers are only names. Least squares subtracts them, so to it they are "
            "amounts.",
            "a",
        ),
        Mistake(
            "order_is_special",
            "The original order was not chosen to suit a linear model, so nothing makes it the "
            "best.",
            "b",
        ),
    ],
)

ONE_HOT = Code(
    "one_hot",
    "Write one_hot",
    one_hot,
    [
        Case([2, 0], 3),
        Case([1, 2, 0], 3),
        Case([1, 0], 4),
        Case([3, 3, 0, 1, 3], 4),
        Case([0], 2),
        Case([11, 4], 12),
    ],
    [
        Mistake(
            "off_by_one",
            says.CODE_OFF_BY_ONE,
            lambda y, K: np.eye(K)[y - 1],
            lambda got, want, y, K: (
                np.array_equal(got[:, 1:], want[:, :-1]) or np.array_equal(got[:, :-1], want[:, 1:])
            ),
        ),
        Mistake(
            "whole_columns",
            says.WHOLE_COLUMNS,
            lambda y, K: np.tile(one_hot(y, K).max(axis=0), (len(y), 1)),
        ),
        Mistake("whole_rows", says.WHOLE_ROWS, _fills_rows),
        Mistake(
            "width_from_labels",
            says.WIDTH_FROM_LABELS,
            lambda y, K: np.eye(y.max() + 1)[y],
            lambda got, want, y, K: got.shape == (len(y), len(set(y))) != want.shape,
        ),
        Mistake(
            "wrong_width",
            "There should be exactly num_classes columns, whatever that number is.",
            lambda y, K: np.eye(K + 1)[y],
            lambda got, want, y, K: got.ndim == 2 and len(got) == len(y) and got.shape[1] != K,
        ),
        Mistake(
            "stores_label",
            "The right entry is marked, but it holds the label. It should hold 1.",
            lambda y, K: one_hot(y, K) * y[:, None],
        ),
        Mistake(
            "rows_left_empty",
            "Some rows have no 1. Does every label get its turn before the function returns?",
            lambda y, K: one_hot(y, K) * (np.arange(len(y)) == 0)[:, None],
            lambda got, want, y, K: (
                np.array_equal(got, want * got.any(axis=1, keepdims=True)) and got.any()
            ),
        ),
        Mistake(
            "several_ones",
            "A row has more than one 1. Only the label's own column should.",
            lambda y, K: y[:, None] >= np.arange(K),
            lambda got, want, y, K: (
                got.shape == want.shape and np.isin(got, [0, 1]).all() and (got >= want).all()
            ),
        ),
    ],
)

CODE_DISTANCE = Question(
    "code_distance",
    "The distance between codes",
    2**0.5,
    "Two codes differ in exactly two places, whichever two classes they are.",
    [
        Mistake(
            "no_root",
            "That is the sum of the squared differences. The distance is its square root.",
            2,
        ),
        Mistake(
            "one_place",
            "Did you count both places in which the codes differ? If so, check the root: in "
            "Python, ** 1/2 halves a number, and ** 0.5 is its root.",
            1,
        ),
        Mistake(
            "class_numbers",
            "That is the distance between the class numbers. Subtract the codes instead.",
            7,
        ),
        Mistake("averaged", "The squared differences are added up, not averaged.", 0.2**0.5),
        Mistake("caret", says.CARET, ((1 ^ 2) + (1 ^ 2)) ** 0.5),
    ],
)

PICK_CLASSES = Code(
    "pick_classes",
    "From scores to classes",
    lambda scores: scores.argmax(axis=1),
    [
        Case([[0.1, 0.2, 0.7], [0.3, 0.4, 0.2]]),
        Case([[-3.0, -1.0], [0.5, -2.0], [0.6, 0.9]]),
        Case([[0.2, 0.1, 0.3, 0.25]]),
        Case([[0.4, 2.0, -5.0], [3.0, 0.1, 1.0], [-1.0, -2.0, -0.5]]),
    ],
    [
        Mistake(
            "score_not_position",
            "You returned the top score itself. The class is its position.",
            lambda s: s.max(axis=1),
        ),
        Mistake("wrong_axis", says.ARGMAX_AXIS, lambda s: s.argmax(axis=0)),
        Mistake("whole_array", says.ARGMAX_NO_AXIS, lambda s: s.argmax()),
        Mistake("lowest", says.LOWEST, lambda s: s.argmin(axis=1)),
        Mistake("off_by_one", says.COUNTS_FROM_ONE, lambda s: s.argmax(axis=1) + 1),
        Mistake(
            "best_not_kept",
            "The last score that beats the first one wins. Does your search remember its highest?",
            lambda s: ((s > s[:, :1]) * np.arange(s.shape[1])).argmax(axis=1),
        ),
        Mistake("size_not_value", says.SIZE_NOT_VALUE, lambda s: np.abs(s).argmax(axis=1)),
        Mistake(
            "wrong_start",
            says.ALL_NEGATIVE,
            lambda s: s.clip(0).argmax(axis=1),
            lambda got, want, s: got.shape == want.shape and (s[got != want] < 0).all(),
        ),
    ],
)

REAL_ORDER = Question(
    "real_order",
    "When order is real",
    "b",
    "Sizes have an order, and a miss by one size is better than a miss by three.",
    [
        Mistake(
            "already_numbers",
            "Postcodes are written as numbers, but halfway between two postcodes is not halfway "
            "between two places.",
            "a",
        ),
        Mistake(
            "sortable",
            "Anything can be sorted by name. That order says nothing about the fabrics.",
            "c",
        ),
        Mistake(
            "digits",
            "The digits have an order, but their pictures do not: a smudged 1 or 7 looks nothing "
            "like a 4.",
            "d",
        ),
    ],
)

EXERCISES = [RENUMBERING, ONE_HOT, CODE_DISTANCE, PICK_CLASSES, REAL_ORDER]
