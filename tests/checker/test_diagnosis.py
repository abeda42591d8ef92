"""What the checker says of a wrong answer is true of that answer, and needs few declarations."""

import math
import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from helpers.exercises import Case, Code, Mistake, Question, check
from helpers.model import one_hot, softmax
from softmax_course.checker.course import by_name
from softmax_course.checker.running import attempt, for_a_while
from tests.checker.kernel import notebook

ERRORS = "E = softmax(X @ W + b) - one_hot(labels, len(b)); "
SHIFTED = "s = logits - logits.max(axis=-1, keepdims=True); "
FROM_ZERO = (
    "out = []; for row in scores:;  best = 0;  k = 0;  for j, x in enumerate(row):; "
    "  if x > best: best, k = x, j;  out += [k]; return out"
)
KNOWN_ONLY = "return [v == known for v in values if v in known]"
FROM_ZEROS = "return np.maximum(np.zeros(scores.shape), scores).argmax(1)"
PRECISIONS = "return [np.mean(labels[predicted == k] == k) for k in set(predicted)]"
HEADS = {
    "shift_right": "images, pixels",
    "to_features": "images",
    "row_shares": "A",
    "one_hot": "labels, K",
    "linear": "X, W, b",
    "softmax": "logits",
    "log_softmax": "logits",
    "logits_for": "p",
    "entropy": "q",
    "cross_entropy": "logits, labels",
    "squared_loss": "logits, labels",
    "accuracy": "logits, labels",
    "gradients": "X, labels, W, b",
    "overall_mean": "means, sizes",
    "class_accuracy": "counts",
    "mend_report": "validation, test",
    "mend_pixels": "images",
    "votes": "x, W, a, c",
    "pick_classes": "scores",
    "nudge_each": "f, w, h",
    "one_epoch": "X, labels, W, b, batches, lr",
    "two_slopes": "loss, dW, W, V, h",
    "one_hot_features": "values, known",
    "balanced_accuracy": "labels, predicted",
    "standardise": "seen, new",
    "rows_needed": "p, margin",
    "confidence": "P",
    "two_classes": "gap",
    "decayed_rate": "lr, step, total",
    "mend_split": "rows, size",
    "cut_into_batches": "order, size",
    "mend_batch": "X, labels, order, start, size",
}


def answer(name, body, **variables):
    lines = "".join(f"    {line}\n" for line in body.split("; "))
    return notebook(f"def mine({HEADS[name]}):\n{lines}", **variables)


@pytest.mark.parametrize(
    ("name", "body", "mistake", "words"),
    [
        ("softmax", "return np.exp(logits)", "not_normalised", "still need dividing"),
        ("logits_for", "return -np.log(p)", "lost_sign", "order is reversed"),
        ("logits_for", "return np.log10(p)", "wrong_log", "natural"),
        ("entropy", "return -(q[q > 0] * np.log(q)).sum()", "log_of_zero", "logarithm of 0"),
        (
            "cross_entropy",
            "return -log_softmax(logits).sum(axis=1).mean()",
            "ignores_input",
            "value of labels",
        ),
        (
            "gradients",
            ERRORS + "return X.T @ E / len(X), E.sum(axis=0)",
            "sum_for_mean",
            "You have the right dW. Look at your db. It is the right one times len(X).",
        ),
        ("class_accuracy", "return np.diag(counts)", "count", "its own class's total"),
        ("log_softmax", SHIFTED + "return s - np.log(np.exp(s).sum())", "whole_array", "own total"),
        ("log_softmax", "return logits - np.log(np.exp(logits).sum())", "whole_array", "own total"),
        ("pick_classes", FROM_ZERO, "wrong_start", "every score in a row is negative"),
        (
            "one_hot",
            "Y = 0 * np.eye(K)[labels]; Y[range(len(Y)), labels] == 1; return Y",
            "not_stored",
            "==",
        ),
        ("nudge_each", "return [(f(x + h) - f(x)) / h for x in w]", "one_entry", "whole vector"),
        ("nudge_each", "return [f(x + h) - f(w) for x in w]", "raises", "that this line calls"),
        ("overall_mean", "return means @ sizes", "wrong_scale", "sizes.sum() missing"),
        ("class_accuracy", "return np.zeros(len(counts))", "ignores_input", "size of counts"),
        ("one_hot_features", KNOWN_ONLY, "rows_missing", "Rows are missing"),
        (
            "balanced_accuracy",
            "classes = range(len(set(labels))); "
            "return np.mean([(predicted[labels == k] == k).mean() for k in classes])",
            "gap_in_classes",
            "no row",
        ),
        (
            "standardise",
            "return (new - seen.mean(0)) / (seen.std(0) + 1e-8)",
            "constant_column",
            "by 1",
        ),
        (
            "rows_needed",
            "return round(1.96**2 * p * (1 - p) / margin**2)",
            "rounded_down",
            "too few",
        ),
        ("class_accuracy", "return np.diag(counts) / 1000", "whole_array", "the same number"),
        ("one_epoch", "return W + lr, b", "frozen_bias", "the biases do not"),
        (
            "squared_loss",
            "return ((logits - one_hot(labels, logits.shape[1])) ** 2).sum(1).mean()",
            "no_softmax",
            "Divided by 2, your",
        ),
        ("entropy", "q = q[q > 0]; return q @ np.log2(q)", "wrong_log", "With its sign reversed"),
        (
            "squared_loss",
            "return np.mean((logits - one_hot(labels, logits.shape[1])) ** 2) / 2",
            "no_softmax",
            "Multiplied by logits.shape[-1]",
        ),
        (
            "two_slopes",
            "return (loss(W + h) - loss(W - h)) / (2 * h), dW.sum()",
            "nudged_alike",
            "Your measured_slope matches",
        ),
        ("entropy", "return np.sum(q * np.log(q))", "lost_sign", "The size is right"),
        ("balanced_accuracy", PRECISIONS, "precision", "Averaged, your"),
        ("shift_right", "return np.roll(images, pixels, axis=1)", "wrong_axis", "another row"),
        ("row_shares", "return a", "unknown_name", "Did you mean A?"),
    ],
)
def test_answers_that_are_easy_to_misread(name, body, mistake, words):
    feedback = check(name, answer(name, body))
    assert (feedback.status, feedback.mistake) == ("wrong", mistake)
    assert words in feedback.message.splitlines()[0]


