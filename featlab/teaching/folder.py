"""A student's own copy of the course, which upgrades add to but never overwrite."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from featlab.teaching.notebook_files import MANIFEST, PARTS, STUDENT_NOTE, replace_file

FORMAT = 1


class Changes(NamedTuple):
    added: list[str]
    updated: list[str]
    kept: list[str]
    deleted: list[str]


def _digest(content: bytes) -> str:
    # Git and editors on Windows change line ends unasked; that is not the student's work.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _copied_before(folder: Path) -> dict[str, str]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version, files = int(manifest["format"]), dict(manifest["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        # With no record, any file that differs is taken to be the student's.
        return {}
    if version > FORMAT:
        raise ValueError(f"{folder} was made by a newer featlab. Upgrade featlab to open it.")
    return files


def copy_course(course: Path, folder: Path) -> Changes:
    """Bring in the files that are new, or newer than an unchanged copy. Undo nothing of the owner's."""
    copied, changes = _copied_before(folder), Changes([], [], [], [])
    # What the teacher left out or rewrote stays so.
    parts = () if (folder / STUDENT_NOTE).exists() else PARTS
    for original in (path for part in parts for path in sorted((course / part).glob("*.ipynb"))):
        name, content = original.relative_to(course).as_posix(), original.read_bytes()
        target, shipped = folder / name, _digest(content)
        present = _digest(target.read_bytes()) if target.exists() else None
        if present is None and name in copied:
            changes.deleted.append(name)
            continue
        if present not in (None, shipped, copied.get(name)):
            if copied.get(name) != shipped:
                changes.kept.append(name)
            continue
        if present != shipped:
            replace_file(target, content)
            (changes.updated if present else changes.added).append(name)
        copied[name] = shipped
    replace_file(
        folder / MANIFEST, json.dumps({"format": FORMAT, "files": copied}, indent=1).encode()
    )
    return changes
