"""Runs a widget's work on a thread of its own, so that it can be stopped wherever it is.

JupyterLab 4.6 calls widgets from a thread that no interrupt reaches, and 4.7 from the main one.
Neither may be left inside a reader's endless loop.
"""

import ctypes
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any


class Stopped(BaseException):
    """Raised inside the reader's code. Their `except Exception` cannot swallow it."""


class Worker(threading.Thread):
    """Calls `work` for as long as there are `actions`, and then ends. It sends nothing."""

    def __init__(self, work: Callable[[], None], *actions: Callable[[], object]) -> None:
        super().__init__(name="widget", daemon=True)
        self.actions, self.busy, self.printed = deque(actions), bool(actions), ""
        self._work, self._state = work, threading.Condition()
        self._stoppable = self._stopping = self._ended = False

    def submit(self, action: Callable[[], object]) -> bool:
        """False if this worker has ended."""
        with self._state:
            if self.busy:
                self.actions.append(action)
            return self.busy

    def wait(self, seconds: float, has_news: Callable[[], bool] = lambda: False) -> bool:
        """True as soon as the work is done, or there is news."""
        with self._state:
            return self._state.wait_for(lambda: not self.busy or has_news(), seconds)

    def announce(self) -> None:
        """Have whoever waits look for news."""
        with self._state:
            self._state.notify_all()

    def stop(self) -> None:
        """End the reader's code, or else do so as soon as this piece of work reaches it."""
        with self._state:
            self._stopping = self.busy
            if self._stoppable and self.ident:
                self._stoppable = False
                thread, error = ctypes.c_ulong(self.ident), ctypes.py_object(Stopped)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)

    def end(self) -> None:
        with self._state:
            self._ended = True
            self.stop()
        if self.is_alive() and self is not threading.current_thread():
            self.join(5)  # a call into C, such as a long sleep, cannot be cut short

    @contextmanager
    def stoppable(self, allowed: bool = True) -> Iterator[None]:
        self._allow(allowed)
        try:
            yield
        finally:
            self._allow(not allowed)

    def _allow(self, allowed: bool) -> None:
        with self._state:
            if allowed and self._stopping:
                raise Stopped
            self._stoppable = allowed

    def run(self) -> None:
        while True:
            with self._state:
                self.busy = bool(self.actions) and not self._ended
                self._stopping = self._stoppable = False
                if not self.busy:
                    return self._state.notify_all()
            with suppress(Stopped), _printing_here():
                self._work()


class _Divided:
    """A stream that keeps what a worker prints for its widget, and passes the rest on."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        worker = threading.current_thread()
        if not isinstance(worker, Worker):
            return self.stream.write(text)
        worker.printed = (worker.printed + text)[-2000:]
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


_printing: set[threading.Thread] = set()
_streams = threading.Lock()


@contextmanager
def _printing_here() -> Iterator[None]:
    def arrange(change: Callable[[threading.Thread], None]) -> None:
        with _streams:
            change(threading.current_thread())
            for name in ("stdout", "stderr"):
                stream = getattr(sys, name)
                if bool(_printing) != isinstance(stream, _Divided):
                    setattr(sys, name, _Divided(stream) if _printing else stream.stream)

    arrange(_printing.add)
    try:
        yield
    finally:
        arrange(_printing.discard)
