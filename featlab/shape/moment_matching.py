"""Comparing shapes by Hu's moments, without magnifying the noise in them (lesson 05)."""

import numpy as np
from numpy.typing import ArrayLike

from featlab.shape.moments import central_moments, hu_invariants, normalize_moments
from featlab.validation import FloatArray


def balance_invariants(phi: FloatArray) -> FloatArray:
    """Seven numbers of like size, each in proportion to the η it is made of."""
    spread = phi[0]
    p2, p3, p4, p5, p6, p7 = phi[1:] / spread ** np.array([2, 3, 3, 6, 4, 6])
    # φ5 to φ7 are products of three or four η. Dividing by all but one of them keeps noise
    # small, where a logarithm or a root, being steep near 0, would magnify it.
    third, mixed = p4 * np.sqrt(p3 + p4) or 1, np.sqrt(p4 * (p2 + p4)) or 1
    roots = np.sqrt([p2, p3, p4])
    return np.array([np.log(2 * np.pi * spread) / 2, *roots, p5 / third, p6 / mixed, p7 / third])


def hu_signature(mask: ArrayLike) -> FloatArray:
    """Hu's seven moments, rescaled so that distances between them are meaningful (lesson 05).

    A disc gives zeros, and a shape that is nearly symmetric gives values that are nearly 0. A mirror
    changes the sign of the last.

    >>> hu_signature(np.ones((10, 20))).round(3)
    array([0.135, 0.6  , 0.   , 0.   , 0.   , 0.   , 0.   ])
    """
    mu = central_moments(mask)
    # Each pixel is taken as a unit square, of variance 1/12, so that even one pixel has a spread.
    mu[[2, 0], [0, 2]] += mu[0, 0] / 12
    return balance_invariants(hu_invariants(normalize_moments(mu)))


def hu_distance(mask: ArrayLike, other: ArrayLike, *, mirrors_match: bool = False) -> float:
    """The Euclidean distance between two shapes' `hu_signature`s: 0 for the same shape (lesson 05).

    >>> round(hu_distance(np.ones((10, 20)), np.ones((6, 3))), 9)
    0.0
    """
    signatures = np.array([hu_signature(mask), hu_signature(other)])
    if mirrors_match:
        signatures[:, 6] = np.abs(signatures[:, 6])
    return float(np.linalg.norm(signatures[0] - signatures[1]))
