"""One row of numbers that describes a shape to a classifier (lessons 05 and 16)."""

import numpy as np
from numpy.typing import ArrayLike

from featlab.shape.boundary import trace_boundary
from featlab.shape.fourier import fourier_signature, harmonic_orders
from featlab.shape.measures import features
from featlab.shape.moment_matching import hu_signature
from featlab.shape.moments import centroid
from featlab.shape.perimeters import outlines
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


def _radii(inside: BoolArray) -> tuple[float, float, float]:
    """The outlines' distance from the centroid: least and mean over greatest, deviation over mean."""
    r = np.hypot(*(np.vstack(outlines(inside)) - centroid(inside)).T)
    return r.min() / r.max(), r.mean() / r.max(), r.std() / r.mean()


def feature_vector(mask: ArrayLike) -> FloatArray:
    """A shape's ratios, radii, moments and Fourier signature, in the order of `FEATURE_NAMES`.

    Position, size, rotation and mirroring leave them unchanged, but for the effect of the pixel
    grid. The Fourier signature is that of the largest part's outside; the rest see holes and all
    the parts. Elongation is left to the second moments: a small change of outline can tip the
    smallest rectangle on to another side, but changes the moments only a little.

    >>> dict(zip(FEATURE_NAMES, feature_vector(np.ones((9, 9))).round(3).tolist()))
    {'circularity': 0.785, 'rectangularity': 1.0, 'solidity': 1.0, 'convexity': 1.0, ...}
    """
    inside = as_mask(mask)
    found = features(inside)
    ratios = found.circularity, found.rectangularity, found.solidity, found.convexity
    outline = fourier_signature(trace_boundary(inside), _HARMONICS)
    return np.concatenate(
        [ratios, [found.hole_share], _radii(inside), hu_signature(inside)[:6], outline]
    )
