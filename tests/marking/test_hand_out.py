"""The students' copy of a private assignment shows nothing, runs, and can be marked."""

import json
import re

import nbformat
import pytest

from softmax_course.marking import cli
from tests.marking.handing_in import code, prose, write

IMPORTS = (
    "import numpy as np\nfrom helpers.exercises import Case, Code, Question, check, scoreboard"
)
DECLARED = """
def secret(o):
    return np.sort(o)[-1] - np.sort(o)[-2]

margin = Code("margin", "The lead", secret, [Case([1.0, 4.0]), Case([0.5, 3.0, -2.0])])
tied = Question("ties", "Equal logits", "b", "The secret is out.")
rows = Question("rows", "Rows", 3, "")
"""
SOLVED = '''def my_margin(logits):
    """How far ahead?"""
    secret_order = np.sort(logits)  # a secret
    return secret_order[-1] - secret_order[-2]
'''


def tagged(source, *tags):
    return code(source, metadata={"tags": list(tags), "slideshow": {"text": "secret"}})


@pytest.fixture
def hand_out(tmp_path):
    def hand_out(cells, name="copy.ipynb"):
        notebook = json.dumps({"cells": cells, "metadata": {"widgets": "secret"}})
        write(tmp_path / "mine", {"quiz.ipynb": notebook, "checks.py": IMPORTS + DECLARED})
        words = ["--assignment", tmp_path / "mine/quiz.ipynb", "--hand-out", tmp_path / name]
        cli.main(list(map(str, words)))
        return json.loads((tmp_path / name).read_bytes())

    return hand_out


@pytest.mark.parametrize("top", [DECLARED, "\nfrom checks import *"])
def test_the_copy_shows_nothing_runs_and_is_marked(top, hand_out, mark, tmp_path, in_process):
    output = {"output_type": "stream", "name": "stdout", "text": "secret"}
    copy = hand_out(
        [
            prose("# Quiz"),
            code(IMPORTS + top),
            tagged("table = np.ones((3, 2))", "given"),
            prose("## The lead"),
            code(f"# The secret:\n{SOLVED}\ncheck(margin, my_margin)", outputs=[output]),
            code("my_margin(np.array([1.0, 4.0]))  # should be 3"),
            prose("## Ties"),
            code("answer = ...  # a secret"),
            tagged("answer = 'b'  # secret\ncheck(tied, answer)", "solution"),
            prose("## Rows"),
            code("secret_count = len(table)\nanswer = secret_count; check(rows, answer)"),
            prose("## Why?", "written"),
            prose("**Your answer**\n\n*A secret.*", "written-answer"),
            prose("A secret guide", "solution"),
            code("scoreboard([margin, tied, rows])"),
        ]
    )
    nbformat.validate(copy)
    assert not re.search("secret|Code|Question|'b'|checks import|scoreboard", json.dumps(copy))
    cells = [cell | {"source": "".join(cell["source"])} for cell in copy["cells"]]
    text = "\n".join(cell["source"] for cell in cells)
    assert all(kept in text for kept in ("How far ahead?", "be 3", "your answer."))

    def answered(*answers):
        typed = iter(answers)
        fill = lambda source: re.sub(r"\.\.\.", lambda _: next(typed), source)  # noqa: E731
        return [cell | {"source": fill(cell["source"])} for cell in cells]

    right, names = answered("np.diff(np.sort(logits))[-1]", "'b'", "len(table)"), {}
    for cell in right:
        exec(cell["source"] if cell["cell_type"] == "code" else "", names)
    files = {"ada.ipynb": right, "bo.ipynb": answered("0", "'b'", "2"), "cy.ipynb": cells}
    marked = mark(files, tmp_path / "mine/quiz.ipynb")
    assert marked.totals == {"ada": 3, "bo": 1, "cy": 0} and marked.note() + marked.note("bo") == ""
    assert "Not marked yet" not in marked.note("cy")
    assert not re.search("secret|globals", marked.page().text + marked.page("bo").text)


@pytest.mark.parametrize(
    ("sources", "error"),
    [
        (["n = 3", "check(Question('q', 'Q', n, ''), ...)"], "Cell 2 may .* uses n"),
        (["def f():\n    return 3", "a = f()\ncheck(rows, a)"], "Cell 2 may .* uses f"),
        (["a = [1]", "a.append(2)", "check(rows, a)"], "Cell 3 may give an answer away"),
        (["%%writefile x.py\nright = 3", "check(rows, 3)"], "Cell 2 may give"),
        (["assert 3 == 3", "check(rows, 3)"], "Cell 2 may give"),
        (["def f(o):\n    return o\n    return ...\ncheck(margin, f)"], "Cell 2 .* than a blank"),
        (["a = ...\ndef mine():\n    return 3\ncheck(rows, a)"], "Cell 2 .* than a blank"),
        (["a = ...\n'a = 3'\ncheck(rows, a)"], "Cell 2 .* than a blank"),
        (["right = = 3", "check(rows, 3)"], "Cell 2 may give"),
        (["print(secret([1, 2]))", "check(rows, 3)"], "Cell 2 needs secret, which is left out"),
    ],
)
def test_a_cell_that_may_be_part_of_a_solution_is_asked_about(sources, error, hand_out, tmp_path):
    cells = [code(IMPORTS + DECLARED), *map(code, sources)]
    with pytest.raises(SystemExit, match=error):
        hand_out(cells)
    assert not (tmp_path / "copy.ipynb").exists()
    place = int(re.search(r"\d", error)[0]) - 1
    cells[place] = tagged(cells[place]["source"], "solution")
    copied = ["".join(cell["source"]) for cell in hand_out(cells)["cells"]]
    assert sources[place - 1] not in copied and not re.search("return [o3]|= 3", str(copied))


