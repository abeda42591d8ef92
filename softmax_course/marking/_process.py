"""Watch a student's process. When it hangs, swells or dies, go on with the rest in a new one."""

import json
import os
import pickle
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event
from typing import Any

import psutil

from softmax_course.language import tr
from softmax_course.marking._files import MEGABYTE
from softmax_course.marking._job import Job, Verdict
from softmax_course.marking._judging import UNRUN

_POLL = 0.02  # seconds
_FAMILY_POLL = 0.5  # looking for child processes means reading every process of the machine
_START = 120  # seconds for Python and the assignment to load
_MOST_STOPS = 3  # for one problem
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class CannotStart(RuntimeError):
    """The process failed before any student's code ran, so no mark may depend on it."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 30  # for one statement, and for judging one answer
    megabytes: int = 2000


def verdicts(job: Job, folder: Path, limits: Limits, cancelled: Event) -> dict[str, Verdict]:
    """`folder` is a temporary one, whose subfolder `work` the student's code runs in."""
    done: dict[str, Verdict] = {}
    stops: Counter[str] = Counter()
    while job.tasks and not cancelled.is_set():
        events, cause = _run(job, folder, limits, cancelled)
        done |= {e["problem"]: Verdict(**e["verdict"]) for e in events if "verdict" in e}
        if cause and "step" in (last := events[-1]):
            problem, attempt = last["problem"], last["attempt"]
            stops[problem] += 1
            task = job.tasks[problem][attempt]
            step = task.steps[last["step"]] if last["step"] >= 0 else None
            if step is None or stops[problem] == _MOST_STOPS:
                done[problem] = Verdict("wrong", UNRUN, cause, attempt)
            else:
                job.stopped[step] = cause
        job = replace(job, tasks={name: t for name, t in job.tasks.items() if name not in done})
    return done


def _run(job: Job, folder: Path, limits: Limits, cancelled: Event) -> tuple[list[Any], str]:
    """What one process reported, and why it ended early, if it did."""
    (folder / "work").mkdir(parents=True, exist_ok=True)
    (folder / "job").write_bytes(pickle.dumps(job))
    settings = dict.fromkeys(_THREADS, "1") | {"MPLBACKEND": "agg", "JPY_SESSION_NAME": ""}
    settings |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder / "work"))
    (folder / "events").write_bytes(b"")
    with (folder / "events").open("rb") as reports, (folder / "errors").open("w+b") as errors:
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "softmax_course.marking._worker", str(folder)],
            cwd=folder / "work",
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env=os.environ | settings | {"PYTHONUTF8": "1", "PYTHONHASHSEED": "0"},
            start_new_session=True,  # so that Ctrl-C reaches only the command
        ) as process:
            family = [psutil.Process(process.pid)]
            try:
                events, cause = _watch(job, family, reports, limits, cancelled)
            finally:
                _end(family)
        if cause and not events:
            errors.seek(0)
            raise CannotStart(f"{cause}\n{errors.read()[-2000:].decode(errors='replace')}".strip())
    return events, cause


def _watch(
    job: Job, family: list[psutil.Process], reports: Any, limits: Limits, cancelled: Event
) -> tuple[list[Any], str]:
    events: list[Any] = []
    unread, looked, deadline = b"", time.monotonic(), time.monotonic() + _START
    while not cancelled.wait(_POLL):
        is_alive, now = _is_alive(family[0]), time.monotonic()
        *lines, unread = (unread + reports.read()).split(b"\n")
        events += map(json.loads, lines)
        deadline = now + limits.seconds if lines else deadline
        if now > looked + _FAMILY_POLL:
            looked = now
            _find_children(family)
        if {event["problem"] for event in events if "verdict" in event} == set(job.tasks):
            break
        if now > deadline:
            text = tr("The code was stopped after {:g} seconds. Does a loop in it never end?")
            return events, text.format(limits.seconds)
        if not is_alive:
            return events, tr("The code crashed Python.")
        if sum(map(_memory, family)) > limits.megabytes * MEGABYTE:
            text = tr("The code was stopped because it used more than {} MB of memory.")
            return events, text.format(limits.megabytes)
    return events, ""


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    return False


def _memory(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def _find_children(family: list[psutil.Process]) -> None:
    with suppress(psutil.Error):
        family += [child for child in family[0].children(recursive=True) if child not in family]


def _end(family: list[psutil.Process]) -> None:
    _find_children(family)
    if sys.platform != "win32":  # the group also has the children of a process that crashed
        with suppress(OSError):
            os.killpg(family[0].pid, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
