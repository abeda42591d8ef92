"""Each lesson as a chapter: its core path, its stated time, and what its collapsed cells hold."""

import ast
import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tools import lessons, pace

pytestmark = pytest.mark.in_step
each_lesson = pytest.mark.parametrize("path", lessons.ENGLISH, ids=lessons.short_name)
CORE = lessons.ENGLISH[1:8]


@each_lesson
def test_the_stated_times_are_those_of_the_rule(path):
    lesson = lessons.read(path)
    stated = re.findall(r"[Aa]bout (\d+) minutes", lesson.cells[0].source)
    assert list(map(int, stated)) == [pace.minutes(part) for part in pace.parts(lesson)]


def test_the_core_path_takes_at_most_four_and_a_half_hours():
    assert sum(pace.minutes(pace.parts(lessons.read(path))[0]) for path in CORE) <= 270


@pytest.mark.parametrize("path", CORE, ids=lessons.short_name)
def test_a_core_ends_with_its_recap_and_the_link_onward(path):
    core, deeper = pace.parts(lessons.read(path))
    onward = lessons.ENGLISH[lessons.ENGLISH.index(path) + 1].name
    assert "## Recap" in core[-1].source and f"]({onward})" in core[-1].source
    assert deeper[0].source.startswith("## Going deeper")


@each_lesson
def test_the_lessons_own_versions_only_define_functions(path):
    """So a collapsed cell shows no result, and a handout can do without its text."""
    for cell in lessons.tagged(lessons.read(path), "own-version"):
        assert {type(statement) for statement in ast.parse(cell.source).body} == {ast.FunctionDef}


@each_lesson
def test_the_exercises_are_numbered_in_order(path):
    text = "\n".join(cell.source for cell in lessons.read(path).cells)
    found = re.findall(r"^### Exercise (\d+)\.(\d+) · ", text, re.MULTILINE)
    assert found == [(str(lessons.unit(path)), str(n + 1)) for n in range(len(found))]


def test_the_rule_counts_words_lines_exercises_and_widgets():
    cells = [
        new_markdown_cell("## " + "word " * 299 + "$$a + b$$"),  # 3 minutes
        new_markdown_cell("word " * 900, metadata={"tags": ["hints"]}),
        new_code_cell("x = 1\n\n" * 19 + "widgets.Mine()"),  # 4 and 5
        new_code_cell("def mine():\n    return ...", metadata={"tags": ["exercise"]}),  # 6
        new_code_cell("answer = ...", metadata={"tags": ["exercise"]}),  # 2
    ]
    assert pace.minutes(cells) == 20 and pace.minutes([*cells, new_markdown_cell("More.")]) == 25
