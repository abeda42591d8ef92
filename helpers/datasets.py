"""The data that ships with the course, two made-up data sets, and ways to split data."""

import gzip
import hashlib
import math
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers import _validate
from helpers.images import Images, load_images
from helpers.language import tr
from helpers.tables import Table, load_table
from softmax_course.arguments import Amount, FilePath, Rule, Seed, array, checked, numbers, warn
from softmax_course.shipped import DATA

__all__ = [
    "PENGUINS",
    "Dataset",
    "Images",
    "Table",
    "class_names",
    "hold_out",
    "load_fashion_mnist",
    "load_images",
    "load_table",
    "split",
    "three_clusters",
    "xor",
]

PENGUINS = DATA / "penguins.csv"  # for load_table

# Of the decompressed bytes, so that it does not matter who compressed them.
_SHA256 = {
    "train-images-idx3": "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888",
    "train-labels-idx1": "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9",
    "t10k-images-idx3": "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b",
    "t10k-labels-idx1": "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34",
}
_REMEDY = "To restore it, run `git restore data` in a clone, or reinstall softmax-course."


class Dataset(NamedTuple):
    images: np.ndarray  # uint8, (n, 28, 28)
    labels: np.ndarray  # int64, (n,)


def _is_pair(data: object) -> bool:
    return isinstance(data, tuple | list) and len(data) == 2 and not isinstance(data[0], Dataset)


_Pair = Annotated[
    tuple[ArrayLike, ArrayLike], Rule("a pair, as in hold_out((X, labels), size)", _is_pair)
]


def class_names() -> list[str]:
    """The ten classes in label order, in the current language."""
    return [
        tr("T-shirt"), tr("Trouser"), tr("Pullover"), tr("Dress"), tr("Coat"),
        tr("Sandal"), tr("Shirt"), tr("Sneaker"), tr("Bag"), tr("Ankle boot"),
    ]  # fmt: skip


@checked
def load_fashion_mnist(root: FilePath | None = None) -> tuple[Dataset, Dataset]:
    """Return (train, test), freshly read and checked, from the course's own copy or from `root`."""
    folder = DATA if root is None else Path(root).expanduser()

    def part(prefix: str, n: int) -> Dataset:
        images = _read(folder, f"{prefix}-images-idx3", (n, 28, 28))
        return Dataset(images, _read(folder, f"{prefix}-labels-idx1", (n,)).astype(np.int64))

    return part("train", 60_000), part("t10k", 10_000)


def _read(folder: Path, name: str, shape: tuple[int, ...]) -> np.ndarray:
    path = folder / f"{name}-ubyte.gz"
    if not path.is_file():
        raise FileNotFoundError(f"The data file {path} is missing. {_REMEDY}")
    header = 4 + 4 * len(shape)
    size = header + math.prod(shape)
    try:
        with gzip.open(path) as file:
            content = file.read(size + 1)  # one byte more shows up a file that is too long
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(
            f"The data file {path} is not a complete gzip file ({error}). It may be cut short, "
            f"or be a web page or a Git LFS pointer saved under that name. {_REMEDY}"
        ) from None
    if not content:
        raise ValueError(f"The data file {path} is empty. {_REMEDY}")
    if hashlib.sha256(content).hexdigest() != _SHA256[name]:
        raise ValueError(
            f"The data file {path} fails its checksum: it is damaged, or it belongs to another "
            f"data set (MNIST's digits use the same file names). {_REMEDY}"
        )
    return np.frombuffer(content, np.uint8, offset=header).reshape(shape).copy()


