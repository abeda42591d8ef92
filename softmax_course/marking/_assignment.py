"""What was set: the problems and written questions of a lesson, a set or a teacher's notebook."""

import ast
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from softmax_course.checker import course
from softmax_course.checker.kinds import Exercise
from softmax_course.language import LANGUAGES, catalogue, set_language, tr
from softmax_course.marking import _declarations, _files, _notebook, _sheets
from softmax_course.marking._notebook import OURS, Cell
from softmax_course.marking._results import ADJUSTMENT
from softmax_course.notebooks import cells as stored
from softmax_course.notebooks import colab
from softmax_course.notebooks.private import placeholder
from softmax_course.notebooks.statements import Asked, Statement, row_of
from softmax_course.shipped import NOTEBOOKS

Editions = list[list[Cell]]  # whose cells have the same ids; the first gives the wording
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


class Problem:
    def __init__(self, exercise: Exercise, place: int, checks: list[Asked], editions: Editions):
        """`checks` has one for each problem, and `place` says which is this one's."""
        cells, title = editions[0], tr(exercise.title)
        before, check, after = checks[:place], checks[place], checks[place + 1 :]
        self.exercise, self.name, self.variable = exercise, exercise.name, check.variable
        # What a check may call it.
        self.keys = {self.name} | {check.key} - {"", *(other.key for other in before + after)}
        # As `answer` is, which holds the answers to several problems in turn.
        self.is_shared = len({c.binding for c in checks if c.variable == self.variable}) > 1
        self.cell = cells[check.binding.cell - 1]  # in which the answer goes
        above = [c for c in cells[: self.cell.number] if not c.is_code and c.unfolded]  # prose
        self.number = _number(above, title) or str(place + 1)
        self.label, self.revisit = f"{self.number} · {title}", _revisit(above)
        self.question = re.sub(r"(?m)^#{1,6} .*", "", above[-1].unfolded) if above else ""
        own = [cell for cell in above if not before or cell.number > before[-1].binding.cell]
        self.signs = _signs([cell for cell in own if cell.headings][-1:] + own[-1:], editions)
        self.signs |= {catalogue(each).get(exercise.title, exercise.title) for each in LANGUAGES}
        below = cells[check.statement.cell : after[0].statement.cell if after else None]
        version = next((cell.source for cell in below if "own-version" in cell.tags), "")
        self.own_version = re.findall(r"(?m)^def (\w+)", version)[-1:]  # the lesson's function

    def __getstate__(self) -> dict[str, object]:
        """An exercise cannot be pickled. In another process, `Assignment.declare` makes it."""
        return vars(self) | {"exercise": None}


class Written:
    def __init__(self, number: object, asked: Cell, editions: Editions) -> None:
        heading, _, self.question = asked.source.strip().partition("\n")
        self.name, self.label = f"written_{number}", heading.lstrip("# ")
        rest = list(takewhile(_continues, editions[0][asked.number :]))
        guide = "\n\n".join(cell.source for cell in rest if "solution" in cell.tags)
        self.guide = re.sub(r"</?details[^>]*>", "", re.sub("</?summary>", "**", guide))
        total = re.search(r"\((\d+) in all\)|（共 (\d+) 分）", guide)
        self.worth = float(total[1] or total[2]) if total else None
        own = [asked, *(cell for cell in rest if "written-answer" in cell.tags)]
        self.signs = _signs(own, editions) | {cell.id for cell in own if cell.id}


