"""Read back what a figure or a widget shows, from its artists and from its pixels."""

import io
import re
from html import unescape

import numpy as np
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.text import Text
from PIL import Image

from helpers.language import tr

_BEYOND = "Triangles mark points beyond the axis."


def grey(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("L"))


def ink(pixels):
    """The share of the pixels that are not nearly white."""
    return (pixels < 225).mean()


def likeness(one, other):
    """The correlation of two pictures, made so small that another font's layout does not count."""
    small = [Image.fromarray(p).resize((32, 16), Image.Resampling.BILINEAR) for p in (one, other)]
    return np.corrcoef([np.ravel(picture) for picture in small])[0, 1]


def words(text):
    return text.get_text().replace("−", "-")


def ticks(axis):
    """{position: label}"""
    return {
        label.get_position()[axis.axis_name == "y"]: words(label) for label in axis.get_ticklabels()
    }


def bars(ax):
    """(the tick label that it stands at, its length) for each bar."""
    found = []
    for group in ax.containers:
        upright = group.orientation == "vertical"
        names = ticks(ax.xaxis if upright else ax.yaxis)
        for bar in group:
            length = bar.get_height() if upright else bar.get_width()
            found.append((names[round(bar.get_center()[0 if upright else 1])], length))
    return found


def legend(ax):
    """{the name that the legend gives to this line's look: the line}"""
    key = ax.get_legend() or next(iter(ax.figure.legends), None)
    looks = {}
    for handle, text in zip(key.legend_handles, key.texts, strict=True) if key else ():
        looks[_look(handle)] = words(text)
    return {looks.get(_look(line), ""): line for line in ax.lines if len(line.get_xydata()) > 2}


def _look(line):
    return str(line.get_color()), line.get_linestyle(), line.get_marker()


_PARTS = {
    "title": lambda ax: ax.get_title(),
    "xlabel": lambda ax: ax.get_xlabel(),
    "ylabel": lambda ax: ax.get_ylabel(),
    "xticks": lambda ax: list(ticks(ax.xaxis).values()),
    "yticks": lambda ax: list(ticks(ax.yaxis).values()),
    "texts": lambda ax: [words(text) for text in ax.texts if text.get_text()],
    "scales": lambda ax: [ax.get_xscale(), ax.get_yscale()],
    "x": lambda ax: next(iter(legend(ax).values())).get_xdata(),
    "curves": lambda ax: {name: line.get_ydata() for name, line in legend(ax).items()},
    "points": lambda ax: [line.get_xydata() for line in ax.lines],
    "bars": lambda ax: dict(bars(ax)),
    "heights": lambda ax: [bar.get_height() for bar in ax.containers[0]],
    "image": lambda ax: np.asarray(ax.images[0].get_array()),
    "range": lambda ax: list(ax.images[0].get_clim()),
    "dots": lambda ax: {
        ticks(ax.yaxis)[round(dots.get_offsets()[:, 1].mean())]: dots.get_offsets().data[:, 0]
        for dots in ax.collections
        if isinstance(dots, PathCollection)
    },
    "segments": lambda ax: [
        np.array(lines.get_segments()) for lines in ax.collections if type(lines) is LineCollection
    ],
}


def assert_shows(picture, *panels, worded=True):
    """Each panel is {"winners" or a key of _PARTS: what is there}. `worded` checks words too."""
    assert_drawn(picture)
    assert picture.alt.startswith(picture.text) and len(picture.alt) > len(picture.text) + 20
    for ax, panel in zip(picture.figure.axes, panels, strict=False):
        for part, wanted in panel.items():
            if part == "winners":
                assert_winners(ax, wanted)
            else:
                _assert_same(_PARTS[part](ax), wanted, part, worded)
    assert len([ax for ax in picture.figure.axes if ax.get_label() != "<colorbar>"]) == len(panels)


def _assert_same(shown, wanted, part, worded):
    if isinstance(wanted, dict):
        _assert_same(list(shown), list(wanted), part, worded)
        _assert_same(list(shown.values()), list(wanted.values()), part, worded)
    elif isinstance(wanted, str):
        assert shown == wanted or not worded, part
    elif isinstance(wanted, list):
        assert len(shown) == len(wanted), part
        for pair in zip(shown, wanted, strict=True):
            _assert_same(*pair, part, worded)
    else:
        assert np.shape(shown) == np.shape(wanted), part
        np.testing.assert_allclose(shown, wanted, rtol=1e-5, atol=1e-8, err_msg=part)


def assert_winners(ax, scores):
    """Each spot of a plane is tinted with the colour of the points whose class wins there."""
    (image,) = ax.images
    tints, (left, right, bottom, top) = np.asarray(image.get_array()) / 255, image.get_extent()
    assert image.origin == "lower"
    x, y = np.meshgrid(
        np.linspace(left, right, tints.shape[1]), np.linspace(bottom, top, len(tints))
    )
    winners = scores(np.column_stack([x.ravel(), y.ravel()])).argmax(axis=1)
    colours = to_rgba_array([line.get_color() for line in ax.lines], alpha=0.25)
    np.testing.assert_allclose(tints.reshape(-1, 4), colours[winners], atol=0.005)


