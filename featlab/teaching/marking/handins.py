"""Finds each student's notebooks, and which exercises they answer, in what a teacher downloads."""

import zipfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from featlab.teaching.marking.answers import (
    MAX_BYTES,
    Cell,
    Issued,
    code_of,
    is_untouched,
    lessons_in,
    parse_cells,
)
from featlab.teaching.marking.files import Files, Listing, is_notebook, is_zip
from featlab.teaching.marking.owners import find_owners
from featlab.teaching.marking.roster import Entry, Roster


class HandIn(NamedTuple):
    place: PurePosixPath
    lesson: str
    cells: list[Cell]
    is_blank: bool


@dataclass
class Student:
    """`notes` are for the student too, and `private_notes` for the teacher alone."""

    name: str
    entry: Entry | None = None
    handins: list[HandIn] = field(default_factory=list)
    files: Files = field(default_factory=dict)
    # The names that Canvas gave to the student's uploads.
    uploads: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    private_notes: list[str] = field(default_factory=list)
    # False if this computer failed to run something, so that the mark may be too low.
    is_settled: bool = True


def read_handins(notebooks: Files, issued: Issued) -> tuple[list[HandIn], dict[PurePosixPath, str]]:
    """The exercises in these notebooks, and what is wrong with any that cannot be read."""
    handins, damaged = [], {}
    for place, file in notebooks.items():
        try:
            with file.open("rb") as stream:
                content = stream.read(MAX_BYTES + 1)
            cells = parse_cells(content)
        except (ValueError, OSError) as error:
            damaged[place] = str(error)
            continue
        for lesson, part in lessons_in(place.name, cells, issued).items():
            is_blank = code_of(part) == code_of(issued[lesson]) or is_untouched(content)
            handins.append(HandIn(place, lesson, part, is_blank))
    return handins, damaged


def _listing(download: Path, store: Path) -> Listing:
    if not download.exists():
        raise ValueError(f"There is no {download}. Name the folder that holds the hand-ins.")
    listing, top = Listing(store), PurePosixPath()
    if download.is_dir():
        listing.add(download, top)
    elif not is_zip(top / download.name):
        listing.add(download, top / download.name)
    elif zipfile.is_zipfile(download):
        listing.unzip(download, top)
    else:
        raise ValueError(f"{download} is not a whole zip file. Download it again.")
    # A whole course folder comes with the lessons and the published solutions.
    parents = {parent for place in listing.files for parent in place.parents}
    courses = {p.parent for p in parents if p.name == "exercises"}
    courses |= {
        p.parent for p in parents if p.name == "solutions" and p.with_name("notebooks") in parents
    }
    published = {course / "solutions" for course in courses}
    listing.files = {p: f for p, f in listing.files.items() if published.isdisjoint(p.parents)}
    return listing


def _unzipped_twice(handins: list[HandIn]) -> set[PurePosixPath]:
    """Zip files that lie beside a folder of their own name, which holds the same work."""

    def work(place: PurePosixPath) -> Counter[tuple[str, ...]]:
        return Counter(tuple(code_of(h.cells)) for h in handins if place in h.place.parents)

    zips = {parent for handin in handins for parent in handin.place.parents if is_zip(parent)}
    return {place for place in zips if work(place) <= work(place.with_suffix(""))}


def _names(roster: Roster) -> dict[Entry, str]:
    """A row of marks is headed by the ID, or else by a name that is made distinct."""
    uses = Counter(entry.id or entry.name for entry in roster.entries)
    return {
        e: e.id or (e.name if uses[e.name] == 1 else f"{e.name} ({e.platform_id or e.row})")
        for e in roster.entries
    }


def find_students(
    download: Path, issued: Issued, store: Path, roster: Roster | None = None
) -> tuple[list[Student], list[str]]:
    """The class, and the files that are nobody's. Zip files are unpacked into `store`."""
    listing = _listing(download, store)
    handins, damaged = read_handins(
        {p: f for p, f in listing.files.items() if is_notebook(p)}, issued
    )
    doubles = _unzipped_twice(handins)
    unreadable = listing.unreadable | damaged
    places = {*listing.files, *unreadable, *listing.folders} - {PurePosixPath()}
    places = {place for place in places if doubles.isdisjoint([place, *place.parents])}
    notebooks = {place: {""} for place in unreadable if is_notebook(place) or is_zip(place)}
    for handin in handins:
        notebooks.setdefault(handin.place, set()).add(handin.lesson)
    notebooks = {place: found for place, found in notebooks.items() if place in places}
    if not notebooks:
        raise ValueError(f"{download} has no exercise notebook to mark.")
    claims = find_owners(places, notebooks, download.resolve().name, list(issued), roster)

    students: dict[str | Entry, Student] = {}
    if roster:
        students = {entry: Student(name, entry) for entry, name in _names(roster).items()}
    for place, claim in sorted(claims.items(), key=lambda item: item[0]):
        student = students.setdefault(claim.owner, Student(str(claim.owner)))
        if place in unreadable:
            student.notes.append(f"{claim.place} could not be read. {unreadable[place]}")
        elif place in listing.files:
            student.files[claim.place] = listing.files[place]
            student.handins += [h._replace(place=claim.place) for h in handins if h.place == place]
        if claim.platform == "Canvas" and place in notebooks:
            student.uploads.append(place.parts[-len(claim.place.parts)])
    nobodys = sorted(str(p) for p in places - listing.folders - claims.keys())
    found = list(students.values())
    return found if roster else sorted(found, key=lambda student: student.name), nobodys
