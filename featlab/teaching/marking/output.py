"""Writes the results of a run, and puts all of them in the output folder or none."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from featlab.tables.spreadsheet import write_csv
from featlab.teaching.marking.answers import Issued, checks_of
from featlab.teaching.marking.attempt import Results
from featlab.teaching.marking.feedback import feedback_page, page_names
from featlab.teaching.marking.handins import Student
from featlab.teaching.marking.platforms import Target, write_for_platform

# By student, then by lesson.
type Marked = Mapping[str, Mapping[str, Results]]
_OURS = [
    "marks.csv",
    "feedback",
    "gradebook.db",
    *(f"{p}-{kind}" for p in ("moodle", "canvas") for kind in ("grades.csv", "feedback.zip")),
]


def _sum(*lessons: Results) -> float:
    return round(sum((r.credit for results in lessons for r in results.values()), 0.0), 2)


def _table(students: list[Student], issued: Issued, marked: Marked) -> Iterator[list[object]]:
    columns = [(lesson, name) for lesson, cells in issued.items() for name in checks_of(cells)]
    named = any(student.entry for student in students)
    yield [
        "student",
        *["name"] * named,
        "total",
        "out of",
        *issued,
        *map(".".join, columns),
        "notes",
    ]
    for student in students:
        work = marked[student.name]
        yield [
            student.name,
            *([student.entry.name] if student.entry else []),
            _sum(*work.values()),
            len(columns),
            *(_sum(work[lesson]) if lesson in work else None for lesson in issued),
            *(work[lesson][name].credit if lesson in work else None for lesson, name in columns),
            " ".join(student.notes + student.private_notes),
        ]


def _write(
    draft: Path, students: list[Student], issued: Issued, marked: Marked, target: Target | None
) -> None:
    write_csv(draft / "marks.csv", _table(students, issued, marked))
    (draft / "feedback").mkdir()
    names, full_marks = page_names(marked), sum(len(checks_of(c)) for c in issued.values())
    returned = []
    for student in students:
        work = marked[student.name]
        page = feedback_page(student, work, issued)
        (draft / "feedback" / names[student.name]).write_bytes(page)
        if work and student.is_settled:
            returned.append((student, _sum(*work.values()) / full_marks, page))
    if target:
        write_for_platform(draft, target, returned)


def require_closed(output: Path) -> None:
    """Windows cannot move a file that a spreadsheet has open."""
    for file in (output / name for name in _OURS):
        try:
            if file.is_file():
                file.open("r+b").close()
        except PermissionError:
            raise ValueError(
                f"{file} is read-only, or open in another program. Close it, or use --output."
            ) from None


def _publish(draft: Path, output: Path) -> None:
    """Move the new results in, and any earlier ones aside: the teacher may have edited them."""
    earlier = next(p for n in count(1) if not (p := output / "earlier" / str(n)).exists())
    with tempfile.TemporaryDirectory(prefix=".", dir=output) as nearby:
        # Copied first, since only copying can fill the disk.
        new = Path(shutil.copytree(draft, Path(nearby, "new")))
        moves = [(output / name, earlier / name) for name in _OURS if (output / name).exists()]
        moves += [(entry, output / entry.name) for entry in new.iterdir()]
        for done, (source, destination) in enumerate(moves):
            try:
                destination.parent.mkdir(parents=True, exist_ok=True)
                source.rename(destination)
            except BaseException:
                for back, moved in reversed(moves[:done]):
                    moved.rename(back)
                raise


def save(
    output: Path, students: list[Student], issued: Issued, marked: Marked, target: Target | None
) -> list[str]:
    """Returns remarks for the teacher. If the results cannot be saved, the error holds them."""
    draft, remarks = None, []
    try:
        draft = Path(tempfile.mkdtemp(prefix="featlab-marks-"))
        _write(draft, students, issued, marked, target)
    except OSError as error:
        if draft:
            shutil.rmtree(draft, ignore_errors=True)
        totals = "".join(f"\n{name}\t{_sum(*work.values()):g}" for name, work in marked.items())
        raise OSError(f"The results could not be saved: {error}\nThe totals are:{totals}") from None
    if find_spec("nbgrader"):
        try:
            from featlab.teaching.marking.gradebook import write_gradebook

            write_gradebook(draft / "gradebook.db", marked)
        except Exception as error:
            # It is only an export, and must not cost the marks.
            remarks.append(f"gradebook.db could not be written: {error}")
            (draft / "gradebook.db").unlink(missing_ok=True)
    try:
        _publish(draft, output)
    except OSError as error:
        raise OSError(
            f"{output} is as it was, because it could not be written: {error}\n"
            f"The new results are in {draft}"
        ) from None
    shutil.rmtree(draft, ignore_errors=True)
    return remarks
