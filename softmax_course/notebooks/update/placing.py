"""Where each piece of a reader's work goes in the new lesson."""

from collections import Counter, defaultdict

from softmax_course.checker import course
from softmax_course.notebooks.cells import Cell, checked, is_code, tagged, tags
from softmax_course.notebooks.copies import language_of
from softmax_course.notebooks.stamp import ANSWERS, Stamp, lines
from softmax_course.notebooks.update import pairing
from softmax_course.notebooks.update.notes import NOTE, Notes
from softmax_course.notebooks.update.origin import Origin

_MAY_FAIL = "raises-exception"  # Jupyter's own tag: Run All goes on past an error in this cell


class Placing:
    """Positions are `i` in the reader's copy, `e` in the old lesson and `j` in the new one."""

    def __init__(self, origin: Origin, fresh: list[Cell], today: Stamp) -> None:
        self._cells = [c for c in origin.notebook["cells"] if c["source"].strip()]
        self._old, self._new, self._is_known = origin.base.cells, today.cells, origin.is_known
        self._was = pairing.in_the_copy(self._cells, self._old)
        self._theirs = {e: self._cells[i] for i, e in self._was.items()}
        self._now = pairing.in_the_new_lesson(self._old, self._new)
        self._notes = Notes(language_of(today.lesson))

        gone = [entry for e, entry in enumerate(self._old) if e not in self._now]
        names = {*course.retired(), *(entry.name for entry in gone if entry.role in ANSWERS)}
        self._retired = names - {entry.name for entry in self._new}

        self.lesson = list(fresh)  # the new lesson's cells, or the reader's in their place
        self.done: Counter[str] = Counter()
        self._above: dict[int, list[Cell]] = defaultdict(list)
        self._below: dict[int, list[Cell]] = defaultdict(list)
        self._aside: dict[str, list[Cell]] = defaultdict(list)

    def result(self) -> list[Cell]:
        followed = -1  # the last of the lesson's cells so far that the new lesson has too
        for i in range(len(self._cells)):
            if i in self._was:
                followed = self._now.get(self._was[i], followed)
                self._lessons_cell(self._was[i], followed)
            else:
                self._own_cell(i, followed)

        cells = self._below[-1]
        for j, cell in enumerate(self.lesson):
            cells += [*self._above[j], cell, *self._below[j]]
        questions = {self._old[e][1:3]: cell for e, cell in self._theirs.items()}
        for name, work in self._aside.items():
            if (question := questions.get(("question", name))) and question not in work:
                work.insert(0, question)
            cells.append(self._notes.retired(work))
            self.done["retired"] += 1
        return cells

    def _own_cell(self, i: int, followed: int) -> None:
        cell = self._cells[i]
        # An answer may need the cells just above it, so they go where it goes.
        e = self._was.get(min((k for k in self._was if k > i), default=-1))
        answer = e if e is not None and self._old[e].role in ANSWERS else None
        if self._set_aside(cell, "" if answer is None else self._old[answer].name):
            return
        self.done["own"] += NOTE not in tags(cell)
        if is_code(cell):  # it may use a name that the lesson no longer has
            cell = tagged(cell, _MAY_FAIL)
        if answer in self._now:
            self._above[self._now[answer]].append(cell)
        else:
            self._below[followed].append(cell)

    def _lessons_cell(self, e: int, j: int) -> None:
        """`j` is its place in the new lesson, or, if it has none, that of the cell above it."""
        cell, stays = self._theirs[e], e in self._now
        text = lines(cell["source"])
        if text == self._old[e].lines or stays and text == self._new[j].lines:
            return
        if self._set_aside(cell, self._old[e].name):
            return
        if stays and self._old[e].role in ANSWERS:
            self._point_out_changes(e, j)
            self._keep(cell, j)
            self.done["answer"] += 1
        elif self._is_known and self._is_unchanged(e):
            self._keep(cell, j)
            self.done["edit"] += 1
        else:
            self._below[j].append(self._notes.edited(cell) if stays else self._notes.removed(cell))
            self.done["quoted"] += 1

    def _set_aside(self, cell: Cell, belongs_to: str) -> bool:
        """Keep it for a note at the end, if it is work on a question that is no longer asked."""
        retired = self._retired & {belongs_to, *checked(cell)}
        if retired:
            self._aside[min(retired)].append(cell)
        return bool(retired)

    def _keep(self, cell: Cell, j: int) -> None:
        """The reader's cell takes the place of the lesson's, and gets its id and its metadata."""
        ours = self.lesson[j]
        metadata = cell["metadata"] | {k: v for k, v in ours["metadata"].items() if k != "jupyter"}
        if both := tags(cell) | tags(ours):
            metadata["tags"] = sorted(both)
        attachments = (ours.get("attachments") or {}) | (cell.get("attachments") or {})
        self.lesson[j] = cell | {"id": ours["id"], "metadata": metadata, "attachments": attachments}

    def _point_out_changes(self, e: int, j: int) -> None:
        notes = []
        # No checker will say that a written answer no longer fits its question.
        if self._old[e].role == "written-answer" and e - 1 in self._theirs:
            if self._old[e - 1].role == "question" and not self._is_unchanged(e - 1):
                notes.append(self._notes.reworded(self._theirs[e - 1]))
        if not self._is_unchanged(e):
            notes.append(self._notes.new_blank(self.lesson[j]))
        self._above[j][:0] = notes
        self.done["changed"] += bool(notes)

    def _is_unchanged(self, e: int) -> bool:
        return e in self._now and self._old[e].lines == self._new[self._now[e]].lines
