"""Outlines along the pixels' edges, and the same with their stairs smoothed away (lesson 02)."""

from typing import NamedTuple

import numba
import numpy as np

from featlab.shape.runs import Runs
from featlab.validation import Array, BoolArray, FloatArray, IntArray

MAX_EDGES = 50_000_000
# Fewer passes leave stairs on gentle slopes; more round off the corners of tilted shapes.
PASSES = 8


class Loops(NamedTuple):
    """Closed polygons with the region on their left, so that a hole's runs clockwise.

    Loop j belongs to region[j] and has points[first[j]:first[j + 1]], each x + iy. `turn` is +1
    where the pixels' edges turn left at a point, -1 where they turn right, and 0 elsewhere.
    """

    points: Array
    turn: Array
    first: IntArray
    region: IntArray


@numba.njit(cache=True)
def _paint(runs: Runs, canvas: Array) -> int:
    """Draw region k as k + 1, inside a margin of one pixel, and count the regions' edges."""
    edges = 0
    for k in range(len(runs.first) - 1):
        for i in range(runs.first[k], runs.first[k + 1]):
            row = runs.row[i] + 1
            # There are as many right edges as left ones, and as many bottoms as tops.
            edges += 2
            for col in range(runs.start[i] + 1, runs.stop[i] + 1):
                canvas[row, col] = k + 1
                edges += 2 * (canvas[row - 1, col] != k + 1)
    return edges


@numba.njit(cache=True)
def _walk(runs: Runs, canvas: Array, walked: BoolArray, loops: Loops) -> int:
    """Follow every loop from the left edge of one of its runs, and give the number of loops."""
    n = count = 0
    for k in range(len(runs.first) - 1):
        for i in range(runs.first[k], runs.first[k + 1]):
            # The walker heads (down, across), with the pixel (row, col) at its left hand.
            row, col, down, across = runs.row[i] + 1, runs.start[i] + 1, 1, 0
            while not (down == 1 and walked[row, col]):
                walked[row, col] |= down == 1
                x, y = col - 1 + (across - down) / 2, 1 - row - (down + across) / 2
                loops.points[n] = complex(x, y)
                if canvas[row + down + across, col + across - down] == k + 1:
                    row, col = row + down + across, col + across - down
                    down, across, loops.turn[n] = across, -down, -1
                elif canvas[row + down, col + across] == k + 1:
                    row, col = row + down, col + across
                else:
                    down, across, loops.turn[n] = -across, down, 1
                n += 1
            if n > loops.first[count]:
                loops.region[count], loops.first[count + 1] = k, n
                count += 1
    return count


def walk_edges(runs: Runs) -> Loops:
    """The staircase round every part and every hole. Pixels that touch at a corner are joined."""
    canvas = np.zeros((runs.row.max(initial=0) + 3, runs.stop.max(initial=0) + 2), np.int32)
    edges, most = _paint(runs, canvas), runs.row.size
    if edges > MAX_EDGES:
        raise ValueError(
            f"The outlines are over {MAX_EDGES:,} pixels long. "
            "Remove the speckle, or measure the image in tiles."
        )
    first, region = np.zeros(most + 1, np.int64), np.zeros(most, np.int64)
    loops = Loops(np.empty(edges, complex), np.zeros(edges, np.int8), first, region)
    count = _walk(runs, canvas, np.zeros(canvas.shape, bool), loops)
    return loops._replace(first=first[: count + 1], region=region[:count])


def following(values: Array, first: IntArray) -> Array:
    """For each point of each loop, the value at the next point."""
    shifted = np.roll(values, -1)
    shifted[first[1:] - 1] = values[first[:-1]]
    return shifted


def preceding(values: Array, first: IntArray) -> Array:
    shifted = np.roll(values, 1)
    shifted[first[:-1]] = values[first[1:] - 1]
    return shifted


def true_corners(loops: Loops) -> BoolArray:
    """The turns that are not part of a stair: one edge between a left turn and a right turn."""
    turn, first = loops.turn, loops.first
    stair = (turn * preceding(turn, first) < 0) | (turn * following(turn, first) < 0)
    # Near 45°, a gentle curve can take one double step among its stairs.
    before, after = preceding(stair, first), following(stair, first)
    double_step = preceding(before, first) & following(after, first)
    return (turn != 0) & ~stair & ~double_step


@numba.njit(cache=True)
def _average(points: Array, fixed: BoolArray, first: IntArray, passes: int) -> None:
    """In place, move each point that is not fixed to (before + 2 here + after) / 4."""
    for j in range(len(first) - 1):
        last = first[j + 1] - 1
        for _ in range(passes):
            before, start = points[last], points[first[j]]
            for i in range(first[j], last + 1):
                here, after = points[i], points[i + 1] if i < last else start
                if not fixed[i]:
                    points[i] = here + 0.25 * (before - here + after - here)
                before = here


def smooth_stairs(loops: Loops) -> Loops:
    """Average each point with its neighbours, and leave the true corners where they are."""
    corners = true_corners(loops)
    smooth = loops.points.copy()
    _average(smooth, corners, loops.first, PASSES)
    # Averaging also shrinks every bend. Of what it took away, the stairs average to nothing
    # and the shrinkage remains, so that part is given back.
    lost = loops.points - smooth
    _average(lost, corners, loops.first, PASSES)
    return loops._replace(points=smooth + lost)


@numba.njit(cache=True)
def _sum_sides(points: Array, first: IntArray, length: FloatArray, area: FloatArray) -> None:
    for j in range(len(first) - 1):
        origin, before = points[first[j + 1] - 1], 0j
        for i in range(first[j], first[j + 1]):
            here = points[i] - origin
            side = here - before
            length[j] += np.sqrt(side.real**2 + side.imag**2)
            area[j] += (before.real * here.imag - before.imag * here.real) / 2
            before = here


def length_and_area(points: Array, first: IntArray) -> tuple[FloatArray, FloatArray]:
    """Each closed polygon's length, and its area by the shoelace formula: negative if clockwise."""
    length, area = np.zeros((2, len(first) - 1))
    _sum_sides(points, first, length, area)
    return length, area
