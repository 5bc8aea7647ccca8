"""The record of what a course folder has been given."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from featlab.teaching.notebook_files import MANIFEST, replace_file

FORMAT = 2


def digest(content: bytes) -> str:
    # Git and editors on Windows change line ends unasked; that is not the student's work.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


@dataclass
class Manifest:
    """`files` maps a path to the notebook's edition, or to the digest of any other file.

    Format 1 had digests for notebooks too, which read as editions that are out of date. A hand-out
    also records when it was made, and what the teacher chose: no `lessons` means all.
    """

    files: dict[str, str] = field(default_factory=dict)
    made: str = ""
    lessons: list[int] = field(default_factory=list)
    included: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            stored = dict(json.loads((folder / MANIFEST).read_bytes()))
            if int(stored.pop("format")) <= FORMAT:
                return cls(dict(stored.pop("files")), **stored)
        except FileNotFoundError, ValueError, KeyError, TypeError:
            # With no record, whatever differs is taken to be the reader's.
            return cls()
        raise ValueError(f"{folder} was made by a newer featlab. Upgrade featlab to open it.")

    def as_bytes(self) -> bytes:
        stored = {key: value for key, value in asdict(self).items() if value or key == "files"}
        return json.dumps({"format": FORMAT} | stored, indent=1, sort_keys=True).encode()

    def write(self, folder: Path) -> None:
        path = folder / MANIFEST
        if not path.exists() or path.read_bytes() != self.as_bytes():
            replace_file(path, self.as_bytes())
