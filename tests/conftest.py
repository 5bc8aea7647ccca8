import shutil
import uuid
from pathlib import Path

import pytest

from benchmarks.marking import NAME, answered
from featlab.teaching.folder import copy_course
from featlab.teaching.notebook_files import PARTS, write_notebook

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True, scope="session")
def state_folder(tmp_path_factory):
    """No test, and no server that one starts, changes which folder the user opened last."""
    folder = tmp_path_factory.mktemp("state")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FEATLAB_STATE_DIR", str(folder))
        yield folder


@pytest.fixture(autouse=True)
def _no_folder_opened_yet(state_folder, monkeypatch):
    monkeypatch.setenv("FEATLAB_STATE_DIR", str(state_folder / uuid.uuid4().hex))


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A reader's folder of one lesson, with featlab installed elsewhere."""
    for part in PARTS:
        (tmp_path / "installed" / part).mkdir(parents=True)
        shutil.copy(ROOT / part / NAME, tmp_path / "installed" / part)
    write_notebook(answered(upto=0), tmp_path / "installed/exercises" / NAME)
    monkeypatch.setattr("featlab.teaching.versions.shipped_course", lambda: tmp_path / "installed")
    copy_course(tmp_path / "installed", tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path / "course"
