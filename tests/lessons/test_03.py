import numpy as np
from pytest import approx
from scipy import special

from tests.lessons.common import ANIMALS, EveryLesson, fixed, planes, values
from tests.pictures import assert_bars, goal, move, panel, point


class TestLesson(EveryLesson):
    number, defines = "03", ["softmax"]

    def expected(self, lesson, widget):
        now = values(widget)
        logits = np.array([now["dog"], now["cat"], now["chicken"]]) + now["shift"]
        p = special.softmax(logits / now["temperature"])
        assert np.ravel(widget._point.get_data()) == approx([p[1] + p[2] / 2, p[2] * 0.75**0.5])
        assert_bars(panel(widget, "logit + shift"), ANIMALS, logits)
        assert_bars(panel(widget, "probability"), ANIMALS, p)
        return [f"{logit:zg}" for logit in logits] + fixed(p.clip(max=1 - 1e-9), 3, 1)

    def test_the_widgets_goal(self, lesson):
        shown = move(lesson.live[0], dog=-5, cat=-5, chicken=-1, temperature=1, shift=0)
        assert float(shown[-1]) > goal(panel(lesson.live[0], "probability")) == 0.9

    def test_what_the_reader_should_have_seen(self, lesson):
        (widget,) = lesson.live

        def place(**controls):
            move(widget, **controls)
            return np.ravel(widget._point.get_data())

        start = place(dog=2, cat=1, chicken=-1, temperature=1, shift=0)
        shares = place(dog=4) / start  # the dog's corner is the origin
        assert shares[0] == approx(shares[1]) and shares[0] < 1

        before, after = move(widget, dog=2), move(widget, shift=3)
        assert before[:3] != after[:3] and before[3:] == after[3:] and place() == approx(start)

        centre = [0.5, 0.75**0.5 / 3]
        away = [np.linalg.norm(place(temperature=T) - centre) for T in (0.1, 0.5, 1, 2, 10)]
        assert (np.diff(away) < 0).all()
        for value in (-4, 2.5):
            assert place(dog=value, cat=value, chicken=value) == approx(centre)
        move(widget, dog=2, cat=1, chicken=-1, temperature=1, shift=0)

    def test_only_the_stable_softmax_ignores_a_large_shift(self, lesson):
        p = special.softmax(lesson.logits)
        assert lesson.shown["stable-rows"] == approx(np.array([p] * 3))
        assert np.array(lesson.shown["418e6a5c"]) == approx(np.array([p] * 2))
        with np.errstate(all="ignore"):
            assert np.isnan(lesson.naive_softmax(lesson.logits + [[1000], [-1000]])).all()

    def test_the_weights_are_not_unique(self, lesson):
        X, W, b, other_W = lesson.X, lesson.W, lesson.b, lesson.other_W
        P = special.softmax(X @ W + b, axis=1)
        assert (other_W != W).all() and lesson.softmax(X @ other_W + lesson.other_b) == approx(P)
        assert lesson.softmax(X @ (W - W[:, :1]) + b - b[0]) == approx(P)

    def test_the_point_goes_where_it_is_dragged(self, lesson):
        (widget,) = lesson.live
        for temperature, shift in [(1, 0), (2, 3), (0.5, -1)]:
            move(widget, temperature=temperature, shift=shift)
            shown = point(widget, 1, (0.5, 0.5), (0.45, 0.3 * 0.75**0.5))
            assert [float(p) for p in shown[3:]] == approx([0.4, 0.3, 0.3], abs=0.005)
        assert len(set(point(widget, 1, (0.5, 0.75**0.5 / 3))[:3])) == 1  # the centre
        assert point(widget, 0, (1, 0), (2.4, 3.02))[1] == "3" and values(widget)["cat"] == 4
        move(widget, temperature=1, shift=0)

    def test_temperature_runs_from_argmax_to_even(self, lesson):
        P = np.column_stack([lesson.dog, lesson.cat, lesson.chicken])
        assert P[0] == approx([1, 0, 0], abs=0.01) and P[-1] == approx(1 / 3, abs=0.02)
        assert (P.argmax(axis=1) == 0).all()

    def test_two_classes_give_the_sigmoid(self, lesson):
        assert lesson.softmax(lesson.pairs)[:, 1] == approx(special.expit(lesson.z))

    def claims(self, run):
        lowest = np.array([-1, -2, -5])
        p, row = special.softmax(run.logits), [0.26, 0.94, 0.12]
        yield "6dd70458: scores dog {2}, cat {1} and chicken {−1}", *run.logits
        yield "f26dc20c: The row $[{0.26}, {0.94}, {0.12}]$ … adds up to {1.32}", *row, sum(row)
        yield "a079792c: The sum is ${-8}$", lowest.sum()
        yield "f8b2f81b: The sum is ${-8}$", lowest.sum()
        yield "f26dc20c: our scores $[{2}, {1}, {-1}]$", *run.logits
        yield "c8a3be11: `logits` still $[{2}, {1}, {-1}]$", *run.logits
        yield (
            "f8b2f81b: The result is $[{0.125}, {0.25}, {0.625}]$",
            *(lowest / lowest.sum()),
        )
        yield (
            "f26dc20c: a probability of ${-0.5}$. Scores",
            (run.logits / run.logits.sum())[2],
        )
        yield (
            "7ad5002c: add up to {10.475}, and the cat's share of that is {26}%",
            np.exp(run.logits).sum(),
            p[1],
        )
        yield r"216fe5bc: $e \approx {2.72}$ times", np.e
        yield r"216fe5bc: ${0.705} / {0.259} \approx {2.72}$", p[0], p[1], p[0] / p[1]
        yield "c8a3be11: naive_softmax(logits + {1000})", 1000
        yield r"b43b6c93: about ${1.8} \times 10^{{308}}$", np.finfo(float).max / 1e308, 308
        yield r"edeea528: about ${1.8} \times 10^{{308}}$", np.finfo(float).max / 1e308, 308
        yield (
            "edeea528: $e^{{1002}}$ is about $10^{{435}}$",
            run.logits[0] + 1000,
            1002 * np.log10(np.e),
        )
        yield "large_logits: cannot hold exp({1000})", 1000
        yield "large_logits: work out exp({1002})", run.logits[0] + 1000
        yield "large_logits: {1002}, {1001} and {999} look nearly equal", *(run.logits + 1000)
        yield "2027d807: far above {89}", run.limits[1]
        yield "f36b2472: Adding or subtracting {1000} changes", 1000
        yield "2027d807: Our shift of {1000}", 1000
        yield "2027d807: near ${-1000}$", -1000
        yield "a0882b3d: near ${-1000}$", -1000
        yield "a0882b3d: one row may be near {1000} and", 1000
        yield "f36b2472: a probability of at least {>0.9}", special.softmax([-5, -5, -1])[2]
        yield "9090c257: The model says {26}% cat", p[1]

    def figures(self, run):
        by_temperature = special.softmax(run.logits / run.T[:, None], axis=1).T
        sigmoid, logits = special.expit(run.z), lambda X: X @ run.W + run.b
        return {
            "11b373bd": [
                {
                    "x": run.o,
                    "curves": {"": np.exp(run.o)},
                    "xlabel": "score",
                    "ylabel": "exp(score)",
                }
            ],
            "d0088c62": [
                {
                    "x": run.T,
                    "curves": dict(zip(ANIMALS, by_temperature, strict=True)),
                    "scales": ["log", "linear"],
                    "xlabel": "temperature T (log scale)",
                    "ylabel": "probability",
                }
            ],
            "79696da6": planes(
                run.X, run.labels, {"largest logit": logits, "largest probability": logits}
            ),
            "eb0c9d27": [
                {
                    "x": run.z,
                    "curves": {"": sigmoid},
                    "xlabel": "gap z between the two logits",
                    "ylabel": "probability of class 1",
                }
            ],
        }
