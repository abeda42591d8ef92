"""Presenting with a clicker: real keys, in a learner's copy."""

import pytest
from playwright.sync_api import expect

from tests.browser.page import Widget
from tests.browser.show import Show
from tools import lessons

NAME = "03_softmax.ipynb"
KEYS = {
    "PageDown": "PageUp",
    "ArrowRight": "ArrowLeft",
    "ArrowDown": "ArrowUp",
    "Space": "Shift+Space",
}
NOTEBOOK = "jupyterapp.shell.currentWidget.model.toJSON().cells"
SOURCES = NOTEBOOK + ".map(cell => [cell.cell_type, cell.source])"


def step_of(show, cells, text):
    return next(n for n, step in enumerate(show.steps) if text in cells[step[-1]].source)


@pytest.mark.full
def test_every_key_goes_one_step_through_every_slide_and_stops_at_the_ends(lab, open_lesson):
    lesson, cells = open_lesson(NAME), lessons.read(lab.folder / NAME).cells
    before, show = lesson.page.evaluate(NOTEBOOK), Show(lesson, cells)
    last = len(show.steps) - 1
    lesson.select("**Next:**")  # where Run All leaves off
    show.start()
    show.is_at(0)
    for on, back in KEYS.items():
        for step in [*range(1, last + 1), last, last]:
            show.press(on, step)
        for step in [*reversed(range(last)), 0, 0]:
            show.press(back, step)
    for title, step in [("forward", 1), ("forward", 2), ("back", 1)]:
        lesson.page.locator(f".jp-deck-mod-direction-{title}").click()
        show.is_at(step)
    show.press("Space", 2)  # the button that was clicked does not take it
    lesson.page.keyboard.press("Escape")
    show.has_ended()
    show.settles(NOTEBOOK, before)


def test_the_show_opens_answers_and_code_and_escape_closes_them_again(lab, open_lesson):
    lesson, cells = open_lesson(NAME), lessons.read(lab.folder / NAME).cells
    page, show = lesson.page, Show(lesson, cells)
    answer, code = step_of(show, cells, 'answer = "c"'), step_of(show, cells, "def softmax")
    page.get_by_role("heading", name="03 · Softmax").click()
    show.start()
    for step in range(1, code + 1):
        show.press("PageDown", step)
        if step == answer:
            expect(show.visible.locator("details strong").first).to_be_visible()
            expect(show.visible.locator("details pre")).to_be_hidden()
    expect(show.visible.locator(".cm-content").last).to_contain_text("logits.max")
    page.keyboard.press("Escape")
    show.has_ended()
    active = page.locator(".jp-Cell.jp-mod-active")
    expect(active).to_contain_text("def softmax")
    expect(active).to_be_in_viewport()
    expect(active.get_by_text("logits.max")).to_have_count(0)
    expect(page.locator("details p:visible")).to_have_count(0)
    page.keyboard.press("ArrowDown")  # the keys are the notebook's again
    expect(active).not_to_contain_text("def softmax")


@pytest.mark.full
def test_the_keys_work_after_a_widget_has_been_used(lab, open_lesson):
    w = Widget(open_lesson, "03", "SoftmaxExplorer")
    cells = lessons.read(lab.folder / NAME).cells
    show = Show(w.lesson, cells)
    here = step_of(show, cells, w.call)
    w.page.set_viewport_size({"width": 1920, "height": 1080})
    show.start()
    show.is_at(here)
    for on, back in KEYS.items():
        for key, way, undo in [(on, 1, back), (back, -1, on)]:
            w.drag(w.slider("dog"), 0.5, 0.5 + way)
            show.press(key, here + way)
            show.press(undo, here)
            expect(w.box("dog")).to_have_value(str(5 * way))
    w.drag(w.area("Drag a logit"), (0.5, 0.5), (0.5, 0.99))
    w.says("cat 5")
    show.press("Space", here + 1)
    show.press("ArrowLeft", here)

    w.type("cat", "2", key="ArrowLeft")  # in a box, an arrow moves the caret
    w.press("-", "Enter")
    w.says("cat −2,")
    show.press("ArrowRight", here + 1)
    show.press("ArrowLeft", here)

    w.box("cat").click()
    w.press("Tab")
    show.press("ArrowRight", here)  # a slider that was reached with Tab keeps its arrows
    w.says("chicken −0.9")
    show.press("PageDown", here + 1)


@pytest.mark.full
def test_only_typing_in_a_cell_changes_the_lesson_during_a_show(lab, open_lesson):
    lesson, cells = open_lesson(NAME), lessons.read(lab.folder / NAME).cells
    keys, show = lesson.page.keyboard, Show(lesson, cells)
    here, heading = step_of(show, cells, "Now the dog wins"), show.visible.locator("h3")
    lesson.run_through("def naive_softmax")
    before = lesson.page.evaluate(SOURCES)
    lesson.select("Now the dog wins")
    show.start()
    show.is_at(here)
    keys.type("b.axddy")  # in the notebook, these add, cut, delete and convert cells
    heading.dblclick()
    expect(heading).to_be_hidden()
    show.press("PageDown", here + 1)
    show.press("PageUp", here)
    expect(heading).to_be_visible()
    assert lesson.page.evaluate(SOURCES) == before

    show.visible.locator(".cm-line:visible").last.click()
    keys.press("End")
    keys.type(" * 0 + 42")
    keys.press("ControlOrMeta+Enter")
    expect(show.visible.locator(".jp-OutputArea-output")).to_contain_text("42., 42.")
    show.press("ArrowRight", here + 1)


@pytest.mark.full
def test_a_teacher_who_chose_full_windowing_sees_every_slide(lab, open_lesson):
    """In that mode JupyterLab keeps only the cells near the window on the page."""
    lesson, cells = open_lesson(NAME), lessons.read(lab.folder / NAME).cells
    page, show = lesson.page, Show(lesson, cells)
    save = """raw => jupyterapp.serviceManager.settings
        .save('@jupyterlab/notebook-extension:tracker', raw)"""
    mode = "jupyterapp.shell.currentWidget.content.notebookConfig.windowingMode"
    page.evaluate(save, '{"windowingMode": "full"}')
    try:
        lesson.reload()
        show.settles(mode, "full")
        show.start()
        for step in range(1, len(show.steps)):
            show.press("PageDown", step)
        page.keyboard.press("Escape")
        show.has_ended()
        show.settles(mode, "full")
        expect(page.get_by_role("heading", name="Recap")).to_be_in_viewport()
    finally:
        page.evaluate(save, "{}")


@pytest.mark.full
def test_closing_a_tab_ends_the_show(lab, open_lesson):
    open_lesson("02_linear_model.ipynb")
    lesson = open_lesson(NAME)
    page, show = lesson.page, Show(lesson, lessons.read(lab.folder / NAME).cells)
    setting = "jupyterapp.serviceManager.settings.fetch('@deathbeds/jupyterlab-deck:plugin')"
    is_stored = f"{setting}.then(found => !!found.settings.active)"

    show.start()
    show.settles(is_stored, True)
    lesson.reload()  # the browser's tab
    show.settles(is_stored, False)
    show.has_ended()

    open_lesson(NAME).select("# 03")
    show.start()
    show.press("PageDown", 1)
    page.keyboard.press("Alt+w")  # the notebook's tab
    page.locator(".jp-Dialog").get_by_text("Discard").click()
    show.has_ended()
    show.settles(is_stored, False)
