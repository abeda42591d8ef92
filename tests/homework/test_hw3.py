from functools import cache
from unittest.mock import patch

import numpy as np
import pytest
from scipy import optimize, special

from helpers.datasets import PENGUINS, load_table
from helpers.exercises import check
from helpers.training import evaluate
from softmax_course.checker.course import by_name
from tests.homework.common import EverySet, verdict
from tests.running import run as run_notebook
from tools import lessons


def precision(damaged, good):
    return 0.8 * damaged / (0.8 * damaged + 0.1 * good)


def settled(strength):
    """The lowest point over both weights, with no appeal to their symmetry."""

    def objective(W):
        log_p = special.log_softmax(np.outer([-1, 1], W), axis=1)
        return -np.diag(log_p).mean() + strength / 2 * (W**2).sum()

    return optimize.minimize(objective, [0.3, 0.1], tol=1e-9).x


@cache
def project_on_sex():
    """The project on another target, as far as its result."""
    project = lessons.read(lessons.PROJECT)
    lessons.tagged(project, "parameters")[0].source += '\nTARGET = "sex"'
    needed = {"imports", "your-data", "load", "prepare", "search", "score"}
    project.cells = [cell for cell in project.cells if cell.id in needed]
    return run_notebook(project)


class TestSet(EverySet):
    name = "hw3"

    def claims(self, run):
        yield "13b76677: on only {300} images", 300
        yield "75c860f6: the best $T$ is about {2}.", run.T
        right = run.accuracy(run.test_logits, run.test_set.labels)
        yield "75c860f6: to within {<2} points", 100 * abs(run.P.max(axis=1).mean() - right)

        yield "60aba8de: a recall of {80}%. It also raises a false alarm on {10}%", 0.8, 0.1
        yield "rare_precision: you took {10}% of all", 0.1
        yield "60aba8de: in which {4}% of the garments", 40 / 1000
        yield "a3cf553f: Take {1000} garments", 40 + 960
        yield "a3cf553f: raise {400} alarms and the good ones {50}, so", 0.8 * 500, 0.1 * 500
        yield "a3cf553f: so the precision is {0.89}.", precision(500, 500)
        yield "a3cf553f: the {40} damaged ones raise {32} alarms", 0.04 * 1000, 0.8 * 40
        yield (
            "a3cf553f: the {960} good ones raise {96}, so it is {0.25}.",
            960,
            0.1 * 960,
            precision(40, 960),
        )

        strength = by_name()["settled_weight"].right[1]
        yield "f8073631: a probability of exactly {0.8}.", special.softmax(settled(strength))[1]
        yield r"0c7c02fb: so $w \approx {0.69}$", settled(strength)[1]
        yield r"0c7c02fb: / w \approx {0.29}$", strength

        with patch.dict(run.namespace, my_prepare=by_name()["find_the_leaks"].starter):
            yield (
                "de6eb969: accuracy is over {>80}% on",
                np.mean([run.score_on_noise(seed) for seed in range(20)]),
            )
        yield "fb9acefe: Among {2000} columns", 2000
        yield "fb9acefe: on noise is about {~50}%", run.on_noise

        report = project_on_sex()
        counts, rows = report.counts, len(report.test)
        yield "2c53b7d4: at least {>100} rows", len(report.X)
        yield "2c53b7d4: at most {<300} words", len(self.model_report().split())
        yield (
            "d5ae5076: left out {11} birds",
            len(load_table(PENGUINS, "species").labels) - len(report.X),
        )
        yield "d5ae5076: leaves {165} females and {168} males", *np.bincount(report.labels)
        sizes = len(report.training), len(report.validation), rows
        yield "d5ae5076: gave {199} rows for training, {67} for validation and {67} for", *sizes
        yield "d5ae5076: a rate of {3} from", report.best["learning rate"]
        yield "d5ae5076: {100} epochs from", report.best["epochs"]
        yield (
            "d5ae5076: gets {63} of the {67} test birds right. That is {94}%",
            counts.trace(),
            rows,
            report.accuracy,
        )
        yield "d5ae5076: a {95}% interval from {85}% to {98}%", 0.95, report.low, report.high
        yield 'd5ae5076: answering "male" gets {51}%', counts[1].sum() / rows
        shares = counts[0, 0] / counts[0].sum(), counts[0, 0] / counts[:, 0].sum()
        yield "d5ae5076: their recall is {91}%, and their precision {97}%", *shares
        yield "d5ae5076: {3} mistakes for females against {1} for males", counts[0, 1], counts[1, 0]

    def model_report(self):
        return lessons.tagged(lessons.read(self.path()), "solution")[-1].source.partition("|")[0]

    def test_the_rest_of_the_model_report(self):
        report = project_on_sex()
        assert report.class_names == ["female", "male"]
        assert report.labels[report.training].mean() > 0.5
        assert [len(tried) for tried in report.choices.values()] == [6, 4, 4]
        assert report.best["penalty"] == min(report.choices["penalty"])
        largest = np.ptp(report.model.W, axis=1).argsort()[-2:]
        assert report.data.feature_names.index("body_mass_g") in largest
        years = report.X[:, report.data.feature_names.index("year")]
        assert [len(set(years[p])) for p in (report.training, report.validation, report.test)] == [
            3
        ] * 3

    def test_the_first_model_overfits_and_is_overconfident(self, solved):
        (images, labels), fitted = solved.fit_set, solved.overfitted
        assert evaluate(images[:300], labels[:300], fitted.W, fitted.b)[1] == 1
        confidence = special.softmax(solved.val_logits, axis=1).max(axis=1).mean()
        assert confidence > solved.accuracy(solved.val_logits, solved.val_set.labels) + 0.1

    def test_the_answers_on_paper_agree_with_a_computation(self):
        assert check("rare_precision", [precision(1, 1), precision(4, 96)]).status == "correct"
        strength = optimize.brentq(lambda s: special.softmax(settled(s))[1] - 0.8, 0.01, 1)
        assert check("settled_weight", [settled(strength)[1], strength]).status == "correct"

    def test_no_test_row_can_change_the_mended_training_rows(self, solved):
        X, labels, training, keep = by_name()["find_the_leaks"].cases[-1].arguments
        seen = np.isin(np.arange(len(X)), training)
        other = np.where(seen[:, None], X, 9 * X), np.where(seen, labels, 1 - labels)
        before, after = (solved.my_prepare(*t, training, keep)[seen] for t in [(X, labels), other])
        assert np.array_equal(before, after)

    def test_the_small_leak_hardly_shows_in_the_score(self, solved):
        mistakes = by_name()["find_the_leaks"].mistakes
        small = next(mistake.example for mistake in mistakes if mistake.id == "features_leak")
        with patch.dict(solved.namespace, my_prepare=small):
            score = np.mean([solved.score_on_noise(seed) for seed in range(20)])
        assert abs(score - solved.on_noise) < 0.03

    def test_a_threshold_found_among_all_the_scores_is_right(self, solved):
        source = (
            "def mine(s, y, wanted):\n"
            "    t = max(t for t in s if (s[y == 1] >= t).mean() >= wanted)\n"
            "    return [t, y[s >= t].mean()]"
        )
        assert verdict(solved, "alarm_threshold", source) == "correct"

    @pytest.mark.parametrize(
        ("name", "old", "new", "expected"),
        [
            ("temperature_scaling", "val_logits / T", "val_logits", "first_temperature"),
            ("temperature_scaling", "new_logits / T", "new_logits", "not_applied"),
            ("early_stopping", "== patience", "> patience", "stops_late"),
            ("early_stopping", "loss < losses", "loss <= losses", "tie_improves"),
            ("early_stopping", "best, epoch\n", "best, best + patience\n", "past_the_end"),
            ("alarm_threshold", "[::-1]", "", "lowest_threshold"),
            ("find_the_leaks", "X[training].std", "X.std", "features_leak"),
            ("find_the_leaks", "X[training].mean", "X.mean", "features_leak"),
            ("find_the_leaks", "Z[training], labels[training]", "Z, labels", "labels_leak"),
            ("find_the_leaks", "np.argsort(-gaps)", "np.argsort(gaps)[::-1]", "correct"),
        ],
    )
    def test_edited_solutions(self, solved, name, old, new, expected):
        assert self.edited(solved, name, old, new) == expected
