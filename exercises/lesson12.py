"""Exercises of 12_your_own_data."""

import numpy as np

from helpers.exercises import Case, Code, Mistake, Question

ONE_HOT_FEATURES = Code(
    "one_hot_features",
    "One-hot features",
    lambda values, known: (values[:, None] == known).astype(float),
    [
        Case([75, 13, 75, 69], [13, 69, 75]),
        Case([31, 44, 59], [44, 59, 31]),
        Case([13, 97, 69, 13, 20], [69, 13]),
        Case([59], [6, 33, 59, 67]),
    ],
    [
        Mistake(
            "own_columns",
            "Your columns come from the postcodes that occur in values. They must come from known, "
            "so that new rows get the same columns as the training rows.",
            lambda values, known: values[:, None] == np.unique(values),
        ),
        Mistake(
            "sorted_columns",
            "Your columns are in order of size. Keep the order that known has.",
            lambda values, known: values[:, None] == np.sort(known),
        ),
        Mistake(
            "unknown_as_first",
            "A postcode that is not in known has a 1 in the first column. Its row should be zeros.",
            lambda values, known: np.eye(len(known))[(values[:, None] == known).argmax(axis=1)],
        ),
        Mistake(
            "rows_missing",
            "Rows are missing. A postcode that is not in known still gets a row, of zeros.",
            lambda values, known: values[np.isin(values, known), None] == known,
        ),
        Mistake(
            "unknown_postcode",
            "It works until it meets a postcode that is not in known. That row should be zeros.",
            lambda values, known: np.eye(len(known))[[list(known).index(v) for v in values]],
            lambda got, want, values, known: not np.isin(values, known).all(),
        ),
    ],
)

IMBALANCED_ACCURACY = Question(
    "imbalanced_accuracy",
    "Is 95% good?",
    "c",
    "A rule that calls everyone healthy is right for 97% of the patients.",
    [
        Mistake(
            "coin",
            "A coin is not the best that you can do without features. Use what you know about how "
            "common each class is.",
            "a",
        ),
        Mistake(
            "recall",
            "That would be the recall of the ill class. They are so few that the model could miss "
            "them all and still reach this accuracy.",
            "b",
        ),
    ],
)


