"""What was set: the problems of a lesson, a problem set or a teacher's notebook."""

import ast
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from softmax_course.checker import course
from softmax_course.checker.kinds import Code, Exercise
from softmax_course.checker.trials import right_results
from softmax_course.language import LANGUAGES, catalogue, set_language, tr
from softmax_course.marking import _declarations, _files, _notebook, _sheets, _written
from softmax_course.marking._notebook import Cell
from softmax_course.marking._results import ADJUSTMENT
from softmax_course.notebooks import cells as stored
from softmax_course.notebooks import colab
from softmax_course.notebooks.private import placeholder
from softmax_course.notebooks.statements import Asked, Statement, row_of
from softmax_course.shipped import NOTEBOOKS


class Problem:
    def __init__(
        self, exercise: Exercise, check: Asked, checks: list[Asked], editions: list[list[Cell]]
    ) -> None:
        """`checks` has one for each problem. The editions match cell for cell."""
        place, cells = checks.index(check), editions[0]
        before, after = checks[:place], checks[place + 1 :]
        self.exercise, self.name, self.variable = exercise, exercise.name, check.variable
        # What a check may call it.
        self.keys = {self.name} | {check.key} - {"", *(other.key for other in before + after)}
        # As `answer` is, which holds the answers to several problems in turn.
        self.is_shared = len({c.binding for c in checks if c.variable == self.variable}) > 1
        self.cell = cells[check.binding.cell - 1]  # in which the answer goes
        above, start = cells[: self.cell.number - 1], before[-1].binding.cell if before else 0
        self.number = _number(above, tr(exercise.title)) or str(place + 1)
        self.label = f"{self.number} · {tr(exercise.title)}"
        prose = [cell.unfolded for cell in above if not cell.is_code and cell.unfolded]
        self.question = re.sub(r"(?m)^#{1,6} .*", "", prose[-1]).strip() if prose else ""
        self.revisit = _revisit(above)
        # The lines of prose that announce it.
        self.signs = {catalogue(each).get(exercise.title, exercise.title) for each in LANGUAGES}
        self.signs |= {line for each in editions for line in _signs(each, start, len(above))}
        below = cells[check.statement.cell : after[0].statement.cell if after else None]
        version = next((cell.source for cell in below if "own-version" in cell.tags), "")
        self.own_version = re.findall(r"(?m)^def (\w+)", version)[-1:]  # the lesson's function

    def __getstate__(self) -> dict[str, object]:
        """An exercise cannot be pickled. In another process, `Assignment.declare` makes it."""
        return vars(self) | {"exercise": None}


class Assignment:
    def __init__(self, paths: list[Path], is_shipped: bool, language: str) -> None:
        """There is a path for each edition. The first gives the wording."""
        self.path, self.is_shipped, self.language = paths[0], is_shipped, language
        contents = [_files.on_disk(path).read() for path in paths]
        read = list(map(_cells, contents))
        # After a teacher's edit, the other edition may no longer match cell for cell.
        editions = [e for e in read if [c.id for c in e] == [c.id for c in read[0]]]
        self.cells, self.written = editions[0], _written.questions(editions)
        self.title = next((h.lstrip("# ") for c in self.cells for h in c.headings), self.path.stem)

        os.environ["MPLBACKEND"] = "agg"  # or the teacher's code could open a window, and wait
        exercises = _declarations.exercises(row := self._row(), self.path.parent)
        set_language(language)  # their code may have chosen another
        self.checked = [exercise.name for exercise in exercises.values()]
        checks = _distinct(exercises)
        self.problems = [Problem(exercises[check], check, checks, editions) for check in checks]
        self.items = [each.name for each in self.problems] + [each.name for each in self.written]
        if not self.items:
            raise ValueError("It needs a line check(exercise, answer) for each problem.")
        columns = list(map(_sheets.plain, ["student", *self.items, ADJUSTMENT, "total", "note"]))
        if twice := [name for name in columns if columns.count(name) > 1]:
            raise ValueError(f"marks.csv would have two columns {twice[0]!r}. Rename one.")

        self.variables, homes = {c.variable for c in checks}, {c.binding.cell for c in checks}
        answering = {s for s in row if s.cell in homes or s.binds & self.variables}
        # The syntax tree of each statement that is no answer, and its cell's id.
        self.given = {ast.dump(s.node): self.cells[s.cell - 1].id for s in set(row) - answering}
        self.imports = [ast.unparse(statement.node) for statement in row if statement.is_import]
        # In a teacher's notebook, an answer may be the solution.
        solved = set() if is_shipped else {self.cells[s.cell - 1].unfolded for s in answering}
        read += [_for_colab(content, each) for content in contents for each in LANGUAGES]
        self.handed_out = [c for cells in read for c in cells if c.unfolded not in solved]
        self.handed_out += [Cell(0, False, placeholder(each)) for each in LANGUAGES]
        self._printed = {cell.unfolded for cell in self.handed_out} | {""}

    def declare(self) -> None:
        own = {} if self.is_shipped else _declarations.exercises(self._row(), self.path.parent)
        by_name = course.by_name() | {exercise.name: exercise for exercise in own.values()}
        for problem in self.problems:
            problem.exercise = by_name[problem.name]

    def homes(self, cells: list[Cell]) -> dict[int, list[Problem]]:
        """The problems that each cell belongs to: by its checks, its id, or the heading above."""
        ours = {sign(line) for cell in self.handed_out for line in cell.headings}
        found, under = {}, list[Problem]()
        for cell in cells:
            for line in [] if cell.is_code else map(sign, [cell.first_line, *cell.headings]):
                if (announced := [p for p in self.problems if line in p.signs]) or line in ours:
                    under = announced
            checked = [p for p in self.problems if p.keys & cell.as_code.checks]
            by_id = [p for p in self.problems if cell.id and cell.id == p.cell.id]
            found[cell.number] = (checked + by_id) or under
        return found

    def changed(self, cells: Iterable[Cell]) -> list[Cell]:
        """Those that a student wrote or edited."""
        ours = {"own-version", "stand-in"}  # the second is the `check` of a copy from --hand-out
        return [c for c in cells if c.unfolded not in self._printed and not c.tags & ours]

    def blank(self, problem: Problem) -> str:
        """Its cell as it was handed out, if that is known."""
        return problem.cell.unfolded if self.is_shipped else ""

    def _row(self) -> list[Statement]:
        return row_of((cell.number, cell.source) for cell in self.cells if cell.is_code)


