"""A copy for Colab, which has neither the course, nor the other notebooks, nor Jupyter's menus."""

import inspect
import re

from softmax_course.language import catalogue
from softmax_course.notebooks.cells import Cell, Notebook, is_code, tags

INSTALLS = "\ndef install_course("  # by which that cell is known, whatever else is lost
_LINK_TO_A_FILE = re.compile(r"\[([^\[\]]+)\]\([^():]+\.(?:ipynb|md)(?:#[^()]*)?\)")


# The text of this function is the copy's first code cell, so it uses nothing from this file.
def install_course(source: str, failure: str) -> None:
    import importlib.metadata
    import importlib.util
    import subprocess
    import sys

    def pip(*words: str) -> str:
        command = [sys.executable, "-m", "pip", "install", "--quiet", *words]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        importlib.invalidate_caches()
        return done.stderr

    if importlib.util.find_spec("softmax_course"):
        return
    # The running kernel needs its packages as they are, so pip may only add what is missing.
    needed = ["anywidget", "psygnal", "babel", "openpyxl", "et-xmlfile"]
    errors = pip("--no-deps", "--", source, *needed)
    if not importlib.util.find_spec("softmax_course"):
        raise RuntimeError(f"{errors}\n{failure.format(source)}")
    # Only a HEIC photo needs this, and says so if it is missing.
    pip("--only-binary=:all:", "pillow-heif", f"pillow=={importlib.metadata.version('pillow')}")


def has_installer(notebook: Notebook) -> bool:
    return any(INSTALLS in cell["source"] for cell in notebook["cells"])


def adapt(notebook: Notebook, source: str, language: str) -> None:
    """Make it a copy for Colab, which installs the course from `source`."""

    def tr(text: str) -> str:
        return catalogue(language).get(text, text)

    advice = {
        tr("Run → Run All Above Selected Cell"): tr("Runtime → Run before"),
        tr("Run → Run All Cells"): tr("Runtime → Run all"),
        tr("Kernel → Restart Kernel and Run All Cells"): tr(
            "Runtime → Restart session and run all"
        ),
        tr("beside this notebook"): tr("in Colab's *Files* panel"),
    }
    cells = notebook["cells"]
    for cell in cells:
        if not is_code(cell):
            cell["source"] = _LINK_TO_A_FILE.sub(r"\1", cell["source"])
            for jupyters, colabs in advice.items():
                cell["source"] = cell["source"].replace(jupyters, colabs)
        elif "own-version" in tags(cell):
            _collapse(cell, tr("Our version. Try the exercise before you open this."))

    note = tr(
        "**In Colab,** first choose *File → Save a copy in Drive*, so that your work is kept. Then "
        "run the next cell, which installs the course. After a long break, Colab gives you a new "
        "machine, with none of the files that you uploaded or made: run the cells from the top. "
        "The scoreboard shows only the checks that this notebook has run since its last restart. "
        "*File → Download → Download .ipynb* gives you the file to hand in."
    )
    failure = tr(
        "The course could not be installed from {}. Run this cell again. If that fails too, show "
        "your teacher this message, with the lines above it."
    )
    call = f"install_course(\n    {source!r},\n    {failure!r},\n)"
    installer = _cell("code", "colab-install", f"{inspect.getsource(install_course)}\n\n{call}")
    installer.update(outputs=[], execution_count=None)
    _collapse(installer, tr("Run this first. It installs the course."))
    title = 1 if cells and not is_code(cells[0]) else 0
    cells[title:title] = [_cell("markdown", "colab-note", note), installer]
    notebook["metadata"]["kernelspec"] = {"name": "python3", "display_name": "Python 3"}


def _cell(kind: str, name: str, source: str) -> Cell:
    metadata = {"slideshow": {"slide_type": "skip"}}
    return {"cell_type": kind, "id": name, "metadata": metadata, "source": source}


def _collapse(cell: Cell, title: str) -> None:
    cell["source"] = f"#@title {title}\n{cell['source']}"
    cell["metadata"] |= {"cellView": "form", "jupyter": {"source_hidden": True}}
