"""The live figure that every widget is built on.

The browser gets the figure's background once, and then a frame for each move: only the artists
that move, as SVG. live.js is the other half. The page asks and the kernel answers, since a host
such as Colab may never show what a thread sends after its cell has ended.
"""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import numpy as np
import traitlets
from IPython.display import DisplayHandle, display
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from softmax_course.arguments import Count, Positive, checked, conform
from softmax_course.figures import controls, kernel, still, style, svg
from softmax_course.figures.controls import describe
from softmax_course.figures.picture import bundle, png_of
from softmax_course.figures.reader_code import Followed, Function, explain, versions
from softmax_course.figures.saving import LIVE, standing_by, standing_in
from softmax_course.figures.worker import Stopped, Worker
from softmax_course.language import tr

_ANSWER_SECONDS = 0.15  # the longest that a question waits for a frame, and keeps the kernel


class _Area(NamedTuple):
    ax: Axes
    label: str
    act: Callable[[float, float, bool], object]
    cells: tuple[int, int]
    at: Callable[[], ArrayLike] | None


class LiveFigure(anywidget.AnyWidget):
    """Controls above a matplotlib figure. A subclass writes `draw` and `update`.

    `about` names the widget. `controls` is {name: ipywidgets control}, or a list of such rows.
    `height` is in inches, for a width of 8. docs/widgets.md has an example.
    """

    _esm = Path(__file__).with_name("live.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("live.css").read_text(encoding="utf-8")
    _plan: Any = traitlets.Dict().tag(sync=True)
    # What a new view shows until it is answered. A host may save this, so no later frame is here.
    _first_news: Any = traitlets.Dict().tag(sync=True)

    _followed: Sequence[Followed] = ()
    _labels_its_runs = False  # if so, its picture stays true when an update fails

    @checked
    def __init__(
        self,
        about: str,
        controls: Mapping[str, Any] | Sequence[Mapping[str, Any]],
        height: Positive = 3.2,
    ) -> None:
        rows = [controls] if isinstance(controls, Mapping) else controls
        rows = conform(rows, "controls", Sequence[Mapping[str, Any]])
        plan = [[describe(*item) for item in row.items()] for row in rows]
        ours = set(vars(self)) - set(vars(anywidget.AnyWidget.__new__(anywidget.AnyWidget)))
        super().__init__()
        self._machinery = set(vars(self)) - ours | {"_machinery", "controls"}
        self.controls = {name: control for row in rows for name, control in row.items()}
        self._about, self._areas, self._handles = about, list[_Area](), list[DisplayHandle]()
        self._worker, self._starting = Worker(self._work), threading.Lock()
        self._shown_in, self._file_parts = set[str](), dict[int, bytearray]()
        self._background, self._frame, self._told = "", dict[str, Any](), dict[str, Any]()
        self._answered, self._result, self._pointer_starts = 0, "", list[Any]()
        self._still, self._kept = (dict[str, Any](), dict[str, Any]()), None
        self._followed = [*self._followed, Followed(type(self).update)]
        self._versions = versions(self._followed)
        kernel.enter(self)
        try:
            self._build(plan, height)
            self._refresh()
            self.wait()
            self._first_news = self._news()
        except BaseException:
            self.close()
            raise

    def draw(self, figure: Figure) -> Iterable[Artist]:
        """Draw the figure, once. Return the artists that `update` changes, from back to front."""
        raise NotImplementedError("A LiveFigure needs a draw method.")

    def update(self) -> str | None:
        """Change those artists to suit the controls. Return the result in words, to be read out."""
        raise NotImplementedError("A LiveFigure needs an update method.")

    def changed(self, name: str) -> None:
        """Called before `update`, when the control `name` has been moved or pressed."""

    def value(self, name: str) -> Any:
        return self.controls[name].value

    @checked
    def follow(self, function: Function, parameters: str = "") -> Followed:
        """A stand-in for `function` that calls it as the notebook last defined it.

        If a call does not fit it, the reader is told that it needs `parameters`, such as "x, y".
        """
        self._followed = [*self._followed, Followed(function, parameters)]
        return self._followed[-1]

    @checked
    def on_pointer(
        self,
        ax: Axes,
        label: str,
        act: Callable[[float, float, bool], object],
        cells: tuple[Count, Count] = (20, 20),
        at: Callable[[], ArrayLike] | None = None,
    ) -> None:
        """In `draw`: call `act(x, y, is_press)`, in data units, for a press in `ax` and its drag.

        The arrow keys move a pointer over a grid of `cells`, across and up. It starts where `at()`
        says, in data units, or else in the middle.
        """
        self._areas.append(_Area(ax, label, act, cells, at))

    def wait(self) -> None:
        """Block until the figure shows the last move. An interrupt stops the work too."""
        try:
            if self.comm is not None and not isinstance(threading.current_thread(), Worker):
                while not self._worker.wait(0.1):  # on Windows, no interrupt ends a long wait
                    pass
        except KeyboardInterrupt:
            self.stop()
            raise

    def stop(self) -> None:
        """Stop whatever is being worked out, such as a run of training."""
        if self.comm is not None:
            self._worker.stop()

    def close(self) -> None:
        """Release the figure and its data. Running the widget's cell again does this."""
        if self.comm is None or "_worker" not in vars(self):
            return
        kernel.leave(self)
        self._worker.end()
        super().close()
        self.layout.close()
        for control in self.controls.values():
            controls.close(control)
        # IPython's Out keeps a widget for ever, so it must hold on to nothing large.
        self._plan = self._first_news = {}
        for name in set(vars(self)) - self._machinery:
            delattr(self, name)

    def __del__(self) -> None:
        """An open widget is collected only as Python exits, when it is too late to close it."""

    def _build(self, rows: list[list[dict[str, Any]]], height: float) -> None:
        with style.DRAWING, style.applied():
            self._heading = still.banner(
                tr("A still picture. To use it, run the cells above it, and then its own cell.")
            )
            self._figure = figure = style.new_figure(height)
            self._moving = list(self.draw(figure) or ())
            for order, artist in enumerate(self._moving):
                artist.set(animated=True, in_layout=False, zorder=10 + order)
            figure.set_dpi(svg.DPI)
            figure.draw_without_rendering()
            figure.set_layout_engine("none")  # the panels stay put from now on
        to_shares = figure.transFigure.inverted()
        areas = [
            {"label": a.label, "cells": a.cells, "box": a.ax.bbox.transformed(to_shares).bounds}
            for a in self._areas
        ]
        self._plan = {
            "about": self._about,
            "height": height,
            "rows": rows,
            "areas": areas,
            "words": controls.words(),
        }
        for name, control in self.controls.items():
            controls.listen(control, partial(self._moved_by_code, name))
        self.on_msg(self._receive)

    def _refresh(self, action: Callable[[], object] = lambda: None) -> None:
        """Have the worker do `action`, and then draw a frame."""
        with self._starting:
            if not self._worker.submit(action):
                self._worker = Worker(self._work, action)
                self._worker.start()

    def _moved_by_code(self, name: str) -> None:
        if self.comm is not None and threading.current_thread() is not self._worker:
            self._refresh(partial(self.changed, name))
            if not self._labels_its_runs:
                self.wait()
            self._tell()

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        kernel.stop_on_interrupt()
        if "file" in message:  # in parts, since a server drops a message of over 10 MB
            self._file_parts.setdefault(message["file"], bytearray()).extend(buffers[0])
        elif "stop" in message:
            self.stop()
        elif "keep" in message:
            self._keep()
        else:
            self._answer(message)

    def _answer(self, question: dict[str, Any]) -> None:
        if question.get("events"):
            self._refresh(partial(self._apply, question))
        if question.get("all"):
            self._told = {}
        self._worker.wait(
            _ANSWER_SECONDS,
            lambda: self._frame["partial"] and self._frame is not self._told.get("frame"),
        )
        self._tell(view=question.get("view"))
        if self._labels_its_runs:
            self._keep()  # a reader may save as soon as a run ends

    def _tell(self, view: float | None = None) -> None:
        """Send every view what is new. While `busy` is true, a view asks for more."""
        if self._handles:
            self.send({"to": view, "busy": self._worker.busy} | self._news())

    def _news(self) -> dict[str, Any]:
        with style.DRAWING:
            before, self._told = self._told, {"background": self._background, "frame": self._frame}
            return {key: new for key, new in self._told.items() if new is not before.get(key)}

    def _apply(self, message: dict[str, Any]) -> None:
        self._answered = message["id"]
        for event in message["events"]:
            if "area" in event:
                area = self._areas[event["area"]]
                x, y = (area.ax.transAxes - area.ax.transData).transform((event["x"], event["y"]))
                area.act(float(x), float(y), event["press"])
            else:
                controls.apply(self.controls[event["name"]], event.get("value"), self._file_parts)
                self.changed(event["name"])

    def _follow_edits(self) -> None:
        """Called after every cell."""
        before, self._versions = self._versions, versions(self._followed)
        if before[0] != self._versions[0]:
            self.stop()
            self._refresh(self._edited)
        elif before[1] != self._versions[1]:
            self._refresh()
        if before != self._versions:
            self._tell()

    def _edited(self) -> None:
        """Discard what the older code worked out."""

    def _catch_up(self) -> None:
        while self._worker.actions:
            self._worker.actions.popleft()()

    def _work(self) -> None:
        self._worker.printed = problem = ""
        try:
            with np.errstate(all="ignore"), self._worker.stoppable():
                self._catch_up()
                self._result = str(self.update() or "")
                self._pointer_starts = [
                    a.at and (a.ax.transData - a.ax.transAxes).transform(a.at()).tolist()
                    for a in self._areas
                ]
            self._show()
        except Stopped:
            problem = tr("Stopped. Move a control to go on.")
        except BaseException as error:  # even the reader's exit() must not end the worker
            problem = explain(error, list(self._followed))
        if problem:
            self._failed(problem)

    def _failed(self, problem: str) -> None:
        """The last picture was of other numbers, so it goes."""
        self._result = ""
        self._show(problem=problem, blank=True)

    def _show(self, problem: str = "", blank: bool = False, partial: bool = False) -> None:
        with style.DRAWING:
            if self._figure.stale or not self._background:  # only what does not move makes it so
                shown = [artist for artist in self._moving if artist.get_visible()]
                for artist in shown:
                    artist.set_visible(False)
                self._background = svg.layer(self._figure, [self._figure])
                for artist in shown:
                    artist.set_visible(True)
                self._figure.stale = False
            self._frame = {
                "svg": "" if blank else svg.layer(self._figure, self._moving),
                "values": {name: controls.shown(c) for name, c in self.controls.items()},
                "result": self._result,
                "problem": problem,
                "printed": self._worker.printed,
                "answered": self._answered,
                "pointers": self._pointer_starts,
                "partial": partial,
            }

    def _keep(self) -> None:
        """Bring the still picture, which is what a notebook saves, up to date."""
        with self._starting:  # so that no artist moves meanwhile
            is_current = self._still[0] and self._frame["svg"] in ("", self._kept)
            if is_current or self._worker.busy:
                return
            with style.DRAWING:
                picture = still.picture(self._figure, self._moving, self._heading)
            self._kept, alt = self._frame["svg"], f"{self._about}. {self._result}"
        self._still = bundle(png_of(picture), self._about, alt, style.WIDTH)
        for handle in self._handles:
            self._send_still(handle.update)

    def _send_still(self, send: Callable[..., object]) -> None:
        data, metadata = self._still
        send(data | {"text/html": standing_by(data["text/html"])}, metadata=metadata, raw=True)

    def _ipython_display_(self) -> None:
        if self.comm is None:
            return print(tr("This widget has been closed. Make a new one."))
        self.wait()
        self._shown_in.add(kernel.cell())
        self._display_both()

    def _display_both(self) -> None:
        """Two outputs: the live view, and a still that can be renewed without disturbing it."""
        self._keep()
        view, for_host = self._repr_mimebundle_() or ({}, {})
        del view["text/plain"]
        view["text/html"] = standing_in(self._still[0]["text/html"])
        display(view, metadata=for_host | {LIVE: True}, raw=True)
        self._handles = [*self._handles[-3:], DisplayHandle()]
        self._send_still(self._handles[-1].display)
