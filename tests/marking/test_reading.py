"""What is read from a cell's code and prose, before anything runs."""

import pytest

from softmax_course.marking import _names, _outline, _written
from softmax_course.marking._notebook import Cell
from softmax_course.marking._statements import statements


def row(source, is_code=True):
    return statements([Cell(1, is_code, source)])


def notebook(*sources):
    """A source that starts with > is code, and [tag] at the start is a tag."""
    cells = []
    for number, source in enumerate(sources, start=1):
        tag, _, text = source[1:].partition("]") if source[0] == "[" else ("", "", source)
        cells.append(Cell(number, text[0] == ">", text, f"id{number}", frozenset([tag])))
    return cells


@pytest.mark.parametrize(
    ("source", "binds", "reads", "changes"),
    [
        ("a, b = c", "ab", "c", ""),
        ("a += b", "a", "ab", "a"),
        ("del a", "", "", "a"),
        ("a.x[b] = c", "", "abc", "a"),
        ("a.sort(*b, key=c)", "", "abc", "abc"),
        ("import a.x as b, c", "bc", "", ""),
        ("a = [x for x in b if c]", "a", "bc", ""),
        ("def f(x):\n    global a\n    a = y = x + b", "f", "b", "a"),
        ("def f(x)\n    return x", "f", "", ""),
        ("a ＝ b", "a", "", ""),
    ],
)
def test_the_names_of_a_statement(source, binds, reads, changes):
    (statement,) = row(source)
    assert (statement.binds, statement.reads) == (set(binds), set(reads))
    assert _names.changed(statement.node) == set(changes)


@pytest.mark.parametrize(
    ("source", "kinds"),
    [
        ("a = ...", {"is_blank"}),
        ("a = [..., ...]", {"is_blank"}),
        ("a = [..., 1]", set()),
        ("a = []", set()),
        ("a = 'def '", set()),
        ("a = (", set()),
        ("def f():\n    'Doc.'\n    return ...", {"is_function", "is_blank"}),
        ("def f():\n    return ...\n    return 1", {"is_function"}),
        ("def f(:\n    return 1", {"is_function"}),
        ("from a import b", {"is_import"}),
        ("q = exercises.Question('q')", {"declares"}),
        ("q = 'Question'", set()),
    ],
)
def test_the_kind_of_a_statement(source, kinds):
    (statement,) = row(source)
    every = {"is_blank", "is_function", "is_import", "declares"}
    assert {kind for kind in every if getattr(statement, kind)} == kinds


def test_a_syntax_error_spoils_only_its_own_statement():
    source = "a = [\n1]\nb = = 2\nif a:\n    c = 3\nelse:\n    c = 4\n%time d = 5\n%pwd"
    found = [("".join(statement.binds), bool(statement.error)) for statement in row(source)]
    assert found == [("a", False), ("b", True), ("c", False), ("d", False)]


def test_a_check_in_a_loop_or_a_function_is_not_seen():
    source = "if a:\n    check(m.q, x)\nfor x in a:\n    check('r', x)\nf = lambda: check('s', x)"
    assert [(c.key, c.variable) for s in row(source) for c in s.checks] == [("q", "x")]


@pytest.mark.parametrize(
    ("prose", "names"),
    [
        ("a = 1", "a"),
        ("So a = 1, I think.", ""),
        ("```python\na = 1\n```", "a"),
        ("Try:\n```\na = 1\n```\nand\n```\nb = 1\n  check(q, b)\n```", "b"),
    ],
)
def test_prose_is_code_only_if_it_is_all_code_or_has_a_check(prose, names):
    assert "".join(name for s in row(prose, is_code=False) for name in s.binds) == names


@pytest.mark.parametrize(
    ("heading", "number"),
    [
        ("### Exercise 3.14 · Other words", "3.14"),
        ("## Top 2, problem 7", "7"),
        ("## Week 5", ""),
        ("```\n# 1 · A comment\n```", ""),
    ],
)
def test_a_problems_number_comes_from_its_own_heading(heading, number):
    assert _outline.number(notebook(heading, "Asked.", "> # 9 · Code"), "Top 2") == number


def test_a_problem_is_announced_by_the_lines_that_no_other_shares():
    cells = notebook("## A", "Ask a.", "> setup", "> a", "## B", "Ask b.", "> b", "Again.", "> c")
    cells += notebook("Again.")
    found = _outline.openings([cells], [cells[3], cells[6], cells[8]])
    assert found == {"## A": 0, "Ask a.": 0, "Ask b.": 1}
    assert _outline.question(cells[:3]) == "Ask a."


def test_a_written_question_runs_to_the_next_heading_that_is_not_its_own():
    cells = notebook(
        *("[written]### Why?\nSay why.", "A remark.", "[written-answer]#### Answer"),
        *("[solution]<details><summary>Guide</summary>Because.</details>", "## Next"),
        "[solution]Another's.",
    )
    (question,) = _written.questions([cells])
    assert (question.heading, question.text) == ("Why?", "Say why.")
    assert question.guide == "**Guide**Because." and question.cell_ids == {"id1", "id3"}
