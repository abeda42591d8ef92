"""What was set: the problems of a lesson, a problem set or a teacher's notebook."""

import ast
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from softmax_course.checker import course
from softmax_course.checker.kinds import Code, Exercise
from softmax_course.checker.trials import right_results
from softmax_course.language import LANGUAGES, catalogue, set_language, tr
from softmax_course.marking import _declarations, _files, _notebook, _outline, _written
from softmax_course.marking._declarations import Asked
from softmax_course.marking._notebook import Cell
from softmax_course.marking._outline import sign
from softmax_course.marking._statements import Statement
from softmax_course.notebooks import cells as stored
from softmax_course.notebooks import colab
from softmax_course.shipped import NOTEBOOKS

_COLUMNS = {"student", "total", "note"}


@dataclass(frozen=True, eq=False)
class Problem:
    exercise: Exercise
    name: str
    number: str
    question: str
    revisit: str
    keys: set[str]  # what a check may call it
    variable: str  # that holds the answer
    is_shared: bool  # as `answer` is, which holds the answers to several problems in turn
    cell_id: str
    blank: str  # its cell as it was handed out, if that is known
    signs: set[str]  # the lines of prose that announce it
    own_version: str  # the lesson's function for it

    @property
    def label(self) -> str:
        return f"{self.number} · {tr(self.exercise.title)}"

    def __getstate__(self) -> dict[str, object]:
        """An exercise cannot be pickled. In another process, `Assignment.declared` makes it."""
        return vars(self) | {"exercise": None}


@dataclass(frozen=True, eq=False)
class Assignment:
    title: str
    problems: list[Problem]
    written: list[_written.Question]
    cells: list[Cell]
    handed_out: list[Cell]  # of every edition, and of its copy for Colab
    printed: set[str]  # their text
    given: dict[str, str]  # the syntax tree of each statement that is no answer, and its cell's id
    imports: list[str]
    path: Path
    is_shipped: bool

    def declared(self) -> "Assignment":
        row = [] if self.is_shipped else _declarations.row_of(self.cells)
        own = {c.exercise.name: c.exercise for c in _declarations.asked(row, self.path.parent)}
        made = [replace(p, exercise=(course.by_name() | own)[p.name]) for p in self.problems]
        return replace(self, problems=made)

    def homes(self, cells: Sequence[Cell]) -> dict[int, list[Problem]]:
        """The problems that each cell belongs to: by its checks, its id, or the heading above."""
        ours = {sign(line) for cell in self.handed_out for line in cell.headings}
        found, under = {}, list[Problem]()
        for cell in cells:
            for line in [] if cell.is_code else map(sign, [cell.first_line, *cell.headings]):
                if (announced := [p for p in self.problems if line in p.signs]) or line in ours:
                    under = announced
            checked = [p for p in self.problems if p.keys & cell.as_code.checks]
            by_id = [p for p in self.problems if cell.id and cell.id == p.cell_id]
            found[cell.number] = checked or by_id or under
        return found

    def changed(self, cells: Sequence[Cell]) -> list[Cell]:
        """Those that a student wrote or edited."""
        ours = {"own-version", "stand-in"}  # the second is the `check` of a copy from --hand-out
        return [c for c in cells if c.unfolded not in self.printed and not c.tags & ours]


def shipped(language: str = "en") -> dict[str, Path]:
    folder = NOTEBOOKS / ("" if language == "en" else language)
    lessons = {path.name[:2]: path for path in sorted(folder.glob("[0-9][0-9]_*.ipynb"))}
    return lessons | {path.stem: path for path in sorted(folder.glob("homework/*.ipynb"))}


def load(name: str, language: str) -> Assignment:
    """`name` is a lesson's number, a problem set's name, or the path of a notebook."""
    key = name.lower().zfill(2)
    if is_shipped := key in shipped():
        others = [other for other in LANGUAGES if other != language]
        paths = [shipped(each)[key] for each in (language, *others) if key in shipped(each)]
    elif (path := Path(name).expanduser()).is_file() and path.suffix.lower() != ".zip":
        paths = [path.resolve()]
    else:
        known = " ".join(shipped())
        raise ValueError(
            f"there is no assignment {name}. Give a notebook's path, or one of {known}."
        )
    try:
        return _from_notebooks(paths, is_shipped, language)
    except ValueError as error:
        raise ValueError(f"the assignment {name} cannot be used. {error}") from error


