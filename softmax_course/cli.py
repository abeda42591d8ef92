"""The `softmax-course` command: copy the lessons to a working folder and open JupyterLab there."""

import argparse
import io
import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from softmax_course.language import LANGUAGES
from softmax_course.notebooks import copies as _copies
from softmax_course.notebooks.folder import Folder
from softmax_course.shipped import NOTEBOOKS

__all__ = ["main"]

_FOLDER = "softmax-lessons"
_OPTIONS = {"--lang", "--no-launch", "--no-solutions", "--teacher", "--update"}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="softmax-course",
        description="Copy the lessons and problem sets to a working folder, and open JupyterLab "
        "where you left off. Without --update, a file that is already there is never changed.",
        epilog="Other options go last and reach JupyterLab, as in --no-browser --port=8899.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder",
        nargs="?",
        default=_FOLDER,
        type=Path,
        metavar="FOLDER",
        help=f"where to work (default: {_FOLDER})",
    )
    parser.add_argument(
        "--lang",
        choices=LANGUAGES,
        help="the edition; zh goes in FOLDER/zh (default: en; with --update, those in FOLDER)",
    )
    parser.add_argument("--no-launch", action="store_true", help="only copy")
    parser.add_argument(
        "--update",
        action="store_true",
        help="bring the installed versions, carry your work over, and keep each file you worked in",
    )
    audience = parser.add_mutually_exclusive_group()
    audience.add_argument(
        "--no-solutions", action="store_true", help="leave out the folded answers, for a handout"
    )
    audience.add_argument(
        "--teacher", action="store_true", help="keep the solutions in the problem sets"
    )
    words = list(sys.argv[1:] if argv is None else argv)
    foreign = [word for word in parser.parse_known_args(words)[1] if word.startswith("-")]
    split = words.index(foreign[0]) if foreign else len(words)
    options, for_lab = parser.parse_args(words[:split]), words[split:]
    misplaced = _OPTIONS & {word.partition("=")[0] for word in for_lab}
    if for_lab and (options.no_launch or misplaced):
        parser.error(
            f"{for_lab[0]} is not one of ours. JupyterLab's options go last, and need a launch."
        )

    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # it may lack FOLDER's characters
    root = options.folder.expanduser().absolute()
    copies = _fill(root, options)
    if not options.no_launch:
        from jupyterlab.labapp import LabApp  # slow to import, and copying does not need it

        lesson = _copies.left_off_at(copies)
        ours = [
            f"--ServerApp.root_dir={root}",
            # The address that JupyterLab prints should lead to that lesson too.
            f"--LabApp.default_url=/lab/tree/{lesson.relative_to(root).as_posix()}",
        ]
        given = {word.partition("=")[0] for word in for_lab}  # JupyterLab refuses a repeat
        ours = [word for word in ours if word.partition("=")[0] not in given]
        sys.stdout.flush()
        LabApp.launch_instance([str(lesson), *ours, *for_lab])


def _fill(root: Path, options: argparse.Namespace) -> list[Path]:
    """Add or update the notebooks. Returns the reader's copy of each."""
    counts: Counter[str] = Counter()
    places = {language: "" if language == "en" else language for language in LANGUAGES}
    editions = {lang: Folder(NOTEBOOKS / p, root / p, counts) for lang, p in places.items()}
    folders = [editions[options.lang or "en"]]
    if options.update and not options.lang:
        present = [f for f in editions.values() if any(map(os.path.exists, f.notebooks()))]
        folders = present or folders
    for folder in folders:
        _fill_edition(folder, options)

    if counts["behind"]:
        print("To get the installed versions, run this command again with --update.")
        print("It carries your work over, and keeps each old file that you worked in.")
    if counts["updated"]:
        print("If an updated notebook is open in JupyterLab, do not save it there:")
        print("choose File > Reload Notebook from Disk, and restart its kernel.")
    if counts["cleared"]:
        print("Outputs that may no longer hold are cleared: choose Run > Run All Cells.")
    if counts["failed"]:
        _stop("the update is not finished, and nothing is lost. Mend the cause and run it again.")
    return [copy for folder in folders for copy in folder.notebooks()]


def _fill_edition(folder: Folder, options: argparse.Namespace) -> None:
    if not folder.lessons():
        _stop(f"there are no lessons in {folder.source}. Install the course again.")
    try:
        folder.fill(not options.no_solutions, options.teacher, options.update)
    except _copies.DamagedLesson as error:
        _stop(f"the course's own {error} is not a notebook. Restore it, or install again.")
    except BrokenPipeError:  # what we print has no reader, which is no fault of the folder
        sys.exit(1)
    except OSError as error:
        blocked = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file is in the way" if blocked else error.strerror
        _stop(
            f"cannot write the lessons to {folder.path}: {cause}. "
            "Name a folder that you can write to: softmax-course FOLDER"
        )


def _stop(reason: str) -> NoReturn:
    sys.exit(f"softmax-course: {reason}")
