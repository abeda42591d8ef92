"""Every lesson in JupyterLab: as it opens, as slides, and after Run All."""

import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.show import Show
from tools import lessons

# The rendered prose, without the code and mathematics in it.
PROSE = """() => [...document.querySelectorAll('.jp-MarkdownOutput')].map(node => {
    const copy = node.cloneNode(true)
    copy.querySelectorAll('code, mjx-container').forEach(part => part.remove())
    return copy.textContent
}).join('\\n')"""
FITS = """widget => widget.getBoundingClientRect().right <= innerWidth
    && [widget, ...widget.querySelectorAll('.row')].every(n => n.scrollWidth <= n.clientWidth + 1)
    && widget.clientWidth > 550"""
# The size of the slide's text on the screen, and whether a widget fills the screen.
TYPE = "node => parseFloat(getComputedStyle(node).fontSize) * node.currentCSSZoom"
FILLS = """widget => {
    const {width, height} = widget.getBoundingClientRect()
    return width > 0.85 * innerWidth || height > 0.8 * innerHeight
}"""


def check_rendering(lesson, cells):
    page = lesson.page
    pictures = sum("image/png" in o.get("data", {}) for c in cells for o in c.get("outputs", []))
    expect(page.locator(".jp-OutputArea-output img[alt]")).to_have_count(pictures)
    expect(page.locator(".jp-MarkdownOutput")).to_have_count(
        sum(c.cell_type == "markdown" for c in cells)
    )
    page.wait_for_function(f"!({PROSE})().includes('$')", polling=200)
    assert page.locator("mjx-container").count() > 0
    assert page.locator("mjx-merror, .jupyter-widgets").count() == 0
    assert "*" not in page.evaluate(PROSE), "some emphasis was not rendered"


def check_accessibility(lesson):
    """What we produce is the outputs. The rest of the page is JupyterLab's."""
    found = Axe().run(lesson.page, context=".jp-OutputArea-output").response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert [(v["id"], [node["html"][:120] for node in v["nodes"]]) for v in serious] == []


def check_on_a_tablet(lesson):
    lesson.page.set_viewport_size({"width": 820, "height": 1180})
    for widget in lesson.widgets().all():
        widget.scroll_into_view_if_needed()
        lesson.page.wait_for_function(FITS, arg=widget.element_handle())


def check_slides(lesson, cells):
    """On through the deck on a small screen, and back on a large one."""
    show = Show(lesson, cells)
    if not show.steps:
        return
    lesson.select(cells[0].source)
    show.start()
    numbers = range(len(show.steps))
    for width, height, key, order in [
        (1280, 720, "PageDown", numbers),
        (1920, 1080, "PageUp", reversed(numbers)),
    ]:
        lesson.page.set_viewport_size({"width": width, "height": height})
        show.settles("document.querySelector('.jp-deck-mod-visible').currentCSSZoom", height / 720)
        for step in order:
            show.is_at(step)
            show.fits()
            for fold in lesson.page.locator(".jp-deck-mod-visible.answer details").all():
                expect(fold.locator("p").first).to_be_visible()
            text = show.visible.locator(".jp-MarkdownOutput :is(p, li):visible")
            assert min(text.evaluate_all(f"all => all.map({TYPE})"), default=height) >= height / 30
            assert lesson.widgets().evaluate_all(f"all => all.every({FILLS})")
            lesson.page.keyboard.press(key)


@pytest.mark.full
@pytest.mark.parametrize("path", lessons.ENGLISH, ids=lambda path: path.name[:2])
def test_an_english_lesson_opens_runs_and_presents(lab, open_lesson, path):
    lesson, cells = open_lesson(path.name), lessons.read(lab.folder / path.name).cells
    check_rendering(lesson, cells)
    lesson.run_all()
    live = sum(len(re.findall(r"^widgets\.", c.source, re.MULTILINE)) for c in cells)
    expect(lesson.widgets()).to_have_count(live)
    expect(lesson.page.locator("img[alt^='Widget']:visible")).to_have_count(0)
    faults = "[data-mime-type='application/vnd.jupyter.stderr'], .problem:not(:empty)"
    assert lesson.page.locator(faults).all_text_contents() == []
    # This profile is new, so JupyterLab would ask about news if the course let it.
    assert lesson.page.locator(".jp-toast-message").all_text_contents() == []
    check_accessibility(lesson)
    check_on_a_tablet(lesson)
    check_slides(lesson, cells)


@pytest.mark.full
@pytest.mark.in_step
@pytest.mark.parametrize("path", lessons.ENGLISH, ids=lambda path: path.name[:2])
def test_a_chinese_lesson_opens_and_presents(lab, open_lesson, path):
    shutil.copy(lessons.chinese(path), lab.folder / "whole.ipynb")  # with every output
    lesson, cells = open_lesson("whole.ipynb"), lessons.read(lessons.chinese(path)).cells
    check_rendering(lesson, cells)
    check_accessibility(lesson)
    check_slides(lesson, cells)
