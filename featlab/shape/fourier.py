"""Fourier descriptors: an outline as a sum of rotating circles (lesson 04)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.shape.outline_points import MAX_POINTS, as_points, from_complex, to_complex
from featlab.validation import ComplexArray, FloatArray, IntArray, as_count, as_finite

MAX_HARMONICS = 1000


def _counter_clockwise(boundary: ArrayLike) -> ComplexArray:
    """The outline once round, from its first point back to it, with no point twice in a row."""
    u = to_complex(as_points(boundary))
    u = np.append(u, u[0])
    u = u[np.append(True, u[1:] != u[:-1])]
    twice_area = np.vdot(u[:-1] - u[0], u[1:] - u[0]).imag
    # An outline with no inside keeps its direction, whatever sign rounding gives its area.
    return u[::-1] if twice_area < -1e-10 * np.abs(u - u[0]).max() ** 2 else u


def resample_outline(boundary: ArrayLike, count: int = 256) -> FloatArray:
    """`count` points evenly spaced along the outline, counter-clockwise from its first (lesson 04).

    >>> resample_outline([(1, 0), (1, 3), (0, 3), (0, 0)], 4).tolist()
    [[1.0, 0.0], [1.0, 2.0], [0.0, 3.0], [0.0, 1.0]]
    """
    count = as_count(count, "count", 1, MAX_POINTS)
    u = _counter_clockwise(boundary)
    walked = np.append(0, np.abs(np.diff(u)).cumsum())
    return from_complex(np.interp(np.arange(count) * walked[-1] / count, walked, u)) + 0.0


def fourier_descriptors(points: ArrayLike) -> ComplexArray:
    """F[k] = (1/N) Σ u(n) exp(-2πi kn/N), where u(n) = x(n) + i y(n) (lesson 04).

    The points are taken as they are; `resample_outline` spaces them evenly. Since k and k - N are
    the same frequency, Python's F[-1] is the coefficient of k = -1.

    >>> abs(fourier_descriptors([(0, 2), (-1, 0), (0, -2), (1, 0)])).round(3)
    array([0. , 1.5, 0. , 0.5])
    """
    u = to_complex(as_points(points))
    return np.fft.fft(u) / len(u)


def rebuild_outline(descriptors: ArrayLike, harmonics: int) -> FloatArray:
    """u(n) = Σ F[k] exp(2πi kn/N), summed over k from -harmonics to harmonics (lesson 04).

    >>> rebuild_outline([3, 0, 1, 0], harmonics=1)[:, 1]
    array([3., 3., 3., 3.])
    """
    F = np.asarray(descriptors)
    if F.ndim != 1 or F.size == 0 or F.dtype.kind not in "uifc" or not np.isfinite(F).all():
        raise ValueError("Give one row of finite descriptors, from fourier_descriptors(points).")
    k = np.arange(len(F))
    kept = np.minimum(k, len(F) - k) <= as_count(harmonics, "harmonics", 0)
    return from_complex(np.fft.ifft(F * kept) * len(F))


def harmonic_orders(harmonics: int = 10) -> IntArray:
    """The frequencies 1, -1, 2, -2 and so on. A signature has all but the first.

    >>> harmonic_orders(3)
    array([ 1, -1,  2, -2,  3, -3])
    """
    harmonics = as_count(harmonics, "harmonics", 1, MAX_HARMONICS)
    return np.outer(np.arange(1, harmonics + 1), (1, -1)).ravel()


def _exact_descriptors(u: ComplexArray, k: IntArray) -> ComplexArray:
    """F[k] of a closed polygon, in the limit of infinitely many evenly spaced points.

    Integrating by parts twice leaves a sum over the corners. With b the change of unit direction at
    a corner, s the distance walked to it and p the perimeter, F[k] = -p Σ b exp(-2πi ks/p) / (2πk)².
    """
    lengths = np.abs(np.diff(u))
    heading, perimeter = np.diff(u) / lengths, lengths.sum()
    bends = heading - np.roll(heading, 1)
    corners = np.flatnonzero(bends)
    wave = np.exp(-2j * np.pi * (lengths.cumsum() - lengths)[corners] / perimeter)
    return -perimeter * np.array([bends[corners] @ wave**n for n in k]) / (2 * np.pi * k) ** 2


def fourier_signature(boundary: ArrayLike, harmonics: int = 10) -> FloatArray:
    """|F[k]| / |F[1]| for k = -1, 2, -2, ..., ±harmonics (lesson 04).

    Position, size, rotation, mirroring, starting point and direction of travel leave it unchanged.
    The outline is walked counter-clockwise at a steady speed. A disc gives zeros, as does a point.

    >>> fourier_signature([(0, 0), (5, 0), (5, 5), (0, 5)], harmonics=3).round(3)
    array([0.   , 0.   , 0.   , 0.   , 0.111])
    """
    u, k = _counter_clockwise(boundary), harmonic_orders(harmonics)
    if len(u) == 1:
        return np.zeros(len(k) - 1)
    sizes = np.abs(_exact_descriptors(u, k))
    if sizes[0] <= 1e-9 * np.abs(u - u[0]).max():
        raise ValueError("F[1] is 0, so it cannot set the scale. Go round the outline just once.")
    return sizes[1:] / sizes[0]


class SignatureMatches(NamedTuple):
    """Rows of a collection, the nearest first, and their distances from the query."""

    indices: IntArray
    distances: FloatArray


def nearest_signatures(
    signature: ArrayLike, collection: ArrayLike, count: int = 5
) -> SignatureMatches:
    """Up to `count` rows of the collection that are nearest by Euclidean distance (lesson 04).

    >>> nearest_signatures([0, 0], [[3, 4], [0, 1], [6, 8]], count=2)
    SignatureMatches(indices=array([1, 0]), distances=array([1., 5.]))
    """
    query, rows = as_finite(signature, "signature"), as_finite(collection, "collection")
    if query.ndim != 1 or rows.shape[1:] != query.shape:
        raise ValueError(
            f"The signature has shape {query.shape} and the collection {rows.shape}. Give one "
            "signature, and a collection of them in rows, all with the same number of harmonics."
        )
    distances = np.linalg.norm(rows - query, axis=1)
    nearest = np.argsort(distances, kind="stable")[: as_count(count, "count")]
    return SignatureMatches(nearest, distances[nearest])
