"""Exercises of 10_bug_clinic. A repair of a function from an earlier lesson reuses its checks."""

from dataclasses import replace

import numpy as np

from helpers.exercises import Case, Code, Mistake
from helpers.model import accuracy, log_softmax, one_hot, softmax

from . import messages as says
from .lesson01 import ONE_HOT
from .lesson03 import SOFTMAX
from .lesson04 import ACCURACY, CROSS_ENTROPY
from .lesson05 import GRADIENTS
from .wrong_softmax import unshifted

COLUMN_LABELS = Code(
    "mend_accuracy",
    "A perfect model gets 10%",
    lambda logits, labels: accuracy(logits, labels.ravel()),
    [
        Case([[2.0, 1.0], [0.0, 3.0]], [[0], [1]]),
        *ACCURACY.cases,
        Case([[2.0, 1.0], [0.0, 3.0], [5.0, 4.0]], [[0], [1], [1]]),
    ],
    [
        Mistake(
            "labels_broadcast", says.COLUMN_AGAINST_ROW, lambda o, y: (o.argmax(axis=1) == y).mean()
        ),
        Mistake(
            "column_only",
            "It works for labels in a column, but not for labels of shape (n,). Make both work.",
            lambda o, y: (o.argmax(axis=1)[:, None] == y).mean(),
            lambda got, want, o, y: y.ndim == 1,
        ),
    ],
    without=["accuracy"],
    starter=lambda logits, labels: (logits.argmax(axis=1) == labels).mean(),
)


def unshuffled_labels(
    X: np.ndarray, labels: np.ndarray, order: np.ndarray, start: int, size: int
) -> tuple[np.ndarray, np.ndarray]:
    return X[order[start : start + size]], labels[start : start + size]


BATCH = Code(
    "mend_batch",
    "Nothing is learned",
    lambda X, labels, order, start, size: (X[rows := order[start : start + size]], labels[rows]),
    [
        Case([[10.0], [11.0], [12.0]], [0, 1, 2], [2, 0, 1], 0, 2),
        Case([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]], [7, 8, 9], [1, 2, 0], 2, 2),
        Case(
            [[1.0], [2.0], [3.0], [4.0], [5.0], [6.0]], [3, 1, 4, 0, 5, 9], [4, 0, 5, 2, 1, 3], 2, 3
        ),
    ],
    [
        Mistake(
            "labels_not_shuffled",
            "The images follow the shuffled order but the labels do not, so each image has "
            "another image's label.",
            unshuffled_labels,
        ),
        Mistake(
            "order_ignored",
            says.ORDER_IGNORED,
            lambda X, y, order, i, size: (X[i : i + size], y[i : i + size]),
        ),
        Mistake(
            "slice_end",
            "The slice should end size rows after start.",
            lambda X, y, order, i, size: (X[order[i:size]], y[order[i:size]]),
        ),
        Mistake(
            "images_not_shuffled",
            "The labels follow the shuffled order but the images do not.",
            lambda X, y, order, i, size: (X[i : i + size], y[order[i : i + size]]),
        ),
        Mistake(
            "cut_first",
            "A batch was cut out before it was shuffled, but order points into all the rows.",
            lambda X, y, order, i, size: (X[order[i : i + size]], y[i : i + size][order]),
        ),
    ],
    parts=("X", "labels"),
    without=["take_batch"],
    starter=unshuffled_labels,
)

SIGNED_PIXELS = Code(
    "mend_pixels",
    "The background turns bright",
    lambda images: (images.astype(float) - 128) / 128,
    [Case(np.array([[0, 64, 255]], np.uint8)), Case(np.array([[[127, 128], [129, 1]]], np.uint8))],
    [
        Mistake(
            "wraps_round",
            "The subtraction still happens in uint8, where 0 - 128 wraps round to 128. Convert "
            "before you subtract.",
            lambda x: (x - 128) / 128,
        ),
        Mistake(
            "int8",
            "int8 stops at 127, so the bright pixels wrap round instead.",
            lambda x: (x.astype(np.int8) - 128.0) / 128,
        ),
        Mistake(
            "not_scaled",
            "The subtraction is mended, but the division by 128 has gone.",
            lambda x: x - 128.0,
        ),
        Mistake(
            "other_formula",
            "Nothing wraps round now, but the formula has changed. Keep it: a pixel of 128 should "
            "become 0.",
            lambda x: x / 127.5 - 1,
            lambda got, want, x: np.allclose(got, x / 255),
        ),
    ],
    starter=lambda images: (images - 128) / 128,
)

