"""Environments such as students have, which uv builds."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.test_install import UV

COLAB = Path(__file__).with_name("colab-packages.txt")


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """Makes a new environment with pip and these requirements, and gives its Python."""

    def make(*requirements):
        folder = tmp_path_factory.mktemp("environment")
        # Colab's numpy has no wheel for a later Python.
        subprocess.run(
            [*UV, "venv", "-q", "--seed", "--python", ">=3.11,<3.14", folder], check=True
        )
        python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
        install = [*UV, "pip", "install", "-q", "--no-config", "--python", python]
        subprocess.run([*install, *requirements], check=True)
        return python

    return make


@pytest.fixture(scope="session")
def like_colab(environment):
    """Makes a new environment at Colab's versions, with these packages but not the course."""
    return lambda *more: environment("-r", COLAB, *more)
