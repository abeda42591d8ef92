"""The site of the real course: every page of both editions, at every width."""

import html
import re
from urllib.parse import unquote, urldefrag

import pytest
from axe_playwright_python.sync_playwright import Axe
from fontTools.ttLib import TTFont
from playwright.sync_api import expect

from softmax_course.notebooks.cells import checked
from tests.browser.visiting import DESKTOP, PHONE, REPOSITORY, TABLET, published, search, visit
from tools import lessons

pytestmark = pytest.mark.full
EDITIONS = ["", pytest.param("zh/", marks=pytest.mark.in_step)]


@pytest.fixture(scope="module")
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server") / "course"
    with published(lessons.ROOT, folder, request.config) as served:
        yield served


def notebook(edition, path):
    return lessons.read(lessons.chinese(path) if edition else path)


def built(site, edition, path):
    return (site.folder / edition / f"{path.stem}.html").read_text(encoding="utf-8")


def letters(text):
    return re.sub(r"[\W_]", "", text)


def wording(markdown):
    """The longer stretches of plain words and of code, as letters alone."""
    plain = re.sub(
        r'\$\$.*?\$\$|\$.*?\$|<summary>.*?>|</?details>|\]\(.*?\)|```\w*|.*`answer = "…"`.*',
        "\n",
        markdown,
    )
    lines = (letters(re.sub(r"^\s*\d+\. ", "", line)) for line in plain.splitlines())
    return [line for line in lines if len(line.encode()) >= 30]


# What is wrong with the text of the page, with every fold open.
MISPRINTS = r"""() => {
    for (const fold of document.querySelectorAll('details')) fold.open = true
    const article = document.querySelector('article').cloneNode(true)
    for (const part of article.querySelectorAll('pre, code, math, script, noscript, .cell table'))
        part.replaceWith('x')
    const raw = /\$|\\[a-zA-Z(\[]|[_^]\{|\*|`|\]\(|:::|\{\{|\{%|^#+ |\|.*\||<\/?[a-z]+>|&\w+;/gm
    const text = article.textContent
    return [
        ...[...text.matchAll(raw)].map(({index}) => text.slice(index, index + 60)),
        ...[...document.querySelectorAll('merror, .problematic')].map(e => e.outerHTML),
        ...[...document.images].filter(image => !image.naturalWidth || !image.alt).map(e => e.src),
    ]
}"""

# The theme hides what overflows the page, so look at the column of text. Only code and tables may
# scroll, each inside its own box.
TOO_WIDE = """() => {
    const boxes = document.querySelectorAll('html, body, .content, .mobile-header, .formula')
    const outside = [...document.querySelectorAll('article :is(img, pre, details, .piece)')].filter(
        e => e.getBoundingClientRect().right > innerWidth + 1 && !e.closest('.table-wrapper'))
    return [...[...boxes].filter(box => box.scrollWidth > box.clientWidth + 1), ...outside]
        .map(e => `${e.tagName}.${e.className}: ${e.textContent.trim().slice(0, 60)}`)
}"""


