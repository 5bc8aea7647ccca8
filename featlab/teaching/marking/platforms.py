"""Marks and feedback in the files that Moodle and Canvas import."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from nbformat import v4, writes

from featlab.tables.spreadsheet import write_csv
from featlab.teaching.marking.handins import Student
from featlab.teaching.marking.roster import Entry, Roster

_MOODLE_MAXIMUM = ("Maximum grade", "最高成績")
_MOODLE_MODIFIED = ("Last modified (grade)", "最後修改的(得分)", "最後修改（老師）")


class Target(NamedTuple):
    """The roster's column that takes the marks, those that go back with it, and full marks."""

    roster: Roster
    column: int
    kept: list[int]
    maximum: float


def _maximum(text: str, roster: Roster) -> float:
    # Both platforms write two decimals, after a point or a comma.
    found = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d{1,2}))?", text)
    if found and (maximum := float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}")):
        return maximum
    raise ValueError(
        f"{roster.path} gives {text!r} as the full marks. "
        f"Set the assignment's points in {roster.platform}, and download the file again."
    )


def find_target(roster: Roster, assignment: str | None) -> Target:
    sheet = roster.sheet
    if roster.platform == "Moodle":
        maximum, modified = sheet.column(*_MOODLE_MAXIMUM), sheet.column(*_MOODLE_MODIFIED)
        if maximum is None or modified is None:
            raise ValueError(
                f"{roster.path} lacks {_MOODLE_MAXIMUM[0]!r} or {_MOODLE_MODIFIED[0]!r}. Grade the "
                "assignment in points, not on a scale, and download the worksheet again."
            )
        # The grade comes just before its maximum. Comments stay out, so that none is overwritten.
        kept = sorted({0, 1, maximum - 1, maximum, modified})
        full_marks = sheet.rows[roster.entries[0].row][maximum]
        return Target(roster, maximum - 1, kept, _maximum(full_marks, roster))
    headings = (re.fullmatch(r"(.*) \(\d+\)", heading) for heading in sheet.header)
    titles = {index: found for index, found in enumerate(headings) if found}
    chosen = [index for index, found in titles.items() if assignment in (found[0], found[1])]
    if len(chosen) != 1:
        raise ValueError(
            "Say which Canvas assignment takes the marks, with --assignment and one of: "
            + ", ".join(f'"{found[0]}"' for found in titles.values())
        )
    points = next(
        (row[chosen[0]] for row in sheet.rows.values() if "Points Possible" in row[0]), ""
    )
    kept = [*range(sheet.header.index("Section") + 1), chosen[0]]
    return Target(roster, chosen[0], kept, _maximum(points, roster))


def _rows(target: Target, shares: Mapping[Entry, float]) -> Iterator[list[str]]:
    """Only students with a mark: to Canvas, an empty cell means that a mark is to be erased."""
    sheet = target.roster.sheet
    yield [sheet.header[index] for index in target.kept]
    for entry, share in shares.items():
        row = list(sheet.rows[entry.row])
        row[target.column] = f"{share * target.maximum:.2f}"
        # Moodle's "-" for no date would gain an apostrophe, as a formula does.
        yield ["" if row[index] == "-" else row[index] for index in target.kept]


def _zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _feedback_file(student: Student, page: bytes, platform: str) -> dict[str, bytes]:
    assert student.entry
    if platform == "Moodle":
        # Moodle divides the name at its underscores, and reads the second part.
        name = re.sub(r"[\W_]+", " ", student.entry.name).strip() or "student"
        return {f"{name}_{student.entry.platform_id}_assignsubmission_file_feedback.html": page}
    # Canvas takes a file only under the numbers of an upload, and shows it under that upload's name.
    for upload in student.uploads:
        if upload.lower().endswith(".zip"):
            return {upload: _zipped({"feedback.html": page})}
        body = page.decode().partition("</style>")[2].removesuffix("</html>")
        cell = v4.new_code_cell(outputs=[v4.new_output("display_data", {"text/html": body})])
        return {upload: writes(v4.new_notebook(cells=[cell])).encode()}
    return {}


def write_for_platform(
    folder: Path, target: Target, marked: list[tuple[Student, float, bytes]]
) -> None:
    """`marked` holds each student's share of the full marks, and their feedback page."""
    platform = target.roster.platform
    shares = {student.entry: share for student, share, _ in marked if student.entry}
    write_csv(folder / f"{platform.lower()}-grades.csv", _rows(target, shares))
    files = {n: c for s, _, page in marked for n, c in _feedback_file(s, page, platform).items()}
    if files:
        (folder / f"{platform.lower()}-feedback.zip").write_bytes(_zipped(files))
