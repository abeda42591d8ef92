"""From a reader's folders of pictures to images and labels."""

from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np

from softmax_course.arguments import FilePath, checked, warn, whole
from softmax_course.language import Verbatim, tr
from softmax_course.sheets.cells import some

__all__ = ["Images", "load_images"]

_MAX_FILES, _MAX_CLASSES = 100_000, 100


class Images(NamedTuple):
    """With its three properties, it can stand wherever a `Table` does."""

    images: np.ndarray  # uint8, (n, size, size), or in colour (n, size, size, 3)
    labels: np.ndarray  # int64, (n,), from 0 to K - 1
    class_names: list[str]

    @property
    def X(self) -> np.ndarray:
        return self.images.reshape(len(self.images), -1) / np.float32(255)

    @property
    def groups(self) -> np.ndarray:
        """One number for all the copies of a picture, so that `split` keeps them together."""
        seen: dict[bytes, int] = {}
        return np.array([seen.setdefault(image.tobytes(), len(seen)) for image in self.images])

    @property
    def preparation(self) -> dict[str, list[int]]:
        return {"picture": list(self.images.shape[1:])}


@checked
def load_images(folder: FilePath, *, size: Annotated[int, whole(1, 64)] = 28) -> Images:
    """Read a folder that has one subfolder of pictures for each class.

    Each picture is scaled to `size` by `size`. The images are grey if every picture is. A warning
    counts and names what is left out. The limits are 100 classes and 100,000 files.
    """
    from softmax_course.pictures import is_picture, square, visible  # only pictures need Pillow

    folder = Path(folder).expanduser()
    if not folder.is_dir():
        text = tr("There is no folder {}. Check the spelling, or give the full path.")
        raise FileNotFoundError(text.format(folder.absolute()))
    inside = (path for entry in visible(folder) for path in visible(entry) or [entry])
    paths = list(islice(inside, _MAX_FILES + 1))
    files = [path for path in paths if path.parent != folder and is_picture(path)]
    if len(paths) > _MAX_FILES or len({path.parent for path in files}) > _MAX_CLASSES:
        text = tr("{} is over the limit of {} classes or {:,} files. Move some out of it.")
        raise ValueError(text.format(folder, _MAX_CLASSES, _MAX_FILES))

    found, unreadable, stray = {}, [], sorted(set(paths) - set(files))
    for path in files:
        try:
            found[path] = square(path, (size, size, 3))
        except (ValueError, FileNotFoundError):  # the second for a broken link
            unreadable.append(path)
    for text, left_out in [
        (tr("Stray files and folders are left out: {} in all, namely {}."), stray),
        (tr("Unreadable pictures are left out: {} in all, namely {}."), unreadable),
    ]:
        if names := [path.relative_to(folder).as_posix() for path in left_out]:
            warn(text.format(len(names), some(names)))
    classes, labels = np.unique([path.parent.name for path in found], return_inverse=True)
    if len(classes) < 2:
        text = tr("{} needs at least two subfolders, each with a class's pictures directly in it.")
        raise ValueError(text.format(folder))
    images = np.stack(list(found.values()))
    is_grey = (images == images[..., :1]).all()
    return Images(images[..., 0].copy() if is_grey else images, labels, [*map(Verbatim, classes)])
