"""What the committed notebooks must hold. nbval runs them."""

import os
import re
from pathlib import Path

import pytest

from featlab.classroom import catalogue
from featlab.classroom.drawing.picture import PICTURE_TYPE
from featlab.teaching.exercises import checked_exercise, is_worked_in, without_answers
from featlab.teaching.notebook_files import fingerprint, read_notebook
from featlab.teaching.versions import originals

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.parametrize("name", [path.name for path in originals(ROOT / "notebooks")])


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def test_lesson_is_small_and_shows_every_explorer_without_a_kernel(name):
    path = ROOT / "notebooks" / name
    notebook = read_notebook(path)
    assert path.stat().st_size < 2_000_000
    assert "widgets" not in notebook.metadata
    shown = set()
    for cell in notebook.cells:
        if cell.cell_type == "code" and (
            call := re.search(r"^explore\.(\w+)\(", cell.source, re.M)
        ):
            assert set(cell.outputs[-1].data) - {PICTURE_TYPE} == {"image/png", "text/plain"}
            shown.add(f"lesson{name[:2]}.{call[1]}")
    assert shown == {e for e in catalogue.explorers() if e.startswith(f"lesson{name[:2]}.")}
    assert not [o for o in outputs(notebook) if o.get("name") == "stderr"]


def test_solutions_pass_every_check_of_their_lesson(name):
    notebook = read_notebook(ROOT / "solutions" / name)
    checks = [cell for cell in notebook.cells if checked_exercise(cell)]
    assert len(checks) >= 5
    assert sorted(f"lesson{name[:2]}.{checked_exercise(cell)}" for cell in checks) == sorted(
        e for e in catalogue.exercises() if e.startswith(f"lesson{name[:2]}.")
    )
    for cell in checks:
        assert cell.outputs[0].metadata.featlab.status == "correct"
        assert cell.metadata.nbgrader.points == 1


def test_exercise_is_what_its_solution_generates(name):
    expected = without_answers(read_notebook(ROOT / "solutions" / name))
    path = ROOT / "exercises" / name
    assert read_notebook(path).metadata.featlab.issued == fingerprint(expected)
    if os.environ.get("CI"):
        assert read_notebook(path) == expected
    elif is_worked_in(path):
        pytest.skip("someone has worked in this exercise")


def test_blank_exercise_runs_and_earns_nothing(name, monkeypatch):
    statuses = []
    monkeypatch.setattr(
        "featlab.classroom.exercise.display", lambda verdict, **_: statuses.append(verdict.status)
    )
    scope = {}
    for cell in without_answers(read_notebook(ROOT / "solutions" / name)).cells:
        if cell.cell_type == "code":
            exec(cell.source, scope)
    assert set(statuses) == {"not attempted"}


def test_links_lead_somewhere(name):
    for path in (ROOT / "notebooks" / name, ROOT / "solutions" / name):
        prose = "\n".join(c.source for c in read_notebook(path).cells if c.cell_type == "markdown")
        links = re.findall(r"\]\(([^):#]+\.\w+)[#)]", prose)
        assert links
        assert [link for link in links if not (path.parent / link).exists()] == []
