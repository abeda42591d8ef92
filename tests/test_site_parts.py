"""The site's links, formulas, words and refusals. tests/browser/ reads a built site."""

import re
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from softmax_course.marking import _markdown
from tools.lessons import read
from tools.site import build, formulas, links
from tools.site import pages as site_pages
from tools.site.__main__ import main
from tools.site.pages import Page, SiteError, headings, headings_in, numbered, pages
from tools.site.search import BothLanguages


@pytest.fixture
def resolve(tmp_path, monkeypatch):
    """Resolves a link on the page `a` of a made-up course."""
    files = {
        "a.md": "# A\n\n## Here",
        "a.zh-CN.md": "# 甲\n\n## 这里",
        "b.md": "# B\n\n## 2. What's new?\n\n## Same\n\n## Same",
        "b.zh-CN.md": "# 乙\n\n## 新的\n\n## 一\n\n## 二",
        "c.md": "# C\n\n## Only",
        "c.zh-CN.md": "# 丙",
        "LICENSE": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    made = {
        n: Page(n, "more", {"en": tmp_path / f"{n}.md", "zh": tmp_path / f"{n}.zh-CN.md"})
        for n in "abc"
    }
    monkeypatch.setattr(links, "ROOT", tmp_path)
    monkeypatch.setattr(links, "pages", lambda: made)
    return lambda link, text="", language="en", repository="": links.resolve(
        link, text, made["a"], language, repository
    )


@pytest.mark.parametrize(
    ("language", "link", "text", "address"),
    [
        ("en", "b.md", "this, and that", "b.html"),
        ("en", "#here", "", "a.html#here"),
        ("en", "b.md#2-whats-new", "", "b.html#2-whats-new"),
        ("en", "b.md#2.-What's-new?", "", "b.html#2-whats-new"),
        ("en", "b.md#same-1", "", "b.html#same-1"),
        ("en", "b.md", "lesson 03, What’s new?", "b.html#2-whats-new"),
        ("zh", "b.zh-CN.md", "第 03 课，新的", "b.html#2-whats-new"),
        ("zh", "b.zh-CN.md#二", "", "b.html#same-1"),
        ("zh", "c.md#only", "", "c.html"),
        ("zh", "a.md", "", "../a.html"),
        ("en", "a.zh-CN.md#这里", "", "zh/a.html#here"),
        ("en", "https://example.org/#top", "", "https://example.org/#top"),
        ("en", "LICENSE", "", None),
    ],
)
def test_where_a_link_leads(resolve, language, link, text, address):
    assert resolve(link, text, language) == address


def test_a_file_that_is_no_page_is_in_the_repository(resolve):
    address = resolve("LICENSE#x", repository="https://example.org/c")
    assert address == "https://example.org/c/blob/HEAD/LICENSE#x"


def test_the_readme_is_the_front_page():
    assert links.resolve("../README.md", "", pages()["site"], "en", "") == "index.html"


@pytest.mark.parametrize(
    ("link", "text"),
    [("absent.md", ""), ("b.md#absent", ""), ("..", ""), ("b.md", "lesson 03, Absent")],
)
def test_a_broken_link_is_refused(resolve, link, text):
    with pytest.raises(SiteError, match=re.escape(text or link.removeprefix("b.md#"))):
        resolve(link, text)


@pytest.mark.parametrize("language", ["en", pytest.param("zh", marks=pytest.mark.in_step)])
def test_every_link_and_formula_of_the_course_can_go_on_the_site(language):
    parser = MarkdownIt().use(dollarmath_plugin, double_inline=True)
    set_here = set()
    for page in pages().values():
        source = page.source(language)
        if page.group == "front" or page.written_in(language) != language == "zh":
            continue
        if source.suffix == ".ipynb":
            texts = [cell.source for cell in read(source).cells if cell.cell_type == "markdown"]
        else:
            texts = [source.read_text(encoding="utf-8")]
        blocks = parser.parse("\n\n".join(texts))
        tokens = [token for block in blocks for token in block.children or [block]]
        for i, token in enumerate(tokens):
            if token.type == "link_open":
                links.resolve(token.attrs["href"], tokens[i + 1].content, page, language, "")
            elif token.type.startswith("math"):
                set_here.add(token.content)
    assert set_here and all("<math" in formulas.displayed(latex) for latex in set_here)


@pytest.mark.parametrize(
    ("name", "text"),
    [("index.md", "# A"), ("search.md", "# A"), ("folder/a.md", "# A"), ("a.md", "No heading")],
)
def test_a_file_of_docs_that_cannot_be_a_page_is_named(tmp_path, monkeypatch, name, text):
    (tmp_path / "folder").mkdir()
    (tmp_path / name).write_text(text)
    monkeypatch.setattr(site_pages, "DOCS", tmp_path)
    with pytest.raises(SiteError, match=re.escape(str(tmp_path / name))):
        pages.__wrapped__()


def test_a_build_that_fails_says_why_and_leaves_the_earlier_one(tmp_path, monkeypatch):
    failure = subprocess.CompletedProcess([], 1, "", "a.md: the cause")
    monkeypatch.setattr(build.subprocess, "run", lambda *_, **__: failure)
    (tmp_path / ".softmax-site").touch()
    with pytest.raises(SiteError, match="the cause"):
        build.build(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [".softmax-site"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("交叉熵np", {"交", "叉", "熵", "交叉", "叉熵", "np"}),
        ("log-sum", {"log-sum", "logsum", "log", "sum"}),
        ("one_hot.T", {"one_hot", "one", "hot", "T"}),
        ("normalising", {"normalising", "normalizing"}),
    ],
)
def test_the_words_that_the_search_knows(text, words):
    assert set(BothLanguages({}).split(text)) == words


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("# *A*\nb\nc", "<p><b><em>A</em></b></p>\n<p>b<br>\nc</p>\n"),
        ("<i>a</i> [b](http://example.org)", "<p>&lt;i&gt;a&lt;/i&gt; b</p>\n"),
        (r"$<^$", '<p><span class="math inline"><code>&lt;^</code></span></p>\n'),
        ("From $5 to $6", "<p>From $5 to $6</p>\n"),
    ],
    ids=["heading", "html", "formula", "prices"],
)
def test_the_marker_reads_the_same_markdown_and_keeps_a_students_text_as_text(markdown, html):
    assert _markdown.html(markdown) == html


