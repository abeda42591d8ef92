"""A notebook as the site shows it, for someone who has no kernel.

Each answer is there twice: folded in its place for the screen, and open at the end for print.
"""

import re
from html import escape
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from softmax_course.checker.course import by_name
from softmax_course.checker.kinds import Exercise
from softmax_course.checker.verdict import judge
from softmax_course.language import tr
from softmax_course.notebooks.cells import checked
from tools.lessons import NOTEBOOKS, read
from tools.site import figures
from tools.site.pages import ANSWERS, Page, headings_in

_FOLD = re.compile(r"<details>\s*<summary>(.*?)</summary>\s*(.*?)\s*</details>", re.DOTALL)
_OPTIONS = re.compile(r"((?:^- \*\*\([a-z]\)\*\* .*\n?)+)", re.MULTILINE)
_NOT_IN_HOMEWORK = {"solution", "seen", "own-version", "written-answer"}


def for_reading(page: Page, language: str, assets: Path) -> NotebookNode:
    """Its pictures are written into `assets`."""
    file = f"<code>{page.files['en'].relative_to(NOTEBOOKS).as_posix()}</code>"
    install = f'<a href="index.html#install">{tr("install the course")}</a>'
    caption = tr("A picture of a widget. To use its controls, {install} and run {file}.")
    cells: list[NotebookNode] = []
    hints, answers = tr("Hints"), tr("Answers")
    at_the_end: dict[str, dict[str, list[str]]] = {hints: {}, answers: {}}
    heading = ""
    exercises = by_name() if page.group == "lessons" else {}  # a problem set shows no verdict

    def add_answer(tag: str, folds: str) -> None:
        part = hints if tag == "hints" else answers
        number = 1 + sum(map(len, at_the_end[part].values()))
        pointer = tr("See “{part}” [{number}], at the end.").format(part=part, number=number)
        cells.append(new_markdown_cell(_box(f"answer {tag}", folds)))
        cells.append(new_markdown_cell(_box(f"later {tag}", pointer)))
        opened = _FOLD.sub(rf"*[{number}] \1*\n\n\2", folds)
        at_the_end[part].setdefault(heading, []).append(opened)

    for cell in read(page.source(language)).cells:
        tags = set(cell.metadata.get("tags", []))
        if cell.cell_type == "raw" or (page.group == "homework" and tags & _NOT_IN_HOMEWORK):
            continue
        if "deeper" in tags:
            cells.append(new_markdown_cell(_box("core-ends", tr("End of the lesson's core"))))
        asked = [exercises[name] for name in checked(cell) if name in exercises]
        if asked and _OPTIONS.search(cells[-1].source):
            cells[-1].source = _poll(cells[-1].source, asked[0])
        elif cell.cell_type == "markdown" and tags & ANSWERS:
            add_answer(min(tags & ANSWERS), cell.source)
        elif cell.cell_type == "markdown":
            heading = [heading, *headings_in(cell.source)][-1]
            cells.append(cell)
        elif cell.source.startswith("scoreboard("):
            progress = tr("In the notebook, a table here shows your progress.")
            cells.append(new_markdown_cell(_box("site-note", progress)))
        else:
            cell.metadata = {"tags": sorted(tags & {"exercise"})}
            if "exercise" in tags:
                cell.outputs = []
            if "own-version" in tags:
                code = f"```python\n{cell.source}\n```"
                add_answer("own-version", _fold(tr("Our code (try the exercise first)"), code))
                cell.metadata["tags"] = ["remove-input"]
            for output in filter(figures.is_ours, cell.outputs):
                html = figures.html(output, assets, caption.format(install=install, file=file))
                output.data = {"text/html": html}
            cells.append(cell)
            if "reveals" in tags and cell.outputs:
                add_answer("reveals", _fold(tr("Output (predict it first)"), _raw(cell.outputs)))
                cell.outputs = []

    note = tr("This is a saved page. To run it and check your answers, {install} and open {file}.")
    cells.insert(1, new_markdown_cell(_box("site-note", note.format(install=install, file=file))))
    cells += [_appendix(part, entries) for part, entries in at_the_end.items() if entries]
    return new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})


def _poll(markdown: str, poll: Exercise) -> str:
    """Its options become radio buttons, and site.css shows the verdict on the chosen one."""
    before, options, after = _OPTIONS.split(markdown, maxsplit=1)
    parts = [f'<fieldset aria-label="{escape(tr(poll.title))}" aria-live="polite">']
    for option, letter in re.findall(r"(?m)^- (\*\*\((.).*)", options):
        verdict = judge(poll, letter)
        words = str(verdict).partition("\n")[0]  # a second line only repeats the letter
        parts.append(f'<label><input type="radio" name="{poll.name}">{option}</label>')
        parts.append(_box(f"verdict {verdict.status}", f"<p>{escape(words)}</p>"))
    buttons = _box("poll", "\n\n".join([*parts, "</fieldset>"]), depth=1)
    after = re.sub('.*`answer = "…"`.*', "", after)  # how to type the letter
    return "\n\n".join([before, buttons, after])


def _raw(outputs: list[NotebookNode]) -> str:
    """Outputs as Markdown, with the classes that MyST-NB gives to those in a cell."""
    html = ""
    for output in outputs:
        data = output.get("data") or {"text/plain": output.text}
        if "text/html" in data:
            html += f'<div class="text_html">{data["text/html"]}</div>'
        else:
            html += f'<div class="stream highlight"><pre>{escape(data["text/plain"])}</pre></div>'
    return f'```{{raw}} html\n<div class="cell cell_output">{html}</div>\n```'


def _fold(label: str, markdown: str) -> str:
    return f"<details><summary>{label}</summary>\n\n{markdown}\n\n</details>"


def _box(classes: str, markdown: str, depth: int = 0) -> str:
    """It is left out of the search. A box around other boxes needs a longer fence."""
    fence = ":" * (5 + depth)
    return f"{fence}{{container}} no-search {classes}\n\n{markdown}\n\n{fence}"


def _appendix(title: str, by_heading: dict[str, list[str]]) -> NotebookNode:
    """Its headings are rubrics, which stay out of the contents."""
    boxes = [
        _box("entry", "\n\n".join([f":::{{rubric}} {heading}\n:::", *texts]))
        for heading, texts in by_heading.items()
    ]
    markdown = "\n\n".join([f":::{{rubric}} {title}\n:::", *boxes])
    return new_markdown_cell(_box("appendix", markdown, depth=1))
