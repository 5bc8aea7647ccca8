"""The editions of a notebook that a folder has been given, which an upgrade compares with.

A notebook names its own edition, so it is upgraded rightly even after an old tab or a backup has
been saved over it.
"""

import copy
import json
import lzma
from contextlib import suppress
from functools import cache
from pathlib import Path

from nbformat import NotebookNode, from_dict, v4

from featlab.teaching.notebook_files import (
    HANDED_OUT,
    MANIFEST,
    edition_of,
    fingerprint,
    read_notebook,
    write_notebook,
)
from featlab.teaching.upgrade.pairing import text

_EDITIONS = MANIFEST.with_name("editions")
# Format 1 recorded no cells. This is {path: notebook without outputs} of its only release.
_FORMAT_1 = Path(__file__).with_name("format_1.json.xz")


@cache
def format_1() -> dict[str, NotebookNode]:
    return dict(from_dict(json.loads(lzma.decompress(_FORMAT_1.read_bytes()))))


def without_outputs(notebook: NotebookNode) -> NotebookNode:
    bare = copy.deepcopy(notebook)
    for cell in bare.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return bare


def record_edition(folder: Path, name: str, edition: NotebookNode) -> None:
    path = (folder / _EDITIONS / name).with_suffix("") / f"{fingerprint(edition)}.ipynb"
    if not path.exists():
        write_notebook(without_outputs(edition), path)


def known_editions(folder: Path, name: str, but: str | None) -> dict[str, NotebookNode]:
    """By fingerprint: those that the folder has been given, but for one, and that of format 1."""
    recorded = sorted((folder / _EDITIONS / name).with_suffix("").glob("*.ipynb"))
    given = []
    for path in [*recorded, folder / HANDED_OUT / name]:
        with suppress(FileNotFoundError, ValueError):
            given.append(read_notebook(path))
    first = [format_1()[name]] if name in format_1() else []
    return {fingerprint(e): e for e in [*(e for e in given if fingerprint(e) != but), *first]}


def base_of(mine: NotebookNode, editions: dict[str, NotebookNode]) -> NotebookNode:
    """The edition that the notebook names; or else the most like it; or else an empty one."""
    if (named := edition_of(mine)) in editions:
        return editions[named]
    if named == fingerprint(mine):
        return mine
    typed = set(map(text, mine.cells))
    related = [e for e in editions.values() if typed & set(map(text, e.cells))]
    return min(
        related, key=lambda e: len(typed ^ set(map(text, e.cells))), default=v4.new_notebook()
    )
