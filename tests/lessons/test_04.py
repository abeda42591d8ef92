import numpy as np
from pytest import approx
from scipy import special, stats

from tests.lessons.common import ANIMALS, EveryLesson, fixed, two_panels, values
from tests.pictures import assert_bars, move, panel, words


class TestLesson(EveryLesson):
    number, defines = "04", ["log_softmax", "cross_entropy", "accuracy"]

    def expected(self, lesson, widget):
        now = values(widget)
        p = special.softmax([now["dog"], now["cat"], now["chicken"]])
        rest = 1 - now["target_dog"]
        q = [now["target_dog"], rest * now["target_cat"], rest * (1 - now["target_cat"])]
        entropy, kl = stats.entropy(q), stats.entropy(q, p)
        assert_bars(panel(widget, "probability"), ANIMALS * 2, [q, p])
        assert_bars(panel(widget, "logit"), ANIMALS, [now[name] for name in ANIMALS])
        parts = ["entropy", "+ KL", "= cross-\nentropy"]
        assert_bars(panel(widget, "average surprise, in nats"), parts, [entropy, kl, entropy + kl])
        return fixed(q, 2) + fixed(p, 2) + fixed([entropy, kl, entropy + kl], 3)

    def test_the_widgets_goal(self, lesson):
        (widget,) = lesson.live
        assert lesson.first_texts[0][-9:-6] == ["0.50", "0.25", "0.25"]
        *_, entropy, kl, total = move(widget, dog=1, cat=0, chicken=-1)
        assert float(kl) > 0.01
        shown = move(widget, dog=0.7, cat=0, chicken=0)
        assert shown[-3] == entropy and float(shown[-2]) < 0.01 and shown[-1] != total

        *_, entropy, kl, total = move(widget, target_dog=1)
        assert entropy == "0.000" and kl == total != "0.000"
        shown = move(widget, dog=5, cat=-5, chicken=-5)
        assert (shown[3], shown[-1]) == ("1.00", "0.000")
        move(widget, dog=1, cat=0, chicken=-1, target_dog=0.5)

    def test_the_best_loss_without_the_picture_is_the_entropy_of_the_labels(self, lesson):
        labels, gaps = np.repeat([0, 1], [90, 10]), np.linspace(-5, 5, 1001)
        losses = [lesson.cross_entropy(np.tile([gap, 0], (100, 1)), labels) for gap in gaps]
        assert min(losses) == approx(stats.entropy([0.9, 0.1]), abs=1e-5)
        assert special.expit(gaps[np.argmin(losses)]) == approx(0.9, abs=0.001)

    def test_the_loss_has_a_slope_where_accuracy_is_flat(self, lesson):
        loss, accuracy = np.transpose(lesson.measured)
        assert (np.diff(loss) != 0).all() and 0 < loss.argmin() < len(loss) - 1
        assert 0.95 < (np.diff(accuracy) == 0).mean() < 1

    def test_the_legend_names_the_look_of_each_set_of_bars(self, lesson):
        ax = panel(lesson.live[0], "probability")
        key = ax.get_legend()
        hatches = {
            words(t): h.get_hatch() for t, h in zip(key.texts, key.legend_handles, strict=True)
        }
        target, prediction = (group[0].get_hatch() for group in ax.containers)  # as in `expected`
        assert hatches == {"target q": target, "prediction p": prediction} and target != prediction

    def claims(self, run):
        cat, (dog, rest) = special.softmax([2, 1, -1])[1], run.q
        yield "f55d7067: The model says {26}% cat", cat
        yield (
            "b695cec3: about {~17} times the bold model's",
            run.true_careful.prod() / run.true_bold.prod(),
        )
        yield "a514716d: the true class {0.9} on each of our {60000} images", 0.9, 60_000
        yield (
            r"80fc3365: {26}% for the true class costs $-\ln {0.26} \approx {1.35}$",
            cat,
            cat,
            -np.log(cat),
        )
        yield (
            "e7747db2: from {0.9} to {0.99} lowers the loss by only {0.1}.",
            0.9,
            0.99,
            np.log(0.99 / 0.9),
        )
        yield (
            "e7747db2: Raising it from {0.01} to {0.1} lowers the loss by {2.3}.",
            0.01,
            0.1,
            np.log(0.1 / 0.01),
        )
        yield r"a534409b: \ln 10 \approx {2.30}$", run.cross_entropy(np.zeros((1, 10)), [0])
        yield r"f38e70f9: \ln 10 \approx {2.30}$", run.cross_entropy(np.zeros((1, 10)), [0])
        yield "49a26a1d: {70}% are dogs and {30}% are cats", dog, rest
        yield "aeb0a971: {70}% dog and {30}% cat", dog, rest
        yield "aeb0a971: {70}% dog and {30}% cat", dog, rest
        yield "aeb0a971: {70}% dog and {30}% cat", dog, rest
        yield "fc42e7c5: {70}% dog and {30}% cat", dog, rest
        yield "aeb0a971: {100}% dog, since", 1
        yield "lowest_loss: the {70}% that are dogs", dog
        yield r"e5a10e75: $-{0.7} \ln {0.7} - {0.3} \ln {0.3}$", dog, dog, rest, rest
        yield "49a26a1d: $q = [{0.7}, {0.3}]$", dog, rest
        yield (
            r"7922733e: costs $-{0.7} \ln {0.7} - {0.3} \ln {0.3} \approx {0.611}$",
            dog,
            dog,
            rest,
            rest,
            min(run.losses),
        )
        yield r"7922733e: costs $-{0.7} \ln 1 - {0.3} \ln 0 = \infty$", dog, rest
        yield "6fe36c3e: at first $[{0.5}, {0.25}, {0.25}]$", 0.5, 0.25, 0.25
        yield (
            "fc42e7c5: the entropy is the {0.611} that we found",
            [run.entropy(run.q), min(run.losses)],
        )
        yield "58440234: np.array([{1.0}, {0.0}])", 1, 0
        yield (
            "6fe36c3e: bring KL below {<0.01}",
            stats.entropy([0.5, 0.25, 0.25], special.softmax([0.7, 0, 0])),
        )
        yield (
            "c01ef36d: bring KL below {<0.01}",
            stats.entropy([0.5, 0.25, 0.25], special.softmax([0.7, 0, 0])),
        )
        least = -special.log_softmax([5, -5, -5])[0]
        yield (
            "c01ef36d: writes {1.00} for … and {0.000} for a loss that is about {0.00009}",
            np.exp(-least),
            least,
            least,
        )
        yield "c01ef36d: the logits $[{0.7}, 0, 0]$ bring KL", np.log(0.5 / 0.25)
        unequal = 0.9, 0.1, stats.entropy([0.9, 0.1]), np.log(2)
        yield (
            r"459f97f7: with {90}% dogs and {10}% cats it is {0.33}, while $\ln 2 \approx {0.69}$",
            *unequal,
        )
        yield "6e857d96: its logit is {800} below the other", -run.very_wrong[1]
        log_p = run.log_softmax(run.very_wrong)[1]
        yield "0698f28d: true class ${-800}$, so the loss is {800}, as it should", log_p, -log_p
        yield (
            "6bd25fc2: about $e^{{-800}}$, underflowed … about {800}.",
            run.very_wrong[1],
            -run.log_softmax(run.very_wrong)[1],
        )
        yield (
            "f3ba9076: 1e-{12})`. That reports {27.6} here",
            12,
            -np.log(run.softmax(run.very_wrong)[1] + 1e-12),
        )
        yield "28ec9686: `[0, {-800}]` and `[{1000}, {1001}]`", run.very_wrong[1], 1000, 1001
        yield (
            "81d92801: the careful model's {0.595}",
            run.cross_entropy(np.log(run.careful), run.labels),
        )

    def figures(self, run):
        curve = {"x": run.p_true, "curves": {"": -np.log(run.p_true)}}
        return {
            "0936f4bc": [
                curve | {"xlabel": "probability given to the true class", "ylabel": "loss"}
            ],
            "efa2b65c": two_panels(run.weights, "one weight", {"": run.measured}),
        }
