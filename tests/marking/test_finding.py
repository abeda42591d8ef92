"""Every answer that is there is marked, and the last check counts."""

import json

import pytest

from softmax_course.notebooks.cells import parse
from softmax_course.notebooks.stamp import Stamp
from tests.marking.handing_in import (
    CHECK_SOFTMAX,
    NAIVE_SOFTMAX,
    RIGHT_SOFTMAX,
    answer,
    bare,
    code,
    place,
    prose,
    saved,
    without_checks,
)
from tests.marking.made_up import done, untouched

pytestmark = pytest.mark.usefixtures("in_process", "made_up_course")

RIGHT, NAIVE = RIGHT_SOFTMAX + CHECK_SOFTMAX, NAIVE_SOFTMAX + CHECK_SOFTMAX
BLANK = "def my_softmax(logits):\n    return ...\n" + CHECK_SOFTMAX
WITH_HELPER = "def my_softmax(logits):\n    return helper(logits)\n" + CHECK_SOFTMAX
TRYING = "try:\n    import absent\nexcept ImportError:\n    absent = None\n"


def helper(function):
    return function.replace("my_softmax", "helper") + "\n"


def is_answer(cell):
    return "exercise" in cell["metadata"].get("tags", [])


def each_answer(change):
    return lambda cells: [new for c in cells for new in (change(c) if is_answer(c) else [c])]


def only_code(cells):
    return [cell for cell in cells if cell["cell_type"] == "code"]


def only_answers(cells):
    return list(filter(is_answer, cells))


def answers_first(cells):
    return only_answers(cells)[::-1] + [cell for cell in cells if not is_answer(cell)]


