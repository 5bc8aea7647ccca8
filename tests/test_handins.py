"""Who is who in a download, and the files that go back to Moodle and Canvas."""

import csv
import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest

from benchmarks.marking import NAME, RIGHT, answered, read_marks, save
from featlab.cli import main
from featlab.teaching.marking.answers import cells_of
from featlab.teaching.marking.handins import find_students
from featlab.teaching.marking.roster import read_roster
from featlab.teaching.versions import issue_exercises

ROOT = Path(__file__).parents[1]
ISSUED = {name: cells_of(notebook) for name, notebook in issue_exercises(ROOT).items()}
BLANK = answered(upto=0)
CLASS = "Student ID,Name\n4101,學生一\n4102,Student Two\n4103,Student Three\n"


def download(top, *places):
    for place in places:
        is_work = place.endswith((".ipynb", ".zip"))
        save(top / "handins" / place, answered({5: f"# {place}"}, upto=0) if is_work else "text")
    return top / "handins"


def found(handins, tmp_path, roster=None):
    (store := tmp_path / "store").mkdir(exist_ok=True)
    if roster:
        save(tmp_path / "roster.csv", roster)
        roster = read_roster(tmp_path / "roster.csv")
    return {s.name: len(s.handins) for s in find_students(handins, ISSUED, store, roster)[0]}


def test_plain_layouts_are_read_in_any_wrapping(tmp_path):
    handins = download(
        tmp_path,
        f"a/week 3/{NAME}",
        f"a/.ipynb_checkpoints/{NAME}",
        f"b_4102_{NAME}",
        f"c_{NAME}",
        "c_14_otsu.pdf",
        "14_otsu - d.ipynb",
        "e.zip",
        f"f/exercises/{NAME}",
        f"f/solutions/{NAME}",
        f"__MACOSX/{NAME}",
        "i_14_otsu.py",
        "grades.csv",
    )
    shutil.copytree(ROOT / "notebooks", handins / "f/notebooks")
    (handins / "g").mkdir()
    (handins / "h.zip").write_text("cut off")
    expected = dict.fromkeys(["a", "b_4102", "c", "d", "e", "f"], 1) | dict.fromkeys("ghi", 0)
    archive = Path(shutil.make_archive(tmp_path / "all", "zip", tmp_path, "handins"))
    unzipped = tmp_path / "unzipped"
    shutil.unpack_archive(archive, unzipped / "all")
    shutil.copy(archive, unzipped)
    save(unzipped / "grades.csv", "")
    for place in (handins, archive, unzipped):
        assert found(place, tmp_path) == expected


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        ([f"student-01/{NAME}", "student-01/14_otsu_fresh.ipynb"], {"student-01": 2}),
        ([f"student-01/{NAME}", "student-01/answers.ipynb"], {"student-01": 2}),
        ([NAME, "14_otsu_fresh.ipynb"], {"handins": 2}),
        ([f"student-01_{NAME}"], {"student-01": 1}),
        (["class/a.ipynb", "class/b.ipynb"], {"a": 1, "b": 1}),
        (["a/hw_2027_01_x.ipynb", "b/hw_2027_01_x.ipynb"], {"a": 1, "b": 1}),
        (
            [
                f"Student One_17_assignsubmission_file/{NAME}",
                "Student One_17_assignsubmission_onlinetext/onlinetext.html",
                "Student Two_18_assignsubmission_file_/mine.zip",
                "Student Two_19_assignsubmission_file_renamed.ipynb",
                "Student Two_19_assignsubmission_file_again.ipynb",
            ],
            {"Student One_17": 1, "Student Two_18": 1, "Student Two_19": 2},
        ),
        (
            [
                f"onestudent_11_901_{NAME}",
                "onestudent_11_902_Untitled-1.ipynb",
                "twostudent_LATE_12_903_work.zip",
                "threestudent_13_text.html",
            ],
            {"onestudent_11": 2, "twostudent_12": 1, "threestudent_13": 0},
        ),
    ],
)
def test_layouts(tmp_path, places, expected):
    assert found(download(tmp_path, *places), tmp_path) == expected


@pytest.mark.parametrize(
    ("places", "named", "counts"),
    [
        ([f"A/4101/{NAME}", f"A/4102/{NAME}", f"B/4103/{NAME}"], "A", [1, 1, 1]),
        (["A/學生一.ipynb", "A/two, student.ipynb", "B/x.pdf"], "A", [1, 1, 0]),
        ([f"4101_{NAME}", "4101_second try.ipynb"], "4101_second try.ipynb", [2, 0, 0]),
    ],
)
def test_an_unclear_layout_stops_unless_the_roster_settles_it(tmp_path, places, named, counts):
    handins = download(tmp_path, *places)
    with pytest.raises(ValueError, match=f"  {named}\n"):
        found(handins, tmp_path)
    assert list(found(handins, tmp_path, CLASS).values()) == counts


