"""Small forms of text that every layer agrees on."""

import re

_MATH = re.compile(r"`[^`]*`|\$\$?(?=\S)([^$]+?)(?<=\S)\$\$?(?!\d)")


def squeezed(text: str) -> str:
    """`text` without the blank lines and trailing spaces that editors add and remove."""
    return "\n".join(filter(None, map(str.rstrip, text.splitlines())))


def printable(name: str) -> str:
    """A file's name without control characters or undecodable bytes."""
    return "".join(character if character.isprintable() else "?" for character in name)


def without_tex(markdown: str) -> str:
    """A line of Markdown with its formulas spelt in Unicode, for where nothing draws them."""
    return _MATH.sub(lambda found: _spelt(found[1]) if found[1] else found[0], markdown)


def _spelt(tex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        return str(LatexNodes2Text().latex_to_text(f"${tex}$"))
    except Exception:  # Broken TeX raises errors of many kinds.
        return tex


def number(value: float) -> str:
    """To two decimals, as an LMS compares them."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def some(students: list[str], shown: int = 8) -> str:
    more = f" and {len(students) - shown:,} more" if len(students) > shown else ""
    return printable(", ".join(students[:shown]) + more)


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def words_by_line(text: str) -> list[list[str]]:
    """Printed text, less the spacing that a reader would not count."""
    return [line.split() for line in text.splitlines() if line.strip()]