@visit
def test_every_page_is_whole_fits_every_screen_and_links_to_what_exists(site):
    paths = sorted(path.relative_to(site.folder).as_posix() for path in site.folder.rglob("*.html"))
    sources = [*lessons.ALL, *(lessons.ROOT / "docs").glob("*.md")]
    names = {"index", "search", *(path.stem.removesuffix(".zh-CN") for path in sources)}
    assert set(paths) == {f"{edition}{name}.html" for edition in ("", "zh/") for name in names}

    # A frame has a window of its own, and costs much less to load and to resize than a tab.
    frame = site.open("search.html").evaluate_handle(
        """document.body.appendChild(Object.assign(document.createElement('iframe'),
            {style: 'position: fixed; visibility: hidden; height: 800px; border: 0'}))"""
    )
    page, anchors, links, faults = frame.content_frame(), {}, {}, []
    for path in paths:
        site.go(page, path)
        faults += [(path, fault) for fault in page.evaluate(MISPRINTS)]
        for width in (PHONE, TABLET, DESKTOP):
            frame.evaluate("(frame, width) => frame.width = width", width)
            assert page.evaluate("innerWidth") == width
            faults += [(path, width, fault) for fault in page.evaluate(TOO_WIDE)]
        anchors[path] = page.evaluate("[...document.querySelectorAll('[id]')].map(e => e.id)")
        links[path] = page.evaluate(
            "[...document.querySelectorAll('[href]:not(use)')].map(e => e.href)"
        )
        assert len(anchors[path]) == len(set(anchors[path])), path
        other = path.removeprefix("zh/") if path.startswith("zh/") else f"zh/{path}"
        switches = page.evaluate("[...document.querySelectorAll('a.switch')].map(e => e.href)")
        assert switches == [site.address + other] * 2  # in the phone's bar, and in the sidebar
    for path, found in links.items():
        for link in (link for link in set(found) if not link.startswith("https://")):
            address, anchor = urldefrag(link)
            file = unquote(address.removeprefix(site.address)).partition("?")[0]
            if "127.0.0.1" in link and not (site.folder / file).is_file():
                faults.append((path, link))
            elif anchor and unquote(anchor) not in anchors.get(file, []):
                faults.append((path, link))
    assert faults == []


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_lesson_has_all_its_words_and_pictures_and_nothing_that_needs_a_kernel(site, edition):
    for path in lessons.ALL:
        page, cells = built(site, edition, path), notebook(edition, path).cells
        text = letters(html.unescape(re.sub("<[^>]*>", "", page)))
        private = {"solution", "written-answer"} if path in lessons.HOMEWORK else set()
        for before, cell in zip([cells[0], *cells], cells, strict=False):
            if cell.cell_type == "markdown" and not private & set(cell.metadata.get("tags", [])):
                assert [line for line in wording(cell.source) if line not in text] == [], path.name
            elif "exercise" in cell.metadata.get("tags", []):
                if "**(a)**" in before.source and not private:
                    buttons = page.count(f'type="radio" name="{checked(cell)[0]}"')
                    assert buttons == before.source.count("- **(")
                else:
                    assert letters(cell.source) in text
                assert letters(cell.outputs[-1].data["text/plain"]) not in text
            elif cell.source.startswith("scoreboard("):
                assert cell.outputs[-1].data["text/html"] not in page

        page = page.partition("no-search appendix")[0]  # which repeats the folded pictures
        outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
        pictures = [data["text/html"] for data in outputs if "image/png" in data]
        alt = re.compile(r'<img [^>]*?alt="([^"]+)"')
        assert alt.findall(page) == alt.findall("".join(pictures))
        widgets = [
            c for c in cells if c.cell_type == "code" and re.search(r"widgets\.[A-Z]", c.source)
        ]
        captions = re.findall(r'<figure class="widget">.*?<figcaption>(.*?)</figcaption>', page)
        assert len(captions) == len(widgets)
        assert all(path.name in line and "index.html#install" in line for line in captions)


def test_no_file_has_a_homework_solution(site):
    files = [path for path in site.folder.rglob("*") if path.is_file()]
    binary = {".png", ".gif", ".webp", ".woff", ".inv"}
    assert not [
        path for path in files if path.suffix in (".ipynb", ".md") or "_sources" in path.parts
    ]
    texts = [path.read_text(encoding="utf-8") for path in files if path.suffix not in binary]
    everything = letters(html.unescape("".join(re.sub("</?[a-z][^<>]*>", "", t) for t in texts)))
    for edition in ("", "zh/"):
        public = [cell for path in lessons.ENGLISH for cell in notebook(edition, path).cells]
        solutions = []
        for path in lessons.HOMEWORK:
            problems = notebook(edition, path)
            solutions += lessons.tagged(problems, "solution")
            public += [cell for cell in problems.cells if cell not in solutions]
        known = letters("".join(cell.source for cell in public))
        for solution in solutions:
            secrets = [line for line in wording(solution.source) if line not in known]
            assert secrets and [line for line in secrets if line in everything] == []


def test_the_fonts_have_every_chinese_character_and_every_sign_in_a_formula(site):
    def covered(name):
        with TTFont(site.folder / "fonts" / f"{name}.woff") as font:
            return set(map(chr, font.getBestCmap()))

    pages = "".join(path.read_text(encoding="utf-8") for path in site.folder.rglob("*.html"))
    chinese = set(re.findall("[\u3000-\u9fff\uff00-\uffef]", pages))
    formulas = "".join(re.findall("<math.*?</math>", pages))
    signs = set(html.unescape(re.sub("<[^>]*>", "", formulas))) - chinese - {"\u2061"}
    assert {"熵", "。"} <= chinese <= covered("chinese")
    assert {"∂", "∑"} <= signs and signs | {"𝑝", "ℎ", "𝜂", "√"} <= covered("maths")


@pytest.mark.parametrize(("edition", "readme"), [("", "README.md"), ("zh/", "README.zh-CN.md")])
@visit
def test_the_front_page_installs_as_the_readme_does_and_leads_to_every_lesson(
    site, edition, readme
):
    page = site.open(edition, PHONE)
    clone, install = map(str.strip, page.locator("#install pre").all_inner_texts())
    assert clone.startswith(f"git clone {REPOSITORY} ")
    text = (lessons.ROOT / readme).read_text(encoding="utf-8")
    assert all(
        re.search(rf"{re.escape(part)}( &&|$)", text, re.M) for part in install.split(" && ")
    )
    under_the_finger = """cards => cards.map(card => {
        card.scrollIntoView({block: 'center', behavior: 'instant'})
        const {right, bottom} = card.getBoundingClientRect()
        return document.elementFromPoint(right - 8, bottom - 8).href
    })"""
    cards = page.locator("#lessons .cards li").evaluate_all(under_the_finger)
    paths = [*lessons.ENGLISH, lessons.PROJECT]
    assert cards == [f"{site.address}{edition}{path.stem}.html" for path in paths]
    page.locator(".actions a").first.click()
    expect(page).to_have_url(cards[0])


