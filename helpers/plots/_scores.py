"""How good a model is: its loss and accuracy, and whether its confidence can be trusted."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from numpy.typing import ArrayLike

from helpers.language import tr
from softmax_course.arguments import Name, numbers
from softmax_course.figures import charts, style
from softmax_course.figures.inputs import Pairs
from softmax_course.figures.picture import chart


@chart
def loss_and_accuracy(
    x: ArrayLike,
    series: Mapping[Name, Pairs],
    *,
    title: str,
    xlabel: str,
    log_x: bool = False,
    log_y: bool = False,
) -> Figure:
    """Two panels from {name: one (loss, accuracy) pair for each x}."""
    figure = style.new_figure(3.7 + charts.legend_height(series), title)
    left, right = figure.subplots(1, 2)
    for column, (ax, label) in enumerate([(left, tr("cross-entropy")), (right, tr("accuracy"))]):
        charts.draw_curves(ax, x, {name: v[:, column] for name, v in series.items()}, log_x)
        ax.set(xlabel=tr(xlabel), ylabel=label)
    if log_y:
        left.set_yscale("log")
        style.as_plain_numbers(left.yaxis)
        if np.ptp(np.floor(np.log10(left.get_ylim()))) < 2:  # under two powers of ten to label
            left.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    style.as_percent(right.yaxis)
    charts.legend_below(left, series)
    figure.set_label(f"{charts.curves_in_words(left, False)} {charts.curves_in_words(right, True)}")
    return figure


@chart
def reliability(bins: ArrayLike, *, title: str) -> Figure:
    """A reliability diagram from rows of (count, mean confidence, accuracy), one row a bin."""
    counts, confidence, accuracy = numbers(bins, "bins", None, 3).T
    figure = style.new_figure(3.8, title)
    left, right = figure.subplots(1, 2)
    left.plot([0, 1], [0, 1], color=style.MUTED, linestyle=":", label=tr("calibrated"))
    left.plot(confidence, accuracy, "o-", color=style.MAIN, label=tr("our model"), clip_on=False)
    left.set(ylabel=tr("accuracy in the bin"), ylim=(0, 1))
    left.legend(loc="upper left", handlelength=1.4, borderaxespad=0)
    style.as_percent(left.yaxis)
    right.vlines(confidence, 0, counts, color=style.MAIN, linewidth=8, clip_on=False)
    right.set(ylabel=tr("predictions in the bin"), ylim=(0, None))
    for ax in (left, right):
        ax.set(xlabel=tr("mean confidence in the bin"), xlim=(0, 1))
        ax.grid()
        style.as_percent(ax.xaxis)
    top = counts.argmax()
    words = tr(
        "Accuracy against confidence, beside the size of each bin. The fullest bin holds {:.0%} "
        "of the predictions, with confidence {:.0%} and accuracy {:.0%}."
    )
    figure.set_label(words.format(counts[top] / counts.sum(), confidence[top], accuracy[top]))
    return figure
