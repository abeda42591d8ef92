"""What a class's results add up to."""

from collections import Counter
from dataclasses import dataclass

from softmax_course.marking._assignment import Problem
from softmax_course.marking._results import BORROWED, UNRUN, Answer, Result


@dataclass(frozen=True)
class Tally:
    problem: Problem
    correct: int
    wrong: int
    blank: int


@dataclass(frozen=True)
class Shared:
    """A diagnosis, and the students who got it in the same words."""

    problem: Problem
    students: list[str]
    example: Answer

    @property
    def item(self) -> str:
        """Its name in review.csv."""
        return f"{self.problem.name}:{self.example.mistake}"


def tallies(problems: list[Problem], marked: list[Result]) -> list[Tally]:
    counts = [Counter(result.answers[p.name].status for result in marked) for p in problems]
    return [
        Tally(problem, count["correct"], count["wrong"], count["not attempted"])
        for problem, count in zip(problems, counts, strict=True)
    ]


def diagnoses(problems: list[Problem], marked: list[Result]) -> tuple[list[Shared], list[Shared]]:
    """The named mistakes, and the wrong answers with no named cause, the commonest first.

    Code that does not run, is not the student's or inherits a slip shows no mistake of its own.
    """
    groups: dict[tuple[Problem, str], list[tuple[str, Answer]]] = {}
    for problem in problems:
        for result in marked:
            answer = result.answers[problem.name]
            is_telling = answer.mistake not in (UNRUN, BORROWED) and not answer.cause
            if answer.status == "wrong" and is_telling:
                key = problem, answer.finding if answer.mistake else ""
                groups.setdefault(key, []).append((result.student, answer))
    shared = [
        Shared(problem, [name for name, _ in group], min((a for _, a in group), key=_length))
        for (problem, _), group in groups.items()
    ]
    shared.sort(key=lambda each: -len(each.students))
    return [s for s in shared if s.example.mistake], [s for s in shared if not s.example.mistake]


def _length(answer: Answer) -> int:
    return len(answer.code)
