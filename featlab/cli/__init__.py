"""The `featlab` command. Each public module of this package is one of its subcommands."""

import argparse
import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, output sent to a file has an encoding that may lack a student's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="featlab", description="A course on image features, classification and thresholding."
    )
    choices = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(__path__):
        if found.name.startswith("_"):
            continue
        command = import_module(f"{__name__}.{found.name}")
        name = found.name.replace("_", "-")
        subparser = choices.add_parser(
            name, help=command.__doc__, description=command.__doc__, allow_abbrev=False
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    if words[:1] == ["start"] and words[1:2] not in (["-h"], ["--help"]):
        # JupyterLab's options, and their values, are not argparse's to read.
        words.insert(1, "--")
    arguments = parser.parse_args(words)
    try:
        return int(arguments.run(arguments) or 0)
    except (ValueError, OSError) as error:
        print(f"featlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
