"""Fill one column of a platform's export, or of a roster, and leave every other cell as it was."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from pathlib import Path

from softmax_course.marking import _sheets
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._marks import Marked
from softmax_course.marking._students import Student

GRADEBOOK = "gradebook.csv"

_PARTICIPANT = re.compile(r"[^\W\d]{2}\D+(\d+)")  # Moodle's "Participant 501", in any language
_COLUMN_ID = re.compile(r"\s*(\(\d+\)|\[.*\]\s*\|\d+)\s*$")  # after Canvas's or Blackboard's title


class Gradebook:
    def __init__(
        self, path: Path, column: str | None, assignment: Assignment, students: list[Student]
    ) -> None:
        self._sheet = sheet = _sheets.read(path, bool)
        self._header, self._body = sheet.rows[sheet.top], sheet.rows[sheet.top + 1 :]
        titles, platforms = list(map(_sheets.plain, self._header)), {s.platform for s in students}
        is_export = any(map(_COLUMN_ID.search, titles))
        is_canvas = is_export and "id" in titles and "Canvas" in platforms
        firsts = [_sheets.plain(row[0]) for row in self._body if any(row)]
        self._is_moodle = "Moodle" in platforms and any(map(_PARTICIPANT.fullmatch, firsts))
        self._ids = titles.index("id") if is_canvas else 0 if self._is_moodle else None

        if column is None:
            wanted = _names(assignment.title) | {_bare(assignment.path.stem)}
            wanted |= {"grade"} if self._is_moodle else set()
            found = [i for i, title in enumerate(titles) if _names(title) & wanted]
        elif column.isdecimal():
            found = [i for i in range(len(self._header)) if i + 1 == int(column)]
        else:
            wanted = {_sheets.plain(column)}
            found = [i for i, t in enumerate(titles) if {t, _COLUMN_ID.sub("", t)} & wanted]
        is_roster = not (self._is_moodle or is_export)
        if is_roster and column and not (found or column.isdecimal()):
            found = [max(map(len, sheet.rows))]
            for row in filter(any, self._body):
                _put(row, found[0], "")
            _put(self._header, found[0], _sheets.as_text(column))
        if len(found) != 1:
            listed = "".join(f"\n{i:4}  {title}" for i, title in enumerate(self._header, start=1))
            new = " A new title adds a column." if is_roster else ""
            raise ValueError(
                f"which column of {path} is for this assignment? Give its title or its number "
                f"after --column.{new}{listed}"
            )
        self._column = found[0]
        self._row_of = self._match(students)

    def fill(self, students: list[Marked], most: float | None) -> tuple[bytes, list[str]]:
        """The filled file, and what the teacher should know of it."""
        filled, unmatched, unmarked = 0, [], []
        for each in students:
            if not (row := self._row_of.get(each.name)):
                unmatched.append(each.name)
            elif not each.has_mark:
                unmarked.append(each.name)
            else:
                decimal = "," if self._sheet.delimiter == ";" else "."
                _put(row, self._column, _sheets.figure(each.total).replace(".", decimal))
                filled += 1
        taken = set(map(id, self._row_of.values()))
        people = [row for row in self._body if "".join(row).strip() and self._has_id(row)]
        lists = {
            "No submission for these rows, which are as they were": [
                ", ".join(filter(None, row[:2])) for row in people if id(row) not in taken
            ],
            "Nothing could be marked, so left as they were": unmarked,
            "Matched no row, or more than one": unmatched,
        }
        said = [f"Marks in the column {self._header[self._column]}: {filled}."]
        said += [f"{what}: {'; '.join(who)}" for what, who in lists.items() if who]
        if most and (theirs := self._out_of()) and theirs != most:
            said.append(
                f"That column is out of {theirs:g}, and these marks are out of {most:g}. Change it "
                "on the platform, or change in review.csv what the problems are worth."
            )
        start = BOM_UTF8 if self._sheet.content.startswith(BOM_UTF8) else b""
        return start + self._sheet.lines(self._sheet.rows), said

    def _match(self, students: list[Student]) -> dict[str, list[str]]:
        """By the platform's id. In a roster, by the column that has the most ids or names."""
        by_id, owners = self._ids is not None, defaultdict(set)
        for each in students:
            for text in each.ids if by_id else [*each.ids, each.name]:
                owners[_sheets.key(text)].add(each.name)

        def by(column: int) -> dict[str, list[str]]:
            found = defaultdict(list)
            for row in self._body:
                text = _sheets.key(_cell(row, column))
                names = owners.get(_PARTICIPANT.sub(r"\1", text) if by_id else text, set())
                for name in names if len(names) == 1 else names & {_cell(row, column)}:
                    found[name].append(row)
            return {name: rows[0] for name, rows in found.items() if len(rows) == 1}

        columns = range(len(self._header)) if self._ids is None else [self._ids]
        found = [by(column) for column in columns if column != self._column]
        best = max(found, key=len, default={})
        if self._column in columns and len(by(self._column)) > len(best):
            title = self._header[self._column]
            raise ValueError(f"the rows are matched by {title}. Give --column one for the marks.")
        equals = [each for each in found if len(each) == len(best)]  # which must agree
        return {n: row for n, row in best.items() if all(e.get(n, row) is row for e in equals)}

    def _out_of(self) -> float | None:
        """Canvas has it in a row with no ID, and Moodle in the column after the grade."""
        cells = [_cell(row, self._column) for row in self._body if not self._has_id(row)]
        cells += [_cell(row, self._column + 1) for row in self._body[:1] if self._is_moodle]
        return next(filter(None, map(_sheets.number, cells)), None)

    def _has_id(self, row: list[str]) -> bool:
        return self._ids is None or bool(_cell(row, self._ids))


def _put(row: list[str], column: int, text: str) -> None:
    row += [""] * (column + 1 - len(row))
    row[column] = text


def _cell(row: list[str], column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def _names(title: str) -> set[str]:
    """A title, and the "Homework 1" of "Homework 1: Softmax"."""
    title = _COLUMN_ID.sub("", _sheets.plain(title))
    return {_bare(title), _bare(re.split("[:·]", title)[0])} - {""}


def _bare(title: str) -> str:
    return re.sub(r"[\W_]", "", title.casefold())
