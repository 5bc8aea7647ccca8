"""Explorers for lesson 03, polygons and chain codes."""

import textwrap

import ipywidgets as widgets
import numpy as np

import featlab as fl
from featlab.classroom import (
    BadSetting,
    Explorer,
    OwnImage,
    ShapeChoice,
    Steps,
    choice,
    remember,
    slider,
)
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
from featlab.images.directions import NEIGHBOURS
from featlab.shape import Split
from featlab.validation import Array

_polygon = remember(fl.shape.approximate_polygon)


def _in_fives(code: Array, most: int) -> str:
    """A code in groups of five digits, which can be read and wrapped."""
    groups = textwrap.wrap(fl.shape.chain_text(code[:most]), 5)
    return " ".join(groups) + " …" * (len(code) > most) or "(no digits)"


@remember
def _coarse(mask: Array) -> Array:
    """Few enough pixels to see each one, with a margin of one."""
    small = mask if max(mask.shape) <= 24 else posed(mask, 24, scale=1.3)
    rows, cols = np.nonzero(small)
    return np.pad(small[rows.min() : rows.max() + 1, cols.min() : cols.max() + 1], 1)


def _neighbourhood(panel: Panel, window: Array, heading: int, digit: int) -> None:
    panel.image(window, "The search, from the right", colors="Greys", limits=(0, 3))
    tried = (heading - 2 + np.arange((digit - heading + 2) % 8)) % 8
    for k, (row, col) in enumerate(NEIGHBOURS + 1):
        panel.text(col + 0.3 * (col - 1), row + 0.3 * (row - 1), str(k), size=22, bold=True)
    rows, cols = (NEIGHBOURS[tried] + 1).T
    panel.points(cols, rows, colors.RED, "outside", size=16, marker="X")
    for start, end, color, label in (
        (1 - NEIGHBOURS[heading], np.ones(2), colors.BLUE, "came"),
        (np.ones(2), 1 + NEIGHBOURS[digit], colors.ORANGE, "goes"),
    ):
        panel.arrow((start[1], start[0]), (end[1], end[0]), color, width=4)
        panel.legend(label, color=color, linewidth=4)


def tracing(mask: OwnImage = None) -> Explorer:
    """The walk round a small shape, one pixel a step, and the digit that each step writes."""
    steps = Steps("step", 40, 9, interval=500)

    def draw(panels: list[Panel], mask: Array, step: int) -> Numbers:
        small = _coarse(mask)
        boundary = boundary_of(small)
        code = fl.shape.chain_code(boundary)
        if not len(code):
            raise BadSetting("A single pixel has no neighbour to walk to. Try a larger shape.")
        step = steps.within(len(code))
        (row, col), heading = boundary[step], code[step - 1] if step else 6
        panels[0].image(small, "The walk", colors="Greys", limits=(0, 3))
        trail(panels[0], boundary[: step + 1], colors.BLUE)
        dots(panels[0], boundary[: step + 1], colors.BLUE, size=5)
        dots(panels[0], boundary[0], colors.INK, "start", 9)
        dots(panels[0], boundary[step], colors.ORANGE, "here", 11)
        _neighbourhood(panels[1], small[row - 1 : row + 2, col - 1 : col + 2], heading, code[step])
        panels[2].paragraph(_in_fives(code[: step + 1], 140), "The code so far", size=22)
        return {
            "came in direction": heading,
            "looks first at": (heading - 2) % 8,
            "goes in direction": code[step],
            "steps in all": len(code),
        }

    shapes = ShapeChoice(mask, ("fish", "heart", "letter F", "key", "star", "horse"))
    return Explorer(draw, mask=shapes, step=steps)


@remember
def _splits(boundary: Array) -> list[Split]:
    """Down to the slider's least deviation. A larger one stops the same run earlier."""
    splits = list(fl.shape.polygon_splits(boundary, 1))
    if not splits:
        raise BadSetting("A polygon needs three boundary pixels. Try a larger shape.")
    return splits


def _show_split(panel: Panel, boundary: Array, split: Split, color: str, label: str) -> None:
    a, point, b = boundary[list(split[:3])]
    share = np.clip((point - a) @ (b - a) / max((b - a) @ (b - a), 1), 0, 1)
    trail(panel, np.array([point, a + share * (b - a)]), color, label, width=4)
    dots(panel, point, color, size=10)


