"""Problems of homework/hw2, on lessons 05 to 07."""

from collections.abc import Callable
from copy import deepcopy
from functools import cache, partial
from typing import Any

import numpy as np

from helpers.datasets import Dataset, load_fashion_mnist
from helpers.exercises import Case, Code, Mistake, Question
from helpers.model import accuracy, gradients, log_softmax, one_hot, softmax

from . import messages as says
from . import wrong_softmax

Pair = tuple[np.ndarray, np.ndarray]
Data = tuple[Dataset, Dataset]
Load = Callable[[], Data]
Target = Callable[[np.ndarray, float], np.ndarray]

# Everything in helpers.model and helpers.training that would do a part of the student's work.
_OURS = [
    *("train", "evaluate", "predict_logits", "minibatches", "gradients", "cross_entropy"),
    *("accuracy", "log_softmax", "softmax", "one_hot"),
]

STEP_BY_HAND = Question(
    "step_by_hand",
    "One step by hand",
    [-0.4, 0.8, -0.4],
    "Each logit moves against its error, by the rate times one plus the squared length of x.",
    [
        Mistake(
            "no_bias",
            "Those are the sizes that the new W gives alone. The step changes b too.",
            [-1 / 3, 2 / 3, -1 / 3],
            lambda got, right: np.allclose(np.sort(abs(got)), [1 / 3, 1 / 3, 2 / 3], atol=0.006),
        ),
        Mistake(
            "bias_only",
            "Those are the new biases. The step changes W too, and the new logits are xW + b.",
            [-0.2 / 3, 0.4 / 3, -0.2 / 3],
        ),
        Mistake("uphill", says.UPHILL, [0.4, -0.8, 0.4]),
        Mistake("counts_from_one", says.FIRST_CLASS, [0.8, -0.4, -0.4]),
        Mistake("no_rate", "That is what a rate of 1 gives. Multiply by the rate.", [-2, 4, -2]),
        Mistake(
            "no_softmax",
            "That is the result for starting probabilities of 0. The logits are 0, so what does "
            "softmax give?",
            [0, 1.2, 0],
        ),
        Mistake(
            "true_class_only",
            "The true class is right. The wrong classes have errors too, so their logits move.",
            [0, 0.8, 0],
        ),
        Mistake(
            "probabilities",
            "Those are the new probabilities. Give the logits, before softmax.",
            softmax([-0.4, 0.8, -0.4]).tolist(),
        ),
    ],
)


def _smoothed(Y: np.ndarray, smoothing: float) -> np.ndarray:
    return (1 - smoothing) * Y + smoothing / Y.shape[1]


# Problems 2 and 3 need the same smoothed label, and can get it wrong in the same ways.
_WRONG_TARGETS: list[tuple[str, str, Target]] = [
    ("not_smoothed", "That is the result for one-hot labels, with no smoothing.", lambda Y, s: Y),
    (
        "wrong_classes_only",
        "You shared the smoothing among the wrong classes only. Some books do, but here the true "
        "class gets a share too.",
        lambda Y, s: np.where(Y == 1, 1 - s, s / (Y.shape[1] - 1)),
    ),
    (
        "true_share_lost",
        "Your smoothed label adds up to less than 1. The true class also gets its share of the "
        "smoothing.",
        lambda Y, s: np.where(Y == 1, 1 - s, s / Y.shape[1]),
    ),
    (
        "nothing_taken",
        "Your smoothed label adds up to more than 1. What is shared out must first be taken from "
        "the true class.",
        lambda Y, s: Y + s / Y.shape[1],
    ),
    (
        "nothing_given",
        "You took the smoothing from the label, and gave it to no class.",
        lambda Y, s: (1 - s) * Y,
    ),
    (
        "not_shared",
        "Every class got the whole of the smoothing. Divide it among the K classes.",
        lambda Y, s: (1 - s) * Y + s,
    ),
    (
        "shared_among_rows",
        "You divided the smoothing by the number of examples. It is shared among the classes.",
        lambda Y, s: (1 - s) * Y + s / len(Y),
    ),
]


def _loss(
    logits: np.ndarray,
    labels: np.ndarray,
    smoothing: float,
    target: Target = _smoothed,
    log_p: Callable[[np.ndarray], np.ndarray] = log_softmax,
) -> float:
    Q = target(one_hot(labels, logits.shape[1]), smoothing)
    return -(Q * log_p(logits)).sum(axis=1).mean()


