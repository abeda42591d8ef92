"""From pictures' files to their pixels, or to a message that names the cause."""

import io
import warnings
from collections.abc import Sequence
from os import PathLike
from os.path import exists, expanduser
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from softmax_course.arguments import FilePath, conform
from softmax_course.language import tr

MAX_PIXELS = 120_000_000
MAX_BYTES = 100_000_000

_FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "GIF", "BMP", "TIFF")
_SUFFIXES = ".png .jpg .jpeg .jfif .heic .heif .avif .webp .gif .bmp .tif .tiff".split()
_LARGEST = 1024
Source = str | PathLike[str] | bytes | bytearray | memoryview


def picture_files(paths: FilePath | Sequence[FilePath]) -> list[Path]:
    """The files that one or more paths name. A folder stands for its pictures, in order of name."""
    files: list[Path] = []
    for given in paths if isinstance(paths, list | tuple) else [paths]:
        path = Path(conform(given, "Each picture", FilePath)).expanduser()
        files += filter(is_picture, visible(path)) if path.is_dir() else [path]
    return files


def pixels_of(pictures: FilePath | Sequence[FilePath], shape: Sequence[int]) -> np.ndarray:
    """One row of pixels, from 0 to 1, for each picture in these files or folders."""
    rows = []
    for path in picture_files(pictures):
        try:
            rows.append(square(path, shape).ravel())
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
    if not rows:
        raise ValueError(tr("There is no picture directly inside {}.").format(pictures))
    return np.stack(rows) / np.float32(255)


def visible(folder: Path) -> list[Path]:
    """Without hidden entries, such as the .ipynb_checkpoints that JupyterLab makes."""
    return sorted(folder.glob("[!.]*"))


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def square(path: Path, shape: Sequence[int]) -> np.ndarray:
    """The whole picture as uint8 of this shape: (size, size) for grey, or (size, size, 3)."""
    rgb, _ = split_transparency(decode(path))
    picture = Image.fromarray(rgb).resize((shape[1], shape[0]), Image.Resampling.BICUBIC)
    return np.asarray(picture if len(shape) == 3 else picture.convert("L"))


def _read(photo: Source) -> bytes:
    if isinstance(photo, str | PathLike):
        path = Path(expanduser(photo))
        if not exists(path):
            message = tr("There is no file {}. Check the spelling, or give the full path.")
            raise FileNotFoundError(message.format(path))
        if not path.is_file():
            message = tr("{} is a folder or a device, not a file. Give the path of one photo.")
            raise ValueError(message.format(path))
        try:
            with path.open("rb") as file:
                photo = file.read(MAX_BYTES + 1)
        except OSError as error:
            message = tr("The file {} cannot be opened ({}). Copy it to a folder of your own.")
            raise ValueError(message.format(path, error.strerror)) from None
    if not isinstance(photo, bytes | bytearray | memoryview):
        message = tr("Give the photo as a path or as the bytes of a file, not as {}.")
        raise ValueError(message.format(type(photo).__name__))
    if len(photo) > MAX_BYTES:
        message = tr("The file is too large: the limit is {} MB. Save a smaller copy as JPEG.")
        raise ValueError(message.format(MAX_BYTES // 10**6))
    return bytes(photo)


def _readable_formats(data: bytes) -> list[str]:
    """HEIF, the format of a phone's .heic files, needs a plug-in that a host may lack."""
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        if data[4:10] == b"ftyphe":
            message = tr("A HEIC photo needs the package pillow-heif. Save the photo as JPEG.")
            raise ValueError(message) from None
        return [name for name in _FORMATS if name != "HEIF"]
    register_heif_opener()
    return list(_FORMATS)


def decode(photo: Source) -> Image.Image:
    """The picture as RGBA, upright, and at most _LARGEST pixels across."""
    data = _read(photo)
    formats = _readable_formats(data)
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns below our own size limit
            picture: Image.Image = Image.open(io.BytesIO(data), formats=formats)
            if picture.width * picture.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            picture.draft(None, (_LARGEST // 2, _LARGEST // 2))  # a JPEG can be decoded at 1/8 size
            picture.thumbnail((_LARGEST, _LARGEST), Image.Resampling.NEAREST)
            picture = ImageOps.exif_transpose(picture)
    except Image.DecompressionBombError:
        message = tr("The picture is too large: the limit is {} megapixels. Save a smaller copy.")
        raise ValueError(message.format(MAX_PIXELS // 10**6)) from None
    except Image.UnidentifiedImageError:
        message = tr("This file is not an image in a readable format. Use one of these: {}.")
        raise ValueError(message.format(", ".join(formats))) from None
    except Exception as error:  # Pillow's decoders raise many kinds
        message = tr("The image is damaged or cut short ({}). Copy or export it again.")
        raise ValueError(message.format(error)) from None
    if picture.mode in ("I", "F"):  # a TIFF of signed, 32-bit or floating-point numbers
        raise ValueError(tr("The picture's numbers have no fixed white. Save it as PNG."))
    if picture.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    return picture.convert("RGBA")


def split_transparency(picture: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """The colours, with black behind a light cut-out and white behind a dark one, and its shape."""
    rgba = np.asarray(picture)
    rgb, opaque = rgba[..., :3].copy(), rgba[..., 3] > rgba[..., 3].max() // 2
    rgb[~opaque] = 0 if opaque.any() and rgb[opaque].mean() > 127 else 255
    return rgb, opaque
