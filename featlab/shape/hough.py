"""The Hough transform, for straight lines and for circles (lesson 06)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.compiling import kernel
from featlab.images.colour import strip_rows
from featlab.images.directions import to_xy
from featlab.images.extent import pixels_of
from featlab.shape.outline_points import from_complex
from featlab.validation import (
    Array,
    BoolArray,
    FloatArray,
    as_count,
    as_mask,
    as_numbers,
    as_real,
    require_at_most,
)

MAX_CELLS = 1_000_000_000
MAX_VOTES = 50_000_000_000
# A ring of this radius still has fewer pixels than a 16-bit cell can count.
MAX_RADIUS = 4000
_BAND = 2.5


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
        normal, diagonal = np.exp(1j * np.radians(self.theta)), np.hypot(shape[0], shape[1])
        return from_complex(normal * (self.rho + np.array([-1j, 1j]) * diagonal))


def _require_affordable(cells: int, votes: float) -> None:
    """Refuse an accumulator that would not fit in memory, or would take minutes to fill."""
    remedy = "Scale the image down, thin its edges, or try fewer angles or radii."
    require_at_most(cells, MAX_CELLS, "cells", remedy)
    require_at_most(votes, MAX_VOTES, "votes", remedy)


@kernel
def _vote_for_lines(votes: Array, x: Array, y: Array, theta: Array, vote: int) -> None:
    """At every angle, each point (x, y) votes for the one line that passes through it."""
    zero = votes.shape[1] // 2  # the column of rho = 0
    for k in range(len(theta)):
        cos, sin = np.cos(np.radians(theta[k])), np.sin(np.radians(theta[k]))
        for i in range(len(x)):
            rho = x[i] * cos + y[i] * sin
            votes[k, np.uintp(zero + 0.5 + rho)] += vote  # the nearest column


def _xy(mask: BoolArray) -> FloatArray:
    return np.array(to_xy(pixels_of(mask)).T, dtype=float, order="C")


def line_votes(edges: ArrayLike, *, angles: int = 180) -> LineVotes:
    """Count the edge pixels on each line rho = x cos(theta) + y sin(theta) (lesson 06).

    x = col and y = -row. Theta takes `angles` values from 0 up to 180 degrees; rho is rounded.

    >>> table = line_votes(np.eye(5), angles=4)
    >>> table.votes[:, table.rho == 0].ravel()
    array([1, 5, 1, 1], dtype=int32)
    """
    mask = as_mask(edges, allow_empty=True)
    angles = as_count(angles, "angles", 1, 36_000)
    reach = int(np.ceil(np.hypot(*mask.shape)))
    _require_affordable(angles * (2 * reach + 1), angles * int(np.count_nonzero(mask)))
    theta, rho = np.arange(angles) * 180 / angles, np.arange(-reach, reach + 1)
    votes = np.zeros((angles, len(rho)), np.int32)
    x, y = _xy(mask)
    _vote_for_lines(votes, x, y, theta, 1)
    return LineVotes(votes, theta, rho)


def _rho(x: Array | float, y: Array | float, theta: float) -> FloatArray:
    return x * np.cos(np.radians(theta)) + y * np.sin(np.radians(theta))


def _near(x: Array, y: Array, theta: float, rho: float, distance: float) -> BoolArray:
    return abs(_rho(x, y, theta) - rho) <= distance


def _fit_line(x: Array, y: Array) -> tuple[float, float]:
    """The (theta, rho) of the line with the least sum of squared distances from the points."""
    dx, dy = x - x.mean(), y - y.mean()
    along = np.degrees(np.arctan2(2 * dx @ dy, dx @ dx - dy @ dy)) / 2
    # Rounded, so that an upright line is at 0 degrees and never at 179.999...
    theta = round(float(along) + 90, 9) % 180
    return theta, float(_rho(x.mean(), y.mean(), theta))


def hough_lines(
    edges: ArrayLike,
    count: int = 10,
    *,
    min_pixels: int | None = None,
    tolerance: float = 1.5,
    angles: int = 180,
) -> list[Line]:
    """Up to `count` lines of a thin edge mask, the highest peak first (lesson 06).

    The highest peak is refined by fitting a line to the pixels within `tolerance` of it. Those
    pixels then take their votes back, so that no line is found twice. The search stops at a line
    with fewer than `min_pixels`, which is a third of the longest line's unless given. A greater
    `count` only adds lines to the end of the list.

    >>> [(line.theta, line.pixels) for line in hough_lines(np.eye(50))]
    [(45.0, 50)]
    """
    count = as_count(count, "count")
    fewest = 2 if min_pixels is None else as_count(min_pixels, "min_pixels", 2)
    tolerance = as_real(tolerance, "tolerance", at_least=1, below=np.inf)
    mask = as_mask(edges, allow_empty=True)
    table = line_votes(mask, angles=angles)
    x, y = _xy(mask)
    lines: list[Line] = []
    while len(lines) < count and len(x) >= fewest:
        k, j = np.unravel_index(table.votes.argmax(), table.votes.shape)
        on_line = _near(x, y, table.theta[k], table.rho[j], tolerance)
        # A long line between two angles leaves the band; each fit brings more of it in.
        for _ in range(6):
            theta, rho = _fit_line(x[on_line], y[on_line])
            before, on_line = on_line, _near(x, y, theta, rho, tolerance)
            if np.array_equal(before, on_line):
                break
        pixels = int(np.count_nonzero(on_line))
        if pixels < fewest:
            break
        lines.append(Line(theta, round(rho, 9) + 0.0, pixels))
        fewest = min_pixels or max(fewest, pixels // 3)
        _vote_for_lines(table.votes, x[on_line], y[on_line], table.theta, -1)
        x, y = x[~on_line], y[~on_line]
    return lines


class Circle(NamedTuple):
    """A centre and a radius, and the fraction (`share`) of that ring's pixels that are edge pixels."""

    row: int
    col: int
    radius: int
    share: float


