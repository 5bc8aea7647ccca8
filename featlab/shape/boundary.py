"""Walking round a region: along its pixels (lesson 03), or along their edges (lesson 02)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from featlab.compiling import kernel
from featlab.images.directions import NEIGHBOURS
from featlab.images.extent import box_around
from featlab.shape.outline_points import Polygons, from_complex
from featlab.shape.runs import Runs, find_runs
from featlab.validation import (
    Array,
    BoolArray,
    ComplexArray,
    FloatArray,
    IntArray,
    as_mask,
    require_at_most,
)

MAX_EDGES = 50_000_000
# Fewer passes leave stairs on gentle slopes; more round off the corners of tilted shapes.
PASSES = 8


@kernel
def walk_boundary(inside: BoolArray, row: int, col: int) -> list[tuple[int, int]]:
    """From a part's first pixel, always step to the inside neighbour farthest to the right."""
    path = [(row, col)]
    heading = 6
    while True:
        for turn in range(-2, 6):
            digit = (heading + turn) % 8
            step = row + NEIGHBOURS[digit, 0], col + NEIGHBOURS[digit, 1]
            if inside[step]:
                break
        else:
            return path  # A lone pixel.
        # A thin part passes its start twice, so the first step must repeat as well.
        if len(path) > 1 and path[-1] == path[0] and step == path[1]:
            return path[:-1]
        path.append(step)
        (row, col), heading = step, digit


def trace_boundary(mask: ArrayLike) -> IntArray:
    """The (row, col) pixels round the outside of a region, counter-clockwise (lesson 03).

    The walk starts at the leftmost pixel of the top row, and does not repeat it at the end. Pixels
    are 8-connected. Holes are ignored, and of several parts the largest is
    traced (the first, if they tie). Where the region is one pixel thin, the walk passes twice.

    >>> trace_boundary([[1, 1], [1, 1]]).tolist()
    [[0, 0], [1, 0], [1, 1], [0, 1]]
    """
    inside = as_mask(mask)
    rows, cols = box_around(inside)
    # A margin of background keeps every neighbour within the array.
    part = np.ascontiguousarray(np.pad(inside[rows, cols], 1))
    components, count = ndimage.label(part, np.ones((3, 3)))
    if count > 1:
        part = components == np.bincount(components[part]).argmax()
    path = walk_boundary(part, *divmod(int(part.argmax()), part.shape[1]))
    return np.array(path, np.int64) + np.array([rows.start - 1, cols.start - 1])


@kernel
def _walk_edges(labels: Array, rows: IntArray, cols: IntArray) -> tuple[ComplexArray, IntArray]:
    """From the left edge of each given pixel, follow its region's edges until the loop closes.

    Gives the corners passed, as x + iy, and how many each start added.
    """
    corners, added = [], np.zeros(len(rows), np.int64)
    walked = np.zeros(labels.shape, np.bool_)
    for i in range(len(rows)):
        # The walker heads (down, across), with the pixel (row, col) at its left hand.
        row, col, down, across = rows[i], cols[i], 1, 0
        label = labels[row, col]
        while not (down == 1 and walked[row, col]):
            walked[row, col] |= down == 1
            corners.append(complex(col + (across - down) / 2, -row - (down + across) / 2))
            added[i] += 1
            if labels[row + down + across, col + across - down] == label:  # turn right
                row, col, down, across = row + down + across, col + across - down, across, -down
            elif labels[row + down, col + across] == label:  # straight on
                row, col = row + down, col + across
            else:  # turn left
                down, across = -across, down
    return np.array(corners), added


def staircases(runs: Runs) -> tuple[Polygons, IntArray]:
    """The pixel edges round every part and every hole, and the region that each loop belongs to.

    The region lies on the left, so a hole's loop runs clockwise.
    """
    padded = np.ascontiguousarray(np.pad(runs.image, 1))
    edges = 2 * len(runs.row) + np.count_nonzero(padded[1:] != padded[:-1])
    require_at_most(edges, MAX_EDGES, "pixel edges", "Remove the speckle, or measure in tiles.")
    corners, added = _walk_edges(padded, runs.row + 1, runs.start + 1)
    starts = np.flatnonzero(added)
    loop = np.repeat(np.arange(len(starts)), added[starts])
    return Polygons(corners - (1 - 1j), loop), runs.region[starts]


def smooth_stairs(loops: Polygons) -> Polygons:
    """Average each point with its neighbours, and leave the true corners where they are."""
    turn, before, after = loops.turns(), loops.before, loops.after
    # A stair is one edge between a left turn and a right turn.
    stair = (turn * turn[before] < 0) | (turn * turn[after] < 0)
    # Near 45°, a gentle curve can take one double step among its stairs.
    double_step = stair[before][before] & stair[after][after]
    corners = np.flatnonzero((turn != 0) & ~stair & ~double_step)

    def average(z: ComplexArray) -> ComplexArray:
        fixed = z[corners]
        for _ in range(PASSES):
            z = 0.25 * (z[before] + 2 * z + z[after])
            z[corners] = fixed
        return z

    smooth = average(loops.z)
    # Averaging also shrinks every bend. Of what it took away, the stairs average to nothing
    # and the shrinkage remains, so that part is given back.
    return Polygons(smooth + average(loops.z - smooth), loops.polygon)


def outlines(mask: ArrayLike, *, smooth: bool = True) -> list[FloatArray]:
    """Closed (row, col) curves: counter-clockwise round each part, clockwise round each hole.

    They follow the pixels' edges, with the stairs smoothed away unless smooth=False (lesson 02).

    >>> outlines([[1]])[0].tolist()
    [[0.5, -0.5], [0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5]]
    """
    loops, _ = staircases(find_runs(as_mask(mask)))
    return [from_complex(z) for z in (smooth_stairs(loops) if smooth else loops).split()]


class PerimeterEstimates(NamedTuple):
    pixels: int
    edges: int
    steps: float
    smoothed: float


def perimeter_estimates(mask: ArrayLike) -> PerimeterEstimates:
    """Four estimates of the length round the outside of the largest part (lesson 02).

    `pixels` counts the pixels of the traced boundary, and `steps` adds 1 or √2 for each step
    between them, as OpenCV's arcLength does. `edges` counts pixel edges. `smoothed` is their length
    once the stairs are smoothed away, which is what `features` uses.

    >>> perimeter_estimates(np.ones((3, 3)))
    PerimeterEstimates(pixels=8, edges=12, steps=8.0, smoothed=12.0)
    """
    boundary = trace_boundary(mask)
    steps = np.hypot(*(boundary - np.roll(boundary, 1, axis=0)).T)
    loops, _ = staircases(find_runs(as_mask(mask)))
    # Both walks round a part begin at its first pixel, this one at the bottom left corner.
    outer = (from_complex(loops.z[loops.first] + (0.5 + 0.5j)) == boundary[0]).all(axis=1).argmax()
    edges, smoothed = loops.lengths()[outer], smooth_stairs(loops).lengths()[outer]
    return PerimeterEstimates(len(boundary), int(edges), float(steps.sum()), float(smoothed))