@pytest.mark.parametrize("roster", [None, CLASS])
def test_a_notebook_in_nobodys_name_stops_the_marking(tmp_path, roster):
    with pytest.raises(ValueError, match=r"14_otsu \(2\)"):
        found(download(tmp_path, f"4101/{NAME}", "14_otsu (2).ipynb"), tmp_path, roster)


@pytest.mark.parametrize("place", [f"41011/{NAME}", f"4101 and 4102/{NAME}", "4101/4102.ipynb"])
def test_the_roster_never_guesses(tmp_path, place):
    with pytest.raises(ValueError, match="exactly one student"):
        found(download(tmp_path, place), tmp_path, CLASS)


@pytest.mark.parametrize(
    ("roster", "message"),
    [("ID\n1\n1", "Rows 2 and 3"), ("ID\n4.1E+11", "rounded"), ("ID", "no students")],
)
def test_a_faulty_roster_is_refused(tmp_path, roster, message):
    with pytest.raises(ValueError, match=message):
        found(tmp_path, tmp_path, roster)


def test_solutions_are_left_out_of_a_zip_with_backslashes(tmp_path):
    with zipfile.ZipFile(tmp_path / "student-01.zip", "w") as archive:
        archive.writestr(f"course\\exercises\\{NAME}", json.dumps(BLANK))
        archive.writestr(f"course\\solutions\\{NAME}", json.dumps(answered()))
    (student,), _ = find_students(tmp_path / "student-01.zip", ISSUED, tmp_path)
    assert [handin.is_blank for handin in student.handins] == [True]


@pytest.mark.parametrize("encoding", ["utf-8", "cp950"])
def test_chinese_names_survive_a_zip_that_does_not_state_its_encoding(tmp_path, encoding):
    name, file = "學生一".encode(encoding), tmp_path / "all.zip"
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(f"{'#' * len(name)}/{NAME}", json.dumps(BLANK))
    file.write_bytes(file.read_bytes().replace(b"#" * len(name), name))
    assert found(file, tmp_path) == {"學生一": 1}


def returned(top, roster, platform, *options):
    """The grades and the feedback files that go back."""
    save(top / "roster.csv", roster)
    places = [
        top / "handins",
        "-o",
        top / "marks",
        "--course",
        ROOT,
        "--roster",
        top / "roster.csv",
    ]
    if main(["mark", *map(str, places), *options]):
        return None
    text = (top / f"marks/{platform}-grades.csv").read_text(encoding="utf-8-sig")
    with zipfile.ZipFile(top / f"marks/{platform}-feedback.zip") as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    return list(csv.reader(text.splitlines())), files


def test_moodle_gets_its_worksheet_and_feedback_back(tmp_path):
    worksheet = (
        'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
        '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
        '"Participant 17","Student_One",s1@example.org,Submitted,,"10,00",Yes,-,-,Well done\n'
        '"Participant 18","Student Two",s2@example.org,"No submission",,"10,00",Yes,-,-,\n'
    )
    save(tmp_path / "handins/Student One_17_assignsubmission_file" / NAME, answered(upto=3))
    grades, files = returned(tmp_path, worksheet, "moodle")
    assert grades == [
        ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"],
        ["Participant 17", "Student_One", "5.00", "10,00", ""],
    ]
    assert "3 / 6" in files["Student One_17_assignsubmission_file_feedback.html"]
    assert read_marks(tmp_path / "marks")["Student Two"]["notes"] == "Nothing was handed in."
    # Another assignment's worksheet numbers the same students differently.
    other = worksheet.replace("17", "19").replace("18", "17")
    assert returned(tmp_path, other, "moodle") is None


def test_canvas_gets_its_gradebook_and_feedback_back(tmp_path, capsys):
    export = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Otsu (71),Current Score\n"
        ",,,,,Manual Posting,,\n"
        "    Points Possible,,,,,5.00,12.00,(read only)\n"
        '"One, Student",11,4101,s1,A,4.00,,80\n'
        '"Two, Student",12,4102,s2,A,3.00,7.00,60\n'
    )
    upload = "onestudent_LATE_11_901_14_otsu-1.ipynb"
    save(tmp_path / "handins" / upload, answered({1: "from helper import *"}, upto=0))
    save(tmp_path / "handins/onestudent_LATE_11_902_helper-1.py", f"import numpy as np\n{RIGHT[0]}")
    assert returned(tmp_path, export, "canvas") is None
    assert '"Quiz (70)", "Otsu (71)"' in capsys.readouterr().err
    grades, files = returned(tmp_path, export, "canvas", "--assignment", "Otsu")
    assert grades == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Otsu (71)"],
        ["One, Student", "11", "4101", "s1", "A", "2.00"],
    ]
    assert "1 / 6" in nbformat.reads(files[upload], 4).cells[0].outputs[0].data["text/html"]
    assert list(read_marks(tmp_path / "marks")) == ["4101", "4102"]
