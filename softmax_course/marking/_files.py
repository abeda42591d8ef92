"""Folders and zips as one kind of tree. A file is read only when it is asked for."""

import io
import os
import re
import time
import unicodedata
import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO
from zipfile import BadZipFile, ZipFile

from softmax_course.language import tr

MEGABYTE = 2**20
LARGEST_FILE = 50 * MEGABYTE
MOST_ZIPPED = 200 * MEGABYTE  # in one student's zips within zips, which are held in memory
MOST_FILES = 20_000  # of one student
DEEPEST = 20  # folders and zips within each other

Way = tuple["Entry", ...]  # from what a student handed in, down to a file
_LITTER = {"__macosx", "__pycache__", "desktop.ini", "thumbs.db", "node_modules", "site-packages"}


class Unreadable(ValueError):
    """Its text is a sentence that says why."""


@dataclass(frozen=True)
class Entry:
    """A file has `open`. A folder or a zip has `list`."""

    name: str
    open: Callable[[], IO[bytes]] | None = None
    list: Callable[[], "tuple[Entry, ...]"] | None = None
    size: int = 0
    modified: tuple[int, ...] = ()

    def children(self) -> "tuple[Entry, ...]":
        with _reading():
            found = self.list() if self.list else ()
        shown = (child for child in found if not child.name.startswith((".", "~$")))
        return tuple(child for child in shown if child.name.lower() not in _LITTER)

    def read(self, limit: int = LARGEST_FILE) -> bytes:
        if self.size > limit:
            raise Unreadable(tr("It is larger than the limit of {} MB.").format(limit // MEGABYTE))
        return self.head(self.size)

    def head(self, count: int) -> bytes:
        assert self.open
        with _reading(), self.open() as file:
            return file.read(count)

    def may_be_notebook(self) -> bool:
        """Browsers and mail programs sometimes change the ending of the name."""
        suffix = PurePath(self.name).suffix.lower()
        if suffix not in ("", ".json", ".txt") or ".ipynb" in self.name.lower():
            return suffix in (".ipynb", "", ".json", ".txt")
        with suppress(Unreadable):
            return bool(re.match(rb'\W*\{\s*"(cells|nbformat|metadata)"', self.head(200)))
        return False


def on_disk(path: Path, encoding: str = "utf-8") -> Entry:
    """`encoding` is that of the names in a zip which does not state its own."""
    # Under an ASCII locale, Python gives a name's other bytes one by one.
    name = _printable(path.name.encode(errors="surrogateescape").decode(errors="surrogateescape"))
    if path.is_dir():
        return Entry(name, list=partial(_folder, path, encoding))
    if path.suffix.lower() == ".zip":
        return Entry(name, list=lambda: _archive(path, encoding))
    status = path.stat()
    moment = (*time.localtime(max(status.st_mtime, 0))[:6], status.st_mtime_ns)  # as in a zip
    return Entry(name, lambda: path.open("rb"), None, status.st_size, moment)


def at(folder: Path, name: str) -> Path:
    """The path to write to, with `name` in UTF-8 whatever the locale."""
    return folder / os.fsdecode(name.encode())


def walk(entry: Entry) -> Iterator[tuple[Way, Unreadable | None]]:
    """The way down to each file, and to each folder or zip that cannot be opened, with why.

    The nearest come first, so that a data set in a home folder does not hide the lessons.
    """
    waiting, zipped = deque[Way]([(entry,)]), 0
    for _ in range(MOST_FILES):
        if not waiting:
            return
        way = waiting.popleft()
        if way[-1].open:
            yield way, None
        elif len(way) > DEEPEST:
            yield way, Unreadable(tr("It lies more than {} folders deep.").format(DEEPEST))
        elif zipped + way[-1].size > MOST_ZIPPED:
            text = tr("It takes the zips within zips past the limit of {} MB.")
            yield way, Unreadable(text.format(MOST_ZIPPED // MEGABYTE))
        else:
            zipped += way[-1].size
            try:
                waiting += [(*way, child) for child in way[-1].children()]
            except Unreadable as error:
                yield way, error.with_traceback(None)
    if waiting:
        text = tr("It holds more than {} files, and the rest were not looked at.")
        yield (entry,), Unreadable(text.format(MOST_FILES))


def _folder(path: Path, encoding: str) -> tuple[Entry, ...]:
    """A link could lead to another student's work, and a pipe would never end."""
    plain = (p for p in sorted(path.iterdir()) if not p.is_symlink())
    return tuple(on_disk(p, encoding) for p in plain if p.is_file() or p.is_dir())


def _archive(source: Path | Entry, encoding: str) -> tuple[Entry, ...]:
    # It closes when its last entry is dropped.
    archive = ZipFile(source if isinstance(source, Path) else io.BytesIO(source.read(MOST_ZIPPED)))
    folders: dict[tuple[str, ...], dict[str, Entry]] = defaultdict(dict)

    def members(*way: str) -> tuple[Entry, ...]:
        return tuple(entry for _, entry in sorted(folders[way].items()))

    for member in archive.infolist():
        name = member.orig_filename
        if not member.flag_bits & 0x800:  # the flag for UTF-8, which many programs leave out
            name = name.encode("cp437").decode(encoding, "surrogateescape")
        way = [_printable(part) for part in re.split(r"[/\\]", name) if part.strip(". ")]
        file, way = way.pop() if way and name[-1] not in "/\\" else "", way[: DEEPEST + 1]
        for depth, part in enumerate(way):
            inside = partial(members, *way[: depth + 1])
            folders[tuple(way[:depth])][part + "/"] = Entry(part, list=inside)
        entry = Entry(file, partial(archive.open, member), None, member.file_size, member.date_time)
        if file.lower().endswith(".zip"):
            entry = Entry(file, list=partial(_archive, entry, encoding), size=entry.size)
        if file:
            folders[tuple(way)][file] = entry
    return members()


def _printable(name: str) -> str:
    """Bytes that are not text show as %NN, so that two such names stay apart."""
    letters = unicodedata.normalize("NFC", name)  # macOS stores an accent apart from its letter
    return "".join(
        f"%{ord(c) & 0xFF:02X}" if unicodedata.category(c) in ("Cc", "Cs") else c for c in letters
    )


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise Unreadable(tr("This account may not read it.")) from None
    except RuntimeError:
        raise Unreadable(tr("The zip needs a password, or has an unusual compression.")) from None
    except (OSError, EOFError, UnicodeError, BadZipFile, zlib.error):
        raise Unreadable(tr("It is damaged or cut short.")) from None
