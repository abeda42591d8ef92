"""Copies that earlier releases made come up to today's lessons with nothing lost.

saved/ holds a real copy from each release, without its outputs. Never edit them.
"""

import io
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from softmax_course import cli
from softmax_course.checker import progress
from softmax_course.notebooks import copies
from softmax_course.notebooks.cells import checked, parse, tags
from tests.update.course import code, editing, files, ran, text, valid
from tools.lessons import ROOT

SAVED = {"1.0.0-05.json": "05_gradient_descent.ipynb", "1.1.0-hw1.json": "homework/hw1.ipynb"}
RELEASES = {"1.0.0": ("c9594fa", "helpers.cli"), "1.1.0": ("9d9d908", "softmax_course.cli")}


def answer_everything(path):
    """Returns the lines that were typed, by the id of their cell."""
    with editing(path) as cells:
        answers = [cell for cell in cells if tags(cell) & {"exercise", "written-answer"}]
        for cell in answers:
            if checked(cell):
                ran(cell, "✓ Correct.")
            cell.source += f"\n# my answer {cell.id}"
        cells.after(cells[3].id, text("my-note", "My note."), code("my-code", "'my code'"))
    return {cell.id: cell.source for cell in answers}


def assert_nothing_is_lost(path, answers, fresh):
    cells = valid(path)
    ours = [cell["id"] for cell in fresh["cells"]]
    asked = {name for cell in fresh["cells"] for name in checked(cell)}
    assert [id for id in cells.ids() if id in ours] == ours
    assert cells["my-note"].source == "My note." and cells["my-code"].source == "'my code'"
    assert {name for cell in cells for name in checked(cell)} == asked
    for id, answer in answers.items():
        cell = cells.holding(f"# my answer {id}")
        names = checked(code(id, answer))
        if names and names[-1] not in asked:
            assert answer in cell.source and tags(cell) == {"update-note"}
        elif names:
            assert cell.source == answer and cell.id in ours
            assert progress.states(path)[names[-1]] == "correct"
    others = [cell for cell in cells if cell.id not in ours and "update-note" not in tags(cell)]
    assert len(others) == 2


@pytest.fixture(params=SAVED)
def saved(request, tmp_path, monkeypatch):
    """A saved copy in the folder `mine`, and a course that has only today's version of it."""
    name = SAVED[request.param]
    for folder in ("mine", "course"):
        (tmp_path / folder / "homework").mkdir(parents=True)
    shutil.copy(Path(__file__).parent / "saved" / request.param, Path("mine", name))
    for lesson in SAVED.values():
        shutil.copy(ROOT / "notebooks" / lesson, Path("course", lesson))
        with editing(Path("course", lesson)) as cells:
            cells.append(text("added", "So that it differs from every release's."))
    monkeypatch.setattr(cli, "NOTEBOOKS", tmp_path / "course")
    return name


def test_a_saved_copy_is_updated(saved, capsys):
    path = Path("mine", saved)
    answers = answer_everything(path)
    old = path.read_bytes()
    cli.main(["mine", "--no-launch"])
    assert f"{saved} (a newer version exists)" in capsys.readouterr().out
    cli.main(["mine", "--no-launch", "--update"])
    assert path.with_name(f"before-update-1_{path.name}").read_bytes() == old
    fresh, _ = copies.fresh(Path("course", saved), "homework" not in saved)
    assert_nothing_is_lost(path, answers, fresh)


@pytest.mark.parametrize("handout", [False, True])
def test_a_saved_copy_with_no_work_needs_no_backup(saved, handout):
    path = Path("mine", saved)
    with editing(path) as cells:
        cells[:] = [cell for cell in cells if not (handout and "solution" in tags(cell))]
    had_solutions = copies.has_solutions(path)
    cli.main(["mine", "--no-launch", "--update"])
    assert not list(Path("mine").rglob("before-update-*"))
    assert (
        parse(path.read_bytes())["cells"]
        == copies.fresh(Path("course", saved), had_solutions)[0]["cells"]
    )


def test_another_lesson_under_this_name_is_not_taken_for_an_edited_one(saved, capsys):
    path = Path("mine", "03_softmax.ipynb")
    shutil.copy(ROOT / "notebooks" / path.name, "course")
    shutil.copy(Path("mine", saved), path)
    cli.main(["mine", "--no-launch", "--update"])
    assert f"kept   {path.name} (it is " in capsys.readouterr().out
    assert path.read_bytes() in files(Path(__file__).parent / "saved").values()


def copy_as_released(release, *options):
    """Run that release's own command, from the repository's history."""
    commit, module = RELEASES[release]
    archive = ["git", "archive", "--format=zip", "-0", commit, "--", ".", ":!data"]
    if not shutil.which("git"):
        pytest.skip("needs git")
    if (found := subprocess.run(archive, cwd=ROOT, capture_output=True)).returncode:
        pytest.skip(f"needs the history of the repository, back to {commit}")
    zipfile.ZipFile(io.BytesIO(found.stdout)).extractall("release")
    record = Path(f"release/softmax_course-{release}.dist-info/METADATA")
    record.parent.mkdir()
    record.write_text(f"Name: softmax-course\nVersion: {release}\n")
    command = [sys.executable, "-c", f"from {module} import main; main()", "../mine", *options]
    subprocess.run([*command, "--no-launch"], cwd="release", check=True)


@pytest.mark.full
@pytest.mark.parametrize("handout", [[], ["--no-solutions"]], ids=["whole", "handout"])
@pytest.mark.parametrize("edition", ["en", "zh"])
@pytest.mark.parametrize("release", RELEASES)
def test_every_released_lesson_is_updated(release, edition, handout, monkeypatch):
    copy_as_released(release, "--lang", edition, *handout)
    shutil.copytree("mine", "untouched")
    answers = {path: answer_everything(path) for path in Path("mine").rglob("*.ipynb")}
    assert len(answers) >= 12

    shutil.copytree(ROOT / "notebooks", "course")
    for lesson in Path("course").rglob("*.ipynb"):
        with editing(lesson) as cells:
            cells.append(text("added", "So that it differs from every release's."))
    monkeypatch.setattr(cli, "NOTEBOOKS", Path("course"))
    cli.main(["mine", "--no-launch", "--update"])
    cli.main(["untouched", "--no-launch", "--update"])
    assert not list(Path("untouched").rglob("before-update-*"))
    for path in answers:
        name = path.relative_to("mine")
        fresh, _ = copies.fresh("course" / name, not handout and "homework" not in name.parts)
        assert parse(("untouched" / name).read_bytes())["cells"] == fresh["cells"]
        assert_nothing_is_lost(path, answers[path], fresh)
