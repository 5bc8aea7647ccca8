"""Put an untouched copy of a notebook beside yours, which is left as it is."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "notebook",
        type=Path,
        metavar="NOTEBOOK",
        help="an exercise, such as 14_otsu, or a path, such as notebooks/14_otsu.ipynb",
    )


def run(arguments: Namespace) -> None:
    from featlab.teaching.versions import fresh_copy

    print(f"Your fresh copy is {fresh_copy(arguments.notebook)}")
