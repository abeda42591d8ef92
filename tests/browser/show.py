"""A slide show as a teacher meets it: the toolbar's button, the keys and the screen."""

from playwright.sync_api import expect

from tests import slides
from tests.browser.page import settles

# The numbers of the cells on the screen, and what the corner says.
SHOWN = """() => [
    [...document.querySelectorAll('.jp-Deck .jp-Cell')].flatMap((cell, number) =>
        cell.checkVisibility({visibilityProperty: true}) ? [number] : []),
    document.querySelector('.slide-number')?.innerText,
]"""
# The rendered prose, without the code and mathematics in it.
PROSE = """() => [...document.querySelectorAll('.jp-MarkdownOutput')].map(node => {
    const copy = node.cloneNode(true)
    copy.querySelectorAll('code, mjx-container').forEach(part => part.remove())
    return copy.textContent
}).join('\\n')"""
# What is wrong with the slide on the screen.
FAULTS = """async () => {
    const stage = document.querySelector('.jp-Deck .jp-WindowedPanel-viewport')
    const all = parts => [...stage.querySelectorAll(`.jp-deck-mod-visible :is(${parts})`)]
    const shown = parts => all(parts).filter(node => node.checkVisibility())
    await Promise.all(shown('img').map(picture => picture.decode()))
    await new Promise(requestAnimationFrame)  // an editor lays itself out in the next frame
    await document.fonts.ready

    const box = node => node.getBoundingClientRect()
    const type = node => parseFloat(getComputedStyle(node).fontSize) * node.currentCSSZoom
    const isOutside = ({top, left, right, bottom}) =>
        Math.min(top, left) < -1 || right > innerWidth + 1 || bottom > innerHeight + 1
    const fills = ({width, height}) => width > 0.85 * innerWidth || height > 0.8 * innerHeight
    const excess = stage.scrollHeight - stage.clientHeight
    return Object.entries({
        [`${excess} pixels too tall`]: excess > 1 ? [stage] : [],
        'outside the window': [stage, ...shown('img, table, mjx-math, pre, .cm-scroller')]
            .concat(shown('.live-figure')).filter(node => isOutside(box(node))),
        'too wide': shown('pre, .cm-scroller').filter(n => n.scrollWidth > n.clientWidth + 1),
        'small type': shown('.jp-MarkdownOutput :is(p, li)')
            .filter(node => type(node) < innerHeight / 30),
        'a small widget': shown('.live-figure').filter(node => !fills(box(node))),
        'two lines over a widget': shown('.jp-Cell:has(.live-figure) h2')
            .filter(node => box(node).height > 2 * type(node)),
        'a shut answer': all('.answer:not(:has(.slide-text)) summary + p')
            .filter(node => !node.checkVisibility()),
    }).flatMap(([fault, nodes]) =>
        nodes.map(node => `${fault}: ${node.innerText.slice(0, 40) || node.tagName}`))
}"""


def is_typeset(page):
    page.wait_for_function(f"!({PROSE})().includes('$')", polling=200)
    assert page.locator("mjx-merror").all_text_contents() == []
    unrendered = [line for line in page.evaluate(PROSE).splitlines() if "*" in line]
    assert unrendered == [], "some emphasis was not rendered"


class Show:
    def __init__(self, lesson, cells):
        self.page, self.cells = lesson.page, cells
        self.steps, self.finished = slides.steps(cells), slides.finished(cells)
        self.visible = self.page.locator(".jp-deck-mod-visible")

    def start(self):
        self.page.get_by_title("Toggle Deck").locator("visible=true").first.click()
        expect(self.page.locator(".jp-Deck .slide-number")).to_be_visible()
        expect(self.page.locator(".slide-text:empty")).to_have_count(0)

    def press(self, key, step):
        self.page.keyboard.press(key)
        self.is_at(step)

    def number(self, step):
        """Of the slide that this step belongs to."""
        return sum(first <= self.steps[step][0] for first, *_ in self.finished)

    def is_at(self, step):
        self.settles(SHOWN, [self.steps[step], f"{self.number(step)} / {len(self.finished)}"])

    def walk(self, backwards=False):
        """From one end to the other. Stops at each finished slide, and yields its number."""
        steps = range(len(self.steps))
        for step in reversed(steps) if backwards else steps:
            self.is_at(step)
            if self.steps[step] in self.finished:
                yield self.number(step)
            self.page.keyboard.press("PageUp" if backwards else "PageDown")

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.settles("document.querySelector('.jp-deck-mod-visible').currentCSSZoom", height / 720)

    def faults(self):
        return self.page.evaluate(FAULTS)

    def has_ended(self):
        left = ".jp-Deck, [data-jp-deck-mode], .slide-text, .slide-number"
        expect(self.page.locator(left)).to_have_count(0)
        expect(self.page.get_by_role("menuitem", name="File")).to_be_visible()

    def settles(self, script, expected):
        settles(self.page, lambda: self.page.evaluate(script), expected)
