"""Problems of homework/hw1, on lessons 01 to 04."""

from collections.abc import Callable

import numpy as np

from helpers.exercises import Case, Code, Mistake, Question
from helpers.model import log_softmax, softmax

from . import messages as says
from . import wrong_softmax

_rng = np.random.default_rng(1)

MIDDLE_CLASS = Question(
    "middle_class",
    "Where the middle class wins",
    [0.8, 3.6, -2.5],
    "Medium wins where its line is above both others. A lower bias shrinks that range to the point "
    "where the other two cross.",
    [
        *(
            Mistake(
                "the_change",
                "The range is right. Your third number is how far the bias moves. Give the bias "
                "that it arrives at.",
                [0.8, 3.6, change],
            )
            for change in (3.5, -3.5)
        ),
        Mistake(
            "the_place",
            "The range is right. Your third number is the x at which small and large tie. Which "
            "bias makes medium tie with them there?",
            [0.8, 3.6, 2.2],
        ),
        Mistake(
            "the_logit",
            "The range is right. Your third number is the logit at which all three tie. Medium's "
            "weight supplies a part of that logit, and its bias the rest.",
            [0.8, 3.6, -1.4],
        ),
    ],
)


def _ranking(logits: np.ndarray) -> np.ndarray:
    return np.argsort(-logits, axis=1)


def _share(chosen: np.ndarray, labels: np.ndarray) -> float:
    return (chosen == labels[:, None]).sum() / len(labels)


def _top_k(logits: np.ndarray, labels: np.ndarray, k: int) -> float:
    return _share(_ranking(logits)[:, :k], labels)


TOP_K = Code(
    "top_k",
    "Top-k accuracy",
    _top_k,
    [
        Case([[2.0, 1.0, -1.0], [0.5, 3.0, 1.5], [1.0, -2.0, 4.0]], [0, 2, 1], 2),
        Case([[-1.0, -4.0, -2.0, -3.0], [0.2, 0.9, -5.0, 0.4]], [3, 1], 3),
        Case([[1.0, 3.0, 2.0], [5.0, 4.0, 0.5], [0.1, 0.2, 0.3], [2.0, 7.0, 1.0]], [1, 1, 2, 1], 1),
        Case([[0.3, 0.1, 0.2]], [1], 3),
        *(
            Case(_rng.normal(0, 2, (n, K)), _rng.integers(K, size=n), k)
            for n, K, k in [(7, 4, 2), (23, 6, 2), (41, 10, 4)]
        ),
    ],
    [
        Mistake(
            "lowest",
            "You took the k lowest logits. np.sort and np.argsort put the smallest first.",
            lambda O, y, k: _top_k(-O, y, k),
        ),
        Mistake(
            "rows_reversed",
            "[::-1] reverses the order of the examples. To reverse each ranking, reverse the last "
            "axis.",
            lambda O, y, k: _top_k(-O[::-1], y, k),
        ),
        Mistake(
            "winner_only",
            "That is ordinary accuracy: only the first class of each ranking counts.",
            lambda O, y, k: _top_k(O, y, 1),
        ),
        Mistake(
            "kth_only",
            "You counted a label only if it is exactly in place k. The places before it count too.",
            lambda O, y, k: _share(_ranking(O)[:, k - 1 : k], y),
        ),
        Mistake(
            "one_too_many",
            "You accept the best k + 1 classes, which is one too many.",
            lambda O, y, k: _top_k(O, y, k + 1),
        ),
        Mistake(
            "one_too_few",
            "You accept the best k - 1 classes, which is one too few.",
            lambda O, y, k: _top_k(O, y, k - 1),
        ),
        Mistake(
            "any_row",
            "A label was looked for among the best classes of all the rows together. Look in its "
            "own row.",
            lambda O, y, k: np.isin(y, _ranking(O)[:, :k]).mean(),
        ),
        Mistake(
            "order_for_place",
            "argsort tells you which class is in each place. You read it as the place of each "
            "class.",
            lambda O, y, k: (_ranking(O)[np.arange(len(y)), y] < k).mean(),
        ),
        Mistake(
            "values_for_classes",
            "A label was looked for among the highest logits, and not among their positions.",
            lambda O, y, k: _share(-np.sort(-O)[:, :k], y),
        ),
        Mistake(
            "divided_by_k",
            "You also divided by k. An example is one hit or one miss, however many classes are "
            "offered.",
            lambda O, y, k: _top_k(O, y, k) / k,
        ),
    ],
)


