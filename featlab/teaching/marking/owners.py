"""Whose file is whose: by the platform's rules, by the roster, or else a student to an entry."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from featlab.teaching.marking.files import is_zip
from featlab.teaching.marking.roster import Entry, Platform, Roster, words

Place = PurePosixPath
# The lessons in each notebook. A damaged one has the lesson "".
type Notebooks = Mapping[Place, Collection[str]]

_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_CANVAS = re.compile(
    r"(?P<name>\w+?)_(?:LATE_)?(?P<id>\d+)_(?:\d+_(?P<file>.+\.\w+)|(?:text|link)\.html)"
)
_COPY = re.compile(r"(?i)fresh\d*|copy ?\d*|backup|final|old|new|untitled\d*|副本|複製")


class Claim(NamedTuple):
    """Whose a file is, and its place as they would know it."""

    owner: str | Entry
    place: Place
    platform: Platform = ""
    platform_id: str = ""


def _unclear(places: Iterable[Place], remedy: str) -> ValueError:
    names = sorted({str(place) for place in places})
    listed = "".join(f"\n  {name}" for name in names[:20]) + "\n  ..." * (len(names) > 20)
    return ValueError(f"Nothing was marked. It is not clear whose work this is:{listed}\n{remedy}")


def _without_lessons(name: str, lessons: Collection[str]) -> str:
    stem = re.sub(r"(?i)(\.(ipynb|zip|py|pdf|html|txt|json|docx))+$", "", name)
    return re.sub(rf"[-_ ]*(?:{'|'.join(map(re.escape, lessons))})[-_ ]*", "_", stem).strip("_")


def _label(name: str, lessons: Collection[str]) -> str:
    """What a file's name says besides the lesson, unless that is only "fresh" or the like."""
    rest = _without_lessons(name, lessons)
    return rest if re.search(r"[^\W_]", _COPY.sub("", rest)) else ""


def _on_platform(place: Place, lessons: Collection[str]) -> Claim | None:
    for index, part in enumerate(place.parts):
        platform: Platform = "Moodle"
        if not (found := _MOODLE.fullmatch(part)):
            platform, found = "Canvas", _CANVAS.fullmatch(part)
            # In "name_41047001_14_otsu.ipynb", 14 is no file's number.
            if not found or part[found.end("id") + 1 :].startswith(tuple(lessons)):
                continue
        inner = Place(found["file"] or "", *place.parts[index + 1 :])
        inner = inner if inner.parts or platform == "Moodle" else Place(part)
        if platform == "Canvas" and inner.suffix == ".py":
            # Canvas numbers a file that is uploaded again, and no module's name has a hyphen.
            inner = inner.with_stem(re.sub(r"-\d+$", "", inner.stem) or inner.stem)
        return Claim(f"{found['name']}_{found['id']}", inner, platform, found["id"])
    return None


def _by_platform(
    places: Collection[Place], notebooks: Notebooks, lessons: Collection[str]
) -> dict[Place, Claim] | None:
    claims = {place: claim for place in places if (claim := _on_platform(place, lessons))}
    if not any(place in claims for place in notebooks):
        return None
    if any(claim.platform == "Moodle" for claim in claims.values()):
        return {place: claim for place, claim in claims.items() if claim.platform == "Moodle"}
    # Canvas's download is flat. In a student's folder, "hw_2027_01_a.ipynb" only looks like its file.
    homes = {p.parts[: -len(claims[p].place.parts)] for p in notebooks if p in claims}
    is_whole = len(homes) == 1 and notebooks.keys() <= claims.keys()
    return claims if is_whole or homes == {()} else None


def _on_roster(claim: Claim, roster: Roster) -> list[Entry]:
    named = roster.named_in(str(claim.owner).removesuffix(f"_{claim.platform_id}"))
    if roster.platform != claim.platform:
        return named
    numbered = [entry for entry in roster.entries if entry.platform_id == claim.platform_id]
    # Moodle numbers students afresh for each assignment, and groups likewise.
    return [e for e in numbered if claim.platform == "Canvas" or e in named or not e.keys]


def _by_roster(place: Place, top: str, roster: Roster, lessons: Collection[str]) -> list[Entry]:
    named = [set(roster.named_in(_without_lessons(part, lessons))) for part in place.parts]
    if found := list(filter(None, named)):
        return sorted(set.intersection(*found) or set.union(*found))
    return roster.named_in(top)


def _is_one_students(notebooks: Notebooks, lessons: Collection[str]) -> bool:
    """A student may keep a backup of a lesson, but not copies under several names or side by side."""
    for lesson in {lesson for found in notebooks.values() for lesson in found}:
        places = [place for place, found in notebooks.items() if lesson in found]
        homes = {p.parent.parent if p.parent.name == "exercises" else p.parent for p in places}
        outer, *inner = sorted(homes, key=lambda home: len(home.parts))
        labels = {_label(place.name, lessons) for place in places} - {""}
        if len(labels) > 1 or len(inner) > 1 or not all(h.is_relative_to(outer) for h in inner):
            return False
    return True


