"""Exercises of 11_going_further."""

from helpers.exercises import Case, Code, Mistake, Question

FOLD_MEAN = Code(
    "fold_mean",
    "Fold the mean into the bias",
    lambda W, b, mean: b - mean @ W,
    [
        Case([[1.0, 2.0], [3.0, 5.0]], [1.0, -1.0], [0.5, 2.0]),
        Case([[1.0, 0.0, 2.0], [4.0, 1.0, -1.0]], [0.0, 1.0, 2.0], [0.2, 0.4]),
        Case([[1.0, -2.0], [0.5, 3.0], [2.0, 1.0]], [0.5, 2.0], [0.3, 0.1, 0.7]),
    ],
    [
        Mistake(
            "lost_sign",
            "The mean is subtracted from the features, so its product with W is subtracted too.",
            lambda W, b, m: b + m @ W,
        ),
        Mistake(
            "no_weights",
            "The mean is in pixels and the bias is in logits. W turns one into the other.",
            lambda W, b, m: b - m,
        ),
        Mistake(
            "wrong_order",
            "The mean is one row of features, so it goes to the left of W.",
            lambda W, b, m: b - W @ m,
        ),
        Mistake(
            "unchanged",
            "The bias has to change, to make up for the mean that is no longer subtracted.",
            lambda W, b, m: b,
        ),
    ],
)

DECAYED_RATE = Code(
    "decayed_rate",
    "A rate that falls",
    lambda lr, step, total: lr * (1 - step / total),
    [Case(0.2, 1, 4), Case(0.2, 0, 4), Case(1.0, 9, 10), Case(0.7, 30, 47)],
    [
        Mistake(
            "rises", "Your rate rises. It should start at lr and fall.", lambda lr, t, T: lr * t / T
        ),
        Mistake(
            "off_by_one",
            "The line is one step out. It should give lr at step 0, and would reach 0 at step "
            "total.",
            lambda lr, t, T: lr * (1 - (t + 1) / T),
            lambda got, want, lr, t, T: abs(got - lr * (1 - t / (T - 1))) < 1e-9,
        ),
        Mistake(
            "no_brackets",
            "The fraction of training left should multiply lr. Check the brackets.",
            lambda lr, t, T: lr - t / T,
        ),
        *(
            Mistake("curved", "Your rate falls along a curve, not along a straight line.", wrong)
            for wrong in (lambda lr, t, T: lr * (1 - 1 / T) ** t, lambda lr, t, T: lr / (1 + t / T))
        ),
        Mistake(
            "floor_division",
            "The rate never falls. Does a // round the fraction down to 0?",
            lambda lr, t, T: lr * (1 - t // T),
        ),
    ],
)

PENALTY_GRADIENT = Code(
    "penalty_gradient",
    "Derive the penalty's gradient",
    lambda W, l2: l2 * W,
    [Case([[3.0, -2.0]], 0.1), Case([[1.0, 0.0], [-4.0, 0.5], [2.0, 1.5]], 0.3)],
    [
        Mistake(
            "factor_of_two",
            "You are out by a factor of 2. Follow both the half and the square through the "
            "derivative.",
            lambda W, l2: 2 * l2 * W,
            lambda got, want, W, l2: (2 * got == want).all(),
        ),
        Mistake(
            "the_penalty",
            "That is one number, like the penalty. Its gradient has one entry for each weight.",
            lambda W, l2: l2 / 2 * (W**2).sum(),
            lambda got, want, W, l2: got.ndim == 0,
        ),
    ],
)

LOGITS_OR_PROBABILITIES = Question(
    "logits_or_probabilities",
    "Logits or probabilities?",
    "b",
    "The loss applies softmax a second time, so with ten classes it cannot fall below 1.46.",
    [
        Mistake(
            "expects_error",
            "Probabilities are numbers of the right shape. The loss cannot tell that they are not "
            "logits.",
            "a",
        ),
        Mistake(
            "idempotent",
            "Softmax does not leave probabilities alone: it turns [1, 0, 0] into about [0.58, "
            "0.21, 0.21].",
            "c",
        ),
    ],
)

SETTLED_VELOCITY = Question(
    "settled_velocity",
    "Where the velocity settles",
    [1 / (1 - 0.9), 1 / (1 + 0.9)],
    "Momentum makes the steady steps ten times as long, and roughly halves the bouncing ones.",
    [
        Mistake(
            "cancels_fully",
            "The first is right. Across the valley the gradients cancel only in part, since the "
            "newest one always counts in full.",
            [10, 0],
        ),
        *(
            Mistake(
                "too_few_steps",
                "Those are the sizes after only some steps. Which size does a further step keep?",
                [(1 - 0.9**t) / 0.1, (1 - (-0.9) ** t) / 1.9],
            )
            for t in (2, 3, 4, 5, 10, 15, 20, 25, 30, 40, 50)
        ),
        Mistake("no_bounce", "Across the valley the gradient must change its sign.", [10, 10]),
        Mistake("averaged", "Here the new gradient counts in full, not times 1 - β.", [1, 1 / 19]),
    ],
)

EXERCISES = [FOLD_MEAN, SETTLED_VELOCITY, DECAYED_RATE, PENALTY_GRADIENT, LOGITS_OR_PROBABILITIES]
