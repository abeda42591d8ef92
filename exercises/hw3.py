"""Problems of homework/hw3, on lessons 08 to 12."""

from collections.abc import Callable
from functools import partial

import numpy as np

from helpers.exercises import Case, Code, Mistake, Question
from helpers.model import accuracy, cross_entropy, softmax

from . import messages as says

_rng = np.random.default_rng(3)


def _calibrate(
    logits: np.ndarray,
    labels: np.ndarray,
    new: np.ndarray,
    temperatures: np.ndarray,
    loss: Callable[[np.ndarray, np.ndarray], float] = cross_entropy,
) -> tuple[float, np.ndarray]:
    T = min(temperatures, key=lambda T: loss(logits / T, labels))
    return T, softmax(new / T)


def _too_sure(n: int, K: int, factor: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Logits that are `factor` times what their labels deserve, those labels, and new logits."""
    honest = _rng.normal(0, 1.5, (n + 2, K))
    labels = (honest + _rng.gumbel(size=honest.shape)).argmax(axis=1)  # a draw from the softmax
    return (factor * honest[:n]).round(1), labels[:n], (factor * honest[n:]).round(1)


TEMPERATURE_SCALING = Code(
    "temperature_scaling",
    "Temperature scaling",
    _calibrate,
    [
        Case([[4.0, 0.0]] * 4, [0, 0, 0, 1], [[0.0, 2.0]], [1.0, 2.0, 4.0, 8.0]),
        Case(*_too_sure(10, 3, 2), [0.5, 1.0, 1.5, 2.0, 3.0, 5.0]),
        Case(*_too_sure(40, 4, 0.5), [2.0, 0.25, 0.5, 1.0, 0.1]),
        Case(*_too_sure(30, 3, 3), [1.0, 9.0, 3.0, 0.3]),
    ],
    [
        Mistake(
            "multiplied",
            "You multiplied the logits by the temperature. They should be divided by it.",
            lambda O, y, new, Ts: (1 / (found := _calibrate(O, y, new, 1 / Ts))[0], found[1]),
        ),
        Mistake(
            "highest_loss",
            "You chose the temperature with the highest loss.",
            partial(_calibrate, loss=lambda O, y: -cross_entropy(O, y)),
        ),
        Mistake(
            "first_temperature",
            "The first temperature always wins. Print the losses that your search compares.",
            partial(_calibrate, loss=lambda O, y: -accuracy(O, y)),
        ),
        Mistake(
            "last_temperature",
            "The last temperature always wins. Does your search remember its lowest loss?",
            lambda O, y, new, Ts: (Ts[-1], softmax(new / Ts[-1])),
        ),
        Mistake(
            "softmax_twice",
            "A loss with softmax applied twice makes the same choice. Is yours the cross-entropy, "
            "and is it given logits?",
            partial(_calibrate, loss=lambda O, y: cross_entropy(softmax(O), y)),
        ),
        Mistake(
            "position",
            "Return the temperature itself, not its position in the list.",
            lambda O, y, new, Ts: (
                list(Ts).index((found := _calibrate(O, y, new, Ts))[0]),
                found[1],
            ),
        ),
        Mistake(
            "position_as_temperature",
            "You used the position of the lowest loss as if it were the temperature.",
            lambda O, y, new, Ts: (
                i := list(Ts).index(_calibrate(O, y, new, Ts)[0]),
                softmax(new / i),
            ),
        ),
        Mistake(
            "not_applied",
            "The temperature is right, but the new logits were not divided by it.",
            lambda O, y, new, Ts: (_calibrate(O, y, new, Ts)[0], softmax(new)),
        ),
        Mistake(
            "last_applied",
            "The temperature is right, but the new logits were divided by the last one in the "
            "list.",
            lambda O, y, new, Ts: (_calibrate(O, y, new, Ts)[0], softmax(new / Ts[-1])),
        ),
        Mistake(
            "divided_after",
            "The temperature is right, but you divided the probabilities by it. Divide the logits, "
            "before softmax.",
            lambda O, y, new, Ts: (T := _calibrate(O, y, new, Ts)[0], softmax(new) / T),
        ),
        Mistake(
            "no_softmax",
            "The temperature is right, but those are still logits. Turn them into probabilities.",
            lambda O, y, new, Ts: (T := _calibrate(O, y, new, Ts)[0], new / T),
        ),
        Mistake(
            "validation_again",
            "The temperature is right, but those are the probabilities of the validation examples. "
            "Return those of the new ones.",
            lambda O, y, new, Ts: _calibrate(O, y, O, Ts),
        ),
    ],
    parts=("T", "P"),
)


def _early_stop(
    losses: np.ndarray, patience: int, beats: np.ufunc = np.less, resets: bool = True
) -> tuple[int, int]:
    best = waited = 0
    for epoch in range(1, len(losses)):
        if beats(losses[epoch], losses[best]):
            best, waited = epoch, 0 if resets else waited
        elif (waited := waited + 1) >= patience:
            return best, epoch
    return best, len(losses) - 1


def _stop_on_rises(losses: np.ndarray, patience: int) -> tuple[int, int]:
    return _early_stop(-np.cumsum(np.diff(losses, prepend=np.inf) < 0, dtype=float), patience)


def _first_fails(losses: np.ndarray, patience: int) -> tuple[int, int]:
    best, last = _early_stop(np.append(losses[0], losses), patience)
    return max(best - 1, 0), last - 1


EARLY_STOPPING = Code(
    "early_stopping",
    "Early stopping",
    _early_stop,
    [
        Case([0.9, 0.6, 0.7, 0.5, 0.8, 0.6, 0.4], 2),
        Case([1.2, 0.8, 0.9, 0.7, 0.6], 1),
        Case([2.3, 1.6, 1.9, 1.8, 1.7, 1.5, 1.4], 3),
        Case([0.8, 0.9, 0.7, 0.75, 0.72, 0.6, 0.65, 0.7, 0.68, 0.5], 3),
        Case([0.4, 0.5, 0.6, 0.3], 2),
        Case([0.9, 0.7, 0.5, 0.4], 2),
        Case([0.9, 0.5, 0.6, 0.7], 5),
        Case([0.7, 0.5, 0.5, 0.5, 0.4], 2),
        Case([0.6], 1),
    ],
    [
        Mistake(
            "sees_the_future",
            "Your best epoch can come after the point at which the rule stops. Those epochs are "
            "never run, so their losses cannot count.",
            lambda losses, patience: (losses.argmin(), _early_stop(losses, patience)[1]),
            lambda got, want, losses, patience: (
                got[0] == losses.argmin() > want[1]
                and got[1] == min(got[0] + patience, len(losses) - 1)
            ),
        ),
        Mistake(
            "previous_epoch",
            "It stops where it would if each loss were compared with the one just before it. An "
            "improvement must beat the best loss so far.",
            _stop_on_rises,
            lambda got, want, losses, patience: (
                want[1] < got[1] == _stop_on_rises(losses, patience)[1]
            ),
        ),
        Mistake(
            "first_fails",
            "You count the first epoch as one with no improvement. It always improves.",
            _first_fails,
        ),
        Mistake(
            "never_reset",
            "You count all the epochs with no improvement. They must be in a row, so an "
            "improvement starts the count again.",
            partial(_early_stop, resets=False),
        ),
        Mistake(
            "tie_improves",
            "A loss that only equals the best counts as an improvement in your function. It must "
            "be lower.",
            partial(_early_stop, beats=np.less_equal),
        ),
        Mistake(
            "stops_late",
            "You wait one epoch too long before you stop.",
            lambda losses, patience: _early_stop(losses, patience + 1),
        ),
        Mistake(
            "stops_early",
            "You stop one epoch too soon.",
            lambda losses, patience: _early_stop(losses, patience - 1),
        ),
        Mistake(
            "counts_from_one",
            "Your epochs count from 1. Here they count from 0, like the positions in losses.",
            lambda losses, patience: tuple(np.add(_early_stop(losses, patience), 1)),
        ),
        Mistake(
            "the_loss",
            "Your first result is the best loss. Return the number of its epoch.",
            lambda losses, patience: (losses[(at := _early_stop(losses, patience))[0]], at[1]),
        ),
        Mistake(
            "past_the_end",
            "When the losses run out first, the last epoch is the last position in losses.",
            lambda losses, patience: _early_stop(np.append(losses, np.inf), patience),
            lambda got, want, losses, patience: got[0] == want[0] and got[1] >= len(losses),
        ),
    ],
    parts=("best_epoch", "last_epoch"),
)

_FROM_ALL = "That fits false alarms from 10% of all the garments. Only good ones can raise one."
RARE_PRECISION = Question(
    "rare_precision",
    "Precision when a class is rare",
    [0.8 / 0.9, 0.25],
    "The detector is the same, but with so many good garments, their false alarms outnumber the "
    "true ones.",
    [
        Mistake(
            "recall",
            "That is the recall, which starts from the damaged garments. Precision starts from "
            "the alarms.",
            [0.8, 0.8],
        ),
        Mistake(
            "same_precision",
            "The first is right. In the warehouse there are far more good garments, and each can "
            "raise a false alarm.",
            [0.8 / 0.9, 0.8 / 0.9],
        ),
        Mistake(
            "accuracy",
            "Those are the accuracies. Precision looks only at the garments that raised an alarm.",
            [0.85, 0.896],
        ),
        Mistake(
            "odds",
            "You divided the true alarms by the false ones. Divide them by all the alarms.",
            [8, 1 / 3],
        ),
        Mistake(
            "false_share",
            "That is the share of the alarms that are false. Precision is the share that are true.",
            [0.1 / 0.9, 0.75],
        ),
        Mistake("ten_times", "The first is right. For the second, 4% is 0.04.", [8 / 9, 32 / 38]),
        Mistake(
            "good_garments", "That is the share of good garments that raise no alarm.", [0.9] * 2
        ),
        Mistake(
            "not_divided", "Those are the true alarms. Divide by all the alarms.", [0.4, 0.032]
        ),
        *(Mistake("percentage", says.PERCENTAGES, [x, 25]) for x in (800 / 9, 88.9, 89)),
        Mistake("alarms_from_all", _FROM_ALL, [0.8 / 0.9, 32 / 132]),
        Mistake("alarms_from_all", _FROM_ALL, [0.4 / 0.5, 32 / 132]),
    ],
)


def _cut(
    scores: np.ndarray, labels: np.ndarray, wanted: float, rounded: Callable = np.ceil
) -> float:
    damaged = np.sort(scores[labels == 1])[::-1]
    return damaged[np.clip(int(rounded(wanted * len(damaged))), 1, len(damaged)) - 1]


def _with_precision(scores: np.ndarray, labels: np.ndarray, cut: float) -> tuple[float, float]:
    return cut, labels[scores >= cut].mean()


ALARM_THRESHOLD = Code(
    "alarm_threshold",
    "The threshold for a wanted recall",
    lambda scores, labels, wanted: _with_precision(scores, labels, _cut(scores, labels, wanted)),
    [
        Case([0.1, 0.9, 0.4, 0.7, 0.2, 0.3], [0, 1, 1, 0, 1, 0], 0.6),
        Case([0.35, 0.8, 0.05, 0.6, 0.5, 0.95, 0.15], [1, 1, 1, 0, 1, 0, 0], 0.75),
        Case([0.3, 0.02, 0.6, 0.11, 0.07], [0, 0, 1, 1, 0], 1.0),
        Case([0.5, 0.2, 0.5, 0.9, 0.5, 0.1], [0, 1, 1, 1, 0, 0], 0.5),
        Case(_rng.permutation(24) / 25 + 0.0123, _rng.permutation(24) // 17, 0.3),
    ],
    [
        Mistake(
            "recall_too_low",
            "Your threshold is too high: its recall can fall short of the wanted one. A part of a "
            "garment must be rounded up.",
            lambda s, y, wanted: _with_precision(s, y, _cut(s, y, wanted, np.floor)),
        ),
        Mistake(
            "recall_above",
            "Your threshold is too low when a recall equals the wanted one. Equal is enough.",
            lambda s, y, wanted: _with_precision(s, y, _cut(s, y, wanted + 1e-9)),
        ),
        Mistake(
            "lowest_threshold",
            "Your threshold catches every damaged garment, even when fewer are wanted. Return the "
            "highest threshold that is enough.",
            lambda s, y, wanted: _with_precision(s, y, s.min()),
            lambda got, want, s, y, wanted: got[0] <= s[y == 1].min() and got[0] < want[0],
        ),
        Mistake(
            "could_be_higher",
            "The precision is right, but a higher threshold gives the same alarms. A score that "
            "equals the threshold raises an alarm too.",
            lambda s, y, wanted: ((cut := _cut(s, y, wanted)) - 0.001, y[s >= cut].mean()),
            lambda got, want, s, y, wanted: (
                np.array_equal(s > got[0], s >= want[0]) and np.isclose(got[1], want[1])
            ),
        ),
        Mistake(
            "between_scores",
            "Your threshold is none of the scores. The highest that is enough is one of them.",
            lambda s, y, wanted: _with_precision(s, y, _cut(s, y, wanted) + 0.001),
            lambda got, want, s, y, wanted: got[0] not in s,
        ),
        Mistake(
            "strictly_above",
            "The threshold is right. A score that equals it raises an alarm too, and counts in the "
            "precision.",
            lambda s, y, wanted: (cut := _cut(s, y, wanted), y[s > cut].mean()),
        ),
        Mistake(
            "recall_for_precision",
            "The threshold is right, but your second result is the recall. Divide by the number "
            "of alarms.",
            lambda s, y, wanted: (cut := _cut(s, y, wanted), (s[y == 1] >= cut).mean()),
        ),
        Mistake(
            "accuracy_for_precision",
            "The threshold is right, but your second result is the accuracy. Precision looks only "
            "at the alarms.",
            lambda s, y, wanted: (cut := _cut(s, y, wanted), ((s >= cut) == y).mean()),
        ),
        Mistake(
            "tie_split",
            "The threshold is right, and the precision is wrong when several scores equal it. All "
            "of those raise an alarm.",
            lambda s, y, wanted: (
                cut := _cut(s, y, wanted),
                y[(s > cut) | (s == cut) & (y == 1)].mean(),
            ),
            lambda got, want, s, y, wanted: got[0] == want[0] and (s == want[0]).sum() > 1,
        ),
    ],
    parts=("threshold", "precision"),
)

_W = np.log(4) / 2

SETTLED_WEIGHT = Question(
    "settled_weight",
    "Where the penalty stops the weights",
    [_W, 0.2 / _W],
    "There the loss pushes w up exactly as hard as the penalty pulls it down.",
    [
        *(
            Mistake(
                "whole_gap",
                "Your w is the whole gap between the two logits. One of them is w, and the other "
                "is -w.",
                [2 * _W, strength / (2 * _W)],
                lambda got, right: abs(got[0] - 2 * _W) < 0.006,
            )
            for strength in (0.1, 0.2, 0.4)
        ),
        Mistake(
            "twice_as_strong",
            "w is right, but λ is too large. Did you penalise both weights, and take the mean of "
            "the two losses?",
            [_W, 0.4 / _W],
        ),
        Mistake(
            "half_as_strong",
            "w is right, but λ is too small. Did you keep the half in the penalty, and the "
            "factor that the chain rule gives the loss?",
            [_W, 0.1 / _W],
        ),
        Mistake(
            "p_for_error",
            "w is right, but λ is too large. Does the slope of your loss use the error, 1 - p?",
            [_W, 0.8 / _W],
        ),
        Mistake(
            "negative",
            "w is right, but λ cannot be negative. The loss falls as w grows, so its slope is "
            "below 0.",
            [_W, -0.2 / _W],
        ),
    ],
)


def _leaky(X: np.ndarray, labels: np.ndarray, training: np.ndarray, keep: int) -> np.ndarray:
    Z = (X - X[training].mean(axis=0)) / X.std(axis=0)
    gaps = np.abs(Z[labels == 1].mean(axis=0) - Z[labels == 0].mean(axis=0))
    return Z[:, np.argsort(-gaps)[:keep]]


def _prepare(
    X: np.ndarray, labels: np.ndarray, training: np.ndarray, keep: int, leaks: str = ""
) -> np.ndarray:
    """`leaks` names the steps that look at all the rows."""
    mean, std, gap = (slice(None) if s in leaks else training for s in ("mean", "std", "gap"))
    Z = (X - X[mean].mean(axis=0)) / X[std].std(axis=0)
    gaps = np.abs(Z[gap][labels[gap] == 1].mean(axis=0) - Z[gap][labels[gap] == 0].mean(axis=0))
    return Z[:, np.argsort(-gaps)[:keep]]


FIND_THE_LEAKS = Code(
    "find_the_leaks",
    "Find the leaks",
    _prepare,
    [
        Case(_rng.normal(3, 2, (n, d)).round(2), np.arange(n) % 2, _rng.permutation(n)[:seen], keep)
        for n, d, seen, keep in [(6, 4, 4, 2), (9, 9, 6, 3), (14, 12, 9, 4)]
    ],
    [
        Mistake(
            "both_remain",
            "Your results are the same as your colleague's, so the leaks are still there.",
            _leaky,
        ),
        Mistake(
            "labels_leak",
            "You have closed one leak. But the labels of the test rows can still change your "
            "result.",
            partial(_prepare, leaks="gap"),
        ),
        *(
            Mistake(
                "features_leak",
                "You have closed the leak of the labels. But the features of a test row can still "
                "change the result for a training row.",
                partial(_prepare, leaks=leaks),
            )
            for leaks in ("std", "mean", "mean std")
        ),
        Mistake(
            "training_rows_only",
            "You return only the training rows. The test rows must be prepared too, with what was "
            "learned from the training rows.",
            lambda X, y, training, keep: _prepare(X, y, training, keep)[training],
            lambda got, want, X, y, training, keep: got.shape == (len(training), keep),
        ),
        Mistake(
            "column_order",
            "The standardising is right, but not the ranking. Measure each gap on the standardised "
            "training rows, with their own labels, and put the largest first.",
            lambda X, y, training, keep: _prepare(X, y, training, keep)[:, ::-1],
            lambda got, want, X, y, training, keep: (
                got.shape == want.shape
                and np.allclose([got[training].mean(axis=0) + 1, got[training].std(axis=0)], 1)
            ),
        ),
    ],
    starter=_leaky,
)

EXERCISES = [
    TEMPERATURE_SCALING,
    EARLY_STOPPING,
    RARE_PRECISION,
    ALARM_THRESHOLD,
    SETTLED_WEIGHT,
    FIND_THE_LEAKS,
]
