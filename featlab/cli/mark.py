"""For teachers: mark handed-in notebooks into a CSV file and a feedback page for each student."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from featlab.cli import _options as options

_WARNING = (
    "Hand-ins are programs, and they run as you. The scratch folder and the time limit stop "
    "accidents, but not code that means to read or change your files, use the network or forge "
    "its mark. To be safe from that, mark in a virtual machine or a spare account."
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _WARNING
    parser.add_argument(
        "handins",
        type=Path,
        metavar="HANDINS",
        help="a folder or zip file with a folder, zip file or notebook for each student",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("marks"),
        metavar="FOLDER",
        help="where the results go (default: %(default)s)",
    )
    parser.add_argument(
        "--lesson",
        action="append",
        default=[],
        metavar="NUMBER",
        help="mark only this lesson; may be repeated (default: all that anyone has worked in)",
    )
    parser.add_argument(
        "--jobs", type=options.positive, metavar="N", help="hand-ins at once (default: one a core)"
    )
    options.add_course(parser)
    options.add_time_limit(parser)


def run(arguments: Namespace) -> None:
    options.require_teachers_extra("nbgrader")
    from featlab.teaching.marking.marks import mark
    from featlab.teaching.versions import teachers_course

    course, output = teachers_course(arguments.course), arguments.output
    print(f"{_WARNING}\nThe exercises are those of {course}", flush=True)
    students = mark(
        arguments.handins,
        course,
        output,
        lessons=arguments.lesson,
        seconds=arguments.timeout,
        jobs=arguments.jobs,
    )
    for student in students:
        for note in student.notes:
            print(f"{student.name}: {note}")
    print(f"Students marked: {len(students)}. See {output / 'marks.csv'} and {output / 'feedback'}")
