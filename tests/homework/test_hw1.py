import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

from helpers.exercises import check
from softmax_course.checker.course import by_name
from tests.homework.common import EverySet, verdict

COSTS = np.array([[0, 4, 1.5], [20, 0, 1.5]])


def medium_wins(bias):
    x = np.linspace(-5, 10, 150_001)
    return x[np.argmax([-2 * x + 3, 0.5 * x + bias, 3 * x - 8], axis=0) == 1]


def losses_with_a_lead_of_two():
    others = np.vstack([np.random.default_rng(0).uniform(-9, 0, (999, 8)), [-50] * 8, [0] * 8])
    return -special.log_softmax(np.insert(others, [0, 0], [2, 0], axis=1), axis=1)[:, 0]


class TestSet(EverySet):
    name = "hw1"

    def claims(self, run):
        start, end, point = *medium_wins(1)[[0, -1]], medium_wins(-2.499).mean()
        yield "2910d68e: {0.5}x + 1", 0.5
        yield "6b079be6: {0.5}x + 1", 0.5
        yield "6b079be6: {0.5}x + 1", 0.5
        yield "6b079be6: which is $x > {0.8}$", start
        yield "6b079be6: which is $x < {3.6}$", end
        yield "6b079be6: at $x = {2.2}$, where both have the logit ${-1.4}$", point, 3 * point - 8
        yield (
            r"6b079be6: ${0.5} \times {2.2} + b_1 = {-1.4}$, so $b_1 = {-2.5}$",
            0.5,
            point,
            -1.4,
            -1.4 - 0.5 * point,
        )
        yield "9d228f48: `[[0, {900}, 1]]`", 900
        yield "10dea0be: | 0 | 4 | {1.5} |", COSTS[0, 2]
        yield "10dea0be: | {20} | 0 | {1.5} |", *COSTS[1, [0, 2]]
        yield "10dea0be: For $p = [{0.8}, {0.2}]$", 0.8, 0.2
        yield (
            r"10dea0be: ${0.8} \times 0 + {0.2} \times {20} = {4}$",
            0.8,
            0.2,
            20,
            ([0.8, 0.2] @ COSTS)[0],
        )
        losses = losses_with_a_lead_of_two()
        yield "97aab5f0: approaches {0.13} when … reaches {0.80} when", losses.min(), losses.max()
        search = by_name()["wanted_entropy"]
        yield "fd010439: to within {1}%", [case.within[0] for case in search.cases]
        answers = [run.my_temperature(*case.arguments) for case in search.cases]
        yield "fd010439: lies between {>0.01} and {<100}.", answers, answers
        yield "40ec790b: `[{900}, {880}, 0]`", *search.cases[-1].arguments[0][:2]
        cold, warm = special.softmax([4, 0]), special.softmax([1, 0])
        yield (
            "e93b7841: damage is {0.018}, so selling has an expected cost of {0.36},",
            cold[1],
            (cold @ COSTS)[0],
        )
        yield (
            "e93b7841: is {0.269}. Selling then costs {5.38} and throwing away {2.92},",
            warm[1],
            *(warm @ COSTS)[:2],
        )
        first = special.softmax([[1, 0, 0], [0.25, 0, 0]], axis=1)[:, 0]
        yield (
            "e93b7841: has the probability {0.576}, so its group wins. At $T = 4$ it has {0.391},",
            *first,
        )

    def test_the_answers_on_paper_agree_with_a_search(self):
        assert len(medium_wins(-2.499)) > 0 == len(medium_wins(-2.501))
        assert check("middle_class", [*medium_wins(1)[[0, -1]], -2.5]).status == "correct"
        losses = losses_with_a_lead_of_two()
        assert check("loss_range", [losses.min(), losses.max()]).status == "correct"

    def test_the_written_answers_examples_change_the_decision(self, solved):
        P = special.softmax(np.array([4, 0]) / [[1], [4]], axis=1)
        assert solved.my_cheapest_action(P, COSTS).tolist() == [0, 2]
        groups = solved.my_merged(np.array([1, 0, 0]) / [[1], [4]], np.array([0, 1, 1]))
        assert groups.argmax(axis=1).tolist() == [0, 1]

    def test_the_cases_have_no_ties(self):
        for logits, *_ in (case.arguments for case in by_name()["top_k"].cases):
            assert np.diff(np.sort(logits)).min() > 1e-4
        for P, costs in (case.arguments for case in by_name()["cheapest_action"].cases):
            assert np.diff(np.sort(P @ costs))[:, 0].min() > 1e-3

    def test_the_temperatures_are_scipys(self):
        def excess(T, logits, wanted):
            return stats.entropy(special.softmax(logits / T)) - wanted

        search = by_name()["wanted_entropy"]
        for case in search.cases:
            root = optimize.brentq(excess, 0.01, 100, case.arguments)
            assert search.reference(*case.arguments) == approx(root, rel=1e-5)

    @pytest.mark.parametrize(
        ("name", "body"),
        [
            ("top_k", "np.mean([y in np.argsort(row)[-c:] for row, y in zip(a, b)])"),
            ("top_k", "(np.argpartition(-a, c - 1)[:, :c] == b[:, None]).any(1).mean()"),
            ("cheapest_action", "[min(range(len(b.T)), key=lambda k: p @ b[:, k]) for p in a]"),
            (
                "allowed_softmax",
                "np.exp((m := a - 1e9 * ~b) - np.logaddexp.reduce(m, 1, keepdims=True))",
            ),
            (
                "merged_classes",
                "log_softmax([[np.logaddexp.reduce(o[b == g]) for g in np.unique(b)] for o in a])",
            ),
            (
                "wanted_entropy",
                "(T := np.geomspace(0.01, 100, 2000))"
                "[abs((np.exp(L := log_softmax(a / T[:, None])) * L).sum(1) + b).argmin()]",
            ),
        ],
    )
    def test_other_right_answers(self, solved, name, body):
        assert verdict(solved, name, f"def mine(a, b, c=0): return {body}") == "correct"

    @pytest.mark.parametrize(
        ("name", "old", "new", "expected"),
        [
            ("top_k", "ahead < k", "ahead <= k", "one_too_many"),
            ("allowed_softmax", "exps / exps.sum(", "softmax(masked) + 0 * exps.sum(", "borrowed"),
            ("allowed_softmax", "-np.inf", "-100", "forbidden_share"),
            ("allowed_softmax", "masked.max(", "logits.max(", "forbidden_in_shift"),
            ("allowed_softmax", "masked.max(", "(logits * allowed).max(", "shift_too_high"),
            (
                "merged_classes",
                "inside.max(axis=1)",
                "np.full(len(logits), inside.max())",
                "one_shift",
            ),
            ("merged_classes", "top + np.log", "np.log", "shift_lost"),
            ("merged_classes", "inside.max(", "log_p.max(", "log_of_probability"),
            ("wanted_entropy", "np.sqrt(low * high)", "(low + high) / 2", "correct"),
            ("wanted_entropy", "< wanted", "> wanted", "at_the_edge"),
            ("wanted_entropy", "if -(np", "if (np", "at_the_edge"),
            ("wanted_entropy", "1.0001", "1.1", "too_coarse"),
        ],
    )
    def test_edited_solutions(self, solved, name, old, new, expected):
        assert self.edited(solved, name, old, new) == expected
