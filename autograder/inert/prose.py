"""Markdown that any renderer can show safely, since formgrader does not clean what it renders.

A gap goes into whatever could become a tag, link, image or macro that the policy does not allow.
That needs no parser, so no difference between two parsers can get past it.
"""

import html
import re
from collections.abc import Container
from functools import partial
from urllib.parse import quote, unquote

from autograder.inert import policy
from autograder.inert.code import sparing_code
from autograder.inert.policy import GAP
from autograder.model import Json
from autograder.notebooks import text_of

_ATTACHMENT = "attachment:"
_PLAIN_LABEL = r"[^\[\]\\`<$:\n]*+"  # Every parser ends it at the same bracket.
_OPENING = re.compile(
    rf"""
      <(?=[A-Za-z/!?]|<(?i:img))
    | !(?=\[(?!{_PLAIN_LABEL}\](?!\()))
    | \](?=:|\((?!\s*+(?:{"|".join(map(re.escape, policy.LINKS))})))
    | &(?=\#|bsol)  # An entity could spell a macro.
    | {policy.ACTIVE_MACRO.pattern}
    """,
    re.VERBOSE,
)
_IMAGE = re.compile(
    r"!\[(?P<alt>(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)\]\((?P<target>(?:[^()\n]|\([^()\n]*+\))*+)\)"
)
_SUSPECT = re.compile(
    rf"""
      (?P<image>{_IMAGE.pattern})
    | (?P<img><(?i:img)\s[^<>]*+>)
    | \]:[ ]++(?P<definition><?{_ATTACHMENT}[^\n]*+)
    | </?(?P<tag>[A-Za-z]++)[ ]?/?>
    | {_OPENING.pattern}
    """,
    re.VERBOSE,
)
_SOURCE = re.compile(r"""\ssrc\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]*))""", re.IGNORECASE)
_TITLE = re.compile(r'\s"[^"]*"$')
_MARKUP = re.compile(r'[\[\]()\\`<>$|"]|:(?=//)')
_OWN_FILE = re.compile(r"(?:\./)?(?:\w(?:[\w.-]|%20)*+/?)++(?i:(?<=\.png|\.jpg|\.gif)|(?<=\.jpeg))")
_LONE_TAG = re.compile(r"^(?=<[^<>\n]++>\n)", re.MULTILINE)


def markdown(text: str, attached: Container[str] = ()) -> str:
    """`defused`, but with its code left as it was typed."""
    return sparing_code(text, _SUSPECT, partial(_defuse, _tags_in(text), attached))


def defused(text: str, attached: Container[str] = ()) -> str:
    """Only gaps are added, except that a picture is linked as `by_link` names it."""
    return _SUSPECT.sub(partial(_defuse, _tags_in(text), attached), text)


def relinked(text: str, attached: Container[str]) -> str:
    """For the instructor's Markdown, which needs only its links to follow `by_link`."""
    return _IMAGE.sub(lambda match: _image(match, attached) or match[0], text) if attached else text


def attachments(untrusted: Json) -> Json:
    """Only the pictures, `by_link`."""
    found = {name: policy.pictures(d) for name, d in untrusted.items() if isinstance(d, dict)}
    return by_link({name: data for name, data in found.items() if data})


def by_link(attached: Json) -> Json:
    """formgrader looks an attachment up by its link, so each name is quoted as in a URL."""
    return {_quoted(name): data for name, data in attached.items()}


def _tags_in(text: str) -> set[str]:
    """The `<b>` of `a<b>c` is never closed, and so is no tag."""
    lower = text.lower()
    closed = (tag for tag in policy.PAIRED_TAGS if f"<{tag}>" in lower and f"</{tag}>" in lower)
    return {*closed, *policy.SINGLE_TAGS}


def _defuse(tags: set[str], attached: Container[str], match: re.Match[str]) -> str:
    if match["tag"] and match["tag"].lower() in tags:
        # Alone on its line, a tag would turn Markdown off for the rest of the paragraph.
        return GAP + match[0] if _LONE_TAG.match(match.string, match.start()) else match[0]
    if match["image"] and (image := _image(match, attached)):
        return image
    if match["img"] and (link := _link(_source_of(match[0]), attached)):
        return f"![]({link})"  # formgrader finds attachments for Markdown's images only.
    if match["definition"] and (link := _link(match["definition"], attached)):
        return f"]: {link}"
    return _OPENING.sub(rf"\g<0>{GAP}", match[0]) if len(match[0]) > 1 else match[0] + GAP


def _image(match: re.Match[str], attached: Container[str]) -> str:
    target = _TITLE.sub("", match["target"])
    is_at_hand = policy.EMBEDDED_PICTURE.fullmatch(target) or _OWN_FILE.fullmatch(target)
    if not (link := target if is_at_hand else _link(target, attached)):
        return ""
    title = match["target"][len(target) + 2 : -1]
    return f"![{_plain(match['alt'])}]({link}" + (f' "{_plain(title)}")' if title else ")")


def _link(target: str, attached: Container[str]) -> str:
    """Empty for an attachment that is not there, with which formgrader would draw nothing."""
    before, _, name = target.strip().removeprefix("<").removesuffix(">").partition(_ATTACHMENT)
    key = _quoted(name)
    return _ATTACHMENT + key if key and not before and key in attached else ""


def _source_of(tag: str) -> str:
    return html.unescape("".join(found.groups(""))) if (found := _SOURCE.search(tag)) else ""


def _plain(label: str) -> str:
    return _OPENING.sub(rf"\g<0>{GAP}", _MARKUP.sub(" ", label))


def _quoted(name: str) -> str:
    """The same for a name, a link to it, and its own result. A name itself may hold `%20`."""
    return quote(unquote(unquote(text_of(name))), safe="")
