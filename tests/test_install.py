"""Installed from a wheel or a git URL, far from the checkout, the course runs lesson 07."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from tools.lessons import ROOT, read, write

# conda-forge's uv is a program with no Python module.
UV = [sys.executable, "-m", "uv"] if importlib.util.find_spec("uv") else ["uv"]
SOURCES = ["pyproject.toml", "README.md", "LICENSE", ".gitignore", "helpers", "data", "notebooks"]
LESSON = "07_training_fashion_mnist.ipynb"
# Settings that could lead Python, Jupyter or git back to the checkout and its environment.
INHERITED = ("PYTHONPATH", "VIRTUAL_ENV", "JUPYTER_PATH", "GIT_DIR", "GIT_INDEX", "GIT_WORK_TREE")


@pytest.fixture
def run(tmp_path):
    env = {name: value for name, value in os.environ.items() if not name.startswith(INHERITED)}
    env |= {
        "JUPYTER_DATA_DIR": str(tmp_path / "jupyter"),  # hides a user's own python3 kernel
        "IPYTHONDIR": str(tmp_path / "ipython"),
        "OPENBLAS_NUM_THREADS": "1",
    }

    def run(*command, cwd=tmp_path):
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, timeout=600)
        assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")

    return run


def wheel(folder, run):
    run(*UV, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    return built


def git_url(folder, run):
    """A repository of the working tree, so that uncommitted changes are tested too."""
    folder.mkdir()
    for name in SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__py*"))
        else:
            shutil.copy(ROOT / name, folder)
    settings = ["user.name=Test", "user.email=test@example.invalid", "commit.gpgsign=false"]
    git = ["git", *(word for setting in settings for word in ("-c", setting))]
    run(*git, "init", cwd=folder)
    run(*git, "add", ".", cwd=folder)
    run(*git, "commit", "-m", "The working tree", cwd=folder)
    return f"git+{folder.as_uri()}"


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


@pytest.mark.parametrize("source", [wheel, git_url])
def test_lesson_07_runs_in_a_new_environment(source, tmp_path, run):
    environment, folder = tmp_path / "environment", tmp_path / "课程 资料"
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    requirement = source(tmp_path / "source", run)
    run(*UV, "venv", "--python", sys.executable, environment)
    run(*UV, "pip", "install", "--python", environment, requirement)

    run(programs / "softmax-course", folder, "--no-launch")
    assert sorted(os.listdir(folder)) == sorted(p.name for p in ROOT.glob("notebooks/*.ipynb"))

    notebook = read(folder / LESSON)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []  # or the committed accuracy would pass for a new one
    notebook.cells.append(new_code_cell("import helpers; print(helpers.__file__)"))
    write(notebook, folder / LESSON)
    run(programs / "jupyter-nbconvert", "--execute", "--inplace", LESSON, cwd=folder)

    *cells, origin = [cell for cell in read(folder / LESSON).cells if cell.cell_type == "code"]
    (accuracy,) = re.findall(r"Test accuracy ([\d.]+)%", "".join(map(printed, cells)))
    assert 81 <= float(accuracy) <= 85
    assert Path(printed(origin).strip()).resolve().is_relative_to(environment.resolve())
