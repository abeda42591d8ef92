"""What marking found for one student. It is small, so that a whole class's fits in memory."""

from dataclasses import dataclass, field

from softmax_course.marking._job import Status


def shortened(text: str, most: int) -> str:
    return text[:most] + " […]" * (len(text) > most)


@dataclass(frozen=True)
class Answer:
    status: Status = "not attempted"
    mistake: str | None = None
    message: str = ""  # lines after the first are evidence
    code: str = ""
    remark: str = ""  # on how it was found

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

    @property
    def total(self) -> int:
        return sum(answer.status == "correct" for answer in self.answers.values())

    @property
    def concerns(self) -> list[str]:
        return [note.text for note in self.notes if note.needs_look]
