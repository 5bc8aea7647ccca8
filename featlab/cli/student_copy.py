"""For teachers: make or bring up to date a hand-out of the course, without solutions."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections import Counter
from pathlib import Path

from featlab.cli._options import add_course


def _lessons(text: str) -> range:
    found = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", text)
    if not found or not (numbers := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise ArgumentTypeError(f"Give a number or a range, such as 4 or 0-3, not {text!r}.")
    return numbers


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "destination",
        type=Path,
        metavar="DEST",
        help="a folder or a .zip file: a new one, or an earlier hand-out to add to",
    )
    parser.add_argument(
        "--lesson",
        type=_lessons,
        action="append",
        default=[],
        metavar="NUMBERS",
        help="such as 4 or 0-3, added to those that DEST has; may be repeated (default: all)",
    )
    parser.add_argument(
        "--include",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="a file or folder to hand out too, from the top of your course; may be repeated",
    )
    parser.add_argument(
        "--own-numbers",
        action=BooleanOptionalAction,
        help="give each student their own numbers, from their ID; remembered for your course",
    )
    add_course(parser)


def _list(heading: str, names: list[str]) -> None:
    """A subfolder's files take one line."""
    if names:
        print(heading)
    for name, count in Counter("/".join(name.split("/")[:2]) for name in names).items():
        print(f"  {name}" if name in names else f"  {name}/ (files: {count})")


def run(arguments: Namespace) -> None:
    from featlab.teaching.folder import is_behind
    from featlab.teaching.handout import make_student_copy
    from featlab.teaching.notebook_files import is_checkout, shipped_course
    from featlab.teaching.versions import teachers_course

    course, destination = teachers_course(arguments.course).resolve(), arguments.destination
    if arguments.own_numbers and course == shipped_course() and not is_checkout(course):
        raise ValueError(
            "--own-numbers is recorded in a course folder of your own, for marking. "
            "Make one with: featlab start my-course"
        )
    lessons = {number for numbers in arguments.lesson for number in numbers}
    include = [
        (path.resolve().relative_to(course) if path.is_absolute() else path).as_posix()
        for path in arguments.include
    ]
    made = make_student_copy(course, destination, lessons, include, arguments.own_numbers)
    parts = Counter(name.partition("/")[0] for name in made.notebooks)
    print(f"From {course}: lessons: {parts['notebooks']}, blank exercises: {parts['exercises']}")
    _list("With them:", made.materials)
    _list("Left out (to hand one out, use --include):", made.left_out)
    if made.own_numbers:
        print("Each student gets their own numbers. Mark with a roster that has their IDs.")
    if is_behind(course):
        print(
            f"Your course is older than featlab. Run `featlab update` in {course}, then this again."
        )
    print(f"Hand out {destination}. Students take it in with: featlab update {destination.name}")
    print("The published solutions are public: they come with every installation of featlab.")
