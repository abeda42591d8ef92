import math

import numpy as np
from pytest import approx

from helpers.datasets import class_names
from tests.lessons.common import EveryLesson, values
from tests.pictures import move, panel

CLASS_NAMES = class_names()


def spreads(outputs, labels, numbering):
    """The middle 90% and the middle 50% of each class's outputs, on the row of its number."""
    return [
        np.array(
            [
                [(np.sort(outputs[labels == k])[int(q * (labels == k).sum())], row) for q in pair]
                for k, row in enumerate(numbering)
            ]
        )
        for pair in [(0.05, 0.95), (0.25, 0.75)]
    ]


class TestLesson(EveryLesson):
    number, defines = "01", ["one_hot"]

    def expected(self, lesson, widget):
        order = list(widget._order)
        assert order[values(widget)["number"]] == values(widget)["garment"]
        accuracy = lesson.accuracy_with(np.argsort(order))  # a fresh fit, not the widget's shortcut
        names = [CLASS_NAMES[k] for k in order]
        numbering, ax = np.argsort(order), panel(widget, "class and its number")
        wanted = spreads(lesson.scores @ numbering, lesson.val_set.labels, numbering)
        assert np.array([lines.get_segments() for lines in ax.collections]) == approx(
            np.array(wanted)
        )
        return [*names, f"accuracy {accuracy:.1%}   (your best: {max(accuracy, widget._best):.1%})"]

    def test_one_hot_more_than_doubles_the_accuracy(self, lesson):
        assert lesson.one_hot_accuracy > 2 * lesson.ordinal_accuracy

    def test_the_numbering_matters_and_none_comes_near(self, any_seed):
        assert sorted(any_seed.grouped[[5, 7, 9]]) == [7, 8, 9]  # the shoes are at one end
        assert any_seed.apart < any_seed.ordinal_accuracy < any_seed.together
        designed = any_seed.accuracy_with(np.argsort([1, 0, 3, 2, 4, 6, 8, 5, 7, 9]))
        assert np.ptp(any_seed.results) > 0.2 and max(any_seed.results) < designed

    def test_the_widgets_goal_can_be_reached(self, lesson):
        (widget,) = lesson.live
        widget.controls["reset"].click()
        assert move(widget, garment=6, number=5)[-1].startswith("accuracy 42.")
        for number, garment in enumerate([1, 0, 3, 2, 4, 6, 8, 5, 7, 9]):
            shown = move(widget, garment=garment, number=number)
        assert shown[-1].startswith("accuracy 47.")
        assert float(shown[-1].split()[1][:-1]) > 100 * lesson.together
        spans = np.array(panel(widget, "class and its number").collections[0].get_segments())
        low, high = spans[[2, 4, 6], :, 0].T  # pullovers, coats and shirts
        assert low.max() < high.min()

    def test_no_single_move_improves_on_the_best_order_that_we_found(self, lesson):
        def accuracy(order):
            numbering = np.argsort(order)
            numbers = numbering[lesson.val_set.labels]
            return lesson.rounded_accuracy(lesson.scores @ numbering, numbers)

        best = np.array([1, 0, 3, 2, 4, 6, 8, 5, 7, 9])
        moved = [np.insert(np.delete(best, i), j, best[i]) for i, j in np.ndindex(10, 10)]
        assert max(map(accuracy, moved)) == accuracy(best)

    def test_most_classes_miss_their_box_and_shirts_are_furthest(self, lesson):
        assert lesson.ordinal_accuracy < 0.5
        by_class = [lesson.outputs[lesson.val_set.labels == k] - k for k in range(10)]
        assert sum((abs(errors) > 0.5).mean() > 0.5 for errors in by_class) > 5
        assert np.argmax([abs(np.median(errors)) for errors in by_class]) == 6

    def test_the_one_number_is_a_blend_of_the_scores_in_any_numbering(self, lesson):
        assert lesson.shown["d67d5051"]
        fitted = lesson.least_squares(lesson.scattered[lesson.fit_set.labels])
        assert lesson.outputs_for(lesson.scattered) == approx(fitted, abs=1e-6)

    def test_five_scores_do_as_well_as_the_number_though_least_squares_misses_them(self, lesson):
        rounded = lesson.grade_outputs.round().clip(0, 4)
        assert (lesson.built_scores.argmax(axis=1) == rounded).all()
        assert lesson.as_built == lesson.as_number > lesson.as_one_hot + 0.3

    def claims(self, run):
        labels, shirts = run.val_set.labels, run.outputs[run.val_set.labels == 6]

        def in_order(*garments):
            numbering = np.argsort(garments)
            return run.rounded_accuracy(run.scores @ numbering, numbering[labels])

        best, dress = in_order(1, 0, 3, 2, 4, 6, 8, 5, 7, 9), CLASS_NAMES.index("Dress")
        both = run.ordinal_accuracy, run.one_hot_accuracy
        distance = np.linalg.norm(np.subtract(*run.one_hot([2, 9], 10)))
        yield "164a9832: {50000} to fit on, and {10000}", len(run.fit_set.labels), len(labels)
        yield "d53afb60: An output such as {3.7}", run.outputs[1]
        yield "d95c6be2: the baseline of {10}%", 1 / 10
        yield "2371a870: a typical shirt gets about {4}", np.median(shirts)
        yield "2e9728f9: gave {39.1}%, {45.6}% and {27.4}%", both[0], run.together, run.apart
        yield "6d8e766b: $(6 - 0)^2 = {36}$", 6**2
        yield r"2bb706b3: \approx {1.41}$. Nothing", distance
        yield "527c4fb8: is an ankle boot ({9})", [labels[0], run.scores[0].argmax()]
        yield "c2373cde: from under {<40}% to about {82}%", *both
        yield "c4767700: gives under {<40}%, and about {82}%", *both
        yield "67ea4027: a score of {0.5} for each", 0.5
        yield r"67ea4027: ${0.5} \times 0 + {0.5} \times 6 = {3}$, a *dress*", 0.5, 0.5, dress
        yield "67ea4027: $10! = {3628800}$. Here are {2000}", math.factorial(10), len(run.results)
        yield "82bf1748: None of {2000} numberings", len(run.results)
        yield "8bebfeee: beat the {45.6}% that we got", run.together
        yield "bbf86833: raises it to about {~42}%", in_order(0, 1, 2, 3, 4, 6, 5, 7, 8, 9)
        yield "bbf86833: reaches nearly {48}%", best
        yield "33a54078: {94}% against {61}%", run.as_number, run.as_one_hot
        yield "066d6b38: So the {61}% was the fault", run.as_one_hot

    def figures(self, run):
        line = spreads(run.outputs, run.val_set.labels, range(10))
        both = {"class numbers": run.ordinal_accuracy, "one-hot codes": run.one_hot_accuracy}
        marks = [
            f"original order\n{run.ordinal_accuracy:.1%}",
            f"one-hot\n{run.one_hot_accuracy:.1%}",
        ]
        codes = ["dog\n[1, 0, 0]", "cat\n[0, 1, 0]", "chicken\n[0, 0, 1]", *["√2"] * 3]
        return {
            "a004964e": [{"segments": line, "texts": CLASS_NAMES}],
            "93834515": [
                {"title": "class numbers", "texts": ["dog\n0", "cat\n1", "chicken\n2", *"112"]},
                {"title": "one-hot codes", "texts": codes},
            ],
            "c27f2d1a": [{"bars": both, "xlabel": "validation accuracy"}],
            "82bf1748": [
                {
                    "heights": np.histogram(run.results, 24)[0],
                    "texts": marks,
                    "xlabel": "validation accuracy",
                    "ylabel": "numberings",
                }
            ],
        }
