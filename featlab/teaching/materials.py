"""Which of the files in a teacher's course the notebooks use, and which may never leave it."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

_PRIVATE = ("hidden", "solutions")
_MARKS = ("marks.csv", "gradebook.db")
_LITTER = ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")
_STRING = re.compile(r"""(?=["']([^"'\n]+)["'])""")
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +import|import +([\w., ]+)|%run +(\S+)\.py)", re.M)
_IN_PROSE = re.compile(r"""(?=[(<`"']([^()<>`"'\n]+\.\w+))|([\w./%-]+\.\w+)""")


def _leads_up(folder: Path) -> bool:
    return any(above.resolve().is_relative_to(folder.resolve()) for above in folder.parents)


def files_in(folder: Path) -> list[str]:
    """The paths of the files that a person would see in it, at any depth."""
    found = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        for names in (folders, files):
            names[:] = [name for name in names if name[0] != "." and name not in _LITTER]
        # A link to a folder further up would never end.
        folders[:] = [name for name in folders if not _leads_up(Path(parent, name))]
        found += [Path(parent, name).relative_to(folder).as_posix() for name in files]
    return sorted(found)


def is_private(course: Path, name: str) -> bool:
    """Whether it is among the solutions or the hidden checks, even by way of a link."""
    path = (course / name).resolve()
    return any(path.is_relative_to((course / part).resolve()) for part in _PRIVATE)


def _gives_away(course: Path, name: str) -> bool:
    """Marking's results, and notebooks in any form: a chance mention must not hand these out."""
    path = course / name
    inner = [course / p for p in Path(name).parents if p.name not in ("", "notebooks", "exercises")]
    return (
        path.suffix == ".ipynb"
        or (course / "solutions" / f"{path.name.partition('.')[0]}.ipynb").exists()
        or (path.suffix in (".py", ".md", ".html") and b"BEGIN SOLUTION" in path.read_bytes())
        or path.name in _MARKS
        or any(f.name == "feedback" or (f / m).exists() for f in inner for m in _MARKS)
    )


def _in_code(code: str) -> Iterator[str]:
    """Patterns for the files and folders that it names, and the modules that it imports."""
    for string in _STRING.findall(code):
        pattern = re.sub(r"\{[^}]*\}", "*", string.replace("\\\\", "/").replace("\\", "/"))
        # A string that starts with a wildcard, such as f"{name}.csv", could be anything.
        if re.match(r"[./]*[^*./]", pattern):
            yield from (pattern, f"{pattern}/*")
    for line in _IMPORT.findall(code):
        for module in re.findall(r"(?:^|,) *([\w/]+)", "".join(line)):
            yield from (f"{module}.py", f"{module}/*.py")


def _named(notebook: NotebookNode) -> Iterator[str]:
    for cell in notebook.cells:
        if cell.cell_type == "code":
            yield from _in_code(cell.source)
        else:
            yield from (unquote("".join(found)) for found in _IN_PROSE.findall(cell.source))


def used_files(
    course: Path, files: list[str], part: str, notebooks: Iterable[NotebookNode], code: str = ""
) -> set[str]:
    """Those of the course's files that a part's notebooks or this code use, modules' needs included."""
    used: set[str] = set()
    waiting = {pattern for notebook in notebooks for pattern in _named(notebook)}
    waiting |= set(_in_code(code))
    while waiting:
        pattern = Path(os.path.normpath(f"{part}/{waiting.pop()}")).as_posix()
        if pattern in ("*", "notebooks/*", "exercises/*"):
            continue
        pattern = re.sub(r"[\[?]", r"[\g<0>]", pattern)
        for name in (name for name in files if name not in used and fnmatchcase(name, pattern)):
            if not (is_private(course, name) or _gives_away(course, name)):
                used.add(name)
                if name.endswith(".py"):
                    waiting |= set(_in_code((course / name).read_text("utf-8", "replace")))
    return used
