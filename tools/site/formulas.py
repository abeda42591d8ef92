"""LaTeX as MathML, which a browser sets with no script.

A browser does not break a line inside a formula. So a long one is given as several, cut at its
relations and at its wide spaces, and it wraps on a phone.
"""

import re

from math_core import LatexToMathML

_SHORT = 30  # characters of LaTeX that are never cut
_LONG_TERM = 45  # characters between two relations, past which a sum is cut too
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_RELATIONS = {"=", "<", ">", r"\approx", r"\le", r"\ge", r"\leftarrow", r"\to"}
_SIZES = re.compile(r"\\(large|Large|LARGE|huge|Huge)(?![a-zA-Z])")  # these are for the slides
_SPACES = {r"\quad", r"\qquad"}
_OPENS, _CLOSES = {"{", r"\left", r"\begin"}, {"}", r"\right", r"\end"}

_converter = LatexToMathML(fancy_error=False)


def inline(latex: str) -> str:
    terms, relations = _split_if_long(latex)
    # An empty group beside a relation gives it its usual space.
    ends = [*(relation + "{}" for relation in relations), ""]
    pieces = [_mathml(term + end) for term, end in zip(terms, ends, strict=True)]
    return "<wbr>".join(f'<span class="piece">{piece}</span>' for piece in pieces)


def with_punctuation(page: str) -> str:
    """Move the punctuation beside each inline formula into its piece, to keep both on one line."""
    page = re.sub(r'([(（“‘]+)(<span class="piece">)', r"\2\1", page)
    return re.sub(r"</math></span>([.,;:?!)，。；：？！）、”]+)", r"</math>\1</span>", page)


def displayed(latex: str) -> str:
    statements = filter(str.strip, _split(latex, _SPACES)[0])
    return f'<span class="formula">{"".join(map(_statement, statements))}</span>'


def _statement(latex: str) -> str:
    """In a displayed formula, a new line starts with its relation."""
    terms, relations = _split_if_long(latex)
    starts = ["", *("{}" + relation for relation in relations)]
    pieces = (rf"\displaystyle {start} {term}" for start, term in zip(starts, terms, strict=True))
    return f"<span>{''.join(map(_mathml, pieces))}</span>"


def _mathml(latex: str) -> str:
    return _converter.convert_with_local_state(_SIZES.sub("", latex), displaystyle=False)


def _split_if_long(latex: str) -> tuple[list[str], list[str]]:
    if len(latex) <= _SHORT:
        return [latex], []
    terms, relations = _split(latex, _RELATIONS)
    has_long_term = max(map(len, terms)) > _LONG_TERM
    return _split(latex, _RELATIONS | {"+"}) if has_long_term else (terms, relations)


def _split(latex: str, marks: set[str]) -> tuple[list[str], list[str]]:
    """Split at each of `marks` outside every group and bracket. Gives parts and marks."""
    parts, found, groups, brackets, previous = [""], [], 0, 0, ""
    for token in _TOKEN.findall(latex):
        is_operand = previous in ("^", "_", r"\not")
        if token in marks and not groups and brackets <= 0 and not is_operand:
            parts.append("")
            found.append(token)
        else:
            parts[-1] += token
        groups += (token in _OPENS) - (token in _CLOSES)
        brackets += (token in "([") - (token in ")]")
        previous = token
    return parts, found
