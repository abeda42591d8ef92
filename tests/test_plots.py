"""The charts on a reader's own data. The lessons' tests check the course's own figures."""

import io

import matplotlib
import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.colors import to_hex
from matplotlib.ft2font import FT2Font
from pytest import approx

from helpers import plots
from helpers.language import set_language
from tests.pictures import assert_drawn, assert_shows, ticks

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

FULL = pytest.mark.full
RNG = np.random.default_rng(0)
PIXELS = RNG.integers(0, 256, (2, 28, 28), np.uint8)
AB = ["a", "b"]
SPECIES = ["Adelie", "Chinstrap", "Gentoo"]


def test_a_confusion_matrix_has_the_callers_names_or_else_numbers():
    counts = np.array([[9, 1, 0], [4, 5, 2], [0, 3, 8]])
    for names, shown in [(SPECIES, SPECIES), (None, ["0", "1", "2"])]:
        panel = {"image": counts, "xticks": shown, "yticks": shown, "texts": list("910452038")}
        assert_shows(plots.confusion(counts, title="T", names=names), panel)
    shares = plots.confusion([[2 / 3, 1 / 3], [0, 1]], title="T")
    assert_shows(shares, {"texts": ["0.67", "0.33", "0.00", "1.00"]})


def test_each_count_is_written_in_its_own_cell():
    counts = np.arange(9).reshape(3, 3)
    (ax,) = plots.confusion(counts, title="T").figure.axes
    for text in ax.texts:
        column, row = text.get_position()
        assert text.get_text() == str(counts[row, column])


def test_classes_with_no_names_are_numbered_however_many_they_are():
    digits, labels = list("0123456789"), np.arange(10)
    assert_shows(plots.confusion(np.eye(10), title="T"), {"yticks": digits})
    assert_shows(plots.number_line(labels + 0.1, labels, labels, title="T"), {"texts": digits})
    network = plots.network(np.ones(4), np.eye(4, 3), [0, 1, 2], title="T")
    assert network.alt.endswith("0 1.0, 1 2.0, 2 3.0.")


@pytest.mark.parametrize("K", [4, *(pytest.param(K, marks=FULL) for K in (2, 15, 26, 120))])
def test_any_number_of_classes(K):
    names, labels = [f"kind {k}" for k in range(K)], np.arange(3 * K) % K
    matrix = plots.confusion(RNG.integers(0, 99, (K, K)), title="T", names=names)
    assert all(names[row] == name for row, name in ticks(matrix.figure.axes[0].yaxis).items())
    assert_drawn(matrix)
    if K < 30:
        X, W = RNG.normal(size=(3 * K, 2)), RNG.normal(size=(2, K))
        plane = plots.regions(X, labels, {"mine": lambda X: X @ W}, title="T", names=names)
        points = [X[labels == k] for k in range(K)]
        assert_shows(plane, {"points": points, "winners": lambda X: X @ W})
        assert [text.get_text() for text in plane.figure.axes[0].get_legend().texts] == names
        series = {name: RNG.random(4) for name in names}
        lines = plots.curves(range(4), series, title="T", xlabel="", ylabel="", classes=True)
        assert_shows(lines, {"curves": series})
        for picture in (plane, lines):
            assert len({to_hex(line.get_color()) for line in picture.figure.axes[0].lines}) == K
        line = plots.number_line(labels + 0.1, labels, np.arange(K), title="T", names=names)
        assert_shows(line, {"texts": names})
        network = plots.network(X[0], W, np.zeros(K), title="T", names=names)
        scores = [f"{n}: score {o:z.1f}" for n, o in zip(names, X[0] @ W, strict=True)]
        shown = [t.get_text().replace("−", "-") for t in network.figure.axes[0].texts]
        assert [text.split("\n")[0] for text in shown if "score" in text] == scores


def test_a_large_matrix_has_a_colour_scale_and_names_some_of_its_classes():
    ax, _ = plots.confusion(np.eye(60), title="T").figure.axes
    assert not ax.texts and ticks(ax.yaxis) == {k: str(k) for k in range(0, 60, 2)}


