"""The open widgets of this kernel, and how they hear of a cell that has run or an interrupt."""

import asyncio
import gc
import signal
import threading
from typing import Any

from IPython.core.getipython import get_ipython

# A widget stays alive until it is closed. This holds the one of each kind that each cell made last.
OPEN: dict[tuple[str, str | None], Any] = {}


def enter(widget: Any) -> None:
    """Register a new widget, and close the one that it replaces."""
    shell = get_ipython()
    request: dict[str, Any] = getattr(shell, "get_parent", dict)()
    key = (type(widget).__name__, request.get("metadata", {}).get("cellId"))
    if key in OPEN:
        OPEN[key].close()
        gc.collect()  # a figure refers to itself, so Python would let a dozen pile up
    OPEN[key] = widget
    if shell and _after_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _after_cell)
        if hasattr(shell, "kernel") and threading.current_thread() is threading.main_thread():
            _listen(asyncio.get_running_loop())


def leave(widget: Any) -> None:
    for key in [key for key, other in OPEN.items() if other is widget]:
        del OPEN[key]


def _listen(loop: asyncio.AbstractEventLoop) -> None:
    """An idle kernel ignores interrupts. Once this one is idle, have them stop the widgets."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        loop.call_later(0.05, _listen, loop)
    else:
        signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(stop_all))


def stop_all() -> None:
    for widget in list(OPEN.values()):
        widget.stop()


def _after_cell(result: Any) -> None:
    if isinstance(getattr(result, "error_in_exec", None), KeyboardInterrupt):
        stop_all()
    for widget in list(OPEN.values()):
        widget._follow_edits()
