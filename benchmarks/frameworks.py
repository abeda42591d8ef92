"""Run lesson 11's scikit-learn and PyTorch programs as printed, and compare them with ours."""

from typing import Any

import numpy as np
import torch

from helpers.datasets import load_fashion_mnist
from helpers.model import cross_entropy, gradients, softmax
from tools import lessons


def _compare(name: str, theirs: Any, ours: Any) -> None:
    np.testing.assert_allclose(theirs, ours, atol=1e-5, err_msg=name)
    print(f"{name:32} largest difference {np.abs(theirs - ours).max():.0e}")


def main() -> None:
    (images, labels), _ = load_fashion_mnist()
    X, labels = images[:2000].reshape(-1, 784) / np.float32(255), labels[:2000]
    lesson = lessons.read(lessons.ROOT / "notebooks" / "11_going_further.ipynb")
    with_sklearn, with_torch = lessons.snippets(lessons.tagged(lesson, "frameworks")[0].source)

    names: dict[str, Any] = {"X": X, "labels": labels}
    exec(with_sklearn, names)
    W, b = names["W"], names["b"]
    _compare("scikit-learn probabilities", names["P"], softmax(X @ W + b))
    _compare("scikit-learn loss", names["loss"], cross_entropy(X @ W + b, labels))
    # At its solution, our gradient plus a penalty of 1 / (C n) should vanish, to its tolerance.
    left = gradients(X, labels, W, b)[0] + W / (names["classifier"].C * len(X))
    np.testing.assert_allclose(left, 0, atol=2e-4)
    print(f"{'scikit-learn optimum':32} largest gradient   {np.abs(left).max():.0e}")

    torch.manual_seed(0)
    start = torch.nn.Linear(784, 10)  # the same seed gives the program these starting weights
    W, b = start.weight.detach().numpy().T, start.bias.detach().numpy()
    torch.manual_seed(0)
    exec(with_torch, names)
    layer, (dW, db) = names["layer"], gradients(X, labels, W, b)
    P = torch.softmax(names["logits"], 1).detach().numpy()
    _compare("PyTorch probabilities", P, softmax(X @ W + b))
    _compare("PyTorch loss", names["loss"].item(), cross_entropy(X @ W + b, labels))
    _compare("PyTorch dW", layer.weight.grad.numpy().T, dW)
    _compare("PyTorch db", layer.bias.grad.numpy(), db)
    _compare("PyTorch W after a step", layer.weight.detach().numpy().T, W - 0.1 * dW)


if __name__ == "__main__":
    main()
