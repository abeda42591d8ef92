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
        for name in ("own_softmax", "own_gradients", "own_loop"):
            exec(last, names)
            assert capsys.readouterr().out.startswith("Nothing to train yet")
            exec(lessons.solution(notebook, name), names)
        del names["softmax"], names["gradients"], names["train"]
        exec(last, names)
        assert float(capsys.readouterr().out.split()[-1].rstrip("%")) > 80

    def claims(self, run):
        n, fitting, validation = (len(d.labels) for d in (run.train_set, run.fit_set, run.val_set))
        tests, batches = len(run.test_set.labels), run.minibatches(n, 256, np.random.default_rng(0))
        steps, last, overflow = len(batches), len(batches[-1]), np.log(np.finfo(np.float32).max)
        loss, accuracy = np.transpose(run.sweep)
        W, b = run.initialise(np.random.default_rng(run.SEED))
        yield "3584d2db: on {60000} images?", n
        yield "44fcc32c: Each image has {784} pixels", len(W)
        yield "why-bytes: images take {47} MB", run.train_set.images.nbytes / 1e6
        yield "658a1f75: over {60000} images, with batches of {256}", n, 256
        yield "9c9ac9a6: ${60000} / {256} = {234.375}$", n, 256, n / 256
        yield "e80ca1b2: has {234} full batches and one more, of {96} images", steps - 1, last
        yield "step_count: has {234} full batches and one of {96} images", steps - 1, last
        yield "step_count: {256} does not divide {60000}", 256, n
        yield "feea9193: standard deviation {0.01}. What", W.std()
        yield r"4265da3b: close to $\ln 10 \approx {2.30}$", np.log(10)
        yield "46efe6f0: batches of {256}, a rate of {0.2}, and three", 256, 0.2
        first_epoch = re.search(r"([\d.]+)%", run.printed["9d53907c"])[1]
        assert float(first_epoch) > 70  # "most images right"
        yield "running-figure: comes from {235} different sets of weights", steps
        yield "4b009a30: the answer is {2}, not {2.5}", (2 * 1 + 4) / 3, (1 + 4) / 2
        yield "4d7097e1: the last {96} images the weight of {256}", last, 256
        yield "b3aab085: | **training** | {50000} |", fitting
        yield "b3aab085: | **validation** | {10000} |", validation
        yield "b3aab085: | **test** | {10000} |", tests
        yield "3d1986f4: on only {100} images", len(run.few[1])
        yield "2032093a: gets all {100} training images", len(run.few[1])
        yield (
            "2032093a: stays near {~70}%. Further",
            np.array(run.learning["validation images"])[-3:, 1],
        )
        yield (
            "21305fa5: A rate of {0.1} works well. What will a rate of {100} give",
            run.best_lr,
            run.rates[-1],
        )
        yield "21305fa5: an accuracy of about {10}%.", 1 / 10
        yield "huge_rate: all the weights by {1000}", 1000
        yield "d5fc19ff: Try rate {0.001}, then {0.3}, then {100}.", 0.001, 0.3, 100
        yield "d5fc19ff: a validation loss below {0.5}.", GOAL
        yield "33622a44: At {0.001} the curves are smooth and slow", 0.001
        yield "33622a44: At {0.3} they start fast", 0.3
        huge, _ = run.validate(*run.train(*run.fit_set, lr=100, epochs=3))
        yield "33622a44: At {100} the loss ends above {>50}, yet most", 100, huge
        yield "33622a44: Rate {0.1} reaches the goal … batches of {64}", 0.1, 64
        yield "33622a44: Rate {0.3} may get there", 0.3
        W_100, _ = run.train(*(part[: 100 * 256] for part in run.fit_set), lr=0.1, epochs=1)
        assert (run.trial(0.1)[0] == W_100).all()
        yield "db0f3b94: **trial** of {100} steps", 100
        yield "why-nan: does not fall to {>10}%", accuracy[-3:]
        yield (
            "why-nan: From rate {10} they are far past {>89}",
            run.rates[-2],
            np.array(run.largest[-2:]) / 2,
        )
        yield "why-nan: far past {89}, where", overflow
        yield "luck: rate {0.1} had the lowest loss. … uses {0.2}.", run.rates[loss.argmin()], 0.2
        yield (
            "d2806f6a: best single run is at rate {0.2}, … smaller at rate {0.1}.",
            *reversed(run.finalists),
        )
        yield "d2806f6a: **we choose {0.1}**", run.best_lr
        yield "62ccf8cd: at rate {0.1} on all {60000} images", run.best_lr, n
        yield "62ccf8cd: four epochs in batches of {100}", 100
        yield "59bf1a86: About {~83}% on images", run.p
        yield "59bf1a86: with {60000} images for {7850} weights and biases", n, W.size + b.size
        yield "4b61c2d1: a **{~95}% confidence interval**", run.covered
        yield "4b61c2d1: for about {~95}% of test sets", run.covered
        yield "b12fd26c: draw {10000} imaginary", len(run.imagined)
        yield "b12fd26c: Textbooks use {1.96} where", special.ndtri(0.975)
        if run.SEED == 0:
            yield "49d669be: With seed 0, … by {0.8} points", 100 * gain(run)
        people = 2 * np.sqrt(0.835 * (1 - 0.835) / 1000)  # as published
        assert abs(run.p - 0.835) < people
        yield (
            "people: The {83.5}% for people … from {1000} images, … about {2} points",
            0.835,
            1000,
            100 * people,
        )
        yield (
            "0e2ca080: reach about {~83}%, with a standard error of {0.4} points",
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
