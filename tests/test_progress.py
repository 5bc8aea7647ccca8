"""`featlab progress`."""

from benchmarks.marking import NAME, RIGHT, answered, save, with_checks
from featlab.cli import main
from featlab.teaching.notebook_files import read_notebook


def test_progress_believes_the_code_and_not_the_stored_outputs(course, capsys, monkeypatch):
    assert main(["progress"]) == 0
    assert "0/6   not started" in capsys.readouterr().out
    stale = next(
        c.outputs for c in read_notebook(course / "solutions" / NAME).cells if c.get("outputs")
    )
    notebook = with_checks(
        answered({5: "letter = 'a'"}, upto=2), lambda c: [c | {"outputs": stale}]
    )
    notebook["cells"].pop()
    save(course / "exercises" / NAME, notebook)
    (course / "exercises/99_broken.ipynb").write_text("{")
    before = (course / "exercises" / NAME).read_bytes()
    assert main(["progress"]) == 0
    report = capsys.readouterr().out
    assert "2/6   correct: 1 2; not yet: 5; to do: 3 4 6" in report
    assert "not a whole notebook" in report
    assert (course / "exercises" / NAME).read_bytes() == before
    with monkeypatch.context() as patch:
        patch.delattr("featlab.teaching.marking.progress.attempt")
        assert main(["progress", str(course)]) == 0
    assert capsys.readouterr().out == report
    save(course / "exercises" / NAME, answered(upto=1))
    main(["progress"])
    assert "1 of 6 exercises pass" in capsys.readouterr().out


def test_progress_outside_a_course_says_what_to_do(tmp_path, capsys):
    assert main(["progress", str(tmp_path)]) == 1
    assert "featlab start" in capsys.readouterr().err


def test_copies_add_up_and_never_change_the_total(course, capsys):
    save(course / "exercises" / NAME, answered(upto=1))
    save(course / "exercises/14_otsu_fresh.ipynb", answered({2: RIGHT[1]}, upto=0))
    for backup in ("14_otsu copy", "14 backup", "old/14_otsu"):
        save(course / f"exercises/{backup}.ipynb", answered(upto=1))
    assert main(["progress"]) == 0
    report = capsys.readouterr().out
    assert "2 of 6 exercises pass" in report and str(course.resolve()) in report
    (course / "exercises" / NAME).write_text("{")
    assert main(["progress"]) == 0
    report = capsys.readouterr().out
    assert "2 of 6 exercises pass" in report and f"{NAME}: It is not a whole notebook" in report


def test_a_result_is_forgotten_when_a_helper_module_changes(course, capsys):
    save(course / "exercises" / NAME, answered({1: "from helper import *"}, upto=0))
    for answer, passed in (
        (f"import numpy as np\n{RIGHT[0]}", 1),
        ("w0 = mean0 = mean1 = within = 9", 0),
    ):
        save(course / "exercises/helper.py", answer)
        assert main(["progress"]) == 0
        assert f"{passed} of 6 exercises pass" in capsys.readouterr().out


def test_progress_uses_the_folders_id(course, capsys, monkeypatch):
    monkeypatch.delenv("FEATLAB_STUDENT", raising=False)
    answer = f"import os\nassert os.environ['FEATLAB_STUDENT'] == '4101'\n{RIGHT[1]}"
    save(course / "exercises" / NAME, answered({2: answer}, upto=0))
    for typed, passed in (("4101", 1), ("4102", 0)):
        save(course / "student-id.txt", f"# Your ID\n{typed}\n")
        assert main(["progress"]) == 0
        assert f"{passed} of 6 exercises pass" in capsys.readouterr().out
