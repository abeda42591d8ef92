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
        yield "$p = [{}, {}, {}]$ and the true class is cat", *spread
        yield (
            r"\ell_{\text{sq}} = \tfrac12 ({}^2 + {}^2 + {}^2) = {}$$",
            *abs(spread - [0, 1, 0]),
            costs[0],
        )
        yield "predictions $[{}, {}, {}]$ and $[{}, {}, {}]$", *spread, *lumped
        yield "a squared loss of {}.", costs[0]
        yield r"$-\ln {}$ for both", spread[1]
        yield "(0^2 + {}^2 + {}^2) = {}$$", 1 - lumped[1], lumped[2], costs[1]
        yield "one entry, {} in both", spread[1]
        yield "that is {} in both", spread[1]
        yield (
            "hold {} in both, but {}² + {}² is not {}²",
            lumped[2],
            spread[0],
            spread[2],
            lumped[2],
        )
        yield "probability is below {<} and", run.softmax(sure)[0, 1]
        yield "is below {<} in size", abs(run.squared_gradient(sure, run.Y_cat))
        yield "when $p = [{}, {}, {}]$", *run.softmax(run.sure_of_dog)[0]
        yield "(standard deviation) is {}, so every class begins near {}%", good, 1 / 10
        yield "their size is {},", bad
        yield "over {} images of ten kinds", len(run.labels)
        yield "on {} validation images", len(run.val_labels)
        yield (
            "At rate {} cross-entropy leads by about {~} percentage points",
            run.rates[0],
            100 * (entropy[0] - squared[0]),
        )
        yield "Cross-entropy then passes {>}%", entropy_bad[-2:]
        beyond = run.accuracy_at("cross-entropy, bad start", 10 * run.rates[-1])
        yield "by at most about {~} point", 100 * abs(beyond - entropy_bad[-1])
        yield "less than {<} point apart", 100 * np.ptp(finals[:2, 1])
        yield "ends less than {<} points below", 100 * (finals[0, 1] - finals[2, 1])
        yield r"loss is above $\ln 10 \approx {>}$", finals[2, 0]
        yield r"$\ln 10 \approx {}$, the loss of giving", np.log(10)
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

        yield "squared loss falls {<} points behind", gaps(0.3)
        yield "squared loss falls {>} points behind", gaps(1)
        yield "Up to size {}, with", 0.3
        yield "passes {>}% at rate {},", [race(entropy, 100, 1, seed) for seed in range(10)], 100
        offered = [lr for _, lr in run.live[1].controls["lr_1"].options]
        best = [max(race(squared, lr, 1, seed) for lr in offered) for seed in range(10)]
        yield "passes {<}% at rate…No rate gets squared loss there", best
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
