import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from helpers.datasets import three_clusters
from helpers.model import accuracy, cross_entropy, gradients, softmax
from helpers.training import evaluate, minibatches, predict_logits, train

X, y = three_clusters()
IMAGES = np.random.default_rng(0).integers(0, 256, (150, 4, 5), np.uint8)
FLAT = np.random.default_rng(0).integers(0, 256, (150, 784), np.uint8)


@given(st.integers(1, 40), st.integers(1, 50))
def test_minibatches_hold_every_row_once(n, size):
    batches = minibatches(n, size, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(n))
    assert all(len(rows) == size for rows in batches[:-1]) and 0 < len(batches[-1]) <= size


@given(st.booleans(), st.sampled_from([0, 0.9]), st.booleans(), st.sampled_from([0, 0.1]))
def test_every_mix_of_options_follows_the_textbook_update(centre, momentum, decay, l2):
    rng = np.random.default_rng(4)
    W, b, vW, vb = rng.normal(0, 0.01, (2, 3)), np.zeros(3), 0, 0
    mean = X.mean(axis=0) * centre
    for step, rows in enumerate([*minibatches(150, 64, rng), *minibatches(150, 64, rng)]):
        dW, db = gradients(X[rows] - mean, y[rows], W, b)
        vW, vb = momentum * vW + dW + l2 * W, momentum * vb + db
        rate = 0.3 * (1 - decay * step / 6)
        W, b = W - rate * vW, b - rate * vb
    run = train(
        X,
        y,
        lr=0.3,
        epochs=2,
        batch_size=64,
        seed=4,
        centre=centre,
        momentum=momentum,
        decay=decay,
        l2=l2,
    )
    assert X @ run.W + run.b == approx((X - mean) @ W + b)


def test_the_history_weights_a_short_batch_by_its_rows():
    run = train(X[:5], y[:5], lr=0, epochs=1, batch_size=2, init_std=1)
    logits = X[:5] @ run.W + run.b
    assert run.history == [approx((cross_entropy(logits, y[:5]), accuracy(logits, y[:5])))]


@pytest.mark.parametrize("centre", [False, True])
@pytest.mark.parametrize("images", [IMAGES, FLAT], ids=["stacked", "flattened"])
def test_images_are_divided_by_255(images, centre):
    features = images.reshape(150, -1) / 255
    a, b = (train(data, y, lr=0.01, batch_size=32, centre=centre) for data in (images, features))
    assert a.W == approx(b.W, abs=1e-6) and a.b == approx(b.b, abs=1e-5)
    assert predict_logits(images, a.W, a.b) == approx(features @ a.W + a.b, abs=1e-5)


@pytest.mark.parametrize("columns", [2, 783, 1024])
def test_a_table_of_counts_is_refused_whatever_its_integer_type(columns):
    counts, W, b = np.arange(150 * columns).reshape(150, -1) % 9, np.ones((columns, 3)), np.ones(3)
    for table in (counts, counts.astype(np.uint8)):
        for function, *others in [(train, y), (predict_logits, W, b), (evaluate, y, W, b)]:
            with pytest.raises(ValueError, match=r"unclear whether.*np.array\(X, float\)"):
                function(table, *others)


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda: train(FLAT.astype(float), y, epochs=1), "look like pixels"),
        (lambda: train(IMAGES % 2, y), "only 0 and 1"),
        (lambda: train(X, y + 1), "class 0 has no examples"),
        (lambda: train(X, y * 0), "one class"),
    ],
)
def test_a_likely_slip_gets_a_warning_at_the_readers_line(slip, words):
    with pytest.warns(UserWarning) as caught:
        slip()
    assert words in str(caught[0].message) and caught[0].filename == __file__


def test_the_number_of_classes_and_the_starting_size_can_be_given():
    W = train(FLAT, y, lr=0, epochs=1, num_classes=5, init_std=2).W
    assert W.shape == (784, 5) and W.std() == approx(2, rel=0.05) and W.dtype == np.float32


def test_a_gradient_that_changes_its_logits_does_not_change_the_history():
    def in_place(O, Y):
        O[:] = softmax(O) - Y
        return O

    assert train(X, y, logit_gradient=in_place).history == train(X, y).history


def test_a_custom_gradient_and_a_watcher():
    seen = []
    run = train(
        X,
        y,
        epochs=2,
        batch_size=75,
        logit_gradient=lambda O, Y: 2 * (softmax(O) - Y),
        watch=lambda *a: seen.append(a),
    )
    assert run.W == approx(train(X, y, lr=0.2, epochs=2, batch_size=75).W)
    assert [done for done, _, _ in seen] == [0.5, 1, 1.5, 2] and (seen[-1][1] == run.W).all()
    assert (seen[0][1] != run.W).all()  # a watcher may keep what it is shown


@pytest.mark.parametrize("lr", [1e-9, 1e6])
def test_a_poor_rate_finishes(lr):
    run = train(X, y, lr=lr)
    assert len(run.history) == 3 and np.isfinite(evaluate(X, y, run.W, run.b)).all()


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (IMAGES, {"lr": 1e39}, "step 1: .*lr is 1e.39"),
        (IMAGES, {"l2": 1e30}, "step 2: .*l2 is 1e.30"),
        (IMAGES, {"init_std": 1e39}, "step 1: .*init_std is 1e.39"),
        (-abs(X) * 1e200, {}, r"step 2: .*the largest feature is \S+e.200"),
        (IMAGES, {"l2": 500}, r"lr \* l2 at 50, the penalty"),
        (np.float32(X * 1e7), {"l2": 500}, r"overflowed. With lr \* l2"),
        (X, {"logit_gradient": lambda O, Y: O * np.nan}, "logit_gradient contains NaN"),
        (IMAGES, {"logit_gradient": lambda O, Y: 1e38 + 0 * O}, "step 1: the numbers overflowed.$"),
    ],
)
def test_an_overflow_names_its_true_cause_or_none(data, options, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        train(data, y, batch_size=10, **options)
    assert ("lr" in str(refusal.value)) == ("lr" in cause)


def test_features_that_are_not_finite_are_named():
    spoilt = X.copy()
    spoilt[7, 1] = np.nan
    for centre in (False, True):
        with pytest.raises(ValueError, match=r"step \d+.*X contains NaN"):
            train(spoilt, y, batch_size=10, centre=centre)


def test_ambiguous_or_mismatched_data_is_refused():
    with pytest.raises(ValueError, match="divide it by 255"):
        train(IMAGES.astype(int), y)
    with pytest.raises(ValueError, match="150 rows but 149 labels"):
        train(X, y[1:])
    with pytest.raises(ValueError, match="2 features"):
        evaluate(X, y, np.ones((3, 3)), np.ones(3))


def test_no_float_copy_of_all_the_images_is_made():
    images, labels = np.full((10_000, 28, 28), 9, np.uint8), np.arange(10_000) % 10
    tracemalloc.start()
    run = train(images, labels, epochs=1, centre=True)
    evaluate(images, labels, run.W, run.b)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < images.nbytes
