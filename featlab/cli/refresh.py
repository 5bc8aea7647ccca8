"""For authors: run lessons or solutions, store their outputs, and remake their exercises."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("notebooks", nargs="+", type=Path, metavar="NOTEBOOK")


def run(arguments: Namespace) -> int:
    from featlab.teaching.exercises import flaws, generate_exercise
    from featlab.teaching.notebook_files import read_notebook
    from featlab.teaching.refresh import refresh
    from featlab.teaching.versions import copy_own_checks

    mend = []
    for path in arguments.notebooks:
        part = path.resolve().parent
        if part.name == "exercises":
            raise ValueError(f"{path} is made from its solution. Refresh solutions/{path.name}.")
        refresh(path)
        print(f"Refreshed {path}")
        if not path.name[0].isdigit():
            print(f"To hand it out, start its name with a number, as in 17_{path.name}.")
        if part.name == "solutions":
            exercise = part.with_name("exercises") / path.name
            mend += [f"{path}: {flaw}" for flaw in flaws(read_notebook(path))]
            copy_own_checks(path, exercise.parent)
            if not generate_exercise(path, exercise):
                mend.append(
                    f"Left alone, because someone has worked in it: {exercise}. Move it away to have it remade."
                )
    for line in mend:
        print(line)
    return int(bool(mend))
