"""A student's cells, and where among them each of the issued checks belongs.

Cells get deleted, edited, copied and stripped of metadata, so nothing in a student's notebook is
relied on: all of their code runs in their order, and the checks come from the issued notebook.
"""

import ast
import json
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import nbformat

from featlab.teaching.exercises import EXPLANATION_TAG, checked_exercise
from featlab.teaching.notebook_files import fingerprint

MAX_BYTES = 100_000_000
_ENOUGH_LIKENESS = 3
_CHECKS_IMPORT = re.compile(r"^(?:from|import) .* as exercise$", re.M)


class Cell(NamedTuple):
    cell_type: str
    source: str
    ids: frozenset[str]
    is_answer: bool
    is_explanation: bool
    only_draws: bool = False
    # Its stored output says so, which earns nothing.
    was_correct: bool = False
    # It belongs to another lesson in the same notebook.
    is_foreign: bool = False


# Each lesson's exercises as they were handed out.
type Issued = Mapping[str, list[Cell]]


class Step(NamedTuple):
    """Code to run, the exercise that it is part of, and who wrote it."""

    code: str
    exercise: str
    is_check: bool = False
    is_students: bool = False
    # A check that is worth running only if the exercise has not passed, or hung, by then.
    is_last_chance: bool = False


def cells_of(notebook: Any) -> list[Cell]:
    """The cells that hold anything, from a notebook's JSON."""
    cells = []
    for cell in notebook["cells"]:
        metadata = cell.get("metadata") or {}
        grading = metadata.get("nbgrader") or {}
        ids = frozenset(filter(None, [cell.get("id"), grading.get("grade_id")]))
        source = "".join(cell.get("source") or "").replace("\r\n", "\n").strip("\n")
        tags, shown = metadata.get("tags") or (), cell.get("outputs") or ()
        verdicts = [output.get("metadata", {}).get("featlab", {}) for output in shown]
        if source.strip():
            cells.append(
                Cell(
                    cell["cell_type"],
                    source,
                    ids,
                    is_answer=bool(grading.get("solution")),
                    is_explanation=EXPLANATION_TAG in tags,
                    only_draws="explorer" in tags,
                    was_correct=any(verdict.get("status") == "correct" for verdict in verdicts),
                )
            )
    return cells


def parse_cells(content: bytes) -> list[Cell]:
    """More forgiving than nbformat: only the cells have to make sense."""
    if len(content) > MAX_BYTES:
        raise ValueError(
            f"It is over {MAX_BYTES // 10**6} MB. Clear its outputs and save it again."
        )
    try:
        return cells_of(json.loads(content))
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise ValueError("It is not a whole notebook. Save it again from JupyterLab.") from None


def is_untouched(content: bytes) -> bool:
    """Whether a notebook is as it was issued, in whichever edition."""
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        notebook = nbformat.v4.to_notebook(json.loads(content))
        return bool(notebook.metadata.featlab.issued == fingerprint(notebook))
    return False


def code_of(cells: list[Cell]) -> list[str]:
    return [cell.source for cell in cells if cell.cell_type == "code"]


def check_name(cell: Cell) -> str | None:
    return checked_exercise(cell)  # type: ignore[arg-type]


def checks_of(issued: list[Cell]) -> dict[str, Cell]:
    return {name: cell for cell in issued if (name := check_name(cell))}


def _likeness(cells: list[Cell], issued: list[Cell]) -> int:
    """How much of an issued notebook can be recognised. Other lessons share a few words, no more."""
    typed = "\n".join(cell.source for cell in cells)
    imports = _CHECKS_IMPORT.findall("\n".join(code_of(issued)))
    prose = [cell.source for cell in issued if cell.cell_type == "markdown"]
    checks = [cell.source for cell in checks_of(issued).values()]
    return 3 * sum(line in typed for line in imports) + sum(s in typed for s in prose + checks)


def _marks(cell: Cell) -> set[str]:
    return {cell.source, *cell.ids, *_CHECKS_IMPORT.findall(cell.source)}


def lessons_in(file: str, cells: list[Cell], issued: Issued) -> dict[str, list[Cell]]:
    """By what a notebook holds, since files get renamed and merged; failing that, by its name."""
    marks = {name: set().union(*map(_marks, original)) for name, original in issued.items()}
    uses = Counter(mark for found in marks.values() for mark in found)
    index = {mark: name for name, found in marks.items() for mark in found if uses[mark] == 1}
    owners = [{index[mark] for mark in _marks(cell) if mark in index} for cell in cells]
    counts = Counter(name for names in owners for name in names)
    present = {name for name, count in counts.items() if count >= _ENOUGH_LIKENESS}
    if len(present) > 1:
        parts: dict[str, list[Cell]] = {name: [] for name in sorted(present)}
        current = present
        for cell, names in zip(cells, owners, strict=True):
            current = names & present or current
            for name, part in parts.items():
                part.append(cell._replace(is_foreign=name not in current))
        return parts
    score, lesson = max((_likeness(cells, original), name) for name, original in issued.items())
    if score >= _ENOUGH_LIKENESS:
        return {lesson: cells}
    is_lesson = any("featlab.classroom.explorers" in code for code in code_of(cells))
    return {} if is_lesson else {name: cells for name in issued if name in file}


