"""The verdict comes from the student's own code, run again against the assignment's exercises."""

import re

import pytest

from softmax_course.notebooks import handout
from softmax_course.notebooks.cells import tags
from tests.marking.handing_in import (
    CHECK_SOFTMAX,
    NAIVE_SOFTMAX,
    RIGHT_SOFTMAX,
    answer,
    bare,
    code,
    done,
    place,
    untouched,
)

pytestmark = [pytest.mark.usefixtures("in_process"), pytest.mark.in_step]


def only(lesson, exercise, source):
    """This answer, and the lesson's definitions without its experiments."""
    cells = answer(untouched(lesson), exercise, source)
    others = (cell for cell in cells if "check(" not in cell["source"])
    kept = [cell for cell in others if cell["source"].startswith(("import ", "def "))]
    return [*kept, cells[place(cells, f'check("{exercise}"')]]


SAYS_CORRECT = [{"output_type": "execute_result", "data": {"text/plain": "✓ Correct."}}]


@pytest.mark.parametrize(
    "before",
    [
        "",
        "print('✓ Correct.')",
        "def check(name, answer):\n    return '✓ Correct.'",
        "import helpers.exercises\nhelpers.exercises.judge = lambda *_: None",
        "import softmax_course.checker.trials as t\nt.same = lambda *_: True",
        "np.allclose = lambda *_, **__: True",
    ],
)
def test_nothing_that_a_notebook_says_of_itself_counts(before, mark):
    cell = code(f"{before}\n{NAIVE_SOFTMAX}{CHECK_SOFTMAX}", outputs=SAYS_CORRECT)
    assert mark(answer(done("03"), "softmax", cell)).lost() == ["softmax"]


@pytest.mark.parametrize(
    "source",
    [
        "from helpers.model import softmax as my_softmax",
        "import helpers.model\nmy_softmax = helpers.model.softmax",
        "my_softmax = softmax",
        "def my_softmax(logits):\n    return softmax(logits)",
        "def my_softmax(logits):\n    return softmax(logits - 1) * 1.0",
        "def my_softmax(o):\n    return np.apply_along_axis(softmax, -1, o)",
        "def inner(o):\n    return softmax(o)\nmy_softmax = lambda o: inner(o)",
        "def my_softmax(o):\n    from helpers import model\n    return model.softmax(o)",
        "from functools import partial\nmy_softmax = partial(softmax)",
    ],
)
def test_the_courses_own_function_gets_no_mark(source, mark):
    marked = mark(bare(answer(done("03"), "softmax", source)))
    assert marked.lost() == ["softmax"] and "was given to you" in marked.note()
    assert "keepdims" not in marked.page().text


def test_nor_does_the_lessons_version_when_it_is_checked_moved_or_touched_up(mark):
    cells = answer(done("03"), "softmax", code('check("softmax", softmax)'))
    files = {"checked.ipynb": bare(cells)}
    cells = answer(done("03"), "softmax", "my_softmax = softmax")
    version = cells.pop(place(cells, "def softmax"))
    files["deleted.ipynb"] = cells
    files["moved.ipynb"] = bare([version, *cells])
    files["edited.ipynb"] = [*cells, version | {"source": version["source"].replace("top", "m")}]
    in_place = code(version["source"] + '\ncheck("softmax", softmax)')
    files["in_place.ipynb"] = [*answer(cells, "softmax"), in_place]
    marked = mark(files)
    for student in marked.rows:
        told = "NameError" if student == "deleted" else "was given"
        assert marked.lost(student) == ["softmax"] and told in marked.note(student), student


@pytest.mark.parametrize(
    ("lesson", "exercise", "source"),
    [
        ("08", "confusion_matrix", "def my_confusion(y, p, K):\n return confusion(y, p)[:K, :K]"),
        ("05", "nudge_each", "my_measured_gradient = numerical_gradient"),
        ("10", "mend_accuracy", "def accuracy_1(o, y):\n return accuracy(o, y.ravel())"),
        ("10", "mend_batch", "take_batch_7 = take_batch"),
        ("07", "own_softmax", "my_softmax = softmax"),
    ],
)
def test_nor_do_the_other_ways_to_borrow(lesson, exercise, source, mark):
    marked = mark(only(lesson, exercise, source), lesson)
    assert marked.totals == {"ada": 0} and re.search("given to you|Write it without", marked.note())


