"""Which of a student's exercises pass.

Stored outputs may be older than the code above them, so the saved code is run, just as in marking.
Its results are remembered until it, or a file that it may read, changes.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from threading import Event
from typing import NamedTuple

from featlab.classroom.student import ID_FILE, MissingId, read_id
from featlab.teaching.marking.answers import (
    Cell,
    Issued,
    checks_of,
    code_of,
    lessons_in,
    parse_cells,
)
from featlab.teaching.marking.attempt import Conditions, Result, Results, attempt, best_of
from featlab.teaching.marking.files import Listing, is_notebook, surroundings
from featlab.teaching.marking.handins import HandIn, read_handins
from featlab.teaching.marking.kernel import side_by_side
from featlab.teaching.notebook_files import MANIFEST, replace_file
from featlab.teaching.versions import original_name, untouched

_MEMORY = MANIFEST.with_name("progress")


class Progress(NamedTuple):
    """A lesson: a status for each exercise in order, and what was wrong with any notebook."""

    name: str
    statuses: list[str]
    notes: list[str]


def _issued(folder: Path) -> Issued:
    """Each lesson in the folder as it was handed out, so that a deleted check still counts."""
    issued: dict[str, list[Cell]] = {}
    own: dict[str, list[Cell]] = {}
    for path in sorted(folder.glob("exercises/[0-9]*.ipynb"), key=lambda p: (len(p.name), p)):
        # A backup is "14_otsu copy", "14_otsu_old" or the like.
        if any(path.name.startswith(lesson) for lesson in (*issued, *own)):
            continue
        name, cells = original_name(path), []
        with suppress(ValueError, OSError):
            cells = parse_cells(path.read_bytes())
        content = untouched(folder, "exercises", name)
        original = parse_cells(content) if content else []
        if original and checks_of(cells).keys() <= checks_of(original).keys():
            issued[Path(name).stem] = original
        elif checks_of(cells):
            own[Path(name).stem] = cells
    for name, cells in own.items():
        # A teacher's own exercise stands for itself, unless it is a renamed copy of another.
        if not (issued and lessons_in("", cells, issued)):
            issued[name] = cells
    return dict(sorted(issued.items()))


def _id_in(folder: Path) -> str:
    try:
        return read_id(folder / ID_FILE) if (folder / ID_FILE).is_file() else ""
    except MissingId:
        raise ValueError(
            f"Your numbers depend on your student ID. Type it in {folder / ID_FILE}, and ask again."
        ) from None


def _remembered(
    handin: HandIn, issued: list[Cell], conditions: Conditions, memory: Path, again: bool
) -> Results:
    files = [
        (str(place), file.stat().st_size, file.stat().st_mtime_ns)
        for place, file in conditions.files.items()
    ]
    inputs = [version("featlab"), code_of(handin.cells), code_of(issued), files, conditions.student]
    key = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
    if not again:
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            stored = json.loads(memory.read_bytes())[key]
            return {name: Result(*result) for name, result in stored.items()}
    results = attempt(handin.cells, issued, conditions)
    # A busy computer can stop a right answer, and a read-only folder can remember nothing.
    if not any(result.stopped for result in results.values()):
        with suppress(OSError):
            stored = {name: (result.status, result.credit) for name, result in results.items()}
            replace_file(memory, json.dumps({key: stored}).encode())
    return results


def progress(folder: Path, seconds: float, again: bool = False) -> Iterator[Progress]:
    """Each lesson, from all the notebooks in exercises/ as they were last saved."""
    folder = folder.resolve()
    issued = _issued(folder)
    if not issued:
        raise ValueError(
            f"{folder} has no exercises. Name your course folder, or make one with: featlab start"
        )
    files = Listing().add(folder, PurePosixPath()).files
    notebooks = [p for p in files if is_notebook(p) and p.is_relative_to("exercises")]
    handins, damaged = read_handins({place: files[place] for place in notebooks}, issued)
    student = os.environ["FEATLAB_STUDENT"] if "FEATLAB_STUDENT" in os.environ else _id_in(folder)

    def one(lesson: str, cancelled: Event) -> Progress:
        attempts = [{name: Result() for name in checks_of(issued[lesson])}]
        notes = [f"{p.name}: {why}" for p, why in damaged.items() if p.name.startswith(lesson)]
        for handin in (h for h in handins if h.lesson == lesson and not h.is_blank):
            beside, _ = surroundings(handin.place, "\n".join(code_of(handin.cells)), files)
            name = hashlib.sha256(f"{lesson}/{handin.place}".encode()).hexdigest()[:16]
            conditions = Conditions(beside, student, seconds, cancelled)
            try:
                attempts.insert(
                    -1,
                    _remembered(handin, issued[lesson], conditions, folder / _MEMORY / name, again),
                )
            except OSError as error:
                notes.append(f"{handin.place.name} could not be run: {error}")
        results = best_of(attempts).values()
        statuses = ["stopped" if r.stopped and r.credit < 1 else r.status for r in results]
        return Progress(lesson, statuses, notes)

    yield from side_by_side(one, list(issued))
    for place, why in damaged.items():
        if not place.name.startswith(tuple(issued)):
            yield Progress(place.stem, [], [why])
