"""Untouched versions of the course's notebooks, and fresh copies of them."""

import re
import shutil
from itertools import count
from pathlib import Path

from nbformat import NotebookNode

from featlab.teaching.exercises import add_grading_metadata, is_worked_in, without_answers
from featlab.teaching.notebook_files import (
    HANDED_OUT,
    PARTS,
    default_folder,
    edition_of,
    enclosing_folder,
    is_checkout,
    is_student_copy,
    name_cells,
    notebook_bytes,
    parse_notebook,
    read_notebook,
    replace_file,
    shipped_course,
    stamped,
)
from featlab.teaching.upgrade.clone import git
from featlab.teaching.upgrade.editions import format_1, record_edition
from featlab.teaching.upgrade.merge import merge

_COPY = re.compile(r"(_fresh\d*|-Copy\d+)+$")
_OWN_CHECKS = re.compile(r"^import (\w+) as exercise$", re.M)


def original_name(path: Path) -> str:
    """The name of the notebook that this one is a copy of, or else its own."""
    return f"{_COPY.sub('', path.stem)}.ipynb"


def originals(part: Path) -> list[Path]:
    """The numbered notebooks in a folder, without the copies that readers make of them."""
    return sorted(p for p in part.glob("[0-9]*.ipynb") if p.name == original_name(p))


def notebook_names(course: Path) -> list[str]:
    """The paths of the numbered notebooks, from the top of the course."""
    return [f"{part}/{path.name}" for part in PARTS for path in originals(course / part)]


def teachers_course(folder: Path | None) -> Path:
    """The folder named, or else the course that we are in, or else the installed one."""
    if folder is None:
        made_here = Path.cwd() / "featlab-course"
        return enclosing_folder() or (made_here if made_here.is_dir() else shipped_course())
    if not any((folder / part).is_dir() for part in PARTS):
        raise ValueError(f"{folder} is not a course folder. Make one with: featlab start {folder}")
    return folder


def issue_exercise(path: Path) -> NotebookNode:
    """The exercise made from this solution: the teacher may have worked in exercises/."""
    solution = read_notebook(path)
    name_cells(solution)
    add_grading_metadata(solution)
    return without_answers(solution, path)


def issue_exercises(course: Path) -> dict[str, NotebookNode]:
    issued = {path.stem: issue_exercise(path) for path in originals(course / "solutions")}
    if not issued:
        raise ValueError(f"{course} has no solutions. Name your own course folder with --course.")
    return issued


def copy_materials(part: Path, destination: Path) -> None:
    """Copy what a teacher keeps beside the notebooks, such as images."""
    if part.is_dir():
        left_out = shutil.ignore_patterns(".*", "*.ipynb", "__pycache__")
        shutil.copytree(part, destination, ignore=left_out, dirs_exist_ok=True)


def own_checks(solution: Path) -> list[Path]:
    """The teacher's module that a solution imports as `exercise`, if it has one."""
    names = _OWN_CHECKS.findall("\n".join(cell.source for cell in read_notebook(solution).cells))
    return [path for name in names if (path := solution.with_name(f"{name}.py")).is_file()]


def copy_own_checks(solution: Path, destination: Path) -> None:
    for module in own_checks(solution):
        replace_file(destination / module.name, module.read_bytes())


def _shipped(course: Path, name: str) -> NotebookNode:
    # Someone may have answered the exercises of a checkout.
    if name.startswith("exercises/") and is_checkout(course) and is_worked_in(course / name):
        return issue_exercise(course / "solutions" / Path(name).name)
    return read_notebook(course / name)


def _handed_out(course: Path, folder: Path, name: str) -> NotebookNode:
    """A lesson handed out in format 1 calls a library that has changed, so it is upgraded too."""
    notebook = read_notebook(folder / HANDED_OUT / name)
    if not edition_of(notebook) and name in format_1() and (course / name).is_file():
        return merge(format_1()[name], notebook, _shipped(course, name)).notebook
    return notebook


def offered(course: Path, folder: Path) -> list[str]:
    """The notebooks that belong in a folder. A student copy has only those that its teacher gave."""
    return notebook_names(folder / HANDED_OUT if is_student_copy(folder) else course)


def current_edition(course: Path, folder: Path, name: str) -> NotebookNode:
    """A notebook of this folder as it is with nobody's work in it."""
    if (folder / HANDED_OUT / name).is_file():
        return stamped(_handed_out(course, folder, name))
    if course.resolve() != folder.resolve() or name.startswith("exercises/"):
        return stamped(_shipped(course, name))
    if committed := git(course, "show", f"HEAD:./{name}"):
        return stamped(parse_notebook(committed, course / name))
    raise ValueError(
        f"featlab runs from {course}, and git has no other copy of {name}. Download it again."
    )


def untouched(folder: Path, part: str, name: str) -> bytes | None:
    """A notebook of this course folder as it was handed out, or None if none has that name."""
    course, path = shipped_course(), f"{part}/{name}"
    # A student copy that has lost its hidden files falls back on the installed course.
    source = folder / HANDED_OUT if (folder / HANDED_OUT).is_dir() else course
    if part == "solutions" and is_student_copy(folder):
        return None
    if is_checkout(source) and part == "exercises" and (source / "solutions" / name).is_file():
        return notebook_bytes(issue_exercise(source / "solutions" / name))
    # In a checkout, git still has a notebook that was deleted.
    if (source / path).is_file() or (source == folder and git(source, "show", f"HEAD:./{path}")):
        return notebook_bytes(current_edition(course, folder, path))
    return None


def _locate(notebook: Path) -> Path:
    """A bare name means the exercise. A path is taken from the top of the course, or else from here."""
    path = notebook.with_name(f"{notebook.name.removesuffix('.ipynb')}.ipynb")
    places = [default_folder() / path, path.absolute()]
    if len(path.parts) == 1:
        # A file's whole name, typed beside it, means that file.
        beside = (
            [path.absolute()] if notebook.suffix and Path.cwd().parent == default_folder() else []
        )
        places = [*beside, default_folder() / "exercises" / path]
    elif path.parts[0] == "..":
        places.reverse()
    for place in places:
        if place.parent.is_dir() and place.parent.resolve().name in PARTS:
            return place.parent.resolve() / place.name
    raise ValueError(
        f"{notebook} is not in a course folder. Go to yours, and name the notebook as in: "
        "featlab fresh exercises/14_otsu.ipynb"
    )


def write_beside(path: Path, content: bytes) -> Path:
    """Write a file under this name, or else under the first free one, and return that."""
    numbered = (path.with_stem(f"{path.stem}_fresh{n if n > 1 else ''}") for n in count(1))
    target = next(p for p in numbered if not p.exists()) if path.exists() else path
    replace_file(target, content)
    return target


def fresh_copy(notebook: Path) -> Path:
    """Write the untouched notebook beside the reader's, and return its path."""
    path = _locate(notebook)
    path = path.with_name(original_name(path))
    folder, name = path.parents[1], f"{path.parent.name}/{path.name}"
    content = untouched(folder, path.parent.name, path.name)
    if content is None:
        raise ValueError(f"The course in {folder} has no {name}. Check the name.")
    record_edition(folder, name, parse_notebook(content, path))
    return write_beside(path, content)
