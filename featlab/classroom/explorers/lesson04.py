"""Explorers for lesson 04, Fourier descriptors."""

from functools import cache

import numpy as np

import featlab as fl
from featlab.classroom import (
    BadSetting,
    Explorer,
    OwnImage,
    Steps,
    Yours,
    remember,
    run_yours,
    slider,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.outline_marks import (
    backdrop,
    boundary_of,
    dots,
    nearest,
    ring,
    shape_list,
    trail,
    turned,
)
from featlab.validation import Array

_N = 256
_MOST = 12  # harmonics in a signature
_REAL = ("vertebra (CT)", "kidney (MR)", "liver")


@remember
def _outline(mask: Array) -> Array:
    """Evenly spaced points, with the origin at their mean."""
    boundary = boundary_of(mask)
    if len(boundary) == 1:
        raise BadSetting("A single pixel has no outline. Try a larger shape.")
    points = fl.shape.resample_outline(boundary, _N)
    return points - points.mean(axis=0)


def walk(mask: OwnImage = None) -> Explorer:
    """A point going round the outline, and its two coordinates as signals."""
    steps = Steps("point n", _N - 1, 90, interval=80)
    picker = shape_list(mask, ("fish", "disc", "square", "star", "horse", *_REAL))

    def draw(panels: list[Panel], mask: Array, n: int) -> Numbers:
        points = _outline(picker.original)
        u = fl.images.to_xy(points) @ (1, 1j)
        backdrop(panels[0], points, "Outline")
        trail(panels[0], points[: n + 1], colors.INK)
        dots(panels[0], points[0], colors.INK, "start", 9)
        dots(panels[0], points[n], colors.RED, "point n", 12)
        for values, color, name in ((u.real, colors.BLUE, "x(n)"), (u.imag, colors.ORANGE, "y(n)")):
            panels[1].line(range(_N), values, color, name)
            panels[1].points(n, values[n], color, size=11)
        panels[1].vline(n, colors.RED)
        panels[1].axes("Two signals", x="n", y="pixels from the centre", xlim=(0, _N))
        return {"n": n, "x(n)": round(u[n].real), "y(n)": round(u[n].imag)}

    def point_at(x: float, y: float) -> dict[str, int]:
        return {"n": nearest(_outline(picker.original), x, y)}

    return (
        Explorer(draw, panels=[[2, 3]], mask=picker, n=steps)
        .on_drag(0, point_at, "Drag the point along the outline.")
        .on_drag(1, lambda x, _: {"n": x}, "Or drag along the signals.")
    )


@remember
def _reach(points: Array, harmonics: int) -> Array:
    """Two corners of a box that holds every circle at every point of the outline."""
    F, k = fl.shape.fourier_descriptors(points), fl.shape.harmonic_orders(harmonics)
    arrows = F[k] * np.exp(2j * np.pi * np.outer(np.arange(_N), k) / _N)
    tails, radii = F[0] + arrows.cumsum(axis=1) - arrows, np.abs(F[k])
    centres = np.array([-tails.imag, tails.real])
    return np.array([(centres - radii).min(axis=(1, 2)), (centres + radii).max(axis=(1, 2))])


def _spectrum(panel: Panel, F: Array, harmonics: int) -> None:
    """The magnitudes on a logarithmic scale, which starts at 0.01."""
    k = np.arange(-40, 41)
    height = np.log10(np.maximum(np.abs(F[k]), 0.01)) + 2
    panel.area(k, height, colors.PALE, "dropped")
    panel.area(k, height * (abs(k) <= harmonics), colors.BLUE, "kept")
    panel.bars([-harmonics, harmonics], height[abs(k) == harmonics], colors.ORANGE, "±K", width=1)
    top = max(4.5, height.max() + 0.4)
    decades = {float(power): f"{10.0 ** (power - 2):g}" for power in range(int(top) + 1)}
    panel.axes("Radii", x="k", y="|F[k]|, pixels", xlim=(-41, 41), ylim=(0, top), yticks=decades)


def circles(mask: OwnImage = None, yours: Yours = None) -> Explorer:
    """The outline rebuilt from its first harmonics, as a sum of rotating arrows.

    `yours(F, K)` is a function that gives the complex points of the rebuilt outline.
    """
    steps = Steps("point n", _N - 1, 215, interval=80)
    picker = shape_list(mask, ("horse", *_REAL, "fish", "ellipse", "square", "star"))
    unit_circle = np.exp(2j * np.pi * np.linspace(0, 1, 49))

    def draw(panels: list[Panel], mask: Array, harmonics: int, n: int) -> Numbers:
        points = _outline(picker.original)
        F, k = fl.shape.fourier_descriptors(points), fl.shape.harmonic_orders(harmonics)
        rebuilt = fl.shape.rebuild_outline(F, harmonics)
        joints = np.cumsum(np.append(F[0], F[k] * np.exp(2j * np.pi * k * n / _N)))
        # Circles too small to see are left out, but their arms are all drawn.
        seen = np.abs(F[k]) > 0.015 * np.abs(F).max()
        rims = joints[:-1][seen, None] + np.abs(F[k])[seen, None] * unit_circle
        wheels, whole, spectrum = panels
        backdrop(wheels, points, "Rotating arrows", 0.14, holding=_reach(points, harmonics))
        wheels.segments(np.stack([rims.real, -rims.imag], axis=-1), colors.GREY, width=1)
        trail(wheels, rebuilt[: n + 1], colors.BLUE)
        trail(wheels, np.column_stack([-joints.imag, joints.real]), colors.RED, width=2)
        dots(wheels, rebuilt[n], colors.RED)
        _spectrum(spectrum, F, harmonics)
        error = np.hypot(*(rebuilt - points).T)
        numbers = {
            "circles": str(len(k)),
            "radii at K and −K": f"{abs(F[harmonics]):.1f}, {abs(F[-harmonics]):.1f}",
            "RMS error, pixels": f"{np.sqrt(np.mean(error**2)):.1f}",
            "greatest error": f"{error.max():.1f}",
        }
        theirs = rebuilt
        if yours is not None:
            u = run_yours(yours, F, harmonics, like=rebuilt @ (-1j, 1))
            theirs = np.column_stack([-u.imag, u.real])
            numbers["yours differs by"] = f"{np.hypot(*(theirs - rebuilt).T).max():.2f}"
        backdrop(whole, points, "Rebuilt", 0.14, holding=np.vstack([rebuilt, theirs]))
        if yours is not None:
            trail(whole, np.vstack([theirs, theirs[:1]]), colors.ORANGE, "yours", width=7)
        ring(whole, rebuilt, label="featlab" * (yours is not None))
        return numbers

    harmonics = slider("harmonics K", 1, 40, 40 if yours is None else 8)
    return Explorer(draw, mask=picker, harmonics=harmonics, n=steps).on_drag(
        2, lambda x, _: {"harmonics": abs(x)}, "Click a harmonic to keep all up to it."
    )


def changes(mask: OwnImage = None) -> Explorer:
    """What moving, scaling and rotating an outline, and changing its start, do to its descriptors."""
    k = np.arange(-5, 6)
    ticks = {float(i): str(i).replace("-", "−") for i in k[1::2]}
    picker = shape_list(mask, ("horse", *_REAL, "fish", "key", "star"))
    shift = slider("move right", 0, 60, 0, 5)

    def draw(
        panels: list[Panel], mask: Array, move: int, scale: float, angle: int, start: int
    ) -> Numbers:
        shift.max = 60 * picker.scale
        points = _outline(picker.original)
        changed = scale * turned(np.roll(points, -start, axis=0), angle) + (0, shift.value)
        before, after = (fl.shape.fourier_descriptors(p) for p in (points, changed))
        shape, sizes, phases = panels
        shape.polygons([points[:, ::-1]], colors.PALE)
        ring(shape, changed)
        dots(shape, changed[0], colors.INK, "start", 10)
        side = 1.55 * np.hypot(*points.T).max()
        shape.axes(
            "Outline", xlim=(-side, side + shift.max), ylim=(side, -side), equal=True, boxed=False
        )
        sizes.bars(k, np.abs(after[k]), colors.SKY, "now")
        sizes.points(k, np.abs(before[k]), colors.INK, "at first", size=7)
        top = max(1.1 * shift.max, 1.55 * np.abs(before).max())
        sizes.axes(
            "Magnitude", x="k", y="|F[k]|, pixels", xlim=(-5.7, 5.7), ylim=(0, top), xticks=ticks
        )
        present = k[np.abs(before[k]) > 1e-6]  # Zero has no phase.
        gained = np.angle(after[present] / before[present], deg=True).round(6)
        phases.hline(0, colors.PALE)
        phases.points(present, 180 - (180 - gained) % 360, colors.RED, size=10)
        degrees = {float(d): f"{d}°".replace("-", "−") for d in range(-180, 181, 90)}
        phases.axes(
            "Change of phase",
            x="k",
            xlim=(-5.7, 5.7),
            ylim=(-195, 195),
            xticks=ticks,
            yticks=degrees,
        )
        return {
            "|F[0]|": f"{abs(after[0]):.1f}",
            "|F[1]|": f"{abs(after[1]):.1f}",
            "|F[−1]|": f"{abs(after[-1]):.1f}",
            "|F[−1]| / |F[1]|": f"{abs(after[-1] / after[1]):.3f}",
        }

    def start_at(x: float, y: float) -> dict[str, int]:
        scale, angle = (explorer.controls[name].value for name in ("scale", "angle"))
        return {
            "start": nearest(scale * turned(_outline(picker.original), angle), x - shift.value, y)
        }

    explorer = Explorer(
        draw,
        mask=picker,
        move=shift,
        scale=slider("scale", 0.5, 1.5, 1.0, 0.05),
        angle=slider("rotation, °", 0, 180, 0, 5),
        start=slider("start", 0, _N - 1, 0),
    )
    return explorer.on_drag(0, start_at, "Drag the starting point along the outline.")


@cache
def _collection() -> tuple[list[str], list[Array], Array]:
    """Four bent and rotated phantoms of each kind: their names, outlines and signatures."""
    names = [name for name in fl.phantoms.SILHOUETTES for _ in range(4)]
    masks = (
        fl.phantoms.silhouette(name, 160, angle=67 * seed, wobble=0.06, seed=seed)
        for seed, name in enumerate(names)
    )
    outlines = [fl.shape.trace_boundary(mask) for mask in masks]
    return names, outlines, np.array([fl.shape.fourier_signature(o, _MOST) for o in outlines])


def retrieval(mask: OwnImage = None) -> Explorer:
    """The phantoms whose signatures are nearest to that of a shape."""
    picker = shape_list(mask, ("fish", "leaf", "key", "star", "square", "horse", *_REAL))

    def draw(panels: list[Panel], mask: Array, harmonics: int, angle: int) -> Numbers:
        names, outlines, signatures = _collection()
        outline = turned(boundary_of(picker.original), angle)
        signature = fl.shape.fourier_signature(outline, harmonics)
        stored = signatures[:, : len(signature)]
        found = fl.shape.nearest_signatures(signature, stored)
        backdrop(panels[0], outline, "Your shape")
        ring(panels[0], outline, colors.INK)
        k = fl.shape.harmonic_orders(harmonics)[1:]
        panels[1].bars(k, signature, colors.GREY, "your shape")
        panels[1].points(k, stored[found.indices[0]], colors.BLUE, "the nearest")
        top = np.ceil(5.5 * max(signature.max(), stored[found.indices[0]].max(), 0.1)) / 5
        panels[1].axes(
            "Signature", x="k", y="|F[k]| / |F[1]|", xlim=(-_MOST - 1, _MOST + 1), ylim=(0, top)
        )
        for panel, index, distance in zip(panels[2:], *found, strict=True):
            backdrop(panel, outlines[index], f"{names[index]}: {distance:.3f}")
            ring(panel, outlines[index])
        return {}

    return Explorer(
        draw,
        panels=[[1, 2], [1] * 5],
        mask=picker,
        harmonics=slider("harmonics K", 1, _MOST, 10),
        angle=slider("rotation, degrees", 0, 345, 0, 15),
    )
