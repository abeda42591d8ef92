"""A real JupyterLab on loopback, driven in Chromium, for the browser tests and benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Locator, Page, ViewportSize, expect, sync_playwright

_WINDOW: ViewportSize = {"width": 1280, "height": 720}
_PANEL = "jupyterapp.shell.currentWidget"
expect.set_options(timeout=60_000)


def find_chromium() -> str | None:
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


class Lesson:
    """One notebook, open in JupyterLab with a kernel of its own."""

    def __init__(self, page: Page, name: str) -> None:
        self.page, self._name = page, name
        page.wait_for_function(f"{_PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")

    def command(self, name: str, **arguments: Any) -> None:
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")

    def select(self, text: str) -> None:
        """Make the first cell that contains `text` the active one."""
        self.page.evaluate(
            f"""text => {{
                const notebook = {_PANEL}.content
                const sources = notebook.widgets.map(cell => cell.model.sharedModel.source)
                const index = sources.findIndex(source => source.includes(text))
                if (index < 0) throw new Error('no cell contains ' + text)
                notebook.deselectAll()
                notebook.activeCellIndex = index
            }}""",
            text,
        )

    def run_through(self, text: str) -> None:
        """Run every cell up to and including the first that contains `text`."""
        self.select(text)
        self.command("notebook:run-all-above")
        self.command("notebook:run-cell")

    def cell(self, text: str) -> Locator:
        self.select(text)
        panel = self.page.evaluate(f"{_PANEL}.id")
        return self.page.locator(f"[id='{panel}'] .jp-Cell.jp-mod-active")

    def type_and_run(self, text: str, source: str | None = None, wait: bool = True) -> None:
        """With the mouse and the keys: click into the first cell that contains `text`, type
        `source` over it if one is given, and run it."""
        cell, keys = self.cell(text), self.page.keyboard
        number = self.ask_kernel("get_ipython().execution_count")
        cell.evaluate("cell => cell.scrollIntoView({block: 'center'})")
        for collapsed in cell.locator(".jp-InputPlaceholder .jp-Placeholder-content").all():
            collapsed.click()
        cell.locator(".cm-line").first.click()
        if source is not None:
            keys.press("ControlOrMeta+a")
            keys.insert_text(source)
        keys.press("ControlOrMeta+Enter")
        if wait:
            expect(cell.locator(".jp-InputPrompt")).to_have_text(f"[{number}]:")
            self.ask_kernel("0")  # the saved prompt may have had the same number

    def source(self, text: str) -> str:
        self.select(text)
        return self.page.evaluate(f"{_PANEL}.content.activeCell.model.sharedModel.source")

    def interrupt(self) -> None:
        self.page.locator("[data-command='notebook:interrupt-kernel']:visible").click()

    def reload(self) -> None:
        # JupyterLab puts the notebook in the address a moment after opening it.
        self.page.wait_for_function("name => location.pathname.endsWith(name)", arg=self._name)
        self.page.reload()
        self.page.wait_for_function(f"window.jupyterapp && {_PANEL}?.context?.isReady")
        # The address names the notebook, so JupyterLab opens it once more as its last act.
        self.page.evaluate("() => jupyterapp.restored.then(() => null)")
        expect(self.page.locator("#jupyterlab-splash, .jp-mod-restoring")).to_have_count(0)

    def ask_kernel(self, expression: str) -> str:
        """The repr of a Python expression, evaluated in the notebook's kernel."""
        reply = self.page.evaluate(
            f"""async it => {{
                const request = {{code: '', silent: true, user_expressions: {{it}}}}
                const future = {_PANEL}.sessionContext.session.kernel.requestExecute(request)
                return (await future.done).content.user_expressions.it
            }}""",
            expression,
        )
        if reply["status"] != "ok":
            raise RuntimeError(f"{expression} raised {reply['ename']}: {reply['evalue']}")
        return reply["data"]["text/plain"]

    def show(self, text: str) -> None:
        """Bring the first cell that contains `text` to the middle of the window."""
        self.ask_kernel("0")  # answered when every cell has run
        self.select(text)
        # JupyterLab keeps returning to the cell that it last scrolled to, so it must do this too.
        self.page.evaluate(
            f"""() => {{
                const notebook = {_PANEL}.content
                notebook.scrollToItem(notebook.activeCellIndex, 'center').catch(() => null)
            }}"""
        )
        cell = self.cell(text)
        expect(cell).to_be_in_viewport()
        cell.element_handle().wait_for_element_state("stable")

    def widgets(self) -> Locator:
        return self.page.locator(".live-figure:visible")

    def drag(self, target: Locator, *places: float | tuple[float, float], steps: int = 12) -> None:
        """Press on `target` at the first place and move through the others, without letting go.

        A place is a share of the way across, or of the way (across, up).
        """
        target.hover()  # waits until it is in view, at rest and under nothing else
        box = target.bounding_box()
        assert box is not None
        for number, place in enumerate(places):
            across, up = place if isinstance(place, tuple) else (place, 0.5)
            x, y = box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]
            self.page.mouse.move(x, y, steps=steps if number else 1)
            if not number:
                self.page.mouse.down()

    def close(self) -> None:
        """Stop the kernel and discard any changes."""
        self.page.mouse.up()
        self.page.set_viewport_size(_WINDOW)
        self.page.evaluate(
            """async path => {
                if (document.body.dataset.jpDeckMode) await jupyterapp.commands.execute('deck:stop')
                await jupyterapp.serviceManager.sessions.stopIfNeeded(path)
                for (const panel of [...jupyterapp.shell.widgets('main')])
                    if (panel.context?.path === path) panel.dispose()
            }""",
            self._name,
        )


