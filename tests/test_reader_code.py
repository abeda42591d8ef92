"""A widget shows the notebook's code as it now stands. These tests run cells in a real IPython."""

import gc
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from softmax_course.figures import kernel
from tests.pictures import move, texts

START = """
import numpy as np
from helpers import widgets
from helpers.datasets import three_clusters
from helpers.model import cross_entropy, gradients, softmax
from helpers.training import evaluate
data, SIGN = three_clusters(), 1
"""
STEP = """def step(X, y, W, b, lr):
    dW, db = gradients(X, y, W, b)
    return W - SIGN * lr * dW, b - SIGN * lr * db
"""
TRAIN = """def train(X, y, lr, epochs, batch_size, watch):
    W, b = np.zeros((2, 3)), np.zeros(3)
    for epoch in range(epochs):
        W, b = step(X, y, W, b, lr)
        watch(epoch + 1, W, b)
"""
TRAINER = "widgets.LearningRate(train, data, lambda W, b: evaluate(*data, W, b))"


@pytest.fixture
def cell(monkeypatch, tmp_path):
    """Runs a cell, and gives its value."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setattr(kernel, "OPEN", {})
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))

    def run(source):
        result = shell.run_cell(source)
        result.raise_error()
        return result.result

    for source in (START, STEP, TRAIN):
        run(source)
    gc.freeze()  # replacing a widget collects garbage, which need not cover the whole test run
    yield run
    gc.unfreeze()
    for widget in list(kernel.OPEN.values()):
        widget.close()  # or it would update its still after the shell has gone
    InteractiveShell.clear_instance()


def loss(text):
    return float(text.split(":  ")[1].split(",")[0])


@pytest.mark.parametrize(
    "edit",
    [
        pytest.param(TRAIN.replace("b, lr)", "b, -lr)"), marks=pytest.mark.full),
        STEP.replace("W - ", "W + "),
        "SIGN = -1",
    ],
)
def test_an_edit_anywhere_in_the_chain_trains_again_and_marks_the_older_run(cell, edit):
    widget = cell(TRAINER)
    cell(edit)
    old, new = texts(widget)
    assert old.startswith("older code: rate 0.1") and new.startswith("rate 0.1")
    assert loss(old) < 1.0986 < loss(new)


def test_a_cell_that_changes_nothing_marks_nothing(cell):
    widget = cell(TRAINER)
    before = move(widget, lr=1)
    for source in (START, "# mine\n\n" + STEP.replace("\n", "  # so\n"), TRAIN, "W = X = lr = 3"):
        cell(source)
        assert texts(widget) == before


def test_an_error_names_the_function_and_the_line_until_it_is_mended(cell):
    widget = cell(TRAINER)
    cell(STEP.replace("lr * dW", "lr * dw"))
    widget.wait()
    place, error = widget._frame["problem"].splitlines()
    assert place == "step (line 3 of its cell): return W - SIGN * lr * dw, b - SIGN * lr * db"
    assert error == "NameError: name 'dw' is not defined"
    cell(STEP)
    assert len(move(widget)) == 1


def test_a_missing_return_is_traced_to_its_function(cell):
    cell("# mine\n" + STEP.replace("return ", ""))
    for make in (TRAINER, "widgets.GradientSteps(step, cross_entropy, *data)"):
        assert "step (line 2 of its cell) returned None" in cell(make)._frame["problem"]


def test_steps_already_taken_are_taken_again_with_the_new_code(cell):
    widget = cell("widgets.GradientSteps(step, cross_entropy, *data)")
    assert texts(widget)[1] == "step 10: loss 0.704"
    cell("SIGN = 0")
    assert texts(widget)[1] == "step 10: loss 1.099"


def test_the_name_that_was_passed_is_the_one_that_is_followed(cell):
    cell("mine = softmax")
    widget = cell("widgets.SoftmaxExplorer(mine)")
    cell("def softmax(o): return 0 * o")
    assert texts(widget)[-1] == "0.035"
    cell("mine = lambda o: 0 * o + 1 / 3")
    assert texts(widget)[-1] == "0.333"
    cell("mine = 5")
    assert move(widget, dog=0)[-1] == "0.333"


def test_a_function_inside_a_dictionary_is_followed_by_its_own_name(cell):
    cell("def slope(o, Y): return softmax(o) - Y\nrunners = {'a': slope, 'b': slope}")
    cell(
        "def run(gradient, lr, size, seed, watch):\n"
        "    watch(1, np.zeros((2, 3)), gradient(np.zeros(3), np.eye(3)[0]))"
    )
    widget = cell("widgets.LossRace(run, runners, lambda W, b: (b[1], 0), epochs=1)")
    assert texts(widget)[0] == "trained on a:  0.333,  0.0%"
    cell("def slope(o, Y): return 2 * (softmax(o) - Y)")
    assert texts(widget) == ["trained on a:  0.667,  0.0%", "trained on b:  0.667,  0.0%"]


def test_new_data_that_a_function_reads_is_drawn(cell):
    cell("scale = np.ones(3)\ndef scaled(o): return softmax(scale * o)")
    widget = cell("widgets.SoftmaxExplorer(scaled)")
    cell("scale = np.zeros(3)")
    assert texts(widget)[-1] == "0.333"
