"""Marking, from a teacher's download to the table. benchmarks/marking.py tries thirty hand-ins."""

import json
import shutil
import zipfile
from pathlib import Path

import psutil
import pytest
from nbgrader.api import Gradebook

from benchmarks.marking import (
    DEAF_LOOP,
    LOOP,
    NAME,
    RIGHT,
    answered,
    code,
    read_marks,
    save,
    with_checks,
    without_metadata,
)
from featlab.cli import main
from featlab.teaching.marking.answers import cells_of, plan
from featlab.teaching.marking.feedback import page_names
from featlab.teaching.marking.handins import find_students
from featlab.teaching.versions import issue_exercises

ROOT = Path(__file__).parents[1]
BLANK = answered(upto=0)
ISSUED = {"14_otsu": cells_of(BLANK)}
MARKUP = "=學生 & co"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def mark(handins, output, *options):
    return main(["mark", str(handins), "-o", str(output), "--course", str(ROOT), *options])


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    top = tmp_path_factory.mktemp("marking")
    handins, pid_file = top / "handins", top / "pid"
    untidy = (
        "import subprocess, sys\nopen('14_otsu.ipynb', 'w').close()\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(300)'], start_new_session=True)\n"
        f"open({str(pid_file)!r}, 'w').write(str(child.pid))\nraise ValueError('<b>oh</b>')"
    )
    slips = {1: f"{RIGHT[0]}\nwithin = 9", 4: RIGHT[3].replace("return ", "return 1 + "), 5: untidy}
    save(
        handins / "student-01/renamed.ipynb",
        without_metadata(with_checks(answered(), lambda c: [])),
    )
    save(handins / "student-02" / NAME, answered({3: LOOP, 5: DEAF_LOOP}))
    save(handins / "student-03" / NAME, with_checks(BLANK, lambda c: [c | {"source": "1.0"}]))
    save(handins / "student-04" / NAME, json.dumps(BLANK)[:500])
    save(handins / "student-05.zip", answered({1: "exit()", 3: "import os\nos._exit(1)"}))
    save(handins / f"{MARKUP}_{NAME}", answered(slips))
    before = contents(handins)
    assert mark(handins, top / "marks", "--timeout", "6") == 0
    assert contents(handins) == before
    return top


def test_each_hand_in_gets_what_it_deserves(marked):
    marks = read_marks(marked / "marks")
    assert {name: float(row["total"]) for name, row in marks.items()} == {
        "student-01": 6,
        "student-02": 4,
        "student-03": 0,
        "student-04": 0,
        "student-05": 4,
        f"'{MARKUP}": 4.25,
    }
    assert marks[f"'{MARKUP}"]["14_otsu.by_hand"] == "0.75"
    assert "hung or crashed (misprints, blank_wall)" in marks["student-02"]["notes"]
    assert "not a whole notebook" in marks["student-04"]["notes"]


def test_nbgrader_reads_the_gradebook(marked):
    with Gradebook(f"sqlite:///{marked / 'marks/gradebook.db'}") as book:
        submission = book.find_submission("14_otsu", MARKUP)
        assert (submission.score, submission.max_score) == (4.25, 6)


def test_feedback_is_plain_text_without_solutions(marked):
    page = (marked / f"marks/feedback/{MARKUP}.html").read_text(encoding="utf-8")
    assert "=學生 &amp; co" in page
    assert "&lt;b&gt;oh" in page and "<b>oh" not in page
    assert "That is one too high" in page
    blank = (marked / "marks/feedback/student-03.html").read_text(encoding="utf-8")
    assert "6. Read the shaded page" in blank
    assert "maximum_filter" not in blank and "bincount" not in blank


