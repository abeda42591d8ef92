"""Diagrams of small models: label codes, the network, decision regions and descent paths."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike

from helpers.language import tr
from helpers.plots import _style as style
from helpers.plots._style import Picture

TRIANGLE = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, np.sqrt(0.75)]])
_SUBSCRIPTS = "₀₁₂₃"


def mark_classes(ax: Axes, points: np.ndarray, size: float) -> None:
    for point, colour, marker in zip(points, style.CLASS_COLOURS, style.CLASS_MARKERS, strict=True):
        ax.plot(*point, marker, color=colour, markersize=size, clip_on=False)


def encodings(*, title: str) -> Picture:
    """Three classes as numbers on a line, and as one-hot codes at the corners of a triangle."""
    figure = style.new_figure(3.2, title)
    line, triangle = figure.subplots(1, 2)
    names = style.animal_names()
    line.plot([0, 2], [0, 0], color=style.MUTED)
    mark_classes(line, np.array([[0, 0], [1, 0], [2, 0]]), 16)
    for k, name in enumerate(names):
        line.text(k, -0.18, f"{name}\n{k}", ha="center", va="top")
    for start, end, height in [(0, 0.97, 0.22), (1.03, 2, 0.22), (0, 2, 0.55)]:
        line.annotate("", (start, height), (end, height), arrowprops={"arrowstyle": "<->"})
        line.text((start + end) / 2, height + 0.05, str(round(end - start)), ha="center")
    line.set(xlim=(-0.4, 2.4), ylim=(-0.8, 1), title=tr("class numbers"))

    triangle.fill(*TRIANGLE.T, fill=False, edgecolor=style.MUTED, linewidth=2.2)
    mark_classes(triangle, TRIANGLE, 16)
    for k, (x, y) in enumerate([(-0.3, 0), (1.3, 0), (0.84, 0.87)]):
        code = [int(j == k) for j in range(3)]
        triangle.text(x, y, f"{names[k]}\n{code}", ha="center", va="center")
    for x, y in [(0.5, -0.1), (0.13, 0.46), (0.87, 0.46)]:
        triangle.text(x, y, "√2", ha="center", va="center")
    triangle.set(xlim=(-0.55, 1.55), ylim=(-0.2, 1.05), aspect=1, title=tr("one-hot codes"))
    for ax in (line, triangle):
        style.no_ticks(ax)
    return style.finish(figure)


def network(x: np.ndarray, W: np.ndarray, b: np.ndarray, *, title: str) -> Picture:
    """Four pixels joined to three logits by one line for each weight."""
    figure = style.new_figure(3.8, title)
    ax = figure.subplots()
    inputs, outputs = [3.0, 2.0, 1.0, 0.0], [2.7, 1.5, 0.3]
    for (j, k), weight in np.ndenumerate(W):
        width, dashes = 0.5 + 1.6 * abs(weight), "--" if weight < 0 else "-"
        ax.plot([0, 1], [inputs[j], outputs[k]], dashes, color=style.CLASS_COLOURS[k], lw=width)
    for j, y in enumerate(inputs):
        ax.plot(0, y, "s", markersize=32, color=str(x[j]), markeredgecolor=style.INK)
        ax.text(-0.08, y, f"x{_SUBSCRIPTS[j]} = {x[j]:g}", ha="right", va="center")
    for k, (y, name, logit) in enumerate(
        zip(outputs, style.animal_names(), x @ W + b, strict=True)
    ):
        ax.plot(1, y, "o", markersize=36, mfc="white", mec=style.CLASS_COLOURS[k], mew=3)
        ax.text(1, y, f"o{_SUBSCRIPTS[k]}", ha="center", va="center")
        text = tr("{}: score {}\n(bias {})").format(
            name, style.number(logit, 1), style.number(b[k], 1)
        )
        ax.text(1.09, y, text, va="center")
    ax.set(xlim=(-0.35, 1.6), ylim=(-0.4, 3.4))
    ax.set_xlabel(tr("solid: positive weight     dashed: negative     thicker: larger"))
    style.no_ticks(ax)
    return style.finish(figure)


class Plane:
    """Points of up to three classes, over a background tinted by the winning class."""

    def __init__(
        self, ax: Axes, X: np.ndarray, labels: np.ndarray, extent: tuple[float, float, float, float]
    ) -> None:
        self._side = 300
        across, up = np.linspace(*extent[:2], self._side), np.linspace(*extent[2:], self._side)
        self.grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
        tints = 0.75 + 0.25 * to_rgba_array([*style.CLASS_COLOURS, "white"])
        self._tints = np.uint8(255 * tints)
        self.background: AxesImage = ax.imshow(
            [[0]], extent=extent, origin="lower", interpolation="nearest"
        )
        self.points = [
            ax.plot(
                *X[labels == k].T,
                style.CLASS_MARKERS[k],
                color=style.CLASS_COLOURS[k],
                markeredgecolor="white",
                markeredgewidth=0.5,
                label=tr("class {}").format(k),
            )[0]
            for k in np.unique(labels)
        ]
        ax.set(xlim=extent[:2], ylim=extent[2:])
        ax.set(xlabel=tr("feature x₀"), ylabel=tr("feature x₁"))

    def show(self, scores: np.ndarray) -> None:
        """`scores` has one row for each row of `grid`. Where all scores are equal stays white."""
        winner = scores.argmax(axis=1)
        if (scores[:, 1:] == scores[:, :1]).all():
            winner[:] = -1
        self.background.set_data(np.take(self._tints, winner.reshape(self._side, -1), axis=0))


def extent_of(X: np.ndarray) -> tuple[float, float, float, float]:
    """A square that holds all the points."""
    (x, y), half = (X.max(axis=0) + X.min(axis=0)) / 2, 0.55 * np.ptp(X, axis=0).max()
    return x - half, x + half, y - half, y + half


def regions(
    X: np.ndarray,
    labels: np.ndarray,
    models: Mapping[str, Callable[[np.ndarray], np.ndarray]],
    *,
    title: str,
) -> Picture:
    """One panel for each {name: function from points to scores}, tinted by the top score."""
    figure = style.new_figure(3.9, title)
    for ax, (name, model) in zip(
        figure.subplots(1, len(models), squeeze=False)[0], models.items(), strict=True
    ):
        plane = Plane(ax, X, labels, extent_of(X))
        plane.show(model(plane.grid))
        ax.set_title(tr(name))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), handletextpad=0, borderaxespad=0)
    return style.finish(figure)


def valleys(curvatures: np.ndarray, paths: Mapping[str, ArrayLike], *, title: str) -> Picture:
    """Paths of shape (steps, 2) on the bowl sum(curvatures * w ** 2) / 2, one above another."""
    figure = style.new_figure(0.9 + 1.5 * len(paths), title)
    axes = figure.subplots(len(paths), squeeze=False, sharex=True)[:, 0]
    wide, high = np.abs(np.concatenate(list(paths.values()))).max(axis=0) * [1.05, 1.2]
    w0, w1 = np.meshgrid(np.linspace(-wide, wide / 3, 200), np.linspace(-high, high, 100))
    height = np.sqrt(curvatures[0] * w0**2 + curvatures[1] * w1**2)
    for index, (ax, (name, path)) in enumerate(zip(axes, paths.items(), strict=True)):
        ax.contour(w0, w1, height, 10, colors="#CCCCCC", linewidths=1)
        ax.plot(
            *np.transpose(path),
            "o-",
            color=style.SERIES_COLOURS[index],
            markersize=4,
            linewidth=1.4,
        )
        ax.plot(0, 0, "*", color=style.INK, markersize=14)
        ax.set(title=tr(name), ylabel=tr("steep: w₁"))
    ax.set_xlabel(tr("gentle: w₀  (the star is the minimum)"))
    return style.finish(figure)
