"""The talk's comparison of the methods: its two scores, and images whose truth is known (lesson 15)."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from featlab.images.phantoms import blobs
from featlab.threshold.distributions import sample_source
from featlab.threshold.likelihood import gamma, kittler, kurita
from featlab.threshold.result import Threshold
from featlab.threshold.variance import otsu
from featlab.validation import Array, BoolArray, FloatArray, as_choice, as_count, as_finite, as_mask

METHODS: Mapping[str, Callable[..., Threshold]] = {
    "Otsu": otsu,
    "Kurita": kurita,
    "Kittler": kittler,
    "gamma, ρ = 0": partial(gamma, regularization=0),
    "gamma": gamma,
}

# Ranges of: the object's fraction; the gap between the means over σ₀ + σ₁; the size of each skewness.
PHANTOM_SETS = {
    "low contrast, skewed": ((0.05, 0.5), (1.1, 1.8), (0.5, 1.6)),
    "low contrast, Gaussian": ((0.05, 0.5), (1.1, 1.8), (0.0, 0.0)),
    "high contrast, skewed": ((0.05, 0.5), (2.5, 4.0), (0.5, 1.6)),
    "small objects": ((0.002, 0.02), (2.5, 4.0), (0.5, 1.6)),
}


def _histograms(first: ArrayLike, second: ArrayLike) -> FloatArray:
    a, b = as_finite(first, "histogram"), as_finite(second, "histogram")
    if a.ndim != 1 or a.shape != b.shape:
        raise ValueError(f"Give two rows with one entry for each level, not {a.shape}, {b.shape}.")
    if min(a.min(), b.min()) < 0 or not a.any():
        raise ValueError("Give counts or fractions: none negative, and the first not all zero.")
    return np.array([a, b])


def mse(histogram: ArrayLike, mixture: ArrayLike) -> float:
    """The mean over the levels of (normalised histogram − fitted mixture)².

    >>> mse([3, 1], [0.5, 0.5])
    0.0625
    """
    counts, fitted = _histograms(histogram, mixture)
    return float(np.mean((counts / counts.sum() - fitted) ** 2))


def f1(found: ArrayLike, truth: ArrayLike) -> float:
    """F1 = 2 |found ∩ truth| / (|found| + |truth|), and 1 if both masks are empty.

    >>> f1([[1, 1, 1, 0]], [[0, 0, 1, 0]])
    0.5
    """
    found = as_mask(np.atleast_2d(found), allow_empty=True)
    truth = as_mask(np.atleast_2d(truth), found.shape, allow_empty=True)
    total = np.count_nonzero(found) + np.count_nonzero(truth)
    return float(2 * np.count_nonzero(found & truth) / total) if total else 1.0


def f1_curve(foreground: ArrayLike, background: ArrayLike, *, dark: bool = False) -> FloatArray:
    """F1 at every threshold, from the level counts of the true foreground and background.

    What is found is `image > t`, or `image <= t` if the foreground is dark.

    >>> f1_curve([0, 1, 3], [4, 0, 0]).round(3)
    array([1.   , 0.857, 0.   ])
    """
    counts = _histograms(foreground, background)
    at_or_below = counts.cumsum(axis=1)
    hits, false_alarms = at_or_below if dark else at_or_below[:, -1:] - at_or_below
    return 2 * hits / (hits + false_alarms + counts[0].sum())


def phantom_set(name: str, count: int, *, seed: int = 0) -> Iterator[tuple[Array, BoolArray]]:
    """256×256 phantoms of one of `PHANTOM_SETS`, each with the mask of its bright object.

    Every parameter is drawn uniformly from its range, and each class's deviation from 3 to 8.
    """
    fractions, contrasts, skews = PHANTOM_SETS[as_choice(name, "name", PHANTOM_SETS)]
    rng = np.random.default_rng(as_count(seed, "seed", 0))

    def phantom(seed: int) -> tuple[Array, BoolArray]:
        truth = blobs(rng.uniform(*fractions), seed=seed)
        deviations = rng.uniform(3, 8, 2).tolist()
        means = 100, 100 + rng.uniform(*contrasts) * sum(deviations)
        skewnesses = list(rng.uniform(*skews, 2) * rng.choice([-1, 1], 2))
        return sample_source(truth, means, deviations, skewnesses, seed=seed + 1), truth

    return map(phantom, rng.integers(2**31, size=as_count(count, "count", 1, 1_000_000)))
