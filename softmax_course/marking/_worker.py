"""The process that chooses and runs one student's notebook. It asks the command for each file."""

import json
import os
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from softmax_course.checker import course, running
from softmax_course.language import set_language, tr
from softmax_course.marking import _confinement, _deciding, _notebook, _written
from softmax_course.marking._assignment import Assignment, sign
from softmax_course.marking._declarations import namespace
from softmax_course.marking._files import Unreadable
from softmax_course.marking._notebook import Cell
from softmax_course.marking._results import Result, listed
from softmax_course.marking._session import Session

_BLANK = re.compile(r"(?m)(?:=|return) \.\.\.[ \t]*$")


def mark(folder: Path, ask: Callable[[str, Any], Any]) -> Result:
    assignment, files, seconds = ask("job", os.getpid())
    assignment.declare()
    running.limit(seconds)

    @lru_cache(maxsize=1)
    def read(place: int) -> list[Cell]:
        if isinstance(content := ask("step", f"file {place}") or ask("file", place), str):
            raise Unreadable(content)
        return _notebook.read(content)

    with namespace() as names:
        for line in assignment.imports:  # in case the student's first cell is gone, or broken
            with suppress(Exception):
                exec(line, names)
        set_language(assignment.language)
        place, result = _choose(files, assignment, read)
        if place is None:
            return result
        cells = read(place)
        result.content = sha256("".join(cell.source for cell in cells).encode()).hexdigest()
        written = _written.answers(
            cells, assignment.written, assignment.handed_out, assignment.variables
        )
        code = "\n".join(cell.source for cell in cells if cell.is_code)
        if "matplotlib" in code and not ask("step", "fonts"):
            __import__("matplotlib.font_manager")  # while it can still read its list of fonts
        lent = ask("neighbours", (place, code[:1_000_000]))
        sys.path.insert(0, str(folder))
        _confinement.confine(folder)
        session = Session(cells, assignment, names, lent, partial(ask, "step"))
        result.answers = _deciding.answers(session) | written
        session.judge.restore()
    noted = [fault for fault in session.faults.values() if fault.is_noted]
    result.concerns += [" ".join(fault.text.split()) for fault in noted[:20]]
    if not any(
        a.status != "not attempted" or a.text or a.evidence for a in result.answers.values()
    ):
        result.concerns.append(tr("Nothing in the notebook was answered."))
    return result


def _choose(
    files: list[str], assignment: Assignment, read: Callable[[int], list[Cell]]
) -> tuple[int | None, Result]:
    """The first in which the student has answered, or else the first of this assignment."""
    found, faults = dict[str, list[int]](begun=[], blank=[], other=[]), []
    for place, name in enumerate(files):
        try:
            found[_kind(read(place), assignment)].append(place)
        except Unreadable as error:
            faults.append(tr("Could not read {}").format(f"{name}: {error}"))
    if not (ours := found["begun"] or found["blank"][:1]):
        text = tr("No notebook of this assignment was found among: {}").format(listed(files))
        return None, Result(concerns=[*faults[:5], text] if found["other"] else faults[:5])
    chosen, *others = (files[place] for place in ours)
    result = Result(chosen, concerns=faults[:5])
    if rivals := [name for name in others if _notebook.is_kept(name) == _notebook.is_kept(chosen)]:
        text = tr("Marked {}, which is the latest, and not {}.")
        result.concerns.append(text.format(chosen, listed(rivals)))
    elif others:
        text = tr("Marked {}, and not {}, which an update kept.")
        result.notes.append(text.format(chosen, listed(others)))
    elif len(files) > 1:
        text = tr("Marked {}. No other notebook has answers to this assignment.")
        result.notes.append(text.format(chosen))
    return ours[0], result


def _kind(cells: list[Cell], assignment: Assignment) -> str:
    keys = {key for problem in assignment.problems for key in problem.keys}
    checked = {name for cell in cells for name in cell.checks}
    # A heading such as "Problem 1" could be any assignment's.
    titles = {sign(line) for cell in cells for line in cell.headings if "·" in line}
    is_named = checked & keys or any(titles & problem.signs for problem in assignment.problems)
    if not is_named and checked & course.by_name().keys():
        return "other"  # another lesson, which may well have a my_softmax or an answer of its own
    own = [cell.as_code for cell in assignment.changed(cells)]
    attempts = [cell for cell in own if cell.checks & keys or cell.defines & assignment.variables]
    if any(len(_BLANK.findall(cell.source)) < max(len(cell.checks), 1) for cell in attempts):
        return "begun"
    written = _written.answers(
        cells, assignment.written, assignment.handed_out, assignment.variables
    )
    if any(answer.text for answer in written.values()):
        return "begun"
    return "blank" if is_named or attempts else "other"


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
