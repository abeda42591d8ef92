"""marks.csv and the pages say what is true, to the right person, and harm nothing."""

import hashlib
import json
import os
import re

import pytest

from helpers.exercises import check
from helpers.language import set_language
from softmax_course.checker.course import by_name
from tests.marking.handing_in import (
    NAIVE_SOFTMAX,
    Page,
    answer,
    bare,
    code,
    contents,
    prose,
    write,
    zipped,
)
from tests.marking.made_up import LABEL, done, untouched

pytestmark = pytest.mark.usefixtures("in_process", "made_up_course")

ONE = [code('check("divide_by_sum", "c")')]
SOFTMAX, LARGE_LOGITS = (by_name()[name].title for name in ("softmax", "large_logits"))


@pytest.fixture
def small_class():
    naive = answer(done("03"), "softmax", NAIVE_SOFTMAX)
    return {
        "Adaeze.ipynb": answer(naive, "divide_by_sum", 'answer = "a"'),
        "Bohdan.ipynb": answer(naive, "large_logits", "answer = ..."),
        "Chiara.ipynb": done("03"),
        "Dmitri.ipynb": b"",
    }


def overflow():
    names = {}
    exec("import numpy as np\n" + NAIVE_SOFTMAX, names)
    return check("softmax", names["my_softmax"]).message.partition("\n")[0]


def writing(*cells, edition="en"):
    """hw1 with these cells in place of the one for the written answer."""
    notebook = untouched("hw1", edition)
    (at,) = [i for i, c in enumerate(notebook) if "written-answer" in c["metadata"].get("tags", [])]
    return [*notebook[:at], *cells, *notebook[at + 1 :]]


def test_the_teachers_page_counts_the_mistakes_and_says_where_to_look(mark, small_class):
    text = mark(small_class).teachers.text
    assert "Submissions marked3 / 4" in text and "Median mark4 / 6 Full marks1" in text
    assert f"3.4 · {SOFTMAX} ✓ 1 ✗ 2 33%" in text
    assert f"3.3 · {LARGE_LOGITS} ✓ 2 ○ 1 67%" in text
    commonest = text.partition("What to go over")[2].partition("Who made")[0]
    assert f"2of 3 3.4 · {SOFTMAX} {overflow()}" in commonest
    assert commonest.index("3.4") < commonest.index("1of 3 3.1")
    assert "np.exp(logits).sum" in commonest and "Adaeze" not in commonest
    assert "Question 3.1." in commonest  # or the example's letter would mean nothing
    assert "Revisit: 03 · Softmax › Large logits" in commonest
    assert "need a look Dmitri Could not read" in text


def test_a_students_page_has_their_answers_and_nobody_elses(mark, small_class):
    text = mark(small_class).page("Bohdan").text
    assert "4 / 6" in text and overflow() in text and "np.exp(logits).sum" in text
    assert f"3.3 · {LARGE_LOGITS}○ Not attempted" in text
    assert not re.search("Adaeze|Chiara|Dmitri", text)
    assert "logits.max" not in text and 'answer = "a"' not in text


@pytest.mark.in_step
def test_the_pages_and_diagnoses_come_in_chinese(mark, small_class):
    small_class["Chiara.ipynb"] = answer(done("03"), "softmax", "raise KeyError")
    marked = mark(small_class, "03", "--lang", "zh")
    set_language("zh")
    assert overflow() in marked.page("Bohdan").text and overflow() in marked.teachers.text
    assert ("lang", "zh") in marked.teachers.attributes and "是空的" in marked.note("Dmitri")
    for page in marked.folder.rglob("*.html"):
        words = re.sub(r"(?s)<(pre|style).*?</\1>|<.*?>", "", page.read_text(encoding="utf-8"))
        assert not re.search(r"[a-z]{2} [a-z]{2}", words)


@pytest.mark.parametrize(
    "notebook",
    [
        lambda: writing(prose(f"{LABEL}\n\nOrder stays.\n\nCosts move.")),
        lambda: writing(prose(f"{LABEL}: Order stays.\nCosts move.")),
        lambda: writing(prose("Order stays."), prose("#### My second part\n\nCosts move.")),
        lambda: writing(code(f"{LABEL}\n\nOrder stays."), code("# Costs move.")),
        lambda: writing(prose("**第 2 题的回答**\n\nOrder stays. Costs move."), edition="zh"),
        lambda: [prose(f"{LABEL}\n\nOrder stays. Costs move."), *untouched("hw1")],
    ],
)
def test_written_answers_are_gathered_and_only_the_teacher_gets_the_guide(notebook, mark):
    marked = mark({"ada.ipynb": bare(notebook()), "bo.ipynb": untouched("hw1", "zh")}, "hw1")
    written = marked.teachers.text.partition("Written answers")[2]
    assert re.search("order change.*Give a point.*ada ?Order stays.*Costs move. ○.*bo", written)
    own = marked.page().text.partition("Written answers")[2]
    assert "Order stays." in own and not re.search("Give a point|Write here|order change", own)
    assert "Revisit: Large logits" in marked.page().text


def test_a_written_answer_has_its_code_but_no_check_and_ends_at_the_next_heading(mark):
    cells = writing(code("gradient_check(f, w)"), code('check("softmax", softmax)'))
    written = mark([*cells, prose("Goodbye.")], "hw1").page().text.partition("Written answers")[2]
    assert "gradient_check(f, w) Elsewhere in the notebook:Goodbye." in written
    assert "softmax" not in written


