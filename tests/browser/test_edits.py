"""Off the straight path: edit a function, interrupt, save, reload and restart."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.page import Widget, settles

STEP = "W, b = W - lr * dW, b - lr * db\n            if watch"
MEGABYTES = "__import__('psutil').Process().memory_info().rss / 1e6"


def test_training_follows_edits(open_lesson):
    w = Widget(open_lesson, "07", "LearningRate")
    w.drag(w.slider("learning rate"), 0.46, 1, -0.1)
    w.says("first. rate 0.0001, batch 256, 3 ep.: +2.18, .*rate 0.1, batch 256, 3 ep.: +0.538")
    w.type("learning rate", "0.05")
    w.says("first. rate 0.05, batch 256, 3 ep.: +0.5")

    uphill, typo = STEP.replace(" - ", " + "), STEP.replace("dW", "dw")
    w.edit("def train", STEP, uphill)
    assert float(w.says("first. rate 0.05, .*?ep.: +([\\d.]+), .*older code: rate 0.05")[1]) > 100
    w.edit("def train", uphill, typo)
    expect(w.problem).to_contain_text("train (line 8 of its cell): W, b = W - lr * dw")
    w.edit("def train", typo, "print('step', step)\n            " + STEP)
    expect(w.problem).to_be_empty()
    expect(w.root.locator("pre")).to_contain_text("step 196")


@pytest.mark.full
def test_training_can_be_stopped(open_lesson):
    w = Widget(open_lesson, "07", "LearningRate")
    w.type("epochs", "10")
    for size, stop in [("16", w.button("Stop").click), ("17", w.lesson.interrupt)]:
        w.type("batch size", size)
        w.shows(f"batch {size}, .* …")
        stop()
        w.says(f"first. rate 0.1, batch {size}, 10 ep.: +stopped at step")
        w.comes_to_rest()
    w.box("batch size").press("Enter")
    w.shows("batch 17, .* …")
    expect(w.problem).to_be_empty()

    w.edit("def train", STEP, "while True: pass\n            " + STEP)
    w.lesson.show(w.call)
    expect(w.root).to_contain_text("Is a loop endless?")
    expect(w.root.locator(".layers")).to_have_css("opacity", "0.25")
    w.button("Stop").click()
    w.says("stopped at step 0")


@pytest.mark.full
def test_an_endless_loop_is_interrupted_and_mended(open_lesson, tmp_path):
    w = Widget(open_lesson, "03", "SoftmaxExplorer")
    loop, line = "    while logits.ndim == 1 and logits.max() > 4: pass\n", "    top = logits.max"
    w.edit("def softmax", line, loop + line)
    for stop in (w.button("Stop").click, w.lesson.interrupt):
        w.type("dog", "4.5")
        expect(w.root).to_contain_text("Is a loop endless?")
        stop()
        expect(w.problem).to_contain_text("Stopped")
        expect(w.texts("0.705")).to_have_count(0)
        w.comes_to_rest()
        w.type("dog", "2")
        w.shows("0.705")

    # Now it hangs in the widget's own cell.
    begun = tmp_path / "begun"
    w.edit("def softmax", "> 4: pass", f"> 0: open({str(begun)!r}, 'w').close()")
    settles(w.page, begun.exists, True)  # the old widget has followed the edit
    w.lesson.interrupt()
    w.comes_to_rest()
    begun.unlink()
    w.lesson.type_and_run(w.call, wait=False)
    expect(w.lesson.cell(w.call).locator(".jp-InputPrompt")).to_contain_text("*")
    settles(w.page, begun.exists, True)
    w.lesson.interrupt()
    expect(w.lesson.cell(w.call)).to_contain_text("KeyboardInterrupt")
    w.comes_to_rest()
    w.edit("def softmax", "> 0", "> 99")
    w.lesson.type_and_run(w.call)
    w.shows("0.705")


@pytest.mark.full
def test_a_drag_while_another_cell_runs_is_answered_or_shown_to_wait(open_lesson):
    w = Widget(open_lesson, "03", "SoftmaxExplorer")
    w.lesson.type_and_run("T = np.geomspace", "import time; time.sleep(600)", wait=False)
    w.drag(w.slider("dog"), 0.7, 1.1)
    # JupyterLab 4.6 gives widgets a thread of their own in the kernel, and 4.7 does not.
    expect(w.root.get_by_text("Waiting for Python").or_(w.texts("0.980")).first).to_be_attached()
    w.lesson.interrupt()
    w.type("cat", "0")
    w.says("dog 5, cat 0,")


@pytest.mark.full
def test_a_reload_keeps_the_live_widget_and_its_runs_whether_saved_or_not(lab, open_lesson):
    w = Widget(open_lesson, "07", "LearningRate")
    still = w.page.locator("img[alt^='Widget']")
    for rate, saves in [("0.01", False), ("3", True), ("0.3", False)]:
        w.type("learning rate", rate)
        w.says(f"first. rate {rate},")
        expect(still).to_have_attribute("alt", re.compile(f"first. rate {rate},"))
        if saves:
            w.press("ControlOrMeta+s")
            w.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
            assert "vnd.jupyter.widget" not in (lab.folder / w.name).read_text(encoding="utf-8")
        w.lesson.reload()
        w.lesson.show(w.call)
        expect(w.box("learning rate")).to_have_value(rate)
        expect(still).to_be_hidden()
    w.says("rate 0.3,.*rate 3,.*rate 0.01,.*rate 0.1,")


def test_a_widget_outlives_a_reload_and_after_a_restart_its_still_takes_its_place(open_lesson):
    w = Widget(open_lesson, "02", "LinearModel")
    still = w.page.locator("img[alt^='Widget']")
    w.type("x₃", "1")
    w.says("winner: chicken")
    w.lesson.reload()  # the kernel still has the widget
    w.lesson.show(w.call)
    expect(w.box("x₃")).to_have_value("1")
    expect(still).to_have_attribute("alt", re.compile("winner: chicken"))
    expect(still).to_be_hidden()
    w.page.locator("[data-command='notebook:restart-kernel']:visible").click()
    w.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(still).to_be_visible()
    expect(w.lesson.widgets()).to_have_count(0)
    still.click()  # as lesson 00 says
    for item in ("Run", "Run All Above Selected Cell"):
        w.page.locator("[role^=menuitem]").get_by_text(item, exact=True).click()
    w.press("Shift+Enter")
    w.says("winner: dog")
    expect(still).to_have_attribute("alt", re.compile("winner: dog"))
    assert w.lesson.ask_kernel("In[-1]").startswith(f"'{w.call}")  # and nothing below it has run

    w.lesson.command("notebook:shutdown-kernel")
    w.page.wait_for_function("!jupyterapp.shell.currentWidget.sessionContext.session")
    w.type("x₃", "1")
    expect(still).to_be_visible()


@pytest.mark.full
def test_running_a_cell_again_and_again_takes_no_more_memory(open_lesson):
    w = Widget(open_lesson, "04", "CrossEntropyExplorer")
    w.lesson.type_and_run("even, sure =", "widgets.CrossEntropyExplorer(softmax, entropy, kl, kl)")
    sizes = []
    for runs in (25, 25):  # the first lot fills what the garbage collector has yet to visit
        for _ in range(runs):
            w.lesson.command("notebook:run-cell")
        sizes.append(float(w.lesson.ask_kernel(MEGABYTES)))
    assert sizes[1] - sizes[0] < 15  # 4 MB a run, if a closed widget kept its figure
    expect(w.lesson.widgets()).to_have_count(2)  # another cell's widget of the same kind lives on
