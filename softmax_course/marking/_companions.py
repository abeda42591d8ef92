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
    """Those that the assignment names. A module that declares exercises holds their solutions."""
    home = assignment.path.parent
    spare = {path.name for path in but if path.parent == home}
    near = () if assignment.is_shipped else _files.on_disk(home).children()
    code = "\n".join(cell.source for cell in assignment.cells if cell.is_code)
    found = named((entry for entry in near if entry.name not in spare), code)
    public = [entry for entry in found if not re.search(r"\b(Code|Question)\(", _python(entry))]
    return named(public, code)  # and so nothing that only such a module names


def named(neighbours: Iterable[Entry], code: str) -> list[Entry]:
    """Each file or folder that `code` names, or that a module so named names."""
    waiting = [entry for entry in neighbours if not entry.name.lower().endswith((".ipynb", ".zip"))]
    found, words = [], _words(code)
    while entry := next((entry for entry in waiting if entry.name in words), None):
        waiting.remove(entry)
        found.append(entry)
        words |= _words(_python(entry))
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


def _python(entry: Entry) -> str:
    """The text of a module, or of those in a folder."""
    with suppress(Unreadable):
        ways = [way for way, error in _files.walk(entry) if not error]
        modules = [way[-1] for way in ways if way[-1].name.endswith(".py")][:100]
        return b"\n".join(file.head(MEGABYTE // 10) for file in modules).decode(errors="replace")
    return ""


def _words(code: str) -> set[str]:
    """The parts of its strings' paths, and the names in its imports."""
    imports = (line for line in code.split("\n") if "import" in line)
    modules = {word for line in imports for word in re.findall(r"\w+", line)}
    return {*re.split(r"""["'/\\]""", code), *modules, *(f"{name}.py" for name in modules)}
