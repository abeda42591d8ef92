"""Every lesson and problem set, in each edition and release, is marked alike."""

import nbformat
import pytest

from benchmarks.marking import solved
from softmax_course.checker.course import lessons as declared
from softmax_course.cli import main as softmax_course
from softmax_course.marking import _assignment
from softmax_course.marking._assignment import shipped
from tests.marking.handing_in import (
    answer,
    bare,
    done,
    prose,
    released,
    untouched,
    without_checks,
    write,
)
from tools.lessons import unit

pytestmark = [pytest.mark.usefixtures("in_process"), pytest.mark.in_step]


def editions(name):
    was_released = name < "12"
    return ["en", "zh", *["c9594fa", "c9594fa zh/"] * was_released]


def asked(cells):
    return sum("exercise" in cell["metadata"].get("tags", []) for cell in cells)


@pytest.mark.parametrize("name", shipped())
def test_solved_copies_get_full_marks_and_untouched_ones_none(name, mark):
    files, wanted = {}, {}
    for number, edition in enumerate(editions(name)):
        full, blank = done(name, edition), untouched(name, edition)
        if "zh" in edition:  # as little as may be left to go by
            full, blank = bare(without_checks(full)), bare(without_checks(blank))
        files |= {f"solved{number}.ipynb": full, f"blank{number}.ipynb": blank}
        wanted |= {f"solved{number}": asked(untouched(name, edition)), f"blank{number}": 0}
    marked = mark(files, name)

    names = [exercise.name for exercise in declared()[unit(shipped()[name])]]
    assert marked.header == ["student", *names, "total", "note"]
    assert marked.totals == wanted and wanted["solved0"] == len(names)
    for student, total in wanted.items():
        assert marked.note(student) == ("" if total else "Nothing in the notebook was answered.")


def test_a_replaced_exercise_is_judged_as_it_was_asked_and_fills_todays_column(mark):
    marked = mark(done("05", "c9594fa"), "05")
    assert marked.lost() == [] and "best_rate" in marked.header
    assert "my_update" in marked.page().text and "as your release" in marked.page().text


def test_an_edit_of_one_edition_alone_does_not_mislead(mark, tmp_path, monkeypatch):
    edited = [prose("New words."), prose("More of them."), *untouched("hw1")]
    files = {"homework/hw1.ipynb": edited, "zh/homework/hw1.ipynb": untouched("hw1", "zh")}
    handed_in = bare(without_checks(done("hw1", "zh")))
    monkeypatch.setattr(_assignment, "NOTEBOOKS", write(tmp_path / "course", files))
    assert mark(handed_in, "Hw1").lost() == []


def test_a_lessons_number_needs_no_zero_and_a_sets_name_no_case(mark):
    assert mark(done("03"), "3").totals == {"ada": 6}
    assert mark(done("hw1"), "HW1").lost() == []


def test_after_an_update_the_new_file_counts_and_the_answer_to_the_new_question(mark, tmp_path):
    home = tmp_path / "homes" / "ada" / "softmax-lessons"
    lesson = home / shipped()["05"].name
    old = released("05", "c9594fa")
    write(home, {lesson.name: nbformat.writes(solved(old))})
    softmax_course([str(home), "--update", "--no-launch"])
    marked = mark(tmp_path / "homes", "05")
    assert marked.lost() == []  # the replaced exercises are quoted at the end
    assert f"Marked softmax-lessons/{lesson.name}, and not " in marked.note()

    cells = nbformat.read(lesson, 4).cells
    write(home, {lesson.name: answer(cells, "best_rate", "answer = [7, 7]")})
    assert mark(tmp_path / "homes", "05").lost() == ["best_rate"]
