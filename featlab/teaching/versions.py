"""Untouched versions of the course: a fresh notebook, and a whole copy for students."""

import re
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from featlab.teaching.exercises import add_grading_metadata, without_answers
from featlab.teaching.folder import copy_course
from featlab.teaching.notebook_files import (
    MANIFEST,
    PARTS,
    STUDENT_NOTE,
    default_folder,
    is_checkout,
    read_notebook,
    replace_file,
    require_unused,
    shipped_course,
    write_notebook,
)

# In a student copy, the teacher's notebooks as they were handed out.
_HANDED_OUT = MANIFEST.with_name("originals")
_COPY = re.compile(r"(_fresh\d*|-Copy\d+)+$")
_OWN_CHECKS = re.compile(r"^import (\w+) as exercise$", re.M)
_NOTE = """# Your copy of the course

With featlab installed, open a terminal in this folder.

| To | Run |
|---|---|
| Open the lessons | `featlab start .` |
| See which exercises pass | `featlab progress` |
| Get a fresh notebook beside yours | `featlab fresh exercises/NAME.ipynb` |

Save before you hand in a notebook from `exercises/`. It is marked by running it from top to bottom.

Keep this file: it tells featlab to leave your teacher's notebooks as they are.
"""


def original_name(path: Path) -> str:
    """The name of the notebook that this one is a copy of, or else its own."""
    return f"{_COPY.sub('', path.stem)}.ipynb"


def originals(part: Path) -> list[Path]:
    """The numbered notebooks in a folder, without the copies that readers make of them."""
    return sorted(p for p in part.glob("[0-9]*.ipynb") if p.name == original_name(p))


def teachers_course(folder: Path | None) -> Path:
    """The folder named, or else the course that we are in, or else the installed one."""
    if folder is None:
        return default_folder() if default_folder().is_dir() else shipped_course()
    if not any((folder / part).is_dir() for part in PARTS):
        raise ValueError(f"{folder} is not a course folder. Make one with: featlab start {folder}")
    return folder


def issue_exercises(course: Path) -> dict[str, NotebookNode]:
    """Each exercise by name, made from its solution: the teacher may have worked in exercises/."""
    issued = {}
    for path in originals(course / "solutions"):
        solution = read_notebook(path)
        add_grading_metadata(solution)
        issued[path.stem] = without_answers(solution)
    if not issued:
        raise ValueError(f"{course} has no solutions. Name your own course folder with --course.")
    return issued


def copy_materials(part: Path, destination: Path) -> None:
    """Copy what a teacher keeps beside the notebooks, such as images."""
    if part.is_dir():
        left_out = shutil.ignore_patterns(".*", "*.ipynb", "__pycache__")
        shutil.copytree(part, destination, ignore=left_out, dirs_exist_ok=True)


def copy_own_checks(solution: Path, destination: Path) -> None:
    """Copy the teacher's module that a solution imports as `exercise`, if it has one."""
    for cell in read_notebook(solution).cells:
        for name in _OWN_CHECKS.findall(cell.source):
            if (module := solution.with_name(f"{name}.py")).is_file():
                replace_file(destination / module.name, module.read_bytes())


def copy_exercise_materials(course: Path, destination: Path) -> None:
    """Copy all that the exercises need in order to run, and nothing else from solutions/."""
    copy_materials(course / "exercises", destination)
    for solution in originals(course / "solutions"):
        copy_own_checks(solution, destination)


def make_student_copy(course: Path, destination: Path) -> int:
    """Write the lessons and blank exercises to a new folder. Returns the number of exercises."""
    destination = destination.resolve()
    require_unused(destination)
    if any(destination.is_relative_to(course.resolve() / part) for part in PARTS):
        raise ValueError(f"{destination} is among the notebooks. Name a folder outside them.")
    exercises = issue_exercises(course)
    with tempfile.TemporaryDirectory() as scratch:
        # Not the scratch folder itself, whose private permissions would be passed on.
        draft = Path(scratch, "copy")
        for lesson in originals(course / "notebooks"):
            write_notebook(read_notebook(lesson), draft / _HANDED_OUT / "notebooks" / lesson.name)
        for name, exercise in exercises.items():
            write_notebook(exercise, draft / _HANDED_OUT / "exercises" / f"{name}.ipynb")
        copy_course(draft / _HANDED_OUT, draft)
        copy_materials(course / "notebooks", draft / "notebooks")
        copy_exercise_materials(course, draft / "exercises")
        (draft / STUDENT_NOTE).write_text(_NOTE, encoding="utf-8")
        shutil.copytree(draft, destination, dirs_exist_ok=True)
    return len(exercises)


def _committed(checkout: Path, name: str) -> bytes:
    if shutil.which("git"):
        git = subprocess.run(["git", "show", f"HEAD:./{name}"], cwd=checkout, capture_output=True)
        if git.returncode == 0:
            return git.stdout
    raise ValueError(
        f"featlab runs from {checkout}, and git has no other copy of {name}. Download it again."
    )


def untouched(folder: Path, part: str, name: str) -> bytes | None:
    """A notebook of this course folder as it was handed out, or None if none has that name."""
    source = folder / _HANDED_OUT if (folder / _HANDED_OUT).is_dir() else shipped_course()
    if not (source / part / name).is_file() or (
        part == "solutions" and (folder / STUDENT_NOTE).exists()
    ):
        return None
    if is_checkout(source) and part == "exercises":
        return nbformat.writes(without_answers(read_notebook(source / "solutions" / name))).encode()
    if source.resolve() == folder.resolve():
        return _committed(source, f"{part}/{name}")
    return (source / part / name).read_bytes()


def _locate(notebook: Path) -> Path:
    """The notebook meant by a path from here or from the course's top; or else an exercise."""
    path = notebook.with_name(f"{notebook.name.removesuffix('.ipynb')}.ipynb")
    for place in (path.absolute(), default_folder() / path, default_folder() / "exercises" / path):
        if place.parent.is_dir() and place.parent.resolve().name in PARTS:
            return place.parent.resolve() / place.name
    raise ValueError(
        f"{notebook} is not in a course folder. Go to yours, and name the notebook as in: "
        "featlab fresh exercises/14_otsu.ipynb"
    )


def fresh_copy(notebook: Path) -> Path:
    """Write the untouched notebook under the first free name, and return that."""
    path = _locate(notebook)
    path = path.with_name(original_name(path))
    content = untouched(path.parents[1], path.parent.name, path.name)
    if content is None:
        raise ValueError(f"The course has no {path.parent.name}/{path.name}. Check the name.")
    numbered = (path.with_stem(f"{path.stem}_fresh{n if n > 1 else ''}") for n in count(1))
    target = next(p for p in numbered if not p.exists()) if path.exists() else path
    with target.open("xb") as file:
        file.write(content)
    return target
