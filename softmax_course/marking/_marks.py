"""Points: the marker's verdicts, with what the teacher typed in review.csv laid over them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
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
            is_open = not student.result.answers
            self.points = (own.points or 0) + (0 if is_open else general.points or 0)
        else:
            earned = worth if answer.status == "correct" else credit.points
            self.points = (own.points if self.is_teachers else earned) or 0
            is_open = answer.is_written or (bool(answer.doubt) and answer.status != "correct")
        self.is_waiting = is_open and not self.is_teachers  # nobody has decided it
        self.warning = ""  # about the points that the teacher gave
        if item in student.reviewed and student.reviewed[item][1] != student.result.digest(item):
            self.warning = tr("The work has changed since you last edited its row, which counts.")
        elif worth is not None and not 0 <= self.points <= worth:
            text = tr("It has {} points, and is worth {}.")
            self.warning = text.format(f"{self.points:g}", f"{worth:g}")


class Marked:
    def __init__(self, student: Student, worth: dict[str, float | None], review: Review) -> None:
        self.student, self.name, self.result = student, student.name, student.result
        marks = {i: Mark(student, i, worth.get(i), review) for i in [*worth, ADJUSTMENT]}
        self.marks, self.total = marks, round(sum(mark.points for mark in marks.values()), 4)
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
        self.assignment = assignment
        typed = {item: review.get(EVERYONE, item).points for item in assignment.worth}
        self.worth = assignment.worth | {item: p for item, p in typed.items() if p is not None}
        worths = list(self.worth.values())
        self.most = None if None in worths else round(sum(filter(None, worths)), 4)
        in_order = sorted(students, key=lambda each: each.name.casefold())
        self.students = [Marked(each, self.worth, review) for each in in_order]
        self.marked = [each for each in self.students if each.result.file]

    def diagnoses(self) -> list[Shared]:
        """The commonest first. Those of a problem that name no mistake are counted as one.

        Code that does not run, is borrowed or may inherit a slip shows no mistake of its own.
        """
        groups: dict[tuple[Problem, str], dict[str, Answer]] = defaultdict(dict)
        for problem, each in product(self.assignment.problems, self.marked):
            answer = each.marks[problem.name].answer
            is_telling = answer.mistake not in (UNRUN, BORROWED) and not answer.cause
            if answer.status == "wrong" and is_telling:
                groups[problem, answer.finding if answer.mistake else ""][each.name] = answer
        return [
            Shared(problem, list(group), min(group.values(), key=lambda answer: len(answer.text)))
            for (problem, _), group in sorted(groups.items(), key=lambda each: -len(each[1]))
        ]

    def to_review(self) -> Iterator[tuple[str, str, str]]:
        """The student, item and reason of each row that review.csv should have."""
        for item, points in self.assignment.worth.items():
            text = tr("What it is worth. If empty, {}.") if points else tr("What it is worth.")
            yield EVERYONE, item, text.format(_sheets.figure(points or 0))
        for problem, _, example in self.diagnoses():
            if example.mistake:
                text = tr("The credit for this mistake: {}").format(example.finding)
                yield EVERYONE, f"{problem.name}:{example.mistake}", text
        for item, each in product(self.assignment.items, self.students):
            answer = each.marks[item].answer
            if answer.doubt or answer.is_written:
                yield each.name, item, answer.doubt or tr("A written answer.")
            if item == ADJUSTMENT and each.student.late:
                yield each.name, item, tr("Canvas marks this as late.")
