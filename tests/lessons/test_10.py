import numpy as np
import pytest
from pytest import approx

from tests.lessons.common import EveryLesson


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
        assert np.mean(clinic.reported) > np.mean(clinic.later) + 0.01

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