def _plainly(
    places: Collection[Place], notebooks: Notebooks, top: str, lessons: Collection[str]
) -> dict[Place, Claim]:
    """Each folder, zip file or loose notebook is a student's, once any wrapping is taken off."""
    remedy = "Name a class list with --roster, or give each student one folder, side by side."
    containers = {parent for place in places for parent in place.parents}
    level = Place()
    while True:
        entries = {level / p.relative_to(level).parts[0] for p in places if level in p.parents}
        folders = {e for e in entries if e in containers or is_zip(e) or not e.suffix}
        if level / "exercises" in folders or len(folders) != 1 or entries & notebooks.keys():
            break
        (level,) = folders
    lone = _without_lessons(level.parts[0] if level.parts else top, lessons) or top
    labels = {_label(place.name, lessons) for place in notebooks} - {""}
    is_flat = all(place.parent == level for place in notebooks) and not folders
    # "student-01_14_otsu.ipynb" names its owner, and "Untitled (3).ipynb" does not.
    names_owner = any(_label(p.name, lessons) not in ("", p.stem) for p in notebooks)
    if level / "exercises" in folders or (
        is_flat and not names_owner and (level.parts or not labels)
    ):
        if not _is_one_students(notebooks, lessons) and not is_flat:
            raise _unclear([level if level.parts else Place(top)], remedy)
        if _is_one_students(notebooks, lessons):
            return {place: Claim(lone, place) for place in places if level in place.parents}

    names = {entry: entry.stem if is_zip(entry) else entry.name for entry in folders}
    names |= {e: _label(e.name, lessons) for e in entries if is_zip(e) or e in notebooks}
    loose = {entry: words(names[entry]) for entry in entries if entry in notebooks}
    # Nobody's name; or "student-01_final" beside "student-01".
    unclear = {e for e in loose if not re.search(r"[^\W\d]|\d{3}", names[e])} | {
        entry
        for entry, found in loose.items()
        for other in map(words, names.values())
        if other and other != found and other == found[: len(other)]
    }
    for entry in entries - names.keys():
        # A student's module or report, or else nobody's file, such as grades.csv.
        owners = [n for n in names.values() if re.match(rf"{re.escape(n)}[-_ .]", entry.name)]
        if owners or any(lesson in entry.name for lesson in lessons):
            names[entry] = max(owners, key=len, default=_label(entry.name, lessons))
    claims, held = {}, defaultdict[str, dict[Place, Collection[str]]](dict)
    for place in places:
        entry = Place(*place.parts[: len(level.parts) + 1])
        if name := names.get(entry):
            inner = place.relative_to(entry)
            if not inner.parts and (is_zip(entry) or entry not in folders):
                inner = Place(entry.name.removeprefix(name).lstrip("-_ "))
                inner = inner if inner.suffix else Place(entry.name)
            claims[place] = Claim(name, inner)
            if place in notebooks:
                held[name][inner] = notebooks[place]
    unclear |= {e for e, name in names.items() if not _is_one_students(held[name], lessons)}
    done = [lesson for own in held.values() for lesson in set().union(*own.values())]
    if level.parts and len(set(done)) == len(done) and sum(map(bool, held.values())) > 1:
        # One student's weeks look the same as a class in which no two did one lesson.
        unclear.add(level)
    if unclear:
        raise _unclear(unclear, remedy)
    return claims


def find_owners(
    places: Collection[Place],
    notebooks: Notebooks,
    top: str,
    lessons: Collection[str],
    roster: Roster | None,
) -> dict[Place, Claim]:
    """A claim on every notebook, and on what else is someone's. `top` names the whole download."""
    claims = _by_platform(places, notebooks, lessons)
    if roster is None:
        if claims is None:
            return _plainly(places, notebooks, top, lessons)
        if strays := [place for place in notebooks if place not in claims]:
            raise _unclear(strays, "Move it out, or name a class list with --roster.")
        return claims
    owned, unclear = {}, []
    for place in places:
        if claim := (claims or {}).get(place):
            found = _on_roster(claim, roster)
        else:
            found, claim = _by_roster(place, top, roster, lessons), Claim("", place)
            if place.suffix == ".py" and roster.named_in(place.stem):
                # A loose "student-01_helper.py" is imported as "helper".
                module = next(
                    place.name[m.end() :]
                    for m in re.finditer(r"[-_ ]+|$", place.name)
                    if roster.named_in(place.name[: m.start()])
                )
                claim = Claim("", place.with_name(module or place.name))
        if len(found) == 1:
            owned[place] = claim._replace(owner=found[0])
        elif place in notebooks:
            unclear.append(place)
    if unclear:
        raise _unclear(
            unclear,
            f"Each must name exactly one student of {roster.path}. "
            "Rename it, move it out, or mend the list. Moodle's worksheet must be this assignment's.",
        )
    return owned
