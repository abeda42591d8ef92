"""Notebooks as students hand them in, and what the command made of them."""

import copy
import csv
import io
import json
import zipfile
from functools import cache
from html.parser import HTMLParser

from benchmarks.marking import solved
from softmax_course.marking._assignment import shipped
from tools import lessons

RIGHT_SOFTMAX = """def my_softmax(logits):
    exps = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exps / exps.sum(axis=-1, keepdims=True)
"""
NAIVE_SOFTMAX = """def my_softmax(logits):
    return np.exp(logits) / np.exp(logits).sum(axis=-1, keepdims=True)
"""
CHECK_SOFTMAX = 'check("softmax", my_softmax)'


def code(source, **more):
    return {"cell_type": "code", "source": source, "metadata": {}, **more}


def prose(source, *tags):
    return {"cell_type": "markdown", "source": source, "metadata": {"tags": list(tags)}}


@cache
def _cells(name, edition, is_solved):
    notebook = lessons.read(shipped(edition)[name])
    cells = (solved(notebook) if is_solved else notebook).cells
    return json.loads(json.dumps([cell | {"outputs": []} for cell in cells]))


def untouched(name, edition="en"):
    return copy.deepcopy(_cells(name, edition, False))


def done(name, edition="en"):
    return copy.deepcopy(_cells(name, edition, True))


def bare(cells):
    """With no ids, tags or other metadata."""
    return [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in cells]


def place(cells, text):
    return next(i for i, c in enumerate(cells) if c["cell_type"] == "code" and text in c["source"])


def answer(cells, exercise, *replacement):
    """With these cells, or this code and the check, in place of the exercise's cell."""
    at = place(cells, f'check("{exercise}"')
    if len(replacement) == 1 and isinstance(replacement[0], str):
        source = replacement[0] + "\n" + cells[at]["source"].splitlines()[-1]
        replacement = [cells[at] | {"source": source}]
    return [*cells[:at], *replacement, *cells[at + 1 :]]


def without_checks(cells):
    def kept(source):
        return "\n".join(line for line in source.split("\n") if not line.startswith("check("))

    return [cell | {"source": kept(cell["source"])} for cell in cells]


def saved(content):
    if isinstance(content, list):
        content = json.dumps({"cells": content, "nbformat": 4}, ensure_ascii=False)
    return content.encode("utf-8") if isinstance(content, str) else content


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writing:
        for name, content in files.items():
            writing.writestr(name, saved(content))
    return archive.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(saved(content))
    return folder


def contents(folder):
    return {p: p.is_file() and p.read_bytes() for p in folder.rglob("*")}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.text, self.tags, self.attributes = "", set(), set()
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= set(attributes)

    def handle_data(self, data):
        self.text += data if self.lasttag != "style" else ""


class Marked:
    def __init__(self, folder):
        self.folder = folder
        with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
            self.header, *self.lines = csv.reader(file)
        self.rows = {line[0]: dict(zip(self.header, line, strict=True)) for line in self.lines}
        assert len(self.rows) == len(self.lines)

    @property
    def totals(self):
        return {student: int(row["total"]) for student, row in self.rows.items()}

    def lost(self, student="ada"):
        return [name for name in self.header[1:-2] if self.rows[student][name] != "1"]

    def note(self, student="ada"):
        return self.rows[student]["note"]

    def reasons(self, student="ada"):
        """The student's rows on the teacher's list, by item."""
        with (self.folder / "review.csv").open(encoding="utf-8-sig", newline="") as file:
            return {r["item"]: r["reason"] for r in csv.DictReader(file) if r["student"] == student}

    def page(self, student="ada"):
        return Page(self.folder / "students" / f"{student}.html")

    @property
    def teachers(self):
        return Page(self.folder / "teacher.html")
