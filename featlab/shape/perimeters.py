"""Four ways to measure the length of a digital outline (lesson 02)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.shape.boundary import trace_boundary
from featlab.shape.edge_walk import length_and_area, smooth_stairs, walk_edges
from featlab.shape.outline_points import from_complex
from featlab.shape.runs import find_runs
from featlab.validation import FloatArray, as_mask


def outlines(mask: ArrayLike, *, smooth: bool = True) -> list[FloatArray]:
    """Closed (row, col) curves: counter-clockwise round each part, clockwise round each hole.

    They follow the pixels' edges, with the stairs smoothed away unless smooth=False (lesson 02).

    >>> outlines([[1]])[0].tolist()
    [[0.5, -0.5], [0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5]]
    """
    loops = walk_edges(find_runs(as_mask(mask)))
    points = (smooth_stairs(loops) if smooth else loops).points
    return np.split(from_complex(points), loops.first[1:-1])


class PerimeterEstimates(NamedTuple):
    pixels: int
    edges: int
    steps: float
    smoothed: float


def perimeter_estimates(mask: ArrayLike) -> PerimeterEstimates:
    """Rival estimates of the length round the outside of the largest part (lesson 02).

    `pixels` counts the pixels of the traced boundary, and `steps` adds 1 or √2 for each step
    between them, as OpenCV's arcLength does. `edges` counts pixel edges. `smoothed` is their length
    once the stairs are smoothed away, which is what `features` uses.

    >>> perimeter_estimates(np.ones((3, 3)))
    PerimeterEstimates(pixels=8, edges=12, steps=8.0, smoothed=12.0)
    """
    boundary = trace_boundary(mask)
    steps = np.hypot(*(boundary - np.roll(boundary, 1, axis=0)).T)
    loops = walk_edges(find_runs(as_mask(mask)))
    lengths, _ = length_and_area(smooth_stairs(loops).points, loops.first)
    # Both walks round a part begin at its first pixel.
    beginnings = from_complex(loops.points[loops.first[:-1]] + (0.5 + 0.5j))
    outer = (beginnings == boundary[0]).all(axis=1).argmax()
    edges = int(np.diff(loops.first)[outer])
    return PerimeterEstimates(len(boundary), edges, float(steps.sum()), float(lengths[outer]))
