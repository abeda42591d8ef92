"""A site built by its command, on a server of our own, and a reader who visits it in Chromium."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial, wraps
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from tools.lab import find_chromium

PHONE, TABLET, DESKTOP = 360, 768, 1440
REPOSITORY = "https://example.org/teacher/course"
_PATIENCE = 120_000  # milliseconds, for a busy machine


class Site:
    """`faults` gathers every failed request, script error and request for something elsewhere."""

    def __init__(self, folder, address, browser, thread):
        self.folder, self.address, self.thread = folder, address, thread
        self.faults = []
        self._browser = browser

    def open(self, path, width=DESKTOP, **options):
        page = self._browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.set_default_timeout(_PATIENCE)
        ours = (self.address, self.folder.as_uri())
        page.on("request", lambda r: r.url.startswith(ours) or self.faults.append(r.url))
        page.on("response", lambda r: r.status < 400 or self.faults.append(r.url))
        page.on("pageerror", lambda error: self.faults.append(f"{page.url}: {error}"))
        self.go(page, path)
        return page

    def go(self, page, path, from_disk=False):
        page.goto(f"{self.folder.as_uri()}/{path}" if from_disk else self.address + path)
        page.evaluate("document.fonts.ready.then(() => {})")

    def close_pages(self):
        for context in self._browser.contexts:
            context.close()


def search(page, query):
    """On the search page. Gives the address of each result."""
    page.get_by_role("searchbox").fill(query)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.wait_for_function("document.querySelector('.search-summary')?.textContent")
    return page.locator("ul.search a").evaluate_all("all => all.map(a => a.getAttribute('href'))")


def visit(test):
    """Run a test on the site's thread. A thread can hold one Playwright, and the JupyterLab of the
    other browser tests may be holding the main thread's."""

    @wraps(test)
    def run(site, **arguments):
        site.faults.clear()
        try:
            site.thread.submit(test, site, **arguments).result()
        finally:
            site.thread.submit(site.close_pages).result()
        assert site.faults == []

    return run


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def published(course, folder, config):
    """Build over an earlier build, and serve the folder above, so that the site is under a
    sub-path, as on GitHub Pages."""
    if find_chromium() is None:
        stop = pytest.fail if config.getoption("require_browser") else pytest.skip
        stop("Chromium was not found. Install it, or set CHROMIUM to its path.")
    folder.mkdir()
    for name in (".softmax-site", "from-an-earlier-build.html"):
        (folder / name).touch()
    command = [sys.executable, "-m", "tools.site", str(folder), "--repository", f"{REPOSITORY}.git"]
    done = subprocess.run(command, cwd=course, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")

    expect.set_options(timeout=_PATIENCE)
    handler = partial(_Files, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, ThreadPoolExecutor(1) as thread:
        Thread(target=server.serve_forever, daemon=True).start()
        opened = ExitStack()
        try:
            browser = thread.submit(_launch, opened).result()
            yield Site(
                folder, f"http://127.0.0.1:{server.server_port}/{folder.name}/", browser, thread
            )
        finally:
            thread.submit(opened.close).result()
            server.shutdown()


def _launch(opened):
    options = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    chromium = opened.enter_context(sync_playwright()).chromium
    return opened.enter_context(chromium.launch(executable_path=find_chromium(), args=options))
