"""The open widgets of this kernel: their cells, and how they hear of a run or an interrupt."""

import asyncio
import gc
import signal
import threading
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import JSON

# A widget stays alive until it is closed. This holds the one of each kind that each cell made last.
OPEN: dict[tuple[str, str], Any] = {}


def cell() -> str:
    """The id of the cell that is running, or its code where the front end sends no id."""
    request: dict[str, Any] = getattr(get_ipython(), "get_parent", dict)()
    told = request.get("metadata", {})
    known = told.get("cellId") or told.get("colab", {}).get("cell_id")
    return known or request.get("content", {}).get("code", "")


def enter(widget: Any) -> None:
    """Register a new widget, and close the one that it replaces."""
    shell, key = get_ipython(), (type(widget).__name__, cell())
    if key in OPEN:
        OPEN[key].close()
        gc.collect()  # a figure refers to itself, so Python would let a dozen pile up
    OPEN[key] = widget
    if shell and _after_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("pre_run_cell", _before_cell)
        shell.events.register("post_run_cell", _after_cell)
        if _gets_signals():
            _listen(asyncio.get_running_loop())


def leave(widget: Any) -> None:
    for key in [key for key, other in OPEN.items() if other is widget]:
        del OPEN[key]


def shown() -> JSON:
    """For a page that has been reloaded: {a cell's id: the names of its live widgets}."""
    cells: dict[str, list[str]] = {}
    for widget in OPEN.values():
        for place in widget._shown_in:
            cells.setdefault(place, []).append(widget._about)
    return JSON(cells)


def show_again(place: str) -> None:
    for widget in OPEN.values():
        if place in widget._shown_in:
            widget._display_both()


def _listen(loop: asyncio.AbstractEventLoop) -> None:
    """An idle kernel ignores interrupts. Once this one is idle, have them stop the widgets."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        loop.call_later(0.05, _listen, loop)
    else:
        stop_on_interrupt()


def stop_on_interrupt() -> None:
    """Also for the time of a page's question, whose answer an interrupt must not break off.

    After each message, the kernel puts back the handler that it had before.
    """
    if _gets_signals():
        loop = asyncio.get_running_loop()
        signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(stop_all))


def _gets_signals() -> bool:
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and hasattr(get_ipython(), "kernel")


def stop_all() -> None:
    for widget in list(OPEN.values()):
        widget.stop()


def _before_cell(_: object) -> None:
    for widget in OPEN.values():
        widget._shown_in.discard(cell())  # its outputs have just been cleared


def _after_cell(result: Any) -> None:
    if isinstance(getattr(result, "error_in_exec", None), KeyboardInterrupt):
        stop_all()
    for widget in list(OPEN.values()):
        widget._follow_edits()
