"""What is read from a cell's code and prose, before anything runs."""

import pytest

from softmax_course.marking import _assignment, _written
from softmax_course.marking._notebook import Cell
from softmax_course.marking._results import Answer
from softmax_course.notebooks.statements import asked, statements


def notebook(*sources):
    """A source that starts with > is code, and [tag] at the start is a tag."""
    cells = []
    for number, source in enumerate(sources, start=1):
        tag, _, text = source[1:].partition("]") if source[0] == "[" else ("", "", source)
        cells.append(Cell(number, text[0] == ">", text, f"id{number}", frozenset([tag])))
    return cells


@pytest.mark.parametrize(
    ("source", "binds", "reads"),
    [
        ("a, b = c", "ab", "c"),
        ("a += b", "a", "ab"),
        ("a.x[b] = c", "", "abc"),
        ("import a.x as b, c", "bc", ""),
        ("a = [x for x in b if c]", "a", "bc"),
        ("def f(x):\n    y = x + b", "f", "b"),
        ("%%time\na = b", "a", "b"),
    ],
)
def test_the_names_of_a_statement(source, binds, reads):
    (statement,) = statements(1, source)
    assert (statement.binds, statement.reads) == (set(binds), set(reads))


def test_a_teachers_check_in_a_loop_or_a_function_is_not_seen():
    source = "if a:\n    check(q, x)\nfor x in a:\n    check(r, x)\nf = lambda: check(s, x)"
    assert [(check.key, check.variable) for check in asked(statements(1, source))] == [("q", "x")]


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
    assert _assignment._number(notebook(heading, "Asked.", "> # 9 · Code"), "Top 2") == number


def test_a_problem_is_announced_by_the_lines_that_no_other_shares():
    cells = notebook("## A", "Ask a.", "> setup", "> a", "## B", "Ask b.", "> b", "Again.", "> c")
    cells += notebook("Again.")
    found = [_assignment._signs(cells, *stretch) for stretch in [(0, 3), (4, 6), (7, 8)]]
    assert found == [{"## A", "Ask a."}, {"## B", "Ask b."}, set()]


def test_a_written_question_runs_to_the_next_heading_that_is_not_its_own():
    cells = notebook(
        *("[written]### Why?\nSay why.", "A remark.", "[written-answer]#### Answer"),
        *("[solution]<details><summary>Guide</summary>Because.</details>", "## Next"),
        "[solution]Another's.",
    )
    (question,) = _written.questions([cells])
    assert (question.heading, question.text) == ("Why?", "Say why.")
    assert question.guide == "**Guide**Because." and question.cell_ids == {"id1", "id3"}


QUESTION = ("[written]### Why?", "[written-answer]**Answer**", "## Next")
DOT = "data:image/png;base64,AAAA"


def written(*cells, after=()):
    set_as = notebook(*QUESTION, "<details><summary>Hint</summary>Ours.</details>")
    handed_in = [*set_as[:2], *cells, set_as[3], set_as[2], *after]
    return _written.answers(handed_in, _written.questions([set_as]), set_as, {"x"})["written_1"]


def test_a_written_answer_keeps_its_own_folds_its_output_and_its_pictures():
    outputs = [{"text": ["0.", "75"]}, {"data": {"image/png": "BB\nBB", "text/plain": "<Figure>"}}]
    found = written(
        Cell(9, False, f"<details>My proof.</details>\n\n![a]({DOT})"),
        Cell(9, True, "gradient_check(f)\ncheck(a, f)", saved={"outputs": outputs}),
        Cell(9, False, "See.", saved={"attachments": {"a": {"image/jpeg": "CCCC"}}}),
        Cell(9, True, "1", saved={"outputs": [{"data": {"image/png": '"><script>'}}, None]}),
    )
    assert all(part in found.text for part in ("My proof.", "gradient_check(f)", "0.75"))
    assert "Ours" not in found.text and "AAAA" not in found.text and not found.doubt
    assert found.pictures == [DOT, DOT.replace("AAAA", "BBBB"), "data:image/jpeg;base64,CCCC"]


def test_a_written_answer_that_is_misplaced_or_cannot_be_shown_whole_needs_a_look():
    assert written() == Answer()
    assert written(after=[Cell(7, True, "x = 1  # scratch")]).doubt == ""
    assert written(after=[Cell(7, False, "x = 1\ncheck('a', x)")]).doubt == ""
    for source in [
        "# Q1 no",
        "print('No.')",
        "no as the order stays so",
        "x = 1\n# " + "Because. " * 9,
    ]:
        found = written(after=[Cell(7, True, source)])
        assert "cell 7" in found.doubt and found.evidence == source.strip()
    assert written(after=[Cell(7, True, "for row in P:\n    row /= 2")]).doubt == ""
    half = Cell(5, False, "(a) No.")
    assert "cell 7" in written(half, after=[Cell(7, False, "(b) Yes.")]).doubt
    assert written(half, after=[Cell(7, True, "y = 1")]).doubt == ""
    large = written(Cell(9, False, f"Look. ![a]({DOT}{'A' * 6_000_000})"))
    assert large.text.startswith("Look.") and not large.pictures and "too large" in large.doubt
