"""Why a function is wrong. Only what the trials showed is stated as fact."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from softmax_course.checker import behaviour, errors, repairs
from softmax_course.checker.kinds import Case, Code, Mistake
from softmax_course.checker.running import Function, attempt, result
from softmax_course.checker.trials import (
    Finding,
    Trial,
    argument_names,
    likeness,
    negated,
    variations,
)
from softmax_course.checker.values import describe, has_parts, is_numeric, numbers, same
from softmax_course.language import tr


def findings(exercise: Code, answer: Function, trials: list[Trial]) -> Iterator[Finding]:
    """What is true of an answer that failed one of `trials`, the most useful first."""
    failure = next(trial for trial in trials if not trial.right)
    got, names = failure.got, argument_names(exercise, answer)
    if got is None:
        text = tr("Your function returned None. Is a return missing, or not reached on this input?")
        yield Finding("missing_return", text)
    if any(map(callable, got if isinstance(got, list | tuple) else [got])):
        yield Finding("not_called", tr("Your result holds a function. Was it meant to be called?"))
    if isinstance(got, BaseException) and (slip := errors.slip(got, names)):
        yield slip

    # One fault at a time: while the formula is wrong, it does not matter whether exp overflows.
    if not failure.case.extreme:
        trials = [trial for trial in trials if not trial.case.extreme]
    for name, value in repairs.notebook_data(answer).items():
        if isinstance(value, np.ndarray | tuple | list):  # which may be large: try no variations
            yield from repairs.fixed_values(answer, trials, names)
            text = tr("Your function reads the notebook's {}, which is not one of its arguments.")
            yield Finding("notebook_variable", text.format(name))
    trials = sorted(trials + variations(exercise, answer), key=lambda t: t.right)  # failures first
    yield from repairs.unstored(answer, trials)

    subject, parts = _wrong_part(exercise, trials, failure)
    distortions = list(behaviour.distortions(parts, names))
    if not distortions:  # which are surer: in round(x, 2), any larger number would do
        yield from repairs.fixed_values(answer, trials, names)
    for mistake in exercise.mistakes:
        if _behaves_like(mistake.example, trials):
            yield likeness(mistake)
    for mistake in exercise.mistakes:
        if _has_symptom(mistake, trials, failure):
            yield likeness(mistake)

    yield from _wrong_parts(trials, failure)
    for found in distortions:
        if found.id == "wrong_scale":  # such as -1.44, for a lost sign and another logarithm
            yield from _two_slips(exercise, trials)
        yield found._replace(text=f"{subject} {found.text}")
    yield from behaviour.swapped_arguments(trials, exercise.reference, names)
    yield from repairs.small_edits(answer, trials, names)
    yield from _two_slips(exercise, trials, *names[:1])
    yield from _like_in_first_part(exercise, trials)
    if is_numeric(got) and not is_numeric(got, finite=True):
        error = attempt(answer, failure.case.arguments, faults="raise").value
        if isinstance(error, FloatingPointError) and (cause := errors.misfit(error)):
            yield cause._replace(text=f"{cause.text}\n{errors.line_of(error)}".strip())
    for ignored in behaviour.ignored_arguments(trials, answer, exercise.reference, names):
        yield from repairs.replaced_arguments(answer, names)
        yield ignored
    yield from behaviour.limits(trials)
    if isinstance(got, BaseException):
        yield errors.misfit(got) or Finding("raises", tr("Your function raised an error."))
    if not is_numeric(got):
        yield Finding("not_numbers", tr("The result should hold only numbers."))
    if isinstance(failure.want, tuple | list) and not has_parts(got, len(failure.want)):
        text = tr("Here the result should have {} parts.").format(len(failure.want))
        yield Finding("wrong_parts", text)
    for found in behaviour.wrong_shape(parts):
        yield found._replace(text=f"{subject} {found.text}")
    if not is_numeric(got, finite=True):
        yield Finding("not_finite", tr("Your result holds NaN or infinity."))
    if {trial.right for trial in trials if not trial.case.extreme} == {True}:
        text = tr("It is right on ordinary inputs, but not on one as extreme as this.")
        yield Finding("large_input", text)
    text = tr("The checker cannot tell why. Work this input through by hand.")
    yield Finding(None, f"{subject} {text}")


def _behaves_like(example: Function, trials: list[Trial]) -> bool:
    """True if the two agree on every trial, or on every one from which both come out whole.

    Many faults give an error, a NaN or a constant, so agreeing in one of those proves little.
    """
    shared, everywhere = set(), True
    for trial in trials:
        theirs = result(example, trial.case.arguments)
        agrees = same(trial.got, theirs, trial.case.within)
        everywhere &= agrees
        if is_numeric(trial.got, finite=True) and is_numeric(theirs, finite=True):
            if not agrees:
                return False
            shared |= set() if trial.right else {describe(trial.got)}
    return len(shared) >= 3 or (everywhere and len({describe(t.got) for t in trials}) > 1)


def _two_slips(exercise: Code, trials: list[Trial], first: str = "") -> Iterator[Finding]:
    """It is a known mistake, but for one factor: its sign, a half, or a size of `first`."""
    undoings: dict[str, Function] = {negated(): lambda got, *_: -got}
    if first:
        over = tr("Divided by {}, your result matches a known mistake: “{{}}”").format
        times = tr("Multiplied by {}, your result matches a known mistake: “{{}}”").format
        undoings[over(2)] = lambda got, *_: got / 2
        undoings[over(f"len({first})")] = lambda got, x, *_: got / len(x)
        undoings[times(f"{first}.shape[-1]")] = lambda got, x, *_: got * x.shape[-1]
    for (frame, undo), mistake in product(undoings.items(), exercise.mistakes):
        undone = [t._replace(got=_each(undo, t.got, t.case)) for t in trials]
        if _explains(mistake.example, undone):
            yield likeness(mistake, frame)


def _like_in_first_part(exercise: Code, trials: list[Trial]) -> Iterator[Finding]:
    """A later part is not compared alone, since it may be wrong because of the first."""
    is_tuple = exercise.parts and all(_is_tuple(t.got, t.want) for t in trials)
    # Whole numbers, such as rows, are too easily alike to tell anything about one part alone.
    if is_tuple and all(np.asarray(part).dtype.kind == "f" for part in trials[0].want):
        parts = [Trial(t.case, t.want[0], t.got[0]) for t in trials]
        frame = tr("Your {} matches that of a known mistake: “{{}}”").format(exercise.parts[0])
        for mistake in exercise.mistakes:
            if _explains(lambda *x, f=mistake.example: f(*x)[0], parts):
                yield likeness(mistake, frame)


def _explains(example: Function, trials: list[Trial]) -> bool:
    """For a likeness that was searched for: three wrong results, and the failure is the first."""
    wrong = [t for t in trials if not t.right and is_numeric(t.got, finite=True)]
    alike = (t for t in wrong if same(t.got, result(example, t.case.arguments)))
    if not _behaves_like(example, trials) or next(alike, None) is not trials[0]:
        return False
    return len({describe(t.got) for t in [trials[0], *alike]}) >= 3


def _each(function: Function, got: Any, case: Case) -> Any:
    if isinstance(got, tuple):
        return tuple(_each(function, part, case) for part in got)
    return result(function, (numbers(got), *case.arguments))


def _has_symptom(mistake: Mistake, trials: list[Trial], failure: Trial) -> bool:
    """It must show in every failure. An extreme case tests one thing, so there it is enough."""
    if mistake.symptom is None:
        return False
    for case, want, got in [failure] if failure.case.extreme else trials:
        if not same(got, want, case.within):
            array = numbers(got)
            seen = result(mistake.symptom, (got if array is None else array, want, *case.arguments))
            if not (isinstance(seen, bool | np.bool_) and seen):
                return False
    return True


def _wrong_part(exercise: Code, trials: list[Trial], failure: Trial) -> tuple[str, list[Trial]]:
    """Of a result such as (dW, db), which part to talk about, and the trials of that part alone."""
    want: Any = failure.want
    if not isinstance(want, tuple) or not all(_is_tuple(t.got, t.want) for t in trials):
        return tr("Look at your result."), trials
    names = exercise.parts or [tr("result {}").format(i + 1) for i in range(len(want))]
    parts = [[Trial(t.case, t.want[i], t.got[i]) for t in trials] for i in range(len(want))]
    first = next(
        i for i in range(len(want)) if not same(failure.got[i], want[i], failure.case.within)
    )
    right = [name for name, part in zip(names, parts, strict=True) if all(t.right for t in part)]
    said = [tr("You have the right {}.").format(name) for name in right]
    return " ".join([*said, tr("Look at your {}.").format(names[first])]), parts[first]


def _is_tuple(got: Any, want: Any) -> bool:
    return isinstance(got, tuple | list) and isinstance(want, tuple) and len(got) == len(want)


def _wrong_parts(trials: list[Trial], failure: Trial) -> Iterator[Finding]:
    if isinstance(failure.want, tuple) and len(failure.want) == 2:
        if all(same(t.got, t.want[::-1]) for t in trials):
            yield Finding("swapped", tr("The two results are right, but in the wrong order."))
        if all(same(t.got, t.want[0]) or same(t.got, t.want[1]) for t in trials):
            yield Finding("missing_part", tr("You returned only one of the two results."))
