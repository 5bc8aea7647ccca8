"""Posing shapes, and drawing their outlines of (row, col) points, for lessons 02 to 05."""

import numpy as np

import featlab as fl
from featlab.classroom import BadSetting, remember
from featlab.classroom.drawing import Panel, colors
from featlab.validation import Array

boundary_of = remember(fl.shape.trace_boundary)


@remember
def posed(mask: Array, size: int, angle: float = 0, scale: float = 1) -> Array:
    return visible(fl.phantoms.pose(mask, size, angle=angle, scale=scale))


def visible(shape: Array) -> Array:
    """A posed shape, provided that something is left of it."""
    if not shape.any():
        raise BadSetting("This shape is too thin to show at this size. Try a thicker one.")
    return shape


def backdrop(panel: Panel, outline: Array, title: str, margin: float = 0.08) -> None:
    """The shape in pale grey, filling the panel, with rows running down."""
    panel.polygons([outline[:, ::-1]], colors.PALE)
    room = margin * np.ptp(outline, axis=0).max() + 1
    (top, left), (bottom, right) = outline.min(axis=0) - room, outline.max(axis=0) + room
    panel.axes(title, xlim=(left, right), ylim=(bottom, top), equal=True, boxed=False)


def trail(panel: Panel, points: Array, color: str, label: str = "", width: float = 2.5) -> None:
    panel.line(points[:, 1], points[:, 0], color, label, width=width)


def ring(panel: Panel, points: Array, color: str = colors.BLUE, label: str = "") -> None:
    """A closed line through the points."""
    trail(panel, np.vstack([points, points[:1]]), color, label)


def dots(panel: Panel, points: Array, color: str, label: str = "", size: float = 7) -> None:
    panel.points(points[..., 1], points[..., 0], color, label, size=size)


def turned(points: Array, angle: float) -> Array:
    """Turned counter-clockwise on screen, about the origin."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return points @ np.array([[cos, sin], [-sin, cos]])
