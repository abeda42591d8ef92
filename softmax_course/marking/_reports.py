"""marks.csv, the teacher's page, each student's page, and the zip of those."""

import io
import re
import statistics
from collections.abc import Iterable, Iterator
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jinja2 import Environment, PackageLoader, StrictUndefined

from softmax_course.language import tr
from softmax_course.marking import _markdown, _sheets, _summary
from softmax_course.marking._marks import Marked, Scheme
from softmax_course.marking._output import STUDENTS
from softmax_course.marking._records import ADJUSTMENT, MARKS

TEACHER, FEEDBACK = "teacher.html", "feedback.zip"

_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)")  # not file names, on Windows

_PAGES = Environment(
    loader=PackageLoader("softmax_course.marking"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.globals["tr"] = tr
_PAGES.filters.update(markdown=_markdown.html, figure=_sheets.figure)


def files(scheme: Scheme, left_out: list[str], language: str) -> Iterator[tuple[str, bytes]]:
    """Each file's name within the output folder, and its content."""
    assignment, students = scheme.known.assignment, scheme.students

    def page(template: str, **values: object) -> bytes:
        written = list(zip(scheme.known.written, assignment.written, strict=True))
        html = _PAGES.get_template(template).render(
            values, language=language, assignment=assignment, scheme=scheme, written=written
        )
        return html.encode("utf-8", "replace")

    names, archive = page_names(scheme.known.records), io.BytesIO()
    with ZipFile(archive, "w") as zipping:
        for each in (each for each in students if each.record.has_answers):
            name, content = names[each.result.student], page("student.html", student=each)
            inside = each.record.feedback or name.removeprefix(f"{STUDENTS}/")
            zipping.writestr(ZipInfo(inside), content, ZIP_DEFLATED)  # undated, so it repeats
            yield name, content
    yield FEEDBACK, archive.getvalue()

    marked = [each for each in students if each.result.file]
    results = [each.result for each in marked]
    named, unnamed = _summary.diagnoses(assignment.problems, results)
    teachers = page(
        "teacher.html",
        links={student: quote(name) for student, name in names.items()},
        marked=marked,
        median=statistics.median([each.total for each in marked] or [0]),
        tallies=_summary.tallies(assignment.problems, results),
        named=named,
        unnamed=unnamed,
        left_out=left_out,
    )
    yield TEACHER, teachers
    # Excel needs the byte-order mark to expect UTF-8.
    yield MARKS, "\ufeff".encode() + _sheets.lines(_marks(scheme))


def _marks(scheme: Scheme) -> Iterator[list[str]]:
    items = scheme.columns
    yield ["student", *map(_sheets.as_text, items), "total", "note"]
    for each in scheme.students:
        marks = [_sheets.figure(each.marks[item].points) for item in items]
        name, note = map(_sheets.as_text, [each.result.student, _note(each)])
        yield [name, *marks, _sheets.figure(each.total), note]


def _note(each: Marked) -> str:
    notes = [note.text for note in each.result.notes] + each.concerns
    if waiting := [item for item in each.waiting if item != ADJUSTMENT]:
        notes.append(tr("Not marked yet: {}").format(", ".join(waiting)))
    return " | ".join(dict.fromkeys(notes))


def page_names(students: Iterable[str]) -> dict[str, str]:
    """Names that every file system accepts and tells apart."""
    names: dict[str, tuple[str, str]] = {}
    for student in students:
        stem = re.sub(r"[^\w-]+", "_", student).strip("_-")[:50] or "student"
        stem += "_" * bool(_DEVICES.fullmatch(stem))
        name, count = stem, 1
        while name.casefold() in names:
            count += 1
            name = f"{stem}-{count}"
        names[name.casefold()] = student, f"{STUDENTS}/{name}.html"
    return dict(names.values())
