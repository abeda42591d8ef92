"""Copy the files that a notebook needs from beside it into the folder where its code runs."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from softmax_course.marking import _files
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._files import MEGABYTE, Entry, Unreadable

MOST_BYTES = 200 * MEGABYTE


def teachers(assignment: Assignment, but: list[Path]) -> list[Entry]:
    home = assignment.path.parent
    spare = {path.name for path in but if path.parent == home}
    near = () if assignment.is_shipped else _files.on_disk(home).children()
    code = "\n".join(cell.source for cell in assignment.cells if cell.is_code)
    return named((entry for entry in near if entry.name not in spare), code)


def named(neighbours: Iterable[Entry], code: str) -> list[Entry]:
    """Each file or folder that `code` names, or that a module so named names."""
    waiting = [entry for entry in neighbours if not entry.name.lower().endswith((".ipynb", ".zip"))]
    found, words = [], _words(code)
    while entry := next((entry for entry in waiting if entry.name in words), None):
        waiting.remove(entry)
        found.append(entry)
        with suppress(Unreadable):
            for way, error in _files.walk(entry):
                if not error and way[-1].name.endswith(".py"):
                    words |= _words(way[-1].head(MEGABYTE // 10).decode(errors="replace"))
    return found


def copy(entries: Iterable[Entry], folder: Path) -> None:
    """Of two files with one name, the first is copied."""
    room = MOST_BYTES
    for way, error in (pair for entry in entries for pair in _files.walk(entry)):
        target = _files.at(folder, "/".join(part.name for part in way))
        is_inside = target.resolve().is_relative_to(folder)  # "C:" is a name in a zip
        with suppress(Unreadable, OSError):  # the code that opens it will say what is missing
            if not error and is_inside and way[-1].size <= room and not target.exists():
                room -= way[-1].size
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(way[-1].read())


def _words(code: str) -> set[str]:
    """The parts of its strings' paths, and the names in its imports."""
    imports = (line for line in code.split("\n") if "import" in line)
    modules = {word for line in imports for word in re.findall(r"\w+", line)}
    return {*re.split(r"""["'/\\]""", code), *modules, *(f"{name}.py" for name in modules)}
