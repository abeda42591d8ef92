"""Exercises of 07_training_fashion_mnist."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from helpers.exercises import Case, Code, Mistake, Question
from helpers.model import gradients

from . import messages as says
from .lesson03 import SOFTMAX
from .lesson05 import GRADIENTS

CUT_INTO_BATCHES = Code(
    "cut_into_batches",
    "Cut an epoch into batches",
    lambda order, batch_size: [order[i : i + batch_size] for i in range(0, len(order), batch_size)],
    [
        Case([3, 0, 4, 1, 2], 2),
        Case([2, 0, 3, 1], 2),
        Case([1, 0], 5),
        Case([6, 2, 5, 0, 3, 1, 4], 3),
    ],
    [
        Mistake(
            "last_batch_dropped",
            "The rows left over at the end were dropped. They form a last, shorter batch.",
            lambda order, size: [
                order[i * size : (i + 1) * size] for i in range(len(order) // size)
            ],
        ),
        Mistake(
            "empty_batch",
            "There is an empty batch at the end when the rows divide evenly. Its mean would be "
            "NaN.",
            lambda order, size: [order[i : i + size] for i in range(0, len(order) + 1, size)],
        ),
        Mistake(
            "overlapping",
            "The batches overlap. Each should start where the one before it ended.",
            lambda order, size: [order[i : i + size] for i in range(len(order))],
        ),
        Mistake(
            "order_ignored",
            says.ORDER_IGNORED,
            lambda order, size: [sorted(order)[i : i + size] for i in range(0, len(order), size)],
        ),
        Mistake(
            "number_of_batches",
            "batch_size is the number of rows in a batch, not the number of batches.",
            np.array_split,
        ),
        Mistake(
            "slice_end",
            says.SLICE_END,
            lambda order, size: [order[i:size] for i in range(0, len(order), size)],
        ),
        Mistake(
            "slice_end",
            says.SLICE_END,
            lambda order, size: [order[i : i + size - 1] for i in range(0, len(order), size)],
        ),
        Mistake(
            "evened_out",
            "The rows were shared out evenly. Every batch but the last should be full.",
            lambda order, size: np.array_split(order, -(-len(order) // size)),
        ),
    ],
)


def _epoch(X: Any, labels: Any, W: Any, b: Any, batches: Any, lr: float) -> tuple[Any, Any]:
    for rows in batches:
        dW, db = gradients(X[rows], labels[rows], W, b)
        W, b = W - lr * dW, b - lr * db
    return W, b


def _stale_weights(X: Any, labels: Any, W: Any, b: Any, batches: Any, lr: float) -> tuple[Any, Any]:
    steps = [gradients(X[rows], labels[rows], W, b) for rows in batches]
    return W - lr * sum(dW for dW, _ in steps), b - lr * sum(db for _, db in steps)


def _frozen_bias(X: Any, labels: Any, W: Any, b: Any, batches: Any, lr: float) -> tuple[Any, Any]:
    for rows in batches:
        W = W - lr * gradients(X[rows], labels[rows], W, b)[0]
    return W, b


def _late_bias(X: Any, labels: Any, W: Any, b: Any, batches: Any, lr: float) -> tuple[Any, Any]:
    for rows in batches:
        W = _epoch(X, labels, W, b, [rows], lr)[0]
        b = _epoch(X, labels, W, b, [rows], lr)[1]
    return W, b


def _divides_twice(X: Any, labels: Any, W: Any, b: Any, batches: Any, lr: float) -> tuple[Any, Any]:
    for rows in batches:
        W, b = _epoch(X, labels, W, b, [rows], lr / len(rows))
    return W, b


_DATA = [[1.0], [-2.0], [0.5], [3.0]], [1, 0, 0, 1], [[0.3, -0.2]], [0.1, 0.0]
_WIDER = (
    [[1.0, 0.5], [-1.0, 2.0], [0.0, 1.5]],
    [2, 0, 1],
    [[0.1, 0.0, -0.4], [0.3, 0.2, 0.0]],
    [0.0, 0.2, -0.1],
)

ONE_EPOCH = Code(
    "one_epoch",
    "Write the loop",
    _epoch,
    [
        Case(*map(np.array, data), [np.array(rows) for rows in batches], lr, as_given=True)
        for data, batches, lr in [
            (_DATA, [[3, 0], [1, 2]], 0.5),
            (_DATA, [[2, 1, 3], [0]], 0.2),
            (_WIDER, [[2], [0], [1]], 0.3),
        ]
    ],
    [
        Mistake(
            "one_batch",
            "Only the first batch was used. Is the return inside the loop?",
            lambda X, y, W, b, batches, lr: _epoch(X, y, W, b, batches[:1], lr),
        ),
        Mistake(
            "last_batch_only",
            "Only the last batch changed the weights. Each step must start from the one before.",
            lambda X, y, W, b, batches, lr: _epoch(X, y, W, b, batches[-1:], lr),
        ),
        Mistake(
            "stale_weights",
            "Every gradient was taken at the starting weights. Update them after each batch.",
            _stale_weights,
        ),
        Mistake(
            "frozen_bias",
            "The weights change, but the biases do not. Both need their step.",
            _frozen_bias,
            lambda got, want, X, y, W, b, *_: np.allclose(got[1], b) and not np.allclose(got[0], W),
        ),
        Mistake(
            "whole_data",
            "Every step used all the rows. Pick out the rows of the batch.",
            lambda X, y, W, b, batches, lr: _epoch(X, y, W, b, [slice(None)] * len(batches), lr),
        ),
        Mistake(
            "uphill", says.UPHILL, lambda X, y, W, b, batches, lr: _epoch(X, y, W, b, batches, -lr)
        ),
        Mistake(
            "late_bias",
            "db was taken after W had moved. Take both gradients, then both steps.",
            _late_bias,
        ),
        Mistake("divided_twice", says.DIVIDED_TWICE, _divides_twice),
    ],
    parts=("W", "b"),
    in_place=True,
)

STEP_COUNT = Question(
    "step_count",
    "Count the steps",
    705,
    "Each epoch has 234 full batches and one of 96 images.",
    [
        Mistake(
            "last_batch_dropped",
            "256 does not divide 60,000. The images left over make one more batch in each epoch.",
            702,
        ),
        *(Mistake("one_epoch", "That is for one epoch of three.", n) for n in (235, 234, 234.375)),
        Mistake(
            "step_per_epoch", "The weights are updated after every batch, not after every epoch.", 3
        ),
        Mistake(
            "pooled",
            "Batches do not run on from one epoch into the next. Count one epoch first.",
            704,
        ),
        Mistake("fraction", "A short batch still makes one whole step.", 703.125),
        Mistake("fraction", "A short batch still makes one whole step.", 703),
        Mistake(
            "step_per_image", "There is one update for each batch, not for each image.", 180_000
        ),
    ],
)

OVERALL_MEAN = Code(
    "overall_mean",
    "Combine the batches",
    lambda means, sizes: (means * sizes).sum() / sizes.sum(),
    [Case([1.0, 4.0], [2, 1]), Case([0.5, 0.7, 2.0], [256, 256, 96]), Case([0.3], [7])],
    [
        Mistake(
            "mean_of_means",
            "Every batch counted equally, so the rows of a short batch count for too much.",
            lambda m, s: m.mean(),
        ),
        Mistake(
            "divided_by_batches",
            "You divided by the number of batches. Divide by the number of rows.",
            lambda m, s: (m * s).mean(),
        ),
        Mistake(
            "means_as_totals",
            "Each value is already a mean. Turn it back into a total first.",
            lambda m, s: m.sum() / s.sum(),
        ),
        Mistake(
            "wrong_total",
            "The total is right, but it is not divided by the number of all the rows.",
            lambda m, s: m @ s / s[-1],
            lambda got, want, m, s: np.isclose(m @ s / got, [*s, *s * len(s)]).any(),
        ),
        Mistake("as_axis", "np.average's second argument is the axis. Write weights=.", np.average),
    ],
)

HUGE_RATE = Question(
    "huge_rate",
    "Predict a huge rate",
    "c",
    "Huge steps make huge weights. Accuracy ignores their size, and the loss does not.",
    [
        Mistake(
            "expects_nan",
            "That comes from an exp that overflows, and our softmax cannot. Each entry of P - Y "
            "is between -1 and 1, so the steps cannot keep growing either.",
            "a",
        ),
        Mistake(
            "expects_chance",
            "The steps are far too long, but they still point in useful directions. Does "
            "multiplying all the weights by 1000 change which class wins?",
            "b",
        ),
        Mistake(
            "faster_is_better",
            "A step follows the slope only where it starts. One that is too long overshoots the "
            "valley.",
            "d",
        ),
    ],
)

TEST_SET = Question(
    "test_set",
    "What the test set is for",
    "b",
    "Picking the best of twenty results also picks the best luck, which will not come again.",
    [
        Mistake(
            "no_gradient_no_leak",
            "No gradient came from the test images, but the choice of the winner did.",
            "a",
        ),
        Mistake(
            "more_tries_more_truth",
            "Averaging twenty results would reduce the luck. Taking the highest collects it.",
            "c",
        ),
    ],
)

OWN_SOFTMAX = replace(SOFTMAX, name="own_softmax", title="Your softmax", without=["softmax"])
OWN_GRADIENTS = replace(
    GRADIENTS, name="own_gradients", title="Your gradient", without=["gradients", "softmax"]
)


def _in_order(epoch: Any, X: Any, labels: Any, W: Any, b: Any, batch_size: int, lr: float) -> Any:
    batches = CUT_INTO_BATCHES.reference(np.arange(len(X)), batch_size)
    return epoch(X, labels, W, b, batches, lr)


OWN_LOOP = Code(
    "own_loop",
    "Your loop",
    partial(_in_order, _epoch),
    [Case(*_DATA, 2, 0.5), Case(*_DATA, 3, 0.2), Case(*_WIDER, 1, 0.3)],
    [
        *(replace(m, example=partial(_in_order, m.example)) for m in ONE_EPOCH.mistakes),
        replace(
            CUT_INTO_BATCHES.mistakes[0],
            example=lambda X, y, W, b, size, lr: _in_order(
                _epoch, X[: len(X) // size * size], y, W, b, size, lr
            ),
        ),
    ],
    parts=("W", "b"),
    in_place=True,
    without=["gradients", "softmax"],
)

EXERCISES = [
    CUT_INTO_BATCHES,
    HUGE_RATE,
    TEST_SET,
    ONE_EPOCH,
    STEP_COUNT,
    OVERALL_MEAN,
    OWN_SOFTMAX,
    OWN_GRADIENTS,
    OWN_LOOP,
]
