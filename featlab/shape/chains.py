"""Chain codes: an outline as a string of directions (lesson 03)."""

import math
from itertools import pairwise
from string import hexdigits

import numpy as np
from numpy.typing import ArrayLike

from featlab.images.directions import NEIGHBOURS
from featlab.shape.outline_points import MAX_COORDINATE, as_points
from featlab.validation import (
    Array,
    FloatArray,
    IntArray,
    as_choice,
    as_count,
    as_numbers,
    as_real,
    require_at_most,
)

MAX_DIGITS = 10_000_000

# The digit of the step (row, col) is _DIGIT[row, col]; -1 counts from the end.
_DIGIT = np.zeros((3, 3), np.int64)
_DIGIT[*NEIGHBOURS.T] = range(8)


def chain_primitives(directions: int = 8) -> IntArray:
    """The (row, col) step of each digit, counter-clockwise from east (lesson 03).

    With 16 directions the odd digits are a chess knight's moves. Steps at exactly 22.5 degrees would
    leave the grid, and then a chain could not be sure of returning to its start.

    >>> chain_primitives(16)[:4].tolist()
    [[0, 1], [-1, 2], [-1, 1], [-2, 1]]
    """
    if as_choice(as_count(directions, "directions", 0), "directions", (4, 8, 16)) == 16:
        knights = NEIGHBOURS + np.roll(NEIGHBOURS, -1, axis=0)
        return np.hstack([NEIGHBOURS, knights]).reshape(16, 2)
    return NEIGHBOURS[:: 1 if directions == 8 else 2].copy()


def chain_digits(code: ArrayLike, *, directions: int = 8) -> IntArray:
    """A code as an array. In a string, a to f stand for 10 to 15, and spaces are ignored.

    >>> chain_digits("110 5")
    array([1, 1, 0, 5])
    """
    count = len(chain_primitives(directions))
    if isinstance(code, str):
        code = [int(c, 16) if c in hexdigits else -1 for c in "".join(code.split())]
    if np.shape(code) == (0,):
        return np.zeros(0, np.int64)
    digits = as_numbers(code, "code")
    if digits.ndim != 1 or not np.isin(digits, range(count)).all():
        raise ValueError(
            f"A code in {count} directions is a row of digits from 0 to {count - 1}, such as "
            "'0123' in quotes or [0, 1, 2, 3]. Check the digits, and the directions argument."
        )
    return digits.astype(np.int64)


def chain_text(code: ArrayLike) -> str:
    """A code as a string, with a to f for 10 to 15.

    >>> chain_text([1, 1, 0, 12])
    '110c'
    """
    return "".join(hexdigits[digit] for digit in chain_digits(code, directions=16).tolist())


def _grid_steps(path: FloatArray) -> IntArray:
    """Follow a path from the node (0, 0). Once it is a whole cell away, step to the nearest node."""
    steps, node = [], 0j
    for start, end in pairwise(complex(row, col) for row, col in path.tolist()):
        here = start - node
        while max(abs((goal := end - node).real), abs(goal.imag)) >= 1:
            fraction = min(_crossing(here.real, goal.real), _crossing(here.imag, goal.imag))
            here += fraction * (goal - here)
            steps.append((round(here.real), round(here.imag)))
            node, here = node + complex(*steps[-1]), here - complex(*steps[-1])
    return np.array(steps, np.int64).reshape(-1, 2)


def _crossing(start: float, end: float) -> float:
    """The fraction of the way from start to end at which a coordinate reaches 1 or -1."""
    return (math.copysign(1, end) - start) / (end - start) if abs(end) > 1 else 1.0


