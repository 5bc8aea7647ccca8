"""Labelled pictures of single objects, for practising a whole classification project."""

from functools import cache

import numpy as np
from scipy import ndimage

from featlab.images.phantoms.silhouettes import silhouette
from featlab.images.samples import sample
from featlab.validation import Array, FloatArray, as_count

_SIZE = 96
# Some classes share an outline and some a surface, so neither kind of feature is enough alone.
_MAKE_UP = {
    "fish": ("fish", "gravel"),
    "leaf": ("leaf", "grass"),
    "pebble": ("ellipse", "gravel"),
    "petal": ("heart", "brick"),
    "seed": ("ellipse", "brick"),
}
SPECIMENS = tuple(_MAKE_UP)


@cache
def _surface(name: str) -> FloatArray:
    photo = sample(name).astype(float)
    return (photo - photo.mean()) / photo.std()


def specimen(name: str, seed: int = 0) -> Array:
    """A 96×96 phantom of one of `SPECIMENS` on a dark, dusty table; each seed gives another.

    Its outline is a bent silhouette, and its surface a patch of a photograph of some texture.

    >>> specimen("leaf").shape
    (96, 96)
    """
    if name not in SPECIMENS:
        raise ValueError(f"There is no specimen {name!r}. Choose from {', '.join(SPECIMENS)}.")
    outline, surface = _MAKE_UP[name]
    rng = np.random.default_rng([SPECIMENS.index(name), as_count(seed, "seed", 0)])
    angle, scale, bend = rng.uniform(0, 360), rng.uniform(0.85, 1.2), int(rng.integers(2**31))
    mask = silhouette(outline, _SIZE, angle=angle, scale=scale, wobble=0.17, seed=bend)
    row, col = rng.integers(0, len(_surface(surface)) - _SIZE, 2)
    patch = _surface(surface)[row : row + _SIZE, col : col + _SIZE]
    dust = ndimage.binary_dilation(rng.random(mask.shape) < 0.0006)
    scene = np.where(mask | dust, rng.uniform(140, 180) + rng.uniform(14, 26) * patch, 55)
    return (scene + rng.normal(0, 7, mask.shape)).round().clip(0, 255).astype(np.uint8)
