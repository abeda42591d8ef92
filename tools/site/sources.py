"""Write the folder that Sphinx reads: one edition's pages, as the site shows them."""

import re
import shutil
from pathlib import Path

from jinja2 import StrictUndefined, Template

from softmax_course.language import tr
from tools import lessons
from tools.site import figures, notebooks
from tools.site.pages import DOCS, Page, headings, pages, prose


def write(folder: Path, assets: Path, language: str, repository: str) -> None:
    """What goes into `assets` is copied into the site as it is."""
    shutil.copytree(DOCS, folder, ignore=shutil.ignore_patterns("*.md"), dirs_exist_ok=True)
    for page in pages().values():
        source = page.source(language)
        path = folder / f"{page.name}{source.suffix}"
        if source.suffix == ".ipynb":
            lessons.write(notebooks.for_reading(page, language, assets), path)
        elif page.group == "front":
            path.write_text(_front(source, language, repository, assets), encoding="utf-8")
        else:
            # The site has a switch in place of a line that only links to the translation.
            switch = rf"(?m)^\[[^]]*\]\({re.escape(page.name)}(\.zh-CN)?\.md\)\n"
            path.write_text(re.sub(switch, "", prose(source)[0]), encoding="utf-8")


def _front(source: Path, language: str, repository: str, assets: Path) -> str:
    return Template(prose(source)[0], undefined=StrictUndefined, trim_blocks=True).render(
        repository=repository,
        cards=lambda group: [_card(p.source(language)) for p in _group(group)],
        widget=lambda name, caption: _first_widget(pages()[name].source(language), assets, caption),
        contents=_contents(language),
    )


def _group(name: str) -> list[Page]:
    return [page for page in pages().values() if page.group == name]


def _card(source: Path) -> dict[str, str]:
    """A notebook opens with its title, and then its question in bold."""
    question = re.search(r"^\*\*(.+)\*\*$", prose(source)[0], re.MULTILINE)
    return {
        "link": f"../../../{source.relative_to(lessons.ROOT).as_posix()}",
        "title": headings(source)[0],
        "question": question[1] if question else "",
    }


def _first_widget(source: Path, assets: Path, caption: str) -> str:
    outputs = (output for cell in lessons.read(source).cells for output in cell.get("outputs", []))
    return figures.html(next(filter(figures.is_widget, outputs)), assets, caption)


def _contents(language: str) -> str:
    captions = {
        "lessons": tr("Lessons"),
        "homework": tr("Homework"),
        "reference": tr("Reference"),
        "teachers": tr("For teachers"),
        "more": tr("More"),
    }
    untranslated = {"en": tr("{title} (in English)"), "zh": tr("{title} (in Chinese)")}
    lines = []
    for group, caption in captions.items():
        lines += [":::{toctree}", ":hidden:", f":caption: {caption}", ""]
        for page in _group(group):
            written_in, title = page.written_in(language), headings(page.source(language))[0]
            label = untranslated[written_in].format(title=title.replace("`", ""))
            lines.append(page.name if written_in == language else f"{label} <{page.name}>")
        lines.append(":::")
    return "\n".join(lines)
