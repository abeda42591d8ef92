"""The site of a small made-up course. test_whole_site.py reads that of the real one."""

import base64
import io
import re
import shutil
import subprocess
import sys

import pytest
from fontTools.ttLib import TTFont
from nbformat import v4
from PIL import Image
from playwright.sync_api import expect

from softmax_course.checker.course import by_name
from softmax_course.figures.still import banner
from softmax_course.language import catalogue
from tests.browser.visiting import PHONE, REPOSITORY, published, search, visit
from tools import lessons

POLL = by_name()["divide_by_sum"]


def prose(text, *tags):
    metadata = {"tags": list(tags), "slideshow": {"text": "PROJECTED"}}
    return v4.new_markdown_cell(text, metadata=metadata)


def fold(text, tag):
    return prose(f"<details><summary>Open</summary>\n\n{text}\n\n</details>", tag)


def code(source, output, *tags):
    if isinstance(output, str):
        output = v4.new_output("stream", text=output)
    return v4.new_code_cell(source, outputs=[output], metadata={"tags": list(tags)})


def picture(kind, alt):
    """It is 40 pixels higher than a widget's top strip."""
    Image.new("RGB", (200, len(banner("")) + 40)).save(file := io.BytesIO(), "png")
    data = {"image/png": base64.b64encode(file.getvalue()).decode()}
    data["text/html"] = f'<img alt="{alt}">'
    return v4.new_output(kind, data, metadata={"image/png": {"width": 100}})


def poll():
    options = "- **(a)** $q^2$\n- **(b)** `two`\n- **(c)** Third"
    return [
        prose(f'### Poll\n\n{options}\n\nType `answer = "…"`.\n\nChoose.'),
        code(f'check("{POLL.name}", answer)', "UNTRIED", "exercise"),
    ]


def lesson(title, heading, words):
    return [
        prose(f"# 03 · {title}\n\n**A question?**"),
        prose(f"## {heading}\n\n{words} ($p_k$), then\n\n$$\\sqrt{{x}} = y$$"),
        code("chart()", picture("execute_result", "A chart")),
        code("widget()", picture("display_data", "A widget")),
        prose("### Try\n\nAsked."),
        code("answer = ...", "UNTRIED", "exercise"),
        fold("Hinted", "hints"),
        fold("Solved", "solution"),
        prose("Onward."),
        code("Coded = 1", "printed", "own-version"),
        fold("Observed", "seen"),
        code("Guess()", "<Revealed>", "reveals"),
        code("draw()", picture("execute_result", "A surprise"), "reveals"),
        fold("Aside", "any-other"),
        *poll(),
        prose("## Going deeper", "deeper"),
        code("scoreboard(3)", "UNSCORED"),
        prose("## End of $T$\n\n*See lessons 77 and 00*, not lesson 03, 00 or 度温. Penalty."),
    ]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    shutil.copytree(lessons.ROOT / "tools", course / "tools")
    homework = [
        prose("# Problems\n\n[lesson 03, Big sums](../03_softmax.ipynb)"),
        *poll(),
        fold("Nudged", "hints"),
        *(fold("PRIVATE", tag) for tag in ("solution", "seen", "written-answer")),
        code("PRIVATE", "PRIVATE", "own-version"),
    ]
    notebooks = {
        "00_start": [prose("# 00 · Start")],
        "03_softmax": lesson("Softmax", "Big sums", "Standardise log-sum-exp with an L2 penalty"),
        "zh/03_softmax": lesson("函数", "很大的和", "用温度调整 softmax 的概率和熵"),
        "homework/hw1": homework,
    }
    for name, cells in notebooks.items():
        path = course / "notebooks" / f"{name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        lessons.write(v4.new_notebook(cells=cells), path)

    (course / "docs").mkdir()
    front = (course / "tools/site/front").glob("*.md")
    for name in re.findall(r"docs/[\w.-]+", "".join(path.read_text("utf-8") for path in front)):
        (course / name).write_text("# Page", encoding="utf-8")
    (course / "docs/new-2.0.md").write_text(
        f"# New\n\n[Tool](../tools/lessons.py)\n\n| A | B |\n|-|-|\n| 1 | {'word ' * 9} |\n"
    )
    return course


@pytest.fixture(scope="module")
def site(course, request, tmp_path_factory):
    with published(course, tmp_path_factory.mktemp("server") / "course", request.config) as served:
        yield served


def built(site, name):
    return (site.folder / f"{name}.html").read_text(encoding="utf-8")


