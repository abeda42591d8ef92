"""A notebook as the site shows it, for someone who has no kernel.

Each answer is there twice: folded in its place for the screen, and open at the end for print.
"""

import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from softmax_course.language import tr
from tools.lessons import NOTEBOOKS, read
from tools.site import figures
from tools.site.pages import ANSWERS, Page, headings_in

_FOLD = re.compile(r"<details>\s*<summary>(.*?)</summary>\s*(.*?)\s*</details>", re.DOTALL)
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

    def add_answer(tag: str, folds: str) -> None:
        part = hints if tag == "hints" else answers
        pointer = tr("See “{part}”, at the end.").format(part=part)
        cells.append(new_markdown_cell(_box(f"answer {tag}", folds)))
        cells.append(new_markdown_cell(_box(f"later {tag}", pointer)))
        at_the_end[part].setdefault(heading, []).append(_FOLD.sub(r"*\1*\n\n\2", folds))

    for cell in read(page.source(language)).cells:
        tags = set(cell.metadata.get("tags", []))
        if cell.cell_type == "raw" or (page.group == "homework" and tags & _NOT_IN_HOMEWORK):
            continue
        if cell.cell_type == "markdown" and tags & ANSWERS:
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
                label = f"<summary>{tr('Our code (try the exercise first)')}</summary>"
                code = f"```python\n{cell.source}\n```"
                add_answer("own-version", f"<details>{label}\n\n{code}\n\n</details>")
                cell.metadata["tags"] = ["remove-input" if cell.outputs else "remove-cell"]
            for output in filter(figures.is_ours, cell.outputs):
                html = figures.html(output, assets, caption.format(install=install, file=file))
                output.data = {"text/html": html}
            cells.append(cell)

    note = tr("This is a saved page. To run it and check your answers, {install} and open {file}.")
    cells.insert(1, new_markdown_cell(_box("site-note", note.format(install=install, file=file))))
    cells += [_appendix(part, entries) for part, entries in at_the_end.items() if entries]
    return new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})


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
