"""Output that is text: a sentence, a table or a progress bar, in the current language."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import TypeVar

from softmax_course.arguments import Name, checked
from softmax_course.language import tr

_Item = TypeVar("_Item")


@dataclass(frozen=True, repr=False)
class Shown:
    """Something that a notebook shows as HTML and a terminal as text."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


@checked
def say(template: str, *values: object) -> None:
    """Print `template.format(*values)`, translating the template and any text among the values."""
    print(_filled(tr(template), "template", *(tr(v) if isinstance(v, str) else v for v in values)))


def _filled(template: str, name: str, *values: object) -> str:
    try:
        return template.format(*values)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ValueError(f"{name}: {template!r} cannot show {values!r:.80} ({error}).") from None


@checked
def table(headings: Sequence[Name], rows: Iterable[Iterable[object]], formats: str = "") -> Shown:
    """A table. `formats` has one format a column, such as "s .3f .1%"; a last one repeats."""
    specs = [f"{{:{spec}}}" for spec in formats.split() or [""]]
    lines = [[tr(heading) for heading in headings]]
    for row in rows:
        lines.append(
            [
                tr(value)
                if isinstance(value, str)
                else _filled(specs[: i + 1][-1], "formats", value)
                for i, value in enumerate(row)
            ]
        )
    if any(len(line) != len(headings) for line in lines) or not headings:
        raise ValueError(f"Each of rows needs one value for each of the {len(headings)} headings.")
    html = ""
    for number, line in enumerate(lines):
        tag = "td" if number else "th"
        sides = ["left"] + ["right"] * (len(line) - 1)
        cells = "".join(
            f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>'
            for side, cell in zip(sides, line, strict=True)
        )
        html += f"<tr>{cells}</tr>"
    return Shown(
        "\n".join(" | ".join(line) for line in lines),
        f'<table class="mathjax_ignore" style="font-size:1.05em;margin-left:0">{html}</table>',
    )


@checked
def progress(items: Collection[_Item]) -> Iterator[_Item]:
    """Loop over `items` under a progress bar. It is text, so it survives in a saved notebook."""

    def draw(done: int) -> None:
        filled = 24 * done // max(len(items), 1)
        print(f"\r{'█' * filled:░<24} {done} / {len(items)}", end="", flush=True)

    draw(0)
    for done, item in enumerate(items, start=1):
        yield item
        draw(done)
    print()
