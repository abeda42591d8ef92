"""The process that chooses and runs one student's notebook. It asks the command for each file."""

import json
import os
import pickle
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from softmax_course.checker import course, running
from softmax_course.language import set_language, tr
from softmax_course.marking import _confinement, _deciding, _notebook, _written
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._declarations import namespace
from softmax_course.marking._files import Unreadable
from softmax_course.marking._notebook import Cell
from softmax_course.marking._results import Result, listed
from softmax_course.marking._session import Session

Ask = Callable[[str, Any], Any]
_BLANK = re.compile(r"(?m)(?:=|return) \.\.\.[ \t]*$")


def mark(folder: Path, ask: Ask) -> Result:
    assignment, files, seconds = ask("job", os.getpid())
    assignment.declare()
    running.limit(seconds)
    with namespace() as names:
        for line in assignment.imports:  # in case the student's first cell is gone, or broken
            with suppress(Exception):
                exec(line, names)
        set_language(assignment.language)
        place, result = _choose(files, assignment, ask)
        if not result.file:
            return result
        cells = _read(place, ask)
        written = _written.answers(cells, assignment)
        code = "\n".join(cell.source for cell in cells if cell.is_code)
        if "matplotlib" in code and not ask("step", "fonts"):
            __import__("matplotlib.font_manager")  # while it can still read its list of fonts
        lent = ask("neighbours", (place, code[:1_000_000]))
        sys.path.insert(0, str(folder))
        _confinement.confine(folder)
        session = Session(cells, assignment, names, lent, partial(ask, "step"))
        result.answers = _deciding.answers(session) | written
        session.judge.restore()
    noted = (" ".join(fault.text.split()) for fault in session.faults.values() if fault.is_noted)
    doubts = [answer.doubt for answer in result.answers.values()]
    result.concerns += [text for text in noted if text not in doubts][:20]
    if not any(answer.text or answer.evidence for answer in result.answers.values()):
        result.concerns.append(tr("Nothing in the notebook was answered."))
    return result


def _read(place: int, ask: Ask) -> list[Cell]:
    if isinstance(content := ask("step", f"file {place}") or ask("file", place), str):
        raise Unreadable(content)
    return _notebook.read(content)


def _choose(files: list[str], assignment: Assignment, ask: Ask) -> tuple[int, Result]:
    """`files` has the latest first. The first with an answer counts, or else the first blank."""
    found, result = defaultdict[str, list[int]](list), Result()
    for place, name in enumerate(files):
        try:
            kind = _kind(_read(place, ask), assignment)
            is_old = kind == "begun" and "/before-update-" in f"/{name}"  # an update kept it
            found["old" if is_old else kind].append(place)
        except Unreadable as error:
            result.concerns.append(tr("Could not read {}").format(f"{name}: {error}"))
    del result.concerns[5:]
    ours = found["begun"] or found["old"] or found["blank"][:1]
    result.file, *others = [files[place] for place in ours] or [""]
    if others:
        text = tr("Marked {}, which is the latest, and not {}.")
        result.concerns.append(text.format(result.file, listed(others)))
    elif ours and len(files) > 1:
        result.notes.append(tr("Marked {}, of {} notebooks.").format(result.file, len(files)))
    return min(ours, default=0), result


def _kind(cells: list[Cell], assignment: Assignment) -> str:
    keys = {key for problem in assignment.problems for key in problem.keys}
    checked = {name for cell in cells if cell.is_code for name in cell.checks}
    if checked & course.by_name().keys() and not checked & keys:
        return "other"  # another lesson, which may well have a my_softmax or an answer of its own
    own = assignment.changed(cells)
    attempts = [cell for cell in own if cell.checks & keys or cell.defines & assignment.variables]
    is_begun = any(len(_BLANK.findall(c.unfolded)) < max(len(c.checks), 1) for c in attempts)
    if is_begun or any(answer.text for answer in _written.answers(cells, assignment).values()):
        return "begun"
    return "blank" if attempts or any(assignment.homes(cells).values()) else "other"


def main(folder: Path) -> None:
    """Requests go out as JSON: the command unpickles nothing that a student's code could write."""
    replies, requests = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", buffering=1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)

    def ask(kind: str, detail: Any) -> Any:
        if kind == "neighbours":  # up to here an error was ours, and the command shows it
            os.dup2(nowhere, 2)
            os.environ["MPLCONFIGDIR"] = str(folder)
        requests.write(f"\n{json.dumps({'request': [kind, detail]}, default=vars)}\n")
        return pickle.load(replies)

    ask("done", mark(folder, ask))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
