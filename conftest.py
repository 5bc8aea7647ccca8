from pathlib import Path

import nbval.kernel
from hypothesis import settings

from featlab.teaching.exercises import is_worked_in
from featlab.teaching.notebook_files import PARTS
from featlab.teaching.versions import originals

settings.register_profile(
    "course",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=["too_slow"],
)
settings.load_profile("course")

# A student's own answers and copies are not the course's tests.
collect_ignore = [
    path
    for part in PARTS
    for path in Path(__file__).parent.glob(f"{part}/*.ipynb")
    if path not in originals(path.parent) or (part == "exercises" and is_worked_in(path))
]


def start_kernel(*args, start=nbval.kernel.start_new_kernel, **kwargs):
    """Try twice: a parallel test may take a port between its being chosen and its being opened."""
    try:
        return start(*args, **kwargs)
    except RuntimeError:
        return start(*args, **kwargs)


nbval.kernel.start_new_kernel = start_kernel


def pytest_collectstart(collector):
    # A picture is compared by its key numbers, which are its plain text.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("application/vnd.featlab.picture+json",)
