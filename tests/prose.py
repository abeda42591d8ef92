"""Tie the numbers in a lesson's prose to what its cells compute.

A claim is a place, the numbers that stand there, and the values that they stand for:

    yield "3f2a9c01: from under {<40}% to about {82}%", ordinal_accuracy, one_hot_accuracy

The place is a cell's id, or for feedback an exercise's name. It must have those numbers, in that
order. The claim's other words are a reminder and are not compared, so a sentence can be reworded.

    {82}    the value rounds to it, at the digits shown
    {~82}   "about": within 1 in its last digit, or, for a round number such as 80, within 5.
            Its sentence must have such a word.
    {<82}   the value is below it; {>82}, above it

A number before a % sign is a percentage. A value may be an array, and then all of it must fit.
"""

import re
from collections import Counter

import numpy as np

from helpers.exercises import Question

_NUMBER = r"-?\d+(?:\.\d+)?"
_SLOT = re.compile(rf"(-?)\{{([~<>]?)({_NUMBER})\}}(%?)")
_ABOUT = re.compile(r"about|near|roughly|around|approx|a little", re.IGNORECASE)
# Where a number states nothing: in code, an address, or the name of a lesson or an exercise.
_NOT_STATED = re.compile(
    r"```.*?```|\[[^\]\n]*\]\([^)]*\)|^#[^\n]*|\b[Ll]essons? \d\d(?:(?:, | and | to )\d\d)*"
    r"|^\| \d\d(?: and \d\d)? \||[Aa]bout \d+ minutes|\\[a-z]*frac\d\d|(?:float|uint)\d+",
    re.DOTALL | re.MULTILINE,
)


def plain(markdown):
    """With no thousands separators, and one kind of minus sign."""
    return re.sub(r"(?<=\d)(,|\{,\})(?=\d{3}\b)", "", markdown).replace("−", "-")


def numbers(markdown):
    return Counter(re.findall(r"\d+(?:\.\d+)?%?", plain(markdown)))


def _signed(text):
    return re.findall(f"{_NUMBER}%?", plain(text))


def places(notebook, exercises):
    """{place: its text}, for the Markdown cells and the questions' feedback."""
    found = {cell.id: cell.source for cell in notebook.cells if cell.cell_type == "markdown"}
    for e in exercises:
        if isinstance(e, Question):
            found[e.name] = "\n\n".join([e.why, *(mistake.message for mistake in e.mistakes)])
    return found


def exercise_places(notebook, exercises):
    """Each question with its hints, solution and feedback, which running the solution tests."""
    found = {exercise.name for exercise in exercises}
    for before, cell in zip(notebook.cells, notebook.cells[1:], strict=False):
        tags = set(cell.metadata.get("tags", []))
        if tags & {"exercise", "written-answer"}:
            found.add(before.id)
        if tags & {"hints", "solution", "written-answer"}:
            found.add(cell.id)
    return found


def _parts(claim):
    """Its place, and for each slot: the relation, the number, and that as the prose has it."""
    place, _, words = plain(claim).partition(": ")
    return place, [(how, n, minus + n + percent) for minus, how, n, percent in _SLOT.findall(words)]


def _fits(value, relation, number, is_percentage):
    value = np.asarray(value, float) * (100 if is_percentage else 1)
    stated, last_digit = float(number), 10.0 ** -len(number.partition(".")[2])
    if relation in ("<", ">"):
        return (value < stated).all() if relation == "<" else (value > stated).all()
    about = 5 if re.fullmatch(r"[1-9]\d*0", number) else last_digit
    return (np.abs(value - stated) <= (about if relation else last_digit / 2) * (1 + 1e-9)).all()


def false_claims(claims):
    """Each number that its value does not bear out."""
    return [
        f"{claim!r} says {written}, for {value}"
        for claim, *values in claims
        for (relation, number, written), value in zip(_parts(claim)[1], values, strict=True)
        if not _fits(value, relation, number, written.endswith("%"))
    ]


def loose_ends(texts, claims, exempt=()):
    """Claims that their place does not make, and, outside the `exempt` places, the percentages,
    decimals and numbers over 10 that have no claim."""
    found, claimed = [], Counter()
    for claim, *_ in claims:
        place, slots = _parts(claim)
        text = texts.get(place, "")
        left = iter(_signed(text))
        if not all(written in left for _, _, written in slots):
            found.append(f"the prose does not have the numbers of {claim!r}")
        hedged = " ".join(filter(_ABOUT.search, re.split(r"\.\s|\n\n", text)))
        if any(how == "~" and written not in _signed(hedged) for how, _, written in slots):
            found.append(f'the prose does not say "about" in {claim!r}')
        claimed.update((place, written) for _, _, written in slots)
    stated = Counter(
        (place, written)
        for place in texts.keys() - set(exempt)
        for written in _signed(_NOT_STATED.sub("", texts[place]))
        if not re.fullmatch(r"-?(\d|10)", written)
    )
    return found + [f"no claim for {written} in {place}" for place, written in stated - claimed]
