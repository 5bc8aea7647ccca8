"""Deciding which part of a drawing is the object and which is the background."""

import numpy as np

from featlab.images.levels import count_levels
from featlab.validation import Array, BoolArray

# Less transparency than this may be only a screenshot's rounded corners.
_LEAST_CUT_OUT = 0.05


def _places(image: Array) -> tuple[Array, Array, Array]:
    """The border, the corners and the whole area. Each has one vote on what the background is."""
    border = np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])
    return border, image[[0, 0, -1, -1], [0, -1, 0, -1]], image


def _votes(candidate: BoolArray) -> float:
    return sum(np.count_nonzero(place) / place.size for place in _places(candidate)) / 3


def _has_flat_tones(grey: Array) -> bool:
    """Whether most levels fill patches, as labels do, rather than fringe edges, as blur and JPEG do."""
    levels, counts = count_levels(grey.ravel())
    corner = grey[:-1, :-1]
    flat = corner[(corner == grey[1:, :-1]) & (corner == grey[:-1, 1:])]
    if levels.size < 3 or flat.size == 0:
        return False
    flat_levels, flat_counts = count_levels(flat)
    patches = np.count_nonzero(4 * flat_counts >= counts[np.searchsorted(levels, flat_levels)])
    return bool(patches > max(2, levels.size / 2))


def _above_middle(values: Array) -> BoolArray:
    return values > float(values.min()) / 2 + float(values.max()) / 2


def find_object(grey: Array, alpha: Array | None = None) -> BoolArray:
    """The opaque part if there is a cut-out; otherwise whatever is not the background's tone."""
    if alpha is not None and alpha.min() < alpha.max() / 2:
        opaque = _above_middle(alpha)
        solid = grey[alpha == alpha.max()]
        if 1 - opaque.mean() >= _LEAST_CUT_OUT or solid.min() == solid.max():
            return opaque
    if _has_flat_tones(grey):
        levels, counts = count_levels(_places(grey)[0])
        return grey != levels[counts.argmax()]
    light = _above_middle(grey)
    return ~light if _votes(light) > 0.5 else light
