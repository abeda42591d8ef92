"""Images: a row of examples, signed numbers as pictures, and the numbers in a patch."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from softmax_course.arguments import Count, Index, Name, numbers
from softmax_course.figures import inputs, style
from softmax_course.figures.picture import chart
from softmax_course.language import tr


def _tiles(captions: Sequence[str], columns: int, title: str) -> tuple[Figure, list[Axes]]:
    """One captioned square for each caption."""
    rows = math.ceil(len(captions) / columns)
    lines = 1 + max(caption.count("\n") for caption in captions)
    side = min(style.WIDTH / columns - 0.25, 1.9 if rows == 1 else 1.3)
    figure = style.new_figure(0.5 + rows * (side + 0.12 + 0.22 * lines), title)
    axes = [figure.add_subplot(rows, columns, index + 1) for index in range(len(captions))]
    for ax, caption in zip(axes, captions, strict=True):
        ax.set_title(tr(caption), fontsize=11)
        style.framed(ax)
    return figure, axes


def _captions(axes: list[Axes]) -> str:
    return "; ".join(ax.get_title().replace("\n", " ") for ax in axes if ax.get_title())


@chart
def gallery(
    images: ArrayLike, captions: Sequence[Name], *, title: str, columns: Count = 5
) -> Figure:
    """Grey or colour images of any one size, each under its caption. Pixels may run to 1 or 255."""
    images = inputs.images(images, len(captions))
    black, white = inputs.black_and_white(images)
    figure, axes = _tiles(captions, columns, title)
    for ax, image in zip(axes, images, strict=True):
        shown = image if image.ndim == 2 else (image - black) / (white - black)
        ax.imshow(shown, cmap="gray", vmin=black, vmax=white, interpolation="nearest")
    figure.set_label(tr("Small images, with these captions: {}.").format(_captions(axes)))
    return figure


@chart
def signed_images(
    images: ArrayLike, captions: Sequence[Name], *, title: str, label: str, columns: Count = 5
) -> Figure:
    """Signed numbers as pictures on one scale: red above zero, blue below."""
    images = inputs.images(images, len(captions))
    images = numbers(images, "images", None, None, None)
    limit = float(np.nanquantile(np.abs(images), 0.99) or np.nanmax(np.abs(images)) or 1)
    figure, axes = _tiles(captions, columns, title)
    for ax, image in zip(axes, images, strict=True):
        drawn = ax.imshow(
            image, cmap=style.SIGNED, vmin=-limit, vmax=limit, interpolation="nearest"
        )
    figure.colorbar(drawn, ax=axes, label=tr(label), shrink=0.9, extend="both", pad=0.02)
    words = tr("{} images of {}, red above zero and blue below.").format(len(axes), tr(label))
    figure.set_label(f"{words} {_captions(axes)}")
    return figure


@chart
def pixel_values(image: np.ndarray, top: Index, left: Index, *, title: str) -> Figure:
    """A grey image, and the numbers in the patch of up to 6 by 8 that starts at (top, left)."""
    image = numbers(inputs.images(image, 1, "image")[0], "image", None, None)
    values = image[top : top + 6, left : left + 8]
    if values.size == 0:
        raise ValueError(f"top={top}, left={left} is outside an image of shape {image.shape}.")
    (height, width), (black, white) = values.shape, inputs.black_and_white(image)
    figure = style.new_figure(3.6, title)
    whole, patch = figure.subplots(1, 2, width_ratios=[3, 4])
    for ax in (whole, patch):
        ax.imshow(image, cmap="gray", vmin=black, vmax=white, interpolation="nearest")
        ax.set(xlabel=tr("column"), ylabel=tr("row"))
    corner = left - 0.5, top - 0.5
    whole.add_patch(Rectangle(corner, width, height, fill=False, ec=style.ACCENT, lw=2.5))
    patch.set(xticks=range(left, left + width), yticks=range(top, top + height))
    patch.set(xlim=(left - 0.5, left + width - 0.5), ylim=(top + height - 0.5, top - 0.5))
    for (row, column), value in np.ndenumerate(values):
        colour = "white" if value < (black + white) / 2 else "black"
        text = style.number(value, 0 if white - black > 10 else 2)
        patch.text(left + column, top + row, text, color=colour, ha="center", va="center")
    words = tr("An image, beside a patch of it enlarged to show its numbers. The first row is {}.")
    figure.set_label(words.format(", ".join(text.get_text() for text in patch.texts[:width])))
    return figure