@pytest.mark.in_step
@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@visit
def test_the_contents_lead_to_a_section_and_the_switch_stays_there(site, width):
    page = site.open("", width)
    if width == PHONE:
        page.locator(".nav-overlay-icon").click()
    page.locator(".sidebar-tree a[href='03_softmax.html']").click()
    page.wait_for_url("**/03_softmax.html")
    page.evaluate("document.fonts.ready.then(() => {})")
    if width == PHONE:
        page.locator(".toc-header-icon").click()
    section = page.locator(".toc-tree > ul > li > ul > li > a").nth(3)
    anchor = section.get_attribute("href")
    section.click()
    expect(page.locator("#__toc")).not_to_be_checked()
    if width == PHONE:
        # The contents slide off the switch. Playwright scrolls the page to reach a covered link.
        expect(page.locator(".toc-drawer")).not_to_be_in_viewport()
    for name, edition, language in [("中文", "zh/", "zh-CN"), ("English", "", "en")]:
        expect(page.locator(f"[id='{anchor[1:]}'] > :is(h2, h3)")).to_be_in_viewport()
        page.get_by_role("link", name=name, exact=True).click()
        page.wait_for_url(f"{site.address}{edition}03_softmax.html{anchor}")
        expect(page.locator("html")).to_have_attribute("lang", language)
        page.evaluate("document.fonts.ready.then(() => {})")

    further = page.locator("section:has(> .exercise)").last
    anchor = further.evaluate("section => (section.scrollIntoView(), section.id)")
    page.get_by_role("link", name="中文", exact=True).click()
    page.wait_for_url(f"{site.address}zh/03_softmax.html#{anchor}")


@pytest.mark.parametrize(("edition", "term"), [("", "log-sum-exp"), ("zh/", "交叉熵")])
@visit
def test_search_finds_a_term_of_the_course(site, edition, term):
    page = site.open(f"{edition}search.html", PHONE)
    first = search(page, term)[0]
    assert page.evaluate(TOO_WIDE) == []
    site.go(page, edition + first)
    expect(page.locator("section:target")).to_contain_text(term, ignore_case=True)


@pytest.mark.parametrize("edition", EDITIONS)
@visit
def test_in_print_the_answers_come_after_the_lesson(site, edition):
    path = lessons.ENGLISH[4]  # it has every kind of fold
    lesson, page = (
        notebook(edition, path),
        site.open(f"{edition}{path.stem}.html", 642),
    )  # A4's text
    page.locator(".solution summary").first.click()
    page.evaluate(
        """addEventListener('beforeprint', () => {
            const closed = 'details:not([open], .answer *)'
            window.closedOnPaper = document.querySelectorAll(closed).length
        })"""
    )
    assert page.pdf().startswith(b"%PDF")
    assert page.evaluate("closedOnPaper") == 0
    expect(page.locator("details[open]")).to_have_count(1)  # as the reader left them

    page.emulate_media(media="print")
    expect(page.locator(":is(aside, header, footer, button):visible")).to_have_count(0)
    cut_off = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1).length"
    assert page.locator("pre, .formula, .table-wrapper").evaluate_all(cut_off) == 0
    paper = letters(page.locator("article").inner_text())
    end = paper.rindex(letters(re.sub(r"\]\(.*?\)", "", lesson.cells[-1].source)))
    for tag in ("hints", "solution", "seen"):
        lines = [line for cell in lessons.tagged(lesson, tag) for line in wording(cell.source)]
        said = letters("".join(c.source for c in lesson.cells if not c.metadata.get("tags")))
        places = [paper.find(line) for line in lines if line not in said]
        assert places and min(places) > end, tag
    for cell in lessons.tagged(lesson, "own-version"):
        assert paper.find(letters(cell.source)) > end


@pytest.mark.parametrize(
    ("path", "width", "scheme"),
    [("index.html", DESKTOP, "light"), ("zh/03_softmax.html", PHONE, "dark")],
)
@visit
def test_axe_finds_no_barrier(site, path, width, scheme):
    page = site.open(path, width, color_scheme=scheme)
    page.evaluate("document.querySelector('.poll input')?.click()")
    options = {"runOnly": ["wcag2a", "wcag2aa"], "resultTypes": ["violations"]}
    found = Axe().run(page, options=options).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
