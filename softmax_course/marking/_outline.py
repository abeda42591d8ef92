"""What the prose of an assignment says about a problem, from the cells above its answer."""

import re
from collections.abc import Sequence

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


def signs(cells: Sequence[Cell], start: int, end: int) -> set[str]:
    """The last heading in this stretch, and the question's first line if no other cell has it."""
    prose = [cell for cell in cells[start:end] if not cell.is_code and cell.first_line]
    headings = [heading for cell in prose for heading in cell.headings]
    lines = [cell.first_line for cell in cells]
    opening = [cell.first_line for cell in prose[-1:] if lines.count(cell.first_line) == 1]
    return set(map(sign, headings[-1:] + opening))


def sign(line: str) -> str:
    """A heading without its number, which another release may have changed."""
    return line.partition("·")[2].strip() or line
