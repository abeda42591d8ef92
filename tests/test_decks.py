"""Each deck as a talk, and the guide's keys. tests/browser shows them."""

import re

import pytest

from helpers.language import set_language, tr
from softmax_course.checker.course import lessons as declared
from tests.slides import kind, slides
from tools import lessons

pytestmark = pytest.mark.in_step
WITH_DECKS = [path for path in lessons.ENGLISH if lessons.unit(path) not in (10, 11)]
each_deck = pytest.mark.parametrize("path", WITH_DECKS, ids=lessons.short_name)
each_edition = pytest.mark.parametrize("chinese", [False, True], ids=["en", "zh"])
FOLD_HEADING = r"<details><summary>.*</summary>\s+\*\*([^*\n]+)\*\*\n"


def deck(path, chinese):
    return slides(lessons.read(lessons.chinese(path) if chinese else path).cells)


def polls(talk):
    """Each poll's number, and the slide after it."""
    for slide, after in zip(talk, talk[1:], strict=False):
        if "**(a)**" in slide[0].source:
            yield re.search(r"\d+\.\d+", slide[0].source)[0], after


def question(number):
    lesson, place = map(int, number.split("."))
    return declared()[lesson][place - 1]


@each_deck
@each_edition
def test_every_slide_opens_with_a_heading(path, chinese):
    talk = deck(path, chinese)
    assert len(talk) >= 10
    for first, *_ in talk:
        assert first.cell_type == "markdown", first.source
        assert re.match(f"#{{1,3}} |{FOLD_HEADING}", first.source), first.source


@each_deck
def test_every_cell_has_a_type_that_the_show_knows(path):
    for cell in lessons.read(path).cells:
        for_homework = {"exercise", "hints"} & set(cell.metadata.get("tags", []))
        assert kind(cell) in (["skip"] if for_homework else ["slide", "fragment", "", "skip"])


@each_deck
@each_edition
def test_every_poll_is_followed_by_its_right_answer(path, chinese):
    found = dict(polls(deck(path, chinese)))
    assert found
    for number, (answer, *_) in found.items():
        assert "solution" in answer.metadata.tags
        assert re.match(FOLD_HEADING, answer.source)[1].startswith(f"({question(number).right})")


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
