"""The command says that a newer lesson exists exactly when one does, and spares what it should."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp

from softmax_course import cli
from softmax_course.notebooks import stamp as _stamp
from tests.update.course import ANSWER, NAME, PICTURE, code, files, ran, text, valid

BACKUP = f"before-update-1_{NAME}"
EDITS = {
    "prose": lambda cells: cells.edit("prose", "largest", "greatest"),
    "code": lambda cells: cells.edit("scores", "0.1", "0.2"),
    "code, refreshed": lambda cells: ran(cells["last"], "3").update(source="3"),
    "answer": lambda cells: cells["a1"].update(source=ANSWER),
    "new cell": lambda cells: cells.after("prose", text("new", "More.")),
    "deleted cell": lambda cells: cells.take("prose"),
    "moved cell": lambda cells: cells.append(cells.take("prose")),
    "tag": lambda cells: cells["last"].metadata.update(tags=["reveals"]),
    "slide": lambda cells: cells["last"].metadata.update(slideshow={"slide_type": "slide"}),
    "picture": lambda cells: cells["prose"].update(attachments=PICTURE),
}


def run_and_save(cells):
    cells.metadata.language_info.version = "3.12.1"
    ran(cells["last"], "another output").metadata.update(scrolled=True, trusted=True)


@pytest.mark.parametrize("edit", EDITS)
def test_a_teachers_edit_is_news_and_a_students_is_not(course, edit):
    with course.student() as cells:
        run_and_save(cells)
        EDITS[edit](cells)
    before = files(course.folder)
    assert course.command("--update").splitlines()[1:] == [f"  kept   {NAME}"]
    with course.teacher() as cells:
        EDITS[edit](cells)
    assert f"{NAME} (a newer version exists)" in course.command() and "--update" in course.said
    assert files(course.folder) == before
    course.update()


def test_a_lesson_that_the_teacher_only_ran_is_not_newer(course):
    with course.teacher() as cells:
        run_and_save(cells)
    assert course.command().splitlines()[1:] == [f"  kept   {NAME}"]


def test_an_untouched_copy_becomes_a_fresh_one(course):
    course.reword()
    course.update()
    updated = course.copy.read_bytes()
    assert "carried" not in course.said and "cleared" not in course.said
    course.copy.unlink()
    course.command()
    assert course.copy.read_bytes() == updated


def test_a_handout_stays_one_and_hears_nothing_of_solutions(course):
    course.copy.unlink()
    course.command("--no-solutions")
    with course.teacher() as cells:
        cells.edit("s1", "first", "best")
    assert "newer" not in course.command()
    course.reword()
    course.publish("04_new.ipynb")
    assert not {"s1", "s3"} & {*course.update().ids(), *valid(course.folder / "04_new.ipynb").ids()}


def test_an_update_with_no_solutions_brings_none(course):
    course.reword()
    assert not {"s1", "s3"} & set(course.update("--no-solutions").ids())


def test_a_problem_set_keeps_its_audience(course):
    name = "homework/hw1.ipynb"
    course.publish(name)
    course.command()
    course.reword(name)
    assert "s1" not in course.update("--teacher", name=name).ids()
    assert f"{name} was here already, with no solutions" in course.said

    shutil.rmtree(course.folder / "homework")
    course.command("--teacher")
    course.reword(name)
    before = files(course.folder)
    assert "teacher's copy, which needs --update --teacher" in course.command("--update")
    assert f"{name} holds its solutions" in course.said and files(course.folder) == before
    assert "s1" in course.update("--teacher", name=name).ids()


def test_the_chinese_edition_is_updated_when_it_is_named(course):
    name = f"zh/{NAME}"
    course.command("--lang=zh")
    with course.student(name) as cells:
        cells.edit("scores", "0.1", "0.5  # 我的")
    with course.teacher(name) as cells:
        cells.edit("scores", "0.1", "0.2")
    assert "have newer versions: add --lang zh" in course.command("--update")
    assert "旧副本" in course.update("--lang=zh", name=name).holding("# 我的").source
    assert (course.folder / "zh" / BACKUP).exists() and not (course.folder / BACKUP).exists()


@pytest.mark.parametrize("stamp", [None, "text", {"version": 1, "cells": 3}])
def test_a_copy_that_lost_its_stamp_is_judged_by_its_cells(course, stamp):
    with course.student() as cells:
        cells.metadata["softmax_course"] = stamp
        cells["a1"].source = ANSWER
    assert course.command().splitlines()[1:] == [f"  kept   {NAME}"]
    with course.teacher() as cells:
        cells.edit("scores", "0.1", "0.2")
    assert "does not record which version" in course.command() and "newer" not in course.said
    cells = course.update()
    assert cells["a1"].source == ANSWER and "0.2" in cells["scores"].source
    assert cells.holding("rate = 0.1").cell_type == "markdown"


def test_the_first_format_of_the_stamp_is_read(course):
    stamp = {"version": 1, "lesson": NAME, "release": "1.1.0", "solutions": True, "content": "0"}
    stamp |= {"outputs": "0", "ran": "", "cells": ["old|||2cf24dba 486ea462"]}
    with course.student() as cells:
        cells[:] = [text("other", "hello\n\nworld"), code("mine", "1")]
        cells.metadata["softmax_course"] = stamp
    cells = course.update()
    assert "mine" in cells.ids() and "hello" not in "".join(cells.sources())


def restamp(**fields):
    def change(path):
        notebook = json.loads(path.read_bytes())
        notebook["metadata"][_stamp.KEY] |= fields
        path.write_text(json.dumps(notebook))

    return change


def link(path):
    path.symlink_to(path.rename(path.with_name("elsewhere.ipynb")))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda path: path.write_bytes(b""), "it is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:900]), "it is damaged"),
        (lambda path: path.write_bytes(b"\xff\xfe\0"), "it is damaged"),
        (lambda path: path.write_bytes(b"[]"), "it is damaged"),
        (lambda path: path.write_bytes(b'{"cells": [{"source": 3}]}'), "it is damaged"),
        (lambda path: path.write_bytes(b"[" * 100_000), "it is damaged"),
        (lambda path: path.write_bytes(b'{"cells": []}'), "it is not a copy"),
        (lambda path: (path.unlink(), path.mkdir()), "it is not a file"),
        (lambda path: path.chmod(0o444), "a newer version exists, but it is read-only"),
        (link, "a newer version exists, but it is a link"),
        (restamp(version=2), "it comes from a later release"),
        (restamp(release="999.0.0"), "it comes from a later release"),
        (restamp(lesson=f"zh/{NAME}"), f"it is a copy of 'zh/{NAME}'"),
    ],
)
def test_a_file_that_cannot_be_updated_is_left_and_stops_nothing(course, spoil, reason):
    course.publish("04_next.ipynb")
    course.command()
    course.reword()
    course.reword("04_next.ipynb")
    spoil(course.copy)
    before, was_link = files(course.folder), course.copy.is_symlink()
    assert f"kept   {NAME} ({reason}" in course.command("--update")
    assert "updated 04_next.ipynb" in course.said and course.copy.is_symlink() == was_link
    changed = {name for name, _ in files(course.folder).items() - before.items()}
    assert changed == {"04_next.ipynb", "before-update-1_04_next.ipynb"}


def test_a_file_as_other_programs_save_it_is_updated(course):
    with course.student() as cells:
        cells["a1"].source = ANSWER
        cells.after("prose", text("odd", "half an emoji: \ud83d", "x"), code("last", "1"))
        cells["odd"].update(id="a b", metadata={"tags": ["x", "x"]})
        for cell in cells:
            cell.update(source=cell.source.replace("\n", " \r\n"), extra=1)
        del cells["title"]["id"]
    course.copy.write_bytes(b"\xef\xbb\xbf" + course.copy.read_bytes())
    course.reword()
    assert course.update().holding("\ud83d")
    assert "carried over: 1 answer, 2 cells of your own\n" in course.said


def test_no_backup_is_overwritten_and_a_private_file_stays_private(course):
    (course.folder / BACKUP).write_bytes(b"mine")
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
    assert "a newer version exists" in course.command()
    assert course.update()["a1"].source == ANSWER


def test_a_save_during_the_update_is_not_overwritten(course, monkeypatch):
    def save_too(descriptor):
        with course.student() as cells:
            cells["a1"].source = ANSWER

    course.reword()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", save_too)
        assert "it was saved during the update" in course.command("--update")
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


def test_the_lesson_that_was_worked_on_last_still_opens(course, monkeypatch):
    course.publish("04_next.ipynb")
    course.command()
    for name, time in [(NAME, 2e6), ("04_next.ipynb", 1e6)]:
        with course.student(name) as cells:
            run_and_save(cells)
        os.utime(course.folder / name, (time, time))
        course.reword(name)
    launches = []
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)
    cli.main([str(course.folder), "--update"])
    assert launches[0][0] == str(course.copy) and (course.folder / BACKUP).exists()
