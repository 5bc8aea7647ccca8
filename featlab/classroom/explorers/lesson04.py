"""Explorers for lesson 04, Fourier descriptors."""

from functools import cache

import numpy as np

import featlab as fl
from featlab.classroom import BadSetting, Explorer, OwnImage, ShapeChoice, Steps, remember, slider
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.outline_marks import (
    backdrop,
    boundary_of,
    dots,
    posed,
    ring,
    trail,
    turned,
)
from featlab.validation import Array

_N = 256
_MOST = 12  # harmonics in a signature


@remember
def _outline(mask: Array) -> Array:
    """Evenly spaced points, with the origin at their mean."""
    boundary = boundary_of(mask)
    if len(boundary) == 1:
        raise BadSetting("A single pixel has no outline to walk round. Try a larger shape.")
    points = fl.shape.resample_outline(boundary, _N)
    return points - points.mean(axis=0)


def walk(mask: OwnImage = None) -> Explorer:
    """A point going round the outline, and its two coordinates as signals."""
    steps = Steps("point n", _N - 1, 90, interval=80)

    def draw(panels: list[Panel], mask: Array, n: int) -> Numbers:
        points = _outline(mask)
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

    shapes = ShapeChoice(mask, ("fish", "disc", "square", "star", "key", "horse"))
    return Explorer(draw, panels=[[2, 3]], mask=shapes, n=steps)


def circles(mask: OwnImage = None) -> Explorer:
    """The outline rebuilt from its first harmonics, by circles that ride on one another."""
    steps = Steps("point n", _N - 1, 215, interval=80)
    unit_circle = np.exp(2j * np.pi * np.linspace(0, 1, 49))

    def draw(panels: list[Panel], mask: Array, harmonics: int, n: int) -> Numbers:
        points = _outline(mask)
        F, k = fl.shape.fourier_descriptors(points), fl.shape.harmonic_orders(harmonics)
        rebuilt = fl.shape.rebuild_outline(F, harmonics)
        joints = np.cumsum(np.append(F[0], F[k] * np.exp(2j * np.pi * k * n / _N)))
        # Circles too small to see are left out, but their arms are all drawn.
        seen = np.abs(F[k]) > 0.015 * np.abs(F).max()
        rims = joints[:-1][seen, None] + np.abs(F[k])[seen, None] * unit_circle
        wheels, whole, spectrum = panels
        backdrop(wheels, points, "Turning circles", 0.14)
        wheels.segments(np.stack([rims.real, -rims.imag], axis=-1), colors.GREY, width=1)
        trail(wheels, rebuilt[: n + 1], colors.BLUE)
        trail(wheels, np.column_stack([-joints.imag, joints.real]), colors.RED, width=2)
        dots(wheels, rebuilt[n], colors.RED)
        backdrop(whole, points, "Rebuilt", 0.14)
        ring(whole, rebuilt)
        every = np.arange(-40, 41)
        height = np.log10(np.maximum(np.abs(F[every]), 0.01)) + 2
        spectrum.area(every, height, colors.PALE, "dropped")
        spectrum.area(every, height * (abs(every) <= harmonics), colors.BLUE, "kept")
        decades = {0.0: "0.01", 1: "0.1", 2: "1", 3: "10", 4: "100"}
        spectrum.axes(
            "Radii", x="k", y="|F[k]|, pixels", xlim=(-41, 41), ylim=(0, 4.5), yticks=decades
        )
        error = np.hypot(*(rebuilt - points).T)
        return {
            "circles": len(k),
            "root mean square error": f"{np.sqrt(np.mean(error**2)):.1f} px",
            "greatest error": f"{error.max():.1f} px",
        }

    shapes = ShapeChoice(mask, ("horse", "fish", "ellipse", "square", "star", "key"))
    return Explorer(draw, mask=shapes, harmonics=slider("harmonics K", 1, 40, 6), n=steps)


def changes(mask: OwnImage = None) -> Explorer:
    """What moving, scaling, turning and restarting an outline do to its descriptors."""
    k = np.arange(-5, 6)
    ticks = {float(i): str(i).replace("-", "−") for i in k}

    def draw(
        panels: list[Panel], mask: Array, move: int, scale: float, angle: int, start: int
    ) -> Numbers:
        points = _outline(mask) * 100 / np.hypot(*_outline(mask).T).max()
        changed = scale * turned(np.roll(points, -start, axis=0), angle) + (0, move)
        before, after = (fl.shape.fourier_descriptors(p) for p in (points, changed))
        shape, sizes, phases = panels
        shape.polygons([points[:, ::-1]], colors.PALE)
        ring(shape, changed)
        dots(shape, changed[0], colors.INK, "start", 10)
        shape.axes("Outline", xlim=(-160, 220), ylim=(160, -160), equal=True, boxed=False)
        sizes.bars(k, np.abs(after[k]), colors.SKY, "now")
        sizes.points(k, np.abs(before[k]), colors.INK, "at first", size=7)
        top = max(65, 1.55 * np.abs(before).max())
        sizes.axes("Magnitude", x="k", y="|F[k]|", xlim=(-5.7, 5.7), ylim=(0, top), xticks=ticks)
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

    return Explorer(
        draw,
        mask=ShapeChoice(mask),
        move=slider("move right", 0, 60, 0, 5),
        scale=slider("scale", 0.5, 1.5, 1.0, 0.05),
        angle=slider("turn, degrees", 0, 180, 30, 5),
        start=slider("start at point", 0, 64, 0),
    )


@cache
def _collection() -> tuple[list[str], list[Array], Array]:
    """Four bent and turned phantoms of each kind: their names, outlines and signatures."""
    names = [name for name in fl.phantoms.SILHOUETTES for _ in range(4)]
    masks = (
        fl.phantoms.silhouette(name, 160, angle=67 * seed, wobble=0.06, seed=seed)
        for seed, name in enumerate(names)
    )
    outlines = [fl.shape.trace_boundary(mask) for mask in masks]
    return names, outlines, np.array([fl.shape.fourier_signature(o, _MOST) for o in outlines])


def retrieval(mask: OwnImage = None) -> Explorer:
    """The phantoms whose signatures are nearest to that of a shape."""

    def draw(panels: list[Panel], mask: Array, harmonics: int, angle: int) -> Numbers:
        names, outlines, signatures = _collection()
        outline = boundary_of(posed(mask, 256, angle))
        signature = fl.shape.fourier_signature(outline, harmonics)
        stored = signatures[:, : len(signature)]
        found = fl.shape.nearest_signatures(signature, stored)
        backdrop(panels[0], outline, "Your shape")
        ring(panels[0], outline, colors.INK)
        k = fl.shape.harmonic_orders(harmonics)[1:]
        panels[1].bars(k, signature, colors.GREY, "your shape")
        panels[1].points(k, stored[found.indices[0]], colors.BLUE, "the nearest")
        top = np.ceil(5.5 * max(signature.max(), 0.1)) / 5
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
        mask=ShapeChoice(mask, ("fish", "leaf", "key", "star", "square", "letter F", "horse")),
        harmonics=slider("harmonics K", 1, _MOST, 10),
        angle=slider("turn, degrees", 0, 345, 0, 15),
    )
