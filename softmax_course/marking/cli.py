"""The `softmax-mark` command: mark a class's notebooks, and write the marks and the pages."""

import argparse
import io
import math
import os
import re
import signal
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from softmax_course.figures.text import progress
from softmax_course.language import LANGUAGES, set_language
from softmax_course.marking import _assignment, _class, _files, _output, _reports, _students
from softmax_course.marking._process import CannotStart, Limits

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # it may lack the characters of a name
    set_language(options.lang)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _mark(options)
    except ValueError as error:
        sys.exit(f"softmax-mark: {error}")
    except CannotStart as error:
        sys.exit(
            f"\nsoftmax-mark: Python failed before any student's code ran, so no marks were "
            f"written. {error}"
        )
    except KeyboardInterrupt:
        print("\nsoftmax-mark: interrupted. Run the same command to start again.", file=sys.stderr)
        sys.exit(130)
    finally:
        signal.signal(signal.SIGTERM, before)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="softmax-mark",
        description="Run each student's answers again and mark them. Writes marks.csv, a page "
        "for the teacher and a page for each student.",
        epilog="The students' code runs with your account's rights. This is no security sandbox.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a folder or a zip")
    add(
        "--assignment",
        required=True,
        metavar="ID",
        help="a lesson such as 03, a problem set such as hw1, or the path of your own notebook",
    )
    add("--out", required=True, type=Path, metavar="FOLDER", help="where to write")
    add("--lang", choices=LANGUAGES, default="en", help="the language of the pages")
    add(
        "--jobs",
        type=_whole,
        default=min(os.cpu_count() or 1, 4),
        metavar="N",
        help="students at once (default: %(default)s)",
    )
    add(
        "--seconds",
        type=_seconds,
        default=Limits.seconds,
        metavar="S",
        help="for one statement, and for checking one answer (default: %(default)s)",
    )
    add(
        "--memory",
        type=_whole,
        default=Limits.megabytes,
        metavar="MB",
        help="for one student (default: %(default)s)",
    )
    add(
        "--zip-encoding",
        type=_encoding,
        default="utf-8",
        metavar="NAME",
        help="of the names in a zip that states none, such as gbk (default: %(default)s)",
    )
    return parser


def _mark(options: argparse.Namespace) -> None:
    source, out = options.submissions.expanduser().resolve(), options.out.expanduser().resolve()
    assignment = _assignment.load(options.assignment, options.lang)
    students, left_out = _class_in(source, out, assignment, options.zip_encoding)
    names = ", ".join(problem.name for problem in assignment.problems)
    print(f"{assignment.title}: {names}\nStudents: {len(students)}")
    if any(re.search("%[89A-F][0-9A-F]", student.name) for student in students):
        print("If names look garbled, give their encoding, such as --zip-encoding gbk.")

    limits = Limits(options.seconds, options.memory)
    try:
        _output.claim(out)
        with closing(_class.mark(students, assignment, limits, options.lang, options.jobs)) as run:
            finished = dict(next(run) for _ in progress(students))
        results = [finished[place] for place in range(len(students))]
        kept = _output.write(out, _reports.files(assignment, results, left_out, options.lang))
    except OSError as error:
        raise ValueError(
            f"cannot write {error.filename2 or error.filename or out}: {error.strerror}. Close any "
            "program that has it open, or name another folder after --out."
        ) from error

    for name in left_out:
        print(f"Left out, as nobody's work: {name}")
    for old, new in kept:
        print(f"{old.name} was not as this command left it, and is kept as {new}")
    marked, concerns = sum(bool(r.file) for r in results), sum(bool(r.concerns) for r in results)
    print(f"Marked {marked} of {len(results)}. Submissions that need a look: {concerns}.")
    print(f"Marks: {out / _reports.MARKS}\nYour page: {out / _reports.TEACHER}")
    print(f"The students' pages: {out / _reports.STUDENTS}")


def _class_in(
    source: Path, out: Path, assignment: _assignment.Assignment, encoding: str
) -> tuple[list[_students.Student], list[str]]:
    if not (source.is_dir() or source.is_file()):
        raise ValueError(f"there is no folder or zip {source}.")
    is_spare = not out.exists() or (out / _output.RECORD).exists() or not any(out.glob("*"))
    is_among_them = out.is_relative_to(source) and not (out.parent == source and is_spare)
    if is_among_them or source == out / _reports.STUDENTS:
        raise ValueError(f"{out} holds submissions, which are never changed. Name a new folder.")
    root = _files.on_disk(source, encoding)
    handed_out = {assignment.path.name, *(path.name for path in _assignment.shipped().values())}
    try:
        if source.is_dir():
            ours = [p for p in (out, assignment.path) if p.parent == source]
            ours += [record.parent for record in source.glob(f"*/{_output.RECORD}")]
            theirs = tuple(e for e in root.children() if e.name not in {p.name for p in ours})
            root = replace(root, list=lambda: theirs)
        students, left_out = _students.students(root, handed_out)
    except _files.Unreadable as error:
        raise ValueError(f"cannot read {source}. {error}") from error
    if not students:
        raise ValueError(f"{source} holds no submissions. Give a folder or a .zip of notebooks.")
    return students, left_out


def _whole(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number of at least 1")
    return int(text)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 86_400:
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0 and at most 86400")
    return seconds


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"there is no encoding {name}") from None
    return name
