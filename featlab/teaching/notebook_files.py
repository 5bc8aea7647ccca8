"""Where the course's notebooks are, and how one is read, written and recognised."""

import hashlib
import json
import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

import nbformat
from jupyter_core.paths import jupyter_data_dir
from nbformat import NotebookNode, from_dict

import featlab

PARTS = ("notebooks", "exercises", "solutions")
MANIFEST = Path(".featlab", "manifest.json")
# In a student copy, the teacher's notebooks as they were last handed out.
HANDED_OUT = MANIFEST.with_name("originals")
# Marks a teacher's copy for students. It is visible, because hidden files get lost in sharing.
STUDENT_NOTE = "STUDENT-COPY.md"


def is_checkout(folder: Path) -> bool:
    return all((folder / name).exists() for name in ("pyproject.toml", "featlab/classroom", *PARTS))


def is_student_copy(folder: Path) -> bool:
    return (folder / STUDENT_NOTE).exists()


def shipped_course() -> Path:
    """The folder that holds the notebooks: inside the installed package, or else its checkout."""
    package = Path(featlab.__file__).resolve().parent
    return package / "course" if (package / "course").is_dir() else package.parent


def parse_notebook(content: bytes, path: Path) -> NotebookNode:
    try:
        return nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(
            f"{path} is not a whole notebook. Save it again from JupyterLab."
        ) from error


def read_notebook(path: Path) -> NotebookNode:
    return parse_notebook(path.read_bytes(), path)


def require_unused(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ValueError(f"{folder} is already in use. Name a new or empty folder.")


def replace_file(path: Path, content: bytes) -> None:
    """Write all of the file or none of it."""
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise type(error)(
            f"{path} cannot be written ({error.strerror or error}), and is as it was. Check that "
            "the disk has room, and that the file is not read-only or open in another program."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    replace_file(path, notebook_bytes(notebook))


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


def edition_of(notebook: NotebookNode) -> str | None:
    """The fingerprint that the notebook had when it was issued."""
    return notebook.metadata.get("featlab", {}).get("issued")


def stamped(notebook: NotebookNode) -> NotebookNode:
    """The notebook as an edition of its own."""
    own = notebook.metadata.get("featlab", {}) | {"issued": fingerprint(notebook)}
    return from_dict(notebook | {"metadata": notebook.metadata | {"featlab": own}})


def _last_opened() -> Path:
    """The file that names the folder last opened. Each installation has its own."""
    state = os.environ.get("FEATLAB_STATE_DIR") or Path(jupyter_data_dir(), "featlab")
    installation = hashlib.sha256(os.fsencode(shipped_course())).hexdigest()[:16]
    return Path(state, f"last-opened-{installation}")


def remember_folder(folder: Path) -> None:
    with suppress(OSError):
        replace_file(_last_opened(), os.fsencode(folder.resolve()))


def _is_course_folder(folder: Path) -> bool:
    return is_checkout(folder) or is_student_copy(folder) or (folder / MANIFEST).exists()


def enclosing_folder() -> Path | None:
    """The course folder or checkout that we are in."""
    return next(filter(_is_course_folder, (Path.cwd(), *Path.cwd().parents)), None)


def default_folder() -> Path:
    """The course folder that we are in; else the one last opened; else a checkout; else a new one.

    Being in a checkout says little: it is where featlab is run from, whichever folder is worked in.
    """
    here = enclosing_folder()
    if here and not is_checkout(here):
        return here
    with suppress(OSError, ValueError):
        if _is_course_folder(last := Path(os.fsdecode(_last_opened().read_bytes()))):
            return last
    checkout = shipped_course() if is_checkout(shipped_course()) else None
    return here or checkout or Path.cwd() / "featlab-course"
