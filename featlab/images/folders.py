"""Finding the images in a folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from featlab.images.formats.signatures import HEAD_SIZE, format_of

_SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".tif", ".tiff", ".bmp", ".gif", ".webp"),
    *(".pbm", ".pgm", ".ppm", ".pnm", ".dcm", ".dicom", ".ima", ".heic", ".heif", ".avif"),
    *(".hif", ".jp2", ".j2k", ".j2c", ".jpf", ".jpx"),
}
_CLUTTER = {
    "__macosx",
    "$recycle.bin",
    "system volume information",
    "@eadir",
    "dicomdir",
    "thumbs.db",
    "desktop.ini",
}


def _is_image(file: Path) -> bool:
    if file.suffix.lower() in _SUFFIXES:
        return True
    if re.fullmatch(r"\.[A-Za-z]\w{0,4}", file.suffix):
        return False
    # With no true suffix, as in IM0001, 1.2.840.113619.2.55 or "Dr. Wu", the contents decide.
    try:
        with file.open("rb") as stream:
            return format_of(stream.read(HEAD_SIZE)) is not None
    except OSError:
        return False


def _search(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    # A link back to a folder above would lead round for ever.
    if (real := folder.resolve()) in above:
        return
    for entry in folder.iterdir():
        if entry.name.startswith(".") or entry.name.lower() in _CLUTTER:
            continue
        if entry.is_dir():
            yield from _search(entry, above | {real})
        elif entry.is_file():
            yield entry


def _files(folder: str | os.PathLike[str]) -> list[Path]:
    root = Path(folder).expanduser()
    if root.is_file():
        raise NotADirectoryError(f"{folder} is a file. Give the folder that holds the images.")
    if not root.is_dir():
        raise FileNotFoundError(f"There is no folder {folder}. Check its name and where it is.")
    return sorted(_search(root, frozenset()), key=lambda file: file.parts)


def image_files(folder: str | os.PathLike[str]) -> list[Path]:
    """The images in a folder and its subfolders, sorted by path in the same way on every system.

    Hidden files and folders, and what macOS and Windows leave behind, are passed over.
    """
    return [file for file in _files(folder) if _is_image(file)]


def other_files(folder: str | os.PathLike[str]) -> list[Path]:
    """The files that `image_files` leaves out because they are not images that featlab reads."""
    return [file for file in _files(folder) if not _is_image(file)]
