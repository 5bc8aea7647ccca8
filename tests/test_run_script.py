"""run.py, when the reader's Python is not the one that featlab was set up with."""

import runpy
import shutil
import sys
import venv
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "run.py"


def test_an_old_python_is_told_what_to_install(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.14"):
        patch.setattr(sys, "version_info", (3, 13, 9))
        runpy.run_path(SCRIPT)


@pytest.mark.parametrize("other", ["3.11.7", "3.1.4", f"3.{sys.version_info.minor}0.0"])
def test_only_another_pythons_environment_is_made_again(tmp_path, other):
    is_stale = runpy.run_path(shutil.copy(SCRIPT, tmp_path))["made_by_another_python"]
    assert not is_stale()
    venv.create(tmp_path / ".venv")
    assert not is_stale()
    (tmp_path / ".venv/pyvenv.cfg").write_text(f"home = /usr/bin\nversion = {other}\n")
    assert is_stale()
