"""Points in a plane of two features, for clustering and classifying."""

import numpy as np

from featlab.validation import FloatArray, IntArray, as_count

# Each group: its count, its centre (x, y), its spread in x and in y, and the radius of its ring.
_GROUPS = {
    "three groups": [
        (50, 2.6, 3.0, 0.85, 0.85, 0),
        (50, 7.2, 3.2, 0.85, 0.85, 0),
        (50, 5.2, 7.2, 0.85, 0.85, 0),
    ],
    "five groups": [
        (30, 1.6, 2.0, 0.42, 0.42, 0),
        (30, 4.2, 1.6, 0.42, 0.42, 0),
        (30, 2.2, 7.8, 0.42, 0.42, 0),
        (30, 8.4, 4.6, 0.42, 0.42, 0),
        (30, 7.6, 8.0, 0.42, 0.42, 0),
    ],
    "large and small": [(150, 4.2, 5.0, 1.45, 1.45, 0), (15, 9.0, 5.0, 0.25, 0.25, 0)],
    "two stripes": [(75, 5.0, 4.0, 2.0, 0.22, 0), (75, 5.0, 6.0, 2.0, 0.22, 0)],
    "ring and core": [(110, 5.0, 5.0, 0.22, 0.22, 3.8), (40, 5.0, 5.0, 0.55, 0.55, 0)],
}
POINT_CLOUDS = tuple(_GROUPS)


def point_cloud(name: str = "three groups", *, seed: int = 0) -> tuple[FloatArray, IntArray]:
    """One of `POINT_CLOUDS`: a row of two features from 0 to 10 for each point, and its group.

    >>> points, groups = point_cloud("large and small")
    >>> points.shape, np.bincount(groups)
    ((165, 2), array([150,  15]))
    """
    if name not in _GROUPS:
        raise ValueError(f"There is no point cloud {name!r}. Choose from {', '.join(_GROUPS)}.")
    table, rng = np.array(_GROUPS[name]), np.random.default_rng(as_count(seed, "seed", 0))
    groups = np.repeat(np.arange(len(table)), table[:, 0].astype(int))
    centres, spreads, radii = np.split(table[groups, 1:], [2, 4], axis=1)
    turns = rng.uniform(0, 2 * np.pi, len(groups))
    rings = radii * np.column_stack([np.cos(turns), np.sin(turns)])
    return rng.normal(centres + rings, spreads).clip(0.1, 9.9), groups
