"""Sheets as people save them."""

import openpyxl
import pytest

from featlab.tables.sheets import read_sheet

CHINESE = [["007", "學生一"], ["008", "學生二, 甲"]]
WESTERN = [["007", "étudiant-01"], ["008", "Schüler, 02"]]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("utf-8", CHINESE),
        ("utf-8-sig", CHINESE),
        ("utf-16", CHINESE),
        ("cp950", CHINESE),
        ("cp1252", WESTERN),
    ],
)
def test_text_is_read_whatever_its_encoding_separator_and_title(
    tmp_path, separator, encoding, rows
):
    lines = ["Class list, autumn", "", f"Student_ID {separator} NAME"]
    lines += [f'{number}{separator}"{name}"' for number, name in rows] + [separator]
    (tmp_path / "a.csv").write_bytes("\r\n".join(lines).encode(encoding))
    sheet = read_sheet(tmp_path / "a.csv", ["student id", "name"])
    assert sheet.rows == {4: rows[0], 5: rows[1]}
    assert (sheet.column("email", "name"), sheet.column("email")) == (1, None)


def test_the_worksheet_with_the_headings_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (["id", "name"], [41047001.0, None], [], ["007", "學生一"]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_sheet(tmp_path / "a.xlsx", ["id"]).rows == {2: ["41047001", ""], 4: CHINESE[0]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"1,a\n2,b", "no column headed 'id'"),
        (b"", "no column headed 'id'"),
        (b"id,name\n1,student, 01", "Row 2"),
        (b"PK\3\4 cut off", "cannot be read"),
        (b"id,ID\n1,2", "Two columns"),
    ],
)
def test_an_unclear_sheet_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_sheet(tmp_path / "a.csv", ["id", "name"]).column("id")