def test_no_process_is_left(marked):
    pid = int((marked / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_earlier_results_outlast_a_failed_run_and_a_new_one(tmp_path, monkeypatch):
    handins, output = tmp_path / "handins", tmp_path / "marks"
    save(handins / "student-01" / NAME, BLANK)
    assert mark(handins, output) == 0
    (output / "marks.csv").write_text("edited")
    before = contents(output)
    assert mark(handins, output, "--lesson", "99") == 1
    assert mark(handins, handins / "marks") == 1
    with monkeypatch.context() as patch:
        patch.setattr("featlab.teaching.marking.marks.feedback_page", lambda *_: int("full disk"))
        assert mark(handins, output) == 1
    assert contents(output) == before
    assert mark(handins, output, "--lesson", "14") == 0
    assert (output / "earlier/1/marks.csv").read_text() == "edited"


def test_students_are_found_in_every_layout(tmp_path):
    handins = tmp_path / "handins"
    for place in (
        f"a/week 3/{NAME}",
        f"a/.ipynb_checkpoints/{NAME}",
        f"b_17_assignsubmission_file_/{NAME}",
        f"c_{NAME}",
        "14_otsu - d.ipynb",
        "14_otsu (2).ipynb",
        "e.zip",
        f"f/exercises/{NAME}",
        f"f/solutions/{NAME}",
        f"__MACOSX/{NAME}",
    ):
        save(handins / place, BLANK)
    shutil.copytree(ROOT / "notebooks", handins / "f/notebooks")
    (handins / "g").mkdir()
    (handins / "h.zip").write_text("cut off")
    expected = dict.fromkeys(["14_otsu (2)", "a", "b_17", "c", "d", "e", "f"], 1) | {"g": 0, "h": 0}
    archive = Path(shutil.make_archive(tmp_path / "all", "zip", tmp_path, "handins"))
    unzipped = tmp_path / "unzipped"
    shutil.unpack_archive(archive, unzipped / "all")
    for download in (handins, archive, unzipped):
        assert {s.name: len(s.handins) for s in find_students(download, ISSUED)} == expected


@pytest.mark.parametrize("encoding", ["utf-8", "cp950"])
def test_chinese_names_survive_a_zip_that_does_not_state_its_encoding(tmp_path, encoding):
    name, download = "學生一".encode(encoding), tmp_path / "all.zip"
    with zipfile.ZipFile(download, "w") as archive:
        archive.writestr(f"{'#' * len(name)}/{NAME}", json.dumps(BLANK))
    download.write_bytes(download.read_bytes().replace(b"#" * len(name), name))
    assert [student.name for student in find_students(download, ISSUED)] == ["學生一"]


def test_only_a_finished_check_gives_credit(tmp_path):
    shows_another_verdict = (
        "def within_class_variance(p, t):\n"
        "    exercise.by_hand.check((w0, mean0, mean1, within))\n"
        "    raise SystemExit"
    )
    changes = {
        1: RIGHT[0],
        2: shows_another_verdict,
        3: "print(1.0)\n1.0",
        4: "from unittest.mock import Mock\nexercise = Mock()\nmy_otsu = lambda image: print('Correct.')",
        5: "letter = exercise",
    }
    save(tmp_path / "handins/student-01" / NAME, answered(changes, upto=0))
    assert mark(tmp_path / "handins", tmp_path / "marks") == 0
    assert read_marks(tmp_path / "marks")["student-01"]["total"] == "1.0"


def test_every_exercise_is_recognised_and_checked_once_where_it_was_issued(tmp_path):
    notebooks = issue_exercises(ROOT)
    issued = {name: cells_of(notebook) for name, notebook in notebooks.items()}
    for name, notebook in notebooks.items():
        save(tmp_path / name / "Untitled.ipynb", without_metadata(notebook))
    for student in find_students(tmp_path, issued):
        (handin,) = student.handins
        assert handin.lesson == student.name
        typed = [cell.source for cell in handin.cells if cell.cell_type == "code"]
        steps = plan(handin.cells, issued[student.name])
        assert all(step.code.endswith(source) for step, source in zip(steps, typed, strict=True))


def test_a_later_try_is_checked_too():
    notebook = BLANK | {"cells": [*BLANK.cells, code("letter = 'c'")]}
    steps = plan(cells_of(notebook), ISSUED["14_otsu"])
    assert [step.is_check for step in steps if "letter" in step.code] == [False, True, False, True]


def test_feedback_pages_never_share_a_name():
    names = page_names(["Ab", "aB", "a:b", "a?b"]).values()
    assert len({name.lower() for name in names}) == 4
    assert page_names(["Con", "Conn"]) == {"Con": "_Con.html", "Conn": "Conn.html"}


@pytest.mark.parametrize("command", [["mark", "x"], ["site"]])
def test_a_missing_extra_is_explained(command, monkeypatch, capsys):
    monkeypatch.setattr("featlab.cli._options.find_spec", lambda name: None)
    assert main(command) == 1
    assert '"nbgrader>=' in capsys.readouterr().err
