"""load_table beside pandas.read_csv alone: CPU seconds (median of five), for 50 columns."""

import tempfile
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd

from benchmarks._timing import race
from helpers.datasets import load_table


def _write(path: Path, rows: int, text_columns: int) -> None:
    """A target and 49 features, with one cell in a hundred empty."""
    rng = np.random.default_rng(0)
    words = np.array(["north", "south", "east", "west", "centre"])
    frame = pd.DataFrame(rng.normal(50, 20, (rows, 49)).round(2)).add_prefix("x")
    for name in frame.columns[:text_columns]:
        frame[name] = rng.choice(words, rows)
    frame = frame.mask(rng.random(frame.shape) < 0.01)
    frame.assign(kind=rng.choice(words, rows)).to_csv(path, index=False)


def main() -> None:
    print(f"{'text features':>14}{'rows':>11}{'pandas':>9}{'ours':>9}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        readers = {"pandas": lambda: pd.read_csv(path), "ours": lambda: load_table(path, "kind")}
        for text_columns in (0, 10):
            for rows in (10_000, 100_000, 1_000_000):
                _write(path, rows, text_columns)
                theirs, ours = race(readers, 5, process_time).values()
                line = f"{text_columns:14}{rows:11,}{theirs:9.3f}{ours:9.3f}{ours / theirs:7.1f}"
                print(line, flush=True)


if __name__ == "__main__":
    main()
