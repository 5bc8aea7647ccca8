"""Lesson 16's own result on three public sets, with only FOLDER changed.

python -m benchmarks.project_accuracy DATA [--seeds 5]

DATA holds white_cells, kimia99 and kth_tips. The lesson's folds use seed 0; further seeds show
how much of a difference is only the luck of the folds.
"""

import argparse
import csv
import io
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import nbformat
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from benchmarks.timing import print_table

LESSON = Path(__file__).parents[1] / "notebooks/16_project.ipynb"


def cell_sheet(cells: Path, sheet: Path) -> Path:
    """The white cells' images, masks and classes, as a reader would list them."""
    classes = list(csv.reader((cells / "classes.csv").read_text().splitlines()))[1:]
    rows = [(cells / f"{int(n):03}.bmp", cells / f"{int(n):03}.png", c) for n, c in classes]
    with sheet.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("image", "mask", "label"), *rows])
    return sheet


def run_lesson(study: Path, seed: int = 0) -> dict[str, Any]:
    """The notebook's variables, after all of its cells have run."""
    names: dict[str, Any] = {}
    for cell in nbformat.read(LESSON, 4).cells:
        if cell.cell_type == "code" and cell.source.startswith("FOLDER ="):
            names["FOLDER"] = str(study)
        elif cell.cell_type == "code":
            exec(cell.source.replace("random_state=0", f"random_state={seed}"), names)
    return names


def scores(study: Path, seed: int) -> list[object]:
    with redirect_stdout(io.StringIO()):
        names = run_lesson(study, seed)
    y, decided = names["y"], names["decided"]
    found = accuracy_score(y, decided), balanced_accuracy_score(y, decided)
    return [study.stem, seed, len(y), *(f"{score:.1%}" for score in found)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda text: Path(text).absolute())
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sheet = cell_sheet(arguments.data / "white_cells", Path(scratch) / "white_cells.csv")
        studies = sheet, arguments.data / "kimia99", arguments.data / "kth_tips"
        print_table(
            ["set", "seed", "pictures", "accuracy", "balanced accuracy"],
            (scores(study, seed) for study in studies for seed in range(arguments.seeds)),
        )
