"""What all live figures must do. Each lesson's tests check the values that its widgets show."""

import gc
import io
import sys
import threading
import weakref

import ipywidgets
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from helpers import widgets
from helpers.datasets import class_names, three_clusters
from helpers.model import cross_entropy, gradients, softmax
from helpers.training import evaluate, train
from softmax_course.figures.style import percent, rounded
from tests.pictures import goal, move, point, texts
from tools.lessons import ROOT, snippets

DATA = three_clusters()


@pytest.fixture(autouse=True)
def quick_collection():
    """Replacing a widget collects garbage. Spare it all that the test run has loaded."""
    gc.freeze()
    yield
    gc.unfreeze()


def trainer(fit=train):
    return widgets.LearningRate(fit, DATA, lambda W, b: evaluate(*DATA, W, b))


def explorer(function=softmax):
    return widgets.SoftmaxExplorer(function)


def problem(widget):
    widget.wait()
    return widget._frame["problem"]


def labels(widget):
    return [text.split(",")[0] for text in texts(widget)]


def test_the_example_in_the_docs():
    (example,) = snippets((ROOT / "docs" / "widgets.md").read_text(encoding="utf-8"))
    *definitions, call = example.strip().splitlines()
    exec("\n".join(definitions), names := {})
    widget = eval(call, names)
    background = widget._background
    move(widget, slope=-2)
    assert widget._frame["result"] == "At z = 1 the probability is 0.12."
    assert "gap z" in background and widget._background is background and len(definitions) <= 20


class Scribble(widgets.LiveFigure):
    """Declares nothing as moving, and has a control of every kind."""

    def draw(self, figure):
        self.ax, self.seen = figure.subplots(), []
        self.ax.set(xlim=(10, 20), ylim=(5, -5))
        self.on_pointer(self.ax, "Here", lambda *at: self.seen.append(at))

    def changed(self, name):
        self.seen.append(name)

    def update(self):
        self.ax.set_title(f"<b>{self.value('menu')}: #ffffff")


def test_a_widget_of_ones_own_gets_its_events_and_is_redrawn_whole():
    controls = {"menu": ipywidgets.Dropdown(options=["x", "y"]), "go": ipywidgets.Button()}
    widget = Scribble("Mine", controls)
    widget._receive(widget, {"id": 7, "events": [{"name": "menu", "value": 1}, {"name": "go"}]}, [])
    widget.wait()
    assert widget._frame["answered"] == 7 and ">&lt;b&gt;y: #ffffff<" in widget._background
    point(widget, 0, (12, 1), (13, -2))
    assert widget.seen == ["menu", "go", pytest.approx((12, 1, 1)), pytest.approx((13, -2, 0))]
    with pytest.raises(ValueError, match=r"'colour'\] must be one of"):
        Scribble("Mine", {"colour": ipywidgets.ColorPicker()})


def test_the_readers_function_is_what_is_shown():
    assert texts(explorer(lambda logits: softmax(-logits)))[-3:] == ["0.042", "0.114", "0.844"]


def test_a_value_is_shown_with_all_its_digits():
    assert move(explorer(), dog=1.25, cat=0.1, shift=0.2, temperature=0.7)[:2] == ["1.45", "0.3"]
    assert move(trainer(), lr=0.05, batch_size=100)[-1].startswith("rate 0.05, batch 100,")


@pytest.mark.parametrize("make", [pytest.param(explorer, marks=pytest.mark.full), trainer])
def test_running_a_cell_again_leaves_nothing_behind_though_every_widget_is_kept(make):
    def census():
        gc.collect()
        things = gc.get_objects()
        kinds = [thing for thing in things if issubclass(type(thing), ipywidgets.Widget)]
        return sum(w.comm is not None for w in kinds), sum(type(t) is Figure for t in things)

    kept = [make()]
    before, workers = census(), []
    for _ in range(2):
        workers.append(kept[-1]._worker)
        kept.append(make())
    assert census() == before and not any(worker.is_alive() for worker in workers)


def test_a_closed_widget_lets_go_of_its_data_and_can_still_be_called():
    X = DATA[0].copy()
    widget, held = widgets.LearningRate(train, (X, DATA[1]), lambda W, b: (1, 1)), weakref.ref(X)
    del X
    widget.close()
    gc.collect()
    assert held() is None
    widget.controls["lr"].value = 1
    widget.controls["clear"].click()
    assert (widget.wait(), widget.stop(), widget.close()) == (None, None, None)


FAULTS = [
    (lambda o: {}["<b>"], "KeyError: '<b>'"),
    (lambda o: None, "returned None. Is a return missing?"),
    (lambda o: o * np.nan, "NaN"),
    (lambda o: o[:2], "needs numbers of shape (3,)"),
    (lambda o: "abc", "needs numbers"),
    (lambda o: len(3), "TypeError: object of type"),
    (lambda o: sys.exit(), "SystemExit"),
]


