"""Other front ends than the course's own JupyterLab, each with a learner's copy of the lessons."""

from contextlib import contextmanager

from playwright.sync_api import expect

from softmax_course.cli import main
from tools.lab import Lesson, serving

QUIET = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


class Modern(Lesson):
    """JupyterLab or Notebook 7."""

    def __init__(self, page, name):
        page.wait_for_function("window.jupyterapp")
        page.evaluate("() => jupyterapp.restored.then(() => null)")
        super().__init__(page, name)

    def show(self, text):
        self.ask_kernel("0")  # answered when every cell has run
        self.cell(text).evaluate("cell => cell.scrollIntoView({block: 'center'})")

    def save(self):
        self.command("docmanager:save")

    def stop_kernel(self):
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")


class Classic(Lesson):
    """Notebook 6's front end, which has none of JupyterLab's classes and sends no cell's id."""

    def __init__(self, page, name):
        self.page = page
        page.wait_for_function("window.Jupyter?.notebook?.kernel?.widget_manager")
        page.wait_for_function("Jupyter.notebook.kernel.info_reply.status")

    def _place(self, text):
        find = "text => Jupyter.notebook.get_cells().findIndex(c => c.get_text().includes(text))"
        return self.page.evaluate(find, text)

    def cell(self, text):
        return self.page.locator("#notebook .cell").nth(self._place(text))

    def source(self, text):
        return self.page.evaluate("i => Jupyter.notebook.get_cell(i).get_text()", self._place(text))

    def run_all(self):
        self.page.evaluate("Jupyter.notebook.execute_all_cells()")

    def run_through(self, text):
        self.page.evaluate("i => Jupyter.notebook.execute_cell_range(0, i + 1)", self._place(text))

    def show(self, text):
        self.cell(text).scroll_into_view_if_needed()
        expect(self.page.locator(".input_prompt", has_text="*")).to_have_count(0)
        self.cell(text).evaluate("cell => cell.scrollIntoView({block: 'center'})")

    def type_and_run(self, text, source=None):
        cell, keys = self.cell(text), self.page.keyboard
        cell.locator(".CodeMirror-line").first.click()
        if source is not None:
            keys.press("ControlOrMeta+a")
            keys.insert_text(source)
        keys.press("Control+Enter")

    def interrupt(self):
        self.page.locator("[data-jupyter-action='jupyter-notebook:interrupt-kernel']").click()

    def save(self):
        self.page.evaluate("() => Jupyter.notebook.save_notebook().then(() => null)")

    def stop_kernel(self):
        self.page.evaluate("new Promise(done => Jupyter.notebook.session.delete(done))")


@contextmanager
def host(browser, scratch, command, kind, route, **settings):
    """Gives a function that opens a lesson in a new tab, and closes the last."""
    folder = scratch / "lessons"
    main([str(folder), "--no-launch"])
    main([str(folder), "--no-launch", "--lang=zh"])
    command = [*map(str, command), f"--ServerApp.root_dir={folder}"]
    with (
        serving(command, scratch, **settings) as address,
        browser.new_context(viewport={"width": 1280, "height": 900}) as profile,
    ):
        profile.set_default_timeout(120_000)

        def open_lesson(name):
            for page in profile.pages:
                page.close()
            page = profile.new_page()
            page.goto(address.format(f"{route}/{name}") + "&reset")  # with no other notebook
            return kind(page, name)

        open_lesson.folder = folder
        yield open_lesson
