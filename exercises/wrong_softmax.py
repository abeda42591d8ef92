"""Wrong versions of softmax. Several exercises build their known mistakes from these."""

from collections.abc import Callable
from functools import partial

import numpy as np

from helpers.exercises import Mistake
from helpers.model import log_softmax, softmax

from . import messages as says


def unshifted(logits: np.ndarray) -> np.ndarray:
    exps = np.exp(logits)
    return exps / exps.sum(axis=-1, keepdims=True)


def one_shift(logits: np.ndarray) -> np.ndarray:
    return unshifted(logits - logits.max())


def _log_unshifted(logits: np.ndarray) -> np.ndarray:
    return logits - np.log(np.exp(logits).sum(axis=-1, keepdims=True))


def _with_axes(logits: np.ndarray, shift: tuple, total: tuple) -> np.ndarray:
    """Softmax with the given (axis, keepdims) for its maximum and for its sum."""
    exps = np.exp(logits - np.max(logits, shift[0], keepdims=shift[1]))
    return exps / np.sum(exps, total[0], keepdims=total[1])


def of_axes(built_on: Callable[[Callable], Callable]) -> list[Mistake]:
    """Each slip in softmax's axes. `built_on(softmax)` is the exercise's function with that one."""
    rows, columns, everything, dropped = (-1, True), (0, True), (None, False), (-1, False)
    no_keepdims = [(rows, dropped), (everything, dropped), (dropped, rows), (dropped, dropped)]
    slips: list[tuple[str, str, list]] = [
        ("missing_keepdims", says.MISSING_KEEPDIMS, no_keepdims),
        ("wrong_axis", says.WRONG_AXIS, [(columns, columns), (rows, columns), (columns, rows)]),
        ("whole_array", says.WHOLE_ARRAY, [(everything, everything), (rows, everything)]),
    ]
    return [
        Mistake(name, message, built_on(partial(_with_axes, shift=shift, total=total)))
        for name, message, ways in slips
        for shift, total in ways
    ]


def of_logs(built_on: Callable[[Callable], Callable]) -> list[Mistake]:
    """As `of_axes`, for an exercise that is built on log-softmax, with the slips of that too."""
    return of_axes(lambda wrong: built_on(lambda o: np.log(wrong(o)))) + [
        Mistake(name, message, built_on(wrong))
        for name, message, wrong in [
            ("half_shifted", says.HALF_SHIFTED, lambda o: log_softmax(o) + o.max(-1)[..., None]),
            ("half_shifted", says.HALF_SHIFTED, lambda o: log_softmax(o) - o.max(-1)[..., None]),
            ("log_of_probability", says.LOG_OF_PROBABILITY, lambda o: np.log(softmax(o))),
            ("no_shift", says.NO_SHIFT, _log_unshifted),
            ("one_shift_for_all", says.ONE_SHIFT_FOR_ALL, lambda o: _log_unshifted(o - o.max())),
        ]
    ]