@pytest.mark.parametrize(
    ("name", "body", "mistake", "words"),
    [
        ("to_features", "return images.reshape(60000, -1) / 255", "hard_coded", "60000 is written"),
        ("to_features", "return images.reshape(600 * 100, -1) / 255", "hard_coded", "600 * 100 is"),
        ("overall_mean", "sizes = means * sizes; return sizes.sum() / 608", "hard_coded", "608 is"),
        (
            "one_hot",
            "return np.eye(len(B) * 5)[labels[:9]]",
            "notebook_variable",
            "the notebook's B,",
        ),
        ("linear", "B = X @ W; return B", "ignores_input", "value of b."),
        ("linear", "return (lambda B: B @ W)(X)", "ignores_input", "value of b."),
        ("one_hot", "return np.eye(10)[labels]", "hard_coded", "Should it be K?"),
        ("one_hot", "return np.eye(999)[labels, :10]", "hard_coded", "10 is written"),
        ("one_hot", "return np.array([np.eye(10)[k] for k in labels])", "hard_coded", "10 is"),
        ("overall_mean", "return means @ sizes / 608", "hard_coded", "be sizes.sum()?"),
        (
            "row_shares",
            "return B / B.sum(axis=1, keepdims=True)",
            "notebook_variable",
            "arguments. Should it be A?",
        ),
        ("row_shares", "return B[0]", "notebook_variable", "the notebook's B,"),
        ("linear", "return X @ W", "ignores_input", "value of b."),
        ("linear", "return (X @ W + b).T", "transposed", "rows and columns"),
        ("linear", "return (X @ W + b).ravel()", "wrong_shape", "The values are right"),
        ("linear", "return X @ W + b + 1", "off_by_one", "X @ W + b + 1"),
        ("accuracy", "return 100 * accuracy(logits, labels)", "wrong_scale", "100 times"),
        ("accuracy", "return logits.argmax(axis=1) == labels", "no_mean", "last mean"),
        ("accuracy", "return round(accuracy(logits, labels), 2)", "rounded", "rounded"),
        ("overall_mean", "return means @ sizes", "wrong_scale", "division by sizes.sum() missing"),
        ("accuracy", "return sum(logits.argmax(1) == labels)", "sum_for_mean", "len(logits)"),
        ("overall_mean", "return means * sizes / sizes.sum()", "no_sum", "last sum"),
        ("votes", "return x @ (W[:, a] - W[:, c])", "summed", "a sum of"),
        ("class_accuracy", "return np.diag(counts) // counts.sum(1)", "truncated", "cut off"),
        ("mend_report", "best = validation.max(); return test[best]", "wrong_function", "max()"),
        ("gradients", "return gradients(X, labels, W, b)[::-1]", "swapped", "wrong order"),
        ("gradients", "return gradients(X, labels, W, b)[0]", "missing_part", "only one"),
        ("gradients", ERRORS + "return X.T @ E / len(X), E.mean()", "wrong_axis", "E.mean()"),
        ("softmax", "return np.array([softmax(row[:]) for row in logits])", "batch_only", "vector"),
        ("softmax", "return softmax(logits + 0 * logits.shape[1])", "wrong_size", "shape[1]"),
        (
            "row_shares",
            "return A / A.sum(axis=1)",
            "missing_keepdims",
            "look at:  A.sum(axis=1)",
        ),
        ("votes", "return x * W[:, a] - W[:, c]", "no_brackets", "x * W[:, a] - W[:, c]"),
        (
            "overall_mean",
            "t = 0; for x in means * sizes:;  t = x; return t / sum(sizes)",
            "overwritten",
            "t = x",
        ),
        ("accuracy", "return np.mean(logits.argmin(1) == labels)", "wrong_function", "argmin"),
        ("entropy", "q = q[q > 0]; return -(q * q).sum()", "missing_step", "q * «q»"),
        ("pick_classes", FROM_ZERO, "wrong_start", "look at:  best = 0   (line 4)"),
        ("pick_classes", "return [row.argmax for row in scores]", "not_called", "a function"),
        ("one_hot_features", KNOWN_ONLY, "wrong_shape", "(3, 2), but it should be"),
        ("linear", "return (X @ W + b) / -255", "wrong_scale", "divided by -255"),
        ("linear", "return np.sin(X @ W + b).T", "wrong_shape", "(3, 1), but it should be"),
        ("confidence", "return P[:, P.argmax(1)]", "wrong_rows", "P[:, P.argmax(1)]"),
        (
            "mend_batch",
            "return X[order[start:size]], labels[order[start:size]]",
            "wrong_rows",
            "labels[order[«start:size»]]",
        ),
        (
            "cut_into_batches",
            "return [order[i : i + size] for i in range(-(-len(order) // size))]",
            "wrong_rows",
            "look at:  i:i + size",
        ),
        (
            "entropy",
            "h = 0; for v in q:;  if v == 0: break;  h -= v * np.log(v); return h",
            "ends_loop",
            "look at:  break",
        ),
        (
            "row_shares",
            "t = 0; out = []; for row in A:;  t += sum(row);  out.append(row / t); return out",
            "wrong_indent",
            "look at:  t = 0",
        ),
        (
            "overall_mean",
            "t = 0; for x in means * sizes:;  t += x;  t /= sum(sizes); return t",
            "wrong_indent",
            "look at:  t /= sum(sizes)",
        ),
        (
            "cut_into_batches",
            "return [order[i : i + size] for i in range(len(order))]",
            "no_step",
            "look at:  range(len(order))",
        ),
        (
            "accuracy",
            "return len(logits.argmax(1) == labels) / len(labels)",
            "wrong_function",
            "look at:  len(logits",
        ),
        ("linear", "for b in X @ W:;  pass; return X @ W + b", "replaced_argument", "variable b"),
        ("linear", "O = X @ W; return X + b", "wrong_variable", "look at:  X"),
        ("linear", "return W @ X + b", "wrong_order", "look at:  W @ X"),
        ("linear", "return np.sin(X) @ W + b", "extra_step", "look at:  np.sin(X)"),
        ("linear", "return X * W + b", "wrong_operator", "look at:  X * W"),
        ("one_hot", "return np.eye(K)[labels - 1]", "off_by_one", "labels - 1"),
        (
            "one_hot",
            "Y = 0 * np.eye(K)[labels]; for i, k in enumerate(labels):;  Y[i, k] = 1;  return Y",
            "wrong_indent",
            "look at:  return Y",
        ),
        (
            "one_hot",
            "Y = []; for k in labels:;  row = np.eye(K)[k]; Y.append(row); return Y",
            "wrong_indent",
            "look at:  Y.append(row)",
        ),
        (
            "overall_mean",
            "for x in means * sizes:;  t = 0;  t += x; return t / sum(sizes)",
            "wrong_indent",
            "look at:  t = 0",
        ),
        ("confidence", "return [max(P[0]) for i in range(len(P))]", "wrong_index", "P[0]"),
        ("confidence", "return [max(P[i]) for i in range(P.shape[1])]", "wrong_size", "P.shape"),
        ("decayed_rate", "return lr - step / total", "missing_factor", "step / total"),
        ("decayed_rate", "return lr * total - step / total", "no_brackets", "lr * total"),
        ("logits_for", "return np.log(p) - np.log(np.mean(p))", "no_brackets", "np.mean(p)"),
        ("pick_classes", FROM_ZEROS, "wrong_start", "look at:  np.zeros"),
        ("row_shares", "return A / A.sum(0)", "wrong_axis", "A.sum(0)"),
        ("mend_split", "return rows[size + 1 :], rows[: size + 2]", "off_by_one", "your fit_rows"),
        ("votes", "return x * (W[:, a - 1] - W[:, c - 1])", "off_by_one", "c - 1"),
        ("confidence", "return 2 * P.max(1) / len(P)", "extra_division", "also multiplied by 2"),
        ("confidence", "return P.max(1) / 255", "wrong_scale", "look at:  P.max(1) / 255"),
        ("row_shares", "return np.sin(A).ravel()", "wrong_shape", "flattened"),
        ("linear", "return np.dot(X, W + b)", "no_brackets", "np.dot(X, W + b)"),
        ("decayed_rate", "return lr * (1 - step) / total", "no_brackets", "(1 - step) / total"),
        ("logits_for", "return np.log(p) - np.log(p.mean())", "no_brackets", "np.log(p.mean())"),
        ("two_classes", "return 1 / (1 - np.exp(gap))", "no_brackets", "1 - np.exp(gap)"),
        ("two_classes", "return softmax(np.array([0, gap])[1:])[0]", "no_brackets", "softmax("),
        ("two_classes", "return 1 / (1 + np.exp(-gap)) * 255 / 225", "wrong_scale", "right number"),
        ("mend_pixels", "return (images / 1 - 127) / 128", "wrong_number", "look at:  127"),
        (
            "overall_mean",
            "for x in means * sizes:;  t = x; return t / sum(sizes)",
            "overwritten",
            "look at:  t = x",
        ),
        (
            "confidence",
            "out = []; for p in P:;  top = (p == max(p)) * 1;  out.append(p[top][0]); return out",
            "wrong_rows",
            "look at:  p[top]",
        ),
        (
            "one_epoch",
            "for i in batches:;  dW, db = gradients(X[i], labels[i], W, b);  W =- lr * dW; "
            " b =- lr * db; return W, b",
            "overwritten",
            "W = -lr * dW   (line 4)\nlook at:  b = -lr * db   (line 5)",
        ),
        ("overall_mean", "return means @ sizes / sum(means)", "wrong_variable", "sum(«means»)"),
        ("confidence", "return -P.max(0)", "wrong_axis", "only the sign is still wrong"),
        ("confidence", "return P.min(1) / len(P)", "wrong_function", "a factor of len(P)"),
    ],
)
def test_general_means_need_no_declaration(name, body, mistake, words):
    mine = answer(name, body, B=np.array([[1.0, 3.0], [2.0, 8.0]]))
    feedback = check(replace(by_name()[name], mistakes=()), mine)
    assert (feedback.status, feedback.mistake) == ("wrong", mistake)
    assert words in feedback.message


