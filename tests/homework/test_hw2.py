import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special

from helpers import model
from helpers.exercises import check
from helpers.training import evaluate
from softmax_course.checker.course import by_name
from tests.homework.common import EverySet
from tools import lessons


def measured(loss, A):
    return optimize.approx_fprime(A.ravel(), lambda a: loss(a.reshape(A.shape))).reshape(A.shape)


def best_logits(run):
    def loss(o):
        return run.my_smoothed_loss(o[None], np.array([0]), 0.2)

    return optimize.minimize(loss, np.zeros(5), tol=1e-9).x


def slopes(run, labels):
    """What the notebook's `try_labels` says of these."""
    said = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(run.namespace, "say", lambda *values: said.extend(values[-2:]))
        run.try_labels(labels)
    return said


class TestSet(EverySet):
    name = "hw2"

    def claims(self, run):
        step = by_name()["step_by_hand"].right
        yield r"97226f12: $\eta = {0.2}$", 0.2
        yield r"4cfc4e35: $-{0.2} \times (5 + 1) = {-1.2}$", 0.2, step[0] * 3
        yield r"8518e410: \varepsilon = {0.3}$, the label 1 becomes", 0.3
        yield "8518e410: $q = [{0.1}, {0.8}, {0.1}]$", *run.my_targets(np.array([1]), 3, 0.3)[0]
        cases = by_name()["smoothed_loss"].cases
        yield (
            "8518e410: `[0, {-800}]` and `[{1000}, {1001}]`",
            cases[5].arguments[0][0, 1],
            *cases[4].arguments[0][0, :2],
        )
        best = best_logits(run)
        true, wrong, *_ = special.softmax(best)
        yield r"8f53776d: classes and $\varepsilon = {0.2}$. Its", 0.2
        yield "552d77fe: wrong class ${0.2} / 5 = {0.04}$", 0.2, wrong
        yield "552d77fe: true class ${0.8} + {0.04} = {0.84}$", true - wrong, wrong, true
        yield "best_gap: The true class keeps {0.8},", true - wrong
        yield "best_gap: The true class keeps {0.8},", true - wrong
        yield r"552d77fe: $\ln {21} \approx {3.04}$", true / wrong, best[0] - best[1]
        yield "1ec56e9a: with batches of {256}.", 256
        yield (
            "0a4f32fc: the measured slope is ${-0.554}$ and the claimed one is ${-0.227}$",
            *slopes(run, [0, 0]),
        )
        yield "07ad8258: passes {>80}% accuracy", run.scores[1]
        yield "bdbe9d6c: reaches about {~81}%", run.scores[1]

    def test_the_answers_on_paper_agree_with_a_computation(self, solved):
        X = np.array([[1.0, -2.0]])
        dW, db = model.gradients(X, [1], np.zeros((2, 3)), np.zeros(3))
        assert check("step_by_hand", X @ (-0.2 * dW) - 0.2 * db).status == "correct"
        best = best_logits(solved)
        assert check("best_gap", [special.softmax(best)[0], best[0] - best[4]]).status == "correct"

    def test_the_gradients_are_those_of_the_stated_losses(self, solved):
        X, y, W, b, a = by_name()["weighted_gradients"].cases[2].arguments

        def weighted(W, b):
            return np.average(-special.log_softmax(X @ W + b, 1)[range(len(y)), y], weights=a[y])

        def smoothed(W, b):
            return solved.my_smoothed_loss(X @ W + b, y, 0.3)

        for loss, (dW, db) in [
            (weighted, solved.my_weighted_gradients(X, y, W, b, a)),
            (smoothed, solved.my_smoothed_gradients(X, y, W, b, 0.3)),
        ]:
            assert dW == approx(measured(lambda W, loss=loss: loss(W, b), W), abs=1e-6)
            assert db == approx(measured(lambda b, loss=loss: loss(W, b), b), abs=1e-6)

    def test_the_planted_bug_shows_just_when_a_label_repeats_and_can_be_mended(self, solved):
        for labels in (c for n in (1, 2, 3) for c in itertools.product(range(5), repeat=n)):
            found, claimed = slopes(solved, list(labels))
            assert (abs(found - claimed) > 1e-4) == (len(set(labels)) < len(labels)), labels
        names = dict(solved.namespace)
        folds = lessons.tagged(lessons.read(self.path()), "solution")
        (repair,) = (c for fold in folds for c in lessons.snippets(fold.source) if "mended_dW" in c)
        exec(repair, names)
        batch = by_name()["weighted_gradients"].cases[2].arguments[:4]
        assert names["mended_dW"](*batch) == approx(model.gradients(*batch)[0])

    def test_the_colleagues_model_trains_badly(self, solved):
        (images, labels), test = solved.load_fashion_mnist()
        W, b = np.zeros((784, 10)), np.zeros(10)
        for rows in np.arange(25_600).reshape(-1, 256):
            W -= 0.1 * solved.colleagues_dW(images[rows].reshape(256, -1) / 255, labels[rows], W, b)
        assert evaluate(*test, W, b)[0] > 2 * solved.scores[0]

    def test_the_notebooks_last_run_is_the_checkers(self, solved):
        training = by_name()["own_training"]
        assert solved.scores == approx(training.reference(*training.cases[-1].arguments), rel=1e-3)

    @pytest.mark.parametrize(
        ("name", "old", "new", "expected"),
        [
            ("smoothed_loss", "Q * my_log_softmax", "Q * model.log_softmax", "borrowed"),
            ("smoothed_loss", "np.eye(K)[labels]", "model.one_hot(labels, K)", "borrowed"),
            ("smoothed_loss", "logits.max(axis=1, keepdims=True)", "0", "no_shift"),
            ("smoothed_gradients", "np.exp(my_log_softmax", "(model.softmax", "borrowed"),
            ("smoothed_gradients", "errors.mean", "errors.sum", "sum_for_mean"),
            ("weighted_gradients", "a.sum()", "a.mean() / len(X)", "correct"),
            ("weighted_gradients", "a.sum()", "len(X)", "divided_by_n"),
            ("two_slopes", "(dW * V).sum()", "np.trace(dW.T @ V)", "correct"),
            ("two_slopes", "(dW * V).sum()", "(dW @ V.T).sum()", "matrix_product"),
            ("own_training", " / white", ".astype(np.float32) / white", "correct"),
            (
                "own_training",
                "my_smoothed_loss(logits, test_labels, 0)",
                "model.cross_entropy(logits, test_labels)",
                "borrowed",
            ),
            ("own_training", "/ white", "/ 255", "hard_coded"),
        ],
    )
    def test_edited_solutions(self, solved, name, old, new, expected):
        assert self.edited(solved, name, old, new) == expected