SMOOTHED_LOSS = Code(
    "smoothed_loss",
    "The loss with smoothed labels",
    _loss,
    [
        Case([[2.0, 1.0, -1.0]], [1], 0.3),
        Case([[0.5, -1.0, 2.0, 0.1], [-3.0, 0.0, -2.0, 1.4]], [2, 0], 0.2),
        Case([[1.0, 2.5, 0.3], [-0.4, 1.1, 3.0], [2.2, -1.5, 0.7]], [1, 1, 0], 0.1),
        Case([[0.3, -0.8], [1.5, 2.0], [-1.0, 0.6]], [1, 0, 1], 0.0),
        Case([[1000.0, 1001.0, 999.0]], [0], 0.1, extreme=True),
        Case([[0.0, -800.0]], [0], 0.1, extreme=True),
        Case([[-2000.0, -2001.0], [1.0, 3.0]], [0, 1], 0.2, extreme=True),
    ],
    [
        *(Mistake(id, text, partial(_loss, target=wrong)) for id, text, wrong in _WRONG_TARGETS),
        Mistake(
            "true_class_only",
            "Only the true class's term is in your sum. With smoothing, every class has a share "
            "above 0.",
            partial(_loss, target=lambda Y, s: Y * _smoothed(Y, s)),
        ),
        Mistake(
            "smoothed_prediction",
            "You smoothed the prediction. It is the label that is smoothed.",
            lambda O, y, s: _loss(O, y, 0, log_p=lambda O: np.log(_smoothed(softmax(O), s))),
        ),
        Mistake(
            "mean_over_classes",
            "You also divided by the number of classes. Add up over the classes, and take the mean "
            "over the examples only.",
            lambda O, y, s: _loss(O, y, s) / O.shape[1],
        ),
        Mistake("no_softmax", says.NO_SOFTMAX, partial(_loss, log_p=lambda O: O)),
        *wrong_softmax.of_axes(lambda wrong: partial(_loss, log_p=lambda O: np.log(wrong(O)))),
        Mistake(
            "no_log",
            "You weighted the probabilities themselves. Cross-entropy weights their logarithms.",
            partial(_loss, log_p=softmax),
        ),
        Mistake(
            "log_of_probability",
            says.LOG_OF_PROBABILITY,
            partial(_loss, log_p=lambda O: np.log(softmax(O))),
        ),
        Mistake(
            "no_shift",
            says.NO_SHIFT,
            partial(_loss, log_p=lambda O: np.log(wrong_softmax.unshifted(O))),
            lambda got, want, O, y, s: O.min() > 709 and not np.isfinite(got),
        ),
        Mistake(
            "one_shift",
            says.ONE_SHIFT_FOR_ALL,
            partial(
                _loss, log_p=lambda O: O - O.max() - np.log(np.exp(O - O.max()).sum(1))[:, None]
            ),
        ),
        Mistake(
            "clipped",
            says.CLIPPED,
            partial(_loss, log_p=lambda O: np.log(softmax(O) + 1e-12)),
            lambda got, want, O, y, s: np.ptp(O, axis=1).max() > 750 and 0 < got < want,
        ),
    ],
    without=_OURS,
)


def _backwards(X: np.ndarray, errors: np.ndarray, total: float) -> Pair:
    return X.T @ errors / total, errors.sum(axis=0) / total


def _smoothed_gradients(
    X: np.ndarray,
    labels: np.ndarray,
    W: np.ndarray,
    b: np.ndarray,
    smoothing: float,
    target: Target = _smoothed,
    predict: Callable[[np.ndarray], np.ndarray] = softmax,
) -> Pair:
    return _backwards(X, predict(X @ W + b) - target(one_hot(labels, len(b)), smoothing), len(X))


_rng = np.random.default_rng(2)


def _drawn(*shape: int) -> np.ndarray:
    return _rng.normal(size=shape).round(1)


_BATCHES = [
    (_drawn(len(y), d), y, _drawn(d, K), _drawn(K))
    for y, d, K in [([0, 1, 0], 1, 2), ([2, 0, 2], 3, 3), ([1, 0, 1, 1, 2], 2, 4), ([1], 2, 3)]
]
_NOT_STABLE = "exp overflows or underflows on large logits. Shift each row by its own maximum."
_LARGE = ([[900.0], [1.0]], [1, 0], [[1.0, 2.0]], [0.0, 0.5])

