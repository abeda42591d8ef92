"""What passes between the command and the process that runs one student's code."""

import marshal
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from softmax_course.marking._results import Status


@dataclass(frozen=True)
class Step:
    """One statement to run."""

    filename: str
    python: str  # its whole cell, for tracebacks
    cell: int
    text: str
    compiled: bytes = field(compare=False)  # empty if it has a syntax error
    error: str = ""
    is_given: bool = False  # by the course or the teacher

    def run(self, names: dict[str, object]) -> None:
        exec(marshal.loads(self.compiled), names)


@dataclass(frozen=True)
class Declaration:
    """How to make one of the assignment's exercises, in any process."""

    expression: str
    steps: tuple[Step, ...] = ()
    folder: Path | None = None


@dataclass(frozen=True)
class Task:
    """One attempt at one problem."""

    declaration: Declaration
    steps: tuple[Step, ...]
    expression: str  # gives the answer, after the steps
    own: Collection[Step]  # those of the answer's cell
    vital: Collection[Step]  # those of them that lead up to the answer
    own_version: str = ""  # the lesson's function for this exercise
    peeks: bool = False  # it reads the answer from an exercise's declaration


@dataclass(frozen=True)
class Job:
    tasks: dict[str, list[Task]]  # by problem, the attempt that counts first
    stopped: dict[Step, str]  # what has already cost a process its life, and how
    given_files: frozenset[str]
    language: str
    seconds: float


@dataclass(frozen=True)
class Verdict:
    status: Status
    mistake: str | None = None
    message: str = ""
    attempt: int = 0  # which of the problem's tasks
