"""Which of a student's exercises pass.

Stored outputs may be older than the code above them, so the saved code is run. Its results are
remembered until it changes.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from threading import Event
from typing import NamedTuple

from featlab.teaching.exercises import is_worked_in
from featlab.teaching.marking.answers import Cell, checks_of, code_of, parse_cells
from featlab.teaching.marking.attempt import attempt
from featlab.teaching.marking.kernel import side_by_side
from featlab.teaching.notebook_files import MANIFEST, read_notebook, replace_file
from featlab.teaching.versions import original_name, untouched

_MEMORY = MANIFEST.with_name("progress")


class Progress(NamedTuple):
    """`statuses` has one for each exercise in order; `problem` says why there are none."""

    name: str
    statuses: list[str]
    problem: str = ""


def _issued(path: Path, cells: list[Cell]) -> list[Cell]:
    """The notebook as it was handed out, so that a deleted check still counts; or else itself."""
    original = untouched(path.parents[1], "exercises", original_name(path))
    if original is None:
        return cells
    edition = read_notebook(path).metadata.get("featlab")
    same = edition in (None, json.loads(original)["metadata"]["featlab"])
    return parse_cells(original) if same else cells


def _statuses(path: Path, seconds: float, again: bool, cancelled: Event) -> list[str]:
    cells = parse_cells(path.read_bytes())
    if not is_worked_in(path):
        return ["not attempted"] * len(checks_of(cells))
    issued = _issued(path, cells)
    code = json.dumps([version("featlab"), code_of(cells), code_of(issued)])
    key, memory = hashlib.sha256(code.encode()).hexdigest(), path.parents[1] / _MEMORY / path.stem
    if not again:
        with suppress(OSError, ValueError, KeyError, TypeError):
            return list(json.loads(memory.read_bytes())[key])
    results = attempt(cells, issued, path.parent, seconds, cancelled).values()
    statuses = ["stopped" if r.stopped and r.credit < 1 else r.status for r in results]
    # A busy computer can stop a right answer, and a read-only folder can remember nothing.
    if "stopped" not in statuses:
        with suppress(OSError):
            replace_file(memory, json.dumps({key: statuses}).encode())
    return statuses


def progress(folder: Path, seconds: float, again: bool = False) -> Iterator[Progress]:
    """Each numbered notebook in the folder's exercises/, as it was last saved."""
    paths = sorted(folder.resolve().glob("exercises/[0-9]*.ipynb"))
    if not paths:
        raise ValueError(
            f"{folder} has no exercises. Name your course folder, or make one with: featlab start"
        )

    def one(path: Path, cancelled: Event) -> Progress:
        try:
            return Progress(path.stem, _statuses(path, seconds, again, cancelled))
        except (ValueError, OSError, RuntimeError) as error:
            return Progress(path.stem, [], str(error))

    # A fresh copy counts once it has been worked in.
    counted = [p for p in paths if p.name == original_name(p) or is_worked_in(p)]
    return side_by_side(one, counted)
