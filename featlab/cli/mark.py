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
        "--roster",
        type=Path,
        metavar="FILE",
        help="a class list (CSV or .xlsx), Moodle's grading worksheet or Canvas's gradebook export",
    )
    parser.add_argument(
        "--id-column",
        metavar="HEADING",
        help="the roster's column of student IDs, if it has several or an unusual one",
    )
    parser.add_argument(
        "--assignment", metavar="TITLE", help="the Canvas assignment that takes the marks"
    )
    parser.add_argument(
        "--jobs", type=options.positive, metavar="N", help="hand-ins at once (default: one a core)"
    )
    options.add_course(parser)
    options.add_time_limit(parser)


def run(arguments: Namespace) -> int:
    from featlab.teaching.marking.marks import mark
    from featlab.teaching.marking.roster import read_roster
    from featlab.teaching.versions import teachers_course

    course, output = teachers_course(arguments.course), arguments.output
    print(f"{_WARNING}\nThe exercises are those of {course}", flush=True)
    if arguments.id_column and not arguments.roster:
        raise ValueError("--id-column needs a --roster.")
    students, remarks = mark(
        arguments.handins,
        course,
        output,
        lessons=arguments.lesson,
        roster=arguments.roster and read_roster(arguments.roster, arguments.id_column),
        assignment=arguments.assignment,
        seconds=arguments.timeout,
        jobs=arguments.jobs,
    )
    for student in students:
        for note in student.notes + student.private_notes:
            print(f"{student.name}: {note}")
    print(*remarks, f"Students: {len(students)}. See marks.csv and the rest in {output}", sep="\n")
    return int(not all(student.is_settled for student in students))
