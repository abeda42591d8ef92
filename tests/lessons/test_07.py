import numpy as np
import pytest
from pytest import approx

from helpers import training
from softmax_course.notebooks.cells import checked
from tests.homework.common import solutions
from tests.lessons.common import EveryLesson, final_scores, two_panels, values
from tests.pictures import assert_runs, goal, move, texts
from tools import lessons

GOAL = 0.5  # of the widget: a validation loss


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

    def test_the_widget_keeps_its_earlier_runs_until_they_are_cleared(self, lesson):
        (widget,) = lesson.live
        move(widget, epochs=1)
        assert len(texts(widget)) > 1
        widget.controls["clear"].click()
        assert len(texts(widget)) == 1

    def test_ten_epochs_reach_the_goal(self, any_seed):
        assert any_seed.validate(*any_seed.train(*any_seed.fit_set, lr=0.1, epochs=10))[0] < GOAL

    @pytest.mark.full
    def test_ten_epochs_reach_the_goal_at_every_seed_and_smaller_batches_at_some(self, lesson):
        def reached(**settings):
            runs = (lesson.train(*lesson.fit_set, 0.1, **settings, seed=s) for s in range(10))
            return sum(lesson.validate(W, b)[0] < GOAL for W, b in runs)

        assert 0 < reached(epochs=3, batch_size=64) < reached(epochs=10) == 10

    def test_the_three_rates_to_try(self, lesson):
        (widget,) = lesson.live

        def curve(lr):
            move(widget, lr=lr, epochs=3, batch_size=256)
            return np.array(widget._runs[0].points)[:, 1:].T

        (slow, _), (fast, _), (huge, accuracy) = map(curve, (0.001, 0.3, 100))
        assert (np.diff(slow) < 0).all() and fast[3] < slow[-1]
        assert (np.diff(fast) > 0.05).sum() >= 5
        assert widget._loss.get_ylim() == (0.3, 3) and goal(widget._loss) == GOAL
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

    def test_the_model_starts_by_guessing_and_learns_in_one_epoch(self, any_seed):
        assert any_seed.untrained == (approx(2.3, abs=0.08), approx(0.1, abs=0.08))
        assert any_seed.one_epoch[1] > 3 / 4

    def test_the_last_candidate_has_the_lowest_mean_loss(self, any_seed):
        means = [np.mean(losses) for losses in any_seed.losses.values()]
        assert any_seed.chosen == any_seed.candidates[-1] == (0.1, 4, 100)
        assert means[-1] < min(means[:-1])

    def test_the_training_images_flatter_the_model_a_little(self, any_seed):
        (fitted, on_training), (unseen, on_test) = any_seed.results.values()
        assert fitted < unseen and 0.005 < on_training - on_test < 0.025

    def test_a_few_images_are_overfitted(self, any_seed):
        (fitted, right), (unseen, _) = map(np.transpose, any_seed.learning.values())
        lowest = unseen.argmin()
        assert fitted[-1] < 0.1 and (np.diff(fitted) < 0).all() and right[-1] == 1
        assert 0 < lowest < len(unseen) - 1 and unseen[-1] > unseen[lowest] + 0.2

    def test_at_rate_100_the_probabilities_are_almost_one_hot(self, lesson):
        W, b = lesson.train(*lesson.part, 100, 1, 100)
        P = lesson.softmax(lesson.logits_of(lesson.val_set.images, W, b))
        assert P.max(axis=1).mean() > 0.99

    def test_the_perceptron_takes_the_step_of_a_one_hot_softmax(self, lesson, monkeypatch):
        one_hot = np.eye(10, dtype=np.float32)
        monkeypatch.setitem(lesson.namespace, "softmax", lambda o: one_hot[o.argmax(axis=1)])
        data = [part[:300] for part in lesson.part]
        ours, theirs = lesson.perceptron(*data, 1), lesson.train(*data, 100, 1, 100, 1)
        assert ours[0] == approx(theirs[0], abs=1e-3) and ours[1] == approx(theirs[1], abs=1e-3)

    def test_the_seed_changes_the_gain_far_more_than_the_images_do(self, any_seed):
        assert np.ptp(any_seed.gains) > 3 * any_seed.errors.max()

    def test_more_tries_flatter_more(self, any_seed):
        one, five, twenty = (np.subtract(*any_seed.best_of(count)) for count in (1, 5, 20))
        assert one == approx(0, abs=1e-12) and 0 < five < twenty

    def test_the_readers_own_code_trains_the_model(self, lesson, capsys):
        notebook = lessons.read(self.path())
        (last,) = (cell.source for cell in notebook.cells if cell.source.startswith("verdicts"))
        names = dict(lesson.namespace)
        folds = {checked(cell)[0]: blocks for cell, blocks in solutions(notebook)}
        for name in ("own_softmax", "own_gradients", "own_loop"):
            exec(last, names)
            assert capsys.readouterr().out.startswith("Nothing to train yet")
            exec(folds[name][0], names)
        del names["softmax"], names["gradients"], names["train"]
        exec(last, names)
        assert float(capsys.readouterr().out.split()[-1].rstrip("%")) > 80

    def claims(self, run):
        n, fitting, validation = (len(d.labels) for d in (run.train_set, run.fit_set, run.val_set))
        tests, batches = len(run.test_set.labels), run.minibatches(n, 256, np.random.default_rng(0))
        steps, last, overflow = len(batches), len(batches[-1]), np.log(np.finfo(np.float32).max)
        low, _, huge = (np.mean(trials, axis=0) for trials in run.trials.values())
        rates, perceptron = list(run.trials), np.mean(run.by_perceptron, axis=0)
        yield "3584d2db: on {60000} images?", n
        yield (
            "b3aab085: | {50000} | {10000} | {10000} | … {784} bytes",
            fitting,
            validation,
            tests,
            run.train_set.images[0].nbytes,
        )
        yield r"feea9193: $\ln 10 \approx {2.30}$", np.log(10)
        yield "46efe6f0: Its batches have {256} images", run.train.__defaults__[0]
        yield "d5fc19ff: at rates {0.001} and {0.3} … a loss below {0.5}", 0.001, 0.3, GOAL
        yield "33622a44: At {0.001} … At {0.3} … Rate {0.1} with ten epochs", 0.001, 0.3, 0.1
        yield "d2806f6a: rate {0.1}, four epochs and batches of {100}", *run.chosen[::2]
        yield "d2806f6a: by more than {>0.1}", np.ptp(run.losses[run.candidates[0]])
        yield "62ccf8cd: on all {60000} images", n
        yield "59bf1a86: about {~83}% on images", run.p
        yield "59bf1a86: With {60000} images for {7850} weights", n, run.W.size + run.b.size
        yield "0e2ca080: reaches about {~83}%", run.p
        yield "3d1986f4: on only {100} images", len(run.few[1])
        yield "2032093a: At rate {100} … {100} steps each", rates[-1], len(run.part[1]) / 100
        accuracies = np.array([huge[1], perceptron[1]])
        yield (
            "4b61c2d1: rate {100} both get more than {>60}% … rate {0.1}",
            rates[-1],
            accuracies,
            rates[0],
        )
        assert accuracies.max() < low[1]
        yield "4b61c2d1: is over {>100} times higher", huge[0] / low[0]
        yield "4b61c2d1: far past {89}", overflow
        assert huge[2] > 10 * overflow
        yield "4b61c2d1: a **{~95}% confidence interval**", run.covered
        yield "4b61c2d1: for about {~95}% of test sets", run.covered
        people = 2 * np.sqrt(0.835 * (1 - 0.835) / 1000)  # as published
        assert abs(run.p - 0.835) < people
        yield "49d669be: The {83.5}% … {1000} images, … about {2} points", 0.835, 1000, 100 * people
        yield "reuse: Each error is below the {<0.5} points", 100 * run.errors
        yield (
            "reuse: the {0.5} points that two separate sets",
            100 * np.sqrt(2) * run.standard_error,
        )
        yield "reuse: pretend test sets of {500}", validation / run.measured.shape[1]
        yield "running-figure: about {1} point too high", 100 * np.subtract(*run.best_of(20))
        yield "9c9ac9a6: ${60000} / {256} = {234.375}$", n, 256, n / 256
        yield "e80ca1b2: has {234} full batches and one more, of {96} images", steps - 1, last
        yield "step_count: has {234} full batches and one of {96} images", steps - 1, last
        yield "4b009a30: the answer is {2}, not {2.5}", (2 * 1 + 4) / 3, (1 + 4) / 2
        yield "4d7097e1: the last {96} images the weight of {256}", last, 256

    def figures(self, run):
        learning = two_panels(run.lengths, "epochs (log scale)", run.learning)
        return {"7265191b": [panel | {"scales": ["log", "linear"]} for panel in learning]}
