import re
from inspect import signature

import numpy as np
import pytest
from pytest import approx
from scipy import special

from helpers import training
from helpers.model import accuracy, cross_entropy
from tests.lessons.common import EveryLesson, final_scores, planes, tiles, two_panels, values
from tests.pictures import assert_runs, goal, move
from tools import lessons
from tools.lessons import ROOT

GOAL = 0.48  # of the widget: a validation loss


def swing(run):
    """How far accuracy falls back, in all, over a run's last two epochs."""
    return -np.diff(run[6:, 1]).clip(None, 0).sum()


class TestLesson(EveryLesson):
    number = "11"

    def expected(self, lesson, widget):
        now = values(widget)
        run = training.train(
            *lesson.half_set,
            lr=now["lr"],
            epochs=3,
            centre=now["centre"],
            momentum=0.9 if now["momentum"] else 0,
            decay=now["decay"],
            l2=0.001 if now["l2"] else 0,
        )
        on = [letter for letter, name in zip("CMDL", now, strict=False) if now[name]]
        label = f"{'+'.join(on) or 'plain'}, rate {now['lr']:g}"
        assert_runs(widget, [(3, *lesson.validate(run.W, run.b))])
        return [f"{label}:  {final_scores(*lesson.validate(run.W, run.b))}"]

    def test_the_widgets_goal(self, lesson):
        (widget,) = lesson.live
        for centre, momentum, decay, lr in [
            (True, True, False, 0.2),
            (False, True, True, 0.2),
            (True, False, True, 2),
        ]:
            move(widget, centre=centre, momentum=momentum, decay=decay, lr=lr)
            assert widget._runs[0].points[-1][1] < goal(widget._loss) == GOAL

    def test_the_widget_follows_the_function_above_it(self, lesson, monkeypatch):
        (widget,), names = lesson.live, lesson.namespace
        with monkeypatch.context() as patch:
            patch.setitem(names, "train_with", None)
            exec(self.cell("train-with").replace("lr=lr", "lr=0"), names)
            widget._follow_edits()
            widget.wait()
            assert widget._runs[0].points[-1][1] > 2
        widget._follow_edits()

    def test_momentum_without_centring_still_swings_in_the_widget(self, lesson):
        (widget,), swings = lesson.live, []
        for centre in (False, True):
            move(widget, centre=centre, momentum=True, decay=False, l2=False, lr=0.2)
            swings.append(swing(np.array(widget._runs[0].points)[:, 1:]))
        assert swings[0] > 1.5 * swings[1]

    def cell(self, name):
        return next(cell.source for cell in lessons.read(self.path()).cells if cell.id == name)

    def test_the_loop_in_the_solution_does_what_the_options_of_train_do(self, any_seed):
        names, data = dict(any_seed.namespace), [part[:3000] for part in any_seed.fit_set]
        exec(lessons.snippets(self.cell("1acb93ad"))[1], names)
        options, seen = dict(lr=0.2, epochs=2, centre=True, momentum=0.9, decay=True, l2=0.001), []
        by_hand = names["train_by_hand"](*data, **options, watch=lambda *state: seen.append(state))
        assert signature(names["train_by_hand"]) == signature(names["train_with"])
        assert seen[-1][0] == 2 and seen[-1][2] == approx(by_hand[1])
        twin = any_seed.steady_train(data, lr=0.2, epochs=2, l2=0.001)
        for ours, theirs in zip(by_hand, twin, strict=True):
            assert ours == approx(theirs, abs=1e-4)

    def test_the_steep_direction_is_the_average_image(self, lesson):
        assert (
            lesson.pair[0] @ lesson.pair[1] > 0.99 and lesson.centred_value < lesson.raw_value / 5
        )

    def test_the_curvature_at_the_start_is_as_derived(self, lesson):
        X, labels = lesson.sample.astype(float), lesson.fit_set.labels[:3000]

        def loss(t):  # with class 3's weights moved by t
            return cross_entropy(X @ np.outer(t * lesson.direction, np.eye(10)[3]), labels)

        measured = (loss(1e-3) - 2 * loss(0) + loss(-1e-3)) / 1e-6
        assert measured == approx(0.1 * 0.9 * lesson.raw_value, rel=1e-3)
        assert lesson.mean_square(X, lesson.direction) == approx(lesson.raw_value, rel=1e-4)

    def test_each_remedy_earns_its_place(self, any_seed):
        run = any_seed
        assert swing(run.plain) > 0.06 and swing(run.centred) < swing(run.plain) / 4
        assert (run.with_momentum[:, 0] < run.centred[:, 0]).all()
        assert swing(run.high_rate) > 2 * swing(run.with_momentum)
        means = [run.last_epoch(results)[0] for results in run.runs.values()]
        assert means[3] < min(means[:3]) and np.ptp(run.with_decay[-4:, 1]) < 0.005
        assert np.ptp(run.plain[-7:, 1]) > 0.03  # several points apart

    def test_with_decay_a_high_rate_does_as_well_as_momentum(self, any_seed):
        without = any_seed.experiment(lr=2, centre=True, decay=True)
        assert without[-1] == approx(any_seed.with_decay[-1], abs=0.005)

    def test_only_the_penalty_spreads_the_weights(self, any_seed):
        free, held = any_seed.shared.values()
        assert np.ptp(free) > 0.5 and np.ptp(held) < 0.005

    def test_the_penalty_helps_only_with_little_data(self, any_seed):
        fitted, few, many = np.transpose(list(any_seed.losses.values()))
        assert fitted[0] < few[0] / 5 and few[2] < few[0] < few[3]
        assert many[2] > many[0] + 0.01 and many[1] == approx(many[0], abs=0.002)

    def test_the_benchmark_compares_scikit_learn_with_this_model(self, lesson):
        published = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
        stated = float(re.search(r"own model, five epochs \| ([\d.]+)%", published)[1])
        assert f"{stated:.1f}%" == f"{lesson.final_accuracies[1]:.1%}"

    def test_the_ceiling(self, any_seed):
        assert 1 / 8 < 1 - any_seed.final_accuracies[0] < 1 / 7

    def test_one_vs_rest_is_close_at_its_own_rate(self, any_seed):
        joint, separate = (
            {lr: training.evaluate(*any_seed.val_set, *weights)[1] for lr, weights in runs.items()}
            for runs in (any_seed.joint, any_seed.separate)
        )
        assert max(joint, key=joint.get) == max(separate, key=separate.get) == 1
        assert abs(joint[1] - separate[1]) < 0.01
        assert np.ptp(np.quantile(any_seed.totals, [0.05, 0.95])) > 0.5

    def test_xor_needs_a_hidden_layer(self, any_seed):
        run = any_seed
        assert run.flat_loss == approx(np.log(2), abs=0.005) and run.flat_accuracy < 0.78
        assert accuracy(run.network(run.points), run.sides) == 1

    def hidden_layer(self, lesson, seed, steps):
        """The data at this seed, and the parameters after that many steps."""
        X, sides = lesson.xor(seed)
        found = lesson.train_network(X, np.eye(2)[sides], 0.5, steps, seed)
        return dict(zip("VcWb", found, strict=True), X=X, sides=sides, lr=0.5)

    @pytest.mark.parametrize("seeds", [10, pytest.param(200, marks=pytest.mark.full)])
    def test_the_hidden_layer_solves_xor_at_every_seed(self, lesson, seeds):
        for seed in range(seeds):
            got = self.hidden_layer(lesson, seed, steps=200)
            logits = np.maximum(0, got["X"] @ got["V"] + got["c"]) @ got["W"] + got["b"]
            assert accuracy(logits, got["sides"]) == 1, seed

    def test_the_hidden_layer_steps_down_its_true_gradient(self, lesson):
        before, after = (self.hidden_layer(lesson, 0, steps) for steps in (3, 4))

        def loss(name, change):
            V, c, W, b = (before[key] + (change if key == name else 0) for key in "VcWb")
            return cross_entropy(np.maximum(0, before["X"] @ V + c) @ W + b, before["sides"])

        for name in "VcWb":
            u = np.random.default_rng(0).normal(size=before[name].shape)
            slope = (loss(name, 1e-7 * u) - loss(name, -1e-7 * u)) / 2e-7
            gradient = (before[name] - after[name]) / before["lr"]
            assert (gradient * u).sum() == approx(slope, abs=1e-6), name

    def claims(self, run):
        steep = run.curvatures[1]
        published = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
        benchmark = (ROOT / "benchmarks" / "accuracy.py").read_text(encoding="utf-8")

        def figure(before):
            return float(re.search(rf"{before}\D*(\d[\d.e-]*\d)", published)[1])

        tuned, converged = figure("five seeds") / 100, figure("prints it") / 100
        yield "b0262bff: Is {83}% the limit", 0.83
        yield r"0a695ca0: (w_0^2 + {20} \, w_1^2)$, … The numbers 1 and {20} are", steep, steep
        yield r"0a695ca0: $[w_0, {20} \, w_1]$, … $1 - {20}\eta$", steep, steep
        yield (
            "0a695ca0: Any rate above {0.1} makes … Here are {15} steps",
            2 / steep,
            len(run.zigzag) - 1,
        )
        *others, average = (run.mean_square(run.sample, u) for u in run.tried.values())
        curvature = 0.1 * 0.9 * run.raw_value
        yield "9aa90ad9: every $p_k$ is near {0.1}.", 1 / 10
        yield "651cd5c6: is over {>100} times as steep", average / max(others)
        yield (
            r"bbd0d843: about ${0.1} \times {0.9} \times {110} \approx {10}$",
            0.1,
            0.9,
            run.raw_value,
            curvature,
        )
        yield "58cf7ba6: runs it on {25000} images", len(run.half_set[1])
        assert run.validate(*run.final) == training.evaluate(
            *(part[:3000] for part in run.val_set), *run.final
        )
        yield "58cf7ba6: on {3000} validation images", 3000
        velocity = np.zeros(2)
        for step in range(300):
            velocity = 0.9 * velocity + [1, (-1) ** step]
        yield r"786002f5: Take $\beta = {0.9}$", 0.9
        yield r"9d8318c5: (1 - \beta) = {10}$. … \approx {0.53}$", *np.abs(velocity)
        yield "cdd83669: At rate {0.2}, plain SGD", 0.2
        yield r"1fb8b088: the usual $\beta = {0.9}$", 0.9
        few, many = len(run.small_set[1]), len(run.half_set[1])
        yield "ca0db4c1: on {250} images and on {25000}, for", few, many
        yield (
            "ca0db4c1: for about {~100} steps each",
            [100 * np.ceil(few / 256), np.ceil(many / 256)],
        )
        yield "52a44c04: With {250} images and no penalty", few
        helpful = min(run.losses, key=lambda l2: run.losses[l2][1])
        yield "52a44c04: A strength of {0.01} lowers", helpful
        yield "52a44c04: With {25000} images, {0.01} does harm", many, helpful
        yield "52a44c04: the same prior gives {0.0001}", helpful * few / many
        yield "a0d54786: a validation loss below {0.48} with", GOAL
        yield "466e1b36: momentum at rate {0.2} still", 0.2
        yield "3830987b: five epochs on all {60000} images", len(run.train_set.labels)
        yield "de88d307: A little over {>84}%, and", run.final_accuracies[1]
        yield "de88d307: A little over {~84}%, and", run.final_accuracies[1]
        yield "de88d307: with {20} epochs for each", int(re.search(r"epochs=(\d+)", benchmark)[1])
        yield "de88d307: and gets about {84.5}%", tuned
        yield "de88d307: It reaches {84.65}%", converged
        yield "de88d307: the same {10000} test images", len(run.test_set.labels)
        theirs, ours = figure("alone is right on"), figure("model alone on")
        gain, error = figure("difference is"), figure("standard error of")
        assert (theirs - ours) / 100 == approx(gain) and gain > 2 * error
        assert np.sqrt(theirs + ours) / 100 == approx(error, abs=0.005)
        yield "de88d307: right on {129} images, and our model alone on {92}", theirs, ours
        yield "de88d307: The gain is {37} images, or {0.37} points", theirs - ours, gain
        yield "de88d307: the root of {129} + {92} images, or {0.15} points", theirs, ours, error
        yield "de88d307: gets {84.2}% with no softmax", 0.842
        yield "de88d307: three rates, on {10000} images", len(run.part[1])
        p = run.final_accuracies[1]
        yield (
            "9b715aea: stops between {>84}% and {<85}%",
            [p, tuned, converged],
            [p, tuned, converged],
        )
        yield r"2028b757: The loss is $\ln 2 \approx {0.69}$", run.flat_loss
        yield "513fe340: nn.Linear({784}, {10})", *run.final[0].shape
        yield "0d7ebaed: images / {255}", np.iinfo(run.train_set.images.dtype).max
        yield "0d7ebaed: by as much as {<0.00001}", figure("differ by at most")
        yield "logits_or_probabilities: cannot fall below {1.46}", -np.log(np.e / (np.e + 9))
        yield (
            "logits_or_probabilities: into about [{0.58}, {0.21}, {0.21}]",
            *special.softmax([1, 0, 0]),
        )

    def figures(self, run):
        def runs(series):
            return two_panels(run.epochs_done, "epoch", series)

        def valley(name, path):
            return {"title": name, "points": [np.array(path), np.zeros((1, 2))]}

        zigzag = [-10, 1] * (1 - 0.095 * run.curvatures) ** np.arange(16)[:, None]
        faster = {"+ momentum": run.with_momentum, "centred": run.centred}
        models = {
            "softmax regression": lambda X: X @ run.flat.W + run.flat.b,
            "with a hidden layer": run.network,
        }
        return {
            "cdd83669": runs({"plain": run.plain}),
            "f457e807": [valley("", zigzag) | {"ylabel": "steep: w₁"}],
            "74d59460": tiles(run.pair, ["steepest direction", "average image"]),
            "61269ebf": runs({"plain": run.plain, "centred": run.centred}),
            "303df3d8": [valley("no momentum", zigzag), valley("momentum 0.5", run.descend(0.5))],
            "85dd92f8": runs({**faster, "rate 2 instead": run.high_rate}),
            "ca695867": planes(run.points, run.sides, models),
        }
