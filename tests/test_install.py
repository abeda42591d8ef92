"""Installed from a wheel or a git URL, far from the checkout, the course runs."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from tools.lessons import ROOT, read, snippets, write

# conda-forge's uv is a program with no Python module.
UV = [sys.executable, "-m", "uv"] if importlib.util.find_spec("uv") else ["uv"]
SOURCES = "pyproject.toml README.md LICENSE data exercises helpers notebooks softmax_course tools"
LESSON = "02_linear_model.ipynb"
# Settings that could lead Python, Jupyter or git back to the checkout and its environment.
INHERITED = ("PYTHONPATH", "VIRTUAL_ENV", "JUPYTER_PATH", "GIT_DIR", "GIT_INDEX", "GIT_WORK_TREE")


@pytest.fixture
def run(tmp_path):
    env = {name: value for name, value in os.environ.items() if not name.startswith(INHERITED)}
    env |= {
        "JUPYTER_DATA_DIR": str(tmp_path / "jupyter"),  # hides a user's own python3 kernel
        "IPYTHONDIR": str(tmp_path / "ipython"),
    }

    def run(*command, cwd=tmp_path, **settings):
        done = subprocess.run(
            command, cwd=cwd, env=env | settings, capture_output=True, timeout=600
        )
        assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
        return done.stdout.decode(errors="replace")

    return run


def wheel(folder, run):
    run(*UV, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    return built


def working_tree(folder):
    """A copy, with any uncommitted changes."""
    folder.mkdir()
    for name in SOURCES.split():
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__py*"))
        else:
            shutil.copy(ROOT / name, folder)


def git_url(folder, run):
    working_tree(folder)
    settings = ["user.name=Test", "user.email=test@example.invalid", "commit.gpgsign=false"]
    git = ["git", *(word for setting in settings for word in ("-c", setting))]
    run(*git, "init", cwd=folder)
    run(*git, "add", ".", cwd=folder)
    run(*git, "commit", "-m", "The working tree", cwd=folder)
    return f"git+{folder.as_uri()}"


def clone(folder, run):
    working_tree(folder)
    return f"--editable={folder}"


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


@pytest.mark.parametrize(
    "source", [wheel, *(pytest.param(s, marks=pytest.mark.full) for s in (git_url, clone))]
)
def test_a_lesson_and_a_teachers_exercise_run_in_a_new_environment(source, tmp_path, run):
    environment, folder = tmp_path / "environment", tmp_path / "我的 课程"
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    requirement = source(tmp_path / "课程 资料", run)
    run(*UV, "venv", "--python", sys.executable, environment)
    run(*UV, "pip", "install", "--python", environment, requirement)

    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run(programs / "softmax-course", folder, "--no-launch", **ascii_locale)
    lessons = [path.name for path in ROOT.glob("notebooks/*.ipynb")]
    assert sorted(os.listdir(folder)) == sorted([*lessons, "homework"])
    assert (folder / "homework" / "hw1.ipynb").is_file()
    older = "05_gradient_descent.ipynb"
    shutil.copy(ROOT / "tests" / "update" / "saved" / "1.0.0-05.json", folder / older)
    said = run(programs / "softmax-course", folder, "--no-launch", "--update", **ascii_locale)
    assert re.findall(r"^  updated (\S+)", said, re.MULTILINE) == [older]
    for shipped in (config := ROOT / "softmax_course" / "jupyter" / "config").rglob("*.json"):
        installed = environment / "etc" / "jupyter" / shipped.relative_to(config)
        assert installed.read_bytes() == shipped.read_bytes()
    show = environment / "share" / "jupyter" / "labextensions" / "softmax-course-slides"
    assert sorted(os.listdir(show)) == ["package.json", "schemas", "show.css", "show.js"]
    packages = run(*UV, "pip", "freeze", "--python", environment)
    assert "jupyterlab==" in packages and not re.search(
        "(pytest|playwright|mypy|scipy)==", packages
    )

    (folder / "exercises.py").write_text("raise RuntimeError('a file of my own')", "utf-8")
    notebook = read(folder / LESSON)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []  # or the committed accuracy would pass for a new one
    own = snippets((ROOT / "docs" / "exercises.md").read_text(encoding="utf-8"))[0]
    last = "print(check(margin, np.ptp).mistake, plots.__file__, sep='\\n')"
    notebook.cells += [new_code_cell(own), new_code_cell(last)]
    write(notebook, folder / LESSON)
    run(programs / "jupyter-nbconvert", "--execute", "--inplace", LESSON, cwd=folder)

    *cells, last = [cell for cell in read(folder / LESSON).cells if cell.cell_type == "code"]
    assert "69.0%" in "".join(map(printed, cells))
    mistake, origin = printed(last).splitlines()
    assert mistake == "whole_range" and Path(origin).resolve().is_relative_to(tmp_path.resolve())
