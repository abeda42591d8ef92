"""Presenting with a clicker: real keys, in a learner's copy."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from tests.browser.page import Widget
from tests.browser.show import Show, is_typeset
from tools import lessons

NAME = "03_softmax.ipynb"
KEYS = {
    "PageDown": "PageUp",
    "ArrowRight": "ArrowLeft",
    "ArrowDown": "ArrowUp",
    "Space": "Shift+Space",
}
NOTEBOOK = "jupyterapp.shell.currentWidget.model.toJSON().cells"
TO_THE_END = "jupyterapp.shell.currentWidget.content.activeCellIndex = Infinity"
COLLAPSED = {"source_hidden": True}
SOURCES = NOTEBOOK + ".map(cell => [cell.cell_type, cell.source])"


def step_of(show, text):
    return next(n for n, step in enumerate(show.steps) if text in show.cells[step[-1]].source)


def on_slide(cell, kind, text=None, **metadata):
    cell.metadata.update(
        metadata, slideshow={"slide_type": kind} | ({"text": text} if text else {})
    )
    return cell


def fold(body):
    return new_markdown_cell(f"<details><summary>Solution</summary>\n\n{body}\n\n</details>")


def open_talk(lab, open_lesson, *cells):
    kernel = {"name": "python3", "display_name": "Python"}
    talk = new_notebook(cells=list(cells), metadata={"kernelspec": kernel})
    lessons.write(talk, lab.folder / "talk.ipynb")
    lesson = open_lesson("talk.ipynb")
    return lesson, Show(lesson, cells)


def test_a_show_has_its_own_text_and_numbers_and_leaves_the_notebook_as_it_was(lab, open_lesson):
    printed = new_code_cell("print(6 * 7)", outputs=[new_output("stream", text="42")])
    lesson, show = open_talk(
        lab,
        open_lesson,
        on_slide(new_markdown_cell("Long prose"), "slide", "# Short $x^2$ <b onclick='f()'>b</b>"),
        on_slide(printed, "fragment", "Above", tags=["output-only"]),
        on_slide(new_markdown_cell("Left out"), "skip"),
        on_slide(new_markdown_cell("## Poll\n\n- **(a)** Yes\n\nType `a`."), "slide"),
        on_slide(new_code_cell("answer = ..."), "skip", tags=["exercise"]),
        on_slide(fold("**Yes**\n\n```\nanswer = 1\n```\n\nBecause"), "slide", tags=["solution"]),
        on_slide(new_code_cell("ours = 1\nmore = 2"), "slide", "## Ours", jupyter=COLLAPSED),
        on_slide(new_markdown_cell("With it"), ""),
        on_slide(new_markdown_cell("The end"), "skip"),
    )
    page, before = lesson.page, lesson.page.evaluate(NOTEBOOK)

    def reads(*cells):
        expect(show.visible).to_have_text(cells, use_inner_text=True)
        assert show.faults() == []

    lesson.select("The end")  # where Run All leaves off
    show.start()
    show.is_at(0)
    is_typeset(page)
    expect(show.visible.locator("h1 mjx-container")).to_be_visible()
    expect(show.visible.locator("b")).not_to_have_attribute("onclick", "f()")
    expect(page.locator(":text('Long prose'):visible")).to_have_count(0)
    show.visible.locator("b").dblclick()
    page.keyboard.type("b")  # in the notebook, this adds a cell
    show.press("Space", 1)
    expect(show.visible.last).to_have_text("Above 42", use_inner_text=True)
    show.press("ArrowUp", 0)
    expect(page.locator(".slide-number")).to_have_text("1 / 4")
    show.press("ArrowDown", 1)
    show.press("ArrowRight", 2)
    reads("Poll (a) Yes")
    show.press("PageDown", 3)
    reads("Yes Because")
    show.press("PageDown", 4)
    reads("Ours ours = 1 more = 2", "With it")
    show.press("PageDown", 4)

    page.keyboard.press("Escape")
    show.has_ended()
    expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("With it")
    expect(page.locator(".jp-MarkdownOutput").get_by_text("Long prose")).to_be_visible()
    expect(page.locator(":text('more = 2'):visible")).to_have_count(0)
    expect(page.locator(":text('Because'):visible")).to_have_count(0)
    show.settles(NOTEBOOK, before)
    page.keyboard.press("ArrowDown")  # the keys are the notebook's again
    expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("The end")


@pytest.mark.full
def test_a_teacher_edits_a_slide_in_the_property_inspector(lab, open_lesson):
    cells = [on_slide(new_markdown_cell(word), "slide", f"# {word}") for word in ("One", "Two")]
    lesson, show = open_talk(lab, open_lesson, *cells, on_slide(new_code_cell("3"), "skip"))
    page, stored = lesson.page, NOTEBOOK + ".map(cell => cell.metadata.slideshow)"
    text, kind = page.locator("textarea[id$='/text']"), page.locator("select[id$='/slide_type']")
    page.get_by_role("tab", name="Property Inspector").click()
    page.get_by_text("Common Tools").click()
    expect(text).to_have_value("# One")
    text.fill("")
    lesson.select("Two")
    expect(text).to_have_value("# Two")
    kind.select_option(label="Fragment")
    lesson.select("3")
    expect(text).to_have_value("")
    kind.select_option(label="Slide")
    text.press_sequentially("# New\nbad")
    show.settles(
        stored,
        [
            {"slide_type": "slide"},
            {"slide_type": "fragment", "text": "# Two"},
            {"slide_type": "slide", "text": "# New\nbad"},
        ],
    )
    show.start()
    expect(show.visible).to_have_text("New bad 3", use_inner_text=True)
    expect(page.locator(".slide-number")).to_have_text("2 / 2")


@pytest.mark.full
def test_every_slide_that_does_not_fit_is_found(lab, open_lesson):
    _, show = open_talk(
        lab,
        open_lesson,
        on_slide(new_markdown_cell("Short"), "slide", "A line\n\n" * 20),
        on_slide(new_markdown_cell("A line\n\n" * 20), "slide", "Short"),
        on_slide(new_code_cell("x = " + "1" * 150), "slide"),
    )
    show.start()
    assert [number for number in show.walk() if show.faults()] == [1, 3]


@pytest.mark.full
def test_every_key_goes_one_step_through_every_slide_and_stops_at_the_ends(lab, open_lesson):
    lesson, cells = open_lesson(NAME), lessons.read(lab.folder / NAME).cells
    before, show = lesson.page.evaluate(NOTEBOOK), Show(lesson, cells)
    last = len(show.steps) - 1
    lesson.page.evaluate(TO_THE_END)  # where Run All leaves off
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


@pytest.mark.full
def test_the_keys_work_after_a_widget_has_been_used(lab, open_lesson):
    w = Widget(open_lesson, "03", "SoftmaxExplorer")
    cells = lessons.read(lab.folder / NAME).cells
    show = Show(w.lesson, cells)
    here = step_of(show, w.call)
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
    lesson, show = open_talk(
        lab,
        open_lesson,
        on_slide(new_markdown_cell("## Prose"), "slide"),
        on_slide(new_code_cell("6"), "", "Slide text"),
        on_slide(new_markdown_cell("## Last"), "slide"),
    )
    keys, heading = lesson.page.keyboard, show.visible.locator("h2")
    before = lesson.page.evaluate(SOURCES)
    show.start()
    show.is_at(0)
    keys.type("b.axddy")  # in the notebook, these add, cut, delete and convert cells
    heading.dblclick()
    expect(heading).to_be_hidden()
    show.press("PageDown", 1)
    show.press("PageUp", 0)
    expect(heading).to_be_visible()
    assert lesson.page.evaluate(SOURCES) == before

    show.visible.locator(".cm-line:visible").last.click()
    keys.press("End")
    keys.type(" * 7")
    keys.press("ControlOrMeta+Enter")
    expect(show.visible.locator(".jp-OutputArea-output")).to_have_text("42")
    show.press("ArrowRight", 1)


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
        is_typeset(page)
        assert [number for number in show.walk() if show.faults()] == []
        page.keyboard.press("Escape")
        show.has_ended()
        show.settles(mode, "full")
        expect(page.locator(".jp-Cell.jp-mod-active")).to_be_in_viewport()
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

    open_lesson(NAME).select(show.cells[0].source)
    show.start()
    show.press("PageDown", 1)
    page.keyboard.press("Alt+w")  # the notebook's tab
    page.locator(".jp-Dialog").get_by_text("Discard").click()
    show.has_ended()
    show.settles(is_stored, False)
