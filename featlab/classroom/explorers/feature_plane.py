"""Drawing groups of points, and the regions around them, in a plane of two features."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.colors import to_rgba_array

from featlab.classroom.drawing import Panel, colors
from featlab.classroom.drawing.raster import Extent
from featlab.validation import Array, FloatArray

PALETTE = 255 * to_rgba_array(colors.CLASSES)[:, :3]
MARKERS = "os^Dv<>pPh"
GRID = 150


@cache
def grid(extent: Extent, side: int = GRID) -> FloatArray:
    """The (x, y) of each pixel of a square picture of the plane, from its top left."""
    left, right, bottom, top = extent
    centres = (np.arange(side) + 0.5) / side
    x, y = np.meshgrid(left + (right - left) * centres, top - (top - bottom) * centres)
    return np.column_stack([x.ravel(), y.ravel()])


def tint_plane(panel: Panel, groups: Array, extent: Extent, strength: float = 0.25) -> None:
    """Colour the plane by each grid pixel's group, or by its row of memberships."""
    tints = 255 - strength * (255 - PALETTE)
    pixels = (
        tints.astype(np.uint8).take(groups, axis=0)
        if groups.ndim == 1
        else (groups @ tints[: groups.shape[1]]).astype(np.uint8)
    )
    panel.image(pixels.reshape(round(len(groups) ** 0.5), -1, 3), extent=extent)


def scatter(
    panel: Panel, points: Array, groups: Array, names: Sequence[str] = (), size: float = 5
) -> None:
    for group in np.unique(groups):
        x, y = points[groups == group].T
        name = names[group] if names else ""
        panel.points(x, y, colors.CLASSES[group], name, size=size, marker=MARKERS[group])


def mark_centres(panel: Panel, centres: Array, label: str = "") -> None:
    x, y = centres.T
    panel.points(x, y, colors.WHITE, label, size=14, marker="X", edge=colors.INK)
