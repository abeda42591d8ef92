"""Points: the marker's verdicts, with what the teacher typed in review.csv laid over them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from softmax_course.language import tr
from softmax_course.marking import _sheets, _summary
from softmax_course.marking._records import ADJUSTMENT, Class, Record
from softmax_course.marking._results import Result
from softmax_course.marking._review import EVERYONE, Review


@dataclass(frozen=True)
class Mark:
    points: float
    is_teachers: bool
    comments: list[str]
    reason: str  # why the teacher should look at it, if they should
    is_waiting: bool  # nobody has decided it
    warning: str  # about the points that the teacher gave


@dataclass(frozen=True)
class Marked:
    record: Record
    marks: dict[str, Mark]  # by item

    @property
    def result(self) -> Result:
        return self.record.result

    @property
    def total(self) -> float:
        return round(sum(mark.points for mark in self.marks.values()), 4)

    @property
    def waiting(self) -> list[str]:
        return [item for item, mark in self.marks.items() if mark.is_waiting]

    @property
    def warnings(self) -> list[str]:
        return [f"{item}: {mark.warning}" for item, mark in self.marks.items() if mark.warning]

    @property
    def concerns(self) -> list[str]:
        """What the teacher has yet to look at, apart from the ordinary written answers."""
        found = []
        for item, mark in self.marks.items():
            if not mark.is_teachers and mark.reason not in ("", tr("A written answer.")):
                found += self.result.concerns if item == ADJUSTMENT else [f"{item}: {mark.reason}"]
        return found + self.warnings

    @property
    def has_mark(self) -> bool:
        is_read = self.result.file or not self.record.has_answers
        return bool(is_read) or any(mark.is_teachers for mark in self.marks.values())


def remember(known: Class, review: Review) -> None:
    """Tie each row that is new or edited to the answer that is on the pages now."""
    for name, record in known.records.items():
        for item in known.items:
            typed = review.get(name, item)
            text = repr([typed.points, *map(_sheets.plain, [*typed.comments, typed.reason])])
            if typed.points is None and not typed.comments:
                record.reviewed.pop(item, None)
            elif record.reviewed.get(item, [""])[0] != text:
                record.reviewed[item] = [text, known.digest(record.result, item)]


class Scheme:
    """What each item is worth, and so each student's marks."""

    def __init__(self, known: Class, review: Review) -> None:
        self.known, self._review = known, review
        # A written question's worth is unknown, unless the teacher or its guide's table states it.
        self._stated: dict[str, float | None] = {p.name: 1 for p in known.assignment.problems}
        for item, question in zip(known.written, known.assignment.written, strict=True):
            total = re.search(r"\((\d+) in all\)|（共 (\d+) 分）", question.guide)
            self._stated[item] = float(total[1] or total[2]) if total else None
        typed = {item: review.get(EVERYONE, item).points for item in self._stated}
        self.worth = self._stated | {item: p for item, p in typed.items() if p is not None}
        is_known = None not in self.worth.values()
        self.most = round(sum(filter(None, self.worth.values())), 4) if is_known else None
        self.students = [
            Marked(record, {item: self._mark(record, item) for item in known.items})
            for _, record in sorted(known.records.items(), key=lambda pair: pair[0].casefold())
        ]

    @property
    def columns(self) -> list[str]:
        """The problems, and each other item once the teacher has given points for it."""
        used = {i for s in self.students for i, m in s.marks.items() if m.is_teachers or m.points}
        used |= {problem.name for problem in self.known.assignment.problems}
        return [item for item in self.known.items if item in used]

    def to_review(self) -> Iterator[tuple[str, str, str]]:
        """The student, item and reason of each row that review.csv should have."""
        for item, points in self._stated.items():
            text = tr("What it is worth. If empty, {}.") if points else tr("What it is worth.")
            yield EVERYONE, item, text.format(_sheets.figure(points or 0))
        results = [each.result for each in self.students]
        named, _ = _summary.diagnoses(self.known.assignment.problems, results)
        for item, finding in {shared.item: shared.example.finding for shared in named}.items():
            yield EVERYONE, item, tr("The credit for this mistake: {}").format(finding)
        for item in self.known.items:
            for each in self.students:
                late = tr("Canvas marks this as late.") * (each.record.late and item == ADJUSTMENT)
                if reason := f"{each.marks[item].reason} {late}".strip():
                    yield each.result.student, item, reason

    def _mark(self, record: Record, item: str) -> Mark:
        result, worth = record.result, self.worth.get(item)
        own, general = self._review.get(result.student, item), self._review.get(EVERYONE, item)
        comments, points, warning = general.comments, 0.0, ""
        if answer := result.answers.get(item):
            reason, is_open = answer.doubt, bool(answer.doubt)
            if answer.status == "correct":
                points = worth or 0
            elif answer.mistake:
                credit = self._review.get(EVERYONE, f"{item}:{answer.mistake}")
                comments, points = comments + credit.comments, credit.points or 0
        elif item == ADJUSTMENT:
            reason, is_open = " ".join(result.concerns), record.has_answers and not result.file
        else:
            place = self.known.written.index(item)
            ordinary = tr("A written answer.") if result.written[place] else ""
            reason = result.written_doubts.get(place, ordinary)
            is_open = bool(reason)

        points = points if own.points is None else own.points
        points += (general.points or 0) if item == ADJUSTMENT else 0
        if item in record.reviewed and record.reviewed[item][1] != self.known.digest(result, item):
            warning = tr("The answer has changed since you filled in its row, which still counts.")
        elif worth is not None and not 0 <= points <= worth:
            warning = tr("It has {} points, and is worth {}.").format(f"{points:g}", f"{worth:g}")
        is_teachers = own.points is not None
        is_waiting = is_open and not is_teachers
        return Mark(points, is_teachers, comments + own.comments, reason, is_waiting, warning)
