"""Explorers for lesson 06, the Hough transform and morphology."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import ndimage
from skimage.feature import canny

import featlab as fl
from featlab.classroom import (
    Comparison,
    Explorer,
    ImageChoice,
    OwnImage,
    ShapeChoice,
    State,
    Steps,
    Yours,
    choice,
    reduce,
    remember,
    run_yours,
    slider,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.shape import Line, LineVotes
from featlab.validation import Array

_SIDE = 256
_BATCHES = 20
_line_votes = remember(fl.shape.line_votes)
_hough_lines = remember(fl.shape.hough_lines)
_size_map = remember(fl.shape.size_map)


def _samples(*names: str, side: int = _SIDE) -> dict[str, Callable[[], Array]]:
    """Phantoms and images by name, at a size that is quick to work on."""

    def load(name: str) -> Array:
        if name == "retinal vessels":
            return reduce(fl.sample("vessels_mask")[200:456, 300:556], side)
        if name == "cell":
            return fl.sample("cell")[270:480, 320:540]
        if name in fl.phantoms.SILHOUETTES:
            return fl.phantoms.silhouette(name, side)
        return reduce(fl.sample(f"{name}_mask" if name in ("skull", "vertebra") else name), side)

    return {name: partial(load, name) for name in names}


def _if_reduced(picker: ImageChoice, in_the_file: Numbers | None = None) -> Numbers:
    """For a large image of the reader's: say that a copy was measured, and give the file's value."""
    if picker.scale == 1:
        return {}
    return {"measured on a copy": f"{picker.scale} times smaller", **(in_the_file or {})}


def _rho_in_the_file(line: Line, scale: int) -> Numbers:
    # A reduced pixel stands at the middle of its block, not at the block's first pixel.
    angle = np.radians(line.theta)
    rho = scale * line.rho + (scale - 1) / 2 * (np.cos(angle) - np.sin(angle))
    return {"ρ in the file": f"{rho:z.0f}"}


@remember
def _outline(mask: Array) -> Array:
    return mask & ~fl.shape.erosion(mask)


@remember
def _chance(shape: tuple[int, ...]) -> Array:
    return np.random.default_rng(0).random(shape)


@remember
def _edges(image: Array, blur: float) -> Array:
    return canny(image, sigma=blur)


@remember
def _cluttered_edges(image: Array, percent: int) -> Array:
    return _edges(image, 2) | (_chance(image.shape) < percent / 100)


@remember
def _voters(edges: Array, batches: int) -> Array:
    """The edge pixels that have voted so far, from the top row down."""
    pixels, voters = np.flatnonzero(edges), np.zeros(edges.shape, bool)
    voters.flat[pixels[: len(pixels) * batches // _BATCHES]] = True
    return voters


def _draw_voters(panel: Panel, edges: Array, voters: Array) -> None:
    panel.image(edges * np.uint8(90) + voters * np.uint8(165), "Edges: white after voting")


def _accumulator(panel: Panel, table: LineVotes, shape: tuple[int, ...], highest: int) -> None:
    # The highest of every three cells, since an average would dim the peaks; and the square
    # root, so that single votes still show.
    cells = table.votes[:, : len(table.rho) // 3 * 3]
    pooled = np.maximum(np.maximum(cells[:, ::3], cells[:, 1::3]), cells[:, 2::3])
    low = table.rho[0] - 0.5
    panel.image(
        np.sqrt(pooled.T[::-1]),
        colors="magma",
        limits=(0, 0.9 * max(highest, 1) ** 0.5),
        extent=(-0.5, 179.5, low, low + cells.shape[1]),
    )
    panel.axes(
        "Accumulator: bright is more votes",
        x="θ, degrees",
        y="ρ, pixels",
        ylim=(low, shape[1]),
        xticks={angle: str(angle) for angle in (0, 45, 90, 135)},
    )


def _peak_near(table: LineVotes, theta: float, rho: float) -> Line:
    """The highest cell within a fingertip of this place, where one cell is too small to hit."""
    distance = np.hypot((table.theta[:, None] - theta) / 4, (table.rho - rho) / 12)
    k, j = np.unravel_index(((distance < 1) * table.votes - distance).argmax(), distance.shape)
    return Line(int(table.theta[k]), int(table.rho[j]), int(table.votes[k, j]))


def _draw_lines(
    panel: Panel, lines: list[Line], shape: tuple[int, ...], color: str = colors.ORANGE
) -> None:
    panel.segments([line.ends(shape)[:, ::-1] for line in lines], color, width=2)
    panel.axes(cropped=True)


def line_and_cell(mask: OwnImage = None) -> Explorer:
    """One line over an outline, and its one cell in the accumulator."""
    shapes = _samples("triangle", "square", "star", "letter F", "disc", "vertebra")
    picker = ShapeChoice(mask, shapes, side=_SIDE)

    def draw(panels: list[Panel], mask: Array, theta: int, rho: int) -> Numbers:
        outline = _outline(mask)
        table = _line_votes(outline)
        k, j = np.unravel_index(table.votes.argmax(), table.votes.shape)
        line = Line(theta, rho, int(table.votes[theta, table.rho == rho].sum()))
        panels[0].image(outline, "Outline, and your line")
        _draw_lines(panels[0], [line], mask.shape)
        _accumulator(panels[1], table, mask.shape, table.votes[k, j])
        if table.rho[0] <= rho <= mask.shape[1]:
            panels[1].points(theta, rho, "none", size=15, edge=colors.WHITE)
        return {
            "your line": f"θ = {theta}°, ρ = {rho}",
            "its votes": line.pixels,
            "highest peak": f"θ = {k}°, ρ = {table.rho[j]}",
            "the peak's votes": table.votes[k, j],
            **_if_reduced(picker, _rho_in_the_file(line, picker.scale)),
        }

    def choose(theta: float, rho: float) -> dict[str, float]:
        table = _line_votes(_outline(picker.value))
        peak = _peak_near(table, theta, rho)
        if 3 * peak.pixels > table.votes.max():
            return {"theta": peak.theta, "rho": peak.rho}
        return {"theta": theta, "rho": rho}

    explorer = Explorer(
        draw,
        panels=[[2, 3]],
        mask=picker,
        theta=slider("angle θ", 0, 179, 60),
        rho=slider("distance ρ", -360, 256, -60),
    )
    return explorer.on_drag(1, choose, "Click a peak to see its line, or drag the ring.")


def lines(image: OwnImage = None) -> Explorer:
    """The accumulator filling as the edge pixels of a photograph vote."""
    picker = ImageChoice(_samples("camera", "brick", "rocket", "ultrasound"), image, side=_SIDE)

    def draw(
        panels: list[Panel],
        image: Array,
        batches: int,
        count: int,
        clutter: int,
        clicked: tuple[float, float] | None,
    ) -> Numbers:
        edges = _cluttered_edges(image, clutter)
        voters = _voters(edges, batches)
        table, found = _line_votes(voters), _hough_lines(voters, count, min_pixels=10)
        _draw_voters(panels[0], edges, voters)
        _accumulator(panels[1], table, image.shape, _line_votes(edges).votes.max())
        panels[2].image(image, "Lines found")
        peak = [_peak_near(table, *clicked)] if clicked else []
        for shown, color, ring in (
            (found, colors.ORANGE, colors.WHITE),
            (peak, colors.SKY, colors.SKY),
        ):
            thetas, rhos = [line.theta for line in shown], [line.rho for line in shown]
            panels[1].points(thetas, rhos, "none", size=13, edge=ring)
            _draw_lines(panels[2], shown, image.shape, color)
        best = f"θ = {found[0].theta:.0f}°, ρ = {found[0].rho:z.0f}" if found else "none"
        return {
            "pixels that voted": int(voters.sum()),
            "best line": best,
            **_if_reduced(picker, _rho_in_the_file(found[0], picker.scale) if found else None),
            "clicked peak": f"{peak[0].pixels} votes" if peak else "none",
        }

    explorer = Explorer(
        draw,
        panels=[[3, 4, 3]],
        image=picker,
        batches=Steps("voting step", _BATCHES, _BATCHES, interval=250),
        count=slider("lines", 1, 10, 4),
        clutter=slider("clutter, %", 0, 10, 0),
        clicked=State(),
    )
    return explorer.on_click(1, lambda *place: {"clicked": place}, "Click a peak to see its line.")


def circles(image: OwnImage = None) -> Explorer:
    """The votes for centres, at one radius."""
    picker = ImageChoice(_samples("cell", "coins", "coffee", side=400), image, side=400)
    unit_circle = np.exp(1j * np.linspace(0, 2 * np.pi, 33))

    def draw(panels: list[Panel], image: Array, radius: int, batches: int) -> Numbers:
        voters = _voters(_edges(image, 3), batches)
        votes = fl.shape.circle_votes(voters, [radius])[0]
        found = fl.shape.hough_circles(voters, [radius], 30)
        _draw_voters(panels[0], _edges(image, 3), voters)
        # The square root lets single votes show.
        panels[1].image(
            np.sqrt(votes), "Votes for centres", colors="magma", limits=(0, (3 * radius) ** 0.5)
        )
        panels[2].image(image, "Circles, 35% or more complete")
        rings = np.array([circle.col + 1j * circle.row + radius * unit_circle for circle in found])
        panels[2].segments(np.stack([rings.real, rings.imag], -1), colors.ORANGE, width=2.5)
        panels[2].axes(cropped=True)
        return {
            "radius": radius,
            "highest peak": votes.max(),
            "circles found": len(found),
            **_if_reduced(picker, {"radius in the file": radius * picker.scale}),
        }

    return Explorer(
        draw,
        image=picker,
        radius=slider("radius", 8, 80, 63),
        batches=Steps("voting step", _BATCHES, _BATCHES, interval=250),
    )


@remember
def _speckled(mask: Array, percent: float) -> Array:
    return mask ^ (_chance(mask.shape) < percent / 100)


def morphology(mask: OwnImage = None, yours: Yours = None) -> Explorer:
    """The four operations; or the student's erosion by a 3×3 square, `yours(mask)`, repeated."""
    side = _SIDE if yours is None else 128
    shapes = _samples("horse", "retinal vessels", "skull", "key", "star", side=side)
    picker, speckle = ShapeChoice(mask, shapes, side=side), slider("speckle, %", 0, 10, 0)

    def draw_yours(panels: list[Panel], mask: Array, repeats: int, speckle: int) -> Numbers:
        result = before = _speckled(mask, speckle)
        expected = fl.shape.erosion(before, fl.shape.structuring_element(repeats, "square"))
        for _ in range(repeats):
            result = run_yours(yours, result, like=expected)
        return Comparison(result, expected, "mask", over=before).draw(panels)

    def draw(
        panels: list[Panel], mask: Array, name: str, shape: str, radius: int, speckle: int
    ) -> Numbers:
        before, element = _speckled(mask, speckle), fl.shape.structuring_element(radius, shape)
        after = getattr(fl.shape, name)(before, element)
        panels[0].image(before, "Mask, and the element")
        stamp = np.zeros(np.add(mask.shape, 50), bool)
        stamp[4 : 4 + element.shape[0], 4 : 4 + element.shape[1]] = element
        panels[0].overlay(stamp[:-50, :-50], colors.GREEN, 1)
        panels[1].image(after, name.capitalize())
        panels[2].image(before, "The change")
        panels[2].overlay(before & ~after, colors.RED, 1, "removed")
        panels[2].overlay(after & ~before, colors.SKY, 1, "added")
        return {
            "area before": np.count_nonzero(before),
            "area after": np.count_nonzero(after),
            "components before": ndimage.label(before, np.ones((3, 3)))[1],
            "components after": ndimage.label(after, np.ones((3, 3)))[1],
            **_if_reduced(picker),
        }

    if yours is not None:
        return Explorer(
            draw_yours, mask=picker, repeats=slider("repeats", 1, 4, 1), speckle=speckle
        )
    return Explorer(
        draw,
        mask=picker,
        name=choice("operation", ("erosion", "dilation", "opening", "closing")),
        shape=choice("element", ("disc", "square", "diamond", "horizontal", "vertical")),
        radius=slider("radius", 0, 20, 5),
        speckle=speckle,
    )