def splitting(mask: OwnImage = None) -> Explorer:
    """The polygon, one split a step, with the greatest deviation drawn."""
    steps = Steps("splits", 40, 2, interval=700)

    def draw(panels: list[Panel], mask: Array, limit: int, step: int) -> Numbers:
        boundary = boundary_of(mask)
        splits = _splits(boundary)
        deviations = np.array([split.deviation for split in splits])
        needed = 1 + int(np.append(deviations[1:] <= limit, True).argmax())
        step = steps.within(needed + 1)
        corners = {splits[0].start, splits[0].stop, *(split.vertex for split in splits[:step])}
        polygon = boundary[sorted(corners)]
        shape, curve = panels
        backdrop(shape, boundary, "Finished" if step == needed else "The next split")
        ring(shape, polygon, label="polygon")
        dots(shape, polygon, colors.BLUE)
        color = colors.GREEN if step == needed else colors.RED
        shown = deviations[: needed + 1]
        curve.line(range(len(shown)), shown, colors.GREY)
        curve.hline(limit, colors.INK, "maximum deviation", dashed=True)
        if step < len(splits):
            _show_split(shape, boundary, splits[step], color, "greatest deviation")
            curve.points(step, deviations[step], color, size=11)
        curve.axes(
            "Greatest deviation",
            x="splits made",
            y="pixels",
            xlim=(-0.5, needed + 0.5),
            xticks={float(i): str(i) for i in range(0, needed + 1, 1 + needed // 10)},
            ylim=(0, 1.1 * max(limit, shown.max())),
        )
        return {
            "boundary pixels": len(boundary),
            "vertices": len(polygon),
            "greatest deviation": f"{deviations[step]:.1f}" if step < len(splits) else "1 or less",
            "vertices when finished": needed + 2,
        }

    limit = slider("maximum deviation", 1, 40, 10)
    return Explorer(draw, panels=2, mask=ShapeChoice(mask), limit=limit, step=steps)


def primitives(mask: OwnImage = None) -> Explorer:
    """From boundary to polygon to primitives to digits."""

    def draw(panels: list[Panel], mask: Array, n: int, limit: int, length: int) -> Numbers:
        boundary = boundary_of(mask)
        polygon = _polygon(boundary, limit)
        code = fl.shape.chain_code(polygon, directions=n, length=length)
        chain = fl.shape.decode_chain(code, polygon[0], directions=n, length=length)
        backdrop(panels[0], boundary, "Polygon", 0.12)
        ring(panels[0], polygon, label="sides")
        dots(panels[0], polygon, colors.BLUE, "vertices")
        backdrop(panels[1], boundary, "Primitives", 0.12)
        trail(panels[1], chain, colors.RED, "chain")
        dots(panels[1], chain, colors.RED, size=min(5, length / 2))
        dots(panels[1], chain[0], colors.INK, "start", 9)
        panels[2].paragraph(_in_fives(code, 150), "Chain code", size=19)
        return {
            "boundary pixels": len(boundary),
            "vertices": len(polygon),
            "digits": len(code),
            "bits": len(code) * round(np.log2(n)),
            "gap at the end": np.hypot(*(chain[-1] - chain[0])),
        }

    return Explorer(
        draw,
        panels=[[4, 4, 3]],
        mask=ShapeChoice(mask),
        n=choice("directions", [4, 8, 16], 8),
        limit=slider("maximum deviation", 1, 40, 4),
        length=slider("primitive length", 2, 40, 14),
    )


def _arrows(panel: Panel, starts: Array, steps: Array, code: Array, color: str) -> None:
    """Each step as an arrow, with its digit on its shaft."""
    ends, unit = starts + steps, steps / np.hypot(*steps.T)[:, None]
    barbs = [ends + 0.25 * turned(unit, angle) for angle in (155, -155)]
    strokes = np.stack([starts, ends, barbs[0], barbs[1], ends], axis=1)
    panel.segments(strokes[..., ::-1], color, width=2.5)
    if len(code) <= 40:
        places = starts + 0.4 * steps
        for (row, col), digit in zip(places, fl.shape.chain_text(code), strict=True):
            panel.text(col, row, digit, size=17, backing=colors.WHITE)


def decoding(code: str = "110000554455533") -> Explorer:
    """Type a code, and see the path that it describes."""

    def draw(panels: list[Panel], text: str, n: int) -> Numbers:
        try:
            digits = fl.shape.chain_digits(text, directions=n)
        except ValueError:
            raise BadSetting(f"With {n} directions, use only the digits 0 to {n - 1:x}.") from None
        key, walk = panels
        moves = fl.shape.chain_primitives(n)
        for digit, (row, col) in enumerate(moves):
            key.arrow((0, 0), (col, row), colors.GREY)
            beyond = 1 + 0.22 / np.hypot(row, col)
            key.text(beyond * col, beyond * row, f"{digit:x}", size=20, bold=True)
        reach = np.abs(moves).max() + 0.5
        key.axes("Digits", xlim=(-reach, reach), ylim=(reach, -reach), equal=True, boxed=False)
        path = fl.shape.decode_chain(digits, directions=n)
        _arrows(walk, path[:-1], moves[digits], digits, colors.BLUE)
        dots(walk, path[0], colors.INK, "start", 13)
        dots(walk, path[-1], colors.ORANGE, "end", 9)
        (top, left), (bottom, right) = path.min(axis=0) - 0.8, path.max(axis=0) + 0.8
        walk.axes("The path", xlim=(left, right), ylim=(bottom, top), equal=True, boxed=False)
        down, across = path[-1]
        where = f"{abs(across)} {'left' if across < 0 else 'right'}, {abs(down)} {'down' if down > 0 else 'up'}"
        return {"digits": len(digits), "the path ends": where if path[-1].any() else "at its start"}

    text = widgets.Text(code, description="code", layout={"width": "460px"})
    return Explorer(draw, panels=[[1, 2]], text=text, n=choice("directions", [4, 8, 16], 8))


def shape_numbers(mask: OwnImage = None) -> Explorer:
    """What turning a shape, and starting elsewhere, do to its code and to its shape number."""

    def draw(panels: list[Panel], mask: Array, angle: int, start: int) -> Numbers:
        boundary = boundary_of(mask)
        upright = boundary - (boundary.min(axis=0) + boundary.max(axis=0)) / 2
        reach = np.hypot(*upright.T).max() + 1
        outline, length = turned(upright, angle), len(boundary) / 28
        first, code = (fl.shape.chain_code(p, length=length) for p in (upright, outline))
        chain = fl.shape.decode_chain(code, outline[0], length=length)
        start %= max(len(code), 1)
        code = np.roll(code, -start)
        shape, words = panels[0], panels[1]
        shape.polygons([outline[:, ::-1]], colors.PALE)
        ring(shape, chain, colors.RED)
        dots(shape, chain, colors.RED, size=5)
        dots(shape, chain[start], colors.INK, "start", 11)
        side = 1.15 * reach
        shape.axes("Chain", xlim=(-side, side), ylim=(side, -side), equal=True, boxed=False)
        words.axes(xlim=(0, 1), ylim=(3, 0), boxed=False)
        verdicts = {}
        stages = {
            "code": fl.shape.chain_digits,
            "first difference": fl.shape.first_difference,
            "shape number": fl.shape.shape_number,
        }
        for row, (name, stage) in enumerate(stages.items()):
            same = np.array_equal(stage(first), stage(code))
            verdicts[name] = "unchanged" if same else "changed"
            for drop, text, color in (
                (0, name.capitalize(), colors.INK),
                (0.27, _in_fives(stage(first), 40), colors.GREY),
                (0.54, _in_fives(stage(code), 40), colors.BLUE if same else colors.RED),
            ):
                words.text(
                    0.13 * bool(drop),
                    row + drop,
                    text,
                    color,
                    size=21,
                    anchor=(0, 1),
                    bold=not drop,
                )
            for drop, text in ((0.27, "at first"), (0.54, "now")):
                words.text(0, row + drop, text, colors.GREY, size=21, anchor=(0, 1))
        return verdicts

    return Explorer(
        draw,
        panels=[[1, 2]],
        mask=ShapeChoice(mask, ("fish", "letter F", "leaf", "key", "star", "horse")),
        angle=slider("turn, degrees", 0, 345, 0, 15),
        start=slider("start at digit", 0, 12, 4),
    )