def _from_notebooks(paths: list[Path], is_shipped: bool, language: str) -> Assignment:
    contents = [_files.on_disk(path).read() for path in paths]
    read = [[replace(cell, saved={}) for cell in _notebook.read(each)] for each in contents]
    # After a teacher's edit, the other edition may no longer match cell for cell.
    editions = [e for e in read if [c.id for c in e] == [c.id for c in read[0]]]
    row = _declarations.row_of(editions[0])
    os.environ["MPLBACKEND"] = "agg"  # or the teacher's code could open a window, and wait
    asked = _distinct(_declarations.asked(row, paths[0].parent))
    set_language(language)  # their code may have chosen another
    written = _written.questions(editions)
    if not asked and not written:
        raise ValueError("It needs a line check(exercise, answer) for each problem, and has none.")

    title = next((h.lstrip("# ") for cell in editions[0] for h in cell.headings), paths[0].stem)
    problems = [_problem(place, asked, row, editions, title) for place in range(len(asked))]
    variables, answer_cells = {c.variable for c in asked}, {c.binding.cell for c in asked}
    given = [s for s in row if s.cell not in answer_cells and not s.binds & variables]
    # In a teacher's notebook, an answer may be the solution.
    solved = set() if is_shipped else {s.cell.unfolded for s in set(row) - set(given)}
    cells = [*chain(*read), *(cell for each in contents for cell in _for_colab(each))]
    handed_out = [cell for cell in cells if not cell.is_code or cell.unfolded not in solved]
    return Assignment(
        title,
        problems if is_shipped else [replace(problem, blank="") for problem in problems],
        written,
        editions[0],
        handed_out,
        printed={cell.unfolded for cell in handed_out} | {""},
        given={ast.dump(statement.node): statement.cell.id for statement in given},
        imports=[ast.unparse(statement.node) for statement in row if statement.is_import],
        path=paths[0],
        is_shipped=is_shipped,
    )


def _for_colab(content: bytes) -> Iterator[Cell]:
    for language in LANGUAGES:
        colab.adapt(notebook := stored.parse(content), "", language)
        yield from (replace(cell, saved={}) for cell in _notebook.cells_of(notebook))


def _problem(
    place: int, asked: list[Asked], row: list[Statement], editions: list[list[Cell]], title: str
) -> Problem:
    exercise, start, key, variable, binding = asked[place]
    above = editions[0][: binding.cell.number - 1]
    last = asked[place - 1].binding.cell.number if place else 0
    signs = {line for cells in editions for line in _outline.signs(cells, last, len(above))}
    end = asked[place + 1].place if place + 1 < len(asked) else len(row)
    return Problem(
        exercise,
        exercise.name,
        _outline.number(above, tr(exercise.title)) or str(place + 1),
        _outline.question(above),
        _outline.revisit(above, title),
        keys={exercise.name, key} if sum(c.key == key for c in asked) == 1 else {exercise.name},
        variable=variable,
        is_shared=any(c.variable == variable and c.binding is not binding for c in asked),
        cell_id=binding.cell.id,
        blank=binding.cell.unfolded,
        signs=signs | {catalogue(each).get(exercise.title, exercise.title) for each in LANGUAGES},
        own_version=_own_version(row[start:end]),
    )


def _distinct(checks: list[Asked]) -> list[Asked]:
    """Each exercise once, with the check that shows where its answer goes."""
    found: dict[str, Asked] = {}
    for check in checks:
        exercise = check.exercise
        if isinstance(exercise, Code):
            right_results(exercise)  # a fault here is the teacher's, and must cost no marks
        first = found.setdefault(exercise.name, check)
        if exercise.name in _COLUMNS or first.exercise.title != exercise.title:
            raise ValueError(f"marks.csv would have two columns {exercise.name!r}. Rename one.")
        if check.variable and not first.variable:
            found[exercise.name] = check
    return list(found.values())


def _own_version(after: list[Statement]) -> str:
    own = [s for s in after if "own-version" in s.cell.tags]
    nodes = [s.node for s in own if s.cell is own[0].cell]
    return next((node.name for node in reversed(nodes) if isinstance(node, ast.FunctionDef)), "")