CHANGES = {
    "no metadata": bare,
    "copied": each_answer(lambda cell: [cell, cell]),
    "split": each_answer(lambda cell: map(code, cell["source"].rsplit("\n", 1))),
    "split the wrong way round": each_answer(
        lambda c: map(code, c["source"].rsplit("\n", 1)[::-1])
    ),
    "moved above the imports": lambda cells: bare(answers_first(cells)),
    "moved, and the checks deleted": lambda cells: without_checks(answers_first(cells)),
    "everything in reverse": lambda cells: bare(cells[::-1]),
    "turned to Markdown": each_answer(lambda cell: [prose(cell["source"])]),
    "turned to Markdown with no checks": lambda cells: each_answer(
        lambda cell: [prose(cell["source"])]
    )(without_checks(cells)),
    "turned to a heading": each_answer(lambda cell: [prose("## " + cell["source"])]),
    "fenced": each_answer(lambda cell: [prose(f"Mine:\n\n```python\n{cell['source']}\n```")]),
    "turned to raw": each_answer(lambda cell: [cell | {"cell_type": "raw"}]),
    "all turned to Markdown": lambda cells: [prose(cell["source"]) for cell in cells],
    "all turned to code": lambda cells: [code(cell["source"]) for cell in cells],
    "checks deleted": lambda cells: bare(without_checks(cells)),
    "checks commented out": each_answer(lambda c: [code(c["source"].replace("check(", "#check("))]),
    "all else deleted": lambda cells: bare(only_answers(cells)),
    "merged into one cell": lambda cells: [code("\n".join(c["source"] for c in only_code(cells)))],
    "timed": each_answer(lambda cell: [code("%%time\n" + cell["source"])]),
    "after magics": each_answer(lambda c: [code("%matplotlib inline\n!ls\n" + c["source"])]),
    "indented": each_answer(lambda cell: [code("  " + cell["source"].replace("\n", "\n  "))]),
    "CRLF": lambda cells: [c | {"source": c["source"].replace("\n", "\r\n")} for c in cells],
    "renamed": each_answer(
        lambda cell: [code(cell["source"].replace("my_", "own_").replace("answer", "mine"))]
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_rearranged_notebook_keeps_its_marks_and_gains_none(change, mark):
    partly = answer(done("03"), "softmax_by_hand", 'answer = "c"')
    partly = answer(partly, "logits_for", "def my_logits(p):\n    return ...")
    files = {"ada.ipynb": partly, "bo.ipynb": untouched("03")}
    marked = mark({name: CHANGES[change](cells) for name, cells in files.items()})
    assert marked.lost() == ["softmax_by_hand", "logits_for"]
    assert marked.totals["bo"] == 0 and "✗" not in marked.page("bo").text


@pytest.mark.parametrize(
    ("sources", "is_right"),
    [
        ([NAIVE, RIGHT], True),
        ([RIGHT, NAIVE], False),
        ([NAIVE, RIGHT_SOFTMAX], False),
        ([RIGHT, NAIVE_SOFTMAX], True),
        ([BLANK, RIGHT_SOFTMAX], True),
        ([RIGHT_SOFTMAX, BLANK], True),
        ([NAIVE_SOFTMAX + RIGHT], True),
        ([RIGHT, BLANK], True),
        ([RIGHT, "def my_softmax(logits):\n    pass"], True),
        ([RIGHT, "def my_softmax(logits)\n    return 1"], True),
        (["def my_softmax(logits)\n    return 1", RIGHT], True),
        ([BLANK, RIGHT.replace("my_softmax", "second")], True),
        ([RIGHT, NAIVE.replace("my_softmax", "second")], False),
        ([RIGHT, 'from helpers.model import softmax as s\nprint(s)\nother = "softmax"'], True),
        ([RIGHT.replace(CHECK_SOFTMAX, 'print(check(name="softmax", answer=my_softmax))')], True),
        ([RIGHT_SOFTMAX + "my_softmax([1, 2])  # a list has no max\n" + CHECK_SOFTMAX], True),
        (["import not_installed\n" + RIGHT], True),
        (["%%timeit -n 1\n" + RIGHT], True),
    ],
)
def test_the_last_check_counts(sources, is_right, mark):
    marked = mark(answer(done("03"), "softmax", *map(code, sources)))
    assert marked.lost() == ([] if is_right else ["softmax"])


def test_the_page_says_which_attempt_counted(mark):
    cells = answer(done("03"), "softmax", code(NAIVE)) + [code(RIGHT)]
    assert f"as it stands in cell {len(cells)}." in mark(cells).page().text


def test_trying_the_check_on_the_lessons_function_undoes_no_answer(mark):
    later = [code('check("softmax", softmax)'), code('check("softmax", naive_softmax)')]
    assert mark(done("03") + later).lost() == []


@pytest.mark.parametrize(
    "cells",
    [
        [],
        [code('check("large_logits", answer)')],
        [code("answer = ...")],
        [code("answer = nothing_yet\ncheck('large_logits', answer)")],
        [code('answer = "c\ncheck("large_logits", answer)')],
    ],
)
def test_an_answer_is_not_inherited_from_the_question_before(cells, mark):
    """Both questions have the answer c."""
    notebook = answer(done("03"), "softmax_by_hand")
    assert mark(answer(notebook, "large_logits", *cells)).lost() == [
        "softmax_by_hand",
        "large_logits",
    ]


@pytest.mark.parametrize("under", ["large_logits", "two_classes"])
def test_a_problem_may_be_done_again_under_another_heading(under, mark):
    cells = answer(done("03"), "softmax_by_hand", "answer = ...")
    at = place(cells, f'check("{under}"') + 1
    cells[at:at] = [code(f"answer = {SHARES}"), prose("Now check it."), code(BY_HAND)]
    assert mark(cells).lost() == []


def test_an_answer_that_nothing_ties_to_its_problem_goes_on_the_list(mark):
    cells = without_checks(done("03"))
    renamed = [cell | {"source": cell["source"].replace("my_logits", "own")} for cell in cells]
    marked = mark({"ada.ipynb": bare(only_code(cells)), "bo.ipynb": renamed})
    questions = ["divide_by_sum", "softmax_by_hand", "large_logits"]
    assert marked.lost() == list(marked.reasons()) == questions
    assert marked.lost("bo") == list(marked.reasons("bo")) == ["logits_for"]
    assert f"cell {place(renamed, 'def own') + 1}" in marked.reasons("bo")["logits_for"]


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ([code(NAIVE)], None),
        ([code(RIGHT)], None),
        ([code(BLANK)], None),
        ([code(NAIVE), code(RIGHT_SOFTMAX)], "is right"),
        ([code(RIGHT), code(NAIVE)], "is right"),
        ([code(NAIVE_SOFTMAX)], "no check"),
        ([code(NAIVE), code("print(my_softmax(np.ones(2)))"), prose("Why not?")], None),
        ([code(NAIVE), code(RIGHT_SOFTMAX.replace("my_", "better_"))], "another attempt"),
        ([code(NAIVE), prose(RIGHT)], "another attempt"),
        ([code(helper(NAIVE_SOFTMAX) + WITH_HELPER), code(helper(RIGHT_SOFTMAX))], "has run"),
        ([code("max = 3"), code(BLANK.replace("...", "max(logits)"))], "hides the function"),
        ([code(RIGHT), code("def my_softmax(logits)\n    return 1")], "SyntaxError"),
        ([code(BLANK), prose("Take the largest logit away first.")], "differs from the assignment"),
        ([code(NAIVE_SOFTMAX), code("import absent"), code(CHECK_SOFTMAX)], "'absent'"),
        ([], "emptied or deleted"),
        ([code("from google.colab import drive\ndrive.mount('x')\n" + RIGHT)], "'google'"),
        ([code("from absent import f"), code(BLANK.replace("...", "f(logits)"))], "'absent'"),
        ([code(BLANK.replace("return ...", "import absent"))], "'absent'"),
        ([code("w = open('gone.txt')"), code(BLANK.replace("...", "w"))], "gone.txt"),
        ([code(TRYING + BLANK.replace("...", "absent.f(logits)"))], "'absent'"),
        ([code("my_softmax = _\n" + CHECK_SOFTMAX)], "no earlier outputs"),
        ([code(BLANK.replace("...", "below")), code("below = 1")], "further down"),
    ],
)
def test_what_cannot_be_decided_goes_on_the_list_with_its_true_cause(cells, reason, mark):
    marked = mark(answer(done("03"), "softmax", *cells))
    reasons = marked.reasons()
    assert "softmax:raises" not in marked.reasons("*")  # a lack of ours is no mistake of theirs
    assert list(reasons) == ["softmax"] * bool(reason)
    assert (reason or "") in reasons.get("softmax", "") and "NameError" not in str(reasons)


