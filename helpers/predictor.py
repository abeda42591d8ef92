"""A trained model together with its preparation, so that no new row can be prepared differently."""

import io
import json
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.images import Images
from helpers.model import softmax
from helpers.tables import Table, features_of
from softmax_course.arguments import Count, FilePath, Names, checked, conform, finite, numbers
from softmax_course.language import Verbatim, tr
from softmax_course.pictures import picture_files, pixels_of

__all__ = ["Predictor", "picture_files"]

_VERSION = 1  # of the saved file
_ARRAYS = ("W", "b", "mean", "spread")


class Predictor:
    """`table` is what `load_table` or `load_images` gave. `mean` and `spread` are (d,).

    New `rows` are a file's path or a list of dicts, with the table's columns in any order. For
    pictures, they are the path of a picture or of a folder, or a list of paths.
    """

    def __init__(
        self, table: Table | Images, W: ArrayLike, b: ArrayLike, mean: ArrayLike, spread: ArrayLike
    ) -> None:
        if not hasattr(table, "preparation"):
            raise ValueError("table must be the whole result of load_table or load_images.")
        self.preparation, self.class_names = table.preparation, [*map(Verbatim, table.class_names)]
        d, K = table.X.shape[1], len(self.class_names)
        self.W, self.b = _copy(W, "W", d, K), _copy(b, "b", K)
        self.mean, self.spread = _copy(mean, "mean", d), _copy(spread, "spread", d)
        if (self.spread <= 0).any():
            raise ValueError("spread must be above 0. For a feature that never changes, use 1.")

    def probabilities(self, rows: Any) -> np.ndarray:
        """(n, K), with the classes in the order of `class_names`."""
        shape = self.preparation.get("picture")
        X = pixels_of(rows, shape) if shape else features_of(rows, self.preparation)
        Z = (np.where(np.isnan(X), self.mean, X) - self.mean) / self.spread
        return softmax(Z @ self.W + self.b)

    def predict(self, rows: Any) -> list[str]:
        """The name of each row's most probable class."""
        return [self.class_names[k] for k in self.probabilities(rows).argmax(axis=1)]

    @checked
    def save(self, path: FilePath) -> None:
        """Write one .npz file. A different file of that name is kept, under a numbered name."""
        path, content = Path(path).expanduser(), io.BytesIO()
        about = json.dumps({"class_names": self.class_names, "preparation": self.preparation})
        np.savez(content, version=_VERSION, about=about, **{a: getattr(self, a) for a in _ARRAYS})
        if path.is_dir() or not path.parent.is_dir():
            raise ValueError(tr("{} must name a file in a folder that exists.").format(path))
        if path.exists() and (earlier := path.read_bytes()) not in (b"", content.getvalue()):
            if path.suffix.lower() != ".npz" and b"version.npy" not in earlier:
                raise ValueError(tr("{} is no model. Choose a name ending in .npz.").format(path))
            numbered = (path.with_stem(f"{path.stem}.old{number}") for number in count(1))
            kept = path.rename(next(name for name in numbered if not name.exists()))
            print(tr("The earlier {} was different, and is kept as {}.").format(path, kept))
        path.write_bytes(content.getvalue())

    @classmethod
    @checked
    def load(cls, path: FilePath) -> "Predictor":
        """The model that `save` wrote. The file holds numbers and text, and can run no code."""
        content = io.BytesIO(Path(path).expanduser().read_bytes())
        try:
            saved = dict(np.lib.npyio.NpzFile(content, allow_pickle=False))
            if saved["version"] <= _VERSION:
                return cls(_table(json.loads(saved["about"].item())), *(saved[a] for a in _ARRAYS))
        except Exception as error:  # a damaged file raises many kinds
            cause = tr("it has no {}").format(error) if isinstance(error, KeyError) else error
            text = tr("{} is damaged, or is not a saved model ({}). Copy it or save it again.")
            raise ValueError(text.format(path, cause)) from None
        text = tr("{} was saved by a later version of the course. Upgrade softmax-course.")
        raise ValueError(text.format(path))


def _table(about: dict[str, Any]) -> Any:
    """A table of one empty row. Preparing it shows that the preparation works, and gives d."""
    preparation = about["preparation"]
    if shape := preparation.get("picture"):
        height, width = conform(shape[:2], "picture", tuple[Count, Count])
        X = np.empty((1, height * width * (3 if len(shape) == 3 else 1)))
    else:
        X = features_of([{column["name"]: None for column in preparation["columns"]}], preparation)
    names = conform(about["class_names"], "class_names", Names)
    return SimpleNamespace(X=X, preparation=preparation, class_names=names)


def _copy(values: ArrayLike, name: str, *shape: int) -> np.ndarray:
    return np.array(finite(numbers(values, name, *shape), name), float)
