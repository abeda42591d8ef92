"""Exercises of 09_confidence."""

import numpy as np

from helpers.exercises import Case, Code, Mistake, Question
from helpers.model import softmax

from . import messages as says


def _shift_right(images: np.ndarray, pixels: int) -> np.ndarray:
    return np.pad(images, [(0, 0), (0, 0), (pixels, 0)])[:, :, : images.shape[2]]


CONFIDENCE = Code(
    "confidence",
    "Read off the confidence",
    lambda P: P.max(axis=1),
    [
        Case([[0.1, 0.9], [0.6, 0.4]]),
        Case([[0.2, 0.5, 0.3], [0.1, 0.1, 0.8]]),
        Case([[0.7, 0.2, 0.1]]),
    ],
    [
        Mistake(
            "position_not_value",
            "That is the predicted class. Its probability is the confidence.",
            lambda P: P.argmax(axis=1),
        ),
        Mistake(
            "wrong_axis",
            "You took the largest entry of each column. Each example is a row.",
            lambda P: P.max(axis=0),
        ),
        Mistake("lowest", says.LOWEST, lambda P: P.min(axis=1)),
        Mistake("softmax_twice", says.SOFTMAX_TWICE, lambda P: softmax(P).max(axis=1)),
    ],
)

SHIFT_RIGHT = Code(
    "shift_right",
    "Slide an image",
    _shift_right,
    [
        Case([[[1, 2, 3], [4, 5, 6]]], 1),
        Case([[[1, 2, 3]], [[4, 5, 6]]], 2),
        Case([[[1, 2], [3, 4]]], 0),
        Case(
            [
                [[9, 8, 7, 6], [5, 4, 3, 2], [1, 3, 5, 7]],
                [[2, 4, 6, 8], [1, 0, 9, 0], [7, 7, 3, 1]],
            ],
            1,
        ),
    ],
    [
        Mistake(
            "wraps_round",
            "What left on the right came back on the left. The gap should be black.",
            lambda x, k: np.roll(x, k, axis=2),
        ),
        Mistake(
            "wrong_way",
            "The image moved to the left.",
            lambda x, k: _shift_right(x[:, :, ::-1], k)[:, :, ::-1],
        ),
        Mistake(
            "wrong_axis",
            "Pixels moved to another row. Columns are the last axis.",
            lambda x, k: _shift_right(x.swapaxes(1, 2), k).swapaxes(1, 2),
            lambda got, want, x, k: (
                x.shape[1] == 1 or bool({*got[0, 1]} & {*x.flat} - {0, *x[0, 1]})
            ),
        ),
        Mistake(
            "not_moved",
            "The left edge is black, but the other pixels have stayed where they were.",
            lambda x, k: x * (np.arange(x.shape[2]) >= k),
        ),
        Mistake(
            "not_cropped",
            "The image has grown wider. What moves past the right edge should be cut off.",
            lambda x, k: np.pad(x, [(0, 0), (0, 0), (k, 0)]),
        ),
        Mistake(
            "zero_shift",
            "It works except for a shift of 0. Is there a slice such as [:-0]? That is empty, not "
            "everything.",
            lambda x, k: np.pad(x[:, :, :-k], [(0, 0), (0, 0), (k, 0)]),
            lambda got, want, x, k: k == 0,
        ),
    ],
)

INVERTED = Question(
    "inverted",
    "Predict the negative",
    "c",
    "Confidence comes from gaps between logits, and an unfamiliar image can make those very large.",
    [
        Mistake(
            "sees_shapes",
            "We see the same shape. The model sees 784 numbers, and nearly all of them have "
            "changed.",
            "a",
        ),
        Mistake(
            "knows_its_limits",
            "That is what we would like. But nothing in the model measures how familiar an image "
            "is.",
            "b",
        ),
    ],
)

BLIND_MODEL = Question(
    "blind_model",
    "A model that does not look",
    "a",
    "It claims 10% and is right 10% of the time. Calibrated does not mean accurate.",
    [
        Mistake(
            "confidence_as_error",
            "0.1 is its confidence. The error is the gap between that and its accuracy.",
            "b",
        ),
        Mistake(
            "error_rate",
            "0.9 is how often it is wrong. But it never claimed to do better than that.",
            "c",
        ),
    ],
)

EXERCISES = [CONFIDENCE, BLIND_MODEL, SHIFT_RIGHT, INVERTED]