@pytest.mark.parametrize(
    ("name", "line", "mistake"),
    [
        ("row_shares", "return A / A.sum(dim=1)", "torch_keyword"),
        ("row_shares", "return A / max(A, axis=1)", "python_builtin"),
        ("row_shares", "return one_hot(A)", "wrong_arguments"),
        ("row_shares", "return A / sum(A, axis=1, keepdims=True)", "python_builtin"),
        ("row_shares", "return A[np.ones(9, bool)]", "mask_length"),
        ("row_shares", "return A / A.sum", "not_called"),
        ("row_shares", "return A / A.sort()", "none_used"),
        ("logits_for", "return np.ln(p)", "no_attribute"),
        ("row_shares", "return A / total", "unknown_name"),
        ("row_shares", "return A.tolist() / 2", "list_for_array"),
        ("row_shares", "sum = sum(A)", "hidden_function"),
        ("row_shares", "return A / A(1)", "not_a_function"),
        ("one_hot", "return np.eye(K)[labels / 2 + 7]", "not_an_integer"),
        ("one_hot", "return np.zeros(len(labels), K)", "loose_shape"),
        ("one_hot", "return np.eye(K)[labels * labels + 70]", "raises"),
        ("squared_loss", "return softmax(logits) ^ 2", "caret"),
        ("logits_for", "return __import__('math').log(p)", "one_number_only"),
        ("entropy", "return 0 if q == 0 else 1", "array_as_condition"),
        ("to_features", "images /= 255", "integers_in_place"),
    ],
)
def test_an_exception_gets_its_cause_and_its_line(name, line, mistake):
    feedback = check(name, answer(name, "unused = 1; " + line))
    assert feedback.mistake == mistake
    assert feedback.message.splitlines()[1] == f"line 3:   {line}"


