"""Every argument of every public function, given a value of the wrong kind or shape."""

import importlib
import inspect
import re
import subprocess
import sys

import numpy as np
import pytest

from helpers import datasets, display, language, model, photos, plots, training, widgets
from helpers.model import softmax
from tools.lessons import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

WRONG = {
    "None": None,
    "text": "no",
    "bool": True,
    "whole": 1_000_003,
    "negative": -1,
    "fraction": 2.5,
    "NaN": np.nan,
    "generator": np.random.default_rng(0),
    "function": lambda *_: None,
    "empty": [],
    "ragged": [[1, 2], [3]],
    "Nones": [None, None, None],
    "words": list("abcdefg"),
    "dict": {"a": None},
    "no entries": {},
    "array": np.ones((7, 5, 2, 6)),
}

X, y = np.arange(12.0).reshape(6, 2), np.arange(6) % 3
W, b = np.ones((2, 3)), np.zeros(3)
IMAGES = np.zeros((10, 28, 28), np.uint8)
IMAGES[:, 4:24, 8:20] = 200
DATA, PHOTO = (IMAGES, np.arange(10)), photos.stand_in(IMAGES[0])
f = softmax  # any function will do where it is not called

# A right value for each argument that has no default, apart from titles and labels.
CALLS = {
    model.one_hot: (y, 3),
    model.softmax: (X @ W,),
    model.log_softmax: (X @ W,),
    model.cross_entropy: (X @ W, y),
    model.squared_loss: (X @ W, y),
    model.accuracy: (X @ W, y),
    model.gradients: (X, y, W, b),
    training.train: (X, y),
    training.predict_logits: (X, W, b),
    training.evaluate: (X, y, W, b),
    training.minibatches: (6, 2, WRONG["generator"]),
    datasets.class_names: (),
    datasets.load_fashion_mnist: (),
    datasets.load_table: (datasets.PENGUINS, "species"),
    datasets.hold_out: ((X, y), 3),
    datasets.split: (np.arange(30) % 3,),
    datasets.three_clusters: (),
    datasets.xor: (),
    photos.to_fashion: (PHOTO,),
    photos.photo_steps: (PHOTO,),
    photos.stand_in: (IMAGES[0],),
    display.say: ("Hello",),
    display.table: (["a", "b"], X),
    display.progress: ([1, 2],),
    language.set_language: ("en",),
    language.tr: ("Hello",),
    plots.bars: (["a", "b", "c"], b),
    plots.boundaries: ([([1, 2], 0)],),
    plots.confusion: (np.eye(3),),
    plots.curves: ([0, 1, 2], b),
    plots.dots: ({"a": b},),
    plots.encodings: (),
    plots.garments: (IMAGES[:2], ["a", "b"]),
    plots.histogram: (b, {"a": 0}),
    plots.loss_and_accuracy: (range(6), {"a": X}),
    plots.network: (X[0], W, b),
    plots.number_line: (y + 0.1, y, [0, 1, 2]),
    plots.pixel_values: (IMAGES[0], 0, 0),
    plots.regions: (X, y, {"a": lambda X: X @ W}),
    plots.reliability: ([(1, 0.5, 0.4)],),
    plots.signed_images: (IMAGES[:2], ["a", "b"]),
    plots.valleys: ([1, 9], {"a": X}),
    widgets.ClassOrder: (f, f, DATA[1]),
    widgets.ConfusionExplorer: (DATA, np.eye(10), f),
    widgets.CrossEntropyExplorer: (f, f, f, f),
    widgets.Distortion: (f, f, DATA),
    widgets.GradientSteps: (f, f, X, y),
    widgets.Improvements: (f, (X, y), f),
    widgets.LearningRate: (f, (X, y), f),
    widgets.LinearModel: (f, np.ones(4), np.ones((4, 3)), b),
    widgets.LiveFigure: ("Mine", {}),
    widgets.LossComparison: (f, (f, f), (f, f)),
    widgets.LossRace: (f, {"a": f, "b": f}, f),
    widgets.NameTheGarment: (DATA,),
    widgets.PhotoLab: (f, PHOTO),
    widgets.SoftmaxExplorer: (f,),
}
KEYWORDS = {"title": "T", "xlabel": "x", "ylabel": "y", "label": "w", "epochs": 1}

