"""A slip in calling `helpers` gets the right result, or a message whose advice works."""

import re
import shutil

import numpy as np
import pytest
from pytest import approx

from helpers.datasets import hold_out, load_fashion_mnist, split, three_clusters
from helpers.model import accuracy, cross_entropy, gradients, log_softmax, one_hot, softmax
from helpers.training import evaluate, predict_logits, train
from softmax_course.shipped import DATA

pytestmark = pytest.mark.filterwarnings("error")

IMAGES, CLASSES = (part[:500] for part in load_fashion_mnist()[1])
POINTS, CLUSTERS = three_clusters()
MODEL = train(IMAGES, CLASSES, batch_size=50)
W, b = MODEL.W, MODEL.b


def followed(message, **names):
    """The value of each piece of code that a message advises."""
    advice = re.findall("`(.*?)`", str(message))
    assert advice, message
    return [eval(code, {"np": np, **names}) for code in advice]


def refusal(function, *arguments):
    with pytest.raises(ValueError) as caught:
        function(*arguments)
    return str(caught.value)


def warning(function, *arguments):
    """The warning's words, having checked that it points at the caller's line."""
    with pytest.warns(UserWarning) as caught:
        function(*arguments)
    assert caught[0].filename == __file__
    return str(caught[0].message)


def test_an_untrained_model_is_as_wrong_in_the_history_as_anywhere():
    run = train(POINTS, CLUSTERS, lr=0, init_std=0)
    assert run.history == [approx((np.log(3), 1 / 3))] * 3
    assert run.history[0] == approx(evaluate(POINTS, CLUSTERS, run.W, run.b))


@pytest.mark.parametrize(("labels", "absent"), [(CLUSTERS + 1, 0), (CLUSTERS * 2, 1)])
def test_a_class_with_no_examples(labels, absent):
    message = warning(train, POINTS, labels)
    assert f"class {absent} has no examples" in message
    assert (followed(message, labels=labels)[0] == CLUSTERS).all()
    K = int(re.search(r"num_classes=(\d+)", message)[1])
    assert train(POINTS, labels, num_classes=K).W.shape == (2, labels.max() + 1)


def test_labels_that_are_all_alike():
    assert "one class" in warning(train, POINTS, 0 * CLUSTERS)


@pytest.mark.parametrize("X", [IMAGES.astype(float), IMAGES.reshape(500, -1).astype("float32")])
@pytest.mark.parametrize(
    "use",
    [
        lambda X: evaluate(X, CLASSES, W, b)[0],
        lambda X: predict_logits(X, W, b),
        lambda X: train(X, CLASSES).W,
    ],
)
def test_float_pixels_up_to_255(X, use):
    message = warning(use, X)
    assert "look like pixels up to 255" in message
    assert use(followed(message, X=X)[0]) == approx(use(IMAGES), abs=1e-4)


def test_raw_pixels_given_to_gradients():
    assert "pixels up to 255" in warning(gradients, IMAGES.reshape(500, -1), CLASSES, W, b)
    (flat,) = followed(refusal(gradients, IMAGES / 255, CLASSES, W, b), X=IMAGES / 255)
    assert gradients(flat, CLASSES, W, b)[0].shape == W.shape


def test_a_table_of_large_numbers_is_not_taken_for_pixels():
    assert len(train(np.abs(POINTS) * 50, CLUSTERS, lr=1e-4).history) == 3


@pytest.mark.parametrize("kind", [bool, int, object, str])
def test_black_and_white_images_keep_their_values(kind):
    X = (IMAGES[:40] > 127).astype(int).astype(kind)
    wanted = predict_logits((IMAGES[:40] > 127).astype(float), W, b)
    (mended,) = followed(refusal(train, X, CLASSES[:40]), X=X)
    assert predict_logits(mended, W, b) == approx(wanted)


def test_zeros_and_ones_stored_as_uint8():
    X = (IMAGES > 127).astype("uint8")
    (mended,) = followed(warning(train, X, CLASSES), X=X)
    assert train(mended, CLASSES).W == approx(train((IMAGES > 127) * 1.0, CLASSES).W)


