"""From a photo of one garment to a 28x28 image like those of Fashion-MNIST."""

import io
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from helpers.language import tr
from softmax_course.arguments import array, checked
from softmax_course.pictures import MAX_BYTES, MAX_PIXELS, Source, decode, split_transparency

__all__ = ["MAX_BYTES", "MAX_PIXELS", "Steps", "photo_steps", "stand_in", "to_fashion"]

_SIDE = 128  # the longer side of the working copy


class Steps(NamedTuple):
    photo: np.ndarray  # uint8, (h, w, 3): small and upright
    mask: np.ndarray  # bool, (h, w): True on the garment
    garment: np.ndarray  # uint8, cropped: light grey on black
    image: np.ndarray  # uint8, (28, 28)


def to_fashion(photo: Source, *, slim: bool = True) -> np.ndarray:
    """A path or a file's bytes to uint8 (28, 28): a light garment on black, cropped and centred.

    Tall and long garments keep their proportions. With `slim`, a roughly square outline is
    narrowed, because clothes laid flat are wider than the same clothes in the training images.
    """
    return photo_steps(photo, slim=slim).image


@checked
def photo_steps(photo: Source, *, slim: bool = True) -> Steps:
    """What `to_fashion` makes on the way. Raises ValueError if it can find no garment."""
    rgb, opaque = split_transparency(_working_copy(decode(photo)))
    already_cut_out = opaque.mean() < 0.95
    mask = opaque if already_cut_out else _find_garment(rgb)
    if mask.sum() < 16:
        raise ValueError(_why_no_garment(rgb))
    garment = _light_on_black(rgb, mask)
    return Steps(rgb, mask, garment, _fit_square(_slim(garment) if slim else garment))


def stand_in(image: np.ndarray) -> bytes:
    """A made-up JPEG photo: a 28x28 image in dark blue, off centre on an unevenly lit floor."""
    image = array(image, "image")
    if image.shape != (28, 28) or image.dtype != np.uint8:
        message = tr("The image must be uint8 with shape (28, 28), not {} with shape {}.")
        raise ValueError(message.format(image.dtype, image.shape))
    ink = np.zeros((480, 640, 1))
    ink[130:410, 280:560, 0] = np.asarray(_scale(Image.fromarray(image), 280))
    floor, cloth = np.array([225, 205, 175]), np.array([20, 30, 70])
    light = np.linspace(1, 0.75, 640)[:, None]
    scene = (floor + (cloth - floor) * ink / 255) * light
    file = io.BytesIO()
    Image.fromarray(scene.astype(np.uint8)).save(file, "JPEG", quality=90)
    return file.getvalue()


def _working_copy(picture: Image.Image) -> Image.Image:
    """Unframed, with its longer side scaled to _SIDE."""
    for corner in (0, -1, 0):  # a frame may lie inside a screenshot's bars
        picture = _without_frame(picture, corner)
    return _scale(picture, _SIDE)


def _without_frame(picture: Image.Image, corner: int) -> Image.Image:
    """If the shade of the first or last pixel surrounds a rectangular photo, that photo."""
    # Grey, since JPEG smears colour across an edge. In "La", all transparent pixels are alike.
    pixels = np.asarray(picture.convert("LA").convert("La"), np.int16)
    distance = np.abs(pixels - pixels[corner, corner]).max(axis=-1)
    differs = distance > 8
    rows, columns = (np.flatnonzero(n >= 0.5 * n.max()) for n in (differs.sum(1), differs.sum(0)))
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    inside = differs[box]
    # A garment on a plain background has parts outside the box, or gaps along its sides. Uneven
    # light has no flat margin, and a flat rectangle is no photo.
    strays = (differs.sum() - inside.sum()) / inside.size
    sides = min(side.mean() for side in (inside[0], inside[-1], inside[:, 0], inside[:, -1]))
    uneven = (distance > 2).sum() - (distance[box] > 2).sum() > (differs.size - inside.size) / 2
    is_flat = pixels[box].std(axis=(0, 1)).max() < 4
    # A photo may share its frame's shade in places. Only bars or a thin frame get that allowance.
    spans = np.divide(inside.shape, differs.shape)
    has_gaps = sides < (0.7 if spans.max() == 1 or spans.min() > 0.8 else 0.98)
    if strays > 0.03 or has_gaps or uneven or is_flat or min(inside.shape) < 64:
        return picture
    return picture.crop((columns[0], rows[0], columns[-1] + 1, rows[-1] + 1))


def _why_no_garment(rgb: np.ndarray) -> str:
    between_neighbours = np.abs(np.diff(rgb.astype(int).reshape(-1, 3), axis=0))
    if between_neighbours.mean() > 4:
        why = tr("The background is too patterned or grainy to tell a garment from it.")
    else:
        why = tr("The picture looks blank: nothing stands out from the background.")
    return why + " " + tr("Photograph one garment on a plain surface of a different colour.")