def spectrum(mask: OwnImage = None) -> Explorer:
    """A shape opened by larger and larger discs."""
    shapes = _samples("retinal vessels", "horse", "skull", "key", "fish")
    picker = ShapeChoice(mask, shapes, side=_SIDE)

    def draw(panels: list[Panel], mask: Array, radius: int) -> Numbers:
        sizes = _size_map(mask)
        percent = 100 * np.bincount(sizes[mask]) / np.count_nonzero(mask)
        r = np.arange(len(percent))
        panels[0].image(mask, "What the disc can reach")
        panels[0].overlay(mask & (sizes < radius), colors.RED, 1, "too thin")
        panels[1].image(sizes, "Largest disc at each pixel", colors="magma", bar=True)
        panels[2].area(r, percent * (r < radius), colors.RED)
        panels[2].area(r, percent * (r >= radius), colors.BLUE)
        panels[2].vline(radius - 0.5, colors.INK)
        panels[2].axes(
            "Pattern spectrum", x="radius r", y="% of area", xlim=(-1, max(r[-1], 30) + 2)
        )
        mean = r @ percent / 100
        return {
            "radius": radius,
            "area left": f"{percent[radius:].sum():.1f}%",
            "mean radius": f"{mean:.1f}",
            "largest radius": r[-1],
            **_if_reduced(picker, {"mean in the file": f"{mean * picker.scale:.0f}"}),
        }

    explorer = Explorer(draw, mask=picker, radius=slider("radius", 0, 60, 7))
    return explorer.on_drag(2, lambda x, _: {"radius": x + 0.5}, "Drag the radius along the bars.")


