"""Where each piece of a reader's work goes in the new lesson."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal

from softmax_course.notebooks.cells import Cell, checked, is_code, tags
from softmax_course.notebooks.stamp import ANSWERS, Entry, lines
from softmax_course.notebooks.update import matching, notes
from softmax_course.notebooks.update.origin import Origin


@dataclass(frozen=True)
class Placed:
    """A cell of the updated notebook."""

    cell: Cell
    whose: Literal["course", "reader", "reader, fixed"] = "course"  # an answer must stay in place
    was: int | None = None  # its position among the reader's cells
    has_course_id: bool = False


class Placing:
    """Walks through the reader's cells. Each of their own follows the lesson's cell above it."""

    def __init__(
        self, origin: Origin, fresh: list[Cell], new: tuple[Entry, ...], language: str
    ) -> None:
        self.done: Counter[str] = Counter()
        self.cells = matching.recut(origin.notebook["cells"], origin.base.cells)
        self._old, self._new, self._fresh = origin.base.cells, new, fresh
        self._is_known, self._language = origin.is_known, language
        self._to = matching.successors(self._old, new)
        today = {e: fresh[j]["source"] for e, j in self._to.items()}
        self._owners = matching.owners(self.cells, self._old, today)
        self._parts: dict[int, list[int]] = defaultdict(list)
        for i, e in sorted(self._owners.items()):
            self._parts[e].append(i)
        answers = {e: entry.name for e, entry in enumerate(self._old) if entry.role in ANSWERS}
        self._asked = {name for e, name in answers.items() if self._is_still_asked(e)}
        self._retired = {name for name in answers.values() if name not in self._asked}

        self._before: dict[int, list[Placed]] = defaultdict(list)
        self._at = {j: Placed(cell, has_course_id=True) for j, cell in enumerate(fresh)}
        self._after: dict[int, list[Placed]] = defaultdict(list)
        self._aside: dict[str, list[Cell]] = defaultdict(list)

    def result(self) -> list[Placed]:
        anchor = -1
        for i in range(len(self.cells)):
            e = self._owners.get(i)
            if e is None:
                self._own_cell(i, anchor)
            else:
                anchor = self._to.get(e, anchor)
                self._lessons_cell(i, e, anchor)
        self.done["restored"] = sum(
            self._is_known and bool(self._old[e].lines) and not self._parts[e] for e in self._to
        )
        placed = list(self._after[-1])
        for j in range(len(self._fresh)):
            placed += [*self._before[j], self._at[j], *self._after[j]]
        for name, work in self._aside.items():
            self.done["retired"] += 1
            question = [
                self.cells[i]
                for i, e in sorted(self._owners.items())
                if self._old[e][1:3] == ("question", name)
            ]
            placed.append(
                self._note("retired", *question, notes.words("work", self._language), *work)
            )
        return placed

    def _own_cell(self, i: int, anchor: int) -> None:
        cell = self.cells[i]
        digests = lines(cell["source"])
        twins = [e for e, entry in enumerate(self._old) if entry.lines == digests]
        if twins and not any(map(self._is_unchanged, twins)):
            return  # a copy of the old lesson's cell, with nothing of the reader's in it
        above = self._owners.get(max((k for k in self._owners if k < i), default=-1))
        below = self._owners.get(min((k for k in self._owners if k > i), default=-1))
        leads_to = below if below is not None and self._old[below].role in ANSWERS else None

        names = set(checked(cell))
        if leads_to is not None:
            names = names or {self._old[leads_to].name}
        elif above is not None and self._old[above].role in ANSWERS:
            names = names or {self._old[above].name}
        elif above is not None and below is not None:
            names = names or {self._old[above].name} & {self._old[below].name}
        if names and names <= self._retired:
            self._aside[min(names)].append(cell)
            return

        self.done["own"] += notes.NOTE not in tags(cell)
        placed = Placed(cell, "reader, fixed" if set(checked(cell)) & self._asked else "reader", i)
        if leads_to in self._to and self._parts[leads_to][0] > i:
            self._before[self._to[leads_to]].append(placed)  # the answer may need it
        else:
            self._after[anchor].append(placed)

    def _lessons_cell(self, i: int, e: int, anchor: int) -> None:
        entry, cell, is_first = self._old[e], self.cells[i], i == self._parts[e][0]
        digests = sum((lines(self.cells[k]["source"]) for k in self._parts[e]), ())
        is_edited = digests != entry.lines and not (
            e in self._to and digests == self._new[anchor].lines
        )
        if entry.name in self._retired:
            if is_edited and entry.role in ANSWERS:
                self._aside[entry.name].append(cell)
            elif is_edited and (edit := self._edit_in(cell, entry)):
                self._aside[entry.name].append(edit)
        elif is_edited and entry.role in ANSWERS and e in self._to:
            self._keep(i, e, "answer")
            if is_first:
                self._point_out_changes(e)
        elif self._is_known and self._is_unchanged(e) and (is_edited or len(self._parts[e]) > 1):
            self._keep(i, e, "edit" if is_edited else "split")
        elif is_edited and (edit := self._edit_in(cell, entry)):
            key = "removed" if e not in self._to else "edited" if is_code(cell) else "lines"
            self._after[anchor].append(self._note(key, edit))
            self.done["quoted"] += 1
        elif is_edited and is_first and set(digests) <= set(entry.lines):
            self.done["shortened"] += 1

    def _keep(self, i: int, e: int, kind: str) -> None:
        """The reader's cell takes the place of the lesson's. Further pieces of it follow."""
        cell, j = self.cells[i], self._to[e]
        if i != self._parts[e][0]:
            self._after[j].append(Placed(cell, "reader, fixed", i))
            return
        self.done[kind] += 1
        ours = self._fresh[j]
        metadata = cell["metadata"] | {k: v for k, v in ours["metadata"].items() if k != "jupyter"}
        if both := tags(cell) | tags(ours):
            metadata["tags"] = sorted(both)
        source, label = cell["source"], matching.label(cell["source"])
        if self._old[e].role == "written-answer" and lines(label) == self._old[e].lines[:1]:
            source = source.replace(label, matching.label(ours["source"]) or label, 1)  # its number
        attachments = (ours.get("attachments") or {}) | (cell.get("attachments") or {})
        kept = {
            "id": ours["id"],
            "metadata": metadata,
            "source": source,
            "attachments": attachments,
        }
        self._at[j] = Placed(cell | kept, "reader, fixed", i, has_course_id=True)

    def _point_out_changes(self, e: int) -> None:
        """To an answered question, where no checker would."""
        j, is_written = self._to[e], self._old[e].role == "written-answer"
        added = []
        if is_written and (question := self._question_before(e)) and not self._is_unchanged(e - 1):
            added.append(self._note("reworded", *question))
        blank = self._fresh[j]
        label = matching.label(blank["source"]) if is_written else ""
        start = int(bool(label) and lines(label) == self._new[j].lines[:1])  # _keep brings that
        if self._old[e].lines[start:] != self._new[j].lines[start:]:
            added.append(self._note("blank", blank))
        self._before[j][:0] = added
        self.done["changed"] += bool(added)

    def _is_still_asked(self, e: int) -> bool:
        """A written question has no name to change, so one that is mostly new counts as another."""
        question = "\n".join(cell["source"] for cell in self._question_before(e))
        if e in self._to and self._old[e].role == "written-answer" and question:
            if not self._is_unchanged(e - 1):
                return matching.similarity(question, self._fresh[self._to[e] - 1]["source"]) > 0.5
        return e in self._to

    def _question_before(self, e: int) -> list[Cell]:
        is_there = e > 0 and self._old[e - 1].role == "question"
        return [self.cells[i] for i in self._parts[e - 1]] if is_there else []

    def _is_unchanged(self, e: int) -> bool:
        return e in self._to and self._old[e].lines == self._new[self._to[e]].lines

    def _edit_in(self, cell: Cell, entry: Entry) -> Cell | None:
        """What to quote of an edited cell: all of its code, or the lines of prose that are new."""
        text = cell["source"].splitlines()
        is_new = [not set(lines(line)) <= set(entry.lines) for line in text]
        if not any(is_new) or is_code(cell):
            return cell if any(is_new) else None
        kept = [line for line, new in zip(text, is_new, strict=True) if new or not line.strip()]
        return cell | {"source": "\n".join(kept).strip("\n")}

    def _note(self, key: str, *quoted: Cell | str) -> Placed:
        return Placed(notes.note(key, self._language, *quoted))
