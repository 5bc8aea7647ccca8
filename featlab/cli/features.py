"""Measure every image of a folder or a sheet into a CSV file."""

import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from featlab.cli._options import positive


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        type=Path,
        metavar="FOLDER_OR_SHEET",
        help="a subfolder for each class, or a CSV or .xlsx file of image, mask, label and group",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="TABLE.csv",
        help="replaced only when the run is complete",
    )
    parser.add_argument(
        "--groups",
        nargs="+",
        metavar="GROUP",
        help="shape, statistical, texture or color (default: the first three)",
    )
    parser.add_argument("--masks", type=Path, metavar="FOLDER", help="masks named as their images")
    parser.add_argument("--parts", action="store_true", help="measure each tone of a mask too")
    parser.add_argument(
        "--masked",
        action="store_true",
        help="measure grey levels and texture inside the main object, not over the whole picture",
    )
    parser.add_argument(
        "--spacing",
        nargs="+",
        type=float,
        metavar="MM",
        help="a pixel's size, or its height and width (default: a DICOM file's own)",
    )
    parser.add_argument(
        "--levels", type=positive, default=32, metavar="N", help="grey-level bins (default: 32)"
    )
    parser.add_argument(
        "--limits",
        nargs=2,
        type=float,
        metavar=("LOW", "HIGH"),
        help="the range to cut into bins (default: each region's robust range)",
    )
    parser.add_argument("--jobs", type=positive, metavar="N", help="cores to use (default: all)")
    parser.add_argument("--quiet", action="store_true", help="show no progress bar")


def run(arguments: Namespace) -> None:
    from tqdm import tqdm

    from featlab.tables.folders import study_table
    from featlab.tables.pictures import Settings
    from featlab.tables.regions import chosen_groups
    from featlab.tables.spreadsheet import write_csv

    source, output, spacing = arguments.folder.expanduser(), arguments.output, arguments.spacing
    if output.suffix.lower() != ".csv":
        raise ValueError(
            f"The table is a CSV file. Give it a name that ends in .csv, not {output}."
        )
    if output.exists() and source.exists() and output.samefile(source):
        raise ValueError(f"The table would replace your sheet {source}. Give it another name.")
    how = Settings(
        chosen_groups(arguments.groups),
        arguments.masked,
        arguments.parts,
        spacing[0] if spacing and len(spacing) == 1 else spacing,
        arguments.levels,
        arguments.limits,
    )
    tell = partial(tqdm.write, file=sys.stderr)

    def rows() -> Iterator[Sequence[object]]:
        # Measured only once the output is open, so that a bad place for it wastes no run.
        table = study_table(source, arguments.masks, how, arguments.jobs, not arguments.quiet, tell)
        skipped.extend(table.attrs["skipped"])
        yield list(table)
        for row in table.itertuples(index=False, name=None):
            yield ["" if isinstance(value, float) and math.isnan(value) else value for value in row]

    skipped: list[str] = []
    count = write_csv(output, rows()) - 1
    print(f"Wrote {output}. Images measured: {count:,}. Left out: {len(skipped):,}.")
