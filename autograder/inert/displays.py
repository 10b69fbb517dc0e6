"""A cell's outputs, rebuilt from only what the policy allows."""

import base64
import html
from typing import Any

from autograder.inert import policy
from autograder.inert.prose import defused
from autograder.model import Json
from autograder.notebooks import text_of

_MAX_OUTPUTS = 120
_SVG = '<img alt="figure" src="data:image/svg+xml;base64,'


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
    safe = {"text/plain": text_of(data.get("text/plain")), **policy.pictures(data)}
    if "text/html" in data:
        cleaned = policy.clean(text_of(data["text/html"]))
        safe["text/html"] = policy.ACTIVE_MACRO.sub(rf"\g<0>{policy.GAP}", cleaned)
    elif "image/svg+xml" in data:  # A picture in an img tag runs no script.
        picture = base64.b64encode(text_of(data["image/svg+xml"]).encode()).decode()
        safe["text/html"] = f'{_SVG}{picture}">'
    elif text := text_of(data.get("text/markdown") or data.get("text/latex")):
        safe["text/markdown"] = defused(text)
    return safe


def is_picture(data: Json) -> bool:
    """Of one of `outputs`, in whichever format it was drawn."""
    return any(mime in data for mime in policy.PICTURES) or _SVG in data.get("text/html", "")


def caption(text: str, **metadata: Any) -> Json:
    return display({"text/plain": text, "text/html": f"<em>{html.escape(text)}</em>"}, **metadata)