def test_the_network_has_a_line_for_each_weight():
    W = np.array([[3.0, -1], [0.5, 2], [-2, 1]])
    (ax,) = plots.network(np.ones(3), W, np.zeros(2), title="T").figure.axes
    lines = ax.lines[: W.size]
    assert [line.get_linestyle() == "--" for line in lines] == list(W.ravel() < 0)
    assert [line.get_linewidth() for line in lines] == approx(0.5 + 1.6 * abs(W.ravel()))
    starts, ends = np.transpose([line.get_ydata() for line in lines]).reshape(2, 3, 2)
    assert (np.diff(starts, axis=0) < 0).all() and (np.diff(ends, axis=1) < 0).all()


@pytest.mark.parametrize(
    ("w", "offset"), [([2, 1], -3), ([0, -0.5], 0), pytest.param([-30, 4], 900, marks=FULL)]
)
def test_a_boundary_divides_the_classes_and_its_arrow_is_w(w, offset):
    (ax,) = plots.boundaries([(w, offset)], title="T").figure.axes
    line, origin = ax.lines
    assert np.dot([line.get_xy1(), line.get_xy2()], w) + offset == pytest.approx(0, abs=1e-9)
    (arrow,) = [text for text in ax.texts if not text.get_text()]
    assert np.dot(arrow.xyann, w) + offset == pytest.approx(0, abs=1e-9)
    assert np.subtract(arrow.xy, arrow.xyann) == pytest.approx(w)
    assert ax.viewLim.contains(*arrow.xy) and ax.get_aspect() == 1
    assert not origin.get_xydata().any()
    for x in np.random.default_rng(0).uniform(*ax.get_xlim(), (50, 2)):
        inside = [half.get_path().contains_point(x) for half in ax.patches]
        assert inside == [x @ w + offset < 0, x @ w + offset > 0]
    for name in set(ax.texts) - {arrow}:
        assert name.get_text() == f"class {int(np.dot(name.get_position(), w) + offset > 0)}"


def test_regions_of_features_with_very_different_ranges():
    X = np.array([[30.0, 3000], [50, 3500], [40, 6000]])
    (ax,) = plots.regions(X, [0, 1, 2], {"": lambda X: X @ np.eye(2, 3)}, title="T").figure.axes
    assert ax.get_xlim() == approx((29, 51)) and ax.get_ylim() == approx((2850, 6150))


@pytest.mark.parametrize(
    ("values", "options", "labels"),
    [
        ([0.25, 1, 0], {"percent": True}, ["25.0%", "100.0%", "0.0%"]),
        ([0.45, 0.52, 1], {}, ["0.45", "0.52", "1"]),
        ([-1.5, 12_400, -0.004], {}, ["-1.5", "12400", "-0.004"]),
        ([-0.1, 0.2, 1.5], {"percent": True}, ["-10.0%", "20.0%", "150.0%"]),
    ],
)
def test_bars_of_any_sign_and_size(values, options, labels):
    picture = plots.bars(SPECIES, values, title="T", xlabel="x", **options)
    assert_shows(picture, {"bars": dict(zip(SPECIES, values, strict=True)), "texts": labels})


@pytest.mark.parametrize(("options", "shown"), [({}, "0.52"), ({"percent": True}, "52.0%")])
def test_numbers_are_percentages_only_when_the_caller_says_so(options, shown):
    for picture in (
        plots.dots({"a": [0.45, 0.52]}, title="T", xlabel="x", **options),
        plots.histogram([0.45, 0.52], {"mark": 0.5}, title="T", xlabel="x", ylabel="y", **options),
    ):
        labels = ticks(picture.figure.axes[0].xaxis).values()
        assert {label.endswith("%") for label in labels} == {bool(options)}
        assert f"to {shown}" in picture.alt


@pytest.mark.parametrize(
    "form",
    [
        lambda x: x / 255,
        pytest.param(lambda x: x.astype(float), marks=FULL),
        lambda x: x.astype(np.uint16) * 257,
        lambda x: x / 127.5 - 1,
        lambda x: x.reshape(2, -1),
        pytest.param(lambda x: x.ravel(), marks=FULL),
        lambda x: x[..., None],
        pytest.param(lambda x: [image[None] for image in x], marks=FULL),
        lambda x: np.stack([x] * 3, axis=-1),
    ],
)
def test_images_look_the_same_in_any_form(form):
    axes = plots.garments(form(PIXELS), AB, title="T").figure.axes
    greys = [ax.images[0].to_rgba(ax.images[0].get_array())[..., 0] for ax in axes]
    assert np.abs(255 * np.array(greys) - PIXELS).max() <= 2


