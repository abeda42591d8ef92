"""What several widgets share: three logits to drag, and a prediction for an image."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from helpers import _validate
from helpers.datasets import Dataset
from helpers.language import tr
from helpers.plots._diagrams import animal_names
from softmax_course.arguments import numbers
from softmax_course.figures import style
from softmax_course.figures.controls import slider
from softmax_course.figures.live import LiveFigure
from softmax_course.figures.panels import Bars, caption, goal_line

LOGITS = ("dog", "cat", "chicken")  # the names of the three logit sliders in `controls`
RATES = (1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 1, 3, 10, 30, 100)


def labelled_images(data: tuple[Any, Any]) -> Dataset:
    """The images that the widgets can show: 28 by 28, in ten classes."""
    images = numbers(data[0], "The images in data", None, 28, 28)
    if images.dtype != np.uint8:
        raise ValueError(f"The images in data must be uint8, from 0 to 255, not {images.dtype}.")
    return Dataset(images, _validate.labels(data[1], 10, len(images), "data"))


def unrounded(p: np.ndarray) -> np.ndarray:
    """A float can round a probability up to 1, though other classes still have a share."""
    return np.where((p == 1) & (np.count_nonzero(p) > 1), 1 - 1e-9, p.astype(float))


def by_animal(values: Iterable[object]) -> str:
    """Such as "dog 2, cat 1, chicken −1"."""
    return style.listed(values, animal_names())


def animal_axis(ax: Axes, title: str, size: float = 11.5) -> Axes:
    ax.set_xticks(range(3), animal_names(), size=size)
    ax.set(title=title, xlim=(-0.6, 2.6))
    return ax


class LogitFigure(LiveFigure):
    """Three logits, as sliders and as bars that can be dragged."""

    def __init__(
        self, about: str, start: Sequence[float], limit: float, *rows: Any, height: float = 3.2
    ) -> None:
        names = zip(LOGITS, animal_names(), start, strict=True)
        sliders = {key: slider(name, value, -limit, limit, 0.1) for key, name, value in names}
        self._held = 0  # the bar in hand
        super().__init__(about, [sliders, *rows], height)

    def _draw_logits(self, ax: Axes, title: str, limit: float, size: float = 11.5) -> list[Artist]:
        self._logit_bars = Bars(animal_axis(ax, title, size), (-limit, limit), None, size=size)
        ax.set_xlabel(tr("↕ drag a bar"), color=style.MUTED)
        self.on_pointer(ax, tr("Drag a logit's bar"), self._drag_bar, (3, 64), self._bar_end)
        return self._logit_bars.artists

    def _shift(self) -> float:
        return 0

    def _logits(self) -> np.ndarray:
        return np.array([self.value(name) for name in LOGITS]) + self._shift()

    def _bar_end(self) -> tuple[float, float]:
        return self._held, self._logits()[self._held]

    def _drag_bar(self, x: float, y: float, is_press: bool) -> None:
        if is_press:
            self._held = min(max(round(x), 0), 2)
        self.controls[LOGITS[self._held]].value = round(y - self._shift(), 1)  # the slider clips it


class Prediction:
    """The ten class probabilities as bars, under the name of the winner."""

    def __init__(self, ax: Axes, names: Sequence[str], goal: float | None = None) -> None:
        self._names = names
        self._bars = ax.barh(range(10), 0, color=style.MAIN, height=0.7)
        ax.set_yticks(range(10), names, size=10.5)
        ax.set(xlim=(0, 1), ylim=(9.6, -0.6), xticks=[0, 0.5, 1], xlabel=tr("probability"))
        style.as_percent(ax.xaxis)
        goal_line(ax, goal, percent_across=True)
        self._caption = caption(ax)
        self.artists: list[Artist] = [*self._bars, self._caption]

    def show(self, p: np.ndarray) -> str:
        for bar, probability in zip(self._bars, p, strict=True):
            bar.set_width(probability)
        top = np.argsort(-p, kind="stable")[:3]
        odds = [style.percent(share, 0) for share in unrounded(p)[top]]
        self._caption.set_text(f"{self._names[top[0]]}  {odds[0]}")
        return tr("The model says: {}.").format(style.listed(odds, [self._names[k] for k in top]))
