"""Every real lesson and problem set is marked alike in each edition."""

import json

import nbformat
import pytest

from benchmarks.marking import solved
from softmax_course.checker.course import lessons as declared
from softmax_course.cli import main as softmax_course
from softmax_course.marking import _assignment
from softmax_course.marking._assignment import shipped
from tests.marking import made_up
from tests.marking.handing_in import bare, done, prose, untouched, without_checks, write
from tools.lessons import unit

pytestmark = pytest.mark.usefixtures("in_process")

QUICK = ("03", "hw1")


@pytest.mark.in_step
@pytest.mark.parametrize(
    "name", [n if n in QUICK else pytest.param(n, marks=pytest.mark.full) for n in shipped()]
)
def test_solved_copies_get_full_marks_and_untouched_ones_none(name, mark):
    files = {}
    for student, cells in ("solved", done), ("blank", untouched):
        files[f"{student}.ipynb"] = cells(name)
        files[f"{student}-zh.ipynb"] = bare(without_checks(cells(name, "zh")))  # little to go by
    marked = mark(files, name)

    names = [exercise.name for exercise in declared()[unit(shipped()[name])]]
    assert marked.header == ["student", *names, "total", "note"]
    full = len(names)
    assert marked.totals == {"solved": full, "solved-zh": full, "blank": 0, "blank-zh": 0}
    for student, total in marked.totals.items():
        assert marked.note(student) == ("" if total else "Nothing in the notebook was answered.")


@pytest.mark.in_step
def test_a_handout_for_colab_is_marked_like_any_copy(mark, tmp_path):
    words = ["--no-launch", "--no-solutions", "--colab", "softmax-course", "--lang", "zh"]
    softmax_course([str(tmp_path / "copy"), *words])
    blank = json.loads(next(tmp_path.rglob("hw1.ipynb")).read_bytes())["cells"]
    answers = {c["id"]: c for c in done("hw1") if "exercise" in c["metadata"].get("tags", [])}
    filled = [answers.get(cell["id"], cell) for cell in blank]
    marked = mark({"ada.ipynb": filled, "bo.ipynb": bare(blank)}, "hw1")
    assert marked.lost() == [] and marked.reasons() == {}
    assert marked.note("bo") == "Nothing in the notebook was answered."


@pytest.mark.full
def test_after_a_real_update_the_new_file_counts(mark, tmp_path):
    home = tmp_path / "homes" / "ada" / "softmax-lessons"
    softmax_course([str(home), "--no-launch"])
    lesson = home / shipped()["03"].name
    notebook = solved(nbformat.read(lesson, 4))
    notebook.metadata.softmax_course.content = "an earlier lesson's"
    nbformat.write(notebook, lesson)
    softmax_course([str(home), "--update", "--no-launch"])
    marked = mark(tmp_path / "homes")
    assert marked.lost() == [] and f"Marked softmax-lessons/{lesson.name}," in marked.note()


def test_an_edit_of_one_edition_alone_does_not_mislead(mark, tmp_path, monkeypatch):
    edited = [*[prose("New words.")] * 3, *made_up.untouched("03")]
    notebooks = write(tmp_path / "course", made_up.files() | {"03_softmax.ipynb": edited})
    monkeypatch.setattr(_assignment, "NOTEBOOKS", notebooks)
    assert mark(bare(without_checks(made_up.done("03", "zh")))).lost() == []


def test_a_lessons_number_needs_no_zero_and_a_sets_name_no_case(mark, made_up_course):
    assert mark(made_up.done("03"), "3").totals == {"ada": 6}
    assert mark(made_up.done("hw1"), "HW1").totals == {"ada": 1}
