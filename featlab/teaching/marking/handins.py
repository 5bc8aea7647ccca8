"""Finds whose notebook is whose, and which exercises it answers, in what a teacher downloads."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from pathlib import Path, PurePath
from typing import NamedTuple

from featlab.teaching.marking.answers import MAX_BYTES, Cell, code_of, likeness, parse_cells

# What a damaged, encrypted or oddly compressed file can raise.
_UNREADABLE = (ValueError, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
# As macOS writes them, and as Windows does in Taiwan.
_NAME_ENCODINGS = ("utf-8", "cp950")
_MAX_DEPTH = 8
_ENOUGH_LIKENESS = 3
_MOODLE_ENDING = re.compile(r"_assignsubmission_file_?")


class HandIn(NamedTuple):
    file: str
    lesson: str
    cells: list[Cell]


@dataclass
class Student:
    name: str
    handins: list[HandIn] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _entries(folder: Traversable) -> list[Traversable]:
    clutter = (".", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
    return sorted((e for e in folder.iterdir() if not e.name.startswith(clutter)), key=_name)


def _name(entry: Traversable) -> str:
    """The name, with any bytes that are not text spelt out."""
    return entry.name.encode(errors="backslashreplace").decode()


def _read(file: Traversable) -> bytes:
    if not file.is_file():
        raise ValueError("It is not an ordinary file.")
    with file.open("rb") as stream:
        return stream.read(MAX_BYTES + 1)


def _is_zip(entry: Traversable) -> bool:
    return entry.is_file() and entry.name.lower().endswith(".zip")


def _opened(entry: Traversable) -> Traversable:
    """A folder, or a zip file as one. Zip files often do not say how their names are encoded."""
    if entry.is_dir():
        return entry
    # A class's download may be far larger than one notebook, so it is not read into memory.
    source = entry if isinstance(entry, Path) else io.BytesIO(_read(entry))
    for encoding in _NAME_ENCODINGS:
        with suppress(UnicodeDecodeError):
            return zipfile.Path(zipfile.ZipFile(source, metadata_encoding=encoding))
    return zipfile.Path(source)


def _is_course(entries: list[Traversable]) -> bool:
    return any(entry.name == "exercises" for entry in entries)


def _lesson_of(file: str, cells: list[Cell], issued: Mapping[str, list[Cell]]) -> str | None:
    """By what the notebook holds, since files get renamed; failing that, by its name."""
    score, lesson = max((likeness(cells, original), name) for name, original in issued.items())
    if score >= _ENOUGH_LIKENESS:
        return lesson
    is_lesson = any("featlab.classroom.explorers" in code for code in code_of(cells))
    return None if is_lesson else next((name for name in issued if name in file), None)


def _collect(
    entry: Traversable, place: PurePath, student: Student, issued: Mapping[str, list[Cell]]
) -> Iterator[str]:
    """Give the student the exercises at or under an entry. Yields the names of other files."""
    try:
        if entry.is_dir() or _is_zip(entry):
            inside = _entries(_opened(entry)) if len(place.parts) < _MAX_DEPTH else []
            for child in inside:
                # A whole course folder comes with the published solutions.
                if not (child.name == "solutions" and _is_course(inside)):
                    yield from _collect(child, place / _name(child), student, issued)
            return
        if ".ipynb" in entry.name.lower():
            cells = parse_cells(_read(entry))
            if lesson := _lesson_of(entry.name, cells, issued):
                student.handins.append(HandIn(place.as_posix(), lesson, cells))
                return
        yield place.as_posix()
    except _UNREADABLE as error:
        student.notes.append(f"{place.as_posix()} could not be read. {error}")


def _owner(entry: Traversable, lessons: Mapping[str, object]) -> str:
    """A folder's name, or what is left of a file's name without that of the lesson."""
    name = _name(entry)
    if entry.is_dir():
        return _MOODLE_ENDING.sub("", name) or name
    stem = _MOODLE_ENDING.sub("_", PurePath(name).stem)
    lesson = "|".join(map(re.escape, lessons))
    rest = re.sub(rf"[-_ ]*(?:{lesson})[-_ ]*", "_", stem).strip("_")
    # "14_otsu (2)" is some student's, but is not a student called "(2)".
    return rest if re.search(r"[^\W\d]|\d{3}", rest) else stem


def _students(entries: list[Traversable], issued: Mapping[str, list[Cell]]) -> list[Student]:
    """One student for each folder, zip file or loose file, even if nothing in it can be marked."""
    students: dict[str, Student] = {}
    others: dict[str, list[str]] = {}
    for entry in entries:
        name = _owner(entry, issued)
        student = students.setdefault(name, Student(name))
        others.setdefault(name, []).extend(_collect(entry, PurePath(_name(entry)), student, issued))
    for name, student in students.items():
        if others[name] and not student.handins:
            student.notes.append(f"Not an exercise notebook: {', '.join(others[name][:5])}.")
    return sorted(students.values(), key=lambda student: student.name)


def _class_in(entry: Traversable, issued: Mapping[str, list[Cell]]) -> list[Student]:
    """The students in a folder or zip file, or none if it is one student's course folder."""
    inside = _entries(_opened(entry)) if entry.is_dir() or _is_zip(entry) else []
    if _is_course(inside):
        return []
    if len(inside) == 1:
        # Zipping and unzipping wrap a class in further folders. Several people did the same lesson.
        with suppress(*_UNREADABLE):
            wrapped = _class_in(inside[0], issued)
            lessons = [lesson for s in wrapped for lesson in {h.lesson for h in s.handins}]
            if len(set(lessons)) < len(lessons):
                return wrapped
    return _students(inside, issued)


def find_students(handins: Path, issued: Mapping[str, list[Cell]]) -> list[Student]:
    """The class in a teacher's download, or else the one student whose work this is."""
    if not handins.exists():
        raise ValueError(f"There is no {handins}. Name the folder that holds the hand-ins.")
    if _is_zip(handins) and not zipfile.is_zipfile(handins):
        raise ValueError(f"{handins} is not a whole zip file. Download it again.")
    return _class_in(handins, issued) or _students([handins.resolve()], issued)
