"""A learner's first hour in Notebook 7, in the classic notebook on Colab's versions, and in a
JupyterLab that has none of the course's configuration."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.page import Widget
from tests.browser.test_learner import RIGHT
from tests.hosts.front_ends import QUIET, Classic, Modern, host
from tools.lessons import ROOT

pytestmark = pytest.mark.full


@pytest.fixture(scope="module", params=["classic", "notebook7", "bare_lab"])
def open_lesson(request, browser, environment, like_colab, tmp_path_factory):
    if request.param == "classic":  # the course is on the path, and so brings no configuration
        command = [like_colab("babel"), "-m", "nbclassic"]
        how, settings = (Classic, "notebooks"), {"PYTHONPATH": str(ROOT)}
    elif request.param == "notebook7":
        python = environment(ROOT, "notebook>=7")
        command = [python, "-m", "notebook", "--expose-app-in-browser"]
        how, settings = (Modern, "notebooks"), {}
    else:
        python = environment("jupyterlab", "anywidget", "babel", "matplotlib", "threadpoolctl")
        command = [python, "-m", "jupyterlab", "--expose-app-in-browser", *QUIET]
        how, settings = (Modern, "lab/tree"), {"PYTHONPATH": str(ROOT)}
    with host(browser, tmp_path_factory.mktemp("host"), command, *how, **settings) as opener:
        yield opener


def pictures(w):
    return w.lesson.cell(w.call).locator("img:visible")


def assert_saved(w, open_lesson, words):
    """Saved and opened with a new kernel, it shows one picture, which has these words."""
    still = w.lesson.cell(w.call).locator(".live-still img")
    expect(still).to_have_attribute("alt", re.compile(words))
    w.lesson.save()
    w.lesson.stop_kernel()
    w.lesson = open_lesson(w.name)
    w.lesson.show(w.call)
    expect(pictures(w)).to_have_attribute("alt", re.compile(words))
    assert not re.search("not (be )?found", w.lesson.cell(w.call).inner_text())


def test_drag_the_logits_answer_an_exercise_and_see_the_scoreboard(open_lesson):
    w = Widget(open_lesson, "03", "SoftmaxExplorer")
    w.drag(w.slider("dog"), 0.7, 1.1)
    w.says("dog 5, cat 1, chicken −1. Probabilities: dog 0.980")
    w.drag(w.area("Drag a logit"), (0.5, 0.55), (0.5, 0.99))
    w.says("cat 5,")
    w.type("chicken", "0,5")
    w.press("a", "b")  # not Jupyter's commands
    w.says("chicken 0.5")
    expect(pictures(w)).to_have_count(0)

    w.lesson.type_and_run('check("softmax"', RIGHT)
    expect(w.lesson.cell('check("softmax"')).to_contain_text("Correct")
    w.lesson.type_and_run("scoreboard(3)")
    expect(w.lesson.cell("scoreboard(3)").get_by_text("✓ done")).to_have_count(1)


def test_train_from_the_rate_slider_and_find_the_runs_in_the_saved_notebook(open_lesson):
    w = Widget(open_lesson, "07", "LearningRate")
    w.drag(w.slider("learning rate"), 0.46, -0.1)
    w.says("first. rate 0.0001, batch 256, 3 ep.: +2.18,")
    w.type("epochs", "10")
    for size, stop in [("16", w.button("Stop").click), ("17", w.lesson.interrupt)]:
        w.type("batch size", size)
        w.shows(f"batch {size}, .* …")  # drawn as it goes
        stop()
        w.says(f"batch {size}, 10 ep.: +stopped at step")
    expect(pictures(w)).to_have_count(0)

    assert_saved(w, open_lesson, "stopped at step.*rate 0.0001,")


def test_a_lesson_that_has_run_to_its_end_keeps_its_widget_until_its_kernel_stops(open_lesson):
    """Only then does Jupyter trust it, and try to show the widgets that it has saved."""
    w = Widget(open_lesson, "04", "CrossEntropyExplorer")
    w.lesson.run_all()
    w.lesson.show(w.call)
    w.find()
    w.type("dog", "-4")
    w.says("dog −4")
    expect(w.page.locator(".live-still img")).to_have_attribute("alt", re.compile("dog −4"))
    w.lesson.save()
    w.lesson = open_lesson(w.name)
    w.lesson.show(w.call)
    w.find()
    w.type("cat", "3")
    w.says("dog −4, cat 3")
    expect(pictures(w)).to_have_count(0)
    assert_saved(w, open_lesson, "dog −4,")


def test_a_photo_as_large_as_a_phones_in_the_chinese_edition(open_lesson):
    w = Widget(open_lesson, "09", "PhotoLab", "zh/")
    scene, photo = np.full((600, 800, 3), 230, np.uint8), io.BytesIO()
    scene[50:450, 500:660] = 40
    scene[180:450, 565:595] = 230
    Image.fromarray(scene).save(photo, "jpeg")
    with w.page.expect_file_chooser() as chooser:
        w.root.get_by_role("button").first.click()
    content = photo.getvalue() + bytes(15_000_000)
    chooser.value.set_files({"name": "我的.jpg", "mimeType": "image/jpeg", "buffer": content})
    w.says("我的.jpg.*裤")
    w.lesson.save()
    assert "我的.jpg" not in (open_lesson.folder / "zh" / "09_confidence.ipynb").read_text("utf-8")