def test_a_fault_takes_the_place_of_the_picture_and_the_widget_recovers():
    now = {}
    widget = explorer(lambda logits: now["fault"](logits) if logits[0] > 4 else softmax(logits))
    for now["fault"], words in FAULTS:
        widget.controls["dog"].value = 5
        assert words in problem(widget) and "<lambda> (line" in problem(widget)
        assert widget._frame["svg"] == widget._frame["result"] == ""
        assert move(widget, dog=1, chicken=1)[-3:] == ["0.333"] * 3


def test_a_function_that_fails_from_the_start_still_gives_a_widget():
    for widget in (explorer(lambda logits: 1 / 0), trainer(lambda *_, **__: 1 / 0)):
        assert "ZeroDivisionError" in problem(widget) and "<text" in widget._background
        widget._keep()
        assert widget._still[0]["image/png"]


def test_a_function_with_other_parameters_is_told_which_it_needs():
    assert problem(explorer(lambda: 0)).endswith("to take these parameters: (logits).")
    with pytest.raises(ValueError, match=r"parameters: \(…, scale\)"):
        explorer().follow(lambda x: x)(1, scale=2)


def test_only_an_exact_value_is_written_as_none_or_all():
    values = [0, -0.0, 9e-5, -9e-5, 0.0006, 0.9994, 0.9996, -0.9996, 1, 1.0001]
    shown = "0.000 0.000 <0.001 >−0.001 0.001 0.999 >0.999 <−0.999 1.000 1.000"
    assert [rounded(value, 3, 1) for value in values] == shown.split()
    assert rounded(0.9996, 3) == "1.000"
    assert [percent(share, 0) for share in (0, 0.005, 0.996, 1)] == ["0%", "<1%", ">99%", "100%"]
    shown = move(explorer(), dog=5, cat=-5, chicken=-5, temperature=0.1)  # as a float, p is 1
    assert shown[-3:] == [">0.999", "<0.001", "<0.001"]
    sure = np.float32([[1, 1e-20, *[0] * 8]])
    assert texts(widgets.Distortion(lambda _: sure, lambda x, *_: x, IMAGES))[-1] == "0  >99%"


def stepper():
    def step(X, y, W, b, lr):
        dW, db = gradients(X, y, W, b)
        return W - lr * dW, b - lr * db

    return widgets.GradientSteps(step, cross_entropy, *DATA)


def test_only_a_point_near_the_press_is_dragged():
    widget, X = stepper(), DATA[0].copy()
    left, _, _, top = widget._areas[0].ax.axis()
    point(widget, 0, X[3] + 0.001, (0, 0))
    point(widget, 0, (left, top), (left + 0.1, top))
    X[3] = 0
    assert pytest.approx(X) == widget._X and not len(widget._ring.get_xydata())


@pytest.mark.parametrize("make", [stepper, trainer])
def test_axes_that_still_fit_are_not_drawn_again(make):
    widget = make()
    widget._background = "kept"
    move(widget, lr=1)
    assert widget._background == "kept"


def test_the_loss_stays_within_its_axis_at_the_highest_rate():
    widget = stepper()
    move(widget, lr=100)
    widget.controls["step_100"].click()
    (low, high), losses = widget._axes.get_ylim(), widget._curve.get_ydata()
    assert low < min(losses) and 30 < max(losses) < high


IMAGES = np.zeros((10, 28, 28), np.uint8), np.arange(10)
SIX = np.eye(10)[[6]]
WITH_CLASSES = {
    "ClassOrder": (lambda numbering: numbering, lambda *_: 1.0, IMAGES[1]),
    "ConfusionExplorer": (IMAGES, np.eye(10), lambda *_: np.zeros(784)),
    "Distortion": (lambda _: SIX, lambda images, *_: images, IMAGES),
    "LinearModel": (lambda x, W, b: b, np.ones(4), np.ones((4, 3)), [0, 1, 6]),
}


@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("ClassOrder", "5 5, 6 6, 7 7"),
        ("ConfusionExplorer", "6 taken for 0"),
        ("Distortion", "says: 6 100%"),
        ("LinearModel", "winner: 2"),
    ],
)
def test_classes_with_no_names_are_numbered(name, result):
    assert result in getattr(widgets, name)(*WITH_CLASSES[name])._frame["result"]


def start(widget, area):
    """Where the keyboard's pointer would start, in data units."""
    widget.wait()
    return tuple(widget._areas[area].at())


