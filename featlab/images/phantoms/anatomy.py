"""Slices of a head and of a chest, drawn from ellipses, with the true tissue of every pixel."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from featlab.validation import Array, BoolArray, FloatArray, as_count, as_real

_HEAD_LEVELS = {
    "background": 0,
    "fluid": 65,
    "grey matter": 140,
    "white matter": 205,
    "skull": 15,
    "scalp": 150,
}
_CHEST_HOUNSFIELD = {
    "air": -1000,
    "fat": -100,
    "muscle": 50,
    "right lung": -820,
    "left lung": -820,
    "heart": 170,
    "blood vessel": 300,
    "bone": 600,
    "spinal cord": 30,
}
HEAD_TISSUES = tuple(_HEAD_LEVELS)
CHEST_TISSUES = tuple(_CHEST_HOUNSFIELD)


class Scan(NamedTuple):
    """A phantom, and for each pixel the index of its tissue in HEAD_TISSUES or CHEST_TISSUES."""

    image: Array
    labels: Array


def _plane(size: int) -> tuple[FloatArray, FloatArray]:
    """x to the right and y upwards, each from -1 to 1."""
    axis = np.linspace(-1, 1, as_count(size, "size", 32, 4096))
    return axis[None, :], -axis[:, None]


def _ellipse(x: FloatArray, y: FloatArray, width: float, height: float) -> BoolArray:
    return (x / width) ** 2 + (y / height) ** 2 <= 1


def _paint(layers: list[tuple[str, BoolArray]], tissues: tuple[str, ...]) -> Array:
    labels = np.zeros(layers[0][1].shape, np.uint8)
    for tissue, mask in layers:
        labels[mask] = tissues.index(tissue)
    return labels


def _scanned(labels: Array, levels: dict[str, int], noise: float, seed: int) -> FloatArray:
    if not 0 <= as_real(noise, "noise") <= 1000:
        raise ValueError(f"noise is a standard deviation from 0 to 1000, not {noise}.")
    # A pixel on a border holds some of each tissue, as it does in a scanner.
    blurred = ndimage.gaussian_filter(np.array([*levels.values()], float)[labels], 0.6)
    rng = np.random.default_rng(as_count(seed, "seed", 0))
    return (blurred + rng.normal(0, noise, labels.shape)).round()


def head(size: int = 256, *, noise: float = 8, skull: bool = False, seed: int = 0) -> Scan:
    """An 8-bit slice like a T1-weighted MRI (lessons 09 and 10). The seed sets only the noise.

    From dark to bright the labels are 0 background, 1 fluid (round the brain and in its two
    ventricles), 2 grey matter and 3 white matter. `skull=True` adds 4 skull and 5 scalp.

    >>> image, labels = head()
    >>> [HEAD_TISSUES[k] for k in np.unique(labels)]
    ['background', 'fluid', 'grey matter', 'white matter']
    """
    x, y = _plane(size)
    radius = np.hypot(x / (0.80 - 0.04 * y), y / 0.96) * (1.17 if skull else 1)
    turn = np.arctan2(x, y)
    folds = ((1 + np.cos(14 * turn + 0.9 * np.sin(3 * turn))) / 2) ** 2
    side, up = np.abs(x) * (1.17 if skull else 1), y * (1.17 if skull else 1)
    layers = [
        ("scalp", (radius < 1.17) & skull),
        ("skull", (radius < 1.09) & skull),
        ("fluid", radius < 1),
        ("grey matter", radius < 0.94 - 0.13 * folds**4),
        ("white matter", radius < 0.83 - 0.17 * folds),
        ("grey matter", _ellipse(side - 0.32, up - 0.05, 0.06, 0.13)),
        ("fluid", _ellipse(side - 0.10 - 0.9 * (up - 0.05) ** 2, up, 0.065, 0.36)),
    ]
    labels = _paint(layers, HEAD_TISSUES)
    return Scan(_scanned(labels, _HEAD_LEVELS, noise, seed).clip(0, 255).astype(np.uint8), labels)


def chest(size: int = 256, *, noise: float = 15, seed: int = 0) -> Scan:
    """A slice like a chest CT, in Hounsfield units (lesson 12). The seed sets only the noise.

    It is seen from the feet, as scans are, so the left lung is on the right of the picture.

    >>> image, labels = chest()
    >>> CHEST_TISSUES[labels[128, 200]]
    'left lung'
    """
    x, y = _plane(size)
    side = np.abs(x)
    lungs = _ellipse(side - 0.39 + 0.25 * y**2, y, 0.29, 0.46)
    ribs = [(0.79 * np.cos(a), 0.60 * np.sin(a)) for a in (-0.9, -0.35, 0.2, 0.75)]
    vessels = [(-0.45, 0.15), (-0.33, -0.2), (-0.52, -0.12), (0.5, -0.05), (0.38, -0.27)]
    layers = [
        ("fat", _ellipse(x, y, 0.96, 0.76)),
        ("muscle", _ellipse(x, y, 0.87, 0.68)),
        ("right lung", lungs & (x < 0)),
        ("left lung", lungs & (x > 0)),
        ("muscle", _ellipse(x - 0.07, y - 0.17, 0.30, 0.29)),
        ("heart", _ellipse(x - 0.07, y - 0.17, 0.25, 0.24)),
        ("blood vessel", _ellipse(x - 0.07, y + 0.15, 0.06, 0.06)),
        *[("blood vessel", _ellipse(x - a, y - b, 0.022, 0.022)) for a, b in vessels],
        *[("bone", _ellipse(side - a, y - b, 0.035, 0.045)) for a, b in ribs],
        ("bone", _ellipse(x, y - 0.57, 0.11, 0.04)),
        ("bone", _ellipse(x, y + 0.34, 0.125, 0.11) | _ellipse(x, y + 0.51, 0.13, 0.11)),
        ("spinal cord", _ellipse(x, y + 0.51, 0.07, 0.06)),
    ]
    labels = _paint(layers, CHEST_TISSUES)
    return Scan(_scanned(labels, _CHEST_HOUNSFIELD, noise, seed).astype(np.int16), labels)
