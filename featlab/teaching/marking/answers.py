"""A student's cells, and where among them each of the issued checks belongs.

Cells get deleted, edited, copied and stripped of metadata, so nothing in a student's notebook is
relied on: all of their code runs in their order, and the checks come from the issued notebook.
"""

import json
import re
from collections import Counter
from typing import Any, NamedTuple

from featlab.teaching.exercises import EXPLANATION_TAG, checked_exercise

MAX_BYTES = 100_000_000
_CHECKS_IMPORT = re.compile(r"^(?:from|import) .* as exercise$", re.M)


class Cell(NamedTuple):
    cell_type: str
    source: str
    ids: frozenset[str]
    is_answer: bool
    is_explanation: bool


class Step(NamedTuple):
    """Code to run, the exercise that it is part of, and who wrote it."""

    code: str
    exercise: str
    is_check: bool = False
    is_students: bool = False


def cells_of(notebook: Any) -> list[Cell]:
    """The cells that hold anything, from a notebook's JSON."""
    cells = []
    for cell in notebook["cells"]:
        metadata = cell.get("metadata") or {}
        grading = metadata.get("nbgrader") or {}
        ids = frozenset(filter(None, [cell.get("id"), grading.get("grade_id")]))
        source = "".join(cell.get("source") or "").replace("\r\n", "\n").strip("\n")
        explains = EXPLANATION_TAG in (metadata.get("tags") or ())
        if source.strip():
            cells.append(
                Cell(cell["cell_type"], source, ids, bool(grading.get("solution")), explains)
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
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError("It is not a whole notebook. Save it again from JupyterLab.") from None


def code_of(cells: list[Cell]) -> list[str]:
    return [cell.source for cell in cells if cell.cell_type == "code"]


def check_name(cell: Cell) -> str | None:
    return checked_exercise(cell)  # type: ignore[arg-type]


def checks_of(issued: list[Cell]) -> dict[str, Cell]:
    return {name: cell for cell in issued if (name := check_name(cell))}


def likeness(cells: list[Cell], issued: list[Cell]) -> int:
    """How much of an issued notebook can be recognised. Other lessons share a few words, no more."""
    typed = "\n".join(cell.source for cell in cells)
    imports = _CHECKS_IMPORT.findall("\n".join(code_of(issued)))
    prose = [cell.source for cell in issued if cell.cell_type == "markdown"]
    checks = [cell.source for cell in checks_of(issued).values()]
    return 3 * sum(line in typed for line in imports) + sum(s in typed for s in prose + checks)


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


def _check_points(name: str, checks: dict[str, Cell], own: list[tuple[Cell, str]]) -> set[int]:
    """After which cells to check: where the student did, and after any later try at the answer."""
    section = [i for i, (_, exercise) in enumerate(own) if exercise == name]
    checked = [i for i, (cell, _) in enumerate(own) if check_name(cell) == name]
    points = (checked or section)[-1:]
    reads = _reads(checks[name])
    # A name such as `letter` may serve two exercises; it counts only in its own section.
    unique = reads.difference(*(_reads(cell) for other, cell in checks.items() if other != name))
    tries = [
        i
        for i, (cell, exercise) in enumerate(own)
        if i > max(points, default=-1)
        and _defines(cell.source) & (reads if exercise == name else unique)
    ]
    return {*points, *tries[-1:]}


def plan(cells: list[Cell], issued: list[Cell]) -> list[Step]:
    """The student's code, with the issued checks and any missing set-up cells put in."""
    checks, exercises, typed = checks_of(issued), exercise_of_each(issued), set(code_of(cells))
    places = zip(cells, _places(cells, issued), strict=True)
    placed = [(cell, place) for cell, place in places if cell.cell_type == "code"]
    own = [(cell, exercises[place]) for cell, place in placed]
    points = {name: _check_points(name, checks, own) for name in checks}
    missing = [
        (place, cell.source)
        for place, cell in enumerate(issued)
        if cell.cell_type == "code"
        and not (cell.is_answer or check_name(cell) or cell.source in typed)
    ]
    # The student may have used the name `exercise` for something else.
    imports = _CHECKS_IMPORT.findall("\n".join(code_of(issued)))
    given = {cell.source for cell in issued if not cell.is_answer}
    steps: list[Step] = []
    for index, (cell, place) in enumerate(placed):
        while missing and (missing[0][0] <= place or not steps):
            steps.append(Step(missing.pop(0)[1], exercises[place]))
        if cell.source not in (check.source for check in checks.values()):
            steps.append(Step(cell.source, exercises[place], is_students=cell.source not in given))
        for name, check in checks.items():
            if index in points[name]:
                steps.append(Step("\n".join([*imports, check.source]), name, is_check=True))
    return steps
