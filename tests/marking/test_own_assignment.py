"""A teacher's own notebook as the assignment, with checks that the students may never see."""

import importlib
import re
import sys

import pytest

from softmax_course.marking import _declarations
from tests.marking.handing_in import answer, code, contents, prose, write
from tests.marking.made_up import done
from tools.lessons import ROOT, snippets

IMPORTS = "import numpy as np\nfrom helpers.exercises import Case, Code, Mistake, Question, check\n"
REAL = """
def secret_margin(logits):
    return np.sort(logits)[-1] - np.sort(logits)[-2]

margin = Code("margin", "The lead", secret_margin, [Case([1.0, 4.0]), Case([0.5, 3.0, -2.0])],
              [Mistake("whole_range", "You compared the winner with the last class.", np.ptp)])
ties = Question("ties", "Equal logits", "b", "They share it equally.")
rows = Question("rows", "Rows", float(open("rows.txt").read()), "Count them.")
"""
WEAK = """
def easy(logits):
    return abs(logits[-1] - logits[-2])

margin = Code("margin", "The lead", easy, [Case([1.0, 4.0])])
ties = Question("ties", "Equal logits", "a", "As I say.")
rows = Question("rows", "Rows", 0, "")
"""
RIGHT = "def my_margin(o):\n    second, first = np.sort(o)[-2:]\n    return first - second"
RANGE = "def my_margin(o):\n    return o.max() - o.min()"


def quiz(top, margin, ties, rows="...", checks=True):
    def cell(source, line):
        return code(f"{source}\n{line}" if checks else source)

    return [
        prose("# Quiz"),
        code(top),
        prose("## The lead\n\nHow far ahead is the winner?"),
        cell(margin, "check(margin, my_margin)"),
        prose("## Two questions\n\nFirst, ties."),
        cell(f"answer = {ties}", "check(ties, answer)"),
        prose("How many rows are there?"),
        cell(f"answer = {rows}", "check(rows, answer)"),
    ]


def set_quiz(folder, in_module):
    top = IMPORTS + ("from checks import margin, rows, ties" if in_module else REAL)
    files = {"quiz.ipynb": quiz(top, RIGHT, '"b"', "7"), "rows.txt": "7"}
    return (
        write(folder, files | ({"checks.py": IMPORTS + REAL} if in_module else {})) / "quiz.ipynb"
    )


@pytest.mark.parametrize("in_module", [False, True])
def test_the_teachers_checks_decide_whatever_the_students_copy_has(
    in_module, mark, tmp_path, in_process
):
    importing = IMPORTS + "from checks import *"
    counted = "7" if in_module else "np.loadtxt('rows.txt')"
    files = {
        "same.ipynb": quiz(IMPORTS + WEAK, RIGHT, '"b"', "7"),
        "unchecked.ipynb": quiz("import numpy as np", RIGHT, '"b"', counted, checks=False),
        "weak.ipynb": quiz(IMPORTS + WEAK, RANGE, '"a"', "0"),
        "edited/quiz.ipynb": quiz(importing, RANGE, '"a"', "0"),
        "edited/checks.py": IMPORTS + WEAK,
        "blank.ipynb": quiz(IMPORTS + WEAK, "def my_margin(o):\n    return ...", "..."),
        "peeks.ipynb": quiz(IMPORTS + REAL, "my_margin = margin.reference", "ties.right"),
        "calls.ipynb": quiz(IMPORTS + REAL, "my_margin = lambda o: secret_margin(o)", "..."),
        "imports.ipynb": quiz(importing, "my_margin = lambda o: secret_margin(o)", "..."),
    }
    assignment = set_quiz(tmp_path / "private", in_module)
    before = contents(assignment.parent)
    marked = mark(files, assignment)
    assert marked.header == ["student", "margin", "ties", "rows", "total", "note"]
    assert {s: total for s, total in marked.totals.items() if total} == {"same": 3, "unchecked": 3}
    told = "Your result matches a known mistake: “You compared the winner with the last class.”"
    assert f"2of 8 1 · The lead {told}" in marked.teachers.text
    assert not re.search("np.sort|secret|share it", marked.page("weak").text)
    assert contents(assignment.parent) == before