def test_an_answer_under_no_heading_or_finished_after_its_check_goes_on_the_list(mark):
    blank = answer(answer(done("03"), "softmax_by_hand", "answer = ..."), "softmax", code(BLANK))
    late = code(f"answer = [1 / 8, 2 / 8]\n{BY_HAND}"), code("answer.append(5 / 8)")
    files = {
        "ada.ipynb": [*blank, code(f"answer = {SHARES}")],
        "bo.ipynb": [*blank, code(RIGHT_SOFTMAX.replace("my_", "own_"))],
        "cy.ipynb": answer(done("03"), "softmax_by_hand", *late),
    }
    marked = mark(files)
    listed = [list(marked.reasons(student)) for student in marked.rows]
    assert listed == [["softmax_by_hand"], ["softmax"], ["softmax_by_hand"]]


def test_an_answer_whose_helper_another_cell_overwrote_goes_on_the_list(mark):
    cells = code("naive_softmax = 3"), code(BLANK.replace("...", "naive_softmax(logits)"))
    assert list(mark(answer(done("03"), "softmax", *cells)).reasons()) == ["softmax"]


def test_a_right_answer_in_a_cell_with_an_error_is_listed_and_holds_up_no_total(mark):
    marked = mark(answer(done("03"), "softmax", code("import absent\n" + RIGHT)))
    assert "'absent'" in marked.reasons()["softmax"] and "Total6 / 6" in marked.page().text


def test_a_right_function_is_not_blamed_for_the_slips_of_those_that_use_it(mark):
    cells = answer(done("03"), "logits_for", "my_logits = lambda p: my_softmax(p)")
    marked = mark(answer(cells, "two_classes", "my_probability = lambda z: my_softmax(np.ones(1))"))
    assert marked.lost() == ["logits_for", "two_classes"] and marked.reasons() == {}


def test_what_a_copys_stamp_says_was_handed_out_is_not_the_students(mark):
    earlier = [c | {"source": c["source"] + "\n\n# Old words."} for c in untouched("hw1")]
    stamp = Stamp.of(parse(saved(earlier))["cells"], "homework/hw1.ipynb", True).to_json()
    earlier[place(earlier, "check(")]["source"] = BLANK
    files = {"ada": {"softmax_course": stamp}, "bo": {}}
    marked = mark(
        {f"{n}.ipynb": json.dumps({"cells": earlier, "metadata": m}) for n, m in files.items()},
        "hw1",
    )
    assert list(marked.reasons()) == ["softmax"] and "Old words" not in marked.page().text
    assert "Old words" in marked.page("bo").text


def test_an_id_may_be_in_a_cells_metadata_as_colab_saves_it(mark):
    cells = only_code(without_checks(done("03")))
    assert mark([code(c["source"], metadata={"id": c["id"]}) for c in cells]).lost() == []


