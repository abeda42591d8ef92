"""`softmax-course` adds what is missing, keeps a reader's work, and opens the first lesson."""

import errno
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from jupyter_server.services.config import ConfigManager
from jupyterlab.labapp import LabApp
from nbformat.v4 import new_markdown_cell, new_notebook

from softmax_course import cli
from tools.lessons import ROOT, read, tagged

ENGLISH = sorted(ROOT.glob("notebooks/*.ipynb"))
SETS = sorted(ROOT.glob("notebooks/homework/*.ipynb"))
EDITIONS = ["", pytest.param("zh", marks=pytest.mark.full)]
FIRST, SECOND = "00_start_here.ipynb", "01_encoding_labels.ipynb"


def contents(folder):
    """Every file directly in `folder`, hidden ones too."""
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def cells(folder):
    """The same, without what the command adds to a notebook's metadata."""
    return {name: read(folder / name).cells for name in contents(folder)}


def copy_to(folder, *options):
    cli.main([str(folder), "--no-launch", *options])


def refusal(folder):
    with pytest.raises(SystemExit) as stop:
        copy_to(folder)
    return stop.value.code


def write_lesson(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell(text)]), path)


@pytest.fixture(autouse=True)
def launches(monkeypatch):
    """The arguments of each launch. No test here starts a server."""
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")  # a launch sets it
    return calls


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "课程 资料"


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A stand-in for the shipped lessons, in both languages, that a test can change."""
    source = tmp_path / "release"
    for name in (FIRST, SECOND):
        write_lesson(source / name, "English")
        write_lesson(source / "zh" / name, "中文")
    monkeypatch.setattr(cli, "NOTEBOOKS", source)
    return source


def test_every_lesson_is_copied(folder, launches, capsys):
    copy_to(folder)
    assert sorted(contents(folder)) == [path.name for path in ENGLISH]
    assert capsys.readouterr().out.splitlines() == [
        f"Lessons in {folder}",
        *(f"  added  {path.name}" for path in ENGLISH),
        *(f"  added  homework/{path.name}" for path in SETS),
    ]
    assert not launches


def test_a_second_run_keeps_edits_and_says_so(release, folder, capsys):
    copy_to(folder)
    write_lesson(folder / SECOND, "my answer")
    (folder / "notes.txt").write_bytes(b"mine\r\n")
    before = contents(folder)
    capsys.readouterr()
    copy_to(folder)
    said = capsys.readouterr().out
    assert contents(folder) == before
    assert f"kept   {FIRST}\n" in said
    assert f"kept   {SECOND} (it is not a copy of the course's; rename it" in said
    assert "added" not in said


def test_a_missing_lesson_is_added(release, folder, capsys):
    copy_to(folder)
    (folder / SECOND).unlink()
    capsys.readouterr()
    copy_to(folder)
    assert cells(folder) == cells(release)
    assert capsys.readouterr().out.splitlines()[1:] == [f"  kept   {FIRST}", f"  added  {SECOND}"]


def test_an_upgrade_adds_new_lessons_and_overwrites_none(release, folder, capsys):
    copy_to(folder)
    write_lesson(folder / SECOND, "my answer")
    before = contents(folder)
    for name in (FIRST, SECOND, "02_new.ipynb"):
        write_lesson(release / name, "the next release")
    copy_to(folder)
    said = capsys.readouterr().out
    assert contents(folder) == before | {"02_new.ipynb": (folder / "02_new.ipynb").read_bytes()}
    assert cells(folder)["02_new.ipynb"] == cells(release)["02_new.ipynb"]
    assert (
        f"{FIRST} (the installed version differs)" in said and f"{SECOND} (it is not a copy" in said
    )
    assert "again with --update" in said


@pytest.mark.parametrize(
    ("fault", "ending"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "Disk full"), SystemExit)],
)
def test_an_interrupted_copy_leaves_no_half_notebook(release, folder, monkeypatch, fault, ending):
    write_bytes = Path.write_bytes
    visible = []

    def stop_in_the_second(path, content):
        if not (folder / FIRST).exists():
            return write_bytes(path, content)
        write_bytes(path, content[: len(content) // 2])
        visible.extend(folder.glob("*.ipynb"))  # what a kill, with no clean-up, would leave
        raise fault

    with monkeypatch.context() as patch, pytest.raises(ending):
        patch.setattr(Path, "write_bytes", stop_in_the_second)
        copy_to(folder)
    assert visible == [folder / FIRST]
    assert cells(folder) == {FIRST: cells(release)[FIRST]}
    copy_to(folder)
    assert cells(folder) == cells(release)


def test_an_unwritable_folder_gets_a_clear_error(folder, monkeypatch):
    def deny(path, content):
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    folder.mkdir(mode=0o555)
    if os.access(folder, os.W_OK):  # the mode stops neither root nor Windows
        monkeypatch.setattr(Path, "write_bytes", deny)
    message = refusal(folder)
    assert f"{folder}: Permission denied" in message
    assert "Name a folder that you can write to" in message
    assert not contents(folder)


@pytest.mark.parametrize("below", ["", "lessons"])
def test_a_file_in_place_of_the_folder_gets_a_clear_error(folder, below):
    folder.write_bytes(b"mine")
    message = refusal(folder / below)
    assert f"{folder / below}: a file is in the way" in message
    assert "Name a folder that you can write to" in message
    assert folder.read_bytes() == b"mine"


def test_an_install_without_lessons_gets_a_clear_error(release, folder):
    shutil.rmtree(release)
    assert f"no lessons in {release}. Install the course again" in refusal(folder)
    assert not folder.exists()


@pytest.mark.parametrize(
    "settings",
    [
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        pytest.param({"PYTHONIOENCODING": "ascii"}, marks=pytest.mark.full),
        {"PYTHONIOENCODING": "cp1252"},  # a pipe on Windows
    ],
    ids=["C locale", "ascii", "cp1252"],
)
def test_a_chinese_folder_needs_no_utf8_terminal(folder, settings):
    program = "from softmax_course.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, folder, "--no-launch", "--no-solutions"],
        cwd=ROOT,
        env=os.environ | settings,
        capture_output=True,
        timeout=60,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.count(b"added") == len(list(folder.rglob("*.*"))) == len(ENGLISH + SETS)


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_copy_shows_no_answer_and_is_otherwise_the_lesson(folder, edition):
    copy_to(folder, "--lang", edition or "en")
    for path in ENGLISH:
        lesson, copy = read(path.parent / edition / path.name), read(folder / edition / path.name)
        nbformat.validate(copy)
        for ours, theirs in zip(lesson.cells, copy.cells, strict=True):
            tags = ours.metadata.get("tags", [])
            assert "jupyter" not in ours.metadata  # a git host shows everything
            if "own-version" in tags:
                assert theirs.metadata.pop("jupyter") == {"source_hidden": True}
                assert ours.source.startswith(("def ", "# ")), "the first line stays in view"
            if "reveals" in tags or ours.source.startswith("scoreboard("):
                assert ours.outputs and not theirs.outputs
                ours.update(outputs=[], execution_count=None)
            assert theirs == ours


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_handout_has_hints_and_no_other_fold(folder, edition):
    copy_to(folder, "--no-solutions", "--lang", edition or "en")
    for path in ENGLISH:
        lesson, handout = read(path), read(folder / edition / path.name)
        nbformat.validate(handout)
        answers = tagged(lesson, "solution") + tagged(lesson, "seen")
        assert [c.id for c in handout.cells] == [c.id for c in lesson.cells if c not in answers]
        assert len(tagged(handout, "hints")) == len(tagged(lesson, "exercise"))
        assert tagged(handout, "hints") or path.stem == "project"
        answer_folds = "<summary>(Solution|What you should|解答|你应该看到)"
        assert not any(re.search(answer_folds, cell.source) for cell in handout.cells)


def test_the_command_says_truly_which_lessons_hold_solutions(release, folder, capsys):
    solution = new_markdown_cell("The answer", metadata={"tags": ["solution"]})
    for name in (FIRST, SECOND):
        nbformat.write(new_notebook(cells=[new_markdown_cell("Why?"), solution]), release / name)
    copy_to(folder, "--no-solutions")
    write_lesson(folder / SECOND, "my answer")
    copy_to(folder, "--no-solutions")
    assert "solutions" not in capsys.readouterr().out.replace(str(folder), "")
    (folder / FIRST).unlink()
    copy_to(folder)
    assert capsys.readouterr().out.count("(it is not a copy") == 1
    before = contents(folder)
    copy_to(folder, "--no-solutions")
    assert contents(folder) == before
    assert "still hold their solutions: 00.\n" in capsys.readouterr().out


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("options", [[], ["--update"], ["--teacher"]], ids=str)
def test_a_problem_set_has_solutions_only_for_a_teacher(folder, edition, options):
    copy_to(folder, "--lang", edition or "en", *options)
    assert SETS
    for path in SETS:
        name = Path(edition, "homework", path.name)
        ours, copy = read(ROOT / "notebooks" / name), read(folder / name)
        nbformat.validate(copy)
        solutions = tagged(ours, "solution")
        left_out = [] if "--teacher" in options else solutions
        assert [c.source for c in copy.cells] == [c.source for c in ours.cells if c not in left_out]
        assert solutions


def test_a_file_named_homework_stops_nothing_else(release, folder, capsys):
    write_lesson(release / "homework" / "hw1.ipynb", "A problem")
    folder.mkdir()
    (folder / "homework").write_bytes(b"mine")
    copy_to(folder)
    assert "not added  homework/hw1.ipynb (a file named homework is in" in capsys.readouterr().out
    assert contents(folder).keys() == {FIRST, SECOND, "homework"}


def test_a_damaged_lesson_of_the_course_is_named(release, folder):
    (release / SECOND).write_text("<<<<<<< HEAD")
    assert f"{release / SECOND} is not a notebook" in refusal(folder)


def test_jupyterlab_opens_the_first_lesson(release, folder, launches):
    cli.main([str(folder), "--no-browser", "--port", "8899"])
    (arguments,) = launches
    settings = dict(word.split("=", 1) for word in arguments if "=" in word)
    assert arguments[0] == str(folder / FIRST)
    assert arguments[-3:] == ["--no-browser", "--port", "8899"]
    assert settings["--ServerApp.root_dir"] == str(folder)
    assert settings["--LabApp.default_url"] == f"/lab/tree/{FIRST}"


def test_a_readers_setting_replaces_ours(release, folder, launches):
    cli.main([str(folder), "--LabApp.default_url=/lab"])
    assert [word for word in launches[0] if "default_url" in word] == ["--LabApp.default_url=/lab"]


def test_the_value_of_an_option_is_not_taken_for_the_folder(
    release, tmp_path, monkeypatch, launches
):
    monkeypatch.chdir(tmp_path)
    cli.main(["--port", "8899"])
    assert cells(tmp_path / "softmax-lessons") == cells(release)
    assert launches[0][-2:] == ["--port", "8899"]


@pytest.mark.parametrize(
    "options",
    [
        ["--no-launch", "--no-browser"],
        ["--no-browser", "--no-solutions"],
        ["--port=8899", "--lang=zh"],
        ["--lang", "fr"],
        ["--no-browser", "--update"],
        ["--no-browser", "--teacher"],
        ["--teacher", "--no-solutions"],
        ["--colab", " "],
        ["--colab", "a-source", "--no-browser"],
        ["--no-browser", "--colab=a-source"],
        ["lessons"],
    ],
    ids=" ".join,
)
def test_bad_options_stop_before_anything_is_done(folder, launches, options):
    with pytest.raises(SystemExit) as stop:
        cli.main([str(folder), *options])
    assert stop.value.code == 2
    assert not folder.exists() and not launches


def test_the_chinese_edition_goes_in_its_own_folder(release, folder, launches):
    cli.main([str(folder), "--lang", "zh"])
    assert cells(folder / "zh") == cells(release / "zh")
    assert not contents(folder)
    (arguments,) = launches
    assert arguments[0] == str(folder / "zh" / FIRST)
    assert f"--ServerApp.root_dir={folder}" in arguments
    assert f"--LabApp.default_url=/lab/tree/zh/{FIRST}" in arguments


@pytest.mark.parametrize(("language", "locale"), [("en", "en"), ("zh", "zh_CN")])
def test_the_menus_are_in_the_lessons_language(release, folder, monkeypatch, language, locale):
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "mine")
    cli.main([str(folder), "--lang", language])
    defaults = ConfigManager(config_dir_name="labconfig").get("default_setting_overrides")
    assert defaults["@jupyterlab/translation-extension:plugin"] == {"locale": locale}
    assert defaults["@jupyterlab/apputils-extension:notification"]["fetchNews"] == "false"
    assert os.environ["JUPYTER_CONFIG_PATH"].endswith(os.pathsep + "mine")


@pytest.mark.in_step
def test_the_command_speaks_chinese(release, folder, capsys):
    copy_to(folder, "--lang=zh")
    write_lesson(folder / "zh" / SECOND, "我的")
    write_lesson(release / "zh" / FIRST, "新版")
    copy_to(folder, "--lang=zh")
    copy_to(folder, "--lang=zh", "--update")
    with pytest.raises(SystemExit) as stop:
        copy_to(folder / "zh" / FIRST, "--lang=zh")
    said = (capsys.readouterr().out + stop.value.code).replace(str(folder), "")
    words = re.findall("[A-Za-z]{3,}", said.replace(FIRST, "").replace(SECOND, ""))
    assert set(words) == {"update", "JupyterLab", "Notebook", "softmax", "course", "FOLDER"}
    with pytest.raises(SystemExit):
        copy_to(folder, "--teacher", "--no-solutions", "--lang", "zh")
    assert "只能选一个" in capsys.readouterr().err
