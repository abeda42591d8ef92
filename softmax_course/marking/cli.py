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
from itertools import chain
from pathlib import Path

from softmax_course.figures.text import progress
from softmax_course.language import LANGUAGES, set_language
from softmax_course.marking import (
    _assignment,
    _class,
    _confinement,
    _files,
    _gradebook,
    _hand_out,
    _marks,
    _output,
    _records,
    _reports,
    _review,
    _students,
)
from softmax_course.marking._process import CannotStart, Limits
from softmax_course.notebooks.files import write_whole

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> None:
    parser = _parser()
    options = parser.parse_args(argv)
    if [bool(options.submissions), bool(options.out)] != [not options.hand_out] * 2:
        parser.error("give SUBMISSIONS and --out to mark, or else --hand-out")
    if options.column and not options.gradebook:
        parser.error("--column needs --gradebook")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # it may lack the characters of a name
    set_language(options.lang)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        (_write_hand_out if options.hand_out else _mark)(options)
    except ValueError as error:
        sys.exit(f"softmax-mark: {error}")
    except OSError as error:
        sys.exit(
            f"softmax-mark: cannot write {error.filename2 or error.filename or 'the files'}: "
            f"{error.strerror}. Close any program that has it open, such as Excel, or make room "
            "on the disk, and run the command again. Nothing of yours is lost."
        )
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
        description="Mark a class's notebooks. Then fill in FOLDER/review.csv, and run the same "
        "command again for the final marks, the students' pages and your gradebook.",
        epilog=_confinement.protection(),
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("submissions", nargs="?", type=_path, metavar="SUBMISSIONS", help="a folder or a zip")
    add(
        "--assignment",
        required=True,
        metavar="ID",
        help="a lesson such as 03, a problem set such as hw1, or the path of your own notebook",
    )
    add("--out", type=_path, metavar="FOLDER", help="where to write")
    add("--hand-out", type=_path, metavar="FILE", help="write the students' copy of your notebook")
    add("--gradebook", type=_path, metavar="FILE", help="the platform's export or a roster")
    add("--column", metavar="TITLE", help="the gradebook's column to fill, by title or number")
    add("--afresh", action="store_true", help="drop earlier runs' students who are not in this one")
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
        help="of processor time, for one cell, and for checking one answer (default: %(default)s)",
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


def _write_hand_out(options: argparse.Namespace) -> None:
    assignment, target = _assignment.load(options.assignment, options.lang), options.hand_out
    if assignment.is_shipped:
        raise ValueError("--hand-out is for a notebook of your own. softmax-course copies ours.")
    content, said = _hand_out.students_copy(assignment.path)
    if target.exists() and not (target.is_file() and target.read_bytes() == content):
        raise ValueError(f"{target} exists, and is left as it is. Delete it, or name a new file.")
    target.parent.mkdir(parents=True, exist_ok=True)
    write_whole(target, content)
    print(*said, f"Read it through before you hand it out: {target}", sep="\n")


def _mark(options: argparse.Namespace) -> None:
    out, folder = options.out, _output.Folder(options.out)
    assignment = _assignment.load(options.assignment, options.lang)
    students, left_out = _class_in(options.submissions, out, assignment, options.zip_encoding)
    known = _records.load(out, assignment, folder.is_ours(_records.MARKS))
    students = known.named(students)
    names = [student.name for student in students]
    earlier = sorted(known.records.keys() - names)
    _review.Review(out, known, names)  # a slip in it should not wait for the marking
    gradebook = None
    if options.gradebook:
        platforms = {s.platform for s in students} | {r.platform for r in known.records.values()}
        gradebook = _gradebook.Gradebook(options.gradebook, options.column, assignment, platforms)
    folder.claim([_review.FILE, _records.MARKS, _gradebook.FILE])

    print(f"{assignment.title}: {', '.join(known.items[:-1])}\nStudents: {len(students)}")
    if any(re.search("%[89A-F][0-9A-F]", name) for name in names):
        print("If names look garbled, give their encoding, such as --zip-encoding gbk --afresh.")
    print(_confinement.protection())
    limits = Limits(options.seconds, options.memory, private=(options.submissions, out))
    with closing(_class.mark(students, assignment, limits, options.lang, options.jobs)) as run:
        finished = dict(next(run) for _ in progress(students))

    review = _review.Review(out, known, names)  # the teacher may have saved it meanwhile
    _marks.remember(known, review)
    for place, student in enumerate(students):
        known.add(student, finished[place])
    _marks.remember(known, review)
    review.check_mistakes(known)
    pages = _reports.page_names(known.records)
    for name in earlier if options.afresh else []:
        del known.records[name]
    scheme = _marks.Scheme(known, review)
    added = review.extend(scheme.to_review())
    write_whole(out / _records.FILE, known.dump())
    for page in set(pages.values()) - set(_reports.page_names(known.records).values()):
        folder.remove(page)
    files, said = _reports.files(scheme, left_out, options.lang), list[str]()
    if gradebook:
        filled, said = gradebook.fill(scheme.students, scheme.most)
        files = chain(files, [(_gradebook.FILE, filled)])
        said.insert(0, f"Gradebook: {out / _gradebook.FILE}")
    elif folder.is_ours(_gradebook.FILE):
        said = [f"{_gradebook.FILE} is from an earlier run. Give --gradebook to fill it again."]
    for name, content in files:
        if kept := folder.write(name, content):
            print(f"{name} was not as this command left it, and is kept as {kept}")

    for name in left_out:
        print(f"Left out, as nobody's work: {name}")
    if earlier:
        fate = "Dropped" if options.afresh else "Kept from an earlier run"
        print(f"{fate}: {'; '.join(earlier)}")
    _sum_up(scheme, review.path, added, said)


def _sum_up(scheme: _marks.Scheme, review: Path, added: int, said: list[str]) -> None:
    students, out = scheme.students, review.parent
    marked, concerns = sum(s.has_mark for s in students), sum(bool(s.concerns) for s in students)
    print(f"Marked {marked} of {len(students)}. Submissions that need a look: {concerns}.")
    print(f"Your page: {out / _reports.TEACHER}\nYours to fill in: {review} ({added} new rows)")
    print(f"Marks: {out / _records.MARKS}\nThe students' pages: {out / _reports.FEEDBACK}")
    for other in filter(Path.exists, map(review.with_suffix, [".xlsx", ".ods", ".numbers"])):
        said.append(f'{other.name} is not read. Save it over {review.name}, as "CSV UTF-8".')
    for item in scheme.known.items:
        if names := [each.result.student for each in students if item in each.waiting]:
            some = "; ".join(names[:8]) + "; …" * (len(names) > 8)
            said.append(f"Still unmarked, {item}: {len(names)} ({some})")
    if any(each.waiting for each in students):
        said.append(f"Those totals are not final. Fill in {review.name}, and run this again.")
    else:
        said.append("Nothing is left to mark.")
    said += [f"{each.result.student}, {text}" for each in students for text in each.warnings]
    print(*said, sep="\n")


def _class_in(
    source: Path, out: Path, assignment: _assignment.Assignment, encoding: str
) -> tuple[list[_students.Student], list[str]]:
    if not (source.is_dir() or source.is_file()):
        raise ValueError(f"there is no folder or zip {source}.")
    is_spare = not out.exists() or (out / _output.RECORD).exists() or not any(out.glob("*"))
    is_among_them = out.is_relative_to(source) and not (out.parent == source and is_spare)
    if is_among_them or source == out / _output.STUDENTS:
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


def _path(text: str) -> Path:
    return Path(text).expanduser().resolve()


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
