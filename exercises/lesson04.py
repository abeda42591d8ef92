"""Exercises of 04_cross_entropy."""

from collections.abc import Callable

import numpy as np

from helpers.exercises import Case, Code, Mistake, Question
from helpers.model import accuracy, cross_entropy, log_softmax, softmax

from . import messages as says
from . import wrong_softmax


def _true(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return values[np.arange(len(labels)), labels]


def _loss_after(squash: Callable[[np.ndarray], np.ndarray]) -> Callable[..., float]:
    """Cross-entropy with `squash` where softmax should be."""
    return lambda o, y: -np.log(_true(squash(o), y)).mean()


STARTING_LOSS = Question(
    "starting_loss",
    "The loss of knowing nothing",
    np.log(10),
    "With K classes it is ln K. Check for this number at the start of every training run.",
    [
        Mistake(
            "probability",
            "That is the probability of the true class. The loss is minus its logarithm.",
            0.1,
        ),
        Mistake(
            "lost_sign",
            "The logarithm of a probability is negative. The loss has a minus sign in front.",
            -np.log(10),
        ),
        Mistake(
            "weighted", "The true class's surprise counts in full, not times 0.1.", np.log(10) / 10
        ),
        Mistake("summed", "Only the true class counts, and the loss is a mean.", 10 * np.log(10)),
        Mistake("error_rate", "That is the chance of a wrong guess. The loss is a logarithm.", 0.9),
        Mistake("wrong_log", says.WRONG_LOG, 1),
        Mistake("wrong_log", says.WRONG_LOG, -1),
        Mistake("wrong_log", says.WRONG_LOG, np.log2(10)),
        Mistake(
            "zero_logits",
            "Zero logits do not mean zero loss. What probabilities does softmax make of them?",
            0,
        ),
    ],
)

ENTROPY = Code(
    "entropy",
    "Write entropy",
    lambda q: -(q[q > 0] * np.log(q[q > 0])).sum(),
    [Case([0.25, 0.75]), Case([0.2, 0.3, 0.5]), Case([1.0, 0.0]), Case([0.5, 0.0, 0.5])],
    [
        Mistake(
            "zero_times_infinity",
            "0 × ln 0 is NaN to numpy. A class that never occurs should add nothing.",
            lambda q: -(q * np.log(q)).sum(),
        ),
        Mistake("wrong_log", says.WRONG_LOG, lambda q: -(q * np.log2(q)).sum()),
        Mistake(
            "unweighted",
            "Each surprise must be weighted by how often it happens.",
            lambda q: -np.log(q).sum(),
            lambda got, want, q: np.isclose(got, -np.log(q).mean()),
        ),
        Mistake(
            "mean_for_sum",
            "The weights already add up to 1, so a sum is the average. A mean divides again.",
            lambda q: -(q * np.log(q)).mean(),
        ),
    ],
)

LOWEST_LOSS = Question(
    "lowest_loss",
    "The best prediction",
    "b",
    "The best that a model can do is to report the true probabilities, and some loss remains.",
    [
        Mistake(
            "back_the_favourite",
            "That wins on the 70% that are dogs, but each cat then costs -ln 0, which is infinite.",
            "a",
        ),
        Mistake(
            "zero_at_match",
            "The prediction is right, but the loss is not 0: the model still cannot tell which "
            "animal comes next.",
            "c",
        ),
    ],
)

LOG_SOFTMAX = Code(
    "log_softmax",
    "Write log_softmax",
    log_softmax,
    [
        Case([[1.0, 2.0], [3.0, 5.0]]),
        Case([1.0, 2.0, 4.0]),
        Case([[0.5, -1.0, 2.0], [1.0, 1.0, -3.0]]),
        Case([[0.0, -800.0]], extreme=True),
        Case([[1000.0, 1001.0]], extreme=True),
        Case([[0.0, 1.0], [1000.0, 1001.0]], extreme=True),
        Case([[0.0, 30000.0]], extreme=True),
    ],
    [
        *wrong_softmax.of_logs(lambda wrong: wrong),
        Mistake("no_log", "These are the probabilities, not their logarithms.", softmax),
        Mistake(
            "sum_not_logged",
            "The logarithm of a quotient is a difference of two logarithms. The sum needs its own.",
            lambda o: (s := o - o.max(axis=-1, keepdims=True)) - np.exp(s).sum(-1, keepdims=True),
        ),
        Mistake(
            "clipped",
            says.CLIPPED,
            lambda o: np.log(softmax(o) + 1e-12),
            lambda got, want, o: want.min() < -700 and want.min() < got.min() < -4,
        ),
        Mistake(
            "not_normalised",
            "These are the shifted logits. The term that comes from the denominator of softmax is "
            "missing.",
            lambda o: o - o.max(axis=-1, keepdims=True),
        ),
    ],
)

CROSS_ENTROPY = Code(
    "cross_entropy",
    "Write cross_entropy",
    cross_entropy,
    [
        Case([[1.0, 2.0, 4.0]], [1]),
        Case([[1.0, 2.0], [6.0, 3.5]], [0, 0]),
        Case([[1.0, 2.0], [6.0, 3.5]], [0, 1]),
        Case([[0.5, -1.0, 2.0], [1.0, 1.5, -3.0]], [2, 0]),
        Case([[0.3, 0.7], [0.9, 0.1], [0.4, 0.6]], [1, 1, 0]),
        Case([[0.0, -800.0]], [1], extreme=True),
        Case([[0.0, -800.0]], [0], extreme=True),
        Case([[1000.0, 1001.0]], [0], extreme=True),
        Case([[0.0, 1.0], [-1000.0, -1002.0]], [0, 1], extreme=True),
        Case([[0.0, 30000.0]], [0], extreme=True),
    ],
    [
        Mistake(
            "mean_over_classes",
            "You also divided by the number of classes. Only the true class counts, so divide by "
            "the number of examples alone.",
            lambda o, y: cross_entropy(o, y) / o.shape[1],
        ),
        Mistake("wrong_log", says.WRONG_LOG, lambda o, y: cross_entropy(o, y) / np.log(2)),
        Mistake("wrong_log", says.WRONG_LOG, lambda o, y: cross_entropy(o, y) / np.log(10)),
        Mistake(
            "softmax_twice",
            "Softmax was applied twice. Log-softmax takes the logits themselves.",
            lambda o, y: cross_entropy(softmax(o), y),
        ),
        Mistake("no_softmax", says.NO_SOFTMAX, _loss_after(lambda o: o)),
        Mistake("no_softmax", says.NO_SOFTMAX, lambda o, y: -_true(o, y).mean()),
        Mistake(
            "no_log",
            "You averaged the probabilities. The loss uses their logarithms.",
            lambda o, y: -_true(softmax(o), y).mean(),
            lambda got, want, o, y: np.isclose(_true(softmax(o), y).mean(), [got, 1 - got]).any(),
        ),
        Mistake(
            "log_of_mean",
            "You took the logarithm of the mean probability. Take the logarithms first, then the "
            "mean.",
            lambda o, y: -np.log(_true(softmax(o), y).mean()),
        ),
        Mistake(
            "labels_broadcast",
            says.EVERY_ROW_EVERY_LABEL,
            lambda o, y: -log_softmax(o)[:, y].mean(),
        ),
        Mistake("labels_pick_rows", says.WHOLE_ROWS, lambda o, y: -log_softmax(o)[y].mean()),
        Mistake(
            "labels_as_weights",
            "The class numbers were multiplied in as if they were one-hot codes.",
            lambda o, y: -(y * log_softmax(o)).sum() / len(y),
        ),
        Mistake(
            "predicted_class",
            "You took the loss of the predicted class, not of the true class.",
            lambda o, y: cross_entropy(o, o.argmax(axis=1)),
        ),
        Mistake(
            "off_by_one", says.NEIGHBOURING_CLASS, lambda o, y: -_true(log_softmax(o), y - 1).mean()
        ),
        Mistake("one_example", says.ONE_EXAMPLE, lambda o, y: cross_entropy(o[:1], y[:1])),
        Mistake("one_example", says.ONE_EXAMPLE, lambda o, y: cross_entropy(o[-1:], y[-1:])),
        *wrong_softmax.of_logs(lambda wrong: lambda o, y: -_true(wrong(o), y).mean()),
        Mistake(
            "clipped",
            says.CLIPPED,
            _loss_after(lambda o: softmax(o) + 1e-12),
            lambda got, want, o, y: (
                (np.abs(o).max() >= 800 and 0 < got < want) or 0 < want - got < 0.01
            ),
        ),
        Mistake(
            "labels_broadcast",
            says.EVERY_ROW_EVERY_LABEL,
            lambda o, y: -log_softmax(o)[:, y].sum() / len(y),
        ),
        Mistake(
            "log_of_probability", says.LOG_OF_PROBABILITY, _loss_after(wrong_softmax.unshifted)
        ),
    ],
)

ACCURACY = Code(
    "accuracy",
    "Write accuracy",
    accuracy,
    [
        Case([[2.0, 1.0], [0.0, 3.0], [5.0, 4.0]], [0, 1, 1]),
        Case([[1.0, 2.0, 0.0], [0.5, 3.0, 4.0], [6.0, 5.0, 2.0]], [1, 2, 0]),
        Case([[-3.0, -1.0, -2.0], [0.3, 0.2, 0.1]], [1, 0]),
        Case([[1.0, 0.0, 2.0, 9.0]] * 5, [3, 0, 0, 1, 2]),
        Case([[1.0, 2.0]], [0]),
        Case([[1000.0, 1001.0], [-1002.0, -1001.0]], [1, 1], extreme=True),
        Case([[2.0, 0.0, 1.0], [0.0, 1.0, -1.0], [0.5, 0.0, -1.0], [-1.0, 2.0, 0.0]], [2, 1, 0, 1]),
    ],
    [
        Mistake(
            "percentage",
            "That is a percentage. Return a fraction from 0 to 1.",
            lambda o, y: 100 * accuracy(o, y),
        ),
        Mistake("error_rate", says.ERROR_RATE, lambda o, y: 1 - accuracy(o, y)),
        Mistake("lowest", says.LOWEST, lambda o, y: accuracy(-o, y)),
        Mistake("wrong_axis", says.ARGMAX_AXIS, lambda o, y: (o.argmax(axis=0) == y).mean()),
        Mistake("whole_array", says.ARGMAX_NO_AXIS, lambda o, y: (o.argmax() == y).mean()),
        Mistake(
            "score_not_position",
            "You compared the top score with the label. The class is its position.",
            lambda o, y: (o.max(axis=1) == y).mean(),
        ),
        Mistake(
            "labels_broadcast",
            says.COLUMN_AGAINST_ROW,
            lambda o, y: (o.argmax(axis=1)[:, None] == y).mean(),
        ),
        Mistake(
            "labels_broadcast",
            says.COLUMN_AGAINST_ROW,
            lambda o, y: (o.argmax(axis=1)[:, None] == y).sum() / len(y),
        ),
        Mistake(
            "off_by_one", says.COUNTS_FROM_ONE, lambda o, y: (o.argmax(axis=1) + 1 == y).mean()
        ),
        Mistake(
            "mean_probability",
            "That is the mean probability of the true class. Accuracy asks only whether it won.",
            lambda o, y: _true(softmax(o), y).mean(),
        ),
        Mistake(
            "threshold",
            "A class needs only to beat the others. It need not pass one half.",
            lambda o, y: (_true(softmax(o), y) > 0.5).mean(),
        ),
        Mistake(
            "no_shift",
            says.NO_SHIFT,
            lambda o, y: (wrong_softmax.unshifted(o).argmax(axis=1) == y).mean(),
        ),
        Mistake("size_not_value", says.SIZE_NOT_VALUE, lambda o, y: accuracy(np.abs(o), y)),
        Mistake("wrong_start", says.ALL_NEGATIVE, lambda o, y: accuracy(o.clip(0), y)),
        Mistake("error_rate", says.ERROR_RATE, lambda o, y: (o.argmax(axis=1) != y).sum()),
        Mistake(
            "example_skipped",
            says.EXAMPLE_SKIPPED,
            lambda o, y: (o.argmax(axis=1) == y)[1:].sum() / len(y),
        ),
        Mistake(
            "example_skipped",
            says.EXAMPLE_SKIPPED,
            lambda o, y: (o.argmax(axis=1) == y)[:-1].sum() / len(y),
        ),
        Mistake("one_example", says.ONE_EXAMPLE, lambda o, y: accuracy(o[:1], y[:1])),
        Mistake("one_example", says.ONE_EXAMPLE, lambda o, y: accuracy(o[:1], y[:1]) / len(y)),
        Mistake(
            "wrong_count",
            "You divided by the wrong count. It should be the number of examples.",
            lambda o, y: np.float64(accuracy(o, y) * len(y)) / (len(y) - 1),
        ),
    ],
)

EXERCISES = [STARTING_LOSS, LOWEST_LOSS, LOG_SOFTMAX, CROSS_ENTROPY, ENTROPY, ACCURACY]
