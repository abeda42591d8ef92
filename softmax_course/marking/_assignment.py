"""What was set: the problems of a lesson, a problem set or a teacher's notebook."""

import ast
import marshal
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from softmax_course.checker.kinds import Code, Exercise
from softmax_course.checker.trials import right_results
from softmax_course.language import LANGUAGES, tr
from softmax_course.marking import _files, _names, _notebook, _outline, _written
from softmax_course.marking._declarations import declared
from softmax_course.marking._job import Declaration, Step
from softmax_course.marking._needs import Needs
from softmax_course.marking._notebook import Cell
from softmax_course.marking._statements import Check, Statement, statements
from softmax_course.notebooks.cells import checks
from softmax_course.shipped import NOTEBOOKS

_COLUMNS = {"student", "total", "note"}


@dataclass(frozen=True, eq=False)
class Problem:
    exercise: Exercise
    declaration: Declaration
    keys: set[str]  # what a check may call it
    variable: str
    binding: Statement | None  # of the variable, in the notebook that was set
    cell: Cell
    own_version: str
    number: str
    question: str
    revisit: str

    @property
    def name(self) -> str:
        return self.exercise.name

    @property
    def label(self) -> str:
        return f"{self.number} · {tr(self.exercise.title)}"


@dataclass(frozen=True, eq=False)
class Assignment:
    title: str
    problems: list[Problem]
    written: list[_written.Question]
    editions: list[list[Cell]]
    given: list[Statement]  # the code that is not part of an answer
    spare: list[Statement]  # what may stand in for cells that a student deleted
    signposts: dict[str, Problem]  # a line of prose, and the problem under it
    path: Path
    is_shipped: bool


class _Asked(NamedTuple):
    check: Check
    exercise: Exercise
    declaration: Declaration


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
        return _from_notebooks(paths, is_shipped)
    except ValueError as error:
        raise ValueError(f"the assignment {name} cannot be used. {error}") from error


def step(statement: Statement, is_given: bool = False) -> Step:
    code, cell = statement.code, statement.cell.number
    filename, compiled = (code.co_filename, marshal.dumps(code)) if code else ("", b"")
    text, error = statement.text, statement.error
    return Step(filename, statement.python, cell, text, compiled, error, is_given)


def _from_notebooks(paths: list[Path], is_shipped: bool) -> Assignment:
    editions = [_notebook.read(_files.on_disk(path)) for path in paths]
    cells = editions[0]
    # After a teacher's edit, the other edition may no longer match cell for cell.
    editions = [e for e in editions if [c.id for c in e] == [c.id for c in cells]]
    row = statements((cell for cell in cells if cell.is_code), "assignment")
    if broken := next((s for s in row if s.error and checks(s.text)), None):
        raise ValueError(f"Cell {broken.cell.number} has a {broken.error}")
    asked = _asked(row, paths[0].parent)
    title = next((h.lstrip("# ") for cell in cells for h in cell.headings), paths[0].stem)

    problems = [_problem(asked, place, row, cells, title) for place in range(len(asked))]
    written = _written.questions(editions)
    if not problems and not written:
        raise ValueError("It needs a line check(exercise, answer) for each problem, and has none.")
    answer_cells = {p.cell for p in problems} | {s.cell for s in row if s.checks and not is_shipped}
    given = [statement for statement in row if statement.cell not in answer_cells]
    spare = given
    if not is_shipped:  # a teacher's notebook may have solutions anywhere, and may be private
        given = [s for s in given if not s.binds & {problem.variable for problem in problems}]
        spare = [statement for statement in row if statement.is_import]
    signposts = _signposts(editions, problems)
    return Assignment(
        title, problems, written, editions, given, spare, signposts, paths[0], is_shipped
    )


def _problem(
    asked: list[_Asked], place: int, row: list[Statement], cells: list[Cell], title: str
) -> Problem:
    check, exercise, declaration = asked[place]
    before = row[: row.index(check.statement)]
    binding = next((s for s in reversed(before) if check.variable in s.binds), None)
    cell = (binding or check.statement).cell
    end = row.index(asked[place + 1].check.statement) if place + 1 < len(asked) else len(row)
    above = cells[: cell.number - 1]
    keys = {exercise.name}
    if sum(check.key in (other.check.key, other.exercise.name) for other in asked) == 1:
        keys.add(check.key)
    return Problem(
        exercise,
        declaration,
        keys,
        check.variable or ("" if isinstance(exercise, Code) else "answer"),
        binding,
        cell,
        _own_version(row[len(before) : end]),
        _outline.number(above, tr(exercise.title)) or str(place + 1),
        _outline.question(above),
        _outline.revisit(above, title),
    )


def _asked(row: list[Statement], folder: Path) -> list[_Asked]:
    """Each exercise that the notebook checks, with the check that shows where its answer goes."""
    found: dict[str, _Asked] = {}
    needs = Needs(row)
    for place, statement in enumerate(row):
        for check in statement.checks:
            names = _names.mentioned(check.exercise)
            steps = tuple(map(step, needs.of(names, row, place))) if names else ()
            declaration = Declaration(ast.unparse(check.exercise), steps, folder if names else None)
            exercise = declared(declaration)
            if isinstance(exercise, Code):
                right_results(exercise)  # a fault here is the teacher's, and must cost no marks
            first, earlier, _ = found.setdefault(
                exercise.name, _Asked(check, exercise, declaration)
            )
            if exercise.name in _COLUMNS or earlier.title != exercise.title:
                raise ValueError(f"marks.csv would have two columns {exercise.name!r}. Rename one.")
            if check.variable and not first.variable:
                found[exercise.name] = _Asked(check, exercise, declaration)
    return list(found.values())


def _own_version(after: Sequence[Statement]) -> str:
    own = [s for s in after if "own-version" in s.cell.tags]
    names = [name for s in own if s.cell is own[0].cell and s.is_function for name in s.binds]
    return names[-1] if names else ""


def _signposts(editions: list[list[Cell]], problems: list[Problem]) -> dict[str, Problem]:
    openings = _outline.openings(editions, [problem.cell for problem in problems])
    found = {line: problems[place] for line, place in openings.items()}
    for problem in problems:  # another release may number it otherwise
        found |= dict.fromkeys(_outline.wordings(problem.exercise.title), problem)
    return found
