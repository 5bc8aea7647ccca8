"""Area, perimeter, convex hull, bounding rectangle, and the ratios of them (lesson 02)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.shape.boundary import smooth_stairs, staircases
from featlab.shape.outline_points import Polygons, as_spacing, from_complex
from featlab.shape.runs import Runs, find_runs
from featlab.validation import Array, ComplexArray, FloatArray, as_mask


class Features(NamedTuple):
    """The axes are the sides of the minimum bounding rectangle."""

    area: float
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


def features(mask: ArrayLike, *, spacing: ArrayLike | None = None) -> Features:
    """The measures of one region (lesson 02).

    The area counts pixels, and the perimeter p is the length of `outlines(mask)`. Circularity
    4πA / p² and compactness p² / A take A from those same outlines, so circularity never exceeds 1.
    Elongation is the longest axis over the shortest. Rectangularity and solidity are the area
    divided by that of the bounding rectangle and of the convex hull; convexity is the hull's perimeter
    over p, up to 1. `hole_share` is the fraction of the area within the outer outlines that is holes.

    All that the mask marks is one region: its parts add up, and a hole takes away area and adds
    perimeter. To ignore holes, use scipy.ndimage.binary_fill_holes; to measure the parts one by
    one, label them and use `featlab.region_table`. Beyond the image's border is background.

    `spacing` is a pixel's size in millimetres, as one number or (row, col). Lengths and areas are
    then in millimetres, and the ratios are those of the object, even if the pixels are oblong.

    >>> found = features(np.ones((2, 6)))
    >>> found.area, found.perimeter, round(found.circularity, 3), found.elongation
    (12, 16.0, 0.589, 3.0)
    >>> found = features(np.ones((2, 6)), spacing=(1.5, 0.5))
    >>> found.area, found.perimeter, round(found.circularity, 3), found.elongation
    (9.0, 12.0, 0.785, 1.0)
    """
    columns = measure_regions(find_runs(as_mask(mask)), spacing)
    return Features(**{name: column.item() for name, column in columns.items()})


def measure_regions(runs: Runs, spacing: ArrayLike | None = None) -> dict[str, Array]:
    """Each of the `Features`, for all the regions at once."""
    dy, dx = as_spacing(spacing)
    area = np.bincount(runs.region, runs.stop - runs.start).astype(np.int64) * (dy * dx)
    stairs, region = staircases(runs)
    is_hole = stairs.areas() < 0
    loops = smooth_stairs(stairs).scaled(dy, dx)
    loop_area = loops.areas()
    perimeter = np.bincount(region, loops.lengths())
    enclosed = np.bincount(region, loop_area)
    hollow = np.bincount(region, abs(loop_area) * is_hole)
    hulls = _convex_hulls(runs).scaled(dy, dx)
    sides = [fit_rectangle(hull)[2:] for hull in hulls.split()]
    width, length = np.sort(np.reshape(sides, (-1, 2))).T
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
        "solidity": area / hulls.areas(),
        "convexity": np.minimum(hulls.lengths() / perimeter, 1),
        "hole_share": hollow / (enclosed + hollow),
        "parts": np.bincount(region[~is_hole]),
        "holes": np.bincount(region[is_hole], minlength=len(area)),
    }


def _convex_hulls(runs: Runs) -> Polygons:
    """Go down each region's left side and up its right. Drop corners until all turn left."""
    begins_row = (np.diff(runs.row, prepend=-1) != 0) | (np.diff(runs.region, prepend=-1) != 0)
    y = np.add.outer(-runs.row[begins_row], (0.5, -0.5)).ravel()
    left = runs.start[begins_row].repeat(2) - 0.5 + 1j * y
    right = runs.stop[np.roll(begins_row, -1)].repeat(2) - 0.5 + 1j * y
    region = runs.region[begins_row].repeat(2)
    z, region = np.append(left, right[::-1]), np.append(region, region[::-1])
    order = np.argsort(region, kind="stable")
    hulls = Polygons(z[order], region[order])
    distinct = hulls.sides != 0
    hulls = Polygons(hulls.z[distinct], hulls.polygon[distinct])
    while not (convex := hulls.turns() > 0).all():
        hulls = Polygons(hulls.z[convex], hulls.polygon[convex])
    return hulls


def convex_hull(mask: ArrayLike) -> FloatArray:
    """The (row, col) vertices of the pixels' convex hull, counter-clockwise (lesson 02).

    Each pixel is a unit square, so the vertices lie halfway between pixel centres.

    >>> convex_hull([[1, 0, 1]]).tolist()
    [[-0.5, -0.5], [0.5, -0.5], [0.5, 2.5], [-0.5, 2.5]]
    """
    return from_complex(_convex_hulls(find_runs(as_mask(mask))).z)


def fit_rectangle(hull: ComplexArray) -> tuple[complex, complex, float, float]:
    """Lay a rectangle against each side of the hull, and keep the one of least area.

    Gives its first corner, the direction of its base, the base's length and the height.
    """
    sides = hull - hull[np.arange(-1, len(hull) - 1)]
    along = sides / abs(sides)
    # Column i is the hull, moved and rotated so that side i lies on the x axis.
    rotated = (hull[:, None] - hull) * along.conj()
    back = rotated.real.min(axis=0)
    base, height = rotated.real.max(axis=0) - back, rotated.imag.max(axis=0)
    i = (base * height + 1e-11 * (base + height) ** 2).argmin()  # Of equal areas, the squarest.
    return hull[i] + back[i] * along[i], along[i], float(base[i]), float(height[i])


class Rectangle(NamedTuple):
    """`corners` are (row, col). `angle` is that of the long side, above -90 and up to 90 degrees."""

    corners: FloatArray
    length: float
    width: float
    angle: float


def bounding_rectangle(mask: ArrayLike) -> Rectangle:
    """The rectangle of least area, at any angle, that covers every pixel (lesson 02).

    >>> bounding_rectangle([[1, 0], [1, 0], [1, 1]])[1:]
    (3.0, 2.0, 90.0)
    """
    corner, along, base, height = fit_rectangle(_convex_hulls(find_runs(as_mask(mask))).z)
    corners = corner + along * np.array([0, base, base + 1j * height, 1j * height])
    angle = 90 - (90 - float(np.angle(along, deg=True)) - 90 * (height > base)) % 180
    return Rectangle(from_complex(corners), max(base, height), min(base, height), angle)