class Lab:
    """JupyterLab in a window of 1280 by 720. `folder` holds its copy of the lessons."""

    def __init__(self, browser: Browser, address: str, folder: Path) -> None:
        self.folder, self._address = folder, address
        self._requests: list[str] = []
        self._profile = browser.new_context(viewport=_WINDOW, has_touch=True)
        self._profile.set_default_timeout(120_000)
        self.renew()

    def renew(self) -> None:
        """Go on in a new browser tab. A tab never frees a closed notebook, and slows with each."""
        for page in self._profile.pages:
            page.close()
        self._page = self._profile.new_page()
        self._page.on("request", lambda request: self._requests.append(request.url))
        self._page.on("websocket", lambda socket: self._requests.append(socket.url))
        self._page.goto(self._address + "&reset")  # with none of the last tab's notebooks open
        self._page.wait_for_function("window.jupyterapp")
        self._page.evaluate("() => jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")

    def open(self, name: str) -> Lesson:
        script = "async path => { await jupyterapp.commands.execute('docmanager:open', {path}) }"
        self._page.evaluate(script, name)
        return Lesson(self._page, name)

    def foreign_requests(self) -> list[str]:
        remote = [url for url in self._requests if url.startswith(("http", "ws"))]
        return [url for url in remote if urlsplit(url).hostname != "127.0.0.1"]


@contextmanager
def running_lab(browser: Browser, scratch: Path) -> Iterator[Lab]:
    """Start `softmax-course` on both editions, as a new user whose state is in `scratch`."""
    folder = scratch / "lessons"
    command = [sys.executable, "-c", "from softmax_course.cli import main; main()", str(folder)]
    subprocess.run([*command, "--lang=zh", "--no-launch"], check=True, capture_output=True)
    with serving([*command, "--expose-app-in-browser"], scratch) as address:
        yield Lab(browser, address.format("lab"), folder)


@contextmanager
def temporary_lab() -> Iterator[Lab]:
    with TemporaryDirectory() as tmp, chromium() as browser, running_lab(browser, Path(tmp)) as lab:
        yield lab


@contextmanager
def chromium() -> Iterator[Browser]:
    path = find_chromium()
    if path is None:
        raise FileNotFoundError("Chromium was not found. Install it, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        browser.close()


@contextmanager
def serving(command: Sequence[str], scratch: Path, **settings: str) -> Iterator[str]:
    """Start a Jupyter server on loopback. Gives its address, with {} in place of the page."""
    places = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
    }
    token = secrets.token_hex(16)
    env = os.environ | settings | {key: str(scratch / name) for key, name in places.items()}
    # Otherwise every new page has the server ask Node.js whether JupyterLab needs rebuilding.
    (scratch / "config" / "labconfig").mkdir(parents=True)
    (scratch / "config" / "labconfig" / "page_config.json").write_text('{"buildCheck": false}')
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1"]
    # Left to choose, two servers that start together both take 8888, and one never answers.
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options += [f"--port={port}", "--ServerApp.port_retries=0"]
    with (scratch / "server.log").open("wb") as log:
        server = subprocess.Popen(
            [*command, *options], env=env | {"JUPYTER_TOKEN": token}, stdout=log, stderr=log
        )
    try:
        _wait_for(server, scratch)
        yield f"http://127.0.0.1:{port}/{{}}?token={token}"
    finally:
        server.terminate()
        server.wait(60)


def _wait_for(server: subprocess.Popen[bytes], scratch: Path) -> None:
    deadline = time.monotonic() + 90
    while server.poll() is None and time.monotonic() < deadline:
        time.sleep(0.2)
        if "Control-C" in (scratch / "server.log").read_text(encoding="utf-8"):
            return
    raise RuntimeError("Jupyter did not start:\n" + (scratch / "server.log").read_text("utf-8"))
