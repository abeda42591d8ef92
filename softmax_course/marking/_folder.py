"""The output folder. It knows its own files, and keeps each student's results between runs."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from itertools import count
from pathlib import Path

from softmax_course.language import tr
from softmax_course.marking import _files, _sheets
from softmax_course.marking._results import Answer, Result
from softmax_course.marking._review import EVERYONE, Review
from softmax_course.marking._students import Student
from softmax_course.notebooks.files import draft_of, sweep, write_whole

RECORD = ".softmax-mark"  # a line for each file that was written: {"version": 1, "sha256": ...}
RESULTS, STUDENTS, MARKS = ".softmax-results.json", "students", "marks.csv"
_VERSION = 1  # of both
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)")  # not file names, on Windows


class Folder:
    """It replaces only what an earlier run wrote, and nobody has changed."""

    def __init__(self, path: Path) -> None:
        self.path, self._ours, record = path, set[str](), path / RECORD
        for line in record.read_bytes().splitlines() if record.is_file() else ():
            with suppress(ValueError, LookupError, TypeError):  # an unknown file is then kept
                if (entry := json.loads(line))["version"] == _VERSION:
                    self._ours.add(entry["sha256"])

    def claim(self) -> None:
        """Fail now, and not after the marking, if it is read-only."""
        (self.path / STUDENTS).mkdir(parents=True, exist_ok=True)
        (self.path / RECORD).touch()
        sweep(self.path)

    def is_ours(self, name: str) -> bool:
        path = _files.at(self.path, name)
        is_file = path.is_file() and not path.is_symlink()
        return is_file and _digest(name, path.read_bytes()) in self._ours

    def write(self, name: str, content: bytes) -> None:
        target, digest = _files.at(self.path, name), _digest(name, content)
        if digest not in self._ours:  # recorded first, so that an interruption leaves no orphan
            with (self.path / RECORD).open("a", encoding="utf-8") as record:
                record.write("\n" + json.dumps({"version": _VERSION, "sha256": digest}))
            self._ours.add(digest)
        with draft_of(self.path / RECORD, content) as draft:
            if os.path.lexists(target) and not self.is_ours(name):
                names = (target.with_stem(f"{target.stem}.kept-{n}") for n in count(1))
                kept = target.rename(next(free for free in names if not os.path.lexists(free)))
                print(f"{name} was not as this command left it, and is kept as {kept}")
            draft.replace(target)


def _digest(name: str, content: bytes) -> str:
    return sha256(name.encode() + b"\0" + content).hexdigest()


class Class:
    """Everyone who has been marked into a folder, so that one can be marked again alone."""

    def __init__(self, folder: Folder, items: list[str]) -> None:
        self.students: dict[str, Student] = {}  # by name
        self._folder, self._items = folder, items
        self._pages, self._dropped = set[str](), list[Student]()
        for student in _stored(folder):
            self._add(student)
        had = {item for each in self.students.values() for item in each.result.answers}
        # Any assignment may have a written_1, so its problems tell which it is, if it has any.
        had = {item for item in had if not item.startswith("written_")} or had
        if had and had.isdisjoint(items):
            raise ValueError(f"{folder.path} has another assignment's marks. Name a new folder.")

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
        if earlier := sorted(name for name, each in self.students.items() if not each.handed_in):
            print(f"From earlier runs, to {'drop' if is_afresh else 'keep'}: {'; '.join(earlier)}")
        self._dropped = [self.students.pop(name) for name in earlier if is_afresh]
        return [each for each in self.students.values() if each.handed_in]

    def take(self, results: dict[str, Result], source: str, review: Review) -> None:
        """Keep the new results, unless a corrected notebook has replaced these same answers."""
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
            if new and student.sources.get(source) == new.digest() != seen.digest():
                print(f"Kept the notebook that you marked later, until --afresh: {name}")
            elif new:
                student.result, student.sources[source] = new, new.digest()

    def save(self) -> None:
        students = [replace(each, handed_in=[]) for each in self.students.values()]
        text = json.dumps({"version": _VERSION, "students": students}, default=vars)
        write_whole(self._folder.path / RESULTS, text.encode())
        for page in filter(self._folder.is_ours, (f"{STUDENTS}/{s.page}" for s in self._dropped)):
            _files.at(self._folder.path, page).unlink()

    def _add(self, student: Student) -> Student:
        """Their page gets a name that every file system accepts, and tells from the others."""
        stem = re.sub(r"[^\w-]+", "_", student.name).strip("_-")[:50] or "student"
        stem += "_" if _DEVICES.fullmatch(stem) else ""
        pages = (f"{stem}-{n}.html" if n > 1 else f"{stem}.html" for n in count(1))
        student.page = student.page or next(p for p in pages if p.casefold() not in self._pages)
        self._pages.add(student.page.casefold())
        return self.students.setdefault(student.name, student)


def _stored(folder: Folder) -> Iterator[Student]:
    if (path := folder.path / RESULTS).exists():
        try:
            stored = json.loads(path.read_bytes())
            for each in stored["students"] if stored["version"] == _VERSION else ():
                yield Student(**each | {"result": Result.parse(**each["result"])})
        except (ValueError, LookupError, TypeError):
            raise ValueError(f"{path} is damaged. Delete it, and mark the class again.") from None
        if stored["version"] != _VERSION:
            raise ValueError(f"a later release wrote {path}. Upgrade the course.")
    elif folder.is_ours(MARKS):  # release 1.1.0 kept nothing but the pages and these rows
        text = tr("These are an earlier marks.csv's. Mark them again, or drop them: --afresh.")
        header, *rows = _sheets.read(folder.path / MARKS, bool).rows
        for name, *marks, _, note in rows:
            pairs = zip(header[1:], marks, strict=False)
            answers = {item: Answer("correct" if m == "1" else "wrong") for item, m in pairs}
            result = Result("", answers, [note] if note else [], [text])
            yield Student(_sheets.unguarded(name), result=result)
