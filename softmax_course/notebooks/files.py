"""Writing in a reader's folder, so that a kill at any moment loses nothing."""

import os
import re
import stat
import uuid
from contextlib import suppress
from itertools import count
from pathlib import Path

from softmax_course.checker import progress
from softmax_course.notebooks.update.origin import LeftAlone


def write_whole(target: Path, content: bytes, mode: int | None = None, time: float = 0) -> None:
    """Write under a hidden name, then rename, so that an interruption leaves no half notebook."""
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(mode)
        if time:
            os.utime(draft, (time, time))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def sweep(folder: Path) -> None:
    """Remove the drafts that a killed run left."""
    for draft in [*folder.glob(".*.part"), *folder.glob(".softmax-progress/.*.part")]:
        if re.fullmatch(r"\.[0-9a-f]{32}\.part", draft.name):
            draft.unlink(missing_ok=True)


def check_writable(copy: Path) -> None:
    if copy.is_symlink():
        raise LeftAlone("it is a link; put the file itself here to update it")
    if not (copy.stat().st_mode & stat.S_IWUSR and os.access(copy, os.W_OK)):
        raise LeftAlone("it is read-only")


def replace(copy: Path, old: bytes, new: bytes) -> Path:
    """Put `new` in place of `old`, which goes to the file that is returned.

    The notebook itself changes last, so a run that was killed starts again from the same state.
    """
    before = copy.stat()
    mode = stat.S_IMODE(before.st_mode)
    # The command opens the lesson that was worked on last, and an update is not work.
    time = progress.last_touched(copy) + 0.001
    backup = _backup_name(copy, old)
    if not backup.exists():
        write_whole(backup, old, mode, before.st_mtime)
    with suppress(OSError):  # as for a check, that costs only the scoreboard's memory
        _keep_progress(copy, time)
    if copy.read_bytes() != old:
        raise LeftAlone("it was saved during the update; run this command again")
    write_whole(copy, new, mode, time)
    return backup


def _backup_name(copy: Path, content: bytes) -> Path:
    """The first free name, or one that already holds this. It never starts as a lesson's does."""
    for number in count(1):
        path = copy.with_name(f"before-update-{number}_{copy.name}")
        if not os.path.lexists(path):
            break
        if not path.is_symlink() and path.is_file() and path.read_bytes() == content:
            break
    return path


def _keep_progress(copy: Path, time: float) -> None:
    """Verdicts that only the old outputs held go to the progress file, which must not be older."""
    states = progress.states(copy)
    if file := progress.as_file(copy, states):
        store, content = file
        if store.exists() or set(states.values()) - {"not attempted"}:
            store.parent.mkdir(exist_ok=True)
            write_whole(store, content, time=time)
