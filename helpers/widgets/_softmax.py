"""Lesson 03: logits, their probabilities, and the point that these make in the triangle."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from helpers.language import tr
from helpers.plots._diagrams import TRIANGLE, animal_names, mark_classes
from helpers.widgets._panels import LOGITS, LogitFigure, animal_axis, by_animal, unrounded
from softmax_course.arguments import Positive, checked
from softmax_course.figures import style
from softmax_course.figures.controls import slider, stepped
from softmax_course.figures.panels import Bars, goal_line
from softmax_course.figures.reader_code import Function


class SoftmaxExplorer(LogitFigure):
    """Shows `softmax((logits + shift) / temperature)` for three logits. `goal` is a probability."""

    @checked
    def __init__(self, softmax: Function, *, goal: Positive | None = None) -> None:
        self._softmax, self._goal = self.follow(softmax, "logits"), goal
        others = {
            "shift": slider(tr("shift"), 0, -5, 5, 0.1),
            "temperature": stepped(tr("temperature"), 1, (0.1, 0.2, 0.5, 1, 2, 5, 10)),
        }
        super().__init__(tr("Widget: from logits to probabilities"), (2, 1, -1), 5, others)

    def draw(self, figure: Figure) -> list[Artist]:
        left, middle, right = figure.subplots(1, 3, width_ratios=[1, 1, 1.15])
        logits = self._draw_logits(left, tr("logit + shift"), 10)
        self._probabilities = Bars(animal_axis(middle, tr("probability")), (0, 1), 3)
        middle.set_yticks([0, 0.5, 1])
        goal_line(middle, self._goal)
        centre = TRIANGLE.mean(axis=0)
        for k, name in enumerate(animal_names()):
            corner, one, other = np.roll(TRIANGLE, -k, axis=0)
            kite = np.array([corner, (corner + one) / 2, centre, (corner + other) / 2])
            right.fill(*kite.T, color=style.class_colours(3)[k], alpha=0.25, linewidth=0)
            right.text(*corner + (0, 0.12 if k == 2 else -0.13), name, ha="center", va="center")
        mark_classes(right, TRIANGLE, 8)
        right.set(xlim=(-0.13, 1.13), ylim=(-0.25, 1.15), aspect="equal", title=tr("as one point"))
        right.set_xlabel(tr("drag the point"), color=style.MUTED)
        style.no_ticks(right)
        (self._point,) = right.plot(*centre, "o", color=style.INK, mec="white", markersize=12)
        label = tr("Drag the point in the triangle")
        self.on_pointer(right, label, self._drag_point, at=lambda: np.ravel(self._point.get_data()))
        return [*logits, *self._probabilities.artists, self._point]

    def _shift(self) -> float:
        return self.value("shift")

    def _drag_point(self, x: float, y: float, _: bool) -> None:
        """Exercise 3.5: the logits of a distribution are its logarithms, up to a shift."""
        p = np.linalg.solve(np.vstack([TRIANGLE.T, np.ones(3)]), [x, y, 1]).clip(0.001)
        logits = self.value("temperature") * np.log(p)
        for name, logit in zip(LOGITS, logits - (logits.max() + logits.min()) / 2, strict=True):
            self.controls[name].value = round(logit, 2)

    def update(self) -> str:
        p = unrounded(self._softmax.gives((3,), self._logits() / self.value("temperature")))
        self._point.set_data(*(p @ TRIANGLE)[:, None])
        logits, shares = self._logit_bars.show(self._logits()), self._probabilities.show(p)
        text = tr("Logits with the shift: {}. Probabilities: {}.")
        return text.format(by_animal(logits), by_animal(shares))
