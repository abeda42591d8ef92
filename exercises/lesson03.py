"""Exercises of 03_softmax."""

import numpy as np

from helpers.exercises import Case, Code, Mistake, Question
from helpers.model import softmax

from . import messages as says
from . import wrong_softmax

DIVIDE_BY_SUM = Question(
    "divide_by_sum",
    "Why not divide by the sum?",
    "c",
    "Dividing by a negative total reverses the order, so the worst class comes out on top.",
    [
        Mistake(
            "sum_is_enough",
            "They do add up to 1. Work them out, and see which class is now the largest.",
            "a",
        ),
        Mistake(
            "stays_negative",
            "The total is negative too, and a negative divided by a negative is positive.",
            "b",
        ),
    ],
)

SOFTMAX_BY_HAND = Question(
    "softmax_by_hand",
    "Softmax by hand",
    [0.125, 0.25, 0.625],
    "The exponentials are 1, 2 and 5, and their total is 8.",
    [
        Mistake(
            "exp_of_zero",
            "The last two are shares of a total that leaves out exp(0), which is 1, not 0.",
            [0, 2 / 7, 5 / 7],
            lambda got, right: np.allclose(got[1:], [2 / 7, 5 / 7], atol=0.006),
        ),
        Mistake(
            "no_ln", "That is the softmax of [0, 2, 5], with no ln.", softmax(np.array([0.0, 2, 5]))
        ),
        Mistake(
            "not_normalised", "Those are the exponentials. Now divide by their total.", [1, 2, 5]
        ),
        Mistake(
            "no_exp",
            "Those are the logits divided by their sum. Softmax divides their exponentials.",
            np.log([1, 2, 5]) / np.log(10),
        ),
        Mistake("percentage", says.PERCENTAGES, [12.5, 25, 62.5]),
        Mistake("wrong_log", says.WRONG_LOG, softmax(np.log10([1, 2, 5]))),
        Mistake("wrong_log", says.WRONG_LOG, softmax(np.log2([1, 2, 5]))),
    ],
)

TWO_CLASSES = Code(
    "two_classes",
    "Derive the two-class case",
    lambda gap: 1 / (1 + np.exp(-gap)),
    [Case(2.0), Case(0.0), Case(-1.5), Case(6.0)],
    [
        Mistake(
            "other_class",
            "That is the probability of class 0. A larger gap should favour class 1.",
            lambda gap: 1 / (1 + np.exp(gap)),
        ),
        Mistake(
            "odds",
            "That is the ratio of the two probabilities, which can pass 1. Divide by the total.",
            lambda gap: np.exp(gap),
        ),
        Mistake(
            "gap_twice",
            "Logits of gap and -gap are two gaps apart. Try 0 and gap.",
            lambda gap: 1 / (1 + np.exp(-2 * gap)),
        ),
        Mistake(
            "no_brackets",
            "That is one over the right value. Are there brackets round the whole denominator?",
            lambda gap: 1 + np.exp(-gap),
        ),
    ],
)

LARGE_LOGITS = Question(
    "large_logits",
    "Predict a large shift",
    "c",
    "The formula is unmoved by the shift, but the computer cannot hold exp(1000).",
    [
        Mistake(
            "exact_arithmetic",
            "On paper, yes. But the computer must work out exp(1002) before anything can cancel.",
            "a",
        ),
        Mistake(
            "ratios_matter",
            "1002, 1001 and 999 look nearly equal, but softmax sees differences, and those have "
            "not changed.",
            "b",
        ),
    ],
)


