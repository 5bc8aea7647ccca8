"""Simple scenes whose parts stand in known relations (lesson 09)."""

import numpy as np

from featlab.validation import Array, BoolArray, as_count, as_real

HOUSE_PARTS = ("sky", "sun", "ground", "roof", "wall", "door", "window")

_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1), (0, -1), (0, 1)]


def house_scene(sun: float = 0.2) -> Array:
    """A 120x160 label image of HOUSE_PARTS. The sun rises at 0 and sets at 1.

    >>> HOUSE_PARTS[house_scene()[0, 0]]
    'sky'
    """
    if not 0 <= as_real(sun, "sun") <= 1:
        raise ValueError(f"sun must be from 0 to 1, not {sun}.")
    row, col = np.mgrid[:120, :160]

    def box(top: int, left: int, bottom: int, right: int) -> BoolArray:
        return (top <= row) & (row < bottom) & (left <= col) & (col < right)

    parts = [
        np.hypot(row - 96 + 84 * np.sin(np.pi * sun), col - 80 + 66 * np.cos(np.pi * sun)) < 9.5,
        row >= 98,
        (row < 58) & (1.3 * (row - 24) >= abs(col - 79.5)),
        box(58, 44, 98, 116),
        box(70, 52, 98, 72),
        box(66, 88, 84, 110),
    ]
    labels = np.zeros(row.shape, np.uint8)
    for number, part in enumerate(parts, 1):
        labels[part] = number
    return labels


def dice(
    pips: tuple[int, ...] = (3, 5, 3, 1, 5, 3), *, bend: float = 0, seed: int = 0
) -> BoolArray:
    """A mask of dice, three to a row, with holes for pips. The seed turns and sizes them.

    `bend` ripples the picture by that many pixels, as if it were seen through water.

    >>> dice().shape
    (160, 240)
    """
    if np.ndim(pips) != 1 or not 1 <= len(pips) <= 300 or not set(pips) <= {1, 2, 3, 4, 5, 6}:
        raise ValueError("pips must list from 1 to 300 numbers, each from 1 to 6.")
    if not 0 <= as_real(bend, "bend") <= 20:
        raise ValueError(f"bend must be from 0 to 20 pixels, not {bend}.")
    rng = np.random.default_rng(as_count(seed, "seed", 0))
    row, col = np.mgrid[-40:40, -40:40]
    rippled = col + bend * np.sin(row / 9) + 1j * (row + bend * np.sin(col / 9))
    mask = np.zeros((-(-len(pips) // 3), 3, 80, 80), bool)
    for index, count in enumerate(map(int, pips)):
        z = rippled * np.exp(2j * np.pi * rng.random()) / rng.uniform(20, 26)
        spots = [complex(*c) * 0.52 for c in _CORNERS[: count - count % 2]] + [0j] * (count % 2)
        face = np.maximum(abs(z.real), abs(z.imag)) <= 1
        mask[divmod(index, 3)] = face & (abs(z[..., None] - spots).min(axis=-1) > 0.17)
    return mask.swapaxes(1, 2).reshape(-1, 240)