@pytest.mark.parametrize("mark", ["> ", "- ", "["])
def test_the_marker_shows_text_at_any_depth(mark):
    assert all("deep" in _markdown.html(mark * depth + "deep") for depth in [*range(25), 1000])


@pytest.mark.in_step
def test_a_page_has_as_many_headings_in_both_languages_so_the_switch_can_keep_the_place():
    for page in pages().values():
        assert len(headings(page.source("zh"))) == len(headings(page.source("en"))), page.name


def test_only_real_headings_get_anchors_and_no_two_share_one():
    assert headings_in("# A\n\n```python\n# comment\n```\n\n> # quoted\n\n## B") == ["A", "B"]
    assert numbered(["a", "b", "a"]) == ["a", "b", "a-1"]


@pytest.mark.parametrize(
    ("latex", "pieces"),
    [
        (r"\Large a = b", ["a=b"]),
        (rf"a = {'b' * 30} + {'c' * 30}", ["a", "=" + "b" * 30, "+" + "c" * 30]),
        (r"P(y = k \mid x) = \sum_{c=0}^{K} p_c \approx 1", ["P(y=k∣x)", "=∑c=0Kpc", "≈1"]),
        (r"a = b \qquad\qquad \left| c = d \qquad e \right|", ["a=b", "|c=de|"]),
    ],
)
def test_a_long_formula_is_cut_only_outside_its_groups_and_brackets(latex, pieces):
    found = re.findall("<math.*?</math>", formulas.displayed(latex))
    assert [re.sub("<[^>]*>", "", piece) for piece in found] == pieces


def test_in_a_line_a_relation_ends_its_piece_and_punctuation_stays_attached():
    inline = formulas.inline(r"\alpha + \beta + \gamma = \delta + \eta")
    pieces = re.findall("<span.*?</span>", formulas.with_punctuation(f"A ({inline}). B"))
    assert [re.sub("<[^>]*>", "", piece) for piece in pieces] == ["(α+β+γ=", "δ+η)."]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "holds something other than this site"),
        (["--repository", "git@example.org:course"], "needs a web address"),
    ],
)
def test_the_command_refuses_and_leaves_a_folder_as_it_was(
    tmp_path, monkeypatch, capsys, arguments, message
):
    (tmp_path / "thesis.txt").write_text("mine")
    monkeypatch.setattr(sys, "argv", ["site", str(tmp_path), *arguments])
    with pytest.raises(SystemExit) as stop:
        main()
    assert stop.value.code and message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]
