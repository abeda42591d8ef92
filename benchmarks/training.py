"""helpers.training.train beside bare matrix products, PyTorch and scikit-learn."""

import tracemalloc
import warnings
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from benchmarks._timing import Runners, race
from helpers.datasets import Dataset, load_fashion_mnist
from helpers.training import evaluate, train

_BATCH = 256
_GOAL = 0.84


def _torch_epoch(batches: Iterable[Any]) -> None:
    layer = torch.nn.Linear(784, 10)
    optimiser = torch.optim.SGD(layer.parameters(), lr=0.1)
    for x, y in batches:
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(layer(x), y).backward()
        optimiser.step()


def _one_epoch(data: Dataset) -> None:
    X = data.images.reshape(-1, 784) / np.float32(255)
    W = np.random.default_rng(0).normal(0, 0.01, (784, 10)).astype(np.float32)
    Xt, yt = torch.from_numpy(X), torch.from_numpy(data.labels)
    loader = torch.utils.data.DataLoader(
        torch.utils.data.TensorDataset(Xt, yt), _BATCH, shuffle=True
    )

    def products() -> None:
        for start in range(0, len(X), _BATCH):
            x = X[start : start + _BATCH]
            np.matmul(x.T, x @ W)

    runners: Runners = {
        "ours": partial(train, *data, epochs=1, batch_size=_BATCH),
        "the two products alone": products,
        "PyTorch on tensors": lambda: _torch_epoch(
            (Xt[r], yt[r]) for r in torch.randperm(len(X)).split(_BATCH)
        ),
        "PyTorch with a DataLoader": partial(_torch_epoch, loader),
    }
    for threads in (1, 2):
        torch.set_num_threads(threads)
        with threadpool_limits(threads):
            times = race(runners, rounds=15)
        print(f"One epoch, threads: {threads}")
        for name, seconds in times.items():
            print(f"  {name:28}{1000 * seconds:6.0f} ms  {seconds / times['ours']:.2f} x ours")


def _time_to_goal(data: Dataset, test: Dataset) -> None:
    """Each side is given the least work that reaches the goal, which is found beforehand."""

    def ours(epochs: int) -> tuple[np.ndarray, np.ndarray]:
        run = train(*data, lr=0.2, epochs=epochs, centre=True, momentum=0.9, decay=True)
        return run.W, run.b

    def theirs(iterations: int) -> tuple[np.ndarray, np.ndarray]:
        X = data.images.reshape(-1, 784) / np.float32(255)
        mean = X.mean(axis=0)
        X -= mean
        with warnings.catch_warnings(action="ignore"):  # it is stopped before it converges
            fit = LogisticRegression(C=0.1, max_iter=iterations).fit(X, data.labels)
        return fit.coef_.T, fit.intercept_ - mean @ fit.coef_.T

    epochs = next(n for n in range(1, 30) if evaluate(*test, *ours(n))[1] >= _GOAL)
    iterations = next(n for n in range(20, 300, 5) if evaluate(*test, *theirs(n))[1] >= _GOAL)
    a, b = race({"ours": partial(ours, epochs), "theirs": partial(theirs, iterations)}, 5).values()
    print(f"Time to {_GOAL:.1%}: ours {a:.2f} s ({epochs} epochs), ", end="")
    print(f"scikit-learn {b:.2f} s ({iterations} iterations), {b / a:.1f} x ours")
    print(f"scikit-learn, converged: {evaluate(*test, *theirs(2000))[1]:.2%}")


def _scaling(data: Dataset) -> None:
    runners: Runners = {
        f"{n}": partial(train, data.images[:n], data.labels[:n], epochs=1) for n in (6000, 60_000)
    }
    small, large = race(runners, rounds=15).values()
    tracemalloc.start()
    train(*data, epochs=1, centre=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"Ten times the rows: {large / small:.1f} x the time")
    print(
        f"Peak allocation {peak / 1e6:.0f} MB; a float32 copy is {4 * data.images.size / 1e6:.0f}"
    )


def main() -> None:
    train_set, test_set = load_fashion_mnist()
    _one_epoch(train_set)
    _time_to_goal(train_set, test_set)
    _scaling(train_set)


if __name__ == "__main__":
    main()
