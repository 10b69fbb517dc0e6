"""Formulas in Markdown, as MathML, which browsers draw with no script.

As in Jupyter, they are lifted out before the Markdown is read. So a bar in one ends no cell of a
table, and a line of one that begins with a minus is no list.
"""

import re
from collections.abc import Callable
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markupsafe import escape

from autograder.inert import policy

MAX_FORMULA = 4000

_IN_PARAGRAPH = r"(?!\n[ \t>]*\n)"
_LIFTED = re.compile(
    rf"""
      ^[ \t>]*+(?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+).*?(?:^[ \t>]*+(?P=fence)|\Z)
    | (?P<ticks>`++)(?:(?:{_IN_PARAGRAPH}.){{1,500}}?(?<!`)(?P=ticks)(?!`))?
    | (?<![^\n])\$\$(?=[ ]*\n)(?P<tall>[^$]++)(?<=\n)\$\$(?=[ ]*$)
    | \$\$(?P<block>(?:{_IN_PARAGRAPH}(?:\\.|(?!\$\$)[^\\]))++)\$\$
    | \$(?=\d[^$]*+\$\d)  # Prices.
    | \$(?P<inline>(?:{_IN_PARAGRAPH}(?:\\.|[^\\$`]))++)\$
    | \\\\\((?P<round>(?:(?!\\\\\().)+?)\\\\\)
    | \\\\\[(?P<square>(?:(?!\\\\\[).)+?)\\\\\]
    | (?P<environment>\\begin\{{(?P<name>[A-Za-z]++\*?)\}}.{{0,{MAX_FORMULA}}}?\\end\{{(?P=name)\}})
    | (?P<lookalike>@@\d++@@)
    | \\[\\$`]
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_KINDS = ("tall", "block", "inline", "round", "square", "environment")
_PLACE = re.compile(r"@@(\d{1,9})@@")
_CODE_TAG_OR_PLACE = re.compile(rf"<code\b.*?(?:</code>|\Z)|<[^<>]*+>|{_PLACE.pattern}", re.DOTALL)
_QUOTE_MARKS = re.compile(r"\n[ >]*>")
_UNSEEN = re.compile(r"\\label\{[^{}]*\}|\\(?:nonumber|notag)\b")
_EQNARRAY = re.compile(r"\\(begin|end)\{eqnarray\*?\}")


def rendered(text: str, render: Callable[[str], str]) -> str:
    """The HTML that `render` makes of the Markdown, with its formulas. It is not yet clean."""
    lifted: dict[str, re.Match[str]] = {}

    def lift(match: re.Match[str]) -> str:
        if not any(match.group(*_KINDS, "lookalike")):
            return match[0]
        lifted[place := f"@@{len(lifted)}@@"] = match
        return place

    def as_typed(place: re.Match[str]) -> str:
        return str(escape(lifted.get(place[0], place)[0]))

    def put_back(place: re.Match[str]) -> str:
        if (match := lifted.get(place[0])) and not match["lookalike"]:
            return _mathml(_latex(match), bool(match["inline"] or match["round"]))
        return _PLACE.sub(as_typed, place[0])

    html = render(_LIFTED.sub(lift, text))
    return _CODE_TAG_OR_PLACE.sub(put_back, html) if lifted else html


def _latex(match: re.Match[str]) -> str:
    latex, text = next(filter(None, match.group(*_KINDS))), match.string
    is_quoted = text.startswith(">", text.rfind("\n", 0, match.start()) + 1)
    return (_QUOTE_MARKS.sub("\n", latex) if is_quoted else latex).replace(policy.GAP, "").strip()


def _mathml(latex: str, is_inline: bool) -> str:
    """Or else the formula as it was typed."""
    typed = f"<code>{escape(latex)}</code>"
    if len(latex) > MAX_FORMULA or policy.DEFINING_MACRO.search(latex):
        return typed
    try:
        math = convert_to_element(_simplified(latex), display="inline" if is_inline else "block")
    except Exception:  # The library's errors share no base class.
        return typed
    # The library's own `convert` would unescape all, and so make a tag of `\text{x<y}`.
    return ElementTree.tostring(math, encoding="unicode").replace("&amp;#", "&#")


def _simplified(latex: str) -> str:
    """In the terms that the library knows."""
    latex = _UNSEEN.sub("", latex).replace("{aligned}", "{align*}")
    return _EQNARRAY.sub(lambda end: rf"\{end[1]}{{array}}" + "{rcl}" * (end[1] == "begin"), latex)
