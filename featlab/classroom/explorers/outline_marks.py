"""Posing shapes, and drawing their outlines of (row, col) points, for lessons 02 to 05."""

from collections.abc import Sequence
from functools import partial

import numpy as np

import featlab as fl
from featlab.classroom import BadSetting, OwnImage, ShapeChoice, remember
from featlab.classroom.drawing import Panel, colors
from featlab.images.extent import box_around
from featlab.validation import Array

boundary_of = remember(fl.shape.trace_boundary)

_REAL = {
    "cell (microscope)": "cell_mask",
    "horse": "horse",
    "kidney (MR)": "kidney_mask",
    "liver": "liver_mask",
    "vertebra (CT)": "vertebra_mask",
}


def _sample(name: str, size: int, angle: float) -> Array:
    if name not in _REAL:
        return fl.phantoms.silhouette(name, size, angle=angle)
    mask = fl.sample(_REAL[name])
    return np.pad(mask[box_around(mask)], 2)


def shape_list(
    own: OwnImage, names: Sequence[str], *, size: int = 256, angle: float = 0
) -> ShapeChoice:
    """A choice of real masks, cropped to the object, and of phantoms at this size and angle."""
    return ShapeChoice(own, {name: partial(_sample, name, size, angle) for name in names})


@remember
def posed(mask: Array, size: int, angle: float = 0, scale: float = 1) -> Array:
    return visible(fl.phantoms.pose(mask, size, angle=angle, scale=scale))


def visible(shape: Array) -> Array:
    """A posed shape, provided that something is left of it."""
    if not shape.any():
        raise BadSetting("This shape is too thin to show at this size. Try a thicker one.")
    return shape


def backdrop(
    panel: Panel, outline: Array, title: str, margin: float = 0.08, holding: Array | None = None
) -> None:
    """The shape in pale grey, with rows running down. The panel widens for the points `holding`."""
    panel.polygons([outline[:, ::-1]], colors.PALE)
    room = margin * np.ptp(outline, axis=0).max() + 1
    corners = np.array([outline.min(axis=0) - room, outline.max(axis=0) + room])
    shown = (
        corners if holding is None else np.vstack([corners, holding - room / 4, holding + room / 4])
    )
    (top, left), (bottom, right) = shown.min(axis=0), shown.max(axis=0)
    panel.axes(title, xlim=(left, right), ylim=(bottom, top), equal=True, boxed=False)


def trail(panel: Panel, points: Array, color: str, label: str = "", width: float = 2.5) -> None:
    panel.line(points[:, 1], points[:, 0], color, label, width=width)


def ring(panel: Panel, points: Array, color: str = colors.BLUE, label: str = "") -> None:
    """A closed line through the points."""
    trail(panel, np.vstack([points, points[:1]]), color, label)


def dots(panel: Panel, points: Array, color: str, label: str = "", size: float = 7) -> None:
    panel.points(points[..., 1], points[..., 0], color, label, size=size)


def turned(points: Array, angle: float) -> Array:
    """Rotated counter-clockwise on screen, about the origin."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return points @ np.array([[cos, sin], [-sin, cos]])


def nearest(points: Array, x: float, y: float) -> int:
    """The index of the (row, col) point that is nearest to the pointer."""
    return int(np.hypot(*(points - (y, x)).T).argmin())
