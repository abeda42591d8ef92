"""A slide show as a teacher meets it: the toolbar's button, the keys and the screen."""

from playwright.sync_api import expect

from tests import slides
from tests.browser.page import settles

SHOWN = """() => [...document.querySelectorAll('.jp-Deck .jp-Cell')].flatMap((cell, number) =>
    cell.checkVisibility({visibilityProperty: true}) ? [number] : [])"""
# Whatever on the slide is outside the window, or is larger than the box that shows it.
CUT_OFF = """() => {
    const stage = document.querySelector('.jp-Deck .jp-WindowedPanel-viewport')
    const parts = '.jp-deck-mod-visible :is(img, table, mjx-math, pre, .cm-scroller, .live-figure)'
    return [stage, ...stage.querySelectorAll(parts)].filter(node => {
        const box = node.getBoundingClientRect()
        const scrolls = node === stage && node.scrollHeight > node.clientHeight + 1
            || node.matches('pre, .cm-scroller') && node.scrollWidth > node.clientWidth + 1
        return box.height && (scrolls || Math.min(box.top, box.left) < -1
            || box.right > innerWidth + 1 || box.bottom > innerHeight + 1)
    }).map(node => node.innerText?.slice(0, 60) || node.tagName)
}"""


class Show:
    def __init__(self, lesson, cells):
        self.page, self.steps = lesson.page, slides.steps(cells)
        self.visible = self.page.locator(".jp-deck-mod-visible")

    def start(self):
        self.page.get_by_title("Toggle Deck").locator("visible=true").first.click()
        expect(self.page.locator(".jp-Deck")).to_be_visible()

    def press(self, key, step):
        self.page.keyboard.press(key)
        self.is_at(step)

    def is_at(self, step):
        self.settles(SHOWN, self.steps[step])

    def fits(self):
        self.settles(CUT_OFF, [])

    def has_ended(self):
        expect(self.page.locator(".jp-Deck, [data-jp-deck-mode]")).to_have_count(0)
        expect(self.page.get_by_role("menuitem", name="File")).to_be_visible()

    def settles(self, script, expected):
        settles(self.page, lambda: self.page.evaluate(script), expected)
