"""What an update has done to a folder, and how that is told."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from featlab.teaching.notebook_files import MANIFEST, replace_file


@dataclass
class Changes:
    """`waiting` says why some files are not up to date. The next update tries them again."""

    folder: Path
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    backups: Path | None = None

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """One file that cannot be read or written does not hold up the others."""
        try:
            yield
        except (ValueError, OSError) as error:
            self.waiting.append(str(error))

    def back_up(self, name: str, content: bytes) -> None:
        numbered = (self.folder / MANIFEST.with_name("backups") / str(n) for n in count(1))
        self.backups = self.backups or next(path for path in numbered if not path.exists())
        replace_file(self.backups / name, content)

    def note_update(self, name: str, conflicts: int) -> None:
        self.updated.append(name)
        if conflicts:
            self.remarks.append(
                f"{name}: the course changed {conflicts} of the cells that you had changed. "
                "Your text is kept."
            )

    def __str__(self) -> str:
        lines = [f"Your course is in {self.folder}"]
        if self.added:
            lines.append(f"Added: {_some(self.added)}")
        if self.updated:
            lines.append(f"Updated, with your answers and notes kept: {_some(self.updated)}")
            lines.append(f"The earlier files are in {self.backups}")
        if self.deleted:
            lines.append(
                f"Left out, because you deleted them: {_some(self.deleted)}. "
                f"To get one back: featlab fresh {self.deleted[0]}"
            )
        return "\n".join([*lines, *self.remarks, *(f"Not updated: {why}" for why in self.waiting)])


def _some(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= 4 else f"{len(names)} files"