def test_a_variable_that_hides_a_function_is_named():
    message = check("overall_mean", answer("overall_mean", "return sum(means)", sum=3)).message
    assert "hides the function sum" in message and "del sum" in message


@pytest.mark.parametrize("line", ["a, b = load", "load[0]", "len(load)", "load.images"])
def test_a_function_that_was_not_called_is_named(line):
    exercise = Code("first", "First", lambda load: load()[0], [Case(lambda: (1, 2))])
    feedback = check(exercise, notebook(f"def mine(load):\n    {line}"))
    assert feedback.message.startswith("load is a function, and was not called")


def test_an_error_in_a_helper_shows_the_answers_line_first():
    mine = notebook("def part(q):\n    q\n    return q[9]", "def mine(q):\n    return part(q)")
    lines = check("entropy", mine).message.splitlines()
    assert lines[1:3] == ["line 2:   return part(q)", "part, line 3:   return q[9]"]


def test_a_step_that_only_hides_a_special_case_is_not_offered():
    """exp(row) would mend this one, whose start is out of the search's reach."""
    mine = answer("pick_classes", FROM_ZERO.replace("best = 0;  k = 0", "best, k = 0, 0"))
    assert check(replace(by_name()["pick_classes"], mistakes=()), mine).mistake is None


def test_rows_that_are_like_a_mistake_in_one_part_are_not_two_slips():
    exercise = by_name()["mend_batch"]
    others = [mistake for mistake in exercise.mistakes if mistake.id != "order_ignored"]
    unshuffled = replace(exercise, mistakes=others)
    mine = answer("mend_batch", "return X[start : start + size], labels[start : start + size]")
    assert check(unshuffled, mine).mistake == "ignores_input"


