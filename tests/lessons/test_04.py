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
        yield "The model says {}% cat", cat
        yield "about {~} times the bold model's", run.true_careful.prod() / run.true_bold.prod()
        yield "the true class {} on each of our {} images", 0.9, 60_000
        yield r"{}% for the true class costs $-\ln {} \approx {}$", cat, cat, -np.log(cat)
        yield "from {} to {} lowers the loss by only {}.", 0.9, 0.99, np.log(0.99 / 0.9)
        yield "Raising it from {} to {} lowers the loss by {}.", 0.01, 0.1, np.log(0.1 / 0.01)
        yield r"\ln 10 \approx {}$", run.cross_entropy(np.zeros((1, 10)), [0])
        yield "{}% are dogs and {}% are cats", dog, rest
        yield "{}% dog and {}% cat", dog, rest
        yield "{}% dog, since", 1
        yield "the {}% that are dogs", dog
        yield r"$-{} \ln {} - {} \ln {}$", dog, dog, rest, rest
        yield "$q = [{}, {}]$", dog, rest
        yield r"costs $-{} \ln {} - {} \ln {} \approx {}$", dog, dog, rest, rest, min(run.losses)
        yield r"costs $-{} \ln 1 - {} \ln 0 = \infty$", dog, rest
        yield "at first $[{}, {}, {}]$", 0.5, 0.25, 0.25
        yield "the entropy is the {} that we found", [run.entropy(run.q), min(run.losses)]
        yield "np.array([{}, {}])", 1, 0
        yield "bring KL below {<}", stats.entropy([0.5, 0.25, 0.25], special.softmax([0.7, 0, 0]))
        least = -special.log_softmax([5, -5, -5])[0]
        yield "writes {} for … and {} for a loss that is about {}", np.exp(-least), least, least
        yield "the logits $[{}, 0, 0]$ bring KL", np.log(0.5 / 0.25)
        unequal = 0.9, 0.1, stats.entropy([0.9, 0.1]), np.log(2)
        yield r"with {}% dogs and {}% cats it is {}, while $\ln 2 \approx {}$", *unequal
        yield "its logit is {} below the other", -run.very_wrong[1]
        log_p = run.log_softmax(run.very_wrong)[1]
        yield "true class ${}$, so the loss is {}, as it should", log_p, -log_p
        yield (
            "about $e^{{}}$, underflowed … about {}.",
            run.very_wrong[1],
            -run.log_softmax(run.very_wrong)[1],
        )
        yield "1e-{})`. That reports {} here", 12, -np.log(run.softmax(run.very_wrong)[1] + 1e-12)
        yield "`[0, {}]` and `[{}, {}]`", run.very_wrong[1], 1000, 1001
        yield "the careful model's {}", run.cross_entropy(np.log(run.careful), run.labels)

    def figures(self, run):
        curve = {"x": run.p_true, "curves": {"": -np.log(run.p_true)}}
        return {
            "0936f4bc": [
                curve | {"xlabel": "probability given to the true class", "ylabel": "loss"}
            ],
            "efa2b65c": two_panels(run.weights, "one weight", {"": run.measured}),
        }
