"""A live figure that trains, and draws each run as it goes."""

import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from helpers.language import tr
from softmax_course.figures import style
from softmax_course.figures.live import LiveFigure
from softmax_course.figures.reader_code import Followed, Function, Problem

_MOST_RUNS = 6
_POINTS = 30  # on the curve of one run
_FRAME_SECONDS = 0.07


class _Dropped(BaseException):
    """Raised through the training loop to end a run that the reader has moved on from."""


@dataclass
class Run:
    label: str
    look: int
    epochs: float
    code: object  # the version of the reader's code that made it
    points: list[tuple[float, ...]] = field(default_factory=list)  # epoch, loss, accuracy
    steps: int = 0
    state: str = "running"  # then "finished" or "stopped"


class StreamingFigure(LiveFigure):
    """Validation loss and accuracy by epoch. A subclass trains in `_train`, through `_run`."""

    _labels_its_runs = True

    def __init__(
        self,
        about: str,
        controls: Sequence[Mapping[str, Any]],
        score: Function,
        loss_ticks: list[list[float]],
        accuracy_limits: tuple[float, float] = (0, 1),
    ) -> None:
        """`loss_ticks` lists the loss axes to choose from, narrowest first."""
        self._score, self._loss_ticks = self.follow(score), loss_ticks
        self._accuracy_limits, self._runs, self._due = accuracy_limits, list[Run](), True
        self._scales: object = None
        super().__init__(about, controls, 3.9)

    def _train(self) -> None:
        raise NotImplementedError

    def draw(self, figure: Figure) -> list[Artist]:
        panels = figure.subplot_mosaic("LA", gridspec_kw={"wspace": 0.09})
        figure.get_layout_engine().set(rect=(0.02, 0.2, 0.965, 0.8))  # type: ignore[union-attr, call-arg]
        self._loss, self._accuracy, key = *panels.values(), figure.add_axes((0, 0, 1, 0.2))
        self._loss.set(yscale="log", xlabel=tr("epoch"), ylabel=tr("validation cross-entropy"))
        style.as_plain_numbers(self._loss.yaxis)
        ticks = self._loss_ticks[0]
        self._loss.set(yticks=ticks, ylim=(min(ticks[0], 0.3), 3))  # sets the labels' width
        self._accuracy.set(xlabel=tr("epoch"), ylabel=tr("validation accuracy"))
        style.as_percent(self._accuracy.yaxis)
        self._loss.grid()
        self._accuracy.grid()
        key.set(xlim=(0, 2), ylim=(2.6, -0.6))
        key.set_axis_off()
        self._slots = []
        for slot in range(_MOST_RUNS):
            x, y = slot // 3 + 0.01, slot % 3
            lines = [ax.plot([], [])[0] for ax in (self._loss, self._accuracy)]
            lines += key.plot([x, x + 0.08], [y, y])
            self._slots.append((lines, key.text(x + 0.1, y, "", va="center", size=10)))
        # The newest run is drawn on top.
        return [artist for lines, text in reversed(self._slots) for artist in (*lines, text)]

    def changed(self, name: str) -> None:
        if name == "clear":
            del self._runs[1:]
        else:
            self._due = True

    def _edited(self) -> None:
        self._due = True

    def update(self) -> str:
        while self._due:
            self._due = False
            with suppress(_Dropped):
                self._train()
        return self._draw_runs()

    def _failed(self, problem: str) -> None:
        for run in self._runs:
            run.state = run.state.replace("running", "stopped")
        self._result = self._draw_runs()
        self._show(problem)

    def _run(
        self, label: str, epochs: float, train: Followed, fit: Function, look: int | None = None
    ) -> None:
        """Call `fit(watch)`, which calls `train`, and draw what `watch` sees as a new curve."""
        kept = [run for run in self._runs if run.state != "running" and run.points]
        kept = kept[: _MOST_RUNS - 1]
        if look is None:
            look = min(set(range(_MOST_RUNS)) - {run.look for run in kept})
        run = Run(label, look, epochs, self._versions[0])
        self._runs = [run, *kept]
        due, painted = 0, -math.inf

        def watch(done: float, W: np.ndarray, b: np.ndarray) -> None:
            nonlocal due, painted
            self._catch_up()
            if self._due:
                raise _Dropped
            run.steps += 1
            if not np.isfinite(W).all():
                text = tr(
                    "{} stopped at step {}: the weights are no longer finite. Something "
                    "overflowed, such as exp in a softmax with no shift."
                )
                raise Problem(text.format(train, run.steps))
            if (position := done / epochs * _POINTS + 1e-9) >= due:
                due = math.floor(position) + 1
                run.points.append((done, *self._score.gives((2,), W, b)))
                if self._frame and time.perf_counter() - painted > _FRAME_SECONDS:
                    with self._worker.stoppable(False):
                        self._draw_runs()
                        self._show(busy=True)
                    painted = time.perf_counter()

        fit(watch)
        if not run.points:
            text = tr(
                "{} never called watch, so there is nothing to draw. Call watch(epochs done, W, "
                "b) after every step."
            )
            raise Problem(text.format(train))
        run.state = "finished" if due > _POINTS else "stopped"
        # A repeat replaces its twin only now: a drag may pass a value without stopping there.
        self._runs = [run, *(r for r in self._runs if (r.label, r.code) != (label, run.code))]

    def _line(self, run: Run) -> str:
        """A run's entry in the key."""
        if run.state == "stopped" or not run.points:
            ending = tr("stopped at step {}").format(run.steps)
        else:
            _, loss, accuracy = run.points[-1]
            digits = ".0f" if 99.9 < loss < 1e6 else "#.3g"
            ending = f"{loss:{digits}},  {accuracy:.1%}"
            ending += " …" if run.state == "running" else ""
        older = "" if run.code == self._versions[0] else tr("older code: ")
        return f"{older}{run.label}:  {ending}"

    def _draw_runs(self) -> str:
        for index, (lines, text) in enumerate(self._slots):
            for artist in (*lines, text):
                artist.set_visible(index < len(self._runs))
        for index, (run, (lines, text)) in enumerate(zip(self._runs, self._slots, strict=False)):
            epoch, loss, accuracy = np.reshape(run.points, (-1, 3)).T
            lines[0].set_data(epoch, loss)
            lines[1].set_data(epoch, accuracy)
            for line in lines:
                line.set(linewidth=1.5 if index else 2.6, **style.series_style(run.look))
                line.set_alpha(1 if run.code == self._versions[0] else 0.4)
            text.set(text=self._line(run), size=min(10, 440 / len(self._line(run))))

        # The axes change only in big steps, since each change costs a whole new background.
        later = np.reshape([point for run in self._runs for point in run.points[2:]], (-1, 3))
        worst, lowest = later[:, 1].max(initial=0), later[:, 2].min(initial=1)
        beyond = [
            10.0**power for power in np.linspace(-1, math.log10(max(worst, 1)) + 1, 5).round()
        ]
        ticks = next((t for t in self._loss_ticks if worst <= t[-1]), beyond)
        limits = self._accuracy_limits if lowest >= self._accuracy_limits[0] else (0, 1)
        scales = (max((run.epochs for run in self._runs), default=3), ticks, limits)
        if scales != self._scales:
            self._scales = scales
            self._loss.set(yticks=ticks, ylim=(ticks[0], ticks[-1]), xlim=(0, scales[0]))
            self._accuracy.set(xlim=(0, scales[0]), ylim=limits)
        key = "; ".join(map(self._line, self._runs))
        return tr("Validation cross-entropy and accuracy, the newest run first. {}.").format(key)
