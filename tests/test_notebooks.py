"""The saved notebooks as files. nbval runs them; tests/lessons checks what they teach."""

import re
from base64 import b64decode

import nbformat
import pytest

from helpers.exercises import Question
from softmax_course.checker.course import lessons as declared
from tests.pictures import grey, ink
from tools import lessons


def in_both_editions(english):
    paths = [
        *(pytest.param(p, id=lessons.short_name(p)) for p in english),
        *(
            pytest.param(
                lessons.chinese(p), id=f"zh/{lessons.short_name(p)}", marks=pytest.mark.in_step
            )
            for p in english
        ),
    ]
    return pytest.mark.parametrize("path", paths)


each_notebook = in_both_editions(lessons.ALL)
IN_ORDER = [*lessons.ENGLISH, lessons.PROJECT]


@pytest.mark.in_step
def test_every_lesson_and_problem_set_has_its_own_tests():
    for folder, paths in [("lessons", IN_ORDER), ("homework", lessons.HOMEWORK)]:
        tested = sorted(path.stem for path in (lessons.ROOT / "tests" / folder).glob("test_*.py"))
        assert [f"test_{lessons.short_name(path)}" for path in paths] == tested


@each_notebook
def test_it_was_saved_by_the_refresh_command(path):
    notebook, text = lessons.read(path), path.read_text(encoding="utf-8")
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert notebook.metadata.kernelspec.name == "python3"
    assert not re.search(r'vnd\.jupyter\.widget|"stderr"|site-packages|ipykernel_\d', text)
    for cell in code:
        if re.search(r"^(plots|widgets)\.", cell.source, re.MULTILINE):
            pixels = grey(b64decode(cell.outputs[-1].data["image/png"]))
            assert ink(pixels[60:]) > 0.01, "the picture is blank below its heading"


@each_notebook
def test_no_cell_escapes_nbval_unless_rounding_errors_grow(path):
    notebook = lessons.read(path)
    assert "NBVAL" not in "".join(cell.source for cell in notebook.cells)
    tags = [
        tag for cell in notebook.cells for tag in cell.metadata.get("tags", []) if "nbval" in tag
    ]
    assert tags == ["nbval-ignore-output"] * (path.name[:2] in ("06", "07", "11"))


@pytest.mark.in_step
@in_both_editions(lessons.ENGLISH)
def test_links_lead_somewhere_and_each_lesson_to_the_next(path):
    prose = "".join(c.source for c in lessons.read(path).cells if c.cell_type == "markdown")
    names = [lesson.name for lesson in IN_ORDER]
    links = re.findall(r"\]\((?!http)(.*?)\)", prose)
    assert set(links) <= set(names) and links[-1:] == names[names.index(path.name) + 1 :][:1]


@in_both_editions(lessons.ENGLISH + lessons.HOMEWORK)
def test_every_option_of_a_question_has_its_own_explanation(path):
    cells = lessons.read(path).cells
    asked = [
        cells[i - 1] for i, cell in enumerate(cells) if "exercise" in cell.metadata.get("tags", [])
    ]
    for exercise, cell in zip(declared()[lessons.unit(path)], asked, strict=True):
        if isinstance(exercise, Question) and isinstance(exercise.right, str):
            letters = [exercise.right, *(mistake.example for mistake in exercise.mistakes)]
            assert re.findall(r"\*\*\((\w)\)\*\*", cell.source) == sorted(letters)
