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
    Yours,
    choice,
    remember,
    run_yours,
    slider,
    switch,
)
from featlab.classroom.controls import fit_slider, reading
from featlab.classroom.drawing import Numbers, Panel, Picture, colors
from featlab.classroom.explorers.outline_marks import posed, shape_list
from featlab.validation import Array

_ESTIMATES = {
    "pixels": colors.PINK,
    "edges": colors.RED,
    "steps": colors.BLUE,
    "smoothed": colors.GREEN,
}
_ANGLE_STEP = 7.5
_ANGLES = np.arange(0, 90 + _ANGLE_STEP, _ANGLE_STEP)
_START = 120  # of 255: the sorter's first threshold
_MOST_NUMBERED = 40
_LEAST_NUMBERED = 100  # displayed pixels; numbers on smaller regions would overlap

_features = remember(fl.shape.features)


def _pale(panel: Panel, mask: Array, title: str, scale: int = 1) -> None:
    """Grey on white, so that coloured lines show over both. Each pixel spans `scale` units."""
    bottom, right = np.multiply(mask.shape, scale) - 0.5
    grey = np.where(mask, np.uint8(205), np.uint8(255))
    panel.image(grey, limits=(0, 255), extent=(-0.5, right, bottom, -0.5))
    panel.axes(title, xticks={}, yticks={}, equal=True)


def _square_view(panel: Panel, centre: Array, reach: float) -> None:
    row, col = centre
    panel.axes(xlim=(col - reach, col + reach), ylim=(row + reach, row - reach), boxed=False)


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
def _copies(mask: Array, size: int) -> tuple[list[Array], Array, Array]:
    """For each angle: a small copy, its estimates, and the original's perimeter at its scale."""
    shapes = [posed(mask, size, angle, 1.3) for angle in _ANGLES]
    shrinkage = np.sqrt([np.count_nonzero(s) / np.count_nonzero(mask) for s in shapes])
    estimates = np.array([fl.shape.perimeter_estimates(s) for s in shapes])
    return shapes, estimates, fl.shape.perimeter_estimates(mask).smoothed * shrinkage


@remember
def _your_counts(yours: Yours, mask: Array, size: int) -> Array:
    return np.array([run_yours(yours, shape, like=0) for shape in _copies(mask, size)[0]])


def drift(mask: OwnImage = None, yours: Yours = None) -> Explorer:
    """The error of each perimeter estimate as a shape is rotated and scaled.

    `yours(mask)` is a function that counts a mask's edges.
    """

    def draw(panels: list[Panel], mask: Array, angle: float, size: int) -> Numbers:
        (shapes, estimates, true), now = _copies(mask, size), round(angle / _ANGLE_STEP)
        errors, so_far = 100 * (estimates.T / true - 1), slice(now + 1)
        numbers = {name: f"{e:+z.1f}%" for name, e in zip(_ESTIMATES, errors[:, now], strict=True)}
        low, high = min(-40, errors.min() - 2), max(60, errors.max() + 2)
        _pale(panels[0], shapes[now], f"A copy, {size} × {size} pixels")
        _loops(panels[0], fl.shape.outlines(shapes[now]), _ESTIMATES["smoothed"])
        panels[1].hline(0, colors.PALE)
        if yours is not None:
            counts = _your_counts(yours, mask, size)
            curve = 100 * (counts / true - 1)
            panels[1].line(_ANGLES[so_far], curve[so_far], colors.YELLOW, "yours", width=10)
            low, high = min(low, curve.min() - 2), max(high, curve.max() + 2)
            edges = sum(map(len, fl.shape.outlines(shapes[now], smooth=False)))
            numbers |= {"your count": f"{counts[now]:g}", "featlab's count": str(edges)}
        for (name, color), curve in zip(_ESTIMATES.items(), errors, strict=True):
            panels[1].line(_ANGLES[so_far], curve[so_far], color, name, dashed=name == "pixels")
            panels[1].points(angle, curve[now], color)
        panels[1].axes(
            "Error of the perimeter",
            x="angle, degrees",
            y="error, %",
            xlim=(-2, 92),
            ylim=(low, high),
            xticks={a: str(a) for a in range(0, 91, 15)},
        )
        return numbers

    return Explorer(
        draw,
        panels=[[1, 2]],
        mask=shape_list(
            mask, ("rectangle", "disc", "square", "leaf", "cell (microscope)", "liver")
        ),
        angle=slider("angle", 0, 90, 0 if yours is None else 60, _ANGLE_STEP),
        size=slider("size", 16, 128, 80, 8),
    ).on_drag(1, lambda x, _: {"angle": x}, "Drag along the plot to rotate the shape.")