def test_a_size_from_elsewhere_is_not_taken_for_one_that_agrees_on_a_small_case():
    def mine(X, labels, W, b):
        errors = softmax(X @ W + b) - one_hot(labels, len(W))
        return X.T @ errors / len(X), errors.mean(axis=0)

    assert check("gradients", mine).mistake != "width_from_labels"


def test_a_term_that_would_mend_an_axis_is_no_misplaced_bracket():
    def mine(scores):
        return np.argmax(scores, 0) + 1

    assert check("pick_classes", mine).mistake != "no_brackets"


def test_an_argument_that_is_only_measured_is_not_said_to_be_unused():
    def mine(means, sizes):
        return means.max() * 7 + len(sizes) ** 3

    assert "at most the size of sizes" in check("overall_mean", mine).message


def test_the_result_that_is_shown_is_the_one_that_failed():
    results = iter([7])
    message = check(Code("a", "A", abs, [Case(3)]), lambda x: next(results, x)).message
    assert "yours:    7" in message


def test_a_right_answer_may_take_more_steps_than_an_experiment_gets():
    def slow(x):
        for _ in range(400_000):
            pass
        return x

    assert check(Code("a", "A", abs, [Case(3)]), slow).status == "correct"


def test_a_list_of_the_notebooks_does_not_hide_a_known_mistake():
    source = "calls = []\ndef mine(P, c):\n    calls.append(1)\n    return (P @ c).argmax(1)"
    assert check("cheapest_action", notebook(source)).mistake == "dearest"


@pytest.mark.parametrize(
    ("names", "share", "mistake"),
    [("n, K", "sum() / K", "wrong_size"), ("K, n", "sum() * n / n**2", "wrong_order")],
)
def test_an_unpacking_is_blamed_only_if_no_single_use_is(names, share, mistake):
    source = f"def mine(o, y):\n    {names} = o.shape\n    return (o.argmax(1) == y).{share}"
    assert check("accuracy", notebook(source)).mistake == mistake