@pytest.mark.parametrize("text", ["Why? <!-- So. -->", "=== BEGIN MARK SCHEME ===\nSo."])
def test_prose_that_hides_something_is_asked_about(text, hand_out):
    with pytest.raises(SystemExit, match="Cell 2 may give an answer away"):
        hand_out([code(IMPORTS + DECLARED + "check(rows, 3)"), prose(text)])


def test_a_given_cell_imports_the_teachers_tools_but_not_the_declarations(hand_out, tmp_path):
    write(tmp_path / "mine", {"tools.py": "n = 3"})
    cells = [code(IMPORTS), tagged("import checks\nimport tools", "given")]
    copy = str(hand_out([*cells, code("a = ...\ncheck(checks.rows, a)")]))
    assert "import tools" in copy and "import checks" not in copy


def test_faulty_code_to_mend_is_handed_out_if_it_is_tagged_and_no_file_is_overwritten(hand_out):
    faulty = "def f(o):\n    return o.max()  # mend this\n"
    cells = [code(IMPORTS + DECLARED), tagged(faulty + "check(margin, f)", "given")]
    assert "".join(hand_out(cells)["cells"][-1]["source"]) == faulty + 'check("margin", f)'
    with pytest.raises(SystemExit, match="exists, and is left as it is"):
        hand_out(cells, "mine/quiz.ipynb")


def test_a_copy_that_comes_back_untouched_raises_no_doubt(hand_out, mark, tmp_path, in_process):
    copy = hand_out(
        [prose("# Quiz"), code(IMPORTS + DECLARED + SOLVED + "check(margin, my_margin)")]
    )
    marked = mark(copy["cells"], tmp_path / "mine/quiz.ipynb")
    assert marked.note() == "Nothing in the notebook was answered."


def test_a_fold_is_asked_about_and_comments_beside_a_blank_stay_only_if_given(hand_out, capsys):
    blank = code("def f(o):\n    return ...\n    # return o\ncheck(margin, f)")
    fold = "<details><summary>Solution</summary>o</details>"
    with pytest.raises(SystemExit, match="Cell 3 may .* has <details"):
        hand_out([code(IMPORTS + DECLARED), blank, prose(fold)])
    assert "return o" not in str(hand_out([code(IMPORTS + DECLARED), blank, code("# return o")]))
    assert re.search("comments were left out.*: 2, 3\n", capsys.readouterr().out)
    given = tagged(blank["source"], "given")
    assert "# return o" in str(hand_out([code(IMPORTS + DECLARED), given], "other.ipynb"))


def test_the_code_that_is_handed_out_is_listed_and_is_not_the_students(
    hand_out, mark, tmp_path, in_process, capsys
):
    given = tagged(IMPORTS + DECLARED, "given")
    blank = code("n = 3\nf = ...\ncheck(margin, f)")
    copy = hand_out([given, prose("## A"), blank, code("b = ...\ncheck(rows, b)")])
    assert "code is handed out: 1, 3\n" in capsys.readouterr().out
    assert (
        "margin" not in mark({"ada.ipynb": json.dumps(copy)}, tmp_path / "mine/quiz.ipynb").note()
    )


def test_a_notebook_with_windows_line_ends_gives_the_same_copy(hand_out):
    sources = IMPORTS + DECLARED, SOLVED + "check(margin, my_margin)", "x = 1\ncheck(\n  rows, 3)"
    copies = [
        hand_out([code(source.replace("\n", end)) for source in sources], f"{len(end)}.ipynb")
        for end in ("\n", "\r\n")
    ]
    assert json.dumps(copies[1]["cells"]).replace(r"\r", "") == json.dumps(copies[0]["cells"])


def test_a_comment_that_quotes_a_line_is_not_replaced_in_its_stead(hand_out):
    comment = "# 最后一行是 check(margin, f)\n"
    faulty = comment + 'def f(o):\n    return o.max()\n"甲"; check(margin, f)  # 乙'
    copy = hand_out([code(IMPORTS + DECLARED), tagged(faulty, "given")])
    assert "".join(copy["cells"][-1]["source"]) == faulty.replace(
        "; check(margin", '; check("margin"'
    )


def test_a_check_may_be_called_through_its_module(hand_out):
    copy = hand_out([code("import helpers.exercises as e"), code('f = abs\ne.check("softmax", f)')])
    assert "".join(copy["cells"][-1]["source"]) == 'f = ...\ncheck("softmax", f)'
