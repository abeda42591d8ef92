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
            targets = numbering[lesson.val_set.labels]
            return lesson.rounded_accuracy(lesson.scores @ numbering, targets)

        best = np.array([1, 0, 3, 2, 4, 6, 8, 5, 7, 9])
        moved = [np.insert(np.delete(best, i), j, best[i]) for i, j in np.ndindex(10, 10)]
        assert max(map(accuracy, moved)) == accuracy(best)

    def test_most_classes_miss_their_box_and_shirts_are_furthest(self, lesson):
        assert lesson.ordinal_accuracy < 0.5
        by_class = [lesson.outputs[lesson.val_set.labels == k] - k for k in range(10)]
        assert sum((abs(errors) > 0.5).mean() > 0.5 for errors in by_class) > 5
        assert np.argmax([abs(np.median(errors)) for errors in by_class]) == 6

    def test_a_real_order_helps_only_when_examples_are_few(self, any_seed):
        number, one_hot, softmax = any_seed.on_all
        assert softmax > number > one_hot
        assert any_seed.on_few[0] > max(any_seed.on_few[1:]) + 0.05

    def test_no_other_rate_saves_softmax_regression_on_few_examples(self, any_seed):
        run, settings = any_seed, {"epochs": 200, "centre": True, "momentum": 0.9, "decay": True}
        for lr in (0.03, 1, 3):
            model = run.train(run.images, run.grades, lr=lr, **settings)
            _, accuracy = run.evaluate(run.val_set.images, run.val_grades, model.W, model.b)
            assert run.on_few[0] > accuracy + 0.05

    def claims(self, run):
        labels, shirts = run.val_set.labels, run.outputs[run.val_set.labels == 6]

        def in_order(*garments):
            numbering = np.argsort(garments)
            return run.rounded_accuracy(run.scores @ numbering, numbering[labels])

        yield "3ec6f97d: If the price is {40}, then {39} is", 40, 39
        yield (
            "0ec058cb: {50000} images to fit on, and {10000} **validation**",
            len(run.fit_set.labels),
            len(labels),
        )
        yield "2d5935bf: add them up {1000} images at a time", len(run.chunks[0])
        yield "d53afb60: Guessing scores {10}%", 1 / 10
        yield "2ea2b712: a typical shirt gets about {4}", np.median(shirts)
        yield "6d8e766b: $(6 - 0)^2 = {36}$", 6**2
        yield (
            r"2bb706b3: \approx {1.41}$. Nothing",
            np.linalg.norm(np.subtract(*run.one_hot([2, 9], 10))),
        )
        yield (
            "c2373cde: from under {<40}% to about {82}%",
            run.ordinal_accuracy,
            run.one_hot_accuracy,
        )
        yield "d1874494: ten sets of {785} weights", len(run.AtA)
        yield "67ea4027: a score of {0.5} for each", 0.5
        yield (
            r"67ea4027: $${0.5} \times 0 + {0.5} \times 6 = {3}$$",
            0.5,
            0.5,
            run.class_names().index("Dress"),
        )
        yield "4a10b0bb: The original order gave {39.1}%", run.ordinal_accuracy
        yield "527c4fb8: It is an ankle boot ({9}), and", [labels[0], run.scores[0].argmax()]
        yield "066d6b38: With {50000} images, softmax", len(run.fit_grades)
        yield "8bebfeee: beat the {45.6}% that we got", run.together
        yield "8bebfeee: come near the {82}% of one-hot codes", run.one_hot_accuracy
        yield "67ea4027: answers *dress* ({3})", run.class_names().index("Dress")
        yield (
            "bbf86833: raises the accuracy to about {~42}%",
            in_order(0, 1, 2, 3, 4, 6, 5, 7, 8, 9),
        )
        yield "bbf86833: reaches nearly {48}%", in_order(1, 0, 3, 2, 4, 6, 8, 5, 7, 9)
        yield (
            "59d4dbf4: $10! = {3628800}$ numberings. Here are {2000}",
            math.factorial(10),
            len(run.results),
        )
        yield "82bf1748: None of {2000} numberings", len(run.results)
        yield "5170a7e3: on only {100} images", len(run.grades)
        yield "f10cfe73: With {100} images, ordinal encoding wins", len(run.grades)
        yield "066d6b38: softmax regression reaches about {~97}%", run.on_all[2]
        yield "066d6b38: So the {61}% was the fault", run.as_one_hot
        yield "c4767700: that gives under {<40}%", run.ordinal_accuracy
        yield "c4767700: its own score, and about {82}%", run.one_hot_accuracy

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
