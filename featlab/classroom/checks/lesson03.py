"""Checks for the exercises of lesson 03, polygons and chain codes."""

import itertools
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from skimage.draw import polygon2mask

import featlab as fl
from featlab.classroom import (
    Choice,
    Dice,
    Function,
    Judged,
    Mistake,
    Paper,
    agree,
    as_digits,
    compare,
    require,
)
from featlab.classroom.meaning import WrongForm
from featlab.validation import Array


def _as_code(answer: Any) -> str:
    # Books often write a code as 6-6-0, or with arrows.
    code = as_digits(
        re.sub(r"(?<=\d) ?(->|[-→]) ?(?=\d)", "", answer) if isinstance(answer, str) else answer
    )
    if set(code) & set("89"):
        raise WrongForm("A code in eight directions has only the digits 0 to 7.")
    return code


def _trace_by_hand(rows: list[tuple[int, int]]) -> tuple[str, Judged]:
    """Each row of the shape runs from one column to just before another."""
    mask = np.array(
        [
            [start <= col < stop for col in range(max(stop for _, stop in rows))]
            for start, stop in rows
        ]
    )
    boundary, text = fl.shape.trace_boundary(mask), fl.shape.chain_text
    code = fl.shape.chain_code(boundary)
    require(len(np.unique(boundary, axis=0)) == len(boundary) and (code % 2).any())
    in_two_steps = [
        text([d % 8 for c in code for d in ((c + side, c - side) if c % 2 else (c,))])
        for side in (-1, 1)
    ]
    mistakes = [
        Mistake(
            text((code[::-1] + 4) % 8),
            "That goes clockwise. Keep the shape on your left: go down first.",
        ),
        Mistake(text(-code % 8), "Up and down are swapped: 2 is up on the screen, and 6 is down."),
        Mistake(text(code[:-1]), "One more step is needed, back to the starting pixel."),
        *(
            Mistake(wrong, "A diagonal is one step: use the odd digits too.")
            for wrong in in_two_steps
        ),
    ]

    def objection(answer: Any) -> str | None:
        given, right = _as_code(answer), text(code)
        compare(fl.shape.decode_chain(given), fl.shape.decode_chain(code), "outline")
        if given == right:
            return None
        if len(given) == len(right) and given in 2 * right:
            return (
                "That is the right outline, but it must start at the leftmost pixel of the top row."
            )
        first = next(n for n in itertools.count(1) if given[:n] != right[:n])
        advice = f"You gave {len(given)} digits, and the first error is at step {first}."
        return next((mistake.message for mistake in mistakes if mistake.answer == given), advice)

    grid = "\n".join(" ".join(row) for row in np.where(mask, "■", "·"))
    return f"```text\n{grid}\n```", Judged(objection, text(code), mistakes)


def _draw_rows(dice: Dice) -> tuple[list[tuple[int, int]]]:
    rows = [(dice.integer(0, 1), dice.integer(2, 4)) for _ in range(4)]
    require(any(start == 0 for start, _ in rows))
    return (rows,)


by_hand = Paper(
    "lesson03.by_hand", _trace_by_hand, numbers=([(0, 1), (0, 2), (0, 3), (0, 3)],), draw=_draw_rows
)


def _end_of(code: str) -> str:
    down, across = fl.shape.decode_chain(code)[-1]
    return f"ends at x = {across}, y = {-down}"


def _close(code: str) -> tuple[str, Judged]:
    down, across = -fl.shape.decode_chain(code)[-1]
    fewest = max(abs(down), abs(across))
    require(2 <= fewest <= 6)
    # Straight steps first, and then diagonal ones.
    left = np.arange(fewest, 0, -1)[:, None]
    steps = np.sign([down, across]) * (left <= np.abs([down, across]))
    ending = np.array([fl.images.NEIGHBOURS.tolist().index(step) for step in steps.tolist()])
    right, backwards, upside_down = map(
        fl.shape.chain_text, (ending, (ending + 4) % 8, -ending % 8)
    )

    def objection(answer: Any) -> str | None:
        given = _as_code(answer)
        path = fl.shape.decode_chain(code + given)
        if path[-1].any():
            compare(path, np.vstack([fl.shape.decode_chain(code), (0, 0)]), "outline")
            if given.startswith(code):
                return "Give only the digits that you add, without the code itself."
            return f"The path now {_end_of(code + given)}, with y up. It started at x = 0, y = 0."
        compare(
            path, path if len(given) == fewest else fl.shape.decode_chain(code + right), "outline"
        )
        return "That closes it, but fewer digits are enough." if len(given) > fewest else None

    mistakes = [
        Mistake(right + "04", "fewer digits are enough"),
        *(Mistake(wrong, _end_of(code + wrong)) for wrong in (backwards, upside_down)),
    ]
    return f"The code is `{code}`.", Judged(objection, right, mistakes)


def _draw_code(dice: Dice) -> tuple[str]:
    """Four straight sides, each to the right of the one before."""
    directions = (dice.integer(0, 7) - dice.integers(1, 2, 4).cumsum()) % 8
    return (fl.shape.chain_text(directions.repeat(dice.integers(1, 5, 4))),)


close_it = Paper("lesson03.close_it", _close, numbers=("110000554455533",), draw=_draw_code)


