"""What goes wrong in one cell costs that answer only, and nothing is left running or changed."""

import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import count
from unittest.mock import Mock

import psutil
import pytest

from softmax_course.checker import running
from softmax_course.marking import _process, _submission
from tests.marking.handing_in import (
    CHECK_SOFTMAX,
    RIGHT_SOFTMAX,
    Marked,
    answer,
    code,
    contents,
    write,
)
from tests.marking.made_up import IMPORTS, done, untouched

pytestmark = pytest.mark.usefixtures("made_up_course")  # COMMAND has the real one

# name: (a line that goes wrong, what the student is told)
FAULTS = {
    "syntax": ("x = (1 +", "SyntaxError"),
    "input": ("input('Name? ')", "input()"),
    "exit": ("exit()", "exit()"),
    "crash": ("import os; os._exit(3)", "crashed"),
    "memory": ("x = [np.ones(10**7) for _ in range(150)]", "200 MB"),
}
COMMAND = [sys.executable, "-c", "from softmax_course.marking.cli import main; main()"]


def test_a_fault_in_one_cell_costs_that_answer_only(mark, tmp_path):
    # An await needs a process of its own too, since the tests' may have a loop running.
    awaits = "import asyncio\nanswer = await asyncio.sleep(0, [1 / 8, 2 / 8, 5 / 8])"
    files = {"fine.ipynb": answer(done("03"), "softmax_by_hand", awaits)}
    for name, (line, _) in FAULTS.items():
        cells = answer(done("03"), "softmax_by_hand", f"{line}\nanswer = [1 / 8, 2 / 8, 5 / 8]")
        cells = answer(cells, "softmax", f"def my_softmax(logits):\n    {line}\n    return logits")
        files[f"{name}.ipynb"] = [code(line), *cells]
    before = contents(write(tmp_path / "class", files))
    marked = mark(tmp_path / "class", "03", "--memory", "200")
    assert marked.lost("fine") == [] and contents(tmp_path / "class") == before
    for name, (_, told) in FAULTS.items():
        assert marked.lost(name) == ["softmax_by_hand", "softmax"], name
        assert told in marked.page(name).text and told in marked.reasons(name)["softmax_by_hand"]


def test_endless_loops_sleepers_and_floods_of_output_are_stopped(mark):
    cells = answer(done("03"), "divide_by_sum", "answer = 'c'\nimport time\ntime.sleep(999)")
    cells = answer(cells, "large_logits", "print('x' * 10**7)\nanswer = 'c'")
    marked = mark([code("while True:\n    print(1)"), *cells], "03", "--seconds", "0.5")
    assert marked.lost() == ["divide_by_sum"]
    assert "Cell 1: The code was stopped after 0.5 seconds" in marked.note()


@pytest.mark.skipif(not psutil.LINUX, reason="elsewhere a process that gets no time is asleep")
def test_waiting_for_a_processor_costs_no_time(tmp_path, monkeypatch):
    monkeypatch.setattr(_process, "_SLOW_POLL", 1e-9)
    watch = _process._Watch(tmp_path, _process.Limits(seconds=1.5e-9))
    watch.process = Mock(cpu_times=lambda: (0, 0), memory_info=lambda: Mock(rss=0))
    watch.look("cell 1")
    watch.process.status.return_value = psutil.STATUS_RUNNING
    for _ in range(9):
        watch.look()
    watch.process.status.return_value = psutil.STATUS_SLEEPING
    with pytest.raises(_process.Halt):
        for _ in range(9):
            watch.look()


def test_the_checkers_own_limit_is_the_markers_and_ignores_the_clock(monkeypatch):
    monkeypatch.setattr(running, "_SECONDS", 10)
    monkeypatch.setattr(running, "_CLOCK_SECONDS", 60)
    monkeypatch.setattr(time, "monotonic", partial(next, count(step=100)))
    assert isinstance(running.attempt(lambda: 1, ()).value, running.Stopped)
    running.limit(300)
    assert running.attempt(lambda: sum(n for n in range(9)), ()).value == 36
    monkeypatch.setattr(time, "thread_time", partial(next, count(step=100)))
    assert isinstance(running.attempt(lambda: sum(n for n in range(9)), ()).value, running.Stopped)


def test_the_option_governs_the_checkers_steps_too(monkeypatch):
    allowed = []
    monkeypatch.setattr(running, "_SECONDS", 10)
    monkeypatch.setattr(running, "_CLOCK_SECONDS", 60)
    monkeypatch.setattr(running, "attempt", lambda *_, steps: allowed.append(steps))
    running.in_full(abs, (1,))
    running.limit(300)
    running.in_full(abs, (1,))
    assert allowed == [10**7, 3 * 10**8]


def test_reading_a_file_is_under_the_students_limits(mark):
    empty = '{"cells": [' + "{}," * 3_000_000 + "{}]}"
    marked = mark({"ada.ipynb": empty}, "03", "--memory", "150")
    assert "ada.ipynb: The code was stopped" in marked.note()


