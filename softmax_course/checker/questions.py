"""Read the answer to a question, however it is typed, and say what is wrong with it."""

import re
import unicodedata
from typing import Any

import numpy as np

from softmax_course.checker.kinds import Question
from softmax_course.checker.trials import Finding, likeness, negated, shows
from softmax_course.checker.values import describe, numbers
from softmax_course.language import tr

_FILLER = r"\b(?:the|my|answer|option|choice|is)\b|[我选择项答案是为]|[\W_]"
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_TERM = rf"([-+]?) *(?:np\.|math\.)?(sqrt|√|ln|log)? *\(?({_NUMBER})\)?(?: */ *({_NUMBER}))? *(%?)"
# What may stand beside a number, #, and not change it: a label, a unit in the plural, punctuation.
_BESIDE = (
    r"\w+ *[=:≈]|(?<=#)[a-z]+s\b(?! *#)|\b(?:the|answer|is|about|and|array|np)\b"
    r"|答案|奈特|[是约为和个次步]|[][(){}\s#,;、.≈~='\"]"
)
_FUNCTIONS = {"": np.positive, "sqrt": np.sqrt, "√": np.sqrt, "ln": np.log, "log": np.log}


def fault(question: Question, answer: Any) -> Finding | None:
    """What is wrong with the answer, if anything."""
    is_choice = isinstance(question.right, str)
    readings: list[Any] = [_letter(answer)] if is_choice else _readings(answer)

    def is_given(value: Any) -> bool:
        if is_choice:
            return value.lower() in readings
        return any(_close(reading, np.ravel(value)) for reading in readings)

    if is_given(question.right):
        return None
    for mistake in question.mistakes:
        if is_given(mistake.example):
            return Finding(mistake.id, tr(mistake.message)) if is_choice else likeness(mistake)
    if not is_choice:
        right = np.ravel(question.right)
        name, text = _numeric_fault(readings, right)
        if name is None and isinstance(answer, tuple) and len(answer) > len(right):
            name, text = "comma", tr("In Python a comma parts two values. Decimals take a point.")
        for mistake in question.mistakes if name in (None, "wrong_entry") else []:
            if shows(mistake, readings[0], right):
                return likeness(mistake)
            # One round number is too easily like another to be searched for two slips.
            is_rare = len(right) > 1 or np.any(np.round(mistake.example, 2) != mistake.example)
            if name is None and is_rare and is_given(-np.ravel(mistake.example)):
                return likeness(mistake, negated())
    elif readings[0]:
        name, text = None, tr("That is not the right option.")
    else:
        name, text = "not_a_letter", tr('Give the letter of one option, in quotes: answer = "…".')
    return Finding(name, text + "\n" + tr("yours:    {}").format(describe(answer)))


def _plain(text: str) -> str:
    """Full-width letters and digits become ordinary ones."""
    return unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("。", ".")


def _letter(answer: Any) -> str:
    if isinstance(answer, np.ndarray):
        answer = answer.tolist()
    if isinstance(answer, list | tuple | set) and len(answer) == 1:
        (answer,) = answer
    text = _plain(answer).strip() if isinstance(answer, str) else ""
    if len(alone := re.sub(_FILLER, "", text)) == 1 and alone.isalpha():
        return alone
    # The letter, and then the option's words.
    found = re.findall(r"^[(*]*([a-z])\** ?(?:[).:-]|(?=\())|(?<!\w)\(([a-z])\)", text)
    return "".join(found[0]) if len(found) == 1 else ""


def _readings(answer: Any) -> list[np.ndarray]:
    """The flat arrays that the answer may mean, the likeliest first."""
    if isinstance(answer, dict):
        answer = list(answer.values())
    if (array := numbers(answer)) is not None:
        is_split = isinstance(answer, tuple) and all(type(part) is int for part in answer)
        return [array.ravel(), *(_readings(",".join(map(str, answer))) if is_split else [])]
    if isinstance(answer, list | tuple) and all(isinstance(p, str | int | float) for p in answer):
        answer = "; ".join(map(str, answer))
    if not isinstance(answer, str) or len(answer) > 1000:
        return []
    # A comma between digits may part two numbers, mark the thousands, or be a decimal point.
    texts = [re.sub(r"(?<=\d),(?=\d)", mark, _plain(answer)) for mark in (",", "", ".")]
    return [
        np.array([_value(*term) for term in re.findall(_TERM, text)])
        for text in texts
        if re.search(_TERM, text) and not re.sub(_BESIDE, "", re.sub(_TERM, "#", text))
    ]


def _value(sign: str, function: str, top: str, bottom: str, percent: str) -> float:
    size = _FUNCTIONS[function](float(top)) / float(bottom or 1) / (100 if percent else 1)
    return -size if sign == "-" else size


def _agree(given: np.ndarray, right: np.ndarray, slack: float = 1) -> np.ndarray:
    """Entry by entry: to two decimals, or to the first digit where two decimals would give 0."""
    size = np.abs(right)
    is_small = (size > 1e-12) & (size < 0.01) & ((given.round(2) == 0) | (right.round(2) == 0))
    unit = np.where(is_small, 10 ** np.floor(np.log10(size)), 0.01)
    return np.abs(given - right) <= 0.51 * unit * slack


def _close(given: np.ndarray, right: np.ndarray) -> bool:
    return given.shape == right.shape and bool(_agree(given, right).all())


def _numeric_fault(readings: list[np.ndarray], right: np.ndarray) -> tuple[str | None, str]:
    if not readings:
        return "not_numbers", tr(
            "The checker cannot read that as numbers. Type them with no quotes."
        )
    given = next((reading for reading in readings if len(reading) == len(right)), None)
    if given is None:
        text = tr("The number of values should be {}, and you gave {}.")
        return "wrong_parts", text.format(len(right), len(readings[0]))
    if _close(-given, right):
        return "lost_sign", tr("The size is right but the sign is reversed.")
    if _close(np.sort(given), np.sort(right)):
        return "wrong_order", tr("These are the right values in the wrong order.")
    if np.array_equal(given, right.round(1)) and given.any():
        return "rounded", tr("That is right to one decimal. Give two.")
    if _agree(given, right, 4).all():
        return "rounded", tr("That is close, but not close enough.")
    if (agrees := _agree(given, right)).any():
        marked = ", ".join(np.where(agrees, list(map(describe, given)), "?"))
        text = tr("Only the entries marked ? are wrong: [{}].").format(marked)
        signs = " " + tr("They differ only in sign.") if _close(abs(given), abs(right)) else ""
        return "wrong_entry", text + signs
    return None, tr("That is not the right value.")
