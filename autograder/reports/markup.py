"""Markdown, code and outputs as HTML that runs nothing and fetches nothing, whoever wrote them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import unquote

import pygments
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from autograder import inert
from autograder.inert import policy
from autograder.model import Json
from autograder.notebooks import text_of
from autograder.reports import formulas

MAX_FORMATTED = 50_000  # Characters. Anything longer is shown as plain text.

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_QUOTED = re.compile(r"`([^`\n]+)`")
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown(text: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """A student's or a marker's text, in which tags beyond the simplest are shown as typed.

    `pictures` holds a data URL for each address that an image may use.
    """
    attached = {address.removeprefix("attachment:") for address in pictures or {}}
    return handout(inert.defused(text, attached), pictures)


def handout(text: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """The instructor's Markdown, in which tags are meant as HTML."""
    if len(text) > MAX_FORMATTED:
        return plain(_as_typed(text))
    return _clean(_parsed(text), pictures) if pictures else _without_pictures(text)


@lru_cache(maxsize=1024)  # The instructor's cells are the same for the whole class.
def code(source: str) -> Markup:
    if len(source) > MAX_FORMATTED:
        return plain(source)
    return Markup(f'<pre class="code">{pygments.highlight(source, _LEXER, _FORMATTER)}</pre>')


def message(text: str) -> Markup:
    """Plain text in which only backticks mean something: it quotes values, stars and all."""
    return Markup(_QUOTED.sub(r"<code>\1</code>", str(escape(text))))


def phrase(text: str) -> Markup:
    """A title or a rubric item: Markdown within one line, formulas included."""
    return _clean(formulas.rendered(inert.defused(text[:MAX_FORMATTED]), _MARKDOWN.renderInline))


def output(item: Json) -> Markup:
    if item["output_type"] == "stream":
        return plain(text_of(item["text"]))
    if item["output_type"] == "error":
        lines = item["traceback"] or [f"{item['ename']}: {item['evalue']}"]
        return plain("\n".join(map(text_of, lines)), "error")
    data = item["data"]
    if url := picture_in(data):
        return Markup('<img alt="Figure" src="{}">').format(url)
    if "text/html" in data:
        return _clean(text_of(data["text/html"]))
    if text := text_of(data.get("text/markdown") or data.get("text/latex")):
        return markdown(text)
    return plain(text_of(data.get("text/plain")))


def picture_in(data: Json) -> str:
    """The data URL of the picture in an output or an attachment, if it has one."""
    urls = (f"data:{mime};base64,{text}" for mime, text in policy.pictures(data).items())
    return next(urls, "")


def attached(attachments: Json) -> dict[str, str]:
    """A cell's pasted pictures, as `markdown` takes them."""
    pictures = inert.attachments(attachments)
    return {f"attachment:{name}": picture_in(data) for name, data in pictures.items()}


def plain(text: str, kind: str = "text") -> Markup:
    return Markup('<pre class="{}">{}</pre>').format(kind, _COLOUR_CODE.sub("", text))


@lru_cache(maxsize=1024)
def _without_pictures(text: str) -> Markup:
    return _clean(_parsed(text))


@lru_cache(maxsize=1024)
def _parsed(text: str) -> str:
    return formulas.rendered(text, _MARKDOWN.render)


def _clean(html: str, pictures: Mapping[str, str] | None = None) -> Markup:
    urls = {unquote(address): url for address, url in (pictures or {}).items()}
    return Markup(_as_typed(policy.clean(html, lambda address: urls.get(unquote(address)))))


def _as_typed(text: str) -> str:
    """Once text is escaped, and with no MathJax on the page, the gaps have done their work."""
    return text.replace(policy.GAP, "")
