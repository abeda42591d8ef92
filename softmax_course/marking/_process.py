"""Start the process that marks one student, hold it to the limits, and leave nothing of it."""

import json
import os
import pickle
import shutil
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, Queue
from subprocess import PIPE, STDOUT, Popen
from tempfile import mkdtemp
from threading import Event, Thread
from typing import IO, Any, NamedTuple

import psutil

from softmax_course.language import tr
from softmax_course.marking._files import MEGABYTE

MOST_WRITTEN = 500  # megabytes in one student's folder
_POLL, _SLOW_POLL = 0.02, 0.5  # seconds
_LONGEST_REQUEST = 32 * MEGABYTE
# Only Linux tells a sleeping process from a running one. Elsewhere, one that got no time sleeps.
_ASLEEP = {psutil.STATUS_SLEEPING} | (set() if psutil.LINUX else {psutil.STATUS_RUNNING})
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Any other variable may hold a secret.
_INHERITED = """PATH HOME LANG LC_ALL LC_CTYPE TZ LD_LIBRARY_PATH PYTHONPATH PYTHONHOME
PYTHONUSERBASE SYSTEMROOT WINDIR USERPROFILE APPDATA LOCALAPPDATA""".split()


class Halt(Exception):
    """The process was ended during `step`."""

    def __init__(self, step: str, cause: str, is_disk_full: bool = False) -> None:
        self.step, self.cause, self.is_disk_full = step, cause, is_disk_full


class Limits(NamedTuple):
    seconds: float = 30  # of processor time, for one cell, and for judging one answer
    megabytes: int = 2000


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder. However the command ends, a second process outlives it and cleans up."""
    folder = Path(mkdtemp(prefix="softmax-mark-")).resolve()
    words = [sys.executable, "-P", "-m", __name__, str(folder)]
    with Popen(words, stdin=PIPE, start_new_session=True):
        yield folder


def run(folder: Path, serve: Callable[[str, Any], Any], limits: Limits, cancelled: Event) -> Any:
    """What the process found. It works in `folder`, and `serve` gives it what it asks for."""
    env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    env |= dict.fromkeys(_THREADS, "1") | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder))
    env |= {"PYTHONUTF8": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "agg"}
    words = [sys.executable, "-P", "-m", "softmax_course.marking._worker", str(folder)]
    process = Popen(  # in a session of its own, so that Ctrl-C reaches only the command
        words, cwd=folder, env=env, stdin=PIPE, stdout=PIPE, stderr=STDOUT, start_new_session=True
    )
    assert process.stdin and process.stdout
    lines, watch, said = Queue[bytes](), _Watch(folder, limits), b""
    Thread(target=_listen, args=(process.stdout, lines), daemon=True).start()
    try:
        while not cancelled.is_set():
            try:
                line = lines.get(timeout=_POLL)
            except Empty:
                watch.look()
                continue
            if not line:
                last = "" if watch.step else "\n" + said.decode(errors="replace")
                raise Halt(watch.step, tr("The code crashed Python.") + last)
            try:
                kind, detail = json.loads(line)["request"]
            except (ValueError, TypeError, LookupError):
                said = (said + line)[-2000:]
                continue
            if kind == "job":  # on Windows, the process that we started only launches Python
                watch.process = psutil.Process(detail)
            elif kind in ("step", "done"):
                watch.look(next_step=str(detail) if kind == "step" else kind)
            if kind == "done":
                return detail
            reply = serve(kind, detail)
            with suppress(OSError):  # it has died, as its next line will show
                pickle.dump(reply, process.stdin)
                process.stdin.flush()
        raise Halt("", "cancelled")
    finally:
        with suppress(OSError):
            if sys.platform != "win32":
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
        with suppress(OSError):
            process.stdin.close()


def _listen(pipe: IO[bytes], lines: Queue[bytes]) -> None:
    with pipe:
        while line := pipe.readline(_LONGEST_REQUEST):
            lines.put(line)
    lines.put(b"")


class _Watch:
    """The process waits between two steps until it has been looked at, so the blame is right."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self.process: psutil.Process | None = None
        self.step, self._folder, self._limits = "", folder, limits
        self._used, self._processor, self._looked = defaultdict[str, float](float), 0.0, 0.0

    def look(self, next_step: str = "") -> None:
        with suppress(psutil.Error):
            if self.process and self.process.memory_info().rss > self._limits.megabytes * MEGABYTE:
                text = tr("The code was stopped because it used more than {} MB of memory.")
                raise Halt(self.step, text.format(self._limits.megabytes))
            if self.process and (next_step or time.monotonic() > self._looked + _SLOW_POLL):
                self._look_at_time(self.process, is_working=bool(next_step))
                self._look_at_disk()
        self.step = next_step or self.step

    def _look_at_time(self, process: psutil.Process, is_working: bool) -> None:
        """Sleeping counts too. Waiting for a processor does not."""
        before, self._processor = self._processor, sum(process.cpu_times()[:2])
        is_asleep = not is_working and process.status() in _ASLEEP
        self._used[self.step] += (self._processor - before) or (_SLOW_POLL if is_asleep else 0)
        self._looked = time.monotonic()
        if self.step and self._used[self.step] > self._limits.seconds:
            text = tr("The code was stopped after {:g} seconds. It is too slow, or never ends.")
            raise Halt(self.step, text.format(self._limits.seconds))

    def _look_at_disk(self) -> None:
        size = 0
        with suppress(OSError):  # the code may be removing files, or the folder itself
            if shutil.disk_usage(self._folder.parent).free < MEGABYTE:
                raise Halt(self.step, tr("The temporary disk was filled."), is_disk_full=True)
            for parent, folders, files in os.walk(self._folder):
                size += 16_384 * len(folders + files)  # so that empty ones count too
                size += sum(os.lstat(os.path.join(parent, name)).st_size for name in files)
        if size > MOST_WRITTEN * MEGABYTE:
            text = tr("The code was stopped because it wrote more than {} MB.")
            raise Halt(self.step, text.format(MOST_WRITTEN))


if __name__ == "__main__":  # the cleaner that `scratch` starts
    sys.stdin.read()  # nothing is written, so this returns when the command lets go, or dies
    for process in psutil.process_iter(["cmdline"]):
        if any(word.startswith(sys.argv[1] + os.sep) for word in process.info["cmdline"] or ()):
            with suppress(psutil.Error):
                process.kill()
    shutil.rmtree(sys.argv[1], ignore_errors=True)
