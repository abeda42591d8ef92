"""Why a function is wrong. Only what the trials showed is stated as fact."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee
from typing import Any

import numpy as np

from softmax_course.checker import behaviour, errors, repairs
from softmax_course.checker.kinds import Case, Code, Mistake
from softmax_course.checker.repairs import Copy
from softmax_course.checker.running import Function, attempt, for_a_while, result
from softmax_course.checker.trials import (
    Finding,
    Trial,
    argument_names,
    likeness,
    negated,
    shows,
    variations,
)
from softmax_course.checker.values import describe, has_parts, is_numeric, numbers, same
from softmax_course.language import tr

# Changes that may make up for a slip elsewhere
_ADDING = {"missing_step", "missing_factor", "wrong_variable"}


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
            yield from (likeness(m) for m in exercise.mistakes if _behaves_like(m.example, trials))
            text = tr("Your function reads the notebook's {}, which is not one of its arguments.")
            yield Finding("notebook_variable", text.format(name))
    trials = sorted(trials + variations(exercise, answer), key=lambda t: t.right)  # failures first
    yield from _repairs(repairs.unstored(answer), trials)

    right, subject, parts = _wrong_part(exercise, trials)
    subject = f"{right} {subject}".strip()
    distortions = list(behaviour.distortions(parts, names))
    if not any(d.id == "rounded" for d in distortions):  # in round(x, 2), any size may do
        yield from repairs.fixed_values(answer, trials, names)
    alike = [mistake for mistake in exercise.mistakes if _behaves_like(mistake.example, trials)]
    yield from (likeness(m) for m in alike if not _misfits_alone(m.example, trials))

    seen = [likeness(m) for m in exercise.mistakes if _has_symptom(m, trials, failure)]
    if not seen:
        yield from _wrong_parts(trials, failure)
        # Such as -1.44, for a lost sign and another logarithm
        if distortions and distortions[0].id == "wrong_scale":
            yield from _two_slips(exercise, trials)
            yield from _like_in_first_part(exercise, trials)
        seen = [found._replace(text=f"{subject} {found.text}") for found in distortions]
    copies = tee(for_a_while(repairs.small_edits(answer, trials, names)))
    for found in seen:  # what is wrong with the result, and if it can be found, where
        # An extreme case has no variations, so a change may pass it by luck.
        sure = (c for c in copies[0] if c.id not in _ADDING and not failure.case.extreme)
        repair = next(_repairs(for_a_while(sure, 400_000), trials), None)
        yield found._replace(text=f"{found.text} {repair.text}") if repair else found
    yield from _repairs(copies[0], trials)
    yield from map(likeness, alike)
    yield from _two_slips(exercise, trials, *names[:1])
    yield from _like_in_first_part(exercise, trials)
    yield from _part_repairs(exercise, tried := list(copies[1]), trials)
    yield from _near_repairs(tried, trials, *names[:1])
    if is_numeric(got) and not is_numeric(got, finite=True):
        error = attempt(answer, failure.case.arguments, faults="raise").value
        if isinstance(error, FloatingPointError) and (cause := errors.misfit(error)):
            yield cause._replace(text=f"{cause.text}\n{errors.line_of(error)}".strip())
    yield from repairs.unused(answer, names)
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
    yield Finding(None, f"{right} {text}".strip())  # a wrong part may be so because of another


def _repairs(copies: Iterable[Copy], trials: list[Trial], text: str = "") -> Iterator[Finding]:
    text = text or tr("A small change to the code shown below makes this result right.")
    for copy in (copy for copy in copies if copy.mends(trials)):
        yield Finding(copy.id, f"{text} {copy.question}\n{copy.places()}")


def _part_repairs(exercise: Code, copies: list[Copy], trials: list[Trial]) -> Iterator[Finding]:
    """After the first part, a single number such as an accuracy may come right by luck."""
    for i, part in enumerate(_split(trials)[: len(exercise.parts)]):
        if not part[0].right and (i == 0 or np.iterable(part[0].want)):
            picked = (copy._replace(on=partial(_part, copy.on, i)) for copy in copies)
            text = tr("A small change to the code shown below makes your {} right.")
            yield from _repairs(picked, part, text.format(exercise.parts[i]))


def _near_repairs(copies: list[Copy], trials: list[Trial], first: str = "") -> Iterator[Finding]:
    """Of two slips, a change mends one, and the other is a sign or a size."""
    sign = tr("After a small change to the code shown below, only the sign is still wrong.")
    size = tr("After a small change to the code shown below, it is out only by a factor of {}.")
    for text, spoil in [
        (sign, lambda want, *_: -want),
        (size.format(f"len({first})"), lambda want, x, *_: want * len(x)),
        (size.format(f"len({first})"), lambda want, x, *_: want / len(x)),
    ]:
        spoilt = [t._replace(want=_each(spoil, t.want, t.case)) for t in trials]
        # With a wrong division taken out, the result would lack just a factor.
        unsure = _ADDING if text == sign else {*_ADDING, "extra_step"}
        yield from _repairs((copy for copy in copies if copy.id not in unsure), spoilt, text)


def _part(function: Function, i: int, *arguments: Any) -> Any:
    value = function(*arguments)
    return value[i] if isinstance(value, tuple | list) and len(value) > i else None


def _behaves_like(example: Function, trials: list[Trial]) -> bool:
    """True if the two agree on every trial, or on every one from which both come out whole.

    Many faults give an error, a NaN or a constant, so agreeing in one of those proves little.
    """
    shared, everywhere = set(), True
    for trial in trials:
        theirs = result(example, trial.case.arguments)
        agrees = same(trial.got, theirs, trial.case.within)
        # Where numpy gives NaN or infinity, plain Python raises an error.
        is_like = isinstance(trial.got, ArithmeticError) and is_numeric(theirs)
        everywhere &= agrees or (is_like and not is_numeric(theirs, finite=True))
        if is_numeric(trial.got, finite=True) and is_numeric(theirs, finite=True):
            if not agrees:
                return False
            shared |= set() if trial.right else {describe(trial.got)}
    return len(shared) >= 3 or (everywhere and len({describe(t.got) for t in trials}) > 1)


def _misfits_alone(example: Function, trials: list[Trial]) -> bool:
    """The answer may take a size from elsewhere, and be like the example only where sizes agree."""
    failed = (t for t in trials if isinstance(t.got, IndexError | ValueError))
    return any(is_numeric(result(example, t.case.arguments), finite=True) for t in failed)


def _two_slips(exercise: Code, trials: list[Trial], first: str = "") -> Iterator[Finding]:
    """It is a known mistake, but for its sign or, given the `first` argument, a size or a shape."""
    undoings: dict[str, Function] = {negated(): lambda got, *_: -got}
    if first:
        over = tr("Divided by {}, your result matches a known mistake: “{{}}”").format
        times = tr("Multiplied by {}, your result matches a known mistake: “{{}}”").format
        undoings[over(2)] = lambda got, *_: got / 2
        undoings[over(f"len({first})")] = lambda got, x, *_: got / len(x)
        undoings[times(f"{first}.shape[-1]")] = lambda got, x, *_: got * x.shape[-1]
        undoings[tr("Transposed, your result matches a known mistake: “{}”")] = lambda a, *_: a.T
        undoings[tr("Averaged, your result matches a known mistake: “{}”")] = lambda a, *_: a.mean()
    for frame, undo in undoings.items():
        undone = [t._replace(got=_each(undo, t.got, t.case)) for t in trials]
        yield from (likeness(m, frame) for m in exercise.mistakes if _explains(m.example, undone))


def _like_in_first_part(exercise: Code, trials: list[Trial]) -> Iterator[Finding]:
    """A later part is not compared alone, since it may be wrong because of the first."""
    parts = _split(trials) if exercise.parts else []
    # Whole numbers, such as rows, are too easily alike to tell anything about one part alone.
    if parts and all(np.asarray(part[0].want).dtype.kind == "f" for part in parts):
        frame = tr("Your {} matches that of a known mistake: “{{}}”").format(exercise.parts[0])
        for mistake in exercise.mistakes:
            if _explains(partial(_part, mistake.example, 0), parts[0]):
                yield likeness(mistake, frame)


def _explains(example: Function, trials: list[Trial]) -> bool:
    """For a likeness that was searched for: three wrong results, and the failure is the first."""
    first = trials[0]
    if not is_numeric(first.got, finite=True) or not _behaves_like(example, trials):
        return False
    alike = [t for t in trials if not t.right and same(t.got, result(example, t.case.arguments))]
    whole = {describe(t.got) for t in alike if is_numeric(t.got, finite=True)}
    return len(whole) >= 3 and alike[0] is first


def _each(function: Function, got: Any, case: Case) -> Any:
    if isinstance(got, tuple):
        return tuple(_each(function, part, case) for part in got)
    return result(function, (numbers(got), *case.arguments))


def _has_symptom(mistake: Mistake, trials: list[Trial], failure: Trial) -> bool:
    """It must show in every failure. An extreme case tests one thing, so there it is enough."""
    failures = [failure] if failure.case.extreme else (t for t in trials if not t.right)
    return all(
        shows(mistake, got if numbers(got) is None else numbers(got), want, *case.arguments)
        for case, want, got in failures
    )


def _wrong_part(exercise: Code, trials: list[Trial]) -> tuple[str, str, list[Trial]]:
    """Of a result such as (dW, db): what is right, which part to look at, and its trials."""
    if not (parts := _split(trials)):
        return "", tr("Look at your result."), trials
    names = exercise.parts or [tr("result {}").format(i + 1) for i in range(len(parts))]
    first = next(i for i, part in enumerate(parts) if not part[0].right)
    right = [name for name, part in zip(names, parts, strict=True) if all(t.right for t in part)]
    said = [tr("You have the right {}.").format(name) for name in right]
    return " ".join(said), tr("Look at your {}.").format(names[first]), parts[first]


def _split(trials: list[Trial]) -> list[list[Trial]]:
    """The trials of each part, if every result is a tuple with the right number of them."""
    count = len(trials[0].want) if isinstance(trials[0].want, tuple) else 0
    for value in (value for t in trials for value in (t.got, t.want)):
        if not isinstance(value, tuple | list) or len(value) != count:
            return []
    return [[Trial(t.case, t.want[i], t.got[i]) for t in trials] for i in range(count)]


def _wrong_parts(trials: list[Trial], failure: Trial) -> Iterator[Finding]:
    if isinstance(failure.want, tuple) and len(failure.want) == 2:
        if all(same(t.got, t.want[::-1]) for t in trials):
            yield Finding("swapped", tr("The two results are right, but in the wrong order."))
        if all(same(t.got, t.want[0]) or same(t.got, t.want[1]) for t in trials):
            yield Finding("missing_part", tr("You returned only one of the two results."))
