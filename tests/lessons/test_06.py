import numpy as np
import pytest
from pytest import approx
from scipy import special

from helpers import model
from tests.lessons.common import ANIMALS, EveryLesson, final_scores, fixed, values
from tests.pictures import assert_bars, assert_runs, move, panel

_RACES = {}


class TestLesson(EveryLesson):
    number, defines = "06", ["squared_loss"]

    def expected(self, lesson, widget):
        now = values(widget)
        if "seed" in now:
            size, seed = now["init_std"], now["seed"]
            scores = {
                name: lesson.outcome((gradient, size), now[f"lr_{lane}"], seed)[:2]
                for lane, (name, gradient) in enumerate(lesson.runners.items())
            }
            assert_runs(widget, [(2, *pair) for pair in reversed(scores.values())])
            return [f"trained on {name}:  {final_scores(*pair)}" for name, pair in scores.items()]
        o = np.array([[now["dog"], now["cat"], now["chicken"]]])
        shown = []
        assert_bars(panel(widget, "logit"), ANIMALS, o)
        assert_bars(panel(widget, "probability"), ANIMALS, special.softmax(o))
        losses = {"cross-entropy": model.cross_entropy, "squared loss": model.squared_loss}
        for name, loss in losses.items():
            slopes = [(loss(o + h, [1]) - loss(o - h, [1])) / 2e-6 for h in 1e-6 * np.eye(3)]
            assert_bars(panel(widget, name), ANIMALS, slopes)
            shown += [*fixed(slopes, 3, 1), "loss " + fixed(loss(o, [1]), 3)[0]]
        return shown + fixed(special.softmax(o), 3, 1)

    def test_squared_loss_loses_its_gradient_when_confidently_wrong(self, lesson):
        shown = move(lesson.live[0], dog=6, cat=0, chicken=-1)
        assert float(shown[-2]) < 0.01 and float(shown[4]) < -0.99
        assert all(abs(float(text.lstrip("<>"))) < 0.01 for text in shown[7:10])

    def test_its_gradients_grow_and_then_fade_as_the_dog_is_dragged_up(self, lesson):
        shown = [move(lesson.live[0], dog=dog, cat=0, chicken=-1) for dog in (-2, 0.5, 3, 8)]
        dog, cat = np.abs(np.char.lstrip([texts[7:9] for texts in shown], "<>").astype(float)).T
        assert dog[0] < dog[1] > dog[2] > dog[3] and cat[0] < cat[1] > cat[2] > cat[3]
        assert max(dog[3], cat[3]) < 0.01
        assert lesson.squared_gradient(lesson.o, lesson.Y_cat).sum() == approx(0, abs=1e-12)

    def test_the_jacobian_of_softmax_is_the_hessian_of_cross_entropy(self, lesson):
        o, p = lesson.o, lesson.softmax(lesson.o)[0]
        jacobian = np.diag(p) - np.outer(p, p)
        for f in (lesson.softmax, lambda o: lesson.cross_entropy_gradient(o, lesson.Y_cat)):
            measured = [(f(o + h) - f(o - h))[0] / 2e-6 for h in 1e-6 * np.eye(3)]
            assert np.array(measured) == approx(jacobian, abs=1e-8)
        assert ((jacobian > 0) == np.eye(3)).all() and np.linalg.eigvalsh(jacobian).min() > -1e-12

    def test_only_cross_entropy_is_convex(self, lesson):
        assert (
            np.diff(lesson.shapes["cross-entropy"], 2).min()
            > 0
            > np.diff(lesson.shapes["squared loss"], 2).min()
        )

    def test_the_entries_are_what_their_names_say(self, lesson):
        gradients = {
            "cross-entropy": lesson.cross_entropy_gradient,
            "squared loss": lesson.squared_gradient,
        }
        assert lesson.runners == gradients
        for name, (gradient, size) in lesson.entries.items():
            loss, start = name.split(", ")
            assert gradient is gradients[loss] and (size < 1) == (start == "good start")

    def test_the_curves_of_the_search_have_the_shapes_described(self, any_seed):
        entropy, squared, entropy_bad, squared_bad = map(np.array, any_seed.accuracies.values())
        lead = entropy - squared
        assert lead[0] > lead[1] > lead[2] > 0  # squared loss "only needed a higher rate"
        assert entropy.max() - squared.max() < lead[0] / 5
        assert entropy.argmax() > 0 and squared[-2:].max() < squared.max()
        assert min(entropy_bad.argmax(), squared_bad.argmax()) > entropy.argmax()
        assert np.ptp(entropy_bad[-2:]) < 0.01  # it levels off
        assert (entropy_bad - squared_bad).min() > 0.1  # far below it at every rate
        assert squared.max() - squared[-1] > 2 * (entropy.max() - entropy[-1])
        assert entropy.max() - entropy[-2:].min() < 0.03  # it survives the highest rates
        assert np.ptp(entropy) < np.ptp(squared)  # it suffers less from a poor rate

    def test_from_the_bad_start_squared_loss_is_far_behind(self, any_seed):
        *_, entropy, squared = (runs[:, 1] for runs in any_seed.finals.values())
        assert entropy.mean() - squared.mean() > 0.1 and np.ptp(squared) > np.ptp(entropy)

    def test_a_high_rate_adds_larger_weights(self, any_seed):
        start = any_seed.entries["cross-entropy, bad start"][1]
        assert any_seed.finals["cross-entropy, bad start"][:, 2].min() > start

    def test_the_races_first_points_lie_within_its_axes(self, lesson):
        widget = lesson.live[1]
        for size in (0.1, 0.3, 1, 3, 0.01):
            move(widget, init_std=size)
            low, high = widget._loss.get_ylim()
            assert all(low < loss <= high for run in widget._runs for _, loss, _ in run.points)

    def test_both_losses_are_lowest_at_the_true_probability(self, lesson):
        best = lesson.guesses[np.argmin([lesson.by_entropy, lesson.by_squares], axis=1)]
        assert best == approx([0.7, 0.7])

    def test_the_two_class_formula(self, lesson):
        logits = np.column_stack([np.zeros_like(lesson.leads), lesson.leads])
        p = special.expit(lesson.leads)
        slopes = lesson.squared_gradient(logits, np.array([[0, 1]]))[:, 1]
        assert slopes == approx((p - 1) * 2 * p * (1 - p))

    def test_the_hinge_gradient_is_that_of_the_formula(self, lesson):
        def hinge(o):
            return np.maximum(0, o[0, [0, 2]] - o[0, 1] + 1).sum()

        for row in ([9, 0, 0.5], [0.5, 1, -3], [0, 3, 1]):
            o = np.array([row], float)
            slopes = [(hinge(o + h) - hinge(o - h)) / 2e-6 for h in 1e-6 * np.eye(3)]
            assert lesson.hinge_gradient(o, lesson.Y_cat)[0] == approx(slopes)

    def test_the_hinge_loss_is_tried_on_both_sides_of_its_best_rate(self, any_seed):
        assert np.argmax(list(any_seed.by_hinge.values())) == 1

    @staticmethod
    def race(run, name, lr, size, seed):
        """These name their own seeds, so they are measured once."""
        key = name, lr, size, seed
        if key not in _RACES:
            _RACES[key] = run.outcome((run.runners[name], size), lr, seed)[1]
        return _RACES[key]

    def best_of_squared_loss(self, run, seed):
        offered = [lr for _, lr in run.live[1].controls["lr_1"].options]
        return max(self.race(run, "squared loss", lr, 1, seed) for lr in offered)

    @pytest.mark.full
    def test_from_size_1_only_cross_entropy_passes_80_percent_at_every_seed(self, lesson):
        assert min(self.race(lesson, "cross-entropy", 100, 1, seed) for seed in range(10)) > 0.8
        best = [self.best_of_squared_loss(lesson, seed) for seed in range(10)]
        assert max(best) < 0.8 and np.ptp(best) > 0.1  # it depends greatly on the seed

    def claims(self, run):
        entropy, squared, *_ = run.accuracies.values()
        loss, accuracy, _ = np.transpose([runs.mean(axis=0) for runs in run.finals.values()])
        spread, lumped = np.array([[0.2, 0.6, 0.2], [0, 0.6, 0.4]])
        costs = [run.squared_loss(np.log([p + 1e-99]), run.cat) for p in (spread, lumped)]
        good, bad = (size for _, size in list(run.entries.values())[::2])
        sure, unlikely = np.array([[6.0, 0, -1]]), (np.log([[0.999, 0.001]]), np.array([[0, 1]]))
        least_squares = (run.scores.argmax(axis=1) == run.val_labels).mean()
        yield "no-softmax: on {8000} images and {5000}", len(run.labels), len(run.val_labels)
        yield "9544bf9e: An accuracy of about {80}%", least_squares
        yield "9544bf9e: more than {>99}% of the images", (run.scores < 0).any(axis=1).mean()
        yield "9544bf9e: $p = [{0.2}, {0.6}, {0.2}]$", *spread
        yield "9544bf9e: ({0.2}^2 + {0.4}^2 + {0.2}^2) = {0.12}", *abs(spread - [0, 1, 0]), costs[0]
        yield "1e8ac2f4: a squared loss of {0.12}.", costs[0]
        yield "522692e7: (0^2 + {0.4}^2 + {0.4}^2) = {0.16}$$", 1 - lumped[1], lumped[2], costs[1]
        yield "wrong_classes: one entry, {0.6} in both", spread[1]
        slopes = [gradient(*unlikely)[0, 1] for gradient in run.runners.values()]
        yield "8eef24a8: a probability of {0.001}", run.softmax(unlikely[0])[0, 1]
        yield "8eef24a8: almost -{1} … about {~500} times", -slopes[0], slopes[0] / slopes[1]
        yield "f04e650a: probability below {<0.01}", run.softmax(sure)[0, 1]
        yield "f04e650a: below {<0.01} in size", abs(run.squared_gradient(sure, run.Y_cat))
        yield "8c41589e: is {0.01}, so … near {10}%. … size is {3}", good, 1 / 10, bad
        lead = 100 * (entropy[0] - squared[0])
        yield "1f6df71e: At rate {0.3}, cross-entropy leads by about {~6}", run.rates[0], lead
        yield "72ab86a9: less than {<1} point apart", 100 * np.ptp(accuracy[:2])
        yield "72ab86a9: Both are about {~82}%", accuracy[:2]
        gains = 100 * (accuracy[:2] - least_squares)
        yield "72ab86a9: {>2} to {<3} points above least squares", gains, gains
        yield "72ab86a9: to within {<2} points", 100 * (accuracy[0] - accuracy[2])
        yield r"72ab86a9: is above $\ln 10 \approx {>2.3}$", loss[2]
        yield r"72ab86a9: $\ln 10 \approx {2.3}$", np.log(10)
        yield "hinge-result: about {~82}%", max(run.by_hinge.values())

        def gap(size):
            ours = self.race(run, "cross-entropy", 3, size, 0)
            return 100 * (ours - self.race(run, "squared loss", 10, size, 0))

        yield "ee139581: squared loss falls {<2} points behind", gap(0.3)
        yield "ee139581: squared loss falls {>2} points behind", gap(1)
        yield "8c71861a: Up to size {0.3}, with", 0.3
        yield (
            "8c71861a: passes {>80}% at rate {100}",
            self.race(run, "cross-entropy", 100, 1, 0),
            100,
        )
        yield (
            "8c71861a: passes {<80}% … No rate gets squared loss",
            self.best_of_squared_loss(run, 0),
        )

    def figures(self, run):
        wrong = special.expit(-run.leads)
        shapes = {"cross-entropy": -np.log(1 - wrong), "squared loss": wrong**2}
        search = {name: np.array(row) for name, row in run.accuracies.items()}
        return {
            "b6caeb48": [
                {
                    "x": run.leads,
                    "curves": shapes,
                    "xlabel": "lead of the true class's logit",
                    "ylabel": "loss",
                }
            ],
            "5b1536ed": [
                {
                    "x": np.array(run.rates),
                    "curves": search,
                    "scales": ["log", "linear"],
                    "xlabel": "learning rate (log scale)",
                    "ylabel": "validation accuracy",
                }
            ],
        }