@checked
def hold_out(data: _Pair, size: Amount = 10_000) -> tuple[Dataset, Dataset]:
    """Split (examples, labels) into (fitting, validation), where validation is the last rows.

    `size` is how many, or below 1, what share. The rows are not shuffled; `split` does that.
    """
    images, labels = array(data[0], "data[0]"), array(data[1], "data[1]")
    if not images.ndim or images.shape[:1] != labels.shape[:1]:
        raise ValueError("data must be a pair of equal lengths, as in hold_out((X, labels), size).")
    rows = round(size * len(labels)) if size < 1 else size
    if not 0 < rows < len(labels) or rows % 1:
        raise ValueError(
            f"size must be a whole number of rows from 1 to {len(labels) - 1}, or a share that "
            f"comes to one, such as 0.2. It is {size:g}."
        )
    cut = len(labels) - int(rows)
    if lonely := set(labels[:cut].ravel().tolist()) ^ set(labels[cut:].ravel().tolist()):
        warn(
            f"Class {min(lonely, key=str)} is missing from one of the two parts. Are the rows "
            "sorted by class? helpers.datasets.split(labels) shuffles them and shares out every "
            "class."
        )
    return Dataset(images[:cut], labels[:cut]), Dataset(images[cut:], labels[cut:])


@checked
def split(
    labels: ArrayLike, *, seed: Seed = 0, groups: ArrayLike | None = None, names: Sequence[str] = ()
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Shuffled row numbers for (training, validation, test): 60%, 20% and 20% of every class.

    Rows with the same number in `groups`, such as one patient's, stay in one part. The shares
    are then of the groups, each of which counts for its commonest class. A warning about a
    rare class calls it by its entry in `names`, if those are given.
    """
    labels = _validate.labels(labels, len(names) or None)
    if np.unique_counts(labels).counts.max() < 3:
        raise ValueError("No class has three examples, so there are too few to split. Add rows.")
    rng = np.random.default_rng(seed)
    group, classes = _groups(labels, groups)
    order = rng.permutation(len(classes))
    part = np.zeros(len(classes), int)  # 0, 1 or 2 for each group
    for label in np.unique(classes):
        members = order[classes[order] == label]
        fifth = round(len(members) / 5)
        part[members[:fifth]], part[members[fifth : 2 * fifth]] = 1, 2
    part = part[group]  # and now for each row
    for label in np.unique(labels):
        if len(np.unique(part[labels == label])) < 3:
            few = tr("under three examples") if groups is None else tr("too few groups")
            name = repr(str(names[label])) if names else label
            warn(tr("Class {} has {}, so not every part has it.").format(name, few))
    rows = np.argsort(np.argsort(order)[group], kind="stable")
    training, validation, test = (rng.permutation(rows[part[rows] == k]) for k in range(3))
    return training, validation, test


def _groups(labels: np.ndarray, groups: ArrayLike | None) -> tuple[np.ndarray, np.ndarray]:
    """Each row's group, numbered from 0, and each group's class."""
    if groups is None:
        return np.arange(len(labels)), labels
    values, group = np.unique(numbers(groups, "groups", len(labels)), return_inverse=True)
    if len(values) < 3:
        raise ValueError("groups must have at least three values, one for each part.")
    counts = np.zeros((len(values), len(np.unique(labels))), int)
    np.add.at(counts, (group, np.unique_inverse(labels).inverse_indices), 1)
    classes = counts.argmax(axis=1)
    return group, classes if np.bincount(classes).max() >= 3 else np.zeros_like(classes)


@checked
def three_clusters(seed: Seed = 0) -> tuple[np.ndarray, np.ndarray]:
    """(X, labels): 150 points in the plane, in three classes that overlap a little."""
    labels = np.arange(150) % 3
    centres = np.array([[-1.0, 0.0], [1.5, 0.0], [0.5, 2.0]])
    return centres[labels] + np.random.default_rng(seed).normal(0, 0.7, (150, 2)), labels


@checked
def xor(seed: Seed = 0) -> tuple[np.ndarray, np.ndarray]:
    """(X, labels): 200 points near the corners of a square. Opposite corners share a class."""
    corners = np.tile([[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]], (50, 1))
    return corners + np.random.default_rng(seed).normal(0, 0.2, (200, 2)), np.arange(200) % 2
