"""Parts of a figure that several widgets share: bars, a small image and a prediction."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text
from numpy.typing import ArrayLike

from helpers.datasets import class_names
from helpers.language import tr
from helpers.plots._diagrams import animal_names
from softmax_course.figures import style
from softmax_course.figures.controls import slider
from softmax_course.figures.live import LiveFigure

LOGITS = ("dog", "cat", "chicken")  # the names of the three logit sliders in `controls`
RATES = (1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 1, 3, 10, 30, 100)


def by_animal(values: Iterable[object]) -> str:
    """Such as "dog 2, cat 1, chicken −1"."""
    return style.listed(values, animal_names())


def caption(ax: Axes, size: float = 12) -> Text:
    """A title that can change. The blank real title keeps the room for it."""
    title = ax.set_title(" ", size=size)
    return ax.text(0.5, 1, "", ha="center", size=size, transform=title.get_transform())


class Bars:
    """Upright bars with their values written at their ends. A bar stops at the edge of the axes."""

    def __init__(
        self,
        ax: Axes,
        limits: tuple[float, float],
        decimals: int | None,
        places: ArrayLike = (0, 1, 2),
        size: float = 11.5,
        **look: Any,
    ) -> None:
        low, high = self._limits = limits
        self._decimals, self._gap = decimals, 0.02 * (high - low)
        ax.set_ylim(low - 7 * self._gap if low < 0 else 0, high + 7 * self._gap)
        ax.axhline(0, color=style.INK, linewidth=0.8)
        self._bars = ax.bar(places, 0, **{"color": style.class_colours(3), "width": 0.7, **look})
        self._labels = [ax.text(x, 0, "", ha="center", size=size) for x in np.asarray(places)]
        self.artists: list[Artist] = [*self._bars, *self._labels]

    def show(self, values: Iterable[float]) -> list[str]:
        """Returns the values as they are written."""
        for bar, label, value in zip(self._bars, self._labels, values, strict=True):
            height = min(max(value, self._limits[0]), self._limits[1])
            below = height < -self._gap / 10
            bar.set_height(height)
            label.set_text(style.number(value, self._decimals))
            label.set_y(height - self._gap if below else height + self._gap)
            label.set_verticalalignment("top" if below else "bottom")
        return [label.get_text() for label in self._labels]


def animal_axis(ax: Axes, title: str, size: float = 11.5) -> Axes:
    ax.set_xticks(range(3), animal_names(), size=size)
    ax.set(title=title, xlim=(-0.6, 2.6))
    return ax


class LogitFigure(LiveFigure):
    """Three logits, as sliders and as bars that can be dragged."""

    def __init__(
        self, about: str, start: Sequence[float], limit: float, *rows: dict[str, Any]
    ) -> None:
        names = zip(LOGITS, animal_names(), start, strict=True)
        sliders = {key: slider(name, value, -limit, limit, 0.1) for key, name, value in names}
        super().__init__(about, [sliders, *rows])

    def _draw_logits(self, ax: Axes, title: str, limit: float, size: float = 11.5) -> list[Artist]:
        self._logit_bars = Bars(animal_axis(ax, title, size), (-limit, limit), None, size=size)
        ax.set_xlabel(tr("↕ drag a bar"), color=style.MUTED)
        self.on_pointer(ax, tr("Drag a logit's bar"), self._drag_bar, (3, 41))
        return self._logit_bars.artists

    def _shift(self) -> float:
        return 0

    def _logits(self) -> np.ndarray:
        return np.array([self.value(name) for name in LOGITS]) + self._shift()

    def _drag_bar(self, x: float, y: float, is_press: bool) -> None:
        if is_press:
            self._held = LOGITS[min(max(round(x), 0), 2)]
        self.controls[self._held].value = round(y - self._shift(), 1)  # the slider clips it


class Tile:
    """A 28 by 28 picture under a caption."""

    def __init__(
        self, ax: Axes, cmap: str = "gray", limits: tuple[float, float] = (0, 255)
    ) -> None:
        self._image = ax.imshow(np.zeros((28, 28)), cmap, clim=limits, interpolation="none")
        style.framed(ax)
        self._caption = caption(ax, 11)
        self.artists: list[Artist] = [self._image, self._caption]

    def show(self, image: ArrayLike | None, text: str = "") -> None:
        self._image.set_visible(image is not None)
        if image is not None:
            self._image.set_data(np.reshape(image, (28, 28)))
        self._caption.set_text(text)


class Prediction:
    """The ten class probabilities as bars, under the name of the winner."""

    def __init__(self, ax: Axes) -> None:
        self._bars = ax.barh(range(10), 0, color=style.MAIN, height=0.7)
        ax.set_yticks(range(10), class_names(), size=10.5)
        ax.set(xlim=(0, 1), ylim=(9.6, -0.6), xticks=[0, 0.5, 1], xlabel=tr("probability"))
        style.as_percent(ax.xaxis)
        self._caption = caption(ax)
        self.artists: list[Artist] = [*self._bars, self._caption]

    def show(self, p: np.ndarray) -> str:
        for bar, probability in zip(self._bars, p, strict=True):
            bar.set_width(probability)
        self._caption.set_text(f"{class_names()[p.argmax()]}  {p.max():.0%}")
        top = np.argsort(-p, kind="stable")[:3]
        odds = style.listed([f"{p[k]:.0%}" for k in top], [class_names()[k] for k in top])
        return tr("The model says: {}.").format(odds)
