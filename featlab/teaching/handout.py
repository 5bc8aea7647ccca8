"""A teacher's hand-out: the lessons, blank exercises and the files that they use, and no more."""

import io
import json
import tempfile
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from featlab.classroom.student import ID_FILE, ID_TEMPLATE
from featlab.teaching.exercises import (
    asks_question,
    is_worked_in,
    require_no_answers,
    unmarked_answers,
)
from featlab.teaching.manifest import Manifest, digest
from featlab.teaching.materials import files_in, is_private, used_files
from featlab.teaching.notebook_files import (
    HANDED_OUT,
    MANIFEST,
    PARTS,
    STUDENT_NOTE,
    drop_widgets,
    edition_of,
    fingerprint,
    is_student_copy,
    notebook_bytes,
    read_notebook,
    replace_file,
    require_unused,
    stamped,
)
from featlab.teaching.versions import issue_exercise, notebook_names, originals, own_checks

MAX_UNZIPPED_BYTES = 10_000_000_000
_CLASS = MANIFEST.with_name("class.json")
_NOTE = """# Your copy of the course

With featlab installed, open a terminal in this folder.

| To | Run |
|---|---|
| Open the lessons | `featlab start .` |
| Take in your teacher's next hand-out, a zip file or a folder | `featlab update HANDOUT` |
| See which exercises pass | `featlab progress` |
| Get a fresh notebook beside yours | `featlab fresh exercises/NAME.ipynb` |

Never unzip a hand-out over this folder: that would replace your answers.
Save before you hand in a notebook from `exercises/`. It is marked by running it from top to bottom.

Keep this file: it tells featlab that these notebooks are your teacher's.
"""


class Handout(NamedTuple):
    notebooks: list[str]
    materials: list[str]
    left_out: list[str]
    own_numbers: bool


@contextmanager
def _unzipped(handout: Path) -> Iterator[Path]:
    """The top of a hand-out, inside any folders that zipping or unzipping has put around it."""
    with tempfile.TemporaryDirectory(prefix="featlab-") as scratch:
        around = handout if handout.is_dir() else Path(scratch)
        if not handout.is_dir():
            try:
                with zipfile.ZipFile(handout) as archive:
                    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNZIPPED_BYTES:
                        raise ValueError(
                            f"{handout} unzips to over {MAX_UNZIPPED_BYTES // 10**9} GB."
                        )
                    for entry in archive.infolist():
                        entry.filename = entry.filename.replace("\\", "/")
                        archive.extract(entry, scratch)
            except zipfile.BadZipFile:
                raise ValueError(f"{handout} is not a whole zip file. Download it again.") from None
        notes = [note for depth in range(3) for note in around.glob("*/" * depth + STUDENT_NOTE)]
        if not (is_student_copy(around) or len(notes) == 1):
            raise ValueError(f"{handout} is not one hand-out made by featlab student-copy.")
        yield notes[0].parent


@contextmanager
def open_handout(handout: Path) -> Iterator[tuple[Path, list[str]]]:
    """Its folder and the files to take. Work that is in it must not pass for the teacher's text."""
    with _unzipped(handout) as top:
        for name in notebook_names(top):
            notebook, original = read_notebook(top / name), top / HANDED_OUT / name
            edition = edition_of(notebook)
            if not edition and original.exists():
                edition = fingerprint(read_notebook(original))
            if edition not in (None, fingerprint(notebook)):
                raise ValueError(
                    f"{name} in {handout} was changed after it was handed out. "
                    "Update from a new download."
                )
        yield top, [name for name in files_in(top) if name != STUDENT_NOTE]


def _earlier(destination: Path) -> Manifest:
    """The record of the hand-out that is to be replaced, which must hold nobody's work."""
    if not destination.is_file() and not is_student_copy(destination):
        require_unused(destination)
        return Manifest()
    with _unzipped(destination) as top:
        manifest = Manifest.read(top)
        for name in set(files_in(top)) - {STUDENT_NOTE}:
            if manifest.files.get(name) != digest((top / name).read_bytes()) and (
                not name.endswith(".ipynb")
                or name not in manifest.files
                or is_worked_in(top / name)
            ):
                raise ValueError(
                    f"{name} in {destination} is not as it was handed out. "
                    "Move it away, or name a new destination."
                )
        return manifest


def _number(name: str) -> int:
    stem = Path(name).stem
    return int(stem.removesuffix(stem.lstrip("0123456789")))


def _notebooks(course: Path, lessons: Collection[int]) -> dict[str, NotebookNode]:
    notebooks = {}
    for path in originals(course / "notebooks") + originals(course / "solutions"):
        if lessons and _number(path.name) not in lessons:
            continue
        if path.parent.name == "notebooks":
            notebook = notebooks[f"notebooks/{path.name}"] = stamped(read_notebook(path))
            drop_widgets(notebook)
            require_no_answers(notebook, path)
            continue
        notebooks[f"exercises/{path.name}"] = issue_exercise(path)
        if unmarked := unmarked_answers(read_notebook(path)):
            raise ValueError(
                f"{path}: no answer to {unmarked[0]} is between ### BEGIN SOLUTION and "
                "### END SOLUTION, so students would see it."
            )
    if not notebooks:
        raise ValueError(f"{course} has no such notebooks. Name your course folder with --course.")
    return notebooks


