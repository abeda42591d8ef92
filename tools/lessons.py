"""Find, read, run and write the lessons, the project and the problem sets."""

import os
import re
from argparse import ArgumentTypeError
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from traitlets.config import Config

from softmax_course.figures.saving import keep_pictures
from softmax_course.notebooks.cells import parse, tags

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOKS = ROOT / "notebooks"
ENGLISH = sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))  # the lessons
PROJECT = NOTEBOOKS / "project.ipynb"
HOMEWORK = sorted(NOTEBOOKS.glob("homework/*.ipynb"))
ALL = [*ENGLISH, PROJECT, *HOMEWORK]


def chinese(english: Path) -> Path:
    return NOTEBOOKS / "zh" / english.relative_to(NOTEBOOKS)


def short_name(path: Path) -> str:
    """Such as 03, project or hw1."""
    return path.stem.partition("_")[0]


def named(name: str) -> Path:
    """The English notebook with this short name. As an argument's `type`, it refuses the rest."""
    known = {short_name(path): path for path in ALL}
    if name.zfill(2) not in known:
        raise ArgumentTypeError(f"there is no lesson {name}; choose from {' '.join(known)}")
    return known[name.zfill(2)]


def unit(path: Path) -> int | str:
    """What `scoreboard` calls this notebook."""
    name = short_name(path)
    return int(name) if name.isdigit() else name


def read(path: Path) -> NotebookNode:
    return nbformat.v4.to_notebook(parse(path.read_bytes()))


def write(notebook: NotebookNode, path: Path) -> None:
    draft = path.with_suffix(".part")
    draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)


def tagged(notebook: NotebookNode, tag: str) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if tag in tags(cell)]


def slide_text(cell: NotebookNode) -> str:
    """The Markdown that a show has in place of this cell's prose, or above its code."""
    return cell.metadata.get("slideshow", {}).get("text", "")


def snippets(markdown: str) -> list[str]:
    """The fenced Python blocks of a Markdown cell."""
    return re.findall(r"^```python\n(.*?)^```", markdown, re.DOTALL | re.MULTILINE)


def sockets(folder: str) -> Config:
    """Have a kernel use socket files in `folder`, except on Windows. A port that is free when it is
    chosen may be taken by another process before the kernel binds it, and the kernel then dies."""
    files = {"transport": "ipc", "ip": f"{mkdtemp(dir=folder)}/k"}
    return Config(KernelManager=files if os.name == "posix" else {})


def execute(notebook: NotebookNode) -> None:
    """Run every cell in a new kernel, and keep only what is the same from run to run."""
    with TemporaryDirectory() as scratch:  # for the model that the project saves
        NotebookClient(
            notebook,
            config=sockets(scratch),
            kernel_name="python3",
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
        ).execute(cwd=scratch)
    keep_pictures(notebook)
    notebook.metadata["kernelspec"] = {
        "display_name": "Python 3 (ipykernel)",
        "language": "python",
        "name": "python3",
    }
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        for key in ("execution", "collapsed", "scrolled", "trusted"):
            cell.metadata.pop(key, None)
