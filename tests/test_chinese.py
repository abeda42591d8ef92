"""The Chinese edition cannot drift from the English one."""

import re
import string

import pytest
from fontTools.ttLib import TTFont
from matplotlib import font_manager

from helpers.datasets import PENGUINS
from helpers.exercises import check
from helpers.language import set_language, tr
from softmax_course.checker.course import lessons as declared
from softmax_course.figures.fonts import _CHINESE
from tests.prose import numbers
from tools import catalogue, lessons, translation

pytestmark = pytest.mark.in_step

CATALOGUE = {message.id: message.string for message in catalogue.read() if message.id}
each_lesson = pytest.mark.parametrize("path", lessons.ALL, ids=lessons.short_name)
# Words that Chinese textbooks leave as they are, and the names that printed arrays contain.
KEPT = set(
    "logit softmax sigmoid exp nan inf array true false dtype uint float sgd xor top".split()
)
IN_PENGUINS = set(re.findall("[a-z]{3,}", PENGUINS.read_text(encoding="utf-8").lower()))
IN_PENGUINS |= {"penguins", "csv", "npz", "ignore", "categories"}  # file names and arguments


def editions(path):
    return lessons.read(path), lessons.read(lessons.chinese(path))


def formulas(markdown):
    """Displayed formulas, but for the words in them."""
    return [
        re.sub(r"\\text\{.*?\}", "", f) for f in re.findall(r"\$\$.*?\$\$", markdown, re.DOTALL)
    ]


def test_both_editions_have_the_same_lessons():
    found = [*lessons.NOTEBOOKS.glob("zh/*.ipynb"), *lessons.NOTEBOOKS.glob("zh/homework/*.ipynb")]
    assert sorted(found) == sorted(map(lessons.chinese, lessons.ALL))


@each_lesson
def test_code_formulas_and_slides_are_the_same(path):
    english, chinese = editions(path)
    assert english.metadata == chinese.metadata
    differing = []
    for ours, theirs in zip(english.cells, chinese.cells, strict=True):
        theirs.metadata.pop("translates", None)
        slides = [cell.metadata.get("slideshow", {}).pop("text", "") for cell in (ours, theirs)]
        assert formulas(slides[0]) == formulas(slides[1])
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
def test_each_paragraph_has_the_same_numbers(path):
    """The lessons' tests tie the English ones to the outputs."""
    for ours, theirs in zip(*(edition.cells for edition in editions(path)), strict=True):
        texts = [translation.prose(cell) for cell in (ours, theirs)]
        english, chinese = map(numbers, texts)
        # Chinese may repeat a whole number where English has "it".
        assert english <= chinese and set(english) == set(chinese), texts[1]
        results = [re.findall(r"[\d.]+%|\d+\.\d+", text) for text in texts]
        assert results[0] == results[1], f"percentages and decimals keep their order: {texts[1]}"


@each_lesson
def test_no_english_paragraph_has_changed_since_its_translation(path):
    stale = [cell.source[:60] for cell in translation.out_of_date(*editions(path))]
    assert stale == [], "update the Chinese, then run: python -m tools.translation NN"


@each_lesson
def test_no_english_is_left_in_the_outputs_and_exercise_titles_agree(path):
    _, chinese = editions(path)
    kept = KEPT | IN_PENGUINS if path.name.startswith(("12", "project")) else KEPT
    for cell in chinese.cells:
        for output in cell.get("outputs", []):
            text = output.get("text") or output.data["text/plain"]
            text += "".join(
                re.findall('<img alt="(.*?)"', output.get("data", {}).get("text/html", ""))
            )
            text = re.sub(r"my_\w+|\w+_\d+", "", text)  # the names of the reader's functions
            assert set(re.findall("[a-z]{3,}", text.lower())) <= kept, text
    prose = "".join(cell.source for cell in chinese.cells)
    assert all(f"· {CATALOGUE[e.title]}" in prose for e in declared().get(lessons.unit(path), ()))


def test_no_message_has_only_a_comma_between_two_values():
    """A rate of 1 and 250 epochs would read as 1,250 epochs."""
    assert [text for text in CATALOGUE.values() if re.search(r"[\d}]，[\d{]", text)] == []


def test_both_notation_pages_have_the_same_formulas_on_each_row():
    def rows(name):
        lines = (lessons.ROOT / "docs" / name).read_text(encoding="utf-8").splitlines()
        return [sorted(re.findall(r"\$.*?\$", line)) for line in lines if line.startswith("|")]

    assert rows("notation.md") == rows("notation.zh-CN.md") != []


def test_an_edit_is_carried_over_and_flagged_until_it_is_translated():
    english, chinese = editions(lessons.ENGLISH[0])
    english.cells[0].source += " More."
    english.cells[2].source += "\nx = 1"
    carried = translation.carry_over(english, chinese)
    assert carried.cells[0].source == chinese.cells[0].source
    assert carried.cells[2].source.endswith('set_language("zh")\nx = 1')
    assert translation.out_of_date(english, carried) == english.cells[:1]
    translation.mark_as_translated(english, carried)
    assert translation.out_of_date(english, carried) == []


def test_a_reworded_sentence_is_recorded_with_no_run_and_changed_code_is_not(tmp_path, monkeypatch):
    english, chinese = editions(lessons.ENGLISH[0])
    path, twin = tmp_path / "00_mine.ipynb", tmp_path / "zh" / "00_mine.ipynb"
    for name, value in {"ROOT": tmp_path, "NOTEBOOKS": tmp_path, "ALL": [path]}.items():
        monkeypatch.setattr(lessons, name, value)
    monkeypatch.setattr(catalogue, "update", lambda: None)
    monkeypatch.setattr("sys.argv", ["translation", "00"])
    english.cells[0].source += " More."
    chinese.cells[0].source += "还有。"
    twin.parent.mkdir()
    lessons.write(english, path)
    lessons.write(chinese, twin)
    translation.main()
    chinese.cells[0].metadata.translates = translation.fingerprint(english.cells[0])
    assert lessons.read(twin) == chinese

    english.cells[2].source += "\nx = 1"
    lessons.write(english, path)
    with pytest.raises(SystemExit, match="tools.refresh 00"):
        translation.main()


def test_the_catalogue_has_every_message_translated():
    def uses(messages):
        return {m.id: sorted(m.auto_comments) for m in messages if m.id}

    remedy = "run python -m tools.translation, and translate what it lists"
    assert uses(catalogue.template()) == uses(catalogue.read()), remedy
    set_language("zh")
    assert {english: tr(english) for english in CATALOGUE} == CATALOGUE, remedy


def test_each_translation_has_the_same_slots_and_numbers():
    for english, chinese in CATALOGUE.items():
        assert re.findall("{.*?}", english) == re.findall("{.*?}", chinese)
        assert numbers(english) <= numbers(chinese), chinese
        assert set(numbers(chinese)) - set(numbers(english)) <= {"0", "1"}, chinese  # "its zeros"


def test_the_fonts_have_every_glyph():
    chinese = set(TTFont(_CHINESE).getBestCmap())
    latin = set(TTFont(font_manager.findfont("DejaVu Sans")).getBestCmap())
    needed = set("".join([*CATALOGUE, *CATALOGUE.values()])) - set(string.whitespace)
    assert {c for c in needed if ord(c) not in chinese | latin} == set()


def test_feedback_follows_the_language():
    set_language("zh")
    assert not re.search("[a-z]{3}", repr(check("broadcasting", "a")))
    assert tr("") == "" and tr("my own words") == "my own words"
    with pytest.raises(ValueError, match="no language 'fr'"):
        set_language("fr")
