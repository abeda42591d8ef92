"""Run lesson 11's scikit-learn and PyTorch programs as printed, and compare them with ours."""

from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from helpers.datasets import Dataset, load_fashion_mnist
from helpers.model import gradients, softmax
from helpers.training import evaluate, predict_logits, train
from tools import lessons


def _run(program: str, train_set: Dataset, test_set: Dataset) -> dict[str, Any]:
    """The program is given only names that the lesson has, and returns those that it makes."""
    names = {"np": np, "train_set": train_set, "test_set": test_set}
    exec(program, names)
    return names


def _compare(name: str, theirs: Any, ours: Any, within: float) -> None:
    np.testing.assert_allclose(theirs, ours, rtol=0, atol=within, err_msg=name)
    print(f"{name:32} largest difference {np.abs(theirs - ours).max():.0e}")


def _pytorch(program: str, train_set: Dataset, test_set: Dataset) -> None:
    torch.manual_seed(0)
    theirs = _run(program, train_set, test_set)
    layer, lr = theirs["layer"], theirs["lr"]

    torch.manual_seed(0)  # so lesson 07's loop gets the same starting weights and the same batches
    start = torch.nn.Linear(784, 10)
    W, b = start.weight.detach().numpy().T, start.bias.detach().numpy()
    images, labels = train_set
    for _ in range(theirs["epochs"]):
        for batch in torch.randperm(len(images)).split(theirs["batch_size"]):
            rows = batch.numpy()
            dW, db = gradients(images[rows].reshape(-1, 784) / np.float32(255), labels[rows], W, b)
            W, b = W - lr * dW, b - lr * db

    _compare("PyTorch's trained W", layer.weight.detach().numpy().T, W, within=1e-5)
    _compare("PyTorch's trained b", layer.bias.detach().numpy(), b, within=1e-5)
    ours = evaluate(*test_set, W, b)[1]
    print(f"Test accuracy: PyTorch {theirs['test_accuracy']:.2%}, ours {ours:.2%}")


def _scikit_learn(program: str, train_set: Dataset, test_set: Dataset) -> None:
    theirs = _run(program, train_set, test_set)
    classifier, X, X_test, m = (theirs[name] for name in ("classifier", "X", "X_test", "m"))
    W, b = classifier.coef_.T, classifier.intercept_
    _compare("scikit-learn's probabilities", theirs["P"], softmax((X_test - m) @ W + b), 1e-5)
    # At its solution, our gradient plus a penalty of 1 / (C n) should vanish, to its tolerance.
    left = gradients(X - m, train_set.labels, W, b)[0] + W / (classifier.C * len(X))
    _compare("scikit-learn's gradient, from 0", left, 0, within=2e-4)

    final = train(*train_set, lr=0.2, epochs=5, centre=True, momentum=0.9, decay=True, seed=0)
    we = predict_logits(test_set.images, final.W, final.b).argmax(axis=1) == test_set.labels
    they = theirs["P"].argmax(axis=1) == test_set.labels
    gains = 100 * (they.astype(float) - we)  # in points, for each test image
    print(f"Test accuracy: scikit-learn {they.mean():.2%}, lesson 11's model {we.mean():.2%}")
    print(f"Right for scikit-learn alone: {(gains > 0).sum()}; for ours alone: {(gains < 0).sum()}")
    error = gains.std() / np.sqrt(len(gains))
    print(f"Paired difference {gains.mean():.2f} points, with a standard error of {error:.2f}")


def main() -> None:
    lesson = lessons.read(lessons.ROOT / "notebooks" / "11_going_further.ipynb")
    listings = "\n".join(cell.source for cell in lessons.tagged(lesson, "frameworks"))
    with_sklearn, with_torch = lessons.snippets(listings)
    data = load_fashion_mnist()
    with threadpool_limits(1):  # as in the lesson; where the solver stops depends on the rounding
        _pytorch(with_torch, *data)
        _scikit_learn(with_sklearn, *data)


if __name__ == "__main__":
    main()