def test_the_keyboards_pointer_starts_at_what_it_would_move():
    widget = explorer()
    assert start(widget, 0) == (0, 2)
    point(widget, 0, (2, 3))
    move(widget, shift=1, dog=3, cat=3)
    assert start(widget, 0) == (2, 4) and start(widget, 1) == pytest.approx((0.5, 0.75**0.5 / 3))

    images = np.zeros((3, 28, 28), np.uint8), [7] * 3
    widget = widgets.ConfusionExplorer(images, np.eye(10)[[2] * 3], lambda *_: np.zeros(784))
    move(widget, true=7, predicted=2, example=3)
    assert start(widget, 0) == (2, 7) and start(widget, 1) == (2 * 28 + 13.5, 13.5)


def test_the_arrow_keys_reach_every_point():
    widget = stepper()
    area = widget._areas[0]
    to_shares = (area.ax.transData - area.ax.transAxes).transform
    steps = (np.indices((121, 121)).reshape(2, -1).T - 60) / area.cells
    places = to_shares(start(widget, 0)) + steps
    places = places[((places > 0) & (places < 1)).all(axis=1)]
    nearest = np.linalg.norm(places[:, None] - to_shares(DATA[0]), axis=2).argmin(axis=1)
    assert len(set(nearest)) == len(DATA[0])
    point(widget, 0, DATA[0][5], (1, 1))
    assert start(widget, 0) == pytest.approx((1, 1))


def test_a_slider_reaches_the_value_that_it_is_told_to_start_at():
    widget = widgets.LearningRate(train, DATA, lambda W, b: (1, 1), batch_size=8)
    assert "batch 8," in texts(widget)[0]


def test_what_a_function_prints_goes_to_its_widget_alone(capsys):
    def chatty(logits):
        print("logits:", logits, "x" * 5000 * int(logits[0] > 4))
        return softmax(logits)

    stream, widget = sys.stdout, explorer(chatty)
    assert widget._frame["printed"] == "logits: [ 2.  1. -1.] \n"
    move(widget, dog=5)
    assert len(widget._frame["printed"]) == 2000
    widget.close()
    assert capsys.readouterr().out == "" and sys.stdout is stream


def test_a_fault_in_training_is_shown_and_the_widget_recovers():
    widget = trainer(lambda *data, **how: train(*data, **how) if how["lr"] < 1 else 1 / 0)
    widget.controls["lr"].value = 3
    assert "ZeroDivisionError" in problem(widget)
    assert texts(widget)[-1].endswith("stopped at step 0")
    assert labels(widget) == ["rate 0.1", "rate 3"]
    widget.controls["clear"].click()
    assert "ZeroDivisionError" in problem(widget) and labels(widget) == ["rate 3"]
    assert move(widget, lr=0.3)[-1].startswith("rate 0.3")


def steps(count, last=0.0):
    """A `train` that takes this many of its ten steps an epoch, and whose last W is `last`."""

    def fit(*_, watch, **__):
        for step in range(1, count + 1):
            watch(step / 10, np.full((2, 3), last if step == count else 0.0), np.zeros(3))

    return fit


@pytest.mark.parametrize(
    ("fit", "ending", "words"),
    [
        (steps(30), "1.10,  33.3%", ""),
        (steps(12), "stopped at step 12", ""),
        (steps(2, np.inf), "stopped at step 2", "no longer finite"),
        (lambda *_, watch, **__: watch(1, 2), "stopped at step 0", "must call watch("),
        (lambda *_, watch, **__: watch(np.eye(2), [0], 1), "stopped at step 0", "must call watch("),
        (lambda X, y, rate: 0, "stopped at step 0", "(images, labels, lr, epochs, batch_size, wa"),
        (steps(0), "stopped at step 0", "must call watch(epochs done, W, b)"),
    ],
)
def test_only_a_whole_run_is_listed_as_a_result(fit, ending, words):
    widget = trainer(fit)
    assert texts(widget) == [f"rate 0.1, batch 256, 3 ep.:  {ending}"]
    assert words in problem(widget) and bool(words) == bool(problem(widget))
    assert ending in widget._frame["result"]


@pytest.mark.parametrize("end", ["stop", "close"])
def test_an_endless_loop_can_be_ended(end):
    spinning = threading.Event()

    def fit(*data, **options):
        train(*data, **options | {"epochs": 1 if options["lr"] == 1 else 3})
        while options["lr"] == 1:
            try:
                spinning.set()
            except Exception:
                pass

    widget = trainer(fit)
    widget.controls["lr"].value = 1
    assert spinning.wait(60)
    worker = widget._worker
    getattr(widget, end)()
    if end == "stop":
        assert "Stopped" in problem(widget) and texts(widget)[-1].endswith("stopped at step 1")
        assert move(widget, lr=3)[-1].endswith("%")
    worker.join(60)
    assert not worker.is_alive()