# Which of WRONG are right after all, for these arguments of any function or of the one named.
RIGHT = {
    "text": "title xlabel ylabel label about template tr.text progress.items root path photo",
    "bool": "centre decay slim percent paired classes log_x log_y",
    "None": "seed names root train.num_classes logit_gradient watch lowest_loss features "
    "groups sheet decimal goal",
    "whole": "seed lr l2 init_std epochs batch_size n num_classes columns height lowest_loss "
    "one_hot.num_classes split.labels goal",
    "fraction": "lr l2 init_std height lowest_loss LossRace.epochs goal",
    "generator": "seed rng",
    "function": "watch softmax entropy kl cross_entropy outputs_for rounded_accuracy evidence "
    "predict distort sgd_step loss train score class_scores run",
    "empty": "items rows controls categories ignore ids missing split.names",
    "no entries": "items marks controls missing",
    "ragged": "items Improvements.data LearningRate.data",
    "Nones": "items",
    "words": "items split.names",
    "dict": "items",
    "array": "items softmax.logits log_softmax.logits",
}
for kind in ("text", "bool", "whole", "negative", "fraction", "NaN", "words"):
    RIGHT[kind] = RIGHT.get(kind, "") + " missing"  # any value may stand for an empty cell
# What a message may say in place of the argument's name.
ALSO = {"labels": "Label", "data": "labels|Label", "photo": "file", "path": "file"}
ALSO |= dict.fromkeys(["target", "features", "categories", "ignore", "ids"], "[Nn]o column")


def right_call(function):
    signature = inspect.signature(function.__init__ if isinstance(function, type) else function)
    names = [name for name in signature.parameters if name != "self"]
    names = [n for n in names if signature.parameters[n].kind != inspect.Parameter.VAR_POSITIONAL]
    given = dict(zip(names, CALLS[function], strict=False))
    return names, given | {name: KEYWORDS[name] for name in names if name in KEYWORDS}


def test_the_table_has_every_public_function():
    modules = datasets, display, language, model, photos, plots, training, widgets
    public = [getattr(module, name) for module in modules for name in module.__all__]
    takes_input = [x for x in public if inspect.isfunction(x) or hasattr(x, "on_pointer")]
    assert set(takes_input) == {*CALLS, datasets.load_images}  # test_images.py has its folder


