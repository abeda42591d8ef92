"""Accuracy on home photos of clothes: python -m benchmarks.photos FOLDER

FOLDER has sub-folders named as in clothing-dataset-small (CC0), whose makers took and labelled
the photos: https://github.com/alexeygrigorev/clothing-dataset-small. Its validation split is one
such folder. A photo that is refused counts as wrong.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from helpers.datasets import load_fashion_mnist
from helpers.photos import to_fashion
from helpers.training import Result, predict_logits, train

# The Fashion-MNIST classes that count as right for each sub-folder.
KINDS = {
    "t-shirt": [0],
    "pants": [1],
    "dress": [3],
    "longsleeve": [2, 6],
    "outwear": [4],
    "shoes": [5, 7, 9],
}
Convert = Callable[[Path], np.ndarray]


def plain_resize(path: Path) -> np.ndarray:
    with Image.open(path) as picture:
        return np.asarray(picture.convert("L").resize((28, 28)))


def share_right(convert: Convert, path: Path, right: list[int], models: list[Result]) -> float:
    """The share of the models that give this photo one of the right classes."""
    try:
        X = convert(path)[None]
    except (ValueError, OSError):
        return 0.0
    return float(np.mean([predict_logits(X, m.W, m.b).argmax() in right for m in models]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    paths = {kind: sorted((folder / kind).glob("*.jpg")) for kind in KINDS}
    if missing := [kind for kind in KINDS if not paths[kind]]:
        parser.error(f"{folder} needs .jpg files in these sub-folders: {', '.join(missing)}")

    (images, labels), _ = load_fashion_mnist()
    models = [  # lesson 09's
        train(images, labels, lr=0.1, epochs=10, centre=True, momentum=0.9, decay=True, seed=seed)
        for seed in range(5)
    ]
    methods: dict[str, Convert] = {
        "plain resizing": plain_resize,
        "slim=False": partial(to_fashion, slim=False),
        "to_fashion": to_fashion,
    }
    print(f"Accuracy, averaged over {len(models)} model seeds")
    print(" " * 16 + "".join(f"{heading:>12}" for heading in [*KINDS, "mean"]))
    print(f"{'photos':16}" + "".join(f"{len(paths[kind]):12}" for kind in KINDS))
    for name, convert in methods.items():
        scores = [
            np.mean([share_right(convert, path, right, models) for path in paths[kind]])
            for kind, right in KINDS.items()
        ]
        print(f"{name:16}" + "".join(f"{score:12.1%}" for score in [*scores, np.mean(scores)]))


if __name__ == "__main__":
    main()
