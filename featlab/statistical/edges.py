"""Sobel's gradient, and the edge features that come from it (lesson 01)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.compiling import kernel
from featlab.validation import Array, BoolArray, FloatArray, as_real, as_region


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


@kernel
def _gradients(f: Array, gx: FloatArray, gy: FloatArray) -> None:
    """`f` has an extra pixel all round, so pixel (i, j) of the image is f[i + 1, j + 1]."""
    for i in range(gx.shape[0]):
        for j in range(gx.shape[1]):
            left = 2.0 * f[i + 1, j] + f[i, j] + f[i + 2, j]
            right = 2.0 * f[i + 1, j + 2] + f[i, j + 2] + f[i + 2, j + 2]
            above = 2.0 * f[i, j + 1] + f[i, j] + f[i, j + 2]
            below = 2.0 * f[i + 2, j + 1] + f[i + 2, j] + f[i + 2, j + 2]
            gx[i, j] = (right - left) / 8
            gy[i, j] = (above - below) / 8


def _interior(inside: BoolArray) -> BoolArray:
    """The pixels that have no neighbour outside the mask."""
    padded = np.pad(inside, 1, "edge")
    down = padded[:-2] & padded[1:-1] & padded[2:]
    return down[:, :-2] & down[:, 1:-1] & down[:, 2:]


def _measure(image: ArrayLike, mask: ArrayLike | None) -> tuple[Gradient, int]:
    """The gradient, and the number of pixels at which it could be measured."""
    grey, inside = as_region(image, mask)
    gradient = Gradient(np.empty(grey.shape), np.empty(grey.shape))
    _gradients(np.ascontiguousarray(np.pad(grey, 1, "edge")), *gradient)
    if inside is None:
        return gradient, grey.size
    unmeasured = ~_interior(inside)
    for component in gradient:
        component[unmeasured] = 0
    return gradient, grey.size - int(np.count_nonzero(unmeasured))


def sobel(image: ArrayLike, mask: ArrayLike | None = None) -> Gradient:
    """Sobel's gradient, with its `.magnitude` and `.direction` (lesson 01).

    The usual kernels are divided by 8, so a ramp that rises by 1 a pixel has magnitude 1. The
    image's outermost pixels are repeated beyond it. With a mask, the gradient is 0 wherever the
    3 × 3 window leaves the mask, so the region's own outline is not an edge.

    >>> sobel([[0, 10, 20, 30]]).magnitude
    array([[ 5., 10., 10.,  5.]])
    """
    return _measure(image, mask)[0]


def edge_density(image: ArrayLike, mask: ArrayLike | None = None, *, threshold: float) -> float:
    """The fraction of pixels whose gradient is above `threshold` levels per pixel (lesson 01).

    With a mask, only pixels whose 3 × 3 window lies inside it count. With none, the result is 0.

    >>> edge_density([[0, 0, 90, 90]], threshold=10)
    0.5
    """
    threshold = as_real(threshold, "threshold", at_least=0)
    gradient, measured = _measure(image, mask)
    return int(np.count_nonzero(gradient.magnitude > threshold)) / max(measured, 1)
