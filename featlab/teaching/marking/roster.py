"""A class list: a teacher's own, Moodle's grading worksheet, or Canvas's gradebook export."""

import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Literal, NamedTuple

from featlab.tables.sheets import Sheet, read_sheet

type Platform = Literal["", "Moodle", "Canvas"]

# Moodle's headings follow the teacher's language.
MOODLE_IDENTIFIER = ("Identifier", "識別碼")
_IDS = ("student ID", "student number", "student no", "ID number", "SIS User ID", "學號", "編號")
_NAMES = ("name", "full name", "student name", "student", "姓名", "全名")
_GIVEN_NAMES = ("first name", "given name", "名字")
_FAMILY_NAMES = ("last name", "surname", "family name", "姓氏")
_LOGINS = ("username", "login", "SIS Login ID", "email", "email address", "帳號", "電子郵件")


class Entry(NamedTuple):
    """`platform_id` is the platform's own number, and `keys` all that the student may go by."""

    row: int
    id: str
    name: str
    platform_id: str
    keys: frozenset[str]


class Roster(NamedTuple):
    path: Path
    sheet: Sheet
    platform: Platform
    id_heading: str
    entries: list[Entry]

    def named_in(self, text: str) -> list[Entry]:
        """Those whose ID, name or login stands in the text as whole words, but not inside another's."""
        found = words(text)
        spans = [
            (start, end, entry)
            for start in range(len(found))
            for end in range(start + 1, len(found) + 1)
            # "2" is a student only on its own, and not in "section 2".
            if len(key := "".join(found[start:end])) > 3 or not key.isdigit() or len(found) == 1
            for entry in self.entries
            if key in entry.keys
        ]
        matches = [
            {entry for s, e, entry in spans if (s, e) == (start, end)}
            for start, end, _ in spans
            if not any(s <= start and end <= e and e - s > end - start for s, e, _ in spans)
        ]
        # An ID tells two students of one name apart.
        return sorted(set.intersection(*matches) or set.union(*matches)) if matches else []


def words(text: str) -> list[str]:
    """The runs of letters and of digits, without case, accents or the zeros that Excel drops."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(c for c in plain if not unicodedata.combining(c))
    return [w.lstrip("0") or "0" for w in re.findall(r"[0-9]+|[a-z]+|[^\W_a-z0-9]+", plain)]


def _keys(name: str, *others: str) -> frozenset[str]:
    """A name may start at any of its words, as in "Family, Given" and "Given Family"."""
    parts = words(name)
    turns = (
        "".join(parts[i:] + parts[:i]) for i in range(1 if name[-1:].isdigit() else len(parts))
    )
    logins = ("".join(words(other.partition("@")[0])) for other in others)
    return frozenset(filter(None, [*turns, *logins]))


def _platform(sheet: Sheet) -> Platform:
    if sheet.column(*MOODLE_IDENTIFIER) == 0 and re.search(
        "(?i)modified|最後修改", str(sheet.header)
    ):
        return "Moodle"
    is_canvas = sheet.header[:2] == ["Student", "ID"] or sheet.header[1:3] == ["FirstName", "ID"]
    return "Canvas" if is_canvas and "Section" in sheet.header else ""


def read_roster(path: Path, id_column: str | None = None) -> Roster:
    chosen = [id_column] if id_column else []
    known = [*_NAMES, *_IDS, "ID", *MOODLE_IDENTIFIER, *_GIVEN_NAMES, *_FAMILY_NAMES, *_LOGINS]
    sheet = read_sheet(path, [*chosen, "student ID", *known])
    platform = _platform(sheet)
    # Canvas's "ID" is its own number, which students do not know.
    ids = sheet.column(*(chosen or (_IDS if platform else (*_IDS, "ID"))))
    if chosen and ids is None:
        raise ValueError(f"{path} has no column {id_column!r}. It has: {', '.join(sheet.header)}.")
    entries = []
    for number, row in sheet.rows.items():

        def cell(*headings: str, row: list[str] = row) -> str:
            return "" if (index := sheet.column(*headings)) is None else row[index]

        # Spreadsheets write '007 to keep it text, and 4101.0 for a whole number.
        own_id = "" if ids is None else re.sub(r"^(\d+)[.,]0$", r"\1", row[ids].lstrip("'"))
        name = cell(*_NAMES) or f"{cell(*_GIVEN_NAMES)} {cell(*_FAMILY_NAMES)}".strip()
        logins = [cell(heading) for heading in _LOGINS]
        platform_id = re.sub(r"\D", "", row[0] if platform == "Moodle" else cell("ID"))
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", own_id):
            raise ValueError(
                f"Row {number} of {path} has the ID {own_id}, which a spreadsheet has rounded. "
                "Export the list again, or save it as .xlsx."
            )
        if platform_id if platform else words(" ".join([own_id, name, *logins])):
            shown = name or (row[0] if platform else "" if own_id else max(logins))
            keys = _keys(name, own_id, *logins)
            entries.append(Entry(number, own_id, shown, platform_id if platform else "", keys))
    if not entries:
        raise ValueError(f"{path} lists no students.")
    for own_id, count in Counter(entry.id for entry in entries if entry.id).items():
        if count > 1:
            rows = " and ".join(str(entry.row) for entry in entries if entry.id == own_id)
            raise ValueError(f"Rows {rows} of {path} have the same ID, {own_id}. Keep one.")
    return Roster(path, sheet, platform, "" if ids is None else sheet.header[ids], entries)
