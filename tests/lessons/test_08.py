import numpy as np
from pytest import approx

from helpers import training
from softmax_course.figures.style import percent
from tests.lessons.common import EveryLesson, fixed, tiles, values
from tests.pictures import move, panel, point, ticks, tile


class TestLesson(EveryLesson):
    number = "08"

    def expected(self, lesson, widget):
        true, said, example = values(widget).values()
        rows = np.flatnonzero((lesson.test_set.labels == true) & (lesson.predictions == said))
        count = [f"images in this cell: {lesson.counts[true, said]}"]
        matrix = panel(widget, "true class")
        assert (matrix.get_xlabel(), matrix.get_ylabel()) == ("predicted class", "true class")
        assert (matrix.images[0].get_array() == lesson.counts).all()
        across, down = widget._cell.get_center()
        marked = ticks(matrix.yaxis)[down], ticks(matrix.xaxis)[across]
        assert marked == (lesson.names[true], lesson.names[said])
        if not len(rows):
            return count
        row = sorted(rows, key=lambda i: -lesson.P[i, said])[min(example, len(rows)) - 1]
        rival = true if true != said else np.argsort(lesson.P[row])[-2]
        image = lesson.test_set.images[row]
        assert (tile(widget._image) == image).all()
        assert tile(widget._votes).ravel() == approx(lesson.votes(image, said, rival))
        gap = lesson.logits[row] - lesson.b
        p = lesson.P[row].astype(float).clip(max=1 - 1e-9)
        odds = "\n".join(f"{lesson.names[k]} {percent(p[k])}" for k in (said, rival))
        return [*count, odds, f"votes: {fixed(gap[said] - gap[rival], 1)[0]} in all"]

    def test_a_click_chooses_a_cell_and_an_image(self, lesson):
        (widget,) = lesson.live
        point(widget, 0, (9.3, 6.8))
        point(widget, 1, (28 * 2 + 3, 9))
        assert values(widget) == {"true": 7, "predicted": 9, "example": 3}

    def surest(self, lesson, true, predicted):
        """The widget's six images for a cell of the matrix, and their votes."""
        (widget,), shown = lesson.live, []
        for example in range(1, 7):
            move(widget, true=true, predicted=predicted, example=example)
            shown.append((tile(widget._image), tile(widget._votes)))
        return map(np.array, zip(*shown, strict=True))

    def test_shirts_taken_for_t_shirts_have_short_sleeves_that_vote(self, lesson):
        images, votes = self.surest(lesson, 6, 0)
        sides = [3, 4, 5, 22, 23, 24]
        assert (images[:, 4:9, sides].mean(axis=(1, 2)) > 40).all()
        assert (images[:, 15:26, sides].mean(axis=(1, 2)) < 5).all()
        assert (votes[:, 3:11, sides].sum(axis=(1, 2)) > 1).all()
        assert not votes[images == 0].any()

    def test_sneakers_taken_for_boots_vote_at_the_ankle_and_the_heel(self, lesson):
        images, votes = self.surest(lesson, 7, 9)
        sneakers = lesson.test_set.images[lesson.test_set.labels == 7]
        top, usual = ((these.max(axis=2) > 50).argmax(axis=1) for these in (images, sneakers))
        assert (top < np.median(usual)).all()
        for part in (votes[:, 5:12, 14:], votes[:, 19:24, 19:]):
            assert (np.sign(part).sum(axis=(1, 2)) > 0).all() and part.sum(axis=(1, 2)).min() > 1

    def test_the_penalty_makes_the_weights_smaller_and_smoother(self, lesson):
        options = {"lr": 0.1, "epochs": 10, "centre": True, "momentum": 0.9, "decay": True}
        free = training.train(*lesson.train_set, **options).W
        ours, theirs = (np.diff(W.reshape(28, 28, 10), axis=0) for W in (lesson.W, free))
        assert lesson.W.std() < free.std()
        assert ours.std() / lesson.W.std() < theirs.std() / free.std()

    def test_shirts_are_weak_and_the_tops_hold_most_mistakes(self, any_seed):
        per_class, counts = any_seed.per_class, any_seed.counts
        assert per_class.argmin() == 6
        assert counts[6, [0, 2, 4]] == approx(115, abs=30) and counts[6, [5, 7, 9]].sum() < 5
        assert any_seed.among_tops > 0.5
        shoes = any_seed.mistakes[[5, 7, 9]]
        assert shoes[:, [5, 7, 9]].sum() > 0.8 * shoes.sum()

    def test_the_weights_look_as_described(self, any_seed):
        tshirt, trouser, sneaker, boot = any_seed.W.T.reshape(10, 28, 28)[[0, 1, 7, 9]]
        assert abs(any_seed.W.sum(axis=1)).max() < 0.1 * abs(any_seed.W).max()  # almost 0
        assert trouser[15:, 14].mean() < -0.2 and trouser[15:, [11, 12, 16, 17]].mean() > 0
        sides = [3, 4, 5, 22, 23, 24]
        assert tshirt[4:10, sides].mean() > 0 > tshirt[14:26, sides].mean()
        sneakers = any_seed.train_set.images[any_seed.train_set.labels == 7]
        curve = sneaker[:15, :15] < -0.2
        assert curve.sum() >= 10 and (sneakers[:, :15, :15][:, curve] < 50).mean() > 0.75
        assert sneaker[8:13, 4:13].mean() < 0
        assert (boot - sneaker)[7:12, 19:27].mean() > 0 and (boot - sneaker)[
            20:23, 22:27
        ].mean() > 0

    def test_the_surest_mistakes_are_bright_and_have_another_class_s_outline(self, any_seed):
        (images, labels), worst = any_seed.test_set, any_seed.worst
        lit = images > 25
        brightness = (images * lit).sum(axis=(1, 2)) / lit.sum(axis=(1, 2))
        assert (brightness[worst] > np.median(brightness)).sum() > 5
        outlines = np.array([lit[labels == k].mean(axis=0) for k in range(10)])
        from_label, from_answer = (
            ((lit[worst] - outlines[classes[worst]]) ** 2).sum(axis=(1, 2))
            for classes in (labels, any_seed.predictions)
        )
        assert (from_answer < from_label).sum() > 5

    def test_the_votes_and_the_biases_make_the_gap_and_most_votes_cancel(self, any_seed):
        v, b, logits = any_seed.v, any_seed.b, any_seed.logits[any_seed.i]
        gap = logits[0] - logits[6]
        assert v.sum() + b[0] - b[6] == approx(gap, abs=1e-3)
        assert 0 < gap < min(v[v > 0].sum(), -v[v < 0].sum()) / 2

    def claims(self, run):
        yield "38369775: {28} by {28} picture", *run.test_set.images.shape[1:]
        yield "dbd5f1cd: each row adds up to {1000}", run.counts.sum(axis=1)
        yield (
            "939b7ae6: about {~95}% right on trousers, and under {<60}% on shirts",
            *run.per_class[[1, 6]],
        )
        yield '939b7ae6: misled by "{84}%"', run.per_class.mean()
        yield "5c99f449: in {12} of the {90} cells", len(run.tops) * (len(run.tops) - 1), 10 * 9
        yield "8ee5c3f4: When the model says {90}%", 0.9

    def figures(self, run):
        labels, said, names = run.test_set.labels, run.predictions, run.class_names()
        counts = np.array(
            [[np.sum((labels == k) & (said == c)) for c in range(10)] for k in range(10)]
        )
        recall = {names[k]: counts[k, k] / 1000 for k in np.argsort(-counts.diagonal())}
        sureness = np.where(said == labels, 0, run.P.max(axis=1))
        worst = np.argsort(-sureness)[:10]
        captions = [f"✓ {names[labels[i]]}\n✗ {names[said[i]]}" for i in worst]
        return {
            "8b22ba42": tiles(run.W.T, names),
            "4d3c6ee4": [
                {
                    "image": counts,
                    "texts": [str(count) for count in counts.flat],
                    "xlabel": "predicted class",
                    "ylabel": "true class",
                    "xticks": names,
                    "yticks": names,
                }
            ],
            "e781732a": [{"bars": recall, "xlabel": "test accuracy"}],
            "d7003030": tiles(run.test_set.images[worst], captions),
        }
