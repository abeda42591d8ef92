"""The notes that an update leaves in a notebook, in the notebook's language."""

import re
from dataclasses import dataclass

from softmax_course.language import catalogue
from softmax_course.notebooks.cells import Cell

NOTE = "update-note"


@dataclass(frozen=True)
class Notes:
    language: str

    def tr(self, text: str) -> str:
        return catalogue(self.language).get(text, text)

    def edited(self, cell: Cell) -> Cell:
        why = self.tr("The cell above is the course's. Your earlier copy had this version of it:")
        return self._note(why, cell)

    def removed(self, cell: Cell) -> Cell:
        why = self.tr("The course has removed a cell here. Your earlier copy had this edit of it:")
        return self._note(why, cell)

    def new_blank(self, blank: Cell) -> Cell:
        why = self.tr("Your answer, below, is as you left it. The blank for it has changed to:")
        return self._note(why, blank)

    def reworded(self, question: Cell) -> Cell:
        why = self.tr("This question has changed since you answered it. It used to be:")
        return self._note(why, question)

    def retired(self, cells: list[Cell]) -> Cell:
        why = self.tr("This notebook no longer asks this question. Here it is, with your work:")
        return self._note(why, *cells)

    def _note(self, why: str, *quoted: Cell) -> Cell:
        """A Markdown cell that says why it is there, then quotes cells, which cannot run in it."""
        heading = self.tr("From an update.")
        parts = [f"**{heading}** {why}"]
        attachments: dict[str, object] = {}
        for cell in quoted:
            parts.append(_quote(cell))
            for name, picture in (cell.get("attachments") or {}).items():
                unique = name
                while unique in attachments:  # every pasted picture is called image.png
                    unique = f"_{unique}"
                attachments[unique] = picture
                parts[-1] = parts[-1].replace(f"attachment:{name}", f"attachment:{unique}")
        return {
            "cell_type": "markdown",
            "metadata": {"tags": [NOTE], "slideshow": {"slide_type": "skip"}},
            "source": "\n\n".join(parts),
            "attachments": attachments,
        }


def _quote(cell: Cell) -> str:
    source = cell["source"].strip("\r\n")
    if cell["cell_type"] == "markdown":
        return "\n".join(f"> {line}" for line in source.split("\n"))
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", source)))
    return f"{fence}python\n{source}\n{fence}"
