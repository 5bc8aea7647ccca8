"""Checks for the exercises of lesson 01, histograms and statistical features."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import featlab as fl
from featlab.classroom import Choice, Dice, Function, Judged, Mistake, Paper, Value, require
from featlab.statistical import features, histogram
from featlab.validation import Array


def _features_by_hand(pixels: list[int]) -> tuple[str, Value]:
    found, n = features(pixels), len(pixels)
    require(sum(pixels) % n == 0)
    mean, variance, energy, entropy = found.mean, found.variance, found.energy, found.entropy
    written = ", ".join(
        f"p({r}) = {p * n:.0f}/{n}" for r, p in zip(*histogram(pixels), strict=True)
    )
    slips = (
        (
            (mean / n, variance, energy, entropy),
            "p(r) is already divided by n. Do not divide again.",
        ),
        (
            (mean, variance * n / (n - 1), energy, entropy),
            "This variance divides by n, not by n - 1.",
        ),
        ((mean, variance**0.5, energy, entropy), "That is the standard deviation. Square it."),
        (
            (mean, variance, energy, entropy * np.log(2)),
            "That is the natural logarithm. Use base 2.",
        ),
        ((mean, variance, energy * n**2, entropy), "Energy squares p(r), not the counts."),
    )
    return f"The pixels are {', '.join(map(str, pixels))}.", Value(
        (mean, variance, energy, entropy),
        [Mistake(*slip) for slip in slips],
        f"Start from the histogram: {written}.",
        parts=("mean", "variance", "energy", "entropy"),
    )


def _draw_pixels(dice: Dice) -> tuple[list[int]]:
    # Powers of 2, so that the logarithms need no calculator.
    counts = dice.choice([(4, 2, 2), (4, 2, 1, 1), (2, 2, 2, 2), (2, 2, 2, 1, 1)])
    return (sorted(np.repeat(dice.sample(range(13), len(counts)), counts).tolist()),)


by_hand = Paper(
    "lesson01.by_hand", _features_by_hand, numbers=([2, 2, 2, 2, 4, 4, 8, 8],), draw=_draw_pixels
)


def _images() -> Iterator[tuple[Array]]:
    yield (np.array([[2, 2, 4, 4]], np.uint8),)
    yield (np.array([[1, 1, 1, 5]], np.uint8),)
    yield from ((fl.sample(name)[::8, ::8],) for name in ("coins", "text", "brick"))


def _printed(
    image: Array, *, twice: bool = False, level: bool = False, sign: int = -1
) -> tuple[Any, Any]:
    r, p = histogram(image)
    return r @ p / (image.size if twice else 1), sign * p @ np.log2(r.astype(float) if level else p)


misprints = Function(
    _printed,
    _images,
    [
        Mistake(
            partial(_printed, level=True, sign=1),
            "The mean is now right. The entropy must take the logarithm of p, not of r.",
        ),
        Mistake(
            partial(_printed, twice=True),
            "The entropy is now right. How many times is the mean divided by n?",
        ),
        Mistake(
            partial(_printed, sign=1),
            "Nearly. The logarithm of a probability is negative, so a minus sign is needed.",
        ),
    ],
    forbid=[features],
    starter=partial(_printed, twice=True, level=True, sign=1),
)


def _regions() -> Iterator[tuple[Array, Array]]:
    yield np.array([[1, 1, 1, 5, 90]], np.uint8), np.array([[True, True, True, True, False]])
    yield np.array([[0, 200, 250, 255]], np.uint8), np.ones((1, 4), bool)
    coins = fl.sample("coins")[::8, ::8]
    yield coins, coins > 100


def _skewness(image: Array, mask: Array, power: float = 1.5) -> float:
    found = features(image, mask)
    return found.third_moment / found.variance**power


skewness = Function(
    _skewness,
    _regions,
    [
        Mistake(partial(_skewness, power=0), "That is μ3. Divide it by σ³."),
        Mistake(
            partial(_skewness, power=3), "You divide by the variance cubed. σ is its square root."
        ),
        Mistake(
            lambda image, mask: _skewness(image, mask) * (1 - 1 / mask.sum()) ** 1.5,
            "Your σ divides by n - 1. The moments of a histogram divide by n.",
        ),
        Mistake(lambda image, mask: features(image).skewness, "The mask is not used."),
        Mistake(
            lambda image, mask: features(image * mask).skewness,
            "The pixels outside are counted as zeros. Use image[mask].",
        ),
    ],
    forbid=[features, fl.statistical.central_moment],
)


def _patches() -> Iterator[tuple[Array]]:
    for centre, ring in ((80, 20), (20, 80), (0, 0), (0, 60)):
        yield (np.pad(np.array([[centre]], np.uint8), 1, constant_values=ring),)
    yield (np.array([[0, 1, 0], [0, 0, 2], [0, 0, 0]], np.uint8),)
    yield from (
        (patch,) for patch in np.random.default_rng(1).integers(0, 256, (4, 3, 3), np.uint8)
    )


def _contrast(
    patch: Array,
    *,
    whole: bool = False,
    signed: bool = False,
    on_black: float = 0,
    adding: type = int,
) -> float:
    centre = float(patch[1, 1])
    ring = patch.mean() if whole else np.delete(patch, 4).sum(dtype=adding) / 8
    gap = centre - ring if signed else abs(centre - ring)
    return gap / max(centre, ring) if patch.any() else on_black


contrast = Function(
    _contrast,
    _patches,
    [
        Mistake(
            partial(_contrast, whole=True),
            "The surround is the ring of eight. Leave the centre out of it.",
        ),
        Mistake(
            partial(_contrast, signed=True),
            "A dark spot has contrast too: take the absolute value.",
        ),
        Mistake(
            partial(_contrast, adding=np.uint8),
            "The ring's sum has wrapped around in uint8. Convert the patch to float first.",
        ),
        Mistake(
            partial(_contrast, on_black=np.nan), "On a black patch this is 0/0. Return 0 there."
        ),
    ],
    forbid=[fl.statistical.local_contrast],
)

negative = Choice(
    "c",
    {
        "a": "The mean moves to 255 - m, but another feature changes too. Which side is the long tail on now?",
        "b": "Deviations from the mean change their sign, and squaring hides that.",
        "c": "The histogram is mirrored: odd powers change sign, and the heights of the bars stay.",
        "d": "Entropy uses only the heights of the bars, and those are the same.",
    },
)


def _patch_objection(is_brick: Any) -> str | None:
    """Other light too, so that a rule on the brightness alone does not pass."""
    tiles = {
        name: fl.sample(name).reshape(4, 128, 4, 128).swapaxes(1, 2).reshape(16, 128, 128)
        for name in ("brick", "gravel")
    }
    for light, gain, offset in (
        ("as they are", 1, 0),
        ("in dim light", 0.4, 0),
        ("through haze", 0.5, 120),
    ):
        right = sum(
            np.array_equal(is_brick(tile * float(gain) + offset), name == "brick")
            for name in tiles
            for tile in tiles[name]
        )
        if right < 30:
            return f"With the patches {light}, {right} of 32 are right, and 30 are needed."
    return None


brick_or_gravel = Judged(
    _patch_objection,
    lambda patch: features(patch).skewness > 0.5,
    [
        Mistake(lambda patch: True, "as they are, 16 of 32"),
        Mistake(lambda patch: features(patch).variance < 1100, "in dim light"),
    ],
)