def _find_garment(rgb: np.ndarray) -> np.ndarray:
    border = np.ones(rgb.shape[:2], bool)
    border[2:-2, 2:-2] = False
    distance = _distance_from_background(rgb, border)
    mask = _upper_group(np.log1p(distance))
    if not mask.any() or np.median(distance[mask]) < 2.5:  # no more than the background's noise
        return np.zeros_like(mask)
    if mask[border].mean() > mask.mean():  # cropped so tightly that the border is mostly garment
        mask = ~mask
    return _tidy(mask, border)


def _distance_from_background(rgb: np.ndarray, border: np.ndarray) -> np.ndarray:
    """How far each pixel's colour is from the background's, in standard deviations."""
    y, x = np.indices(border.shape) / _SIDE
    position = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)
    distance = np.linalg.norm(rgb - np.median(rgb[border], axis=0), axis=-1)
    for _ in range(3):
        # Fit a smooth colour to the border, for uneven light, leaving out whatever crosses it.
        plain = border & (distance <= 2.5 * np.median(distance[border]))
        error = rgb - position @ np.linalg.lstsq(position[plain], rgb[plain])[0]
        covariance = error[plain].T @ error[plain] / plain.sum() + 4**2 * np.eye(3)
        distance = np.sqrt((error @ np.linalg.inv(covariance) * error).sum(axis=-1))
    return distance


def _upper_group(values: np.ndarray) -> np.ndarray:
    """True above a threshold that lies midway between the means of the two groups it makes."""
    upper = values > values.mean()
    for _ in range(20):
        if upper.any() and not upper.all():
            upper = values > (values[upper].mean() + values[~upper].mean()) / 2
    return upper


def _tidy(mask: np.ndarray, border: np.ndarray) -> np.ndarray:
    """Remove specks, keep the largest connected piece and fill its holes."""
    rest = np.array(Image.fromarray(mask).convert("L").filter(ImageFilter.MedianFilter(3))) > 0
    largest = np.zeros_like(mask)
    while rest.sum() > largest.sum():
        seed = np.zeros_like(mask)
        seed.flat[rest.argmax()] = True
        piece = _flood(seed, rest)
        largest, rest = max(largest, piece, key=np.count_nonzero), rest & ~piece
    return ~_flood(border, ~largest)


def _flood(start: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Every allowed pixel that can be reached from `start` by steps up, down, left and right."""
    reached = start & allowed
    while True:
        p = np.pad(reached, 1)
        grown = allowed & (reached | p[:-2, 1:-1] | p[2:, 1:-1] | p[1:-1, :-2] | p[1:-1, 2:])
        if np.array_equal(grown, reached):
            return reached
        reached = grown


def _light_on_black(rgb: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The garment alone, cropped, about as bright as a garment in the training images."""
    grey = rgb @ np.array([0.299, 0.587, 0.114])
    shading = (grey - grey[mask].mean()) / max(grey[mask].std(), 10)
    if not mask.all() and grey[mask].mean() < grey[~mask].mean():
        shading = -shading
    garment = np.clip(170 + 35 * shading, 30, 255) * mask
    rows, columns = np.nonzero(mask)
    return garment[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1].astype(np.uint8)


def _slim(garment: np.ndarray) -> np.ndarray:
    """Narrow a squarish outline. Tall ones (trousers) and long ones (shoes) stay as they are."""
    height, width = garment.shape
    if 0.6 < width / height < 1.5:
        width = round(height * np.interp(width / height, [0.6, 1, 1.3, 1.5], [0.6, 0.75, 0.9, 1.5]))
    return np.asarray(Image.fromarray(garment).resize((width, height)))


def _fit_square(garment: np.ndarray) -> np.ndarray:
    """Centre the garment on a black square and shrink that to 28x28, which keeps proportions."""
    height, width = garment.shape
    side = max(height, width)
    square = Image.new("L", (2 * side, 2 * side))  # doubled, so that the two margins can be equal
    doubled = Image.fromarray(garment.repeat(2, axis=0).repeat(2, axis=1))
    square.paste(doubled, (side - width, side - height))
    fade = 1 - 0.3 * np.linspace(-1, 1, 28) ** 2  # training garments are dimmer at the sides
    return (np.asarray(_scale(square, 28)) * fade).round().astype(np.uint8)


def _scale(picture: Image.Image, side: int) -> Image.Image:
    width, height = (max(1, round(n * side / max(picture.size))) for n in picture.size)
    return picture.resize((width, height), Image.Resampling.BICUBIC)
