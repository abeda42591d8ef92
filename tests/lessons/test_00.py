import numpy as np

from tests.lessons.common import EveryLesson, tiles
from tests.pictures import assert_bars, panel, texts, tile

PEOPLE = 0.835  # from the README of Fashion-MNIST
NAMES = "T-shirt,Trouser,Pullover,Dress,Coat,Sandal,Shirt,Sneaker,Bag,Ankle boot".split(",")


class TestLesson(EveryLesson):
    number = "00"

    def test_a_round_is_scored_and_can_be_played_again(self, lesson):
        (game,) = lesson.live
        truth = lesson.train_set.labels[game._rows]
        for turn, label in enumerate(truth):
            game.controls[f"class_{label if turn < 7 else (label + 1) % 10}"].click()
        verdict = f"No, that was: {lesson.class_names()[truth[-1]]}"
        assert texts(game) == ["finished", "7 / 10", verdict]
        game.controls["class_0"].click()
        assert texts(game)[1] == "7 / 10"

        game.controls["again"].click()
        assert texts(game) == ["image 1 of 10", "0 / 0", "Which class is it?"]
        truth = lesson.train_set.labels[game._rows]
        for label in range(10):
            game.controls[f"class_{label}"].click()
        assert texts(game)[1] == f"{(truth == np.arange(10)).sum()} / 10"

    def test_the_game_draws_the_image_and_the_three_accuracies(self, lesson):
        (game,) = lesson.live
        game.controls["again"].click()
        first, second, third = lesson.train_set.labels[game._rows[:3]]
        for label in (first, second, (third + 1) % 10):
            game.controls[f"class_{label}"].click()
        names = ["people\n(published)", "guessing", "you"]
        assert_bars(panel(game, "accuracy"), names, [0.835, 0.1, 2 / 3])
        assert (tile(game._tile) == lesson.train_set.images[game._rows[3]]).all()

    def test_the_rows_get_their_own_number_only_from_a_column(self, lesson):
        assert not np.isclose(lesson.shown["d416f017"], 1).any()
        assert lesson.largest.shape == (2, 1)
        assert (lesson.A - lesson.largest).max(axis=1).tolist() == [0, 0]

    def claims(self, run):
        (n, height, width), tests = run.train_set.images.shape, len(run.test_set.labels)
        counts, boot = np.bincount(run.train_set.labels), run.train_set.images[0]
        yield "b1ef9c41: a set of {70000} small", n + tests
        yield "b1ef9c41: {60000} **training** images", n
        yield "b1ef9c41: The {10000} **test** images", tests
        yield "b1ef9c41: {28} by {28}", height, width
        yield "fd02597f: with {6000} images in each", counts
        yield "fd02597f: That {10}% is our **baseline**", counts / n
        yield "ea08fb97: Guessing gets {10}% right, and people about {83.5}%", counts / n, PEOPLE
        yield (
            "de1763ec: lists {83.5}% for people with no fashion expertise, on {1000} test",
            PEOPLE,
            1000,
        )
        yield "de1763ec: 0 for black to {255} for white", run.train_set.images.max()
        yield "bf0ce1af: from 0 to {255}, and returns", run.train_set.images.max()
        yield "f31c5223: Dividing by {255} turns", run.train_set.images.max()
        yield "7c81501a: from near 0 to about {~220}", np.median(boot[9:15, 14:17])
        yield r"7c81501a: ${28} \times {28} = {784}$", height, width, boot.size
        yield "7c81501a: up to {60000} |", n
        yield "7c81501a: features in each | {784} |", boot.size
        yield "bf0ce1af: `(n, {28}, {28})`", height, width
        yield "bf0ce1af: `(n, {784})`, with values", boot.size
        yield "e6d78a94: The totals are {4} and {10}", *run.B.sum(axis=1)

    def figures(self, run):
        images, labels = run.train_set
        firsts = [images[labels == k][0] for k in range(10)]
        patch = [str(value) for value in images[0, 9:15, 9:17].flat]
        axes = {"image": images[0], "range": [0, 255], "xlabel": "column", "ylabel": "row"}
        return {
            "5f140c73": tiles(firsts, [f"{k}: {name}" for k, name in enumerate(NAMES)]),
            "afcca0a7": [axes, axes | {"texts": patch}],
        }
