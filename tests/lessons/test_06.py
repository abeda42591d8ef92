import numpy as np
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
            start = now["init_std"], now["seed"]
            scores = {
                name: lesson.outcome(gradient, now[f"lr_{lane}"], *start)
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
            shown += [*fixed(slopes, 3), f"loss {loss(o, [1]):.3f}"]
        return shown + fixed(special.softmax(o), 3)

    def test_squared_loss_loses_its_gradient_when_confidently_wrong(self, lesson):
        shown = move(lesson.live[0], dog=6, cat=0, chicken=-1)
        assert float(shown[-2]) < 0.01 and float(shown[4]) < -0.99
        assert all(abs(float(text)) < 0.01 for text in shown[7:10])

    def test_its_gradients_grow_and_then_fade_as_the_dog_is_dragged_up(self, lesson):
        shown = [move(lesson.live[0], dog=dog, cat=0, chicken=-1) for dog in (-2, 0.5, 3, 8)]
        dog, cat = np.abs(np.array([texts[7:9] for texts in shown], float)).T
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
        assert np.ptp(entropy) < np.ptp(squared)  # it suffers less from a poor rate

    def test_from_the_bad_start_squared_loss_is_far_behind(self, any_seed):
        *_, entropy, squared = (runs[:, 1] for runs in any_seed.finals.values())
        assert entropy.mean() - squared.mean() > 0.1 and np.ptp(squared) > np.ptp(entropy)

    def test_a_rate_beyond_the_search_helps_neither_loss(self, any_seed):
        run = any_seed
        last, beyond = (
            run.run(run.cross_entropy_gradient, factor * run.rates[-1], 3, run.SEED)
            for factor in (1, 10)
        )
        best = max(run.accuracies["cross-entropy, bad start"])
        assert run.validate(beyond.W, beyond.b)[1] < best + 0.01
        assert run.accuracy_at("squared loss, bad start", 10 * run.rates[-1]) < best - 0.1
        assert np.linalg.norm(beyond.W - 10 * last.W) < 0.5 * np.linalg.norm(beyond.W)
        assert np.linalg.norm(beyond.W) / np.linalg.norm(last.W) == approx(10, rel=0.1)

    def claims(self, run):
        entropy, squared, entropy_bad, _ = run.accuracies.values()
        finals = np.array([runs.mean(axis=0) for runs in run.finals.values()])
        spread, lumped = run.softmax(run.spread)[0], run.softmax(run.lumped)[0]
        costs = [run.squared_loss(O, run.cat) for O in (run.spread, run.lumped)]
        good, bad = (size for _, size in list(run.entries.values())[::2])
        sure = np.array([[6.0, 0, -1]])
        yield "7ee5978e: $p = [{0.2}, {0.6}, {0.2}]$ and the true class is cat", *spread
        yield (
            r"7ee5978e: \ell_{\text{sq}} = \tfrac12 ({0.2}^2 + {0.4}^2 + {0.2}^2) = {0.12}$$",
            *abs(spread - [0, 1, 0]),
            costs[0],
        )
        yield (
            "b55dab8f: predictions $[{0.2}, {0.6}, {0.2}]$ and $[{0}, {0.6}, {0.4}]$",
            *spread,
            *lumped,
        )
        yield "1e8ac2f4: a squared loss of {0.12}.", costs[0]
        yield r"522692e7: $-\ln {0.6}$ for both", spread[1]
        yield "522692e7: (0^2 + {0.4}^2 + {0.4}^2) = {0.16}$$", 1 - lumped[1], lumped[2], costs[1]
        yield "wrong_classes: one entry, {0.6} in both", spread[1]
        yield "wrong_classes: that is {0.6} in both", spread[1]
        yield (
            "wrong_classes: hold {0.4} in both, but {0.2}² + {0.2}² is not {0.4}²",
            lumped[2],
            spread[0],
            spread[2],
            lumped[2],
        )
        yield "f04e650a: probability is below {<0.01} and", run.softmax(sure)[0, 1]
        yield "f04e650a: is below {<0.01} in size", abs(run.squared_gradient(sure, run.Y_cat))
        yield "0ee6063b: when $p = [{0.998}, {0.001}, {0.001}]$", *run.softmax(run.sure_of_dog)[0]
        yield (
            "8c41589e: (standard deviation) is {0.01}, so every class begins near {10}%",
            good,
            1 / 10,
        )
        yield "8c41589e: their size is {3},", bad
        yield "8c41589e: over {8000} images of ten kinds", len(run.labels)
        yield "2eee90be: on {5000} validation images", len(run.val_labels)
        yield (
            "1f6df71e: At rate {0.3} cross-entropy leads by about {~6} percentage points",
            run.rates[0],
            100 * (entropy[0] - squared[0]),
        )
        yield "1f6df71e: Cross-entropy then passes {>80}%", entropy_bad[-2:]
        beyond = run.accuracy_at("cross-entropy, bad start", 10 * run.rates[-1])
        yield "f5c0472e: by at most about {~1} point", 100 * abs(beyond - entropy_bad[-1])
        yield "7c988343: less than {<1} point apart", 100 * np.ptp(finals[:2, 1])
        yield "72ab86a9: ends less than {<2} points below", 100 * (finals[0, 1] - finals[2, 1])
        yield r"72ab86a9: loss is above $\ln 10 \approx {>2.3}$", finals[2, 0]
        yield r"72ab86a9: $\ln 10 \approx {2.3}$, the loss of giving", np.log(10)
        yield from self.race_claims(run)

    def race_claims(self, run):
        """These name their own seeds, so they are measured once."""
        entropy, squared = run.runners

        def race(name, *settings):
            if (name, settings) not in _RACES:
                _RACES[name, settings] = run.outcome(run.runners[name], *settings)[1]
            return _RACES[name, settings]

        def gaps(size):
            return [100 * (race(entropy, 3, size, s) - race(squared, 10, size, s)) for s in (0, 2)]

        yield "ee139581: squared loss falls {<2} points behind", gaps(0.3)
        yield "ee139581: squared loss falls {>2} points behind", gaps(1)
        yield "8c71861a: Up to size {0.3}, with", 0.3
        yield (
            "8c71861a: passes {>80}% at rate {100},",
            [race(entropy, 100, 1, seed) for seed in range(10)],
            100,
        )
        offered = [lr for _, lr in run.live[1].controls["lr_1"].options]
        best = [max(race(squared, lr, 1, seed) for lr in offered) for seed in range(10)]
        yield "8c71861a: passes {<80}% at rate…No rate gets squared loss there", best
        assert np.ptp(best) > 0.1  # it depends greatly on the seed

    def figures(self, run):
        wrong = special.expit(-run.leads)
        shapes = {"cross-entropy": -np.log(1 - wrong), "squared loss": wrong**2}
        search = {name: np.array(row) for name, row in run.accuracies.items()}
        finals = {name: runs[:, 1] for name, runs in run.finals.items()}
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
            "18bf5f33": [{"dots": finals, "xlabel": "validation accuracy (one dot for each seed)"}],
        }
