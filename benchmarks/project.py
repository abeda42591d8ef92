"""The project notebook: its test accuracy beside scikit-learn's, and its time on a large table."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from nbformat import NotebookNode
from sklearn import datasets as in_sklearn
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels import datasets as in_statsmodels

from tools import lessons

_IN_SKLEARN = "iris", "wine", "breast_cancer", "digits"
_IN_STATSMODELS = {
    "anes96": "PID",
    "fair": "occupation",
    "modechoice": "choice",
    "grunfeld": "firm",
}
_FOR_THE_SCORE = "imports", "your-data", "load", "prepare", "search", "score"


def _tables() -> Iterator[tuple[str, pd.DataFrame, str]]:
    for name in _IN_SKLEARN:
        yield name, getattr(in_sklearn, f"load_{name}")(as_frame=True).frame, "target"
    for name, target in _IN_STATSMODELS.items():
        yield name, getattr(in_statsmodels, name).load_pandas().data, target


def _project(path: Path, target: str) -> NotebookNode:
    notebook = lessons.read(lessons.PROJECT)
    settings = lessons.tagged(notebook, "parameters")[0]
    settings.source += f"\nFILE, TARGET = {str(path)!r}, {target!r}"
    return notebook


def _both_accuracies(notebook: NotebookNode, seed: int) -> tuple[float, float]:
    """scikit-learn gets the notebook's own parts, and its C is chosen by validation loss too."""
    run: dict[str, Any] = {}
    with redirect_stdout(None):
        for cell in notebook.cells:
            if cell.id in _FOR_THE_SCORE:
                exec(cell.source.replace("SEED = 0", f"SEED = {seed}"), run)
    training, (X, labels), test = ((run["X"][rows], run["labels"][rows]) for rows in run["parts"])
    models = [
        make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression(C=C, max_iter=5000))
        for C in np.logspace(-4, 4, 9)
    ]
    best = min(models, key=lambda model: log_loss(labels, model.fit(*training).predict_proba(X)))
    return run["accuracy"], best.score(*test)


def accuracy(folder: Path, splits: int = 10) -> None:
    print(f"Test accuracy in %, the mean of {splits} splits, and the difference's standard error")
    print(f"{'table':15}{'rows':>7}{'ours':>7}{'scikit-learn':>14}{'difference':>12}")
    for name, frame, target in _tables():
        frame.to_csv(path := folder / f"{name}.csv", index=False)
        notebook = _project(path, target)
        ours, theirs = 100 * np.array([_both_accuracies(notebook, s) for s in range(splits)]).T
        error = np.std(ours - theirs, ddof=1) / np.sqrt(splits)
        line = f"{name:15}{len(frame):7,}{ours.mean():7.1f}{theirs.mean():14.1f}"
        print(f"{line}{np.mean(ours - theirs):+z7.1f} ±{error:.1f}", flush=True)


def speed(folder: Path, rows: int = 100_000) -> None:
    """A target and 49 columns, ten of them text, with one cell in a hundred empty."""
    for K in (5, 50):
        rng = np.random.default_rng(0)
        X = rng.normal(size=(rows, 49))
        labels = (X @ rng.normal(0, 0.5, (49, K)) + rng.gumbel(size=(rows, K))).argmax(axis=1)
        frame = pd.DataFrame((50 + 20 * X).round(2)).add_prefix("x")
        for name in frame.columns[:10]:
            frame[name] = pd.qcut(frame[name], 5, labels=list("abcde"))
        frame = frame.mask(rng.random(frame.shape) < 0.01).assign(kind=labels)
        frame.to_csv(path := folder / "large.csv", index=False)
        start = time.perf_counter()
        lessons.execute(_project(path, "kind"))
        print(f"Run All on {rows:,} rows of 50 columns, {K} classes: ", end="")
        print(f"{time.perf_counter() - start:.0f} s", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        accuracy(Path(folder))
        speed(Path(folder))


if __name__ == "__main__":
    main()
