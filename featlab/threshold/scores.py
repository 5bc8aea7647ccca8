"""How well a mixture fits, and how well a threshold segments (lesson 15)."""

import numpy as np
from numpy.typing import ArrayLike

from featlab.validation import FloatArray, as_mask, as_numbers, require_finite


def _histograms(first: ArrayLike, second: ArrayLike) -> FloatArray:
    rows = [as_numbers(row, "histogram") for row in (first, second)]
    if rows[0].ndim != 1 or rows[0].shape != rows[1].shape:
        raise ValueError(
            f"Give two rows with one entry for each level, not shapes {rows[0].shape} and {rows[1].shape}."
        )
    both = np.array(rows, dtype=np.float64)
    require_finite(both, "histogram")
    if both.min() < 0 or not both[0].any():
        raise ValueError(
            "A histogram holds counts or shares: none negative, and the first not all zero."
        )
    return both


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