SPLIT = Code(
    "mend_split",
    "Too good to be true",
    lambda rows, size: (rows[size:], rows[:size]),
    [Case([10, 11, 12, 13, 14], 2), Case([0, 1, 2, 3], 1), Case([7, 3, 9, 1, 8, 4, 6], 5)],
    [
        Mistake(
            "leak",
            "Some validation rows are also among the rows for training.",
            lambda r, size: (r[:-size], r[:size]),
            lambda got, want, rows, size: np.isin(got[1], got[0]).any(),
        ),
        Mistake(
            "other_end",
            "The two parts no longer overlap, but validation was meant to be the first rows.",
            lambda rows, size: (rows[:-size], rows[-size:]),
        ),
    ],
    parts=("fit_rows", "val_rows"),
    starter=lambda rows, size: (rows[:-size], rows[:size]),
)

REPORT = Code(
    "mend_report",
    "A result that will not repeat",
    lambda validation, test: test[validation.argmax()],
    [
        Case([0.81, 0.83, 0.79], [0.85, 0.80, 0.82]),
        Case([0.7, 0.6, 0.75, 0.72], [0.69, 0.77, 0.74, 0.71]),
    ],
    [
        Mistake(
            "chosen_on_test",
            "The test images still choose the model, so the result is the luckiest of their "
            "accuracies.",
            lambda v, t: t.max(),
        ),
        Mistake(
            "reported_validation",
            "The choice is fair now, but you report the accuracy that made it, with all its luck.",
            lambda v, t: v.max(),
        ),
        Mistake(
            "roles_swapped",
            "The test accuracies choose and validation is reported. It should be the other way.",
            lambda v, t: v[t.argmax()],
        ),
        Mistake(
            "position_not_value",
            "That is the number of the chosen model. Return its test accuracy.",
            lambda v, t: v.argmax(),
        ),
        Mistake(
            "averaged",
            "That is the mean over all the models. Report the one that validation chooses.",
            lambda v, t: t.mean(),
        ),
    ],
    starter=lambda validation, test: test.max(),
)


def _softmax_2(logits: np.ndarray) -> np.ndarray:
    exps = np.exp(logits - logits.max(axis=0, keepdims=True))
    return exps / exps.sum(axis=0, keepdims=True)


def _loss_3(logits: np.ndarray, labels: np.ndarray) -> float:
    P = softmax(logits)
    return -log_softmax(P)[np.arange(len(labels)), labels].mean()


def _loss_4(logits: np.ndarray, labels: np.ndarray) -> float:
    P = softmax(logits)
    return -np.log(P[np.arange(len(labels)), labels] + 1e-7).mean()


def _gradients_6(X: np.ndarray, labels: np.ndarray, W: np.ndarray, b: np.ndarray) -> tuple:
    errors = (softmax(X @ W + b) - one_hot(labels, len(b))) / len(X)
    return X.T @ errors / len(X), errors.mean(axis=0)


NEIGHBOURS = replace(
    SOFTMAX,
    name="mend_softmax",
    title="An answer that depends on the neighbours",
    without=["softmax", "log_softmax"],
    starter=_softmax_2,
)
NAN = replace(NEIGHBOURS, name="mend_nan", title="NaN out of nowhere", starter=unshifted)

CEILING = replace(
    CROSS_ENTROPY,
    name="mend_ceiling",
    title="A loss with a ceiling",
    without=["cross_entropy"],
    starter=_loss_4,
)

_LOWERED = Mistake(
    "floor_subtracted",
    "Subtracting the floor hides the bug. Find where the floor comes from.",
    lambda o, y: _loss_3(o, y) - 1.46,
)
_OF_LARGE_LOGITS = {"log_of_probability", "no_shift", "one_shift_for_all", "clipped"}
# Case 3's bug is the second softmax. A probability that rounds to 0 is case 4's.
FLOOR = replace(
    CEILING,
    name="mend_floor",
    title="A loss with a floor",
    cases=[case for case in CEILING.cases if not case.extreme],
    mistakes=[_LOWERED, *(m for m in CEILING.mistakes if m.id not in _OF_LARGE_LOGITS)],
    starter=_loss_3,
)

CRAWL = replace(
    GRADIENTS,
    name="mend_gradients",
    title="Training that crawls",
    without=["gradients", "gradients_with"],
    starter=_gradients_6,
)

CODES = replace(
    ONE_HOT,
    name="mend_one_hot",
    title="Worse than guessing",
    without=["one_hot"],
    starter=lambda labels, num_classes: np.eye(num_classes)[labels - 1],
)

EXERCISES = [
    COLUMN_LABELS,
    NEIGHBOURS,
    FLOOR,
    CEILING,
    NAN,
    CRAWL,
    BATCH,
    CODES,
    SIGNED_PIXELS,
    SPLIT,
    REPORT,
]
