"""The notes that an update leaves in a notebook, in the notebook's language."""

import re

from softmax_course.notebooks.cells import Cell

NOTE = "update-note"
_WORDS = {
    "edited": (
        "The cell above is the course's. Your earlier copy had this edited version of it:",
        "上面的单元格是课程的版本。你的旧副本里，它被改成了这样：",
    ),
    "lines": (
        "The cell above is the course's. In your earlier copy, these lines of it had been "
        "edited or added:",
        "上面的单元格是课程的版本。你的旧副本里，它的这几行是改动过或新添的：",
    ),
    "removed": (
        "The course has removed a cell here. Your earlier copy had this edit of it:",
        "课程删去了这里的一个单元格。你的旧副本里，它有这样的改动：",
    ),
    "blank": (
        "The course changed the blank for this answer to the following. Your answer, "
        "below, is as you left it.",
        "课程把这道题的作答模板改成了下面这样。再往下是你的答案，保持原样。",
    ),
    "reworded": (
        "This question was reworded after you answered it. It used to be:",
        "你作答之后，这道题的措辞有了改动。原来的题目是：",
    ),
    "retired": ("The course no longer asks this question.", "课程已不再问这道题。"),
    "work": ("Your work on it:", "你当时写的内容："),
    "missing": (
        "This cell of yours uses {}, which the notebook no longer defines. It is kept as text, "
        "so that the rest can run.",
        "你的这个单元格用到了 {}，但笔记本里已没有相应的定义。"
        "为了让其余部分能够运行，现以文本形式保留。",
    ),
    "mend": (
        "Your next cell uses {}, which the notebook no longer defines above it.",
        "你的下一个单元格用到了 {}，但它的上方已没有相应的定义。",
    ),
    "clash": (
        "This cell of yours would overwrite {}, which the course now uses. It is kept as text, "
        "so that the rest can run.",
        "你的这个单元格会覆盖课程现在用到的 {}。为了让其余部分能够运行，现以文本形式保留。",
    ),
    "rescued": (
        "# From your earlier copy, because your next cell uses it.",
        "# 取自你的旧副本，因为你的下一个单元格要用到它。",
    ),
    "heading": ("From an update.", "更新说明"),
}


def words(key: str, language: str) -> str:
    return _WORDS[key][language == "zh"]


def note(key: str, language: str, *quoted: Cell | str, names: set[str] | None = None) -> Cell:
    """A Markdown cell that says why it is there, and then quotes cells, which cannot run in it."""
    reason = words(key, language).format(", ".join(f"`{name}`" for name in sorted(names or [])))
    parts = [f"**{words('heading', language)}** {reason}"]
    attachments: dict[str, object] = {}
    for part in quoted:
        if isinstance(part, str):
            parts.append(part)
            continue
        parts.append(_quote(part))
        for name, picture in (part.get("attachments") or {}).items():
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
        return "\n".join(f"> {line}" for line in source.splitlines())
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", source)))
    return f"{fence}python\n{source}\n{fence}"
