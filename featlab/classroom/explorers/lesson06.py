"""Explorers for lesson 06, the Hough transform and morphology."""

import numpy as np
from scipy import ndimage
from skimage.feature import canny

import featlab as fl
from featlab.classroom import (
    Explorer,
    ImageChoice,
    OwnImage,
    ShapeChoice,
    Steps,
    choice,
    remember,
    slider,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.shape import Line, LineVotes
from featlab.validation import Array

_SIDE = 256
_SHARES = 20
_line_votes = remember(fl.shape.line_votes)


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


def _voted(panel: Panel, edges: Array, shares: int) -> Array:
    """Show the edges, and give those that have voted so far, from the top row down."""
    pixels, voters = np.flatnonzero(edges), np.zeros(edges.shape, bool)
    voters.flat[pixels[: len(pixels) * shares // _SHARES]] = True
    panel.image(edges * np.uint8(90) + voters * np.uint8(165), "Edges: white once they vote")
    return voters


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
        "Accumulator: brighter is more votes",
        x="θ, degrees",
        y="ρ, pixels",
        ylim=(low, shape[1]),
        xticks={angle: str(angle) for angle in (0, 45, 90, 135)},
    )


def _draw_lines(panel: Panel, lines: list[Line], shape: tuple[int, ...], width: float) -> None:
    panel.segments([line.ends(shape)[:, ::-1] for line in lines], colors.ORANGE, width=width)


def line_and_cell(mask: OwnImage = None) -> Explorer:
    """One line over an outline, and its one cell in the accumulator."""

    def draw(panels: list[Panel], mask: Array, theta: int, rho: int) -> Numbers:
        outline = _outline(mask)
        table = _line_votes(outline)
        k, j = np.unravel_index(table.votes.argmax(), table.votes.shape)
        votes = int(table.votes[theta, table.rho == rho].sum())
        panels[0].image(outline, "Outline, and your line")
        _draw_lines(panels[0], [Line(theta, rho, votes)], mask.shape, 1.5)
        _accumulator(panels[1], table, mask.shape, table.votes[k, j])
        panels[1].points(theta, rho, "none", size=15, edge=colors.WHITE)
        return {
            "your line": f"θ = {theta}°, ρ = {rho}",
            "its votes": votes,
            "highest peak": f"θ = {k}°, ρ = {table.rho[j]}",
            "the peak's votes": table.votes[k, j],
        }

    return Explorer(
        draw,
        panels=[[2, 3]],
        mask=ShapeChoice(mask, ("triangle", "square", "star", "letter F", "disc"), side=_SIDE),
        theta=slider("angle θ", 0, 179, 60),
        rho=slider("distance ρ", -360, 256, -60),
    )


def lines(image: OwnImage = None) -> Explorer:
    """The accumulator filling as the edge pixels of a photograph vote."""
    steps = Steps("twentieths voted", _SHARES, _SHARES, interval=250)

    def draw(panels: list[Panel], image: Array, shares: int, count: int, clutter: int) -> Numbers:
        edges = _cluttered_edges(image, clutter)
        voters = _voted(panels[0], edges, shares)
        table = fl.shape.line_votes(voters)
        found = fl.shape.hough_lines(voters, count, min_pixels=10)
        _accumulator(panels[1], table, image.shape, _line_votes(edges).votes.max())
        panels[1].points(
            [line.theta for line in found],
            [line.rho for line in found],
            "none",
            size=13,
            edge=colors.WHITE,
        )
        panels[2].image(image, "Lines found")
        _draw_lines(panels[2], found, image.shape, 2)
        best = f"θ = {found[0].theta:.1f}°, ρ = {found[0].rho:.0f}" if found else "none"
        return {
            "pixels voted": np.count_nonzero(voters),
            "highest peak": table.votes.max(),
            "best line": best,
        }

    return Explorer(
        draw,
        panels=[[3, 4, 3]],
        image=ImageChoice(("camera", "brick", "rocket", "text"), image, side=_SIDE),
        shares=steps,
        count=slider("lines", 1, 10, 4),
        clutter=slider("clutter, %", 0, 10, 0),
    )


def circles(image: OwnImage = None) -> Explorer:
    """The votes for centres, at one radius."""
    turn = np.exp(1j * np.linspace(0, 2 * np.pi, 33))

    def draw(panels: list[Panel], image: Array, radius: int, shares: int) -> Numbers:
        voters = _voted(panels[0], _edges(image, 3), shares)
        votes = fl.shape.circle_votes(voters, [radius])[0]
        found = fl.shape.hough_circles(voters, [radius], 30)
        panels[1].image(votes, "Votes for centres", colors="magma", limits=(0, 3 * radius))
        panels[2].image(image, "Rings at least 35% complete")
        rings = np.array([circle.col + 1j * circle.row + radius * turn for circle in found])
        panels[2].segments(np.stack([rings.real, rings.imag], -1), colors.ORANGE, width=2.5)
        return {"radius": radius, "highest peak": votes.max(), "circles found": len(found)}

    return Explorer(
        draw,
        image=ImageChoice(("coins", "coffee"), image, side=400),
        radius=slider("radius", 8, 80, 19),
        shares=Steps("twentieths voted", _SHARES, _SHARES, interval=250),
    )


@remember
def _speckled(mask: Array, percent: float) -> Array:
    return mask ^ (_chance(mask.shape) < percent / 100)


def morphology(mask: OwnImage = None) -> Explorer:
    """The four operations, with the pixels that each removes or adds."""

    def draw(
        panels: list[Panel], mask: Array, name: str, shape: str, radius: int, speckle: int
    ) -> Numbers:
        before, element = _speckled(mask, speckle), fl.shape.structuring_element(radius, shape)
        after = getattr(fl.shape, name)(before, element)
        panels[0].image(before, "Mask, and the element to scale")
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
            "pieces before": ndimage.label(before, np.ones((3, 3)))[1],
            "pieces after": ndimage.label(after, np.ones((3, 3)))[1],
        }

    return Explorer(
        draw,
        mask=ShapeChoice(mask, side=_SIDE),
        name=choice("operation", ("erosion", "dilation", "opening", "closing")),
        shape=choice("element", ("disc", "square", "diamond", "horizontal", "vertical")),
        radius=slider("radius", 0, 20, 5),
        speckle=slider("speckle, %", 0, 10, 0),
    )


def spectrum(mask: OwnImage = None) -> Explorer:
    """A shape sieved by ever larger discs."""
    size_map = remember(fl.shape.size_map)

    def draw(panels: list[Panel], mask: Array, radius: int) -> Numbers:
        sizes = size_map(mask)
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
        return {
            "radius": radius,
            "area left": f"{percent[radius:].sum():.1f}%",
            "mean radius": f"{r @ percent / 100:.1f}",
            "largest radius": r[-1],
        }

    return Explorer(draw, mask=ShapeChoice(mask, side=_SIDE), radius=slider("radius", 0, 60, 8))


def skeleton(mask: OwnImage = None) -> Explorer:
    """A skeleton's ends and junctions, as pinholes are made in the shape and closed again."""

    def draw(panels: list[Panel], mask: Array, holes: int, radius: int) -> Numbers:
        pierced, inner = mask.copy(), np.flatnonzero(fl.shape.erosion(mask, 3))
        pierced.flat[np.random.default_rng(0).permutation(inner)[:holes]] = False
        mended = fl.shape.closing(pierced, radius)
        bones = fl.shape.skeleton(mended)
        panels[0].image(mended, "Mask")
        panels[1].image(mended * np.uint8(70) + bones.mask * np.uint8(185), "Skeleton")
        ends, junctions = bones.ends.T, bones.junctions.T
        panels[1].points(ends[1], ends[0], colors.ORANGE, "end", size=7)
        panels[1].points(junctions[1], junctions[0], colors.SKY, "junction", size=6, marker="s")
        return {
            "ends": len(bones.ends),
            "junctions": len(bones.junctions),
            "length": f"{bones.length:.0f}",
        }

    return Explorer(
        draw,
        panels=2,
        mask=ShapeChoice(mask, ("star", "horse", "fish", "key", "letter F"), side=_SIDE),
        holes=slider("pinholes", 0, 12, 0),
        radius=slider("close first, radius", 0, 12, 0),
    )
