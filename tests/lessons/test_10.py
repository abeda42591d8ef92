from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from softmax_course.checker.course import by_name
from softmax_course.notebooks.cells import tags
from tests.lessons.common import EveryLesson, tiles, two_panels
from tests.running import run
from tools import lessons

# Whether each case's symptom has gone, from the lesson's variables.
GONE = {
    1: lambda c: c.symptom_1 == 1,
    2: lambda c: np.allclose(*c.symptom_2),
    3: lambda c: np.allclose(c.symptom_3, c.expected),
    4: lambda c: all(ours == approx(theirs) for _, ours, theirs in c.symptom_4),
    5: lambda c: c.symptom_5 == {0.1: 0, 10: 0},
    6: lambda c: np.allclose(c.symptom_6, c.healthy, atol=1e-3),
    7: lambda c: np.allclose(c.symptom_7, c.healthy),
    8: lambda c: c.symptom_8 == approx(c.healthy[-1][1], abs=1e-3),
    9: lambda c: (c.symptom_9[:, 0, 0] == -1).all(),
    10: lambda c: c.symptom_10 == approx(c.honest_10, abs=0.08),  # two standard errors
    11: lambda c: c.symptom_11 < c.best,
}


class TestLesson(EveryLesson):
    number = "10"

    def test_each_patient_shows_its_symptom(self, any_seed):
        clinic = any_seed
        assert clinic.healthy[-1][1] == approx(0.8, abs=0.03)
        assert [case for case, is_gone in GONE.items() if is_gone(clinic)] == []
        assert clinic.symptom_1 == approx(0.1, abs=0.005)
        assert not np.allclose(*clinic.symptom_2, atol=0.05)
        assert min(clinic.symptom_3) == approx(1.461, abs=0.001)
        assert clinic.symptom_4[-1][2] == approx(16.12, abs=0.01)
        assert clinic.symptom_5 == {0.1: 0, 10: 1}
        assert 1.5 < clinic.symptom_6[-1][0] < 1.8
        assert np.array(clinic.symptom_7)[:, 0] == approx(2.3, abs=0.2)
        assert np.array(clinic.symptom_7)[:, 1].mean() == approx(0.1, abs=0.05)
        assert clinic.symptom_8 < 0.03
        assert clinic.symptom_9[:, 0, 0] == approx(1)
        assert clinic.symptom_10 > 0.95 and clinic.honest_10 < 0.82
        assert clinic.symptom_11 > clinic.best + 0.01

    def test_with_the_solutions_every_symptom_goes(self, seed):
        notebook = lessons.read(self.path())
        blanks, solutions = (lessons.tagged(notebook, tag) for tag in ("exercise", "solution"))
        for blank, solution in zip(blanks, solutions, strict=True):
            blank.source = lessons.snippets(solution.source)[0]
        clinic = run(notebook, seed)
        assert [case for case, is_gone in GONE.items() if not is_gone(clinic)] == []
        assert clinic.symptom_11 > clinic.best - 0.03  # "a little below"

    @pytest.mark.parametrize(
        ("case", "repair"),
        [
            (3, "loss_3 = lambda o, y: cross_entropy(softmax(2 * o), y)"),
            (4, "loss_4 = lambda o, y: -np.log(softmax(o)[0, y] + 1e-12).mean()"),
            (7, "take_batch_7 = lambda X, y, order, i, n: (X[i:i + n], y[order[i:i + n]])"),
            (9, "signed_9 = lambda images: (images - 128).astype(float) / 128"),
            (11, "report_11 = lambda validation, test: validation.max()"),
        ],
    )
    def test_with_a_wrong_repair_the_symptom_stays(self, lesson, case, repair):
        cells = lessons.read(self.path()).cells
        patient = [i for i, c in enumerate(cells) if "exercise" in tags(c)][case - 1]
        names = dict(lesson.namespace)
        del names[f"symptom_{case}"]
        exec(f"{repair}\n{cells[patient + 1].source}", names)
        assert not GONE[case](SimpleNamespace(**names))

    def test_what_the_cases_say_besides(self, lesson):
        logits, y = lesson.logits, lesson.y_val
        assert lesson.loss_4(logits, y) == approx(lesson.cross_entropy(logits, y), abs=1e-3)
        cured = lesson.curve(lesson.fit(lesson.X, lesson.y, lesson.gradients_6, lr=10, epochs=1))
        assert cured[1] == approx(lesson.healthy[1], abs=1e-3)
        said = (lesson.X_val @ lesson.W_8 + lesson.b_8).argmax(axis=1)
        assert (said == (y.astype(int) - 1) % 10).mean() > 0.75  # one class too low

    @pytest.mark.parametrize(
        ("exercise", "patient", "mistake"),
        [
            ("mend_accuracy", "accuracy_1", "labels_broadcast"),
            ("mend_softmax", "softmax_2", "wrong_axis"),
            ("mend_floor", "loss_3", "softmax_twice"),
            ("mend_ceiling", "loss_4", "clipped"),
            ("mend_nan", "softmax_5", "no_shift"),
            ("mend_gradients", "gradients_6", "divided_twice"),
            ("mend_batch", "take_batch_7", "labels_not_shuffled"),
            ("mend_one_hot", "one_hot_8", "off_by_one"),
            ("mend_pixels", "signed_9", "wraps_round"),
            ("mend_split", "split_10", "leak"),
            ("mend_report", "report_11", "chosen_on_test"),
        ],
    )
    def test_an_unrepaired_patient_is_diagnosed(self, lesson, exercise, patient, mistake):
        begun = replace(by_name()[exercise], starter=None)  # or it would be "not attempted"
        assert lesson.check(begun, lesson.namespace[patient]).mistake == mistake

    @pytest.mark.parametrize(
        ("exercise", "source"),
        [
            ("mend_accuracy", "lambda o, y: accuracy(o, y.ravel())"),
            ("mend_softmax", "softmax"),
            ("mend_floor", "lambda o, y: cross_entropy(o, y)"),
            ("mend_ceiling", "cross_entropy"),
            ("mend_nan", "lambda o: np.exp(log_softmax(o))"),
            ("mend_gradients", "lambda *given: gradients(*given)"),
            ("mend_gradients", "gradients_with"),
            ("mend_batch", "take_batch"),
            ("mend_one_hot", "one_hot"),
        ],
    )
    def test_calling_the_finished_function_is_no_repair(self, lesson, exercise, source):
        answer = eval(source, lesson.namespace)
        assert lesson.check(exercise, answer).mistake == "borrowed"

    def test_case_3_asks_only_for_its_own_bug_to_be_mended(self, lesson):
        def mended(logits, labels):
            return -np.log(lesson.softmax(logits))[np.arange(len(labels)), labels].mean()

        assert lesson.check("mend_floor", mended).status == "correct"

    def claims(self, run):
        floor = min(run.symptom_3)
        yield "09aaf63a: We train on {6000} images", len(run.X)
        yield (
            "e66c6ebd: the loss falls from {2.3}, and accuracy rises to about {~80}%",
            run.healthy[0][0],
            run.healthy[-1][1],
        )
        yield "880e52c2: never gets below {1.46}", floor
        yield r"9e4aad3e: \approx {1.46}$.", -np.log(np.e / (np.e + 9))
        yield "2ec251fc: caps the loss at {16.12}", run.symptom_4[-1][2]
        yield (
            "2ec251fc: the last row is {1000}, as",
            run.cross_entropy([[run.symptom_4[-1][0], 0]], [1]),
        )
        yield "f7726c62: trains well at rate {0.1}. Then someone tries rate {10}", *run.symptom_5
        yield "3b3b0202: overflows past {88.7}", np.log(np.finfo(np.float32).max)
        yield "7c02c135: with batches of {100} the real rate was {0.001}", 100, 0.1 / 100
        yield "7c02c135: divides by a fixed {256}", 256
        yield "7187c450: the loss stays near {2.3}", np.log(10)
        yield "a6e87aa8: a probability of {0.1} for every class", 1 / 10
        yield "4e63eaac: Guessing would get {10}%", 1 / 10
        yield "2f1bec4c: and {128} should become 0", 128
        yield "55df8042: np.uint8) - {128}`", 128
        yield "9134b6ba: $0 - {128}$ wraps round to {128}", 128, (np.zeros(1, np.uint8) - 128)[0]
        yield (
            "107d5496: With only {500} images, … the first {100} aside",
            len(run.fit_rows) + len(run.val_rows),
            len(run.val_rows),
        )
        yield (
            "f15adebf: With {7850} parameters and {400} images",
            run.W_10.size + run.b_10.size,
            len(run.fit_rows),
        )
        yield (
            "2ac7e2cb: trains for {25} epochs, and keeps the last {20} sets",
            25,
            len(run.candidates),
        )
        yield (
            "2ac7e2cb: on {100} validation images and on {100} test images",
            *map(len, run.draws[0]),
        )
        yield "2ac7e2cb: we average {500} of them", len(run.reports)
        yield (
            "63186115: about {1000} when the true class's logit is {1000} below",
            run.cross_entropy([[1000, 0]], [1]),
            1000,
        )
        yield "63186115: The softmax of `[{1000}, 0]`", 1000
        yield "63186115: cases {10} and {11} | A result", 10, 11

    def figures(self, run):
        def against_healthy(patient):
            return two_panels(np.arange(9), "epoch", {"healthy": run.healthy, "patient": patient})

        right = 1 / (1 + 9 * np.exp(-run.leads))  # the true class's probability
        twice = 1 / (1 + 9 * np.exp((1 - right) / 9 - right))
        losses = {"healthy": -np.log(right), "patient": -np.log(twice)}
        wrapped = (run.fit_set.images[:5].astype(int) - 128) % 256 / 128
        return {
            "e66c6ebd": two_panels(np.arange(9), "epoch", {"": run.healthy}),
            "726c2a49": [
                {
                    "x": run.leads,
                    "curves": losses,
                    "xlabel": "lead of the true class's logit",
                    "ylabel": "loss",
                }
            ],
            "87ee8419": against_healthy(run.symptom_6),
            "4bd0ca6d": against_healthy(run.symptom_7),
            "79d057c0": tiles(wrapped, [""] * 5),
        }
