"""Find a student's attempts at each problem, by what the code and the headings say."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from softmax_course.checker import course
from softmax_course.checker.kinds import Question
from softmax_course.language import tr
from softmax_course.marking import _names
from softmax_course.marking._assignment import Assignment, Problem
from softmax_course.marking._files import Unreadable
from softmax_course.marking._given import given
from softmax_course.marking._notebook import Cell
from softmax_course.marking._signs import signs
from softmax_course.marking._statements import Check, Statement, bound_by, statements
from softmax_course.notebooks.cells import checks as checks_in

MOST_STATEMENTS = 3000

_DEFINES = ast.Assign | ast.AnnAssign | ast.FunctionDef | ast.ImportFrom | ast.Pass  # Pass: broken


@dataclass(frozen=True, eq=False)
class Attempt:
    problem: Problem
    expression: str
    binding: Statement | None
    check: Statement | None = None

    @property
    def statements(self) -> list[Statement]:
        return [statement for statement in (self.binding, self.check) if statement]


class Reading:
    """A handed-in notebook, read against the assignment. Nothing is run."""

    def __init__(self, cells: Sequence[Cell], assignment: Assignment) -> None:
        self._assignment = assignment
        printed = {c.source for edition in assignment.editions for c in edition if not c.is_code}
        self.row = statements(c for c in cells if c.is_code or _may_be_code(c, printed))
        if len(self.row) > MOST_STATEMENTS:
            raise Unreadable(tr("It has more than {} statements.").format(MOST_STATEMENTS))
        self.place = {statement: i for i, statement in enumerate(self.row)}
        self._keys = {key: p for p in assignment.problems for key in p.keys}
        self._checks: list[Check] = []
        self._foreign: list[Check] = []
        for check in _by_name(self.row, self._keys):
            (self._checks if check.key in self._keys else self._foreign).append(check)
        self._signs = signs(cells, assignment)
        self.given = given(self.row, {check.statement.cell for check in self._checks}, assignment)
        self.strays: list[Statement] = []  # answers that could belong to several problems

        self.found = [*self._checked_as_they_are(), *self._bound()]
        self._drop_foreign()
        self._match_by_order()
        self.found += self._renamed()
        self.attempts = {problem: self._in_order(problem) for problem in assignment.problems}

    def _in_order(self, problem: Problem) -> list[Attempt]:
        """The one that counts comes first.

        Neither a check of the lesson's own function nor code quoted in prose undoes an answer.
        A whole answer's cell that was turned to text, check and all, is still an attempt.
        """

        def rank(attempt: Attempt) -> tuple[bool, bool, int]:
            cell = attempt.statements[0].cell
            is_turned = "```" not in cell.source and checks_in(cell.source)
            is_live = cell.is_code or bool(is_turned)
            last = max(self.place[statement] for statement in attempt.statements)
            return attempt.binding not in self.given, is_live, last

        made = [a for a in self.found if a.problem is problem and not self._is_untouched(a)]
        return sorted(made, key=rank, reverse=True)

    def _is_untouched(self, attempt: Attempt) -> bool:
        binding, problem = attempt.binding, attempt.problem
        if binding is None:
            return attempt.expression == "..."
        if self._assignment.is_shipped and problem.binding:  # a teacher's may have its solution
            return binding.is_blank or binding.shape == problem.binding.shape
        return binding.is_blank

    def _checked_as_they_are(self) -> Iterator[Attempt]:
        """A check of an expression, or of a name whose definition cannot be read."""
        bound = bound_by(self.row)
        for check in self._checks:
            above = self.row[: self.place[check.statement]]
            cell = [s for s in above if s.cell is check.statement.cell]
            is_defined = any(check.variable in s.binds for s in cell)
            is_spoilt = not is_defined and any(s.error for s in cell)
            is_lost = check.variable not in bound and any(not s.checks for s in cell)
            if check.statement not in self.given and (not check.variable or is_spoilt or is_lost):
                expression = ast.unparse(check.answer)
                yield Attempt(self._keys[check.key], expression, None, check.statement)

    def _bound(self) -> Iterator[Attempt]:
        expected = {problem.variable for problem in self._assignment.problems}
        for name in sorted(filter(None, expected | {check.variable for check in self._checks})):
            bindings = [statement for statement in self.row if name in statement.binds]
            ends = [*(self.place[later] for later in bindings[1:]), len(self.row)]
            checks = [check for check in self._checks if check.variable == name]
            for binding, end in zip(bindings, ends, strict=False):
                after = [c for c in checks if self.place[binding] <= self.place[c.statement] < end]
                if binding is bindings[0] and name not in expected:  # the check may stand above it
                    after = [c for c in checks if self.place[c.statement] < end]
                for attempt in self._claims(name, binding, after, checks):
                    # What it holds or calls may have been changed, and then checked again.
                    again = [c.statement for c in after if c.key in attempt.problem.keys]
                    again = [statement for statement in again if statement not in self.given]
                    yield replace(attempt, check=again[-1]) if again else attempt

    def _claims(
        self, name: str, binding: Statement, after: list[Check], checks: list[Check]
    ) -> list[Attempt]:
        """Whose answer this is. `after` are the checks of this value, among the name's `checks`."""

        def by(found: list[Check]) -> list[Attempt]:
            last = {self._keys[check.key]: check for check in reversed(found)}
            checked = [Attempt(p, name, binding, c.statement) for p, c in last.items()]
            return checked + of([p for p in self._sharing(list(last)) if p not in last])

        def of(problems: Sequence[Problem]) -> list[Attempt]:
            return [Attempt(problem, name, binding) for problem in problems]

        after = [check for check in after if check.statement not in self.given]
        if beside := [check for check in after if check.statement.cell is binding.cell]:
            return by(beside)
        is_meant = isinstance(binding.node, _DEFINES) or checks_in(binding.text)  # in a loop
        if binding in self.given or not is_meant:
            is_callable = binding.is_function or binding.is_import
            return by(after[:1]) if is_callable or binding not in self.given else []
        expecting = [p for p in self._assignment.problems if p.variable == name]
        if not expecting and binding.is_function:
            expecting = list(dict.fromkeys(self._keys[check.key] for check in checks))
        sign = self._signs[binding.cell]
        near = [check for check in after if self._signs[check.statement.cell] is sign]
        by_id = [p for p in expecting if p.cell.id and p.cell.id == binding.cell.id]
        if len({problem.binding for problem in expecting}) == 1:
            return by(near) or of(expecting)
        under = [problem for problem in expecting if problem is sign.problem]
        if claims := of(self._sharing(by_id)) or by(near[:1]) or of(self._sharing(under)):
            return claims
        if expecting and not after:
            self.strays.append(binding)
        return by(after[:1])

    def _sharing(self, problems: list[Problem]) -> list[Problem]:
        """A teacher may check one answer against several exercises."""
        bindings = {problem.binding for problem in problems} - {None}
        return [p for p in self._assignment.problems if p in problems or p.binding in bindings]

    def _drop_foreign(self) -> None:
        """Leave out what is checked as the answer to some other exercise.

        A teacher's weaker check may have another name, so it stays if nothing else is there.
        """
        keys = {(check.statement.cell, check.variable): check.key for check in self._foreign}

        def key(binding: Statement) -> str | None:
            named = (keys.get((binding.cell, name)) for name in binding.binds)
            return None if binding.is_function else next(filter(None, named), None)

        others = {a: key(a.binding) for a in self.found if a.binding and not a.check}
        covered = {attempt.problem for attempt in self.found if not others.get(attempt)}
        known = course.by_name()
        self.strays = [binding for binding in self.strays if key(binding) not in known]
        self.found = [
            attempt
            for attempt in self.found
            if not (other := others.get(attempt))
            or not (other in known or attempt.problem in covered)
        ]

    def _match_by_order(self) -> None:
        """With no check and no heading, the answers on either side may leave one possibility."""
        problems = self._assignment.problems
        known = {self.place[a.statements[0]]: problems.index(a.problem) for a in self.found}

        def gap(stray: Statement) -> tuple[int, int, frozenset[str]]:
            before = [i for i in known if i < self.place[stray]]
            after = [i for i in known if i > self.place[stray]]
            low = known[max(before)] + 1 if before else 0
            return low, known[min(after)] if after else len(problems), frozenset(stray.binds)

        strays, self.strays = self.strays, []
        for (low, high, names), group in groupby(strays, gap):
            free = [p for p in problems[low:high] if problems.index(p) not in known.values()]
            bindings, free = list(group), [p for p in free if p.variable in names]
            if len(bindings) == len(free):
                pairs = zip(free, bindings, strict=True)
                self.found += [Attempt(p, p.variable, binding) for p, binding in pairs]
            else:
                self.strays += [binding for binding in bindings if not binding.is_blank]

    def _renamed(self) -> list[Attempt]:
        """A function under the problem's heading, which has another name and no check."""
        taken = bound_by(self._assignment.given) | {attempt.expression for attempt in self.found}
        found = []
        for problem in self._assignment.problems:
            is_question = isinstance(problem.exercise, Question)
            if is_question or any(attempt.problem is problem for attempt in self.found):
                continue
            functions = [s for s in self.row if s.is_function and not s.binds & taken and s.binds]
            under = [s for s in functions if self._signs[s.cell].problem is problem]
            for (name,) in [s.binds for s in under if s.cell is under[0].cell][-1:]:
                found += [Attempt(problem, name, s) for s in functions if name in s.binds]
        return found


def _by_name(row: Sequence[Statement], keys: Collection[str]) -> Iterator[Check]:
    """Every check. One whose variable tells nothing goes by the name in its declaration."""
    declared: dict[str, ast.expr] = {}
    for statement in row:
        for call in _names.declarations(statement.node) if statement.declares else ():
            if call.args:
                declared |= dict.fromkeys([*statement.binds, ast.unparse(call)], call.args[0])
        for check in statement.checks:
            is_known = check.key in keys or check.key not in declared
            yield check if is_known else replace(check, exercise=declared[check.key])


def _may_be_code(cell: Cell, printed: set[str]) -> bool:
    is_prose = cell.source in printed or "written-answer" in cell.tags
    return not is_prose and bool(re.search(r"[=(]|import ", cell.source))
