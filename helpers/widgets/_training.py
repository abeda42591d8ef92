"""A live figure that trains, and draws each run's loss and accuracy as it goes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.language import tr
from softmax_course.figures import style
from softmax_course.figures.panels import goal_line
from softmax_course.figures.reader_code import Followed, Function, Problem
from softmax_course.figures.streaming import StreamingFigure


class TrainingFigure(StreamingFigure):
    """Validation loss and accuracy by epoch. A subclass trains in `_start`, through `_run`."""

    _fit: Followed  # the reader's training loop
    _leeway = 1  # the loss axis also holds a run that is this many times as high as the lowest

    def __init__(
        self,
        about: str,
        controls: Sequence[Mapping[str, Any]],
        score: Function,
        loss_ticks: list[list[float]],
        goal: float | None = None,
        accuracy_limits: tuple[float, float] = (0, 1),
    ) -> None:
        """`loss_ticks` lists the loss axes to choose from, narrowest first."""
        self._score, self._loss_ticks = self.follow(score, "W, b"), loss_ticks
        self._goal, self._shares = goal, accuracy_limits
        super().__init__(about, controls)

    def _draw_panels(self, figure: Figure) -> list[Axes]:
        self._loss, self._accuracy = figure.subplots(1, 2, sharex=True)
        self._loss.set(yscale="log", xlabel=tr("epoch"), ylabel=tr("validation cross-entropy"))
        style.as_plain_numbers(self._loss.yaxis)
        widest = self._loss_ticks[-1]  # leaves room for its labels
        self._loss.set(yticks=widest, ylim=(widest[0], widest[-1]))
        self._accuracy.set(xlabel=tr("epoch"), ylabel=tr("validation accuracy"), ylim=self._shares)
        style.as_percent(self._accuracy.yaxis)
        self._loss.grid()
        self._accuracy.grid()
        goal_line(self._loss, self._goal)
        return [self._loss, self._accuracy]

    def _run(self, label: str, epochs: float, fit: Function, look: int | None = None) -> None:
        """Call `fit(watch)`, which calls `_fit`, and draw what `watch` sees as a new curve."""
        misuse = tr("{} must call watch(epochs done, W, b) after every step.").format(self._fit)

        def watch(done: Any = None, W: Any = None, b: Any = None, *others: object) -> None:
            if b is None or others or np.ndim(done):
                raise Problem(misuse)
            self._step(run)
            if not np.isfinite(W).all():
                text = tr(
                    "{} stopped at step {}: the weights are no longer finite. Something "
                    "overflowed, such as exp in a softmax with no shift."
                )
                raise Problem(text.format(self._fit, run.steps))
            if run.wants_a_point(done):
                self._record(run, done, *self._score.gives((2,), W, b))

        with self._new_run(label, epochs, look) as run:
            fit(watch)
            if not run.points:
                raise Problem(misuse)

    def _in_words(self, *point: float) -> str:
        _, loss, accuracy = point
        digits = ".0f" if 99.9 < loss < 1e6 else "z#.3g"
        return f"{loss:{digits}},  {style.percent(accuracy)}"

    def _draw_runs(self) -> str:
        # The axis holds both ends of the lowest run, which a wild one therefore cannot flatten. It
        # changes only in big steps, since each change costs a whole new background.
        tops = [max(run.points[0][1], run.points[-1][1]) for run in self._runs if run.points]
        top = max((top for top in tops if top <= self._leeway * min(tops)), default=0)
        ticks = next((t for t in self._loss_ticks if top <= t[-1]), self._loss_ticks[-1])
        epochs = max((run.length for run in self._runs), default=3)
        limits = 0, epochs, min(ticks[0], self._goal or np.inf), ticks[-1]
        if limits != (*self._loss.get_xlim(), *self._loss.get_ylim()):
            self._loss.set_yticks(ticks)
            self._loss.axis(limits)
        key = super()._draw_runs()
        return tr("Validation cross-entropy and accuracy, the newest run first. {}.").format(key)
