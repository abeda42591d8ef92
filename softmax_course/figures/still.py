"""The picture that stands in for a widget wherever no kernel is running."""

from functools import cache

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from softmax_course.figures import fonts, style


@cache
def banner(words: str) -> np.ndarray:
    figure = style.new_figure(0.34)
    figure.set_facecolor("#EEEEEE")
    figure.text(0.5, 0.45, words, ha="center", va="center", color="#444444", size=10.5)
    figure.canvas.draw()
    return np.array(style.pixels(figure))


def picture(figure: Figure, moving: list[Artist], heading: np.ndarray) -> Image.Image:
    """The figure as it now stands, under `heading`."""
    dpi, stale = figure.dpi, figure.stale
    for artist in moving:
        artist.set_animated(False)
    try:
        figure.set_dpi(style.DPI)
        fonts.cover(figure)
        FigureCanvasAgg(figure).draw()
        return Image.fromarray(np.vstack([heading, np.asarray(style.pixels(figure))])[..., :3])
    finally:
        FigureCanvasAgg(figure)  # frees the pixels
        figure.set_dpi(dpi)
        for artist in moving:
            artist.set_animated(True)
        figure.stale = stale