@pytest.mark.parametrize(
    "shape", [(20, 48), *(pytest.param(s, marks=FULL) for s in [(8, 8), (56, 14)])]
)
def test_images_of_any_size(shape):
    images = RNG.random((2, *shape))
    panels = [{"image": image, "title": c} for image, c in zip(images, AB, strict=True)]
    assert_shows(plots.garments(images, AB, title="T"), *(p | {"range": [0, 1]} for p in panels))
    assert_shows(plots.signed_images(images, AB, title="T", label="w"), *panels)
    patch = [f"{value:.2f}" for value in images[0, 4:10, 3:11].flat]
    assert_shows(plots.pixel_values(images[0], 4, 3, title="T"), {}, {"texts": patch})


def test_light_pixels_are_light_and_positive_weights_are_red():
    image = np.array([[[0, 1], [0, 1]]])
    (drawn,) = plots.garments(image, ["a"], title="T").figure.axes[0].images
    assert drawn.to_rgba(image[0])[0, :, 0] == approx([0, 1])
    (drawn,) = plots.signed_images(2 * image - 1, ["a"], title="T", label="w").figure.axes[0].images
    (red, _, blue, _), (redder, _, less_blue, _) = drawn.to_rgba(2 * image[0] - 1)[0]
    assert red < blue and redder > less_blue


def test_the_figure_can_be_adjusted_and_saved():
    picture = plots.curves([0, 1, 2], [1, 0, 2], title="Before", xlabel="x", ylabel="y")
    before = picture.png
    assert picture.png is before
    picture.figure.axes[0].set_ylim(-5, 5)
    assert picture.png != before
    assert_drawn(picture)
    picture.figure.suptitle("After")
    picture.figure.set_size_inches(4, 3)
    data, metadata = picture._repr_mimebundle_()
    assert data["text/plain"] == "[After]" and metadata["image/png"]["width"] == 400
    file = io.BytesIO()
    picture.figure.savefig(file, format="pdf")
    assert file.getvalue().startswith(b"%PDF")


def test_the_alt_text_tells_the_data():
    losses = {"mine": [(2.0, 0.1), (0.25, 0.9), (0.5, 0.8)]}
    told = {
        plots.loss_and_accuracy(range(3), losses, title="T", xlabel="epoch"): [
            "entropy against epoch. mine starts at 2 and ends at 0.5 (lowest 0.25, highest 2)",
            "accuracy against epoch. mine starts at 10.0% and ends at 80.0%",
        ],
        plots.bars(SPECIES, [3, -1, 2], title="T", xlabel="weight"): ["Adelie 3, Chinstrap −1"],
        plots.dots({"a": [0.5, 0.25]}, title="T", xlabel="x"): ["a from 0.25 to 0.5"],
        plots.confusion([[5, 1], [3, 9]], title="T", names=AB): ["b taken for a: 3"],
        plots.reliability([(1, 0.5, 0.4), (3, 0.9, 0.2)], title="T"): [
            "75% of the predictions, with confidence 90% and accuracy 20%"
        ],
        plots.garments(PIXELS, ['"><b>', "b"], title="T"): ["&quot;&gt;&lt;b&gt;; b"],
    }
    for picture, phrases in told.items():
        html = picture._repr_mimebundle_()[0]["text/html"]
        assert [phrase for phrase in phrases if phrase not in html.split('"')[1]] == []


def test_a_readers_settings_do_not_spoil_a_chart():
    plain = plots.encodings(title="T").png
    with matplotlib.rc_context({"text.color": "white", "font.size": 30}):
        assert plots.encodings(title="T").png == plain
        assert matplotlib.rcParams["font.size"] == 30


def test_class_names_are_neither_formulas_nor_translated():
    set_language("zh")
    names = [r"$5 to $\10", "Bag"]
    (ax,) = plots.confusion(np.eye(2), title="T", names=names).figure.axes
    assert [name.replace(r"\$", "$") for name in ticks(ax.yaxis).values()] == names


