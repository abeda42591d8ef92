import re

import numpy as np
from pytest import approx
from scipy import special

from helpers import training
from helpers.model import cross_entropy
from tests.lessons.common import EveryLesson, final_scores, planes, tiles, two_panels, values
from tests.pictures import assert_runs, move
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
            assert widget._runs[0].points[-1][1] < GOAL

    def test_momentum_without_centring_still_swings_in_the_widget(self, lesson):
        (widget,), swings = lesson.live, []
        for centre in (False, True):
            move(widget, centre=centre, momentum=True, decay=False, l2=False, lr=0.2)
            swings.append(swing(np.array(widget._runs[0].points)[:, 1:]))
        assert swings[0] > 1.5 * swings[1]

    def test_the_loop_matches_its_twin(self, any_seed):
        assert any_seed.W == approx(any_seed.W_twin, abs=1e-4)
        assert any_seed.b == approx(any_seed.b_twin, abs=1e-4)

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
        means = [run.last_epoch(scores)[0] for scores in run.runs.values()]
        assert means[3] < min(means[:3]) and np.ptp(run.with_decay[-4:, 1]) < 0.005
        assert np.ptp(run.plain[-7:, 1]) > 0.03  # several points apart

    def test_with_decay_a_high_rate_does_as_well_as_momentum(self, any_seed):
        without = any_seed.experiment(lr=2, centre=True, decay=True)
        assert without[-1] == approx(any_seed.with_decay[-1], abs=0.005)

    def test_the_penalty_helps_only_with_little_data(self, any_seed):
        fitted, few, many = np.transpose(list(any_seed.losses.values()))
        assert fitted[0] < few[0] / 5
        assert (
            few[1] < few[0] < few[2] and (np.diff(many) > 0).all() and (np.diff(fitted) > 0).all()
        )

    def test_the_ceiling(self, any_seed):
        assert 1 / 8 < 1 - any_seed.final_scores[0] < 1 / 7

    def test_one_vs_rest_is_close_at_its_own_rate(self, any_seed):
        joint, separate = (
            {lr: training.evaluate(*any_seed.val_set, *weights)[1] for lr, weights in runs.items()}
            for runs in (any_seed.joint, any_seed.separate)
        )
        assert max(joint, key=joint.get) == max(separate, key=separate.get) == 1
        assert abs(joint[1] - separate[1]) < 0.01
        assert np.ptp(np.quantile(any_seed.totals, [0.05, 0.95])) > 0.5

    def test_xor_needs_a_new_feature(self, any_seed):
        assert any_seed.flat_loss == approx(np.log(2), abs=0.005) and any_seed.flat_accuracy < 0.78
        assert any_seed.bent_accuracy == 1

    def claims(self, run):
        steep = run.curvatures[1]
        published = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
        benchmark = (ROOT / "benchmarks" / "accuracy.py").read_text(encoding="utf-8")
        tuned, converged = (
            float(re.search(rf"{row}.*?([\d.]+)%", published)[1]) / 100
            for row in ("five seeds", "converged")
        )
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
        yield r"1fb8b088: $\beta = {0.9}$ makes steady steps ten times", 1 - 1 / 10
        few, many = len(run.small_set[1]), len(run.half_set[1])
        yield "ca0db4c1: on {250} images and on {25000}, for", few, many
        yield (
            "ca0db4c1: for about {~100} steps each",
            [100 * np.ceil(few / 256), np.ceil(many / 256)],
        )
        yield "52a44c04: With {250} images and no penalty", few
        yield "52a44c04: With {25000} images, each seen only once", many
        yield "a0d54786: a validation loss below {0.48} with", GOAL
        yield "466e1b36: momentum at rate {0.2} still", 0.2
        yield "3830987b: five epochs on all {60000} images", len(run.train_set.labels)
        yield "de88d307: A little over {>84}%, and", run.final_scores[1]
        yield "de88d307: A little over {~84}%, and", run.final_scores[1]
        yield "de88d307: with {20} epochs for each", int(re.search(r"epochs=(\d+)", benchmark)[1])
        yield "de88d307: no penalty, and scores about {84.5}%", tuned
        yield "de88d307: stops falling. It scores about {84.7}%", converged
        yield "de88d307: scores {84.2}%. All three", 0.842
        p = run.final_scores[1]
        assert np.abs(p - np.array([tuned, converged, 0.842])).max() < 2 * np.sqrt(
            p * (1 - p) / 10_000
        )
        yield "de88d307: our score's {95}% interval", 0.95
        yield "de88d307: short runs on {10000} images", len(run.part[1])
        yield (
            "9b715aea: stops between {>84}% and {<85}%",
            [p, tuned, converged],
            [p, tuned, converged],
        )
        yield r"2028b757: The loss is $\ln 2 \approx {0.69}$", run.flat_loss
        yield "513fe340: nn.Linear({784}, {10})", *run.final[0].shape
        yield "0d7ebaed: nn.Linear({784}, {10})", *run.final[0].shape
        yield "logits_or_probabilities: cannot fall below {1.46}", -np.log(np.e / (np.e + 9))
        yield (
            "logits_or_probabilities: into about [{0.58}, {0.21}, {0.21}]",
            *special.softmax([1, 0, 0]),
        )
        yield "8e418e7b: your first loss is about {2.3}", np.log(10)

    def figures(self, run):
        def runs(series):
            return two_panels(run.epochs_done, "epoch", series)

        def valley(name, path):
            return {"title": name, "points": [np.array(path), np.zeros((1, 2))]}

        zigzag = [-10, 1] * (1 - 0.095 * run.curvatures) ** np.arange(16)[:, None]
        faster = {"+ momentum": run.with_momentum, "centred": run.centred}
        models = {
            "two features": lambda X: X @ run.flat.W + run.flat.b,
            "with their product": lambda X: run.with_product(X) @ run.bent.W + run.bent.b,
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
