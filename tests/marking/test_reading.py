"""What is read from a cell's code and prose, before anything runs."""

from dataclasses import replace

import pytest

from softmax_course.marking import _assignment, _written
from softmax_course.marking._notebook import Cell
from softmax_course.marking._results import Answer
from softmax_course.notebooks.statements import asked, statements
from tests.marking.handing_in import code, prose, write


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


def set_as(*sources, folder):
    """The assignment that has these cells."""
    cells = [
        (code(c.source[2:]) if c.is_code else prose(c.source, *c.tags)) | {"id": c.id}
        for c in notebook(*sources)
    ]
    return _assignment.load(str(write(folder, {"a.ipynb": cells}) / "a.ipynb"), "en")


def test_a_problem_is_announced_by_the_lines_that_no_other_shares(tmp_path):
    a, b, c = (f"> check('{name}', x)" for name in ("softmax", "entropy", "accuracy"))
    sources = "## A", "Ask a.", "> setup", a, "## B", "Ask b.", b, "Again.", c, "Again."
    problems = set_as(*sources, folder=tmp_path).problems
    signs = [problem.signs & set(sources) for problem in problems]
    assert signs == [{"## A", "Ask a."}, {"## B", "Ask b."}, set()]


def test_a_written_question_runs_to_the_next_heading_that_is_not_its_own(tmp_path):
    (question,) = set_as(
        *("[written]### Why?\nSay why.", "A remark.", "[written-answer]#### Answer"),
        *("[solution]<details><summary>Guide</summary>Because.</details>", "## Next"),
        "[solution]Another's.",
        folder=tmp_path,
    ).written
    assert (question.label, question.question) == ("Why?", "Say why.")
    assert question.guide == "**Guide**Because."
    assert question.signs == {"id1", "id3", "### Why?", "#### Answer"}


DOT = "data:image/png;base64,AAAA"


@pytest.fixture
def written(tmp_path):
    """The answer that is found, given the cells under the question and those at the end."""
    assignment = set_as(
        *("[written]### Why?", "[written-answer]**Answer**", "## Next"),
        *("<details><summary>Hint</summary>Ours.</details>", "> x = ...\ncheck('softmax', x)"),
        "## End",
        folder=tmp_path,
    )
    question, label, _, hint, _, heading = assignment.cells

    def written(*cells, after=()):
        handed_in = [question, label, *cells, hint, heading, *after]
        handed_in = [replace(cell, number=i) for i, cell in enumerate(handed_in, start=1)]
        return _written.answers(handed_in, assignment)["written_1"]

    return written


def test_a_written_answer_keeps_its_own_folds_its_output_and_its_pictures(written):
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


def test_a_written_answer_that_is_misplaced_or_cannot_be_shown_whole_needs_a_look(written):
    assert written() == Answer()
    assert written(after=[Cell(7, True, "x = 1  # scratch")]).doubt == ""
    assert written(after=[Cell(7, False, "x = 1\ncheck('a', x)")]).doubt == ""
    for source in [
        "# Q1 no",
        "print('No.')",
        "for row in P:\n    row /= 2",
        "no as the order stays so",
        "x = 1\n# Problem 8: no, yes, yes",
    ]:
        found = written(after=[Cell(7, True, source)])
        assert "cell 5" in found.doubt and found.evidence == source.strip()
    assert written(after=[Cell(7, True, "import os\n\nfrom math import e")]).doubt == ""
    assert written(after=[Cell(7, False, "No, as check(a, f) shows.")]).doubt
    half = Cell(5, False, "(a) No.")
    found = written(half, after=[Cell(7, False, "(b) Yes.")])
    assert found.is_written and found.evidence == "(b) Yes." and not found.doubt
    assert written(half, after=[Cell(7, True, "y = 1")]).doubt == ""
    large = written(Cell(9, False, f"Look. ![a]({DOT}{'A' * 6_000_000})"))
    assert large.text.startswith("Look.") and not large.pictures and "too large" in large.doubt
