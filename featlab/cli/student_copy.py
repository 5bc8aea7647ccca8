"""For teachers: make a copy of the course to hand out, without solutions."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from featlab.cli._options import add_course


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("destination", type=Path, metavar="DEST", help="a new or empty folder")
    add_course(parser)


def run(arguments: Namespace) -> None:
    from featlab.teaching.versions import make_student_copy, teachers_course

    course = teachers_course(arguments.course)
    count = make_student_copy(course, arguments.destination)
    print(f"Copied the lessons and {count} blank exercise notebooks from {course}")
    print(f"Hand out all of {arguments.destination}. Students open it with: featlab start FOLDER")
    print("The published solutions are public: they come with every installation of featlab.")