SMOOTHED_GRADIENTS = Code(
    "smoothed_gradients",
    "The gradient with smoothed labels",
    _smoothed_gradients,
    [
        *(Case(*batch, s) for batch, s in zip(_BATCHES, [0.2, 0.3, 0.1, 0.0], strict=True)),
        Case(*_LARGE, 0.1, extreme=True),
    ],
    [
        *(
            Mistake(id, text, partial(_smoothed_gradients, target=wrong))
            for id, text, wrong in _WRONG_TARGETS
        ),
        Mistake(
            "smoothed_prediction",
            "You smoothed the prediction. It is the label that is smoothed.",
            lambda X, y, W, b, s: _smoothed_gradients(
                X, y, W, b, 0, predict=lambda O: _smoothed(softmax(O), s)
            ),
        ),
        Mistake(
            "scaled_only",
            "That is the ordinary gradient times 1 - smoothing. The part of the label that is "
            "shared among all the classes has a gradient too.",
            lambda X, y, W, b, s: tuple((1 - s) * part for part in gradients(X, y, W, b)),
        ),
        Mistake(
            "no_softmax",
            says.LOGITS_MINUS_LABELS,
            partial(_smoothed_gradients, predict=lambda O: O),
        ),
        Mistake(
            "no_bias",
            "The biases are missing from your logits.",
            lambda X, y, W, b, s: _smoothed_gradients(X, y, W, 0 * b, s),
        ),
        Mistake(
            "no_shift", _NOT_STABLE, partial(_smoothed_gradients, predict=wrong_softmax.unshifted)
        ),
        *wrong_softmax.of_axes(lambda wrong: partial(_smoothed_gradients, predict=wrong)),
    ],
    parts=("dW", "db"),
    without=_OURS,
)

BEST_GAP = Question(
    "best_gap",
    "Where smoothing stops",
    [0.84, np.log(0.84 / 0.04)],
    "The gradient is 0 when the prediction equals the smoothed label, and finite logits can "
    "reach it.",
    [
        *(
            Mistake(
                "true_share_lost",
                "The true class keeps 0.8, and then also gets its share of the smoothing.",
                [0.8, np.log(0.8 / other)],
                lambda got, right: np.isclose(got[0], 0.8),
            )
            for other in (0.05, 0.04)
        ),
        Mistake(
            "all_the_rest",
            "The probability is right. The gap is to one wrong class, not to all four together.",
            [0.84, np.log(0.84 / 0.16)],
        ),
        Mistake(
            "gap_of_probabilities",
            "The probability is right. Your gap is between two probabilities. We need the gap "
            "between their logits.",
            [0.84, 0.8],
        ),
        Mistake(
            "odds",
            "The probability is right. Your second number is the ratio of two probabilities. "
            "Which gap between logits gives that ratio?",
            [0.84, 21],
        ),
        Mistake("wrong_log", says.WRONG_LOG, [0.84, np.log10(21)]),
        Mistake("wrong_log", says.WRONG_LOG, [0.84, np.log2(21)]),
    ],
)


def _errors(X: np.ndarray, labels: np.ndarray, W: np.ndarray, b: np.ndarray) -> np.ndarray:
    return softmax(X @ W + b) - one_hot(labels, len(b))


def _weighted(
    X: np.ndarray, y: np.ndarray, W: np.ndarray, b: np.ndarray, a: np.ndarray, total: float = 0
) -> Pair:
    return _backwards(X, a[y, None] * _errors(X, y, W, b), total or a[y].sum())


def _in_proportion(db: np.ndarray, errors: np.ndarray) -> bool:
    """True if db comes from these errors, whatever they were divided by."""
    total = errors.sum(axis=0)
    return np.allclose(db / np.linalg.norm(db), total / np.linalg.norm(total))


