"""The talk's comparison of the four methods, on images whose truth is known (lesson 15)."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from featlab.images.phantoms import blobs
from featlab.threshold.distributions import sample_source
from featlab.threshold.likelihood import gamma, kittler, kurita
from featlab.threshold.result import Threshold
from featlab.threshold.variance import otsu
from featlab.validation import Array, BoolArray, as_count

METHODS: Mapping[str, Callable[..., Threshold]] = {
    "Otsu": otsu,
    "Kurita": kurita,
    "Kittler": kittler,
    "gamma, ρ = 0": partial(gamma, regularization=0),
    "gamma": gamma,
}

# Ranges of: the object's share; the gap between the means over σ₀ + σ₁; the size of each skewness.
PHANTOM_SETS = {
    "low contrast, skewed": ((0.05, 0.5), (1.1, 1.8), (0.5, 1.6)),
    "low contrast, Gaussian": ((0.05, 0.5), (1.1, 1.8), (0.0, 0.0)),
    "high contrast, skewed": ((0.05, 0.5), (2.5, 4.0), (0.5, 1.6)),
    "small objects": ((0.002, 0.02), (2.5, 4.0), (0.5, 1.6)),
}


def phantom_set(name: str, count: int, *, seed: int = 0) -> Iterator[tuple[Array, BoolArray]]:
    """256×256 phantoms of one of `PHANTOM_SETS`, each with the mask of its bright object.

    Every parameter is drawn uniformly from its range, and each class's deviation from 3 to 8.
    """
    if name not in PHANTOM_SETS:
        raise ValueError(
            f"There is no set {name!r}. Choose from {', '.join(map(repr, PHANTOM_SETS))}."
        )
    rng = np.random.default_rng(as_count(seed, "seed", 0))
    return _phantoms(name, as_count(count, "count", 1, 1_000_000), rng)


def _phantoms(name: str, count: int, rng: np.random.Generator) -> Iterator[tuple[Array, BoolArray]]:
    shares, contrasts, skews = PHANTOM_SETS[name]
    for own_seed in rng.integers(2**31, size=count):
        truth = blobs(rng.uniform(*shares), seed=own_seed)
        deviations = rng.uniform(3, 8, 2)
        means = 100, 100 + rng.uniform(*contrasts) * deviations.sum()
        skewnesses = rng.uniform(*skews, 2) * rng.choice([-1, 1], 2)
        yield (
            sample_source(truth, means, list(deviations), list(skewnesses), seed=own_seed + 1),
            truth,
        )
