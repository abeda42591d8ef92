import pytest


@pytest.fixture(autouse=True)
def new_kernel(monkeypatch):
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.setattr("softmax_course.checker.checking._latest", {})
