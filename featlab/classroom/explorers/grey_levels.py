"""What the explorers of grey levels have in common."""

import numpy as np

from featlab.classroom import remember
from featlab.classroom.drawing import Panel, colors
from featlab.validation import Array


def box(
    panel: Panel, shape: tuple[int, ...], down: int, across: int, side: int
) -> tuple[slice, slice]:
    """Outline a square placed by percentages of the room that it has, and give its slices."""
    rows, cols = min(side, shape[0]), min(side, shape[1])
    top, left = round((shape[0] - rows) * down / 100), round((shape[1] - cols) * across / 100)
    x, y = left + cols * np.array([0, 1, 1, 0, 0]), top + rows * np.array([0, 0, 1, 1, 0])
    panel.line(x - 0.5, y - 0.5, colors.ORANGE, width=3)
    return np.s_[top : top + rows, left : left + cols]


@remember
@remember
def unit_noise(shape: tuple[int, int]) -> Array:
    """Gaussian noise with σ = 1, the same each time, so that a slider only scales it."""
    return np.random.default_rng(0).standard_normal(shape)
