"""A process that outlives the command, to end the students' and remove their folders."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

import psutil


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder. However this ends, it goes, with each process that was told of it."""
    folder = Path(mkdtemp(prefix="softmax-mark-")).resolve()
    words = [sys.executable, "-P", "-m", __name__, str(folder)]
    with subprocess.Popen(words, stdin=subprocess.PIPE, start_new_session=True):
        yield folder


if __name__ == "__main__":
    sys.stdin.read()  # nothing is written, so this returns when the command lets go, or dies
    for process in psutil.process_iter(["cmdline"]):
        if any(word.startswith(sys.argv[1] + os.sep) for word in process.info["cmdline"] or ()):
            with suppress(psutil.Error):
                process.kill()
    shutil.rmtree(sys.argv[1], ignore_errors=True)
