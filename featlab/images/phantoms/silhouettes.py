"""Shapes drawn from exact outlines, in any pose, for the lessons on shape."""

from functools import cache
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from featlab.images.directions import to_rowcol
from featlab.validation import BoolArray, FloatArray, as_count, as_mask

# How far a shape reaches from its centroid, as a share of the frame. This leaves room to pose it.
_REACH = 0.36
_LARGEST = 8192
_HUGE = 1e9


def _arc(x: float, y: float, radius: float, start: float = 0, stop: float = 360) -> FloatArray:
    angles = np.radians(np.arange(start, stop))
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def _mirrored(x: FloatArray, y: FloatArray) -> FloatArray:
    """An upper edge, and its reflection back along the x axis."""
    return np.column_stack([np.r_[x, x[::-1]], np.r_[y, -y[::-1]]])


def _corners(*numbers: float) -> FloatArray:
    return np.reshape(numbers, (-1, 2)).astype(float)


def _leaf() -> FloatArray:
    t = np.linspace(0, 1, 120)
    blade = 0.025 * (1 - t) + 0.42 * np.sin(np.pi * t**0.75) ** 1.2
    x, y = _mirrored(np.r_[np.linspace(-0.4, 0, 10), 1.7 * t], np.r_[[0.025] * 10, blade]).T
    return np.column_stack([x, y + 0.16 * (x - 0.7) ** 2])


def _fish() -> FloatArray:
    back = _arc(0, 0, 1, 0, 160) * (1, 0.46)
    tail = _corners(-1.5, 0.5, -1.32, 0, -1.5, -0.5)
    return np.vstack([back[:72], [(-0.3, 0.78)], back[115:], tail, back[::-1] * (1, -1)])


def _heart() -> FloatArray:
    t = np.radians(np.arange(360))
    y = 13 * np.cos(t) - 5 * np.cos(2 * t) - 2 * np.cos(3 * t) - np.cos(4 * t)
    return np.column_stack([16 * np.sin(t) ** 3, y])


_TEETH = _corners(9, -1, 9, -3.5, 11, -3.5, 11, -1, 13, -1, 13, -4.5, 15, -4.5, 15, 1)
# Each shape is a list of closed outlines in (x, y): the outer one, then any holes.
_OUTLINES = {
    "disc": [_arc(0, 0, 1)],
    "square": [_corners(-1, -1, 1, -1, 1, 1, -1, 1)],
    "rectangle": [_corners(-2, -1, 2, -1, 2, 1, -2, 1)],
    "ellipse": [_arc(0, 0, 1) * (2, 1)],
    "triangle": [_arc(0, 0, 1, 90, 450)[::120]],
    "star": [_arc(0, 0, 1, 90, 450)[::36] * np.tile([1, 0.42], 5)[:, None]],
    "cross": [
        _corners(3, -1, 3, 1, 1, 1, 1, 3, -1, 3, -1, 1, -3, 1, -3, -1, -1, -1, -1, -3, 1, -3, 1, -1)
    ],
    "letter F": [_corners(0, 0, 2, 0, 2, 4, 5, 4, 5, 6, 2, 6, 2, 8, 6.5, 8, 6.5, 10, 0, 10)],
    "heart": [_heart()],
    "leaf": [_leaf()],
    "fish": [_fish()],
    "key": [np.vstack([_arc(0, 0, 4.4, 13, 348), _TEETH]), _arc(-0.7, 0, 1.9)],
}
SILHOUETTES = tuple(_OUTLINES)


@cache
def _unit_outlines(name: str) -> list[FloatArray]:
    """In (row, col), centred on the outer outline's centroid, and reaching 1 from it."""
    outer = _OUTLINES[name][0]
    after = np.roll(outer, -1, axis=0)
    triangles = outer[:, 0] * after[:, 1] - outer[:, 1] * after[:, 0]
    centre = np.average((outer + after) / 3, axis=0, weights=triangles)
    reach = np.hypot(*(outer - centre).T).max()
    return [to_rowcol(outline - centre) / reach for outline in _OUTLINES[name]]


def _bent(outline: FloatArray, wobble: float, seed: int) -> FloatArray:
    """Moved by a few long waves across the plane, so that holes move with the shape."""
    rng = np.random.default_rng(seed)
    waves, phases, pushes = rng.normal(0, 2, (2, 6)), rng.uniform(0, 7, 6), rng.normal(size=(6, 2))
    # A straight side needs points along it, or it cannot bend.
    pieces = 1 + 600 // len(outline)
    points = np.linspace(outline, np.roll(outline, -1, axis=0), pieces, endpoint=False, axis=1)
    points = points.reshape(-1, 2)
    return points + wobble * np.sin(points @ waves + phases) @ pushes / np.sqrt(6)


