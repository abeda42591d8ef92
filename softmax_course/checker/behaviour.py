"""Mistakes that can be made in any exercise, each stated only if every trial bears it out."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np

from softmax_course.checker.kinds import Case
from softmax_course.checker.running import Function, result
from softmax_course.checker.trials import Finding, Trial
from softmax_course.checker.values import is_numeric, numbers, same
from softmax_course.language import tr


def distortions(trials: list[Trial], names: list[str]) -> Iterator[Finding]:
    """Simple relations between the result, a, and the right one, b."""
    # A NaN on a few inputs is a second fault, which must not hide this one.
    whole = [t for t in trials if is_numeric(t.got, finite=True)]
    trials = whole if len(whole) >= 6 and whole[0] is trials[0] else trials
    pairs: list[Any] = [(numbers(t.got), numbers(t.want), t.case.arguments) for t in trials]
    if any(a is None or b is None for a, b, _ in pairs) or _is_constant([t.want for t in trials]):
        return

    def always(relation: Callable[[Any, Any, Any], tuple[Any, Any]]) -> bool:
        sides = (result(relation, pair) for pair in pairs)
        return all(
            isinstance(both, tuple) and same(both[0], both[1], (2e-4, 1e-9)) for both in sides
        )

    if always(lambda a, b, _: (a.T, b)):
        yield Finding("transposed", tr("It is transposed: its rows and columns are swapped."))
    if always(lambda a, b, _: (a.ravel(), b.ravel())):
        yield from wrong_shape(trials, tr("The values are right."))
    if always(lambda a, b, _: (-a, b)):
        yield Finding("lost_sign", tr("The size is right but the sign is reversed."))
    if not any(np.abs(a).max(initial=0) > 1e-9 for a, _, _ in pairs):
        return  # 0 is a multiple of anything, and the sum of many things
    # One number that is only ever 0 or 1 may as well be a True or False.
    if always(lambda a, b, _: (a, np.trunc(b))) and any(a.ndim or abs(a) > 1 for a, _, _ in pairs):
        text = tr("Its fractions are cut off. Is there a //, or an array of whole numbers?")
        yield Finding("truncated", text)
    if any(always(lambda a, b, _, k=k: (a, b.round(k))) for k in range(1, 5)):  # type: ignore[misc]
        yield Finding("rounded", tr("It is rounded. Return the full value."))
    for how, axis in product(("sum", "mean"), (None, 0, -1)):
        reduce = getattr(np, how)
        if always(lambda a, b, _, f=reduce, axis=axis: (f(a, axis), b)):  # type: ignore[misc]
            yield Finding(f"no_{how}", tr("All that it lacks is a last {}.").format(how))
        if always(lambda a, b, _, f=reduce, axis=axis: (a, f(b, axis))):  # type: ignore[misc]
            text = tr("It is a {} of the right values. Return the values themselves.")
            yield Finding("summed", text.format(how))

    a, b, largest = max(pairs, key=lambda pair: np.abs(pair[1]).sum())
    if np.shape(a) != np.shape(b) or _is_constant([t.got for t in trials]):
        return
    factor = np.sum(a * b) / np.sum(b * b)
    if always(lambda a, b, _: (a, b * factor)):
        text = tr("It is {:.4g} times the right one.").format(factor)
        if 0 < abs(factor) < 0.1:  # 1/255 is hard to see in 0.003922
            text = tr("It is the right one divided by {}.").format(f"{1 / factor:.4g}")
        yield Finding("wrong_scale", text)
    for (label, size), power in product(measures(trials[0].case, names).items(), (1, -1)):
        rest = factor / np.float64(size(largest)) ** power
        if always(lambda a, b, x, f=size, k=rest, p=power: (a, k * b * np.float64(f(x)) ** p)):  # type: ignore[misc]
            name = "sum_for_mean" if label == f"len({names[0]})" else "wrong_scale"
            text = tr("It is the right one times {0}.")
            text += " " + tr("Is a division by {0} missing, or is something counted too often?")
            if power < 0:
                name = "extra_division"
                text = tr("It is the right one divided by {0}. Is there a division too many?")
            if not same(rest, 1):
                also = tr("It is also multiplied by {1:.4g}.")
                text += " " + (tr("Its sign is reversed too.") if same(rest, -1) else also)
            shown = next((t for t in trials if size(t.case.arguments) != 1 and not t.right), None)
            yield Finding(name, text.format(label, rest), shown)


def wrong_shape(trials: list[Trial], preface: str = "") -> Iterator[Finding]:
    for trial in trials:
        a, b = numbers(trial.got), numbers(trial.want)
        if a is not None and b is not None and a.shape != b.shape:
            one = tr("one number")
            shapes = [tr("an array of shape {}").format(x.shape) if x.ndim else one for x in (a, b)]
            text = tr("Here it is {}, but it should be {}.").format(*shapes)
            if b.ndim > 1 and len(b) > 1 and a.shape == (b.size,):
                text += " " + tr("It is flattened into one vector, so its rows are lost.")
            yield Finding("wrong_shape", f"{preface} {text}".strip(), trial)


def measures(case: Case, names: list[str]) -> dict[str, Function]:
    """The sizes and plain numbers among the arguments, by how Python would write them."""
    found: dict[str, Any] = {}
    for i, (name, argument) in enumerate(zip(names, case.arguments, strict=False)):
        if isinstance(argument, int | float):
            found[name] = lambda x, i=i: x[i]
        elif isinstance(argument, np.ndarray) and argument.ndim:
            found[f"len({name})"] = lambda x, i=i: len(x[i])
            if argument.ndim == 1 and argument.dtype.kind == "i":
                found[f"{name}.sum()"] = lambda x, i=i: x[i].sum()
            if argument.ndim > 1:
                found[f"{name}.shape[-1]"] = lambda x, i=i: x[i].shape[-1]
                found[f"{name}.size"] = lambda x, i=i: x[i].size
    return found


def limits(trials: list[Trial]) -> Iterator[Finding]:
    """The answer is right just when its first argument has so many axes."""
    axes = {(getattr(numbers(t.case.arguments[:1]), "ndim", 0) - 1, t.right) for t in trials}
    if axes == {(1, False), (2, True)}:
        text = tr("It works on a batch but not on a single vector. In both, the last axis is -1.")
        yield Finding("batch_only", text)
    if axes == {(1, True), (2, False)}:
        text = tr("It works on a single vector but not on a batch, which has one more axis.")
        yield Finding("vector_only", text)


def _is_constant(values: list[Any]) -> bool:
    return all(same(value, values[0]) for value in values)
