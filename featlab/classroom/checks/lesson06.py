"""Checks for the exercises of lesson 06, the Hough transform and morphology."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage

import featlab as fl
from featlab.classroom import Choice, Function, Judged, Mistake, Paper, Value, agree
from featlab.validation import Array


def _one_pixel(row: int, col: int) -> tuple[str, Value]:
    def rho(x: int, y: int) -> tuple[float, ...]:
        angles = np.radians([0, 45, 90, 135])
        return tuple(x * np.cos(angles) + y * np.sin(angles))

    question = (
        rf"An edge pixel is at row {row}, column {col}. Find its $\rho$ at 0°, 45°, 90° and 135°."
    )
    return question, Value(
        rho(col, -row),
        [
            Mistake(rho(col, row), "y points up, so y = -row."),
            Mistake(rho(row, -col), "x is the column, and y is minus the row."),
            Mistake(tuple(np.round(rho(col, -row))), "Do not round rho to a whole number."),
        ],
        "Use rho = x cos(theta) + y sin(theta), with x = column and y = -row.",
        tolerance=0.01,
        parts=("rho_0", "rho_45", "rho_90", "rho_135"),
    )


by_hand = Paper(
    "lesson06.by_hand", _one_pixel, numbers=(3, 4), draw=lambda dice: dice.sample(range(1, 13), 2)
)


def _cells() -> Iterator[tuple[Array, int, int]]:
    yield np.eye(3, dtype=bool), 45, 0
    yield np.ones((2, 3), bool), 90, -1
    rng = np.random.default_rng(6)
    for theta, rho in ((0, 7), (20, 9), (70, -5), (110, -14), (163, -20)):
        yield rng.random((30, 40)) < 0.5, theta, rho
    yield np.ones((2, 300), bool), 90, 0


def _cell(edges: Array, angle: float, rho: int, *, up: int = -1, rounding: Any = np.round) -> int:
    rows, cols = np.nonzero(edges)
    distance = cols * np.cos(np.radians(angle)) + up * rows * np.sin(np.radians(angle))
    return int(np.count_nonzero(rounding(distance) == rho))


one_cell = Function(
    _cell,
    _cells,
    [
        Mistake(partial(_cell, up=1), "Rows count downwards and y points up: y = -row."),
        Mistake(partial(_cell, rounding=np.trunc), "int() cuts towards zero. Round instead."),
        Mistake(partial(_cell, rounding=np.floor), "Round to the nearest whole number, not down."),
        Mistake(partial(_cell, rounding=np.asarray), "Round each rho before you compare it."),
        Mistake(
            lambda edges, theta, rho: _cell(edges, np.degrees(theta), rho),
            "theta is in degrees, but np.cos and np.sin take radians.",
        ),
        Mistake(
            lambda edges, theta, rho: _cell(edges.T, theta, rho),
            "np.nonzero gives the rows first, and x is the column.",
        ),
    ],
    forbid=[fl.shape.line_votes, fl.shape.hough_lines],
)

wrong_radius = Choice(
    "d",
    {
        "a": "A ring passes through the centre only if its radius is right. These all pass beyond it.",
        "b": "The rings do reach that far, but there the votes are spread along a very long circle.",
        "c": "Only two rings cross at each point of the circle. Where do many run side by side?",
        "d": "Each ring passes 24 − 20 = 4 pixels beyond the centre, and many overlap there.",
    },
)


def _masks() -> Iterator[tuple[Array]]:
    yield (np.pad(np.ones((3, 4), bool), 1),)
    yield (np.ones((3, 3), bool),)
    rng = np.random.default_rng(6)
    yield from ((rng.random(shape) < 0.9,) for shape in ((5, 6), (12, 9), (30, 31)))
    yield (fl.sample("horse")[::4, ::4],)


_SQUARE = np.ones((3, 3), bool)

erode = Function(
    lambda mask: fl.shape.erosion(mask, _SQUARE),
    _masks,
    [
        Mistake(fl.shape.erosion, "That is erosion by a cross. The square has corners too."),
        Mistake(
            lambda mask: fl.shape.dilation(mask, _SQUARE),
            "That is dilation: you ask whether any neighbour is inside. All must be.",
        ),
        Mistake(
            lambda mask: ndimage.minimum_filter(mask, 3, mode="wrap"),
            "The opposite borders are treated as neighbours, as np.roll does. Pad with False first.",
        ),
        Mistake(
            lambda mask: ndimage.minimum_filter(mask, 3),
            "Beyond the border is background, so no pixel on the border survives.",
        ),
    ],
    forbid=[
        fl.shape.erosion,
        fl.shape.dilation,
        ndimage.binary_erosion,
        ndimage.binary_dilation,
        ndimage.grey_erosion,
        ndimage.minimum_filter,
    ],
)


def _masks_and_radii() -> Iterator[tuple[Array, int]]:
    holed = np.pad(np.ones((5, 5), bool), 1)
    holed[1, 3] = False
    # With these margins, dilating and then eroding is the same as a closing.
    yield np.pad(holed, 1), 1
    yield from ((np.pad(fl.sample("horse")[::4, ::4], 9), radius) for radius in (2, 5, 9))


def _lost(mask: Array, radius: int, *, keep: Any, whole: Any = np.count_nonzero) -> float:
    return float(1 - np.count_nonzero(keep(mask, radius)) / whole(mask))


thin_share = Function(
    partial(_lost, keep=fl.shape.opening),
    _masks_and_radii,
    [
        Mistake(
            partial(_lost, keep=fl.shape.closing),
            "The division is right. But your result can be negative: which step should come first?",
        ),
        Mistake(
            partial(_lost, keep=fl.shape.opening, whole=np.size),
            "The opening is right. But a fraction of what? The background should not be counted.",
        ),
        Mistake(
            partial(_lost, keep=fl.shape.erosion),
            "Erosion alone also shrinks the thick parts. Dilate afterwards to restore them.",
        ),
    ],
    forbid=[],
    starter=lambda mask, radius: (
        1 - fl.shape.erosion(fl.shape.dilation(mask, radius), radius).sum() / mask.size
    ),
)


def _gear(teeth: int, radius: int, phase: float) -> Array:
    """A phantom gear whose teeth are about 8 pixels wide and 14 long, with pinholes in it."""
    z = np.add.outer(1j * np.arange(-100, 100), np.arange(-100, 100))
    tooth = abs((np.angle(z) * teeth / (2 * np.pi) + phase) % 1 - 0.5) * 2 * np.pi / teeth
    gear = (abs(z) <= radius) | ((abs(z) <= radius + 14) & (tooth * abs(z) <= 4))
    gear[70:131:15, 70:131:15] = False
    return gear


def _count_teeth(mask: Array, *, mend: int = 2, tidy: int = 2) -> int:
    solid = fl.shape.closing(mask, mend)
    teeth = fl.shape.opening(solid & ~fl.shape.opening(solid, 15), tidy)
    return int(ndimage.label(teeth)[1])


def _gear_objection(count_teeth: Any) -> str | None:
    for teeth, radius, phase in ((12, 60, 0.0), (7, 50, 0.3), (19, 80, 0.6), (16, 70, 0.1)):
        found = count_teeth(_gear(teeth, radius, phase))
        if agree(found, teeth):
            continue
        if np.ndim(found) or not agree(found, round(float(found))):
            return "Return the number of teeth, as one whole number."
        cause = (
            "Are thin strips along the rim, or the pinholes, counted too?"
            if float(found) > teeth
            else "Are some teeth lost, or joined to each other?"
        )
        return f"A gear of radius {radius} with {teeth} teeth gives {found}. {cause}"
    return None


gear = _gear(12, 60, 0.0)
teeth = Judged(
    _gear_objection,
    _count_teeth,
    [
        Mistake(partial(_count_teeth, tidy=0), "strips along the rim"),
        Mistake(partial(_count_teeth, tidy=6), "some teeth lost"),
    ],
)
