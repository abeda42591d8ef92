"""Progress outlives the kernel, and the scoreboard agrees with the reader's own notebook."""

import json
import os
import time
from pathlib import Path

import nbformat
import pytest
from jupyterlab.labapp import LabApp

from helpers.exercises import Question, check, scoreboard
from softmax_course import cli
from softmax_course.checker import checking
from tools import lessons

LESSON = Path("03_softmax.ipynb")
STORE = Path(".softmax-progress/03_softmax.json")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    cli.main([str(tmp_path), "--no-launch"])
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.setattr("softmax_course.checker.checking._latest", {})
    later()


def later():
    """Let a minute pass, by making every file older."""
    for path in Path().rglob("*.*"):
        os.utime(path, (time.time(), path.stat().st_mtime - 60))


def restart():
    checking._latest.clear()
    later()


def marks(lesson):
    return "".join(line.split(" | ")[1][0] for line in repr(scoreboard(lesson)).splitlines()[1:])


def save(path, **verdicts):
    """As JupyterLab would, with these outputs under these exercises. None clears one."""
    notebook = lessons.read(path)
    notebook.metadata.language_info.version = "3.12.0"
    for cell in lessons.tagged(notebook, "exercise"):
        for name, text in verdicts.items():
            if f'check("{name}"' in cell.source:
                shown = nbformat.v4.new_output("execute_result", {"text/plain": text or ""})
                cell.outputs = [shown] if text else []
    lessons.write(notebook, path)


def opened(monkeypatch):
    launches = []
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)
    cli.main(["."])
    return Path(launches[0][0]).name


def test_checks_outlive_a_restart_with_no_save():
    check("divide_by_sum", "c")
    check("large_logits", "a")
    restart()
    assert marks(3) == "✓○✗○○○"
    assert "03 | 1 / 6 | ✓ ○ ✗ ○ ○ ○" in repr(scoreboard()).splitlines()
    stored = json.loads(STORE.read_bytes())
    assert (stored["version"], stored["states"]["large_logits"]) == (1, "wrong")


def test_the_first_format_is_read():
    STORE.parent.mkdir()
    STORE.write_text('{"version": 1, "states": {"softmax": "correct", "logits_for": "wrong"}}')
    assert marks(3) == "○○○✓✗○"


def test_running_the_blanks_stores_nothing():
    check("softmax", ...)
    assert not STORE.parent.exists()


def test_a_saved_verdict_counts_and_clearing_it_loses_nothing():
    save(LESSON, softmax="✓ Correct.")
    assert marks(3) == "○○○✓○○"
    later()
    check("divide_by_sum", "c")
    restart()
    save(LESSON, softmax=None, divide_by_sum=None)
    assert marks(3) == "✓○○✓○○"


def test_a_fresh_copy_starts_afresh():
    check("divide_by_sum", "c")
    restart()
    LESSON.rename("old.ipynb")
    cli.main([".", "--no-launch"])
    assert marks(3) == "○○○○○○"
    later()
    check("large_logits", "c")
    restart()
    assert marks(3) == "○○✓○○○"


def test_two_copies_of_a_lesson_keep_their_own_progress(monkeypatch):
    Path("mine.ipynb").write_bytes(LESSON.read_bytes())
    monkeypatch.setenv("JPY_SESSION_NAME", "some/folder/mine.ipynb")
    check("divide_by_sum", "c")
    restart()
    assert marks(3) == "✓○○○○○"
    monkeypatch.setenv("JPY_SESSION_NAME", str(LESSON.absolute()))
    assert marks(3) == "○○○○○○"


def test_a_teachers_exercise_is_remembered_apart_from_ours(monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", LESSON.name)
    own = Question("divide_by_sum", "Mine", "a", "Yes.")
    check(own, "a")
    restart()
    assert (marks([own]), marks(3)) == ("✓", "○○○○○○")


def test_a_problem_set_has_its_own_progress_and_is_no_lesson(monkeypatch):
    before = repr(scoreboard()), repr(scoreboard(1))
    monkeypatch.chdir("homework")
    monkeypatch.setenv("JPY_SESSION_NAME", "homework/hw1.ipynb")
    check("middle_class", [0.8, 3.6, -2.5])
    check("loss_range", [0, 1])
    restart()
    assert (marks("hw1"), marks("hw2")) == ("✓○○○✗○○", "○○○○○○○")

    monkeypatch.chdir("..")
    monkeypatch.setenv("JPY_SESSION_NAME", "00_start_here.ipynb")
    assert marks("hw1") == "✓○○○✗○○"
    assert (repr(scoreboard()), repr(scoreboard(1))) == before
    assert [line[:2] for line in before[0].splitlines()[1:]] == [f"{n:02}" for n in range(13)]


@pytest.mark.parametrize("unknown", ["hw9", "3", 99, {}, range(2)])
def test_the_scoreboard_names_what_it_can_show(unknown):
    with pytest.raises(ValueError, match="no lesson .* 12, 'hw1', 'hw2', 'hw3'"):
        scoreboard(unknown)


def test_a_lesson_of_the_first_release_runs_and_keeps_its_progress():
    old = Path("05_gradient_descent.ipynb")
    cells = [
        nbformat.v4.new_code_cell(f'check("{name}", mine)') for name in ("update", "gradients")
    ]
    cells[1].outputs = [nbformat.v4.new_output("execute_result", {"text/plain": "✓ Correct."})]
    lessons.write(nbformat.v4.new_notebook(cells=cells), old)
    later()
    STORE.parent.mkdir()
    store = STORE.with_stem(old.stem)
    store.write_text('{"version": 1, "states": {"update": "correct"}}')

    said = check("update", abs)
    assert all(
        "Retired" in s and "softmax-course --update" in s for s in (repr(said), said._repr_html_())
    )
    assert marks(5) == "✓"
    check("gradients", abs)
    assert json.loads(store.read_bytes())["states"] == {"update": "correct", "gradients": "wrong"}


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b'{"version": 1, "sta',
        b"\xff\xfe\0",
        b"[]",
        b'{"version": 1, "states": {"softmax": []}}',
    ],
)
def test_a_damaged_store_or_notebook_costs_only_the_memory(damage, monkeypatch):
    STORE.parent.mkdir()
    for path in (STORE, LESSON):
        path.write_bytes(damage)
    assert marks(3) == "○○○○○○" and opened(monkeypatch).startswith("00")
    assert check("divide_by_sum", "c").status == "correct"
    restart()
    assert marks(3) == "✓○○○○○"


def test_a_store_that_cannot_be_written_costs_only_the_memory():
    STORE.parent.write_text("a file is in the way")
    assert check("divide_by_sum", "c").status == "correct"
    assert marks(3) == "✓○○○○○"


def test_a_later_format_is_left_as_it_is():
    STORE.parent.mkdir()
    STORE.write_text('{"version": 2, "done": ["softmax"]}')
    check("divide_by_sum", "c")
    assert STORE.read_text() == '{"version": 2, "done": ["softmax"]}'


def test_the_command_opens_where_the_reader_left_off(monkeypatch):
    assert opened(monkeypatch) == "00_start_here.ipynb"
    check("repeated_batch", "b")
    assert opened(monkeypatch) == "05_gradient_descent.ipynb"
    later()
    save(LESSON)
    assert opened(monkeypatch) == LESSON.name