def test_integers_are_offered_a_division_only_if_they_could_be_pixels():
    pixels, floats = followed(refusal(train, IMAGES.tolist(), CLASSES), X=IMAGES.tolist())
    assert (pixels == IMAGES / 255).all() and (floats == IMAGES).all()
    grams = np.int64(POINTS * 1000)
    assert all((X == grams).all() for X in followed(refusal(train, grams, CLUSTERS), X=grams))
    assert "'Biscoe'" in refusal(train, [["1.5", "Biscoe"]], [0])


@pytest.mark.parametrize(
    "use",
    [
        softmax,
        log_softmax,
        lambda o: cross_entropy(o, [0] * len(o)),
        lambda o: accuracy(o, [0] * len(o)),
    ],
)
def test_logits_in_a_column(use):
    message = warning(use, [[1], [2], [3]])
    assert "Each row of these logits has one class" in message
    assert use(*followed(message, logits=[[1], [2], [3]])) == approx(use(np.array([[1, 2, 3]])))


@pytest.mark.parametrize("X", [IMAGES[0], IMAGES[0].ravel(), IMAGES[0] / 255])
def test_one_image_needs_a_batch_axis(X):
    for use in (lambda X: predict_logits(X, W, b), lambda X: evaluate(X, 9, W, b)):
        message = refusal(use, X)
        assert "one image" in message and "batch axis" in message
        assert use(*followed(message, X=X)) == approx(use(IMAGES[:1]), abs=1e-5)


def test_a_single_feature_needs_a_column():
    (X,) = followed(refusal(train, POINTS[:, 0], CLUSTERS), X=POINTS[:, 0])
    assert train(X, CLUSTERS).W.shape == (1, 3)


SPECIES = np.array(["Adelie", "Chinstrap", "Gentoo"])[CLUSTERS]
LABELS = {
    "words": SPECIES,
    "a list of words": SPECIES.tolist(),
    "objects": SPECIES.astype(object),
    "digits as text": CLUSTERS.astype(str),
    "whole floats": (CLUSTERS * 1.0).tolist(),
    "halves": CLUSTERS / 2,
    "from -1": CLUSTERS - 1,
    "floats from -1": CLUSTERS - 1.0,
    "floats from 1": CLUSTERS + 1.0,
    "a column": CLUSTERS[:, None].tolist(),
    "one-hot rows": one_hot(CLUSTERS, 3),
}


@pytest.mark.parametrize("kind", LABELS)
@pytest.mark.parametrize("use", [lambda y: train(POINTS, y), lambda y: one_hot(y, 3), split])
def test_labels_in_another_form(kind, use):
    (mended,) = followed(refusal(use, LABELS[kind]), labels=LABELS[kind])
    assert mended.dtype.kind == "i" and (mended == CLUSTERS).all()


@pytest.mark.parametrize("gap", [np.nan, None])
def test_a_missing_label_is_named_by_its_row(gap):
    assert "Row 2 has no label" in refusal(one_hot, [0, 1, gap], 2)


def test_holding_out_rows_that_are_sorted_by_class():
    order = np.argsort(CLUSTERS)
    message = warning(hold_out, (POINTS[order], CLUSTERS[order]), 30)
    assert "Class 0 is missing" in message and "split(labels)" in message


@pytest.mark.parametrize("size", [30, 30.0, 0.2, np.int64(30)])
@pytest.mark.parametrize("data", [(POINTS, CLUSTERS), [POINTS.tolist(), CLUSTERS.tolist()]])
def test_holding_out_a_number_or_a_share_of_any_pair(data, size):
    fitting, validation = hold_out(data, size)
    assert (fitting.images == POINTS[:120]).all() and (validation.labels == CLUSTERS[120:]).all()


@pytest.mark.parametrize("size", [0, -3, 0.001, 2.5, 150, 10_000, "20%", None])
def test_a_size_that_cannot_be_held_out(size):
    assert "size must be" in refusal(hold_out, (POINTS, CLUSTERS), size)


def test_holding_out_what_is_not_a_pair():
    for arguments in [(POINTS, CLUSTERS), ((POINTS, CLUSTERS[1:]), 30), (load_fashion_mnist(),)]:
        assert "hold_out((X, labels), size)" in refusal(hold_out, *arguments)


def test_a_path_in_the_home_folder(tmp_path, monkeypatch):
    shutil.copytree(DATA, tmp_path / "clothes")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    assert (load_fashion_mnist("~/clothes")[1].labels[:500] == CLASSES).all()
