"""Checks for the exercises of lesson 03, polygons and chain codes."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from skimage.draw import polygon2mask

import featlab as fl
from featlab.classroom import Choice, Function, Judged, Mistake, Value
from featlab.validation import Array

_SLIDES = "110000554455533"

by_hand = Value(
    "66600233",
    [
        Mistake("77644222", "That goes clockwise. Keep the shape on your left: go down first."),
        Mistake("22200655", "Up and down are swapped: 2 is up on the screen, and 6 is down."),
        Mistake("6660023", "One more step is needed, back to the starting pixel."),
        Mistake("6660024242", "A diagonal is one step: use the odd digits too."),
        Mistake(
            66600233, "Right, but put it in quotes: as a number, a code would lose a leading 0."
        ),
        Mistake([6, 6, 6, 0, 0, 2, 3, 3], "Right, but write it as one string, in quotes."),
    ],
    "There are eight boundary pixels, so give eight digits, in quotes.",
)


def _ending_objection(ending: Any) -> str | None:
    if not isinstance(ending, str):
        return "Give the extra digits in quotes."
    down, across = fl.shape.decode_chain(_SLIDES + ending)[-1]
    if down or across:
        return f"The path now ends at x = {across}, y = {-down}, and it started at x = 0, y = 0."
    return "That closes it, but fewer digits will do." if len(ending.replace(" ", "")) > 3 else None


close_it = Judged(
    _ending_objection,
    "001",
    [
        Mistake("0002", "fewer digits will do"),
        Mistake("445", "ends at x = -6, y = -2"),
        Mistake("007", "ends at x = 0, y = -2"),
    ],
)


def _codes() -> Iterator[tuple[list[int]]]:
    yield ([0, 0, 2, 2, 5, 5],)
    yield ([6, 0, 3],)
    rng = np.random.default_rng(3)
    yield from ((rng.integers(0, 8, size).tolist(),) for size in (7, 12, 30))
    yield ([0, 0, 0, 2, 2, 2, 4, 4, 5, 6, 6],)


decode = Function(
    lambda code: fl.shape.decode_chain(code),
    _codes,
    [
        Mistake(
            lambda code: fl.shape.decode_chain(code) * (-1, 1),
            "Rows count downwards, so digit 2, which is up, takes 1 from the row.",
        ),
        Mistake(lambda code: fl.shape.decode_chain(code)[1:], "Put the start, (0, 0), first."),
        Mistake(
            lambda code: fl.images.to_xy(fl.shape.decode_chain(code)),
            "Those are (x, y) points. Give (row, col).",
        ),
    ],
    forbid=[fl.shape.decode_chain],
)


def _sides() -> Iterator[tuple[Array, ...]]:
    for corners in ([(1, 7), (0, 0), (0, 4)], [(3, 2), (0, 0), (0, 4)], [(4, -3), (0, 0), (0, 4)]):
        yield tuple(np.array(corners, float))
    yield from map(tuple, np.random.default_rng(3).integers(-20, 20, (12, 3, 2)).astype(float))


def _deviation(p: Array, a: Array, b: Array, low: float = 0, high: float = 1) -> float:
    share = np.clip((p - a) @ (b - a) / ((b - a) @ (b - a)), low, high)
    return float(np.linalg.norm(p - a - share * (b - a)))


deviation = Function(
    _deviation,
    _sides,
    [
        Mistake(
            partial(_deviation, low=-np.inf), "One end is mended. A point can also lie behind a."
        ),
        Mistake(
            partial(_deviation, high=np.inf), "One end is mended. A point can also lie beyond b."
        ),
    ],
    forbid=[fl.shape.approximate_polygon],
    starter=partial(_deviation, low=-np.inf, high=np.inf),
)


def _smallest(turns: Array) -> list[int]:
    return min(np.roll(turns, -start).tolist() for start in range(len(turns)))


shape_number = Function(
    lambda code: fl.shape.shape_number(code),
    _codes,
    [
        Mistake(
            lambda code: fl.shape.first_difference(code),
            "That is the first difference. Now start it where it reads smallest.",
        ),
        Mistake(
            lambda code: _smallest(np.diff(code) % 8),
            "One turn is missing: the one from the last digit round to the first.",
        ),
        Mistake(
            lambda code: _smallest(code - np.roll(code, 1)),
            "Take each difference modulo 8, so that none is negative.",
        ),
        Mistake(
            lambda code: _smallest(-fl.shape.first_difference(code) % 8),
            "You count right turns. Subtract the earlier digit from the later one.",
        ),
        Mistake(
            lambda code: fl.shape.chain_text(fl.shape.shape_number(code)),
            "The digits are right. Return them as a list of numbers, not as a string.",
        ),
        Mistake(
            lambda code: np.sort(fl.shape.first_difference(code)),
            "Sorting loses the order of the turns. Only the starting place may change.",
        ),
    ],
    forbid=[fl.shape.shape_number, fl.shape.first_difference],
)

tilted_square = Choice(
    "a",
    {
        "a": "A side at 30° is a mixture of 0s and 1s, full of turns that the upright side lacks.",
        "b": "The shape number tries every starting point, so the start cannot matter.",
        "c": "One number is added to every digit only when the turn is a multiple of the primitives' angle.",
        "d": "Tracing goes counter-clockwise however the shape lies.",
    },
)


def _corners_objection(count_corners: Any) -> str | None:
    for size, angle in ((128, 10), (48, 52), (1400, 25)):
        for name, corners in (("star", 10), ("triangle", 3), ("square", 4)):
            counted = count_corners(fl.phantoms.silhouette(name, size, angle=angle, wobble=0.02))
            if counted != corners:
                return f"On a {name} in a {size}×{size} image you count {counted}, not {corners}."
    return None


def _count_corners(mask: Array, limit: float = 0) -> int:
    boundary = fl.shape.trace_boundary(mask)
    return len(fl.shape.approximate_polygon(boundary, limit or 0.12 * np.sqrt(mask.sum())))


corners = Judged(
    _corners_objection,
    _count_corners,
    [
        Mistake(partial(_count_corners, limit=3), "1400×1400"),
        Mistake(partial(_count_corners, limit=12), "48×48"),
    ],
)


def _budget_objection(settings: Any) -> str | None:
    (limit, directions, length), horse = settings, fl.sample("horse")
    polygon = fl.shape.approximate_polygon(fl.shape.trace_boundary(horse), limit)
    code = fl.shape.chain_code(polygon, directions=directions, length=length)
    chain = fl.shape.decode_chain(code, polygon[0], directions=directions, length=length)
    if (bits := len(code) * round(np.log2(directions))) > 640:
        return f"That takes {bits} bits, which is over the budget."
    copy = polygon2mask(horse.shape, chain)
    overlap = (copy & horse).sum() / (copy | horse).sum()
    return (
        f"That takes {bits} bits, but the overlap is only {overlap:.3f}." if overlap < 0.9 else None
    )


small_horse = Judged(
    _budget_objection,
    (1, 8, 10),
    [Mistake((1, 8, 3), "over the budget"), Mistake((20, 8, 10), "the overlap is only")],
)
