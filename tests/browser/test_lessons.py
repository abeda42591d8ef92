"""Every lesson in JupyterLab: as it opens, as slides, and after Run All."""

import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.show import Show, is_typeset
from tools import lessons

NOTEBOOKS = [*lessons.ENGLISH, lessons.PROJECT]
FITS = """widget => widget.getBoundingClientRect().right <= innerWidth
    && [widget, ...widget.querySelectorAll('.row')].every(n => n.scrollWidth <= n.clientWidth + 1)
    && widget.clientWidth > 550"""


def check_rendering(lesson, cells):
    page = lesson.page
    pictures = sum("image/png" in o.get("data", {}) for c in cells for o in c.get("outputs", []))
    expect(page.locator(".jp-OutputArea-output img[alt]")).to_have_count(pictures)
    expect(page.locator(".jp-MarkdownOutput")).to_have_count(
        sum(c.cell_type == "markdown" for c in cells)
    )
    is_typeset(page)
    has_formulas = any("$" in cell.source for cell in cells if cell.cell_type == "markdown")
    assert (page.locator("mjx-container").count() > 0) == has_formulas
    assert page.locator(".jupyter-widgets").count() == 0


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
    """On through the deck on a small screen, and back on a large one.

    A fragment has its room before it appears, so only the finished slides are measured.
    """
    show = Show(lesson, cells)
    if not show.steps:
        return
    lesson.select(cells[0].source)
    show.start()
    is_typeset(lesson.page)
    faults = []
    for width, height, backwards in [(1280, 720, False), (1920, 1080, True)]:
        show.resize(width, height)
        for number in show.walk(backwards):
            faults += [f"slide {number} at {width} by {height}: {f!r}" for f in show.faults()]
    assert not faults, "\n".join(faults)


@pytest.mark.full
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lessons.short_name)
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
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lessons.short_name)
def test_a_chinese_lesson_opens_and_presents(lab, open_lesson, path):
    shutil.copy(lessons.chinese(path), lab.folder / "whole.ipynb")  # with every output
    lesson, cells = open_lesson("whole.ipynb"), lessons.read(lessons.chinese(path)).cells
    check_rendering(lesson, cells)
    check_accessibility(lesson)
    check_slides(lesson, cells)
