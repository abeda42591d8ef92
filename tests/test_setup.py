"""What is declared is what is used, in both ways to install."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tools.lessons import ALL, ROOT, read

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
LEARNER = PROJECT["project"]["dependencies"]
GROUPS = PROJECT["dependency-groups"]
DEVELOPER = LEARNER + [line for line in GROUPS["dev"] + GROUPS["site"] if isinstance(line, str)]
OURS = {"benchmarks", "exercises", "helpers", "softmax_course", "tests", "tools"}
ONLY_ON_SOME_SYSTEMS = {"fcntl", "grp", "msvcrt", "pty", "pwd", "resource", "termios", "winreg"}


def name(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def imported(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def sources(folder):
    if folder == "notebooks":
        cells = [cell for path in ALL for cell in read(path).cells]
        return [cell.source for cell in cells if cell.cell_type == "code"]
    return [path.read_text(encoding="utf-8") for path in (ROOT / folder).rglob("*.py")]


@pytest.mark.parametrize(
    ("folder", "requirements"),
    [
        *((folder, LEARNER) for folder in ("helpers", "exercises", "softmax_course", "notebooks")),
        ("tests", DEVELOPER),
        ("tools", DEVELOPER + PROJECT["build-system"]["requires"]),
        ("benchmarks", DEVELOPER + PROJECT["dependency-groups"]["benchmark"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_import_is_declared_and_exists_on_every_system(folder, requirements):
    providers = {"sklearn": ["scikit-learn"]} | packages_distributions()
    modules = {module for source in sources(folder) for module in imported(source)}
    assert not modules & ONLY_ON_SOME_SYSTEMS
    for module in modules - OURS - sys.stdlib_module_names:
        assert set(map(name, providers.get(module, [module]))) & set(map(name, requirements)), (
            module
        )


@pytest.mark.parametrize(
    ("folder", "may_import"),
    [
        ("notebooks", {"helpers"}),
        ("exercises", {"helpers"}),
        ("helpers", {"helpers", "softmax_course"}),
        ("softmax_course", {"softmax_course"}),
    ],
)
def test_imports_run_one_way(folder, may_import):
    modules = {module for source in sources(folder) for module in imported(source)}
    assert modules & OURS == may_import


def test_conda_and_binder_get_what_a_learner_needs_and_no_more():
    text = (ROOT / "environment.yml").read_text(encoding="ascii")
    python, *listed = re.findall(r"^  - (\S+[=>]\S+)", text, re.MULTILINE)
    assert re.fullmatch(r"python=3\.\d+", python)  # Binder takes any other form for no version
    listed = {line.replace("-base", "").replace("_", "-") for line in listed}
    assert listed == {line for line in LEARNER if not name(line).startswith("jupyterlab-")}


@pytest.mark.parametrize("page", ["README.md", "README.zh-CN.md"])
def test_the_readme_gives_a_learner_no_developer_tools(page):
    commands = re.findall(r"uv run (.*?)softmax-course", (ROOT / page).read_text(encoding="utf-8"))
    assert set(commands) == {"--no-dev "}


def test_the_core_imports_no_drawing_library_and_the_charts_change_no_setting():
    program = """
import sys
import helpers.datasets, helpers.exercises, helpers.model, helpers.training
helpers.exercises.check("broadcasting", "a")
assert not {"matplotlib", "ipywidgets", "pandas"} & set(sys.modules)

import matplotlib
matplotlib.rcParams["font.size"] = 21
before = matplotlib.rcParams.copy()
from helpers import plots, widgets
plots.encodings(title="Mine").png
widgets.SoftmaxExplorer(helpers.model.softmax).controls["dog"].value = 3
changed = [k for k in before if k != "backend" and before[k] != matplotlib.rcParams[k]]
assert changed == [], changed
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
