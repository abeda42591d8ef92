"""What an output folder remembers of each student, so that one can be marked again alone."""

import json
import re
from collections import Counter
from dataclasses import replace
from itertools import count

from softmax_course.language import tr
from softmax_course.marking import _sheets
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._output import MARKS, Folder
from softmax_course.marking._results import ADJUSTMENT, Answer, Result
from softmax_course.marking._review import EVERYONE, Review
from softmax_course.marking._students import Student
from softmax_course.notebooks.files import write_whole

FILE = ".softmax-results.json"
_VERSION = 1
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)")  # not file names, on Windows


class Class:
    def __init__(self, folder: Folder, assignment: Assignment) -> None:
        self._path, self._items = folder.path / FILE, [*assignment.items, ADJUSTMENT]
        self.students: dict[str, Student] = {}  # by name
        self._pages: set[str] = set()
        if self._path.exists():
            self._load()
        elif folder.is_ours(MARKS):  # release 1.1.0 kept nothing but the pages and these rows
            text = tr(
                "These marks are from an earlier marks.csv. Mark this student again for the rest."
            )
            header, *rows = _sheets.read(folder.path / MARKS, bool).rows
            for name, *marks, _, note in rows:
                pairs = zip(header[1:], marks, strict=False)
                answers = {item: Answer("correct" if m == "1" else "wrong") for item, m in pairs}
                result = Result("", answers, [note] if note else [], [text])
                self._add(Student(_sheets.unguarded(name), result=result))
        had = {item for each in self.students.values() for item in each.result.answers}
        had = {item for item in had if not item.startswith("written_")} or had
        if had and had.isdisjoint(assignment.items):
            raise ValueError(
                f"{folder.path} holds the marks of another assignment. Name a new one."
            )

    def enrol(self, owners: list[Student], is_afresh: bool) -> list[Student]:
        """Gather each student's files, under the name by which review.csv knows them already."""
        by_id = {each.ids[0]: name for name, each in self.students.items() if each.ids}
        people = {(name, id) for id, name in by_id.items()}
        people |= {(each.name, "".join(each.ids[:1])) for each in owners}
        namesakes = Counter(name for name, _ in people)
        # Of a student's uploads, the last says whether they were late, and names their page.
        for each in sorted(owners, key=lambda each: (not each.ids, each.feedback)):
            name = f"({EVERYONE})" if each.name == EVERYONE else each.name
            if each.ids and (namesakes[name] > 1 or name == "Participant"):
                name += f" ({each.ids[0]})"
            if each.ids and not (name in self.students and self.students[name].ids == each.ids):
                name = by_id.get(each.ids[0], name)
            student = self.students.get(name) or self._add(Student(name))
            student.handed_in += each.handed_in
            student.sources = {} if is_afresh else student.sources
            if each.platform:  # a file that came by mail does not say who they are there
                student.late, student.platform = each.late, each.platform
                student.ids, student.feedback = each.ids, each.feedback
        return [each for each in self.students.values() if each.handed_in]

    def take(self, results: dict[str, Result], source: str, review: Review) -> list[str]:
        """Returns who keeps a notebook from elsewhere, which has replaced this one already."""
        kept = []
        for name, student in self.students.items():
            new = results.get(name)
            seen = new if new and student.result == Result() else student.result
            for item in self._items:  # a row that is new or edited is about what the teacher saw
                typed = review.get(name, item)
                text = repr([typed.points, *map(_sheets.plain, [*typed.comments, typed.reason])])
                if typed.points is None and not typed.comments:
                    student.reviewed.pop(item, None)
                elif student.reviewed.get(item, [""])[0] != text:
                    student.reviewed[item] = [text, seen.digest(item)]
            if new and student.sources.get(source) == new.content != seen.content:
                kept.append(name)
            elif new:
                student.result, student.sources[source] = new, new.content
        return kept

    def save(self) -> None:
        students = [replace(each, handed_in=[]) for each in self.students.values()]
        text = json.dumps({"version": _VERSION, "students": students}, default=vars)
        write_whole(self._path, text.encode())

    def _load(self) -> None:
        try:
            stored = json.loads(self._path.read_bytes())
            for each in stored["students"] if stored["version"] == _VERSION else ():
                self._add(Student(**each | {"result": Result.parse(each["result"])}))
        except (ValueError, LookupError, TypeError):
            text = "is damaged. Delete it, and mark the whole class again. review.csv stays."
            raise ValueError(f"{self._path} {text}") from None
        if stored["version"] != _VERSION:
            raise ValueError(f"a later release wrote {self._path}. Upgrade the course.")

    def _add(self, student: Student) -> Student:
        """Their page gets a name that every file system accepts, and tells from the others."""
        stem = re.sub(r"[^\w-]+", "_", student.name).strip("_-")[:50] or "student"
        stem += "_" if _DEVICES.fullmatch(stem) else ""
        pages = (f"{stem}-{n}.html" if n > 1 else f"{stem}.html" for n in count(1))
        student.page = student.page or next(p for p in pages if p.casefold() not in self._pages)
        self._pages.add(student.page.casefold())
        return self.students.setdefault(student.name, student)