@pytest.mark.full
def test_a_pasted_list_that_is_too_large_to_parse_costs_only_its_cell(mark):
    marked = mark([code("x = [" + "1," * 2_500_000 + "]"), *done("03")], "03", "--memory", "200")
    assert marked.lost() == []
    assert "Cell 1: The code was stopped because it used more than 200 MB" in marked.note()


def test_whoever_fills_the_disk_is_named_and_the_others_lose_nothing(mark, monkeypatch):
    def disk_usage(scratch):
        return Mock(free=0 if any(scratch.glob("*/filler")) else 10**9)

    monkeypatch.setattr(shutil, "disk_usage", disk_usage)
    monkeypatch.setattr(_process, "MOST_WRITTEN", 1)
    filling, large = code("open('filler', 'w')"), code("open('a', 'w').write('x' * 2**21)")
    files = {"ada.ipynb": [filling, *done("03"), large], "bo.ipynb": done("03")}
    marked = mark(files, "03", "--jobs", "2")
    assert marked.totals == {"ada": 6, "bo": 6} and marked.note("bo") == ""
    assert "Cell 1: The temporary disk was filled" in marked.note() and "1 MB" in marked.note()


@pytest.mark.full
def test_a_notebook_that_must_be_stopped_too_often_says_so(mark, monkeypatch):
    monkeypatch.setattr(_submission, "MOST_STOPS", 0)
    marked = mark([code("import os; os._exit(1)"), *done("03")])
    assert "Not marked" in marked.reasons()["adjustment"]


def test_a_crash_in_a_cell_that_an_answer_only_might_need_costs_nothing(mark):
    sources = ["e = np.array([1, 2, 5])", "import os\nos._exit(int(e.sum()))", "answer = e / 8"]
    marked = mark(answer(done("03"), "softmax_by_hand", *map(code, sources)))
    assert marked.lost() == []


def test_a_students_files_are_there_and_what_they_write_is_not_kept(mark, tmp_path, monkeypatch):
    cells = answer(done("03"), "softmax", "from mine import my_softmax")
    reading = "open('new.txt', 'w')\nopen('data/p.txt', 'a').write(' ')\n"
    reading += "answer = np.loadtxt('data/p.txt')\nchecked = check('large_logits', 'c')"
    files = {
        "ada/work.ipynb": answer(cells, "softmax_by_hand", reading),
        "ada/mine.py": "import numpy as np\n" + RIGHT_SOFTMAX,
        "ada/numpy.py": "raise SystemExit",
        "ada/data/p.txt": "0.125 0.25 0.625",
    }
    monkeypatch.chdir(write(tmp_path / "class", files))
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "class/ada/work.ipynb"))
    before = contents(tmp_path / "class")
    assert mark(tmp_path / "class").lost() == []
    assert contents(tmp_path / "class") == before


def test_a_limit_that_python_cannot_start_in_gives_an_error_and_no_marks(mark, tmp_path):
    with pytest.raises(SystemExit, match="before any student's code ran.* 1 MB"):
        mark(done("03"), "03", "--memory", "1")
    assert not (tmp_path / "marked/marks.csv").exists()


@pytest.mark.in_step
def test_chinese_names_and_pages_under_an_ascii_locale(tmp_path):
    write(tmp_path / "作业", {"王芳.ipynb": [code(IMPORTS), code(RIGHT_SOFTMAX + CHECK_SOFTMAX)]})
    subprocess.run(
        [*COMMAND, "作业", "--assignment", "03", "--out", "成绩", "--lang", "zh"],
        cwd=tmp_path,
        env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        check=True,
    )
    marked = Marked(tmp_path / "成绩")
    assert marked.totals == {"王芳": 1} and "✓ 正确" in marked.page("王芳").text


def assert_gone(pids):
    def is_running(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    wait_until(lambda: not any(map(is_running, pids)))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signals to send")
@pytest.mark.parametrize(
    "name", [pytest.param("SIGINT", marks=pytest.mark.full), "SIGTERM", "SIGKILL"]
)
def test_an_interrupted_run_leaves_nothing_and_can_be_run_again(name, tmp_path, mark, in_process):
    scratch = tmp_path / "scratch"
    waiting = "import time\nif 'scratch' in os.getcwd():\n    open('started', 'w')\n"
    waiting = f"import os\n{waiting}    time.sleep(999)\nanswer = 'c'"
    write(tmp_path / "class", {"ada.ipynb": answer(untouched("03"), "large_logits", waiting)})
    scratch.mkdir()
    with subprocess.Popen(
        [*COMMAND, "class", "--assignment", "03", "--out", "marked", "--seconds", "999"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            wait_until(lambda: any(scratch.glob("*/*/started")))
            workers = [child.pid for child in psutil.Process(command.pid).children()]
            command.send_signal(getattr(signal, name))
            said = command.communicate(timeout=60)[1]
        finally:
            command.kill()
    assert name == "SIGKILL" or (command.returncode == 130 and b"Traceback" not in said)
    assert workers and not (tmp_path / "marked/marks.csv").exists()
    assert_gone(workers)
    wait_until(lambda: os.listdir(scratch) == [])
    mark(tmp_path / "class")
    assert Marked(tmp_path / "marked").totals == {"ada": 1}
