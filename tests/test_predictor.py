"""A model answers for new rows by their columns' names, and survives being saved."""

import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pytest import approx
from scipy.special import softmax

from helpers.datasets import PENGUINS, load_images, load_table
from helpers.predictor import Predictor
from tools.lessons import ROOT

TABLE = load_table(PENGUINS, "species")
MEAN, SPREAD = np.nanmean(TABLE.X, axis=0), np.nanstd(TABLE.X, axis=0)
W, b = np.random.default_rng(0).normal(size=(10, 3)), np.array([0.5, 0, -1])
EXPECTED = softmax(np.nan_to_num((TABLE.X - MEAN) / SPREAD) @ W + b, axis=1)
FRAME = pd.read_csv(PENGUINS)
BIRD = FRAME.to_dict("records")[0]


@pytest.fixture
def model():
    return Predictor(TABLE, W, b, MEAN, SPREAD)


def test_a_file_and_dicts_with_their_columns_in_any_order_give_the_formula(model, tmp_path):
    turned = FRAME.drop(columns="species").iloc[:, ::-1]
    turned.to_csv(tmp_path / "new.csv", index=False)
    for rows in (PENGUINS, str(tmp_path / "new.csv"), turned.to_dict("records")):
        assert model.probabilities(rows) == approx(EXPECTED)
    assert model.predict(PENGUINS) == [TABLE.class_names[k] for k in EXPECTED.argmax(axis=1)]


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ([{name: BIRD[name] for name in BIRD if name != "year"}], "year"),
        ([BIRD | {"island": "Atlantis"}], "Atlantis"),
        ([48], "rows"),
    ],
)
def test_a_row_that_does_not_fit_is_named(model, rows, named):
    with pytest.raises(ValueError, match=named):
        model.predict(rows)


@pytest.mark.parametrize(
    "wrong",
    [
        {"table": TABLE.X},
        {"W": W.T},
        {"b": b[:1]},
        {"mean": 0},
        {"mean": TABLE.X.mean(axis=0)},  # which holds NaN
        {"spread": 0 * SPREAD},
    ],
)
def test_parts_that_do_not_fit_are_named(wrong):
    with pytest.raises(ValueError, match=f"^{next(iter(wrong))} "):
        Predictor(**{"table": TABLE, "W": W, "b": b, "mean": MEAN, "spread": SPREAD} | wrong)


def test_a_loaded_model_is_the_saved_one_and_holds_no_pickle(model, tmp_path):
    model.save(path := tmp_path / "企鹅.npz")
    loaded = Predictor.load(path)
    assert np.array_equal(loaded.probabilities(PENGUINS), model.probabilities(PENGUINS))
    assert loaded.class_names == TABLE.class_names
    with np.load(path, allow_pickle=False) as saved:
        assert dict(saved)["version"] == 1


def test_saving_never_destroys_a_different_file(model, tmp_path, capsys):
    path = tmp_path / "model.npz"
    models = [Predictor(TABLE, W, b + [shift, 0, 0], MEAN, SPREAD) for shift in (1, 2, 3, 3)]
    for one in models:
        one.save(path)
    kept = {file.name: Predictor.load(file).b[0] for file in tmp_path.iterdir()}
    assert kept == {"model.old1.npz": 1.5, "model.old2.npz": 2.5, "model.npz": 3.5}
    first, second = capsys.readouterr().out.splitlines()
    assert "model.old1.npz" in first and "model.old2.npz" in second
    for wrong in (tmp_path, tmp_path / "absent" / "model.npz"):
        with pytest.raises(ValueError, match="in a folder that exists"):
            model.save(wrong)


def test_any_name_will_do_but_that_of_the_data(model, tmp_path):
    for one in (Predictor(TABLE, W, 0 * b, MEAN, SPREAD), model):
        one.save(tmp_path / "plain")
    assert np.array_equal(Predictor.load(tmp_path / "plain").b, b)
    (data := tmp_path / "data.csv").write_text("a,b")
    with pytest.raises(ValueError, match="data.csv is no model"):
        model.save(data)
    assert data.read_text() == "a,b"