def test_a_very_long_answer_is_cut_short_and_says_so(mark):
    cells = answer(writing(prose("w" * 20_001)), "softmax", f"my_softmax = '{'c' * 5000}'")
    text = mark(cells, "hw1").page().text
    assert " " + "w" * 20_000 + " […]" in text and "c […]" in text


def test_what_a_student_wrote_stays_text_and_the_pages_load_nothing(mark):
    hostile = (
        "<script>alert(1)</script> <img src=x onerror=alert(1)> ![a](http://example.invalid/a.png) "
        r"[b](javascript:alert(1)) $\text{<script>}$ $\href{http://example.invalid}{x}$ $\frac{$ "
        r"$$x^2$$ {{ 7 * 7 }}"
    )
    hostile = hostile.replace("</script> ", "</script>\n\nAnd ")
    cells = answer(writing(prose(f"{LABEL}\n\n{hostile}")), "softmax", "my_softmax = '<script>'")
    marked = mark({"ada.ipynb": cells}, "hw1")
    for page in marked.page(), marked.teachers:
        assert "<script>alert(1)</script>" in page.text and "{{ 7 * 7 }}" in page.text
        assert "msup" in page.tags and not page.tags & {"script", "img", "link", "iframe"}
        assert ("display", "block") in page.attributes
        links = {value for name, value in page.attributes if name in ("href", "src")}
        assert links <= {"#look", "students/ada.html"}


def test_any_name_is_text_in_the_marks_and_the_pages(mark, tmp_path):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", " =1"]
    others = ["<b>", "王芳", 'a,"b"', "CON", "Ada", "ada", "x" * 300, "100% #1?"]
    files = {f"{name}/a.ipynb": ONE for name in [*formulas, *others, "a;=1"]}
    marked = mark(write(tmp_path, {"all.zip": zipped(files)}) / "all.zip")
    assert set(marked.rows) == {*(f"'{name}" for name in formulas), *others, "a;'=1"}
    assert (marked.folder / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    pages = list((marked.folder / "students").iterdir())
    assert len({page.name.lower() for page in pages}) == len(files)
    assert all(re.fullmatch(r"[\w-]{1,60}\.html", page.name) for page in pages)
    assert "<b>" in marked.teachers.text and "<b>" in Page(marked.folder / "students/b.html").text


def test_a_second_run_replaces_its_own_files_and_keeps_everyone_elses(mark, tmp_path):
    out = write(tmp_path / "marked", {"marks.csv": "mine", "students/list.html": "also mine"})
    mark({"ada.ipynb": ONE, "bo.ipynb": ONE, "cy.ipynb": ONE})
    assert (out / "marks.kept-1.csv").read_text() == "mine"
    first = contents(out)
    mark(tmp_path / "class")
    assert contents(out) == first

    edited = (out / "marks.csv").read_bytes() + b"with the written marks"
    write(out, {"marks.csv": edited, "students/cy.html": "with my comments"})
    for name in ("bo", "cy"):
        (tmp_path / "class" / f"{name}.ipynb").unlink()
    assert mark(tmp_path / "class", "03", "--afresh").totals == {"ada": 1}
    assert (out / "marks.kept-2.csv").read_bytes() == edited
    assert sorted(os.listdir(out / "students")) == ["ada.html", "cy.html", "list.html"]


@pytest.mark.parametrize(("version", "is_kept"), [(1, False), (2, True)])
def test_the_record_of_an_earlier_run_is_read_as_release_1_1_wrote_it(
    version, is_kept, mark, tmp_path
):
    digest = hashlib.sha256(b"marks.csv\0old").hexdigest()
    record = f'\n{{"version": {version}, "sha256": "{digest}"}}\n{{"version": 1, "sha'
    out = write(tmp_path / "marked", {"marks.csv": "old", ".softmax-mark": record})
    assert mark(ONE).totals == {"ada": 1}
    assert (out / "marks.kept-1.csv").exists() == is_kept


def test_the_example_of_a_mistake_is_its_shortest_and_a_wrong_answer_shows_its_input(mark):
    longer = NAIVE_SOFTMAX.replace("logits", "scores_of_the_classes")
    files = {"ada.ipynb": longer, "bo.ipynb": NAIVE_SOFTMAX}
    marked = mark({name: answer(done("03"), "softmax", source) for name, source in files.items()})
    assert "np.exp(logits)" in marked.teachers.text and "scores_of" not in marked.teachers.text
    assert ("class", "evidence") in marked.page().attributes


def test_half_an_emoji_costs_nothing(mark):
    cells = answer(done("03"), "large_logits", "answer = 'c'  # \ud83d")
    assert mark({"ada.ipynb": json.dumps({"cells": cells})}).lost() == []


def test_a_note_from_an_update_is_no_part_of_a_written_answer(mark):
    cells = writing(prose("It used to be worded otherwise.", "update-note"), prose("Order stays."))
    written = mark({"ada.ipynb": cells}, "hw1").page().text.partition("Written answers")[2]
    assert "Order stays." in written and "otherwise" not in written


def test_both_pages_show_what_may_be_a_written_answer_in_the_wrong_place(mark):
    marked = mark([*untouched("hw1"), code("# Order stays.")], "hw1")
    assert "# Order stays." in marked.teachers.text and "# Order stays." in marked.page().text
    assert list(marked.reasons()) == ["written_2"]
