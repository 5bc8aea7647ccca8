"""What several commands ask of their user."""

from argparse import ArgumentParser, ArgumentTypeError
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise ArgumentTypeError(f"Give a whole number from 1 up, not {text!r}.")
    return int(text)


def add_course(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--course",
        type=Path,
        metavar="FOLDER",
        help="your course folder (default: the one you are in, or else the installed course)",
    )


def add_time_limit(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        type=positive,
        default=30,
        metavar="SECONDS",
        help="the time that one cell may take (default: %(default)s)",
    )


def require_teachers_extra(*modules: str) -> None:
    if missing := [name for name in modules if find_spec(name) is None]:
        extra = [line for line in requires("featlab") or () if "extra == 'teacher'" in line]
        packages = " ".join(f'"{line.partition(";")[0]}"' for line in extra)
        raise ValueError(
            f"This command needs the teacher's extra ({', '.join(missing)}). "
            f"Add it with: pip install {packages}"
        )
