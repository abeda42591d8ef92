"""Brings one edition in a reader's folder up to the course's, and says what it did to each file."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from softmax_course.language import tr
from softmax_course.notebooks import cells, copies, files
from softmax_course.notebooks.files import LeftAlone
from softmax_course.notebooks.update import origin
from softmax_course.notebooks.update.merge import merge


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

    def fill(self, solutions: bool, teacher: bool, update: bool, colab: str) -> None:
        """`solutions` says whether the lessons get theirs, and `teacher` the problem sets."""
        self.path.mkdir(parents=True, exist_ok=True)
        print(tr("Lessons in {}").format(self.path))
        colab = colab or copies.shared_source(self.notebooks())  # a folder for Colab stays one
        if colab:
            print(tr("New copies are for Colab, and install the course from {}").format(colab))
        for folder in (self.path, self.path / copies.HOMEWORK):
            with suppress(OSError):
                files.sweep(folder)
        stays_a_handout = update and self._is_a_handout(colab)
        for name in self.lessons():
            self._bring(name, solutions and not stays_a_handout, update, colab)
        for name in self.problem_sets():
            self._bring(name, teacher, update, colab)
        self._say_who_has_solutions(solutions, teacher)

    def notebooks(self) -> list[Path]:
        return [self.path / name for name in self.lessons() + self.problem_sets()]

    def _is_a_handout(self, colab: str) -> bool:
        solutions = set()
        for name in self.lessons():
            with suppress(LeftAlone):
                found = origin.find(self.path / name, self.source / name, colab)
                solutions.add(found.base.solutions)
        return solutions == {False}

    def _bring(self, name: Path, solutions: bool, update: bool, colab: str) -> None:
        copy = self.path / name
        if os.path.lexists(copy):
            try:
                self._look_at(name, solutions, update, colab)
            except LeftAlone as reason:
                _say(tr("kept   {}"), name, str(reason))
        elif os.path.lexists(copy.parent) and not copy.parent.is_dir():
            why = tr("a file named {} is in the way").format(copy.parent.name)
            _say(tr("not added  {}"), name, why)
        else:
            copy.parent.mkdir(exist_ok=True)
            notebook, _ = copies.fresh(self.source / name, solutions, colab)
            files.write_whole(copy, cells.dump(notebook))
            _say(tr("added  {}"), name)

    def _look_at(self, name: Path, solutions: bool, update: bool, colab: str) -> None:
        copy, lesson = self.path / name, self.source / name
        found = origin.find(copy, lesson, colab)
        if not (news := found.news):
            _say(tr("kept   {}"), name)
            return
        try:
            files.check_writable(copy)
            if name in self.problem_sets() and found.base.solutions and not solutions:
                raise LeftAlone(tr("it is a teacher's copy, which needs --update --teacher"))
            if not update:
                self.counts["behind"] += 1
                _say(tr("kept   {}"), name, news)
                return
            content, done = merge(found, lesson, solutions and found.base.solutions)
            backup = files.replace(copy, found.content, content)
        except LeftAlone as reason:
            raise LeftAlone(tr("{}, but {}").format(news, reason)) from reason
        except OSError as error:
            self.counts["failed"] += 1
            why = tr("{}, but writing it failed: {}").format(news, error.strerror)
            raise LeftAlone(why) from error
        self.counts.update(updated=1, cleared=done["cleared"])
        was_saved = backup.read_bytes() != found.content
        if was_saved or found.holds_work:
            _say(tr("updated {}"), name, tr("the old file is now {}").format(backup.name))
        else:
            backup.unlink()
            _say(tr("updated {}"), name)
        _say_what_was_done(done, was_saved)

    def _say_who_has_solutions(self, solutions: bool, teacher: bool) -> None:
        unwanted = [] if solutions else self.lessons()
        if full := [name for name in unwanted if copies.has_solutions(self.path / name)]:
            text = tr("These lessons were here already, and still hold their solutions: {}.")
            print(text.format(" ".join(name.stem.partition("_")[0] for name in full)))
            print(tr("For a handout, name a new folder."))
        for name in self.problem_sets():
            has, should = (copies.has_solutions(root / name) for root in (self.path, self.source))
            shown = name.as_posix()
            if has and not teacher:
                print(tr("{} holds its solutions. For students, name a new folder.").format(shown))
            elif teacher and should and not has and (self.path / name).exists():
                text = tr("{} was here already, with no solutions. Name a new folder.")
                print(text.format(shown))


def _say(what: str, name: Path, why: str = "") -> None:
    line = what.format(name.as_posix())
    print("  " + (tr("{} ({})").format(line, why) if why else line))


def _say_what_was_done(done: Counter[str], was_saved: bool) -> None:
    words = {
        "answer": tr("answers carried over: {}"),
        "own": tr("cells of your own carried over: {}"),
        "edit": tr("edited cells carried over: {}"),
        "quoted": tr("edited cells that the course changed too, each quoted in a note there: {}"),
        "changed": tr(
            "answered questions that have changed, each with a note above your answer: {}"
        ),
        "retired": tr("questions that are no longer asked, with your work quoted at the end: {}"),
    }
    lines = [text.format(done[kind]) for kind, text in words.items() if done[kind]]
    if was_saved:
        lines += [
            tr("It was saved during the update, and only the old file has that save."),
            tr("To carry it over, give the old file its name back and update again."),
        ]
    for line in lines:
        print(" " * 11 + line)