def test_a_copy_without_checks_is_decided_and_gets_no_other_file_of_the_teachers(
    mark, tmp_path, in_process
):
    assignment = set_quiz(write(tmp_path / "private", {"key.txt": "7"}), False)
    cells = quiz("import numpy as np", RANGE, '"a"', "np.loadtxt('key.txt')", checks=False)
    marked = mark(cells, assignment)
    assert marked.totals == {"ada": 0} and list(marked.reasons()) == ["rows"]


def test_a_module_that_declares_exercises_is_not_lent(mark, tmp_path, in_process):
    cells = quiz(IMPORTS, RIGHT, "open('checks.py').read()", "np.loadtxt('rows.txt')")
    marked = mark(cells, set_quiz(tmp_path / "private", True))
    assert "FileNotFound" in marked.reasons()["ties"] and "FileNotFound" in marked.reasons()["rows"]


def test_a_students_module_does_not_replace_the_teachers_of_that_name(mark, tmp_path):
    importing = IMPORTS + "from checks import *"
    files = {
        "ada/quiz.ipynb": quiz(importing, "my_margin = lambda o: easy(o)", '"a"', "7"),
        "ada/checks.py": IMPORTS + WEAK,
        "bo/quiz.ipynb": quiz(importing, RIGHT, '"b"', "7"),
    }
    assert mark(files, set_quiz(tmp_path / "私有 题目", True)).totals == {"ada": 1, "bo": 3}


def test_the_examples_in_the_manual_work(mark, tmp_path, in_process):
    function, question, *_ = snippets((ROOT / "docs/exercises.md").read_text(encoding="utf-8"))
    assignment = write(tmp_path, {"a.ipynb": [code(function), code(question)]}) / "a.ipynb"
    solved = function.replace("return ...", "return np.diff(np.sort(logits))[-1]")
    files = {
        "ada.ipynb": [code(solved), code(question)],
        "bo.ipynb": [
            code(function),
            code(question.replace('check(ties, "b")', 'check(ties, "a")')),
        ],
    }
    assert mark(files, assignment).totals == {"ada": 2, "bo": 0}

    teachers, students = snippets((ROOT / "docs/marking.md").read_text(encoding="utf-8"))
    write(tmp_path, {"a.ipynb": [code(teachers)]})
    right = students.replace("return ...", "return np.diff(np.sort(logits))[-1]")
    files = {"ada.ipynb": [code(right)], "bo.ipynb": [code(students)]}
    assert mark(files, assignment).totals == {"ada": 1, "bo": 0}


def test_an_edited_lesson_is_marked_by_its_own_list_of_exercises(mark, tmp_path, in_process):
    mine = code(IMPORTS + "mine = Question('mine', 'Mine', 3, '')\nthree = ...\ncheck(mine, three)")
    write(tmp_path, {"edited.ipynb": [*answer(done("03"), "logits_for"), mine]})
    marked = mark([*done("03"), code("three = 3")], tmp_path / "edited.ipynb")
    assert "logits_for" not in marked.header and marked.header[-3] == "mine"
    assert marked.lost() == []


def test_a_student_may_write_the_teachers_solution_word_for_word(mark, tmp_path, in_process):
    blank = quiz(IMPORTS + REAL, "def my_margin(o):\n    return ...", "...")
    write(tmp_path, {"a.ipynb": [*blank, code(RIGHT), code("answer = 7")], "rows.txt": "7"})
    marked = mark(quiz(IMPORTS, RIGHT, '"b"', "7"), tmp_path / "a.ipynb")
    assert marked.lost() == []


@pytest.mark.parametrize("under", ["No.", "*Write here.*"])
def test_a_written_answer_may_be_the_teachers_but_a_placeholder_is_none(
    under, mark, tmp_path, in_process
):
    cells = [prose("## Is it?", "written"), prose(f"**Answer**\n\n{under}", "written-answer")]
    marked = mark(cells, write(tmp_path, {"a.ipynb": cells}) / "a.ipynb")
    assert ("written_1" in marked.reasons()) == (under == "No.")