def _in_four_directions(code: IntArray) -> IntArray:
    """Each diagonal becomes two straight steps, round the corner on its left: the object's side."""
    pairs = np.column_stack([(code + 1) // 2 % 4, code // 2])
    return pairs[np.column_stack([np.ones(len(code), bool), code % 2 == 1])]


def _in_sixteen_directions(code: IntArray) -> IntArray:
    """Two steps that differ by 45 degrees become one knight's move, pairing from the left."""
    turn = (np.diff(code, append=code[-1:]) + 4) % 8 - 4
    could_pair, index = np.abs(turn) == 1, np.arange(len(code))
    # In a run of steps that could each pair with the next, every other one does.
    pairs = could_pair & ((index - np.maximum.accumulate(np.where(could_pair, -1, index))) % 2 == 1)
    return ((2 * code + turn * pairs) % 16)[~np.roll(pairs, 1)]


def chain_code(points: ArrayLike, *, directions: int = 8, length: float = 1) -> IntArray:
    """The digits that lead round a closed outline and back to its first point (lesson 03).

    `points` is a traced boundary or a polygon's vertices. The steps join the nodes of a grid whose
    cells are `length` wide, with a node on the first point, so the code always closes. It is empty
    if the outline never gets a whole cell from that point. With the defaults, a traced boundary
    gives Freeman's code, which loses nothing.

    >>> chain_text(chain_code([(2, 0), (2, 2), (0, 2)]))
    '002255'
    >>> chain_text(chain_code([(20, 0), (20, 20), (10, 20)], directions=16, length=10))
    '0049'
    """
    chain_primitives(directions)
    length = as_real(length, "length", above=0, at_most=MAX_COORDINATE)
    outline = as_points(points)
    path = np.vstack([outline, outline[:1]]) - outline[0]
    steps = np.diff(path, axis=0)
    require_at_most(float(abs(steps).sum()) / length, MAX_DIGITS, "steps", "Use a greater length.")
    if not (length == 1 and steps.dtype == np.int64 and (abs(steps).max(axis=1) == 1).all()):
        # The points are not neighbours on the grid, so take nodes along the way that are.
        # Rounded, so that a point on a grid line is not a hair short of it.
        steps = _grid_steps((path / length).round(9))
    code = _DIGIT[steps[:, 0], steps[:, 1]]
    if directions == 8:
        return code
    return _in_four_directions(code) if directions == 4 else _in_sixteen_directions(code)


def decode_chain(
    code: ArrayLike, start: ArrayLike = (0, 0), *, directions: int = 8, length: float = 1
) -> Array:
    """The n + 1 points that n digits visit. The code is closed if the last equals the first.

    >>> decode_chain("025", start=(1, 0)).tolist()
    [[1, 0], [1, 1], [0, 1], [1, 0]]
    """
    as_real(length, "length", above=0, at_most=MAX_COORDINATE)
    if np.shape(start) != (2,):
        raise ValueError(f"start must be one (row, col) point, but has shape {np.shape(start)}.")
    steps = chain_primitives(directions)[chain_digits(code, directions=directions)]
    return as_points([np.asarray(start)]) + length * np.vstack([(0, 0), steps]).cumsum(axis=0)


def first_difference(code: ArrayLike, *, directions: int = 8) -> IntArray:
    """The change of direction at each step, d[i] = (c[i] - c[i-1]) mod directions (lesson 03).

    The code is circular, so d[0] is the change from the last step to the first.

    >>> chain_text(first_difference("002255"))
    '302030'
    """
    digits = chain_digits(code, directions=directions)
    return (digits - np.roll(digits, 1)) % directions


def _least_rotation(digits: list[int]) -> int:
    """Where a ring of digits must start to read as the smallest number, in linear time."""
    n, twice = len(digits), digits * 2
    best, rival, matched = 0, 1, 0
    while rival < n and matched < n:
        ours, theirs = twice[best + matched], twice[rival + matched]
        # When one start loses, so does every start within the digits that it had matched.
        if ours == theirs:
            matched += 1
        elif ours < theirs:
            rival, matched = rival + matched + 1, 0
        else:
            best = max(rival, best + matched + 1)
            rival, matched = best + 1, 0
    return best


def shape_number(code: ArrayLike, *, directions: int = 8) -> IntArray:
    """The first difference, circularly shifted to give the smallest number (lesson 03).

    It is the same wherever the code starts, and when one number is added to every digit. So a
    traced boundary's code, in 4 or 8 directions, keeps its number under a rotation by 90 degrees.
    A coarser code may not: its grid starts at the first point, and the rotation changes which
    point that is.

    >>> chain_text(shape_number("002255")), chain_text(shape_number("477224"))
    ('020303', '020303')
    """
    turns = first_difference(code, directions=directions)
    return np.roll(turns, -_least_rotation(turns.tolist()))
