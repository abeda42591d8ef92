"""Record that a notebook's Chinese prose is up to date with the English. It runs no cell."""

import argparse
import copy
import hashlib
import sys

from nbformat import NotebookNode

from tools import catalogue, lessons


def prose(cell: NotebookNode) -> str:
    """What is translated of a cell: its Markdown, and its text for a slide."""
    return (cell.source if cell.cell_type == "markdown" else "") + lessons.slide_text(cell)


def fingerprint(cell: NotebookNode) -> str:
    return hashlib.sha256(prose(cell).encode("utf-8")).hexdigest()[:12]


def carry_over(english: NotebookNode, chinese: NotebookNode | None) -> NotebookNode:
    """The English lesson's code and structure, with the Chinese cells' prose and outputs, by id.

    A cell's `translates` is the fingerprint of the English that it was translated from. New prose
    arrives in English with none.
    """
    before = {(cell.id, cell.cell_type): cell for cell in (chinese.cells if chinese else [])}
    result = copy.deepcopy(english)
    for cell in result.cells:
        old = before.get((cell.id, cell.cell_type))
        if cell.cell_type == "code":
            cell.source = cell.source.replace('set_language("en")', 'set_language("zh")')
            cell.outputs = old.outputs if old else []
        elif old:
            cell.source = old.source
        if old and lessons.slide_text(cell) and lessons.slide_text(old):
            cell.metadata.slideshow.text = lessons.slide_text(old)
        if old and prose(cell) and "translates" in old.metadata:
            cell.metadata["translates"] = old.metadata["translates"]
    return result


def mark_as_translated(english: NotebookNode, chinese: NotebookNode) -> None:
    """Every cell, that is, but one whose Markdown or slide is still in English."""
    for ours, theirs in zip(english.cells, chinese.cells, strict=True):
        same_slide = lessons.slide_text(ours) == lessons.slide_text(theirs) != ""
        same_text = ours.cell_type == "markdown" and ours.source == theirs.source
        if prose(ours) and not same_slide and not same_text:
            theirs.metadata["translates"] = fingerprint(ours)


def out_of_date(english: NotebookNode, chinese: NotebookNode) -> list[NotebookNode]:
    """The English cells whose prose is new, or has changed since its translation."""
    stamps = {cell.id: cell.metadata.get("translates") for cell in chinese.cells}
    return [c for c in english.cells if prose(c) and stamps.get(c.id) != fingerprint(c)]


def list_what_is_left(english: NotebookNode, chinese: NotebookNode) -> None:
    for cell in out_of_date(english, chinese):
        print(f"  to translate: {prose(cell)[:70]!a}")


def _code(notebook: NotebookNode) -> list[tuple[str, str]]:
    return [(cell.id, cell.source) for cell in notebook.cells if cell.cell_type == "code"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.translation", description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=lessons.named, metavar="NN", help="as 03 hw1")
    chosen = parser.parse_args().notebooks
    catalogue.update()
    for path in chosen:
        english, twin = lessons.read(path), lessons.chinese(path)
        before = lessons.read(twin) if twin.exists() else None
        chinese = carry_over(english, before)
        if before is None or _code(chinese) != _code(before):
            name = lessons.short_name(path)
            sys.exit(f"The code of {name} has changed. First run: python -m tools.refresh {name}")
        mark_as_translated(english, chinese)
        lessons.write(chinese, twin)
        print("recorded", twin.relative_to(lessons.ROOT))
        list_what_is_left(english, chinese)


if __name__ == "__main__":
    main()