class Assignment:
    def __init__(self, paths: list[Path], is_shipped: bool, language: str) -> None:
        """There is a path for each edition. The first gives the wording."""
        self.path, self.is_shipped, self.language = paths[0], is_shipped, language
        contents = [_files.on_disk(path).read() for path in paths]
        editions = list(map(_cells, contents))
        self.cells, self.written = (first := editions[0]), _written(editions)
        self.title = next((h.lstrip("# ") for c in self.cells for h in c.headings), self.path.stem)

        os.environ["MPLBACKEND"] = "agg"  # or the teacher's code could open a window, and wait
        exercises = _declarations.exercises(row := self._row(), self.path.parent)
        set_language(language)  # their code may have chosen another
        checks = _declarations.distinct(exercises)
        self.checked = [each.name if check in checks else "" for check, each in exercises.items()]
        self.problems = [Problem(exercises[c], i, checks, editions) for i, c in enumerate(checks)]
        if not (asked := self.problems + self.written):
            raise ValueError("It needs a line check(exercise, answer) for each problem.")
        self.items = [each.name for each in asked] + [ADJUSTMENT]
        self.worth = {p.name: 1 for p in self.problems} | {q.name: q.worth for q in self.written}
        columns = list(map(_sheets.plain, ["student", *self.items, "total", "note"]))
        if twice := [name for name in columns if columns.count(name) > 1]:
            raise ValueError(f"marks.csv would have two columns {twice[0]!r}. Rename one.")

        self.variables, places = {c.variable for c in checks}, {c.binding.cell for c in checks}
        answering = {s for s in row if s.cell in places or s.binds & self.variables}
        # The syntax tree of each statement that is no answer, and its cell's id.
        self.given = {ast.dump(s.node): self.cells[s.cell - 1].id for s in set(row) - answering}
        self.imports = [ast.unparse(statement.node) for statement in row if statement.is_import]
        # A teacher's answer may be the solution, unless it ends in an italic placeholder.
        solved = set() if is_shipped else {self.cells[s.cell - 1].unfolded for s in answering}
        solved |= {c.unfolded for c in first if "written-answer" in c.tags and c.source[-1:] != "*"}
        copies = editions + [_cells(content, each) for content in contents for each in LANGUAGES]
        self.handed_out = [c for cells in copies for c in cells if c.unfolded not in solved]
        self.handed_out += [Cell(0, False, placeholder(each)) for each in LANGUAGES]
        self._printed = {cell.unfolded for cell in self.handed_out} | {""}

        # The item that starts at each sign. Any other heading of the assignment's starts none.
        self._announced = {sign: "" for cell in self.handed_out for sign in cell.signs[1:]}
        self._announced |= {sign: each.name for each in asked for sign in each.signs}

    def declare(self) -> None:
        own = {} if self.is_shipped else _declarations.exercises(self._row(), self.path.parent)
        by_name = course.by_name() | {exercise.name: exercise for exercise in own.values()}
        for problem in self.problems:
            problem.exercise = by_name[problem.name]

    def homes(self, cells: list[Cell]) -> dict[int, set[str]]:
        """The items that each cell belongs to: by its checks and its id, or else by its place.

        All that stands under a written question belongs to it, apart from the problems' own cells.
        """
        found, under, written = {}, "", {question.name for question in self.written}
        for cell in cells:
            for sign in (*cell.signs, cell.id):
                under = self._announced.get(sign, under)
            by_id = {p.name for p in self.problems if cell.id == p.cell.id != ""}
            own = by_id | {p.name for p in self.problems if p.keys & cell.checks}
            is_under = under and (not own or (under in written and not by_id))
            found[cell.number] = own | ({under} if is_under else set())
        return found

    def changed(self, cells: Iterable[Cell]) -> list[Cell]:
        """Those that a student wrote or edited."""
        ours = {OURS, "own-version", "stand-in"}  # the last is the `check` of --hand-out's copy
        return [c for c in cells if c.unfolded not in self._printed and not c.tags & ours]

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
        raise ValueError(f"there is no assignment {name}. Give a notebook, or one of {ours}.")
    try:
        return Assignment(paths or [path], bool(paths), language)
    except ValueError as error:
        raise ValueError(f"the assignment {name} cannot be used. {error}") from error


def _cells(content: bytes, colab_language: str = "") -> list[Cell]:
    """Without their outputs. Given a language, as they are in a copy for Colab."""
    if colab_language:
        colab.adapt(notebook := stored.parse(content), "", colab_language)
        content = stored.dump(notebook)
    return [replace(cell, saved={}) for cell in _notebook.read(content)]


def _written(editions: Editions) -> list[Written]:
    """They are named by the numbers in their headings, or else counted."""
    asked = [cell for cell in editions[0] if "written" in cell.tags]
    numbers = [n for cell in asked for n in _NUMBER.findall(cell.unfolded.partition("\n")[0])[:1]]
    numbered = zip(numbers, asked, strict=False) if len(set(numbers)) == len(asked) else None
    return [Written(number, cell, editions) for number, cell in numbered or enumerate(asked, 1)]


def _continues(cell: Cell) -> bool:
    """A question's cells end at the next question, or at a heading that is not its own."""
    is_own = bool(cell.tags & {"written-answer", "solution"})
    return "written" not in cell.tags and (is_own or not cell.headings)


def _signs(announcing: list[Cell], editions: Editions) -> set[str]:
    """The last sign of each of these cells, in each edition where no other cell has it."""
    ids = {cell.id for cell in announcing} - {""}
    signs = ((c.signs[-1], e) for e in editions for c in e if c in announcing or c.id in ids)
    return {sign for sign, cells in signs if sign and sum(sign in c.signs for c in cells) == 1}


def _number(above: list[Cell], title: str) -> str:
    """The 3.4 of "Exercise 3.4 · Title", if the heading is the problem's own."""
    heading = next((cell.headings[-1] for cell in reversed(above) if cell.headings), "")
    found = _NUMBER.search(heading.partition("·")[0].replace(title, ""))
    return found[0] if found and ("·" in heading or title in heading) else ""


def _revisit(above: list[Cell]) -> str:
    """The lesson that the question links to, or else the title and section that it stands under."""
    start = max((i for i, cell in enumerate(above) if cell.headings), default=0)
    prose = "\n".join(cell.unfolded for cell in above[start:])
    if links := re.findall(r"\[([^\]\n]+)\]\([^)\n]*\.ipynb[^)\n]*\)", prose):
        return "; ".join(dict.fromkeys(links))
    headings = [heading for cell in above for heading in cell.headings]
    sections = [heading[3:] for heading in headings if heading.startswith("## ")]
    return f"{headings[0].lstrip('# ')} › {sections[-1]}" if sections else ""
