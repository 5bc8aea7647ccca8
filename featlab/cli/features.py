"""Measure every image in a folder, one subfolder a class, into a CSV file."""

import sys
from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path

from featlab.cli._options import positive


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="TABLE.csv",
        help="replaced only when the run is complete",
    )
    parser.add_argument(
        "--groups", nargs="+", metavar="GROUP", help="shape, statistical or texture (default: all)"
    )
    parser.add_argument(
        "--masked",
        action="store_true",
        help="measure grey levels and texture inside the main object, not over the whole picture",
    )
    parser.add_argument("--jobs", type=positive, metavar="N", help="cores to use (default: all)")
    parser.add_argument("--quiet", action="store_true", help="show no progress bar")


def run(arguments: Namespace) -> None:
    from tqdm import tqdm

    from featlab.tables.folders import feature_columns, folder_rows
    from featlab.tables.regions import GROUPS
    from featlab.tables.spreadsheet import write_csv

    output, groups, skipped = arguments.output, arguments.groups or GROUPS, []
    if output.suffix.lower() != ".csv":
        raise ValueError(
            f"The table is a CSV file. Give it a name that ends in .csv, not {output}."
        )

    def skip(file: str, why: str) -> None:
        skipped.append(file)
        tqdm.write(f"Left out {file}: {why}", sys.stderr)

    measured = folder_rows(
        arguments.folder, groups, arguments.masked, arguments.jobs, not arguments.quiet, skip
    )
    header = ["file", "label", *feature_columns(groups)]
    rows = ([file, label, *features.tolist()] for file, label, features in measured)
    count = write_csv(output, chain([header], rows)) - 1
    print(f"Wrote {output}. Images measured: {count:,}. Left out: {len(skipped):,}.")
