"""Run a student's notebook from the top, and keep each attempt that it makes at a problem."""

import ast
import builtins
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from traceback import format_exception
from typing import Any, NamedTuple

from softmax_course.checker.running import Stopped
from softmax_course.checker.values import describe
from softmax_course.checker.verdict import Feedback
from softmax_course.language import tr
from softmax_course.marking._assignment import Assignment, Problem
from softmax_course.marking._judging import Judge
from softmax_course.marking._notebook import FOLD, Cell
from softmax_course.marking._results import UNRUN, Answer
from softmax_course.notebooks.statements import UNPARSABLE, Names, Statement, statements

# Hears what starts next. It answers how that ended an earlier process, and then it is left out.
Begin = Callable[[str], str]


class Fault(NamedTuple):
    text: str  # a sentence, and then the evidence
    ends_cell: bool = True  # False if it might run on the student's own computer
    is_noted: bool = False  # the teacher hears of a stop or a refusal, even if it costs no mark


@dataclass(eq=False)
class Attempt:
    problem: Problem
    value: Any
    is_checked: bool  # or else a cell left it in the answer's name
    cell: Cell
    basis: list[Statement]  # those that made the names it uses, in the order in which they ran
    lacks: str  # why one of those names was not made, if one was not


class Session:
    def __init__(
        self, cells: list[Cell], assignment: Assignment, names: Names, lent: list[str], begin: Begin
    ) -> None:
        self.cells, self.assignment, self.names, self.begin = cells, assignment, names, begin
        self.homes, self.judge = assignment.homes(cells), Judge(self._check, lent)
        self.judged = cache(self.judge_now)  # the first verdict on an attempt stands
        self.faults: dict[Cell, Fault] = {}
        self.repeated: set[int] = set()  # the cells that ran again
        self.attempts: dict[Problem, list[Attempt]] = {p: [] for p in self.assignment.problems}
        self._made: dict[str, Statement] = {}  # in the order in which they ran
        history = Fault(tr("Marking keeps no earlier outputs, so it has no _ and no Out."))
        self._lost = dict.fromkeys(["_", "Out"], history)  # each name that was not made, and why
        self._waiting: dict[Cell, set[str]] = {}  # for one of these names
        self.names |= {"check": self._check, "__caught__": self._caught}

    def run(self, cells: Iterable[Cell]) -> None:
        """A cell that lacked a name runs again as soon as a later one has defined it."""
        for cell in cells:
            self._run(cell)
            while ready := [c for c, names in self._waiting.items() if names & self.names.keys()]:
                del self._waiting[ready[0]]
                self.repeated.add(ready[0].number)
                self._run(ready[0])

    def judge_now(self, attempt: Attempt) -> Answer:
        if cause := self.begin(f"check {attempt.problem.name} {attempt.cell.number}"):
            return Answer.wrong(UNRUN, cause)
        if (found := self.judge(attempt.problem, attempt.value)).status != "wrong":
            return Answer(found.status)  # the reason why it is right would give it away
        if self.assignment.is_shipped and attempt.cell.unfolded == attempt.problem.cell.unfolded:
            return Answer()  # faulty code, which was left as it was handed out
        return Answer.wrong(found.mistake, found.message)

    def is_about(self, cell: Cell, problem: Problem) -> bool:
        """Does its text check this problem, or define the answer?"""
        defines = problem.variable in cell.defines and self._may_answer(cell.number, problem)
        return defines or bool(problem.keys & cell.checks)

    def _may_answer(self, cell: int, problem: Problem) -> bool:
        return not problem.is_shared or problem.name in self.homes[cell]

    def _run(self, cell: Cell) -> None:
        self.faults.pop(cell, None)
        if cause := self.begin(f"cell {cell.number}"):
            return self._fail(cell, Fault(cause, is_noted=True), "", cell.defines)
        try:
            row = self._statements(cell)
            binds = [statement.binds for statement in row]
        except UNPARSABLE as error:
            text = f"{tr('Python cannot read this code.')}\n{describe(error)}"
            return self._fail(cell, Fault(text), getattr(error, "text", None) or "", cell.defines)
        if row and row[0].python.startswith("get_ipython().run_cell_magic("):
            text = tr("Marking does not run a cell under this magic.")
            return self._fail(cell, Fault(text, is_noted=True), cell.unfolded, cell.defines)
        for place, statement in enumerate(row):
            self._running = cell, statement
            try:
                statement.run(self.names)
            except BaseException as error:
                self.judge.restore()
                fault = self._fault(error)
                unmade = set().union(*binds[place:]) if fault.ends_cell else statement.binds
                self._fail(cell, fault, ast.unparse(statement.node), unmade)
                self._wait(cell, {error.name or ""} if isinstance(error, NameError) else set())
                if isinstance(error, Stopped | SystemExit):
                    return None
                if fault.ends_cell:
                    break
            else:
                for name in statement.binds:
                    self._lost.pop(name, None)
                    self._made.pop(name, None)
                    self._made[name] = statement
        for problem in self.assignment.problems if self.assignment.changed([cell]) else ():
            self._hold(cell, problem)
        with suppress(KeyError, AttributeError):  # Jupyter closes a cell's figures too
            sys.modules["matplotlib.pyplot"].close("all")

    def _statements(self, cell: Cell) -> list[Statement]:
        row = statements(cell.number, FOLD.sub("", cell.source))
        row = [replace(s, is_given=self._is_given(cell, s.node)) for s in row]
        for node in (node for s in row for node in ast.walk(s.node)):
            if isinstance(node, ast.ExceptHandler):
                node.body[:0] = ast.parse("__caught__()").body
        return row

    def _caught(self) -> None:
        """An `except` of the student's must not hide that this machine lacks or refuses a thing."""
        if isinstance(error := sys.exception(), ImportError | OSError):
            self._fail(self._running[0], self._fault(error), "", set())

    def _is_given(self, cell: Cell, node: ast.stmt) -> bool:
        """Was it handed out? A second copy of a lesson's function, typed in, is the student's."""
        origin = self.assignment.given.get(ast.dump(node))
        if not isinstance(node, ast.FunctionDef):
            return origin is not None
        opening = f"def {node.name}("
        if origin is None:  # it may be the lesson's own version, touched up
            twins = [c for c in self.assignment.cells if opening in c.source]
            return any("own-version" in twin.tags & cell.tags for twin in twins)
        is_alone = sum(other.is_code and opening in other.source for other in self.cells) == 1
        return is_alone or bool(origin and origin == cell.id) or not self.assignment.changed([cell])

    def _fault(self, error: BaseException) -> Fault:
        if isinstance(error, NameError) and error.name in self._lost:
            return self._lost[error.name]
        if isinstance(error, Stopped | SystemExit):
            name = error if isinstance(error, Stopped) else "exit"
            return Fault(tr("The code calls {}(), which marking does not allow.").format(name))
        text = f"{tr('The code raised an error.')}\n{describe(error)}"
        is_refusal = "\nPermissionError" in "".join(format_exception(error))  # even if wrapped
        return Fault(text, not isinstance(error, ImportError | OSError), is_refusal)

    def _fail(self, cell: Cell, fault: Fault, code: str, unmade: set[str]) -> None:
        if fault not in self._lost.values():  # or it already names the cell where it began
            text, line = tr("Cell {}: {}").format(cell.number, fault.text), code.split("\n")[0]
            fault = fault._replace(text=f"{text}\n→ {line[:200]}" if line else text)
        self.faults.setdefault(cell, fault)
        self._lost |= dict.fromkeys(unmade, fault)

    def _wait(self, cell: Cell, names: set[str]) -> None:
        """The cell is to run again once any of these names that is missing now is defined."""
        shared = {problem.variable for problem in self.assignment.problems if problem.is_shared}
        self._waiting.setdefault(cell, set()).update(names - {*self.names, *dir(builtins), *shared})

    def _check(self, name: object, answer: object) -> Feedback:
        key = name if isinstance(name, str) else getattr(name, "name", None)
        problem = next((p for p in self.assignment.problems if p.name == key), None)
        cell, statement = self._running
        if problem is None or self._is_left_over(problem, statement):
            return Feedback("not attempted", None, "")
        if code := getattr(getattr(name, "reference", None), "__code__", None):
            self.judge.references.add(code)
        attempt = self._attempt(problem, answer, statement, is_checked=True)
        if (found := self.judged(attempt)).status == "wrong":
            self._wait(cell, {name for used in attempt.basis for name in used.reads})
        self.begin(f"cell {cell.number}")
        return Feedback(found.status, found.mistake, found.finding)

    def _is_left_over(self, problem: Problem, check: Statement) -> bool:
        """Does it check an `answer` of another problem's, and not one just made for this check?"""
        made = self._made.get(problem.variable) if problem.variable in check.reads else None
        if not made or not self.homes[made.cell] or self._may_answer(made.cell, problem):
            return False
        since = self.cells[made.cell - 1 : check.cell - 1]
        return not since or self.assignment.changed(since) != since or any(c.checks for c in since)

    def _hold(self, cell: Cell, problem: Problem) -> None:
        """Keep what the cell left in the answer's name, unless it has checked that."""
        made, value = self._made.get(problem.variable), self.names.get(problem.variable)
        is_new = not any(a.cell is cell and a.value is value for a in self.attempts[problem])
        if is_new and made and made.cell == cell.number and self._may_answer(made.cell, problem):
            self._attempt(problem, value, made, is_checked=False)

    def _attempt(self, problem: Problem, value: Any, last: Statement, is_checked: bool) -> Attempt:
        cell, used = self._running[0], list(last.reads)
        for name in used:  # it grows by the names from which those were made
            used += self._made[name].reads.difference(used) if name in self._made else ()
        basis = dict.fromkeys([*(s for name, s in self._made.items() if name in used), last])
        lacks = next((self._lost[name].text for name in used if name in self._lost), "")
        self.attempts[problem].append(Attempt(problem, value, is_checked, cell, list(basis), lacks))
        return self.attempts[problem][-1]
