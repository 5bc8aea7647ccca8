"""Marking, from a teacher's download to the table. benchmarks/marking.py tries thirty more."""

import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from nbformat import v4
from nbgrader.api import Gradebook

from benchmarks.marking import (
    DEAF_LOOP,
    LOOP,
    NAME,
    RIGHT,
    SOLUTION,
    answer_cells,
    answered,
    code,
    read_marks,
    right_answers,
    save,
    with_checks,
    without_metadata,
)
from featlab.cli import main
from featlab.teaching.exercises import without_answers
from featlab.teaching.marking.answers import cells_of, plan
from featlab.teaching.marking.feedback import page_names
from featlab.teaching.marking.handins import find_students
from featlab.teaching.notebook_files import read_notebook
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
    # With the environment not activated.
    command = [sys.executable, "-m", "featlab", "mark", handins, "--course", ROOT, "--timeout", "6"]
    subprocess.run(command, cwd=top, env=os.environ | {"PATH": os.defpath}, check=True)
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
        patch.setattr("featlab.teaching.marking.output.feedback_page", lambda *_: int("full disk"))
        assert mark(handins, output) == 1
    assert contents(output) == before
    assert mark(handins, output, "--lesson", "14") == 0
    assert (output / "earlier/1/marks.csv").read_text() == "edited"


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
    for student in find_students(tmp_path, issued, tmp_path)[0]:
        (handin,) = student.handins
        assert handin.lesson == student.name
        original = issued[student.name]
        typed = [
            cell.source for cell in original if cell.cell_type == "code" and not cell.only_draws
        ]
        steps = [step for step in plan(handin.cells, original) if not step.is_last_chance]
        assert all(step.code.endswith(source) for step, source in zip(steps, typed, strict=True))


def test_a_later_try_is_checked_too():
    notebook = BLANK | {"cells": [*BLANK.cells, code("letter = 'c'")]}
    steps = plan(cells_of(notebook), ISSUED["14_otsu"])
    assert [step.is_check for step in steps if "letter" in step.code] == [False, True, False, True]


def test_feedback_pages_never_share_a_name():
    names = page_names(["Ab", "aB", "a:b", "a?b"]).values()
    assert len({name.lower() for name in names}) == 4
    assert page_names(["Con", "Conn"]) == {"Con": "_Con.html", "Conn": "Conn.html"}


def test_a_missing_extra_is_explained(monkeypatch, capsys):
    monkeypatch.setattr("featlab.cli._options.find_spec", lambda name: None)
    assert main(["site"]) == 1
    assert '"nbgrader>=' in capsys.readouterr().err


def totals(output):
    return {name: float(row["total"]) for name, row in read_marks(output).items()}


def test_what_passes_for_the_student_passes_for_the_teacher(tmp_path):
    handins, helper = tmp_path / "handins", f"import numpy as np\n{RIGHT[1]}"
    imported = answered({2: "from helper import within_class_variance"}, upto=0)
    save(handins / "beside" / NAME, imported)
    save(handins / "beside/helper.py", helper)
    in_set_up = answered({2: ""}, upto=0)
    in_set_up.cells[1].source += "\nimport sys\nsys.path.append('..')\nfrom mine.helper import *"
    save(handins / "set-up/exercises" / NAME, in_set_up)
    save(handins / "set-up/mine/helper.py", helper)
    last = code("from helper import within_class_variance")
    save(handins / f"last_{NAME}", BLANK | {"cells": [*BLANK.cells, last]})
    save(handins / "last_helper.py", helper)
    renamed = (
        RIGHT[1].replace("within_class_variance", "mine") + "\nexercise.within_class.check(mine)"
    )
    save(handins / "renamed" / NAME, BLANK | {"cells": [*BLANK.cells, code(renamed)]})
    save(handins / "split" / NAME, answered(upto=1))
    save(handins / "split/14_otsu_fresh.ipynb", answered({2: RIGHT[1]}, upto=0))
    magic = f"%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()\n{RIGHT[0]}"
    save(handins / "magic" / NAME, answered({1: magic}, upto=0))
    save(handins / "script/14_otsu.py", helper)
    assert mark(handins, tmp_path / "marks") == 0
    expected = dict.fromkeys(["beside", "set-up", "last", "renamed", "magic"], 1)
    assert totals(tmp_path / "marks") == expected | {"split": 2, "script": 0}
    marks = read_marks(tmp_path / "marks")
    assert "no exercise notebook: 14_otsu.py" in marks["script"]["notes"]
    assert "helper.py" not in marks["beside"]["notes"]


