"""Show which of your exercises pass."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from featlab.cli._options import add_time_limit

_HEADINGS = {
    "correct": "correct",
    "not yet": "not yet",
    "stopped": "hung or crashed",
    "not attempted": "to do",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help="your course folder")
    parser.add_argument("--again", action="store_true", help="run unchanged notebooks again too")
    add_time_limit(parser)


def _describe(statuses: list[str]) -> str:
    if set(statuses) == {"not attempted"}:
        return "not started"
    numbers = {s: [str(n) for n, got in enumerate(statuses, 1) if got == s] for s in _HEADINGS}
    return "; ".join(f"{_HEADINGS[s]}: {' '.join(found)}" for s, found in numbers.items() if found)


def run(arguments: Namespace) -> None:
    from featlab.teaching.marking.progress import progress
    from featlab.teaching.notebook_files import default_folder

    folder = arguments.folder or default_folder()
    print(f"Your exercises in {folder.resolve()}\n", flush=True)
    passed = total = 0
    for name, statuses, notes in progress(folder, arguments.timeout, arguments.again):
        passed, total = passed + statuses.count("correct"), total + len(statuses)
        score = f"{statuses.count('correct'):>2}/{len(statuses):<2}  {_describe(statuses)}"
        lines = [score, *notes] if statuses else notes
        print(f"{name:<28} " + f"\n{'':<29}".join(lines), flush=True)
    print(f"\n{passed} of {total} exercises pass, when each notebook runs from top to bottom.")
    print("Only saved work counts. If something is missing, save it in JupyterLab and ask again.")
