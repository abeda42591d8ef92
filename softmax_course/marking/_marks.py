"""Points: the marker's verdicts, with what the teacher typed in review.csv laid over them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from softmax_course.language import tr
from softmax_course.marking import _sheets
from softmax_course.marking._assignment import Assignment, Problem
from softmax_course.marking._results import ADJUSTMENT, BORROWED, UNRUN, Answer
from softmax_course.marking._review import EVERYONE, Review
from softmax_course.marking._students import Student


class Mark:
    def __init__(self, student: Student, item: str, worth: float | None, review: Review) -> None:
        self.answer = answer = student.result.answer(item)
        own, general = review.get(student.name, item), review.get(EVERYONE, item)
        credit = review.get(EVERYONE, f"{item}:{answer.mistake or ''}")
        self.comments = general.comments + credit.comments + own.comments
        self.is_teachers = own.points is not None
        if item == ADJUSTMENT:
            self.points = (own.points or 0) + (general.points or 0)
            is_open = not student.result.answers
        else:
            earned = worth if answer.status == "correct" else credit.points
            self.points = (own.points if self.is_teachers else earned) or 0
            is_open = bool(answer.doubt) or answer.is_written
        self.is_waiting = is_open and not self.is_teachers  # nobody has decided it
        self.warning = ""  # about the points that the teacher gave
        if item in student.reviewed and student.reviewed[item][1] != student.result.digest(item):
            text = tr("The answer has changed since you filled in its row, which still counts.")
            self.warning = text
        elif worth is not None and not 0 <= self.points <= worth:
            text = tr("It has {} points, and is worth {}.")
            self.warning = text.format(f"{self.points:g}", f"{worth:g}")


class Marked:
    def __init__(self, student: Student, marks: dict[str, Mark]) -> None:
        self.student, self.marks = student, marks
        self.name, self.result = student.name, student.result
        self.total = round(sum(mark.points for mark in marks.values()), 4)
        self.has_mark = bool(self.result.answers) or any(m.is_teachers for m in marks.values())
        self.waiting = [item for item, mark in marks.items() if mark.is_waiting]
        self.warnings = [f"{item}: {mark.warning}" for item, mark in marks.items() if mark.warning]
        self.concerns = self.warnings[:]  # what the teacher has yet to look at
        for item, mark in marks.items():
            if mark.answer.doubt and not mark.is_teachers:
                named = [f"{item}: {mark.answer.doubt}"]
                self.concerns += self.result.concerns if item == ADJUSTMENT else named


class Shared(NamedTuple):
    """A diagnosis, and the students who got it in the same words."""

    problem: Problem
    students: list[str]
    example: Answer


class Scheme:
    """What each item is worth, and so each student's marks."""

    def __init__(self, assignment: Assignment, students: Iterable[Student], review: Review) -> None:
        self.assignment, self.items = assignment, [*assignment.items, ADJUSTMENT]
        self._stated: dict[str, float | None] = {p.name: 1 for p in assignment.problems}
        self._stated |= {question.name: question.worth for question in assignment.written}
        typed = {item: review.get(EVERYONE, item).points for item in self._stated}
        self.worth = self._stated | {item: p for item, p in typed.items() if p is not None}
        is_known = None not in self.worth.values()
        self.most = round(sum(filter(None, self.worth.values())), 4) if is_known else None
        self.students = [
            Marked(each, {i: Mark(each, i, self.worth.get(i), review) for i in self.items})
            for each in sorted(students, key=lambda each: each.name.casefold())
        ]
        self.marked = [each for each in self.students if each.result.file]

    def diagnoses(self) -> list[Shared]:
        """The commonest first. Those of a problem that name no mistake are counted as one.

        Code that does not run, is borrowed or may inherit a slip shows no mistake of its own.
        """
        groups: dict[tuple[Problem, str], dict[str, Answer]] = defaultdict(dict)
        for problem in self.assignment.problems:
            for each in self.marked:
                answer = each.marks[problem.name].answer
                is_telling = answer.mistake not in (UNRUN, BORROWED) and not answer.cause
                if answer.status == "wrong" and is_telling:
                    groups[problem, answer.finding if answer.mistake else ""][each.name] = answer
        shared = [
            Shared(problem, list(group), min(group.values(), key=lambda answer: len(answer.text)))
            for (problem, _), group in groups.items()
        ]
        return sorted(shared, key=lambda each: -len(each.students))

    def to_review(self) -> Iterator[tuple[str, str, str]]:
        """The student, item and reason of each row that review.csv should have."""
        for item, points in self._stated.items():
            text = tr("What it is worth. If empty, {}.") if points else tr("What it is worth.")
            yield EVERYONE, item, text.format(_sheets.figure(points or 0))
        for problem, _, example in self.diagnoses():
            if example.mistake:
                text = tr("The credit for this mistake: {}").format(example.finding)
                yield EVERYONE, f"{problem.name}:{example.mistake}", text
        for item in self.items:
            for each in self.students:
                answer = each.marks[item].answer
                if answer.doubt or answer.is_written:
                    yield each.name, item, answer.doubt or tr("A written answer.")
                if item == ADJUSTMENT and each.student.late:
                    yield each.name, item, tr("Canvas marks this as late.")