def test_two_lessons_in_one_notebook_are_both_marked(tmp_path):
    solution = read_notebook(ROOT / "solutions/15_maximum_likelihood.ipynb")
    second = without_answers(solution)
    for cell, source in zip(answer_cells(second), right_answers(solution), strict=True):
        cell.source = source
    both = without_metadata({"cells": answered().cells + second.cells})
    save(tmp_path / "handins/student-01/all.ipynb", both)
    assert mark(tmp_path / "handins", tmp_path / "marks") == 0
    row = read_marks(tmp_path / "marks")["student-01"]
    assert float(row["total"]) == float(row["out of"]) > 6


def test_the_path_of_windows_and_macos_gives_the_same_marks(tmp_path, monkeypatch):
    monkeypatch.setattr("featlab.teaching.marking.kernel._START_METHOD", "spawn")
    save(tmp_path / "handins/student-01" / NAME, answered({3: "import os\nos._exit(1)"}))
    assert mark(tmp_path / "handins", tmp_path / "marks") == 0
    assert totals(tmp_path / "marks") == {"student-01": 5}


@pytest.mark.parametrize("fault", ["full disk", "open file"])
def test_marks_that_cannot_be_saved_are_not_lost(tmp_path, monkeypatch, capsys, fault):
    handins, output, rename = tmp_path / "handins", tmp_path / "marks", Path.rename
    save(handins / "student-01" / NAME, BLANK)
    assert mark(handins, output) == 0
    before = contents(output)

    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def refuse(path, target):
        if path == output / "feedback":
            raise PermissionError("in use")
        return rename(path, target)

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    if fault == "full disk":
        monkeypatch.setattr(shutil, "copytree", fill)
    else:
        monkeypatch.setattr(Path, "rename", refuse)
    assert mark(handins, output) == 1
    assert contents(output) == before
    spare = Path(capsys.readouterr().err.rpartition("results are in ")[2].strip())
    assert totals(spare) == {"student-01": 0}


@pytest.fixture
def course(tmp_path):
    save(tmp_path / "course/solutions" / NAME, SOLUTION)
    return tmp_path / "course"


def test_hidden_tests_count_and_stay_hidden(course, tmp_path, capsys):
    handins, output = tmp_path / "handins", tmp_path / "marks"
    tests = "import numpy as np\ninputs = {'search': [np.array([[231, 231, 247]], np.uint8)]}"
    nosy = (
        "\nhonest = my_otsu\ndef my_otsu(image):\n"
        "    if image.size == 3:\n        raise ValueError(image)\n    return honest(image)"
    )
    save(handins / "student-01" / NAME, answered(upto=4))
    save(handins / "student-02" / NAME, answered({4: RIGHT[3] + nosy}, upto=4))
    command = ["mark", str(handins), "-o", str(output), "--course", str(course)]
    save(course / "hidden/14_otsu.py", tests.replace("search", "serach"))
    assert main(command) == 1
    assert "no exercise 'serach'" in capsys.readouterr().err
    save(course / "hidden/14_otsu.py", tests)
    assert main(command) == 0
    assert totals(output) == {"student-01": 4, "student-02": 3}
    page = (output / "feedback/student-02.html").read_text(encoding="utf-8")
    assert "further tests" in page and "231" not in page


