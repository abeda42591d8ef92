import re
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, special, stats

from tests.lessons.common import EveryLesson, final_scores, two_panels, values
from tests.pictures import assert_runs
from tests.running import run_on
from tools import lessons


def three_epochs(run, lr):
    """What the widget shows at this rate."""
    model = run.fit(run.Z[run.training], run.labels[run.training], lr, epochs=3)
    return run.validate(model.W, model.b)


class TestLesson(EveryLesson):
    number = "12"

    def expected(self, lesson, widget):
        options = {name: values(widget)[name] for name in ("lr", "batch_size", "epochs")}
        model = lesson.fit(lesson.Z[lesson.training], lesson.labels[lesson.training], **options)
        scores = lesson.validate(model.W, model.b)
        assert_runs(widget, [(options["epochs"], *scores)])
        return ["rate {:g}, batch {}, {} ep.:  ".format(*options.values()) + final_scores(*scores)]

    def test_categories_need_one_hot_features(self, any_seed):
        run = any_seed
        assert run.rain_accuracy(run.town[:, None] * 1.0) == approx(2 / 3)
        assert run.rain_accuracy(np.eye(3)[run.town]) == 1
        columns = [name.partition("=")[0] for name in run.feature_names]
        assert (columns.count("island"), columns.count("sex")) == (3, 2)

    def test_no_id_repeats_and_the_best_rate_is_the_last_one_tried(self, any_seed):
        assert any_seed.data.groups is None and any_seed.best_lr == any_seed.rates[-1]

    def test_the_last_fifth_holds_every_chinstrap(self, lesson):
        k = lesson.class_names.index("Chinstrap")
        assert lesson.class_counts(lesson.first)[k] == 0
        assert lesson.class_counts(lesson.last)[k] > 0.95 * len(lesson.last)

    def test_the_baseline(self, any_seed):
        run = any_seed
        assert run.baseline[0] == approx(stats.entropy(run.shares), abs=0.01)
        assert run.balanced_accuracy(run.labels[run.test], run.answers["baseline"]) == 1 / 3

    def test_a_gap_in_words_counts_once_for_each_feature(self, lesson):
        gaps = pd.read_csv(lesson.PENGUINS).isna().sum()
        columns = [name.partition("=")[0] for name in lesson.feature_names]
        assert np.isnan(lesson.X).sum() == gaps[columns].sum() > gaps.sum()

    def test_the_preparation_uses_the_training_rows_alone(self, any_seed):
        run = any_seed
        assert np.isnan(run.dW).all() and np.isfinite(run.Z).all()
        gap = np.full(run.d, np.nan)
        assert run.fill(run.X[run.training], gap) == approx(np.nanmean(run.X[run.training], axis=0))
        assert run.Z[run.training].mean(axis=0) == approx(0, abs=1e-9)
        assert run.Z[run.training].std(axis=0) == approx(1)
        P = run.predictor.probabilities(run.PENGUINS)
        assert (P[run.test].argmax(axis=1) == run.predicted).all()

    def test_a_very_low_rate_leaves_the_loss_where_it_starts(self, any_seed):
        assert three_epochs(any_seed, 0.001)[0] == approx(np.log(3), abs=0.05)

    def test_only_the_spoiled_copy_overfits(self, any_seed):
        run = any_seed
        for part in run.curves.values():
            assert part[-1][0] < part[0][0] / 5
        assert run.spoiled_curves["training"][-1, 1] > 0.95
        loss = run.spoiled_curves["validation"][:, 0]
        assert loss[-1] > max(2 * loss[0], run.baseline[0]) and run.lengths[loss.argmin()] <= 3

    def test_either_remedy_more_than_halves_the_spoiled_loss(self, any_seed):
        longest, penalised, stopped = any_seed.remedies.values()
        assert stopped <= penalised < longest / 2

    def test_the_folds_share_out_every_class_and_hold_no_test_row(self, any_seed):
        run = any_seed
        assert sorted(np.concatenate(run.folds)) == sorted({*range(run.n)} - {*run.test})
        assert np.ptp([run.class_counts(fold) for fold in run.folds], axis=0).max() <= 1

    def test_a_held_out_row_cannot_change_the_model_that_it_tests(self, lesson):
        fold, X = lesson.folds[0], lesson.X.copy()
        X[fold[0]] *= 9
        with patch.dict(lesson.namespace, evaluate=lambda X, labels, W, b: [W]):
            weights = lesson.held_out_loss(fold, 0)
            with patch.dict(lesson.namespace, X=X):
                assert np.array_equal(weights, lesson.held_out_loss(fold, 0))

    def test_the_folds_differ_but_agree_that_a_strong_penalty_does_harm(self, any_seed):
        free, *_, strongest = any_seed.losses
        assert free.max() > 2 * free.min() and (strongest > free).all()

    def test_the_new_penguin(self, any_seed):
        run = any_seed
        row = np.array([0, 1, 0, 42, 18.5, 195, 3800, np.nan, np.nan, 2009])
        logits = run.prepare(run.X[run.training], row) @ run.final.W + run.final.b
        assert run.p == approx(special.softmax(logits))
        longer = run.penguin | {"bill_length_mm": 46}
        assert run.predictor.predict([run.penguin, longer]) == ["Adelie", "Chinstrap"]
        with pytest.raises(ValueError, match="Draem"):
            run.predictor.predict([run.penguin | {"island": "Draem"}])

    def test_a_new_prior_reweights_the_probabilities(self, any_seed):
        run = any_seed
        wanted, (p,) = run.p * run.prior / run.shares, run.in_colony.probabilities([run.penguin])
        assert p == approx(wanted / wanted.sum())
        assert run.class_names[1] == "Chinstrap" and run.prior[1] == 0.9 and p[1] > run.p[1]

    def test_the_rows_are_separable_and_only_a_penalty_stops_the_weights(self, any_seed):
        run = any_seed
        rows, Y = np.c_[run.Z, np.ones(run.n)], np.eye(run.K)
        gaps = [
            np.outer(rows[i], Y[run.labels[i]] - Y[k]).ravel()
            for i in run.training
            for k in range(run.K)
            if k != run.labels[i]
        ]
        no_cost, ones = np.zeros(len(gaps[0])), np.ones(len(gaps))
        assert optimize.linprog(no_cost, -np.array(gaps), -ones, bounds=(None, None)).success
        free, held = run.norms.values()
        assert free[-1] > 1.2 * free[-2] and held[-1] == approx(held[-2], rel=0.03)

    def test_a_short_bill_speaks_for_an_adelie(self, any_seed):
        run, top = any_seed, any_seed.largest[0]
        assert (run.class_names[0], run.feature_names[top]) == ("Adelie", "bill_length_mm")
        assert run.weights[top] < 0

    def test_the_interval(self, any_seed):
        run = any_seed
        assert len(run.test) - run.right <= 2
        exact = stats.binomtest(int(run.right), len(run.test)).proportion_ci(method="wilson")
        assert (run.low, run.high) == approx(tuple(exact), abs=0.015)

    def test_after_a_refused_file_only_the_made_up_examples_show(self, lesson):
        notebook = lessons.read(self.path())
        is_check = re.compile(r"^(check|scoreboard)\(", re.MULTILINE).search
        notebook.cells = [cell for cell in notebook.cells if not is_check(cell.source)]
        (cell,) = [cell for cell in notebook.cells if cell.id == "the-table"]
        cell.source = cell.source.replace("PENGUINS", '"absent.csv"')
        assert run_on(notebook, lesson) == ["3bdd88d1", "8fc073b0"]

    def claims(self, run):
        raw, standardised = (scores[:, 1] for scores in run.sweep.values())
        parts = [len(rows) / run.n for rows in (run.training, run.validation, run.test)]
        z, ends = stats.norm.ppf(0.975), [part[-1][0] for part in run.curves.values()]
        plus_four = [run.coverage(truth, 4) for truth in (0.7, 0.9, 0.98)]
        yield "38916061: {344} birds in Antarctica", run.n
        yield "stratified: {60}% for training, {20}% for validation and {20}% for the test", *parts
        yield "28fa79d5: {97}% are healthy and {3}% are ill", 0.97, 1 - 0.97
        yield "28fa79d5: a validation accuracy of {95}%", 0.95
        yield "28fa79d5: two classes gives {50}%", 1 / 2
        yield "28fa79d5: finds about {95}% of the ill", 0.95
        yield 'a4c7d223: "healthy" gets {97}%', 0.97
        yield "imbalanced_accuracy: is right for {97}% of the patients", 0.97
        yield "balanced: the accuracy to beat is about {~43}%", run.baseline[1]
        yield "368fec93: a learning rate of {0.1}, which worked", 0.1
        assert run.unscaled[0] > 1000  # "in the thousands or more"
        yield "counts-twice: is {1000} times as large moves the logits a million", np.sqrt(1e6)
        yield (
            "widget-question: stays below {<80}% at every rate. … gets over {>95}%",
            raw,
            standardised.max(),
        )
        yield "widget-question: at rates up to {100}.", run.live[0].controls["lr"].max
        yield "1dd1bf0d: rate {0.1} leaves the loss above {>0.4}", 0.1, three_epochs(run, 0.1)[0]
        yield "1dd1bf0d: rate 1 takes it below {<0.2}", three_epochs(run, 1)[0]
        yield "1dd1bf0d: at rate {100} the accuracy is above {>90}%", 100, three_epochs(run, 100)[1]
        yield "0310f2ee: and end below {<0.05}.", ends
        yield "spoiled-copy: It gets {100} useless columns", run.Z_spoiled.shape[1] - run.d
        yield "eebcb241: has {95}% of its area within {1.96} standard", 0.95, z
        yield "eebcb241: **{95}% confidence interval** … minus {1.96} SE", 0.95, z
        yield "eebcb241: that {95}% of such intervals", 0.95
        yield "eebcb241: made-up tests of {70} rows", 70
        yield (
            "61caae4a: accuracy of {98}%, … only about {~75}% of the time",
            0.98,
            run.coverage(0.98, 0),
        )
        yield "61caae4a: stays near or above {~95}% in all", min(plus_four)
        yield (
            "c7c4933d: of the {69} test birds … more than {>6} points",
            len(run.test),
            100 * (run.high - run.low),
        )
        yield "625a4ae0: The usual {95}% interval must", 0.95
        yield "6cfc73bd: Set {1.96} SE equal", z
        rows = np.ceil(0.9 * 0.1 * (z / 0.01) ** 2)
        yield "df72c2d8: accuracy of {90}% to within one point, you need {3458}", 0.9, rows
        yield "8b34f5b8: with a **{95}% interval**", 0.95

    def figures(self, run):
        by_rate = run.sweep | {"baseline": [run.baseline] * 9}
        weights = run.final.W[:, 0] - run.final.W.mean(axis=1)
        bars = sorted(zip(run.feature_names, weights, strict=True), key=lambda bar: -abs(bar[1]))
        counts = np.zeros((3, 3))
        np.add.at(counts, (run.labels[run.test], run.predicted), 1)
        return {
            "by-rate": two_panels(run.rates, "learning rate (log scale)", by_rate),
            "curves": two_panels(run.lengths, "epochs (log scale)", run.curves),
            "spoiled": two_panels(run.lengths, "epochs (log scale)", run.spoiled_curves),
            "norms": [{"x": run.lengths, "curves": run.norms, "ylabel": "norm of the weights"}],
            "weights": [{"bars": dict(bars)}],
            "confusion": [{"image": counts, "yticks": run.class_names, "ylabel": "true class"}],
        }
