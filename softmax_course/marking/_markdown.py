"""Markdown and formulas as HTML that loads nothing and runs nothing, whoever wrote it.

The site's math-core sets formulas better, but is not for a student's text: forty unclosed brackets
keep it busy for hours, and deeply nested groups end the process.
"""

from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from softmax_course.language import tr

_ATTRIBUTES = {"accent", "columnalign", "display", "linethickness", "mathvariant", "stretchy"}
_ATTRIBUTES |= {"fence", "form", "maxsize", "minsize", "width"}
_DEEPEST = 20  # the parser drops what lies in this many quotations or lists


def _formula(latex: str, options: dict[str, bool]) -> str:
    display = "block" if options["display_mode"] else "inline"
    try:
        return _serialised(convert_to_element(latex, display=display))
    except Exception:  # the library has no common base for its errors
        return f"<code>{escape(latex)}</code>"


def _serialised(element: Element) -> str:
    """The library's own serialiser lets \\text{<script>} and \\href through."""
    kept = (f' {k}="{escape(v)}"' for k, v in element.attrib.items() if k in _ATTRIBUTES)
    inside = escape(unescape(element.text or "")) + "".join(map(_serialised, element))
    return f"<{element.tag}{''.join(kept)}>{inside}</{element.tag}>"


_parser = MarkdownIt("js-default", {"breaks": True, "maxNesting": _DEEPEST})
_STRICT = dict.fromkeys(["allow_labels", "allow_digits", "allow_blank_lines"], False)
_parser.use(dollarmath_plugin, double_inline=True, renderer=_formula, **_STRICT)
_parser.validateLink = bool  # type: ignore[method-assign,assignment]  # no address is rendered
_parser.add_render_rule("image", lambda *_: f"<span class='aside'>{tr('[A picture]')}</span>")
_parser.add_render_rule("link_open", lambda *_: "")
_parser.add_render_rule("link_close", lambda *_: "")
_parser.add_render_rule("heading_open", lambda *_: "<p><b>")
_parser.add_render_rule("heading_close", lambda *_: "</b></p>\n")


def html(markdown: str) -> Markup:
    tokens = _parser.parse(markdown)
    if any(token.level + token.nesting >= _DEEPEST for token in tokens):
        return Markup("<pre>{}</pre>").format(markdown)
    return Markup(_parser.renderer.render(tokens, _parser.options, {}))
