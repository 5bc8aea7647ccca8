"""Marks a class's hand-ins into a table and a feedback page for each student."""

import json
import re
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path, PurePosixPath
from threading import Event
from typing import NamedTuple

from tqdm import tqdm

from featlab.teaching.marking import notes
from featlab.teaching.marking.answers import Cell, Issued, cells_of, checks_of, code_of, plan
from featlab.teaching.marking.attempt import (
    Conditions,
    Result,
    Results,
    attempt,
    best_of,
    run_steps,
)
from featlab.teaching.marking.files import Files, Listing, is_notebook, mentions, surroundings
from featlab.teaching.marking.handins import Student, find_students
from featlab.teaching.marking.hidden import with_hidden_tests
from featlab.teaching.marking.kernel import side_by_side
from featlab.teaching.marking.output import require_closed, save
from featlab.teaching.marking.platforms import find_target
from featlab.teaching.marking.roster import Roster
from featlab.teaching.notebook_files import MANIFEST, read_notebook
from featlab.teaching.versions import issue_exercises


class Report(NamedTuple):
    students: list[Student]
    remarks: list[str]


class _Examination(NamedTuple):
    """What the teacher sets: the lessons to mark, and how each is to be run."""

    course: Path
    issued: Issued
    materials: Files
    hidden: dict[str, Path]
    own_numbers: bool
    seconds: float

    def conditions(self, lesson: str, files: Files, seed: str, cancelled: Event) -> Conditions:
        """The student's files go over the teacher's, and the teacher's own checks over both."""
        code = "\n".join(code_of(self.issued[lesson]))
        taught, _ = surroundings(
            PurePosixPath("exercises", f"{lesson}.ipynb"), code, self.materials
        )
        checks = {
            PurePosixPath("exercises", module.name): module
            for module in self.course.glob("solutions/*.py")
            if f"import {module.stem} as exercise" in code
        }
        return Conditions(taught | files | checks, seed, self.seconds, cancelled)


def _lessons(students: list[Student], issued: Issued, wanted: Sequence[str]) -> list[str]:
    """Those asked for by name or number; or else those that anyone has worked in."""
    if not wanted:
        handins = [handin for student in students for handin in student.handins]
        worked = [handin for handin in handins if not handin.is_blank]
        return sorted({handin.lesson for handin in worked or handins})
    names = {key: name for name in issued for key in (name, name.partition("_")[0])}
    if unknown := [word for word in wanted if word.zfill(2) not in names]:
        raise ValueError(f"There is no lesson {unknown[0]}. Choose from {', '.join(issued)}.")
    return sorted({names[word.zfill(2)] for word in wanted})


def _has_own_numbers(course: Path) -> bool:
    file = course / MANIFEST.with_name("class.json")
    try:
        return file.exists() and bool(json.loads(file.read_bytes()).get("own_numbers"))
    except ValueError, AttributeError:
        raise ValueError(f"{file} is damaged. Run featlab student-copy again.") from None


def _require_ids(students: list[Student], roster: Roster | None) -> None:
    reason = "This class has its own numbers, so marking needs each student's ID."
    if roster is None:
        raise ValueError(f"{reason} Name the class list with --roster.")
    if lacking := [s.name for s in students if s.handins and not (s.entry and s.entry.id)]:
        raise ValueError(
            f"{reason} {roster.path} has none for {notes.listed(lacking)}. "
            "Fill it in, or name the column that students typed with --id-column."
        )


def _materials(course: Path, issued: Issued) -> Files:
    """What lies beside the exercises, or where they read it as `../NAME`."""
    code = "\n".join(source for cells in issued.values() for source in code_of(cells))
    listing = Listing()
    for name in {"exercises", *re.findall(r"""\.\./(\w[^/"'\n]*)""", code)}:
        listing.add(course / name, PurePosixPath(name))
    return {place: file for place, file in listing.files.items() if not is_notebook(place)}


def _hidden_tests(course: Path, every: Issued) -> dict[str, Path]:
    modules = {module.stem: module.resolve() for module in course.glob("hidden/*.py")}
    if unknown := [name for name in modules if name not in every]:
        raise ValueError(
            f"{modules[unknown[0]]} is for no lesson. Name it as the notebook is, "
            f"like hidden/{next(iter(every))}.py."
        )
    return modules


def _try_hidden_tests(exam: _Examination, lesson: str, solution: list[Cell]) -> None:
    """A slip in the teacher's tests would cost the whole class its marks."""
    steps, module = plan(solution, exam.issued[lesson]), exam.hidden[lesson]
    checks = [step for step in steps if step.is_check and not step.is_last_chance]
    conditions = exam.conditions(lesson, {}, "", Event())
    with closing(run_steps(with_hidden_tests(steps, checks, module), conditions)) as outcomes:
        for step, outcome in outcomes:
            if step.is_check and outcome.status != "correct":
                raise ValueError(
                    f"Nothing was marked: {module} does not pass your own solution "
                    f"({step.exercise}). {outcome.error or outcome.verdict}"
                )


