"""Writing CSV that a spreadsheet opens without running anything."""

import csv
import io
import re

Table = list[list[str]]

# Where a formula can begin, also for a spreadsheet that splits cells at semicolons or tabs.
FORMULA = re.compile(r"(^|[;\t\r\n])(?= *[=+@-])")
HARMLESS = re.compile(r"\s*(-|[+-]?[\d.,]+%?)\s*")  # A number, or Moodle's dash for "never".


def as_text(cell: str) -> str:
    return cell if HARMLESS.fullmatch(cell) else FORMULA.sub(r"\1'", cell)


def to_csv(table: Table, verbatim: int | None = None) -> str:
    """Every cell is kept from running as a formula, except in the column `verbatim`."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [cell if index == verbatim else as_text(cell) for index, cell in enumerate(row)]
        for row in table
    )
    return text.getvalue()
