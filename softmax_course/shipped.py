"""Where the course's content is: inside the package in a wheel, beside it in a clone."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "course" if (_PACKAGE / "course").is_dir() else _PACKAGE.parent

DATA = _ROOT / "data"
EXERCISES = _ROOT / "exercises"
NOTEBOOKS = _ROOT / "notebooks"

# The course's own code, as against a reader's: the subject, and this machinery.
PACKAGES = ("helpers", "softmax_course")
DRAWING = ("helpers.plots", "helpers.widgets")  # the marker has no use for what these make
CODE = tuple(_PACKAGE.parent / name for name in PACKAGES)
