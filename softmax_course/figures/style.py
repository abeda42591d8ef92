"""The course's one visual style."""

import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FuncFormatter, NullLocator
from PIL import Image

from softmax_course.figures import fonts
from softmax_course.language import tr

# Colours from Okabe and Ito's and Paul Tol's colour-blind-safe sets. A class is also told by its
# marker or its name, and a curve by its dashes.
_CLASS_COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00",
    "#56B4E9", "#332288", "#999933", "#882255", "#555555",
)  # fmt: skip
_CLASS_MARKERS = "os^DvP<X>*h"
SERIES_COLOURS = ("#332288", "#D55E00", "#117733", "#AA4499", "#555555", "#999933")
SERIES_DASHES = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)), (0, (8, 3)))
MAIN, ACCENT = SERIES_COLOURS[:2]
INK, MUTED, PALE = "#222222", "#666666", "#DDDDDD"
SIGNED = "RdBu_r"  # red above zero, blue below

WIDTH = 8.0  # inches; a browser shows 100 pixels to the inch
DPI = 150  # more than that, so that text stays sharp when a slide enlarges it

# Widgets draw from other threads than cells do, and matplotlib is not thread-safe.
DRAWING = threading.RLock()

_SETTINGS = {
    "font.family": fonts.FAMILIES,
    "font.size": 11.5,
    "figure.titlesize": 13.5,
    "axes.titlesize": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#EAEAEA",
    "legend.frameon": False,
    "lines.linewidth": 2.2,
}


@contextmanager
def applied() -> Iterator[None]:
    """The course's settings, in place of the reader's, for as long as a figure is being built."""
    fonts.register()
    with matplotlib.style.context(["default", _SETTINGS]):
        yield


def class_colours(count: int) -> list[Any]:
    if count <= len(_CLASS_COLOURS):
        return list(_CLASS_COLOURS[:count])
    return [matplotlib.colormaps["turbo"](k / (count - 1)) for k in range(count)]


def class_marker(k: int) -> str:
    return _CLASS_MARKERS[k % len(_CLASS_MARKERS)]


def new_figure(height: float, title: str = "") -> Figure:
    """A figure that pyplot does not track. It is white, so it reads the same in a dark theme."""
    figure = Figure(
        (WIDTH, height),
        DPI,
        facecolor="white",
        layout=ConstrainedLayoutEngine(w_pad=0.07, h_pad=0.07),
    )
    FigureCanvasAgg(figure)
    if title:
        figure.suptitle(tr(title))
    return figure


def series_style(index: int) -> dict[str, Any]:
    """When the colours run out, they come round again with other dashes."""
    count = len(SERIES_COLOURS)
    dashes = SERIES_DASHES[(index + index // count) % count]
    return {"color": SERIES_COLOURS[index % count], "linestyle": dashes}


def number(value: float, decimals: int | None = None) -> str:
    """With a true minus sign, and none on zero. With no `decimals`, as many as it has."""
    text = f"{round(value, 9):zg}" if decimals is None else f"{value:z.{decimals}f}"
    return text.replace("-", "−")


def rounded(value: float, decimals: int, limit: float = math.inf) -> str:
    """What would only round to 0 or to ±`limit` is given as a bound: "<0.001", or ">0.999"."""
    size, unit = abs(float(value)), 10.0**-decimals
    below, above = "<>" if value > 0 else "><"
    if size > 0 and round(size, decimals) == 0:
        return below + number(math.copysign(unit, value), decimals)
    if size < limit and round(size, decimals) == limit:
        return above + number(math.copysign(limit - unit, value), decimals)
    return number(value, decimals)


def percent(share: float, decimals: int = 1) -> str:
    return rounded(100 * float(share), decimals, 100) + "%"


def short_number(value: float) -> str:
    """Three significant digits, or all those before the point."""
    return number(value, 0) if 100 <= abs(value) < 1e9 else f"{value:z.3g}".replace("-", "−")


def listed(values: Iterable[object], names: Sequence[str]) -> str:
    """Such as "red 2, green 1, blue −1"."""
    pairs = zip(names, values, strict=True)
    return ", ".join(f"{name} {value}".strip() for name, value in pairs)


def as_percent(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(100 * value, 4):g}%"))


def as_plain_numbers(axis: Axis) -> None:
    """Label a log axis 1e-4, 0.001, 0.01, 0.1, 1: short, and free of slow mathtext."""
    short = {f"{10**-k:g}": f"1e-{k}" for k in range(4, 10)}
    axis.set_major_formatter(lambda value, _: short.get(f"{value:g}", f"{value:g}"))
    axis.set_minor_locator(NullLocator())


def no_ticks(ax: Axes) -> None:
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)


def framed(ax: Axes) -> None:
    """An outline and no ticks, so that a picture with a white background has an edge."""
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set(visible=True, color="#BBBBBB")


def pixels(figure: Figure) -> Image.Image:
    """A view of what was last drawn on the figure."""
    canvas = figure.canvas
    assert isinstance(canvas, FigureCanvasAgg)
    size = canvas.get_width_height()
    return Image.frombuffer("RGBX", size, canvas.buffer_rgba(), "raw", "RGBX", 0, 1)