@pytest.mark.parametrize(
    "label",
    ["펭귄", *(pytest.param(s, marks=FULL) for s in ["迭代次数", "企鹅的种类", "ペンギン"])],
)
def test_a_readers_own_script_gets_a_system_font(label):
    """A box in place of a character makes matplotlib warn, which fails the test."""
    fonts = [path for path in font_manager.findSystemFonts() if "CJK" in path]
    if not any(FT2Font(path).get_char_index(ord(label[0])) for path in fonts):
        pytest.skip("this system has no Noto CJK font")
    pictures = [
        plots.curves([0, 1, 2], {label: [1, 0, 2]}, title=label, xlabel=label, ylabel="y"),
        plots.confusion(np.eye(2), title="T", names=[label, "b"]),
    ]
    for picture in pictures:
        assert_drawn(picture)
        picture.figure.savefig(io.BytesIO())


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: plots.confusion(np.ones((2, 3)), title=""), r"shape \(2, 2\), not.*\(2, 3\)"),
        (
            lambda: plots.confusion(np.eye(2), title="", names=SPECIES),
            "names must have 2 entries, not 3",
        ),
        (lambda: plots.bars(SPECIES, [1, 2], title="", xlabel=""), "one for each of names"),
        (lambda: plots.garments(PIXELS, SPECIES, title=""), "not 3 of"),
        (lambda: plots.garments(PIXELS, ["a"], title=""), "not 1 of"),
        (lambda: plots.garments(np.ones((2, 30)), AB, title=""), "height by width"),
        (lambda: plots.garments([], [], title=""), "not 0 of"),
        (lambda: plots.pixel_values(PIXELS[0], 28, 0, title=""), "outside"),
        (lambda: plots.regions(np.ones((2, 3)), [0, 1], {}, title=""), r"X must.*\(any, 2\)"),
        (
            lambda: plots.regions(np.eye(2), [0, 1], {"m": lambda X: X[:, 0]}, title=""),
            "scores of models",
        ),
        (lambda: plots.boundaries([([0, 0], 1)], title=""), "not all zeros"),
        (lambda: plots.boundaries([([1, 2, 3], 1)], title=""), r"\(any, 2\)"),
        (lambda: plots.curves([1, 2], [1], title="", xlabel="", ylabel=""), "x has 2 values"),
        (lambda: plots.loss_and_accuracy([1], {"": [1]}, title="", xlabel=""), r"\(any, 2\)"),
        (lambda: plots.network(np.ones(784), np.ones((784, 2)), [0, 0], title=""), "limit is 30"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_the_cause(draw, cause):
    with pytest.raises(ValueError, match=cause):
        draw()


def test_each_number_lies_on_its_pixel_and_the_frame_on_the_patch():
    image = np.arange(240).reshape(12, 20)
    whole, patch = plots.pixel_values(image, 4, 9, title="T").figure.axes
    assert whole.patches[0].get_bbox().bounds == (8.5, 3.5, 8, 6)
    assert (patch.get_xlim(), patch.get_ylim()) == ((8.5, 16.5), (9.5, 3.5))
    written = {text.get_position(): int(text.get_text()) for text in patch.texts}
    assert written == {(x, y): image[y, x] for x in range(9, 17) for y in range(4, 10)}


def test_a_histograms_mark_stands_at_its_value():
    words = {"title": "T", "xlabel": "x", "ylabel": "y"}
    (ax,) = plots.histogram([1, 2, 5], {"mine": 4}, **words).figure.axes
    assert list(ax.lines[0].get_xdata()) == [4, 4] and ax.texts[0].get_position()[0] == 4


def test_six_powers_of_ten_have_room_for_their_labels():
    penalties = 10.0 ** np.arange(-5, 1)
    chart = plots.loss_and_accuracy(penalties, {"": [(1, 1)] * 6}, log_x=True, title="", xlabel="")
    labels = chart.figure.axes[1].get_xticklabels()
    labels = [label for label in labels if 9e-6 < label.get_position()[0] < 2]
    assert [float(label.get_text()) for label in labels] == pytest.approx(penalties)
    boxes = [label.get_window_extent() for label in labels]
    assert min(b.x0 - a.x1 for a, b in zip(boxes, boxes[1:], strict=False)) > boxes[-1].width