def assert_drawn(picture):
    """The pixels hold what the artists hold: each line, bar and image is in view and has ink."""
    pixels = grey(picture.png)

    def around(ax, point):
        x, y = ax.transData.transform(point)
        assert ax.bbox.padded(2).contains(x, y), f"{point} is out of view"
        row, column = round(len(pixels) - y), round(x)
        return pixels[row - 6 : row + 7, column - 6 : column + 7]

    for ax in picture.figure.axes:
        for line in ax.lines:
            if line.get_transform() is ax.transData and len(line.get_xydata()) > 1:
                assert np.mean([ink(around(ax, point)) > 0 for point in line.get_xydata()]) > 0.4
        for bar in (bar for group in ax.containers for bar in group):
            for corner in bar.get_corners():
                around(ax, corner)
            assert (
                around(ax, bar.get_center()).min() < 250 or not bar.get_width() * bar.get_height()
            )
        left, bottom, right, top = np.round(ax.bbox.extents).astype(int)
        inside = pixels[len(pixels) - top + 3 : len(pixels) - bottom - 3, left + 3 : right - 3]
        assert np.ptp(inside) > 25, "a panel is blank"
        if ax.lines and not ax.images and not ax.containers and not ax.collections:
            assert not ax.xaxis_inverted() and not ax.yaxis_inverted()
        assert_ticks_are_true(ax)


def assert_ticks_are_true(ax):
    """A tick that reads as a percentage stands at that fraction."""
    for axis in (ax.xaxis, ax.yaxis):
        for place, label in ticks(axis).items():
            if label.endswith("%"):
                assert abs(float(label[:-1]) / 100 - place) < 1e-6, label


def texts(widget):
    """The words and numbers that move in a figure, except `_BEYOND`, once training has ended."""
    widget.wait()
    shown = [words(a) for a in widget._moving if isinstance(a, Text) and a.get_visible()]
    sent = [unescape(text) for text in re.findall(r">([^<]*)</text>", widget._frame["svg"])]
    lines = [line for text in shown for line in text.splitlines() if line]
    assert [text.replace("−", "-") for text in sent] == lines, "the browser gets other words"
    return [text for text in shown if text != tr(_BEYOND)]


def goal(ax, axis=1):
    """The level of the panel's goal line."""
    (line,) = [line for line in ax.lines if line.get_linewidth() == 1 and not line.get_animated()]
    return line.get_xydata()[0, axis]


def drawn(widget):
    """The last frame, without the ids that are new each time."""
    return re.sub(r'id="\w+"|#\w{11}', "", widget._frame["svg"])


def move(widget, **values):
    for name, value in values.items():
        widget.controls[name].value = value
    widget.wait()
    assert widget._frame["problem"] == ""
    return texts(widget)


def point(widget, area, *places):
    """Press at the first place, in data units, and drag through the others, as a browser does."""
    ax = widget._areas[area].ax
    shares = (ax.transData - ax.transAxes).transform(places)
    events = [{"area": area, "x": x, "y": y, "press": not i} for i, (x, y) in enumerate(shares)]
    widget._receive(widget, {"id": 1, "events": events}, [])
    return move(widget)


def panel(widget, label):
    """The axes that have this title or axis label."""
    (found,) = [
        ax
        for ax in widget._figure.axes
        if label in (ax.get_title().strip(), ax.get_xlabel(), ax.get_ylabel())
    ]
    return found


def assert_bars(ax, names, values):
    """Each bar stands at its name and is as long as its value, or stops near the panel's edge."""
    shown_names, lengths = zip(*bars(ax), strict=True)
    assert list(shown_names) == list(names)
    upright = ax.containers[0].orientation == "vertical"
    low, high = ax.get_ylim() if upright else ax.get_xlim()
    assert low < high
    for length, value in zip(lengths, np.ravel(values), strict=True):
        is_cut = 0.75 * high < length < value or value < length < 0.75 * low < 0
        assert low <= length <= high and (abs(length - value) < 1e-5 or is_cut), (length, value)


def assert_runs(widget, runs):
    """A training widget's newest curves end at these (epochs, loss, accuracy), in their panels."""
    loss, accuracy = (panel(widget, f"validation {what}") for what in ("cross-entropy", "accuracy"))
    for place, (epochs, *scores) in enumerate(runs):
        lines = [[c for c in ax.lines if c.get_animated()][place] for ax in (loss, accuracy)]
        for line, score in zip(lines, scores, strict=True):
            assert line.get_visible() and line.axes.get_xlim()[1] >= epochs
            np.testing.assert_allclose(line.get_xydata()[-1], (epochs, score), rtol=1e-5)
        assert _look(lines[0]) == _look(lines[1]) == _look(widget._slots[place][0][2])


def tile(shown):
    """The pixels of a widget's small image."""
    return np.asarray(shown.artists[0].get_array())
