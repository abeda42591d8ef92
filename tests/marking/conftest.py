import io
import json
import sys
from concurrent.futures import Future
from contextlib import nullcontext, redirect_stdout
from functools import cache

import numpy as np
import pytest

import helpers
from helpers.exercises import check
from helpers.language import set_language
from softmax_course.checker import running
from softmax_course.marking import (
    _assignment,
    _confinement,
    _declarations,
    _process,
    _submission,
    _worker,
    cli,
)
from softmax_course.shipped import DRAWING
from tests.marking import made_up
from tests.marking.handing_in import Marked, write

_load = _assignment.load


@cache
def _load_shipped(name, language, notebooks):
    return _load(name, language)


@pytest.fixture(scope="session")
def made_up_notebooks(tmp_path_factory):
    return write(tmp_path_factory.mktemp("notebooks"), made_up.files())


@pytest.fixture
def made_up_course(made_up_notebooks, monkeypatch):
    monkeypatch.setattr(_assignment, "NOTEBOOKS", made_up_notebooks)


@pytest.fixture
def mark(tmp_path, monkeypatch):
    """Run the command on {path: content}, on one notebook's cells, or on a path."""

    def load(name, language):
        if name in _assignment.shipped():
            return _load_shipped(name, language, _assignment.NOTEBOOKS)
        return _load(name, language)

    def mark(handed_in, assignment="03", *options):
        if isinstance(handed_in, list):
            handed_in = {"ada.ipynb": handed_in}
        if isinstance(handed_in, dict):
            handed_in = write(tmp_path / "class", handed_in)
        out = tmp_path / "marked"
        cli.main([str(handed_in), "--assignment", str(assignment), "--out", str(out), *options])
        set_language("en")
        return Marked(out)

    monkeypatch.setattr(_assignment, "load", load)
    return mark


@pytest.fixture
def in_process(monkeypatch, tmp_path_factory):
    """Judge harmless answers in the test's own process, which saves a second for each student."""

    def run(folder, serve, limits, cancelled):
        with pytest.MonkeyPatch.context() as patch, np.printoptions():
            for module in list(sys.modules.values()):  # the marker will take these over
                if getattr(module, "__dict__", {}).get("check") is check:
                    patch.setattr(module, "check", check)
            for name in DRAWING:
                patch.delitem(sys.modules, name, raising=False)
                patch.delattr(helpers, name.partition(".")[2], raising=False)
            patch.setattr(running, "limit", lambda seconds: None)
            patch.setattr(_confinement, "confine", lambda folder: None)
            patch.setattr(sys, "path", sys.path[:])
            with _declarations._beside(folder), redirect_stdout(io.StringIO()):
                return json.loads(json.dumps(_worker.mark(folder, serve), default=vars))

    class InTurn:
        """The judging changes the working folder, and so cannot run beside the reading."""

        def __init__(self, jobs):
            pass

        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

        def shutdown(self, cancel_futures):
            pass

        def submit(self, function, *arguments):
            future = Future()
            future.set_result(function(*arguments))
            return future

    monkeypatch.setattr(_process, "run", run)
    monkeypatch.setattr(_process, "scratch", lambda: nullcontext(tmp_path_factory.mktemp("work")))
    monkeypatch.setattr(_submission, "ThreadPoolExecutor", InTurn)
