"""The course's one visual style, and the picture that a finished figure becomes."""

import base64
import io
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FuncFormatter, NullFormatter
from PIL import Image

from helpers.language import tr

# Colours from Okabe and Ito's and Paul Tol's colour-blind-safe sets. A class is also told by its
# marker or its name, and a curve by its dashes.
CLASS_COLOURS = ("#0072B2", "#E69F00", "#009E73")
CLASS_MARKERS = ("o", "s", "^")
SERIES_COLOURS = ("#332288", "#D55E00", "#117733", "#AA4499", "#555555", "#999933")
SERIES_DASHES = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)), (0, (8, 3)))
MAIN, ACCENT = SERIES_COLOURS[:2]
INK, MUTED, PALE = "#222222", "#666666", "#DDDDDD"
SIGNED = "RdBu_r"  # red above zero, blue below

WIDTH = 8.0  # inches; a browser shows 100 pixels to the inch
DPI = 150  # more than that, so that text stays sharp when a slide enlarges it

# Widgets draw from other threads than cells do, and matplotlib is not thread-safe.
DRAWING = threading.RLock()

_CHINESE_FONT = Path(__file__).parents[1] / "locale" / "CourseSansSC.otf"
font_manager.fontManager.addfont(_CHINESE_FONT)
matplotlib.rcParams.update(
    {
        "font.family": ["DejaVu Sans", "Course Sans SC"],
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
)


def animal_names() -> list[str]:
    return [tr("dog"), tr("cat"), tr("chicken")]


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
    index %= len(SERIES_COLOURS)
    return {"color": SERIES_COLOURS[index], "linestyle": SERIES_DASHES[index]}


def number(value: float, decimals: int = 2) -> str:
    """With a true minus sign, and none on a value that rounds to zero."""
    return f"{value:z.{decimals}f}".replace("-", "−")


def as_percent(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(100 * value, 4):g}%"))


def as_plain_numbers(axis: Axis) -> None:
    """Label a log axis 0.01, 0.1, 1: easier to read than powers, and free of slow mathtext."""
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())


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


@dataclass(frozen=True, repr=False)
class Picture:
    """A PNG with a line of text, which stands in for it where pictures cannot be shown."""

    png: bytes
    text: str

    @classmethod
    def of(cls, image: Image.Image, text: str) -> "Picture":
        file = io.BytesIO()
        image.convert("RGB").save(file, "png")
        return cls(file.getvalue(), text)

    def __repr__(self) -> str:
        return f"[{self.text}]"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        data = {"image/png": base64.b64encode(self.png).decode(), "text/plain": repr(self)}
        return data, {"image/png": {"width": round(WIDTH * 100)}}


def finish(figure: Figure) -> Picture:
    with DRAWING:
        figure.canvas.draw()
        return Picture.of(pixels(figure), figure.get_suptitle())
