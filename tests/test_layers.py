"""Imports run one way: cli, teaching, classroom, tables, algorithms, images, validation."""

import ast
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "featlab"
RANK = {
    "validation": -1,
    "compiling": -1,
    "images": 0,
    "tables": 2,
    "classroom": 3,
    "teaching": 4,
    "cli": 5,
}
DRAWING = {"matplotlib", "ipywidgets", "anywidget", "IPython"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_no_layer_imports_a_higher_one_and_only_the_classroom_draws():
    for path in PACKAGE.glob("*/**/*.py"):
        layer = path.relative_to(PACKAGE).parts[0]
        rank = RANK.get(layer, 1)
        for top, *rest in imports(path):
            if rank < RANK["classroom"]:
                assert top not in DRAWING and [top, *rest] != ["featlab"], path
            if top == "featlab" and rest:
                assert RANK.get(rest[0], 1) <= rank, path


def test_no_lessons_module_imports_another_lessons():
    for path in PACKAGE.glob("classroom/*/lesson*.py"):
        named = {part for parts in imports(path) for part in parts if part.startswith("lesson")}
        assert named <= {path.stem}, path


def test_importing_featlab_loads_nothing_heavy():
    program = "import featlab, sys; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert "featlab" in loaded.split() and "numpy" not in loaded.split()
