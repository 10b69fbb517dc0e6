"""CSV files as a learning management system writes them and as people save them again."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError

MAX_SHEET_MB = 20
MAX_TITLE_ROWS = 20
DELIMITERS = ",;\t|"
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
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
    text = _text(path)
    roles = {squash(title): role for role, titles in headers.items() for title in titles}
    candidates = [
        (sum(squash(cell) in roles for cell in cells), -line, delimiter)
        for delimiter in DELIMITERS
        for line, cells in _top_rows(text, delimiter)
        if any(roles.get(squash(cell)) in needed for cell in cells)
    ]
    if not candidates:
        titles = ", ".join(repr(headers[role][0]) for role in needed)
        raise UserError(f"{path.name} has no header row with any of the columns {titles}.")
    _, line, delimiter = max(candidates, key=lambda candidate: candidate[:2])
    (_, header), *body = (row for row in _rows(path.name, text, delimiter) if row[0] >= -line)
    columns = _columns(path.name, header, roles)
    rows = [
        _fit(Row(f"{path.name}, line {number}", cells, columns), len(header))
        for number, cells in body
        if cells != header and not _is_aside(cells)
    ]
    return Sheet(path.name, header, columns, rows)


def _text(path: Path) -> str:
    advice = 'Save it as "CSV UTF-8".'
    if path.suffix.lower() in WORKBOOKS:
        raise UserError(f"{path.name} is a workbook. {advice}")
    if path.stat().st_size > MAX_SHEET_MB * 2**20:
        raise UserError(f"{path.name} is larger than the limit of {MAX_SHEET_MB} MB.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{path.name} is not UTF-8 text. {advice}") from error


def _top_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(text.split("\n", MAX_TITLE_ROWS)[:MAX_TITLE_ROWS], 1):
        yield number, line.split(delimiter)


def _rows(name: str, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with the line on which it starts."""
    csv.field_size_limit(MAX_SHEET_MB * 2**20)  # Moodle puts whole essays in a cell.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{name}, line {line}: a quotation mark is out of place.") from error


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