WEIGHTED_GRADIENTS = Code(
    "weighted_gradients",
    "The gradient with class weights",
    _weighted,
    [
        Case(*batch, class_weights, extreme=batch is _LARGE)
        for batch, class_weights in zip(
            [*_BATCHES, _LARGE],
            [[1.0, 3.0], [0.5, 2.0, 4.0], [2.0, 0.3, 5.0, 1.5], [1.0, 2.5, 0.5], [3.0, 1.0]],
            strict=True,
        )
    ],
    [
        Mistake(
            "not_weighted",
            "That is the ordinary gradient, in which every example counts the same.",
            lambda X, y, W, b, a: gradients(X, y, W, b),
        ),
        Mistake(
            "divided_by_n",
            "You divided by the number of examples. This loss divides by the total of their "
            "weights.",
            lambda X, y, W, b, a: _weighted(X, y, W, b, a, len(X)),
        ),
        Mistake(
            "not_divided",
            "That is the gradient of the weighted sum. The loss also divides by the total weight.",
            lambda X, y, W, b, a: _weighted(X, y, W, b, a, 1),
        ),
        Mistake(
            "total_of_classes",
            "You divided by the total of the K class weights. The total runs over the examples, "
            "so a class counts once for each of its examples.",
            lambda X, y, W, b, a: _weighted(X, y, W, b, a, a.sum()),
        ),
        Mistake(
            "divided_twice",
            "You divided by the total weight and also by the number of examples. The total weight "
            "takes the place of n.",
            lambda X, y, W, b, a: _weighted(X, y, W, b, a, a[y].sum() * len(X)),
        ),
        Mistake(
            "weighted_columns",
            "You gave each column of P - Y its class's weight. A weight multiplies the whole loss "
            "of an example, and is chosen by that example's label.",
            lambda X, y, W, b, a: _backwards(X, a * _errors(X, y, W, b), a[y].sum()),
            lambda got, want, X, y, W, b, a: _in_proportion(got[1], a * _errors(X, y, W, b)),
        ),
        Mistake(
            "weighted_label",
            "You weighted Y and not P. Both come from the example's loss, so both get its weight.",
            lambda X, y, W, b, a: _backwards(
                X, softmax(X @ W + b) - a * one_hot(y, len(b)), a[y].sum()
            ),
            lambda got, want, X, y, W, b, a: _in_proportion(
                got[1], softmax(X @ W + b) - a * one_hot(y, len(b))
            ),
        ),
        Mistake(
            "bias_not_weighted",
            "dW is right, but db is the ordinary one. It comes from the same weighted loss.",
            lambda X, y, W, b, a: (_weighted(X, y, W, b, a)[0], gradients(X, y, W, b)[1]),
        ),
        Mistake(
            "no_bias",
            "The biases are missing from your logits.",
            lambda X, y, W, b, a: _weighted(X, y, W, 0 * b, a),
        ),
        Mistake(
            "no_shift",
            _NOT_STABLE,
            lambda X, y, W, b, a: _backwards(
                X,
                a[y, None] * (wrong_softmax.unshifted(X @ W + b) - one_hot(y, len(b))),
                a[y].sum(),
            ),
        ),
    ],
    parts=("dW", "db"),
    without=_OURS,
)


# The feedback shows these two by name.
def sum_of_cubes(W: np.ndarray) -> float:
    return (W**3).sum()


def exp_of_sum(W: np.ndarray) -> float:
    return np.exp(W.sum())


def _slopes(
    loss: Callable[[np.ndarray], float], dW: np.ndarray, W: np.ndarray, V: np.ndarray, h: float
) -> tuple[float, float]:
    return (loss(W + h * V) - loss(W - h * V)) / (2 * h), (dW * V).sum()


