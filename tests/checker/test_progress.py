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
from softmax_course.checker import checking, course, progress
from tools import lessons

LESSON = Path("03_made_up.ipynb")
STORE = Path(".softmax-progress/03_made_up.json")
UNITS = {3: ["one", "two", "three"], 5: ["four"], "hw1": ["five", "six"]}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A made-up course, in which the right answer is always "a"."""
    made_up = {u: [Question(n, n.title(), "a", "Yes.") for n in UNITS[u]] for u in UNITS}
    monkeypatch.setattr(course, "lessons", lambda: made_up)
    monkeypatch.chdir(tmp_path)
    Path("homework").mkdir()
    save(LESSON, one=None, two=None, three=None)
    save(Path("homework/hw1.ipynb"), five=None, six=None)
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
    """A notebook that checks these exercises, with these outputs under them."""
    cells = [nbformat.v4.new_code_cell(f'check("{name}", answer)') for name in verdicts]
    for cell, text in zip(cells, verdicts.values(), strict=True):
        if text:
            cell.outputs = [nbformat.v4.new_output("execute_result", {"text/plain": text})]
    lessons.write(nbformat.v4.new_notebook(cells=cells), path)


def opened(monkeypatch):
    launches = []
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")  # a launch sets it
    cli.main(["."])
    return Path(launches[0][0]).name


def test_the_scoreboard_shows_the_latest_check():
    for name, answer in [("one", ...), ("two", "a"), ("two", "b"), ("three", "a")]:
        check(name, answer)
    assert repr(scoreboard(3)).splitlines()[1:] == [
        "3.1  One | ○ to do",
        "3.2  Two | ✗ not yet right",
        "3.3  Three | ✓ done",
    ]


def test_checks_outlive_a_restart_with_no_save():
    check("one", "a")
    check("three", "b")
    restart()
    assert marks(3) == "✓○✗"
    assert repr(scoreboard()).splitlines()[1:] == ["03 | 1 / 3 | ✓ ○ ✗", "05 | 0 / 1 | ○"]
    stored = json.loads(STORE.read_bytes())
    assert stored == {"version": 1, "states": {"one": "correct", "three": "wrong"}}


def test_the_first_format_is_read():
    STORE.parent.mkdir()
    STORE.write_text('{"version": 1, "states": {"two": "correct", "three": "wrong"}}')
    assert marks(3) == "○✓✗"


def test_running_the_blanks_stores_nothing():
    check("one", ...)
    assert not STORE.parent.exists()


def test_a_saved_verdict_counts_and_clearing_it_loses_nothing():
    save(LESSON, one=None, two="✓ Correct.", three=None)
    assert marks(3) == "○✓○"
    later()
    check("one", "a")
    restart()
    save(LESSON, one=None, two=None, three=None)
    assert marks(3) == "✓✓○"


def test_of_the_notebook_and_the_store_the_later_is_right():
    check("one", "a")
    restart()
    save(LESSON, one="✗ Not yet right.")
    assert marks(3) == "✗"
    later()
    check("one", "a")
    restart()
    assert marks(3) == "✓"


def test_a_fresh_copy_starts_afresh():
    LESSON.unlink()
    cli.main([".", "--no-launch"])
    later()
    (copy,) = Path().glob("03_*.ipynb")
    first, second, *_ = progress.saved_verdicts(copy)
    progress.record(copy, first, "correct")
    assert progress.states(copy)[first] == "correct"
    later()
    copy.rename("old.ipynb")
    cli.main([".", "--no-launch"])
    assert set(progress.states(copy).values()) == {"not attempted"}
    later()
    progress.record(copy, second, "correct")
    assert [name for name, state in progress.states(copy).items() if state == "correct"] == [second]


def test_two_copies_of_a_lesson_keep_their_own_progress(monkeypatch):
    Path("mine.ipynb").write_bytes(LESSON.read_bytes())
    monkeypatch.setenv("JPY_SESSION_NAME", "some/folder/mine.ipynb")
    check("one", "a")
    restart()
    assert marks(3) == "✓○○"
    monkeypatch.setenv("JPY_SESSION_NAME", str(LESSON.absolute()))
    assert marks(3) == "○○○"


def test_vs_code_may_run_a_notebook_in_another_folder(monkeypatch):
    Path("zh").mkdir()
    save("zh" / LESSON, one=None, two=None, three=None)
    later()
    with monkeypatch.context() as patch:
        patch.setattr("__main__.__vsc_ipynb_file__", str(("zh" / LESSON).absolute()), raising=False)
        check("one", "a")
        restart()
        assert marks(3) == "✓○○"
    assert marks(3) == "○○○"


def test_with_no_notebook_as_in_colab_this_kernels_checks_count(monkeypatch):
    Path("content").mkdir()
    monkeypatch.chdir("content")
    monkeypatch.setenv("JPY_SESSION_NAME", LESSON.name)
    check("two", "a")
    check("six", "b")
    assert (marks(3), marks("hw1")) == ("○✓○", "○✗") and not os.listdir()
    assert repr(scoreboard()).splitlines()[1] == "03 | 1 / 3 | ○ ✓ ○"


def test_a_teachers_exercise_is_remembered_apart_from_ours(monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", LESSON.name)
    own = Question("one", "Mine", "a", "Yes.")
    check(own, "a")
    restart()
    assert (marks([own]), marks(3)) == ("✓", "○○○")


def test_a_problem_set_has_its_own_progress_and_is_no_lesson(monkeypatch):
    before = repr(scoreboard())
    monkeypatch.chdir("homework")
    monkeypatch.setenv("JPY_SESSION_NAME", "homework/hw1.ipynb")
    check("five", "a")
    check("six", "b")
    restart()
    assert repr(scoreboard("hw1")).splitlines()[1:] == ["Five | ✓ done", "Six | ✗ not yet right"]

    monkeypatch.chdir("..")
    monkeypatch.setenv("JPY_SESSION_NAME", LESSON.name)
    assert marks("hw1") == "✓✗" and repr(scoreboard()) == before


@pytest.mark.parametrize("unknown", ["hw9", "3", 99, {}, range(2)])
def test_the_scoreboard_names_what_it_can_show(unknown):
    with pytest.raises(ValueError, match="no lesson .*3, 5, 'hw1'"):
        scoreboard(unknown)


def test_a_lesson_with_a_retired_exercise_runs_and_keeps_its_progress():
    save(LESSON, update="✓ Correct.", two="✓ Correct.")
    later()
    STORE.parent.mkdir()
    STORE.write_text('{"version": 1, "states": {"slope": "wrong"}}')
    check("update", abs)
    check("slope", abs)
    assert repr(scoreboard(3)).splitlines()[1:] == ["3.2  Two | ✓ done"]
    check("two", "b")
    stored = json.loads(STORE.read_bytes())["states"]
    assert stored == {"update": "correct", "slope": "wrong", "two": "wrong"}


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b'{"version": 1, "sta',
        b"\xff\xfe\0",
        b"[]",
        b'{"version": 1, "states": {"one": []}}',
    ],
)
def test_a_damaged_store_or_notebook_costs_only_the_memory(damage):
    STORE.parent.mkdir()
    for path in (STORE, LESSON):
        path.write_bytes(damage)
    assert marks(3) == "○○○"
    assert check("one", "a").status == "correct"
    restart()
    assert marks(3) == "✓○○"


def test_a_store_that_cannot_be_written_costs_only_the_memory():
    STORE.parent.write_text("a file is in the way")
    assert check("one", "a").status == "correct"
    assert marks(3) == "✓○○"


def test_a_later_format_is_left_as_it_is():
    STORE.parent.mkdir()
    STORE.write_text('{"version": 2, "done": ["softmax"]}')
    check("one", "a")
    assert STORE.read_text() == '{"version": 2, "done": ["softmax"]}'


def test_the_command_opens_where_the_reader_left_off(monkeypatch):
    LESSON.unlink()
    assert opened(monkeypatch).startswith("00")
    (third,) = Path().glob("03_*.ipynb")
    original = lessons.read(third)
    third.write_bytes(b"\xff\xfe\0")
    assert opened(monkeypatch).startswith("00")
    later()
    check("four", "a")
    assert opened(monkeypatch).startswith("05")
    later()
    original.metadata.language_info.version = "3.12.0"  # as JupyterLab adds when it saves
    lessons.write(original, third)
    assert opened(monkeypatch) == third.name
