"""Copies for Colab, VS Code and Binder, as files. tests/hosts runs them on Colab's versions."""

import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from helpers.exercises import check
from softmax_course import cli
from softmax_course.checker import course
from softmax_course.notebooks import copies
from softmax_course.notebooks.cells import is_code, tags
from softmax_course.notebooks.update.notes import Notes
from tests.checker.kernel import run
from tools import lessons

SOURCE = "git+https://example.invalid/course.git@v2"
MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin)  # VS Code's is markdown-it too

each_edition = pytest.mark.parametrize(
    "edition", ["", pytest.param("zh", marks=pytest.mark.in_step)]
)


def for_colab(edition):
    """Each notebook's name, with the cells of a teacher's copy of it."""
    for path in lessons.ALL:
        path = lessons.chinese(path) if edition else path
        yield path.name, copies.fresh(path, True, SOURCE)[0]["cells"]


def installer(source):
    cells = copies.fresh(lessons.named("hw1"), False, source)[0]["cells"]
    return next(filter(is_code, cells))["source"]


@pytest.fixture
def pip(monkeypatch):
    """A machine without the course. Only SOURCE holds it. Returns what pip is asked for."""
    asked = []

    def install(command, **_):
        assert command[:4] == [sys.executable, "-m", "pip", "install"]
        asked.append(command[4:])
        return subprocess.CompletedProcess(command, 0, "", "What pip said")

    monkeypatch.setattr(subprocess, "run", install)
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: any(SOURCE in a for a in asked))
    return asked


def test_the_first_cell_installs_once_and_may_change_no_package(pip):
    names = {}
    for _ in range(2):
        exec(installer(SOURCE), names)
    the_course, heic = pip
    assert "--no-deps" in the_course and "babel" in the_course
    assert heic[-2:] == ["pillow-heif", f"pillow=={importlib.metadata.version('pillow')}"]
    assert set(names) == {"__builtins__", "install_course"}  # as where nothing is installed


@pytest.mark.parametrize(
    "source", ["--upgrade", "C:\\new\\课程 {0}.whl", "a'\"\n)$HOME; `b`", "x @ https://y/z?a=1&b"]
)
def test_a_source_stays_text_and_a_failure_names_it(pip, source):
    with pytest.raises(RuntimeError) as failure:
        exec(installer(source), {})
    (words,) = pip
    assert words[words.index("--") + 1] == source
    assert f"What pip said\nThe course could not be installed from {source}." in str(failure.value)


@each_edition
def test_a_copy_for_colab_points_to_nothing_that_colab_lacks(edition):
    lacking = r"(Run|Kernel|运行|内核) →|beside (this|the) notebook|笔记本所在的文件夹|JupyterLab"
    for name, cells in for_colab(edition):
        assert "install_course(" in next(filter(is_code, cells))["source"]
        prose = "\n\n".join(cell["source"] for cell in cells if not is_code(cell))
        assert re.findall(lacking, prose) == [], name
        assert re.findall(r"\]\((?!https?:|#).*?\)", prose) == [], name
        for cell in cells:
            is_collapsed = cell["source"].startswith("#@title ")
            assert is_collapsed == (cell["metadata"].get("cellView") == "form")
            assert is_collapsed == ("own-version" in tags(cell) or cell["id"] == "colab-install")


@pytest.mark.in_step
def test_the_chinese_edition_names_no_menu_in_english():
    for path in map(lessons.chinese, lessons.ALL):
        assert not re.search("(File|Run|Kernel) →", path.read_text(encoding="utf-8")), path.name


@pytest.mark.parametrize("solutions", [True, False])
def test_the_lessons_own_function_is_no_answer_in_colab_either(solutions):
    cells = copies.fresh(lessons.named("10"), solutions, SOURCE)[0]["cells"]
    (ours,) = [cell["source"] for cell in cells if "own-version" in tags(cell)]
    (name,) = [n for n, e in course.by_name().items() if "take_batch" in getattr(e, "without", ())]
    assert "they come from take_batch" in repr(check(name, run(ours)["take_batch"]))


def test_the_command_writes_valid_copies_and_starts_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(cli, "_launch", None)
    cli.main([str(tmp_path), "--colab", str(tmp_path), "--no-solutions"])
    assert f"Colab cannot see {tmp_path}" in capsys.readouterr().out
    for name in ("03_softmax.ipynb", "homework/hw1.ipynb"):
        copy = lessons.read(tmp_path / name)
        nbformat.validate(copy)
        assert not lessons.tagged(copy, "solution") and repr(str(tmp_path)) in copy.cells[2].source


def unset_formulas(markdown):
    """VS Code passes on a block of HTML, which only a blank line ends, with no formula set."""
    blocks = [token.content for token in MARKDOWN.parse(markdown) if token.type == "html_block"]
    return [block for block in blocks if "$" in block]


@each_edition
def test_vs_code_sets_every_formula_in_a_fold(edition):
    assert unset_formulas("<details><summary>Hint</summary>\n$x$\n\n</details>")
    for name, cells in for_colab(edition):
        for cell in (cell for cell in cells if not is_code(cell) and "<" in cell["source"]):
            for shown in (cell, Notes("en").edited(cell)):  # an update may quote it
                assert unset_formulas(shown["source"]) == [], name


@pytest.mark.full
@pytest.mark.skipif(os.name == "nt", reason="Binder runs Linux")
def test_binder_serves_a_learners_copy_and_nothing_else(tmp_path):
    server = [sys.executable, "-c", "import os; print(os.getcwd())"]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    said = subprocess.check_output(
        [lessons.ROOT / "start", *server], cwd=tmp_path, env=os.environ | {"PATH": path}
    )
    served = Path(said.splitlines()[-1].decode())
    guide = (lessons.ROOT / "docs" / "classroom.md").read_text(encoding="utf-8")
    assert (served / re.search(r"urlpath=lab/tree/(\S+\.ipynb)", guide)[1]).is_file()
    sets = list(served.rglob("hw*.ipynb"))
    assert len(sets) == 2 * len(lessons.HOMEWORK) and not any(map(copies.has_solutions, sets))
