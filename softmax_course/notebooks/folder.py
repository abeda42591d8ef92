"""Brings one edition in a reader's folder up to the course's, and says what it did to each file."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from softmax_course.notebooks import copies, files
from softmax_course.notebooks.update import origin, report
from softmax_course.notebooks.update.merge import merge
from softmax_course.notebooks.update.origin import LeftAlone


@dataclass
class Folder:
    source: Path
    path: Path
    counts: Counter[str] = field(default_factory=Counter)

    def lessons(self) -> list[Path]:
        return [p.relative_to(self.source) for p in sorted(self.source.glob("[0-9][0-9]_*.ipynb"))]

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
        self._advise()
        self._say_who_has_solutions(solutions, teacher)

    def is_behind(self) -> bool:
        found = self._origins(self.lessons() + self.problem_sets())
        return any(copy.is_behind and copy.is_known for copy in found)

    def _is_a_handout(self) -> bool:
        return {copy.base.solutions for copy in self._origins(self.lessons())} == {False}

    def _origins(self, names: list[Path]) -> list[origin.Origin]:
        found = []
        for name in names:
            with suppress(LeftAlone):
                found.append(origin.find(self.path / name, self.source / name))
        return found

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
        if not found.is_behind:
            print(f"  kept   {shown}")
            return
        news = "a newer version exists"
        if not found.is_known:
            news = "it differs from the course's, and does not record which version it came from"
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
        print(f"  updated {shown} (the old file is now {backup.name})")
        for line in report.details(done):
            print(f"           {line}")

    def _advise(self) -> None:
        if self.counts["behind"]:
            print("To get the course's latest versions, run this command again with --update.")
            print("It carries your answers and your own cells over, and keeps each old file.")
        if self.counts["updated"]:
            print("If an updated notebook is open in JupyterLab, do not save it there:")
            print("choose File > Reload Notebook from Disk, and restart its kernel.")
        if self.counts["cleared"]:
            print("Outputs that may no longer hold are cleared: choose Run > Run All Cells.")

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