@remember
def _rectangles(mask: Array) -> tuple[Array, Array, Array, fl.shape.Rectangle]:
    """The hull, the (row, col) corners and the sides for each whole degree, and the minimum."""
    hull, rotation = fl.shape.convex_hull(mask), np.exp(1j * np.radians(np.arange(91)))
    rotated = np.outer(hull @ [-1j, 1], rotation.conj())
    left, right = rotated.real.min(axis=0), rotated.real.max(axis=0)
    bottom, top = rotated.imag.min(axis=0), rotated.imag.max(axis=0)
    boxes = np.array([left, right, right, left]) + 1j * np.array([bottom, bottom, top, top])
    boxes = (boxes * rotation).T
    corners = np.stack([-boxes.imag, boxes.real], axis=-1)
    sides = np.sort([right - left, top - bottom], axis=0)
    return hull, corners, sides, fl.shape.bounding_rectangle(mask)


def rectangles(mask: OwnImage = None) -> Explorer:
    """A bounding rectangle at any angle, and the one of minimum area."""
    names = ("key", "leaf", "letter F", "cross", "horse", "kidney (MR)", "vertebra (CT)", "liver")
    picker = shape_list(mask, names, angle=25)

    def draw(panels: list[Panel], mask: Array, angle: int, reveal: bool) -> Numbers:
        hull, corners, (widths, lengths), best = _rectangles(picker.original)
        areas, (shape, plot) = widths * lengths / 1000, panels
        _pale(shape, mask, "Hull and rectangle", picker.scale)
        _loops(shape, [hull], colors.ORANGE)
        _loops(shape, [corners[angle]], colors.BLUE)
        low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
        _square_view(shape, (low + high) / 2, 0.52 * (high - low).max())
        shown = areas if reveal else areas[: angle + 1]
        plot.line(range(len(shown)), shown, colors.BLUE)
        plot.points(angle, areas[angle], colors.INK, size=11)
        plot.axes(
            "Area of the rectangle",
            x="angle, degrees",
            y="thousands of pixels",
            xlim=(-2, 92),
            ylim=(0.9 * areas.min(), 1.1 * areas.max()),
        )
        numbers = {
            "sides, pixels": f"{lengths[angle]:.0f} × {widths[angle]:.0f}",
            "their ratio": f"{lengths[angle] / widths[angle]:.2f}",
        }
        if reveal:
            _loops(shape, [best.corners], colors.GREEN)
            plot.vline(best.angle % 90, colors.GREEN, "minimum", dashed=True)
            numbers |= {
                "minimum at": f"{best.angle % 90:.0f}°",
                "its sides": f"{best.length:.0f} × {best.width:.0f}",
                "elongation": f"{best.length / best.width:.2f}",
            }
        return numbers

    def rotate_towards(x: float, y: float) -> dict[str, float]:
        row, col = _rectangles(picker.original)[0].mean(axis=0)
        return {"angle": np.degrees(np.arctan2(row - y, x - col)) % 90}

    return Explorer(
        draw,
        panels=[[1, 1.6]],
        mask=picker,
        angle=slider("rectangle's angle", 0, 90, 0),
        reveal=switch("show the minimum"),
    ).on_drag(0, rotate_towards, "Drag round the shape to rotate the rectangle.")


def _deformed(mask: Array, squash: float, ripple: int, hole: int) -> Array:
    y, x = np.ogrid[-79.5:80, -79.5:80]
    radius = np.hypot(x, y)
    zoom = 1.6 / (1 + ripple / 100 * np.cos(12 * np.arctan2(y, x)))
    places = np.array([y * zoom * squash, x * zoom]) + 127.5
    shape = ndimage.map_coordinates(posed(mask, 256), places, np.float32, order=1) > 0.5
    return shape & (radius > hole)


def ratios(mask: OwnImage = None) -> Explorer:
    """Which ratios respond to squashing, a rough edge and a hole."""
    names = ("disc", "square", "star", "horse", "cell (microscope)", "kidney (MR)", "liver")
    picker = shape_list(mask, names)

    def draw(panels: list[Panel], mask: Array, squash: float, ripple: int, hole: int) -> Numbers:
        shape = _deformed(mask, squash, ripple, hole)
        if not shape.any():
            raise BadSetting("Nothing is left of the shape. Use less squash, or a smaller hole.")
        found, original = fl.shape.features(shape), _features(picker.original)
        corners = fl.shape.bounding_rectangle(shape).corners
        _pale(panels[0], shape, "A copy, 160 × 160 pixels")
        _loops(panels[0], [corners], colors.BLUE)
        _square_view(panels[0], np.full(2, 79.5), max(90, abs(corners - 79.5).max() + 2))
        values = {
            "circularity": found.circularity,
            "1 / elongation": 1 / found.elongation,
            "rectangularity": found.rectangularity,
            "solidity": found.solidity,
        }
        panels[1].bars(range(4), list(values.values()), colors.CLASSES[:4], width=0.6)
        for place, value in enumerate(values.values()):
            panels[1].text(place, value + 0.07, f"{value:.2f}", bold=True)
        panels[1].axes(
            "Ratios of the copy",
            y="ratio",
            xlim=(-0.5, 3.5),
            ylim=(0, 1.15),
            xticks=dict(enumerate(values)),
        )
        return {
            "original's area": f"{original.area:,}",
            "original's perimeter": f"{original.perimeter:,.0f}",
            "original's circularity": f"{original.circularity:.2f}",
            "copy's circularity": f"{found.circularity:.2f}",
            "copy's compactness": f"{found.compactness:.1f}",
        }

    return Explorer(
        draw,
        panels=[[1, 2]],
        mask=picker,
        squash=slider("squash", 1, 4, 1, 0.25),
        ripple=slider("ripple, %", 0, 20, 0),
        hole=slider("hole's radius", 0, 30, 0, 2),
    )


