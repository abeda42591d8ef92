"""A live figure that trains, and draws each run's loss and accuracy as it goes."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.language import tr
from softmax_course.figures import style
from softmax_course.figures.reader_code import Followed, Function, Problem
from softmax_course.figures.streaming import StreamingFigure


class TrainingFigure(StreamingFigure):
    """Validation loss and accuracy by epoch. A subclass trains in `_start`, through `_run`."""

    _first_fitted = 2  # the axes need not hold a run's earlier points, from a barely trained model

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
        self._accuracy_limits = accuracy_limits
        self._scales: object = None
        super().__init__(about, controls)

    def _draw_panels(self, figure: Figure) -> list[Axes]:
        self._loss, self._accuracy = figure.subplots(1, 2, gridspec_kw={"wspace": 0.09})
        self._loss.set(yscale="log", xlabel=tr("epoch"), ylabel=tr("validation cross-entropy"))
        style.as_plain_numbers(self._loss.yaxis)
        ticks = self._loss_ticks[0]
        self._loss.set(yticks=ticks, ylim=(min(ticks[0], 0.3), 3))  # sets the labels' width
        self._accuracy.set(xlabel=tr("epoch"), ylabel=tr("validation accuracy"))
        style.as_percent(self._accuracy.yaxis)
        self._loss.grid()
        self._accuracy.grid()
        return [self._loss, self._accuracy]

    def _run(
        self, label: str, epochs: float, train: Followed, fit: Function, look: int | None = None
    ) -> None:
        """Call `fit(watch)`, which calls `train`, and draw what `watch` sees as a new curve."""

        def watch(done: float, W: np.ndarray, b: np.ndarray) -> None:
            self._step(run)
            if not np.isfinite(W).all():
                text = tr(
                    "{} stopped at step {}: the weights are no longer finite. Something "
                    "overflowed, such as exp in a softmax with no shift."
                )
                raise Problem(text.format(train, run.steps))
            if run.wants_a_point(done):
                self._record(run, done, *self._score.gives((2,), W, b))

        with self._new_run(label, epochs, look) as run:
            fit(watch)
            if not run.points:
                text = tr(
                    "{} never called watch, so there is nothing to draw. Call watch(epochs done, "
                    "W, b) after every step."
                )
                raise Problem(text.format(train))

    def _in_words(self, *point: float) -> str:
        _, loss, accuracy = point
        digits = ".0f" if 99.9 < loss < 1e6 else "#.3g"
        return f"{loss:{digits}},  {accuracy:.1%}"

    def _draw_runs(self) -> str:
        # The axes change only in big steps, since each change costs a whole new background.
        points = [point for run in self._runs for point in run.points[self._first_fitted :]]
        fitted = np.reshape(points, (-1, 3))
        worst, lowest = fitted[:, 1].max(initial=0), fitted[:, 2].min(initial=1)
        beyond = [
            10.0**power for power in np.linspace(-1, math.log10(max(worst, 1)) + 1, 5).round()
        ]
        ticks = next((t for t in self._loss_ticks if worst <= t[-1]), beyond)
        limits = self._accuracy_limits if lowest >= self._accuracy_limits[0] else (0, 1)
        scales = (max((run.length for run in self._runs), default=3), ticks, limits)
        if scales != self._scales:
            self._scales = scales
            self._loss.set(yticks=ticks, ylim=(ticks[0], ticks[-1]), xlim=(0, scales[0]))
            self._accuracy.set(xlim=(0, scales[0]), ylim=limits)
        key = super()._draw_runs()
        return tr("Validation cross-entropy and accuracy, the newest run first. {}.").format(key)
