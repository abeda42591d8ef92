"""marks.csv, the teacher's page and each student's page."""

import csv
import io
import re
import statistics
from collections.abc import Iterator
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from softmax_course.language import tr
from softmax_course.marking import _markdown, _summary
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._results import Result

MARKS, TEACHER, STUDENTS = "marks.csv", "teacher.html", "students"

# Where the list separator is a semicolon, Excel starts a new cell after one.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=\s*[=+\-@＝＋－＠])")
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)")  # not file names, on Windows

_PAGES = Environment(
    loader=PackageLoader("softmax_course.marking"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.globals["tr"] = tr
_PAGES.filters["markdown"] = _markdown.html


def files(
    assignment: Assignment, results: list[Result], left_out: list[str], language: str
) -> Iterator[tuple[str, bytes]]:
    """Each file's name within the output folder, and its content."""

    def page(template: str, **values: object) -> bytes:
        html = _PAGES.get_template(template).render(
            values, language=language, assignment=assignment
        )
        return html.encode("utf-8", "replace")

    names = _page_names(results)
    for name, result in zip(names, results, strict=True):
        yield name, page("student.html", result=result)
    marked = [result for result in results if result.file]
    named, unnamed = _summary.diagnoses(assignment.problems, marked)
    teachers = page(
        "teacher.html",
        rows=list(zip(results, map(quote, names), strict=True)),
        marked=marked,
        median=statistics.median([result.total for result in marked] or [0]),
        tallies=_summary.tallies(assignment.problems, marked),
        named=named,
        unnamed=unnamed,
        left_out=left_out,
    )
    yield TEACHER, teachers
    yield MARKS, _marks(assignment, results)


def _marks(assignment: Assignment, results: list[Result]) -> bytes:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["student", *(_as_text(p.name) for p in assignment.problems), "total", "note"])
    for result in results:
        marks = [int(answer.status == "correct") for answer in result.answers.values()]
        note = " | ".join(note.text for note in result.notes)
        table.writerow([_as_text(result.student), *marks, result.total, _as_text(note)])
    return text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark to expect UTF-8


def _as_text(cell: str) -> str:
    return _FORMULA.sub("'", cell)


def _page_names(results: list[Result]) -> list[str]:
    """Names that every file system accepts and tells apart."""
    names: dict[str, str] = {}
    for result in results:
        stem = re.sub(r"[^\w-]+", "_", result.student).strip("_-")[:50] or "student"
        stem += "_" * bool(_DEVICES.fullmatch(stem))
        name, count = stem, 1
        while name.casefold() in names:
            count += 1
            name = f"{stem}-{count}"
        names[name.casefold()] = f"{STUDENTS}/{name}.html"
    return list(names.values())
