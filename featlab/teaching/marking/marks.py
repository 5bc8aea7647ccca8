"""Marks a class's hand-ins into a table, a gradebook and a feedback page for each student."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from threading import Event

from tqdm import tqdm

from featlab.tables.spreadsheet import write_csv
from featlab.teaching.marking.answers import Cell, cells_of, checks_of, code_of
from featlab.teaching.marking.attempt import Result, attempt
from featlab.teaching.marking.feedback import feedback_page, page_names
from featlab.teaching.marking.gradebook import Work, record
from featlab.teaching.marking.handins import HandIn, Student, find_students
from featlab.teaching.marking.kernel import side_by_side
from featlab.teaching.notebook_files import replace_file
from featlab.teaching.versions import copy_exercise_materials, issue_exercises

Issued = Mapping[str, list[Cell]]
Results = dict[str, Result]


def _is_blank(handin: HandIn, issued: Issued) -> bool:
    return code_of(handin.cells) == code_of(issued[handin.lesson])


def _lessons(students: list[Student], issued: Issued, wanted: Sequence[str]) -> list[str]:
    """Those asked for by name or number; or else those that anyone has worked in."""
    if not wanted:
        handins = [handin for student in students for handin in student.handins]
        worked = [handin for handin in handins if not _is_blank(handin, issued)]
        return sorted({handin.lesson for handin in worked or handins})
    names = {key: name for name in issued for key in (name, name.partition("_")[0])}
    if unknown := [word for word in wanted if word.zfill(2) not in names]:
        raise ValueError(f"There is no lesson {unknown[0]}. Choose from {', '.join(issued)}.")
    return sorted({names[word.zfill(2)] for word in wanted})


def _remarks(handin: HandIn, results: Results, issued: list[Cell]) -> Iterator[str]:
    """What a teacher may want to look at."""
    typed, checks = code_of(handin.cells), checks_of(issued)
    if changed := [name for name, check in checks.items() if check.source not in typed]:
        yield f"checks that were changed or missing were put back ({', '.join(changed)})"
    if stopped := [name for name, result in results.items() if result.stopped]:
        yield f"code hung or crashed ({', '.join(stopped)})"
    if any(cell.is_explanation or "### BEGIN SOLUTION" in cell.source for cell in handin.cells):
        yield "it holds cells of the solution notebook"
    if any(re.search(r"\bexercise\.\w+\.solution\b", code) for code in typed):
        yield "it reads a solution from the checks"


def _mark_student(
    student: Student, issued: Issued, materials: Path, seconds: int, cancelled: Event
) -> Work:
    """The best attempt at each lesson. What went wrong is added to the student's notes."""
    work = {}
    for lesson, original in issued.items():
        handins = [handin for handin in student.handins if handin.lesson == lesson]
        if handins:
            work[lesson] = {name: Result() for name in checks_of(original)}
        else:
            student.notes.append(f"{lesson}: no notebook to mark.")
        tried = []
        for handin in (handin for handin in handins if not _is_blank(handin, issued)):
            try:
                tried.append(
                    (handin, attempt(handin.cells, original, materials, seconds, cancelled))
                )
            except Exception as error:
                # Whatever one hand-in does to its kernel, the rest of the class is still marked.
                student.notes.append(f"{handin.file} could not be run, so mark it again: {error!r}")
                work.pop(lesson, None)
        if tried:
            best, work[lesson] = max(tried, key=lambda t: sum(r.credit for r in t[1].values()))
            remarks = list(_remarks(best, work[lesson], original))
            if len(tried) > 1:
                remarks.append(f"the best of {len(tried)} notebooks counts ({best.file})")
            student.notes += [f"{lesson}: {remark}." for remark in remarks]
    return work


def _table(
    students: list[Student], issued: Issued, scores: Mapping[tuple[str, str], Mapping[str, float]]
) -> Iterator[list[object]]:
    columns = [(lesson, name) for lesson, cells in issued.items() for name in checks_of(cells)]
    yield ["student", "total", "out of", *issued, *map(".".join, columns), "notes"]
    for student in students:
        own = {lesson: scores.get((student.name, lesson), {}) for lesson in issued}
        totals = [round(sum(points.values()), 2) if points else None for points in own.values()]
        each = [own[lesson].get(name) for lesson, name in columns]
        total = round(sum(filter(None, totals)), 2)
        yield [student.name, total, len(columns), *totals, *each, " ".join(student.notes)]


def _require_closed(table: Path) -> None:
    """Windows cannot move a file that a spreadsheet has open."""
    try:
        if table.exists():
            table.open("r+b").close()
    except PermissionError:
        raise ValueError(
            f"{table} is read-only, or open in another program. Close it, or use --output."
        ) from None


def _publish(draft: Path, output: Path) -> None:
    """Move the new results in, and any earlier ones aside: the teacher may have edited them."""
    _require_closed(output / "marks.csv")
    earlier = next(p for n in count(1) if not (p := output / "earlier" / str(n)).exists())
    for old in (output / entry.name for entry in draft.iterdir()):
        if old.exists():
            earlier.mkdir(parents=True, exist_ok=True)
            old.rename(earlier / old.name)
    shutil.copytree(draft, output, dirs_exist_ok=True)


def mark(
    handins: Path,
    course: Path,
    output: Path,
    *,
    lessons: Sequence[str] = (),
    seconds: int = 30,
    jobs: int | None = None,
) -> list[Student]:
    """Write marks.csv, gradebook.db and feedback/ into `output`. Returns the students and notes."""
    if output.resolve().is_relative_to(handins.resolve()):
        raise ValueError(f"{output} is among the hand-ins. Name another place with --output.")
    _require_closed(output / "marks.csv")
    every = {name: cells_of(notebook) for name, notebook in issue_exercises(course).items()}
    students = find_students(handins, every)
    issued = {lesson: every[lesson] for lesson in _lessons(students, every, lessons)}
    if not any(handin.lesson in issued for student in students for handin in student.handins):
        notes = [note for student in students for note in student.notes]
        raise ValueError(" ".join([f"{handins} has no exercise notebook to mark.", *notes[:3]]))
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        materials, draft = Path(scratch, "materials"), Path(scratch, "marks")
        copy_exercise_materials(course, materials)

        def one(student: Student, cancelled: Event) -> tuple[str, Work]:
            return student.name, _mark_student(student, issued, materials, seconds, cancelled)

        with closing(side_by_side(one, students, jobs)) as work:
            marked = dict(tqdm(work, "Marking", len(students), unit="student"))
        pages = page_names(marked)
        draft.mkdir()
        scores = record(draft / "gradebook.db", marked)
        write_csv(draft / "marks.csv", _table(students, issued, scores))
        for student in students:
            page = feedback_page(student.name, student.notes, marked[student.name], scores, issued)
            replace_file(draft / "feedback" / pages[student.name], page)
        _publish(draft, output)
    return students
