"""Checks for the exercises of lesson 00, images, masks and conventions."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import featlab as fl
from featlab.classroom import Choice, Dice, Function, Judged, Mistake, Paper, Value, compare
from featlab.validation import Array, BoolArray

type Pixel = tuple[int, int]


def _find_the_pixel(image: Array, pixel: Pixel, centre: Pixel, angle: int) -> tuple[str, Value]:
    (row, col), (down, right) = pixel, fl.images.NEIGHBOURS[angle // 45]
    shape, value = image.shape, image[row, col]
    neighbour = image[centre[0] + down, centre[1] + right]
    upside_down = image[centre[0] - down, centre[1] + right]
    grid = "\n".join(" ".join(f"{level:4}" for level in levels) for levels in image)
    question = (
        f"```text\n{grid}\n```\n\nGive the shape, the value of `image[{row}, {col}]`, and the value "
        f"of the neighbour that lies at {angle}° from the pixel of level {image[centre]}."
    )
    return question, Value(
        (shape, value, neighbour),
        [
            Mistake((shape[::-1], value, neighbour), "A shape gives the number of rows first."),
            Mistake(
                (shape, image[col, row], neighbour),
                "The first index is the row, and the second is the column.",
            ),
            Mistake(
                (shape, image[row - 1, col - 1], neighbour), "Rows and columns are counted from 0."
            ),
            Mistake(
                (shape, value, upside_down),
                "Angles go counter-clockwise: 90° is up, and up means a smaller row number.",
            ),
        ],
        "Count from 0, rows first, starting at the top left.",
        parts=("shape", "value", "neighbour"),
    )


def _draw_pixels(dice: Dice) -> tuple[Array, Pixel, Pixel, int]:
    rows, cols = dice.sample([3, 4, 5], 2)
    image = np.reshape(dice.sample(range(10, 256, 5), rows * cols), (rows, cols))
    row, col = dice.sample(range(1, min(rows, cols)), 2)
    centre = dice.integer(1, rows - 2), dice.integer(1, cols - 2)
    return image, (row, col), centre, dice.choice([45, 135, 225, 315])


by_hand = Paper(
    "lesson00.by_hand",
    _find_the_pixel,
    numbers=(np.arange(10, 121, 10).reshape(3, 4), (1, 2), (1, 1), 45),
    draw=_draw_pixels,
)


def _regions() -> Iterator[tuple[Array, Array]]:
    image = np.array([[10, 0, 50], [90, 70, 30]], np.uint8)
    yield image, np.array([[True, True, True], [False, False, False]])
    yield image, np.array([[0, 1, 0], [1, 0, 0]], np.uint8)
    yield image, np.array([[0, 1, 2], [255, 0, 0]], np.uint8)
    coins = fl.sample("coins")[:60, :80]
    yield coins, (coins > 150) * np.uint8(255)


masked_mean = Function(
    lambda image, mask: image[mask != 0].mean(),
    _regions,
    [
        Mistake(
            lambda image, mask: image[mask].mean(),
            "A mask of numbers is taken as a list of row numbers. Make it boolean first.",
        ),
        Mistake(
            lambda image, mask: image[mask == 1].mean(),
            "Any non-zero value is inside, 255 as well as 1.",
        ),
        *(
            Mistake(mean, "The pixels outside have become zeros, but they are still counted.")
            for mean in (
                lambda image, mask: (image * (mask != 0)).mean(),
                lambda image, mask: (image * mask).mean(),
            )
        ),
        Mistake(
            lambda image, mask: image[(mask != 0) & (image > 0)].mean(),
            "A black pixel inside the mask counts too.",
        ),
    ],
    forbid=[fl.statistical],
)


def _pairs() -> Iterator[tuple[Array, Array]]:
    yield np.array([[10, 200]], np.uint8), np.array([[20, 50]], np.uint8)
    yield np.array([[0, 255, 7]], np.uint8), np.array([[255, 0, 7]], np.uint8)
    camera = fl.sample("camera")[::4, ::4]
    yield camera, camera.T


difference = Function(
    lambda a, b: np.abs(a.astype(int) - b),
    _pairs,
    [
        Mistake(
            lambda a, b: np.abs(a.astype(np.int8) - b.astype(np.int8)),
            "int8 stops at 127. Use a wider type.",
        ),
        Mistake(lambda a, b: a.astype(int) - b, "Keep the absolute value."),
    ],
    forbid=[],
    starter=lambda a, b: np.abs(a - b),
)


def _ramps() -> Iterator[tuple[Array, int]]:
    yield np.array([[10.0, 25, 45, 70, 90]]), 4
    yield np.array([[-1.0, -0.3, 0.2, 1]]), 2
    rng = np.random.default_rng(0)
    yield from ((rng.normal(50, 20, (4, 5)), levels) for levels in (3, 8, 256, 32))


def _position(image: Array) -> Array:
    return (image - image.min()) / np.ptp(image)


quantising = Function(
    fl.quantize,
    _ramps,
    [
        Mistake(
            lambda v, n: np.floor(n * _position(v)),
            "The maximum lands in a bin of its own. Put it in the last one.",
        ),
        Mistake(
            lambda v, n: np.floor((n - 1) * _position(v)),
            "Multiplying by levels - 1 leaves the last bin to the maximum alone.",
        ),
        Mistake(
            lambda v, n: np.round((n - 1) * _position(v)),
            "Rounding makes the first and last bins half as wide as the others.",
        ),
        Mistake(
            lambda v, n: np.minimum(np.floor(n * v / v.max()), n - 1), "Subtract the minimum first."
        ),
    ],
    forbid=[fl.quantize],
)

black_ring = Choice(
    "b",
    {
        "a": "The shapes match, so NumPy has nothing to object to.",
        "b": "0 is a grey level like any other. Pass the mask itself to say what is outside.",
        "c": "That is what was meant, but a function cannot tell these zeros from black pixels.",
        "d": "True counts as 1, so no product is above 255 and nothing wraps around.",
    },
)


def _top_left_coin() -> BoolArray:
    rows, cols = np.indices(fl.sample("coins").shape)
    return np.hypot(rows - 54, cols - 44) <= 22


def _coin_objection(mask: Any) -> str | None:
    coin = _top_left_coin()
    if np.shape(mask) != coin.shape:
        return f"The mask must have the image's shape, {coin.shape}."
    inside = np.asarray(mask) != 0
    # A mask that strays from the corner is shown whole.
    view = np.s_[:100, :130] if inside[:100, :130].sum() == inside.sum() else np.s_[:, :]
    compare(inside[view], coin[view], "mask", over=fl.sample("coins")[view])
    if inside.mean() > 0.5:
        return "Most of your mask is True. It should be True on the coin only."
    missed, extra = (coin & ~inside).sum() / coin.sum(), (inside & ~coin).sum() / coin.sum()
    if missed > 0.15:
        return f"Your mask misses {missed:.0%} of the coin. Check its centre and radius, and that the row comes first."
    if extra > 0.2:
        return "Your mask includes cloth or other coins."
    return None


one_coin = Judged(
    _coin_objection,
    _top_left_coin(),
    [
        Mistake(~_top_left_coin(), "True on the coin only"),
        Mistake(np.roll(_top_left_coin(), (-10, 10), (0, 1)), "the row comes first"),
        Mistake(fl.sample("coins") > 100, "cloth or other coins"),
    ],
)
