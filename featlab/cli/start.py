"""Open the course in JupyterLab, copying it into FOLDER first."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from urllib.parse import quote

# Tornado's own limit of 10 MB would drop the connection when a large photo is uploaded.
MAX_UPLOAD_BYTES = 500_000_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "featlab start [FOLDER] [JupyterLab options]"
    parser.epilog = (
        "FOLDER is the current folder if that holds the course, and otherwise ./featlab-course."
    )
    parser.add_argument(
        "words", nargs="*", metavar="...", help="such as: my-course --port 8890 --no-browser"
    )


def _bring_up_to_date(folder: Path) -> None:
    from featlab.teaching.folder import copy_course
    from featlab.teaching.notebook_files import shipped_course

    changes = copy_course(shipped_course(), folder)
    news = f": {len(changes.added)} files added, {len(changes.updated)} updated."
    print(f"Your course is in {folder}{news if changes.added or changes.updated else ''}")
    for name in changes.kept:
        print(
            f"Left alone, because you changed it: {name}. For the new version: featlab fresh {name}"
        )
    if changes.deleted:
        print(
            f"Notebooks left out, because you deleted them: {len(changes.deleted)}. "
            f"To get one back: featlab fresh {changes.deleted[0]}"
        )


def run(arguments: Namespace) -> None:
    import zmq
    from jupyterlab.labapp import LabApp

    from featlab.teaching.notebook_files import default_folder, is_checkout
    from featlab.teaching.versions import originals

    options = list(arguments.words)
    named = options and not options[0].startswith("-")
    folder = Path(options.pop(0)).expanduser().resolve() if named else default_folder()
    if not is_checkout(folder):
        _bring_up_to_date(folder)
    ours = {}
    if lessons := originals(folder / "notebooks"):
        ours["LabApp.default_url"] = f"/lab/tree/notebooks/{quote(lessons[0].name)}"
    if zmq.has("curve"):
        # Otherwise, on a shared machine, other users could read what a kernel prints.
        ours["MappingKernelManager.transport_encryption"] = "auto"
    # JupyterLab refuses a setting that is given twice, and the reader's own should win.
    options += [
        f"--{name}={value}" for name, value in ours.items() if name not in " ".join(options)
    ]
    os.chdir(folder)
    LabApp.serverapp_config |= {
        "root_dir": str(folder),
        "tornado_settings": {"websocket_max_message_size": MAX_UPLOAD_BYTES},
    }
    LabApp.launch_instance(options)
