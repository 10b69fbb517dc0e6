"""Class lists and lists of extensions, as spreadsheets save them."""

import io
from datetime import date, datetime
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from tests.lms.classroom import DUE, zipped

NAMES = {"007": "Zoë Sämple", "12": "样本"}
TEXT = "id\tname\r\n007\tZoë Sämple\r\n12\t样本\r\n"


def workbook(*tabs, formats=(), hidden=()):
    book = Workbook()
    book.remove(book.active)
    for number, rows in enumerate(tabs):
        tab = book.create_sheet(f"Tab {number}")
        tab.sheet_state = "hidden" if number in hidden else "visible"
        for row in rows:
            tab.append(row)
    for cell, shown in dict(formats).items():
        book.worksheets[0][cell].number_format = shown
    book.save(content := io.BytesIO())
    return content.getvalue()


def rewritten(content, change):
    with ZipFile(io.BytesIO(content)) as parts:
        return zipped({name: change(parts.read(name)) for name in parts.namelist()})


ROWS = [["id", "name"], ["007", "Zoë Sämple"], [12.0, "样本"]]
GOOD = {
    "little.txt": b"\xff\xfe" + TEXT.encode("utf-16-le"),
    "big.csv": b"\xfe\xff" + TEXT.encode("utf-16-be"),
    "mac.csv": TEXT.replace("\n", "").encode(),
    "plain.xlsx": workbook(ROWS),
    "padded.xlsx": workbook([ROWS[0], [7, "Zoë Sämple"], ROWS[2]], formats={"A2": "000"}),
    "titled.xlsx": workbook([["Notes"]], [["Spring"], [], *([None, *row] for row in ROWS)]),
    "hidden.xlsx": workbook(ROWS, [["id"], ["old"]], hidden=[1]),
    "understated.xlsx": rewritten(workbook(ROWS), lambda xml: xml.replace(b"A1:B3", b"A1:A1")),
}
BAD = {
    "unmarked.csv": (TEXT[:25].encode("utf-16-le"), "neither UTF-8"),
    "ascii.csv": ("id,name\n1,Ada".encode("utf-16-be"), "neither UTF-8"),
    "wide.csv": (TEXT.encode("utf-32"), "neither UTF-8"),
    "windows.csv": (TEXT.encode("cp1252", "ignore"), "neither UTF-8"),
    "lossy.csv": (TEXT.encode("ascii", "replace"), "line 2: letters were lost"),
    "twice.csv": (TEXT.encode().decode("latin-1").encode(), "line 2: letters were lost"),
    "sections.xlsx": (workbook(ROWS, ROWS), "the tabs 'Tab 0', 'Tab 1'"),
    "lookup.xlsx": (workbook([["id"], ["#N/A"]]), "line 2: a formula has left #N/A"),
    "rounded.xlsx": (workbook([["id"], [12345678901234567]]), "rounded the id"),
    "cut.xlsx": (workbook(ROWS)[:-30], "is damaged"),
    "bomb.xlsx": (zipped({"xl/a.xml": " " * 21 * 2**20}), "limit of 20 MB"),
    "far.xlsx": (
        rewritten(workbook(ROWS), lambda xml: xml.replace(b'<row r="3"', b'<row r="999999999"')),
        "limit of 2,000,000 cells",
    ),
    "old.xls": (b"", "Save it as .xlsx"),
}


@pytest.mark.parametrize("name", GOOD)
def test_a_class_list_reads_the_same_however_it_is_saved(room, name):
    room.run("collect", "hw", "--roster", room.write(name, GOOD[name]))
    assert {student: row["name"] for student, row in room.export("hw").items()} == NAMES


@pytest.mark.parametrize("name", BAD)
def test_a_class_list_that_cannot_be_trusted_enrols_nobody(room, name):
    content, cause = BAD[name]
    assert cause in room.run("collect", "hw", "--roster", room.write(name, content), fails=True)
    with room.gradebook() as book:
        assert book.students == []


def test_a_workbooks_dates_are_deadlines_only_with_a_time_of_day(room):
    room.enrol()
    rows = [["student", "due", "days"], ["ada", datetime(2030, 2, 2)], ["bo", None, 1.5]]
    options = "collect", "hw", *DUE, "--extensions"
    room.run(*options, room.write("more.xlsx", workbook(rows)))
    assert room.extensions() == pytest.approx({"ada": 24 + 1 / 60, "bo": 36})
    bare = room.write("more.xlsx", workbook([*rows, ["zoe", date(2030, 2, 2)]]))
    assert "line 4: '2030-02-02' has no time of day" in room.run(*options, bare, fails=True)
