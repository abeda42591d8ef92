"""Sliders, boxes and the picture itself, under a real mouse, real keys and a finger."""

import io
from base64 import b64decode
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.page import Widget
from tools import lessons

CELLS = "jupyterapp.shell.currentWidget.model.cells.length"
# Records the picture's place, size and opacity at every animation frame.
WATCH = """picture => {
    window.places = new Set()
    window.opacity = 1
    const look = () => {
        const {top, height} = picture.getBoundingClientRect()
        places.add(`${Math.round(top)} ${Math.round(height)}`)
        opacity = Math.min(opacity, getComputedStyle(picture.querySelector('.layers')).opacity)
        if (picture.isConnected) requestAnimationFrame(look)
    }
    look()
}"""


@contextmanager
def filming(page):
    """Collects the frames that the browser paints, as arrays of grey levels."""
    camera, frames = page.context.new_cdp_session(page), []

    def keep(event):
        frames.append(np.asarray(Image.open(io.BytesIO(b64decode(event["data"]))).convert("L")))
        camera.send("Page.screencastFrameAck", {"sessionId": event["sessionId"]})

    camera.on("Page.screencastFrame", keep)
    camera.send("Page.startScreencast", {"format": "jpeg"})
    yield frames
    camera.send("Page.stopScreencast")


def test_sliders_and_their_boxes(open_lesson):
    w = Widget(open_lesson, "03", "SoftmaxExplorer")
    page, dog = w.page, w.slider("dog")
    cells = page.evaluate(CELLS)

    # It follows the hand before the button is let go, but is read out only afterwards.
    w.lesson.drag(dog, 0.7, 1.1)
    w.shows("0.980")
    assert "0.705" in w.result.text_content()
    page.mouse.up()
    w.says("dog 5, cat 1, chicken −1. Probabilities: dog 0.980")

    w.press("ArrowDown", "ArrowLeft", "d", "d", "b")  # the letters are not JupyterLab's commands
    w.says("dog 4.8,")
    w.type("dog", "1.25", "Tab")
    w.says("dog 1.25,")
    w.box("chicken").click()
    w.press("End", "Backspace", "3", "Enter")  # edits the digits of -1
    w.says("chicken −3\\.")
    w.type("temperature", "2")
    w.shows("0.500")
    w.type("temperature", "0.7", key=None)
    w.root.locator(".footer").click()
    w.shows("0.588")
    for wrong in ("99", "", "e", "1,000", "0x1", "1 2"):
        w.box("cat").click(click_count=3)
        w.press("Backspace", *wrong, "Enter")
        expect(w.problem).to_have_text("cat takes a number from -5 to 5.")
        expect(w.box("cat")).to_have_value("1")
    w.type("cat", "1")
    expect(w.problem).to_be_empty()
    for typed, key, read in [
        ("0,5", "Enter", "0.5"),
        ("−1", "Shift+Enter", "−1"),  # which must not run the cell, and so reset the others
        ("－２．５", "Control+Enter", "−2.5"),
    ]:
        w.type("cat", typed, key)
        w.says(f"dog 1.25, cat {read},")
    assert page.evaluate(CELLS) == cells


@pytest.mark.full
def test_the_picture_is_steady_under_a_drag_and_follows_the_theme(open_lesson):
    w = Widget(open_lesson, "03", "SoftmaxExplorer")
    page, dog, picture = w.page, w.slider("dog"), w.root.locator(".picture")
    picture.evaluate(WATCH)
    with filming(page) as frames:
        w.drag(dog, 0.95, 0, 1, 0, 1, -0.1)
    w.says("dog −5, .* cat 0.879")
    assert len(page.evaluate("[...places]")) == 1, "the picture moved or was resized"
    x, y, width, height = (round(value) for value in picture.bounding_box().values())
    # On a busy machine a frame may be late, and the picture is then meant to fade.
    dark = 255 - 55 * page.evaluate("opacity")
    ink = [(frame[y : y + height, x : x + width] < dark).mean() for frame in frames]
    assert len(ink) > 5 and min(ink) > 0.03, "the picture went blank"

    w.lesson.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(w.texts("^probability$")).to_have_css("fill", "rgb(238, 238, 238)")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    assert np.median(Image.open(io.BytesIO(picture.screenshot())).convert("L")) < 40
    w.lesson.command("apputils:change-theme", theme="JupyterLab Light")
    expect(w.texts("^probability$")).to_have_css("fill", "rgb(0, 0, 0)")


@pytest.mark.full
@pytest.mark.parametrize(
    ("number", "kind", "limit"),
    [("03", "SoftmaxExplorer", 5), ("04", "CrossEntropyExplorer", 5), ("06", "LossComparison", 8)],
)
def test_dragging_a_logits_bar(open_lesson, number, kind, limit):
    w = Widget(open_lesson, number, kind)
    bars = w.area("Drag a logit")
    w.drag(bars, (0.2, 0.55), (0.9, 0.99))  # the bar that was grabbed stays in the hand
    w.says(f"Logits.*?: dog {limit}, cat [01], chicken −1")
    expect(w.box("dog")).to_have_value(str(limit))
    w.swipe(bars, (0.8, 0.45), (0.8, 0.3), (0.8, 0.01))
    w.says(f"chicken −{limit}\\.")
    w.box("true q: cat's share of the rest" if number == "04" else "chicken").focus()
    w.press(*["Tab"] * (5 if number == "03" else 1))
    expect(bars).to_be_focused()
    w.press("ArrowLeft", *["Shift+ArrowUp"] * 52)
    w.says(f"cat {limit},")

    if number == "03":
        triangle = w.area("Drag the point")
        w.drag(triangle, (0.5, 0.4), (0.5, 0.75))
        assert float(w.says("Probabilities.* chicken (0.9..)")[1]) > 0.9
        w.swipe(triangle, (0.5, 0.4), (0.8, 0.25), (0.87, 0.19))
        w.says("cat 0.9")
        triangle.focus()
        w.press(*["Shift+ArrowLeft"] * 15)
        w.says("dog 0.9")


