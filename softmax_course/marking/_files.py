"""Folders and zips as one kind of tree. A file is read only when it is asked for."""

import io
import os
import unicodedata
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any

from softmax_course.language import tr

MEGABYTE = 2**20
LARGEST_FILE = 50 * MEGABYTE
MOST_ZIPPED = 200 * MEGABYTE  # in one student's zips within zips, which are held in memory
MOST_FILES = 20_000  # of one student
DEEPEST = 20  # folders and zips within each other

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
        return tuple(child for child in found if not _is_litter(child.name))

    def read(self, limit: int = LARGEST_FILE) -> bytes:
        if self.size > limit:
            raise Unreadable(tr("It is larger than the limit of {} MB.").format(limit // MEGABYTE))
        return self.head(self.size)

    def head(self, count: int) -> bytes:
        assert self.open
        with _reading(), self.open() as file:
            return file.read(count)


def on_disk(path: Path, encoding: str = "utf-8") -> Entry:
    """`encoding` is that of the names in a zip which does not state its own."""
    # Under an ASCII locale, Python gives a name's other bytes one by one.
    name = _printable(path.name.encode(errors="surrogateescape").decode(errors="surrogateescape"))
    if path.is_dir():
        return Entry(name, list=partial(_folder, path, encoding))
    if path.suffix.lower() == ".zip":
        return Entry(name, list=lambda: _archive(path, encoding))
    status = path.stat()
    modified = datetime.fromtimestamp(max(status.st_mtime, 0))
    moment = (*modified.timetuple()[:6], modified.microsecond)
    return Entry(name, lambda: path.open("rb"), None, status.st_size, moment)


def at(folder: Path, name: str) -> Path:
    """The path to write to, with `name` in UTF-8 whatever the locale."""
    return folder / os.fsdecode(name.encode())


def walk(entry: Entry) -> Iterator[tuple[tuple[Entry, ...], Unreadable | None]]:
    """The way down to each file, and to each folder or zip that cannot be opened, with why.

    The nearest come first, so that a data set in a home folder does not hide the lessons.
    """
    waiting, zipped = deque[tuple[Entry, ...]]([(entry,)]), 0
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


def _archive(source: Path | IO[bytes], encoding: str) -> tuple[Entry, ...]:
    archive = zipfile.ZipFile(source)  # it closes when its last entry is dropped
    tree: dict[str, Any] = {}
    for member in archive.infolist():
        name = member.orig_filename
        if not member.flag_bits & 0x800:  # the flag for UTF-8, which many programs leave out
            name = name.encode("cp437").decode(encoding, "surrogateescape")
        name = name.replace("\\", "/")
        parts = [_printable(part) for part in name.split("/") if part.strip(". ")]
        file = parts.pop() if parts and not name.endswith("/") else None
        folder = tree
        for part in parts[: DEEPEST + 1]:
            folder = folder.setdefault(part + "/", {})
        if file:
            folder[file] = member
    return _members(archive, tree, encoding)


def _members(archive: zipfile.ZipFile, tree: dict[str, Any], encoding: str) -> tuple[Entry, ...]:
    found = []
    for name, content in sorted(tree.items()):
        if isinstance(content, dict):
            found.append(Entry(name[:-1], list=partial(_members, archive, content, encoding)))
            continue
        file = Entry(
            name, partial(archive.open, content), None, content.file_size, content.date_time
        )
        inner = Entry(name, list=partial(_inner_archive, file, encoding), size=file.size)
        found.append(inner if name.lower().endswith(".zip") else file)
    return tuple(found)


def _inner_archive(file: Entry, encoding: str) -> tuple[Entry, ...]:
    return _archive(io.BytesIO(file.read(MOST_ZIPPED)), encoding)


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER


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
    except NotImplementedError:
        raise Unreadable(tr("The zip uses a compression that Python cannot read.")) from None
    except RuntimeError:
        raise Unreadable(tr("The zip needs a password.")) from None
    except (OSError, EOFError, UnicodeError, zipfile.BadZipFile, zlib.error):
        raise Unreadable(tr("It is damaged or cut short.")) from None