def test_a_move_drops_the_run_at_its_next_step_and_keeps_finished_ones():
    started, release, seen = threading.Event(), threading.Event(), []

    def fit(*data, watch, **options):
        def held(*state):
            seen.append(options["lr"])
            watch(*state)
            if options["lr"] == 1:
                started.set()
                assert release.wait(60)

        train(*data, watch=held, **options)

    widget = trainer(fit)
    widget.controls["lr"].value = 1
    assert started.wait(60)
    assert widget._frame["partial"] and "% …<" in widget._frame["svg"]
    for lr in (3, 10, 30):
        widget.controls["lr"].value = lr
    release.set()
    assert labels(widget) == ["rate 0.1", "rate 30"]
    assert seen == [0.1] * 3 + [1] * 2 + [30] * 3  # 3 and 10 never began


def test_an_unfinished_repeat_does_not_lose_the_earlier_run():
    calls = []

    def fit(*data, watch, **options):
        calls.append(options["lr"])
        if calls == [0.1, 1, 0.1]:  # the hand moves on
            widget._receive(widget, {"id": 1, "events": [{"name": "lr", "value": 3}]}, [])
        train(*data, watch=watch, **options)

    widget = trainer(fit)
    move(widget, lr=1)
    move(widget, lr=0.1)
    assert labels(widget) == ["rate 0.1", "rate 1", "rate 3"]
    move(widget, lr=1)
    assert labels(widget) == ["rate 0.1", "rate 3", "rate 1"]


def test_the_six_newest_runs_stay_in_view_each_with_its_own_look():
    widget = trainer()
    for lr in (0.001, 0.01, 0.03, 0.3, 1, 3, 10):
        shown = move(widget, lr=lr)
    assert len(shown) == len({run.look for run in widget._runs}) == 6
    assert shown[0].startswith("rate 0.01,")


def test_a_wild_run_is_marked_at_the_edge_and_leaves_the_others_readable():
    def fit(*_, lr, watch, **__):
        for epoch in (1, 2, 3):
            watch(epoch, np.array(lr * epoch), 0)

    widget = widgets.LearningRate(fit, DATA, lambda W, b: (2 * W, 0.5), goal=0.5)
    move(widget, lr=100)
    below, above, note = [artist for artist in widget._beyond[0].artists if artist.get_visible()]
    assert widget._loss.get_ylim() == (0.3, 3) and goal(widget._loss) == 0.5
    assert below.get_xydata().tolist() == [[1, 0]] and below.get_color() != above.get_color()
    assert above.get_xydata().tolist() == [[1, 1], [2, 1], [3, 1]]
    widget.controls["clear"].click()  # alone, it is shown whole
    widget.wait()
    assert widget._loss.get_ylim()[1] > 600 and not (above.get_visible() or note.get_visible())


def test_controls_can_be_moved_from_several_threads_at_once():
    widget = explorer()

    def drag(name):
        for value in (-3, 2, -1, 4, 0):
            widget.controls[name].value = value

    threads = [threading.Thread(target=drag, args=[name]) for name in ("dog", "cat", "chicken")]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert move(widget)[-3:] == ["0.333"] * 3


def picture(width, height):
    scene = np.full((200, 200), 240, np.uint8)
    scene[20 : 20 + height, 20 : 20 + width] = 30
    file = io.BytesIO()
    Image.fromarray(scene).save(file, "png")
    return file.getvalue()


def test_a_photo_by_upload_or_by_path(tmp_path):
    def trouser_if_tall(images):
        return np.eye(10)[[1 if images[0, :, 0].max() == 0 else 7]]

    widget = widgets.PhotoLab(trouser_if_tall, picture(40, 160), names=class_names())
    assert texts(widget)[-1] == "Trouser  100%"

    def upload(name, content):
        file = {"name": name, "type": "", "size": len(content), "last_modified": 0}
        widget.controls["upload"].set_state({"value": [file | {"content": memoryview(content)}]})
        assert widget.controls["upload"].value == ()  # so the photo cannot be saved with the state

    upload("<img src=x> $\\oops$.png", picture(160, 40))
    assert move(widget)[0] == "<img src=x> $\\oops$.png" and texts(widget)[-1] == "Sneaker  100%"
    assert "<img" not in widget._frame["svg"]
    upload("<img src=x>.png", b"words")
    assert "<img src=x>.png: This file is not an image" in problem(widget)

    widget.controls["path"].value = str(tmp_path / "absent.png")
    assert "There is no file" in problem(widget)
    (tmp_path / "tall one.png").write_bytes(picture(40, 160))
    assert move(widget, path=f'"{tmp_path / "tall one.png"}"')[-1] == "Trouser  100%"
