"""Diagrams of small models: label codes, the network, decision regions and descent paths."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from helpers import _validate
from helpers.language import tr
from softmax_course.arguments import Name, numbers
from softmax_course.figures import inputs, style
from softmax_course.figures.inputs import Matrix, Pairs, Vector
from softmax_course.figures.picture import chart

TRIANGLE = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, np.sqrt(0.75)]])
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_NODES = 30
_SIDE = 300  # of the grid on which a plane is tinted


def mark_classes(ax: Axes, points: np.ndarray, size: float) -> None:
    for k, (point, colour) in enumerate(zip(points, style.class_colours(3), strict=True)):
        ax.plot(*point, style.class_marker(k), color=colour, markersize=size, clip_on=False)


def animal_names() -> list[str]:
    """The three classes of the lessons' small examples."""
    return [tr("dog"), tr("cat"), tr("chicken")]


@chart
def encodings(*, title: str) -> Figure:
    """Three classes as numbers on a line, and as one-hot codes at the corners of a triangle."""
    figure = style.new_figure(3.2, title)
    line, triangle = figure.subplots(1, 2)
    names = animal_names()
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
    figure.set_label(
        tr(
            "Left: dog, cat and chicken at 0, 1 and 2 on a line. Right: their one-hot codes at "
            "the corners of a triangle, each pair √2 apart."
        )
    )
    return figure


@chart
def network(
    x: Vector, W: Matrix, b: Vector, *, title: str, names: Sequence[Name] | None = None
) -> Figure:
    """Features joined to logits by one line for each weight, with up to 30 of each."""
    d, K = W.shape
    x, b = numbers(x, "x, for this W,", d), numbers(b, "b, for this W,", K)
    if max(d, K) > _MOST_NODES:
        raise ValueError(f"W has shape {W.shape}, but the limit is {_MOST_NODES} each way.")
    names = inputs.names(names, K)
    top = max(d, K, 4) - 1
    figure = style.new_figure(1.7 + 0.7 * top, title)
    ax, colours = figure.subplots(), style.class_colours(K)
    features, outputs = np.linspace(top, 0, d), np.linspace(top - 0.3, 0.3, K)
    black, white = inputs.black_and_white(x)
    for (j, k), weight in np.ndenumerate(W):
        width = 0.5 + 4.8 * abs(weight) / max(np.abs(W).max(), 3)
        dashes = "--" if weight < 0 else "-"
        ax.plot([0, 1], [features[j], outputs[k]], dashes, color=colours[k], lw=width)
    for j, y in enumerate(features):
        grey = str((x[j] - black) / (white - black))
        ax.plot(0, y, "s", markersize=32, color=grey, markeredgecolor=style.INK)
        ax.text(-0.08, y, f"x{j}".translate(_SUBSCRIPTS) + f" = {x[j]:g}", ha="right", va="center")
    for k, (y, name, logit) in enumerate(zip(outputs, names, x @ W + b, strict=True)):
        ax.plot(1, y, "o", markersize=36, mfc="white", mec=colours[k], mew=3)
        ax.text(1, y, f"o{k}".translate(_SUBSCRIPTS), ha="center", va="center")
        text = tr("{}: score {}\n(bias {})").format(
            name, style.number(logit, 1), style.number(b[k], 1)
        )
        ax.text(1.09, y, text, va="center")
    ax.set(xlim=(-0.35, 1.6), ylim=(-0.4, top + 0.4))
    ax.set_xlabel(tr("solid: positive weight     dashed: negative     thicker: larger"))
    style.no_ticks(ax)
    scores = style.listed([style.number(logit, 1) for logit in x @ W + b], names)
    figure.set_label(tr("A line joins each of {} features to each score: {}.").format(d, scores))
    return figure


class Plane:
    """Points with two features, over a background tinted by the winning class."""

    def __init__(
        self,
        ax: Axes,
        X: np.ndarray,
        labels: np.ndarray,
        names: Sequence[str] | None = None,
        side: int = _SIDE,
    ) -> None:
        """`names` has one name for each class, whether or not any point belongs to it."""
        names = _class_numbers(labels.max() + 1) if names is None else names
        colours, extent = style.class_colours(len(names)), _extent(X)
        self.grid, self._side = _grid(X, side), side
        self._tints = np.uint8(255 * np.vstack([to_rgba_array(colours, alpha=0.25), np.zeros(4)]))
        self.background: AxesImage = ax.imshow(
            [[0]], extent=extent, origin="lower", interpolation="none", aspect="auto"
        )
        self.points = [
            ax.plot(
                *X[labels == k].T,
                style.class_marker(k),
                color=colours[k],
                markeredgecolor="white",
                markeredgewidth=0.5,
                label=name,
            )[0]
            for k, name in enumerate(names)
        ]
        ax.set(xlim=extent[:2], ylim=extent[2:], box_aspect=1)
        ax.set(xlabel=tr("feature x₀"), ylabel=tr("feature x₁"))

    def show(self, scores: np.ndarray) -> None:
        """`scores` has one row for each row of `grid`. Where all scores are equal stays clear."""
        winner = scores.argmax(axis=1)
        if (scores[:, 1:] == scores[:, :1]).all():
            winner[:] = -1
        self.background.set_data(np.take(self._tints, winner.reshape(self._side, -1), axis=0))


def _class_numbers(count: int) -> list[str]:
    return [tr("class {}").format(k) for k in range(count)]