def _codes() -> Iterator[tuple[list[int]]]:
    yield ([0, 0, 2, 2, 5, 5],)
    yield ([6, 0, 3],)
    yield ([4, 6, 0, 3],)
    rng = np.random.default_rng(3)
    yield from ((rng.integers(0, 8, size).tolist(),) for size in (7, 12, 30))
    yield ([0, 0, 0, 2, 2, 2, 4, 4, 5, 6, 6],)
    vertebra = fl.shape.trace_boundary(fl.sample("vertebra_mask"))
    yield (fl.shape.chain_code(vertebra, length=3).tolist(),)


decode = Function(
    lambda code: fl.shape.decode_chain(code),
    _codes,
    [
        Mistake(
            lambda code: fl.shape.decode_chain(code) * (-1, 1),
            "Rows count downwards, so digit 2, which is up, subtracts 1 from the row.",
        ),
        Mistake(lambda code: fl.shape.decode_chain(code)[1:], "Put the start, (0, 0), first."),
        Mistake(
            lambda code: fl.images.to_xy(fl.shape.decode_chain(code)),
            "Those are (x, y) points. Give (row, col).",
        ),
    ],
    forbid=[fl.shape.decode_chain],
    picture="outline",
)


def _sides() -> Iterator[tuple[Array, ...]]:
    for corners in ([(1, 7), (0, 0), (0, 4)], [(3, 2), (0, 0), (0, 4)], [(4, -3), (0, 0), (0, 4)]):
        yield tuple(np.array(corners, float))
    yield from map(tuple, np.random.default_rng(3).integers(-20, 20, (12, 3, 2)).astype(float))


def _deviation(p: Array, a: Array, b: Array, low: float = 0, high: float = 1) -> float:
    fraction = np.clip((p - a) @ (b - a) / ((b - a) @ (b - a)), low, high)
    return float(np.linalg.norm(p - a - fraction * (b - a)))


deviation = Function(
    _deviation,
    _sides,
    [
        Mistake(
            partial(_deviation, low=-np.inf),
            "The end at b is right now. A point can also lie beyond a.",
        ),
        Mistake(
            partial(_deviation, high=np.inf),
            "The end at a is right now. A point can also lie beyond b.",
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
            "That is the first difference. Now find the start that gives the smallest number.",
        ),
        Mistake(
            lambda code: _smallest(np.diff(code) % 8),
            "One difference is missing: the first digit minus the last.",
        ),
        Mistake(
            lambda code: _smallest(code - np.roll(code, 1)),
            "Take each difference modulo 8, so that none is negative.",
        ),
        Mistake(
            lambda code: _smallest(-fl.shape.first_difference(code) % 8),
            "The sign is reversed. Subtract the earlier digit from the later one.",
        ),
        Mistake(
            lambda code: np.roll(d := fl.shape.first_difference(code), -d.argmin()),
            "The smallest digit can occur more than once. Compare the whole list from every start.",
        ),
        Mistake(
            lambda code: np.sort(fl.shape.first_difference(code)),
            "Sorting loses the order of the differences. Only the starting place may change.",
        ),
    ],
    forbid=[fl.shape.shape_number, fl.shape.first_difference],
)

tilted_square = Choice(
    "a",
    {
        "a": "A side at 30° is a mixture of 0s and 1s, so its direction changes at many pixels.",
        "b": "The shape number tries every starting point, so the start cannot matter.",
        "c": "One number is added to every digit only for a rotation by a multiple of 90°.",
        "d": "Tracing goes counter-clockwise at every angle.",
    },
)


def _corners_objection(count_corners: Any) -> str | None:
    for size, angle in ((128, 10), (48, 52), (1400, 25)):
        for name, corners in (("star", 10), ("triangle", 3), ("square", 4)):
            counted = count_corners(fl.phantoms.silhouette(name, size, angle=angle, wobble=0.02))
            if not agree(counted, corners):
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
    if any(setting is ... for setting in settings):
        return "Give a number for all three settings."
    (limit, directions, length), horse = settings, fl.sample("horse")
    directions = next((count for count in (4, 8, 16) if agree(directions, count)), 0)
    if not directions:
        return "The number of directions must be 4, 8 or 16."
    polygon = fl.shape.approximate_polygon(fl.shape.trace_boundary(horse), limit)
    code = fl.shape.chain_code(polygon, directions=directions, length=length)
    chain = fl.shape.decode_chain(code, polygon[0], directions=directions, length=length)
    copy = polygon2mask(horse.shape, chain)
    compare(copy, horse, "mask")
    if (bits := len(code) * round(np.log2(directions))) > 640:
        return f"That takes {bits} bits, which is more than 640."
    overlap = (copy & horse).sum() / (copy | horse).sum()
    # Rounded down, so that an overlap just short of 0.9 is not shown as 0.900.
    shown = np.floor(1000 * overlap) / 1000
    return f"That takes {bits} bits, but the overlap is only {shown}." if overlap < 0.9 else None


small_horse = Judged(
    _budget_objection,
    (1, 8, 10),
    [Mistake((1, 8, 3), "more than 640"), Mistake((20, 8, 10), "the overlap is only")],
)
