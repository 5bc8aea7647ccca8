"""Sets up featlab in .venv, then opens the course or runs its tests. It needs only Python 3.14+.

python3 run.py [FOLDER] [JupyterLab options]
python3 run.py test [pytest options]
python3 run.py setup
"""

import hashlib
import os
import platform
import re
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

# Before any annotation that an old Python, such as the one in macOS, would fail to evaluate.
if sys.version_info < (3, 14):
    sys.exit("featlab needs Python 3.14 or newer. Install one from python.org.")

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
NO_WHEELS = (
    "If a package has no wheel, featlab cannot be installed on this computer ({}, {}) with Python {}: "
    "run this again with Python 3.14 from python.org, or use conda as the README says."
)


# Python compiles a library when it first imports it. This has it done while JupyterLab starts.
WARM_UP = (
    "import ipykernel.kernelapp, featlab.classroom.explorers.lesson00 as first; first.pixels()"
)


def run(*command: str | Path, failure: str) -> None:
    if subprocess.call(command, cwd=ROOT):
        sys.exit(f"The installation failed, for the reason above. {failure}")


def pips_mirror(pip: list[str]) -> list[str]:
    """uv does not read pip's settings, and some networks reach PyPI only through a mirror."""
    asked = subprocess.run([*pip, "config", "list"], capture_output=True, text=True)
    mirrors = re.findall(r"^\S+\.index-url='(.+)'", asked.stdout, re.M)
    mirror = os.environ.get("PIP_INDEX_URL") or "".join(mirrors[-1:])
    return ["--default-index", mirror] if mirror else []


def made_by_another_python() -> bool:
    """venv would keep that Python in place, and its libraries do not suit this one."""
    settings = ENVIRONMENT / "pyvenv.cfg"
    this = rf"^version(_info)? = {sys.version_info.major}\.{sys.version_info.minor}\b"
    return settings.exists() and not re.search(this, settings.read_text("utf-8"), re.M)


def install(with_tests: bool) -> None:
    print("Setting up featlab in .venv, once.\n[1/3] Making the environment", flush=True)
    # Borrowing this Python's pip, if it has one, is quicker than giving the environment its own.
    borrows = find_spec("pip") is not None
    try:
        venv.create(
            ENVIRONMENT,
            clear=made_by_another_python(),
            with_pip=not borrows,
            symlinks=os.name != "nt",
        )
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot make an environment. On Debian: sudo apt install python3-venv")
    pip = [sys.executable if borrows else str(PYTHON), "-m", "pip", "--disable-pip-version-check"]
    into, pinned = ["--python", str(PYTHON)], ["-c", "constraints.txt"]
    wheels = [*pinned, "--only-binary", ":all:"]
    print("[2/3] Fetching uv, a fast installer", flush=True)
    run(*pip, *into, "install", "-q", *wheels, "uv", failure="Check the network, and try again.")
    print("[3/3] Fetching the libraries", flush=True)
    uv = [str(PYTHON), "-m", "uv", "pip", "install", *into, "--system-certs", *pips_mirror(pip)]
    here = platform.system(), platform.machine(), platform.python_version()
    run(*uv, *wheels, "pip", "-e", ".", failure=NO_WHEELS.format(*here))
    if with_tests:
        run(*uv, *pinned, "-e", ".[test]", failure="The course works without the tests' tools.")
    else:
        quiet = subprocess.DEVNULL
        subprocess.Popen([PYTHON, "-c", WARM_UP], cwd=ROOT, stdout=quiet, stderr=quiet)


def set_up(with_tests: bool) -> None:
    """Install, unless these very requirements were installed here before: then it needs no network."""
    requirements = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    digest = hashlib.sha256(requirements + os.fsencode(ROOT)).hexdigest()[:16]
    receipts = [ENVIRONMENT / f"installed-{part}-{digest}" for part in ("course", "tests")]
    if not (PYTHON.exists() and receipts[with_tests].exists()):
        install(with_tests)
        for receipt in receipts[: 1 + with_tests]:
            receipt.touch()


def main(words: list[str]) -> int:
    set_up(with_tests=words[:1] in (["test"], ["setup"]))
    if words[:1] == ["setup"]:
        return 0
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
    if words[:1] == ["test"]:
        os.chdir(ROOT)
        # nbval needs all the cells of a notebook to run in one worker.
        module = ["pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile", *words[1:]]
    else:
        module = ["featlab", "start", *words]
    command = [str(PYTHON), "-m", *module]
    if os.name != "nt":
        # Become the program, so that Ctrl-C and kill reach it.
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