@visit
def test_a_reader_on_a_phone_reads_prints_switches_and_searches(site):
    page = site.open("", PHONE)
    expect(page.locator("#install")).to_contain_text(f"git clone {REPOSITORY} ")
    page.locator(".cards li", has_text="A question?").get_by_role("link").click()
    page.wait_for_url("**/03_softmax.html")

    def shown():
        words = "Asked|Hinted|Solved|Onward|Coded|printed|Observed|Guess|<Revealed>|Aside|Penalty"
        return re.findall(words, page.locator("article").inner_text())

    assert shown() == ["Asked", "Onward", "printed", "Guess", "Penalty"]
    page.locator(".exercise .solution summary").click()
    page.locator(".reveals summary").first.click()
    on_screen = ["Asked", "Solved", "Onward", "printed", "Guess", "<Revealed>", "Penalty"]
    assert shown() == on_screen
    expect(page.locator("#try .exercise")).not_to_contain_text("Onward")

    verdicts, feedback = page.locator(".verdict:visible"), {m.example: m for m in POLL.mistakes}
    assert verdicts.count() == 0
    page.locator(".exercise label", has=page.locator("code")).click()
    expect(verdicts).to_have_text([f"✗ Not yet right. {feedback['b'].message}"])
    page.keyboard.press("ArrowDown")
    expect(verdicts).to_have_text([f"✓ Correct. {POLL.why}"])

    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    at_the_end = ["Hinted", "Solved", "Coded", "Observed", "<Revealed>"]
    assert shown() == ["Asked", "Onward", "printed", "Guess", "Aside", "Penalty", *at_the_end]
    assert page.locator(".verdict:visible, .poll input:visible").count() == 0
    numbers = re.findall(r"\[(\d)\]", page.locator("article").inner_text())
    assert numbers == [*"112345"] * 2  # one hint and five answers, in place and then at the end
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    page.emulate_media(media="screen")
    assert shown() == on_screen

    site.go(page, "hw1.html")
    page.get_by_role("link", name="lesson 03, Big sums").click()
    page.wait_for_url("**/03_softmax.html#big-sums")
    page.get_by_role("link", name="中文").click()
    page.wait_for_url("**/zh/03_softmax.html#big-sums")
    expect(page.locator("section:target > h2")).to_contain_text("很大的和")

    section = ["03_softmax.html#big-sums"]
    site.go(page, "zh/search.html", from_disk=True)
    assert search(page, "softmax温度概率 熵") == section
    site.go(page, "search.html")
    assert search(page, "L2 penalty") == section
    assert search(page, "度温") == ["03_softmax.html#end-of-t"]
    expect(page.locator("ul.search a")).to_have_text("03 · Softmax › End of T")
    assert search(page, "standardized logsumexp") == section
    assert search(page, "Solved") == search(page, "Revealed") == search(page, "Correct") == []
    assert search(page, "Asked") == ["03_softmax.html#try"]
    expect(page.locator("ul.search .context")).to_contain_text("Onward")
    expect(page.locator("ul.search .context")).not_to_contain_text(re.compile("Solved|Revealed"))


def test_no_file_has_what_is_private_or_needs_a_kernel_or_is_from_an_earlier_build(site):
    files = [path for path in site.folder.rglob("*") if path.suffix in (".html", ".js", ".txt")]
    everything = b"".join(path.read_bytes() for path in files)
    assert b"Nudged" in everything and not re.search(b"PRIVATE|UNTRIED|UNSCORED", everything)
    assert b"PROJECTED" not in everything
    assert not [*site.folder.rglob("*.ipynb"), *site.folder.glob("from-an-earlier-build*")]
    assert (site.folder / ".softmax-site").exists() and (site.folder / ".nojekyll").exists()


def test_a_widgets_picture_loses_its_top_strip_and_gains_a_caption(site):
    chart, widget, folded, printed = re.findall("<figure.*?</figure>", built(site, "03_softmax"))
    assert 'alt="A surprise"' in folded and printed == folded
    assert 'alt="A chart"' in chart and "<figcaption>" not in chart
    assert 'alt="A widget" width="100" height="20"' in widget and "03_softmax.ipynb" in widget
    with Image.open(site.folder / re.search('src="(.*?)"', widget)[1]) as image:
        assert image.size == (200, 40)


def test_a_lessons_poll_has_buttons_in_place_of_typing_and_a_problem_sets_has_no_verdict(site):
    page, problems = built(site, "03_softmax"), built(site, "hw1")
    assert re.search("<label>.*<msup>.*</label>", page) and "Choose." in page
    assert "Type " not in page and f"&quot;{POLL.name}&quot;" not in page
    assert catalogue("zh")[POLL.why] in built(site, "zh/03_softmax")
    assert "Third" in problems and "verdict" not in problems


def test_a_line_ends_the_core(site):
    before, after = built(site, "03_softmax").split('<section id="going-deeper">')
    assert "core-ends" in before.partition("Choose.")[2] and "core-ends" not in after


def test_formulas_are_set_and_a_mention_of_another_lesson_is_a_link(site):
    page = built(site, "03_softmax")
    assert re.search(r'"piece">\(<math><msub>.*?</math>\),</span>', page)
    assert re.search('class="formula".*<msqrt>', page)
    assert re.findall(r'href="([^"]*)">([a-z ]*\d\d)<', page) == [("00_start.html", "00")]


@pytest.mark.in_step
def test_a_new_page_of_docs_is_in_both_editions(site):
    english, chinese = built(site, "new-2.0"), built(site, "zh/new-2.0")
    assert f'href="{REPOSITORY}/blob/HEAD/tools/lessons.py"' in english
    assert english.count('<td class="wordy">') == 1
    assert catalogue("zh")["This page exists only in English."] in chinese
    assert "exists only" not in english and 'class="group-more" lang="en"' in chinese
    assert catalogue("zh")["{title} (in English)"].format(title="New") in built(site, "zh/index")


def test_the_fonts_have_the_characters_that_the_pages_show(site):
    for name, characters in [("chinese", "温熵"), ("maths", "𝑝√="), ("code", "a_")]:
        with TTFont(site.folder / "fonts" / f"{name}.woff") as font:
            assert set(map(ord, characters)) <= set(font.getBestCmap())


@pytest.mark.full
def test_a_broken_link_or_formula_stops_the_build_with_its_cause(course, tmp_path):
    copy = shutil.copytree(course, tmp_path / "course")
    (copy / "docs/broken.md").write_text("# Broken\n\n[A link](absent.md) and $\\unknown$")
    command = [sys.executable, "-m", "tools.site", str(tmp_path / "site")]
    done = subprocess.run(command, cwd=copy, capture_output=True, text=True)
    assert done.returncode and not (tmp_path / "site").exists()
    assert re.search("broken.md.*absent.md names no file", done.stderr)
    assert re.search("broken.md.*unknown", done.stderr) and "Traceback" not in done.stderr