def _turn(angle: float, scale: float, shift: ArrayLike, mirror: bool) -> FloatArray:
    """The matrix that mirrors, scales and turns a (row, col) column vector."""
    numbers = (angle, scale, *np.ravel(shift))
    sound = all(isinstance(number, Real) and abs(float(number)) <= _HUGE for number in numbers)
    if not sound or np.shape(shift) != (2,) or float(scale) * _HUGE < 1:
        raise ValueError(
            "Give a finite angle, a scale above 0, and a shift of two numbers: (rows, columns). "
            f"None may pass {_HUGE:,.0f}, and nor may 1 / scale."
        )
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return scale * np.array([[cos, -sin], [sin, cos]]) * (1, -1 if mirror else 1)


def _filled(outline: FloatArray, size: int) -> BoolArray:
    """The pixels whose centre has an odd number of the outline's sides to its left."""
    (row0, col0), (row1, col1) = outline.T, np.roll(outline, -1, axis=0).T
    rows = np.arange(size)[:, None]
    row, side = np.nonzero((row0 <= rows) != (row1 <= rows))
    col = col0[side] + (row - row0[side]) * (col1 - col0)[side] / (row1 - row0)[side]
    crossings = np.zeros((size, size + 1), bool)
    np.logical_xor.at(crossings, (row, np.ceil(col).clip(0, size).astype(int)), True)
    return np.logical_xor.accumulate(crossings[:, :-1], axis=1)


def silhouette(
    name: str,
    size: int = 256,
    *,
    angle: float = 0,
    scale: float = 1,
    shift: ArrayLike = (0, 0),
    mirror: bool = False,
    wobble: float = 0,
    seed: int = 0,
) -> BoolArray:
    """A square mask of one of `SILHOUETTES`, drawn afresh from its exact outline.

    The shape reaches 0.36 * size * scale from the centre, so it fits at any angle up to scale 1.35.
    It is mirrored left to right, turned `angle` degrees counter-clockwise, then moved by `shift` =
    (rows down, columns right). A `wobble` near 0.1 bends it into another member of its class, a
    different one for each seed.

    >>> silhouette("cross", 9, scale=1.4).sum(axis=0)
    array([3, 3, 3, 9, 9, 9, 3, 3, 3])
    """
    if name not in SILHOUETTES:
        raise ValueError(f"There is no silhouette {name!r}. Choose from {', '.join(SILHOUETTES)}.")
    if not 0 <= wobble <= 1:
        raise ValueError(f"wobble must be from 0 to 1, not {wobble}.")
    size, seed = as_count(size, "size", 1, _LARGEST), as_count(seed, "seed", 0)
    matrix = _REACH * size * _turn(angle, scale, shift, mirror)
    mask = np.zeros((size, size), bool)
    for outline in _unit_outlines(name):
        points = _bent(outline, wobble, seed) if wobble else outline
        mask ^= _filled(points @ matrix.T + (size - 1) / 2 + np.asarray(shift), size)
    return mask


def pose(
    mask: ArrayLike,
    size: int | None = 256,
    *,
    angle: float = 0,
    scale: float = 1,
    shift: ArrayLike = (0, 0),
    mirror: bool = False,
) -> BoolArray:
    """Any mask, centred, sized and posed as `silhouette` would draw it.

    With size=None it keeps its own frame, place and size, and turns about its centroid.

    >>> pose([[0, 0, 0], [1, 1, 1], [0, 0, 0]], None, angle=90, shift=(0, 1)).astype(int)
    array([[0, 0, 1],
           [0, 0, 1],
           [0, 0, 1]])
    """
    inside = as_mask(mask)
    rows, cols = np.divmod(np.flatnonzero(inside), inside.shape[1])
    source = target = np.array([rows.mean(), cols.mean()])
    matrix, (height, width) = _turn(angle, scale, shift, mirror), inside.shape
    if size is not None:
        height = width = as_count(size, "size", 1, _LARGEST)
        reach = np.sqrt(((rows - source[0]) ** 2 + (cols - source[1]) ** 2).max()) + 0.5
        matrix, target = matrix * _REACH * size / reach, np.full(2, (size - 1) / 2)
    # Pillow maps the output back to the input, in (col, row), with pixel centres at halves.
    back = np.linalg.inv(matrix)
    offset = source + 1.5 - back @ (target + np.asarray(shift) + 0.5)
    affine = np.column_stack([back[::-1, ::-1], offset[::-1]]).ravel().tolist()
    grey = Image.fromarray(np.pad(inside, 1) * np.uint8(255))
    posed = grey.transform(
        (width, height), Image.Transform.AFFINE, affine, Image.Resampling.BILINEAR
    )
    return np.asarray(posed) > 127
