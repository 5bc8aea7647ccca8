"""Each lesson's running time with Numba's cache empty and full, and its memory after 1,000 moves.

python -m benchmarks.lessons [LESSON NUMBER ...]
"""

import os
import subprocess
import sys
import tempfile
import time

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from benchmarks.timing import print_table
from featlab.teaching.notebook_files import read_notebook, shipped_course

MOVES = """
import numpy, psutil
from ipywidgets.widgets.widget import _instances
from featlab.classroom import Explorer, catalogue
explorers = [widget for widget in list(_instances.values()) if isinstance(widget, Explorer)]
knobs = [knob for e in explorers for c in e.controls.values() for knob, *_ in catalogue.knobs(c)]
sliders = [knob for knob in knobs if hasattr(knob, "readout")]
rng = numpy.random.default_rng(0)
for move in range(1000):
    slider = sliders[move % len(sliders)]
    steps = round((slider.max - slider.min) / slider.step)
    slider.value = slider.min + slider.step * int(rng.integers(steps + 1))
print(psutil.Process().memory_info().rss / 1e6)
"""


def run(path, *more_cells):
    """Seconds from starting the kernel to the end, and the notebook with its outputs."""
    notebook = read_notebook(path)
    notebook.cells += map(new_code_cell, more_cells)
    start = time.perf_counter()
    NotebookClient(
        notebook, store_widget_state=False, extra_arguments=["--log-level=ERROR"]
    ).execute()
    return time.perf_counter() - start, notebook


def measure(path):
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        cold, warm = run(path)[0], run(path)[0]
        return [path.stem, cold, warm, float(run(path, MOVES)[1].cells[-1].outputs[-1].text)]


def main():
    lessons = sorted(
        p for n in sys.argv[1:] or [""] for p in shipped_course().glob(f"notebooks/{n}*.ipynb")
    )
    print_table(
        ["Lesson", "Cache empty, s", "After that, s", "MB after 1,000 moves"], map(measure, lessons)
    )
    program = "import time; t = time.perf_counter(); import featlab; print(time.perf_counter() - t)"
    print(
        f"\nimport featlab: {float(subprocess.check_output([sys.executable, '-c', program])):.3f} s"
    )


if __name__ == "__main__":
    main()