TWO_SLOPES = Code(
    "two_slopes",
    "A quick gradient checker",
    _slopes,
    [
        Case(sum_of_cubes, [[3.0, 12.0]], [[1.0, 2.0]], [[2.0, -1.0]], 0.1),
        Case(exp_of_sum, *_drawn(3, 2, 2), 0.5),
        Case(sum_of_cubes, *_drawn(3, 2, 3), 0.2),
        Case(exp_of_sum, *_drawn(3, 3, 2), 1e-5),
    ],
    [
        Mistake(
            "one_sided",
            "You nudged in one direction only. A central difference nudges W both ways.",
            lambda f, dW, W, V, h: ((f(W + h * V) - f(W)) / h, (dW * V).sum()),
        ),
        Mistake(
            "back_to_start",
            "Your two losses are at W + hV and at W itself. The second should be at W - hV.",
            lambda f, dW, W, V, h: ((f(W + h * V) - f(W)) / (2 * h), (dW * V).sum()),
        ),
        Mistake(
            "half_the_distance",
            "Your measured slope is twice the right one. How far apart are the two nudges?",
            lambda f, dW, W, V, h: (2 * _slopes(f, dW, W, V, h)[0], (dW * V).sum()),
        ),
        Mistake(
            "no_brackets",
            "You divided by 2 and then multiplied by h. Put 2 * h in brackets.",
            lambda f, dW, W, V, h: (h * h * _slopes(f, dW, W, V, h)[0], (dW * V).sum()),
        ),
        Mistake(
            "nudged_alike",
            "You added h to every weight. Each weight should move by h times its own entry of V.",
            lambda f, dW, W, V, h: ((f(W + h) - f(W - h)) / (2 * h), (dW * V).sum()),
        ),
        Mistake(
            "claim_without_direction",
            "The measured slope is right. In the claimed one, each path also has a second factor: "
            "how fast that weight moves.",
            lambda f, dW, W, V, h: (_slopes(f, dW, W, V, h)[0], dW.sum()),
        ),
        Mistake(
            "matrix_product",
            "The measured slope is right. In the claimed one, a matrix product pairs an entry of "
            "dW with several entries of V. Each belongs with just one.",
            lambda f, dW, W, V, h: (_slopes(f, dW, W, V, h)[0], (dW.T @ V).sum()),
            lambda got, want, f, dW, W, V, h: np.allclose(got, (want[0], (dW @ V.T).sum())),
        ),
        Mistake(
            "unit_direction",
            "You scaled V to a length of 1. Use it as it is given.",
            lambda f, dW, W, V, h: _slopes(f, dW, W, V / np.linalg.norm(V), h),
        ),
    ],
    parts=("measured_slope", "claimed_slope"),
    without=_OURS,
)


# The feedback shows these loaders by name. `tiny` is the notebook's worked example.
def tiny() -> Data:
    images = np.array([[[4, 0]], [[3, 1]], [[0, 4]], [[1, 3]], [[4, 1]]], np.uint8)
    labels = np.array([0, 0, 1, 1, 0])
    return Dataset(images[:3], labels[:3]), Dataset(images[3:], labels[3:])


def made_up_images() -> Data:
    labels = np.random.default_rng(0).permutation(np.arange(21) % 3)
    images = np.random.default_rng(1).integers(0, 8, (21, 2, 3), np.uint8)
    images[np.arange(21), 0, labels] += 8
    return Dataset(images[:10], labels[:10]), Dataset(images[10:], labels[10:])


def without_class_1() -> Data:
    training, test = tiny()
    return Dataset(training.images, 2 * training.labels), Dataset(test.images, 2 * test.labels)


_read_once = cache(load_fashion_mnist)


def fashion_mnist() -> Data:
    """Read when the right answer is worked out, so that it takes none of the student's time."""
    return deepcopy(_read_once())