def _ring(radius: int, width: int) -> Array:
    """The steps whose length rounds to the radius, in a flattened image of this width."""
    steps = np.arange(-radius, radius + 1, dtype=np.int32)
    squared = steps[:, None] ** 2 + steps**2
    down, across = np.nonzero((squared > radius**2 - radius) & (squared <= radius**2 + radius))
    return (down - radius) * width + across - radius


def _vote_for_centres(votes: Array, pixels: Array, rings: list[Array], vote: int) -> None:
    """At every radius, each edge pixel votes for the centres on a ring around itself."""
    for plane, ring in zip(votes, rings, strict=True):
        for some in strip_rows(len(pixels), len(ring)):
            np.add.at(plane.ravel(), np.add.outer(pixels[some], ring).ravel(), np.int16(vote))


def _accumulate(edges: ArrayLike, radii: ArrayLike) -> tuple[Array, Array, list[Array], list[int]]:
    """The votes, with a margin that holds them all; the voters, the rings, and the radii."""
    mask, r = as_mask(edges, allow_empty=True), as_numbers(radii, "list of radii").ravel()
    if not np.isin(r, range(1, MAX_RADIUS + 1)).all():
        raise ValueError(f"Radii must be whole numbers from 1 to {MAX_RADIUS:,}, like range(5, 9).")
    whole, margin = r.astype(int).tolist(), int(r.max())
    shape = len(r), len(mask) + 2 * margin, mask.shape[1] + 2 * margin
    _require_affordable(math.prod(shape), 2 * np.pi * sum(whole) * np.count_nonzero(mask))
    votes, pixels = np.zeros(shape, np.int16), np.flatnonzero(np.pad(mask, margin))
    rings = [_ring(radius, shape[2]) for radius in whole]
    _vote_for_centres(votes, pixels, rings, 1)
    return votes, pixels, rings, whole


def circle_votes(edges: ArrayLike, radii: ArrayLike) -> Array:
    """votes[k, row, col] counts the edge pixels whose distance from there rounds to radii[k].

    >>> circle_votes([[0, 1, 0], [1, 0, 1], [0, 1, 0]], [1])[0]
    array([[2, 2, 2],
           [2, 4, 2],
           [2, 2, 2]], dtype=int16)
    """
    votes, *_, radii = _accumulate(edges, radii)
    return votes[:, max(radii) : -max(radii), max(radii) : -max(radii)]


def hough_circles(
    edges: ArrayLike, radii: ArrayLike, count: int = 100, *, min_share: float = 0.35
) -> list[Circle]:
    """Up to `count` circles of a thin edge mask, the most complete first (lesson 06).

    A circle's `share` is its votes divided by the pixels in its ring, so that large circles are not
    favoured. Once it is found, the pixels within 2.5 of it take their votes back. Circles may
    overlap, share a centre, or have their centre outside the image.

    >>> from skimage.draw import circle_perimeter
    >>> edges = np.zeros((40, 40), bool)
    >>> edges[circle_perimeter(18, 22, 10)] = True
    >>> hough_circles(edges, range(5, 15))
    [Circle(row=18, col=22, radius=10, share=1.0)]
    """
    count = as_count(count, "count")
    min_share = as_real(min_share, "min_share", above=0, at_most=1)
    votes, pixels, rings, radii = _accumulate(edges, radii)
    circles: list[Circle] = []
    # Votes only fall, so a plane need be searched again only when its last best share leads.
    best, margin, width = np.ones(len(radii)), max(radii), votes.shape[2]
    while len(circles) < count and best.max() >= min_share:
        k = best.argmax()
        row, col = divmod(int(votes[k].argmax()), width)
        share = int(votes[k, row, col]) / len(rings[k])
        if share == best[k]:
            circles.append(Circle(row - margin, col - margin, radii[k], share))
            near = abs(np.hypot(pixels // width - row, pixels % width - col) - radii[k]) <= _BAND
            _vote_for_centres(votes, pixels[near], rings, -1)
            pixels = pixels[~near]
        best[k] = share
    return circles