@pytest.mark.parametrize(
    ("name", "body", "mistake"),
    [
        (
            "logits_for",
            "o = np.log(x)\n for k in range(len(o)): o[k] -= o.mean()\n return o",
            "extra_step",
        ),
        (
            "softmax",
            "e = np.exp(x / abs(x).max())\n return e / e.sum(-1)[..., None]",
            "no_brackets",
        ),
        ("softmax", "e = np.exp(x) - x.max()\n return e / e.sum(-1)[..., None]", "wrong_operator"),
    ],
)
def test_an_edit_that_passes_by_luck_is_not_given_as_the_cause(name, body, mistake):
    assert check(name, notebook(f"def mine(x):\n {body}")).mistake != mistake


def test_a_wrong_divisor_is_not_called_a_needless_step():
    source = "def mine(o, y):\n return -log_softmax(o)[range(len(y)), y].sum() / (y[0] + 7)"
    assert check("cross_entropy", notebook(source)).mistake != "extra_step"


def test_a_repair_that_only_changes_a_numbers_type_is_an_attempt():
    assert check("mend_pixels", lambda images: (images - 128) / 128.0).status == "wrong"


def test_a_gap_of_another_colour_is_not_taken_for_pixels_of_another_row():
    def mine(images, pixels):
        return np.pad(images, [(0, 0), (0, 0), (pixels, 0)], constant_values=255)

    assert check("shift_right", lambda x, k: mine(x, k)[..., : x.shape[2]]).mistake != "wrong_axis"


def test_a_size_is_not_suggested_where_any_large_number_would_do():
    body = "return np.mean([np.mean(predicted[labels == k] == k) for k in range(K) if k in labels])"
    words = check("balanced_accuracy", answer("balanced_accuracy", body, K=3)).message
    assert words.splitlines()[0].endswith("notebook's K, which is not one of its arguments.")


def test_a_change_that_overwrites_an_argument_is_no_repair():
    body = "def mine(x):\n    y = x.copy()\n    y[0] = 0\n    return y + x"
    zeroed = Code("zeroed", "Zeroed", lambda x: x * [0, 2], [Case([1.0, 2.0])])
    assert "copy" not in check(zeroed, notebook(body)).message


def test_a_factor_is_shown_on_an_input_where_it_is_not_1():
    mine = answer("cross_entropy", "return -len(labels) * cross_entropy(logits, labels)")
    message = check("cross_entropy", mine).message
    assert "sign is reversed" in message and "labels = [0, 0]" in message


def test_pythons_overflow_is_like_numpys():
    def mine(o):
        exps = np.vectorize(math.exp)(o)
        return exps / exps.sum(-1, keepdims=True)

    assert check("softmax", mine).mistake == "no_shift"