def test_notes_and_scratch_work_are_not_attempts(mark):
    cells = done("03")
    at = place(cells, "large_logits") + 1
    cells[at:at] = [prose("answer = c, because exp overflows"), code("for answer in 'ab':\n  pass")]
    assert mark([*cells, code("answer = 42")]).lost() == []


@pytest.mark.parametrize("other", ['"race"', "my_own_question"])
def test_the_answer_to_another_exercise_is_not_an_attempt(other, mark):
    cells = done("03")
    cells.insert(place(cells, "large_logits") + 1, code(f"answer = 'a'\ncheck({other}, answer)"))
    assert mark(cells).lost() == []


def test_pasted_text_in_a_code_cell_costs_nothing(mark):
    assert mark([code("Traceback (most recent call last):\n" * 5000), *done("03")]).lost() == []


@pytest.mark.parametrize("kind", ["markdown", "code", "raw"])
def test_a_folded_solution_is_not_an_answer(kind, mark):
    cells = [
        cell | {"cell_type": kind} if "<details" in cell["source"] else cell
        for cell in bare(untouched("03"))
    ]
    assert mark(cells).totals == {"ada": 0}


def test_faulty_code_may_be_mended_where_the_assignment_first_shows_it(mark):
    mended = untouched("hw1")
    mended[place(mended, "def my_softmax")]["source"] = RIGHT_SOFTMAX
    marked = mark({"ada.ipynb": mended, "bo.ipynb": untouched("hw1")}, "hw1")
    assert marked.totals == {"ada": 1, "bo": 0} and "✗" not in marked.page("bo").text


def test_a_slip_that_later_answers_inherit_is_shown_as_their_cause(mark):
    calling = "def my_probability(z):\n    return my_softmax(np.stack([0 * z, z], -1))[..., 1]"
    cells = answer(done("03"), "softmax", "def my_softmax(logits):\n    return logits")
    helping = answer(cells, "softmax", "def f(o):\n    return o\nmy_softmax = lambda o: f(o)")
    helping = answer(helping, "two_classes", calling.replace("my_softmax", "f"))
    marked = mark({"ada.ipynb": answer(cells, "two_classes", calling), "bo.ipynb": helping})
    assert marked.lost() == marked.lost("bo") == ["softmax", "two_classes"]
    for student, name in ("ada", "my_softmax"), ("bo", "f"):
        assert list(marked.reasons(student)) == ["two_classes"]
        assert f"shares {name} with 3.4" in marked.reasons(student)["two_classes"]
        assert f"shares {name} with 3.4" in marked.page(student).text


def test_a_heading_is_known_by_its_title_in_either_language_whatever_its_number(mark):
    files = {}
    for edition in ("en", "zh"):
        cells = bare(without_checks(answer(done("03", edition), "divide_by_sum")))
        files[f"{edition}.ipynb"] = [c | {"source": c["source"].replace("3.", "9.")} for c in cells]
    marked = mark(files)
    assert marked.lost("en") == marked.lost("zh") == ["divide_by_sum"]


def test_a_function_whose_name_ends_in_check_is_no_check(mark):
    later = code('answer = "a"\ngradient_check("large_logits", answer)')
    assert mark([*done("03"), later]).lost() == []


@pytest.mark.parametrize(
    "sources",
    [
        ["e = np.array([1.0, 2, 5])", "answer = e / e.sum()"],
        ["answer = []", "for e in (1, 2, 5):\n    answer.append(e / 8)"],
        ["answer = np.array([1.0, 2, 5])", "answer /= 8"],
        ["e = np.ones(3)", "e[1:] = 2, 5", "answer = e / 8"],
        ["e = np.ones(3)", "tail = e[1:]", "tail[:] = 2, 5", "answer = e / 8"],
        ["e = np.ones(3)", "np.add.at(e, [1, 2], [1, 4])", "answer = e / 8"],
        ["e = [1]", "def add(x):\n    e.append(x)", "add(2)\nadd(5)", "answer = np.array(e) / 8"],
        ["n = 1", "def up():\n    global n\n    n = 8", "up()", "answer = [1 / n, 2 / n, 5 / n]"],
        [
            "def f():\n    return g() / 8",
            "def g():\n    return np.array([1, 2, 5])",
            "answer = f()",
        ],
        ["n = 3", "f = lambda: np.array([1, 2, 5]) / n", "n = 8", "answer = f()"],
        ["from math import *", "answer = [exp(0) / 8, 2 / 8, 5 / 8]"],
        ["class A:\n    n = 8", "answer = [1 / A.n, 2 / A.n, 5 / A.n]"],
        ["np.random.seed(3)", "answer = [np.random.randint(100) / 192, 0.25, 0.625]"],
        ["answer = naive_softmax(np.log([1, 2, 5]))"],
        ["answer = [1 / 8, 2 / 8, 5 / 8]", "answer[0] = 9\nanswer[0] = 1 / 8"],
    ],
)
def test_whatever_an_answer_depends_on_is_run(sources, mark):
    cells = [*map(code, sources), code('check("softmax_by_hand", answer)')]
    assert mark(answer(untouched("03"), "softmax_by_hand", *cells)).totals == {"ada": 1}


