"""Ground truth for thresholding."""

import numpy as np

from featlab.validation import BoolArray, as_count, as_real


def blobs(share: float = 0.3, size: int = 256, *, seed: int = 0) -> BoolArray:
    """A square mask of smooth blobs that cover `share` of it."""
    if not 0 < as_real(share, "share") < 1:
        raise ValueError(f"share must lie between 0 and 1, not {share}.")
    size = as_count(size, "size", 2, 8192)
    # Random heights on a coarse grid, each spread into a Gaussian hill.
    hills = np.exp(-((np.linspace(0, 15, size)[:, None] - np.arange(16)) ** 2))
    rng = np.random.default_rng(as_count(seed, "seed", 0))
    height = hills @ rng.standard_normal((16, 16)) @ hills.T
    return height > np.quantile(height, 1 - share)