def _recalls(labels: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return np.array([(predicted[labels == k] == k).mean() for k in np.unique(labels)])


BALANCED_ACCURACY = Code(
    "balanced_accuracy",
    "Balanced accuracy",
    lambda labels, predicted: _recalls(labels, predicted).mean(),
    [
        Case([0, 0, 0, 0, 0, 1, 1], [0, 0, 0, 1, 1, 1, 1]),
        Case([2, 0, 1, 0, 0, 2, 0, 1, 2], [2, 0, 0, 0, 1, 2, 0, 1, 0]),
        Case([0, 3, 3, 0, 3, 3, 0, 3], [0, 3, 1, 2, 3, 3, 0, 3]),
        Case([1, 1, 1, 0, 2, 1], [1, 1, 1, 1, 1, 1]),
    ],
    [
        Mistake(
            "plain_accuracy",
            "That is the plain accuracy, in which a large class counts for more. Find each class's "
            "recall, and give them equal weight.",
            lambda labels, predicted: (labels == predicted).mean(),
        ),
        Mistake(
            "precision",
            "You grouped the rows by the predicted class, which gives precision. For recall, group "
            "them by the true class.",
            lambda labels, predicted: _recalls(predicted, labels).mean(),
        ),
        Mistake(
            "all_rows",
            "Each class's hits were divided by all the rows. Divide by that class's own rows.",
            lambda labels, predicted: (labels == predicted).mean() / len(set(labels)),
        ),
        Mistake(
            "all_predictions",
            "Every prediction of a class counted as a hit. Count only the right ones.",
            lambda y, p: np.mean([(p == k).sum() / (y == k).sum() for k in set(y)]),
        ),
        Mistake(
            "absent_classes",
            "A class with no row in labels was counted with a recall of 0. Leave it out.",
            lambda labels, predicted: _recalls(labels, predicted).sum() / (labels.max() + 1),
        ),
        Mistake(
            "gap_in_classes",
            "It works until a class number has no row in labels. Use only those that occur.",
            lambda y, p: np.mean([(p[y == k] == k).mean() for k in range(y.max() + 1)]),
            lambda got, want, labels, predicted: not np.bincount(labels).all(),
        ),
    ],
)

WHOSE_MEAN = Question(
    "whose_mean",
    "Whose mean?",
    "a",
    "The weights were learned for those numbers, and a single new row can use them too.",
    [
        Mistake(
            "own_mean",
            "Then a row's features would depend on which other rows arrive with it. A row that "
            "arrives alone would lose all its information.",
            "b",
        ),
        Mistake(
            "leak",
            "Then the test rows would help to prepare their own inputs, which future rows cannot "
            "do. The effect is often small, but it is a leak.",
            "c",
        ),
    ],
)


def _or_one(spread: np.ndarray) -> np.ndarray:
    return np.where(spread > 0, spread, 1)


def _standardise(seen: np.ndarray, new: np.ndarray) -> np.ndarray:
    return (new - seen.mean(axis=0)) / _or_one(seen.std(axis=0))


STANDARDISE = Code(
    "standardise",
    "Standardise new rows",
    _standardise,
    [
        Case([[1.5, -20.0, 0.3], [4.0, 35.0, 0.1], [2.0, 5.0, 0.8]], [[3.0, 10.0, 0.2]]),
        Case(
            [[2.0, 7.0, 0.0], [5.5, 7.0, 0.0], [1.0, 7.0, 0.0], [9.0, 7.0, 0.0]],
            [[3.0, 7.0, 1.0], [8.0, 9.5, 0.0], [-1.0, 7.0, 0.0]],
        ),
        Case([[39.0, 3750.0], [46.5, 5200.0], [50.5, 3400.0]], [[41.0, 4100.0], [48.5, 3000.0]]),
    ],
    [
        Mistake(
            "own_statistics",
            "The mean and the standard deviation came from new. Take both from seen.",
            lambda seen, new: _standardise(new, new),
        ),
        *(
            Mistake("own_statistics", "new had a part in the mean or in s. Use seen alone.", wrong)
            for wrong in [
                lambda seen, new: (new - new.mean(axis=0)) / _or_one(seen.std(axis=0)),
                lambda seen, new: (new - seen.mean(axis=0)) / _or_one(new.std(axis=0)),
                lambda seen, new: _standardise(np.vstack([seen, new]), new),
            ]
        ),
        Mistake(
            "whole_table",
            "You used one mean and one standard deviation for the whole array. Each column needs "
            "its own.",
            lambda seen, new: (new - seen.mean()) / seen.std(),
        ),
        Mistake(
            "variance",
            "You divided by the variance. The standard deviation is its square root.",
            lambda seen, new: (new - seen.mean(axis=0)) / _or_one(seen.var(axis=0)),
        ),
        Mistake(
            "sample_std",
            "Your s divides by n - 1. numpy's std divides by n.",
            lambda seen, new: (new - seen.mean(axis=0)) / _or_one(seen.std(axis=0, ddof=1)),
        ),
        Mistake(
            "small_spread",
            "Every s below 1 was raised to 1. Only an s of 0 should be.",
            lambda seen, new: (new - seen.mean(axis=0)) / seen.std(axis=0).clip(1),
        ),
        Mistake(
            "not_centred",
            "The columns are divided, but their means were not subtracted first.",
            lambda seen, new: new / _or_one(seen.std(axis=0)),
        ),
        Mistake(
            "constant_column",
            "It works until a column is constant in seen. Centre that column too, and divide it "
            "by 1.",
            lambda seen, new: (new - seen.mean(axis=0)) / seen.std(axis=0),
            lambda got, want, seen, new: not seen.std(axis=0).all(),
        ),
    ],
    in_place=True,
)

SEPARABLE_WEIGHTS = Question(
    "separable_weights",
    "After the last mistake",
    "b",
    "Scaling the weights up keeps every winner and raises its probability, so the loss can always "
    "fall further.",
    [
        Mistake(
            "no_gradient",
            "The gradient does not count mistakes. It comes from P - Y, which is not 0 while the "
            "true class's probability is below 1.",
            "a",
        ),
        Mistake(
            "has_minimum",
            "Suppose that such values exist, and double them. Is the loss then higher or lower?",
            "c",
        ),
    ],
)

ROWS_NEEDED = Code(
    "rows_needed",
    "How many test rows?",
    lambda p, margin: np.ceil(1.96**2 * p * (1 - p) / margin**2),
    [Case(0.8, 0.05), Case(0.5, 0.03), Case(0.93, 0.02), Case(0.65, 0.1)],
    [
        Mistake(
            "one_standard_error",
            "With so few rows, the margin is one standard error. It should be 1.96 of them.",
            lambda p, margin: np.ceil(p * (1 - p) / margin**2),
            lambda got, want, p, margin: abs(got - p * (1 - p) / margin**2) <= 1,
        ),
        Mistake(
            "factor_not_squared",
            "When you square both sides, the 1.96 is squared too.",
            lambda p, margin: np.ceil(1.96 * p * (1 - p) / margin**2),
            lambda got, want, p, margin: abs(got - 1.96 * p * (1 - p) / margin**2) <= 1,
        ),
        Mistake(
            "not_whole",
            "That is the exact solution, but rows come in whole numbers. Round it up.",
            lambda p, margin: 1.96**2 * p * (1 - p) / margin**2,
        ),
        Mistake(
            "rounded_down",
            "That is one row too few, so the interval is slightly too wide. Always round up.",
            lambda p, margin: np.floor(1.96**2 * p * (1 - p) / margin**2),
            lambda got, want, p, margin: got == want - 1,
        ),
        Mistake(
            "other_width",
            "That suits a wider or a narrower interval. This one reaches 1.96 standard errors to "
            "each side, and that reach is the margin.",
            lambda p, margin: np.ceil(2**2 * p * (1 - p) / margin**2),
            lambda got, want, p, margin: (
                min(abs(got / want - f) / f for f in (1.04, 4, 0.25)) < 0.02
            ),
        ),
    ],
)

EXERCISES = [
    ONE_HOT_FEATURES,
    IMBALANCED_ACCURACY,
    BALANCED_ACCURACY,
    WHOSE_MEAN,
    STANDARDISE,
    SEPARABLE_WEIGHTS,
    ROWS_NEEDED,
]
