"""Figures of Fashion-MNIST: its images, and what a model makes of them."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from helpers.datasets import class_names
from helpers.language import tr
from helpers.plots import _style as style
from helpers.plots._style import Picture


def _tiles(captions: Sequence[str], columns: int, title: str) -> tuple[Figure, list[Axes]]:
    """One captioned square for each caption."""
    rows = math.ceil(len(captions) / columns)
    lines = 1 + max(caption.count("\n") for caption in captions)
    side = min(style.WIDTH / columns - 0.25, 1.9 if rows == 1 else 1.3)
    figure = style.new_figure(0.5 + rows * (side + 0.12 + 0.22 * lines), title)
    axes = [figure.add_subplot(rows, columns, index + 1) for index in range(len(captions))]
    for ax, caption in zip(axes, captions, strict=True):
        ax.set_title(tr(caption), fontsize=11)
        style.framed(ax)
    return figure, axes


def garments(
    images: ArrayLike, captions: Sequence[str], *, title: str, columns: int = 5
) -> Picture:
    """Images with pixels from 0 to 255, each under its caption."""
    figure, axes = _tiles(captions, columns, title)
    for ax, image in zip(axes, np.reshape(images, (-1, 28, 28)), strict=True):
        ax.imshow(image, cmap="gray", vmin=0, vmax=255, interpolation="nearest")
    return style.finish(figure)


def signed_images(
    images: ArrayLike, captions: Sequence[str], *, title: str, label: str, columns: int = 5
) -> Picture:
    """Rows of 784 signed numbers as pictures on one scale: red above zero, blue below."""
    images = np.reshape(images, (-1, 28, 28))
    limit = float(np.quantile(np.abs(images), 0.99))
    figure, axes = _tiles(captions, columns, title)
    for ax, image in zip(axes, images, strict=True):
        drawn = ax.imshow(
            image, cmap=style.SIGNED, vmin=-limit, vmax=limit, interpolation="nearest"
        )
    figure.colorbar(drawn, ax=axes, label=tr(label), shrink=0.9, extend="both", pad=0.02)
    return style.finish(figure)


def pixel_values(image: np.ndarray, top: int, left: int, *, title: str) -> Picture:
    """An image, and the numbers in the 6 by 8 patch whose first pixel is at (top, left)."""
    figure = style.new_figure(3.6, title)
    whole, patch = figure.subplots(1, 2, width_ratios=[3, 4])
    for ax in (whole, patch):
        ax.imshow(image, cmap="gray", vmin=0, vmax=255, interpolation="nearest")
        ax.set(xlabel=tr("column"), ylabel=tr("row"))
    whole.add_patch(Rectangle((left - 0.5, top - 0.5), 8, 6, fill=False, ec=style.ACCENT, lw=2.5))
    patch.set(xticks=range(left, left + 8), yticks=range(top, top + 6))
    patch.set(xlim=(left - 0.5, left + 7.5), ylim=(top + 5.5, top - 0.5))
    for (row, column), value in np.ndenumerate(image[top : top + 6, left : left + 8]):
        colour = "white" if value < 128 else "black"
        patch.text(left + column, top + row, str(value), color=colour, ha="center", va="center")
    return style.finish(figure)


def draw_confusion(ax: Axes, counts: np.ndarray, fontsize: float) -> None:
    names = class_names()
    ax.imshow(counts, cmap="Purples", norm=PowerNorm(0.5, vmin=0), aspect="auto")
    ax.set_xticks(range(10), names, rotation=40, ha="right", rotation_mode="anchor", size=fontsize)
    ax.set_yticks(range(10), names, size=fontsize)
    ax.set(xlabel=tr("predicted class"), ylabel=tr("true class"))


def confusion(counts: np.ndarray, *, title: str) -> Picture:
    """A 10 by 10 confusion matrix, true classes down and predicted classes across."""
    figure = style.new_figure(4.9, title)
    ax = figure.subplots()
    draw_confusion(ax, counts, 11.5)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if count > 0.4 * counts.max() else style.INK if count else "#888888"
        ax.text(column, row, str(count), color=colour, ha="center", va="center")
    return style.finish(figure)


class NumberLine:
    """For each class, where a one-output model's answers fall, beside the number it should give."""

    def __init__(self, ax: Axes) -> None:
        ax.set(xlim=(-1.5, 10.5), ylim=(9.6, -0.6), xticks=range(10))
        ax.set_xlabel(tr("the model's output: middle 50% (thick) and 90% (thin) of each class"))
        ax.set_yticks(range(10), [f"{number}" for number in range(10)])
        ax.set_ylabel(tr("class and its number"), labelpad=72)
        boxes = ax.bar(range(10), 0.9, 1, np.arange(10) - 0.45, color="#FBE3C8", ec=style.ACCENT)
        ax.legend([boxes], [tr("rounds to the right class")], loc="upper right", borderaxespad=0)
        self._thin = LineCollection([], color=style.MAIN, linewidth=1.5)
        self._thick = LineCollection([], color=style.MAIN, linewidth=7)
        ax.add_collection(self._thin, autolim=False)
        ax.add_collection(self._thick, autolim=False)
        beside = ax.get_yaxis_transform()
        self._names = [
            ax.text(-0.045, row, "", ha="right", va="center", transform=beside) for row in range(10)
        ]
        self.artists: list[Artist] = list(chain([self._thin, self._thick], self._names))

    def show(self, outputs: np.ndarray, labels: np.ndarray, numbering: np.ndarray) -> None:
        thin, thick = [], []
        for label, (name, row) in enumerate(zip(class_names(), numbering, strict=True)):
            ordered = np.sort(outputs[labels == label])
            a, b, c, d = ordered[(np.array([0.05, 0.25, 0.75, 0.95]) * len(ordered)).astype(int)]
            thin.append([(a, row), (d, row)])
            thick.append([(b, row), (c, row)])
            self._names[row].set_text(name)
        self._thin.set_segments(thin)
        self._thick.set_segments(thick)


def number_line(
    outputs: np.ndarray, labels: np.ndarray, numbering: np.ndarray, *, title: str
) -> Picture:
    """The spread of a one-output model's answers in each class. Class k has `numbering[k]`."""
    figure = style.new_figure(3.9, title)
    NumberLine(figure.subplots()).show(outputs, labels, numbering)
    return style.finish(figure)
