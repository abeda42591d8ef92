"""marks.csv, the teacher's page, each student's page, and the zip of those."""

import io
import statistics
from collections import Counter
from collections.abc import Iterator
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jinja2 import Environment, PackageLoader, StrictUndefined

from softmax_course.language import tr
from softmax_course.marking import _markdown, _sheets
from softmax_course.marking._folder import MARKS, STUDENTS
from softmax_course.marking._marks import Scheme
from softmax_course.marking._results import ADJUSTMENT

TEACHER, FEEDBACK = "teacher.html", "feedback.zip"

_PAGES = Environment(
    loader=PackageLoader("softmax_course.marking"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.globals["tr"] = tr
_PAGES.filters.update(markdown=_markdown.html, figure=_sheets.figure)


def files(scheme: Scheme, left_out: list[str]) -> Iterator[tuple[str, bytes]]:
    """Each file's name within the output folder, and its content."""

    def page(template: str, **values: object) -> bytes:
        values |= {"assignment": scheme.assignment, "scheme": scheme}
        return _PAGES.get_template(template).render(values).encode("utf-8", "replace")

    with ZipFile(archive := io.BytesIO(), "w") as zipping:
        for each in scheme.students:
            if each.result.file or not each.result.answers:  # or the page is release 1.1.0's
                content = page("student.html", student=each)
                member = ZipInfo(each.student.feedback or each.student.page)  # undated: it repeats
                zipping.writestr(member, content, ZIP_DEFLATED)
                yield f"{STUDENTS}/{each.student.page}", content
    yield FEEDBACK, archive.getvalue()

    median = statistics.median([each.total for each in scheme.marked] or [0])
    problems, results = scheme.assignment.problems, [each.result for each in scheme.marked]
    tallies = {p: Counter(each.answer(p.name).status for each in results) for p in problems}
    yield TEACHER, page("teacher.html", median=median, tallies=tallies, left_out=left_out)
    yield MARKS, _sheets.Sheet(list(_marks(scheme))).dump()


def _marks(scheme: Scheme) -> Iterator[list[str]]:
    """A column for each problem, and for another item once the teacher has given points for it."""
    used = {i for s in scheme.students for i, m in s.marks.items() if m.is_teachers or m.points}
    used |= {problem.name for problem in scheme.assignment.problems}
    items = [item for item in scheme.assignment.items if item in used]
    yield ["student", *map(_sheets.as_text, items), "total", "note"]
    for each in scheme.students:
        notes = each.result.concerns + each.result.notes + each.concerns
        if waiting := [item for item in each.waiting if item != ADJUSTMENT]:
            notes.append(tr("Not marked yet: {}").format(", ".join(waiting)))
        name, note = map(_sheets.as_text, [each.name, " | ".join(dict.fromkeys(notes))])
        marks = [_sheets.figure(each.marks[item].points) for item in items]
        yield [name, *marks, _sheets.figure(each.total), note]
