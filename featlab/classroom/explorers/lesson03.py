"""Explorers for lesson 03, polygons and chain codes."""

import textwrap

import ipywidgets as widgets
import numpy as np
from PIL import Image

import featlab as fl
from featlab.classroom import (
    BadSetting,
    Explorer,
    OwnImage,
    State,
    Steps,
    Yours,
    agree,
    choice,
    remember,
    run_yours,
    slider,
    switch,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.outline_marks import (
    backdrop,
    boundary_of,
    dots,
    nearest,
    posed,
    ring,
    shape_list,
    trail,
    turned,
    visible,
)
from featlab.images.directions import NEIGHBOURS
from featlab.images.extent import box_around
from featlab.shape import Split
from featlab.validation import Array

_polygon = remember(fl.shape.approximate_polygon)
_code = remember(fl.shape.chain_code)
_SHAPES = ("horse", "vertebra (CT)", "kidney (MR)", "liver", "fish", "key", "star")
# Digits are set out in this many rows and columns, with a gap after every fifth.
_ROWS, _COLUMNS, _GAP = 10, 15, 0.7


def _in_fives(code: Array, most: int) -> str:
    """A code in groups of five digits, which can be read and wrapped."""
    groups = textwrap.wrap(fl.shape.chain_text(code[:most]), 5)
    return " ".join(groups) + " …" * (len(code) > most) or "(no digits)"


def _digit_places(count: int) -> Array:
    row, col = np.divmod(np.arange(min(count, _ROWS * _COLUMNS)), _COLUMNS)
    return np.column_stack([row, col + _GAP * (col // 5)])


def _digits(
    panel: Panel, code: Array, title: str, marked: int | None, read: int | None = None
) -> None:
    """Digits to point at. One is marked, and those after the first `read` are grey."""
    places = _digit_places(len(code))
    for index, ((row, col), digit) in enumerate(zip(places, code, strict=False)):
        color = colors.INK if read is None or index < read else colors.GREY
        backing = colors.YELLOW if index == marked else None
        panel.text(col, row, f"{digit:x}", color, size=20, bold=index == marked, backing=backing)
    title += f": the first {len(places)}" * (len(places) < len(code))
    panel.axes(title, xlim=(-0.8, _COLUMNS + 2 * _GAP), ylim=(_ROWS - 0.4, -0.6), boxed=False)


def _digit_at(x: float, y: float, count: int) -> int:
    return nearest(_digit_places(max(count, 1)), x, y)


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
        (1 - NEIGHBOURS[heading], np.ones(2), colors.BLUE, "last step"),
        (np.ones(2), 1 + NEIGHBOURS[digit], colors.ORANGE, "next step"),
    ):
        panel.arrow((start[1], start[0]), (end[1], end[0]), color, width=4)
        panel.legend(label, color=color, linewidth=4)


def tracing(mask: OwnImage = None) -> Explorer:
    """The walk round a small shape, one pixel a step, and the digit that each step writes."""
    steps = Steps("step", 40, 9, interval=500)
    picker = shape_list(mask, ("fish", "heart", "key", "star", "horse", "vertebra (CT)"))

    def draw(panels: list[Panel], mask: Array, step: int) -> Numbers:
        small = _coarse(mask)
        boundary = boundary_of(small)
        code = fl.shape.chain_code(boundary)
        if not len(code):
            raise BadSetting("A single pixel has no neighbour to walk to. Try a larger shape.")
        step = steps.within(len(code))
        (row, col), heading = boundary[step], code[step - 1] if step else 6
        panels[0].image(small, "The walk, on a small copy", colors="Greys", limits=(0, 3))
        trail(panels[0], boundary[: step + 1], colors.BLUE)
        dots(panels[0], boundary[: step + 1], colors.BLUE, size=5)
        dots(panels[0], boundary[0], colors.INK, "start", 9)
        dots(panels[0], boundary[step], colors.ORANGE, "here", 11)
        _neighbourhood(panels[1], small[row - 1 : row + 2, col - 1 : col + 2], heading, code[step])
        panels[2].paragraph(_in_fives(code[: step + 1], 140), "The code so far", size=22)
        return {
            "last direction": heading,
            "search starts at": (heading - 2) % 8,
            "next direction": code[step],
            "steps in all": len(code),
        }

    return Explorer(draw, mask=picker, step=steps).on_drag(
        0,
        lambda x, y: {"step": nearest(boundary_of(_coarse(picker.value)), x, y)},
        "Drag along the boundary.",
    )


@remember
def _splits(boundary: Array) -> list[Split]:
    """Down to the slider's least deviation. A larger one stops the same run earlier."""
    splits = list(fl.shape.polygon_splits(boundary, 1))
    if not splits:
        raise BadSetting("A polygon needs three boundary pixels. Try a larger shape.")
    return splits


def _show_split(panel: Panel, boundary: Array, split: Split, color: str, label: str) -> None:
    a, point, b = boundary[list(split[:3])]
    fraction = np.clip((point - a) @ (b - a) / max((b - a) @ (b - a), 1), 0, 1)
    trail(panel, np.array([point, a + fraction * (b - a)]), color, label, width=4)
    dots(panel, point, color, size=10)


def splitting(mask: OwnImage = None) -> Explorer:
    """The polygon, one split a step, with the greatest deviation drawn."""
    steps = Steps("splits", 40, 2, interval=700)
    picker, maximum = shape_list(mask, _SHAPES), slider("maximum deviation", 1, 40, 10)

    def draw(panels: list[Panel], mask: Array, limit: int, step: int) -> Numbers:
        maximum.max = 40 * picker.scale
        boundary, limit = boundary_of(picker.original), maximum.value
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
        curve.line(range(len(shown[: step + 1])), shown[: step + 1], colors.GREY)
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

    return Explorer(draw, panels=2, mask=picker, limit=maximum, step=steps)


def primitives(mask: OwnImage = None) -> Explorer:
    """From boundary to polygon to primitives to digits. Point at a digit to see its step."""
    picker = shape_list(mask, _SHAPES)
    maximum, cell = slider("maximum deviation", 1, 40, 4), slider("primitive length", 2, 40, 14)

    def draw(
        panels: list[Panel], mask: Array, n: int, limit: int, length: int, pointed: int | None
    ) -> Numbers:
        maximum.max = cell.max = 40 * picker.scale
        boundary, length = boundary_of(picker.original), cell.value
        polygon = _polygon(boundary, maximum.value)
        code = _code(polygon, directions=n, length=length)
        chain = fl.shape.decode_chain(code, polygon[0], directions=n, length=length)
        backdrop(panels[0], boundary, "Polygon", 0.12)
        ring(panels[0], polygon, label="sides")
        dots(panels[0], polygon, colors.BLUE, "vertices")
        backdrop(panels[1], boundary, "Primitives", 0.12, holding=chain)
        trail(panels[1], chain, colors.RED, "chain")
        dots(panels[1], chain, colors.RED, size=min(5, length / 2 / picker.scale))
        dots(panels[1], chain[0], colors.INK, "start", 9)
        _digits(panels[2], code, "Chain code", pointed)
        step = "point at a digit"
        if pointed is not None and pointed < len(code):
            start, end = chain[pointed : pointed + 2]
            dots(panels[1], (start + end) / 2, colors.YELLOW, size=34)
            panels[1].arrow((start[1], start[0]), (end[1], end[0]), colors.INK, width=3)
            step = f"{code[pointed]:x}: {_in_words(end - start)}"
        return {
            "boundary pixels": len(boundary),
            "vertices": len(polygon),
            "digits": len(code),
            "bits": len(code) * round(np.log2(n)),
            "step": step,
        }

    return Explorer(
        draw,
        panels=[[4, 4, 3]],
        mask=picker,
        n=choice("directions", [4, 8, 16], 8),
        limit=maximum,
        length=cell,
        pointed=State(),
    ).on_hover(
        2,
        lambda x, y: {"pointed": _digit_at(x, y, _ROWS * _COLUMNS)},
        "Point at a digit to see its step.",
    )


def _in_words(move: Array) -> str:
    down, across = move
    parts = (across, "right" if across > 0 else "left"), (down, "down" if down > 0 else "up")
    return ", ".join(f"{abs(size):g} {way}" for size, way in parts if size)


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


def _compass(panel: Panel, moves: Array, marked: Array) -> None:
    for digit, (row, col) in enumerate(moves):
        color, width = (colors.RED, 5) if digit in marked else (colors.GREY, 2)
        panel.arrow((0, 0), (col, row), color, width=width)
        beyond = 1 + 0.22 / np.hypot(row, col)
        panel.text(beyond * col, beyond * row, f"{digit:x}", size=20, bold=True)
    reach = np.abs(moves).max() + 0.5
    panel.axes("Directions", xlim=(-reach, reach), ylim=(reach, -reach), equal=True, boxed=False)


def decoding(code: str = "110000554455533", yours: Yours = None) -> Explorer:
    """Type a code, and follow its path digit by digit.

    `yours(digits)` is a function that gives the (row, col) points of a code in eight directions.
    """
    steps = Steps("digits read", 15, 2 if yours is None else 15, interval=500)

    def draw(panels: list[Panel], text: str, read: int, n: int = 8) -> Numbers:
        try:
            digits = fl.shape.chain_digits(text, directions=n)
        except ValueError:
            raise BadSetting(f"With {n} directions, use only the digits 0 to {n - 1:x}.") from None
        (key, words, walk), read = panels, steps.within(len(digits) + 1)
        moves, whole = fl.shape.chain_primitives(n), fl.shape.decode_chain(digits, directions=n)
        path, last = whole[: read + 1], slice(max(read - 1, 0), read)
        _compass(key, moves, digits[last])
        _digits(words, digits, "Code", read - 1, read)
        numbers = {
            "digits read": f"{read} of {len(digits)}",
            "last step": _in_words(moves[digits[last]].sum(axis=0)) or "none",
            "position": _in_words(path[-1]) or "at the start",
        }
        if yours is not None:
            theirs = (
                run_yours(yours, digits[:read].tolist(), like=path, any_length=True)
                if read
                else path
            )
            trail(walk, theirs, colors.YELLOW, "yours", width=12)
            numbers["your points"] = "the same" if agree(theirs, path) else "different"
            whole = np.vstack([whole, theirs])
        _arrows(walk, path[:-1], moves[digits[:read]], digits[:read], colors.BLUE)
        _arrows(walk, path[last], moves[digits[last]], digits[last], colors.RED)
        dots(walk, path[0], colors.INK, "start", 13)
        dots(walk, path[-1], colors.ORANGE, "now", 9)
        (top, left), (bottom, right) = whole.min(axis=0) - 0.8, whole.max(axis=0) + 0.8
        walk.axes("The path", xlim=(left, right), ylim=(bottom, top), equal=True, boxed=False)
        return numbers

    text = widgets.Text(code, description="code", layout={"width": "380px", "max_width": "95%"})
    directions = {"n": choice("directions", [4, 8, 16], 8)} if yours is None else {}
    return Explorer(draw, panels=[[3, 3, 5]], text=text, **directions, read=steps).on_hover(
        1,
        lambda x, y: {"read": 1 + _digit_at(x, y, steps.slider.max)},
        "Point at a digit to see its step.",
    )


@remember
def _traced_at(mask: Array, angle: int) -> Array:
    """The boundary of the rotated mask, about its middle. Multiples of 90° lose no pixel."""
    image = Image.fromarray(np.pad(mask[box_around(mask)], 2) * np.uint8(255))
    rotated = np.asarray(image.rotate(angle, Image.Resampling.BILINEAR, expand=True)) > 127
    boundary = fl.shape.trace_boundary(visible(rotated))
    return boundary - (boundary.min(axis=0) + boundary.max(axis=0)) // 2


def _compare_codes(panel: Panel, first: Array, code: Array) -> Numbers:
    panel.axes("The first 40 digits", xlim=(0, 1), ylim=(3, 0), boxed=False)
    stages = {
        "code": fl.shape.chain_digits,
        "first difference": fl.shape.first_difference,
        "shape number": fl.shape.shape_number,
    }
    verdicts = {}
    for row, (name, stage) in enumerate(stages.items()):
        before, now = stage(first), stage(code)
        same = np.array_equal(before, now)
        verdicts[name] = "unchanged" if same else "changed"
        panel.text(0, row, name.capitalize(), size=19, anchor=(0, 1), bold=True)
        for drop, label, digits, color in (
            (0.29, "at first", before, colors.GREY),
            (0.58, "now", now, colors.BLUE if same else colors.RED),
        ):
            panel.text(0, row + drop, label, colors.GREY, size=19, anchor=(0, 1))
            panel.text(0.13, row + drop, _in_fives(digits, 40), color, size=19, anchor=(0, 1))
    return verdicts


def shape_numbers(mask: OwnImage = None) -> Explorer:
    """What rotating a mask, and starting elsewhere, do to its code and to its shape number."""
    picker = shape_list(
        mask, ("fish", "letter F", "leaf", "vertebra (CT)", "kidney (MR)", "horse"), size=40
    )
    rotation = slider("rotation, degrees", 0, 345, 0, 15)

    def draw(panels: list[Panel], mask: Array, coarse: bool, angle: int, start: int) -> Numbers:
        upright, boundary = _traced_at(picker.original, 0), _traced_at(picker.original, angle)
        outline = np.roll(boundary, -(start * len(boundary) // 100), axis=0)
        length = max(2, round(len(upright) / 28)) if coarse else 1
        first, code = _code(upright, length=length), fl.shape.chain_code(outline, length=length)
        chain, shape = fl.shape.decode_chain(code, outline[0], length=length), panels[0]
        shape.polygons([outline[:, ::-1]], colors.PALE)
        trail(shape, chain, colors.RED)
        dots(shape, chain[0], colors.INK, "start", 12)
        side = max(1.15 * np.hypot(*upright.T).max(), abs(chain).max(), abs(outline).max()) + 1
        shape.axes("Chain", xlim=(-side, side), ylim=(side, -side), equal=True, boxed=False)
        return {"primitive length": length, "digits": len(code)} | dict(
            _compare_codes(panels[1], first, code)
        )

    def start_at(x: float, y: float) -> dict[str, float]:
        boundary = _traced_at(picker.original, rotation.value)
        return {"start": 100 * nearest(boundary, x, y) / len(boundary)}

    return Explorer(
        draw,
        panels=[[1, 2]],
        mask=picker,
        coarse=switch("coarse grid"),
        angle=rotation,
        start=slider("start, % of boundary", 0, 99, 10),
    ).on_drag(0, start_at, "Drag the starting point.")
