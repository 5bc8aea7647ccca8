"""Runs one notebook's answers against the issued checks, in a scratch folder."""

import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from featlab.teaching.marking.answers import Cell, checks_of, plan
from featlab.teaching.marking.kernel import START_SECONDS, Kernel, Outcome
from featlab.teaching.versions import copy_materials

# A whole notebook may take this many times the limit of one cell.
_CELLS_OF_TIME = 20


@dataclass
class Result:
    """One exercise: its check's verdict, and the student's code with the error of each cell."""

    status: str = "not attempted"
    credit: float = 0.0
    message: str = "Not attempted."
    work: list[tuple[str, str]] = field(default_factory=list)
    stopped: bool = False


def _credit(outcome: Outcome) -> float:
    """Only a verdict earns anything: a check that failed or never ran has shown none."""
    if outcome.error:
        return 0.0
    if outcome.status == "correct":
        return 1.0
    with suppress(ValueError):
        if outcome.status == "not yet" and 0 < float(outcome.value) < 1:
            return float(outcome.value)
    return 0.0


def _take(result: Result, check: Outcome) -> None:
    """Keep the better of two checks of one exercise."""
    if _credit(check) >= result.credit:
        result.status = "not yet" if check.error else check.status or "not yet"
        result.credit = _credit(check)
        result.message = check.error or check.verdict or "The check gave no verdict."


def attempt(
    cells: list[Cell], issued: list[Cell], materials: Path, seconds: float, cancelled: Event
) -> dict[str, Result]:
    """Each exercise's result. `materials` is the folder of any files that the exercises read."""
    results = {name: Result() for name in checks_of(issued)}
    deadline = time.monotonic() + START_SECONDS + _CELLS_OF_TIME * seconds
    with (
        tempfile.TemporaryDirectory(prefix="featlab-", ignore_cleanup_errors=True) as scratch,
        closing(Kernel(Path(scratch, "exercises"), cancelled)) as kernel,
    ):
        Path(scratch, "exercises").mkdir()
        copy_materials(materials, Path(scratch, "exercises"))
        for step in plan(cells, issued):
            if time.monotonic() < deadline:
                # A slow import in a set-up cell is not the student's doing.
                limit = seconds if step.is_students or step.is_check else START_SECONDS
                outcome = kernel.run(step.code, limit, replay=not step.is_check)
            else:
                outcome = Outcome(error="Not run: the notebook ran out of time.", stopped=True)
            result = results.get(step.exercise, Result())
            result.stopped |= outcome.stopped
            if step.is_check:
                _take(result, outcome)
            elif step.is_students or outcome.error:
                result.work.append((step.code, outcome.error))
    return results
