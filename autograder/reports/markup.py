"""Markdown, code and outputs as HTML that runs nothing and fetches nothing, whoever wrote them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import nh3
import pygments
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from autograder.model import Json
from autograder.notebooks import text_of

MAX_FORMATTED = 50_000  # Characters. Anything longer is shown as plain text.
MAX_FORMULA = 4000
PICTURES = ("image/png", "image/jpeg", "image/gif")

_MATH_TAGS = {
    *("math", "mi", "mn", "mo", "mtext", "mspace", "mrow", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose"),
}
_MATH_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "width"),
    *("linethickness", "columnalign", "minsize", "maxsize", "lspace", "rspace", "movablelimits"),
}
_MACRO = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|let|DeclareMathOperator)\b")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_QUOTED = re.compile(r"`([^`\n]+)`")
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


def markdown(text: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """`pictures` holds a data URL for each address that an image may use."""
    if len(text) > MAX_FORMATTED:
        return _plain(text)
    return _clean(_parsed(text), pictures) if pictures else _without_pictures(text)


@lru_cache(maxsize=1024)  # The instructor's cells are the same for the whole class.
def code(source: str) -> Markup:
    if len(source) > MAX_FORMATTED:
        return _plain(source)
    return Markup(f'<pre class="code">{pygments.highlight(source, _LEXER, _FORMATTER)}</pre>')


def message(text: str) -> Markup:
    """Plain text in which only backticks mean something: it quotes values, stars and all."""
    return Markup(_QUOTED.sub(r"<code>\1</code>", str(escape(text))))


def output(item: Json) -> Markup:
    if item["output_type"] == "stream":
        return _plain(text_of(item["text"]))
    if item["output_type"] == "error":
        lines = item["traceback"] or [f"{item['ename']}: {item['evalue']}"]
        return _plain("\n".join(map(text_of, lines)), "error")
    data = item["data"]
    if url := picture_in(data):
        return Markup('<img alt="Figure" src="{}">').format(url)
    if "text/html" in data:
        return _clean(text_of(data["text/html"]))
    if text := text_of(data.get("text/markdown") or data.get("text/latex")):
        return markdown(text)
    return _plain(text_of(data.get("text/plain")))


def picture_in(data: Json) -> str:
    """The data URL of the picture in an output or an attachment, if it has one."""
    urls = (f"data:{mime};base64,{text_of(data[mime])}" for mime in PICTURES if mime in data)
    return next(urls, "")


def _plain(text: str, kind: str = "text") -> Markup:
    return Markup('<pre class="{}">{}</pre>').format(kind, _COLOUR_CODE.sub("", text))


@lru_cache(maxsize=1024)
def _without_pictures(text: str) -> Markup:
    return _clean(_parsed(text))


@lru_cache(maxsize=1024)
def _parsed(text: str) -> str:
    return str(_MARKDOWN.render(text))


def _clean(html: str, pictures: Mapping[str, str] | None = None) -> Markup:
    def allowed(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return value if value.startswith("data:image/") else (pictures or {}).get(value)
        if attribute == "href":
            return value if value.startswith(("https://", "http://", "mailto:")) else None
        return value

    cleaned = nh3.clean(
        html,
        tags=nh3.ALLOWED_TAGS | _MATH_TAGS,
        attributes=nh3.ALLOWED_ATTRIBUTES | dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES),
        attribute_filter=allowed,
        url_schemes={"https", "http", "mailto", "data", "attachment"},
    )
    return Markup(cleaned)


def _formula(latex: str, options: dict[str, Any] | None = None) -> str:
    """MathML, which browsers draw with no script, or else the formula as it was typed."""
    typed = f"<code>{escape(latex)}</code>"
    if len(latex) > MAX_FORMULA or _MACRO.search(latex):  # Macros can expand without end.
        return typed
    inline = options and not options["display_mode"]
    latex = latex.replace("{aligned}", "{align*}")  # The library knows only the second.
    try:
        return convert(latex, display="inline" if inline else "block")
    except Exception:  # The library's errors share no base class.
        return typed


_MARKDOWN = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False)
    .use(amsmath_plugin, renderer=_formula)
)
