"""Run a student's notebook from the top, and keep each attempt that it makes at a problem."""

import ast
import builtins
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from softmax_course.checker.running import Stopped
from softmax_course.checker.values import describe
from softmax_course.checker.verdict import Feedback
from softmax_course.language import tr
from softmax_course.marking._assignment import Assignment, Problem
from softmax_course.marking._judging import Judge
from softmax_course.marking._notebook import Cell
from softmax_course.marking._results import UNRUN, Answer
from softmax_course.marking._statements import UNPARSABLE, Statement, statements

# Hears what starts next. It answers how that ended an earlier process, and then it is left out.
Begin = Callable[[str], str]

_NOT_JUDGED = Feedback("not attempted", None, "")


class Fault(NamedTuple):
    text: str  # a sentence, and then the evidence
    ends_cell: bool = True  # False if it might run on the student's own computer
    is_refusal: bool = False


@dataclass(eq=False)
class Attempt:
    problem: Problem
    value: Any
    is_checked: bool  # or else a cell left it in the answer's name
    cell: Cell
    basis: list[Statement]  # those that made the names it uses, in the order in which they ran
    lacks: str  # why one of those names was not made, if one was not
    answer: Answer | None = None  # once it has been judged


class Session:
    def __init__(
        self,
        cells: list[Cell],
        assignment: Assignment,
        judge: Judge,
        begin: Begin,
        names: dict[str, Any],
    ) -> None:
        self.cells, self.assignment, self.judge, self.begin = cells, assignment, judge, begin
        self.names, self.homes = names, assignment.homes(cells)
        self._attempts: dict[tuple[Problem, int, bool], Attempt] = {}  # by cell, and is_checked
        self.faults: dict[Cell, Fault] = {}
        self._made: dict[str, Statement] = {}  # in the order in which they ran
        self._lost: dict[str, Fault] = {}
        self._waiting: dict[Cell, set[str]] = {}  # for one of these names
        self._running: Statement | None = None
        names["check"] = self._check
        judge.take_over(self._check)

    def run(self, cells: Iterable[Cell]) -> None:
        """A cell that lacked a name runs again if a later one defines it."""
        for cell in cells:
            self._run(cell)
        for _ in self.cells:
            for cell in [c for c, missing in self._waiting.items() if missing & self.names.keys()]:
                del self._waiting[cell]
                self._run(cell)

    def attempts(self, problem: Problem) -> list[Attempt]:
        return [attempt for attempt in self._attempts.values() if attempt.problem is problem]

    def judged(self, attempt: Attempt) -> Answer:
        attempt.answer = attempt.answer or self._verdict(attempt)
        return attempt.answer

    def is_about(self, cell: Cell, problem: Problem) -> bool:
        """Does its text check this problem, or define the answer?"""
        is_meant = not problem.is_shared or problem in self.homes[cell.number]
        return bool(problem.keys & cell.checks) or (is_meant and problem.variable in cell.defines)

    def _run(self, cell: Cell) -> None:
        self.faults.pop(cell, None)
        if cause := self.begin(f"cell {cell.number}"):
            return self._fail(cell, Fault(cause), "", cell.defines)
        try:
            row = [replace(s, is_given=self._is_given(s)) for s in statements(cell)]
            binds = [statement.binds for statement in row]
        except UNPARSABLE as error:
            text = f"{tr('Python cannot read this code.')}\n{describe(error)}"
            return self._fail(cell, Fault(text), getattr(error, "text", None) or "", cell.defines)
        for place, statement in enumerate(row):
            self._running = statement
            try:
                exec(statement.code, self.names)
            except BaseException as error:
                self.judge.restore()
                fault = self._fault(error)
                unmade = set().union(*binds[place : None if fault.ends_cell else place + 1])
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
        if self.assignment.changed([cell]):
            self._hold(cell)
        with suppress(KeyError, AttributeError):  # Jupyter closes a cell's figures too
            sys.modules["matplotlib.pyplot"].close("all")
        return None

    def _is_given(self, statement: Statement) -> bool:
        """Where the lesson's function is still in its place, the same words are the student's."""
        cell, origin = statement.cell, self.assignment.given.get(ast.dump(statement.node))
        if not isinstance(statement.node, ast.FunctionDef):
            return origin is not None
        opening = f"def {statement.node.name}("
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
        is_ours = isinstance(error, ImportError | OSError)
        return Fault(text, ends_cell=not is_ours, is_refusal=isinstance(error, PermissionError))

    def _fail(self, cell: Cell, fault: Fault, code: str, unmade: set[str]) -> None:
        if fault not in self._lost.values():  # or it already names the cell where it began
            text, line = tr("Cell {}: {}").format(cell.number, fault.text), code.split("\n")[0]
            fault = fault._replace(text=f"{text}\n→ {line[:200]}" if line else text)
        self.faults.setdefault(cell, fault)
        self._lost |= dict.fromkeys(unmade, fault)

    def _wait(self, cell: Cell, names: set[str]) -> None:
        shared = {problem.variable for problem in self.assignment.problems if problem.is_shared}
        self._waiting.setdefault(cell, set()).update(names - {*self.names, *dir(builtins), *shared})

    def _check(self, name: object, answer: object) -> Feedback:
        key = name if isinstance(name, str) else getattr(name, "name", None)
        problem = next((p for p in self.assignment.problems if p.name == key), None)
        if problem is None or (statement := self._running) is None:
            return _NOT_JUDGED
        made = self._made.get(problem.variable) if problem.variable in statement.reads else None
        owners = self.homes[made.cell.number] if made and problem.is_shared else []
        if owners and problem not in owners:
            return _NOT_JUDGED  # it is left over from another problem
        if code := getattr(getattr(name, "reference", None), "__code__", None):
            self.judge.references.add(code)
        attempt = self._attempt(problem, answer, statement, is_checked=True)
        found = self.judged(attempt)
        if found.status == "wrong":
            self._wait(statement.cell, {name for used in attempt.basis for name in used.reads})
        self.begin(f"cell {statement.cell.number}")
        return Feedback(found.status, found.mistake, found.message)

    def _verdict(self, attempt: Attempt) -> Answer:
        if cause := self.begin(f"check {attempt.problem.name} {attempt.cell.number}"):
            return Answer("wrong", UNRUN, cause)
        found = self.judge(attempt.problem, attempt.value)
        if found.status != "wrong":
            return Answer(found.status)  # the reason why an answer is right would give it away
        is_untouched = attempt.cell.unfolded == attempt.problem.blank
        return Answer() if is_untouched else Answer("wrong", found.mistake, found.message)

    def _hold(self, cell: Cell) -> None:
        for problem in self.assignment.problems:
            made, value = self._made.get(problem.variable), self.names.get(problem.variable)
            checked = self._attempts.get((problem, cell.number, True))
            is_meant = not problem.is_shared or problem in self.homes[cell.number]
            if made and made.cell is cell and is_meant and not (checked and checked.value is value):
                self._attempt(problem, value, made, is_checked=False)

    def _attempt(self, problem: Problem, value: Any, last: Statement, is_checked: bool) -> Attempt:
        used = list(last.reads)
        for name in used:
            used += self._made[name].reads.difference(used) if name in self._made else ()
        basis = dict.fromkeys([*(s for name, s in self._made.items() if name in used), last])
        lacks = next((self._lost[name].text for name in used if name in self._lost), "")
        attempt = Attempt(problem, value, is_checked, last.cell, list(basis), lacks)
        self._attempts[problem, last.cell.number, is_checked] = attempt
        return attempt
