"""A kernel gives its result whatever has become of Numba's cache."""

import runpy
import tempfile

import numba
import pytest

SOURCE = "from featlab.compiling import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Defines the kernel anew, as a new run of a program does."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "loops.py").write_text(SOURCE)
    return lambda: runpy.run_path(str(tmp_path / "loops.py"))["double"]


def comes_from_the_cache(double):
    assert double(21) == 42
    return bool(double.stats.cache_hits)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:40], lambda b: bytes(len(b))])
def test_a_damaged_cache_is_rebuilt(start, tmp_path, suffix, damage):
    assert not comes_from_the_cache(start())
    (file,) = tmp_path.glob(f"__pycache__/*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert not comes_from_the_cache(start())
    assert comes_from_the_cache(start())


def test_nowhere_to_write(start, monkeypatch):
    def forbid(*_, **__):
        raise PermissionError

    monkeypatch.setattr("pathlib.Path.touch", forbid)
    # This is the call that hangs on Windows.
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("tempfile was used"))
    assert not comes_from_the_cache(start())
    assert not comes_from_the_cache(start())


def test_a_cache_folder_that_is_lost_after_import(start, tmp_path):
    double = start()
    (tmp_path / "__pycache__").rmdir()
    (tmp_path / "__pycache__").write_text("a file in its place")
    assert not comes_from_the_cache(double)
