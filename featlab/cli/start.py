"""Open the course in JupyterLab, making or updating FOLDER first."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "featlab start [FOLDER] [--student-id ID] [JupyterLab options]"
    parser.epilog = (
        "FOLDER is the course folder that you are in, or else the one last opened. "
        "--student-id stores your ID, in a class where each student has their own numbers."
    )
    parser.add_argument(
        "words", nargs="*", metavar="...", help="such as: my-course --port 8890 --no-browser"
    )


def _settle_student_id(folder: Path, given: str | None) -> None:
    """Store the ID that is given, or ask for one if the class uses them and there is none yet."""
    from featlab.classroom.student import ID_FILE, ID_TEMPLATE, MissingId, normalize_id, read_id
    from featlab.teaching.notebook_files import replace_file

    path = folder / ID_FILE
    if not path.exists():
        if given is not None:
            # With numbers of their own, the student would be marked wrong.
            print("This course uses no student IDs, so yours is not stored.")
        return
    if given is None:
        with suppress(MissingId):
            print(f"Your student ID is {read_id(path)}")
            return
        if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
            with suppress(EOFError):
                given = input("Your student ID, as the class list has it: ")
    if given and normalize_id(given).partition("#")[0] and given.strip().isprintable():
        replace_file(path, f"{ID_TEMPLATE}{given.strip()}\n".encode())
        print(f"Your student ID is {read_id(path)}")
    else:
        print(f"Your exercises need your student ID. Type it into {path}")


def run(arguments: Namespace) -> None:
    from featlab.teaching.folder import update_folder
    from featlab.teaching.lab.launch import launch
    from featlab.teaching.notebook_files import default_folder, remember_folder

    own = ArgumentParser(prog="featlab start", add_help=False, allow_abbrev=False)
    own.add_argument("--student-id")
    known, options = own.parse_known_args(arguments.words)
    named = options and not options[0].startswith("-")
    folder = Path(options.pop(0)).expanduser().resolve() if named else default_folder()
    print(update_folder(folder))
    _settle_student_id(folder, known.student_id)
    remember_folder(folder)
    sys.stdout.flush()
    launch(folder, options)