def skeleton(mask: OwnImage = None) -> Explorer:
    """A skeleton's end points and junctions, as pinholes are made in the shape and closed again."""
    shapes = _samples("star", "retinal vessels", "horse", "key", "letter F")
    picker = ShapeChoice(mask, shapes, side=_SIDE)

    def draw(panels: list[Panel], mask: Array, holes: int, radius: int) -> Numbers:
        pierced, inner = mask.copy(), np.flatnonzero(fl.shape.erosion(mask, 3))
        pierced.flat[np.random.default_rng(0).permutation(inner)[:holes]] = False
        closed = fl.shape.closing(pierced, radius)
        found = fl.shape.skeleton(closed)
        panels[0].image(closed, "Mask")
        panels[1].image(closed * np.uint8(70) + found.mask * np.uint8(185), "Skeleton")
        ends, junctions = found.ends.T, found.junctions.T
        panels[1].points(ends[1], ends[0], colors.ORANGE, "end point", size=7)
        panels[1].points(junctions[1], junctions[0], colors.SKY, "junction", size=6, marker="s")
        return {
            "end points": len(found.ends),
            "junctions": len(found.junctions),
            "length": f"{found.length:.0f}",
            **_if_reduced(picker),
        }

    return Explorer(
        draw,
        panels=2,
        mask=picker,
        holes=slider("pinholes", 0, 12, 0),
        radius=slider("close first, radius", 0, 12, 0),
    )