def test_one_variable_may_hold_each_exercise_in_turn(mark, tmp_path, in_process):
    def notebook(*answers):
        cell = "q = Question('q{0}', 'Number {0}', {0}, '')\nanswer = {1}\ncheck(q, answer)"
        return [code(IMPORTS), *(code(cell.format(*pair)) for pair in answers)]

    write(tmp_path, {"a.ipynb": notebook((1, "..."), (2, "..."), (3, "..."))})
    assert mark(notebook((3, 3), (2, 3), (1, 1)), tmp_path / "a.ipynb").lost() == ["q2"]


def test_one_answer_may_be_checked_twice(mark, tmp_path, in_process):
    two = "a = Code('a', 'A', abs, [Case(1)])\nb = Code('b', 'B', abs, [Case(-1)])\n"
    write(tmp_path, {"a.ipynb": [code(IMPORTS + two), code("f = ...\ncheck(a, f)\ncheck(b, f)")]})
    files = {"ada.ipynb": [code("f = lambda x: x\ncheck(a, f)")], "bo.ipynb": [code("f = abs")]}
    files["cy.ipynb"] = [code("f = abs\ncheck(a, f)")]
    assert mark(files, tmp_path / "a.ipynb").totals == {"ada": 1, "bo": 2, "cy": 2}


@pytest.mark.parametrize(
    ("source", "error"),
    [
        (b"", "It is empty"),
        ("x = 1", r"needs a line check\(exercise, answer\)"),
        ("check('no_such', 1)", "no name of one of the course's exercises"),
        ("check(undeclared, 1)", "NameError"),
        ("from missing import q\ncheck(q, 1)", "Cell 1 fails with ModuleNotFoundError"),
        ("q = Question('q', 'Q', 1 2, '')\ncheck(q, 1)", "Cell 1 has a SyntaxError"),
        ("check('softmax', f", "Cell 1 has a SyntaxError"),
        ("check(Question('q', 'A', 1, ''), 1)\ncheck(Question('q', 'B', 1, ''), 1)", "two columns"),
        ("q = Code('q', 'Q', lambda x: 1 / x, [Case(0)])\ncheck(q, f)", "at fault, not the answer"),
        ("check(Question('total', 'Q', 1, ''), 1)", "two columns 'total'"),
    ],
)
def test_a_fault_in_the_assignment_stops_the_marking(source, error, mark, tmp_path):
    write(tmp_path, {"a.ipynb": source and [code(IMPORTS + source)]})
    with pytest.raises(SystemExit, match=error):
        mark(done("03"), tmp_path / "a.ipynb")
    assert not (tmp_path / "marked").exists()


def test_the_teachers_data_replaces_a_students_and_the_solutions_fill_no_gap(
    mark, tmp_path, in_process
):
    files = {
        "ada/quiz.ipynb": quiz(
            IMPORTS, "my_margin = secret_margin", "...", "np.loadtxt('rows.txt')"
        ),
        "ada/rows.txt": "8",
    }
    marked = mark(files, set_quiz(tmp_path / "private", False))
    assert marked.lost() == ["margin", "ties"] and "NameError" in marked.page().text


def test_a_check_that_only_shows_how_does_not_hide_where_the_answer_goes(
    mark, tmp_path, in_process
):
    shown = code(IMPORTS + "q = Question('q', 'Q', 3, '')\ncheck(q, 0)")
    write(tmp_path, {"a.ipynb": [shown, code("three = ...\ncheck(q, three)")]})
    assert mark([code("three = 3")], tmp_path / "a.ipynb").totals == {"ada": 1}


def test_an_example_in_the_assignments_prose_is_not_the_students(mark, tmp_path, in_process):
    example = prose("```python\nf = abs\ncheck(a, f)\n```")
    cells = [code(IMPORTS + "a = Code('a', 'A', abs, [Case(1)])"), example]
    cells.append(code("f = ...\ncheck(a, f)"))
    assert mark(cells, write(tmp_path, {"a.ipynb": cells}) / "a.ipynb").totals == {"ada": 0}


def test_only_the_teachers_modules_are_forgotten_after_they_are_read(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    write(tmp_path, {"mine.py": "import colorsys, more.checks", "more/checks.py": ""})
    with _declarations._beside(tmp_path):
        importlib.import_module("mine")
    assert {"colorsys", "mine", "more", "more.checks"} & set(sys.modules) == {"colorsys"}
