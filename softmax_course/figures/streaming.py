"""A live figure that starts a long run at every move, and draws it as it goes."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from softmax_course.figures import style
from softmax_course.figures.live import LiveFigure
from softmax_course.figures.panels import Beyond
from softmax_course.figures.reader_code import Problem
from softmax_course.language import tr

_MOST_RUNS = 6
_POINTS = 30  # on the curve of one run
_FRAME_SECONDS = 0.12  # between two frames of a run. Each takes time from the training.


class _Dropped(BaseException):
    """Raised through the reader's loop to end a run that they have moved on from."""


@dataclass
class Run:
    label: str
    look: int
    length: float  # where its x will end
    code: object  # the version of the reader's code that made it
    points: list[tuple[float, ...]] = field(default_factory=list)  # x, then a y for each panel
    steps: int = 0
    state: str = "running"  # then "finished" or "stopped"
    painted: float = -math.inf  # when it was last sent to the browser

    def wants_a_point(self, x: float) -> bool:
        return not self.points or self.stage(x) > self.stage(self.points[-1][0])

    def stage(self, x: float) -> int:
        return math.floor(x / self.length * _POINTS + 1e-9)


class StreamingFigure(LiveFigure):
    """The newest runs, each as a curve in every panel, above a key."""

    _labels_its_runs = True

    def __init__(self, about: str, controls: Sequence[Mapping[str, Any]]) -> None:
        self._runs, self._due, self._problem = list[Run](), True, ""
        super().__init__(about, controls, 3.9)

    def _draw_panels(self, figure: Figure) -> list[Axes]:
        raise NotImplementedError

    def _start(self) -> None:
        """Within `_new_run`, call `_step` at every step, and `_record` when a point is wanted."""
        raise NotImplementedError

    def _in_words(self, *point: float) -> str:
        raise NotImplementedError

    def draw(self, figure: Figure) -> list[Artist]:
        panels = self._draw_panels(figure)
        figure.get_layout_engine().set(rect=(0.02, 0.2, 0.965, 0.8))  # type: ignore[union-attr, call-arg]
        key = figure.add_axes((0, 0, 1, 0.2))
        key.set(xlim=(0, 2), ylim=(2.6, -0.6))
        key.set_axis_off()
        self._slots = []
        for slot in range(_MOST_RUNS):
            x, y = slot // 3 + 0.01, slot % 3
            lines = [ax.plot([], [])[0] for ax in panels]
            lines += key.plot([x, x + 0.08], [y, y])
            self._slots.append((lines, key.text(x + 0.1, y, "", va="center", size=10)))
        self._beyond = [Beyond(ax, ax.lines[-_MOST_RUNS:]) for ax in panels]
        # The newest run is drawn on top.
        runs = [artist for lines, text in reversed(self._slots) for artist in (*lines, text)]
        return runs + [artist for marks in self._beyond for artist in marks.artists]

    def changed(self, name: str) -> None:
        if name == "clear":
            del self._runs[1:]
        else:
            self._due = True

    def _edited(self) -> None:
        self._due = True

    def update(self) -> str:
        while self._due:
            self._due, self._problem = False, ""
            with suppress(_Dropped):
                self._start()
        if self._problem:  # it holds until the next run
            raise Problem(self._problem)
        return self._draw_runs()

    def _failed(self, problem: str) -> None:
        for run in self._runs:
            run.state = run.state.replace("running", "stopped")
        self._problem, self._result = problem, self._draw_runs()
        self._show(problem)

    @contextmanager
    def _new_run(self, label: str, length: float, look: int | None) -> Iterator[Run]:
        kept = [run for run in self._runs if run.state != "running" and run.points]
        kept = kept[: _MOST_RUNS - 1]
        if look is None:
            look = min(set(range(_MOST_RUNS)) - {run.look for run in kept})
        run = Run(label, look, length, self._versions[0])
        self._runs = [run, *kept]
        yield run
        run.state = "finished" if run.stage(run.points[-1][0]) >= _POINTS else "stopped"
        # A repeat replaces its twin only now: a drag may pass a value without stopping there.
        self._runs = [run, *(r for r in self._runs if (r.label, r.code) != (label, run.code))]

    def _step(self, run: Run) -> None:
        self._catch_up()
        if self._due:
            raise _Dropped
        run.steps += 1

    def _record(self, run: Run, *point: float) -> None:
        run.points.append(point)
        if self._frame and time.perf_counter() - run.painted > _FRAME_SECONDS:
            with self._worker.stoppable(False):
                self._draw_runs()
                self._show(partial=True)
            self._worker.announce()
            run.painted = time.perf_counter()

    def _line(self, run: Run) -> str:
        """A run's entry in the key."""
        if run.state == "stopped" or not run.points:
            ending = tr("stopped at step {}").format(run.steps)
        else:
            ending = self._in_words(*run.points[-1]) + (" …" if run.state == "running" else "")
        older = "" if run.code == self._versions[0] else tr("older code: ")
        return f"{older}{run.label}:  {ending}"

    def _draw_runs(self) -> str:
        """Returns the key as one line. A subclass adds to this, to fit the panels to the runs."""
        for index, (lines, text) in enumerate(self._slots):
            for artist in (*lines, text):
                artist.set_visible(index < len(self._runs))
        for index, (run, (lines, text)) in enumerate(zip(self._runs, self._slots, strict=False)):
            x, *ys = np.reshape(run.points, (-1, len(lines))).T
            for line, y in zip(lines[:-1], ys, strict=True):  # the last line is the key's
                line.set_data(x, y)
            for line in lines:
                line.set(linewidth=1.5 if index else 2.6, **style.series_style(run.look))
                line.set_alpha(1 if run.code == self._versions[0] else 0.4)
            text.set(text=self._line(run), size=min(10, 440 / len(self._line(run))))
        for marks in self._beyond:
            marks.show()
        return "; ".join(map(self._line, self._runs))
