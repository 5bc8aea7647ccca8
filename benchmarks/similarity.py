"""Counts the false alarms of the note on copied code, among answers that were written apart.

FOLDER (default: tests/answers) holds a folder for each author, with a .py file or a notebook for
each lesson, whose name has the lesson's number. A file at the top is an author of its own. The
published solutions are one more author, and the checks' reference functions another.
"""

import ast
import inspect
import re
import sys
import textwrap
from collections import defaultdict
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from benchmarks.timing import print_table
from featlab.teaching.marking.answers import cells_of, code_of, parse_cells
from featlab.teaching.marking.similarity import LONG_ENOUGH, PUBLISHED, alike, functions_in
from featlab.teaching.notebook_files import read_notebook, shipped_course
from featlab.teaching.versions import issue_exercises


def references(number, code):
    """The source of each check's own solution, under the name that the exercise gives it."""
    checks = import_module(f"featlab.classroom.checks.lesson{number}")
    for exercise, name in re.findall(r"exercise\.(\w+)\.check\((\w+)\)", "\n".join(code)):
        with suppress(TypeError, OSError, SyntaxError, AttributeError):
            solution = getattr(checks, exercise).solution
            (node,) = ast.parse(textwrap.dedent(inspect.getsource(solution))).body
            if isinstance(node, ast.FunctionDef):
                node.name = name
                yield ast.unparse(node)


def written(folder):
    """Code by lesson number, then by author."""
    found = defaultdict(lambda: defaultdict(list))
    for file in sorted([*folder.rglob("*.py"), *folder.rglob("*.ipynb")]):
        if number := re.search(r"(?<!\d)\d\d(?!\d)", file.stem):
            content = file.read_bytes()
            code = [content.decode()] if file.suffix == ".py" else code_of(parse_cells(content))
            found[number[0]][file.relative_to(folder).parts[0]] += code
    return found


def count(lessons, least):
    """How many functions, or whole sets of them, are that long, and how many of those get a note."""
    compared = noted = 0
    for issued, answers in lessons:
        # An answer that is set beside itself is named just if it is long enough.
        for code in answers.values():
            compared += len(list(alike({"one": code, "other": code}, issued, least)))
        noted += sum(len(group) for group in alike(answers, issued, least))
    return compared, noted


if __name__ == "__main__":
    course = shipped_course()
    others = written(Path(sys.argv[1]) if sys.argv[1:] else course / "tests/answers")
    lessons = []
    for name, notebook in issue_exercises(course).items():
        published = code_of(cells_of(read_notebook(course / "solutions" / f"{name}.ipynb")))
        answers = {PUBLISHED: published, "checks": list(references(name[:2], published))}
        lessons.append((cells_of(notebook), answers | others[name[:2]]))
    total = sum(len(functions_in(code)) for _, answers in lessons for code in answers.values())
    print(f"{total} functions. The note needs a size of {LONG_ENOUGH}.")
    caught = sum(
        any(alike({"copy": answers[PUBLISHED]} | {PUBLISHED: answers[PUBLISHED]}, issued))
        for issued, answers in lessons
    )
    print(f"A copy of the published solution is noted in {caught} of {len(lessons)} lessons.")
    print_table(
        ["least size", "answers that long", "falsely noted"],
        [(least, *count(lessons, least)) for least in sorted({1, 20, 30, 40, LONG_ENOUGH, 60, 80})],
    )
