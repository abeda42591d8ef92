"""review.csv, which is the teacher's. The marker reads it, and only ever adds rows at its end."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from softmax_course.marking import _sheets
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._results import ADJUSTMENT, Result
from softmax_course.notebooks.files import draft_of

EVERYONE = "*"
_COLUMNS = ["student", "item", "points", "comment", "reason"]


@dataclass
class Typed:
    """What the rows about one student and one item say."""

    row: int = 0  # the one with the points, as a spreadsheet numbers it
    points: float | None = None
    comments: list[str] = field(default_factory=list)
    reason: str = ""


class Review:
    def __init__(self, folder: Path, assignment: Assignment, students: Iterable[str]) -> None:
        self.path, self.typed = folder / "review.csv", dict[tuple[str, str], Typed]()
        self._items = list(map(_sheets.plain, assignment.items))
        self._problems = {_sheets.plain(p.name): p.exercise for p in assignment.problems}
        self._named: dict[str, list[str]] = defaultdict(list)
        for name in students:
            self._named[_sheets.key(name)].append(name)
        self._sheet = _sheets.Sheet([_COLUMNS])
        if self.path.exists():
            self._sheet = _sheets.read(self.path, _COLUMNS.__contains__)
        self._header = list(map(_sheets.plain, self._sheet.rows[self._sheet.top]))
        if wrong := [title for title in _COLUMNS[:4] if self._header.count(title) != 1]:
            raise ValueError(f"{self.path} must have one column with the title {wrong[0]}.")
        faults = []
        for number, row in list(enumerate(self._sheet.rows, start=1))[self._sheet.top + 1 :]:
            try:
                self._take(number, row)
            except ValueError as error:
                faults.append(f"Row {number}: {error}")
        if listed := "\n".join(faults[:20]):
            raise ValueError(f"nothing was written. Mend {self.path}, and run again.\n{listed}")

    def get(self, student: str, item: str) -> Typed:
        return self.typed.get((student, _sheets.plain(item)), Typed())

    def check_mistakes(self, results: Iterable[Result]) -> None:
        """The checker has names of its own for mistakes, so this must wait for the marking."""
        names = {f"{item}:{m.id}" for item, each in self._problems.items() for m in each.mistakes}
        names |= {f"{item}:{a.mistake}" for each in results for item, a in each.answers.items()}
        names = {*self._items, *map(_sheets.plain, names)}
        for (_, item), typed in self.typed.items():
            # A row with a reason is the marker's, about a mistake that may have been mended since.
            if item not in names and typed.points is not None and not typed.reason:
                raise ValueError(f"Row {typed.row} of {self.path}: no mistake is named {item}.")

    def extend(self, rows: Iterable[tuple[str, str, str]]) -> int:
        """Add each (student, item, reason) that has no row yet. Returns how many those were."""
        reasons: dict[tuple[str, str], list[str]] = defaultdict(list)
        for student, item, reason in rows:
            if (student, _sheets.plain(item)) not in self.typed:
                reasons[self._spelled(student), item].append(reason)
        new = [{"student": s, "item": i, "reason": " ".join(r)} for (s, i), r in reasons.items()]
        old = self._sheet.content
        if new:
            start = old or self._sheet.dump()
            start += b"" if start.endswith((b"\r", b"\n")) else self._sheet.lines([[]])
            cells = ([_sheets.as_text(row.get(title, "")) for title in self._header] for row in new)
            target = self.path.resolve()
            with draft_of(target, start + self._sheet.lines(cells)) as draft:
                if target.exists():
                    shutil.copymode(target, draft)
                    if target.read_bytes() != old:
                        raise ValueError(f"{self.path} was saved just now. Run the command again.")
                draft.replace(target)
        return len(new)

    def _take(self, number: int, row: list[str]) -> None:
        cells = dict(zip(self._header, row, strict=False))
        student, item, points, comment, reason = (cells.get(c, "").strip() for c in _COLUMNS)
        is_aside = not item and student != EVERYONE and _sheets.key(student) not in self._named
        if is_aside or list(map(_sheets.plain, row)) == self._header:
            return  # a second marker's header, or the teacher's own notes and sums
        after = "".join(row[self._header.index("points") + 1 :][:1])
        is_split = after.isdecimal() and (after == comment or len(row) != len(self._header))
        if is_split or "".join(row[len(self._header) :]).strip():
            raise ValueError("its cells do not fit the columns. Put quotes round any with a comma.")
        try:
            name = self._student(student)
            item = self._item(name, item if item or points else ADJUSTMENT)
        except ValueError:
            if points or comment:
                raise
            return
        typed = self.typed.setdefault((name, item), Typed())
        typed.comments += [_sheets.unguarded(comment)] if comment else []
        typed.reason += reason
        if not points:
            return
        if (value := _sheets.number(points)) is None:
            raise ValueError(f"{points!r} is no number of points, such as 2, 1.5 or -1.")
        if value < 0 and name == EVERYONE and item != ADJUSTMENT:
            raise ValueError(f"{item} cannot be worth {points}. Give the points that it earns.")
        if item == ADJUSTMENT:
            value += typed.points or 0
        elif typed.points not in (None, value):
            raise ValueError(f"row {typed.row} has other points for {student} and {item}.")
        typed.row, typed.points = number, value

    def _student(self, text: str) -> str:
        if text == EVERYONE:
            return text
        alike = self._named.get(_sheets.key(text), [])
        exact = [name for name in alike if text == _sheets.as_text(self._spelled(name))]
        if len(exact or alike) == 1:
            return (exact or alike)[0]
        if alike:
            options = " or ".join(sorted(map(self._spelled, alike)))
            raise ValueError(f"{text} could be more than one student. Write {options}.")
        raise ValueError(f"no student is named {text!r}, or else --afresh would drop them.")

    def _item(self, student: str, text: str) -> str:
        item, items = _sheets.plain(text), ", ".join(self._items)
        if item in self._items or (student == EVERYONE and item.split(":")[0] in self._problems):
            return item
        raise ValueError(f"{text!r} is none of {items}, or for * a PROBLEM:MISTAKE.")

    def _spelled(self, name: str) -> str:
        """With an apostrophe, if it could not be told after a spreadsheet made a number of it."""
        is_safe = re.fullmatch(r"\d{1,11}", name) and len(self._named[_sheets.key(name)]) == 1
        return "'" + name if re.fullmatch(r"\d[\d.,:/eE+ -]*", name) and not is_safe else name
