"""For teachers: build the lessons and the library's reference as a static, searchable website."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from featlab.cli._options import add_course, require_teachers_extra


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "destination",
        nargs="?",
        type=Path,
        default=Path("site"),
        metavar="DEST",
        help="a new folder, or an earlier site (default: %(default)s)",
    )
    add_course(parser)


def run(arguments: Namespace) -> None:
    require_teachers_extra("sphinx", "myst_nb", "furo")
    from featlab.teaching.versions import teachers_course
    from featlab.teaching.web.site import build_site

    course = teachers_course(arguments.course)
    print(f"Building the site of {course}", flush=True)
    build_site(course, arguments.destination)
    print(f"Open {arguments.destination / 'index.html'}, or put the folder on any web server.")
