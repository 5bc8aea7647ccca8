import hashlib
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from featlab.teaching.folder import copy_course

ROOT = Path(__file__).parents[1]


def write(folder, **files):
    (folder / "notebooks").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / f"notebooks/{name}.ipynb").write_bytes(text.encode())


def contents(folder):
    return {path.stem: path.read_text() for path in folder.glob("notebooks/*")}


def test_an_upgrade_brings_what_is_new_and_keeps_what_was_changed(tmp_path):
    course, mine = tmp_path / "course", tmp_path / "我的 course"
    write(course, plain="1\n", edited="1", stable="1", dropped="1")
    assert len(copy_course(course, mine).added) == 4
    write(mine, plain="1\r\n", edited="my work", stable="my work", new="my own file")
    (course / "notebooks/dropped.ipynb").unlink()
    write(course, plain="2", edited="2", new="2", newer="2")
    changes = copy_course(course, mine)
    assert contents(mine) == {
        "plain": "2",
        "edited": "my work",
        "stable": "my work",
        "dropped": "1",
        "new": "my own file",
        "newer": "2",
    }
    assert (changes.added, changes.updated) == (
        ["notebooks/newer.ipynb"],
        ["notebooks/plain.ipynb"],
    )
    assert changes.kept == ["notebooks/edited.ipynb", "notebooks/new.ipynb"]


def test_a_deleted_notebook_stays_deleted(tmp_path):
    write(tmp_path / "course", taught="1", skipped="1")
    copy_course(tmp_path / "course", tmp_path / "mine")
    (tmp_path / "mine/notebooks/skipped.ipynb").unlink()
    write(tmp_path / "course", skipped="2")
    changes = copy_course(tmp_path / "course", tmp_path / "mine")
    assert changes.deleted == ["notebooks/skipped.ipynb"]
    assert contents(tmp_path / "mine") == {"taught": "1"}


@pytest.mark.parametrize("manifest", ["", "{ cut", "[]", '{"format": 1}'])
def test_a_damaged_record_never_costs_work(tmp_path, manifest):
    write(tmp_path / "course", lesson="1")
    copy_course(tmp_path / "course", tmp_path / "mine")
    write(tmp_path / "mine", lesson="my work")
    (tmp_path / "mine/.featlab/manifest.json").write_text(manifest)
    copy_course(tmp_path / "course", tmp_path / "mine")
    assert contents(tmp_path / "mine") == {"lesson": "my work"}


def test_a_format_1_folder_opens_and_a_later_format_is_left_alone(tmp_path):
    write(tmp_path / "course", lesson="2")
    write(tmp_path / "mine", lesson="1")
    manifest = tmp_path / "mine/.featlab/manifest.json"
    manifest.parent.mkdir()
    files = {"notebooks/lesson.ipynb": hashlib.sha256(b"1").hexdigest()}
    manifest.write_text(json.dumps({"format": 99, "files": files}))
    with pytest.raises(ValueError, match="newer featlab"):
        copy_course(tmp_path / "course", tmp_path / "mine")
    manifest.write_text(json.dumps({"format": 1, "files": files}))
    assert copy_course(tmp_path / "course", tmp_path / "mine").updated == list(files)


def test_the_wheel_carries_the_course(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT],
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    program = """
from pathlib import Path
from featlab.teaching import folder, notebook_files
assert Path.cwd() in notebook_files.shipped_course().parents
folder.copy_course(notebook_files.shipped_course(), Path("mine"))
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    for part in ("notebooks", "exercises", "solutions"):
        assert {p.name for p in (tmp_path / "mine" / part).iterdir()} == {
            p.name for p in (ROOT / part).glob("*.ipynb")
        }
