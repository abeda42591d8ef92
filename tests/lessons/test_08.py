import numpy as np
from pytest import approx

from tests.lessons.common import EveryLesson, values


class TestLesson(EveryLesson):
    number = "08"

    def expected(self, lesson, widget):
        true, said, example = values(widget).values()
        rows = np.flatnonzero((lesson.test_set.labels == true) & (lesson.predictions == said))
        count = [f"images in this cell: {lesson.counts[true, said]}"]
        if not len(rows):
            return count
        row = sorted(rows, key=lambda i: -lesson.P[i, said])[min(example, len(rows)) - 1]
        rival = true if true != said else np.argsort(lesson.P[row])[-2]
        gap = lesson.logits[row] - lesson.b
        odds = "\n".join(f"{lesson.names[k]} {lesson.P[row, k]:.1%}" for k in (said, rival))
        return [*count, odds, f"votes: {gap[said] - gap[rival]:.1f} in all"]

    def test_shirts_are_weak_and_the_tops_hold_most_mistakes(self, any_seed):
        per_class, counts = any_seed.per_class, any_seed.counts
        assert per_class.mean() == approx(0.84, abs=0.005)
        assert (
            per_class.argmin() == 6
            and per_class[6] < 0.6
            and per_class[1] == approx(0.95, abs=0.01)
        )
        assert counts[6, [0, 2, 4]] == approx(115, abs=30) and counts[6, [5, 7, 9]].sum() < 5
        assert any_seed.among_tops > 0.5

    def test_the_weights_look_as_described(self, any_seed):
        tshirt, trouser, sneaker, boot = any_seed.W.T.reshape(10, 28, 28)[[0, 1, 7, 9]]
        assert trouser[15:, 14].mean() < -0.2 and trouser[15:, [11, 12, 16, 17]].mean() > 0
        sides = [3, 4, 5, 22, 23, 24]
        assert tshirt[4:10, sides].mean() > 0 > tshirt[14:26, sides].mean()
        assert sneaker[8:13, 4:13].mean() < 0
        assert (boot - sneaker)[7:12, 19:27].mean() > 0 and (boot - sneaker)[
            20:23, 22:27
        ].mean() > 0
