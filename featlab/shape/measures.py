"""Area, perimeter, axes, and the ratios of them that describe a shape (lesson 02)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.shape.edge_walk import length_and_area, smooth_stairs, walk_edges
from featlab.shape.hulls import convex_hulls, rectangle_sides
from featlab.shape.runs import Runs, find_runs
from featlab.validation import Array, as_mask


class Features(NamedTuple):
    """Lengths are in pixels. The axes are the sides of the smallest bounding rectangle."""

    area: int
    perimeter: float
    circularity: float
    compactness: float
    elongation: float
    longest_axis: float
    shortest_axis: float
    rectangle_area: float
    rectangle_perimeter: float
    rectangularity: float
    solidity: float
    convexity: float
    hole_share: float
    parts: int
    holes: int


def measure_regions(runs: Runs) -> dict[str, Array]:
    """Each of the `Features`, for all the regions at once."""
    loops = smooth_stairs(walk_edges(runs))
    loop_length, loop_area = length_and_area(loops.points, loops.first)
    first_loop = np.searchsorted(loops.region, np.arange(len(runs.label)))
    perimeter = np.add.reduceat(loop_length, first_loop)
    enclosed = np.add.reduceat(loop_area, first_loop)
    hulls = convex_hulls(runs)
    hull_perimeter, hull_area = length_and_area(*hulls)
    length, width = rectangle_sides(*hulls)
    area = runs.total(runs.stop - runs.start)
    # Going round a part makes four more left turns than right; round a hole, four fewer.
    is_part = np.add.reduceat(loops.turn, loops.first[:-1], dtype=np.int64) > 0
    hollow = np.add.reduceat(np.where(is_part, 0, np.abs(loop_area)), first_loop)
    return {
        "area": area,
        "perimeter": perimeter,
        "circularity": 4 * np.pi * enclosed / perimeter**2,
        "compactness": perimeter**2 / enclosed,
        "elongation": length / width,
        "longest_axis": length,
        "shortest_axis": width,
        "rectangle_area": length * width,
        "rectangle_perimeter": 2 * (length + width),
        "rectangularity": area / (length * width),
        "solidity": area / hull_area,
        "convexity": np.minimum(hull_perimeter / perimeter, 1),
        "hole_share": hollow / (enclosed + hollow),
        "parts": np.add.reduceat(is_part, first_loop, dtype=np.int64),
        "holes": np.add.reduceat(~is_part, first_loop, dtype=np.int64),
    }


def features(mask: ArrayLike) -> Features:
    """The measures of one region (lesson 02).

    The area counts pixels, and the perimeter p is the length of `outlines(mask)`. Circularity
    4πA / p² and compactness p² / A take A from those same outlines, so circularity never passes 1.
    Elongation is the longest axis over the shortest. Rectangularity and solidity are the area's
    share of the bounding rectangle and of the convex hull; convexity is the hull's perimeter over
    p, up to 1. The hole share is how much of the area within the outer outlines is holes.

    All that the mask marks is one region: its parts add up, and a hole takes away area and adds
    perimeter. To ignore holes, use scipy.ndimage.binary_fill_holes; to measure the parts one by
    one, label them and use `featlab.region_table`. Beyond the image's border is background.

    >>> found = features(np.ones((2, 6)))
    >>> found.area, found.perimeter, round(found.circularity, 3), found.elongation
    (12, 16.0, 0.589, 3.0)
    """
    columns = measure_regions(find_runs(as_mask(mask)))
    return Features(**{name: column.item() for name, column in columns.items()})
