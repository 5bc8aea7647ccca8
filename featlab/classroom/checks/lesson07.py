"""Checks for the exercises of lesson 07, co-occurrence matrices."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

import featlab as fl
from featlab.classroom import Choice, Function, Judged, Mistake, Value
from featlab.validation import Array

by_hand = Value(
    [[0, 1, 0], [2, 1, 0], [1, 1, 0]],
    [
        Mistake(
            [[0, 2, 1], [1, 1, 1], [0, 0, 0]],
            "Your matrix is transposed. The row is the pixel's level, and the column its partner's.",
        ),
        Mistake(
            [[1, 0, 1], [0, 1, 1], [0, 2, 0]], "That is 45°. At 135° the partner is up and left."
        ),
        Mistake(
            [[0, 3, 1], [3, 2, 1], [1, 1, 0]], "That is symmetric. Count each pair one way only."
        ),
    ],
    "Six pixels have a partner, so the nine counts add up to 6. Give a list of three rows.",
)

four_features = Value(
    (0.26, 1.1, 0.69, 0.7),
    [
        Mistake((26, 11, 6.9, 7), "Divide the counts by the number of pairs first."),
        Mistake((0.38, 1.1, 0.69, 0.7), "That is the ASM of H_d. Square the cells of H itself."),
        Mistake((0.26, 0.7, 0.69, 0.7), "Contrast squares the difference."),
        Mistake((0.26, 1.1, 0.69, 0.3), "The difference is |q − r|, without its sign."),
    ],
    "There are ten pairs: five differ by 0, three by 1 and two by 2.",
    parts=("asm", "contrast", "idm", "difference_mean"),
)


def _steps() -> Iterator[tuple[Array, int, int, int]]:
    yield np.array([[0, 0, 0, 1]]), 0, 1, 2
    yield np.array([[0, 1], [2, 2]]), -1, 1, 3
    rng = np.random.default_rng(7)
    for down, right in (-1, 0), (-1, -1), (0, 2), (-2, 2), (1, -3):
        yield rng.integers(0, 4, (6, 7)).astype(np.uint8), down, right, 5


def _count(image: Array, down: int, right: int, levels: int, *, wrap: bool = False) -> Array:
    counts, (rows, cols) = np.zeros((levels, levels), int), image.shape
    for row, col in np.ndindex(rows, cols):
        if row + down < rows and col + right < cols and (wrap or min(row + down, col + right) >= 0):
            counts[image[row, col], image[row + down, col + right]] += 1
    return counts


counting = Function(
    _count,
    _steps,
    [
        Mistake(
            partial(_count, wrap=True),
            "Index −1 is no error in Python: it wraps round to the far side. Test for it.",
        ),
        Mistake(
            lambda *case: _count(*case).T,
            "Your matrix is transposed: the pixel chooses the row, and its partner the column.",
        ),
        Mistake(
            lambda *case: _count(*case).clip(0, 1),
            "With arrays q and r, counts[q, r] += 1 counts a repeated pair once. Use np.add.at.",
        ),
    ],
    forbid=[fl.texture.glcm, fl.texture.glcm_directions],
)


def _matrices() -> Iterator[tuple[Array]]:
    yield (np.array([[2, 2, 0], [0, 1, 0], [2, 1, 1]]),)
    rng = np.random.default_rng(7)
    yield from ((rng.integers(0, 6, (size, size)) ** 2,) for size in (2, 4, 6, 16))


def _entropy(counts: Array, base: float = 10) -> float:
    return fl.texture.glcm_features(counts, base=base).entropy


entropy = Function(
    _entropy,
    _matrices,
    [
        Mistake(partial(_entropy, base=np.e), "That is the natural logarithm. Use np.log10."),
        Mistake(partial(_entropy, base=2), "That is in bits. For a GLCM the slides use base 10."),
        Mistake(lambda counts: -_entropy(counts), "The minus sign is missing."),
        Mistake(
            lambda counts: _entropy(counts) if counts.all() else np.nan,
            "An empty cell gives 0 × log 0, which is NaN. Leave such cells out.",
        ),
        Mistake(
            lambda counts: -np.sum(counts * np.log10(counts.clip(1))),
            "Divide the counts by their sum first.",
        ),
    ],
    forbid=[fl.texture.glcm_features, fl.texture.glcm_maps],
)


def _spreads(counts: Array, *, other_mean: bool = False, start: int = 0) -> tuple[float, float]:
    pixels, partners = fl.texture.marginals(counts)
    levels = np.arange(len(counts))
    mean = levels @ (partners if other_mean else pixels)
    differences = fl.texture.difference_histogram(counts)[start:]
    return float(np.sqrt((levels - mean) ** 2 @ pixels)), float(differences @ differences)


misprints = Function(
    _spreads,
    _matrices,
    [
        Mistake(partial(_spreads, start=1), "One is mended. Now: does H_d add up to 1?"),
        Mistake(partial(_spreads, other_mean=True), "One is mended. Now: whose mean is that?"),
    ],
    forbid=[fl.texture.glcm_features, fl.texture.glcm_maps],
    starter=partial(_spreads, other_mean=True, start=1),
)

shuffled_levels = Choice(
    "b",
    {
        "a": "Both depend on q − r, and levels that were neighbours may now be far apart.",
        "b": "They use only the values in the cells, wherever those cells are.",
        "c": "Both use the levels themselves, and the levels have changed.",
        "d": "The same counts are there, but in other cells. Which features care where a cell is?",
    },
)


def _find_streaks(image: Array) -> Array:
    along, across = (fl.texture.glcm_maps(image, angle=angle).contrast for angle in (0, 90))
    return across > 4 * along


def _streaks_objection(find_streaks: Any) -> str | None:
    """A fixed cut on a map is right if it suits bins over the robust range, or over 0 to 255."""

    def with_full_range(image: Array) -> Array:
        black_and_white = np.repeat(np.array([[0], [255]], image.dtype), 2, axis=0)
        below = image[:-32:-1], np.tile(black_and_white, image.shape[1])
        return find_streaks(np.vstack([image, *below]))[: len(image)]

    objection = _objection_on_mosaics(find_streaks)
    # Whatever goes wrong on the taller image, the first objection stands.
    with suppress(Exception):
        return objection and _objection_on_mosaics(with_full_range) and objection
    return objection


def _objection_on_mosaics(find_streaks: Any) -> str | None:
    for name, seed, view in ("the mosaic", 0, np.s_[:]), ("another, upside down", 1, np.s_[::-1]):
        image, labels = (part[view] for part in fl.phantoms.mosaic(seed=seed))
        found = find_streaks(image)
        if np.shape(found) != image.shape or np.asarray(found).dtype != bool:
            return "Return a boolean mask of the image's shape, True on the streaks."
        if found[labels == 1].mean() > 0.7 and found[labels == 0].mean() < 0.3:
            return f"On {name}, your mask takes in the disc. Compare two directions."
        if (right := np.mean(found == (labels == 2))) < 0.95:
            return f"On {name}, {right:.1%} of the pixels are right, and 95% are needed."
    return None


streaks = Judged(
    _streaks_objection,
    _find_streaks,
    [
        Mistake(lambda image: image > 128, "95% are needed"),
        Mistake(lambda image: fl.texture.glcm_maps(image, angle=90).contrast > 12, "the disc"),
        Mistake(lambda image: fl.texture.glcm_maps(image).contrast, "boolean mask"),
    ],
)
