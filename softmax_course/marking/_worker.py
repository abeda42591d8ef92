"""The process that reads and runs one student's notebook. It asks the command for each file."""

import json
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from softmax_course.checker import running
from softmax_course.language import set_language
from softmax_course.marking import _choice, _confinement, _deciding
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._judging import Judge
from softmax_course.marking._results import Note
from softmax_course.marking._session import Session
from softmax_course.marking._statements import namespace

Ask = Callable[[str, Any], Any]


@dataclass(frozen=True)
class Job:
    assignment: Assignment
    files: list[str]  # the student's notebooks, the latest first
    stopped: dict[str, str]  # each step that has ended an earlier process, and how
    language: str
    seconds: float
    private: tuple[Path, ...]


def mark(folder: Path, ask: Ask) -> dict[str, Any]:
    """What it found, as JSON: the command unpickles nothing that a student's code could write."""
    job: Job = ask("job", os.getpid())
    assignment = job.assignment.declared()
    running.limit(job.seconds)

    def begin(step: str) -> str:
        return job.stopped.get(step) or ask("step", step) or ""

    def read(place: int) -> bytes | str:
        return begin(f"file {place}") or ask("file", place)

    with namespace() as names:
        for line in assignment.imports:  # in case the student's first cell is gone, or broken
            with suppress(Exception):
                exec(line, names)
        set_language(job.language)
        chosen, notes = _choice.choose(job.files, assignment, read)
        if chosen is None:
            return {"notes": list(map(asdict, notes))}
        code = "\n".join(cell.source for cell in chosen.cells if cell.is_code)
        if "matplotlib" in code and not begin("fonts"):
            __import__("matplotlib.font_manager")  # while it can still read its list of fonts
        judge = Judge(ask("neighbours", (chosen.place, code[:1_000_000])))
        sys.path.insert(0, str(folder))
        _confinement.confine(folder, job.private)
        session = Session(chosen.cells, assignment, judge, begin, names)
        answers = _deciding.answers(session)
        judge.restore()
    for cell, fault in session.faults.items():
        if fault.is_refusal or f"cell {cell.number}" in job.stopped:
            notes.append(Note(" ".join(fault.text.split())))
    return {
        "place": chosen.place,
        "notes": list(map(asdict, notes[:20])),
        "written": chosen.written,
        "answers": {name: asdict(answer) for name, answer in answers.items()},
    }


def main(folder: Path) -> None:
    replies, requests = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", buffering=1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)

    def ask(kind: str, detail: Any) -> Any:
        if kind == "neighbours":  # up to here an error was ours, and the command shows it
            os.dup2(nowhere, 2)
            os.environ["MPLCONFIGDIR"] = str(folder)
        requests.write(f"\n{json.dumps({'request': [kind, detail]})}\n")
        return pickle.load(replies)

    ask("done", mark(folder, ask))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
