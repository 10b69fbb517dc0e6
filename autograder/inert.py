"""Making what a student wrote or printed safe to show in a marker's browser."""

import base64
import html
import re
from collections.abc import Container
from typing import Any

from autograder.model import Json
from autograder.notebooks import text_of

_MAX_OUTPUTS = 120
_PICTURES = ("image/png", "image/jpeg")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")
_TAG = re.compile(r"<(?!/?(?:b|i|u|em|strong|br|sub|sup|code)\s?/?>)(?=[A-Za-z/!?])")
_SAFE_TARGET = r"\s*(?:https?://|#|attachment:|[\w./-]+\.(?:png|jpe?g|gif)\)|data:image/png;)"
_UNSAFE_LINK = re.compile(rf"\](?=[(:](?!{_SAFE_TARGET}))")
_ATTACHMENT = re.compile(r"attachment:(?:([A-Za-z0-9_.-]+)(?=[)\s]))?")
_UNSAFE_MACRO = re.compile(r"\\(?=href|require|style|class|cssId|unicode|mmlToken|data)")


def markdown(text: str, attached: Container[str] = ()) -> str:
    """A space breaks each tag, script link and linking macro. Formulas and code still read well."""
    # formgrader refuses to draw a notebook that refers to an attachment which is not there.
    text = _ATTACHMENT.sub(
        lambda link: link[0] if link[1] in attached else "missing picture ", text
    )
    text = _UNSAFE_LINK.sub("] ", _TAG.sub("< ", text))
    return _UNSAFE_MACRO.sub(r"\\ ", text)


def attachments(untrusted: Json) -> Json:
    pictures = {name: _pictures(data) for name, data in untrusted.items() if isinstance(data, dict)}
    return {name: data for name, data in pictures.items() if data}


def outputs(untrusted: Any) -> list[Json]:
    """Valid notebook outputs with no active content, whatever was passed in."""
    items = untrusted[:_MAX_OUTPUTS] if isinstance(untrusted, list) else []
    return [output for item in items if isinstance(item, dict) and (output := _output(item))]


def _output(item: Json) -> Json | None:
    match item:
        case {"output_type": "stream"}:
            name = "stderr" if item.get("name") == "stderr" else "stdout"
            return {"output_type": "stream", "name": name, "text": text_of(item.get("text"))}
        case {"output_type": "error", "traceback": list(lines)}:
            texts = {key: text_of(item.get(key))[:2000] for key in ("ename", "evalue")}
            return {"output_type": "error", **texts, "traceback": list(map(text_of, lines[:30]))}
        case {"output_type": "execute_result", "data": dict(data)}:
            return display(_data(data)) | {"output_type": "execute_result", "execution_count": None}
        case {"output_type": "display_data", "data": dict(data)}:
            return display(_data(data))
    return None


def display(data: Json, **metadata: Any) -> Json:
    return {"output_type": "display_data", "data": data, "metadata": metadata}


def _data(data: Json) -> Json:
    safe = {"text/plain": text_of(data.get("text/plain")), **_pictures(data)}
    if "text/html" in data:
        import nh3

        safe["text/html"] = _UNSAFE_MACRO.sub(
            "&#92; ", nh3.clean(text_of(data["text/html"]), url_relative="deny")
        )
    elif "image/svg+xml" in data:  # A picture in an img tag runs no script.
        picture = base64.b64encode(text_of(data["image/svg+xml"]).encode()).decode()
        safe["text/html"] = f'<img alt="figure" src="data:image/svg+xml;base64,{picture}">'
    elif text := text_of(data.get("text/markdown") or data.get("text/latex")):
        safe["text/markdown"] = markdown(text)
    return safe


def _pictures(data: Json) -> Json:
    texts = {mime: text_of(data[mime]) for mime in _PICTURES if mime in data}
    return {mime: text for mime, text in texts.items() if _BASE64.fullmatch(text)}


def caption(text: str, **metadata: Any) -> Json:
    return display({"text/plain": text, "text/html": f"<em>{html.escape(text)}</em>"}, **metadata)
