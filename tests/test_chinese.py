"""The Chinese edition cannot drift from the English one."""

import json
import re
import string

import pytest
from fontTools.ttLib import TTFont
from matplotlib import font_manager

from helpers.exercises import _LESSONS, check
from helpers.language import _LOCALE, set_language
from tools import lessons, translation

CATALOGUE = json.loads((_LOCALE / "zh.json").read_text(encoding="utf-8"))
each_lesson = pytest.mark.parametrize("path", lessons.ENGLISH, ids=lambda path: path.name[:2])
# Words that Chinese textbooks leave as they are, and the names that printed arrays contain.
KEPT = set("logit softmax sigmoid exp nan inf array true false dtype uint float sgd xor".split())


def editions(path):
    return lessons.read(path), lessons.read(lessons.chinese(path))


def formulas(markdown):
    """Displayed formulas, but for the words in them."""
    return [
        re.sub(r"\\text\{.*?\}", "", f) for f in re.findall(r"\$\$.*?\$\$", markdown, re.DOTALL)
    ]


def test_both_editions_have_the_same_lessons():
    assert sorted((lessons.ROOT / "notebooks/zh").glob("*.ipynb")) == list(
        map(lessons.chinese, lessons.ENGLISH)
    )


@each_lesson
def test_code_formulas_and_slides_are_the_same(path):
    english, chinese = editions(path)
    assert english.metadata == chinese.metadata
    differing = []
    for ours, theirs in zip(english.cells, chinese.cells, strict=True):
        theirs.metadata.pop("translates", None)
        assert (ours.id, ours.cell_type, ours.metadata) == (
            theirs.id,
            theirs.cell_type,
            theirs.metadata,
        )
        if ours.cell_type == "code":
            pairs = zip(ours.source.splitlines(), theirs.source.splitlines(), strict=True)
            differing += [pair for pair in pairs if pair[0] != pair[1]]
        else:
            assert formulas(ours.source) == formulas(theirs.source)
            assert lessons.snippets(ours.source) == lessons.snippets(theirs.source)
    assert differing == [('set_language("en")', 'set_language("zh")')]


@each_lesson
def test_no_english_paragraph_has_changed_since_its_translation(path):
    stale = [cell.source[:60] for cell in translation.out_of_date(*editions(path))]
    assert stale == [], "update the Chinese, then run: python -m tools.refresh NN --translated"


@each_lesson
def test_no_english_is_left_in_the_outputs_and_exercise_titles_agree(path):
    _, chinese = editions(path)
    for cell in chinese.cells:
        for output in cell.get("outputs", []):
            text = output.get("text") or output.data["text/plain"]
            assert set(re.findall("[a-z]{3,}", text.lower())) <= KEPT, text
    prose = "".join(cell.source for cell in chinese.cells)
    assert all(f"· {CATALOGUE[e.title]}" in prose for e in _LESSONS[int(path.name[:2])])


def test_an_edit_is_carried_over_and_flagged_until_it_is_translated():
    english, chinese = editions(lessons.ENGLISH[0])
    english.cells[0].source += " More."
    english.cells[2].source += "\nx = 1"
    carried = translation.carry_over(english, chinese, translated=False)
    assert carried.cells[0].source == chinese.cells[0].source
    assert carried.cells[2].source.endswith('set_language("zh")\nx = 1')
    assert translation.out_of_date(english, carried) == english.cells[:1]
    assert translation.out_of_date(english, translation.carry_over(english, carried, True)) == []


def test_every_message_has_a_translation_with_the_same_slots_and_none_is_unused():
    assert set(translation.messages()) == set(CATALOGUE)
    for english, chinese in CATALOGUE.items():
        assert re.findall("{.*?}", english) == re.findall("{.*?}", chinese) and chinese


def test_the_fonts_have_every_glyph():
    chinese = set(TTFont(_LOCALE / "CourseSansSC.otf").getBestCmap())
    latin = set(TTFont(font_manager.findfont("DejaVu Sans")).getBestCmap())
    needed = set("".join([*CATALOGUE, *CATALOGUE.values()])) - set(string.whitespace)
    assert {c for c in needed if ord(c) not in chinese | latin} == set(), (
        "run: python -m tools.build_font"
    )


def test_feedback_follows_the_language():
    set_language("zh")
    assert not re.search("[a-z]{3}", repr(check("broadcasting", "a")))
    with pytest.raises(ValueError, match="no language 'fr'"):
        set_language("fr")
