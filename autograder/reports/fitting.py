"""Keeping a page to a size that an LMS and a browser will take, whatever the notebook printed."""

import base64
import html
import io
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from markupsafe import Markup

from autograder.inert.policy import EMBEDDED_PICTURE
from autograder.reports import markup

MAX_BYTES = 4_900_000
_TEXT_BYTES = 2_000_000  # Of a page that is too large. Its pictures get the rest.
_TAG = re.compile(r"<[^<>]*>")
_IMAGE = re.compile(r"<img\b[^<>]*>")
_CUT = "\n… the rest is left out, to keep this page small."

Shorten = Callable[[Markup], Markup]


def fitted(render: Callable[[Shorten], bytes]) -> bytes:
    """`render` applies what it is given to each part that a student could make long."""
    if len(page := render(lambda part: part)) <= MAX_BYTES:
        return page
    for most in (2**power for power in range(20, 0, -2)):
        text = render(partial(_shortened, most=most)).decode()
        if (used := len(EMBEDDED_PICTURE.sub("", text).encode())) <= _TEXT_BYTES:
            break
    share = _fair_share(list(map(len, EMBEDDED_PICTURE.findall(text))), MAX_BYTES - used)
    shrunk = cache(_shrunk)
    return EMBEDDED_PICTURE.sub(lambda found: shrunk(found[0], share), text).encode()


def _shortened(part: Markup, most: int) -> Markup:
    """The start of its text, and its pictures."""
    if len(EMBEDDED_PICTURE.sub("", part)) <= most:
        return part
    text = html.unescape(_TAG.sub("", part))
    return markup.plain(text[:most] + _CUT) + Markup("".join(_IMAGE.findall(part)[: most // 32]))


def _fair_share(sizes: list[int], room: int) -> int:
    """The size to which the largest must be cut for all to fit."""
    for done, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - done)):
            return share
        room -= size
    return MAX_BYTES


def _shrunk(url: str, most: int) -> str:
    """Nothing, if it cannot be made that small."""
    from PIL import Image

    if len(url) <= most:
        return url
    with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        content = io.BytesIO(base64.b64decode(url.partition(",")[2]))
        original = Image.open(content, formats=["PNG", "JPEG", "GIF"]).convert("RGBA")
        picture = Image.new("RGB", original.size, "white")
        picture.paste(original, mask=original)
        while min(picture.size) >= 16:
            picture.save(saved := io.BytesIO(), "JPEG", quality=70)
            url = f"data:image/jpeg;base64,{base64.b64encode(saved.getvalue()).decode()}"
            if len(url) <= most:
                return url
            picture = picture.reduce(2)
    return ""
