"""The `softmax-mark` command: mark a class's notebooks, and write the marks and the pages."""

import argparse
import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from softmax_course.language import LANGUAGES, set_language
from softmax_course.marking import _assignment, _companions, _confinement, _files, _students
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._gradebook import GRADEBOOK, Gradebook
from softmax_course.marking._marks import Scheme
from softmax_course.marking._output import MARKS, RECORD, STUDENTS, Folder
from softmax_course.marking._process import Limits
from softmax_course.marking._records import Class
from softmax_course.marking._reports import FEEDBACK, TEACHER, files
from softmax_course.marking._results import listed
from softmax_course.marking._review import REVIEW, Review
from softmax_course.marking._submission import Marker
from softmax_course.notebooks.private import hand_out

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> None:
    options = _options(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # it may lack the characters of a name
    set_language(options.lang)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        assignment = _assignment.load(options.assignment, options.lang)
        if not options.hand_out:
            return _mark(assignment, options)
        if assignment.is_shipped:
            raise ValueError(
                "--hand-out is for a notebook of your own. softmax-course copies ours."
            )
        said = hand_out(assignment.path, assignment.checked, options.hand_out, options.lang)
        print(*said, f"Read it through before you hand it out: {options.hand_out}", sep="\n")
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
    parser.set_defaults(seconds=Limits.seconds, memory=Limits.megabytes)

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
    out, folder = options.out, Folder(options.out)
    owners, left_out = _class_in(options.submissions, out, assignment, options.zip_encoding)
    known = Class(folder, assignment)
    students = known.enrol(owners, options.afresh)
    earlier = sorted(name for name, each in known.students.items() if not each.handed_in)
    Review(out, assignment, known.students)  # a slip in it should not wait for the marking
    gradebook = None
    if options.gradebook:
        everyone = students if options.afresh else list(known.students.values())
        gradebook = Gradebook(options.gradebook, options.column, assignment, everyone)
    folder.claim([REVIEW, MARKS, GRADEBOOK])

    print(f"{assignment.title}: {', '.join(assignment.items)}\nStudents: {len(students)}")
    if any(re.search("%[89A-F][0-9A-F]", each.name) for each in students):
        print("If names look garbled, give their encoding, such as --zip-encoding gbk --afresh.")
    print(_confinement.protection())
    lent = _companions.teachers(assignment, but=[options.submissions, out])
    marker = Marker(assignment, lent, Limits(options.seconds, options.memory))
    results = marker.mark_all(students, options.jobs)

    review = Review(out, assignment, known.students)  # the teacher may have saved it meanwhile
    replaced = known.take(results, str(options.submissions), review)
    review.check_mistakes(each.result for each in known.students.values())
    dropped = [known.students.pop(name) for name in earlier if options.afresh]
    scheme = Scheme(assignment, known.students.values(), review)
    added = review.extend(scheme.to_review())
    known.save()
    for each in dropped:
        folder.remove(f"{STUDENTS}/{each.page}")
    written, said = files(scheme, left_out), list[str]()
    if gradebook:
        filled, said = gradebook.fill(scheme.students, scheme.most)
        written = chain(written, [(GRADEBOOK, filled)])
        said.insert(0, f"Gradebook: {out / GRADEBOOK}")
    elif folder.is_ours(GRADEBOOK):
        said = [f"{GRADEBOOK} is from an earlier run. Give --gradebook to fill it again."]
    for name, content in written:
        if kept := folder.write(name, content):
            print(f"{name} was not as this command left it, and is kept as {kept}")

    for name in left_out:
        print(f"Left out, as nobody's work: {name}")
    if earlier:
        print(f"{'Dropped' if dropped else 'Kept from an earlier run'}: {'; '.join(earlier)}")
    if replaced:
        print(f"Kept the notebook that you marked later, until --afresh: {'; '.join(replaced)}")
    _sum_up(scheme, out, added, said)


def _sum_up(scheme: Scheme, out: Path, added: int, said: list[str]) -> None:
    students = scheme.students
    marked, concerns = sum(s.has_mark for s in students), sum(bool(s.concerns) for s in students)
    print(f"Marked {marked} of {len(students)}. Submissions that need a look: {concerns}.")
    print(f"Your page: {out / TEACHER}\nYours to fill in: {out / REVIEW} ({added} new rows)")
    print(f"Marks: {out / MARKS}\nThe students' pages: {out / FEEDBACK}", *said, sep="\n")
    workbooks = [(out / REVIEW).with_suffix(suffix) for suffix in (".xlsx", ".ods", ".numbers")]
    for other in filter(Path.exists, workbooks):
        print(f'{other.name} is not read. Save it over {REVIEW}, as "CSV UTF-8".')
    for item in scheme.items:
        if names := [each.name for each in students if item in each.waiting]:
            print(f"Still unmarked, {item}: {len(names)} ({listed(names, 8, '; ')})")
    if any(each.waiting for each in students):
        print(f"Those totals are not final. Fill in {REVIEW}, and run this again.")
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
            raise ValueError(
                f"{path} lies in the software, which students' code may read. Move it."
            )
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
