"""Changing Markdown everywhere but in its code, which formgrader shows as text in any case."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from autograder.model import Json
from autograder.quick_import import nbgrader_ready

_MAX_PARSED = 20_000  # Characters. The parser takes quadratic time on some texts.
_SIGN_OF_CODE = re.compile(r"`|~~~| {4}|\t")


def sparing_code(
    text: str, pattern: re.Pattern[str], change: Callable[[re.Match[str]], str]
) -> str:
    """`pattern.sub(change, text)`, less the changes in code, if the rest then parses the same."""
    changed = pattern.sub(change, text)
    if changed == text or len(text) > _MAX_PARSED or not _SIGN_OF_CODE.search(text):
        return changed
    try:
        _, code = _parse(pattern.sub(lambda match: change(match) + _label(match), text))
        spared = pattern.sub(lambda m: m[0] if _label(m) in code else change(m), text)
        return spared if _parse(spared)[0] == _parse(changed)[0] else changed
    except Exception:  # Whatever the parser makes of a text, it must not stop the grading.
        return changed


def _label(match: re.Match[str]) -> str:
    """Shows where in the parsed text a change has ended up."""
    return f"\ue000{match.start()}\ue000"


def _parse(text: str) -> tuple[list[Json], str]:
    """The tree that formgrader's own parser makes, without its code, and that code."""
    with nbgrader_ready():
        from nbconvert.filters.markdown_mistune import MarkdownWithMath

    tree: Any = MarkdownWithMath(renderer=None)(text)  # type: ignore[arg-type]
    return tree, "\n".join(token.pop("raw") for token in _code_in(tree))


def _code_in(tokens: list[Json]) -> Iterator[Json]:
    for token in tokens:
        is_diagram = token.get("attrs", {}).get("info", "").startswith("mermaid")
        if token["type"] in ("codespan", "block_code") and not is_diagram:
            yield token
        yield from _code_in(token.get("children", []))
