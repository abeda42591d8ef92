"""The live figure that every widget is built on.

The browser gets the figure's background once, and then a frame for each move: only the artists
that move, as SVG. live.js is the other half.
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

from softmax_course.arguments import Count, Positive, checked, conform
from softmax_course.figures import controls, kernel, still, style, svg
from softmax_course.figures.controls import describe
from softmax_course.figures.picture import bundle, png_of
from softmax_course.figures.reader_code import Followed, Function, explain, versions
from softmax_course.figures.saving import LIVE
from softmax_course.figures.worker import Stopped, Worker
from softmax_course.language import tr


class _Area(NamedTuple):
    ax: Axes
    label: str
    act: Callable[[float, float, bool], object]
    cells: tuple[int, int]


class LiveFigure(anywidget.AnyWidget):
    """Controls above a matplotlib figure. A subclass writes `draw` and `update`.

    `about` names the widget. `controls` is {name: ipywidgets control}, or a list of such rows.
    `height` is in inches, for a width of 8. docs/widgets.md has an example.
    """

    _esm = Path(__file__).with_name("live.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("live.css").read_text(encoding="utf-8")
    _plan: Any = traitlets.Dict().tag(sync=True)
    _background = traitlets.Unicode().tag(sync=True)
    _frame: Any = traitlets.Dict().tag(sync=True)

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
        self._worker, self._starting = Worker(self._work, self._keep), threading.Lock()
        self._answered, self._result, self._kept = 0, "", None
        self._followed = [*self._followed, Followed(type(self).update)]
        self._versions = versions(self._followed)
        self._worker.start()
        kernel.enter(self)
        try:
            self._build(plan, height)
            self._refresh()
            self.wait()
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
    def follow(self, function: Function) -> Followed:
        """A stand-in for `function` that calls it as the notebook last defined it."""
        self._followed = [*self._followed, Followed(function)]
        return self._followed[-1]

    @checked
    def on_pointer(
        self,
        ax: Axes,
        label: str,
        act: Callable[[float, float, bool], object],
        cells: tuple[Count, Count] = (20, 20),
    ) -> None:
        """In `draw`: call `act(x, y, is_press)`, in data units, for a press in `ax` and its drag.

        The arrow keys move a pointer over a grid of `cells`, across and up.
        """
        self._areas.append(_Area(ax, label, act, cells))

    def wait(self) -> None:
        """Block until the figure shows the last move. An interrupt stops the work too."""
        try:
            if self.comm is not None and not isinstance(threading.current_thread(), Worker):
                self._worker.wait()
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
        self._plan, self._background, self._frame = {}, "", {}
        for name in set(vars(self)) - self._machinery:
            delattr(self, name)

    def __del__(self) -> None:
        """An open widget is collected only as Python exits, when it is too late to close it."""

    def _build(self, rows: list[list[dict[str, Any]]], height: float) -> None:
        with style.DRAWING, style.applied():
            self._heading = still.banner(
                tr(
                    "A still picture. Click it, choose Run → Run All Above Selected Cell, and "
                    "press Shift+Enter."
                )
            )
            self._figure = figure = style.new_figure(height)
            self._moving = list(self.draw(figure) or ())
            for order, artist in enumerate(self._moving):
                artist.set(animated=True, in_layout=False, zorder=10 + order)
            figure.set_dpi(svg.DPI)
            figure.draw_without_rendering()
            figure.set_layout_engine("none")  # the panels stay put from now on
        areas = [
            {
                "label": a.label,
                "cells": a.cells,
                "box": [
                    float(side)
                    for side in a.ax.bbox.transformed(figure.transFigure.inverted()).bounds
                ],
            }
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
            while not self._worker.submit(action):
                self._worker = Worker(self._work, self._keep)
                self._worker.start()

    def _moved_by_code(self, name: str) -> None:
        if self.comm is not None and threading.current_thread() is not self._worker:
            self._refresh(partial(self.changed, name))
            if not self._labels_its_runs:
                self.wait()

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if message.get("stop"):
            self.stop()
        else:
            self._refresh(partial(self._apply, message, buffers))

    def _apply(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        self._answered = message["id"]
        for event in message["events"]:
            if "area" in event:
                ax, _, act, _ = self._areas[event["area"]]
                x, y = (ax.transAxes - ax.transData).transform((event["x"], event["y"]))
                act(float(x), float(y), event["press"])
            else:
                controls.apply(self.controls[event["name"]], event.get("value"), buffers)
                self.changed(event["name"])

    def _follow_edits(self) -> None:
        """Called after every cell."""
        before, self._versions = self._versions, versions(self._followed)
        if before[0] != self._versions[0]:
            self.stop()
            self._refresh(self._edited)
        elif before[1] != self._versions[1]:
            self._refresh()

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
            self._show()
        except Stopped:
            problem = tr("Stopped. Move a control to go on.")
        except BaseException as error:  # even the reader's exit() must not end the worker
            problem = explain(error, list(self._followed))
        if problem:
            self._failed(problem)
        if self._labels_its_runs and not self._worker.actions:
            self._keep()  # a reader may save as soon as a run ends

    def _failed(self, problem: str) -> None:
        """The last picture was of other numbers, so it goes."""
        self._result = ""
        self._show(problem=problem, blank=True)

    def _show(self, problem: str = "", blank: bool = False, busy: bool = False) -> None:
        with style.DRAWING, self.hold_sync():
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
                "busy": busy,
            }

    def _keep(self) -> None:
        """Bring the still picture, which is what a notebook saves, up to date."""
        if self._handles and self._frame.get("svg") not in ("", self._kept):
            data, metadata = self._still()
            for handle in self._handles:
                handle.update(data, metadata=metadata, raw=True)

    def _still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        with style.DRAWING:
            self._kept = self._frame["svg"]
            picture = still.picture(self._figure, self._moving, self._heading)
        return bundle(png_of(picture), self._about, f"{self._about}. {self._result}", style.WIDTH)

    def _ipython_display_(self) -> None:
        """Two outputs: the live view, and a still that live.css hides while the view is alive."""
        if self.comm is None:
            return print(tr("This widget has been closed. Make a new one."))
        self.wait()
        view = {"model_id": self.model_id, "version_major": 2, "version_minor": 0}
        display({"application/vnd.jupyter.widget-view+json": view}, metadata={LIVE: True}, raw=True)
        data, metadata = self._still()
        if handle := display(data, metadata=metadata, raw=True, display_id=True):
            self._handles = [*self._handles[-3:], handle]
