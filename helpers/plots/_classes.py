"""What a model makes of each class: the confusion matrix, and outputs on a number line."""

from collections.abc import Sequence
from unicodedata import east_asian_width

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from helpers import _validate
from helpers.language import tr
from softmax_course.arguments import Name, array, numbers
from softmax_course.figures import inputs, style
from softmax_course.figures.inputs import Matrix, Vector
from softmax_course.figures.picture import chart

_MOST_WRITTEN = 20  # classes whose counts still fit in their cells
_MOST_NAMED = 50  # on an axis


def draw_confusion(ax: Axes, counts: np.ndarray, names: Sequence[str], fontsize: float) -> None:
    ax.imshow(
        counts, cmap="Purples", norm=PowerNorm(0.5, vmin=0), aspect="auto", interpolation="none"
    )
    places = range(0, len(names), 1 + (len(names) - 1) // _MOST_NAMED)
    names = [names[k] for k in places]
    ax.set_xticks(places, names, size=fontsize)
    ax.set_yticks(places, names, size=fontsize)
    longest = max(sum(1 + (east_asian_width(c) == "W") for c in name) for name in names)
    if len(names) * longest > 35:  # too long to stand side by side
        for label in ax.get_xticklabels():
            label.set(rotation=40 if len(names) <= 20 else 90, ha="right", rotation_mode="anchor")
    ax.set(xlabel=tr("predicted class"), ylabel=tr("true class"))


@chart
def confusion(counts: Matrix, *, title: str, names: Sequence[Name] | None = None) -> Figure:
    """A confusion matrix of counts or shares, true classes down and predicted classes across."""
    K = len(counts)
    numbers(counts, "counts", K, K)
    figure = style.new_figure(min(1.9 + 0.3 * max(K, 5), 8), title)
    ax, size = figure.subplots(), float(np.interp(K, [10, _MOST_NAMED], [11.5, 7]))
    names = inputs.names(names, K)
    draw_confusion(ax, counts, names, size)
    decimals = 0 if (counts % 1 == 0).all() else 2
    for (row, column), count in np.ndenumerate(counts) if K <= _MOST_WRITTEN else ():
        colour = "white" if count > 0.4 * np.nanmax(counts) else style.INK if count else "#767676"
        text = style.number(count, decimals)
        ax.text(column, row, text, color=colour, ha="center", va="center", size=min(size, 160 / K))
    if K > _MOST_WRITTEN:
        figure.colorbar(ax.images[0])
    errors = np.nan_to_num(counts * (1 - np.eye(K)))
    true, said = np.unravel_index(errors.argmax(), errors.shape)
    words = tr("A confusion matrix of {} classes, true down and predicted across.").format(K)
    worst = tr("The commonest mistake is {} taken for {}: {}.").format(
        names[true], names[said], style.number(errors.max(), decimals)
    )
    figure.set_label(f"{words} {worst}" if errors.any() else words)
    return figure


class NumberLine:
    """For each class, where a one-output model's answers fall, beside the number it should give."""

    def __init__(self, ax: Axes, names: Sequence[str]) -> None:
        self._class_names, K = names, len(names)
        ax.set(xlim=(-1.5, K + 0.5), ylim=(K - 0.4, -0.6), xticks=range(0, K, 1 + K // 25))
        ax.set_xlabel(tr("the model's output: middle 50% (thick) and 90% (thin) of each class"))
        ax.set_yticks(range(K), inputs.names(None, K))
        ax.set_ylabel(tr("class and its number"), labelpad=max(72, 7 * max(map(len, names))))
        boxes = ax.bar(range(K), 0.9, 1, np.arange(K) - 0.45, color="#FBE3C8", ec=style.ACCENT)
        ax.legend([boxes], [tr("rounds to the right class")], loc="upper right", borderaxespad=0)
        self._thin = LineCollection([], color=style.MAIN, linewidth=1.5)
        self._thick = LineCollection([], color=style.MAIN, linewidth=7)
        ax.add_collection(self._thin, autolim=False)
        ax.add_collection(self._thick, autolim=False)
        beside, x = ax.get_yaxis_transform(), -0.045 if K <= 10 else -0.06
        self._names = [
            ax.text(x, row, "", ha="right", va="center", transform=beside) for row in range(K)
        ]
        self.artists: list[Artist] = [self._thin, self._thick, *self._names]

    def show(self, outputs: np.ndarray, labels: np.ndarray, numbering: np.ndarray) -> None:
        thin, thick = [], []
        for label, (name, row) in enumerate(zip(self._class_names, numbering, strict=True)):
            self._names[row].set_text(name)
            ordered = np.sort(outputs[labels == label])
            if len(ordered):
                places = np.array([0.05, 0.25, 0.75, 0.95]) * len(ordered)
                a, b, c, d = ordered[places.astype(int)]
                thin.append([(a, row), (d, row)])
                thick.append([(b, row), (c, row)])
        self._thin.set_segments(thin)
        self._thick.set_segments(thick)


@chart
def number_line(
    outputs: np.ndarray,
    labels: np.ndarray,
    numbering: Vector,
    *,
    title: str,
    names: Sequence[Name] | None = None,
) -> Figure:
    """The spread of a one-output model's answers in each class. Class k has `numbering[k]`."""
    K, outputs = len(numbering), numbers(array(outputs, "outputs").ravel(), "outputs", None)
    labels = _validate.labels(array(labels, "labels").ravel(), K, len(outputs), "outputs")
    if numbering.dtype.kind == "f" or sorted(numbering) != list(range(K)):
        raise ValueError(f"numbering must hold each whole number from 0 to {K - 1} once.")
    figure = style.new_figure(1.4 + 0.25 * max(K, 6), title)
    names = inputs.names(names, K)
    NumberLine(figure.subplots(), names).show(outputs, labels, numbering)
    present = np.unique(labels)
    medians = [
        f"({numbering[k]}) {style.number(np.median(outputs[labels == k]), 1)}" for k in present
    ]
    words = tr("The spread of the outputs in each class. Its number, and its median output: {}.")
    figure.set_label(words.format(style.listed(medians, [names[k] for k in present])))
    return figure
