"""The cells of a workbook or a text file, before anything is known of what they mean."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import webencodings

from autograder.errors import UserError
from autograder.lms.archive import MB, zip_entries

MAX_SHEET_MB, MAX_CELLS = 20, 2_000_000
WORKBOOKS, OTHER_WORKBOOKS = (".xlsx", ".xlsm"), (".xls", ".xlsb", ".ods", ".numbers")
SAVE_AGAIN = 'Save it as .xlsx or as "CSV UTF-8".'
# A NUL is what UTF-16 without its byte order mark looks like, and an escape is ISO 2022.
NOT_TEXT = re.compile("[\0\x1b]")

Grid = list[tuple[int, list[str]]]  # The rows that hold anything, each with its line's number.


def is_workbook(path: Path) -> bool:
    if path.suffix.lower() in OTHER_WORKBOOKS:
        raise UserError(f"{path.name} is a kind of workbook that cannot be read. {SAVE_AGAIN}")
    return path.suffix.lower() in WORKBOOKS


def read_text(path: Path) -> str:
    """UTF-8, or the UTF-16 that a byte order mark announces. A guess could garble a name."""
    _check_size(path, path.stat().st_size)
    unreadable = UserError(f"{path.name} is neither UTF-8 nor Excel's Unicode text. {SAVE_AGAIN}")
    try:
        text, _ = webencodings.decode(path.read_bytes(), "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        raise unreadable from error
    if NOT_TEXT.search(text):
        raise unreadable
    return io.StringIO(text, newline=None).read()


def split_text(name: str, text: str, delimiter: str) -> Grid:
    csv.field_size_limit(MAX_SHEET_MB * MB)  # Moodle puts whole essays in a cell.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    grid, line = [], 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                grid.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{name}, line {line}: a quotation mark is out of place.") from error
    return grid


def read_tabs(path: Path) -> dict[str, Grid]:
    """A workbook's visible tabs, by title."""
    from openpyxl import load_workbook

    _check_size(path, path.stat().st_size)
    try:
        with ZipFile(path) as archive:
            parts = list(zip_entries(archive))
        _check_size(path, sum(part.size for part in parts))
        if problem := next((part.problem for part in parts if part.problem), ""):
            raise ValueError(problem)
        with (
            warnings.catch_warnings(action="ignore"),  # About styles that it would not keep.
            closing(load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            shown = (tab for tab in book.worksheets if tab.sheet_state == "visible")
            return {tab.title: list(_tab_rows(path, tab)) for tab in shown}
    except UserError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file.
        problem = "is damaged, locked with a password, or not a workbook"
        raise UserError(f"{path.name} {problem}. {SAVE_AGAIN}") from error


def _check_size(path: Path, size: int) -> None:
    if size > MAX_SHEET_MB * MB:
        raise UserError(f"{path.name} holds more than the limit of {MAX_SHEET_MB} MB.")


def _tab_rows(path: Path, tab: Any) -> Iterator[tuple[int, list[str]]]:
    tab.reset_dimensions()  # Some programs state too few rows, and others all there could be.
    seen = 0
    for line, row in enumerate(tab.iter_rows(), 1):
        if (seen := seen + max(len(row), 1)) > MAX_CELLS:
            raise UserError(f"{path.name} spans more than the limit of {MAX_CELLS:,} cells.")
        if any(map(str.strip, cells := list(map(_as_shown, row)))):
            yield line, cells


def _as_shown(cell: Any) -> str:
    """Enough of a cell's format to keep an id's zeros, and a bare date from meaning midnight."""
    match cell.value:
        case None:
            return ""
        case datetime() as moment if (
            moment.time() == time() and "h" not in cell.number_format.lower()
        ):
            return moment.date().isoformat()
        case int() | float() as amount:
            digits = f"{amount:.15G}"  # All that a spreadsheet keeps.
            return (
                digits if cell.number_format.strip("0") else digits.zfill(len(cell.number_format))
            )
        case other:
            return str(other)