@pytest.mark.full
def test_clicking_a_pixel(open_lesson):
    w = Widget(open_lesson, "02", "LinearModel")
    image = w.area("Click a pixel")
    w.drag(image, (0.75, 0.25))
    w.says("x₃ 1\\. .*winner: chicken")
    w.swipe(image, (0.25, 0.75))
    w.says("x₀ 0,")
    image.focus()
    w.press("ArrowRight", "Space")
    w.says("x₁ 1,")
    expect(w.box("x₁")).to_have_value("1")


@pytest.mark.full
def test_dragging_a_data_point(open_lesson):
    w = Widget(open_lesson, "05", "GradientSteps")
    plane = w.area("Drag a point")
    w.button("100 steps").click()
    w.says("step 110: loss 0.301")
    w.drag(plane, (0.2, 0.35), (0.95, 0.2))
    first = float(w.says("step 110: loss (0.3[3-9].)")[1])
    w.swipe(plane, (0.25, 0.35), (0.6, 0.3), (0.95, 0.25))
    second = float(w.says(f"loss (?!{first:.3f})(.....)")[1])
    plane.focus()
    w.press(*["ArrowLeft"] * 42, *["Shift+ArrowRight"] * 42)
    assert first < second < float(w.says(f"loss (?!{second:.3f})(.....)")[1])


@pytest.mark.full
def test_clicking_a_cell_of_the_matrix(open_lesson):
    w = Widget(open_lesson, "08", "ConfusionExplorer")
    matrix = w.area("Click a cell")
    w.drag(matrix, (0.95, 0.25))
    w.says("Sneaker taken for Ankle boot")
    expect(w.root.get_by_role("combobox", name="true class")).to_have_value("Sneaker")
    w.swipe(matrix, (0.45, 0.75))
    w.says("Pullover taken for Coat")
    matrix.focus()
    w.press("ArrowUp", "ArrowUp", "ArrowLeft", "Enter")
    w.says("T-shirt taken for Dress")
    w.type("image", "2.5")
    expect(w.problem).to_have_text("image takes a whole number from 1 to 6.")


@pytest.mark.full
def test_painting_on_a_garment(open_lesson):
    w = Widget(open_lesson, "09", "Distortion")
    garment, gap = w.area("Paint on the garment"), [(0.5, 0.6), (0.5, 0.3), (0.5, 0.02)]
    for paint in (
        lambda: w.drag(garment, *gap),
        lambda: w.swipe(garment, *gap),
        lambda: (garment.focus(), w.press(*["Shift+ArrowUp"] * 16)),
    ):
        w.says("label: Trouser. The model says: Trouser")
        paint()
        w.says("Trouser, with your paint. The model says: Dress")
        w.button("Remove the paint").click()

    w.edit("def distort", "255 - result if invert else result", "0 * result")
    w.says("label: Trouser. The model says: Sandal")


@pytest.mark.full
@pytest.mark.in_step
def test_a_slider_inside_a_chinese_slide(open_lesson):
    w = Widget(open_lesson, "03", "SoftmaxExplorer", "zh/")
    w.lesson.command("deck:start")
    w.drag(w.slider("狗"), 0.7, 1.1)
    w.says("概率：狗 0.980")
    w.drag(w.area("拖动 logit 的柱子"), (0.5, 0.5), (0.5, 0.99))
    w.says("猫 5")


@pytest.mark.full
def test_a_photo_by_upload_or_path_is_not_saved(lab, open_lesson):
    w = Widget(open_lesson, "09", "PhotoLab")
    scene = np.full((600, 800, 3), 230, np.uint8)
    scene[50:450, 500:660] = 40
    scene[180:450, 565:595] = 230
    photo, path = io.BytesIO(), lab.folder / "09_confidence.ipynb"
    Image.fromarray(scene).save(photo, "jpeg")

    def upload(name, content):
        with w.page.expect_file_chooser() as chooser:
            w.button("Upload a photo").click()
        chooser.value.set_files({"name": name, "mimeType": "image/jpeg", "buffer": content})

    def saved_pictures():
        w.comes_to_rest()
        w.lesson.command("docmanager:save")
        assert "vnd.jupyter.widget" not in path.read_text(encoding="utf-8")
        return [cell.get("outputs") for cell in lessons.read(path).cells]

    before = saved_pictures()
    upload("<i>not.jpg", b"words")
    expect(w.problem).to_contain_text("<i>not.jpg: This file is not an image")
    upload("<b>trousers.jpg", photo.getvalue() + bytes(15_000_000))  # as large as a phone's
    w.says("<b>trousers.jpg. The model says: Trouser")

    w.root.get_by_role("textbox").click()
    w.keys.type("late.jpg\n")
    expect(w.problem).to_contain_text("There is no file")
    (lab.folder / "late.jpg").write_bytes(photo.getvalue())
    w.press("Enter")
    w.says("late.jpg. The model says: Trouser")
    assert saved_pictures() == before