def _train(
    load: Load,
    white: float,
    lr: float,
    epochs: int,
    batch_size: int,
    smoothing: float,
    halvings: Callable[[int, int], float] = lambda epoch, step: epoch,
    least_classes: int = 0,
    smooths_test: bool = False,
    scales_test: bool = True,
    drops_short: bool = False,
    learns_bias: bool = True,
) -> tuple[float, float]:
    def features(images: np.ndarray) -> np.ndarray:
        return images.reshape(len(images), -1) / np.float32(white)

    (images, labels), test = load()
    K = max(labels.max() + 1, least_classes)
    starts = range(0, len(images) - drops_short * (batch_size - 1), batch_size)
    W, b = np.zeros((images[0].size, K), np.float32), np.zeros(K, np.float32)
    for step, start in enumerate(list(starts) * epochs):
        rows = slice(start, start + batch_size)
        dW, db = _smoothed_gradients(features(images[rows]), labels[rows], W, b, smoothing)
        rate = lr / 2 ** halvings(step // len(starts), step)
        W -= rate * dW
        b -= rate * db * learns_bias
    logits = features(test.images * (1 if scales_test else white)) @ W + b
    return _loss(logits, test.labels, smooths_test * smoothing), accuracy(logits, test.labels)


def _slip(name: str, message: str, **option: Any) -> Mistake:
    """A wrong option of `_train`. Its symptom finds it beside any one other."""

    def is_one_of_two(got: np.ndarray, want: tuple, *arguments: Any) -> bool:
        others = (m.example for m in OWN_TRAINING.mistakes if isinstance(m.example, partial))
        pairs = (other for other in others if other.keywords.keys() != option.keys())
        return any(np.allclose(got, other(*arguments, **option)) for other in pairs)

    return Mistake(name, message, partial(_train, **option), is_one_of_two)


OWN_TRAINING = Code(
    "own_training",
    "Train with your own functions",
    cache(_train),
    [
        Case(tiny, 4.0, 1.0, 2, 2, 0.1),
        Case(made_up_images, 15.0, 0.8, 3, 4, 0.2),
        Case(made_up_images, 16.0, 1.5, 1, 2, 0.0),
        Case(without_class_1, 4.0, 0.5, 1, 2, 0.1),
        Case(fashion_mnist, 255.0, 0.1, 1, 100, 0.1, within=(0.002, 0), extreme=True),
    ],
    [
        Mistake(
            "rate_constant",
            "Your rate stays the same. It should be halved after each epoch.",
            partial(_train, halvings=lambda epoch, step: 0),
        ),
        Mistake(
            "halved_every_step",
            "You halve the rate after every batch. Halve it after each epoch.",
            partial(_train, halvings=lambda epoch, step: step),
        ),
        Mistake(
            "not_halved",
            "Your rate is divided by 1, 2, 3 and so on. Halving divides it by 1, 2, 4.",
            partial(_train, halvings=lambda epoch, step: np.log2(epoch + 1)),
        ),
        Mistake(
            "halved_too_soon",
            "The rate is already halved in your first epoch. That epoch should use lr itself.",
            partial(_train, halvings=lambda epoch, step: epoch + 1),
        ),
        Mistake(
            "one_epoch",
            "Only the first epoch has any effect. Does each later one run, from the first row?",
            lambda load, white, lr, epochs, *rest: _train(load, white, lr, 1, *rest),
        ),
        Mistake(
            "restarts",
            "Only the last epoch has any effect. Set W and b to zeros once, before the loops.",
            lambda load, white, lr, epochs, *rest: _train(
                load, white, lr / 2 ** (epochs - 1), 1, *rest
            ),
        ),
        _slip(
            "last_batch_dropped",
            "The short batch at the end of each epoch is left out. It gets a step too.",
            drops_short=True,
        ),
        Mistake("uphill", says.UPHILL, lambda load, w, lr, *rest: _train(load, w, -lr, *rest)),
        Mistake(
            "not_scaled",
            "The pixels were not divided by white.",
            lambda load, white, *rest: _train(load, 1, *rest),
        ),
        _slip(
            "test_not_scaled",
            "The training images were divided by white, but the test images were not.",
            scales_test=False,
        ),
        Mistake(
            "scored_on_training",
            "Those are the loss and the accuracy on the training set. Measure them on the test "
            "set.",
            lambda load, *rest: _train(lambda: (load()[0], load()[0]), *rest),
        ),
        _slip(
            "smoothed_test_loss",
            "You report the smoothed loss. Report the ordinary cross-entropy.",
            smooths_test=True,
        ),
        Mistake(
            "not_smoothed",
            "That is the result for one-hot labels, with no smoothing.",
            lambda load, white, lr, epochs, size, s: _train(load, white, lr, epochs, size, 0),
        ),
        Mistake(
            "ten_classes",
            "Your model always has ten classes. Take their number from the training labels.",
            partial(_train, least_classes=10),
        ),
        Mistake(
            "bias_not_updated",
            "The biases stay at 0. Each step should update b as well as W.",
            partial(_train, learns_bias=False),
        ),
        Mistake(
            "divided_twice",
            says.DIVIDED_TWICE,
            lambda load, white, lr, epochs, size, s: _train(
                load, white, lr / size, epochs, size, s
            ),
        ),
    ],
    parts=("loss", "accuracy"),
    without=_OURS,
)

EXERCISES = [
    STEP_BY_HAND,
    SMOOTHED_LOSS,
    SMOOTHED_GRADIENTS,
    BEST_GAP,
    WEIGHTED_GRADIENTS,
    TWO_SLOPES,
    OWN_TRAINING,
]
