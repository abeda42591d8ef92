"""Turn an attempt into the steps that produce its answer."""

import ast
from itertools import takewhile

from softmax_course.checker.kinds import Code
from softmax_course.marking import _names
from softmax_course.marking._assignment import Assignment, step
from softmax_course.marking._attempts import Attempt, Reading
from softmax_course.marking._job import Task
from softmax_course.marking._needs import Needs
from softmax_course.marking._statements import Statement, bound_by


class Planner:
    def __init__(self, reading: Reading, assignment: Assignment) -> None:
        self._reading = reading
        self._given = reading.given | set(assignment.spare)
        self._answers = {s for attempt in reading.found for s in attempt.statements}
        # A function that calls another answer gets the attempt that counts, wherever it stands.
        self._outdated = {
            attempt.binding
            for attempts in reading.attempts.values()
            for attempt in attempts[1:]
            if attempt.binding
            and attempt.binding.is_function
            and attempt.binding not in self._given
            if attempt.expression == attempts[0].expression
        } - {attempts[0].binding for attempts in reading.attempts.values() if attempts}
        filled = bound_by(s for s in reading.row if not s.is_blank)
        self._outdated |= {s for s in reading.row if s.is_blank and s.binds & filled}
        self._row = reading.row + assignment.spare
        self._needs = Needs(self._row)

    def task(self, attempt: Attempt) -> Task:
        place, binding = self._reading.place, attempt.binding
        own = [] if binding in self._given else self._own(attempt)
        last = max([*attempt.statements, *own], key=place.__getitem__)

        def is_left_out(s: Statement) -> bool:
            rebinds = binding and attempt.expression in s.binds and place.get(s, 0) > place[binding]
            return s is not binding and bool((rebinds and s not in own) or s in self._outdated)

        row = [s for s in self._row if s is last or not is_left_out(s)]
        tree = ast.parse(attempt.expression)
        needed = self._needs.of(_names.mentioned(tree), row, row.index(last) + 1, own)
        steps = {s: step(s, s in self._given) for s in needed}
        written = [tree, *(s.node for s in needed if s not in self._given)]
        secret = "reference" if isinstance(attempt.problem.exercise, Code) else "right"
        return Task(
            attempt.problem.declaration,
            tuple(steps[s] for s in needed),
            attempt.expression,
            own={steps[s] for s in own if s in steps},
            vital={steps[s] for s in own if s in steps and _is_vital(s, binding, place)},
            own_version=attempt.problem.own_version,
            peeks=any(getattr(n, "attr", "") == secret for node in written for n in ast.walk(node)),
        )

    def _own(self, attempt: Attempt) -> list[Statement]:
        """The answer's cell up to its check. If cells were merged, only this answer's part."""
        row = self._reading.row
        found: list[Statement] = []
        for anchor in attempt.statements:

            def belongs(s: Statement, anchor: Statement = anchor) -> bool:
                return s.cell is anchor.cell and not s.checks and s not in self._answers

            at = self._reading.place[anchor]
            found += takewhile(belongs, reversed(row[:at]))
            if not anchor.checks:
                found += [anchor, *takewhile(belongs, row[at + 1 :])]
        idle = {s for s in found if s in self._given or s.is_import or _names.only_draws(s.node)}
        return [s for s in dict.fromkeys(found) if s not in idle]


def _is_vital(statement: Statement, binding: Statement | None, place: dict[Statement, int]) -> bool:
    """Jupyter would never have reached the answer if this failed."""
    return bool(statement.error) or binding is None or place[statement] <= place[binding]
