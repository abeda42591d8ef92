"""Exercises of 02_linear_model."""

from helpers.exercises import Case, Code, Mistake, Question

from . import messages as says

SCORE_BY_HAND = Question(
    "score_by_hand",
    "A score by hand",
    -0.8,
    "Four products and a bias: that is all the arithmetic that this model ever does.",
    [
        Mistake(
            "no_bias", "That is the sum of the four products. The bias is still to be added.", -1.3
        ),
        Mistake(
            "bias_subtracted",
            "That is the score with a bias of the opposite sign. Add the chicken's own.",
            -1.8,
        ),
        Mistake("bias_repeated", "That is the score with the bias added four times.", 0.7),
        *(
            Mistake("one_sign", "That is the score with one product's sign reversed.", score)
            for score in (1.0, -0.4, -2.0)
        ),
        Mistake(
            "signs_dropped",
            "That is the score with no minus signs. A negative weight counts against its class.",
            3.0,
        ),
        Mistake("other_class", "That is another animal's score. Use the last column.", 1.8),
        Mistake("other_class", "That is another animal's score. Use the last column.", 0.6),
    ],
)

LINEAR = Code(
    "linear",
    "Score a whole batch",
    lambda X, W, b: X @ W + b,
    [
        Case([[1.0, 2.0], [0.0, 3.0]], [[1.0, -1.0], [2.0, 4.0]], [10.0, 20.0]),
        Case([[1.0, 2.0]], [[1.0, 0.0, -1.0], [2.0, 3.0, 1.0]], [0.5, -9.0, 2.0]),
        Case([[1.0, 0.0, 2.0], [3.0, 1.0, 1.0]], [[1.0, 2.0], [0.5, -1.0], [3.0, 1.0]], [1.0, 2.0]),
    ],
    [
        Mistake(
            "no_bias",
            "The products are right, but the biases were not added.",
            lambda X, W, b: X @ W,
        ),
        Mistake(
            "elementwise",
            "* multiplies entry by entry and adds nothing up. You need the matrix product.",
            lambda X, W, b: X * W + b,
        ),
        Mistake(
            "wrong_order",
            "The matrices are in the wrong order. The shapes must chain: (n, d) then (d, K).",
            lambda X, W, b: W @ X + b,
        ),
        Mistake(
            "weights_transposed",
            "W is read with its rows and columns swapped. It has one column for each class.",
            lambda X, W, b: X @ W.T + b,
        ),
        Mistake(
            "bias_by_row",
            "Each example got one bias. Each class should: b runs along the rows.",
            lambda X, W, b: X @ W + b[:, None],
        ),
        Mistake(
            "bias_repeated",
            "The bias was added once for each feature. Add it once, after the sum.",
            lambda X, W, b: X @ W + len(W) * b,
        ),
        Mistake(
            "past_the_features",
            "A loop runs past the last feature. Take its length from the shapes: a fixed number, "
            "like the 4 in class_scores, suits only one size.",
            lambda X, W, b: [sum(x[j] * W[j] for j in range(4)) + b for x in X],
        ),
    ],
)

PARAMETER_COUNT = Question(
    "parameter_count",
    "Count the parameters",
    7850,
    "784 × 10 weights and 10 biases, however many images there are.",
    [
        Mistake("no_biases", "That counts the weights. The biases are learned too.", 7840),
        Mistake("one_bias", "Each class has a bias of its own.", 7841),
        Mistake(
            "one_class", "That is one class's share. Every class has its own weights and bias.", 785
        ),
        Mistake(
            "bias_per_pixel", "There is one bias for each class, not for each pixel.", 7840 + 784
        ),
        Mistake(
            "added",
            "Every class has a weight of its own for each pixel, so the two counts multiply.",
            794,
        ),
        *(Mistake("one_side", "An image has 28 × 28 pixels, not 28.", n) for n in (280, 290)),
        *(Mistake("caret", says.CARET, n) for n in (28 ^ 2 * 10 + 10, (28 ^ 2) * 10 + 10)),
    ],
)

SCORE_MEANING = Question(
    "score_meaning",
    "What a score says",
    "c",
    "A score means something only beside the other scores for the same image.",
    [
        Mistake(
            "score_as_confidence",
            "Add 100 to every bias and every score grows by 100, yet the model knows nothing new.",
            "a",
        ),
        Mistake(
            "negative_means_no",
            "If all three scores are negative, one of them still wins. Zero is not a threshold "
            "here.",
            "b",
        ),
    ],
)

EXERCISES = [SCORE_BY_HAND, LINEAR, SCORE_MEANING, PARAMETER_COUNT]
