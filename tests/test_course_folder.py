"""Making and updating a course folder: from the installed course, from a hand-out, and by git."""

import errno
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
import venv
import zipfile
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from nbformat import v4

from featlab.cli import main
from featlab.teaching.exercises import generate_exercise, is_worked_in
from featlab.teaching.folder import copy_course
from featlab.teaching.notebook_files import PARTS, default_folder, read_notebook, write_notebook
from featlab.teaching.versions import issue_exercise

ROOT = Path(__file__).parents[1]
ANSWER = "### BEGIN SOLUTION\nn = 'secret'\n### END SOLUTION"


def write(path, *sources):
    """Sources that start with a capital or ! are Markdown."""
    cells = [
        (v4.new_markdown_cell if s[0].isupper() or s[0] == "!" else v4.new_code_cell)(s, id=f"c{i}")
        for i, s in enumerate(sources)
    ]
    write_notebook(v4.new_notebook(cells=cells), path)


def read(path):
    return [cell.source for cell in read_notebook(path).cells]


def edit(path, index, source):
    notebook = read_notebook(path)
    notebook.cells[index].source = source
    write_notebook(notebook, path)


def teach(course, name, title="Title", answer=ANSWER):
    write(course / f"notebooks/{name}.ipynb", title, "Text")
    write(course / f"solutions/{name}.ipynb", title, answer, "exercise.one.check(n)")
    if answer == ANSWER:
        exercise = issue_exercise(course / f"solutions/{name}.ipynb")
        write_notebook(exercise, course / f"exercises/{name}.ipynb")


