"""A widget as a reader meets it: only what is on the page."""

import re
import time

from playwright.sync_api import expect

from tools import lessons

THREADS = "[t for t in __import__('threading').enumerate() if t.name == 'widget']"


def settles(page, read, expected):
    """Wait until `read()` gives this. A failure shows what it gave last."""
    deadline = time.monotonic() + 60
    while (found := read()) != expected and time.monotonic() < deadline:
        page.evaluate("new Promise(requestAnimationFrame)")
    assert found == expected


class Widget:
    def __init__(self, open_lesson, number, kind, edition=""):
        """Opens the lesson, and runs it as far as this widget."""
        name = next(path.name for path in lessons.ENGLISH if path.name.startswith(number))
        self.name, self.call = edition + name, f"widgets.{kind}("
        self.lesson = open_lesson(self.name)
        self.lesson.run_through(self.call)
        self.lesson.show(self.call)
        self.find()

    def find(self):
        self.page, self.keys = self.lesson.page, self.lesson.page.keyboard
        self.root = self.lesson.widgets().last
        self.problem, self.result = self.root.get_by_role("alert"), self.root.locator(".result")
        expect(self.root).to_be_visible()

    def slider(self, name):
        return self.root.get_by_role("slider", name=name, exact=True)

    def box(self, name):
        return self.root.get_by_role("spinbutton", name=name, exact=True)

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def area(self, name):
        return self.root.get_by_role("application", name=name)

    def type(self, name, text, key="Enter"):
        self.box(name).click(click_count=3)
        self.keys.type(text)
        if key:
            self.keys.press(key)

    def press(self, *keys):
        for key in keys:
            self.keys.press(key)

    def drag(self, target, *places):
        self.lesson.drag(target, *places)
        self.page.mouse.up()

    def swipe(self, target, *places):
        """The same with a finger."""
        target.scroll_into_view_if_needed()
        box, device = target.bounding_box(), self.page.context.new_cdp_session(self.page)
        for number, (across, up) in enumerate(places):
            x, y = box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]
            kind = "touchMove" if number else "touchStart"
            device.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def texts(self, pattern):
        return self.root.locator("svg text").filter(has_text=re.compile(pattern))

    def shows(self, pattern):
        """Wait until the picture has such a text."""
        expect(self.texts(pattern).first).to_be_attached()

    def says(self, pattern):
        """Wait until a screen reader has been told this."""
        expect(self.result).to_have_text(re.compile(pattern))
        return re.search(pattern, self.result.text_content())

    def comes_to_rest(self):
        """Wait until no widget has a thread. The last thing that one does is to renew its still."""
        settles(self.page, lambda: self.lesson.ask_kernel(THREADS), "[]")

    def edit(self, text, old, new, **how):
        source = self.lesson.source(text)
        assert old in source
        self.lesson.type_and_run(text, source.replace(old, new), **how)
