"""Bring your course folder up to date, from your teacher's hand-out or the installed course."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "handout", nargs="?", type=Path, metavar="HANDOUT", help="a zip file or a folder"
    )
    parser.add_argument(
        "--folder",
        type=Path,
        help="your course folder (default: the one you are in, or else the one last opened)",
    )


def run(arguments: Namespace) -> int:
    from featlab.teaching.folder import update_folder
    from featlab.teaching.notebook_files import default_folder, is_checkout, remember_folder

    folder = (arguments.folder or default_folder()).expanduser().resolve()
    if arguments.handout and not arguments.folder and is_checkout(folder):
        folder = Path.cwd() / "featlab-course"
    changes = update_folder(folder, arguments.handout)
    remember_folder(folder)
    print(changes)
    if is_checkout(folder) and not changes.updated:
        print("This is a clone. Run `git pull --autostash` in it, and then this again.")
    elif not (changes.added or changes.updated or changes.waiting):
        print("It is up to date.")
    return int(bool(changes.waiting))
