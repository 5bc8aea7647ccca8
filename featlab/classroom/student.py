"""Who the student is, and the dice that draw their own numbers."""

import codecs
import hashlib
import math
import os
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from featlab.validation import Array

ID_FILE = "student-id.txt"
ID_TEMPLATE = (
    "# Type your student ID on the line below, as the class list has it, and save this file.\n"
    "# It decides the numbers in your paper exercises.\n"
)
# Taken at import, so that a later cell cannot choose other numbers by changing either.
_GIVEN_ID, _FOLDER = os.environ.get("FEATLAB_STUDENT"), Path.cwd()


class MissingId(ValueError):
    """The class uses student IDs, and this student's cannot be read."""


def normalize_id(text: str) -> str:
    """An ID without differences of case or width, spaces or invisible characters."""
    letters = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c for c in letters if not c.isspace() and unicodedata.category(c) != "Cf")


def read_id(path: Path) -> str:
    data = path.read_bytes()
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    lines = map(
        normalize_id, data.decode("utf-16" if is_utf16 else "utf-8", "replace").splitlines()
    )
    found = {line.partition("#")[0] for line in lines} - {""}
    if len(found) != 1:
        raise MissingId(
            f"Your numbers depend on your student ID. Open {path}, type your ID and nothing else "
            "on a line that does not start with #, and save the file. Then run this cell again."
        )
    if "\N{REPLACEMENT CHARACTER}" in (student := found.pop()):
        raise MissingId(f"Your student ID cannot be read. Save {path} as UTF-8.")
    return student


def student_id() -> str:
    """From FEATLAB_STUDENT, else from the ID file here or one folder up. Empty if there is none."""
    given = os.environ.get("FEATLAB_STUDENT") if _GIVEN_ID is None else _GIVEN_ID
    if given is not None:
        return normalize_id(given)
    files = (folder / ID_FILE for folder in (_FOLDER, _FOLDER.parent))
    return next((read_id(path) for path in files if path.is_file()), "")


class Dice:
    """Random numbers made by SHA-256, so that no platform or version of NumPy changes them."""

    def __init__(self, seed: str) -> None:
        self._seed, self._throws = seed, count()

    def integer(self, low: int, high: int) -> int:
        """From low to high, both included."""
        digest = hashlib.sha256(f"{self._seed}/{next(self._throws)}".encode()).digest()
        return int(low) + int.from_bytes(digest) % int(high - low + 1)

    def integers(self, low: int, high: int, *shape: int) -> Array:
        return np.reshape([self.integer(low, high) for _ in range(math.prod(shape))], shape)

    def choice[T](self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def sample[T](self, options: Iterable[T], size: int) -> list[T]:
        """Some of the options, none of them twice, in a random order."""
        left = list(options)
        return [left.pop(self.integer(0, len(left) - 1)) for _ in range(size)]
