"""A handout runs as its lesson does, and shows no answer."""

import nbformat
import pytest

from softmax_course.checker.borrowing import _defined_in
from softmax_course.notebooks import copies, handout
from tests.running import differences, run
from tools import lessons

CELL = """\
SCALE = 2


@cache
def double(x, by=SCALE):
    return by * x  # 两倍


def plus_one(x):
    return double(x) + OFFSET
plus_one(1)"""


def handout_of(path):
    return nbformat.v4.to_notebook(copies.fresh(path, solutions=False)[0])


def test_the_functions_are_unreadable_and_use_the_notebooks_names():
    source, names = handout.encoded(CELL), {"cache": lambda function: function, "OFFSET": 1}
    assert "return" not in source and source.endswith("\nplus_one(1)")
    exec(source, names)
    assert names["plus_one"](3) == 7
    names["double"] = abs
    assert names["plus_one"](3) == 4


@pytest.mark.parametrize("source", ["x = 1", "%time x = 1"])
def test_a_cell_with_no_function_to_encode_stays(source):
    assert handout.encoded(source) == source


@pytest.mark.parametrize("path", lessons.ENGLISH, ids=lessons.short_name)
def test_no_line_of_our_own_versions_can_be_read(path):
    for cell in lessons.tagged(handout_of(path), "own-version"):
        lines = [line for line in cell.source.splitlines()[2:] if line and line[0] != "#"]
        assert lines and all(" = our_version(" in line for line in lines)


@pytest.mark.parametrize(
    "path",
    [pytest.param(p, marks=[pytest.mark.full] * (lessons.unit(p) != 4)) for p in lessons.ENGLISH],
    ids=lessons.short_name,
)
def test_it_prints_what_the_lesson_does(path):
    assert differences(lessons.read(path), run(handout_of(path))) == []


def test_the_checker_still_knows_our_version_for_the_lessons_function():
    lesson = run(handout_of(lessons.named("03")))
    assert lesson.softmax.__code__ in _defined_in(3)
