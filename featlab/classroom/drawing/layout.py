"""Where a picture's panels and key numbers go on a sheet of a given width."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil

import numpy as np
from matplotlib.transforms import Bbox

from featlab.classroom.drawing.canvas import SMALLEST_TYPE

type Rows = Sequence[Sequence[float]]

WIDTH = 1200
STRIP = 60
_LEGIBLE_TYPE = 11
_TIGHTEST = 0.75  # A row wraps rather than squeeze its panels further than this.
_NARROWEST_NUMBER = 190


def sheet_width(screen_width: float) -> int:
    """The widest sheet whose smallest type is still legible when scaled to this many CSS pixels."""
    # In coarse steps, so that a scroll bar's coming and going redraws nothing.
    return int(np.clip(screen_width * SMALLEST_TYPE / _LEGIBLE_TYPE // 20 * 20, 240, WIDTH))


def _wrap(row: Sequence[float], width: int) -> list[Sequence[float]]:
    """The row, cut into the fewest lines of equal count that fit."""
    room = sum(row) * width / (_TIGHTEST * WIDTH)
    for count in range(1, len(row)):
        lines = [list(line) for line in np.array_split(row, count)]
        if max(map(sum, lines)) <= room:
            return [*lines]
    return [[weight] for weight in row]


def _cut(line: Sequence[float], width: int, bottom: int, height: int) -> Iterator[Bbox]:
    edges = (np.cumsum([0, *line]) * width / sum(line)).round()
    return (Bbox([[left, bottom], [right, bottom + height]]) for left, right in pairwise(edges))


def arrange(
    rows: Rows, row_height: int, numbers: int, width: int
) -> tuple[int, list[Bbox], list[Bbox]]:
    """The sheet's height, a cell for each panel, and a cell for each key number below them."""
    lines = [line for row in rows for line in _wrap(row, width)]
    strips = min(numbers, ceil(numbers * _NARROWEST_NUMBER / width)) if width < 1000 else 1
    number_lines = np.array_split([1] * numbers, strips) if numbers else []
    height = bottom = row_height * len(lines) + STRIP * len(number_lines)
    panel_cells: list[Bbox] = []
    number_cells: list[Bbox] = []
    for line in lines:
        bottom -= row_height
        panel_cells += _cut(line, width, bottom, row_height)
    for ones in number_lines:
        bottom -= STRIP
        number_cells += _cut(ones.tolist(), width, bottom, STRIP)
    return height, panel_cells, number_cells
