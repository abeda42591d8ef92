"""Markdown and formulas as HTML that loads nothing and runs nothing, whoever wrote it."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from softmax_course.language import tr

_ATTRIBUTES = {"accent", "columnalign", "display", "linethickness", "mathvariant", "stretchy"}
_ATTRIBUTES |= {"fence", "form", "maxsize", "minsize", "width"}


class _Renderer(mistune.HTMLRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return (
            "<span class='aside'>" + escape(tr("[A picture, which is in the notebook]")) + "</span>"
        )

    def heading(self, text: str, level: int, **_: object) -> str:
        return f"<p><b>{text}</b></p>\n"

    def inline_math(self, text: str, **_: object) -> str:
        return _formula(text, "inline")

    def block_math(self, text: str, **_: object) -> str:
        return _formula(text, "block")


def _displayed(_: mistune.InlineParser, found: re.Match[str], state: mistune.InlineState) -> int:
    """Jupyter takes $$ anywhere in a line, and mistune only on a line of its own."""
    state.append_token({"type": "block_math", "raw": found["formula"]})
    return found.end()


_convert = mistune.create_markdown(
    renderer=_Renderer(escape=True), hard_wrap=True, plugins=["math", "table"]
)
_convert.inline.register("displayed", r"\$\$(?P<formula>[^$]+)\$\$", _displayed, "inline_math")


def html(markdown: str) -> Markup:
    try:
        return Markup(_convert(markdown))
    except RecursionError:
        return Markup("<pre>{}</pre>").format(markdown)


def _formula(latex: str, display: str) -> str:
    try:
        return _serialised(convert_to_element(latex, display=display))
    except Exception:  # the library has no common base for its errors
        return f"<code>{escape(latex)}</code>"


def _serialised(element: Element) -> str:
    """The library's own serialiser lets \\text{<script>} and \\href through."""
    kept = (f' {k}="{escape(v)}"' for k, v in element.attrib.items() if k in _ATTRIBUTES)
    inside = escape(unescape(element.text or "")) + "".join(map(_serialised, element))
    return f"<{element.tag}{''.join(kept)}>{inside}</{element.tag}>"
