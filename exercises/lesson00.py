"""Exercises of 00_start_here."""

import numpy as np

from helpers.exercises import Case, Code, Mistake, Question

_IMAGES = (np.arange(3 * 784).reshape(3, 28, 28) * 7 % 200 + 17).astype(np.uint8)

TO_FEATURES = Code(
    "to_features",
    "Images to rows",
    lambda images: images.reshape(len(images), 784) / 255,
    [Case(_IMAGES[:2]), Case(_IMAGES[:1]), Case(_IMAGES)],
    [
        Mistake(
            "not_scaled",
            "The pixels are not scaled: they still run from 0 to 255.",
            lambda x: x.reshape(len(x), -1),
            lambda got, want, x: got.max() == x.max(),
        ),
        Mistake(
            "divided_by_256",
            "There are 256 grey levels, but the brightest is 255.",
            lambda x: x.reshape(len(x), -1) / 256,
        ),
        Mistake(
            "divided_by_maximum",
            "You divided by the brightest pixel present, so the scale depends on the images.",
            lambda x: x.reshape(len(x), -1) / x.max(),
        ),
        Mistake(
            "image_per_column",
            "Your result has 784 rows. It should have one row for each image.",
            lambda x: x.reshape(-1, len(x)) / 255,
            lambda got, want, x: got.shape == want.T.shape,
        ),
        Mistake(
            "pixels_interleaved",
            "The shape is right, but the pixels of different images are mixed in each row.",
            lambda x: x.reshape(784, -1).T / 255,
        ),
        Mistake(
            "column_by_column",
            "Each image was read column by column. Read it row by row.",
            lambda x: x.swapaxes(1, 2).reshape(len(x), -1) / 255,
        ),
    ],
)

BROADCASTING = Question(
    "broadcasting",
    "Predict a broadcast",
    "b",
    "Shapes line up from the right, so the two totals are matched with the two columns.",
    [
        Mistake(
            "remembers_rows",
            "That is what we wanted. But an array of shape (2,) does not remember that it came "
            "from rows.",
            "a",
        ),
        Mistake(
            "expects_error",
            "With a (2, 3) table there would be an error. Here the last axes are both 2, so numpy "
            "sees nothing wrong.",
            "c",
        ),
    ],
)

ROW_SHARES = Code(
    "row_shares",
    "Shares of each row",
    lambda A: A / A.sum(axis=1, keepdims=True),
    [
        Case([[1.0, 3.0], [2.0, 8.0]]),
        Case([[1.0, 1.0, 2.0], [5.0, 3.0, 2.0]]),
        Case([[2.0, 6.0, 0.0, 1.0]]),
        Case([[3.0, 1.0], [0.5, 2.0], [4.0, 7.0]]),
    ],
    [
        Mistake(
            "missing_keepdims",
            "numpy matched the row totals with the columns. Which shape goes with rows?",
            lambda A: A / A.sum(axis=1),
        ),
        Mistake(
            "wrong_axis",
            "You added down the columns. Each row should add up to 1.",
            lambda A: A / A.sum(axis=0),
        ),
        Mistake(
            "whole_array",
            "You divided by the total of the whole table. Each row needs its own.",
            lambda A: A / A.sum(),
        ),
        Mistake(
            "not_the_sum",
            "You divided by each row's mean or maximum, not by its total.",
            lambda A: A / A.mean(axis=1, keepdims=True),
            lambda got, want, A: np.allclose(got, A / A.max(axis=1, keepdims=True)),
        ),
    ],
)

EXERCISES = [TO_FEATURES, BROADCASTING, ROW_SHARES]
