"""The project notebook, on the penguins and on the kinds of data that readers bring."""

import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pytest import approx
from scipy import stats

from helpers.datasets import PENGUINS, load_fashion_mnist
from helpers.predictor import Predictor
from tests.lessons.common import two_panels
from tests.pictures import assert_shows
from tests.running import run, run_on
from tools import lessons

SCORE = ("imports", "your-data", "load", "prepare", "search", "score")


def project(file=None, target=None, only=None):
    """Its search has a twentieth of the steps. nbval runs it in full."""
    notebook = lessons.read(lessons.PROJECT)
    cells = {cell.id: cell for cell in notebook.cells}
    if file:
        cells["your-data"].source += f"\nFILE, TARGET = {str(file)!r}, {target!r}"
    assert "np.ceil(100 /" in cells["search"].source
    cells["search"].source = cells["search"].source.replace("ceil(100 /", "ceil(5 /")
    notebook.cells = [cells[name] for name in only or cells]
    return notebook


def table(columns, only=SCORE):
    pd.DataFrame(columns).to_csv("mine.csv", index=False)
    return run(project("mine.csv", "kind", only))


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def penguins(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("penguins"))
        return run(project())


def test_it_learns_the_penguins_and_names_two_new_ones(penguins):
    assert penguins.accuracy > 0.95 and penguins.answers == ["Gentoo", "Adelie"]


def test_the_score_is_that_of_the_saved_model(penguins):
    said = np.array(penguins.predictor.predict(PENGUINS))[penguins.test]
    true = pd.read_csv(PENGUINS).species.to_numpy()[penguins.test]
    counts = pd.crosstab(true, said).to_numpy()
    recall, precision = counts.diagonal() / counts.sum(1), counts.diagonal() / counts.sum(0)
    assert (penguins.accuracy, penguins.balanced) == approx((np.mean(said == true), recall.mean()))
    assert penguins.baseline == np.mean(true == "Adelie")
    wilson = stats.binomtest(int(counts.trace()), len(true)).proportion_ci(method="wilson")
    assert (penguins.low, penguins.high) == approx(tuple(wilson), abs=0.015)
    result = penguins.accuracy, penguins.low, penguins.high, penguins.baseline, penguins.balanced
    shown = re.findall(r"\d+\.\d%", repr(penguins.shown["score"]))
    assert shown == [f"{value:.1%}" for value in result]
    assert_shows(penguins.shown["confusion"], {"image": counts, "yticks": penguins.class_names})
    shown = re.findall(r"([\d.]+)%", repr(penguins.shown["by-class"]))
    assert np.array(shown, float) == approx(100 * np.c_[recall, precision].ravel(), abs=0.05)


def test_the_figures_show_the_chosen_model(penguins):
    tried, curves = penguins.choices["penalty"], penguins.curves
    assert_shows(penguins.shown["curves"], *two_panels(tried, "penalty (log scale)", curves))
    assert tried[np.argmin(curves["validation"], axis=0)[0]] == penguins.best["penalty"]
    assert penguins.blind == approx((stats.entropy(penguins.sizes[0]), 30 / 69), abs=0.01)
    centred = penguins.model.W - penguins.model.W.mean(axis=1, keepdims=True)
    bars = [
        (f"{name} → {penguins.class_names[np.abs(row).argmax()]}", max(row, key=abs))
        for name, row in zip(penguins.data.feature_names, centred, strict=True)
    ]
    bars.sort(key=lambda bar: -abs(round(bar[1], 9)))
    assert_shows(penguins.shown["weights"], {"bars": dict(bars)})


def test_no_test_row_shapes_the_model_and_no_validation_row_its_preparation(penguins):
    frame = pd.read_csv(PENGUINS).rename(columns={"species": "kind"})
    before = table(frame)
    frame.loc[penguins.test, "body_mass_g"] *= 9
    after = table(frame)
    assert np.array_equal(before.model.W, after.model.W) and after.accuracy < before.accuracy
    seen = penguins.X[penguins.training]
    assert penguins.mean == approx(np.nanmean(seen, axis=0))
    assert penguins.Z[penguins.training].std(axis=0) == approx(1)


def test_the_interval_holds_near_100_percent_and_with_few_rows():
    source = project(only=["score"]).cells[0].source
    formula = compile(source[source.index("members =") : source.index("if n <")], "score", "exec")
    for rows in (10, 20, 69):
        ends = []
        for right in range(rows + 1):
            names = {"np": np, "test": range(rows), "groups": None, "accuracy": right / rows}
            exec(formula, names)
            ends.append((names["low"], names["high"]))
        low, high = np.transpose(ends)
        for truth in (0.5, 0.7, 0.9, 0.98, 0.999):
            chance = stats.binom.pmf(range(rows + 1), rows, truth)
            assert chance[(low <= truth) & (truth <= high)].sum() > 0.91


