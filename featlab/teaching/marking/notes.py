"""What a student or their teacher may want to look at. No note changes a mark."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from featlab.classroom.student import ID_FILE, MissingId, normalize_id, read_id
from featlab.teaching.marking.answers import Cell, Issued, check_name, checks_of, code_of
from featlab.teaching.marking.attempt import Results
from featlab.teaching.marking.handins import HandIn, Student
from featlab.teaching.marking.similarity import ALL, PUBLISHED, alike


def listed(names: list[str], most: int = 5) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def on_lesson(
    handins: list[HandIn], results: Results, issued: list[Cell], seed: str
) -> Iterator[str]:
    cells = [cell for handin in handins for cell in handin.cells if not cell.is_foreign]
    typed, checks = code_of(cells), checks_of(issued)
    if changed := [name for name, check in checks.items() if check.source not in typed]:
        yield f"checks that were changed or missing were put back ({', '.join(changed)})"
    if stopped := [name for name, result in results.items() if result.stopped]:
        yield f"code hung or crashed ({', '.join(stopped)})"
    passed = {check_name(cell) for cell in cells if cell.was_correct}
    if lost := [name for name, result in results.items() if name in passed and result.credit < 1]:
        hint = f". Was it worked with the numbers of another ID than {seed}?" if seed else ""
        yield f"saved as correct, but not correct when marked ({', '.join(lost)}){hint}"
    if any(cell.is_explanation or "### BEGIN SOLUTION" in cell.source for cell in cells):
        yield "it holds cells of the solution notebook"
    if any(re.search(r"\bexercise\.\w+\.solution\b", code) for code in typed):
        yield "it reads a solution from the checks"
    if len(handins) > 1:
        names = listed([str(handin.place) for handin in handins])
        yield f"each exercise counts at its best in {len(handins)} notebooks ({names})"


def on_id(student: Student, seed: str) -> Iterator[str]:
    """The student worked with the numbers of the ID that they typed."""
    for file in (file for place, file in student.files.items() if place.name == ID_FILE):
        try:
            typed = read_id(file)
        except MissingId:
            typed = ""
        if typed != normalize_id(seed):
            yield (
                f"{ID_FILE} holds {repr(typed[:40]) if typed else 'no ID'}, but paper exercises were "
                f"marked with the {f'numbers of {seed}' if seed else 'standard numbers'}."
            )


def on_unmarked(student: Student, lessons: Issued, used: set[PurePosixPath]) -> Iterator[str]:
    """`used` holds the files that a notebook named."""
    if others := {h.lesson for h in student.handins if not h.is_blank} - lessons.keys():
        yield f"Not marked this time: {', '.join(sorted(others))}."
    known = used | {handin.place for handin in student.handins}
    courses = {h.place.parent.parent for h in student.handins if h.place.parent.name == "exercises"}
    left = [
        str(place)
        for place in student.files
        # Of a whole course folder, the lessons, pictures and so on are no hand-in.
        if place not in known
        and place.name != ID_FILE
        and not any(course / "notebooks" in place.parents for course in courses)
        and (courses.isdisjoint(place.parents) or place.suffix in (".py", ".ipynb", ".pdf"))
    ]
    if left:
        yield f"Not marked, being no exercise notebook: {listed(left)}."


def add_likenesses(
    students: list[Student], issued: Issued, solutions: Mapping[str, list[Cell]]
) -> None:
    """These notes name other students, so they are for the teacher alone."""
    by_name = {student.name: student for student in students}
    for lesson, original in issued.items():
        answers = {
            student.name: [
                code
                for handin in student.handins
                if handin.lesson == lesson
                for code in code_of([cell for cell in handin.cells if not cell.is_foreign])
            ]
            for student in students
        }
        same: dict[tuple[str, str], list[str]] = {}
        for group in alike(answers | {PUBLISHED: code_of(solutions[lesson])}, original):
            for author in group.keys() - {PUBLISHED}:
                others = [PUBLISHED] if PUBLISHED in group else [a for a in group if a != author]
                same.setdefault((author, listed(others)), []).append(group[author])
        for (author, whose), names in same.items():
            names = [ALL] if ALL in names else names
            by_name[author].private_notes.append(
                f"{lesson}: the same code as {whose}, comments and names aside ({', '.join(names)})."
            )