def _extent(X: np.ndarray) -> tuple[float, float, float, float]:
    """A box that holds all the points: a square, unless the two features differ widely in range."""
    low, high = X.min(axis=0).astype(float), X.max(axis=0).astype(float)
    ranges = np.where(high > low, high - low, 1)
    half = 0.55 * (ranges if ranges.max() > 3 * ranges.min() else ranges.max())
    (left, bottom), (right, top) = (high + low) / 2 - half, (high + low) / 2 + half
    return left, right, bottom, top


def _grid(X: np.ndarray, side: int = _SIDE) -> np.ndarray:
    left, right, bottom, top = _extent(X)
    across, up = np.linspace(left, right, side), np.linspace(bottom, top, side)
    return np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)


@chart
def regions(
    X: Pairs,
    labels: np.ndarray,
    models: Mapping[Name, Callable[[np.ndarray], np.ndarray]],
    *,
    title: str,
    names: Sequence[Name] | None = None,
) -> Figure:
    """One panel for each {name: function from points to scores}, tinted by the top score."""
    inputs.some(models, "models")
    labels = _validate.labels(labels, None, len(X))
    scores = {
        name: numbers(model(_grid(X)), f"The scores of models[{name!r}]", _SIDE**2, None)
        for name, model in models.items()
    }
    count = max(labels.max() + 1, *(values.shape[1] for values in scores.values()))
    names = _class_numbers(count) if names is None else inputs.names(names, count)
    figure = style.new_figure(3.9, title)
    for ax, name in zip(figure.subplots(1, len(models), squeeze=False)[0], models, strict=True):
        Plane(ax, X, labels, names).show(scores[name])
        ax.set_title(tr(name))
    ax.legend(
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        ncols=1 + (count - 1) // 11,
        handletextpad=0,
        borderaxespad=0,
    )
    words = tr("{} points of {} classes in the plane, tinted by the class that wins. Panels: {}.")
    figure.set_label(words.format(len(X), count, ", ".join(map(tr, models))))
    return figure


@chart
def boundaries(pairs: Sequence[tuple[Vector, float]], *, title: str) -> Figure:
    """For each (w, offset), the line x @ w + offset = 0 between two classes, with w as an arrow."""
    ws = numbers([w for w, _ in pairs], "The w in pairs", None, 2).astype(float)
    offsets = np.array([offset for _, offset in pairs])
    if not (ws.any(axis=1).all() and np.isfinite(ws).all() and np.isfinite(offsets).all()):
        raise ValueError("Each of pairs needs finite numbers, and a w that is not all zeros.")
    feet = -ws * (offsets / (ws**2).sum(axis=1))[:, None]  # each line's point nearest the origin
    reach = 1.25 * np.abs([feet, feet + ws]).max()
    figure, captions = style.new_figure(3.7, title), []
    axes = figure.subplots(1, len(ws), squeeze=False, sharey=True)[0]
    for ax, w, offset, foot in zip(axes, ws, offsets, feet, strict=True):
        across = reach * w / np.linalg.norm(w)
        ends = foot + 3 * np.outer([-1, 1], [-across[1], across[0]])
        for k, side in enumerate([-1, 1]):
            half = np.vstack([ends, ends[::-1] + 3 * side * across])
            ax.fill(*half.T, color=style.class_colours(2)[k], alpha=0.25, linewidth=0)
            corner = side * np.where(w < 0, -1, 1) * reach * [0.68, 0.87]
            if side * (corner @ w + offset) > 0:
                ax.text(*corner, _class_numbers(2)[k], ha="center", va="center")
        ax.axline(*ends, color=style.INK)
        ax.annotate("", foot + w, foot, arrowprops={"color": style.MAIN, "width": 2})
        ax.plot(0, 0, "o", color=style.INK, markerfacecolor="white", zorder=4)
        captions.append("w = [{}, {}], b₁ − b₀ = {}".format(*map(style.short_number, [*w, offset])))
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect=1, xlabel=tr("feature x₀"))
        ax.set_title(captions[-1].replace("], ", "]\n"))
    axes[0].set_ylabel(tr("feature x₁"))
    words = tr("A straight boundary, and w as an arrow at right angles to it. Panels: {}.")
    figure.set_label(words.format("; ".join(captions)))
    return figure


@chart
def valleys(curvatures: Vector, paths: Mapping[Name, Pairs], *, title: str) -> Figure:
    """Paths of shape (steps, 2) on the bowl sum(curvatures * w ** 2) / 2, one above another."""
    numbers(curvatures, "curvatures", 2)
    inputs.some(paths, "paths")
    figure = style.new_figure(0.9 + 1.5 * len(paths), title)
    axes = figure.subplots(len(paths), squeeze=False, sharex=True)[:, 0]
    wide, high = np.abs(np.concatenate(list(paths.values()))).max(axis=0) * [1.05, 1.2]
    w0, w1 = np.meshgrid(np.linspace(-wide, wide / 3, 200), np.linspace(-high, high, 100))
    height = np.sqrt(curvatures[0] * w0**2 + curvatures[1] * w1**2)
    for index, (ax, (name, path)) in enumerate(zip(axes, paths.items(), strict=True)):
        ax.contour(w0, w1, height, 10, colors="#CCCCCC", linewidths=1)
        colour = style.series_style(index)["color"]
        ax.plot(*path.T, "o-", color=colour, markersize=4, linewidth=1.4)
        ax.plot(0, 0, "*", color=style.INK, markersize=14)
        ax.set(title=tr(name), ylabel=tr("steep: w₁"))
    ax.set_xlabel(tr("gentle: w₀  (the star is the minimum)"))
    ends = [style.number(float(np.linalg.norm(path[-1])), 1) for path in paths.values()]
    words = tr("Steps across the contours of a long valley. The distance left to the minimum: {}.")
    figure.set_label(words.format(style.listed(ends, list(map(tr, paths)))))
    return figure
