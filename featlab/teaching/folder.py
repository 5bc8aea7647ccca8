"""A reader's own course folder: making it, and bringing it up to date with their work kept."""

import glob
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from nbformat import NotebookNode

from featlab.classroom.student import ID_FILE
from featlab.teaching.exercises import generate_exercise, is_worked_in
from featlab.teaching.handout import open_handout
from featlab.teaching.manifest import Manifest, digest
from featlab.teaching.notebook_files import (
    HANDED_OUT,
    STUDENT_NOTE,
    edition_of,
    fingerprint,
    is_checkout,
    is_student_copy,
    parse_notebook,
    read_notebook,
    replace_file,
    shipped_course,
    write_notebook,
)
from featlab.teaching.upgrade.changes import Changes
from featlab.teaching.upgrade.clone import finish_pull
from featlab.teaching.upgrade.editions import base_of, format_1, known_editions, record_edition
from featlab.teaching.upgrade.merge import merge
from featlab.teaching.upgrade.open_notebooks import open_notebooks
from featlab.teaching.upgrade.pairing import pair_known
from featlab.teaching.versions import (
    current_edition,
    notebook_names,
    offered,
    original_name,
    write_beside,
)


def _upgrade(
    path: Path,
    new: NotebookNode,
    recorded: str | None,
    changes: Changes,
    in_use: Callable[[], set[Path]],
) -> None:
    """Bring one of the reader's notebooks to the new edition, if it is not there yet."""
    folder, saved = changes.folder, path.read_bytes()
    mine, shown = parse_notebook(saved, path), path.relative_to(folder).as_posix()
    if edition_of(mine) == edition_of(new):
        return
    # The reader cannot have started from an edition that arrives only now.
    arriving = None if recorded == edition_of(new) else edition_of(new)
    editions = known_editions(folder, f"{path.parent.name}/{original_name(path)}", but=arriving)
    solution = folder / "solutions" / path.name
    # `featlab refresh` has made this exercise from the reader's own version of the solution.
    home_made = (
        path.parent.name == "exercises"
        and solution.exists()
        and edition_of(mine) not in (None, *editions)
    )
    if home_made and not arriving:
        return
    if recorded is None and not edition_of(mine) and not pair_known(mine.cells, new.cells):
        raise ValueError(
            f"{shown} is a notebook of your own. For the course's: featlab fresh {shown}"
        )
    merged = merge(base_of(mine, editions), mine, new)
    if path in in_use():
        raise ValueError(
            f"{shown} is open in JupyterLab. Save it, choose File > Close and Shut Down Notebook, "
            "and run: featlab update"
        )
    changes.back_up(shown, saved)
    if path.read_bytes() != saved:
        raise ValueError(f"{shown} was saved just now. Run: featlab update")
    if not (home_made and recorded and generate_exercise(solution, path)):
        write_notebook(merged.notebook, path)
    changes.note_update(shown, merged.conflicts)


def _recover_originals(folder: Path) -> None:
    """Hidden files get lost in sharing, and with them what the teacher handed out."""
    for name in notebook_names(folder):
        if not (original := folder / HANDED_OUT / name).exists():
            with suppress(ValueError, OSError):
                if not is_worked_in(folder / name):
                    replace_file(original, (folder / name).read_bytes())
                elif name in format_1() and not edition_of(read_notebook(folder / name)):
                    write_notebook(format_1()[name], original)


def _update_notebooks(course: Path, manifest: Manifest, changes: Changes) -> None:
    folder = changes.folder
    in_use = cache(lambda: open_notebooks(folder))
    # Solutions come before the exercises that may be made from them.
    for name in reversed(offered(course, folder)):
        path, recorded = folder / name, manifest.files.get(name)
        with changes.attempt():
            new = current_edition(course, folder, name)
            record_edition(folder, name, new)
            for fresh in path.parent.glob(f"{glob.escape(path.stem)}_fresh*.ipynb"):
                if original_name(fresh) == path.name:
                    with changes.attempt():
                        _upgrade(fresh, new, recorded, changes, in_use)
            if path.exists():
                _upgrade(path, new, recorded, changes, in_use)
            elif recorded:
                changes.deleted.append(name)
            else:
                write_notebook(new, path)
                changes.added.append(name)
            manifest.files[name] = fingerprint(new)
    for names in (changes.added, changes.updated, changes.deleted):
        names.sort()


def _take_file(name: str, content: bytes, manifest: Manifest, changes: Changes) -> None:
    """A file other than a course notebook is replaced whole, unless the reader has changed it."""
    path, recorded, new = changes.folder / name, manifest.files.get(name), digest(content)
    if not path.exists():
        replace_file(path, content)
        changes.added.append(name)
    elif new not in (recorded, present := digest(path.read_bytes())):
        if present == recorded:
            changes.back_up(name, path.read_bytes())
            replace_file(path, content)
            changes.updated.append(name)
        else:
            beside = write_beside(path, content).name
            changes.remarks.append(f"{name} is left as you have it. The new one is {beside}.")
    manifest.files[name] = new


def _take_handout(handout: Path, manifest: Manifest, changes: Changes) -> None:
    folder = changes.folder
    if folder == handout.resolve():
        raise ValueError(f"{folder} is the hand-out itself. Name your own folder with --folder.")
    if not is_student_copy(folder) and notebook_names(folder):
        raise ValueError(
            f"{folder} was not made from a hand-out. Name your class's folder, or a new one, "
            "with --folder."
        )
    with open_handout(handout) as (top, names):
        made = Manifest.read(top).made
        if made and made < manifest.made:
            raise ValueError(f"{handout} is older than the hand-out that {folder} has already.")
        manifest.made = made or manifest.made
        replace_file(folder / STUDENT_NOTE, (top / STUDENT_NOTE).read_bytes())
        notebooks = notebook_names(top)
        for name in names:
            content, original = (top / name).read_bytes(), folder / HANDED_OUT / name
            with changes.attempt():
                if name in notebooks:
                    with suppress(FileNotFoundError, ValueError):
                        record_edition(folder, name, read_notebook(original))
                    replace_file(original, content)
                elif not (name == ID_FILE and (folder / name).exists()):
                    _take_file(name, content, manifest, changes)


def copy_course(course: Path, folder: Path, handout: Path | None = None) -> Changes:
    """Update a folder from a course. A student copy takes only what its teacher has handed out."""
    folder = folder.resolve()
    manifest, changes = Manifest.read(folder), Changes(folder)
    if is_student_copy(folder):
        _recover_originals(folder)
    if handout:
        _take_handout(handout, manifest, changes)
    _update_notebooks(course, manifest, changes)
    with changes.attempt():
        manifest.write(folder)
    return changes


def is_behind(folder: Path) -> bool:
    """Whether the installed course has editions that this folder has not been given."""
    course, files = shipped_course(), Manifest.read(folder).files
    names = set(offered(course, folder)) & set(files)
    return any(files[name] != fingerprint(current_edition(course, folder, name)) for name in names)


def update_folder(folder: Path, handout: Path | None = None) -> Changes:
    """Make or upgrade a reader's folder, from a hand-out (folder or zip) or the installed course.

    It asks and prints nothing. The result prints as a report for the reader.
    """
    if is_checkout(folder) and not handout:
        return finish_pull(folder)
    return copy_course(shipped_course(), folder, handout)
