import numpy as np
from pytest import approx, raises
from scipy import ndimage, special

from helpers import training, widgets
from softmax_course.figures.style import percent
from tests.lessons.common import EveryLesson, tiles, values
from tests.pictures import assert_bars, goal, move, panel, point, texts, tile


class TestLesson(EveryLesson):
    number = "09"

    def expected(self, lesson, widget):
        row, slide, noise, invert = map(values(widget).get, ["image", "slide", "noise", "invert"])
        image = lesson.test_set.images[[row]]
        seen = ndimage.shift(image, (0, 0, slide), order=0)
        seen = lesson.distort(seen, 0, noise) if noise else seen
        p = special.softmax(
            training.predict_logits(~seen if invert else seen, lesson.model.W, lesson.model.b)
        )
        names = lesson.class_names()
        assert_bars(panel(widget, "probability"), names, p)
        assert (tile(widget._before) == image[0]).all()
        assert (tile(widget._after) == (~seen if invert else seen)[0]).all()
        return [
            f"label: {names[lesson.test_set.labels[row]]}",
            f"{names[p.argmax()]}  {percent(min(float(p.max()), 1 - 1e-9), 0)}",
        ]

    def test_the_widget_opens_on_any_image_that_its_slider_has(self, lesson, monkeypatch):
        monkeypatch.setattr("softmax_course.figures.kernel.OPEN", {})  # the lesson's stays open
        arguments = lesson.predict, lesson.distort, lesson.test_set
        widget = widgets.Distortion(*arguments, image=19)
        assert values(widget)["image"] == 19
        assert (tile(widget._before) == lesson.test_set.images[19]).all()
        for image in (-1, 20, 2.5, "2"):
            with raises(ValueError, match="from 0 to 19"):
                widgets.Distortion(*arguments, image=image)

    def test_the_trousers_survive_a_slide_of_one(self, lesson):
        answers = [
            move(lesson.live[0], image=2, slide=k)[-1].split("  ") for k in (-2, -1, 1, 2, 4)
        ]
        assert [name == "Trouser" for name, _ in answers] == [False, True, True, False, False]
        assert answers[-1][0] == "Ankle boot" and int(answers[-1][1].strip(">%")) > 90
        assert goal(panel(lesson.live[0], "probability"), axis=0) == 0.9

    def test_a_stroke_down_the_gap_makes_a_dress(self, lesson):
        widget, original = lesson.live[0], lesson.test_set.images[2].copy()
        move(widget, image=2, slide=0)
        for column, answer in [(14, "Dress"), (2, "Trouser")]:
            assert point(widget, 0, (column, 11), (column, 27))[-1].startswith(answer)
            assert (tile(widget._before)[11:, column] == 255).all()
            widget.controls["clean"].click()
            assert (tile(widget._before) == original).all()
        move(widget, slide=3, invert=True, brush=1)
        point(widget, 1, (5, 4))  # the paint appears under the pointer, in its own colour
        assert tile(widget._after)[4, 5] == 0 and (lesson.test_set.images[2] == original).all()

    def test_the_stand_in_is_recognised_and_called_a_stand_in(self, lesson):
        shown = texts(lesson.live[1])
        assert "stand-in" in shown[0] and shown[-1].startswith("Trouser")

    def test_calibrated_on_test_images(self, any_seed):
        assert any_seed.test_error < 0.018
        assert any_seed.right[any_seed.sure].mean() > 0.9
        assert any_seed.right[any_seed.near_90].mean() == approx(0.91, abs=0.025)

    def test_the_penalty_makes_it_underconfident(self, any_seed):
        accuracy, confidence, error = any_seed.with_l2
        assert accuracy == approx(any_seed.without_l2[0], abs=0.006)
        assert confidence < accuracy - 0.015 and error > 1.5 * any_seed.without_l2[2]
        assert any_seed.penalised.W.std() < any_seed.model.W.std()

    def test_confidently_wrong_away_from_them(self, any_seed):
        plain, _, two, three, noisy, inverted = any_seed.outcomes.values()
        assert three[0] < plain[0] / 2 and three[1] > two[1] > 0.6 and noisy[0] > two[0]
        changed = list(any_seed.outcomes.values())[1:]
        assert all(confidence > accuracy + 0.01 for accuracy, confidence, _ in changed)
        assert min(changed) == inverted
        assert inverted[0] < 0.1 and inverted[1] > 0.95
        assert any_seed.answers.argmax() == 8 and any_seed.answers.max() > 9000
        assert any_seed.model.W.sum(axis=0).argmax() == 8
        assert (any_seed.P_inverted.max(axis=1) > 14 / 15).mean() > 0.5  # the last bin

    def test_the_new_biases_are_bayes_rule(self, lesson):
        shares = np.bincount(lesson.test_set.labels[lesson.shop]) / len(lesson.shop)
        weighted = lesson.P_old * shares / 0.1
        assert shares[6] == approx(0.5, abs=0.001)
        assert lesson.P_new == approx(weighted / weighted.sum(axis=1, keepdims=True), abs=1e-4)

    def test_they_help_in_the_shop_and_harm_on_the_whole_test_set(self, any_seed):
        before, after, whole = any_seed.results.values()
        assert after[2] / before[2] == approx(0.5, abs=0.15)
        assert whole[0] < any_seed.without_l2[0] - 0.03
        old, new = any_seed.P_old.argmax(axis=1), any_seed.P_new.argmax(axis=1)
        assert set(new[new != old]) == {6}
        assert np.median(any_seed.confidence[new != old]) < 0.7  # "the doubtful cases"
        assert np.bincount(any_seed.test_set.labels, any_seed.right).argmin() == 6

    def claims(self, run):
        slid = run.predict(run.distort(run.test_set.images[[2]], slide=4))[0]
        prepared = run.photos.to_fashion(run.stand_in)
        yield "99274037: the model says {90}%", 0.9
        yield "4182da84: a {90}% claim … claim about {90}%", 0.9, 0.9
        yield "a9dace61: its {90}% claims", 0.9
        yield "b721466f: never below {0.1}", 1 / 10
        blind = np.full(10_000, 0.1), run.test_set.labels == 0
        ((_, claimed, achieved),) = run.binned(*blind)
        assert run.calibration_error(*blind) == approx(0)
        yield "a7ad8a53: a probability of {0.1}, and breaks", claimed
        yield "a7ad8a53: **(b)** {0.1}.", claimed
        yield "a7ad8a53: **(c)** {0.9}, nearly", 1 - achieved
        yield "797fa0b3: are both {0.1}, so", [claimed, achieved]
        yield "blind_model: It claims {10}% and is right {10}% of", claimed, achieved
        yield "blind_model: {0.1} is its confidence", claimed
        yield "blind_model: {0.9} is how often it is wrong", 1 - achieved
        near = run.confidence[run.near_90]
        yield "3f0d4e57: between {85}% and {95}%", near.min(), near.max()
        yield "e767488f: into {15} equal **bins**", 15
        yield "5f4a0d55: grows to about {0.02}.", run.with_l2[2]
        yield "31a854b0: We invert all {10000} test images", len(run.test_set.labels)
        yield "dc559d33: a wrong answer with over {>90}% confidence", slid.max()
        yield "96614951: answers ankle boot, at about {~99}%", slid[9]
        shop, (before, after, _) = run.test_set.labels[run.shop], run.results.values()
        yield "3ae77b00: It was {0.1} for every class", np.bincount(run.train_set.labels) / 60_000
        yield (
            "3ae77b00: all {1000} shirts and {111} of each other class",
            (shop == 6).sum(),
            np.delete(np.bincount(shop), 6),
        )
        yield "55c4ba0b: falls to about {~72}% … up to about {~84}%", before[0], after[0]
        yield "inverted: The model sees {784} numbers", prepared.size
        yield "55c4ba0b: {28} by {28}", *prepared.shape
        yield "55c4ba0b: tried {120} home photos", 120

    def figures(self, run):
        def diagram(images):
            P = run.predict(images)
            sure, right = P.max(axis=1), P.argmax(axis=1) == run.test_set.labels
            bins = np.minimum(np.floor(sure * 15), 14)
            rows = [
                ((m := bins == k).sum(), sure[m].mean(), right[m].mean()) for k in np.unique(bins)
            ]
            counts, claimed, achieved = np.transpose(rows)
            stems = np.array(
                [[(x, 0), (x, count)] for x, count in zip(claimed, counts, strict=True)]
            )
            across = {"xlabel": "mean confidence in the bin"}
            points = [np.array([[0, 0], [1, 1]]), np.column_stack([claimed, achieved])]
            return [
                across | {"points": points, "ylabel": "accuracy in the bin"},
                across | {"segments": [stems], "ylabel": "predictions in the bin"},
            ]

        images = run.test_set.images
        slid = {f"slid by {k}": ndimage.shift(images[1], (0, k), order=0) for k in (1, 2, 3)}
        noisy = run.distort(images[[1]], noise=80)
        changed = {"unchanged": images[1], **slid, "noisy": noisy, "inverted": 255 - images[1]}
        return {
            "a012cd10": diagram(images),
            "d1798e58": tiles(changed.values(), changed),
            "b203e700": diagram(255 - images),
        }
