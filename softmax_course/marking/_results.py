"""What marking found for one student. It is small, so that a whole class's fits in memory."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, Literal

from softmax_course.language import tr

UNRUN, BORROWED = "does_not_run", "borrowed"  # mistakes that say nothing of what was understood
ADJUSTMENT = "adjustment"  # the item that is about a whole submission


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]} […]"


def listed(names: list[str], most: int = 5, separator: str = ", ") -> str:
    return separator.join(names if len(names) <= most else [*names[:most], "…"])


@dataclass(frozen=True)
class Answer:
    status: Literal["correct", "wrong", "not attempted"] = "not attempted"
    mistake: str | None = None
    finding: str = ""
    evidence: str = ""
    text: str = ""  # the student's code, or their prose
    pictures: list[str] = field(default_factory=list)  # as data: URLs
    cell: int = 0  # in which it was checked last, or else made
    doubt: str = ""  # why the teacher should look at it; empty if it was decided
    cause: str = ""  # says which earlier slip it may inherit
    is_written: bool = False  # and so for the teacher to mark

    @staticmethod
    def wrong(mistake: str | None, message: str) -> "Answer":
        finding, _, evidence = message.partition("\n")
        return Answer("wrong", mistake, finding, evidence)


@dataclass
class Result:
    file: str = ""  # the notebook that was marked
    answers: dict[str, Answer] = field(default_factory=dict)  # by item; none if it could not be
    notes: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)  # the notes that need a look

    @staticmethod
    def parse(answers: dict[str, Any], **rest: Any) -> "Result":
        return Result(answers={item: Answer(**each) for item, each in answers.items()}, **rest)

    def answer(self, item: str) -> Answer:
        if item == ADJUSTMENT:
            return Answer(doubt=" ".join(self.concerns))
        if self.answers and item not in self.answers:
            return Answer(doubt=tr("This was not marked in their run. Mark them again."))
        return self.answers.get(item, Answer())

    def digest(self, item: str = ADJUSTMENT) -> str:
        """Of the answer that a row of review.csv is about. An adjustment is about them all."""
        about = self.answers.values() if item == ADJUSTMENT else [self.answer(item)]
        return hashlib.sha256(ascii([(a.text, a.pictures) for a in about]).encode()).hexdigest()