def test_rows_of_one_patient_stay_together_and_count_as_one():
    """The columns know the patient, and nothing of the class."""
    rng, patient = np.random.default_rng(0), np.repeat(range(30), 10)
    marks = rng.normal(size=(30, 40))[patient] + rng.normal(0, 0.01, (300, 40))
    columns = {"patient_id": patient, "kind": patient % 2}
    result = table(pd.DataFrame(marks).add_prefix("x").assign(**columns))
    assert sum(len(set(patient[part])) for part in result.parts) == 30
    assert result.n == 6 and result.low < 0.5
    assert "6 independent rows" in result.printed["score"]
    assert "do not claim" in result.printed["score"]


@pytest.mark.filterwarnings("error", "ignore:Class '")  # by its name
def test_many_classes_some_rare_with_columns_that_hardly_vary():
    rng, kind = np.random.default_rng(0), np.repeat(range(50), [60, *[5] * 47, 2, 1])
    columns = {f"x{j}": rng.normal(size=50)[kind] + rng.normal(0, 0.1, len(kind)) for j in range(6)}
    row = np.arange(len(kind))
    columns |= {
        "same": 0.1,
        "nearly same": 0.1 + (row == 3),
        "gaps": np.where(row < 2, row, np.nan),
    }
    result = table(columns | {"kind": [f"${k}_$" for k in kind]}, only=None)
    assert result.K == 50 and result.low > 2 * result.baseline and np.abs(result.Z).max() < 20
    assert "$49_$ | 0 | – |" in repr(result.shown["by-class"])
    assert len(Predictor.load("mine.npz").predict("mine.csv")) == len(kind)
    assert result.answers == [] and not re.search("Adelie|[Pp]enguin", str(result.printed))


def test_the_smallest_table():
    result = table({"size": [1.1, 1.3, 1.2, 5.5, 5.2, 5.1], "kind": list("aaabbb")})
    assert result.accuracy == 1 and result.low < 0.3 and "do not claim" in result.printed["score"]


def test_pictures_end_in_a_saved_model_that_names_new_ones(tmp_path):
    images, labels = load_fashion_mnist()[1]
    for k, name in [(1, "trouser"), (8, "bag")]:
        for i, image in enumerate(images[labels == k][:21]):
            path = tmp_path / (f"clothes/{name}/{i}.png" if i else f"new/{name}.png")
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(image).save(path)
    notebook = project("clothes")
    lessons.tagged(notebook, "parameters")[1].source = 'NEW = "new"'
    result = run(notebook)
    assert result.accuracy > 0.8 and (tmp_path / "clothes.npz").is_file()
    assert [line[:2] for line in result.lines] == [("bag.png", "bag"), ("trouser.png", "trouser")]


@pytest.mark.parametrize("rows", [0, 2], ids=["by load_table", "by split"])
def test_after_a_refusal_no_cell_shows_the_last_tables_results(penguins, rows):
    pd.DataFrame({"size": [1.5, 2.5], "kind": ["a", "b"]})[:rows].to_csv("mine.csv", index=False)
    showing = run_on(project("mine.csv", "kind"), penguins)
    assert showing == ["load"] * bool(rows) + ["predict"]  # which says that it has nothing


@pytest.mark.in_step
@pytest.mark.parametrize("path", [lessons.PROJECT, lessons.chinese(lessons.PROJECT)])
def test_each_link_names_a_section_of_its_lesson(path):
    text = "\n".join(cell.source for cell in lessons.read(path).cells)
    links = re.findall(r"\[[^]\d]*(\d\d)[^,，]*[,，] ?(.*?)\]\((\w+\.ipynb)\)", text)
    assert len(links) == text.count(".ipynb") > 0
    for number, section, target in links:
        lesson = "\n".join(cell.source for cell in lessons.read(path.parent / target).cells)
        assert target.startswith(number) and f"## {section}\n" in lesson, section


def test_copies_that_flatter_the_score_are_counted(penguins):
    noise = np.random.default_rng(0).normal(size=(30, 4))
    columns = {f"x{j}": np.tile(noise[:, j], 3) for j in range(4)}
    found = table(columns | {"kind": ["a", "b"] * 45})
    copies = np.isin(found.test % 30, found.training % 30).sum()
    assert f"training row: {copies}." in found.printed["prepare"] and copies > 9
    assert penguins.printed["prepare"] == ""