def test_results_of_uneven_length_get_a_verdict():
    feedback = check("cut_into_batches", lambda order, size: [[]] * -(-len(order) // size))
    assert feedback.mistake == "wrong_shape"


def test_two_slips_in_training_are_told_apart():
    exercise = by_name()["own_training"]
    constant = next(m.example for m in exercise.mistakes if m.id == "rate_constant")
    short = replace(exercise, cases=exercise.cases[:2])
    assert check(short, lambda *a: constant(*a, drops_short=True)).mistake == "last_batch_dropped"


def test_a_search_ends_after_the_same_steps_on_any_machine():
    def count():
        return sum(1 for _ in for_a_while(range(99), 5000) if attempt(abs, (1,)))

    assert 1 < count() == count() < 99


def test_a_count_that_stays_the_same_by_chance_does_not_ignore_its_arguments():
    def my_top_k(logits, labels, k):
        return sum(y in sorted(row)[-k:] for row, y in zip(logits, labels, strict=True))

    assert "labels" not in check("top_k", my_top_k).message.partition("\n")[0]


def test_a_shape_is_not_blamed_where_a_zero_explains_it_as_well():
    cases = [Case([[1.0, 2.0]], 0.0), Case([[1.0, 2.0], [4.0, 3.0]], 0.5)]
    exercise = Code("raised", "Raise it", lambda A, by: A + by, cases)
    feedback = check(exercise, lambda A, by: A + np.sin(by * A))
    assert feedback.status == "wrong" and feedback.mistake != "one_row_only"


def test_wrong_entries_are_marked_in_place():
    for middle in (0.8, 0.3):
        message = check("logit_gradient", [0.7, middle, 0.1]).message
        assert "[0.7, ?, 0.1]" in message and ("sign" in message) == (middle == 0.8)


def test_a_loop_may_use_its_list_and_update_in_place():
    body = (
        "while batches:;  rows = batches.pop(0);  dW, db = gradients(X[rows], labels[rows], W, b); "
        " W -= lr * dW;  b -= lr * db; return W, b"
    )
    assert check("one_epoch", answer("one_epoch", body)).status == "correct"


@pytest.mark.parametrize(
    ("right", "passes", "fails"),
    [
        (0.004, [0.004, 0.0043], [-0.001, 0, 0.001, 0.008]),
        (0.006, [0.006, 0.01], [0.001]),
        (np.cos(np.pi / 2), [0], [0.01]),
        (
            2.30,
            ["loss = 2.3", "about 2.3 nats"],
            ["exp(2.30)", "cos 2.3", "minus 2.3", "2.3 squared"],
        ),
    ],
)
def test_only_the_right_number_passes(right, passes, fails):
    question = Question("q", "Q", right, "Yes.")
    assert [x for x in passes + fails if check(question, x).status == "correct"] == passes


def test_a_near_miss_is_not_told_its_factor():
    w, strength = by_name()["settled_weight"].right
    for miss in ([w, 2 * strength], [w, strength / 2], [2 * w, 2 * strength]):
        words = check("settled_weight", miss).message.splitlines()[0]
        assert not re.search(r"\d|twice|half the right", words)


def test_agreeing_with_a_mistake_on_one_case_names_nothing():
    square = Mistake("square", "You squared it.", lambda x: x * x)
    exercise = Code("triple", "Triple", lambda x: 3 * x, [Case(2.0)], [square])
    assert check(exercise, lambda x: x**2).mistake == "square"
    for other in (lambda x: 2**x, lambda x: 4.0, lambda x: 7 * x * x):
        feedback = check(exercise, other)
        assert feedback.mistake != "square" and "squared" not in feedback.message


def test_a_partial_likeness_names_nothing():
    square = Mistake("square", "You squared it.", lambda x: x * x)
    cases = [Case(2.0), Case(4.0), Case(5.0), Case(-1.0)]
    exercise = Code("triple", "Triple", lambda x: 3 * x, cases, [square])
    feedback = check(exercise, lambda x: x * abs(x))
    assert feedback.mistake is None and "squared" not in feedback.message


@pytest.mark.parametrize(
    "name", ["accuracy", "entropy", *(pytest.param(n, marks=pytest.mark.full) for n in HEADS)]
)
def test_a_constant_is_taken_for_no_declared_mistake(name):
    said = {mistake.message for mistake in by_name()[name].mistakes}
    for constant in (0, 0.5, 1.0):
        message = check(name, lambda *_, constant=constant: constant).message
        assert not any(text in message for text in said)


@pytest.mark.parametrize(
    ("cells", "mistake"),
    [
        (["def spin():\n    while True: pass", "def mine(o):\n    spin()"], "endless_loop"),
        (["def mine(o):\n    while True: print(o)"], "endless_loop"),
        (["def mine(o):\n    return float(input('p?'))"], "interrupts"),
        (["def mine(o):\n    return mine(o)"], "endless_loop"),
        (["def mine(o):\n    exit()"], "interrupts"),
        (["def mine(o):\n    breakpoint()"], "interrupts"),
        (["def mine(o):\n    print('x\\n' * 10**6)\n    return -softmax(o)"], "lost_sign"),
        (["def part(o):\n    return ...", "def mine(o):\n    return part(o) + 1"], "calls_blank"),
    ],
)
def test_a_function_cannot_hang_flood_or_end_the_notebook(cells, mistake, capsys, monkeypatch):
    monkeypatch.setattr("softmax_course.checker.running._SECONDS", 1)
    ended, before = [], input
    mine = notebook(*cells, exit=lambda: ended.append(True))
    feedback = check("softmax", mine)
    assert feedback.mistake == mistake and len(feedback.message) < 800
    assert capsys.readouterr().out == "" and not ended and input is before


def test_what_a_wrong_function_prints_is_shown():
    feedback = check("entropy", answer("entropy", "print('shape', q.shape); return 7"))
    assert feedback.message.endswith("printed:  shape (2,)")


def test_a_nudge_that_is_taken_back_is_no_change():
    def mine(f, w, h):
        slopes = []
        for j in range(len(w)):
            w[j] += h
            above = f(w)
            w[j] -= 2 * h
            slopes.append((above - f(w)) / (2 * h))
            w[j] += h
        return slopes

    assert check("nudge_each", mine).status == "correct"


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *(
            ("inverted", c)
            for c in ["ｃ", "c。", ["c"], ("C",), {"c"}, "（c）", "'c'", "选c", "c)"]
        ),
        *(("inverted", c) for c in ["Option C", "**(c)** Accuracy collapses", np.array(["c"])]),
        ("whose_mean", "a（训练集）"),
        *(("starting_loss", x) for x in ["2.30", "２．３０", "2,30", "ln 10", "≈ 2.3 nats", [2.3]]),
        *(("score_by_hand", x) for x in [np.array([-0.8]), "−0.8", Fraction(-4, 5), [[-0.8]]]),
        *(("parameter_count", x) for x in ["7,850", (7, 850), 7.85e3]),
        ("code_distance", "√2"),
        ("softmax_by_hand", "1/8, 2/8, 5/8"),
        ("softmax_by_hand", ["12.5%", "25%", "62.5%"]),
        ("logit_gradient", "[0.7 -0.8 0.1]"),
        ("logit_gradient", {"dog": 0.7, "cat": -0.8, "chicken": 0.1}),
    ],
    ids=ascii,
)
def test_a_right_answer_passes_however_it_is_typed(name, typed):
    assert check(name, typed).status == "correct"


