"""softmax-mark against nbgrader's autograde, on 30 solved copies of hw1, in processor time."""

import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import connect
from tempfile import TemporaryDirectory

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from benchmarks.marking import mark, solved
from tools import lessons

_STUDENTS = 30


@contextmanager
def _timed(seconds: list[float]) -> Iterator[None]:
    before = sum(os.times()[2:4])  # of the processes that have ended
    yield
    seconds.append(sum(os.times()[2:4]) - before)


def _for_nbgrader(notebook: NotebookNode) -> NotebookNode:
    """Each answer becomes a solution cell, and its check a test cell that is worth a point."""
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if "exercise" in cell.metadata.get("tags", []):
            cell.source, _, check = cell.source.rpartition("\n")
            cells.append(test := new_code_cell(f"assert {check}.status == 'correct'"))
            usual = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
            cell.metadata.nbgrader = usual | {"grade_id": cell.id, "solution": True}
            test.metadata.nbgrader = usual | {"grade_id": test.id, "grade": True, "points": 1}
    notebook.cells = cells
    return notebook


def _autograde(folder: Path, seconds: list[float]) -> None:
    def nbgrader(*words: str) -> None:
        command = [sys.executable, "-m", "nbgrader", *words, "--CourseDirectory.course_id=course"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    notebook = _for_nbgrader(solved(lessons.read(lessons.named("hw1"))))
    for place in ["source", *(f"submitted/student{n}" for n in range(_STUDENTS))]:
        (folder / place / "hw1").mkdir(parents=True)
        lessons.write(notebook, folder / place / "hw1" / "hw1.ipynb")
    nbgrader("generate_assignment", "hw1")
    with _timed(seconds):
        nbgrader("autograde", "hw1")
    with closing(connect(folder / "gradebook.db")) as marks:
        (total,) = marks.execute("select sum(auto_score) from grade").fetchone()
    if total != _STUDENTS * len(lessons.tagged(notebook, "exercise")):
        raise RuntimeError("nbgrader did not give full marks, so the time means nothing.")


def main() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # as the marker gives its students
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    seconds: list[float] = []
    with TemporaryDirectory() as ours, TemporaryDirectory() as theirs:
        with _timed(seconds):
            mark("hw1", _STUDENTS, Path(ours))
        _autograde(Path(theirs), seconds)
    print("softmax-mark {:.1f} s   nbgrader {:.1f} s".format(*seconds), end="   ")
    print(f"{seconds[1] / seconds[0]:.1f} x")


if __name__ == "__main__":
    main()
