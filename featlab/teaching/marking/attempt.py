"""Runs a student's notebooks against the issued checks, each in a scratch folder."""

import errno
import shutil
import tempfile
import time
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import NamedTuple

from featlab.teaching.marking.answers import Cell, Step, checks_of, plan
from featlab.teaching.marking.files import Files
from featlab.teaching.marking.hidden import with_hidden_tests
from featlab.teaching.marking.kernel import START_SECONDS, Kernel
from featlab.teaching.marking.shell import Outcome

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

    def rank(self) -> tuple[float, bool]:
        return self.credit, self.status != "not attempted"


type Results = dict[str, Result]


class Conditions(NamedTuple):
    """The files that a notebook runs among, the ID that draws its numbers, and a cell's time."""

    files: Files
    student: str
    seconds: float
    cancelled: Event


def _credit(outcome: Outcome) -> float:
    """Only a verdict earns anything: a check that failed or never ran has shown none."""
    if outcome.error:
        return 0.0
    if outcome.status == "correct":
        return 1.0
    with suppress(ValueError):
        if outcome.status == "not yet" and 0 < float(outcome.value) < 1:
            return round(float(outcome.value), 2)
    return 0.0


def _furnish(scratch: Path, files: Files) -> None:
    (scratch / "exercises").mkdir()
    for place, file in files.items():
        try:
            # On Windows, a name with a colon or a backslash could lead outside.
            if (target := scratch / place).resolve().is_relative_to(scratch.resolve()):
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
        except OSError as error:
            # A name that this system forbids costs only the code that reads it, which says so.
            if error.errno not in (errno.EINVAL, errno.ENAMETOOLONG, errno.EEXIST, errno.EISDIR):
                raise


def run_steps(steps: Iterable[Step], conditions: Conditions) -> Generator[tuple[Step, Outcome]]:
    files, student, seconds, cancelled = conditions
    deadline = time.monotonic() + START_SECONDS + _CELLS_OF_TIME * seconds
    with (
        tempfile.TemporaryDirectory(prefix="featlab-", ignore_cleanup_errors=True) as scratch,
        closing(Kernel(Path(scratch, "exercises"), student, cancelled)) as kernel,
    ):
        _furnish(Path(scratch), files)
        for step in steps:
            if cancelled.is_set():
                raise KeyboardInterrupt
            if time.monotonic() < deadline:
                # A slow import in a set-up cell is not the student's doing.
                limit = seconds if step.is_students or step.is_check else START_SECONDS
                yield step, kernel.run(step.code, limit, replay=not step.is_check)
            else:
                yield step, Outcome(error="Not run: the notebook ran out of time.", stopped=True)


def attempt(
    cells: list[Cell], issued: list[Cell], conditions: Conditions, hidden: Path | None = None
) -> Results:
    """Each exercise's result. `hidden` is the teacher's module of further tests."""
    results = {name: Result() for name in checks_of(issued)}
    deciding: dict[str, Step] = {}
    hung: set[str] = set()
    steps = plan(cells, issued)

    def is_needed(step: Step) -> bool:
        settled = step.exercise in hung or results.get(step.exercise, Result()).credit == 1
        return not (step.is_last_chance and settled)

    for step, outcome in run_steps(filter(is_needed, steps), conditions):
        result = results.get(step.exercise, Result())
        result.stopped |= outcome.stopped
        if step.is_check:
            hung |= {step.exercise} if outcome.stopped else set()
            status = "not yet" if outcome.error else outcome.status or "not yet"
            is_news = result.status == "not attempted" and not outcome.error
            if _credit(outcome) > result.credit or (
                _credit(outcome) == result.credit and (is_news or not step.is_last_chance)
            ):
                result.status, result.credit = status, _credit(outcome)
                result.message = outcome.error or outcome.verdict or "The check gave no verdict."
                deciding[step.exercise] = step
        elif step.is_students or outcome.error:
            result.work.append((step.code, outcome.error))
    if hidden:
        # A second run, of which only the credit is kept, so that no input can reach the feedback.
        earning = [step for name, step in deciding.items() if results[name].credit]
        for step, outcome in run_steps(with_hidden_tests(steps, earning, hidden), conditions):
            if step.is_check and _credit(outcome) < (result := results[step.exercise]).credit:
                result.status, result.credit = "not yet", _credit(outcome)
                result.message = "Not yet. It does not pass all of your teacher's further tests."
                result.stopped |= outcome.stopped
    return results


def best_of(attempts: Sequence[Results]) -> Results:
    """Each exercise's best result: work may be split between a notebook and its copies."""
    names = dict.fromkeys(name for results in attempts for name in results)
    return {
        name: max((results[name] for results in attempts if name in results), key=Result.rank)
        for name in names
    }
