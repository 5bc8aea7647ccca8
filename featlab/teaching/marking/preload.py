"""What every notebook would otherwise load for itself. On Linux, kernels are forked from here.

Nothing of featlab.classroom belongs here: it takes the student's ID as it is imported.
"""

import importlib

from numba.core.registry import cpu_target

for _name in (
    "featlab.teaching.marking.shell",
    "ipywidgets",
    "matplotlib.backends.backend_agg",
    "matplotlib.figure",
    "scipy.ndimage",
    "scipy.optimize",
    "scipy.spatial",
    "skimage.io",
):
    importlib.import_module(_name)
# Numba would do this at the first call of a compiled function.
cpu_target.target_context.refresh()
