"""What is tested of every problem set. Each test_hwN.py adds its claims, and other answers."""

import ast
import re

import numpy as np
import pytest

from helpers import model
from helpers.exercises import check
from helpers.language import set_language
from softmax_course import cli
from softmax_course.checker.course import lessons as declared
from tests import prose
from tests.checker import kernel
from tests.running import run
from tools import lessons

both = pytest.mark.parametrize("language", ["en", pytest.param("zh", marks=pytest.mark.in_step)])


def tag(cell):
    return "".join(cell.metadata.get("tags", []))


def solutions(notebook):
    """Each checked problem's cell, with the code of its folded solution."""
    return [
        (cell, lessons.snippets(next(c for c in notebook.cells[i:] if tag(c) == "solution").source))
        for i, cell in enumerate(notebook.cells)
        if tag(cell) == "exercise"
    ]


def verdict(solved, name, source):
    """What `check` says of a function, written in a notebook that is otherwise solved."""
    names = kernel.run(source, **solved.namespace | {"model": model})
    feedback = check(name, names[ast.parse(source).body[-1].name])
    return feedback.mistake or feedback.status


class EverySet:
    """`solved` is the set after a run with its folded solutions in place of the blanks."""

    name: str

    @classmethod
    def path(cls, language="en"):
        english = lessons.NOTEBOOKS / "homework" / f"{cls.name}.ipynb"
        return english if language == "en" else lessons.chinese(english)

    @classmethod
    def solve(cls, language):
        notebook = lessons.read(cls.path(language))
        for cell, (code, *_) in solutions(notebook):
            cell.source = code + cell.source.splitlines()[-1]
        try:
            return run(notebook)
        finally:
            set_language("en")

    @pytest.fixture(scope="class")
    @classmethod
    def solved(cls):
        return cls.solve("en")

    def claims(self, solved):
        """The numbers in the prose, as tests/prose.py describes."""
        raise NotImplementedError

    def edited(self, solved, name, old, new):
        """The verdict on a problem's solution with `new` written for `old`."""
        pairs = solutions(lessons.read(self.path()))
        (code,) = (blocks[0] for cell, blocks in pairs if f'check("{name}"' in cell.source)
        assert old in code
        return verdict(solved, name, code.replace(old, new))

    @pytest.mark.parametrize(
        "language", ["en", pytest.param("zh", marks=[pytest.mark.in_step, pytest.mark.full])]
    )
    def test_blanks_are_not_attempted_and_solutions_are_correct(self, solved, language):
        notebook = lessons.read(self.path(language))
        solved = solved if language == "en" else self.solve(language)
        blanks = lessons.tagged(notebook, "exercise")
        for exercise, blank in zip(declared()[self.name], blanks, strict=True):
            assert blank.source.splitlines()[-1].startswith(f'check("{exercise.name}", ')
            assert blank.outputs[0].data["text/plain"].startswith("○")
            assert solved.shown[blank.id].status == "correct", solved.shown[blank.id]
        assert notebook.cells[-1].source == f'scoreboard("{self.name}")'
        assert repr(solved.shown[notebook.cells[-1].id]).count("✓") == len(blanks)

    def test_the_worked_examples_give_what_they_say(self, solved):
        notebook, tried = lessons.read(self.path()), 0
        for code in (block for c in notebook.cells for block in lessons.snippets(c.source)):
            for example in re.finditer(r"^(my_.*?)\s+# gives (.*)", code, re.MULTILINE):
                names = dict(solved.namespace)
                exec(code[: example.start()], names)
                got, want = eval(example[1], names), ast.literal_eval(example[2])
                for a, b in zip(got, want, strict=True) if type(want) is tuple else [(got, want)]:
                    assert np.shape(a) == np.shape(b), example[0]
                    np.testing.assert_allclose(a, b, rtol=0, atol=0.0005, err_msg=example[0])
                tried += 1
        assert tried == sum(cell.source.count("# gives") for cell in notebook.cells) > 0

    def test_the_numbers_in_the_prose_are_true(self, solved):
        assert prose.false_claims(self.claims(solved)) == []

    @pytest.mark.in_step
    def test_every_number_is_tested(self, solved):
        notebook, asked = lessons.read(self.path()), declared()[self.name]
        texts, exempt = prose.places(notebook, asked), prose.exercise_places(notebook, asked)
        assert prose.loose_ends(texts, self.claims(solved), exempt) == []

    @both
    def test_each_problem_has_its_number_and_its_cells(self, language):
        cells = lessons.read(self.path(language)).cells
        starts = [i for i, cell in enumerate(cells) if cell.source.startswith("### ")]
        assert len(starts) >= 6
        for number, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True), 1):
            question, answer, *rest = cells[start:end]
            folds = {tag(cell): cell.source for cell in rest if tag(cell)}
            assert re.search(r"\d+", question.source)[0] == str(number)
            assert folds["solution"].startswith("<details>")
            if tag(question) == "written":
                label, _placeholder = answer.source.split("\n\n")
                assert label in (f"**Answer to problem {number}**", f"**第 {number} 题的回答**")
                assert (tag(answer), list(folds)) == ("written-answer", ["solution"])
                total, *points = re.findall(r"^\|[^|]*\|[^|\d]*(\d+)", folds["solution"], re.M)
                assert int(total) == sum(map(int, points))
            else:
                assert (tag(answer), list(folds)) == ("exercise", ["hints", "solution"])
                assert folds["hints"].count("<details>") >= 2

    @both
    def test_a_students_copy_has_no_solution_and_links_to_real_sections(self, language, tmp_path):
        cli.main([str(tmp_path), "--no-launch", f"--lang={language}"])
        ours = self.path(language)
        theirs = tmp_path / ours.relative_to(lessons.NOTEBOOKS)
        copy = lessons.read(theirs)
        assert lessons.tagged(copy, "solution") == []
        given = "\n".join(cell.source for cell in copy.cells)
        for blank, (code, *_) in solutions(lessons.read(ours)):
            own = [line.split("  #")[0] for line in code.splitlines() if line not in blank.source]
            assert [line for line in own if len(line) > 25 and line in given] == []

        for question in (cell.source for cell in copy.cells if cell.source.startswith("### ")):
            links = re.findall(r"\[[^]\d]*(\d\d)[^,，]*[,，] ?(.*?)\]\((.*?)\)", question)
            assert len(links) == question.count("](") > 0
            for number, section, target in links:
                assert target.startswith(f"../{number}_") and (ours.parent / target).is_file()
                text = "\n".join(c.source for c in lessons.read(theirs.parent / target).cells)
                assert re.search(rf"^###? {re.escape(section)}$", text, re.MULTILINE), section
