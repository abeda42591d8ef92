"""Exercises of 05_gradient_descent."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.exercises import Case, Code, Mistake, Question
from helpers.model import gradients, log_softmax, one_hot, softmax

from . import messages as says
from . import wrong_softmax

_Pair = Callable[..., tuple[Any, Any]]


def _from_errors(errors: Callable[[np.ndarray, np.ndarray], Any]) -> _Pair:
    """Gradients with `errors(logits, Y)` where P - Y should be."""

    def wrong(X: np.ndarray, y: np.ndarray, W: np.ndarray, b: np.ndarray) -> tuple[Any, Any]:
        G = errors(X @ W + b, one_hot(y, len(b)))
        return X.T @ G / len(X), G.mean(axis=0)

    return wrong


def _then(change: Callable[..., tuple[Any, Any]]) -> _Pair:
    """The right gradients, spoilt by `change(dW, db, n)`."""
    return lambda X, y, W, b: change(*gradients(X, y, W, b), len(X))


def _bias_from(reduce: Callable[[np.ndarray], Any]) -> _Pair:
    """The right dW, with `reduce(P - Y)` as db."""
    return lambda X, y, W, b: (
        gradients(X, y, W, b)[0],
        reduce(softmax(X @ W + b) - one_hot(y, len(b))),
    )


LOGIT_GRADIENT = Question(
    "logit_gradient",
    "The gradient by hand",
    [0.7, -0.8, 0.1],
    "Each entry is the prediction minus the label.",
    [
        Mistake(
            "lost_sign",
            "That is the way downhill. The gradient points uphill: raising the true logit lowers "
            "the loss.",
            [-0.7, 0.8, -0.1],
        ),
        Mistake(
            "true_class_only",
            "The wrong classes matter too. Their logits are in the sum, so raising one raises the "
            "loss.",
            [0, -0.8, 0],
        ),
        Mistake(
            "first_term_lost",
            "That is the derivative of the log of the sum. The other term adds something for the "
            "true class.",
            [0.7, 0.2, 0.1],
        ),
        Mistake(
            "wrong_variable",
            "That is the derivative with respect to the probabilities. We want it with respect to "
            "the logits.",
            [0, -5, 0],
        ),
        Mistake(
            "second_term_only",
            "That is the derivative of the second term. Add that of the first.",
            [0, -1, 0],
        ),
        Mistake("all_lowered", "Only the true class has 1 taken from it.", [-0.3, -0.8, -0.9]),
        Mistake("counts_from_one", says.FIRST_CLASS, [-0.3, 0.2, 0.1]),
    ],
)


GRADIENTS = Code(
    "gradients",
    "Write gradients",
    gradients,
    [
        Case([[1.0, 2.0], [-1.0, 0.5]], [1, 0], [[0.5, -0.5], [1.0, 0.0]], [0.0, 0.6]),
        Case([[2.0]], [0], [[0.5, -0.5, 0.0]], [0.1, 0.2, 0.3]),
        Case(
            [[1.0, 2.0], [0.0, -1.0], [3.0, 1.0]],
            [2, 0, 2],
            [[0.1, 0.2, -0.3], [0.5, 0.0, 0.4]],
            [0.3, 0.0, -0.2],
        ),
        Case(
            [[1.0, 0.0, 2.0], [0.5, 1.0, -1.0]],
            [3, 1],
            np.arange(12.0).reshape(3, 4) % 5 / 4,
            [0.0, 1.0, 0.0, -1.0],
        ),
        Case([[1.0], [-1.0]], [1, 1], [[3000.0, 1000.0]], [0.0, 0.0], extreme=True),
    ],
    [
        Mistake(
            "sum_for_mean",
            "The examples were added up but not averaged. Both dW and db need dividing by the "
            "batch size.",
            _then(lambda dW, db, n: (n * dW, n * db)),
        ),
        Mistake("divided_twice", says.DIVIDED_TWICE, _then(lambda dW, db, n: (dW / n, db / n))),
        Mistake(
            "wrong_count",
            says.MEAN_OVER_WRONG_AXIS,
            lambda X, y, W, b: tuple(g * len(X) / len(b) for g in gradients(X, y, W, b)),
        ),
        Mistake(
            "wrong_count",
            says.MEAN_OVER_WRONG_AXIS,
            lambda X, y, W, b: tuple(g * len(X) / len(W) for g in gradients(X, y, W, b)),
        ),
        Mistake(
            "lost_sign",
            "The sign is reversed, as with Y - P. The gradient points uphill; the update does the "
            "subtracting.",
            _then(lambda dW, db, n: (-dW, -db)),
        ),
        Mistake("bias_axis", says.BIAS_AXIS, _bias_from(lambda G: G.mean(axis=1))),
        Mistake(
            "no_bias",
            "The logits were computed without b.",
            lambda X, y, W, b: gradients(X, y, W, 0 * b),
        ),
        Mistake("no_softmax", says.LOGITS_MINUS_LABELS, _from_errors(lambda o, Y: o - Y)),
        Mistake(
            "log_probabilities",
            "The labels were subtracted from log-probabilities. The gradient uses the "
            "probabilities.",
            _from_errors(lambda o, Y: log_softmax(o) - Y),
        ),
        Mistake(
            "softmax_twice", says.SOFTMAX_TWICE, _from_errors(lambda o, Y: softmax(softmax(o)) - Y)
        ),
        Mistake(
            "labels_broadcast",
            says.LABELS_NOT_CODES,
            _from_errors(lambda o, Y: softmax(o) - Y.argmax(axis=1)[:, None]),
        ),
        Mistake(
            "labels_broadcast",
            says.LABELS_NOT_CODES,
            _from_errors(lambda o, Y: softmax(o) - Y.argmax(axis=1)),
        ),
        Mistake(
            "whole_columns",
            says.WHOLE_COLUMNS,
            _from_errors(lambda o, Y: softmax(o) - Y.max(axis=0)),
        ),
        Mistake(
            "true_class_only",
            "Only the true class got a gradient. The wrong classes have one too.",
            _from_errors(lambda o, Y: (softmax(o) - Y) * Y),
        ),
        Mistake(
            "off_by_one",
            says.CODE_OFF_BY_ONE,
            _from_errors(lambda o, Y: softmax(o) - np.roll(Y, -1, axis=1)),
        ),
        *wrong_softmax.of_axes(lambda wrong: _from_errors(lambda o, Y: wrong(o) - Y)),
        Mistake(
            "width_from_labels",
            "The number of classes came from the labels present. A batch may lack a class, so "
            "take it from b.",
            lambda X, y, W, b: _from_errors(lambda o, Y: softmax(o) - Y[:, : y.max() + 1])(
                X, y, W, b
            ),
        ),
        Mistake(
            "no_shift", says.NO_SHIFT, _from_errors(lambda o, Y: wrong_softmax.unshifted(o) - Y)
        ),
        Mistake(
            "one_example", says.ONE_EXAMPLE, lambda X, y, W, b: gradients(X[-1:], y[-1:], W, b)
        ),
        Mistake("one_example", says.ONE_EXAMPLE, lambda X, y, W, b: gradients(X[:1], y[:1], W, b)),
        Mistake(
            "hard_predictions",
            "You used the predicted class in place of the probabilities, so a right but unsure "
            "answer learns nothing.",
            _from_errors(lambda o, Y: one_hot(o.argmax(axis=1), o.shape[1]) - Y),
        ),
    ],
    parts=("dW", "db"),
)

REPEATED_BATCH = Question(
    "repeated_batch",
    "A batch, twice over",
    "a",
    "The sum doubles and so does n. That is why one learning rate can serve many batch sizes.",
    [
        Mistake("sum", "That would be true of the summed loss. Ours is the mean.", "b"),
        Mistake("only_n", "n doubles, but so does the number of terms in the sum.", "c"),
    ],
)

BEST_RATE = Question(
    "best_rate",
    "The best rate, and the limit",
    [0.1, 0.2],
    "A step multiplies w by 1 - 10η. A steeper loss needs a smaller rate.",
    [
        Mistake(
            "gentle_loss", "Those rates suit L = w². This loss is five times as steep.", [0.5, 1]
        ),
        Mistake(
            "half_the_slope",
            "Those rates suit a slope of 5w. The square brings down a factor of 2.",
            [0.2, 0.4],
        ),
        Mistake(
            "overshoot_is_growth",
            "The first is right. Just above it, a step passes 0 but still lands closer than it "
            "started. When does it land as far away?",
            [0.1, 0.1],
        ),
    ],
)


def _measured(difference: Callable[..., Any]) -> Callable[..., np.ndarray]:
    """Applies `difference(f, w, nudge, h)` with a nudge of h in each entry in turn."""
    return lambda f, w, h: np.array([difference(f, w, nudge, h) for nudge in h * np.eye(len(w))])


def bowl(w: np.ndarray) -> float:
    return w[0] ** 3 + w[0] * w[1] ** 2


def log_sum_exp(w: np.ndarray) -> float:
    return np.log(np.exp(w).sum())


NUDGE_EACH = Code(
    "nudge_each",
    "Measure a gradient",
    _measured(lambda f, w, nudge, h: (f(w + nudge) - f(w - nudge)) / (2 * h)),
    [
        Case(bowl, [1.0, 3.0], 0.5),
        Case(log_sum_exp, [2.0, 1.0, -1.0], 0.3),
        Case(log_sum_exp, [0.5, -0.7, 0.0, 1.2], 0.01),
    ],
    [
        Mistake(
            "all_at_once",
            "There is one slope where each entry needs its own. Nudge one entry at a time, and "
            "hold the others still.",
            lambda f, w, h: (f(w + h) - f(w - h)) / (2 * h),
            lambda got, want, f, w, h: any(
                np.allclose(got, (f(w + h) - f(w - back)) / (h + back)) for back in (h, 0)
            ),
        ),
        Mistake(
            "one_entry",
            "f was given one entry of w. It needs the whole vector, with that one entry nudged.",
            lambda f, w, h: [(f(x + h) - f(x - h)) / (2 * h) for x in w],
        ),
        Mistake(
            "one_sided",
            "You looked on one side of w only. Using both sides is far more accurate.",
            _measured(lambda f, w, nudge, h: (f(w + nudge) - f(w)) / h),
        ),
        Mistake(
            "back_to_start",
            "Your second point is w itself. It should be nudged the other way.",
            _measured(lambda f, w, nudge, h: (f(w + nudge) - f(w)) / (2 * h)),
        ),
        Mistake(
            "half_the_run",
            "The two points are 2h apart, not h.",
            _measured(lambda f, w, nudge, h: (f(w + nudge) - f(w - nudge)) / h),
        ),
        Mistake(
            "no_brackets",
            "/ 2 * h divides by 2 and then multiplies by h. The denominator needs brackets.",
            _measured(lambda f, w, nudge, h: (f(w + nudge) - f(w - nudge)) / 2 * h),
        ),
        Mistake(
            "nudges_pile_up",
            "The nudges of earlier entries are still there when you measure the later ones.",
            lambda f, w, h: np.array(
                [(f(w + up) - f(w - up)) / (2 * h) for up in h * np.tri(len(w))]
            ),
        ),
        Mistake(
            "same_array",
            "Every slope is 0. Are the two points one and the same array? A plain = does not "
            "make a copy.",
            lambda f, w, h: np.zeros(len(w)),
            lambda got, want, f, w, h: got.shape == w.shape and np.allclose(got, 0),
        ),
    ],
)

EXERCISES = [LOGIT_GRADIENT, GRADIENTS, REPEATED_BATCH, NUDGE_EACH, BEST_RATE]
