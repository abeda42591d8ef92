"""Turn a link between the repository's files into a link between the site's pages."""

import re
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from tools.lessons import ROOT
from tools.site.pages import OTHER, Page, SiteError, headings, numbered, pages

OTHER_EDITION = {"en": "zh/", "zh": "../"}  # the way there from each
_READMES = {ROOT / "README.md", ROOT / "README.zh-CN.md"}
_NAMES_A_HEADING = re.compile(r"(?:[Ll]esson \d\d, |第 \d\d 课，)(.+)")


def resolve(link: str, text: str, page: Page, language: str, repository: str) -> str | None:
    """The address for a link on `page`, or None if it is to a file that a reader cannot reach."""
    parts = urlsplit(link)
    if parts.scheme or parts.netloc:
        return link
    source = page.source(language)
    file = (source.parent / unquote(parts.path)).resolve() if parts.path else source
    if not file.exists() or not file.is_relative_to(ROOT):
        raise SiteError(f"{unquote(link)} names no file of the course")
    if file in _READMES:
        return pages()["index"].url
    target = next((p for p in pages().values() if file in p.files.values()), None)
    if target is None:
        path = quote(file.relative_to(ROOT).as_posix()) + f"#{parts.fragment}".rstrip("#")
        return f"{repository}/blob/HEAD/{path}" if repository else None

    edition = OTHER_EDITION[language] if target == page and file != source else ""
    number = _heading_number(file, unquote(parts.fragment), text)
    written_in = "en" if file == target.files["en"] else "zh"
    anchor = "" if number is None else target.anchors(written_in)[number]
    is_there = anchor in target.anchors(OTHER[language] if edition else language)
    return edition + target.url + (f"#{anchor}" if is_there else "")


def _heading_number(file: Path, fragment: str, text: str) -> int | None:
    """A fragment names a heading as GitHub or Jupyter would. The problem sets use none, and name
    the heading in the link's text: "lesson 03, The whole model"."""
    titles = headings(file)
    if fragment:
        on_github = [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles]
        wanted, spellings = fragment, [numbered(on_github), [t.replace(" ", "-") for t in titles]]
    elif named := _NAMES_A_HEADING.fullmatch(text):
        wanted, spellings = _letters(named[1]), [[_letters(title) for title in titles]]
    else:
        return None
    for names in spellings:
        if wanted in names:
            return names.index(wanted)
    raise SiteError(f'{file.name} has no heading for "{fragment or text}"')


def _letters(title: str) -> str:
    """Without punctuation, or the number of a heading such as "2. Momentum"."""
    return re.sub(r"^\d\. |\W", "", title)
