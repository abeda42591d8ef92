"""The copies for Colab, run from their first cell by a kernel at Colab's versions."""

import csv
import json
import subprocess
import sys
from tempfile import TemporaryDirectory

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook, to_notebook

from benchmarks.marking import solved
from softmax_course import cli
from softmax_course.checker.course import lessons as declared
from softmax_course.marking import cli as marking
from softmax_course.notebooks import copies
from tests.test_install import UV
from tests.test_photos import encode, shirt
from tools import lessons

pytestmark = pytest.mark.full


class Colab:
    """A machine with no course, whose kernels start in an empty folder."""

    def __init__(self, python, scratch):
        self.python, self.scratch = python, scratch
        (kernel := scratch / "kernels" / "colab").mkdir(parents=True)
        argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        (kernel / "kernel.json").write_text(json.dumps({"argv": argv, "display_name": "Colab"}))
        (scratch / "content").mkdir()

    def packages(self):
        listed = subprocess.check_output([*UV, "pip", "list", "--format=json", "-p", self.python])
        return {(package["name"], package["version"]) for package in json.loads(listed)}

    def copy(self, name, source, *options):
        folder = self.scratch / f"copies {source.stem} {' '.join(options)}".strip()
        if not folder.exists():
            cli.main([str(folder), "--colab", str(source), *options])
        path = lessons.named(name)
        path = lessons.chinese(path) if "--lang=zh" in options else path
        return lessons.read(folder / path.relative_to(lessons.NOTEBOOKS))

    def run(self, notebook):
        """What each cell showed, as text."""
        with pytest.MonkeyPatch.context() as patch, TemporaryDirectory() as short:
            patch.setenv("JUPYTER_PATH", str(self.scratch))
            patch.setenv("IPYTHONDIR", str(self.scratch / "ipython"))
            patch.delenv("PYTHONPATH", raising=False)
            client = NotebookClient(
                notebook,
                config=lessons.sockets(short),
                kernel_name="colab",
                store_widget_state=False,
            )
            client.execute(cwd=self.scratch / "content")
        return [
            "".join(map(_text, cell.outputs)) for cell in notebook.cells if cell.cell_type == "code"
        ]


def _text(output):
    assert output.get("name") != "stderr", output.text
    return output.get("text") or output.get("evalue") or output.data.get("text/plain", "")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel") / "课程 $HOME & it's"
    build = [*UV, "build", "-q", "--wheel", "--python", sys.executable]
    subprocess.run([*build, "--out-dir", folder, lessons.ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def colab(like_colab, tmp_path_factory):
    return Colab(like_colab(), tmp_path_factory.mktemp("colab"))


def test_the_first_cell_adds_the_course_and_changes_no_package(like_colab, wheel, tmp_path):
    colab, missing = Colab(like_colab(), tmp_path), tmp_path / "missing-1-py3-none-any.whl"
    before = colab.packages()
    wrong, right = (colab.copy("09", source).cells[2].source for source in (missing, wheel))
    use = f"""
from helpers.exercises import check
from helpers.language import set_language
from helpers.photos import to_fashion
set_language("zh")
print(to_fashion({encode(shirt(), "HEIF")!r}).shape, check("broadcasting", "b"))
"""
    cells = [new_code_cell(text) for text in ("import PIL.Image", wrong, right, use, wrong)]
    cells[1].metadata.tags = ["raises-exception"]
    _, failure, installing, used, again = colab.run(new_notebook(cells=cells))

    assert "No such file" in failure and f"could not be installed from {missing}" in failure
    assert installing == again == "" and used.startswith("(28, 28) ✓ 正确")
    after = colab.packages()
    assert before <= after
    assert {name for name, _ in after - before} == {"babel", "pillow-heif", "softmax-course"}


@pytest.mark.parametrize("name", [*map(lessons.short_name, lessons.ALL)])
def test_every_notebook_runs_and_scores_its_solutions(colab, wheel, name):
    shown = "\n".join(colab.run(solved(colab.copy(name, wheel, "--teacher"))))
    exercises = declared().get(lessons.unit(lessons.named(name)), [])
    assert shown.count("✓ Correct") == shown.count("| ✓ done") == len(exercises)


@pytest.mark.parametrize("name", ["03", "12"])
def test_a_chinese_handout_runs(colab, wheel, name):
    shown = "\n".join(colab.run(colab.copy(name, wheel, "--lang=zh", "--no-solutions")))
    assert shown.count("| ○ 待做") == len(declared()[int(name)])


def test_the_checker_explains_a_wrong_answer_as_it_does_here(colab, wheel):
    answers = [
        "def mine(logits):\n    return np.exp(logits) / np.exp(logits).sum(-1, keepdims=True)",
        "def mine(logits):\n    print(logits)\n    return logit",
        "def mine(logits):\n    e = np.exp(logits - logits.max(-1, keepdims=True))\n"
        "    return e * e.sum(-1, keepdims=True)",
        "def mine(logits):\n    while True: pass",
        "def mine(logits):\n    return input()",
    ]
    cells = [colab.copy("03", wheel, "--teacher").cells[2]]
    cells += [new_code_cell("import numpy as np\nfrom helpers.exercises import check")]
    cells += [new_code_cell(f'{answer}\ncheck("softmax", mine)') for answer in answers]
    notebook = new_notebook(cells=cells)
    there = colab.run(notebook)
    lessons.execute(notebook)
    assert there == ["".join(map(_text, cell.outputs)) for cell in notebook.cells]
    assert all(text.startswith("✗") for text in there[2:])


@pytest.mark.parametrize(("name", "language"), [("hw1", "en"), ("03", "zh")])
def test_such_a_copy_is_marked_like_any_other(name, language, tmp_path):
    path = lessons.named(name) if language == "en" else lessons.chinese(lessons.named(name))
    (folder := tmp_path / "class").mkdir()
    for kind, source in [("plain", ""), ("colab", "a-source")]:
        copy = to_notebook(copies.fresh(path, True, source)[0])
        lessons.write(copy, folder / f"blank-{kind}.ipynb")
        lessons.write(solved(copy), folder / f"solved-{kind}.ipynb")
    marking.main([str(folder), "--assignment", name, "--out", str(tmp_path / "out")])
    with (tmp_path / "out" / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row.pop("student"): row for row in csv.DictReader(file)}
    assert rows["blank-colab"] == rows["blank-plain"]
    assert rows["solved-colab"] == rows["solved-plain"]
    assert float(rows["solved-colab"]["total"]) == len(declared()[lessons.unit(path)])