def _included(course: Path, files: list[str], named: Collection[str]) -> set[str]:
    """The files at or under paths that are given from the top of the course."""
    included = set()
    for path in named:
        found = {name for name in files if Path(name).is_relative_to(path)}
        if not found:
            raise ValueError(f"{course} has no {path} to include.")
        if private := sorted(name for name in found if is_private(course, name)):
            raise ValueError(f"{private[0]} is never handed out. Copy it elsewhere to include it.")
        included |= found
    # An exercise goes out only as it is made from its solution.
    return included - set(notebook_names(course))


def _own_numbers(course: Path, wanted: bool | None) -> tuple[bool, bytes | None]:
    """Whether students get their own numbers, and the class's settings if that changes them."""
    settings = {}
    with suppress(FileNotFoundError):
        settings = json.loads((course / _CLASS).read_bytes())
    if wanted in (None, settings.get("own_numbers", False)):
        return bool(settings.get("own_numbers")), None
    return bool(wanted), json.dumps(settings | {"own_numbers": wanted}).encode()


def _write(contents: dict[str, bytes], manifest: Manifest, destination: Path) -> None:
    if destination.suffix.lower() == ".zip":
        with zipfile.ZipFile(zipped := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in (contents | {MANIFEST.as_posix(): manifest.as_bytes()}).items():
                archive.writestr(f"{destination.stem}/{name}", content)
        replace_file(destination, zipped.getvalue())
        return
    withdrawn = set(Manifest.read(destination).files) - set(contents)
    for name, content in contents.items():
        replace_file(destination / name, content)
    for name in withdrawn & set(files_in(destination)):
        (destination / name).unlink()
    for name in set(notebook_names(destination / HANDED_OUT)) - set(contents):
        (destination / HANDED_OUT / name).unlink()
    manifest.write(destination)


def make_student_copy(
    course: Path,
    destination: Path,
    lessons: Collection[int] = (),
    include: Collection[str] = (),
    own_numbers: bool | None = None,
) -> Handout:
    """Write a hand-out as a folder or a zip. An earlier one there is added to and brought up to date."""
    course, destination = course.resolve(), destination.resolve()
    if any(destination.is_relative_to(course / part) for part in PARTS):
        raise ValueError(f"{destination} is among the notebooks. Name a place outside them.")
    if is_student_copy(course):
        raise ValueError(f"{course} is itself a hand-out. Name your course folder with --course.")
    earlier = _earlier(destination)
    had = set(map(_number, set(notebook_names(course)) & set(earlier.files)))
    chosen = sorted({*lessons, *had}) if lessons else earlier.lessons
    notebooks = _notebooks(course, chosen)
    if lessons and not {*lessons} & set(map(_number, notebooks)):
        raise ValueError(f"{course} has no lesson {min(lessons)}.")

    files = [name for name in files_in(course) if not (course / name).is_relative_to(destination)]
    named = sorted({*include, *(path for path in earlier.included if (course / path).exists())})
    checks = {
        f"exercises/{module.name}": module.read_bytes()
        for name in notebooks
        if name.startswith("exercises/")
        for module in own_checks(course / "solutions" / Path(name).name)
    }
    used = _included(course, files, named)
    for part, code in (("notebooks", b""), ("exercises", b"\n".join(checks.values()))):
        within = [notebook for name, notebook in notebooks.items() if name.startswith(part)]
        used |= used_files(course, files, part, within, code.decode(errors="replace"))
    materials = {name: (course / name).read_bytes() for name in used - {ID_FILE}} | checks
    own_numbers, settings = _own_numbers(course, own_numbers)
    extra = {ID_FILE: ID_TEMPLATE.encode()} if own_numbers else {}

    record = {name: digest(content) for name, content in (materials | extra).items()}
    contents = {STUDENT_NOTE: _NOTE.encode()} | materials | extra
    for name, notebook in notebooks.items():
        for cell in filter(asks_question, notebook.cells if own_numbers else ()):
            cell.outputs = []
        record[name] = fingerprint(notebook)
        contents[name] = contents[(HANDED_OUT / name).as_posix()] = notebook_bytes(notebook)
    if settings:
        replace_file(course / _CLASS, settings)
    _write(contents, Manifest(record, datetime.now(UTC).isoformat(), chosen, named), destination)
    beside = {name for name in files if name.startswith(("notebooks/", "exercises/"))}
    left_out = beside - set(contents) - set(notebook_names(course))
    return Handout(sorted(notebooks), sorted(materials), sorted(left_out), own_numbers)
