"""The one reader of a notebook, and the one way to recognise a check."""

import ast
import json

import pytest

from softmax_course.notebooks import cells

TEXT = "# 答案\nx = 1"
PLAIN = {"cell_type": "code", "source": TEXT, "metadata": {}}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "stored",
    [
        {"cells": [PLAIN], "metadata": {}},
        {"cells": [PLAIN | {"source": TEXT.splitlines(True)}]},
        {"cells": [PLAIN | {"metadata": None}], "metadata": None},
        {"cells": [{"cell_type": "code", "source": TEXT}]},
    ],
)
def test_a_notebook_reads_the_same_however_it_was_saved(stored, encoding):
    content = json.dumps(stored, ensure_ascii=False).encode(encoding)
    assert cells.parse(content) == {"cells": [PLAIN], "metadata": {}}


def test_an_odd_cell_does_not_cost_the_notebook():
    odd = [{}, {"cell_type": "heading", "source": None, "metadata": {"tags": None}}]
    read = cells.parse(json.dumps({"cells": odd}).encode())["cells"]
    assert [(c["cell_type"], c["source"], cells.tags(c)) for c in read] == [
        ("raw", "", set()),
        ("heading", "", set()),
    ]


@pytest.mark.parametrize(
    "content",
    [
        *(b"", b"\xff", b"[]", b"{}", b'{"cells": [', b'{"cells": 1}', b'{"cells": [null]}'),
        b'{"cells": [{"source": 3}]}',
        b'{"cells": [{"metadata": {"tags": 3}}]}',
        b'{"cells": [{"attachments": ["a"]}]}',
        pytest.param(b"[" * 100_000, id="deep"),
    ],
)
def test_what_is_no_notebook_is_a_value_error(content):
    with pytest.raises(ValueError):
        cells.parse(content)


def test_a_notebook_is_written_as_jupyter_saves_it_even_with_half_an_emoji():
    notebook = {"metadata": {}, "cells": [PLAIN | {"source": TEXT + "\ud83d"}]}
    content = cells.dump(notebook)
    assert cells.parse(content) == notebook
    assert content.startswith(b'{\n "cells"') and '"# 答案\\n",'.encode() in content


def test_tagging_keeps_the_other_tags_and_leaves_the_cell_as_it_was():
    cell = PLAIN | {"metadata": {"tags": ["b"], "other": 1}}
    assert cells.tagged(cell, "a")["metadata"] == {"tags": ["a", "b"], "other": 1}
    assert cells.tags(cell) == {"b"}


def test_only_a_missing_invalid_or_repeated_id_is_replaced():
    row = [{"id": "a"}, {"id": "a"}, {}, {"id": "no good"}, {"id": "cell-1"}]
    cells.give_ids(row)
    assert [cell["id"] for cell in row] == ["a", "cell-0", "cell-2", "cell-3", "cell-1"]


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ('check("a", x)\ncheck(mine, y)', ["a", "mine"]),
        ("print(check(\n    name = 'a-1', answer=x)); exercises.check('b', y)", ["a-1", "b"]),
        ('x = (1 +\ncheck("a", x)  # and then check("b", x)', ["a"]),
        ('gradient_check(f, w)\n# check("a", x)\nchecker("a")\ncheck()', []),
    ],
)
def test_what_a_cell_checks(source, names):
    assert cells.checked(PLAIN | {"source": source}) == names
    assert cells.checked({"cell_type": "markdown", "source": source}) == []


def test_a_check_says_how_it_names_its_exercise_and_where_it_stands():
    assert cells.checks('check("a", x)\n  check(b, x)\n# check("c", x)\ngradient_check(f)') == [
        ("a", True, ""),
        ("b", False, "  "),
        ("c", True, None),
    ]


@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        ("check(a, b)", "ab"),
        ("exercises.check(a, answer=b)", "ab"),
        ("check(answer=b, name=a)", "ab"),
        ("check(a)", ""),
        ("gradient_check(a, b)", ""),
    ],
)
def test_the_arguments_of_a_check(call, arguments):
    found = cells.check_arguments(ast.parse(call, mode="eval").body)
    assert "".join(map(ast.unparse, found or ())) == arguments
