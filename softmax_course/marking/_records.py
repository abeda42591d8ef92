"""What an output folder remembers of each student, so that one can be marked again alone."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from softmax_course.language import tr
from softmax_course.marking import _sheets
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._results import Answer, Note, Result
from softmax_course.marking._students import Student
from softmax_course.notebooks.stamp import LaterFormat

FILE, MARKS, ADJUSTMENT = ".softmax-results.json", "marks.csv", "adjustment"
_VERSION = 1


@dataclass
class Record:
    result: Result
    late: bool = False  # these four are as in Student
    platform: str = ""
    ids: list[str] = field(default_factory=list)
    feedback: str = ""
    has_answers: bool = True  # False if only their row of marks.csv is known
    # By item: what the teacher typed in review.csv, and the digest of the answer at that time.
    reviewed: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Class:
    assignment: Assignment
    records: dict[str, Record] = field(default_factory=dict)  # by name, in the order of arrival
    mistakes: set[str] = field(default_factory=set)  # each "problem:mistake" that has been made

    @property
    def written(self) -> list[str]:
        """The written questions' names: by the numbers in their headings, or else counted."""
        found = [re.search(r"\d+(?:\.\d+)?", q.heading) for q in self.assignment.written]
        numbers = dict.fromkeys(number[0] for number in found if number)
        counted = range(1, len(found) + 1)
        return [f"written_{n}" for n in (numbers if len(numbers) == len(found) else counted)]

    @property
    def items(self) -> list[str]:
        return [*(problem.name for problem in self.assignment.problems), *self.written, ADJUSTMENT]

    def named(self, students: list[Student]) -> list[Student]:
        """Each under the name that they have here already, by which review.csv knows them."""
        names = {id: name for name, record in self.records.items() for id in record.ids[:1]}
        found: dict[str, Student] = {}
        for student in sorted(students, key=lambda student: not student.ids):
            namesake = self.records.get(student.name)
            if student.ids and not (namesake and namesake.ids[:1] == student.ids[:1]):
                longer = f"{student.name} ({student.ids[0]})"
                is_taken = (namesake and namesake.ids) or longer in self.records
                student.name = names.get(student.ids[0], longer if is_taken else student.name)
            if found.setdefault(student.name, student) is not student:  # a file that came by mail
                found[student.name].handed_in += student.handed_in
        return list(found.values())

    def add(self, student: Student, result: Result) -> None:
        record = self.records.setdefault(student.name, Record(result))
        record.result, record.has_answers = result, True
        if student.platform:  # a file that came by mail does not say who they are there
            record.late, record.platform = student.late, student.platform
            record.ids, record.feedback = student.ids, student.feedback
        self.mistakes |= {f"{name}:{a.mistake}" for name, a in result.answers.items() if a.mistake}

    def digest(self, result: Result, item: str) -> str:
        """Of the answer that a row of review.csv is about. An adjustment is about them all."""
        answers = {name: answer.status + answer.code for name, answer in result.answers.items()}
        answers |= dict(zip(self.written, result.written, strict=True))
        return hashlib.sha256(json.dumps(answers.get(item, answers)).encode()).hexdigest()

    def dump(self) -> bytes:
        stored = {"version": _VERSION, "written": self.written, "mistakes": sorted(self.mistakes)}
        return json.dumps(stored | {"students": list(map(asdict, self.records.values()))}).encode()


def load(folder: Path, assignment: Assignment, has_our_marks: bool) -> Class:
    known = Class(assignment)
    if len(set(map(_sheets.plain, known.items))) < len(known.items):
        raise ValueError(f"two of {', '.join(known.items)} have one name. Rename an exercise.")
    if (folder / FILE).exists():
        try:
            stored = json.loads((folder / FILE).read_bytes())
            if stored["version"] > _VERSION:
                raise LaterFormat
            records = [_record(each, stored["written"], known) for each in stored["students"]]
            known.mistakes = set(stored["mistakes"])
        except LaterFormat:
            raise ValueError(f"a later release wrote {folder}. Upgrade the course.") from None
        except (ValueError, LookupError, TypeError):
            text = "is damaged. Delete it, and mark the whole class again. review.csv stays."
            raise ValueError(f"{folder / FILE} {text}") from None
    else:
        records = _from_marks(folder / MARKS, known) if has_our_marks else []

    names = [problem.name for problem in assignment.problems]
    for result in (record.result for record in records):
        if (names or result.answers) and not result.answers.keys() & names:
            raise ValueError(f"{folder} holds the marks of another assignment. Name a new folder.")
        new = Answer(doubt=tr("This was not in the assignment when they were marked."))
        result.answers = {name: result.answers.get(name, new) for name in names}
    known.records = {record.result.student: record for record in records}
    return known


def _record(stored: dict[str, Any], written: list[str], known: Class) -> Record:
    result = Result(**stored["result"])
    result.answers = {name: Answer(**each) for name, each in stored["result"]["answers"].items()}
    result.notes = [Note(**each) for each in stored["result"]["notes"]]
    count = len(known.written)  # the teacher may have added or removed a question since
    places = {i: written.index(name) for i, name in enumerate(known.written) if name in written}
    result.written = [result.written[places[i]] if i in places else "" for i in range(count)]
    result.written_doubts, result.pictures = (
        {i: by_place[str(old)] for i, old in places.items() if str(old) in by_place}
        for by_place in (stored["result"]["written_doubts"], stored["result"]["pictures"])
    )
    return replace(Record(**stored), result=result)


def _from_marks(path: Path, known: Class) -> list[Record]:
    """Release 1.1.0 kept nothing but the pages and these rows."""
    header, *rows = _sheets.read(path, bool).rows
    text = tr("These marks are from an earlier marks.csv. Mark this student again for the rest.")
    records = []
    for student, *marks, _, note in rows:
        pairs = zip(header[1:], marks, strict=False)
        answers = {name: Answer("correct" if mark == "1" else "wrong") for name, mark in pairs}
        notes = [Note(note, needs_look=False)] * bool(note) + [Note(text)]
        result = Result(_sheets.unguarded(student), answers, [""] * len(known.written), notes=notes)
        records.append(Record(result, has_answers=False))
    return records