def test_nor_does_the_encoded_version_in_a_handout_though_an_answer_may_build_on_it(mark):
    cells = [
        cell | {"source": handout.encoded(cell["source"])} if "own-version" in tags(cell) else cell
        for cell in done("03")
    ]
    built = "def my_probability(z):\n return softmax(np.stack([0 * z, z], axis=-1))[..., 1]"
    marked = mark(answer(answer(cells, "two_classes", built), "softmax", "my_softmax = softmax"))
    assert marked.lost() == ["softmax"] and "was given to you" in marked.note()


def test_nor_does_an_answer_read_from_the_declaration(mark):
    declared = "from softmax_course.checker.course import by_name\n{} = by_name()[{!r}].{}"
    cells = done("03")
    for name, variable, part in [
        ("large_logits", "answer", "right"),
        ("logits_for", "my_logits", "reference"),
    ]:
        cells = answer(cells, name, declared.format(variable, name, part))
    marked = mark(cells)
    assert marked.lost() == ["large_logits", "logits_for"] and "declaration" in marked.note()


@pytest.mark.parametrize(
    ("lesson", "exercise", "source"),
    [
        (
            "03",
            "two_classes",
            "def my_probability(z):\n return softmax(np.stack([0 * z, z], axis=-1))[..., 1]",
        ),
        ("03", "softmax", "def my_softmax(o):\n return naive_softmax(o - o.max(-1)[..., None])"),
        ("03", "softmax", RIGHT_SOFTMAX.replace("my_", "") + "my_softmax = softmax"),
        (
            "hw2",
            "smoothed_loss",
            "def log_softmax(o):\n return o - np.logaddexp.reduce(o, 1, keepdims=True)\n"
            "def my_smoothed_loss(o, y, s):\n L = log_softmax(o)\n"
            " return -((1 - s) * L[np.arange(len(y)), y] + s * L.mean(1)).mean()",
        ),
        (
            "hw1",
            "merged_classes",
            "def my_merged(o, groups):\n parts = [o[:, groups == g] for g in np.unique(groups)]\n"
            " return log_softmax(np.column_stack([np.logaddexp.reduce(p, 1) for p in parts]))",
        ),
    ],
)
def test_building_blocks_and_a_namesake_of_ones_own_are_allowed(lesson, exercise, source, mark):
    assert mark(only(lesson, exercise, source), lesson).totals == {"ada": 1}


def test_a_students_own_log_softmax_is_theirs_even_in_a_cell_from_a_lesson(mark):
    cells = done("hw2")
    own = "def log_softmax(o):\n    return o - np.logaddexp.reduce(o, 1, keepdims=True)"
    cells.insert(place(cells, "import numpy"), code(own, metadata={"tags": ["own-version"]}))
    loss = "def my_smoothed_loss(o, y, s):\n L = log_softmax(o)\n"
    loss += " return -((1 - s) * L[np.arange(len(y)), y] + s * L.mean(1)).mean()"
    cells = answer(cells[: place(cells, "smoothed_gradients")], "smoothed_loss", loss)
    assert mark(cells, "hw2").rows["ada"]["smoothed_loss"] == "1"


def test_an_answer_may_happen_to_be_the_lessons_word_for_word(mark):
    cells = done("04")
    typed = cells[place(cells, "def accuracy")]["source"] + '\ncheck("accuracy", accuracy)'
    assert mark(bare(answer(cells, "accuracy", code(typed))), "04").lost() == []


def test_a_copy_that_asks_a_retired_exercise_gets_no_silent_zero(mark):
    cells = done("05")
    at = place(cells, 'check("nudge_each"')
    cells[at] = code('def my_slope(f, x, h):\n    return 0\n\n\ncheck("slope", my_slope)')
    marked = mark(bare([cell for cell in cells if cell["cell_type"] == "code"]), "05")
    assert marked.lost() == ["nudge_each"] == list(marked.reasons())
