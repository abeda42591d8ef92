"""A student's code reaches its own folder and the installed software, and nothing else."""

import json
import socket
import subprocess
import sys

import pytest

from softmax_course.marking import _confinement
from tests.marking.handing_in import answer, code, contents, write
from tests.marking.made_up import done

# Each layer alone, in a process that tries the lines of its input in turn.
TRYING = """
import json, os, shutil, socket, sqlite3, subprocess, sys
from pathlib import Path
from softmax_course.marking import _confinement
layer, port, work = sys.argv[1], int(sys.argv[2]), Path.cwd()
clone, mine = work.parent / "clone", work.parent / "mine"
readable = {*_confinement.software(), clone / "a/data.txt"}
getattr(_confinement, layer)(work, readable)
refused = []
for line in json.load(sys.stdin):
    try:
        exec(line)
    except PermissionError:
        refused.append(line)
print(json.dumps(refused))
"""
ALLOWED = [
    "os.makedirs('a/b'); open('a/b/c', 'w').write('x'); os.rename('a/b', 'a/d')",
    "os.listdir(); shutil.rmtree('a'); open(os.devnull, 'w')",
    "import colorsys, helpers.datasets as d; d.PENGUINS.read_bytes()",
    "open(clone / 'a/data.txt')",
]
REFUSED = [
    "open(mine / 'notes.txt')",
    "open('../mine/notes.txt', 'a')",
    "open(str(work) + '-too', 'w')",
    "open(clone / 'a/data.txt', 'r+')",
    "open(clone / 'a/class/bo.ipynb')",
    "os.listdir(mine)",
    "os.mkdir(mine / 'new')",
    "os.remove(mine / 'notes.txt')",
    "os.rename(mine / 'notes.txt', 'taken')",
    "os.symlink(mine, 'link'); open('link/notes.txt')",
    "shutil.rmtree(mine)",
    "subprocess.run([sys.executable, '-c', ''])",
]
CONNECTING = "socket.socket().connect(('127.0.0.1', port))"


@pytest.mark.parametrize("layer", ["_hook", "_landlock"])
def test_each_layer_refuses_by_itself(layer, tmp_path):
    files, network, _ = _confinement._rights()
    if layer == "_landlock" and not files:
        pytest.skip("this system has no Landlock")
    refused = REFUSED + [CONNECTING] * bool(network or layer == "_hook")
    refused += ["os.chmod(mine, 0o700)", "sqlite3.connect(mine / 'db')"] * (layer == "_hook")
    names = ["work/x", "mine/notes.txt", "clone/a/data.txt", "clone/a/class/bo.ipynb"]
    before = contents(write(tmp_path, dict.fromkeys(names, "x")) / "mine")
    with socket.create_server(("127.0.0.1", 0)) as server:
        words = [sys.executable, "-c", TRYING, layer, str(server.getsockname()[1])]
        lines = json.dumps(ALLOWED + refused).encode()
        said = subprocess.check_output(words, input=lines, cwd=tmp_path / "work")
    assert json.loads(said) == refused and contents(tmp_path / "mine") == before


def test_neither_a_clone_nor_an_environment_is_readable_as_a_whole():
    software = _confinement.software()
    for folder in (_confinement.CODE[0].parent, _confinement.Path(sys.prefix).resolve()):
        assert not any(folder.is_relative_to(place) for place in software)


@pytest.mark.parametrize(
    ("rights", "said"),
    [((0, 0, 0), "hook only"), ((1, 0, 0), "only the hook"), ((1, 1, 0), "or con")],
)
def test_the_line_says_what_is_in_force(rights, said, monkeypatch):
    monkeypatch.setattr(_confinement, "_rights", lambda: rights)
    assert said in _confinement.protection()


def test_tidying_up_is_refused_and_costs_no_mark(
    mark, tmp_path, made_up_course, monkeypatch, capsys
):
    home = write(tmp_path / "home", {"results/thesis.txt": "mine"})
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("GRADEBOOK_TOKEN", "a")
    tidying = "import os, shutil\nshutil.rmtree(os.path.expanduser('~/results'))\n"
    cells = answer(
        done("03"), "large_logits", tidying + "answer = os.getenv('GRADEBOOK_TOKEN', 'c')"
    )
    starting = code("import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', ''])")
    if _confinement._rights()[0]:  # the hook does not see this
        opened = f"__import__('ctypes').CDLL(None).open({bytes(home / 'results')!r}, 0)"
        cells = answer(cells, "divide_by_sum", f"answer = 'c' if {opened} < 0 else 'a'")
    wrapped = code("try:\n    open('../x', 'w')\nexcept OSError:\n    raise OSError('Wrapped')")
    marked = mark([*cells, starting, wrapped])
    assert f"Cell {len(cells) + 2}" in marked.note()
    assert marked.lost() == [] and (home / "results/thesis.txt").exists()
    assert marked.note().count("shutil.rmtree") == 1
    assert "its own folder" in marked.note() and "no other program" in marked.note()
    assert _confinement.protection() in capsys.readouterr().out


@pytest.mark.parametrize("readable", ["class", "marked", "quiz"])
def test_submissions_marks_or_an_assignment_that_the_code_could_read_are_refused(
    readable, mark, tmp_path, monkeypatch
):
    monkeypatch.setattr(_confinement, "software", lambda: {tmp_path / readable})
    cells = [code("check('large_logits', 'c')")]
    with pytest.raises(SystemExit, match=f"{readable}.* may read"):
        mark(cells, write(tmp_path / "quiz", {"a.ipynb": cells}) / "a.ipynb")
