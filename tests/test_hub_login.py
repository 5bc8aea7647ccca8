"""The parts of the class server that need no accounts."""

import os

import pytest
from traitlets.config import Config

from featlab.classroom.student import ID_FILE, read_id
from featlab.teaching.handout import make_student_copy
from featlab.teaching.hub.config import configure
from featlab.teaching.hub.login import REPORT, own_numbers, take_handout
from featlab.teaching.notebook_files import shipped_course


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    path = tmp_path_factory.mktemp("class") / "handout.zip"
    make_student_copy(shipped_course(), path, lessons=[0], own_numbers=None)
    return path


@pytest.mark.parametrize("url", ["http://featlab.localhost:8000", "https://lab.example.edu/"])
def test_the_hub_stays_on_loopback_whatever_its_url(handout, tmp_path, url):
    configure(c := Config(), handout, url, state=tmp_path / "state")
    assert c.JupyterHub.bind_url == "http://127.0.0.1:8000"
    assert os.name == "nt" or (tmp_path / "state").stat().st_mode & 0o077 == 0


def test_a_course_with_solutions_is_not_served_and_a_url_needs_its_scheme(handout, tmp_path):
    with pytest.raises(ValueError, match="student-copy"):
        configure(Config(), shipped_course() / "solutions", state=tmp_path)
    with pytest.raises(ValueError, match="https://"):
        configure(Config(), handout, "lab.example.edu", state=tmp_path)


def test_a_handout_that_is_half_uploaded_is_reported_and_the_next_login_recovers(handout, tmp_path):
    folder, half = tmp_path / "course", tmp_path / "half.zip"
    half.write_bytes(handout.read_bytes()[:1000])
    assert take_handout(folder, half)
    assert "not a whole zip" in (folder / REPORT).read_text()
    assert not take_handout(folder, handout)
    assert "notebooks/00_images.ipynb" in (folder / REPORT).read_text()
    assert not (folder / "solutions").exists()


def test_the_login_is_the_id_only_in_a_class_with_own_numbers(tmp_path):
    assert own_numbers(tmp_path, "student-01") == "" and not (tmp_path / ID_FILE).exists()
    (tmp_path / ID_FILE).write_text("student-02")
    assert own_numbers(tmp_path, "student-01") == read_id(tmp_path / ID_FILE) == "student-01"
