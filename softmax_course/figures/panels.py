"""Parts of a live figure that move: a caption, bars and a small image."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text
from numpy.typing import ArrayLike

from softmax_course.figures import style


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
        colours = style.class_colours(np.size(places))
        self._bars = ax.bar(places, 0, **{"color": colours, "width": 0.7, **look})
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


class Tile:
    """A square picture under a caption."""

    def __init__(
        self, ax: Axes, cmap: str = "gray", limits: tuple[float, float] = (0, 255), side: int = 28
    ) -> None:
        self._image = ax.imshow(np.zeros((side, side)), cmap, clim=limits, interpolation="none")
        self._shape = side, side
        style.framed(ax)
        self._caption = caption(ax, 11)
        self.artists: list[Artist] = [self._image, self._caption]

    def show(self, image: ArrayLike, text: str) -> None:
        self._image.set_data(np.reshape(image, self._shape))
        self._caption.set_text(text)
