"""softmax-mark on a class of solved copies of hw1: seconds, processor time and peak memory."""

import argparse
import csv
import os
import subprocess
import sys
import sysconfig
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil
from nbformat import NotebookNode

from softmax_course.marking._assignment import shipped
from tools import lessons

_SAMPLE_SECONDS = 0.1


def solved(notebook: NotebookNode) -> NotebookNode:
    """The notebook with each folded solution typed into its exercise."""
    blank = None
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "exercise" in tags:
            blank = cell
        elif "solution" in tags and blank:
            blank.source = lessons.snippets(cell.source)[0] + "\n" + blank.source.splitlines()[-1]
            blank = None
    return notebook


def mark(assignment: str, size: int, folder: Path) -> tuple[float, int, int]:
    """Seconds, and the most resident bytes seen in the command alone and with its workers."""
    copy = nbformat.writes(solved(lessons.read(shipped()[assignment])))
    (folder / "class").mkdir()
    for number in range(size):
        (folder / "class" / f"student{number}.ipynb").write_text(copy, encoding="utf-8")
    program = Path(sysconfig.get_path("scripts"), "softmax-mark")
    alone, together, start = 0, 0, time.perf_counter()
    words = [str(program), "class", "--assignment", assignment, "--out", "marked"]
    with psutil.Popen(words, cwd=folder, stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                sizes = [p.memory_info().rss for p in (command, *command.children())]
                alone, together = max(alone, sizes[0]), max(together, sum(sizes))
            time.sleep(_SAMPLE_SECONDS)
    seconds = time.perf_counter() - start

    with (folder / "marked" / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file)
    if len(rows) != size or any(set(row[1:-2]) != {"1"} for row in rows):
        raise RuntimeError("Not every solved copy got full marks, so the time means nothing.")
    return seconds, alone, together


def main(argv: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.marking", description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[30, 300], help="default: 30 300")
    parser.add_argument("--assignment", choices=shipped(), default="hw1")
    options = parser.parse_args(argv)
    print("students  seconds  each  processor seconds  command MB  with workers MB")
    for size in options.sizes:
        before = sum(os.times()[2:4])  # of the processes that have ended; 0 on Windows
        with TemporaryDirectory() as folder:
            seconds, alone, together = mark(options.assignment, size, Path(folder))
        times = f"{size:8}{seconds:9.1f}{seconds / size:6.2f}{sum(os.times()[2:4]) - before:19.1f}"
        print(f"{times}{alone / 1e6:12.0f}{together / 1e6:17.0f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
