"""Sobel's gradient, and the edge features that come from it (lesson 01)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.images.colour import strip_rows
from featlab.validation import FloatArray, as_real, as_region


class Gradient(NamedTuple):
    """The gradient at each pixel, in grey levels per pixel: x to the right, and y upwards."""

    x: FloatArray
    y: FloatArray

    @property
    def magnitude(self) -> FloatArray:
        """The length of the gradient, √(x² + y²)."""
        return np.sqrt(self.x**2 + self.y**2)

    @property
    def direction(self) -> FloatArray:
        """The direction towards brighter pixels, in degrees counter-clockwise, from 0 up to 360."""
        # Twice, since the first rounds an angle just below 0 up to 360.
        return np.degrees(np.arctan2(self.y, self.x)) % 360 % 360


def _gradients(image: ArrayLike, mask: ArrayLike | None) -> tuple[FloatArray, int]:
    """Smooth by (1, 2, 1) one way, and difference the other. Also counts the pixels measured."""
    grey, inside = as_region(image, mask)
    padded = np.pad(grey if inside is None else np.where(inside, grey, np.nan), 1, "edge")
    x, y = gradient = np.empty((2, *grey.shape))
    for rows in strip_rows(*grey.shape):
        f = np.divide(padded[rows.start : rows.stop + 2], 8, dtype=float)
        down, across = f[:-2] + 2 * f[1:-1] + f[2:], f[:, :-2] + 2 * f[:, 1:-1] + f[:, 2:]
        x[rows], y[rows] = down[:, 2:] - down[:, :-2], across[:-2] - across[2:]
    if inside is None:
        return gradient, grey.size
    # NaN has spread to every pixel with a neighbour outside the mask.
    unmeasured = np.isnan(x) | np.isnan(y) | ~inside
    x[unmeasured] = y[unmeasured] = 0
    return gradient, grey.size - int(np.count_nonzero(unmeasured))


def sobel(image: ArrayLike, mask: ArrayLike | None = None) -> Gradient:
    """Sobel's gradient, with its `.magnitude` and `.direction` (lesson 01).

    The usual kernels are divided by 8, so a ramp that rises by 1 a pixel has magnitude 1. The
    image's outermost pixels are repeated beyond it. With a mask, the gradient is 0 wherever the
    3 × 3 window leaves the mask, so the region's own outline is not an edge.

    >>> sobel([[0, 10, 20, 30]]).magnitude
    array([[ 5., 10., 10.,  5.]])
    """
    return Gradient(*_gradients(image, mask)[0])


def edge_density(image: ArrayLike, mask: ArrayLike | None = None, *, threshold: float) -> float:
    """The fraction of pixels whose gradient is above `threshold` levels per pixel (lesson 01).

    With a mask, only pixels whose 3 × 3 window lies inside it count. With none, the result is 0.

    >>> edge_density([[0, 0, 90, 90]], threshold=10)
    0.5
    """
    threshold = as_real(threshold, "threshold", at_least=0)
    gradient, measured = _gradients(image, mask)
    return int(np.count_nonzero(Gradient(*gradient).magnitude > threshold)) / max(measured, 1)
