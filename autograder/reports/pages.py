"""The templates of the feedback page and the class report, whose look the web app shares."""

import os
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from autograder.reports import markup
from autograder.text import number

OPTIONS: dict[str, Any] = {
    "autoescape": True,
    "undefined": StrictUndefined,
    "trim_blocks": True,
    "lstrip_blocks": True,
    "auto_reload": False,
}
LOADER = PackageLoader("autograder.reports")
FILTERS: dict[str, Any] = {
    "markdown": markup.markdown,
    "message": markup.message,
    "phrase": markup.phrase,
    "number": number,
    "signed": lambda value: f"{'−' if value < 0 else '+' if value else ''}{number(abs(value))}",
}
TEMPLATES = Environment(loader=LOADER, **OPTIONS)
TEMPLATES.filters |= FILTERS


def render(template: str, **values: Any) -> bytes:
    return TEMPLATES.get_template(template).render(values).encode(errors="replace")


def save(path: Path, content: bytes, mode: int | None = None) -> Path:
    """Replace the file whole, so that half a page is never returned to a student."""
    path.parent.mkdir(parents=True, exist_ok=True)
    new = path.with_name(f".{path.name}.{os.getpid()}")
    new.write_bytes(content)
    if mode is not None:
        new.chmod(mode)
    return new.replace(path)
