"""Explorers for lesson 05, moments."""

from collections.abc import Callable
from functools import partial

import numpy as np

import featlab as fl
from featlab.classroom import (
    Explorer,
    OwnImage,
    ShapeChoice,
    choice,
    remember,
    slider,
    switch,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.outline_marks import posed, visible
from featlab.validation import Array

_STORED = ("disc", "square", "rectangle", "triangle", "star", "cross", "heart", "fish", "key")
_INVARIANTS = ("φ1", "φ2", "φ3", "φ7")


def weights(mask: OwnImage = None) -> Explorer:
    """What each pixel adds to a central moment."""

    def draw(panels: list[Panel], mask: Array, p: int, q: int, angle: int) -> Numbers:
        shape = posed(mask, 200, angle=angle, scale=1.3)
        row, col = fl.shape.centroid(shape)
        weight = np.outer((row - np.arange(200)) ** q, (np.arange(200) - col) ** p)
        share = weight * shape
        top = float(np.abs(share).max()) or 1.0
        panels[0].image(shape, "f(x, y)")
        # The root keeps small weights visible beside the largest.
        for panel, values, title in (panels[1], weight, "Weight"), (panels[2], share, "Product"):
            shades = np.sign(values) * np.sqrt(np.abs(values) / top)
            panel.image(shades, f"{title}: red +, blue −", colors="RdBu_r", limits=(-1.2, 1.2))
        for panel in panels:
            panel.points(col, row, colors.YELLOW, edge=colors.INK)
        return {
            "sum of the red": f"{share[share > 0].sum():,.0f}",
            "sum of the blue": f"{share[share < 0].sum():z,.0f}",
            f"μ{p}{q}": f"{fl.shape.central_moments(shape)[p, q]:z,.0f}",
        }

    return Explorer(
        draw,
        mask=ShapeChoice(mask, ("key", "fish", "horse", "letter F", "triangle")),
        p=slider("p", 0, 3, 2),
        q=slider("q", 0, 3, 0),
        angle=slider("angle", 0, 180, 0, 5),
    )


def _draw_ellipse(panel: Panel, found: fl.shape.Ellipse, color: str, label: str) -> None:
    t = np.linspace(0, 2 * np.pi, 61)
    upright = (found.major_axis * np.cos(t) + 1j * found.minor_axis * np.sin(t)) / 2
    # On to the far end of the major axis, which draws that axis too.
    curve = np.append(upright, -upright[0]) * np.exp(1j * np.radians(found.angle))
    panel.line(found.centroid_col + curve.real, found.centroid_row - curve.imag, color, label)
    panel.points(found.centroid_col, found.centroid_row, color)


def ellipse(mask: OwnImage = None) -> Explorer:
    """The equivalent ellipse, and how far a stray speck pulls it."""

    def draw(panels: list[Panel], mask: Array, angle: int, speck: int, distance: int) -> Numbers:
        shape = np.pad(posed(mask, 160, angle=angle), ((0, 0), (60, 300)))
        stray, first = np.zeros_like(shape), 140 + distance
        stray[80 - speck // 2 :, first:][:speck, :speck] = True
        clean, found = map(fl.shape.equivalent_ellipse, (shape, shape | stray))
        panels[0].image(np.where(shape | stray, np.uint8(170), np.uint8(255)), limits=(0, 255))
        _draw_ellipse(panels[0], clean, colors.BLUE, "shape alone")
        if speck:
            _draw_ellipse(panels[0], found, colors.RED, "with the speck")
        return {
            "speck, % of the shape": f"{100 * speck**2 / shape.sum():.1f}",
            "major axis": f"{found.major_axis:.0f}",
            "minor axis": f"{found.minor_axis:.0f}",
            "angle": f"{found.angle:z.0f}°",
            "eccentricity": f"{found.eccentricity:.2f}",
        }

    return Explorer(
        draw,
        panels=1,
        mask=ShapeChoice(mask, ("fish", "horse", "key", "letter F", "square", "star")),
        angle=slider("angle", -90, 90, 60, 5),
        speck=slider("speck's side", 0, 12, 6),
        distance=slider("its distance", 60, 360, 60, 10),
    )


@remember
def _ladder(shape: Array) -> dict[str, float]:
    """One value from each step on the way from raw moments to Hu's."""
    mu = fl.shape.central_moments(shape)
    eta = fl.shape.normalized_moments(shape)
    phi = fl.shape.hu_invariants(eta)
    return {
        "raw m20": fl.shape.raw_moments(shape)[2, 0],
        "central μ20": mu[2, 0],
        "normalised η20": eta[2, 0],
        "φ1": phi[0],
        "φ2": phi[1],
        "φ3": phi[2],
        "φ3 as misprinted": (eta[2, 0] - eta[0, 2]) ** 2 + (3 * eta[2, 1] - eta[0, 3]) ** 2,
        "φ7": phi[6],
    }


@remember
def _original(mask: Array) -> dict[str, float]:
    return _ladder(posed(mask, 420, scale=0.75))


def _verdict(name: str, old: float, new: float) -> tuple[str, str]:
    if np.isclose(new, old, rtol=0.05, atol=0):
        return "holds", colors.BLUE
    if np.isclose(-new, old, rtol=0.35, atol=0):
        return "changes sign", colors.RED
    # Only the grid can change a true invariant.
    return ("pixel noise", colors.GREY) if name in _INVARIANTS else ("changes", colors.RED)


def _compare(panel: Panel, before: dict[str, float], after: dict[str, float]) -> None:
    for x, heading in (0.52, "at first"), (0.76, "now"):
        panel.text(x, 0, heading, colors.GREY, anchor=(1, 0.5))
    for line, name in enumerate(before, 1):
        old, new = before[name], after[name]
        verdict, color = _verdict(name, old, new)
        panel.text(0.01, line, name, anchor=(0, 0.5), size=18)
        for x, value in (0.52, old), (0.76, new):
            panel.text(x, line, f"{value:.3g}", anchor=(1, 0.5), size=18)
        panel.text(0.8, line, verdict, color, anchor=(0, 0.5), size=18, bold=color == colors.RED)
    panel.axes(xlim=(0, 1), ylim=(len(before) + 0.5, -0.5), boxed=False)


def invariance(mask: OwnImage = None) -> Explorer:
    """Move, scale, turn and mirror a shape, beside the values that hold and those that do not."""

    def draw(
        panels: list[Panel], mask: Array, shift: int, scale: float, angle: int, mirror: bool
    ) -> Numbers:
        shape = fl.phantoms.pose(
            mask, 420, angle=angle, scale=0.75 * scale, shift=(0, shift), mirror=mirror
        )
        panels[0].image(shape, "Shape")
        _compare(panels[1], _original(mask), _ladder(visible(shape)))
        return {}

    # Leaning, because a side that lies along the grid gains or loses a whole row of pixels at once.
    shapes = {
        name: partial(fl.phantoms.silhouette, name, 512, angle=-12.5)
        for name in ("letter F", "key", "leaf")
    }
    return Explorer(
        draw,
        panels=[[1, 2]],
        mask=ShapeChoice(mask, {**shapes, "horse": partial(fl.sample, "horse")}),
        mirror=switch("mirror"),
        shift=slider("move", -60, 60, 0, 15),
        scale=slider("scale", 0.7, 1.3, 1, 0.1),
        angle=slider("turn", 0, 355, 0, 5),
    )


def _log_hu(mask: Array) -> Array:
    phi = fl.shape.hu_moments(mask)
    return np.sign(phi) * np.log10(np.abs(phi) + 1e-30)


@remember
def _library(describe: Callable[[Array], Array]) -> tuple[list[Array], Array]:
    shapes = [fl.phantoms.silhouette(name, 160) for name in _STORED]
    return shapes, np.array([describe(shape) for shape in shapes])


def matching(mask: OwnImage = None) -> Explorer:
    """The nearest stored shape, by three ways of comparing Hu's moments."""

    def draw(
        panels: list[Panel], mask: Array, describe: Callable[[Array], Array], angle: int, size: int
    ) -> Numbers:
        query = posed(mask, size, angle=angle)
        shapes, stored = _library(describe)
        distances = np.linalg.norm(stored - describe(query), axis=1)
        best, second = np.argsort(distances)[:2]
        places = np.arange(len(_STORED))
        panels[0].image(query, "Query")
        tints = [colors.ORANGE if place == best else colors.BLUE for place in places]
        panels[1].bars(places, distances, tints, sideways=True)
        panels[1].points(distances[best], best, colors.ORANGE, edge=colors.INK)
        panels[1].axes(
            "Stored shapes", x="distance", ylim=(8.6, -0.6), yticks=dict(enumerate(_STORED))
        )
        panels[2].image(shapes[best], f"Nearest: {_STORED[best]}")
        return {
            "nearest": f"{_STORED[best]}, {distances[best]:.3f}",
            "next": f"{_STORED[second]}, {distances[second]:.3f}",
        }

    methods = {
        "logarithms": _log_hu,
        "plain φ": fl.shape.hu_moments,
        "hu_signature": fl.shape.hu_signature,
    }
    return Explorer(
        draw,
        panels=[[1, 1.5, 1]],
        mask=ShapeChoice(mask, ("triangle", "star", "square", "cross", "heart", "fish", "key")),
        describe=choice("compare", methods),
        angle=slider("turn", 0, 355, 0, 5),
        size=slider("size", 40, 240, 160, 20),
    )
