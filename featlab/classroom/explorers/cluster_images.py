"""Lesson 10's own images, and runs of its methods on pixels."""

from functools import cache

import numpy as np

import featlab as fl
from featlab.classify import FuzzyCMeans, KMeans, distinct_rows
from featlab.classroom import remember
from featlab.classroom.explorers.cluster_runs import Run, run_of
from featlab.images.levels import robust_limits
from featlab.validation import Array

TEXTURES = ("brick", "grass", "gravel")
_MOST_FITTED_PIXELS = 4000
_MOST_LEVELS = 1024


@cache
def mosaic(side: int = 160) -> tuple[Array, Array]:
    """Three real textures that meet in the middle, and which of them each pixel is from."""
    rows, cols = np.mgrid[:side, :side] - (side - 1) / 2
    truth = (np.degrees(np.arctan2(cols, rows)) % 360 // 120).astype(int)
    return np.choose(truth, [fl.sample(name)[::2, ::2][:side, :side] for name in TEXTURES]), truth


@remember
def distinct_values(image: Array) -> tuple[Array, Array, Array]:
    """The distinct values, their counts, and an image of each pixel's place among them."""
    values, counts, index = distinct_rows(image.reshape(len(image) * image.shape[1], -1))
    return values, counts, index.reshape(image.shape[:2])


@remember
def pixel_run(image: Array, k: int, m: float | None) -> tuple[Run, int]:
    """A run on the pixels, or on a sample if their colours are many, and how many it used."""
    values, counts, index = distinct_values(image)
    if len(values) > _MOST_FITTED_PIXELS:
        sample = np.random.default_rng(0).choice(index.ravel(), _MOST_FITTED_PIXELS)
        counts = np.bincount(sample, minlength=len(values))
    model = KMeans(k, "random") if m is None else FuzzyCMeans(k, m, init="random")
    return run_of(model.set_params(max_iter=30), values, counts), counts.sum()


@remember
def grey_levels(image: Array) -> tuple[Array, Array]:
    """The image's levels in its own units, and their counts. Very many are merged into bins."""
    values, counts = np.unique(image, return_counts=True)
    low, high = robust_limits(image)
    # A few faulty pixels, far beyond all the others, would take a centroid for themselves.
    sound = np.abs(values.astype(float) - (low + high) / 2) <= 1.5 * (high - low)
    values, counts = values[sound].astype(float), counts[sound]
    if len(values) <= _MOST_LEVELS:
        return values, counts
    sums, totals = (
        np.histogram(values, _MOST_LEVELS, weights=w)[0] for w in (values * counts, counts)
    )
    return sums[totals > 0] / totals[totals > 0], totals[totals > 0]


@remember
def level_centroids(image: Array, c: int, m: float) -> Array:
    """The centroids of fuzzy c-means on all the image's grey levels, darkest first."""
    values, counts = grey_levels(image)
    return np.sort(run_of(FuzzyCMeans(c, m), values[:, None], counts)[-1].centroids, axis=0)


@remember
def texture_run(window: int) -> tuple[Array, Run]:
    """Correlation and IDM at each pixel of the mosaic, and a run of k-means on them."""
    maps = fl.texture.glcm_maps(mosaic()[0], window=window, levels=16)
    rows = np.column_stack([maps.correlation.ravel(), maps.idm.ravel()])
    # Neighbouring windows overlap almost wholly, so a few of them settle the centroids.
    return rows, run_of(KMeans(3, "random", tol=1e-3), rows[::13])
