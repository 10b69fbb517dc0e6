"""What may reach a browser: the HTML, pictures, links and macros that run and fetch nothing."""

import re
from collections.abc import Callable

from autograder.model import Json
from autograder.notebooks import text_of

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
LINKS = ("https://", "http://", "mailto:", "#")

# Tags that count as such in prose, where they have no attributes. Any other is shown as typed.
PAIRED_TAGS = ("b", "i", "u", "em", "strong", "sub", "sup", "code")
SINGLE_TAGS = ("br",)

# MathJax would make these into links, styles or requests.
ACTIVE_MACRO = re.compile(r"\\(?=href|require|style|class|cssId|unicode|mmlToken|data)")
# These can expand without end, so a formula with one is not converted on our side.
DEFINING_MACRO = re.compile(
    r"\\(?:(?:re)?new(?:command|environment)|def|let|DeclareMathOperator)\b"
)

# A hair space ends a tag, link or macro for every parser, and a reader hardly sees it.
GAP = "\N{HAIR SPACE}"

_MATH_TAGS = {
    *("math", "mi", "mn", "mo", "mtext", "mspace", "mrow", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose"),
}
_MATH_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "width"),
    *("linethickness", "columnalign", "minsize", "maxsize", "lspace", "rspace", "movablelimits"),
    "notation",
}
_BASE64 = "[A-Za-z0-9+/=\n]*"
EMBEDDED_PICTURE = re.compile(rf"data:(?:{'|'.join(map(re.escape, PICTURES))});base64,{_BASE64}")


def pictures(data: Json) -> dict[str, str]:
    """The pictures in an output or an attachment, in base64 by type. They go in `img` tags only."""
    texts = {mime: text_of(data[mime]) for mime in PICTURES if mime in data}
    return {mime: text for mime, text in texts.items() if re.fullmatch(_BASE64, text)}


def clean(html: str, embed: Callable[[str], str | None] = lambda address: None) -> str:
    """Only the allowed HTML. `embed` gives the data URL for an image's address, if it has one."""
    import nh3

    def allowed(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return value if EMBEDDED_PICTURE.fullmatch(value) else embed(value)
        if attribute == "href":
            return value if value.startswith(LINKS) else None
        return value

    return nh3.clean(
        html,
        tags=nh3.ALLOWED_TAGS | _MATH_TAGS,
        attributes=nh3.ALLOWED_ATTRIBUTES | dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES),
        attribute_filter=allowed,
        url_schemes={link.partition(":")[0] for link in LINKS} | {"data", "attachment"},
    )
