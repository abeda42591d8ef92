"""Settings for the whole test run, notebooks included."""

import os
from tempfile import TemporaryDirectory

import nbval.kernel
import pytest
from hypothesis import settings
from jupyter_client import KernelManager

from tools.lessons import sockets

# Tests run side by side, so each keeps to one thread. Kernels inherit this.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("course", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("course")
pytest.register_assert_rewrite("tests.homework.common", "tests.lessons.common", "tests.pictures")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the tests marked full")
    parser.addoption(
        "--seeds", help="seeds at which to test the lessons' claims (0; with --full, 0,1,2)"
    )
    parser.addoption(
        "--last-bit",
        action="store_true",
        help="test the claims with the starting weights changed in their last bit",
    )
    parser.addoption(
        "--require-browser", action="store_true", help="fail, not skip, without Chromium"
    )
    parser.addoption(
        "--english-only",
        action="store_true",
        help="for your own edit of the English: ask for no translation, and no test of new wording",
    )


def pytest_configure(config):
    """Give nbval's kernels socket files, as our own have."""
    folder = TemporaryDirectory(ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    nbval.kernel.KernelManager = lambda **more: KernelManager(config=sockets(folder.name), **more)


def pytest_collectstart(collector):
    """nbval compares an output's text. Its HTML repeats that, or holds a picture's bytes."""
    if collector.path.suffix == ".ipynb" and hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)


def pytest_runtest_call(item):
    """nbval runs a notebook in its own folder, where the project must not save its model."""
    if item.path.name == "project.ipynb" and item.cell_num == 0:
        scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        item.config.add_cleanup(scratch.cleanup)
        move = f"__import__('os').chdir({scratch.name!r})"
        item.parent.kernel.kc.execute_interactive(move, silent=True)


def pytest_collection_modifyitems(config, items):
    chinese = config.rootpath / "notebooks" / "zh"

    def is_wanted(item):
        if item.get_closest_marker("full") and not config.getoption("full"):
            return False
        needs_chinese = item.get_closest_marker("in_step") or chinese in item.path.parents
        return not (needs_chinese and config.getoption("english_only"))

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="session")
def browser(request):
    from tools.lab import chromium, find_chromium

    if find_chromium() is None:
        stop = pytest.fail if request.config.getoption("require_browser") else pytest.skip
        stop("Chromium was not found. Install it, or set CHROMIUM to its path.")
    with chromium() as started:
        yield started


@pytest.fixture(autouse=True)
def english():
    from helpers.language import set_language

    set_language("en")
    yield
    set_language("en")
