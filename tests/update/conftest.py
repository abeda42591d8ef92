import pytest

from softmax_course import cli
from tests.update.course import Course


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)


@pytest.fixture
def course(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(cli, "NOTEBOOKS", tmp_path / "release")
    return Course(tmp_path / "release", tmp_path / "课程 资料", capsys)
