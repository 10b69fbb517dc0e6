"""Tables as a learning management system writes them and as people save them again."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.lms.grids import Grid, is_workbook, read_tabs, read_text, split_text

MAX_TITLE_ROWS = 20
DELIMITERS = ",;\t|"
GUARDED_FORMULA = re.compile(r"^'(?=[=+@-])")
NOT_DATA = re.compile(r"# .*|(grand )?totals?:?|average|[`=_-]{3,}", re.IGNORECASE)
# Two digits at most after the mark: 1,000 and 1.000 mean different numbers in different places.
NUMBER = re.compile(r"\+?(\d{1,6}([.,](\d{1,2}|\d{4,}))?|0?[.,]\d+)")

Headers = Mapping[str, tuple[str, ...]]  # For each role, the titles that a column may have.


def squash(text: str) -> str:
    """Only the letters and digits, without case or accents: what two spellings have in common."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


@dataclass(frozen=True)
class Row:
    place: str  # The file and line, for messages.
    cells: list[str]
    columns: dict[str, int]

    def __getitem__(self, role: str) -> str:
        """The text under the column with that role, or nothing if the sheet has none."""
        cell = self.cells[self.columns[role]] if role in self.columns else ""
        text = " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())
        return GUARDED_FORMULA.sub("", text)

    def error(self, problem: object) -> UserError:
        return UserError(f"{self.place}: {problem}")

    def number(self, text: str) -> float:
        if not NUMBER.fullmatch(text := text.strip()):
            raise self.error(f"{text!r} is not a plain number. Write it like 2 or 1.5.")
        return float(text.replace(",", "."))


@dataclass(frozen=True)
class Sheet:
    name: str
    header: list[str]
    columns: dict[str, int]
    rows: list[Row]


def read_sheet(path: Path, headers: Headers, needed: tuple[str, ...]) -> Sheet:
    """Read the table whose header has one of the `needed` roles, below any title rows."""
    roles = {squash(title): role for role, titles in headers.items() for title in titles}
    # Each tab of a workbook, or each way to split a text, may be the one with the header.
    if is_workbook(path):
        text, grids = None, read_tabs(path)
    else:
        top = (text := read_text(path)).split("\n", MAX_TITLE_ROWS)[:MAX_TITLE_ROWS]
        grids = {d: [(n, line.split(d)) for n, line in enumerate(top, 1)] for d in DELIMITERS}
    found = {key: best for key, grid in grids.items() if (best := _header(grid, roles, needed))}
    if not found:
        titles = ", ".join(repr(headers[role][0]) for role in needed)
        raise UserError(f"{path.name} has no header row with any of the columns {titles}.")
    if text is None and len(found) > 1:
        tabs = ", ".join(map(repr, found))
        raise UserError(f"{path.name} lists students on the tabs {tabs}. Hide all but one.")
    key = max(found, key=found.__getitem__)
    grid = grids[key] if text is None else split_text(path.name, text, key)
    (_, header), *body = (row for row in grid if row[0] >= -found[key][1])
    columns = _columns(path.name, header, roles)
    rows = [
        _fit(Row(f"{path.name}, line {number}", cells, columns), len(header))
        for number, cells in body
        if cells != header and not _is_aside(cells)
    ]
    return Sheet(path.name, header, columns, rows)


def _header(grid: Grid, roles: dict[str, str], needed: tuple[str, ...]) -> tuple[int, int] | None:
    """The likeliest header's number of known titles, and its line negated, as earlier is better."""
    candidates = (
        (sum(squash(cell) in roles for cell in cells), -line)
        for line, cells in grid[:MAX_TITLE_ROWS]
        if any(roles.get(squash(cell)) in needed for cell in cells)
    )
    return max(candidates, default=None)


def _columns(name: str, header: list[str], roles: dict[str, str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, title in enumerate(header):
        if (role := roles.get(squash(title))) and columns.setdefault(role, index) != index:
            raise UserError(
                f"In {name}, the columns {header[columns[role]]!r} and {title!r} "
                "stand for the same thing. Remove or rename one."
            )
    return columns


def _is_aside(cells: list[str]) -> bool:
    """A comment, a ruled line or a row of totals, going by its first filled cell."""
    return bool(NOT_DATA.fullmatch(next(filter(None, map(str.strip, cells)))))


def _fit(row: Row, width: int) -> Row:
    if any(map(str.strip, row.cells[width:])):
        raise row.error("there are more cells than columns. Put quotes round a cell with a comma.")
    return Row(row.place, (row.cells + [""] * width)[:width], row.columns)