def visible(folder):
    paths = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in paths if not path.startswith("."))


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A small installed course, and a `featlab start` that stops short of JupyterLab."""
    teach(tmp_path / "course", "01_a")
    for module in ("notebook_files", "versions", "folder"):
        monkeypatch.setattr(
            f"featlab.teaching.{module}.shipped_course", lambda: tmp_path / "course"
        )
    monkeypatch.setattr("featlab.teaching.lab.launch.launch", lambda folder, options: None)
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "course"


@pytest.fixture
def mine(course, tmp_path):
    assert main(["start", "我的 course"]) == 0
    edit(tmp_path / "我的 course/exercises/01_a.ipynb", 1, "n = 1")
    return tmp_path / "我的 course"


def test_start_upgrades_backs_up_and_says_so_once(course, mine, capsys):
    assert main(["fresh", "01_a"]) == 0
    before = (mine / "exercises/01_a.ipynb").read_bytes()
    (mine / "solutions/01_a.ipynb").unlink()
    write(mine / "notebooks/02_b.ipynb", "My own")
    (mine / "notebooks/02_b.ipynb").write_text(
        (mine / "notebooks/02_b.ipynb").read_text().replace('"c0"', '"own"')
    )
    teach(course, "01_a", "Mended")
    teach(course, "02_b")
    assert main(["start"]) == 0
    assert read(mine / "exercises/01_a.ipynb")[:2] == ["Mended", "n = 1"]
    assert read(mine / "exercises/01_a_fresh.ipynb") == read(course / "exercises/01_a.ipynb")
    assert not is_worked_in(mine / "exercises/01_a_fresh.ipynb")
    assert (mine / ".featlab/backups/1/exercises/01_a.ipynb").read_bytes() == before
    assert read(mine / "notebooks/02_b.ipynb") == ["My own"]
    assert not (mine / "solutions/01_a.ipynb").exists()
    said = capsys.readouterr().out
    assert all(word in said for word in ("Added", "Updated", "backups", "deleted", "of your own"))
    main(["start"])
    assert "Updated" not in capsys.readouterr().out


def test_an_old_tab_saved_over_an_upgrade_is_upgraded_again(course, mine):
    tab = (mine / "exercises/01_a.ipynb").read_text()
    teach(course, "01_a", "Mended")
    main(["update"])
    (mine / "exercises/01_a.ipynb").write_text(tab.replace("n = 1", "n = 2"))
    main(["update"])
    assert read(mine / "exercises/01_a.ipynb")[:2] == ["Mended", "n = 2"]


@pytest.mark.parametrize("manifest", ["", "{ cut", "[]", '{"format": 1}', None])
def test_a_damaged_or_lost_record_never_costs_work(course, mine, manifest):
    shutil.rmtree(mine / ".featlab/editions")
    (mine / ".featlab/manifest.json").write_text(manifest or "")
    if manifest is None:
        shutil.rmtree(mine / ".featlab")
    teach(course, "01_a", "Mended")
    copy_course(course, mine)
    assert {"Mended", "n = 1"} <= set(read(mine / "exercises/01_a.ipynb"))
    assert read(mine / "notebooks/01_a.ipynb") == ["Mended", "Text"]


def test_a_later_format_is_left_alone(course, mine):
    (mine / ".featlab/manifest.json").write_text('{"format": 99}')
    with pytest.raises(ValueError, match="newer featlab"):
        copy_course(course, mine)


def test_a_damaged_notebook_holds_up_no_other(course, mine, capsys):
    (mine / "exercises/01_a.ipynb").write_text("{ cut")
    teach(course, "01_a", "Mended")
    assert main(["update"]) == 1
    assert "not a whole notebook" in capsys.readouterr().out
    assert (mine / "exercises/01_a.ipynb").read_text() == "{ cut"
    assert read(mine / "notebooks/01_a.ipynb")[0] == "Mended"


def test_a_teachers_remade_exercise_follows_their_solution(course, mine):
    solution, exercise = mine / "solutions/01_a.ipynb", mine / "exercises/01_a.ipynb"
    edit(solution, 2, "exercise.two.check(n)")
    exercise.unlink()
    generate_exercise(solution, exercise)
    assert not copy_course(course, mine).updated
    teach(course, "01_a", "Mended")
    copy_course(course, mine)
    assert read(exercise)[::2] == ["Mended", "exercise.two.check(n)"] and not is_worked_in(exercise)


@pytest.mark.parametrize(
    "fault", [("os.fsync", errno.ENOSPC), ("pathlib.Path.replace", errno.EACCES)]
)
def test_a_full_disk_or_locked_file_changes_nothing(course, mine, monkeypatch, capsys, fault):
    def fail(*_):
        raise OSError(fault[1], os.strerror(fault[1]))

    def files():
        return {path: path.read_bytes() for path in mine.rglob("*") if path.is_file()}

    teach(course, "01_a", "Mended")
    before = files()
    with monkeypatch.context() as patch:
        patch.setattr(fault[0], fail)
        assert main(["fresh", "01_a"]) == main(["update"]) == 1
        assert main(["start"]) == 0
    assert files() == before and "the disk has room" in capsys.readouterr().err
    assert main(["update"]) == 0
    assert read(mine / "exercises/01_a.ipynb")[:2] == ["Mended", "n = 1"]


def checkout(folder):
    (folder / "featlab/classroom").mkdir(parents=True)
    for name in ("pyproject.toml", "featlab/classroom/__init__.py"):
        (folder / name).touch()


def test_commands_in_the_clone_use_the_folder_last_opened(course, mine, monkeypatch, capsys):
    checkout(course)
    monkeypatch.chdir(course / "notebooks")
    assert main(["fresh", "01_a"]) == 0
    assert str(mine / "exercises/01_a_fresh.ipynb") in capsys.readouterr().out
    monkeypatch.chdir(mine / "notebooks")
    assert main(["fresh", "01_a"]) == 0
    assert (mine / "exercises/01_a_fresh2.ipynb").exists()
    assert main(["start", str(course)]) == 0
    assert default_folder() == mine
    monkeypatch.chdir(course.parent)
    assert default_folder() == course
    main(["start", str(mine)])
    shutil.rmtree(mine)
    assert default_folder() == course


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("pull", ["--autostash", "--no-rebase"])
@pytest.mark.parametrize("driver", ["text", "binary"])
def test_work_in_a_clone_survives_a_pull(course, tmp_path, pull, driver):
    def git(folder, *words):
        who = ["-c", "user.name=student-01", "-c", "user.email=student-01@example.org"]
        return subprocess.run(["git", *who, *words], cwd=folder, capture_output=True).returncode

    checkout(course)
    (course / ".gitattributes").write_text(f"*.ipynb merge={driver}")
    for words in (["init"], ["add", "."], ["commit", "-m1"], ["clone", ".", "../clone"]):
        assert git(course, *words) == 0
    lesson = tmp_path / "clone/notebooks/01_a.ipynb"
    edit(lesson, 0, "Title\nMy note")
    if pull == "--no-rebase":
        git(lesson.parent, "commit", "-am", "mine")
    teach(course, "01_a", "Mended")
    git(course, "commit", "-am2")
    git(lesson.parent, "pull", pull)
    assert ("<<<<<<<" in lesson.read_text()) == (driver == "text")
    assert main(["start", "clone"]) == 0
    assert read(lesson) == ["Mended\nMy note", "Text"]
    assert git(lesson.parent, "commit", "-am", "no conflict is left") == 0


def hand_out(*words):
    return main(["student-copy", *words, "--course", "course"])


@pytest.mark.parametrize("handout", ["handout", "handout.zip"])
@pytest.mark.parametrize("hidden_files", [True, False])
def test_week_by_week(course, tmp_path, handout, hidden_files):
    for name in ("02_b", "04_d", "05_e"):
        teach(course, name)
    assert hand_out(handout, "--lesson", "0-3") == main(["update", handout]) == 0
    mine = tmp_path / "featlab-course"
    edit(mine / "exercises/02_b.ipynb", 1, "n = 1")
    if not hidden_files:
        shutil.rmtree(mine / ".featlab")
    teach(course, "02_b", "Mended")
    assert hand_out(handout, "--lesson", "4") == main(["update", handout]) == main(["start"]) == 0
    assert {"Mended", "n = 1"} <= set(read(mine / "exercises/02_b.ipynb"))
    assert read(mine / "notebooks/02_b.ipynb") == ["Mended", "Text"]
    assert {Path(name).stem for name in visible(mine)} == {"STUDENT-COPY", "01_a", "02_b", "04_d"}
    assert not [path for path in mine.rglob("*.ipynb") if "secret" in path.read_text()]
    assert hand_out(handout) == main(["update", handout]) == 0
    assert not (mine / "notebooks/05_e.ipynb").exists()


def test_hand_outs_that_cannot_be_taken_or_replaced(course, mine, tmp_path, capsys):
    assert hand_out("old.zip") == hand_out("new") == 0
    assert main(["update", "new", "--folder", "class"]) == 0
    (tmp_path / "cut.zip").write_bytes((tmp_path / "old.zip").read_bytes()[:-40])
    edit(tmp_path / "new/exercises/01_a.ipynb", 1, "n = 1")
    for words, reason in [
        (["update", "old.zip"], "is older"),
        (["update", "cut.zip"], "Download it again"),
        (["update", "course"], "not one hand-out"),
        (["update", "class"], "the hand-out itself"),
        (["update", "old.zip", "--folder", str(mine)], "not made from a hand-out"),
        (["update", "new"], "changed after"),
        (["student-copy", "new"], "not as it was handed out"),
        (["student-copy", str(mine)], "in use"),
        (["student-copy", "x", "--lesson", "9"], "no such notebooks"),
    ]:
        assert main(words) == 1
        assert reason in capsys.readouterr().err


def test_a_zip_made_on_windows_or_a_mac(course, tmp_path):
    hand_out("handout")
    with zipfile.ZipFile("week.zip", "w") as archive:
        for name in visible(tmp_path / "handout"):
            archive.writestr(f"week/{name}".replace("/", "\\"), Path("handout", name).read_bytes())
        archive.writestr("__MACOSX/week/._STUDENT-COPY.md", "")
    assert main(["update", "week.zip"]) == 0
    assert visible(tmp_path / "featlab-course") == visible(tmp_path / "handout")


def test_a_hand_out_holds_only_what_is_used_or_named(course, tmp_path, capsys):
    used = ["a b.png", "photos/cat/1.png", "scan_3.tif", "helper.py", "table.csv", "../data/d.npy"]
    named = ["slides.pdf"]
    others = ["marks.csv", "marks/feedback/student-01.html", "marks/marks.csv", "01_a.py", "x.csv"]
    private = ["../hidden/01_a.py", "../hidden/key.txt", "../solutions/key.txt"]
    for name in used + named + others + private:
        path = Path(os.path.normpath(course / "notebooks" / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("open('table.csv')" if name == "helper.py" else "")
    write(
        course / "notebooks/01_a.ipynb",
        "![](a%20b.png) Export this as 01_a.py. Your result goes into marks.csv.",
        "import os, helper\nread('photos', f'scan_{n}.tif', '../data/d.npy', f'{n}.csv')",
        "row['marks'], '.', '..', './*', '../hidden', '../solutions/key.txt', '../notebooks'",
    )
    assert hand_out("out", "--include", "notebooks/slides.pdf") == 0
    expected = [Path(os.path.normpath(f"notebooks/{name}")).as_posix() for name in used + named]
    expected += ["STUDENT-COPY.md", "exercises/01_a.ipynb", "notebooks/01_a.ipynb"]
    assert visible(tmp_path / "out") == sorted(expected)
    left_out = capsys.readouterr().out.partition("Left out")[2]
    assert all(name in left_out for name in ("marks.csv", "marks/", "01_a.py", "x.csv"))
    assert hand_out("out", "--include", "hidden") == 1
    write(course / "notebooks/01_a.ipynb", "Nothing")
    assert hand_out("out") == 0
    assert visible(tmp_path / "out") == sorted(expected[-4:])


@pytest.mark.parametrize(
    "markers",
    [
        ("### Begin solution", "### End solution"),
        ("### BEGIN SOLUTOIN", "### END SOLUTOIN"),
        ("# BEGIN_SOLUTION", "# END_SOLUTION"),
        ("###BEGIN SOLUTION", "###END SOLUTION"),
        ("### START SOLUTION", "### END SOLUTION"),
        ("### BEGIN SOLUTION", ""),
    ],
)
@pytest.mark.parametrize("before", ["", f"{ANSWER}\n"])
def test_a_mistyped_marker_hands_out_nothing(course, tmp_path, capsys, markers, before):
    teach(course, "02_b", answer=before + "\nm = 'secret'\n".join(markers))
    assert hand_out("out") == 1
    assert "02_b" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_an_answer_without_markers_or_among_the_lessons_hands_out_nothing(course):
    teach(course, "02_b", answer="n = 'secret'")
    assert hand_out("out") == 1
    shutil.copy(course / "solutions/01_a.ipynb", course / "notebooks/01_a_answers.ipynb")
    assert hand_out("out", "--lesson", "1") == 1


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_linked_data_is_handed_out_but_not_linked_or_exported_answers(course, tmp_path):
    for name in ("elsewhere/1.png", "course/hidden/key.txt", "course/notebooks/export.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(ANSWER)
    for link, target in {"photos": "elsewhere", "key": "course/hidden", "up": "course"}.items():
        (course / "notebooks" / link).symlink_to(tmp_path / target)
    write(course / "notebooks/01_a.ipynb", "read('photos', 'key', 'up', 'export.py')")
    assert hand_out("out") == 0
    assert visible(tmp_path / "out/notebooks") == ["01_a.ipynb", "photos/1.png"]


def test_files_are_replaced_only_if_the_student_has_not_changed_them(course, tmp_path):
    write(course / "notebooks/01_a.ipynb", "See a.txt and b.txt")
    for week in "12":
        for name in "ab":
            (course / f"notebooks/{name}.txt").write_text(week)
        assert hand_out("out") == main(["update", "out"]) == 0
        (tmp_path / "featlab-course/notebooks/b.txt").write_text("mine")
    texts = {p.stem: p.read_text() for p in tmp_path.glob("featlab-course/notebooks/*.txt")}
    assert texts == {"a": "2", "b": "mine", "b_fresh": "2"}


def test_own_numbers(course, mine, tmp_path, monkeypatch, capsys):
    assert hand_out("out", "--own-numbers") == 1
    assert main(["student-copy", "out", "--own-numbers", "--course", str(mine)]) == 0
    assert main(["update", "out", "--folder", "class"]) == 0
    assert json.loads((mine / ".featlab/class.json").read_text()) == {"own_numbers": True}
    file = tmp_path / "class/student-id.txt"
    assert main(["start"]) == 0 and "need your student ID" in capsys.readouterr().out
    with monkeypatch.context() as terminal:
        terminal.setattr("sys.stdin.isatty", lambda: True)
        terminal.setattr("sys.stdout.isatty", lambda: True)
        terminal.setattr("builtins.input", lambda _, answers=["B001"]: answers.pop())
        assert main(["start"]) == main(["start"]) == 0
    assert file.read_text().endswith("\nB001\n")
    assert main(["start", "--student-id", "B002", "class", "--no-browser"]) == 0
    assert main(["student-copy", "next.zip", "--course", str(mine)]) == 0
    assert main(["update", "next.zip"]) == 0
    assert "next/student-id.txt" in zipfile.ZipFile("next.zip").namelist()
    assert file.read_text().endswith("\nB002\n")
    main(["start", str(mine), "--student-id", "B002"])
    assert not (mine / "student-id.txt").exists()


@pytest.fixture
def installed(tmp_path):
    """The `featlab` program of a wheel in an environment of its own, with our libraries behind it."""
    quiet = {"check": True, "capture_output": True}
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, ROOT], **quiet)
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "env", "platbase": tmp_path / "env"})
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env"]
    subprocess.run([*pip, "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl")], **quiet)
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return shutil.which("featlab", path=paths["scripts"])


@contextmanager
def lab_with(notebook, command, runtime, **options):
    """A server that has this notebook open."""
    server = subprocess.Popen(command, **options)
    try:
        for _ in range(1200):
            assert server.poll() is None
            if list(runtime.glob("jpserver-*-open.html")):
                break
            time.sleep(0.1)
        details = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        session = json.dumps({"path": notebook, "type": "notebook"}).encode()
        token = {"Authorization": f"token {details['token']}"}
        request = Request(f"{details['url']}api/sessions", session, token)
        build_opener(ProxyHandler({})).open(request, timeout=120).close()
        yield
    finally:
        server.terminate()
        server.wait(60)


def test_a_term_from_a_wheel_whose_environment_is_not_activated(installed, tmp_path):
    places = {f"JUPYTER_{k}_DIR": str(tmp_path / k) for k in ("RUNTIME", "CONFIG")}
    # The libraries' JupyterLab has its static files in their environment.
    places["JUPYTERLAB_DIR"] = str(Path(sys.prefix, "share/jupyter/lab"))
    options = {"cwd": tmp_path, "env": os.environ | places | {"PATH": os.defpath}}

    def featlab(*words, status=0):
        done = subprocess.run([installed, *words], capture_output=True, text=True, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    featlab("update", "--folder", "teacher")
    for part in PARTS:
        assert visible(tmp_path / "teacher" / part) == sorted(
            p.name for p in ROOT.glob(f"{part}/*.ipynb")
        )
    featlab("student-copy", "week.zip", "--course", "teacher", "--lesson", "14", "--own-numbers")
    featlab("update", "week.zip", "--folder", "student")
    exercise = tmp_path / "student/exercises/14_otsu.ipynb"
    edit(exercise, -2, "mine = 1")
    edit(tmp_path / "teacher/solutions/14_otsu.ipynb", 0, "Due on Friday.")
    featlab("refresh", "teacher/solutions/14_otsu.ipynb")
    featlab("student-copy", "week.zip", "--course", "teacher", "--lesson", "15")
    start = [installed, "start", "--student-id=B001", "--no-browser", "--allow-root"]
    with lab_with("exercises/14_otsu.ipynb", start, tmp_path / "RUNTIME", **options):
        assert "14_otsu.ipynb is open in JupyterLab" in featlab("update", "week.zip", status=1)
        assert read(exercise)[0] != "Due on Friday."
    assert "Updated" in featlab("update")
    assert (read(exercise)[0], read(exercise)[-2]) == ("Due on Friday.", "mine = 1")
    assert len(list(tmp_path.glob("student/[en]*/*.ipynb"))) == 4
    assert str(exercise.with_stem("14_otsu_fresh")) in featlab("fresh", "14_otsu")
    assert read(exercise.with_stem("14_otsu_fresh")) == read(
        tmp_path / "teacher/exercises/14_otsu.ipynb"
    )
    assert str(tmp_path / "student") in featlab("progress")
