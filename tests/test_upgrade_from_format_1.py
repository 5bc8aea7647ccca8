"""A folder made by the first release, worked in, then upgraded. For one lesson, add `-k 14`."""

import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat import v4, validate

from featlab.cli import main
from featlab.teaching.exercises import checked_exercise, is_answer
from featlab.teaching.notebook_files import read_notebook, write_notebook
from featlab.teaching.upgrade.clone import git
from featlab.teaching.upgrade.editions import format_1, without_outputs
from featlab.teaching.upgrade.names import statements, variables

ROOT = Path(__file__).parents[1]
RELEASE = "9c91485"
NAMES = [Path(name).name for name in format_1() if name.startswith("notebooks/")]
WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The release's files, or None in a download without git's history."""
    if archive := git(ROOT, "archive", RELEASE):
        folder = tmp_path_factory.mktemp("release")
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(folder, filter="data")
        return folder
    return None


def python_of(release, program, *words):
    subprocess.run([sys.executable, "-c", program, *words], cwd=release, check=True)


@pytest.fixture(scope="module")
def whole_old_folder(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    if release:
        program = """
import sys, pathlib
from featlab.classroom.course.folder import copy_course
copy_course(pathlib.Path.cwd(), pathlib.Path(sys.argv[1]))"""
        python_of(release, program, folder)
        return folder
    for name, notebook in format_1().items():
        write_notebook(notebook, folder / name)
    files = {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in format_1()}
    (folder / ".featlab").mkdir()
    (folder / ".featlab/manifest.json").write_text(json.dumps({"format": 1, "files": files}))
    return folder


def old_folder(whole, folder, name):
    """The folder of a reader who has deleted all but one notebook."""
    shutil.copytree(whole / ".featlab", folder / ".featlab")
    (folder / name).parent.mkdir()
    return Path(shutil.copy(whole / name, folder / name))


def update(path):
    before = path.read_bytes()
    assert main(["update", "--folder", str(path.parents[1])]) == 0
    notebook = read_notebook(path)
    validate(notebook)
    assert WIDGET not in path.read_text(encoding="utf-8")
    backups = [p.read_bytes() for p in path.parents[1].glob(f".featlab/backups/*/*/{path.name}")]
    assert path.read_bytes() == before or before in backups
    return notebook


def run(notebook, folder):
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": folder}}).execute()
    return [c for c in notebook.cells if any("ename" in o for o in c.get("outputs", ()))]


def annotate(lesson):
    """Autosaved after a run, with a third of its cells edited, and notes and trials among them."""
    cells, marks = [], []
    for number, cell in enumerate(lesson.cells):
        cells.append(cell)
        mark = f"reader{number}x"
        if cell.cell_type == "code" and cell.source.startswith("explore.") and cell.outputs:
            cell.outputs[-1].data[WIDGET] = {"model_id": "0", "version_major": 2}
        if number % 3 == 1 or re.search(r"^from featlab\.\w+\.", cell.source, re.M):
            first, newline, rest = cell.source.partition("\n")
            cell.source = f"{first}  # {mark}{newline}{rest}"
        elif names := sorted(variables(statements(cell))):
            cells.append(v4.new_code_cell(f"{mark} = {names[0]}"))
        elif number % 3 == 0:
            cells.append(v4.new_markdown_cell(f"A note: {mark}"))
        else:
            continue
        marks.append(mark)
    lesson.cells = cells
    return marks


@pytest.mark.parametrize("name", NAMES)
def test_an_annotated_lesson_keeps_every_note_and_runs(whole_old_folder, tmp_path, name):
    path = old_folder(whole_old_folder, tmp_path, f"notebooks/{name}")
    lesson, shipped = read_notebook(path), read_notebook(ROOT / "notebooks" / name)
    marks = annotate(lesson)
    write_notebook(lesson, path)
    lesson = update(path)
    assert sorted(re.findall(r"reader\d+x", str([c.source for c in lesson.cells]))) == sorted(marks)
    unmarked = [re.sub(r"  # reader\d+x", "", cell.source) for cell in lesson.cells]
    assert [c.source for c in shipped.cells if c.source not in unmarked] == []
    # The reader's copy of an old cell may call what has moved. It must not stop the lesson.
    failed = run(lesson, path.parent)
    assert [c.source for c in failed if c.id in {cell.id for cell in shipped.cells}] == []


@pytest.mark.parametrize("name", NAMES)
def test_every_right_answer_still_passes(whole_old_folder, tmp_path, name):
    path = old_folder(whole_old_folder, tmp_path, f"exercises/{name}")
    exercise = read_notebook(path)
    solved = {cell.id: cell.source for cell in format_1()[f"solutions/{name}"].cells}
    for cell in filter(is_answer, exercise.cells):
        cell.source = re.sub(r"(?m)^ *(### \w+ SOLUTION|#:.*)\n?", "", solved[cell.id])
    write_notebook(exercise, path)
    upgraded = update(path)
    sources = [cell.source for cell in upgraded.cells]
    assert all(cell.source in sources for cell in filter(is_answer, exercise.cells))
    assert run(upgraded, path.parent) == []
    statuses = {
        checked_exercise(cell): cell.outputs[0].metadata.featlab.status
        for cell in filter(checked_exercise, upgraded.cells)
    }
    answered = list(filter(None, map(checked_exercise, exercise.cells)))
    assert {name: statuses.get(name) for name in answered} == dict.fromkeys(answered, "correct")


def test_notebooks_without_work_become_the_new_ones(whole_old_folder, tmp_path):
    folder = shutil.copytree(whole_old_folder, tmp_path / "course")
    assert main(["update", "--folder", str(folder)]) == 0
    for name in format_1():
        if (ROOT / name).exists() and not name.startswith("exercises/"):
            assert read_notebook(folder / name).cells == read_notebook(ROOT / name).cells


def test_the_record_of_format_1_is_the_release(release):
    if not release:
        pytest.skip("this copy has no git history")
    stored = {p.relative_to(release).as_posix(): p for p in release.glob("*/*.ipynb")}
    assert format_1() == {name: without_outputs(read_notebook(p)) for name, p in stored.items()}


def test_a_student_copy_really_run_by_the_release_keeps_the_teachers_edits(release, tmp_path):
    if not release:
        pytest.skip("this copy has no git history")
    name, teachers, copy = "14_otsu.ipynb", tmp_path / "teachers", tmp_path / "copy"
    lesson = read_notebook(release / "notebooks" / name)
    lesson.cells.insert(1, v4.new_markdown_cell("Read this by Friday."))
    write_notebook(lesson, teachers / "notebooks" / name)
    write_notebook(read_notebook(release / "solutions" / name), teachers / "solutions" / name)
    program = """
import os, sys, nbclient, nbformat, featlab.classroom.cli
teachers, copy, path = sys.argv[1:]
assert featlab.classroom.cli.main(["student-copy", copy, "--course", teachers]) == 0
lesson = nbformat.read(path, 4)
lesson.cells.append(nbformat.v4.new_code_cell("my_level = t + 1"))
nbformat.write(nbclient.execute(lesson, cwd=os.getcwd(), timeout=600), path)"""
    path = copy / "notebooks" / name
    python_of(release, program, teachers, copy, path)
    assert WIDGET in path.read_text(encoding="utf-8")
    exercise = (copy / "exercises" / name).read_bytes()
    upgraded = update(path)
    shipped = {cell.source for cell in read_notebook(ROOT / "notebooks" / name).cells}
    assert {c.source for c in upgraded.cells} >= shipped | {
        "Read this by Friday.",
        "my_level = t + 1",
    }
    assert run(upgraded, path.parent) == []
    assert (copy / "exercises" / name).read_bytes() == exercise
    assert sorted(p.parent.name for p in copy.glob("[!.]*/*.ipynb")) == ["exercises", "notebooks"]
