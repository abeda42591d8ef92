"""Which copies the command updates, what it says of them, and which it leaves alone."""

import json
import os
import shutil

import pytest
from jupyterlab.labapp import LabApp

from softmax_course import cli
from softmax_course.notebooks import stamp as _stamp
from tests.update.course import ANSWER, NAME, PICTURE, code, files, ran, text, valid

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
    "slide's text": lambda cells: cells["prose"].metadata.update(slide="Subtract the largest"),
    "slide's heading": lambda cells: cells["prose"].metadata.update(slideshow={"title": "Why"}),
    "picture": lambda cells: cells["prose"].update(attachments=PICTURE),
}


def run_and_save(cells):
    cells.metadata.language_info.version = "3.12.1"
    ran(cells["last"], "another output").metadata.update(scrolled=True, trusted=True)
    cells["title"].metadata.update(editable=True, tags=[])
    cells.append(code("left-by-shift-enter", ""))


@pytest.mark.parametrize("edit", EDITS)
def test_a_teachers_edit_is_news_and_a_students_is_not(course, edit):
    with course.student() as cells:
        run_and_save(cells)
        EDITS[edit](cells)
    before = files(course.folder)
    assert course.command("--update").splitlines()[1:] == [f"  kept   {NAME}"]
    with course.teacher() as cells:
        EDITS[edit](cells)
    assert (
        f"{NAME} (the installed version differs)" in course.command() and "--update" in course.said
    )
    assert files(course.folder) == before
    course.update()  # which finds a backup, since each of these edits is work


def test_only_a_later_release_is_called_newer(course):
    restamp(release="1.10.0")(course.copy)
    assert course.command().splitlines()[1:] == [f"  kept   {NAME}"]
    course.reword()
    assert f"{NAME} (a newer version exists)" in course.command()


def test_a_lesson_that_was_only_run_needs_no_backup(course):
    with course.student() as cells:
        run_and_save(cells)
        cells.metadata.update(mine=1, widgets={"state": {}})
    course.reword()
    course.update(only_ran=True)
    assert list(course.folder.glob("*.ipynb")) == [course.copy] and "old file" not in course.said
    metadata = json.loads(course.copy.read_bytes())["metadata"]
    assert metadata["mine"] == 1 and "widgets" not in metadata
    assert metadata["language_info"]["version"] == "3.12.1"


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
    assert "differs" not in course.command()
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


def test_each_edition_in_the_folder_is_updated_in_its_language(course, monkeypatch):
    catalogues = {"zh": {"From an update.": "更新说明"}, "en": {}}
    monkeypatch.setattr("softmax_course.notebooks.update.notes.catalogue", catalogues.get)
    chinese = f"zh/{NAME}"
    course.command("--lang=zh")
    for name in (NAME, chinese):
        with course.student(name) as cells:
            cells.edit("scores", "0.1", "0.5  # 我的")
        with course.teacher(name) as cells:
            cells.edit("scores", "0.1", "0.2")
    assert "更新说明" in course.update(name=chinese).holding("# 我的").source
    assert "From an update." in valid(course.copy).holding("# 我的").source


def test_an_update_adds_no_edition_unless_it_is_named(course):
    course.command("--update")
    assert not (course.folder / "zh").exists()
    course.copy.unlink()
    course.command("--update", "--lang=zh")
    course.command("--update")
    assert list(files(course.folder)) == [f"zh/{NAME}"]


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
        (lambda path: path.chmod(0o444), "the installed version differs, but it is read-only"),
        (link, "the installed version differs, but it is a link"),
        (restamp(version=3), "it comes from a later release"),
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
    assert changed == {"04_next.ipynb"}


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
    assert "answers carried over: 1\n" in course.said and "own carried over: 2\n" in course.said
    assert "edited" not in course.said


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
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")  # a launch sets it
    cli.main([str(course.folder), "--update"])
    assert launches[0][0] == str(course.copy) and "Really." in course.copy.read_text("utf-8")