def _shares(amounts: np.ndarray) -> np.ndarray:
    return amounts / amounts.sum(axis=1, keepdims=True)


def _masked(logits: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    return np.where(allowed, logits, -np.inf)


def _allowed_softmax(logits: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    masked = _masked(logits, allowed)
    return _shares(np.exp(masked - masked.max(axis=1, keepdims=True)))


ALLOWED_SOFTMAX = Code(
    "allowed_softmax",
    "Softmax over the allowed classes",
    _allowed_softmax,
    [
        Case([[2.0, 1.0, -1.0]], [[False, True, True]]),
        Case([[0.5, -1.0, 2.0], [-3.0, 0.0, -2.0]], [[True, True, False], [True, True, True]]),
        Case(
            [[1.0, 2.5, 0.3], [-0.4, 1.1, 3.0], [2.2, -1.5, 0.7]],
            [[True, False, True], [False, True, True], [True, True, False]],
        ),
        Case([[0.7, -2.0, 1.2, 3.0]], [[False, True, False, False]]),
        Case([[1000.0, 1001.0, 999.0]], [[True, True, False]], extreme=True),
        Case([[0.0, 900.0, 1.0]], [[True, False, True]], extreme=True),
        Case([[-3000.0, -3001.0, -2999.0]], [[True, True, False]], extreme=True),
        Case(
            [[-3000.0, -3001.0, -2999.0], [1.0, 2.0, 3.0]], [[True, True, False]] * 2, extreme=True
        ),
    ],
    [
        Mistake(
            "zero_logit",
            "You set the forbidden logits to 0. But exp(0) is 1, so those classes still get a "
            "share.",
            lambda O, allowed: softmax(O * allowed),
        ),
        Mistake(
            "not_normalised",
            "The forbidden classes have 0, but they still count in the denominator, so the row "
            "adds up to less than 1.",
            lambda O, allowed: softmax(O) * allowed,
        ),
        Mistake(
            "mask_reversed",
            "You kept the forbidden classes and removed the allowed ones. True means allowed.",
            lambda O, allowed: _allowed_softmax(O, ~allowed),
        ),
        Mistake(
            "softmax_twice",
            "Softmax was applied to probabilities, which makes them more equal than they were. It "
            "should be applied once, to logits.",
            lambda O, allowed: softmax(softmax(O) * allowed),
        ),
        *wrong_softmax.of_axes(lambda wrong: lambda O, allowed: wrong(_masked(O, allowed))),
        Mistake(
            "forbidden_in_shift",
            "A forbidden logit that is far above the rest spoils your result. Leave the forbidden "
            "classes out first, so that they can neither set the shift nor overflow exp.",
            lambda O, allowed: _shares(softmax(O) * allowed),
            lambda got, want, O, allowed: (
                O.max() - O[allowed].max() > 750 and not (got[allowed] > 0).any()
            ),
        ),
        Mistake(
            "no_shift",
            says.NO_SHIFT,
            lambda O, allowed: _shares(np.exp(O) * allowed),
            lambda got, want, O, allowed: O.min() > 709 and np.isnan(got).any(),
        ),
        Mistake(
            "shift_too_high",
            "When all the allowed logits are very low, their exponentials underflow to 0. The "
            "shift must be the largest allowed logit, even if that is negative.",
            lambda O, allowed: _shares(np.exp(_masked(O, allowed) - (O * allowed).max(1)[:, None])),
        ),
        Mistake(
            "one_shift",
            says.ONE_SHIFT_FOR_ALL,
            lambda O, allowed: wrong_softmax.one_shift(_masked(O, allowed)),
        ),
        Mistake(
            "forbidden_share",
            "A forbidden class still gets some probability. It must get none, however low the "
            "allowed logits are.",
            lambda O, allowed: softmax(np.where(allowed, O, -1000)),
            lambda got, want, O, allowed: (
                (got[~allowed] > 1e-6).any() and np.allclose(got.sum(axis=1), 1)
            ),
        ),
    ],
    without=["softmax", "log_softmax"],
)

CHEAPEST_ACTION = Code(
    "cheapest_action",
    "The cheapest decision",
    lambda P, costs: (P @ costs).argmin(axis=1),
    [
        Case([[0.98, 0.02], [0.8, 0.2], [0.3, 0.7]], [[0.0, 4.0, 1.5], [20.0, 0.0, 1.5]]),
        Case([[0.9, 0.1], [0.6, 0.4], [0.2, 0.8], [0.7, 0.3]], [[0.0, 1.0], [5.0, 0.0]]),
        Case([[0.5, 0.3, 0.2]], [[0.0, 2.0], [3.0, 1.0], [6.0, 0.5]]),
        *(
            Case(_rng.dirichlet(np.ones(K), n), _rng.uniform(3, 9, (K, A)) * (1 - np.eye(K, A)))
            for n, K, A in [(3, 3, 3), (9, 3, 3), (20, 4, 4), (20, 3, 5)]
        ),
    ],
    [
        Mistake(
            "likeliest_class",
            "You returned the most probable class. The costs must take part in the decision.",
            lambda P, costs: P.argmax(axis=1),
        ),
        Mistake(
            "trusts_winner",
            "You chose the action that is cheapest if the most probable class is true. The other "
            "classes may be true too: weight each by its probability.",
            lambda P, costs: costs[P.argmax(axis=1)].argmin(axis=1),
        ),
        Mistake(
            "dearest",
            "You chose the highest expected cost. With costs, the lowest is the best.",
            lambda P, costs: (P @ costs).argmax(axis=1),
        ),
        Mistake(
            "costs_transposed",
            "You read the costs with a row for each action. A row is a true class, and a column "
            "is an action.",
            lambda P, costs: (P @ costs.T).argmin(axis=1),
        ),
        Mistake(
            "the_cost",
            "That is the expected cost of the best action. Return the number of the action.",
            lambda P, costs: (P @ costs).min(axis=1),
        ),
        Mistake(
            "no_choice",
            "Those are the expected costs of all the actions. Now choose one action in each row.",
            lambda P, costs: P @ costs,
        ),
        Mistake(
            "wrong_axis",
            "You found the best example for each action. We need the best action for each example.",
            lambda P, costs: (P @ costs).argmin(axis=0),
        ),
    ],
)

_NOT_LOSSES = "Those are the probabilities of the true class. Turn each into a loss."
_RIVAL = np.exp(-2)  # the runner-up's exponential, when the true class's is 1

LOSS_RANGE = Question(
    "loss_range",
    "How large can the loss be?",
    np.log([1 + _RIVAL, 1 + 9 * _RIVAL]).tolist(),
    "The runner-up always costs something, and each of the other wrong classes can cost as much "
    "inside the logarithm.",
    [
        Mistake(
            "no_runner_up",
            "The loss cannot come near 0: the runner-up is exactly 2 behind, and keeps its share.",
            [0, np.log(1 + 9 * _RIVAL)],
            lambda got, right: got[0] == 0,
        ),
        Mistake(
            "ten_rivals",
            "The lower limit is right. For the upper one, count the wrong classes again: the true "
            "class is one of the ten.",
            np.log([1 + _RIVAL, 1 + 10 * _RIVAL]).tolist(),
        ),
        Mistake(
            "eight_rivals",
            "The lower limit is right. For the upper one, count the wrong classes again: the "
            "runner-up is one of them.",
            np.log([1 + _RIVAL, 1 + 8 * _RIVAL]).tolist(),
        ),
        Mistake(
            "loose_bounds",
            "Those limits hold for any correct prediction among ten classes. Use the lead of 2 to "
            "narrow them.",
            [0, np.log(10)],
        ),
        Mistake("probabilities", _NOT_LOSSES, [1 / (1 + _RIVAL), 1 / (1 + 9 * _RIVAL)]),
        Mistake("probabilities", _NOT_LOSSES, [1 / (1 + 9 * _RIVAL), 1 / (1 + _RIVAL)]),
        Mistake("wrong_log", says.WRONG_LOG, np.log10([1 + _RIVAL, 1 + 9 * _RIVAL]).tolist()),
        Mistake("wrong_log", says.WRONG_LOG, np.log2([1 + _RIVAL, 1 + 9 * _RIVAL]).tolist()),
    ],
)


def _by_group(combine: Callable[..., np.ndarray], A: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.column_stack([combine(A[:, groups == g], axis=1) for g in range(groups.max() + 1)])


def _merged(logits: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return _by_group(np.logaddexp.reduce, log_softmax(logits), groups)


MERGED_CLASSES = Code(
    "merged_classes",
    "Merge classes into groups",
    _merged,
    [
        Case([[2.0, 1.0, -1.0]], [0, 0, 1]),
        Case([[0.5, -1.0, 2.0, 1.5], [-3.0, 0.0, -2.0, 0.4]], [1, 0, 1, 0]),
        Case(_rng.normal(0, 2, (3, 5)).round(1), [2, 0, 2, 1, 2]),
        Case(_rng.normal(0, 2, (2, 10)).round(1), [0, 1, 0, 1, 0, 2, 0, 2, 3, 2]),
        Case([[1000.0, 1001.0, 999.0]], [0, 1, 0], extreme=True),
        Case([[0.0, -800.0, -801.0]], [0, 1, 1], extreme=True),
        Case([[-2000.0, -2001.0, -1000.0], [1.0, 2.0, 3.0]], [0, 0, 1], extreme=True),
    ],
    [
        Mistake(
            "logits_added",
            "You added the logits of a group. It is the probabilities that add up, and adding "
            "logits multiplies their exponentials.",
            lambda O, groups: log_softmax(_by_group(np.sum, O, groups)),
        ),
        Mistake(
            "logits_averaged",
            "You averaged the logits of a group. A group must be at least as probable as its best "
            "class: add the probabilities.",
            lambda O, groups: log_softmax(_by_group(np.mean, O, groups)),
        ),
        Mistake(
            "best_member",
            "Only the best class of each group counts in your result. The others add their "
            "probabilities too.",
            lambda O, groups: log_softmax(_by_group(np.max, O, groups)),
            lambda got, want, O, groups: np.allclose(
                got, _by_group(np.max, log_softmax(O), groups)
            ),
        ),
        Mistake(
            "logs_added",
            "You added log-probabilities, which gives the logarithm of a product. We need the "
            "logarithm of a sum.",
            lambda O, groups: _by_group(np.sum, log_softmax(O), groups),
        ),
        Mistake(
            "no_log",
            "Those are the groups' probabilities. Return their logarithms.",
            lambda O, groups: _by_group(np.sum, softmax(O), groups),
        ),
        Mistake(
            "not_normalised",
            "These would serve as logits for the groups, but their exponentials do not add up to "
            "1. The denominator of softmax is missing or wrong.",
            lambda O, groups: _by_group(np.logaddexp.reduce, O, groups),
            lambda got, want, O, groups: np.allclose(log_softmax(got), want),
        ),
        Mistake(
            "shift_lost",
            "Each group was shifted by its own largest value, and the shift was not added back. "
            "Unlike softmax, log-sum-exp moves with a shift.",
            lambda O, groups: _merged(O, groups) - _by_group(np.max, log_softmax(O), groups),
        ),
        Mistake(
            "group_missing",
            "There is one column too few. Groups count from 0, so how many are there?",
            lambda O, groups: _merged(O, groups)[:, :-1],
            lambda got, want, O, groups: got.shape == want[:, :-1].shape,
        ),
        Mistake(
            "log_of_probability",
            "A whole group underflowed to 0 before its logarithm was taken. One shift for the row "
            "is not enough when a group lies far below the others.",
            lambda O, groups: np.log(_by_group(np.sum, softmax(O), groups)),
        ),
        Mistake(
            "no_shift",
            "exp overflows on large logits. Each sum of exponentials needs a shift.",
            lambda O, groups: np.log(_by_group(np.sum, wrong_softmax.unshifted(O), groups)),
            lambda got, want, O, groups: O.min() > 709 and np.isnan(got).all(),
        ),
        Mistake(
            "one_shift",
            says.ONE_SHIFT_FOR_ALL,
            lambda O, groups: _by_group(
                lambda A, axis: A.max() + np.log(np.exp(A - A.max()).sum(axis)),
                log_softmax(O),
                groups,
            ),
        ),
        Mistake(
            "clipped",
            says.CLIPPED,
            lambda O, groups: np.log(_by_group(np.sum, softmax(O), groups) + 1e-12),
            lambda got, want, O, groups: (
                want.min() < -750 and np.allclose(got, want.clip(got.min()), atol=1e-4)
            ),
        ),
    ],
)


def _temperature(logits: np.ndarray, wanted: float, halvings: int = 24) -> float:
    low, high = 0.01, 100.0
    for _ in range(halvings):
        middle = np.sqrt(low * high)
        log_p = (logits - logits.max()) / middle
        log_p -= np.log(np.exp(log_p).sum())
        low, high = (middle, high) if -np.exp(log_p) @ log_p < wanted else (low, middle)
    return np.sqrt(low * high)


WANTED_ENTROPY = Code(
    "wanted_entropy",
    "The temperature for a wanted entropy",
    _temperature,
    [
        Case(logits, wanted, within=(0.01, 0), extreme=max(logits) > 100)
        for logits, wanted in [
            ([2.0, 1.0, -1.0], 0.5),
            ([4.0, -3.0, 0.5, 1.0], 1.0),
            ([0.3, 0.1], 0.2),
            ([-20.0, 25.0, 0.0, 25.0, -40.0], 1.25),
            ([2.0, 1.98, 1.9], 0.61),
            ([900.0, 899.0, 0.0], 0.58),
            ([900.0, 880.0, 0.0], 0.4),
        ]
    ],
    [
        Mistake(
            "multiplied",
            "That is 1 / T. The logits are divided by the temperature, not multiplied by it.",
            lambda o, wanted: 1 / _temperature(o, wanted),
        ),
        Mistake("wrong_log", says.WRONG_LOG, lambda o, wanted: _temperature(o, wanted * np.log(2))),
        Mistake(
            "the_entropy",
            "That is the entropy. Return the temperature that gives it.",
            lambda o, wanted: wanted,
        ),
        Mistake(
            "at_the_edge",
            "T is at or past an edge of the range. Print your entropy at both edges: it should be "
            "a number, and rise with T. Then see which way your search moves.",
            lambda o, wanted: _temperature(o, -wanted),
            lambda got, want, o, wanted: np.ptp(o) < 100 and not 0.0102 < abs(got) < 98,
        ),
        Mistake(
            "nan_entropy",
            "It works until the logits are far apart. There a probability can round to 0, or exp "
            "overflow, and the entropy become nan. Work from log-probabilities.",
            lambda o, wanted: _temperature(o, wanted if np.ptp(o) < 100 else -1),
            lambda got, want, o, wanted: np.ptp(o) > 100,
        ),
        Mistake(
            "too_coarse",
            "That is close, but not within 1%. Does your search stop too soon, or take steps that "
            "are too large?",
            lambda o, wanted: _temperature(o, wanted, halvings=6),
            lambda got, want, o, wanted: abs(got - want) < max(0.15 * want, 0.5),
        ),
    ],
)

EXERCISES = [
    MIDDLE_CLASS,
    TOP_K,
    ALLOWED_SOFTMAX,
    CHEAPEST_ACTION,
    LOSS_RANGE,
    MERGED_CLASSES,
    WANTED_ENTROPY,
]
