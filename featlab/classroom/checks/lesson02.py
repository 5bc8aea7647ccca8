"""Checks for the exercises of lesson 02, shape measures."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage

import featlab as fl
from featlab.classroom import Choice, Dice, Function, Judged, Mistake, Paper, Value, agree, require
from featlab.validation import Array

_MEASURES = fl.shape.features, fl.shape.outlines, fl.shape.perimeter_estimates, fl.region_table


def _notched(height: int, width: int, depth: int, left: int, right: int) -> tuple[str, Value]:
    require(height != width)
    mask = np.ones((height, width), bool)
    mask[:depth, left:right] = False
    area, box = int(mask.sum()), 2 * (height + width)
    perimeter, elongation = box + 2 * depth, max(height, width) / min(height, width)
    circularity = 4 * np.pi * area / perimeter**2
    grid = "\n".join(" ".join(row) for row in np.where(mask, "■", "·"))
    return f"```text\n{grid}\n```", Value(
        (area, perimeter, circularity, elongation),
        [
            Mistake(
                (area, box, 4 * np.pi * area / box**2, elongation),
                "That is the perimeter of the bounding rectangle. The notch adds its two sides.",
            ),
            Mistake(
                (area, perimeter, perimeter**2 / area, elongation),
                "That is the compactness. Circularity is 4πA / p².",
            ),
            Mistake(
                (area, perimeter, circularity, 1 / elongation),
                "Elongation is the longest axis divided by the shortest.",
            ),
        ],
        "The area counts pixels, and the perimeter counts edges between inside and outside. "
        "Circularity is 4πA / p². Elongation is the bounding rectangle's long side over its short side.",
        parts=("area", "perimeter", "circularity", "elongation"),
    )


def _draw_notch(dice: Dice) -> tuple[int, ...]:
    height, width = dice.integer(3, 7), dice.integer(4, 9)
    return height, width, dice.integer(1, height - 1), *sorted(dice.sample(range(1, width), 2))


by_hand = Paper("lesson02.by_hand", _notched, numbers=(4, 6, 2, 2, 4), draw=_draw_notch)


def _masks() -> Iterator[tuple[Array]]:
    yield (np.array([[0, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 0]], bool),)
    yield (np.array([[1, 1], [1, 0]], bool),)
    yield (np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], bool),)
    yield from ((fl.phantoms.silhouette(name, 40, angle=20),) for name in ("key", "star"))
    yield (fl.sample("vertebra_mask"),)


def _edges(mask: Array, *, margin: int = 1, axes: tuple[int, ...] = (0, 1)) -> int:
    return sum(int(np.diff(np.pad(mask, margin), axis=axis).sum()) for axis in axes)


edges = Function(
    _edges,
    _masks,
    [
        Mistake(
            partial(_edges, margin=0), "You miss the edges on the image's border. Pad it first."
        ),
        Mistake(partial(_edges, axes=(1,)), "Those are the left and right edges. Add the others."),
        Mistake(partial(_edges, axes=(0,)), "Those are the top and bottom edges. Add the others."),
        Mistake(
            lambda mask: int((mask & ~ndimage.binary_erosion(mask)).sum()),
            "That counts boundary pixels. One pixel can have up to four edges with the outside.",
        ),
    ],
    forbid=_MEASURES,
)


def _boundaries() -> Iterator[tuple[Array]]:
    yield (np.array([[0, 1], [1, 0], [1, 1]]),)
    for name in "square", "fish", "heart":
        yield (fl.shape.trace_boundary(fl.phantoms.silhouette(name, 40, angle=30)),)


def _walked(boundary: Array, *, closed: bool = True, norm: int = 2) -> float:
    path = np.vstack([boundary, boundary[:1]]) if closed else boundary
    return float(np.linalg.norm(np.diff(path, axis=0), norm, axis=1).sum())


steps = Function(
    _walked,
    _boundaries,
    [
        Mistake(
            partial(_walked, closed=False),
            "Diagonal steps are right. The step from the last pixel to the first is still missing.",
        ),
        Mistake(
            partial(_walked, norm=1),
            "The path is closed now. But a diagonal step has length √2, not 2.",
        ),
    ],
    forbid=_MEASURES,
    starter=partial(_walked, closed=False, norm=1),
)


def _polygons() -> Iterator[tuple[Array, Array]]:
    yield np.array([1.0, 5, 1]), np.array([1.0, 2, 4])
    yield np.array([1.0, 1, 3, 3]), np.array([2.0, 5, 5, 2])
    for loop in fl.shape.outlines(fl.phantoms.silhouette("key", 60)):
        x, y = fl.images.to_xy(loop).T
        yield x, y


def _shoelace(x: Array, y: Array) -> float:
    return float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


shoelace = Function(
    _shoelace,
    _polygons,
    [
        Mistake(
            lambda x, y: 2 * _shoelace(x, y), "Each term is twice a triangle's area. Halve the sum."
        ),
        Mistake(
            lambda x, y: abs(_shoelace(x, y)),
            "Keep the sign: a clockwise polygon has a negative area.",
        ),
        Mistake(
            lambda x, y: -_shoelace(x, y), "The sign is reversed. np.roll(x, -1) is the next x."
        ),
        Mistake(
            lambda x, y: (x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2,
            "The side from the last vertex back to the first is missing.",
        ),
    ],
    forbid=_MEASURES,
)

zoom = Choice(
    "b",
    {
        "a": "Area grows with the square of the scale, so it does more than double.",
        "b": "The factor 4 in A cancels the factor 2² in p².",
        "c": "That would be true of A / p, which has the unit of a length. Circularity has p².",
        "d": "The perimeter is a length, so it doubles.",
    },
)

_PARTS = ("disc", "square", "rectangle", "star", "key")


def _parts_objection(name_of: Any) -> str | None:
    rng = np.random.default_rng(2)
    parts = [(name, int(rng.integers(90, 260)), int(rng.integers(360))) for name in _PARTS * 8]
    for name, size, angle in parts + [(name, size, 20) for name in _PARTS for size in (90, 260)]:
        given = name_of(fl.phantoms.silhouette(name, size, angle=angle))
        if not agree(given, name):
            return f"For silhouette({name!r}, {size}, angle={angle}) you answer {given!r}."
    return None


def _name_of(mask: Array) -> str:
    found = fl.shape.features(mask)
    if found.solidity < 0.8:
        return "key" if found.holes else "star"
    if found.elongation > 1.5:
        return "rectangle"
    return "disc" if found.circularity > 0.9 else "square"


parts = Judged(
    _parts_objection,
    _name_of,
    [
        Mistake(lambda mask: "disc", "silhouette('square'"),
        Mistake(lambda mask: _name_of(mask).replace("key", "star"), "silhouette('key'"),
    ],
)

largest_coin = Value(
    25.1,
    [Mistake(42.1, "That scales by the ratio of the areas. A diameter grows as its square root.")],
    "Keep the 24 coins as the lesson does, and compare the largest area with the smallest.",
    tolerance=0.5,
)
