"""Mistakes that can be made in any exercise, each stated only if every trial bears it out."""

from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import Any

import numpy as np

from softmax_course.checker.kinds import Case
from softmax_course.checker.running import Function, attempt, for_a_while, result
from softmax_course.checker.trials import Finding, Trial, vary
from softmax_course.checker.values import is_numeric, numbers, same
from softmax_course.language import tr

Measure = Callable[[tuple[Any, ...]], Any]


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
    if always(lambda a, b, _: (1 - a, b)):
        yield Finding("complement", tr("It is 1 minus the right result."))
    if not any(np.abs(a).max(initial=0) > 1e-9 for a, _, _ in pairs):
        return  # 0 is a multiple of anything, and the sum of many things
    if always(lambda a, b, _: (a, np.trunc(b))):
        text = tr("Its fractions are cut off. Is there a //, or an array of whole numbers?")
        yield Finding("truncated", text)
    if any(always(lambda a, b, _, k=k: (a, b.round(k))) for k in range(1, 5)):  # type: ignore[misc]
        yield Finding("rounded", tr("It is rounded. Return the full value."))
    for how, axis in product(("sum", "mean"), (None, 0, -1)):
        reduce = getattr(np, how)
        if always(lambda a, b, _, f=reduce, axis=axis: (f(a, axis), b)):  # type: ignore[misc]
            yield Finding(f"no_{how}", tr("It is right but for a last {}.").format(how))
        if always(lambda a, b, _, f=reduce, axis=axis: (a, f(b, axis))):  # type: ignore[misc]
            text = tr("It is a {} of the right values. Return the values themselves.")
            yield Finding("summed", text.format(how))

    a, b, _ = max(pairs, key=lambda pair: np.abs(pair[1]).sum())
    if np.shape(a) != np.shape(b) or _is_constant([t.got for t in trials]):
        return
    offset, factor = np.mean(a - b), np.sum(a * b) / np.sum(b * b)
    if always(lambda a, b, _: (a, b + offset)):
        yield Finding("offset", tr("It differs by {:+.4g} from the right one.").format(offset))
    if always(lambda a, b, _: (a, b * factor)):
        text = tr("It is {:.4g} times the right one.").format(factor)
        if 0 < abs(factor) < 0.1:  # 1/255 is hard to see in 0.003922
            text = tr("It is the right one divided by {}.").format(f"{1 / factor:.4g}")
        yield Finding("wrong_scale", text)
    for (label, size), sign in product(measures(trials[0].case, names).items(), (1, -1)):
        also = "" if sign > 0 else " " + tr("Its sign is reversed too.")
        if always(lambda a, b, x, size=size, sign=sign: (a, sign * b * size(x))):  # type: ignore[misc]
            text = tr("It is the right one times {0}. Is a division by {0} missing?").format(label)
            is_batch = names and label == f"len({names[0]})"
            yield Finding("sum_for_mean" if is_batch else "wrong_scale", text + also)
        if always(lambda a, b, x, size=size, sign=sign: (a * size(x), sign * b)):  # type: ignore[misc]
            text = tr("It is the right one divided by {}.").format(label)
            yield Finding("extra_division", text + also)


def wrong_shape(trials: list[Trial], preface: str = "") -> Iterator[Finding]:
    for trial in trials:
        a, b = numbers(trial.got), numbers(trial.want)
        if a is not None and b is not None and a.shape != b.shape:
            one = tr("one number")
            shapes = [tr("an array of shape {}").format(x.shape) if x.ndim else one for x in (a, b)]
            text = tr("Here it is {}, but it should be {}.").format(*shapes)
            if all(getattr(numbers(t.got), "shape", ())[::-1] == np.shape(t.want) for t in trials):
                text += " " + tr("Are its rows and columns swapped?")
            yield Finding("wrong_shape", f"{preface} {text}".strip(), trial)


def measures(case: Case, names: list[str]) -> dict[str, Measure]:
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


def swapped_arguments(
    trials: list[Trial], reference: Function, names: list[str]
) -> Iterator[Finding]:
    for i, j in combinations(range(len(names)), 2):
        order = [{i: j, j: i}.get(k, k) for k in range(len(names))]
        others = (result(reference, tuple(t.case.arguments[k] for k in order)) for t in trials)
        if all(is_numeric(t.got) and same(t.got, o) for t, o in zip(trials, others, strict=True)):
            text = tr("Your function is right if {} and {} change places.")
            yield Finding("swapped_arguments", text.format(names[i], names[j]))


def ignored_arguments(
    trials: list[Trial], answer: Function, reference: Function, names: list[str]
) -> Iterator[Finding]:
    """Change one argument at a time, and see whether the result follows."""
    rng, ignored = np.random.default_rng(1), []
    for i, name in for_a_while(enumerate(names)):
        telling = 0  # changes that the right result follows
        # A count may stay the same by chance, so the input that is shown gets many changes.
        for case, want, got in trials + trials[:1] * 20:
            changed = list(case.arguments)
            changed[i] = _another(changed[i], rng)
            other = result(reference, tuple(changed))
            if is_numeric(got, finite=True) and is_numeric(other):
                if not same(attempt(answer, tuple(changed)).value, got, (1e-9, 1e-12)):
                    break
                telling += not same(other, want)
        else:
            if telling >= 8:
                ignored.append(name)
    if ignored:
        text = tr("Your result stayed the same when the checker changed {}, and it should not.")
        yield Finding("ignores_input", text.format(", ".join(ignored)))


def _another(value: Any, rng: np.random.Generator) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind == "i":
        return rng.integers(value.min(initial=0), value.max(initial=0) + 1, value.shape)
    if type(value) is int:
        return value - 1 if value > 1 and rng.random() < 0.5 else value + 1
    return vary(value, rng)


def limits(trials: list[Trial]) -> Iterator[Finding]:
    """Kinds of input on which the answer is always right, while it is wrong on all others."""
    trials = [trial for trial in trials if not trial.case.extreme]
    firsts = [numbers(trial.case.arguments[:1]) for trial in trials]
    shapes = [() if first is None else first.shape[1:] for first in firsts]
    rights = [trial.right for trial in trials]
    for values in zip(*(trial.case.arguments for trial in trials), strict=False):
        plain = [value if isinstance(value, int | float) else None for value in values]
        if any(rights == [value == special for value in plain] for special in plain):
            return  # one value of this argument, such as 0, explains it as well as a shape does

    def only_if(holds: Callable[[tuple[int, ...]], bool]) -> bool:
        return len(set(rights)) == 2 and rights == list(map(holds, shapes))

    if only_if(lambda shape: len(shape) == 2):
        text = tr("It works on a batch but not on a single vector. In both, the last axis is -1.")
        yield Finding("batch_only", text)
    if only_if(lambda shape: len(shape) < 2 or shape[0] == 1):
        text = tr("It is right for one example, but wrong for a batch of several.")
        yield Finding("one_row_only", text)
    if only_if(lambda shape: len(shape) == 1):
        text = tr("It works on a single vector but not on a batch, which has one more axis.")
        yield Finding("vector_only", text)
    if only_if(lambda shape: len(shape) == 2 and shape[0] == shape[1]):
        text = tr("It is right only when the array is square. Have rows and columns been confused?")
        yield Finding("square_only", text)


def _is_constant(values: list[Any]) -> bool:
    return all(same(value, values[0]) for value in values)
