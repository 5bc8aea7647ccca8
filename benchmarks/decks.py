"""Runs lessons in Chromium, pages through their slides with a clicker's keys, and lists the faults.

python -m benchmarks.decks [--pictures FOLDER] [--screen 1280x720] [--dark] [LESSON NUMBER ...]

Cells are counted from 0. A picture's labels are 13 px high at scale 1.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.browser import command, course_server, lab_page, open_notebook, run_all
from tests.decks import start_show, steps


def page_through(page, lesson, pictures):
    """Print this lesson's faults, and return how many slides have one."""
    open_notebook(page, f"notebooks/{lesson.name}")
    run_all(page)
    start_show(page)
    page.keyboard.press("Home")
    seen = []
    for step in steps(page):
        seen.append(step)
        if pictures:
            page.screenshot(path=pictures / f"{lesson.stem}-{len(seen):02}-slide{step.slide}.png")
    page.keyboard.press("Escape")
    smallest = min(seen, key=lambda step: step.picture_scale)
    print(
        f"{lesson.stem}: {seen[-1].slide} slides, {len(seen)} steps. "
        f"The smallest picture has scale {smallest.picture_scale:.2f}, on slide {smallest.slide}."
    )
    faulty = {step.slide: step for step in seen if step.faults()}
    for slide, step in faulty.items():
        print(f"  slide {slide}, cells {step.cells}, {step.heading!r}: {'; '.join(step.faults())}")
    return len(faulty)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="save a screenshot of each step here")
    parser.add_argument("--screen", default="1280x720")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("lessons", nargs="*", default=[""])
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        course_server(folder) as server,
        lab_page(server, *map(int, arguments.screen.split("x"))) as page,
    ):
        if arguments.dark:
            command(page, "apputils:change-theme", theme="JupyterLab Dark")
        lessons = [p for n in arguments.lessons for p in Path(folder).glob(f"notebooks/{n}*.ipynb")]
        if not lessons:
            parser.error("No lesson has that number. Write it with two digits, such as 07.")
        faulty = sum(page_through(page, lesson, arguments.pictures) for lesson in sorted(lessons))
    sys.exit(faulty > 0)


if __name__ == "__main__":
    main()
