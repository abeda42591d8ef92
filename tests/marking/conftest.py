from concurrent.futures import Future
from functools import cache

import numpy as np
import pytest

from helpers.language import set_language
from softmax_course.marking import _assignment, _class, _declarations, _judging, _process, cli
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
def in_process(monkeypatch):
    """Judge harmless answers in the test's own process, which saves a second for each student."""

    def verdicts(job, folder, limits, cancelled):
        work = folder.resolve() / "work"
        work.mkdir(exist_ok=True)
        tasks = [task for tasks in job.tasks.values() for task in tasks]
        exercises = {task.declaration: _declarations.declared(task.declaration) for task in tasks}
        with np.printoptions(), _declarations._beside(work):
            return dict(_judging.verdicts(job, exercises, work, lambda *_: None))

    class InTurn:
        """The judging changes the working folder, and so cannot run beside the reading."""

        def __init__(self, jobs):
            pass

        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

        def submit(self, function, *arguments):
            future = Future()
            future.set_result(function(*arguments))
            return future

    monkeypatch.setattr(_process, "verdicts", verdicts)
    monkeypatch.setattr(_class, "ThreadPoolExecutor", InTurn)
