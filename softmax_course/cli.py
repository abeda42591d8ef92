"""The `softmax-course` command: copy the lessons to a working folder and open JupyterLab there."""

import argparse
import io
import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from softmax_course.language import LANGUAGES, set_language, tr
from softmax_course.notebooks import copies as _copies
from softmax_course.notebooks.folder import Folder
from softmax_course.shipped import NOTEBOOKS

__all__ = ["main"]

_FOLDER = "softmax-lessons"
_OPTIONS = {"--colab", "--lang", "--no-launch", "--no-solutions", "--teacher", "--update"}
_MENUS = Path(__file__).parent / "jupyter" / "menus"


def main(argv: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # it may lack Chinese characters
    options, for_lab = _parse(list(sys.argv[1:] if argv is None else argv))
    root = options.folder.expanduser().absolute()
    copies = _fill(root, options)
    if options.colab and os.path.exists(options.colab):
        text = tr("Colab cannot see {} on this computer. Name a URL, or have students upload it.")
        print(text.format(options.colab))
    if not (options.no_launch or options.colab):
        _launch(root, _copies.left_off_at(copies), for_lab)


def _parse(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Our options, and JupyterLab's. Sets the language first, which the help and errors need."""
    first = argparse.ArgumentParser(prog="softmax-course", add_help=False, allow_abbrev=False)
    first.add_argument("--lang", choices=LANGUAGES, default="en")
    set_language(first.parse_known_args(words)[0].lang)

    parser = _parser()
    foreign = [word for word in parser.parse_known_args(words)[1] if word.startswith("-")]
    split = words.index(foreign[0]) if foreign else len(words)
    (options, spare), for_lab = parser.parse_known_args(words[:split]), words[split:]
    misplaced = _OPTIONS & {word.partition("=")[0] for word in for_lab}
    if for_lab and (options.no_launch or options.colab or misplaced):
        text = tr("{} is not one of ours. JupyterLab's options go last, and need a launch.")
        parser.error(text.format(for_lab[0]))
    if spare:
        parser.error(tr("{} is one word too many. Quote a name with spaces.").format(spare[0]))
    if options.no_solutions and options.teacher:
        parser.error(tr("Choose --no-solutions or --teacher, not both."))
    if options.colab is not None and not options.colab.strip():
        parser.error(tr("--colab needs a source that pip can install, such as git+URL."))
    return options, for_lab


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="softmax-course",
        description=tr(
            "Copy the lessons and problem sets to a working folder, and open JupyterLab "
            "where you left off. Without --update, a file that is already there is never changed."
        ),
        epilog=tr("Other options go last and reach JupyterLab, as in --no-browser --port=8899."),
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder",
        nargs="?",
        default=_FOLDER,
        type=Path,
        metavar="FOLDER",
        help=tr("where to work (default: {})").format(_FOLDER),
    )
    parser.add_argument(
        "--lang",
        choices=LANGUAGES,
        help=tr("the edition; zh goes in FOLDER/zh (default: en; with --update, those in FOLDER)"),
    )
    parser.add_argument(
        "--colab",
        metavar="SOURCE",
        help=tr("only write copies for Colab, which install the course from SOURCE with pip"),
    )
    for flag, words in {
        "--no-launch": tr("only copy"),
        "--update": tr(
            "bring the installed versions, carry your work over, and keep each file you worked in"
        ),
        "--no-solutions": tr("leave out the folded answers, for a handout"),
        "--teacher": tr("keep the solutions in the problem sets"),
    }.items():
        parser.add_argument(flag, action="store_true", help=words)
    return parser


def _launch(root: Path, lesson: Path, for_lab: list[str]) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and copying does not need it

    name = lesson.relative_to(root).as_posix()
    ours = [
        f"--ServerApp.root_dir={root}",
        # The address that JupyterLab prints should lead to that lesson too.
        f"--LabApp.default_url=/lab/tree/{name}",
    ]
    given = {word.partition("=")[0] for word in for_lab}  # JupyterLab refuses a repeat
    ours = [word for word in ours if word.partition("=")[0] not in given]
    # The lesson's language is this server's default, which a reader's own setting overrides.
    places = [str(_MENUS / _copies.language_of(name)), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, places))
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
        print(tr("To get the installed versions, run this command again with --update."))
        print(tr("It carries your work over, and keeps each old file that you worked in."))
    if counts["updated"]:
        print(tr("If an updated notebook is open in JupyterLab, do not save it there:"))
        print(tr("choose File > Reload Notebook from Disk, and restart its kernel."))
    if counts["cleared"]:
        print(tr("Outputs that may no longer hold are cleared: choose Run > Run All Cells."))
    if counts["failed"]:
        _stop(
            tr("the update is not finished, and nothing is lost. Mend the cause and run it again.")
        )
    return [copy for folder in folders for copy in folder.notebooks()]


def _fill_edition(folder: Folder, options: argparse.Namespace) -> None:
    if not folder.lessons():
        _stop(tr("there are no lessons in {}. Install the course again."), folder.source)
    try:
        folder.fill(not options.no_solutions, options.teacher, options.update, options.colab or "")
    except _copies.DamagedLesson as error:
        _stop(tr("the course's own {} is not a notebook. Restore it, or install again."), error)
    except BrokenPipeError:  # what we print has no reader, which is no fault of the folder
        sys.exit(1)
    except OSError as error:
        blocked = isinstance(error, FileExistsError | NotADirectoryError)
        text = tr(
            "cannot write the lessons to {}: {}. "
            "Name a folder that you can write to: softmax-course FOLDER"
        )
        _stop(text, folder.path, tr("a file is in the way") if blocked else error.strerror)


def _stop(reason: str, *values: object) -> NoReturn:
    sys.exit(f"softmax-course: {reason.format(*values)}")
