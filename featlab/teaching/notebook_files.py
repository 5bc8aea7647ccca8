"""Where the course's notebooks are, and how one is read, written and recognised."""

import hashlib
import json
import uuid
from pathlib import Path

import nbformat
from nbformat import NotebookNode

import featlab

PARTS = ("notebooks", "exercises", "solutions")
# {"format": 1, "files": {path: SHA-256 of the file as it was last copied}}
MANIFEST = Path(".featlab", "manifest.json")
# Marks a teacher's copy for students. It is visible, because hidden files get lost in sharing.
STUDENT_NOTE = "STUDENT-COPY.md"


def is_checkout(folder: Path) -> bool:
    return all((folder / name).exists() for name in ("pyproject.toml", "featlab/classroom", *PARTS))


def shipped_course() -> Path:
    """The folder that holds the notebooks: inside the installed package, or else its checkout."""
    package = Path(featlab.__file__).resolve().parent
    return package / "course" if (package / "course").is_dir() else package.parent


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(
            f"{path} is not a whole notebook. Save it again from JupyterLab."
        ) from error


def require_unused(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ValueError(f"{folder} is already in use. Name a new or empty folder.")


def replace_file(path: Path, content: bytes) -> None:
    """Write all of the file or none of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    replace_file(path, (nbformat.writes(notebook) + "\n").encode())


def name_cells(notebook: NotebookNode) -> None:
    """Give an id to each cell that has none of its own. Upgrades follow a cell by its id."""
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    taken = set()
    for cell in notebook.cells:
        while not cell.get("id") or cell.id in taken:
            cell.id = hashlib.sha256(f"{cell.get('id')}{cell.source}".encode()).hexdigest()[:10]
        taken.add(cell.id)


def drop_widgets(notebook: NotebookNode) -> None:
    """With no widget to look for, JupyterLab shows an explorer's still picture."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)


def fingerprint(notebook: NotebookNode) -> str:
    """A digest of what is typed in the cells. Running a notebook does not change it."""
    typed = [(cell.cell_type, cell.source) for cell in notebook.cells if cell.source.strip()]
    return hashlib.sha256(json.dumps(typed).encode()).hexdigest()[:16]


def default_folder() -> Path:
    """The course folder that we are in; else the checkout that we run from; else ./featlab-course."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if is_checkout(folder) or any(
            (folder / mark).exists() for mark in (MANIFEST, STUDENT_NOTE)
        ):
            return folder
    return shipped_course() if is_checkout(shipped_course()) else here / "featlab-course"
