"""Parts of a live figure: a caption, a goal line, bars, marks at an edge, and a small image."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import ArrayLike

from softmax_course.figures import style
from softmax_course.language import tr


def caption(ax: Axes, size: float = 12) -> Text:
    """A title that can change. The blank real title keeps the room for it."""
    title = ax.set_title(" ", size=size)
    return ax.text(0.5, 1, "", ha="center", size=size, transform=title.get_transform())


def goal_line(ax: Axes, level: float | None, percent_across: bool = False) -> None:
    """A level to reach, if there is one: on the y axis, or on an x axis of percentages."""
    look: dict[str, Any] = {"color": style.INK, "linestyle": (0, (2, 3)), "linewidth": 1}
    if level and percent_across:
        ax.axvline(level, **look)
        ax.set_ylim(top=ax.get_ylim()[1] - 1)  # a row for the words, above bars that run downwards
        words, above = tr("goal {:g}%").format(100 * level), ax.get_xaxis_transform()
        ax.text(level - 0.03, 1, words, ha="right", va="top", size=10, transform=above)
    elif level:
        ax.axhline(level, **look)
        words, beside = tr("goal\n{:g}").format(level), ax.get_yaxis_transform()
        ax.text(1.02, level, words, va="center", size=10, transform=beside)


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
            below = value < 0 and self._limits[0] < 0
            bar.set_height(height)
            if self._decimals is None:
                label.set_text(style.number(value))
            else:
                label.set_text(style.rounded(value, self._decimals, self._limits[1]))
            label.set_y(height - self._gap if below else height + self._gap)
            label.set_verticalalignment("top" if below else "bottom")
        return [label.get_text() for label in self._labels]


class Beyond:
    """Triangles at the bottom and the top of the axes, where curves are past them."""

    def __init__(self, ax: Axes, curves: Sequence[Line2D]) -> None:
        self._ax, edges = ax, ax.get_xaxis_transform()
        self._marks = {
            (curve, edge): ax.plot([], [], way, ms=5.5, mew=0, clip_on=False, transform=edges)[0]
            for curve in reversed(curves)  # the first curve's are on top
            for edge, way in enumerate("v^")
        }
        self._note = caption(ax, 10)
        self._note.set(text=tr("Triangles mark points beyond the axis."), color=style.MUTED)
        self.artists: list[Artist] = [*self._marks.values(), self._note]

    def show(self) -> None:
        low, high = self._ax.get_ylim()
        for (curve, edge), marks in self._marks.items():
            marks.set_visible(False)
            if curve.get_visible():
                x, y = np.asarray(curve.get_data())
                if len(past := x[y > high if edge else y < low]):
                    marks.set_data(past, np.full(len(past), edge))
                    marks.set_color(curve.get_color())
                    marks.set_visible(True)
        self._note.set_visible(any(marks.get_visible() for marks in self._marks.values()))


class Tile:
    """A picture of 28 by 28 under a caption."""

    def __init__(self, ax: Axes, cmap: str = "gray", clim: tuple[float, float] = (0, 255)) -> None:
        self._image = ax.imshow(np.zeros((28, 28)), cmap, clim=clim, interpolation="none")
        style.framed(ax)
        self._caption = caption(ax, 11)
        self.artists: list[Artist] = [self._image, self._caption]

    def show(self, image: ArrayLike, text: str) -> None:
        self._image.set_data(np.reshape(image, (28, 28)))
        self._caption.set_text(text)
