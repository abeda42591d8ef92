"""Writing in a reader's folder, so that a kill at any moment loses nothing."""

import os
import re
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from softmax_course.checker import progress
from softmax_course.language import tr


class LeftAlone(Exception):
    """A file that is not ours to update. The message says why."""


def write_whole(target: Path, content: bytes, time: float = 0) -> None:
    """Write under a hidden name, then rename, so that an interruption leaves no half notebook."""
    with draft_of(target, content, time) as draft:
        draft.replace(target)


@contextmanager
def draft_of(target: Path, content: bytes, time: float = 0) -> Iterator[Path]:
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if time:
            os.utime(draft, (time, time))
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def sweep(folder: Path) -> None:
    """Remove the drafts that a killed run left."""
    for draft in [*folder.glob(".*.part"), *folder.glob(".softmax-progress/.*.part")]:
        if re.fullmatch(r"\.[0-9a-f]{32}\.part", draft.name):
            draft.unlink(missing_ok=True)


def check_writable(copy: Path) -> None:
    if copy.is_symlink():
        raise LeftAlone(tr("it is a link; put the file itself here to update it"))
    if not (copy.stat().st_mode & stat.S_IWUSR and os.access(copy, os.W_OK)):
        raise LeftAlone(tr("it is read-only"))


def replace(copy: Path, old: bytes, new: bytes) -> Path:
    """Put `new` in place of `old`. Returns the name that the replaced file now has.

    That is the very file and no copy of it, so it holds a save that comes at the last moment.
    The notebook itself changes last, so a run that was killed starts again from the same state.
    """
    # The command opens the lesson that was worked on last, and an update is not work.
    time = progress.last_touched(copy) + 0.001
    with draft_of(copy, new, time) as draft:
        draft.chmod(stat.S_IMODE(copy.stat().st_mode))
        with suppress(OSError):  # as for a check, that costs only the scoreboard's memory
            _keep_progress(copy, time)
        if copy.read_bytes() != old:
            raise LeftAlone(tr("it was saved during the update; run this command again"))
        backup = _set_aside(copy)
        try:
            draft.replace(copy)
        except OSError:
            if copy.exists():
                backup.unlink()
            else:
                backup.rename(copy)
            raise
    return backup


def _set_aside(copy: Path) -> Path:
    """Give the file a second name: the first that is free. It never starts as a lesson's does."""
    for number in count(1):
        backup = copy.with_name(f"before-update-{number}_{copy.name}")
        if not os.path.lexists(backup):
            break
        if not backup.is_symlink() and backup.samefile(copy):  # from a run that was killed
            return backup
    try:
        os.link(copy, backup)
    except OSError:  # a memory stick or a shared drive may allow a file only one name
        copy.rename(backup)
    return backup


def _keep_progress(copy: Path, time: float) -> None:
    """Verdicts that only the old outputs held go to the progress file, which must not be older."""
    states = progress.states(copy)
    if file := progress.as_file(copy, states):
        store, content = file
        if store.exists() or set(states.values()) - {"not attempted"}:
            store.parent.mkdir(exist_ok=True)
            write_whole(store, content, time)