def _mark_student(student: Student, exam: _Examination, cancelled: Event) -> dict[str, Results]:
    """The results of each lesson that was handed in. What went wrong is added to the notes."""
    if not (student.files or student.notes):
        student.notes.append("Nothing was handed in.")
        return {}
    seed = student.entry.id if student.entry and exam.own_numbers else ""
    work, used = {}, set()
    for lesson, original in exam.issued.items():
        handins = [handin for handin in student.handins if handin.lesson == lesson]
        # The same notebook may have come twice, as in a folder and its zip file.
        worked = list({tuple(code_of(h.cells)): h for h in handins if not h.is_blank}.values())
        attempts = []
        try:
            for handin in worked:
                files, code = surroundings(
                    handin.place, "\n".join(code_of(handin.cells)), student.files
                )
                used |= {place for place in student.files if mentions(code, place.name)}
                conditions = exam.conditions(lesson, files, seed, cancelled)
                attempts.append(
                    attempt(handin.cells, original, conditions, exam.hidden.get(lesson))
                )
        except Exception as error:
            # Whatever one hand-in does to its kernel, the rest of the class is still marked.
            student.notes.append(f"{lesson} could not be run, so mark it again: {error!r}")
            student.is_settled = False
            continue
        if attempts:
            work[lesson] = best_of(attempts)
            remarks = notes.on_lesson(worked, work[lesson], original, seed)
            student.notes += [f"{lesson}: {r}{'' if r.endswith('?') else '.'}" for r in remarks]
        elif handins:
            work[lesson] = {name: Result() for name in checks_of(original)}
            student.notes.append(f"{lesson}: the notebook is as it was handed out.")
        else:
            student.notes.append(f"{lesson}: no notebook to mark.")
    student.notes += [*notes.on_id(student, seed), *notes.on_unmarked(student, exam.issued, used)]
    return work


def mark(
    handins: Path,
    course: Path,
    output: Path,
    *,
    lessons: Sequence[str] = (),
    roster: Roster | None = None,
    assignment: str | None = None,
    seconds: int = 30,
    jobs: int | None = None,
) -> Report:
    """Write marks.csv, feedback/ and any files for the roster's platform into `output`."""
    if output.resolve().is_relative_to(handins.resolve()):
        raise ValueError(f"{output} is among the hand-ins. Name another place with --output.")
    require_closed(output)
    if assignment and not (roster and roster.platform == "Canvas"):
        raise ValueError("--assignment needs Canvas's gradebook export as the --roster.")
    target = find_target(roster, assignment) if roster and roster.platform else None
    every = {name: cells_of(notebook) for name, notebook in issue_exercises(course).items()}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as store:
        students, nobodys = find_students(handins, every, Path(store), roster)
        issued = {lesson: every[lesson] for lesson in _lessons(students, every, lessons)}
        if not any(handin.lesson in issued for student in students for handin in student.handins):
            problems = [note for student in students for note in student.notes]
            raise ValueError(
                " ".join([f"{handins} has no exercise notebook to mark.", *problems[:3]])
            )
        if target and len(issued) > 1 and not lessons:
            # One student who works ahead would lower everyone's share of the full marks.
            raise ValueError(
                f"There is work on {', '.join(issued)}. Say which of them count, with --lesson."
            )
        if own_numbers := _has_own_numbers(course):
            _require_ids(students, roster)
        materials = _materials(course, issued)
        hidden = _hidden_tests(course, every)
        exam = _Examination(course, issued, materials, hidden, own_numbers, seconds)
        solutions = {
            n: cells_of(read_notebook(course / "solutions" / f"{n}.ipynb")) for n in issued
        }
        for lesson in issued.keys() & hidden:
            _try_hidden_tests(exam, lesson, solutions[lesson])
        output.mkdir(parents=True, exist_ok=True)

        def one(student: Student, cancelled: Event) -> tuple[str, dict[str, Results]]:
            return student.name, _mark_student(student, exam, cancelled)

        with closing(side_by_side(one, students, jobs)) as work:
            marked = dict(tqdm(work, "Marking", len(students), unit="student"))
    notes.add_likenesses(students, issued, solutions)
    remarks = [f"Lessons marked: {', '.join(issued)}."]
    if own_numbers and roster:
        remarks.append(f"Each student's numbers came from the column {roster.id_heading!r}.")
    if nobodys:
        remarks.append(f"Nobody's, and not marked: {notes.listed(nobodys, 20)}.")
    if target and (left_out := [s.name for s in students if not (marked[s.name] and s.is_settled)]):
        remarks.append(f"No grade goes to {target.roster.platform} for: {', '.join(left_out)}.")
    return Report(students, remarks + save(output, students, issued, marked, target))
