"""Checks for the exercises of lesson 07, co-occurrence matrices."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

import featlab as fl
from featlab.classroom import (
    Choice,
    Dice,
    Function,
    Judged,
    Mistake,
    Paper,
    Value,
    as_mask,
    compare,
    require,
)
from featlab.validation import Array


def _written(matrix: Array) -> str:
    rows = r" \\ ".join(" & ".join(map(str, row)) for row in matrix.tolist())
    return rf"$$\begin{{matrix}} {rows} \end{{matrix}}$$"


def _count_by_hand(image: Array, angle: int) -> tuple[str, Value]:
    require(len(np.unique(image)) == 3)
    counts, other = (fl.texture.glcm(image, angle=a) for a in (angle, 180 - angle))
    side = "right" if angle == 45 else "left"
    return f"Count the GLCM of this image at {angle}° and distance 1.\n\n{_written(image)}", Value(
        counts.tolist(),
        [
            Mistake(
                counts.T.tolist(),
                "Your matrix is transposed. The row is the pixel's level, and the column its partner's.",
            ),
            Mistake(
                other.tolist(),
                f"That is {180 - angle}°. At {angle}° the partner is up and {side}.",
            ),
            Mistake(
                (counts + counts.T).tolist(), "That is symmetric. Count each pair one way only."
            ),
        ],
        "Six pixels have a partner, so the nine counts add up to 6. Give a list of three rows.",
    )


by_hand = Paper(
    "lesson07.by_hand",
    _count_by_hand,
    numbers=(np.array([[0, 0, 1, 2], [0, 1, 1, 2], [2, 2, 0, 1]]), 135),
    draw=lambda dice: (dice.integers(0, 2, 3, 4), dice.choice([45, 135])),
)


def _features_by_hand(counts: Array) -> tuple[str, Value]:
    found, total = fl.texture.glcm_features(counts), int(counts.sum())
    asm, contrast, idm, mean = found.asm, found.contrast, found.idm, found.difference_mean
    signed = float(np.sum(np.subtract(*np.indices(counts.shape)) * counts) / total)
    return f"The counts are:\n\n{_written(counts)}", Value(
        (asm, contrast, idm, mean),
        [
            Mistake(
                (asm * total**2, contrast * total, idm * total, mean * total),
                "Divide the counts by the number of pairs first.",
            ),
            Mistake(
                (found.difference_asm, contrast, idm, mean),
                "That is the ASM of H_d. Square the cells of H itself.",
            ),
            Mistake((asm, mean, idm, mean), "Contrast squares the difference."),
            *(
                Mistake((asm, contrast, idm, slip), "The difference is |q − r|, without its sign.")
                for slip in (signed, -signed)
            ),
        ],
        f"There are {total} pairs. Count how many of them differ by 0, by 1 and by 2.",
        parts=("asm", "contrast", "idm", "difference_mean"),
    )


def _draw_ten_pairs(dice: Dice) -> tuple[Array]:
    return (np.bincount(dice.integers(0, 8, 10), minlength=9).reshape(3, 3),)


four_features = Paper(
    "lesson07.four_features",
    _features_by_hand,
    numbers=(np.array([[4, 1, 0], [2, 1, 0], [2, 0, 0]]),),
    draw=_draw_ten_pairs,
)


def _steps() -> Iterator[tuple[Array, int, int, int]]:
    yield np.array([[0, 0, 0, 1]]), 0, 1, 2
    yield np.array([[0, 1], [2, 2]]), -1, 1, 3
    rng = np.random.default_rng(7)
    for down, right in (-1, 0), (-1, -1), (0, 2), (-2, 2), (1, -3):
        yield rng.integers(0, 4, (6, 7)).astype(np.uint8), down, right, 5
    # With this many levels, q * levels + r does not fit in the image's own type.
    yield np.array([[3, 19, 17, 0]], np.uint8), 0, 1, 20
    # Some of these counts are above 255.
    yield fl.quantize(fl.sample("gravel")[:48, :48], 4), 0, 1, 4


def _count(image: Array, down: int, right: int, levels: int, *, wrap: bool = False) -> Array:
    counts, (rows, cols) = np.zeros((levels, levels), int), image.shape
    for row, col in np.ndindex(rows, cols):
        if row + down < rows and col + right < cols and (wrap or min(row + down, col + right) >= 0):
            counts[image[row, col], image[row + down, col + right]] += 1
    return counts


def _count_with_wrapped_cells(image: Array, down: int, right: int, levels: int) -> Array:
    counts = _count(image, down, right, levels).ravel()
    return np.bincount(np.arange(counts.size) % 256, counts, counts.size).reshape(levels, levels)


counting = Function(
    _count,
    _steps,
    [
        Mistake(
            partial(_count, wrap=True),
            "Index −1 is not an error in Python: it means the last row or column. Test for it.",
        ),
        Mistake(
            lambda *case: _count(*case).T,
            "Your matrix is transposed: the pixel chooses the row, and its partner the column.",
        ),
        Mistake(
            lambda *case: _count(*case).clip(0, 1),
            "With arrays q and r, counts[q, r] += 1 counts a repeated pair once. Use np.add.at.",
        ),
        Mistake(
            lambda *case: _count(*case) + _count(*case).T,
            "Your matrix is symmetric. Count each pair one way only.",
        ),
        Mistake(
            lambda *case: _count(*case).astype(np.uint8),
            "A uint8 count wraps around at 256. Use a wider type, such as int.",
        ),
        Mistake(
            _count_with_wrapped_cells,
            "q * levels + r wraps around at 256 in uint8. Convert the image to int first.",
        ),
    ],
    forbid=[fl.texture.glcm, fl.texture.glcm_directions],
    largest=1_000_000,
    picture="image",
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
        Mistake(partial(_spreads, start=1), "The deviation is now right. Does H_d add up to 1?"),
        Mistake(
            partial(_spreads, other_mean=True),
            "The ASM is now right. The deviation of q must be measured from the mean of q.",
        ),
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
        "d": "The same counts are there, but in other cells. Which features depend on where a cell is?",
    },
)


def _find_streaks(image: Array) -> Array:
    along, across = (fl.texture.glcm_maps(image, angle=angle).contrast for angle in (0, 90))
    return across > 4 * along


def _streaks_objection(find_streaks: Any) -> str | None:
    """A fixed threshold on a map is right if it suits bins over the robust range, or over 0 to 255."""

    def with_full_range(image: Array) -> Array:
        black_and_white = np.repeat(np.array([[0], [255]], image.dtype), 2, axis=0)
        below = image[:-32:-1], np.tile(black_and_white, image.shape[1])
        return find_streaks(np.vstack([image, *below]))[: len(image)]

    objection, *shown = _try_on_mosaics(find_streaks)
    # Whatever goes wrong on the taller image, the first objection stands.
    with suppress(Exception):
        if objection and not (second := _try_on_mosaics(with_full_range))[0]:
            objection, *shown = second
    found, truth, image = shown
    compare(found, truth, "mask", over=image)
    return objection


def _try_on_mosaics(find_streaks: Any) -> tuple[str | None, Array, Array, Array]:
    """The objection, and the last mask tried, with its truth and its image."""
    for name, seed, view in ("the mosaic", 0, np.s_[:]), ("another, upside down", 1, np.s_[::-1]):
        image, labels = (part[view] for part in fl.phantoms.mosaic(seed=seed))
        found, objection = as_mask(find_streaks(image.copy()), image.shape), None
        if (right := np.mean(found == (labels == 2))) < 0.95:
            objection = f"On {name}, {right:.1%} of the pixels are right, and 95% are needed."
            if found[labels == 1].mean() > 0.7 and found[labels == 0].mean() < 0.3:
                objection += " Your mask includes the disc. Compare two directions."
            break
    return objection, found, labels == 2, image


streaks = Judged(
    _streaks_objection,
    _find_streaks,
    [
        Mistake(lambda image: image > 128, "95% are needed"),
        Mistake(lambda image: fl.texture.glcm_maps(image, angle=90).contrast > 12, "the disc"),
        Mistake(lambda image: fl.texture.glcm_maps(image).contrast, "boolean mask"),
    ],
)
