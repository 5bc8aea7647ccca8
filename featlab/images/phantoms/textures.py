"""Textures whose period, direction or layout is known (lessons 07 and 08)."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage, special

from featlab.validation import Array, BoolArray, FloatArray, as_count, as_real, as_shape

MOTIFS = ("square and triangle", "oval", "cross", "bricks")

_MAX_SIZE = 4096


class Mosaic(NamedTuple):
    image: Array
    labels: Array


class Lesion(NamedTuple):
    image: Array
    mask: BoolArray


def _to_uint8(values: FloatArray) -> Array:
    return values.round().clip(0, 255).astype(np.uint8)


def _grain(rng: np.random.Generator, size: int, blur: float | tuple[float, float]) -> FloatArray:
    """Blurred noise of deviation 1."""
    noise = ndimage.gaussian_filter(rng.standard_normal((size, size)), blur, mode="wrap")
    return (noise - noise.mean()) / noise.std()


def stripes(
    period: float = 16, angle: float = 0, size: int = 256, *, noise: float = 0, seed: int = 0
) -> Array:
    """An 8-bit cosine wave whose stripes run at `angle` degrees: 0 is horizontal, 90 upright.

    >>> stripes(period=4, angle=90, size=4)[0]
    array([228, 128,  28, 128], dtype=uint8)
    """
    size, seed = as_count(size, "size", 1, _MAX_SIZE), as_count(seed, "seed", 0)
    period, angle, noise = map(
        as_real, (period, angle, noise), ("period", "angle", "noise"), strict=True
    )
    if not (period >= 2 and noise >= 0 and np.isfinite([angle, noise]).all()):
        raise ValueError("Give a period of at least 2 pixels, a finite angle, and noise from 0 up.")
    row, col = np.ogrid[:size, :size]
    across = col * np.sin(np.radians(angle)) + row * np.cos(np.radians(angle))
    wave = 128 + 100 * np.cos(2 * np.pi * across / period)
    if noise:
        wave += noise * np.random.default_rng(seed).standard_normal(wave.shape)
    return _to_uint8(wave)


def mosaic(size: int = 256, *, seed: int = 0) -> Mosaic:
    """Three textures with one histogram: a coarse ground (0), a fine disc (1), level streaks (2)."""
    size = as_count(size, "size", 16, _MAX_SIZE)
    rng = np.random.default_rng(as_count(seed, "seed", 0))
    row, col = np.indices((size, size)) / size
    labels = np.zeros((size, size), np.uint8)
    labels[np.hypot(row - 0.3, col - 0.32) < 0.22] = 1
    labels[(np.abs(row - 0.75) < 0.16) & (np.abs(col - 0.6) < 0.31)] = 2
    image = np.empty((size, size))
    for label, blur in enumerate([(2.0, 2.0), (0.6, 0.6), (0.6, 3.0)]):
        ranks = _grain(rng, size, blur)[labels == label].argsort().argsort()
        image[labels == label] = 128 + 40 * special.ndtri((ranks + 0.5) / ranks.size)
    return Mosaic(_to_uint8(image), labels)


def lesion(kind: str = "benign", size: int = 96, *, seed: int = 0) -> Lesion:
    """A bright mass in cloudy tissue. It is a drawing, and no model of real disease.

    A "malignant" one tends to be more mottled inside than a "benign" one, and has a ragged edge.
    """
    if kind not in ("benign", "malignant"):
        raise ValueError(f"kind must be 'benign' or 'malignant', not {kind!r}.")
    size, ragged = as_count(size, "size", 16, _MAX_SIZE), kind == "malignant"
    rng = np.random.default_rng([as_count(seed, "seed", 0), ragged])
    row, col = np.indices((size, size)) / (size - 1) - 0.5
    lobes = np.arange(7, 14) if ragged else np.arange(2, 4)
    phases = np.arctan2(row, col)[..., None] * lobes + rng.uniform(0, 2 * np.pi, lobes.size)
    mask = np.hypot(row, col) < rng.uniform(0.27, 0.33) + 0.016 * np.cos(phases).sum(axis=-1)
    grain = rng.uniform(0.9, 1.6) if ragged else rng.uniform(1.4, 2.8)
    mass = rng.uniform(150, 180) + rng.uniform(9, 14) * _grain(rng, size, grain)
    tissue = 85 + 10 * _grain(rng, size, 4)
    blend = ndimage.gaussian_filter(ndimage.binary_dilation(mask, iterations=2) * 1.0, 1.2)
    return Lesion(_to_uint8(blend * mass + (1 - blend) * tissue), mask)


def motif(name: str = "square and triangle", shape: tuple[int, int] = (24, 32)) -> Array:
    """An 8-bit primitive to tile, light on dark: one of `MOTIFS`, drawn to fill (rows, columns)."""
    if name not in MOTIFS:
        raise ValueError(f"There is no motif {name!r}. Choose from {', '.join(MOTIFS)}.")
    rows, cols = (as_count(side, "Each side", 8, _MAX_SIZE) for side in as_shape(shape))
    y, x = np.ogrid[0.5:rows, 0.5:cols]
    y, x = 2 * y / rows - 1, 2 * x / cols - 1
    square = (np.abs(x + 0.5) < 0.3) & (np.abs(y) < 0.4)
    triangle = (np.abs(x - 0.45) < 0.4 * (y + 0.5)) & (y < 0.5)
    drawings = (
        square | triangle,
        np.hypot(x, y) < 0.62,
        (np.minimum(np.abs(x), np.abs(y)) < 0.22) & (np.maximum(np.abs(x), np.abs(y)) < 0.7),
        (y % 1 > 0.25) & ((x + (y >= 0)) % 2 > 0.2),
    )
    return np.where(drawings[MOTIFS.index(name)], 200, 60).astype(np.uint8)
