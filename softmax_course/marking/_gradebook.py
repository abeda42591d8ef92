"""Fill one column of a platform's export, or of a roster, and leave every other cell as it was."""

import re
from collections import defaultdict
from pathlib import Path

from softmax_course.marking import _sheets
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._marks import Scheme
from softmax_course.marking._students import Student

GRADEBOOK = "gradebook.csv"
_UNMATCHED = "Matched no row, or several. Name their files by their ids there, and use --afresh"
_PARTICIPANT = re.compile(r"[^\W\d]{2}\D+(\d+)")  # Moodle's "Participant 501", in any language
_COLUMN_ID = re.compile(r"\s*(\(\d+\)|\[.*\]\s*\|\d+)\s*$")  # after Canvas's or Blackboard's title


class Gradebook:
    def __init__(
        self, path: Path, column: str | None, assignment: Assignment, students: list[Student]
    ) -> None:
        self._sheet = sheet = _sheets.read(path, bool)
        header, *self._body = rows = [row for row in sheet.rows[sheet.top :] if any(row)]
        titles, platforms = list(map(_sheets.plain, header)), {each.platform for each in students}
        is_export, firsts = any(map(_COLUMN_ID.search, titles)), [row[0] for row in self._body]
        is_canvas = is_export and "id" in titles and "Canvas" in platforms
        is_moodle = "Moodle" in platforms and any(map(_PARTICIPANT.fullmatch, firsts))
        self._ids = titles.index("id") if is_canvas else 0 if is_moodle else None

        if column is None:
            wanted = _names(assignment.title) | _names(assignment.path.stem)
            wanted |= {"grade"} if is_moodle else set()
            found = [i for i, title in enumerate(titles) if _names(title) & wanted]
        else:
            known_as = ({t, _COLUMN_ID.sub("", t), str(i + 1)} for i, t in enumerate(titles))
            found = [i for i, names in enumerate(known_as) if _sheets.plain(column) in names]
        found = [i for i in found if not is_canvas or _COLUMN_ID.search(titles[i])]
        width, is_roster = max(map(len, rows)), not (is_moodle or is_export)
        if is_roster and column and not (found or column.isdecimal()):
            header += [""] * (width - len(header)) + [_sheets.as_text(column)]
            found, width = [width], width + 1
        if len(found) != 1:
            listed = "".join(f"\n{i:4}  {title}" for i, title in enumerate(header, start=1))
            ask = "Give its title or number after --column." + " A new title adds one." * is_roster
            raise ValueError(f"which column of {path} is for this assignment? {ask}{listed}")
        for row in self._body:
            row += [""] * (width - len(row))
        self._people = [row for row in self._body if self._ids is None or row[self._ids].strip()]
        self._column, self._title = found[0], header[found[0]]
        # Canvas has the column's maximum in a row with no ID, and Moodle in the next column.
        stated = [row[found[0]] for row in self._body[:3] if row not in self._people]
        stated += [cell for row in self._body if is_moodle for cell in row[found[0] + 1 :][:1]]
        self._most = next(filter(None, map(_sheets.number, stated)), None)
        self._row_of = self._match(students, width)

    def fill(self, scheme: Scheme) -> bytes:
        """Returns the filled file, and prints what the teacher should know of it."""
        signs = re.findall(r"(?m)^\d+([.,])\d+$", "\n".join(map("\n".join, self._body)))
        decimal = signs[0] if signs else "," if self._sheet.delimiter == ";" else "."
        lists, filled = defaultdict[str, list[str]](list), 0
        for each in scheme.students:
            if not (row := self._row_of.get(each.name)):
                lists[_UNMATCHED].append(each.name)
            elif not each.has_mark or row[self._column].strip() == "EX":
                lists["Excused or with nothing to mark, so left as they were"].append(each.name)
            else:
                old, new = row[self._column], _sheets.figure(each.total)
                row[self._column], filled = new.replace(".", decimal), filled + 1
                if old.strip() and _sheets.number(old) != each.total:
                    lists["Replaced"].append(f"{each.name}, {old} by {new}")
        taken = set(map(id, self._row_of.values()))
        for row in (row for row in self._people if id(row) not in taken):
            lists["No submission was matched to"].append(", ".join(filter(None, row[:2])))
        out_of = f", out of {scheme.most:g} points" if scheme.most else ""
        print(f"Marks in the column {self._title}: {filled}{out_of}.")
        if scheme.most and self._most not in (None, scheme.most):
            print(f"But it is out of {self._most:g}. Change that, or the worths in review.csv.")
        for what, who in sorted(lists.items()):
            print(f"{what}: {'; '.join(who)}")
        return self._sheet.dump()

    def _match(self, students: list[Student], width: int) -> dict[str, list[str]]:
        """By the platform's id. In a roster, by the column that has the most ids or names."""
        by_id, owners = self._ids is not None, defaultdict(set)
        for each in students:
            for text in each.ids if by_id and each.ids else [*each.ids, each.name]:
                owners[_sheets.key(text)].add(each.name)

        def by(column: int) -> dict[str, list[str]]:
            found = defaultdict(list)
            for row in self._body:
                text = _sheets.key(row[column])
                names = owners.get(_PARTICIPANT.sub(r"\1", text) if by_id else text, set())
                for name in names if len(names) == 1 else names & {row[column].strip()}:
                    found[name].append(row)
            return {name: rows[0] for name, rows in found.items() if len(rows) == 1}

        columns = range(width) if self._ids is None else [self._ids]
        found = [by(column) for column in columns if column != self._column]
        best = max(found, key=len, default={})
        if self._column in columns and len(by(self._column)) > len(best):
            raise ValueError(f"the rows are matched by {self._title}. Give another --column.")
        equals = [each for each in found if len(each) == len(best)]  # which must agree
        return {n: row for n, row in best.items() if all(e.get(n, row) is row for e in equals)}


def _names(title: str) -> set[str]:
    """A title, and the "Homework 1" of "Homework 1: Softmax"."""
    title = _COLUMN_ID.sub("", _sheets.plain(title))
    return {re.sub(r"[\W_]", "", part) for part in (title, re.split("[:·]", title)[0])} - {""}