@pytest.mark.parametrize("function", CALLS, ids=lambda function: function.__name__)
def test_a_wrong_argument_is_named(function):
    names, given = right_call(function)
    faults = []
    for name in names:
        for kind, value in WRONG.items():
            right = RIGHT.get(kind, "").split()
            if name in right or f"{function.__name__}.{name}" in right:
                continue
            try:
                function(**given | {name: value})
                faults.append(f"{name}={kind}: accepted")
            except Exception as error:
                said = ALSO.get(name, name)
                if type(error) is not ValueError or not re.search(
                    rf"\b({name}|{said})", str(error)
                ):
                    faults.append(f"{name}={kind}: {error!r}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: training.train(y, X), "X needs one example a row"),
        (lambda: training.train(X, y, epochs=2.0), "epochs must be a whole number"),
        (lambda: training.train(X, y, epochs=0), "epochs"),
        (lambda: training.train(X, y, momentum=1), "momentum.*below 1"),
        (lambda: training.train(X, y, decay=0.9), "decay must be True or False"),
        (lambda: training.train(X, y, centre=2), "centre must be True or False"),
        (lambda: training.train(X, y, logit_gradient=lambda O, Y: Y[0]), r"gradient.*\(6, 3\)"),
        (lambda: training.train(X, y, logit_gradient=lambda O, Y: Y[:, :1]), "logit_gradient"),
        (lambda: training.train(X, y, logit_gradient=lambda O, Y: None), "logit_gradient"),
        (lambda: training.train(X, y, logit_gradient=softmax), "logit_gradient must take 2"),
        (lambda: training.train(X, y, watch=lambda W, b: None), "watch must take 3"),
        (lambda: training.evaluate(X, y[1:], W, b), "6 rows but 5 labels.*of X"),
        (lambda: training.evaluate(X, y, b, W), "W and b need shapes"),
        (lambda: training.evaluate(X, y, W, b[:1]), "W and b need shapes"),
        (lambda: training.evaluate(X, y, W * np.nan, b), "W contains NaN"),
        (lambda: datasets.hold_out((X, y[1:]), 2), "data must be a pair of equal lengths"),
        (lambda: datasets.hold_out((DATA, DATA), 1), "data"),
        (lambda: display.say("{} of {}", 1), "template"),
        (lambda: display.table(["a"], [[0.5]], "d"), "formats"),
        (lambda: display.table(["a"], ["text"]), r"rows\[0\] must be a list"),
        (lambda: plots.confusion(np.eye(2), title="", names="ab"), "names must be a list"),
        (lambda: plots.confusion(np.eye(2), title="", names={"a", "b"}), "names must be a list"),
        (lambda: plots.confusion(np.eye(2), title="", names={0: "a", 1: "b"}), "names must be"),
        (lambda: widgets.SoftmaxExplorer(softmax(b)), "softmax must be the function itself"),
        (lambda: widgets.LossComparison(f, (f, 1), (f, f)), r"losses\[1\]"),
        (lambda: widgets.LossRace(f, {"a": f}, f, epochs=1), "gradients must hold two"),
        (lambda: widgets.LearningRate(f, (X, y), f, lowest_loss=0), "lowest_loss"),
        (lambda: widgets.ConfusionExplorer(DATA, np.eye(10)[:9], f), r"P must.*\(10, 10\)"),
        (lambda: widgets.NameTheGarment((IMAGES[:9], DATA[1][:9])), "data must hold at least 10"),
        (lambda: widgets.Distortion(f, f, (IMAGES / 255, DATA[1])), "data must be uint8"),
        (lambda: widgets.Distortion(f, f, DATA, image=10), "image.*from 0 to 9"),
    ],
)
def test_a_near_miss_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_numpys_values_and_a_generator_for_a_seed_give_the_same_result():
    plain = training.train(X, y, lr=0.5, epochs=2, seed=3, centre=True)
    other = {"lr": np.array(0.5), "epochs": np.int8(2), "centre": np.True_}
    same = training.train(X.tolist(), list(y), seed=np.random.default_rng(3), **other)
    assert (plain.W == same.W).all()
    assert (training.predict_logits(X, W.tolist(), b.tolist()) == X @ W + b).all()


def test_every_name_in_the_docs_imports_from_its_module():
    page = (ROOT / "docs" / "helpers.md").read_text(encoding="utf-8")
    rows = page.split("| Module |")[1].split("\n\n")[0].splitlines()[2:]
    listed = {}
    for row in rows:
        _, module, cell, *_ = row.split("|")
        if module.strip():
            names = listed[module.strip(" `")] = set()
        names.update(re.findall(r"`(\w+)[^`]*`", cell))
    assert {"model", "datasets", "training", "plots", "widgets", "saving"} <= set(listed)
    for module, names in listed.items():
        found = importlib.import_module(f"helpers.{module}")
        assert names and [name for name in names if not hasattr(found, name)] == []


def test_the_core_needs_only_numpy():
    script = "import sys, helpers.model, helpers.training, helpers.datasets; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert {"matplotlib", "ipywidgets", "pandas"}.isdisjoint(loaded)
