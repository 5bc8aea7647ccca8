"""The Hough transform for straight lines (lesson 06)."""

from collections.abc import Iterator
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike

from featlab.images.directions import to_rowcol, to_xy
from featlab.images.extent import pixels_of
from featlab.validation import Array, BoolArray, FloatArray, as_count, as_mask, as_real

MAX_CELLS = 1_000_000_000
MAX_VOTES = 50_000_000_000


class LineVotes(NamedTuple):
    """The accumulator: votes[k, j] counts the pixels on the line (theta[k], rho[j])."""

    votes: Array
    theta: FloatArray
    rho: Array


class Line(NamedTuple):
    """x cos(theta) + y sin(theta) = rho, with theta in degrees, and the edge pixels on it."""

    theta: float
    rho: float
    pixels: int

    def ends(self, shape: tuple[int, ...]) -> FloatArray:
        """Two (row, col) points of the line, far enough apart to cross an image of this shape."""
        normal = np.exp(1j * np.radians(self.theta))
        ends = normal * (self.rho + np.array([-1j, 1j]) * np.hypot(shape[0], shape[1]))
        return to_rowcol(np.column_stack([ends.real, ends.imag]))


def require_affordable(cells: int, votes: int) -> None:
    """Refuse an accumulator that would not fit in memory, or would take minutes to fill."""
    if cells > MAX_CELLS or votes > MAX_VOTES:
        raise ValueError(
            f"That needs {cells:,} cells and {votes:,} votes; the limits are {MAX_CELLS:,} and "
            f"{MAX_VOTES:,}. Scale the image down, thin its edges, or try fewer angles or radii."
        )


@numba.njit(cache=True)
def vote_for_lines(votes: Array, x: Array, y: Array, theta: Array, vote: int) -> None:
    """At every angle, each point (x, y) votes for the one line that passes through it."""
    zero = votes.shape[1] // 2  # the column of rho = 0
    for k in range(len(theta)):
        cos, sin = np.cos(np.radians(theta[k])), np.sin(np.radians(theta[k]))
        for i in range(len(x)):
            rho = x[i] * cos + y[i] * sin
            votes[k, np.uintp(zero + 0.5 + rho)] += vote  # the nearest column


def _start(edges: ArrayLike, angles: int) -> tuple[LineVotes, Array, Array]:
    """An empty accumulator, and the x and y of the edge pixels."""
    mask = as_mask(edges, allow_empty=True)
    angles = as_count(angles, "angles", 1, 36_000)
    reach = int(np.ceil(np.hypot(*mask.shape)))
    require_affordable(angles * (2 * reach + 1), angles * int(np.count_nonzero(mask)))
    x, y = np.array(to_xy(pixels_of(mask)).T, dtype=float, order="C")
    theta, rho = np.arange(angles) * 180 / angles, np.arange(-reach, reach + 1)
    return LineVotes(np.zeros((angles, len(rho)), np.int32), theta, rho), x, y


def line_vote_steps(edges: ArrayLike, steps: int, *, angles: int = 180) -> Iterator[LineVotes]:
    """The accumulator after each of `steps` equal shares of the pixels has voted, top row first.

    >>> [int(step.votes.max()) for step in line_vote_steps(np.eye(6), 3)]
    [2, 4, 6]
    """
    steps = as_count(steps, "steps")
    table, x, y = _start(edges, angles)
    for step in range(1, steps + 1):
        share = slice(len(x) * (step - 1) // steps, len(x) * step // steps)
        vote_for_lines(table.votes, x[share], y[share], table.theta, 1)
        yield table if step == steps else table._replace(votes=table.votes.copy())


def line_votes(edges: ArrayLike, *, angles: int = 180) -> LineVotes:
    """Count the edge pixels on each line rho = x cos(theta) + y sin(theta) (lesson 06).

    x = col and y = -row. Theta takes `angles` values from 0 up to 180 degrees; rho is rounded.

    >>> table = line_votes(np.eye(5), angles=4)
    >>> table.votes[:, table.rho == 0].ravel()
    array([1, 5, 1, 1], dtype=int32)
    """
    return next(line_vote_steps(edges, 1, angles=angles))


def _near(x: Array, y: Array, theta: float, rho: float, distance: float) -> BoolArray:
    return abs(x * np.cos(np.radians(theta)) + y * np.sin(np.radians(theta)) - rho) <= distance


def _fit(x: Array, y: Array) -> tuple[float, float]:
    """The (theta, rho) of the line with the least sum of squared distances from the points."""
    dx, dy = x - x.mean(), y - y.mean()
    along = np.degrees(np.arctan2(2 * dx @ dy, dx @ dx - dy @ dy)) / 2
    # Rounded, so that an upright line is at 0 degrees and never at 179.999...
    theta = round(float(along) + 90, 9) % 180
    return theta, float(x.mean() * np.cos(np.radians(theta)) + y.mean() * np.sin(np.radians(theta)))


def hough_lines(
    edges: ArrayLike,
    count: int = 10,
    *,
    min_pixels: int | None = None,
    tolerance: float = 1.5,
    angles: int = 180,
) -> list[Line]:
    """Up to `count` lines of a thin edge mask, those with the most pixels first (lesson 06).

    The highest peak is refined by fitting a line to the pixels within `tolerance` of it. Those
    pixels then take their votes back, so that no line is found twice. The search stops at a line
    with fewer than `min_pixels`, which is a third of the longest line's unless given.

    >>> [(line.theta, line.pixels) for line in hough_lines(np.eye(50))]
    [(45.0, 50)]
    """
    count = as_count(count, "count")
    fewest = 2 if min_pixels is None else as_count(min_pixels, "min_pixels", 2)
    if not 1 <= as_real(tolerance, "tolerance") < np.inf:
        raise ValueError(f"tolerance must be a distance of at least 1 pixel, not {tolerance}.")
    table, x, y = _start(edges, angles)
    vote_for_lines(table.votes, x, y, table.theta, 1)
    lines: list[Line] = []
    while len(lines) < count and len(x) >= fewest:
        k, j = np.unravel_index(table.votes.argmax(), table.votes.shape)
        on_line = _near(x, y, table.theta[k], table.rho[j], tolerance)
        # A long line between two angles leaves the band; each fit brings more of it in.
        for _ in range(6):
            theta, rho = _fit(x[on_line], y[on_line])
            before, on_line = on_line, _near(x, y, theta, rho, tolerance)
            if np.array_equal(before, on_line):
                break
        pixels = int(np.count_nonzero(on_line))
        if pixels < fewest:
            break
        lines.append(Line(theta, round(rho, 9) + 0.0, pixels))
        fewest = min_pixels or max(fewest, pixels // 3)
        vote_for_lines(table.votes, x[on_line], y[on_line], table.theta, -1)
        x, y = x[~on_line], y[~on_line]
    return sorted(lines, key=lambda line: -line.pixels)