def test_an_answer_may_be_built_in_steps_with_no_check_after_it(mark):
    steps = code("answer = np.zeros(3)\nfor k, e in enumerate([1, 2, 5]):\n    answer[k] = e")
    steps["source"] += "\nanswer /= 8"
    assert mark(answer(done("03"), "softmax_by_hand", steps)).lost() == []


def test_an_answer_that_another_cell_finishes_is_marked_and_shown_whole(mark):
    sources = ["P = np.array([[1.0, 2, 5]])", "for row in P:\n    row /= row.sum()"]
    cells = [*map(code, sources), code('check("softmax_by_hand", P[0])')]
    marked = mark(answer(done("03"), "softmax_by_hand", *cells))
    assert marked.lost() == [] and "row /= row.sum()" in marked.page().text


def test_shell_lines_do_nothing_and_the_course_draws_nothing(mark, tmp_path):
    drawing = "from helpers import plots, widgets\nclass Mine(widgets.LiveFigure):\n    pass\n"
    drawing += f"Mine().wait()\ndisplay(plots.bars(None).figure)\n!touch {tmp_path / 'ran'}\n"
    marked = mark(answer(done("03"), "large_logits", drawing + "answer = %time 'c'"))
    assert marked.lost() == [] and marked.note() == "" and not (tmp_path / "ran").exists()


def test_a_typo_in_the_first_cell_costs_nothing(mark):
    cells = done("03")
    cells[place(cells, "import numpy")]["source"] += "\nprint('hello"
    assert mark(cells).lost() == []


BY_HAND = 'check("softmax_by_hand", answer)'
SHARES = "[1 / 8, 2 / 8, 5 / 8]"


@pytest.mark.parametrize(
    "sources",
    [
        [f"answer = [1 / 8, 2 / 8, 0]\n{BY_HAND}", f"answer[2] = 5 / 8\n{BY_HAND}"],
        [f"answer = [1 / 8, 2 / 8]\n{BY_HAND}\nanswer.append(5 / 8)\n{BY_HAND}"],
        [f"def solve():\n    global p\n    p = {SHARES}", "solve()", f"answer = p\n{BY_HAND}"],
        ["sum = 0", "del sum", f"answer = [n / sum([1, 2, 5]) for n in (1, 2, 5)]\n{BY_HAND}"],
        ["v = np.array([1.0, 2, 5])", "w = v", "w /= 8", f"answer = v\n{BY_HAND}"],
        [f"for n in (4, 5):\n    answer = [1 / 8, 2 / 8, n / 8]\n    {BY_HAND}"],
    ],
)
def test_an_answer_counts_as_it_stands_at_its_last_check(sources, mark):
    cells = answer(done("03"), "softmax_by_hand", *map(code, sources))
    assert mark({"ada.ipynb": cells}).lost() == []


@pytest.mark.parametrize(
    ("first", "then", "lost"),
    [(NAIVE_SOFTMAX, RIGHT_SOFTMAX, []), (RIGHT_SOFTMAX, NAIVE_SOFTMAX, ["softmax"])],
)
def test_a_helper_that_is_changed_and_checked_again(first, then, lost, mark):
    sources = helper(first) + WITH_HELPER, helper(then) + CHECK_SOFTMAX
    assert mark({"ada.ipynb": answer(done("03"), "softmax", *map(code, sources))}).lost() == lost


def test_neither_a_note_nor_scratch_work_undoes_a_checked_answer(mark):
    right = code(f"answer = {SHARES}\n{BY_HAND}")
    after = [prose("answer = [dog, cat, chicken]"), code("answer[0] = 9"), code("answer = 0.5")]
    marked = mark(answer(done("03"), "softmax_by_hand", right, *after))
    assert marked.lost() == [] and marked.note() == ""


def test_a_solution_that_is_only_tagged_is_not_an_answer(mark):
    assert mark([*untouched("03"), prose(RIGHT, "solution")]).totals == {"ada": 0}