def test_a_damaged_foreign_or_later_file_is_refused(model, tmp_path):
    model.save(path := tmp_path / "model.npz")
    whole = path.read_bytes()
    at = whole.index(W.tobytes())
    np.savez(other := tmp_path / "other.npz", W=W)
    changed = whole[:at] + b"\1" + whole[at + 1 :]
    for content in (b"", b"a,b\n1,2", whole[:-40], changed, other.read_bytes()):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="model.npz is damaged, or is not a saved model"):
            Predictor.load(path)
    np.savez(path, version=2)
    with pytest.raises(ValueError, match="later version"):
        Predictor.load(path)
    with pytest.raises(FileNotFoundError, match="absent.npz"):
        Predictor.load(tmp_path / "absent.npz")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda about, _: about.pop("class_names"), "no 'class_names'"),
        (lambda about, _: about.update(class_names="abc"), "W must"),
        (lambda about, _: about.update(preparation={}), "no 'columns'"),
        (lambda about, _: about.update(preparation={"picture": [10]}), "picture must"),
        (lambda about, _: about.update(preparation={"picture": [2, 5, 3]}), r"shape \(30, 3"),
        (lambda about, _: about["preparation"].update(encoding=8), "encoding must"),
        (lambda _, columns: columns.pop(), r"shape \(9, 3"),
        (lambda _, columns: columns[0]["values"].append("Mars"), r"shape \(11, 3"),
    ],
)
def test_an_edited_file_is_refused_as_it_is_opened(model, tmp_path, edit, cause):
    with pytest.raises(ValueError, match=f"damaged.*({cause})"):
        Predictor.load(edited(model, tmp_path / "model.npz", edit))


def test_each_part_that_a_preparation_lacks_is_named(model, tmp_path):
    columns = model.preparation["columns"]
    for place, part in [(None, model.preparation), (0, columns[0]), (1, columns[1])]:
        for key in part:

            def edit(about, columns, place=place, key=key):
                del (about["preparation"] if place is None else columns[place])[key]

            with pytest.raises(ValueError, match=f"no '{key}'"):
                Predictor.load(edited(model, tmp_path / f"{place}{key}.npz", edit))


def edited(model, path, edit):
    model.save(path)
    with np.load(path) as file:
        saved = dict(file)
    about = json.loads(saved["about"].item())
    edit(about, about["preparation"]["columns"])
    np.savez(path, **saved | {"about": json.dumps(about)})
    return path


def test_a_file_of_version_1_still_opens():
    """Never write this file again. It has a category, a number with a unit and a tick."""
    saved = Predictor.load(ROOT / "tests" / "saved" / "model-version-1.npz")
    rows = [
        {"town": "Łódź", "price": "$30", "member": "x"},
        {"town": None, "price": None, "member": None},
    ]
    # W is the identity's last two columns, each mean is 0.5 but 20 for the price, each spread is 2.
    assert saved.probabilities(rows) == approx(softmax([[5, 0.25], [0, -0.25]], axis=1))
    assert saved.predict(rows) == ["no", "no"]


@pytest.mark.parametrize("shape", [(6, 9), (6, 9, 3)])
def test_new_pictures_are_read_as_the_old_ones_were(tmp_path, shape):
    rng = np.random.default_rng(0)
    for name in ("a/1.png", "a/2.png", "b/3.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.fromarray(rng.integers(256, size=shape, dtype=np.uint8)).save(tmp_path / name)
    data = load_images(tmp_path, size=4)
    d = data.X.shape[1]
    weights = rng.normal(size=(d, 2))
    Predictor(data, weights, [0, 0], [0.5] * d, [2] * d).save(tmp_path / "model.npz")
    model = Predictor.load(tmp_path / "model.npz")
    expected = softmax((data.X - 0.5) / 2 @ weights, axis=1)
    assert model.probabilities([tmp_path / "a", tmp_path / "b/3.png"]) == approx(expected)
    assert model.probabilities(str(tmp_path / "a/2.png")) == approx(expected[1:2])

    with pytest.raises(ValueError, match="no picture directly inside"):
        model.predict(tmp_path)
    (tmp_path / "a/2.png").write_text("no picture")
    with pytest.raises(ValueError, match="2.png: "):
        model.predict(tmp_path / "a")
