"""The files of a download or a course folder, and those of them that a notebook runs beside."""

import re
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from featlab.teaching.marking.answers import MAX_BYTES

# Where each file is kept, by its place in the folders and zip files that were handed in.
type Files = dict[PurePosixPath, Path]

# What a damaged, encrypted or oddly compressed file can raise.
_UNREADABLE = (ValueError, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
# As macOS writes them, and as Windows does in Taiwan.
_NAME_ENCODINGS = ("utf-8", "cp950")
_CLUTTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|venv|site-packages")
_MAX_DEPTH = 12
_MAX_UNZIPPED = 2 * 10**9


def is_notebook(place: PurePosixPath) -> bool:
    return ".ipynb" in place.name.lower() and not is_zip(place)


def is_zip(place: PurePosixPath) -> bool:
    return place.suffix.lower() == ".zip"


def _open_zip(file: Path) -> zipfile.ZipFile:
    """Zip files often do not say how their names are encoded."""
    for encoding in _NAME_ENCODINGS:
        with suppress(UnicodeDecodeError):
            return zipfile.ZipFile(file, metadata_encoding=encoding)
    return zipfile.ZipFile(file)


@dataclass
class Listing:
    """With a `store`, zip files that hold code are unpacked there, and listed as folders."""

    store: Path | None = None
    files: Files = field(default_factory=dict)
    folders: set[PurePosixPath] = field(default_factory=set)
    unreadable: dict[PurePosixPath, str] = field(default_factory=dict)

    def add(self, source: Path, place: PurePosixPath) -> Listing:
        if len(place.parts) > _MAX_DEPTH:
            self.unreadable[place] = "It lies too many folders deep."
        elif source.is_dir():
            self.folders.add(place)
            for child in self._children(source, place):
                self.add(child, place / child.name.encode(errors="backslashreplace").decode())
        elif not source.is_file():
            self.unreadable[place] = "It is not an ordinary file."
        elif self.store and is_zip(place):
            self.unzip(source, place)
        else:
            self.files[place] = source
        return self

    def _children(self, folder: Path, place: PurePosixPath) -> list[Path]:
        try:
            return sorted(path for path in folder.iterdir() if not _CLUTTER.fullmatch(path.name))
        except OSError as error:
            self.unreadable[place] = str(error)
            return []

    def unzip(self, source: Path, place: PurePosixPath) -> None:
        assert self.store
        # Outside the reading, so that a full disk is not taken for a damaged hand-in.
        for inner, content in self._members(source, place):
            # The names in a zip file are never used on disk.
            (kept := self.store / uuid.uuid4().hex).write_bytes(content)
            self.add(kept, inner)

    def _members(self, source: Path, place: PurePosixPath) -> Iterator[tuple[PurePosixPath, bytes]]:
        try:
            with _open_zip(source) as archive:
                members = archive.infolist()
                if place.parts and not re.search(
                    r"(?im)\.(ipynb|py|zip)\b", "\n".join(archive.namelist())
                ):
                    self.files[place] = source
                    return
                if place.parts and sum(member.file_size for member in members) > _MAX_UNZIPPED:
                    raise ValueError(f"It holds over {_MAX_UNZIPPED // 10**9} GB.")
                for member in members:
                    # Some Windows programs write backslashes.
                    parts = [p for p in re.split(r"[/\\]", member.filename) if p.strip(".")]
                    if not parts or any(map(_CLUTTER.fullmatch, parts)):
                        continue
                    inner = place.joinpath(*parts)
                    if member.filename.endswith(("/", "\\")):
                        self.folders.add(inner)
                        continue
                    try:
                        if member.file_size > (_MAX_UNZIPPED if is_zip(inner) else MAX_BYTES):
                            raise ValueError("It is too large.")
                        yield inner, archive.read(member)
                    except _UNREADABLE as error:
                        self.unreadable[inner] = str(error)
        except _UNREADABLE as error:
            self.unreadable[place] = str(error)


def mentions(code: str, name: str) -> bool:
    """Whether code names a file or a folder, or imports it as a module."""
    return bool(re.search(rf"(?<!\w){re.escape(name.removesuffix('.py'))}(?!\w)", code))


def surroundings(notebook: PurePosixPath, code: str, files: Files) -> tuple[Files, str]:
    """The files that a notebook runs among, placed as if it lay in `exercises/`; and all its code.

    They are all that lie beside it, what it names in the folder above, and any module that it imports
    from elsewhere. Notebooks come only if named, as by `%run`, and solutions never.
    """
    here, above = notebook.parent, notebook.parent.parent
    chosen: Files = {}
    read: set[Path] = set()
    while True:
        imports = "\n".join(re.findall(r"(?m)^\s*(?:from|import|%run) .*", code))
        looks_up = bool(re.search(r"""["' ]\.\.[/\\"']|\.parent|dirname""", code))
        for place, file in files.items():
            if is_notebook(place) and (place == notebook or not mentions(code, place.name)):
                continue
            if place.is_relative_to(here):
                chosen["exercises" / place.relative_to(here)] = file
            elif {"solutions", "hidden"} & set(place.parts[len(above.parts) :][:1]):
                continue
            elif (
                looks_up
                and place.is_relative_to(above)
                and mentions(code, place.relative_to(above).parts[0])
            ):
                chosen.setdefault(place.relative_to(above), file)
            elif place.suffix == ".py" and re.search(
                rf"(?m)^\s*\S+ +{re.escape(place.stem)}\b", imports
            ):
                chosen.setdefault(PurePosixPath("exercises", place.name), file)
        # A module may name further files.
        modules = {f for p, f in chosen.items() if p.suffix == ".py" and mentions(code, p.name)}
        if modules <= read:
            return chosen, code
        code += "".join(
            f"\n{file.read_text('utf-8', 'replace')}" for file in sorted(modules - read)
        )
        read |= modules
