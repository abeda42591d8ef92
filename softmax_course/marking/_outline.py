"""What the prose of an assignment says about a problem, from the cells above its answer."""

import re
from collections import Counter
from collections.abc import Sequence

from softmax_course.language import LANGUAGES, catalogue
from softmax_course.marking._notebook import Cell


def number(above: Sequence[Cell], title: str) -> str:
    """The 3.4 of "Exercise 3.4 · Title", if the heading is the problem's own."""
    heading = next((cell.headings[-1] for cell in reversed(above) if cell.headings), "")
    found = re.search(r"\d+(?:\.\d+)?", heading.partition("·")[0].replace(title, ""))
    return found[0] if found and ("·" in heading or title in heading) else ""


def question(above: Sequence[Cell]) -> str:
    last = next((cell for cell in reversed(above) if not cell.is_code and cell.first_line), None)
    return re.sub(r"(?m)^#{1,6} .*", "", last.unfolded).strip() if last else ""


def revisit(above: Sequence[Cell], title: str) -> str:
    """The lesson that the question links to, or else the section that it stands in."""
    start = max((i for i, cell in enumerate(above) if cell.headings), default=0)
    prose = "\n".join(cell.unfolded for cell in above[start:] if not cell.is_code)
    if links := re.findall(r"\[([^\]\n]+)\]\([^)\n]*\.ipynb[^)\n]*\)", prose):
        return "; ".join(dict.fromkeys(links))
    sections = [h[3:] for cell in above for h in cell.headings if h.startswith("## ")]
    return f"{title} › {sections[-1]}" if sections else ""


def openings(editions: list[list[Cell]], answers: Sequence[Cell]) -> dict[str, int]:
    """The heading above each answer and its question's first line, where no other has them."""
    pairs = set()
    for cells in editions:
        repeats = Counter(cell.first_line for cell in cells)
        for place, answer in enumerate(answers):
            prose = [c for c in cells[: answer.number - 1] if not c.is_code and c.first_line]
            headings = [heading for cell in prose for heading in cell.headings]
            lines = [cell.first_line for cell in prose[-1:] if repeats[cell.first_line] == 1]
            pairs |= {(line, place) for line in headings[-1:] + lines}
    shared = Counter(line for line, _ in pairs)
    return {line: place for line, place in pairs if shared[line] == 1}


def wordings(title: str) -> set[str]:
    """A title in every language."""
    return {catalogue(language).get(title, title) for language in LANGUAGES if title}
