"""A course of one small lesson, which a teacher and a student can both edit."""

import json
from contextlib import contextmanager

import nbformat
from nbformat import v4

from softmax_course import cli

NAME = "03_small.ipynb"
BLANK = 'def my_softmax(logits):\n    return ...\n\n\ncheck("softmax", my_softmax)'
ANSWER = BLANK.replace(
    "return ...",
    "exps = np.exp(shifted(logits))\n    return exps / exps.sum(axis=-1, keepdims=True)",
)
SHIFTED = "def shifted(x):\n    return x - x.max(axis=-1, keepdims=True)"
WRITTEN = "**Answer to problem 7**\n\nBecause it cancels."
PICTURE = {"image.png": {"image/png": "aGVsbG8="}}


def text(id, source, *tags):
    return v4.new_markdown_cell(source, id=id, metadata={"tags": list(tags)} if tags else {})


def code(id, source, *tags, shows=None):
    cell = v4.new_code_cell(source, id=id, metadata={"tags": list(tags)} if tags else {})
    return ran(cell, shows) if shows else cell


def ran(cell, shows):
    cell.execution_count = 1
    cell.outputs = [v4.new_output("execute_result", {"text/plain": shows}, execution_count=1)]
    return cell


def lesson():
    imports = "import numpy as np\nfrom helpers.exercises import check"
    cells = [
        text("title", "# Softmax\n\nScores become shares.\n\nThey add up to one."),
        code("imports", imports),
        code("scores", "scores = np.array([2.0, 1.0])\nrate = 0.1\nrate", shows="0.1"),
        code("shifted", SHIFTED),
        text("q1", "### Exercise 1\n\nWrite a softmax."),
        code("a1", BLANK, "exercise", shows="○ Not attempted yet."),
        text("h1", "<details>\n\nSubtract.\n\n</details>", "hints"),
        text("s1", "<details>\n\nThe first solution.\n\n</details>", "solution"),
        text("prose", "A single paragraph, which explains why the largest logit is subtracted."),
        text("q2", "### Exercise 2\n\nWhy not divide by the sum?"),
        code("a2", 'answer = ...\ncheck("divide_by_sum", answer)', "exercise", shows="○ Not yet."),
        text("h2", "<details>\n\nMind the sign.\n\n</details>", "hints"),
        text("q3", "### Problem 7\n\nExplain why a shift changes no probability.", "written"),
        text("a3", "**Answer to problem 7**\n\n*Write here.*", "written-answer"),
        text("s3", "<details>\n\nThe model answer.\n\n</details>", "solution"),
        code("last", "len(scores)", shows="2"),
    ]
    return v4.new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})


class Cells(list):
    """A notebook's cells, which can also be looked up by id."""

    def __getitem__(self, key):
        return super().__getitem__(self.place(key) if isinstance(key, str) else key)

    def place(self, id):
        return self.ids().index(id)

    def ids(self):
        return [cell.get("id") for cell in self]

    def sources(self):
        return [cell.source for cell in self]

    def after(self, id, *cells):
        self[self.place(id) + 1 : self.place(id) + 1] = cells

    def take(self, id):
        return self.pop(self.place(id))

    def edit(self, id, old, new):
        assert old in self[id].source
        self[id].source = self[id].source.replace(old, new)

    def holding(self, words):
        (cell,) = [cell for cell in self if words in cell.source]
        return cell

    def lose_ids_and_tags(self):
        for number, cell in enumerate(self):
            cell.update(id=f"new{number}", metadata={})


@contextmanager
def editing(path):
    """Without nbformat's repairs, so that a test can leave a notebook as another program would."""
    notebook = v4.to_notebook_json(json.loads(path.read_bytes()))
    cells = Cells(notebook.cells)
    cells.metadata = notebook.metadata
    yield cells
    path.write_text(json.dumps(notebook | {"cells": cells}), encoding="utf-8")


def valid(path):
    stored = json.loads(path.read_bytes())
    ids = [cell["id"] for cell in stored["cells"]]
    assert len(set(ids)) == len(ids)  # nbformat would mend that in silence
    nbformat.validate(stored)
    return Cells(v4.to_notebook_json(stored).cells)


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


class Course:
    def __init__(self, release, folder, capsys):
        self.release, self.folder, self._capsys = release, folder, capsys
        self.copy, self._worked_in = folder / NAME, set()
        for place in ("", "zh"):
            self.publish(f"{place}/{NAME}".lstrip("/"))
        self.command()

    def publish(self, name):
        (self.release / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(lesson(), self.release / name)

    def teacher(self, name=NAME):
        return editing(self.release / name)

    def student(self, name=NAME):
        self._worked_in.add(name)
        return editing(self.folder / name)

    def command(self, *options):
        self._capsys.readouterr()
        cli.main([str(self.folder), "--no-launch", *options])
        self.said = self._capsys.readouterr().out.replace(str(self.folder), "FOLDER")
        return self.said

    def reword(self, name=NAME):
        with self.teacher(name) as cells:
            cells["title"].source += " Really."

    def update(self, *options, name=NAME, only_ran=False):
        """The updated cells. Holds every update to what is promised of all of them."""
        old = (self.folder / name).read_bytes()
        has_work = name in self._worked_in and not only_ran
        said = self.command("--update", *options)
        after = files(self.folder)
        assert "  updated " in said and (old in after.values()) == has_work
        assert "updated" not in self.command("--update", *options) and "differs" not in self.said
        assert files(self.folder) == after
        self.said = said
        return valid(self.folder / name)
