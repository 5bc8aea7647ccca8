"""Explorers for lesson 02, shape measures."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import ndimage

import featlab as fl
from featlab.classroom import (
    BadSetting,
    Explorer,
    ImageChoice,
    OwnImage,
    ShapeChoice,
    choice,
    remember,
    slider,
    switch,
)
from featlab.classroom.drawing import Numbers, Panel, Picture, colors
from featlab.classroom.explorers.outline_marks import posed
from featlab.validation import Array

_ESTIMATES = {
    "pixels": colors.PINK,
    "edges": colors.RED,
    "steps": colors.BLUE,
    "smoothed": colors.GREEN,
}
_TURN = 7.5
_ANGLES = np.arange(0, 90 + _TURN, _TURN)
_MOST_NUMBERED = 40
_LEAST_NUMBERED = 50  # pixels; numbers on smaller specks would pile up


def _pale(panel: Panel, mask: Array, title: str) -> None:
    """Grey on white, so that coloured lines show over both."""
    panel.image(np.where(mask, np.uint8(205), np.uint8(255)), title, limits=(0, 255))


def _loops(panel: Panel, loops: Sequence[Array], color: str, label: str = "") -> None:
    gap = np.full((1, 2), np.nan)
    rows, cols = np.vstack([piece for loop in loops for piece in (loop, loop[:1], gap)]).T
    panel.line(cols, rows, color, label)


def four_perimeters(mask: Array) -> Picture:
    """What each estimate measures, on a shape small enough to see the pixels."""
    picture, boundary = Picture(4), fl.shape.trace_boundary(mask)
    for panel, (name, length) in zip(
        picture.panels, fl.shape.perimeter_estimates(mask)._asdict().items(), strict=True
    ):
        _pale(panel, mask, f"{name}: {round(length, 1)}")
    pixels, edges, steps, smoothed = picture.panels
    pixels.points(boundary[:, 1], boundary[:, 0], _ESTIMATES["pixels"])
    _loops(edges, fl.shape.outlines(mask, smooth=False), _ESTIMATES["edges"])
    _loops(steps, [boundary], _ESTIMATES["steps"])
    _loops(smoothed, fl.shape.outlines(mask), _ESTIMATES["smoothed"])
    return picture


@remember
def _errors(mask: Array, size: int) -> Array:
    """Per cent, a row for each angle, against the large original scaled down to the same area."""
    shapes = [posed(mask, size, angle, 1.3) for angle in _ANGLES]
    shrinkage = np.sqrt([[np.count_nonzero(s) / np.count_nonzero(mask)] for s in shapes])
    original = fl.shape.perimeter_estimates(mask).smoothed * shrinkage
    return 100 * (np.array([fl.shape.perimeter_estimates(s) for s in shapes]) / original - 1)


def drift(mask: OwnImage = None) -> Explorer:
    """The error of each perimeter estimate as a shape is turned and scaled."""

    def draw(panels: list[Panel], mask: Array, angle: float, size: int) -> Numbers:
        shape, errors = posed(mask, size, angle, 1.3), _errors(mask, size)
        now = errors[round(angle / _TURN)]
        _pale(panels[0], shape, f"{size} × {size} pixels")
        _loops(panels[0], fl.shape.outlines(shape), _ESTIMATES["smoothed"])
        panels[1].hline(0, colors.PALE)
        for (name, color), curve in zip(_ESTIMATES.items(), errors.T, strict=True):
            panels[1].line(_ANGLES, curve, color, name, dashed=name == "pixels")
        panels[1].points([angle] * 4, now, colors.INK)
        panels[1].axes(
            "Error of the perimeter",
            x="angle, degrees",
            y="error, %",
            xlim=(-2, 92),
            ylim=(min(-40, errors.min() - 2), max(60, errors.max() + 2)),
            xticks={a: str(a) for a in range(0, 91, 15)},
        )
        return {name: f"{error:+z.1f}%" for name, error in zip(_ESTIMATES, now, strict=True)}

    return Explorer(
        draw,
        panels=[[1, 2]],
        mask=ShapeChoice(mask, ("rectangle", "disc", "square", "leaf", "fish"), side=256),
        angle=slider("angle", 0, 90, 0, _TURN),
        size=slider("size", 16, 128, 80, 8),
    )


def _box(hull: Array, angle: Array | float) -> tuple[Array, Array]:
    """The hull's least and greatest (x, y), on axes turned by each angle."""
    turned = np.multiply.outer(hull @ [-1j, 1], np.exp(-1j * np.radians(angle)))
    xy = np.array([turned.real, turned.imag])
    return xy.min(axis=1), xy.max(axis=1)


@remember
def _wrapped(mask: Array) -> tuple[Array, Array, Array, fl.shape.Rectangle]:
    shape = posed(mask, 300, angle=25, scale=1.1)
    hull = fl.shape.convex_hull(shape)
    low, high = _box(hull, np.arange(91))
    return shape, hull, (high - low).prod(axis=0), fl.shape.bounding_rectangle(shape)


