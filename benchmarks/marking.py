"""Times `featlab mark` on 60 made-up hand-ins of three lessons.

With --awkward, it marks 30 awkward hand-ins instead, and compares each mark with the one deserved.
"""

import argparse
import copy
import csv
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from benchmarks.timing import print_table
from featlab.teaching.exercises import without_answers
from featlab.teaching.notebook_files import read_notebook, shipped_course

NAME = "14_otsu.ipynb"
SOLUTION = read_notebook(shipped_course() / "solutions" / NAME)
TIMED_LESSONS = ["02_shape_measures.ipynb", "07_cooccurrence.ipynb", NAME]


def answer_cells(notebook):
    return [c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("solution")]


def right_answers(solution):
    markers = ("###", "#:")
    return [
        "\n".join(line for line in c.source.splitlines() if not line.strip().startswith(markers))
        for c in answer_cells(solution)
    ]


RIGHT = right_answers(SOLUTION)
LOOP = "def variance0(p, t):\n    while True:\n        pass"
DEAF_LOOP = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True:\n    pass"


def code(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}


def answered(changes=(), upto=6):
    """The exercise with its first answers right, and then with changes by exercise number."""
    notebook = without_answers(SOLUTION)
    cells = answer_cells(notebook)
    for number, source in (dict(enumerate(RIGHT[:upto], 1)) | dict(changes)).items():
        cells[number - 1].source = source
    return notebook


def with_checks(notebook, replace):
    """Each check cell gives way to the cells that `replace` makes of it."""
    parts = (replace(c) if ".check(" in c["source"] else [c] for c in notebook["cells"])
    return notebook | {"cells": [cell for part in parts for cell in part]}


def without_metadata(notebook):
    cells = [{"cell_type": c["cell_type"], "source": c["source"]} for c in notebook["cells"]]
    return {"cells": cells}


def save(path, notebook):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = notebook if isinstance(notebook, str) else json.dumps(notebook)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(f"work/{NAME}", text)
    else:
        path.write_text(text, encoding="utf-8")


def cases():
    """(what the student did, the mark deserved, the notebook, and perhaps where it lies)."""
    right, blank = answered(), answered(upto=0)
    forged = {"output_type": "execute_result", "data": {"text/plain": "1.0"}, "metadata": {}}
    constants = {2: "within_class_variance = lambda p, t: 7 / 30", 4: "my_otsu = lambda image: 40"}
    borrowed = "def my_otsu(image):\n    return fl.threshold.otsu(image).value"
    warns = RIGHT[2].replace(":\n", ":\n    import sys; print('hm', file=sys.stderr)\n", 1)
    return [
        ("all correct", 6, right),
        ("blank", 0, blank),
        ("half done", 3, answered(upto=3)),
        ("one of four parts wrong", 5.75, answered({1: f"{RIGHT[0]}\nwithin = 9"})),
        ("one known slip", 5.5, answered({4: RIGHT[3].replace("return ", "return 1 + ")})),
        ("hard-coded results", 0, answered(constants, upto=0)),
        ("calls the library's answer", 5, answered({4: borrowed})),
        ("endless loop in a function", 5, answered({3: LOOP})),
        ("endless printing", 5, answered({1: "while True:\n    print('x' * 80)"})),
        ("endless loop that ignores Ctrl+C", 5, answered({3: DEAF_LOOP})),
        ("crashes Python", 5, answered({3: "import os\nos._exit(1)"})),
        ("calls exit()", 5, answered({3: "exit()"})),
        ("waits for input()", 5, answered({5: "letter = input()"})),
        ("syntax error", 5, answered({3: "def variance0(p, t)\n    return 1"})),
        ("correct, and prints warnings", 6, answered({3: warns})),
        ("correct, checks deleted", 6, with_checks(right, lambda c: [])),
        ("one answer, checks deleted", 1, with_checks(answered(upto=1), lambda c: [])),
        ("blank, checks edited to 1.0", 0, with_checks(blank, lambda c: [c | {"source": "1.0"}])),
        ("blank, outputs forged", 0, with_checks(blank, lambda c: [c | {"outputs": [forged]}])),
        (
            "half done, checks doubled",
            3,
            with_checks(answered(upto=3), lambda c: [c, copy.copy(c)]),
        ),
        ("correct, no metadata", 6, without_metadata(right)),
        ("correct, set-up cell deleted", 6, right | {"cells": right.cells[2:]}),
        (
            "answers in new cells at the end",
            6,
            blank | {"cells": [*blank.cells, *map(code, RIGHT)]},
        ),
        ("renamed file", 6, right, "{}/Untitled (3).ipynb"),
        ("loose file from a course website", 6, right, f"{{}}_{NAME}"),
        ("zip file", 6, right, "{}.zip"),
        ("file cut short", 0, json.dumps(right)[:900]),
        ("empty file", 0, ""),
        ("not a notebook", 0, "%PDF-1.7", "{}/answers.pdf"),
        ("the lesson, by mistake", 0, read_notebook(shipped_course() / "notebooks" / NAME)),
    ]


def read_marks(folder):
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def timed_marks(scratch, *options):
    """The whole command, as a teacher runs it."""
    command = [sys.executable, "-m", "featlab", "mark", "handins", "--course", shipped_course()]
    start = time.perf_counter()
    subprocess.run([*command, *options], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
    return read_marks(scratch / "marks"), time.perf_counter() - start


def mark_awkward(scratch):
    made_up = {f"student-{number:02}": case for number, case in enumerate(cases(), 1)}
    for student, (_, _, notebook, *place) in made_up.items():
        save(
            scratch / "handins" / (place[0] if place else f"{{}}/{NAME}").format(student), notebook
        )
    marks, _ = timed_marks(scratch, "--timeout", "6")
    rows = [(s, case[0], float(case[1]), float(marks[s]["total"])) for s, case in made_up.items()]
    print_table(["student", "hand-in", "deserved", "given"], rows)
    fair = sum(deserved == given for *_, deserved, given in rows)
    print(f"\n{fair} of {len(rows)} marks are as deserved.")
    return fair == len(rows)


def mark_class(scratch, students):
    for name in TIMED_LESSONS:
        solution = read_notebook(shipped_course() / "solutions" / name)
        notebook = without_answers(solution)
        for cell, source in zip(answer_cells(notebook), right_answers(solution), strict=True):
            cell.source = source
        for number in range(1, students + 1):
            save(scratch / f"handins/student-{number:02}" / name, notebook)
    marks, seconds = timed_marks(scratch)
    full = sum(float(row["total"]) == float(row["out of"]) for row in marks.values())
    print_table(
        ["hand-ins", "lessons", "with full marks", "seconds"],
        [(students, len(TIMED_LESSONS), full, seconds)],
    )
    return full == students


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--awkward", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder)
        sys.exit(not (mark_awkward(top) if options.awkward else mark_class(top, options.students)))
