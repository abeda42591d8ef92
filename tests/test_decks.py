"""Each deck as a talk, and the guide's keys. tests/browser shows them."""

import re
from itertools import pairwise

import pytest

from helpers.language import set_language, tr
from softmax_course.checker.course import lessons as declared
from softmax_course.notebooks.cells import checked, is_code, tags
from tests.slides import kind, markdown, slides
from tools import lessons, pace

pytestmark = pytest.mark.in_step
WITH_DECKS = [path for path in lessons.ENGLISH if lessons.unit(path) not in (10, 11)]
each_deck = pytest.mark.parametrize("path", WITH_DECKS, ids=lessons.short_name)
each_edition = pytest.mark.parametrize("chinese", [False, True], ids=["en", "zh"])


def read(path, chinese=False):
    return lessons.read(lessons.chinese(path) if chinese else path).cells


def figures(text):
    """The percentages, the decimals and the whole numbers over 10."""
    plain = re.sub(r"(?<=\d)(,|\{,\}|\\,)(?=\d{3}(?!\d))", "", text).replace(r"\%", "%")
    found = re.findall(r"\d+(?:\.\d+)?%?", plain)
    return {number for number in found if not number.isdigit() or int(number) > 10}


def test_figures_are_found_however_they_are_written():
    text = r"In 03, 10 of 60,000 or $1{,}200$ are 5% or $7\%$ of $[0.5,11]$, or 12."
    assert figures(text) == {"60000", "1200", "5%", "7%", "0.5", "11", "12"}


@each_deck
@each_edition
def test_every_slide_opens_with_a_heading(path, chinese):
    talk = slides(read(path, chinese))
    assert len(talk) >= 10
    assert [first.id for first, *_ in talk if not re.match("#{1,3} ", markdown(first))] == []


@each_deck
def test_no_slide_has_more_than_60_words(path):
    words = {s[0].id: sum(pace.words(markdown(cell)) for cell in s) for s in slides(read(path))}
    assert {first: count for first, count in words.items() if count > 60} == {}


@each_deck
@each_edition
def test_every_cell_has_a_known_type_and_only_those_in_a_slide_have_slide_text(path, chinese):
    for cell in read(path, chinese):
        for_homework = {"exercise", "hints"} & tags(cell)
        assert kind(cell) in (["skip"] if for_homework else ["slide", "fragment", "", "skip"])
        assert kind(cell) != "skip" or not lessons.slide_text(cell), cell.id


@each_deck
@each_edition
def test_every_poll_is_a_slide_and_the_next_has_its_right_answer(path, chinese):
    cells, by_name = read(path, chinese), {e.name: e for e in declared()[lessons.unit(path)]}
    talk = slides(cells)
    polls = [
        n for n, cell in enumerate(cells[:-1])
        if "**(a)**" in cell.source and "exercise" in tags(cells[n + 1])
    ]  # fmt: skip
    assert polls
    for n in polls:
        (name,) = checked(cells[n + 1])
        solution = next(cell for cell in cells[n:] if "solution" in tags(cell))
        after = [then[0].id for now, then in pairwise(talk) if cells[n] in now]
        assert after == [solution.id], f"{name} must be on a slide, and its solution on the next"
        letters = re.findall(r"\*\*\(([a-z])\)\*\*", lessons.slide_text(solution))
        assert letters == [by_name[name].right], name


@each_deck
@each_edition
def test_every_widget_has_a_slide_to_itself_under_a_heading(path, chinese):
    cells = read(path, chinese)
    for cell in cells:
        if is_code(cell) and re.search(r"^widgets\.", cell.source, re.MULTILINE):
            assert [cell] in slides(cells), cell.id
            assert re.fullmatch("## .+", lessons.slide_text(cell)), cell.id


@each_deck
@each_edition
def test_every_figure_on_a_slide_stands_in_the_prose(path, chinese):
    """The lesson's own tests check the prose against what the code gives."""
    cells = read(path, chinese)
    prose = figures("\n".join(cell.source for cell in cells if not is_code(cell)))
    strays = {cell.id: figures(lessons.slide_text(cell)) - prose for cell in cells}
    assert {name: found for name, found in strays.items() if found} == {}


@each_edition
def test_every_key_in_the_guide_is_right(chinese):
    set_language("zh" if chinese else "en")
    guide = lessons.ROOT / "docs" / ("teaching.zh-CN.md" if chinese else "teaching.md")
    keys = re.findall(r'- \*\*(?:Poll "|投票“)(.*?)["”]:?\*\*(.*)', guide.read_text("utf-8"))
    by_title = {tr(e.title): e for lesson in declared().values() for e in lesson}
    assert keys
    for title, key in keys:
        asked = by_title[title]
        assert re.findall(r"\((\w)\) ✓", key) == [asked.right]
        assert len(re.findall(r"\([a-e]\)", key)) == 1 + len(asked.mistakes)
