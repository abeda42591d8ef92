"""A learner's copy of a lesson, in which no answer shows before it is asked for."""

import os
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from softmax_course.checker import progress
from softmax_course.language import LANGUAGES
from softmax_course.notebooks import cells, handout
from softmax_course.notebooks import colab as _colab
from softmax_course.notebooks import stamp as _stamp
from softmax_course.notebooks.cells import Notebook, tags

HOMEWORK = "homework"
_ANSWER_FOLDS = {"solution", "seen"}


class DamagedLesson(Exception):
    """One of the course's own notebooks cannot be read, as after a conflict in git."""


def fresh(lesson: Path, solutions: bool, colab: str = "") -> tuple[Notebook, _stamp.Stamp]:
    """A new copy of a lesson or a problem set, and the stamp that it bears.

    With `colab`, it is a copy for Colab, which installs the course from there.
    """
    try:
        notebook = cells.parse(lesson.read_bytes())
    except ValueError as error:
        raise DamagedLesson(lesson) from error
    cells.give_ids(notebook["cells"])
    notebook["nbformat_minor"] = max(notebook.get("nbformat_minor", 0), 5)  # the first with ids
    if not solutions:
        notebook["cells"] = [cell for cell in notebook["cells"] if not tags(cell) & _ANSWER_FOLDS]
    for cell in filter(cells.is_code, notebook["cells"]):
        if "own-version" in tags(cell):
            cell["metadata"]["jupyter"] = {"source_hidden": True}
            cell["source"] = cell["source"] if solutions else handout.encoded(cell["source"])
        # A scoreboard that we ran knows nothing of this learner.
        if "reveals" in tags(cell) or cell["source"].startswith("scoreboard("):
            cell.update(outputs=[], execution_count=None)
    # A teacher's save adds Python's version, which left_off_at would take for the learner's.
    notebook["metadata"].get("language_info", {}).pop("version", None)
    folders = takewhile({HOMEWORK, *LANGUAGES}.__contains__, reversed(lesson.parent.parts))
    name = "/".join(reversed([lesson.name, *folders]))
    if colab:
        _colab.adapt(notebook, colab, language_of(name))
    stamp = _stamp.Stamp.of(notebook["cells"], name, solutions, colab)
    notebook["metadata"][_stamp.KEY] = stamp.to_json()
    return notebook, stamp


def language_of(name: str) -> str:
    """The edition that a notebook such as zh/homework/hw1.ipynb belongs to."""
    return folder if (folder := name.partition("/")[0]) in LANGUAGES else "en"


def has_solutions(copy: Path) -> bool:
    return any(tags(cell) & _ANSWER_FOLDS for cell in _read(copy)["cells"])


def shared_source(copies: list[Path]) -> str:
    """Where the course comes from, if all of these that exist are copies for Colab and agree."""
    sources = set()
    for copy in filter(os.path.isfile, copies):
        with suppress(_stamp.LaterFormat):
            stamp = _stamp.Stamp.from_json(_read(copy)["metadata"].get(_stamp.KEY))
            sources.add(stamp.colab if stamp else "")
    return sources.pop() if len(sources) == 1 else ""


def left_off_at(copies: list[Path]) -> Path:
    """The lesson that was worked on last, or else the first."""

    def is_begun(copy: Path) -> bool:
        # Saving in JupyterLab adds Python's version, which we leave out.
        was_saved = "version" in _read(copy)["metadata"].get("language_info", {})
        return was_saved or bool(set(progress.states(copy).values()) - {"not attempted"})

    return max(filter(is_begun, copies), key=progress.last_touched, default=copies[0])


def _read(copy: Path) -> Notebook:
    """A reader's file may be damaged. It is theirs, and must not stop the command."""
    with suppress(OSError, ValueError):
        return cells.parse(copy.read_bytes())
    return {"cells": [], "metadata": {}}
