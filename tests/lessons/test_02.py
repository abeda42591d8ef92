from functools import cache

import numpy as np
from pytest import approx

from tests.lessons.common import ANIMALS, EveryLesson, fixed, tiles, values
from tests.pictures import assert_bars, move, panel, point
from tests.running import run
from tools import lessons


@cache
def least_squares():
    """Lesson 01's accuracy with one-hot codes."""
    return run(lessons.read(lessons.ENGLISH[1])).one_hot_accuracy


class TestLesson(EveryLesson):
    number = "02"

    def expected(self, lesson, widget):
        now = values(widget)
        x, W, b = np.array([now[f"x{j}"] for j in range(4)]), lesson.W.copy(), lesson.b.copy()
        W[:, now["animal"]], b[now["animal"]] = [now[f"w{j}"] for j in range(4)], now["w4"]
        assert_bars(panel(widget, "score"), ANIMALS, x @ W + b)
        assert np.ravel(widget._image.get_array().data) == approx(x)
        assert np.ravel(widget._grid.get_array().data) == approx(np.append(x[:, None] * W, b))
        products = [f"{x[j]:g} × {W[j, k]:g}\n= {x[j] * W[j, k]:zg}" for j, k in np.ndindex(4, 3)]
        return [*products, *(f"{bias:zg}" for bias in b), *fixed((x @ W + b).round(9), 2, 5)]

    def test_the_widgets_goals(self, lesson):
        (widget,) = lesson.live
        assert move(widget, x0=0, x1=0, x2=0, x3=0)[-1] == "winner: chicken"
        assert move(widget, x0=0.9, x1=0.1, x2=0.8, x3=1)[-1] == "winner: chicken"
        assert move(widget, animal=1, w2=1)[-1] == "winner: cat"
        assert move(widget, x3=0.2)[-1] == "winner: cat"  # and from the first picture too
        pixels = [values(widget)[f"x{j}"] for j in range(4)]
        for j, place in enumerate([(0, 0), (1, 0), (0, 1), (1, 1)]):
            point(widget, 0, place)
            pixels[j] = float(pixels[j] < 0.5)
            assert [values(widget)[f"x{j}"] for j in range(4)] == pixels
        assert lesson.W[2, 1] == -1  # the widget edits a copy

    def test_the_chickens_best_pixel(self, lesson):
        lead = lesson.W[:, 2] - lesson.W[:, :2].max(axis=1)
        assert lead.argmax() == 3

    def test_the_four_pictures_get_the_answers_that_the_prose_names(self, lesson):
        for scores in (lesson.O, lesson.O + 100, lesson.O * 0.001):
            assert [ANIMALS[k] for k in scores.argmax(axis=1)] == ["dog", "cat", "chicken", "cat"]
        assert lesson.class_scores(lesson.x, lesson.W, lesson.b) == approx(lesson.O[0])
        assert (lesson.O[[0, -1]] > 0).tolist() == [[True, True, False], [False] * 3]

    def test_the_boundaries_are_as_the_prose_describes_them(self, lesson):
        (w, equal), (same_w, lower), (other_w, also_equal) = lesson.pairs
        assert w == same_w != other_w and lower < equal == also_equal == 0

    def test_the_nearest_average_is_a_linear_model(self, lesson):
        means = lesson.averages.reshape(10, 784) / 255
        distances = ((lesson.X_val[:200, None] - means) ** 2).sum(axis=2)
        assert (distances.argmin(axis=1) == lesson.scores[:200].argmax(axis=1)).all()

    def claims(self, run):
        x, W, b = run.x, run.W, run.b
        yield "d17a3b59: With {784} pixels and ten classes", len(run.W_average)
        yield "6e3cc4b8: $x = [{0.9}, {0.1}, {0.8}, {0.2}]$", *x
        yield "6e3cc4b8: the weights ${1}, {-1}, {1.5}, {-1}$ and the bias ${0}$", *W[:, 0], b[0]
        yield (
            r"6e3cc4b8: {0.9} \times {1} + {0.1} \times ({-1}) + "
            r"{0.8} \times {1.5} + {0.2} \times ({-1}) + {0} = {1.8}$$",
            *np.column_stack([x, W[:, 0]]).flat,
            b[0],
            run.O[0, 0],
        )
        yield "458c5a41: | {0.9} | {1} | {2} | {-1} |", x[0], *W[0]
        yield "458c5a41: | {0.1} | {-1} | {1} | {-2} |", x[1], *W[1]
        yield "458c5a41: | {0.8} | {1.5} | {-1} | {-1} |", x[2], *W[2]
        yield "458c5a41: | {0.2} | {-1} | {0} | {3} |", x[3], *W[3]
        yield "458c5a41: | bias | | {0} | {−0.5} | {0.5} |", *b
        yield r"874c6720: The first product is ${0.9} \times ({-1})$", x[0], W[0, 2]
        yield "50ca4f8d: The products are ${-0.9}$, ${-0.2}$, ${-0.8}$ and ${0.6}$", *(x * W[:, 2])
        yield (
            "50ca4f8d: add up to ${-1.3}$, and the bias brings that to ${-0.8}$",
            x @ W[:, 2],
            run.O[0, 2],
        )
        yield "9f241f99: for {28} by {28} images", *run.averages.shape[1:]
        yield "ef253adf: with $d = {784}$ and $K = {10}$", *run.W_average.shape
        yield "302cc19a: with $d = {784}$", len(run.W_average)
        yield (
            "49ac9fda: {7840} weights and {10} biases, {7850} in all",
            run.W_average.size,
            10,
            run.W_average.size + 10,
        )
        yield "parameter_count: {784} × {10} weights", *run.W_average.shape
        yield (
            "9cbee156: About {69}%, where least squares reached {82}%",
            run.average_accuracy,
            least_squares(),
        )
        yield "cf11913d: a score of {40} for *coat*", 40
        yield "dbf76441: might score {<41}. Only", 40
        yield "9202ff2c: add {100} to every bias?", 100
        yield "score_meaning: Add {100} to every bias and every score grows by {100}", 100, 100

    def figures(self, run):
        inputs = [f"x{j} = {value:g}" for j, value in zip("₀₁₂₃", run.x, strict=True)]
        outputs = [
            text
            for k, name, o, b in zip("₀₁₂", ANIMALS, run.O[0], run.b, strict=True)
            for text in (f"o{k}", f"{name}: score {o:.1f}\n(bias {b:.1f})")
        ]
        images, labels = run.fit_set
        averages = [images[labels == k].mean(axis=0) for k in range(10)]
        return {
            "c7d94472": [{"texts": inputs + outputs}],
            "d12429d4": [
                {"title": title, "xlabel": "feature x₀", "texts": ["class 0", "class 1"]}
                for title in (
                    "w = [2, 1]\nb₁ − b₀ = 0",
                    "w = [2, 1]\nb₁ − b₀ = −3",
                    "w = [−1, 2]\nb₁ − b₀ = 0",
                )
            ],
            "3c97c806": tiles(averages, run.class_names()),
        }
