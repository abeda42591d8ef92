"""The site's part in a run of Sphinx: anchors, links, formulas and exercises."""

import re
from pathlib import Path
from typing import Any

from docutils import nodes
from math_core import LatexError
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from softmax_course.language import set_language, tr
from tools.site import formulas, links, sources
from tools.site.pages import Page, SiteError, pages

_log = logging.getLogger(__name__)
_WORDY = 30  # bytes in a table's cell, past which a phone must not squeeze it
_NUMBERS = r"\d\d(?:(?:, |、| and | to | 和 | 至 | 到 )\d\d)*\b"
_MENTION = re.compile(rf"([Ll]esson \d\d\b|[Ll]essons {_NUMBERS}|第 {_NUMBERS} 课)")
_LESSON = re.compile(r"((?:[Ll]essons? |第 )?\d\d(?: 课)?)")


def _adapt(app: Sphinx, document: nodes.document) -> None:
    page, language = pages()[app.env.docname], app.config.language[:2]
    sections = list(document.findall(nodes.section))
    for section, anchor in zip(sections, page.anchors(language), strict=True):
        section["ids"] = [anchor]
        _group_exercise(section)
    for entry in document.findall(nodes.entry):
        if len(entry.astext().encode()) > _WORDY:
            entry["classes"].append("wordy")
    for node in list(document.findall(nodes.Element)):
        try:
            if isinstance(node, nodes.reference):
                _resolve(node, page, language, app.config.repository)
            elif isinstance(node, nodes.math | nodes.math_block):
                typeset = formulas.inline if isinstance(node, nodes.math) else formulas.displayed
                node.replace_self(nodes.raw("", typeset(node.astext()), format="html"))
        except (SiteError, LatexError) as error:
            _log.warning('%s, at "%s": %s', page.source(language).name, node.astext(), error)
    for text in [text for text in document.findall(nodes.Text) if _MENTION.search(text)]:
        is_prose = isinstance(text.parent, nodes.paragraph | nodes.emphasis)
        if is_prose and not isinstance(text.parent.parent, nodes.reference):
            _link_mentions(text, page)


def _group_exercise(section: nodes.section) -> None:
    """Box the question with its cell and its folds. The lesson may go on under the same heading."""
    kinds = [set(child["classes"]) for child in section.children]
    tries = {"tag_exercise", "poll"}
    if any(kind & tries for kind in kinds):
        last = max(i for i, kind in enumerate(kinds) if kind & {*tries, "hints", "solution"})
        section[1 : last + 1] = [nodes.container("", *section[1 : last + 1], classes=["exercise"])]


def _resolve(link: nodes.reference, page: Page, language: str, repository: str) -> None:
    if address := links.resolve(link["refuri"], link.astext(), page, language, repository):
        link["refuri"] = address
    else:
        link.replace_self(link.children)


def _link_mentions(text: nodes.Text, page: Page) -> None:
    """Each number in "lesson 03" or "lessons 02 and 03" leads to that lesson."""
    others = {p.name[:2]: p.url for p in pages().values() if p.group == "lessons" and p != page}
    parts: list[nodes.Node] = []
    for i, stretch in enumerate(_MENTION.split(text)):  # every second one is a mention
        for words in _LESSON.split(stretch):
            url = i % 2 and others.get(re.sub(r"\D", "", words))
            parts.append(nodes.reference("", words, refuri=url) if url else nodes.Text(words))
    text.parent.replace(text, parts)


def _prepare(app: Sphinx, config: Config) -> None:
    language, assets = config.language[:2], Path(app.srcdir).with_name("assets")
    set_language(language)
    sources.write(Path(app.srcdir), assets, language, config.repository)
    config.project = config.html_title = tr("Softmax regression")
    config.html_extra_path = [str(assets)]


def _fill_context(app: Sphinx, name: str, _: str, context: dict[str, Any], __: object) -> None:
    language = app.config.language[:2]
    page = pages()["index" if name == "search" else name]  # Sphinx makes the search page
    context.update(
        tr=tr,
        group=page.group,
        edition=language,
        written_in=page.written_in(language),
        other_edition=links.OTHER_EDITION[language],
        repository=app.config.repository,
        body=formulas.with_punctuation(context.get("body", "")),
        # static/site.css styles the cells.
        css_files=[css for css in context["css_files"] if "mystnb" not in str(css.filename)],
    )


def setup(app: Sphinx) -> None:
    app.add_config_value("repository", "", "env")
    app.connect("config-inited", _prepare)
    app.connect("doctree-read", _adapt, priority=100)  # before Sphinx gathers the contents
    app.connect("html-page-context", _fill_context, priority=900)
