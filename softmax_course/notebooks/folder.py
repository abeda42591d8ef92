"""Brings one edition in a reader's folder up to the course's, and says what it did to each file."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from softmax_course.notebooks import copies, files
from softmax_course.notebooks.files import LeftAlone
from softmax_course.notebooks.update import origin
from softmax_course.notebooks.update.merge import merge

_DONE = {
    "answer": "answers carried over",
    "own": "cells of your own carried over",
    "edit": "edited cells carried over",
    "quoted": "edited cells that the course changed too, each quoted in a note there",
    "changed": "answered questions that have changed, each with a note above your answer",
    "retired": "questions that are no longer asked, with your work quoted at the end",
}


@dataclass
class Folder:
    source: Path
    path: Path
    counts: Counter[str]  # of what was done, over all editions

    def lessons(self) -> list[Path]:
        found = [*self.source.glob("[0-9][0-9]_*.ipynb"), *self.source.glob("project.ipynb")]
        return [path.relative_to(self.source) for path in sorted(found)]

    def problem_sets(self) -> list[Path]:
        found = self.source.glob(f"{copies.HOMEWORK}/[!.]*.ipynb")
        return [path.relative_to(self.source) for path in sorted(found)]

    def fill(self, solutions: bool, teacher: bool, update: bool) -> None:
        """`solutions` says whether the lessons get theirs, and `teacher` the problem sets."""
        self.path.mkdir(parents=True, exist_ok=True)
        print(f"Lessons in {self.path}")
        for folder in (self.path, self.path / copies.HOMEWORK):
            with suppress(OSError):
                files.sweep(folder)
        stays_a_handout = update and self._is_a_handout()
        for name in self.lessons():
            self._bring(name, solutions and not stays_a_handout, update)
        for name in self.problem_sets():
            self._bring(name, teacher, update)
        self._say_who_has_solutions(solutions, teacher)

    def notebooks(self) -> list[Path]:
        return [self.path / name for name in self.lessons() + self.problem_sets()]

    def _is_a_handout(self) -> bool:
        solutions = set()
        for name in self.lessons():
            with suppress(LeftAlone):
                solutions.add(origin.find(self.path / name, self.source / name).base.solutions)
        return solutions == {False}

    def _bring(self, name: Path, solutions: bool, update: bool) -> None:
        copy, shown = self.path / name, name.as_posix()
        if os.path.lexists(copy):
            try:
                self._look_at(name, solutions, update)
            except LeftAlone as reason:
                print(f"  kept   {shown} ({reason})")
        elif os.path.lexists(copy.parent) and not copy.parent.is_dir():
            print(f"  not added  {shown} (a file named {copy.parent.name} is in the way)")
        else:
            copy.parent.mkdir(exist_ok=True)
            files.write_whole(copy, copies.learners_copy(self.source / name, solutions))
            print(f"  added  {shown}")

    def _look_at(self, name: Path, solutions: bool, update: bool) -> None:
        copy, lesson, shown = self.path / name, self.source / name, name.as_posix()
        found = origin.find(copy, lesson)
        if not (news := found.news):
            print(f"  kept   {shown}")
            return
        try:
            files.check_writable(copy)
            if name in self.problem_sets() and found.base.solutions and not solutions:
                raise LeftAlone("it is a teacher's copy, which needs --update --teacher")
            if not update:
                self.counts["behind"] += 1
                print(f"  kept   {shown} ({news})")
                return
            content, done = merge(found, lesson, solutions and found.base.solutions)
            backup = files.replace(copy, found.content, content)
        except LeftAlone as reason:
            raise LeftAlone(f"{news}, but {reason}") from reason
        except OSError as error:
            self.counts["failed"] += 1
            raise LeftAlone(f"{news}, but writing it failed: {error.strerror}") from error
        self.counts.update(updated=1, cleared=done["cleared"])
        was_saved = backup.read_bytes() != found.content
        if was_saved or found.holds_work:
            print(f"  updated {shown} (the old file is now {backup.name})")
        else:
            backup.unlink()
            print(f"  updated {shown}")
        for kind, words in _DONE.items():
            if done[kind]:
                print(f"           {words}: {done[kind]}")
        if was_saved:
            print("           It was saved during the update, and only the old file has that save.")
            print("           To carry it over, give the old file its name back and update again.")

    def _say_who_has_solutions(self, solutions: bool, teacher: bool) -> None:
        unwanted = [] if solutions else self.lessons()
        if full := [name.name[:2] for name in unwanted if copies.has_solutions(self.path / name)]:
            numbers = " ".join(full)
            print(f"These lessons were here already, and still hold their solutions: {numbers}.")
            print("For a handout, name a new folder.")
        for name in self.problem_sets():
            has, should = (copies.has_solutions(root / name) for root in (self.path, self.source))
            if has and not teacher:
                print(f"{name.as_posix()} holds its solutions. For students, name a new folder.")
            elif teacher and should and not has and (self.path / name).exists():
                print(f"{name.as_posix()} was here already, with no solutions. Name a new folder.")
