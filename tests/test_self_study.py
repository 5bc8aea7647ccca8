"""`featlab fresh` and `student-copy`, and a teacher's own exercise."""

import json
import shutil
from pathlib import Path

from nbformat import v4

from benchmarks.marking import NAME, answered, read_marks, save
from featlab.cli import main
from featlab.teaching.exercises import is_worked_in
from featlab.teaching.folder import copy_course
from featlab.teaching.notebook_files import read_notebook, write_notebook

ROOT = Path(__file__).parents[1]


def test_fresh_never_overwrites(course, monkeypatch):
    mine, first = course / "exercises" / NAME, course / "exercises/14_otsu_fresh.ipynb"
    mine.write_text("mine")
    assert main(["fresh", f"exercises/{NAME}"]) == 0
    assert not is_worked_in(first)
    first.write_text("mine too")
    monkeypatch.chdir(course / "notebooks")
    assert main(["fresh", "exercises/14_otsu_fresh"]) == 0
    assert not is_worked_in(course / "exercises/14_otsu_fresh2.ipynb")
    assert (mine.read_text(), first.read_text()) == ("mine", "mine too")
    Path(NAME).unlink()
    assert main(["fresh", NAME]) == 0
    assert read_notebook(Path(NAME)).cells == read_notebook(ROOT / "notebooks" / NAME).cells
    assert main(["fresh", "99_nothing.ipynb"]) == 1
    monkeypatch.chdir(course)
    assert main(["fresh", "14_otsu"]) == 0
    assert (course / "exercises/14_otsu_fresh3.ipynb").exists()


def test_student_copy_is_the_teachers_course_without_answers(course, tmp_path, monkeypatch):
    solution = read_notebook(course / "solutions" / NAME)
    solution.cells[0].source += "\n\nDue on Friday."
    write_notebook(solution, course / "solutions" / NAME)
    save(course / "exercises" / NAME, answered())
    shutil.copy(course / "solutions" / NAME, course / "exercises/14_otsu-Copy1.ipynb")
    (course / "notebooks/photo.png").write_text("a picture")
    copy = tmp_path / "handout"
    assert main(["student-copy", str(copy), "--include", "notebooks/photo.png"]) == 0
    assert (copy / "notebooks/photo.png").exists()
    assert json.loads((copy / ".featlab/manifest.json").read_text())["format"] == 2
    assert not [p for p in copy.rglob("*.ipynb") if b"candidates = " in p.read_bytes()]

    monkeypatch.chdir(copy)
    assert main(["fresh", f"exercises/{NAME}"]) == 0
    assert "Due on Friday" in (copy / "exercises/14_otsu_fresh.ipynb").read_text(encoding="utf-8")
    for _with_and_without_hidden_files in range(2):
        changes = copy_course(tmp_path / "installed", copy)
        assert changes.added == changes.updated == []
        shutil.rmtree(copy / ".featlab")
    assert not (copy / "solutions").exists()


def quiz(course, *cells):
    checks = "from featlab.classroom import Value\nlevels = Value(256, [], 'Count them.')"
    (course / "solutions/quiz.py").write_text(checks)
    code = [v4.new_code_cell(source) for source in ("import quiz as exercise", *cells)]
    write_notebook(v4.new_notebook(cells=code), course / "solutions/17_quiz.ipynb")
    return main(["refresh", "solutions/17_quiz.ipynb"])


def test_a_teachers_own_checks_are_handed_out_and_used_in_marking(course, tmp_path):
    answer = "### BEGIN SOLUTION \nn = 2**8\n### END SOLUTION"
    assert quiz(course, answer, "exercise.levels.check(n)") == 0
    (course / "solutions/private.py").write_text("")
    (course / "exercises/quiz.py").write_text("out of date")
    copy = tmp_path / "student-01"
    assert main(["student-copy", str(copy)]) == 0
    assert [path.name for path in copy.rglob("*.py")] == ["quiz.py"]
    notebook = read_notebook(copy / "exercises/17_quiz.ipynb")
    notebook.cells[1].source = "n = 256"
    write_notebook(notebook, copy / "exercises/17_quiz.ipynb")
    assert main(["mark", str(copy)]) == 0
    assert read_marks(course / "marks")["student-01"]["17_quiz.levels"] == "1.0"


def test_refresh_names_what_would_spoil_an_exercise(course, capsys):
    assert quiz(course, "n = 255", "exercise.levels.check(n)", "exercise.levels.check(256)") == 1
    said = capsys.readouterr().out
    assert "students would see it" in said and "does not accept" in said and "one check" in said


def test_refresh_keeps_ids_and_metadata(tmp_path):
    cell = v4.new_code_cell("1", id="first", metadata={"slideshow": {"slide_type": "slide"}})
    path = tmp_path / "17_own.ipynb"
    write_notebook(v4.new_notebook(cells=[cell], metadata={"title": "Own"}), path)
    assert main(["refresh", str(path)]) == 0
    stored = read_notebook(path)
    assert (stored.cells[0].id, stored.cells[0].metadata) == ("first", cell.metadata)
    assert stored.metadata.title == "Own"


def test_refresh_keeps_an_edit_saved_while_it_runs(tmp_path, capsys):
    path = tmp_path / "17_own.ipynb"
    saving = v4.new_code_cell("import pathlib\npathlib.Path('17_own.ipynb').write_text('saved')")
    write_notebook(v4.new_notebook(cells=[saving]), path)
    assert main(["refresh", str(path)]) == 1
    assert path.read_text() == "saved" and "Refresh it again" in capsys.readouterr().err