SOFTMAX = Code(
    "softmax",
    "A softmax that cannot overflow",
    softmax,
    [
        Case([[1.0, 2.0], [3.0, 5.0]]),
        Case([1.0, 2.0, 4.0]),
        Case([[0.5, -1.0, 2.0], [1.0, 1.0, -3.0]]),
        Case([[1000.0, 1001.0]], extreme=True),
        Case([[-1000.0, -1001.0]], extreme=True),
        Case([[0.0, 1.0], [1000.0, 1001.0]], extreme=True),
        Case([[0.0, 30000.0]], within=(1e-14, 1e-200), extreme=True),  # [0, 1] in any precision
        Case([[0.0, -70.0]], within=(1e-3, 0), extreme=True),
        Case([[3.0], [-2.0]]),
    ],
    [
        *wrong_softmax.of_axes(lambda wrong: wrong),
        Mistake(
            "no_shift",
            "exp overflows on large logits. Is each row's own largest logit subtracted from what "
            "exp is given?",
            wrong_softmax.unshifted,
        ),
        Mistake(
            "one_shift_for_all",
            "One shift served the whole batch, so a row far below the largest became 0 / 0. Each "
            "row needs its own shift.",
            wrong_softmax.one_shift,
        ),
        Mistake(
            "wrong_shift",
            says.WRONG_SHIFT,
            lambda o: wrong_softmax.unshifted(o - o.mean(axis=-1, keepdims=True)),
        ),
        Mistake(
            "wrong_shift",
            says.WRONG_SHIFT,
            lambda o: wrong_softmax.unshifted(o + o.max(axis=-1, keepdims=True)),
        ),
        Mistake(
            "shifted_one_side",
            "The numerator and the denominator were shifted differently, so the shift no longer "
            "cancels.",
            lambda o: softmax(o) * np.exp(-o.max(axis=-1, keepdims=True)),
            lambda got, want, o: np.allclose(got, want * np.exp(o.max(axis=-1, keepdims=True))),
        ),
        Mistake(
            "rescaled",
            "Dividing the logits changes their differences, as a temperature does. Only "
            "subtracting is free.",
            lambda o: softmax(o / o.max(axis=-1, keepdims=True)),
        ),
        Mistake("softmax_twice", says.SOFTMAX_TWICE, lambda o: softmax(softmax(o))),
        Mistake(
            "lost_sign",
            "The order is reversed: the largest logit got the smallest probability.",
            lambda o: softmax(-o),
        ),
        Mistake("no_exp", says.NO_EXP, lambda o: o / o.sum(axis=-1, keepdims=True)),
        Mistake(
            "no_exp",
            says.NO_EXP,
            lambda o: (s := o - o.max(axis=-1, keepdims=True)) / s.sum(axis=-1, keepdims=True),
        ),
        Mistake(
            "not_normalised",
            "These are the exponentials. They still need dividing by their total.",
            lambda o: np.exp(o - o.max(axis=-1, keepdims=True)),
            lambda got, want, o: np.allclose(got, np.exp(o)),
        ),
        Mistake(
            "sigmoid",
            "Each logit was squashed by itself, so the classes do not compete and a row does not "
            "add up to 1.",
            lambda o: 1 / (1 + np.exp(-o)),
        ),
        Mistake(
            "epsilon",
            "A row adds up to a little less than 1, as when a small number is added to the "
            "denominator. With the right shift none is needed.",
            lambda o: softmax(o) / (1 + 1e-9),
            lambda got, want, o: (
                got.shape == want.shape
                and (got <= want).all()
                and np.abs(got - want).max() < 0.01
                and (got.sum(axis=-1) < 1 - 1e-15).all()
            ),
        ),
        Mistake(
            "clipped",
            "Different logits were made equal, or a tiny probability was raised, as a clip does. "
            "A shift of the logits does neither.",
            lambda o: softmax(np.clip(o, -500, 500)),
            lambda got, want, o: (
                np.abs(o).max() >= 70
                and np.allclose(got.sum(axis=-1), 1, atol=1e-3)
                and (np.ptp(got) == 0 or want.min() < got.min() < 1e-3)
            ),
        ),
        Mistake(
            "wrong_denominator",
            "The values are in the right proportions, but a row does not add up to 1. Divide by "
            "the sum of the same exponentials.",
            lambda o: softmax(o) * o.shape[-1],
            lambda got, want, o: (
                got.shape == want.shape and np.allclose(got / abs(got).sum(-1, keepdims=True), want)
            ),
        ),
        Mistake(
            "overflow_hidden",
            "exp still overflows. Replacing the NaN afterwards does not bring the answer back.",
            lambda o: np.nan_to_num(wrong_softmax.unshifted(o)),
        ),
    ],
)

LOGITS_FOR = Code(
    "logits_for",
    "Softmax backwards",
    lambda p: np.log(p) - np.log(p).mean(),
    [
        Case([0.2, 0.8]),
        Case([0.1, 0.3, 0.6]),
        Case([0.25, 0.25, 0.25, 0.25]),
        Case([0.5, 0.02, 0.18, 0.2, 0.1]),
    ],
    [
        Mistake(
            "not_centred",
            "Softmax does turn these into p, but they do not add up to 0. Which one number, taken "
            "from every logit, would make them do so?",
            lambda p: np.log(p),
            lambda got, want, p: got.shape == p.shape and np.allclose(softmax(got), p),
        ),
        Mistake(
            "wrong_log",
            "The logarithm that undoes exp is the natural one.",
            lambda p: np.log2(p) - np.log2(p).mean(),
            lambda got, want, p: any(
                np.allclose(softmax(got * np.log(base)), p) for base in (2, 10)
            ),
        ),
        Mistake(
            "lost_sign",
            "The order is reversed: the largest probability got the smallest logit.",
            lambda p: -np.log(p),
            lambda got, want, p: np.allclose(softmax(-got), p),
        ),
        Mistake(
            "no_log",
            "Softmax exponentiates, so going back needs a logarithm.",
            lambda p: p - p.mean(),
        ),
        Mistake(
            "inverse_sigmoid",
            "ln(p / (1 - p)) undoes a sigmoid, one class at a time. Softmax needs less.",
            lambda p: np.log(p / (1 - p)),
        ),
    ],
)

EXERCISES = [DIVIDE_BY_SUM, SOFTMAX_BY_HAND, LARGE_LOGITS, SOFTMAX, LOGITS_FOR, TWO_CLASSES]