def rectangles(mask: OwnImage = None) -> Explorer:
    """A bounding rectangle at any angle, beside the smallest."""

    def draw(panels: list[Panel], mask: Array, angle: int) -> Numbers:
        shape, hull, areas, best = _wrapped(mask)
        (left, bottom), (right, top) = _box(hull, angle)
        box = np.array([left, right, right, left]) + 1j * np.array([bottom, bottom, top, top])
        box *= np.exp(1j * np.radians(angle))
        _pale(panels[0], shape, "Hull and rectangle")
        _loops(panels[0], [hull], colors.ORANGE)
        _loops(panels[0], [np.column_stack([-box.imag, box.real])], colors.BLUE)
        panels[1].line(np.arange(91), areas / 1000, colors.BLUE)
        panels[1].vline(best.angle % 90, colors.GREY, "smallest", dashed=True)
        panels[1].points(angle, areas[angle] / 1000, colors.INK, "yours", size=11)
        panels[1].axes(
            "Area of the rectangle", x="angle, degrees", y="thousands of pixels", xlim=(-2, 92)
        )
        width, length = sorted([right - left, top - bottom])
        return {
            "your sides": f"{length:.0f} × {width:.0f}",
            "your ratio": f"{length / width:.2f}",
            "smallest at": f"{best.angle % 90:.0f}°",
            "its sides": f"{best.length:.0f} × {best.width:.0f}",
            "elongation": f"{best.length / best.width:.2f}",
        }

    return Explorer(
        draw,
        panels=[[1, 1.6]],
        mask=ShapeChoice(mask, ("key", "leaf", "fish", "horse", "letter F", "cross")),
        angle=slider("rectangle's angle", 0, 90, 0),
    )


def _deformed(mask: Array, squash: float, ripple: int, hole: int) -> Array:
    y, x = np.ogrid[-79.5:80, -79.5:80]
    radius = np.hypot(x, y)
    zoom = 1.6 / (1 + ripple / 100 * np.cos(12 * np.arctan2(y, x)))
    places = np.array([y * zoom * squash, x * zoom]) + 127.5
    shape = ndimage.map_coordinates(posed(mask, 256), places, np.float32, order=1) > 0.5
    return shape & (radius > hole)


def ratios(mask: OwnImage = None) -> Explorer:
    """Which ratios notice squashing, a rough edge and a hole."""

    def draw(panels: list[Panel], mask: Array, squash: float, ripple: int, hole: int) -> Numbers:
        shape = _deformed(mask, squash, ripple, hole)
        if not shape.any():
            raise BadSetting("Nothing is left of the shape. Make the hole smaller.")
        found = fl.shape.features(shape)
        _pale(panels[0], shape, "Shape and its rectangle")
        _loops(panels[0], [fl.shape.bounding_rectangle(shape).corners], colors.BLUE)
        shares = {
            "circularity": found.circularity,
            "1 / elongation": 1 / found.elongation,
            "rectangularity": found.rectangularity,
            "solidity": found.solidity,
        }
        panels[1].bars(range(4), list(shares.values()), colors.CLASSES[:4], width=0.6)
        for place, share in enumerate(shares.values()):
            panels[1].text(place, share + 0.07, f"{share:.2f}", bold=True)
        panels[1].axes(
            "Ratios", y="ratio", xlim=(-0.5, 3.5), ylim=(0, 1.15), xticks=dict(enumerate(shares))
        )
        return {
            "area": found.area,
            "perimeter": f"{found.perimeter:.0f}",
            "compactness": f"{found.compactness:.1f}",
            "elongation": f"{found.elongation:.2f}",
        }

    return Explorer(
        draw,
        panels=[[1, 2]],
        mask=ShapeChoice(mask, ("disc", "square", "star", "leaf", "horse")),
        squash=slider("squash", 1, 4, 1, 0.25),
        ripple=slider("ripple, %", 0, 20, 0),
        hole=slider("hole's radius", 0, 30, 0, 2),
    )


@remember
def _regions(image: Array, t: int, mend: bool) -> tuple[Array, pd.DataFrame]:
    mask = image > t
    if mend:
        mask = ndimage.binary_fill_holes(ndimage.binary_closing(mask, np.ones((3, 3))))
    labels, _ = ndimage.label(mask, np.ones((3, 3)))
    return labels, fl.region_table(labels)


def sorter(image: OwnImage = None) -> Explorer:
    """Threshold an image, keep the large round regions, and number them in order."""

    def draw(
        panels: list[Panel],
        image: Array,
        t: int,
        mend: bool,
        area: int,
        circularity: float,
        by: str,
    ) -> Numbers:
        labels, table = _regions(image, t, mend)
        areas, roundness = table["area"].to_numpy(), table["circularity"].to_numpy()
        kept = (areas >= area) & (roundness >= circularity)
        panels[0].image(image, f"Kept, by {by}")
        panels[0].overlay(np.append(False, kept).take(labels), colors.SKY, 0.6)
        ranked = table[kept & (areas >= _LEAST_NUMBERED)].nlargest(_MOST_NUMBERED, by)
        for rank, (x, y) in enumerate(zip(ranked.centroid_col, ranked.centroid_row, strict=True)):
            panels[0].text(x, y, str(rank + 1), bold=True, backing=colors.SKY)
        panels[1].points(
            np.log10(areas[~kept]), roundness[~kept], colors.GREY, "dropped", marker="x"
        )
        panels[1].points(np.log10(areas[kept]), roundness[kept], colors.BLUE, "kept")
        panels[1].vline(np.log10(max(area, 1)), dashed=True)
        panels[1].hline(circularity, dashed=True)
        panels[1].axes(
            "Every region",
            x="area, pixels",
            y="circularity",
            xlim=(-0.2, 5.3),
            ylim=(-0.03, 1.2),
            xticks={power: f"{10**power:,}" for power in range(6)},
        )
        return {"regions": len(table), "large enough": (areas >= area).sum(), "kept": kept.sum()}

    return Explorer(
        draw,
        panels=2,
        image=ImageChoice(["coins"], image, side=384),
        t=slider("threshold", 40, 200, 120),
        mend=switch("close gaps, fill holes"),
        by=choice("sort by", ["area", "circularity", "elongation"]),
        area=slider("least area", 0, 2000, 200, 50),
        circularity=slider("least circularity", 0, 1, 0.5, 0.05),
    )