def _blueness() -> Array:
    """Stained tissue, bright where blue exceeds red: that is, on the nuclei."""
    red, _, blue = np.moveaxis(fl.sample("immunohistochemistry", color=True) / 1.0, -1, 0)
    return (80 + 2 * ndimage.gaussian_filter(blue - red, 1)).clip(0, 255).astype(np.uint8)


@remember
def _regions(image: Array, t: float, fill: bool, scale: int) -> tuple[Array, pd.DataFrame]:
    """The regions of the whole image, with the label of one pixel in `scale` for the display."""
    mask = image > t
    if fill:
        mask = ndimage.binary_fill_holes(ndimage.binary_closing(mask, np.ones((3, 3))))
    labels, _ = ndimage.label(mask, np.ones((3, 3)))
    return labels[::scale, ::scale].copy(), fl.region_table(labels)


@remember
def _levels(image: Array) -> tuple[float, float]:
    low, high = (0, 255) if image.dtype == np.uint8 else fl.images.robust_limits(image.ravel())
    return float(low), float(high if high > low else low + 1)


def sorter(image: OwnImage = None) -> Explorer:
    """Threshold an image, keep the large round regions, and number them in order."""
    samples = {
        "coins": lambda: fl.sample("coins"),
        "nuclei (blue − red)": _blueness,
        "abdomen (MR)": lambda: fl.sample("mr_abdomen"),
    }
    picker = ImageChoice(samples, image, kind="stored")
    threshold, smallest = (
        slider("threshold", 0, 255, float(_START)),
        slider("min. area", 0, 2000, 200, 10),
    )

    def draw(
        panels: list[Panel],
        image: Array,
        t: float,
        fill: bool,
        area: int,
        circularity: float,
        by: str,
    ) -> Numbers:
        low, high = _levels(image)
        fit_slider(threshold, low, high, 1 if high - low > 100 else (high - low) / 255)
        smallest.max, scale = 2000 * picker.scale**2, picker.scale
        t, area = reading(threshold), smallest.value
        labels, table = _regions(picker.original, t, fill, scale)
        areas, roundness = table["area"].to_numpy(), table["circularity"].to_numpy()
        kept = (areas >= area) & (roundness >= circularity)
        panels[0].image(image, f"Kept, in order of {by}", limits=(low, high))
        panels[0].overlay(np.append(False, kept).take(labels), colors.SKY, 0.6)
        ranked = table[kept & (areas >= _LEAST_NUMBERED * scale**2)].nlargest(_MOST_NUMBERED, by)
        for rank, (x, y) in enumerate(zip(ranked.centroid_col, ranked.centroid_row, strict=True)):
            panels[0].text(x / scale, y / scale, str(rank + 1), bold=True, backing=colors.SKY)
        panels[1].points(
            np.log10(areas[~kept]), roundness[~kept], colors.GREY, "dropped", marker="x"
        )
        panels[1].points(np.log10(areas[kept]), roundness[kept], colors.BLUE, "kept")
        panels[1].vline(np.log10(max(area, 1)), dashed=True)
        panels[1].hline(circularity, dashed=True)
        decades = np.log10(max(picker.original.size, smallest.max))
        panels[1].axes(
            "Every region",
            x="area, pixels",
            y="circularity",
            xlim=(-0.2, decades + 0.3),
            ylim=(-0.03, 1.2),
            xticks={p: f"{10**p:,}" for p in range(0, int(decades) + 1, 1 if decades < 6 else 2)},
        )
        return {
            "regions": len(table),
            "large enough": (areas >= area).sum(),
            "kept": kept.sum(),
            "largest kept, pixels": f"{areas[kept].max(initial=0):,}",
        }

    return Explorer(
        draw,
        panels=2,
        image=picker,
        t=threshold,
        fill=switch("close gaps, fill holes"),
        by=choice("sort by", ["area", "circularity", "elongation"]),
        area=smallest,
        circularity=slider("min. circularity", 0, 1, 0.5, 0.02),
    ).on_drag(1, lambda x, y: {"area": 10**x, "circularity": y}, "Drag the two limits.")
