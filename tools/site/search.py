"""Sphinx's search, told what a word is and to list sections. search.js is the browser's half."""

import re
from functools import cache

from docutils import nodes
from markupsafe import Markup
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.search.en import SearchEnglish

_CHINESE = re.compile("[\u3400-\u9fff]+")


class BothLanguages(SearchEnglish):
    lang = "both"
    stem = cache(SearchEnglish.stem)  # Sphinx would stem each word again in every section

    def split(self, text: str) -> list[str]:
        """Chinese has no spaces, so each character and each pair of them counts as a word."""
        runs = _CHINESE.findall(text)
        found = [run[i : i + n] for run in runs for i in range(len(run)) for n in (1, 2)]
        for word in re.findall(r"\w+(?:-\w+)*", _CHINESE.sub(" ", text)):
            american = re.sub("is(?=e|ing|ation)", "iz", word)
            found += [word, american, word.replace("-", ""), *re.findall(r"[^-_]+", word)]
        return found


class BySection(StandaloneHTMLBuilder):
    def index_page(self, pagename: str, doctree: nodes.document, title: str) -> None:
        """A lesson is long, so each section goes into the index as if it were a page."""
        assert self.indexer
        for section in doctree.findall(nodes.section):
            part = doctree.copy()
            part.children = [each for each in section if not isinstance(each, nodes.section)]
            page, heading = (Markup(html).striptags() for html in (title, section[0].astext()))
            self.indexer.feed(f"{pagename}#{section['ids'][0]}", page, heading, part)

    def dump_search_index(self) -> None:
        """Sphinx's own would first drop each entry that is not a page."""
        assert self.indexer
        with (self.outdir / self.searchindex_filename).open("w", encoding="utf-8") as file:
            self.indexer.dump(file, self.indexer_format)


def setup(app: Sphinx) -> None:
    app.add_search_language(BothLanguages)
    app.add_builder(BySection, override=True)
