"""The Hough transform for circles (lesson 06)."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike

from featlab.shape.line_voting import require_affordable
from featlab.validation import Array, as_count, as_mask, as_numbers, as_real

# A ring of this radius still has fewer pixels than a 16-bit cell can count.
MAX_RADIUS = 4000
_BAND = 2.5


class Circle(NamedTuple):
    """A centre and a radius, and the share of that ring's pixels that are edge pixels."""

    row: int
    col: int
    radius: int
    share: float


@numba.njit(cache=True)
def vote_for_centres(votes: Array, pixels: Array, ring: Array, vote: int) -> None:
    """Each edge pixel votes for every centre on a ring around itself. Indices are flat."""
    for step in ring:
        for pixel in pixels:
            votes[np.uintp(pixel + step)] += vote


def _as_radii(radii: ArrayLike) -> Array:
    given = as_numbers(radii, "list of radii").ravel()
    if not ((given >= 1) & (given <= MAX_RADIUS) & (given == given.round())).all():
        raise ValueError(
            f"Radii must be whole numbers of pixels from 1 to {MAX_RADIUS:,}, such as range(20, 40)."
        )
    return given.astype(np.int64)


class _Accumulator:
    """One plane of votes a radius, with a margin so wide that no vote falls outside."""

    def __init__(self, edges: ArrayLike, radii: ArrayLike) -> None:
        mask, self.radii = as_mask(edges, allow_empty=True), _as_radii(radii)
        self.margin = margin = int(self.radii.max())
        height, self.width = (side + 2 * margin for side in mask.shape)
        votes = int(2 * np.pi * self.radii.sum() * np.count_nonzero(mask))
        require_affordable(len(self.radii) * height * self.width, votes)
        self.pixels = np.flatnonzero(np.pad(mask, margin))
        self.rings = [self._ring(radius) for radius in self.radii]
        self.votes = np.zeros((len(self.radii), height * self.width), np.int16)
        self.cast(self.pixels, 1)

    def _ring(self, radius: int) -> Array:
        """The flat steps whose length rounds to the radius."""
        steps = np.arange(-radius, radius + 1, dtype=np.int32)
        squared = steps[:, None] ** 2 + steps**2
        down, across = np.nonzero((squared > radius**2 - radius) & (squared <= radius**2 + radius))
        return (down - radius) * self.width + across - radius

    def cast(self, pixels: Array, vote: int) -> None:
        for plane, ring in zip(self.votes, self.rings, strict=True):
            vote_for_centres(plane, pixels, ring, vote)

    def withdraw(self, row: int, col: int, radius: int) -> None:
        """Take back the votes of the pixels along this circle."""
        rows, cols = np.divmod(self.pixels, self.width)
        squared = (rows - self.margin - row) ** 2 + (cols - self.margin - col) ** 2
        on_circle = abs(np.sqrt(squared) - radius) <= _BAND
        self.cast(self.pixels[on_circle], -1)
        self.pixels = self.pixels[~on_circle]


def circle_votes(edges: ArrayLike, radii: ArrayLike) -> Array:
    """votes[k, row, col] counts the edge pixels whose distance from there rounds to radii[k].

    >>> circle_votes([[0, 1, 0], [1, 0, 1], [0, 1, 0]], [1])[0]
    array([[2, 2, 2],
           [2, 4, 2],
           [2, 2, 2]], dtype=int16)
    """
    table = _Accumulator(edges, radii)
    inner = slice(table.margin, -table.margin)
    return table.votes.reshape(len(table.radii), -1, table.width)[:, inner, inner]


def hough_circles(
    edges: ArrayLike, radii: ArrayLike, count: int = 100, *, min_share: float = 0.35
) -> list[Circle]:
    """Up to `count` circles of a thin edge mask, the most complete first (lesson 06).

    A circle's share is its votes over the pixels in its ring, so that large circles are not
    favoured. Once it is found, the pixels within 2.5 of it take their votes back. Circles may
    overlap, share a centre, or have their centre outside the image.

    >>> from skimage.draw import circle_perimeter
    >>> edges = np.zeros((40, 40), bool)
    >>> edges[circle_perimeter(18, 22, 10)] = True
    >>> hough_circles(edges, range(5, 15))
    [Circle(row=18, col=22, radius=10, share=1.0)]
    """
    count = as_count(count, "count")
    if not 0 < as_real(min_share, "min_share") <= 1:
        raise ValueError(f"min_share must be above 0 and at most 1, not {min_share}.")
    table = _Accumulator(edges, radii)
    circles: list[Circle] = []
    # Votes only fall, so a plane need be searched again only when its last best share leads.
    best = np.ones(len(table.radii))
    while len(circles) < count and best.max() >= min_share:
        k = best.argmax()
        cell = int(table.votes[k].argmax())
        share = int(table.votes[k, cell]) / len(table.rings[k])
        if share == best[k]:
            row, col = (index - table.margin for index in divmod(cell, table.width))
            circles.append(Circle(row, col, int(table.radii[k]), share))
            table.withdraw(*circles[-1][:3])
        best[k] = share
    return circles
