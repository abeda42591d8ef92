"""General charts: curves, bars, dots and histograms."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator
from numpy.typing import ArrayLike

from helpers.language import tr
from helpers.plots import _inputs
from softmax_course.figures import style
from softmax_course.figures.picture import chart


def _draw_curves(ax: Axes, x: ArrayLike, series: Mapping[str, ArrayLike], log_x: bool) -> None:
    x = np.asarray(x)
    for index, (name, y) in enumerate(series.items()):
        marker = "os^Dv"[index % 5] if len(x) <= 15 else ""
        if np.shape(y)[:1] != x.shape[:1]:
            raise ValueError(f"There are {len(x)} values of x, but a curve of shape {np.shape(y)}.")
        ax.plot(x, y, marker=marker, label=tr(name), **style.series_style(index))
    ax.grid()
    if log_x:
        ax.set_xscale("log")
        style.as_plain_numbers(ax.xaxis)
    elif x.dtype.kind == "i":
        ax.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))


def _written(value: float, percent: bool | None) -> str:
    return f"{style.number(100 * value, 1)}%" if percent else style.short_number(value)


def _span(values: ArrayLike, percent: bool | None) -> str:
    ends = np.nanmin(values), np.nanmax(values)
    return tr("from {} to {}").format(*(_written(end, percent) for end in ends))


def _curves_in_words(ax: Axes, percent: bool) -> str:
    words = [tr("Curves of {} against {}.").format(ax.get_ylabel(), ax.get_xlabel())]
    for line in ax.lines:
        y, name = np.asarray(line.get_ydata(), float), str(line.get_label())
        name = tr("The curve") if name.startswith("_") else name
        values = (_written(v, percent) for v in (y[0], y[-1], np.nanmin(y), np.nanmax(y)))
        words.append(
            tr("{} starts at {} and ends at {} (lowest {}, highest {}).").format(name, *values)
        )
    return " ".join(words)


def _legend_below(ax: Axes, series: Mapping[str, object]) -> None:
    if any(series):
        columns = 2 if len(series) == 4 else 3
        ax.figure.legend(
            *ax.get_legend_handles_labels(),
            loc="outside lower center",
            ncols=columns,
            handlelength=3,
        )


def _legend_height(series: Mapping[str, object]) -> float:
    """Inches for the rows of a legend after its second."""
    return 0.27 * max(math.ceil(len(series) / 3) - 2, 0)


@chart
def curves(
    x: ArrayLike,
    series: Mapping[str, ArrayLike] | np.ndarray | list[float],
    *,
    title: str,
    xlabel: str,
    ylabel: str,
    log_x: bool = False,
    percent: bool = False,
    classes: bool = False,
    paired: bool = False,
) -> Figure:
    """One curve, or several as {name: values}, over the same x.

    With `classes`, the curves take the classes' colours. With `paired`, the second half of the
    curves are hollow, dotted forms of the first half.
    """
    named: Mapping[str, ArrayLike] = series if isinstance(series, Mapping) else {"": series}
    figure = style.new_figure(3.7 + _legend_height(named) if any(named) else 3.3, title)
    ax = figure.subplots()
    _draw_curves(ax, x, named, log_x)
    ax.set(xlabel=tr(xlabel), ylabel=tr(ylabel))
    if paired:
        half = (len(ax.lines) + 1) // 2
        for first, second in zip(ax.lines[:half], ax.lines[half:], strict=False):
            second.set(color=first.get_color(), marker=first.get_marker())
            second.set(linestyle=":", markerfacecolor="white")
    if classes:
        for line, colour in zip(ax.lines, style.class_colours(len(ax.lines)), strict=True):
            line.set_color(colour)
    if percent:
        style.as_percent(ax.yaxis)
    _legend_below(ax, named)
    figure.set_label(_curves_in_words(ax, percent))
    return figure


@chart
def loss_and_accuracy(
    x: ArrayLike,
    series: Mapping[str, ArrayLike],
    *,
    title: str,
    xlabel: str,
    log_x: bool = False,
    log_y: bool = False,
) -> Figure:
    """Two panels from {name: one (loss, accuracy) pair for each x}."""
    figure = style.new_figure(3.7 + _legend_height(series), title)
    left, right = figure.subplots(1, 2)
    pairs = {name: _inputs.numbers(v, "A series", None, 2) for name, v in series.items()}
    for column, (ax, label) in enumerate([(left, tr("cross-entropy")), (right, tr("accuracy"))]):
        _draw_curves(ax, x, {name: v[:, column] for name, v in pairs.items()}, log_x)
        ax.set(xlabel=tr(xlabel), ylabel=label)
    if log_y:
        left.set_yscale("log")
        style.as_plain_numbers(left.yaxis)
        if np.ptp(np.floor(np.log10(left.get_ylim()))) < 2:  # under two powers of ten to label
            left.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    style.as_percent(right.yaxis)
    _legend_below(left, series)
    figure.set_label(f"{_curves_in_words(left, False)} {_curves_in_words(right, True)}")
    return figure


@chart
def bars(
    names: Sequence[str], values: ArrayLike, *, title: str, xlabel: str, percent: bool | None = None
) -> Figure:
    """Labelled horizontal bars, the first at the top.

    Here, in `dots` and in `histogram`, values are shown as percentages if they are all from 0 to 1.
    `percent` overrules that.
    """
    values = _inputs.numbers(values, "values, one for each name,", len(names))
    figure = style.new_figure(1.2 + 0.29 * len(names), title)
    ax = figure.subplots()
    drawn = ax.barh(range(len(names)), values, color=style.MAIN, height=0.7)
    ax.set_yticks(range(len(names)), [_inputs.label(str(tr(name))) for name in names])
    ax.set(xlabel=tr(xlabel), ylim=(len(names) - 0.4, -0.6))
    ax.margins(x=0.13)  # room for the labels
    percent = _inputs.are_fractions(values, percent)
    labels = [_written(value, percent) for value in values.tolist()]
    ax.bar_label(drawn, labels, padding=4)
    if percent:
        style.as_percent(ax.xaxis)
    if percent and _inputs.are_fractions(values, None):
        ax.set_xlim(0, 1.08)
    if (values < 0).any():
        ax.axvline(0, color=style.INK, linewidth=0.8)
    lengths = style.listed(labels, [tr(name) for name in names])
    figure.set_label(tr("Bars of {}: {}.").format(tr(xlabel), lengths))
    return figure


@chart
def dots(
    groups: Mapping[str, ArrayLike],
    *,
    title: str,
    xlabel: str,
    paired: bool = False,
    percent: bool | None = None,
) -> Figure:
    """A row of dots for each group of results. With `paired`, the colours alternate."""
    figure = style.new_figure(1.3 + 0.5 * len(groups), title)
    ax = figure.subplots()
    for row, values in enumerate(groups.values()):
        values = np.asarray(values)
        heights = row + np.linspace(-0.18, 0.18, len(values))  # so that equal values all show
        colour = style.ACCENT if paired and row % 2 else style.MAIN
        ax.axhspan(row - 0.4, row + 0.4, color="#F0F0F0", zorder=0)
        ax.scatter(values, heights, s=70, color=colour, edgecolor="white")
    ax.set_yticks(range(len(groups)), [tr(name) for name in groups])
    ax.set(xlabel=tr(xlabel), ylim=(len(groups) - 0.5, -0.5))
    ax.grid(axis="x", color=style.PALE)
    if percent := all(_inputs.are_fractions(values, percent) for values in groups.values()):
        style.as_percent(ax.xaxis)
    spans = [_span(values, percent) for values in groups.values()]
    figure.set_label(
        tr("Dots for {}: {}.").format(tr(xlabel), style.listed(spans, list(map(tr, groups))))
    )
    return figure


@chart
def histogram(
    values: ArrayLike,
    marks: Mapping[str, float],
    *,
    title: str,
    xlabel: str,
    ylabel: str,
    percent: bool | None = None,
) -> Figure:
    """A histogram, with a named line at each of `marks`."""
    percent = _inputs.are_fractions(np.append(values, list(marks.values())), percent)
    figure = style.new_figure(3.3, title)
    ax = figure.subplots()
    ax.hist(values, bins=24, color=style.MAIN, edgecolor="white")
    ax.margins(x=0.1, y=0.3)
    for name, value in marks.items():
        ax.axvline(value, ymax=0.8, color=style.ACCENT, linestyle="--")
        label = f"{tr(name)}\n{_written(value, percent)}"
        ax.text(value, 0.83, label, ha="center", transform=ax.get_xaxis_transform())
    ax.set(xlabel=tr(xlabel), ylabel=tr(ylabel))
    if percent:
        style.as_percent(ax.xaxis)
    marked = style.listed([_written(v, percent) for v in marks.values()], list(map(tr, marks)))
    figure.set_label(
        tr("A histogram of {}, {}.").format(tr(xlabel), _span(values, percent)) + f" {marked}"
    )
    return figure


@chart
def reliability(bins: ArrayLike, *, title: str) -> Figure:
    """A reliability diagram from rows of (count, mean confidence, accuracy), one row a bin."""
    counts, confidence, accuracy = _inputs.numbers(bins, "bins", None, 3).T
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
