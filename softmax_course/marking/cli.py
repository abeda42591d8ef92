"""The `softmax-mark` command: mark a class's notebooks, and write the marks and the pages."""

import argparse
import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from softmax_course.language import LANGUAGES, set_language
from softmax_course.marking import _assignment, _confinement, _files, _reports, _students
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._folder import MARKS, RECORD, STUDENTS, Class, Folder
from softmax_course.marking._gradebook import GRADEBOOK, Gradebook
from softmax_course.marking._marks import Scheme
from softmax_course.marking._process import Limits
from softmax_course.marking._results import listed
from softmax_course.marking._review import Review
from softmax_course.marking._submission import Marker
from softmax_course.notebooks.private import hand_out


def main(argv: Sequence[str] | None = None) -> None:
    options = _options(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # it may lack the characters of a name
    set_language(options.lang)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        assignment = _assignment.load(options.assignment, options.lang)
        if not options.hand_out:
            _mark(assignment, options)
        elif assignment.is_shipped:
            raise ValueError("--hand-out needs a notebook of your own. softmax-course copies ours.")
        else:
            hand_out(assignment.path, assignment.checked, options.hand_out, options.lang)
    except ValueError as error:
        sys.exit(f"softmax-mark: {error}")
    except OSError as error:
        sys.exit(
            f"softmax-mark: cannot write {error.filename2 or error.filename or 'the files'}: "
            f"{error.strerror}. Close any program that has it open, such as Excel, or make room "
            "on the disk, and run the command again. Nothing of yours is lost."
        )
    except KeyboardInterrupt:
        print("\nsoftmax-mark: interrupted. Run the same command to start again.", file=sys.stderr)
        sys.exit(130)
    finally:
        signal.signal(signal.SIGTERM, before)


def _options(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="softmax-mark",
        description="Mark a class's notebooks. Then fill in FOLDER/review.csv, and run the same "
        "command again for the final marks, the students' pages and your gradebook.",
        epilog=_confinement.protection(),
        allow_abbrev=False,
    )
    add, usual = parser.add_argument, " (default: %(default)s)"
    add("submissions", nargs="?", type=_path, metavar="SUBMISSIONS", help="a folder or a zip")
    add("--assignment", required=True, metavar="ID", help="such as 03 or hw1, or your own notebook")
    add("--out", type=_path, metavar="FOLDER", help="where to write")
    add("--hand-out", type=_path, metavar="FILE", help="write the students' copy of your notebook")
    add("--gradebook", type=_path, metavar="FILE", help="the platform's export or a roster")
    add("--column", metavar="TITLE", help="the gradebook's column to fill, by title or number")
    add("--afresh", action="store_true", help="drop earlier runs' students who are not in this one")
    add("--lang", choices=LANGUAGES, default="en", help="the language of the pages")
    add("--jobs", type=int, metavar="N", help="students at once" + usual)
    add("--seconds", type=float, metavar="S", help="processor time for one cell or check" + usual)
    add("--memory", type=int, metavar="MB", help="for one student" + usual)
    add("--zip-encoding", metavar="NAME", help="of a zip that states none, such as gbk" + usual)
    parser.set_defaults(jobs=min(os.cpu_count() or 1, 4), zip_encoding="utf-8")
    parser.set_defaults(seconds=Limits().seconds, memory=Limits().megabytes)

    options = parser.parse_args(argv)
    marking = [options.submissions, options.out]
    if any(marking) if options.hand_out else not all(marking):
        parser.error("give SUBMISSIONS and --out to mark, or else --hand-out")
    if options.column and not options.gradebook:
        parser.error("--column needs --gradebook")
    if min(options.jobs, options.memory) < 1 or not 0 < options.seconds <= 86_400:
        parser.error("--jobs, --memory and --seconds must be above 0, and the last at most 86400")
    try:
        "a".encode(options.zip_encoding)
    except LookupError:
        parser.error(f"there is no encoding {options.zip_encoding}")
    return options


def _mark(assignment: Assignment, options: argparse.Namespace) -> None:
    source, out, folder = options.submissions, options.out, Folder(options.out)
    owners, left_out = _class_in(source, out, assignment, options.zip_encoding)
    everyone = Class(folder, assignment.items)
    students = everyone.enrol(owners, options.afresh)
    known = list(everyone.students.values())  # with those of earlier runs
    elsewhere = {path for each in known for path in each.sources} - {str(source)}
    if elsewhere and [each.name for each in students] == [assignment.path.stem]:
        raise ValueError(f"whose is {source}? Name the notebook as marks.csv names its student.")
    Review(out, assignment, everyone.students)  # a slip in it should not wait for the marking
    book = options.gradebook and Gradebook(options.gradebook, options.column, assignment, known)
    folder.claim()

    print(f"{assignment.title}: {', '.join(assignment.worth)}")
    print(f"Students: {len(students)} ({listed([each.name for each in students], 5, '; ')})")
    if any(re.search("%[89A-F][0-9A-F]", each.name) for each in students):
        print("If names look garbled, give their encoding, such as --zip-encoding gbk --afresh.")
    for name in left_out:
        print(f"Left out, as nobody's work: {name}")
    print(_confinement.protection())
    marker = Marker(assignment, Limits(options.seconds, options.memory), [source, out])
    results = marker.mark_all(students, options.jobs)

    review = Review(out, assignment, everyone.students)  # the teacher may have saved it meanwhile
    everyone.take(results, str(source), review)
    review.check_mistakes(each.result for each in known)
    scheme = Scheme(assignment, known, review)
    print(f"Yours to fill in: {review.path} (new rows: {review.extend(scheme.to_review())})")
    everyone.save()
    for name, content in _reports.files(scheme, left_out):
        folder.write(name, content)
    print(f"Your page: {out / _reports.TEACHER}\nMarks: {out / MARKS}")
    print(f"The students' pages: {out / _reports.FEEDBACK}")
    _sum_up(scheme, review.path)
    if book:
        folder.write(GRADEBOOK, book.fill(scheme))
        print(f"The filled gradebook: {out / GRADEBOOK}")
    elif folder.is_ours(GRADEBOOK):
        print(f"{GRADEBOOK} is from an earlier run. Give --gradebook to fill it again.")


def _sum_up(scheme: Scheme, review: Path) -> None:
    students = scheme.students
    marked, concerns = sum(s.has_mark for s in students), sum(bool(s.concerns) for s in students)
    print(f"Marked {marked} of {len(students)}. Submissions that need a look: {concerns}.")
    for other in filter(Path.exists, map(review.with_suffix, (".xlsx", ".ods", ".numbers"))):
        print(f'{other.name} is not read. Save it over {review.name}, as "CSV UTF-8".')
    for item in scheme.assignment.items:
        if names := [each.name for each in students if item in each.waiting]:
            print(f"Still unmarked, {item}: {len(names)} ({listed(names, 8, '; ')})")
    if any(each.waiting for each in students):
        print(f"Those totals are not final. Fill in {review.name}, and run this again.")
    else:
        print("Nothing is left to mark.")
    for each in students:
        for warning in each.warnings:
            print(f"{each.name}, {warning}")


def _class_in(
    source: Path, out: Path, assignment: Assignment, encoding: str
) -> tuple[list[_students.Student], list[str]]:
    if not (source.is_dir() or source.is_file()):
        raise ValueError(f"there is no folder or zip {source}.")
    for path in [source, out] if assignment.is_shipped else [source, out, assignment.path]:
        if any(map(path.is_relative_to, _confinement.software())):
            raise ValueError(f"move {path} out of the software, which students' code may read.")
    is_spare = not out.exists() or (out / RECORD).exists() or not any(out.glob("*"))
    is_among_them = out.is_relative_to(source) and not (out.parent == source and is_spare)
    if is_among_them or source == out / STUDENTS:
        raise ValueError(f"{out} holds submissions, which are never changed. Name a new folder.")
    root = _files.on_disk(source, encoding)
    handed_out = {assignment.path.name, *(path.name for path in _assignment.shipped().values())}
    try:
        if source.is_dir():
            ours = {path.name for path in (out, assignment.path) if path.parent == source}
            ours |= {record.parent.name for record in source.glob(f"*/{RECORD}")}
            theirs = tuple(entry for entry in root.children() if entry.name not in ours)
            root = replace(root, list=lambda: theirs)
        owners, left_out = _students.students(root, handed_out)
    except _files.Unreadable as error:
        raise ValueError(f"cannot read {source}. {error}") from error
    if not owners:
        raise ValueError(f"{source} holds no submissions. Give a folder or a .zip of notebooks.")
    return owners, left_out


def _path(text: str) -> Path:
    return Path(text).expanduser().resolve()
