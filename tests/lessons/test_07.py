import re

import numpy as np
from pytest import approx
from scipy import special

from helpers import training
from tests.lessons.common import EveryLesson, final_scores, two_panels, values
from tests.pictures import assert_runs, move, texts
from tools import lessons

GOAL = 0.5  # of the widget: a validation loss


def gain(run):
    return run.results["chosen settings"][1] - run.results["classic recipe"][1]


class TestLesson(EveryLesson):
    number, defines = "07", ["softmax", "cross_entropy", "gradients"]

    def expected(self, lesson, widget):
        options = {name: values(widget)[name] for name in ("lr", "batch_size", "epochs")}
        scores = lesson.validate(*lesson.train(*lesson.fit_set, **options))
        assert_runs(widget, [(options["epochs"], *scores)])
        return ["rate {:g}, batch {}, {} ep.:  ".format(*options.values()) + final_scores(*scores)]

    def test_the_loop_matches_its_twin(self, lesson):
        data = [part[:3000] for part in lesson.train_set]
        W, b = lesson.train(*data, lr=0.1, epochs=2, batch_size=128, seed=3)
        twin = training.train(*data, lr=0.1, epochs=2, batch_size=128, seed=3)
        assert W == approx(twin.W, abs=1e-5) and b == approx(twin.b, abs=1e-5)
        assert lesson.evaluate(*data, W, b) == approx(training.evaluate(*data, W, b), abs=1e-3)
        ours, theirs = (
            f(7, 3, np.random.default_rng(0)) for f in (lesson.minibatches, training.minibatches)
        )
        assert [list(rows) for rows in ours] == [list(rows) for rows in theirs]

    def test_the_widgets_goal_and_its_earlier_runs(self, lesson):
        (widget,) = lesson.live
        move(widget, lr=0.1, epochs=3, batch_size=64)
        move(widget, batch_size=256, epochs=10)
        assert [run.points[-1][1] < GOAL for run in widget._runs[:2]] == [True, True]
        move(widget, lr=0.3, epochs=3)
        last_epoch = [loss for epoch, loss, _ in widget._runs[0].points if epoch > 2]
        assert min(last_epoch) < GOAL + 0.01 and max(last_epoch) > GOAL + 0.1  # it may get there
        widget.controls["clear"].click()
        assert len(texts(widget)) == 1

    def test_the_three_rates_to_try(self, lesson):
        (widget,) = lesson.live

        def curve(lr):
            move(widget, lr=lr, epochs=3, batch_size=256)
            return np.array(widget._runs[0].points)[:, 1:].T

        (slow, _), (fast, _), (huge, accuracy) = map(curve, (0.001, 0.3, 100))
        assert (np.diff(slow) < 0).all() and fast[3] < slow[-1]
        assert (np.diff(fast) > 0.05).sum() >= 5
        assert huge[-1] > 50 and accuracy[-1] > 0.5
        assert huge[-1] / (1 - accuracy[-1]) > 200  # each mistake adds hundreds

    def test_without_the_shift_rate_10_stops_and_says_why(self, lesson, monkeypatch):
        (widget,) = lesson.live
        monkeypatch.setitem(
            lesson.namespace, "softmax", lambda o: np.exp(o) / np.exp(o).sum(1, keepdims=True)
        )
        widget.controls["lr"].value = 10
        widget.wait()
        assert "stopped at step" in widget._frame["problem"]

    def test_the_classic_recipe(self, any_seed):
        assert any_seed.untrained == (approx(2.3, abs=0.08), approx(0.1, abs=0.08))
        assert any_seed.running == approx(0.742, abs=0.01)
        assert 0.77 < any_seed.results["classic recipe"][1] < 0.835

    def test_a_few_images_are_overfitted(self, any_seed):
        (fitted, right), (unseen, _) = map(np.transpose, any_seed.learning.values())
        lowest = unseen.argmin()
        assert (np.diff(fitted) < 0).all() and (right[-2:] == 1).all()
        assert 2 < lowest < len(unseen) - 1 and unseen[-1] > unseen[lowest] + 0.1

    def test_at_high_rates_the_loss_is_huge_and_most_answers_are_right(self, any_seed):
        loss, accuracy = np.transpose(any_seed.sweep)
        assert np.isfinite(loss).all() and loss.argmin() == 2 and loss[-1] > 50
        assert loss[0] > 2 * loss.min() and accuracy[-3:].min() > 0.55
        assert loss[-1] / (1 - accuracy[-1]) > 200  # each mistake has a very large loss
        assert min(any_seed.largest[-2:]) > 200

    def test_luck_grows_with_the_rate(self, any_seed):
        low, high = any_seed.finalists.values()
        assert np.ptp(high[:, 0]) > 3 * np.ptp(low[:, 0])
        assert high[:, 0].min() < low[:, 0].min()
        assert abs(high[:, 0].mean() - low[:, 0].mean()) < np.ptp(high[:, 0])  # "close"

    def test_the_final_model(self, any_seed):
        on_training, on_test = any_seed.results["chosen settings"]
        assert 0.005 < on_training - on_test < 0.025

    def test_tuning_gains_about_two_standard_errors_and_the_seed_can_matter_more(self, lesson):
        assert round(gain(lesson) / lesson.standard_error) == 2
        assert lesson.finalists[0.2][:, 1].std() > 2 * lesson.standard_error

    def test_the_readers_own_code_trains_the_model(self, lesson, capsys):
        notebook = lessons.read(self.path())
        (last,) = (cell.source for cell in notebook.cells if cell.source.startswith("verdicts"))
        names = dict(lesson.namespace)
        for solution in lessons.tagged(notebook, "solution")[-3:]:
            exec(last, names)
            assert capsys.readouterr().out.startswith("Nothing to train yet")
            exec(lessons.snippets(solution.source)[0], names)
        del names["softmax"], names["gradients"], names["train"]
        exec(last, names)
        assert float(capsys.readouterr().out.split()[-1].rstrip("%")) > 80

    def claims(self, run):
        n, fitting, validation = (len(d.labels) for d in (run.train_set, run.fit_set, run.val_set))
        tests, batches = len(run.test_set.labels), run.minibatches(n, 256, np.random.default_rng(0))
        steps, last, overflow = len(batches), len(batches[-1]), np.log(np.finfo(np.float32).max)
        loss, accuracy = np.transpose(run.sweep)
        W, b = run.initialise(np.random.default_rng(run.SEED))
        yield "on {} images?", n
        yield "Each image has {} pixels", len(W)
        yield "images take {} MB", run.train_set.images.nbytes / 1e6
        yield "over {} images, with batches of {}", n, 256
        yield "${} / {} = {}$", n, 256, n / 256
        yield "has {} full batches and one more, of {} images", steps - 1, last
        yield "has {} full batches and one of {} images", steps - 1, last
        yield "{} does not divide {}", 256, n
        yield "standard deviation {}. What", W.std()
        yield r"close to $\ln 10 \approx {}$", np.log(10)
        yield "batches of {}, a rate of {}, and three", 256, 0.2
        first_epoch = re.search(r"([\d.]+)%", run.printed["9d53907c"])[1]
        assert float(first_epoch) > 70  # "most images right"
        yield "comes from {} different sets of weights", steps
        yield "the answer is {}, not {}", (2 * 1 + 4) / 3, (1 + 4) / 2
        yield "the last {} images the weight of {}", last, 256
        yield "| **training** | {} |", fitting
        yield "| **validation** | {} |", validation
        yield "| **test** | {} |", tests
        yield "on only {} images", len(run.few[1])
        yield "gets all {} training images", len(run.few[1])
        yield "stays near {~}%. Further", np.array(run.learning["validation images"])[-3:, 1]
        yield "A rate of {} works well. What will a rate of {} give", run.best_lr, run.rates[-1]
        yield "an accuracy of about {}%.", 1 / 10
        yield "all the weights by {}", 1000
        yield "Try rate {}, then {}, then {}.", 0.001, 0.3, 100
        yield "a validation loss below {}.", GOAL
        yield "At {} the curves are smooth and slow", 0.001
        yield "At {} they start fast", 0.3
        huge, _ = run.validate(*run.train(*run.fit_set, lr=100, epochs=3))
        yield "At {} the loss ends above {>}, yet most", 100, huge
        yield "Rate {} reaches the goal … batches of {}", 0.1, 64
        yield "Rate {} may get there", 0.3
        W_100, _ = run.train(*(part[: 100 * 256] for part in run.fit_set), lr=0.1, epochs=1)
        assert (run.trial(0.1)[0] == W_100).all()
        yield "**trial** of {} steps", 100
        yield "does not fall to {>}%", accuracy[-3:]
        yield "From rate {} they are far past {>}", run.rates[-2], np.array(run.largest[-2:]) / 2
        yield "far past {}, where", overflow
        yield "rate {} had the lowest loss. … uses {}.", run.rates[loss.argmin()], 0.2
        yield "best single run is at rate {}, … smaller at rate {}.", *reversed(run.finalists)
        yield "**we choose {}**", run.best_lr
        yield "at rate {} on all {} images", run.best_lr, n
        yield "four epochs in batches of {}", 100
        yield "About {~}% on images", run.p
        yield "with {} images for {} weights and biases", n, W.size + b.size
        yield "a **{~}% confidence interval**", run.covered
        yield "for about {~}% of test sets", run.covered
        yield "draw {} imaginary", len(run.imagined)
        yield "Textbooks use {} where", special.ndtri(0.975)
        if run.SEED == 0:
            yield "With seed 0, … by {} points", 100 * gain(run)
        people = 2 * np.sqrt(0.835 * (1 - 0.835) / 1000)  # as published
        assert abs(run.p - 0.835) < people
        yield "The {}% for people … from {} images, … about {} points", 0.835, 1000, 100 * people
        yield (
            "reach about {~}%, with a standard error of {} points",
            run.p,
            100 * run.standard_error,
        )

    def figures(self, run):
        loss, accuracy = two_panels(run.rates, "learning rate (log scale)", {"": run.sweep})
        dots = {f"η = {lr}": runs[:, 0] for lr, runs in run.finalists.items()}
        learning = two_panels(run.lengths, "epochs (log scale)", run.learning)
        return {
            "7265191b": [panel | {"scales": ["log", "linear"]} for panel in learning],
            "328eae67": [
                loss | {"scales": ["log", "log"]},
                accuracy | {"scales": ["log", "linear"]},
            ],
            "e2ef3cad": [{"dots": dots, "xlabel": "validation loss (one dot for each seed)"}],
        }
