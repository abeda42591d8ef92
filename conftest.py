"""Settings for the whole test run, notebooks included."""

import os

import pytest
from hypothesis import settings

# Tests run side by side, so each keeps to one thread. Kernels inherit this.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("course", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("course")
pytest.register_assert_rewrite("tests.lessons.common")


def pytest_addoption(parser):
    parser.addoption("--seeds", default="0,1", help="seeds at which to test the lessons' claims")
    parser.addoption(
        "--require-browser", action="store_true", help="fail, not skip, without Chromium"
    )


@pytest.fixture(autouse=True)
def english():
    from helpers.language import set_language

    set_language("en")
    yield
    set_language("en")
