"""Write into the output folder, replacing only what an earlier run wrote and nobody has changed."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from softmax_course.marking import _files
from softmax_course.notebooks.files import draft_of, sweep

RECORD = ".softmax-mark"  # a line for each file that was written: {"version": 1, "sha256": ...}
STUDENTS, MARKS = "students", "marks.csv"
_VERSION = 1


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._ours = _recorded(path / RECORD) if (path / RECORD).is_file() else set()

    def claim(self, sheets: Iterable[str]) -> None:
        """Fail now, and not after the marking, if it is read-only or Excel holds a sheet."""
        (self.path / STUDENTS).mkdir(parents=True, exist_ok=True)
        (self.path / RECORD).touch()
        for name in sheets:
            with suppress(FileNotFoundError):
                (self.path / name).open("r+b").close()
        sweep(self.path)

    def is_ours(self, name: str) -> bool:
        path = _files.at(self.path, name)
        is_file = path.is_file() and not path.is_symlink()
        return is_file and _digest(name, path.read_bytes()) in self._ours

    def write(self, name: str, content: bytes) -> Path | None:
        """If a file was in the way, returns the name under which it is kept."""
        target, digest, kept = _files.at(self.path, name), _digest(name, content), None
        if digest not in self._ours:  # recorded first, so that an interruption leaves no orphan
            with (self.path / RECORD).open("a", encoding="utf-8") as record:
                record.write("\n" + json.dumps({"version": _VERSION, "sha256": digest}))
            self._ours.add(digest)
        with draft_of(self.path / RECORD, content) as draft:
            if os.path.lexists(target) and not self.is_ours(name):
                kept = target.rename(_free_name(target))
            draft.replace(target)
        return kept

    def remove(self, name: str) -> None:
        if self.is_ours(name):
            _files.at(self.path, name).unlink()


def _recorded(record: Path) -> set[str]:
    found = set()
    for line in record.read_bytes().splitlines():
        with suppress(ValueError, LookupError, TypeError):  # an unknown file is then kept
            if (entry := json.loads(line))["version"] == _VERSION:
                found.add(entry["sha256"])
    return found


def _digest(name: str, content: bytes) -> str:
    return hashlib.sha256(name.encode() + b"\0" + content).hexdigest()


def _free_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}.kept-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
