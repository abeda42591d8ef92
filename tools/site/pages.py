"""The site's pages: the file that each comes from, its headings, and their anchors."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from softmax_course.notebooks.cells import tags
from tools.lessons import HOMEWORK, NOTEBOOKS, ROOT, chinese, read

DOCS = ROOT / "docs"
FOLDERS = {"en": "", "zh": "zh/"}  # each edition's place in the site
OTHER = {"en": "zh", "zh": "en"}
ANSWERS = {"hints", "solution", "seen"}  # the tags of the cells that hold a fold

# A page of docs/ that is not listed here goes last, under "more".
_GROUPS = {
    **dict.fromkeys(["notation", "glossary", "widgets", "command", "troubleshooting"], "reference"),
    "your-data": "reference",
    **dict.fromkeys(["teaching", "marking", "exercises", "classroom", "hosts"], "teachers"),
}
_blocks = MarkdownIt().use(front_matter_plugin).disable("inline")


class SiteError(Exception):
    """Why the site cannot be built."""


@dataclass(frozen=True)
class Page:
    name: str
    group: str
    files: dict[str, Path]  # by language

    @property
    def url(self) -> str:
        return f"{self.name}.html"

    def written_in(self, language: str) -> str:
        """A page that exists in one language appears in both editions."""
        return language if self.files[language].is_file() else OTHER[language]

    def source(self, language: str) -> Path:
        return self.files[self.written_in(language)]

    def anchors(self, language: str) -> list[str]:
        """One for each heading. A translation takes the English ones, so that they outlive a
        switch of language, unless its headings no longer match them one for one."""
        own, english = headings(self.source(language)), headings(self.source("en"))
        return numbered([_slug(title) for title in (english if len(english) == len(own) else own)])


@cache
def pages() -> dict[str, Page]:
    """By name, in reading order."""
    found = {"index": _document(Path(__file__).with_name("front"), "index", "front")}
    for group, paths in [("lessons", sorted(NOTEBOOKS.glob("*.ipynb"))), ("homework", HOMEWORK)]:
        found |= {p.stem: Page(p.stem, group, {"en": p, "zh": chinese(p)}) for p in paths}
    written = {path: path.stem.removesuffix(".zh-CN") for path in sorted(DOCS.rglob("*.md"))}
    for path, name in written.items():
        if path.parent != DOCS or name in {*found, "search"} or not headings(path):
            raise SiteError(
                f"{path} cannot be a page of the site. A page lies directly in docs/, has a "
                "heading, and is not named index, search or as a notebook is."
            )
    names = [name for name in [*_GROUPS, *written.values()] if name in written.values()]
    return found | {name: _document(DOCS, name, _GROUPS.get(name, "more")) for name in names}


def _document(folder: Path, name: str, group: str) -> Page:
    return Page(name, group, {"en": folder / f"{name}.md", "zh": folder / f"{name}.zh-CN.md"})


@cache
def prose(source: Path) -> list[str]:
    """A file's Markdown, or that of a notebook's cells apart from the answers."""
    if source.suffix != ".ipynb":
        return [source.read_text(encoding="utf-8")]
    cells = (cell for cell in read(source).cells if cell.cell_type == "markdown")
    hidden = {*ANSWERS, "written-answer"}
    return [cell.source for cell in cells if hidden.isdisjoint(tags(cell))]


@cache
def headings(source: Path) -> list[str]:
    """The Markdown of each heading that starts a section."""
    return [title for text in prose(source) for title in headings_in(text)]


def headings_in(markdown: str) -> list[str]:
    tokens = _blocks.parse(markdown)
    starts = [i for i, t in enumerate(tokens) if t.type == "heading_open" and not t.level]
    return [tokens[i + 1].content for i in starts]


def _slug(title: str) -> str:
    return "-".join(re.findall(r"\w+", re.sub("['’]", "", title).lower())) or "section"


def numbered(slugs: list[str]) -> list[str]:
    """A repeated slug gets a number, as on GitHub."""
    return [f"{s}-{slugs[:i].count(s)}" if s in slugs[:i] else s for i, s in enumerate(slugs)]