def exercise_of_each(issued: list[Cell]) -> list[str]:
    """For each issued cell, the name of the next check; after the last, ""."""
    names = [""]
    for cell in reversed(issued):
        names.append(check_name(cell) or names[-1])
    return names[:0:-1]


def _places(cells: list[Cell], issued: list[Cell]) -> list[int]:
    """Each cell's index in the issued notebook. A cell of the student's own takes the one before."""

    def clues(cell: Cell) -> list[str]:
        # Text before ids: a cell that is copied and then rewritten keeps its metadata.
        return [cell.source, *filter(None, [check_name(cell)]), *sorted(cell.ids)]

    uses = Counter(clue for cell in issued for clue in set(clues(cell)))
    index = {c: i for i, cell in enumerate(issued) for c in clues(cell) if uses[c] == 1}
    places = [0]
    for cell in cells:
        places.append(next((index[c] for c in clues(cell) if c in index), places[-1]))
    return places[1:]


def _reads(check: Cell) -> set[str]:
    return set(re.findall(r"\b[^\W\d]\w*", check.source.partition(".check(")[2]))


def _defines(code: str) -> set[str]:
    targets = re.findall(r"^(?:(?:def|class) +(\w+)|([\w, ()]+)=(?!=))", code, re.M)
    return {name for pair in targets for name in re.findall(r"\w+", " ".join(pair))}


def _check_points(name: str, check: Cell, own: list[tuple[Cell, str]]) -> set[int]:
    """After which cells to check: where the student did, and after a later try in that section."""
    section = [i for i, (_, exercise) in enumerate(own) if exercise == name]
    checked = [i for i, (c, exercise) in enumerate(own) if exercise and check_name(c) == name]
    points = (checked or section)[-1:]
    tries = [i for i in section if i > max(points) and _defines(own[i][0].source) & _reads(check)]
    return {*points, *tries[-1:]}


def _check_calls(code: str) -> dict[str, str]:
    """The last `exercise.NAME.check(...)` of each exercise, among a cell's outermost statements."""
    with suppress(SyntaxError, ValueError, RecursionError):
        calls = [ast.unparse(node) for node in ast.parse(code).body if isinstance(node, ast.Expr)]
        return {m[1]: m[0] for c in calls if (m := re.match(r"exercise\.(\w+)\.check\(.*", c))}
    return {}


def plan(cells: list[Cell], issued: list[Cell]) -> list[Step]:
    """The student's code, with the issued checks and any missing set-up cells put in."""
    checks, exercises, typed = checks_of(issued), exercise_of_each(issued), set(code_of(cells))
    drawing = {cell.source for cell in issued if cell.only_draws}
    ours = iter(_places([cell for cell in cells if not cell.is_foreign], issued))
    places = [(cell, -1 if cell.is_foreign else next(ours)) for cell in cells]
    placed = [
        (c, place) for c, place in places if c.cell_type == "code" and c.source not in drawing
    ]
    own = [(cell, "" if cell.is_foreign else exercises[place]) for cell, place in placed]
    points = {name: _check_points(name, check, own) for name, check in checks.items()}
    missing = [
        (place, cell.source)
        for place, cell in enumerate(issued)
        if cell.cell_type == "code"
        and not (cell.is_answer or cell.only_draws or check_name(cell) or cell.source in typed)
    ]
    # The student may have used the name `exercise` for something else.
    imports = _CHECKS_IMPORT.findall("\n".join(code_of(issued)))

    def checking(name: str, code: str, last_chance: bool = False) -> Step:
        return Step("\n".join([*imports, code]), name, is_check=True, is_last_chance=last_chance)

    given = {cell.source for cell in issued if not cell.is_answer}
    steps: list[Step] = []
    for index, ((cell, place), (_, exercise)) in enumerate(zip(placed, own, strict=True)):
        while missing and (missing[0][0] <= place or not steps):
            steps.append(Step(missing.pop(0)[1], exercise))
        is_edited = cell.source not in (check.source for check in checks.values())
        if is_edited:
            steps.append(Step(cell.source, exercise, is_students=cell.source not in given))
        steps += [checking(name, c.source) for name, c in checks.items() if index in points[name]]
        if is_edited and not cell.is_foreign:
            # The student may have given the answer another name.
            calls = _check_calls(cell.source).items()
            steps += [checking(name, call, True) for name, call in calls if name in checks]
    for name, check in checks.items():
        # An answer may come, or be imported, anywhere. But a name such as `letter` may serve two.
        if _reads(check).difference(*(_reads(c) for other, c in checks.items() if other != name)):
            steps.append(checking(name, check.source, True))
    return steps
