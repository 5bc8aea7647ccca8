"""One row of numbers that describes a shape to a classifier (lessons 05 and 16)."""

import numpy as np
from numpy.typing import ArrayLike

from featlab.shape.boundary import smooth_stairs, staircases, trace_boundary
from featlab.shape.fourier import fourier_signature, harmonic_orders
from featlab.shape.measures import features
from featlab.shape.moments import centroid, hu_signature
from featlab.shape.outline_points import as_spacing, from_complex
from featlab.shape.runs import find_runs
from featlab.validation import BoolArray, FloatArray, as_mask

# Enough to tell up to six arms or corners apart; higher ones hold mostly detail and noise.
_HARMONICS = 5

FEATURE_NAMES = (
    "circularity",
    "rectangularity",
    "solidity",
    "convexity",
    "hole_share",
    "radius_least",
    "radius_mean",
    "radius_deviation",
    *(f"hu_signature_{n}" for n in range(1, 7)),
    *(f"fourier_{k}" for k in harmonic_orders(_HARMONICS)[1:]),
)


def _radii(inside: BoolArray, dy: float, dx: float) -> tuple[float, float, float]:
    """The outlines' distance from the centroid: least and mean over greatest, deviation over mean."""
    stairs, _ = staircases(find_runs(inside))
    r = np.hypot(*((from_complex(smooth_stairs(stairs).z) - centroid(inside)) * (dy, dx)).T)
    # With oblong pixels the points crowd along one axis, so each counts by the edges beside it.
    edges = abs(stairs.scaled(dy, dx).sides)
    weights = edges + edges[stairs.before]
    mean = np.average(r, weights=weights)
    deviation = np.sqrt(np.average((r - mean) ** 2, weights=weights))
    return r.min() / r.max(), mean / r.max(), deviation / mean


def _signature(inside: BoolArray, dy: float, dx: float) -> FloatArray:
    points = trace_boundary(inside).astype(float)
    if dy != dx:
        # Oblong pixels make steeper zigzags, which would slow the walk along slanting sides.
        points = (np.roll(points, 1, axis=0) + 2 * points + np.roll(points, -1, axis=0)) / 4
    return fourier_signature(points * (dy, dx), _HARMONICS)


def feature_vector(mask: ArrayLike, *, spacing: ArrayLike | None = None) -> FloatArray:
    """A shape's ratios, radii, moments and Fourier signature, in the order of `FEATURE_NAMES`.

    Position, size, rotation and mirroring leave them unchanged, but for the effect of the pixel
    grid. The Fourier signature is that of the largest part's outside; the rest see holes and all
    the parts. Elongation is left to the second moments: a small change of outline can tip the
    smallest rectangle on to another side, but changes the moments only a little. For oblong
    pixels, give their `spacing` as (row, col).

    >>> dict(zip(FEATURE_NAMES, feature_vector(np.ones((9, 9))).round(3).tolist()))
    {'circularity': 0.785, 'rectangularity': 1.0, 'solidity': 1.0, 'convexity': 1.0, ...}
    """
    inside, (dy, dx) = as_mask(mask), as_spacing(spacing)
    found = features(inside, spacing=spacing)
    ratios = found.circularity, found.rectangularity, found.solidity, found.convexity
    hu = hu_signature(inside, spacing=spacing)[:6]
    fourier = _signature(inside, dy, dx)
    return np.concatenate([ratios, [found.hole_share], _radii(inside, dy, dx), hu, fourier])