@pytest.mark.parametrize(
    ("name", "typed", "mistake"),
    [
        ("score_by_hand", 0.8, "lost_sign"),
        ("softmax_by_hand", [12.5, 25, 62.5], "percentage"),
        ("best_rate", [10, 20], None),
        ("starting_loss", -3.32, "wrong_log"),
        ("softmax_by_hand", [0.625, 0.25, 0.125], "wrong_order"),
        ("logit_gradient", [0.7, 0.8, 0.1], "wrong_entry"),
        ("logit_gradient", [0.3, -0.2, -0.1], "counts_from_one"),
        ("score_by_hand", (-0, 8), "comma"),
        ("score_by_hand", -3.0, None),
        ("score_by_hand", -1.6, None),
        ("best_gap", [0.8, 0.75], "true_share_lost"),
        ("logit_gradient", [0.7, -0.8], "wrong_parts"),
        ("code_distance", 1.4, "rounded"),
        ("parameter_count", 7851, None),
        ("parameter_count", "7850 * 2", "not_numbers"),
        ("starting_loss", [2.3, 0.1], "wrong_parts"),
        ("starting_loss", np.nan, None),
        ("inverted", "b or c", "not_a_letter"),
        ("inverted", "(b) and (c)", "not_a_letter"),
        ("inverted", "c (b)", "not_a_letter"),
        ("inverted", "not c", "not_a_letter"),
        ("repeated_batch", "a doubling", "not_a_letter"),
        ("inverted", np.zeros(3), "not_a_letter"),
    ],
    ids=ascii,
)
def test_a_wrong_number_or_letter_is_named(name, typed, mistake):
    feedback = check(name, typed)
    assert (feedback.status, feedback.mistake) == ("wrong", mistake)


def test_large_numbers_are_blamed_only_if_ordinary_ones_come_right():
    large, ordinary = Case([100.0, 300.0, 800.0], extreme=True), Case([1.0, 4.0, 2.0])
    spread = Code("spread", "Spread", np.std, [large, ordinary])
    assert check(spread, lambda x: np.std(x) + np.sin(x[0])).mistake != "large_input"
    assert check(spread, lambda x: np.std(x.clip(0, 200))).mistake == "large_input"
    ordinary_80 = replace(spread, cases=[ordinary, Case([80.0, 3.0])])
    assert check(ordinary_80, lambda x: np.std(x.clip(0, 9))).mistake != "large_input"


@pytest.mark.parametrize(
    "growth", ["out.append(x)", "out += [x]", "out = out + [x]", "out[len(out):] = [x]"]
)
def test_no_edited_copy_builds_a_list_from_itself(growth):
    """Such a copy would take all the memory on a larger input, and the kernel with it."""
    seen = []
    source = (
        f"def mine(xs):\n    out = []\n    for x in xs:\n        {growth}\n    return keep(out)"
    )
    mine = notebook(source, keep=lambda out: seen.append(out) or 0)
    assert (
        check(Code("sines", "Sines", np.sin, [Case([1.0, 2.0, 3.0, 4.0])]), mine).status == "wrong"
    )
    lists = [out for out in seen if isinstance(out, list)]
    assert len(lists) > 10 and max(map(len, lists)) <= 4
    assert not any(item is out for out in lists for item in out)


def test_edited_copies_warn_of_nothing(recwarn):
    check("softmax", answer("softmax", "return np.sin(logits - logits.max(1)[:, None])"))
    assert recwarn.list == []
