import numpy as np
import pytest
from pytest import approx

from tests.lessons.common import EveryLesson, tiles, two_panels
from tools import lessons


class TestLesson(EveryLesson):
    number = "10"

    def test_each_patient_shows_its_symptom(self, any_seed):
        clinic = any_seed
        assert clinic.healthy[-1][1] == approx(0.8, abs=0.03)
        assert clinic.symptom_1 == approx(0.1, abs=0.005)
        assert not np.allclose(*clinic.symptom_2, atol=0.05)
        assert min(clinic.symptom_3) == approx(1.461, abs=0.001)
        assert clinic.symptom_4[-1][1] == approx(16.12, abs=0.01)
        assert clinic.symptom_5 == {0.1: 0, 10: 1}
        assert 1.5 < clinic.symptom_6[-1][0] < 1.8
        assert np.array(clinic.symptom_7)[:, 0] == approx(2.3, abs=0.2)
        assert np.array(clinic.symptom_7)[:, 1].mean() == approx(0.1, abs=0.05)
        assert clinic.symptom_8 < 0.03
        assert clinic.symptom_9[:, 0, 0] == approx(1)
        assert clinic.symptom_10 > 0.95 and clinic.honest_10 < 0.82
        assert clinic.reported > clinic.later + 0.01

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
            ("clinic_accuracy", "accuracy_1", "labels_broadcast"),
            ("clinic_softmax", "softmax_2", "wrong_axis"),
            ("clinic_floor", "loss_3", "softmax_twice"),
            ("clinic_ceiling", "loss_4", "clipped"),
            ("clinic_nan", "softmax_5", "no_shift"),
            ("clinic_gradients", "gradients_6", "divided_twice"),
            ("clinic_batch", "take_batch_7", "labels_not_shuffled"),
            ("clinic_one_hot", "one_hot_8", "off_by_one"),
            ("clinic_pixels", "signed_9", "wraps_round"),
            ("clinic_split", "split_10", "leak"),
            ("clinic_report", "report_11", "chosen_on_test"),
        ],
    )
    def test_an_unrepaired_patient_is_diagnosed(self, lesson, exercise, patient, mistake):
        assert lesson.check(exercise, lesson.namespace[patient]).mistake == mistake

    @pytest.mark.parametrize(
        ("exercise", "source"),
        [
            ("mend_accuracy", "lambda o, y: accuracy(o, y.ravel())"),
            ("mend_softmax", "softmax"),
            ("mend_floor", "lambda o, y: cross_entropy(o, y)"),
            ("mend_ceiling", "cross_entropy"),
            ("mend_nan", "lambda o: np.exp(log_softmax(o))"),
            ("mend_gradients", "lambda *given: gradients(*given)"),
            ("mend_batch", "take_batch"),
            ("mend_one_hot", "one_hot"),
        ],
    )
    def test_calling_the_finished_function_is_no_repair(self, lesson, exercise, source):
        answer = eval(source, lesson.namespace)
        assert lesson.check(exercise, answer).mistake == "borrowed"
        assert lesson.check(exercise.replace("mend", "clinic"), answer).status == "correct"

    @pytest.mark.parametrize("exercise", ["mend_floor", "clinic_floor"])
    def test_case_3_asks_only_for_its_own_bug_to_be_mended(self, lesson, exercise):
        def mended(logits, labels):
            return -np.log(lesson.softmax(logits))[np.arange(len(labels)), labels].mean()

        assert lesson.check(exercise, mended).status == "correct"

    def test_each_answer_cell_starts_as_its_patient(self, lesson):
        cells = lessons.read(self.path()).cells
        patients = "".join(c.source for c in cells if "exercise" not in c.metadata.get("tags", []))
        for number, cell in enumerate(lessons.tagged(lessons.read(self.path()), "exercise"), 1):
            function = cell.source.split("\n\n\n")[0]
            assert f"_{number}(" in function and function in patients

    def claims(self, run):
        floor = min(run.symptom_3)
        yield "We train on {} images", len(run.X)
        yield (
            "the loss falls from {}, and accuracy rises to about {~}%",
            run.healthy[0][0],
            run.healthy[-1][1],
        )
        yield "never falls below {}", floor
        yield "the number {} come from", floor
        yield r"\approx {}$.", -np.log(np.e / (np.e + 9))
        yield "caps the loss at {}", run.symptom_4[-1][1]
        yield "the last row is {}, as", run.cross_entropy([[run.symptom_4[-1][0], 0]], [1])
        yield "trains well at rate {}. Then someone tries rate {}", *run.symptom_5
        yield "overflows past {}", np.log(np.finfo(np.float32).max)
        yield "with batches of {} the real rate was {}", 100, 0.1 / 100
        yield "divides by a fixed {}", 256
        yield "The loss stays near {}", np.log(10)
        yield "a probability of {} for every class", 1 / 10
        yield "Guessing would score {}%", 1 / 10
        yield "and {} should become 0", 128
        yield "np.uint8) - {}`", 128
        yield "$0 - {}$ wraps round to {}", 128, (np.zeros(1, np.uint8) - 128)[0]
        yield (
            "With only {} images, … the first {} aside",
            len(run.fit_rows) + len(run.val_rows),
            len(run.val_rows),
        )
        yield "With {} parameters and {} images", run.W_10.size + run.b_10.size, len(run.fit_rows)
        yield "trains for {} epochs, and keeps the last {} sets", 25, len(run.candidates)
        yield "has {} images for validation and {} for testing", 100, 100
        yield "with {} different pairs", len(run.trials)
        yield (
            "about {} when the true class's logit is {} below",
            run.cross_entropy([[1000, 0]], [1]),
            1000,
        )
        yield "The softmax of `[{}, 0]`", 1000
        yield "cases {} and {} |\n\nA result", 10, 11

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