def shipped(language: str = "en") -> dict[str, Path]:
    folder = NOTEBOOKS / ("" if language == "en" else language)
    lessons = {path.name[:2]: path for path in sorted(folder.glob("[0-9][0-9]_*.ipynb"))}
    return lessons | {path.stem: path for path in sorted(folder.glob("homework/*.ipynb"))}


def load(name: str, language: str) -> Assignment:
    """`name` is a lesson's number, a problem set's name, or the path of a notebook."""
    key, path = name.lower().zfill(2), Path(name).expanduser().resolve()
    languages = sorted(LANGUAGES, key=lambda each: each != language)
    paths = [shipped(each)[key] for each in languages if key in shipped(each)]
    if not paths and (not path.is_file() or path.suffix.lower() == ".zip"):
        ours = " ".join(shipped())
        raise ValueError(
            f"there is no assignment {name}. Give a notebook's path, or one of {ours}."
        )
    try:
        return Assignment(paths or [path], bool(paths), language)
    except ValueError as error:
        raise ValueError(f"the assignment {name} cannot be used. {error}") from error


def sign(line: str) -> str:
    """A heading without its number, which another release may have changed."""
    return line.partition("·")[2].strip() or line


def _cells(content: bytes) -> list[Cell]:
    return [replace(cell, saved={}) for cell in _notebook.read(content)]


def _for_colab(content: bytes, language: str) -> list[Cell]:
    colab.adapt(notebook := stored.parse(content), "", language)
    return _cells(stored.dump(notebook))


def _distinct(exercises: dict[Asked, Exercise]) -> list[Asked]:
    """One check for each exercise: the first that shows where its answer goes."""
    found: dict[tuple[str, str], Asked] = {}
    for check, exercise in exercises.items():
        if isinstance(exercise, Code):
            right_results(exercise)  # a fault here is the teacher's, and must cost no marks
        first = found.setdefault((exercise.name, exercise.title), check)
        if check.variable and not first.variable:
            found[exercise.name, exercise.title] = check
    return list(found.values())


def _number(above: list[Cell], title: str) -> str:
    """The 3.4 of "Exercise 3.4 · Title", if the heading is the problem's own."""
    heading = next((cell.headings[-1] for cell in reversed(above) if cell.headings), "")
    found = re.search(r"\d+(?:\.\d+)?", heading.partition("·")[0].replace(title, ""))
    return found[0] if found and ("·" in heading or title in heading) else ""


def _revisit(above: list[Cell]) -> str:
    """The lesson that the question links to, or else the title and section that it stands under."""
    start = max((i for i, cell in enumerate(above) if cell.headings), default=0)
    prose = "\n".join(cell.unfolded for cell in above[start:] if not cell.is_code)
    if links := re.findall(r"\[([^\]\n]+)\]\([^)\n]*\.ipynb[^)\n]*\)", prose):
        return "; ".join(dict.fromkeys(links))
    headings = [heading for cell in above for heading in cell.headings]
    sections = [heading[3:] for heading in headings if heading.startswith("## ")]
    return f"{headings[0].lstrip('# ')} › {sections[-1]}" if sections else ""


def _signs(cells: list[Cell], start: int, end: int) -> set[str]:
    """The last heading in this stretch, and the question's first line if no other cell has it."""
    prose = [cell for cell in cells[start:end] if not cell.is_code and cell.first_line]
    headings = [heading for cell in prose for heading in cell.headings]
    lines = [cell.first_line for cell in cells]
    opening = [cell.first_line for cell in prose[-1:] if lines.count(cell.first_line) == 1]
    return set(map(sign, headings[-1:] + opening))
