"""General charts: curves, bars, dots and histograms."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from softmax_course.arguments import Name, array, conform, numbers
from softmax_course.figures import inputs, style
from softmax_course.figures.inputs import Vector
from softmax_course.figures.picture import chart
from softmax_course.language import tr


def draw_curves(ax: Axes, x: ArrayLike, series: Mapping[str, np.ndarray], log_x: bool) -> None:
    x = array(x, "x")
    if x.ndim != 1 or x.dtype.kind not in ("iuf" if log_x else "iufMU"):
        raise ValueError(f"x must be a list of numbers, not {x.dtype} of shape {x.shape}.")
    inputs.some(series, "series")
    for index, (name, y) in enumerate(series.items()):
        marker = "os^Dv"[index % 5] if len(x) <= 15 else ""
        if len(y) != len(x):
            raise ValueError(f"x has {len(x)} values, but a curve in series has {len(y)}.")
        ax.plot(x, y, marker=marker, label=tr(name), **style.series_style(index))
    ax.grid()
    if log_x:
        ax.set_xscale("log")
        style.as_plain_numbers(ax.xaxis)
    elif x.dtype.kind == "i":
        ax.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))


def _written(value: float, percent: bool) -> str:
    return f"{style.number(100 * value, 1)}%" if percent else style.short_number(value)


def _span(values: ArrayLike, percent: bool) -> str:
    ends = np.nanmin(values), np.nanmax(values)
    return tr("from {} to {}").format(*(_written(end, percent) for end in ends))


def curves_in_words(ax: Axes, percent: bool) -> str:
    words = [tr("Curves of {} against {}.").format(ax.get_ylabel(), ax.get_xlabel())]
    for line in ax.lines:
        y, name = np.asarray(line.get_ydata(), float), str(line.get_label())
        name = tr("The curve") if name.startswith("_") else name
        values = (_written(v, percent) for v in (y[0], y[-1], np.nanmin(y), np.nanmax(y)))
        words.append(
            tr("{} starts at {} and ends at {} (lowest {}, highest {}).").format(name, *values)
        )
    return " ".join(words)


def legend_below(ax: Axes, series: Mapping[str, object]) -> None:
    if any(series):
        columns = 2 if len(series) == 4 else 3
        ax.figure.legend(
            *ax.get_legend_handles_labels(),
            loc="outside lower center",
            ncols=columns,
            handlelength=3,
        )


def legend_height(series: Mapping[str, object]) -> float:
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

    With `classes`, the curves take the colours that classes have in other charts. With `paired`,
    the second half of the curves are hollow, dotted forms of the first half.
    """
    named = series if isinstance(series, Mapping) else {"": series}
    named = conform(named, "series", Mapping[Name, Vector])
    figure = style.new_figure(3.7 + legend_height(named) if any(named) else 3.3, title)
    ax = figure.subplots()
    draw_curves(ax, x, named, log_x)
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
    legend_below(ax, named)
    figure.set_label(curves_in_words(ax, percent))
    return figure


@chart
def bars(
    names: Sequence[Name], values: Vector, *, title: str, xlabel: str, percent: bool = False
) -> Figure:
    """Labelled horizontal bars, the first at the top. With `percent`, 0.5 is shown as 50%."""
    numbers(values, "values, one for each of names,", len(names))
    figure = style.new_figure(1.2 + 0.29 * len(names), title)
    ax = figure.subplots()
    drawn = ax.barh(range(len(names)), values, color=style.MAIN, height=0.7)
    ax.set_yticks(range(len(names)), [inputs.label(tr(name)) for name in names])
    ax.set(xlabel=tr(xlabel), ylim=(len(names) - 0.4, -0.6))
    ax.margins(x=0.13)  # room for the labels
    labels = [_written(value, percent) for value in values.tolist()]
    ax.bar_label(drawn, labels, padding=4)
    if percent:
        style.as_percent(ax.xaxis)
    if percent and 0 <= values.min() and values.max() <= 1:
        ax.set_xlim(0, 1.08)
    if (values < 0).any():
        ax.axvline(0, color=style.INK, linewidth=0.8)
    lengths = style.listed(labels, [tr(name) for name in names])
    figure.set_label(tr("Bars of {}: {}.").format(tr(xlabel), lengths))
    return figure


@chart
def dots(
    groups: Mapping[Name, Vector],
    *,
    title: str,
    xlabel: str,
    paired: bool = False,
    percent: bool = False,
) -> Figure:
    """A row of dots for each group of results. With `paired`, the colours alternate."""
    inputs.some(groups, "groups")
    figure = style.new_figure(1.3 + 0.5 * len(groups), title)
    ax = figure.subplots()
    for row, values in enumerate(groups.values()):
        heights = row + np.linspace(-0.18, 0.18, len(values))  # so that equal values all show
        colour = style.ACCENT if paired and row % 2 else style.MAIN
        ax.axhspan(row - 0.4, row + 0.4, color="#F0F0F0", zorder=0)
        ax.scatter(values, heights, s=70, color=colour, edgecolor="white")
    ax.set_yticks(range(len(groups)), [tr(name) for name in groups])
    ax.set(xlabel=tr(xlabel), ylim=(len(groups) - 0.5, -0.5))
    ax.grid(axis="x", color=style.PALE)
    if percent:
        style.as_percent(ax.xaxis)
    spans = [_span(values, percent) for values in groups.values()]
    figure.set_label(
        tr("Dots for {}: {}.").format(tr(xlabel), style.listed(spans, list(map(tr, groups))))
    )
    return figure


@chart
def histogram(
    values: Vector,
    marks: Mapping[Name, float],
    *,
    title: str,
    xlabel: str,
    ylabel: str,
    percent: bool = False,
) -> Figure:
    """A histogram, with a named line at each of `marks`."""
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
