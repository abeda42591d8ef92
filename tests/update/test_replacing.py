"""Replacing a reader's file loses nothing: not to a save, a full disk or a kill."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from softmax_course import cli
from softmax_course.checker import progress
from tests.update.course import ANSWER, NAME, files, ran, valid
from tools.lessons import ROOT

BACKUP = f"before-update-1_{NAME}"


def test_no_backup_is_overwritten_and_a_private_file_stays_private(course):
    (course.folder / BACKUP).write_bytes(b"mine")
    with course.student() as cells:
        cells["a1"].source = ANSWER
    course.copy.chmod(0o600)
    mode, versions = course.copy.stat().st_mode, [b"mine"]
    for _ in range(2):
        versions.append(course.copy.read_bytes())
        course.reword()
        course.update()
    backups = [course.folder / f"before-update-{n}_{NAME}" for n in (1, 2, 3)]
    assert [path.read_bytes() for path in backups] == versions
    assert course.copy.stat().st_mode == backups[2].stat().st_mode == mode
    assert backups[2].name in course.said


def test_a_save_from_an_open_tab_only_calls_for_another_update(course):
    in_the_tab = course.copy.read_bytes()
    course.reword()
    course.update()
    assert "Reload Notebook from Disk" in course.said
    course.copy.write_bytes(in_the_tab)
    with course.student() as cells:
        cells["a1"].source = ANSWER
    assert course.update()["a1"].source == ANSWER


def test_a_full_disk_loses_nothing_and_is_an_error(course, monkeypatch, capsys):
    def full(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left")

    course.reword()
    before = files(course.folder)
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(SystemExit, match="not finished"):
        course.command("--update")
    assert "writing it failed: No space left" in capsys.readouterr().out
    assert files(course.folder) == before


def refuse(*paths):
    raise OSError(errno.EPERM, "Not permitted")


@pytest.fixture(params=["hard links", "no hard links"])
def any_disk(request, monkeypatch):
    if request.param == "no hard links":
        monkeypatch.setattr(os, "link", refuse)


def test_a_save_during_the_update_is_not_overwritten(course, monkeypatch):
    def save_too(descriptor):
        with course.student() as cells:
            cells["a1"].source = ANSWER

    course.reword()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", save_too)
        assert f"kept   {NAME}" in course.command("--update")
    assert course.update()["a1"].source == ANSWER


def test_a_save_at_the_last_moment_is_in_the_backup(course, any_disk, monkeypatch):
    saved = course.copy.read_bytes().replace(b"return ...", b"return 42")
    link = os.link

    def save_first(copy, backup):
        copy.write_bytes(saved)
        link(copy, backup)

    course.reword()
    monkeypatch.setattr(os, "link", save_first)
    assert "only the old file has that save" in course.command("--update")
    assert (course.folder / BACKUP).read_bytes() == saved
    assert "Really." in valid(course.copy)["title"].source


def test_the_backup_is_the_very_file(course, any_disk):
    with course.student() as cells:
        cells["a1"].source = ANSWER
    before = course.copy.stat()
    course.reword()
    course.update()
    assert os.path.samestat((course.folder / BACKUP).stat(), before)


def test_a_file_that_cannot_be_replaced_stays_as_it_was(course, any_disk, monkeypatch):
    course.reword()
    before = files(course.folder)
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(SystemExit, match="not finished"):
        course.command("--update")
    assert files(course.folder) == before


# Ends at once, with no clean-up, just before the Nth change of a name.
KILLED = """
import os, sys
from pathlib import Path
from softmax_course import cli

left = int(sys.argv[3])
def end(event, arguments):
    global left
    if event in ("os.rename", "os.link") and str(arguments[1]).startswith(sys.argv[2]):
        left -= 1
        if not left:
            os._exit(9)

sys.addaudithook(end)
cli.NOTEBOOKS = Path(sys.argv[1])
cli.main([sys.argv[2], "--no-launch", "--update"])
"""


@pytest.mark.parametrize("step", [1, 2, 3], ids=["progress", "backup", "lesson"])
def test_a_kill_loses_nothing_and_the_next_run_finishes(course, step, tmp_path):
    with course.student() as cells:
        ran(cells["a1"], "✓ Correct.").source = ANSWER
    course.reword()
    killed = shutil.copytree(course.folder, tmp_path / "killed")
    command = [sys.executable, "-c", KILLED, course.release, killed, str(step)]
    assert subprocess.run(command, cwd=ROOT).returncode == 9
    assert any(name.endswith(".part") for name in files(killed))
    assert (killed / NAME).read_bytes() == course.copy.read_bytes()
    assert progress.states(killed / NAME)["softmax"] == "correct"
    course.update()
    cli.main([str(killed), "--no-launch", "--update"])
    assert files(killed) == files(course.folder)
