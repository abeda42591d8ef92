"""What marking found for one student. It is small, so that a whole class's fits in memory."""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["correct", "wrong", "not attempted"]
UNRUN, BORROWED = "does_not_run", "borrowed"  # mistakes that say nothing of what was understood


def shortened(text: str, most: int) -> str:
    return text[:most] + " […]" * (len(text) > most)


@dataclass(frozen=True)
class Answer:
    status: Status = "not attempted"
    mistake: str | None = None
    message: str = ""  # lines after the first are evidence
    code: str = ""
    remark: str = ""  # on how it was found
    doubt: str = ""  # why the teacher should look at it; empty if it was decided
    cause: str = ""  # the name of the earlier problem whose slip it inherits

    @property
    def finding(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def evidence(self) -> str:
        return self.message.partition("\n")[2]


@dataclass(frozen=True)
class Note:
    text: str
    needs_look: bool = True


@dataclass
class Result:
    student: str
    answers: dict[str, Answer]  # by the problem's name
    written: list[str]
    file: str = ""  # empty if nothing could be marked
    notes: list[Note] = field(default_factory=list)
    written_doubts: dict[int, str] = field(default_factory=dict)  # by place in `written`
    pictures: dict[int, list[str]] = field(default_factory=dict)  # likewise, as data: URLs

    @property
    def concerns(self) -> list[str]:
        return [note.text for note in self.notes if note.needs_look]
