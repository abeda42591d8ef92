"""What a chart returns: a picture that a notebook shows, and the figure behind it."""

import base64
import io
from collections.abc import Callable
from functools import wraps
from html import escape
from typing import Any, ParamSpec

from matplotlib.figure import Figure
from PIL import Image

from softmax_course.arguments import checked
from softmax_course.figures import fonts, style

_Arguments = ParamSpec("_Arguments")


class Picture:
    """`figure` is the matplotlib figure. Adjust it and show the picture again, or save it."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self._draw()

    def _draw(self) -> None:
        with style.DRAWING, style.applied():
            fonts.cover(self.figure)
            self.figure.canvas.draw()
            self._png = png_of(style.pixels(self.figure))
        self._drawn = True
        self.figure.stale_callback = lambda *_: setattr(self, "_drawn", False)

    @property
    def png(self) -> bytes:
        """The figure as it now stands."""
        if not self._drawn:
            self._draw()
        return self._png

    @property
    def text(self) -> str:
        """The title, which stands in for the picture where that cannot be shown."""
        return self.figure.get_suptitle()

    @property
    def alt(self) -> str:
        """What the figure shows, in words, for a reader who cannot see it."""
        return ". ".join(filter(None, [self.text, str(self.figure.get_label())]))

    def __repr__(self) -> str:
        return f"[{self.text}]"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return bundle(self.png, self.text, self.alt, self.figure.get_figwidth())


def png_of(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.convert("RGB").save(file, "png")
    return file.getvalue()


def bundle(
    png: bytes, title: str, alt: str, inches: float
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A picture as a notebook's output. JupyterLab gives alt text only to one in HTML."""
    encoded, width = base64.b64encode(png).decode(), round(100 * inches)
    html = f'<img alt="{escape(alt)}" width="{width}" src="data:image/png;base64,{encoded}">'
    data = {"image/png": encoded, "text/html": html, "text/plain": f"[{title}]"}
    return data, {"image/png": {"width": width}}


def chart(draw: Callable[_Arguments, Figure]) -> Callable[_Arguments, Picture]:
    """Make a function that builds a figure do so in the course's style, and return its picture.

    The function describes what it has drawn in the figure's label, which becomes the alt text.
    Its arguments are checked against its annotations.
    """
    draw = checked(draw)

    @wraps(draw)
    def drawn(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> Picture:
        with style.DRAWING, style.applied():
            return Picture(draw(*arguments, **options))

    return drawn
