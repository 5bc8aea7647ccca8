"""Runs as the student: brings their course up to date, and then becomes their Jupyter server.

python -m featlab.teaching.hub.login HANDOUT [options of jupyterhub-singleuser]
"""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from jupyterlab_server.config import write_page_config

from featlab.classroom.student import ID_FILE
from featlab.teaching.folder import update_folder
from featlab.teaching.lab.launch import DISTRACTIONS, WORKSPACES, opening_notebook
from featlab.teaching.notebook_files import remember_folder, replace_file

REPORT = "last-update.txt"
COMPILED = Path(sys.prefix, "numba-cache")
IDLE_SECONDS = 3600
# A debugging session listens on a port that any account on the machine can use.
DEBUGGER = "@jupyterlab/debugger-extension"
SERVER_OPTIONS = [
    # Sockets in the student's home, in place of ports on which others could read a kernel's output.
    "--KernelManager.transport=ipc",
    "--LabApp.extension_manager=readonly",
    # Few people log out. An idle server stops, which frees its memory and lets the next login upgrade.
    f"--MappingKernelManager.cull_idle_timeout={IDLE_SECONDS}",
    "--MappingKernelManager.cull_connected=True",
    f"--TerminalManager.cull_inactive_timeout={IDLE_SECONDS}",
    f"--ServerApp.shutdown_no_activity_timeout={IDLE_SECONDS}",
]


def take_handout(folder: Path, handout: Path) -> bool:
    """Update the folder, and leave a report in it. Returns whether the student should read that."""
    try:
        changes = update_folder(folder, handout)
    # Whatever went wrong, the student must still reach their work.
    except Exception as error:
        report, needs_reading = f"Your course was not updated. Tell your teacher:\n{error}", True
    else:
        report, needs_reading = str(changes), bool(changes.waiting or changes.remarks)
    print(report, flush=True)
    try:
        replace_file(folder / REPORT, f"{report}\n".encode(errors="backslashreplace"))
    except OSError:
        return False
    return needs_reading


def own_numbers(folder: Path, login: str) -> str:
    """The ID that draws this student's numbers: their login, if the hand-out asks for an ID."""
    if not (folder / ID_FILE).exists():
        return ""
    with suppress(OSError):
        replace_file(
            folder / ID_FILE, f"# On this server your ID is your login.\n{login}\n".encode()
        )
    return login


def copy_compiled(cache: Path) -> None:
    """Numba reads only a cache that it can write, and one that students shared would run their code."""
    if COMPILED.is_dir():
        shutil.rmtree(cache, ignore_errors=True)
        with suppress(OSError):
            shutil.copytree(COMPILED, cache)


def main(handout: str, *options: str) -> None:
    home = Path.home()
    folder, cache = home / "course", home / ".cache/featlab-numba"
    os.umask(0o077)
    # In a container the home is a volume that belongs to root, and nobody else is there.
    if home.stat().st_uid == os.getuid():
        home.chmod(0o700)
    folder.mkdir(exist_ok=True)
    needs_reading = take_handout(folder, Path(handout))
    opening = REPORT if needs_reading else opening_notebook(folder)
    remember_folder(folder)
    copy_compiled(cache)
    with suppress(OSError):
        disabled = dict.fromkeys([*DISTRACTIONS, DEBUGGER], True)
        write_page_config({"disabledExtensions": disabled}, level="user")
    environment = {
        "FEATLAB_STUDENT": own_numbers(folder, os.environ["JUPYTERHUB_USER"]),
        "JUPYTERHUB_ROOT_DIR": str(folder),
        "JUPYTERHUB_DEFAULT_URL": f"/lab/tree/{quote(opening)}" if opening else "/lab",
        "JUPYTERLAB_WORKSPACES_DIR": str(folder / WORKSPACES),
        # Short, because the path of a socket has at most 107 bytes.
        "JUPYTER_RUNTIME_DIR": str(home / ".runtime"),
        "NUMBA_CACHE_DIR": str(cache),
        # The cores are shared between students, and not between one student's threads.
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    # Jupyter refuses a setting that is given twice, and the teacher's should win.
    ours = [o for o in SERVER_OPTIONS if o.partition("=")[0] not in " ".join(options)]
    server = [sys.executable, "-I", "-m", "jupyterhub.singleuser", *ours, *options]
    os.execve(sys.executable, server, os.environ | environment)


if __name__ == "__main__":
    main(*sys.argv[1:])
