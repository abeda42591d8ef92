"""What goes wrong in one cell costs that answer only, and nothing is left running or changed."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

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
    "memory": ("x = [np.ones(10**7) for _ in range(150)]", "400 MB"),
}
COMMAND = [sys.executable, "-c", "from softmax_course.marking.cli import main; main()"]


def test_a_fault_in_one_cell_costs_that_answer_only(mark, tmp_path):
    files = {"fine.ipynb": done("03")}
    for name, (line, _) in FAULTS.items():
        cells = answer(done("03"), "softmax_by_hand", f"{line}\nanswer = [1 / 8, 2 / 8, 5 / 8]")
        cells = answer(cells, "softmax", f"def my_softmax(logits):\n    {line}\n    return logits")
        files[f"{name}.ipynb"] = [code(line), *cells]
    before = contents(write(tmp_path / "class", files))
    marked = mark(tmp_path / "class", "03", "--memory", "400")
    assert marked.lost("fine") == [] and contents(tmp_path / "class") == before
    for name, (_, told) in FAULTS.items():
        assert marked.lost(name) == ["softmax_by_hand", "softmax"], name
        assert told in marked.page(name).text and "3.2" in marked.note(name)


def test_endless_loops_floods_of_output_and_their_children_are_stopped(mark, tmp_path):
    sleeper = "import subprocess, sys\np = subprocess.Popen([sys.executable, '-c', "
    sleeper += (
        f"'import time; time.sleep(99)'])\nopen({str(tmp_path / 'pid')!r}, 'w').write(str(p.pid))"
    )
    sleeping = "import time\nwhile True:\n    time.sleep(0.01)"
    cells = answer(done("03"), "divide_by_sum", f"{sleeper}\nanswer = 'c'\n{sleeping}")
    cells = answer(cells, "softmax", "def my_softmax(logits):\n    while True:\n        print(1)")
    cells = answer(cells, "large_logits", "print('x' * 10**7)\nanswer = 'c'")
    marked = mark([code(sleeping), *cells], "03", "--seconds", "4")
    assert marked.lost() == ["divide_by_sum", "softmax"]
    assert "stopped after 4 seconds" in marked.note()
    assert_gone([int((tmp_path / "pid").read_text())])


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
    started, scratch = tmp_path / "started", tmp_path / "scratch"
    waiting = f"import os, time\nif not os.path.exists({str(started)!r}):\n"
    waiting += f"    open({str(started)!r}, 'w')\n    time.sleep(999)\nanswer = 'c'"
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
            wait_until(started.exists)
            workers = [child.pid for child in psutil.Process(command.pid).children()]
            command.send_signal(getattr(signal, name))
            said = command.communicate(timeout=60)[1]
        finally:
            command.kill()
    assert name == "SIGKILL" or (command.returncode == 130 and b"Traceback" not in said)
    assert workers and not (tmp_path / "marked/marks.csv").exists()
    assert_gone(workers)
    assert os.listdir(scratch) == []
    mark(tmp_path / "class")
    assert Marked(tmp_path / "marked").totals == {"ada": 1}