def test_own_numbers_come_from_the_roster(course, tmp_path, capsys):
    checks = (
        "from featlab.classroom import Value\nfrom featlab.classroom.student import student_id\n"
        "own = Value(int(student_id() or 0), [], '')"
    )
    save(course / "solutions/quiz.py", checks)

    def quiz(answer):
        sources = ["import quiz as exercise", answer, "exercise.own.check(n)"]
        return v4.new_notebook(cells=list(map(v4.new_code_cell, sources)))

    save(course / "solutions/17_quiz.ipynb", quiz("### BEGIN SOLUTION\nn = 0\n### END SOLUTION"))
    handins, output = tmp_path / "handins", tmp_path / "marks"
    for student, typed in {"4101": 4101, "4102": 4101, "4103": 0}.items():
        save(handins / student / "exercises/17_quiz.ipynb", quiz(f"n = {typed}"))
        save(handins / student / "student-id.txt", f"# Your ID\n{typed}")
    command = ["mark", str(handins), "-o", str(output), "--course", str(course)]
    assert main(command) == 0
    assert totals(output) == {"4101": 0, "4102": 0, "4103": 1}
    save(course / ".featlab/class.json", {"own_numbers": True})
    assert main(command) == 1
    assert "--roster" in capsys.readouterr().err
    save(tmp_path / "class.csv", "Student ID\n4101\n4102\n4103\n4104")
    assert main([*command, "--roster", str(tmp_path / "class.csv")]) == 0
    assert totals(output) == {"4101": 1, "4102": 0, "4103": 0, "4104": 0}
    marks = read_marks(output)
    assert marks["4101"]["notes"] == ""
    assert "student-id.txt holds '4101'" in marks["4102"]["notes"]
    assert marks["4104"]["notes"] == "Nothing was handed in."


def test_copied_code_gets_a_note_for_the_teacher_alone(tmp_path):
    own = (
        "def within_class_variance(p, t):\n    total = 0\n"
        "    for low, high in ((0, t + 1), (t + 1, len(p))):\n"
        "        weight = sum(p[i] for i in range(low, high))\n"
        "        mean = sum(i * p[i] for i in range(low, high)) / weight\n"
        "        total += sum((i - mean) ** 2 * p[i] for i in range(low, high))\n    return total"
    )
    disguised = own.replace("weight", "w").replace("= 0\n", "= 0  # my own\n\n")
    for number, answer in enumerate([own, disguised, RIGHT[1]], 1):
        notebook = answered({2: answer, 3: RIGHT[2]}, upto=0)
        save(tmp_path / f"handins/student-0{number}" / NAME, notebook)
    assert mark(tmp_path / "handins", tmp_path / "marks") == 0
    assert set(totals(tmp_path / "marks").values()) == {2}
    notes = [row["notes"] for row in read_marks(tmp_path / "marks").values()]
    assert "the same code as student-02," in notes[0] and "as student-01," in notes[1]
    assert "published solution, comments and names aside (within_class_variance)" in notes[2]
    assert "student-02" not in (tmp_path / "marks/feedback/student-01.html").read_text("utf-8")


def test_the_teachers_data_is_there_for_a_notebook_that_comes_alone(course, tmp_path):
    save(course / "solutions/quiz.py", "from featlab.classroom import Value\nn = Value(7, [], '')")
    save(course / "data/n.txt", "7")
    sources = [
        "import quiz as exercise\ntext = open('../data/n.txt').read()",
        "### BEGIN SOLUTION\nn = int(text)\n### END SOLUTION",
        "exercise.n.check(n)",
    ]
    quiz = v4.new_notebook(cells=list(map(v4.new_code_cell, sources)))
    save(course / "solutions/17_quiz.ipynb", quiz)
    save(tmp_path / "handins/student-01.ipynb", quiz)
    save(tmp_path / "handins/student-01_quiz.py", "raise SystemExit")
    assert mark(tmp_path / "handins", tmp_path / "marks", "--course", str(course)) == 0
    assert totals(tmp_path / "marks") == {"student-01": 1}


def test_a_hidden_check_keeps_an_answer_secret(course, tmp_path):
    anything = "from featlab.classroom import Judged\nn = Judged(lambda answer: None, None, [])"
    save(course / "solutions/quiz.py", anything)
    secret = "from featlab.classroom import Value\nchecks = {'n': Value(4242, [], 'It is 4242.')}"
    save(course / "hidden/17_quiz.py", secret)
    for place, answer in {
        course / "solutions/17_quiz.ipynb": "### BEGIN SOLUTION\nn = 4242\n### END SOLUTION",
        tmp_path / "handins/student-01.ipynb": "n = 4242",
        tmp_path / "handins/student-02.ipynb": "n = 1",
    }.items():
        sources = ["import quiz as exercise", answer, "exercise.n.check(n)"]
        save(place, v4.new_notebook(cells=list(map(v4.new_code_cell, sources))))
    assert mark(tmp_path / "handins", tmp_path / "marks", "--course", str(course)) == 0
    assert totals(tmp_path / "marks") == {"student-01": 1, "student-02": 0}
    assert "4242" not in (tmp_path / "marks/feedback/student-02.html").read_text("utf-8")
