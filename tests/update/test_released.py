"""Notebooks that release c9594fa wrote, and a learner then edited, come up to today's lessons."""

import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from helpers.exercises import check, scoreboard
from softmax_course import cli
from softmax_course.checker import checking, course, progress
from softmax_course.notebooks import cells as _cells
from softmax_course.notebooks import stamp as _stamp
from tests.running import run
from tests.update.course import code, editing, files, ran, text, valid
from tools.lessons import ROOT, snippets, tagged

with zipfile.ZipFile(ROOT / "tests/released/c9594fa/lessons.zip") as archive:
    SAVED = {name: archive.read(name) for name in archive.namelist()}
FIFTH = Path("05_gradient_descent.ipynb")


def with_tag(cells, tag):
    return tagged(SimpleNamespace(cells=cells), tag)


def by_name(cells):
    return {_cells.checked(cell)[-1]: cell for cell in with_tag(cells, "exercise")}


def work_through(path, handout=False):
    """Write the released lesson, answer it, and return {exercise: answer}."""
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(SAVED[path.as_posix()])
    with editing(path) as cells:
        solutions = with_tag(cells, "solution")
        for blank, solution in zip(with_tag(cells, "exercise"), solutions, strict=True):
            answer = snippets(solution.source)[0] + blank.source.splitlines()[-1]
            ran(blank, "✓ Correct.").source = f"# my answer {blank.id}\n{answer}"
        cells.after(solutions[0].id, text("note", "My note."), code("mine", "np.ones(2)"))
        cells[:] = [cell for cell in cells if not (handout and cell in solutions)]
    return {name: cell.source for name, cell in by_name(cells).items()}


def marks(lesson):
    return "".join(line.split(" | ")[1][0] for line in repr(scoreboard(lesson)).splitlines()[1:])


def test_the_shipped_record_is_that_of_the_release():
    for name, content in SAVED.items():
        stamp = _stamp.Stamp.of(_cells.parse(content)["cells"], name, True)
        assert _stamp.released(name) == replace(stamp, release="1.0.0", outputs="")


@pytest.mark.parametrize(("edition", "handout"), [("en", False), ("zh", True)])
def test_every_lesson_is_todays_with_the_learners_work(edition, handout, capsys):
    names = [Path(name) for name in SAVED if name.startswith("zh/") == (edition == "zh")]
    answers = {name: work_through(name, handout) for name in names}
    old = files(Path())
    options = ["--no-launch", "--lang", edition]
    cli.main(["fresh", *options, *["--no-solutions"] * handout])
    cli.main([".", *options, *["--no-solutions"] * handout])
    assert capsys.readouterr().out.count("(a newer version exists)") == len(names)
    cli.main([".", *options, "--update"])

    replaced = set(course.retired())
    assert replaced & {name for lesson in answers.values() for name in lesson}
    for name in names:
        assert name.with_name(f"before-update-1_{name.name}").read_bytes() == old[name.as_posix()]
        cells, expected = valid(name), valid("fresh" / name)
        for exercise, answer in answers[name].items():
            if exercise in replaced:
                note = cells.holding(answer)
                assert note.cell_type == "markdown" and cells.place(note.id) >= len(expected)
            else:
                by_name(expected)[exercise].source = answer
        assert (cells.take("note").source, cells.take("mine").source) == ("My note.", "np.ones(2)")
        notes = len(replaced & answers[name].keys())
        ours = [cell for cell in cells[: len(cells) - notes] if cell.id in expected.ids()]
        assert [cell.source for cell in ours] == expected.sources()
        assert len(cells) == len(expected) + notes


def test_an_updated_lesson_runs_and_the_scoreboard_stays_true():
    answers = work_through(FIFTH)
    with editing(FIFTH) as cells:
        ran(by_name(cells)["repeated_batch"], "✗ Not yet right.").source += "  # an old verdict"
        cells.after("mine", code("uses", "my_update(1.0, 2.0, 0.25)"))
    os.utime(FIFTH, (1e9, 1e9))
    exec(answers["repeated_batch"], {"check": check})  # right, and not saved
    checking._latest.clear()
    assert marks(5) == "✓" * len(answers)
    cli.main([".", "--no-launch", "--update"])

    cells = valid(FIFTH)
    carried = [name in answers for name in by_name(cells)]
    assert marks(5) == "".join("○✓"[kept] for kept in carried) and len(set(carried)) == 2
    Path(f"before-update-1_{FIFTH}").touch()
    assert progress.lesson_file(5) == FIFTH
    lesson = run(SimpleNamespace(cells=cells))
    for widget in lesson.live:
        widget.close()
    verdicts = [lesson.shown[cell.id].status for cell in by_name(cells).values()]
    assert verdicts == ["correct" if kept else "not attempted" for kept in carried]
    assert lesson.shown["uses"] == 0.5


def test_the_other_editions_lesson_is_not_taken_for_an_edited_one(capsys):
    FIFTH.write_bytes(SAVED[f"zh/{FIFTH}"])
    cli.main([".", "--no-launch", "--update"])
    assert f"{FIFTH} (it is not a copy" in capsys.readouterr().out


# Stops just before the Nth rename, with a draft on the disk, and waits there to be killed.
PAUSING = """
import sys
from pathlib import Path
from softmax_course import cli

renames = 0
def pause(event, arguments):
    global renames
    if event == "os.rename" and str(arguments[0]).endswith(".part"):
        renames += 1
        if renames == int(sys.argv[3]):
            print(file=sys.stderr, flush=True)
            sys.stdin.read()

sys.addaudithook(pause)
cli.NOTEBOOKS = Path(sys.argv[1])
cli.main([sys.argv[2], "--no-launch", "--update"])
"""


@pytest.mark.parametrize("rename", [1, 2, 3, 4], ids=["backup", "progress", "lesson", "next"])
def test_a_kill_loses_nothing_and_the_next_run_finishes(rename, tmp_path, monkeypatch):
    release, killed, whole = (tmp_path / name for name in ("release", "killed", "whole"))
    names = [Path("03_softmax.ipynb"), FIFTH]
    for folder in (release, killed, whole):
        folder.mkdir()
    for name in names:
        work_through(name)
        shutil.copy(ROOT / "notebooks" / name, release)
        shutil.copy(name, killed)
        shutil.copy(name, whole)
    monkeypatch.setattr(cli, "NOTEBOOKS", release)
    cli.main([str(whole), "--no-launch", "--update"])

    command = [sys.executable, "-c", PAUSING, release, killed, str(rename)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
        assert process.stderr.readline().strip() == b""
        process.kill()
    assert process.returncode == (1 if os.name == "nt" else -signal.SIGKILL)
    assert any(name.endswith(".part") for name in files(killed))
    for name in names:
        assert name.read_bytes() in files(killed).values()
        assert json.loads((killed / name).read_bytes())
        assert progress.states(name).items() <= progress.states(killed / name).items()
    cli.main([str(killed), "--no-launch", "--update"])
    assert files(killed) == files(whole)
