"""Reads a CSV, TSV or Excel sheet, as people save it, into cells of text."""

import csv
import io
import unicodedata
import zipfile
from collections.abc import Collection, Iterator
from datetime import datetime, time
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

MAX_BYTES = 50_000_000
# Unicode, and what Excel writes in Taiwan and in the West. A short file cannot tell more apart.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp950", "cp1252"]
type _Rows = list[list[str]]


class Sheet(NamedTuple):
    """`rows` maps each row's number, as a spreadsheet shows it, to a cell for each heading."""

    header: list[str]
    rows: dict[int, list[str]]

    def column(self, *names: str) -> int | None:
        """The index of the first of these names that is a heading, whatever its case and spacing."""
        headings = [_key(heading) for heading in self.header]
        for name in names:
            if headings.count(_key(name)) > 1:
                raise ValueError(f"Two columns are headed {name!r}. Rename or delete one.")
            if _key(name) in headings:
                return headings.index(_key(name))
        return None


def _key(heading: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", heading).casefold()))


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    elif isinstance(value, datetime) and value.time() == time():
        value = value.date()
    text = "" if value is None else unicodedata.normalize("NFC", str(value))
    return text.replace("\xa0", " ").replace("\u200b", "").strip("\ufeff\x1a\0").strip()


def _worksheets(content: bytes) -> Iterator[_Rows]:
    import openpyxl

    for sheet in openpyxl.load_workbook(io.BytesIO(content), data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            yield [list(map(_text, row)) for row in sheet.values]


def _splittings(content: bytes) -> Iterator[_Rows]:
    """The text as each separator would divide it."""
    text = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if text is None:
        raise ValueError("its encoding is unknown")
    for separator in ",;\t|":
        lines = io.StringIO(str(text), newline="")
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        yield [list(map(_text, row)) for row in rows]


def read_sheet(path: str | PathLike[str], names: Collection[str]) -> Sheet:
    """The table under the first row that holds the most of these column `names`.

    That row settles the separator, or the worksheet. Titles above it, empty rows and repeats of it
    are left out. Cells lose the spaces around them, and are otherwise as typed: "007" stays so.
    """
    file, wanted = Path(path), set(map(_key, names))
    if not file.is_file():
        raise ValueError(f"There is no file {file}. Name a CSV or .xlsx file.")
    if file.stat().st_size > MAX_BYTES:
        raise ValueError(f"{file} is over {MAX_BYTES // 10**6} MB. Save only the table you need.")
    content = file.read_bytes()
    try:
        tables = list(_worksheets(content) if content.startswith(b"PK\3") else _splittings(content))
    except (ValueError, KeyError, OSError, SyntaxError, csv.Error, zipfile.BadZipFile) as error:
        raise ValueError(
            f"{file} cannot be read ({error}). Save it as .xlsx or as CSV UTF-8."
        ) from None
    best, table, top = 0, [], 0
    for rows in tables:
        for index, row in enumerate(rows[:100]):
            if (found := len(wanted.intersection(map(_key, row)))) > best:
                best, table, top = found, rows, index
    if not best:
        raise ValueError(
            f"{file} has no column headed {' or '.join(map(repr, list(names)[:4]))}. "
            "Add a row of headings, and save it as .xlsx or as CSV UTF-8."
        )
    header, body = table[top], {}
    for number, row in enumerate(table[top + 1 :], top + 2):
        if any(row[len(header) :]):
            raise ValueError(
                f"Row {number} of {file} has more cells than there are headings. "
                "Put quotes around a cell that holds a comma."
            )
        if any(row) and row != header:
            body[number] = (row + [""] * len(header))[: len(header)]
    return Sheet(header, body)
