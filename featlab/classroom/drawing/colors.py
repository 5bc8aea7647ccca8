"""Okabe and Ito's palette, which colour-blind readers can tell apart, and colour tables."""

from functools import cache

import matplotlib
import numpy as np
from matplotlib.colors import to_rgba_array

from featlab.validation import Array

BLUE, ORANGE, GREEN, PINK = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
SKY, RED, YELLOW = "#56b4e9", "#d55e00", "#f0e442"
INK, GREY, PALE, WHITE = "#1a1a1a", "#666666", "#c8c8c8", "#ffffff"
CLASSES = (BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, INK, PALE, "#7a4b00")


@cache
def color_table(name: str) -> Array:
    """256 RGBA colours, packed one to a uint32: a matplotlib colour map, or "classes"."""
    if name == "classes":
        rgba = (np.resize(to_rgba_array(CLASSES), (256, 4)) * 255).round().astype(np.uint8)
    else:
        rgba = matplotlib.colormaps[name](np.linspace(0, 1, 256), bytes=True)
    return rgba.view(np.uint32).ravel()