def test_code_quoted_in_prose_undoes_no_answer_and_counts_where_there_is_no_other(mark):
    quoted = prose(f"At first I had:\n\n```python\n{NAIVE}\n```")
    turned = answer(done("03"), "softmax", prose(RIGHT))
    files = {"ada.ipynb": [*done("03"), quoted], "bo.ipynb": [*done("03"), prose(NAIVE)]}
    marked = mark(files | {"cy.ipynb": turned})
    assert marked.totals == {"ada": 6, "bo": 6, "cy": 6}
    assert f"in cell {place(done('03'), 'my_softmax') + 1}." in marked.page("cy").text


@pytest.mark.parametrize(
    ("sources", "told"),
    [
        (["n = 1 / 0", f"answer = [1 / n]\n{BY_HAND}"], "ZeroDivisionError"),
        (["n = 1 / 0", 'check("softmax_by_hand", [1 / n])'], "ZeroDivisionError"),
        ([f"n = 1 / 0\nanswer = {SHARES}\n{BY_HAND}"], "ZeroDivisionError"),
        ([f"answer = {SHARES}\nexit()\n{BY_HAND}"], "calls exit()"),
        ([f"answer: {SHARES} =\n{BY_HAND}"], "SyntaxError"),
        ([f"answer ＝ {SHARES}\n{BY_HAND}"], "SyntaxError"),
    ],
)
def test_an_answer_that_does_not_run_is_told_why_and_needs_a_look(sources, told, mark):
    marked = mark(answer(done("03"), "softmax_by_hand", *map(code, sources)))
    assert marked.lost() == ["softmax_by_hand"] and told in marked.page().text
    assert (
        told in marked.reasons()["softmax_by_hand"] and "named no mistake" in marked.teachers.text
    )


def test_another_function_under_a_heading_is_no_attempt_beside_an_answer_or_at_a_question(mark):
    spare = code("def spare(x):\n    return x")
    cells = answer(answer(done("03"), "softmax", code(RIGHT), spare), "large_logits", spare)
    marked = mark(cells)
    assert marked.lost() == ["large_logits"] and "✗" not in marked.page().text


def test_a_cell_that_failed_is_blamed_only_for_a_name_that_is_missing(mark):
    using = NAIVE.replace("    return", "    scale\n    return")
    files = {"ada.ipynb": ["scale = 1 / 0"], "bo.ipynb": ["scale = [1]", "scale[0] = 1 / 0"]}
    marked = mark(
        {n: answer(done("03"), "softmax", *map(code, [*s, using])) for n, s in files.items()}
    )
    assert marked.totals == {"ada": 5, "bo": 5}
    assert "ZeroDivision" in marked.page().text and "ZeroDivision" not in marked.page("bo").text


def test_a_caught_import_is_named_only_for_the_wrong_answers_that_rest_on_it(mark):
    cells = answer(done("03"), "softmax", "def my_softmax(o):\n    return o if absent else -o")
    reasons = mark([code(TRYING), *answer(cells, "large_logits", "answer = 'a'")]).reasons()
    assert list(reasons) == ["softmax"] and "'absent'" in reasons["softmax"]


def test_a_name_from_further_down_has_the_first_value_that_it_is_given(mark):
    cells = [code(f"answer = [low, 2 / 8, 5 / 8]\n{BY_HAND}"), code("low = 1 / 8")]
    assert mark([*answer(done("03"), "softmax_by_hand", *cells), code("low = 9")]).lost() == []


def test_a_cell_with_another_problems_check_is_still_known_by_its_id(mark):
    cells = done("03")
    cells[place(cells, "softmax_by_hand")]["source"] = f"answer = {SHARES}\ncheck('race', answer)"
    cells[place(cells, "large_logits")]["source"] = "answer = 'c'\ncheck('divide_by_sum', answer)"
    assert mark(cells).lost() == []


def test_the_page_shows_a_cell_in_which_no_answer_was_found(mark):
    text = mark(answer(done("03"), "large_logits", code("anwser = 'c'"))).page().text
    assert "anwser = 'c'" in text and "No answer was found" in text


def test_a_cell_under_a_magic_that_does_nothing_is_named(mark):
    marked = mark(
        [code("%%writefile a.py\nb = 1"), *answer(done("03"), "softmax", "%%a\n" + RIGHT)]
    )
    assert "%%writefile" in marked.note() and "%%a" in marked.reasons()["softmax"]
