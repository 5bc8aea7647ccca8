"""Explorers for lesson 00, images, masks and conventions."""

import numpy as np

import featlab as fl
from featlab.classroom import (
    BadSetting,
    Comparison,
    Explorer,
    ImageChoice,
    OwnImage,
    Yours,
    choice,
    run_yours,
    slider,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.grey_levels import box, shares
from featlab.validation import Array, BoolArray

_SAMPLES = ("coins", "camera", "chelsea", "text")
_ZOOM = 5


def pixels(image: OwnImage = None) -> Explorer:
    """A magnifying glass that shows the numbers behind a few pixels."""

    def draw(panels: list[Panel], image: Array, down: int, across: int) -> Numbers:
        panels[0].image(image, "Image")
        panels[0].axes(x="column", y="row")
        rows, cols = box(panels[0], image.shape, down, across, _ZOOM)
        panels[0].hline((rows.start + rows.stop - 1) / 2, colors.ORANGE, dashed=True)
        panels[0].vline((cols.start + cols.stop - 1) / 2, colors.ORANGE, dashed=True)
        patch = image[rows, cols]
        title = f"image[{rows.start}:{rows.stop}, {cols.start}:{cols.stop}]"
        panels[1].matrix(patch, title, colors="gray", limits=(0, 255))
        panels[1].axes(
            x="column",
            y="row",
            xticks={i: str(cols.start + i) for i in range(patch.shape[1])},
            yticks={i: str(rows.start + i) for i in range(patch.shape[0])},
        )
        return {
            "shape": str(image.shape),
            "darkest here": patch.min(),
            "brightest here": patch.max(),
        }

    return Explorer(
        draw,
        panels=2,
        image=ImageChoice(_SAMPLES, image),
        down=slider("down, %", 0, 100, 17),
        across=slider("across, %", 0, 100, 5),
    )


def masks(image: OwnImage = None) -> Explorer:
    """A mask made by a comparison, and the pixels that it picks out."""

    def draw(panels: list[Panel], image: Array, level: int, brighter: bool) -> Numbers:
        def keep(values: Array) -> BoolArray:
            return values > level if brighter else values <= level

        mask, levels = keep(image), np.arange(256)
        share = shares(image) * keep(levels)
        panels[0].image(image, "image")
        panels[1].image(mask, f"mask = image {'>' if brighter else '<='} {level}")
        panels[2].image(image, "The pixels that it keeps")
        panels[2].overlay(~mask, colors.SKY, 1, "outside")
        return {
            "pixels inside": f"{np.count_nonzero(mask):,}",
            "share of the image": f"{share.sum():.1%}",
            "their mean": f"{levels @ share / share.sum():.1f}" if share.any() else "none",
        }

    return Explorer(
        draw,
        image=ImageChoice(_SAMPLES, image),
        level=slider("level", 0, 255, 120),
        brighter=choice("keep", {"brighter pixels": True, "the others": False}),
    )


def wrap_around(image: OwnImage = None) -> Explorer:
    """Brightening in 8 bits, beside what was meant."""

    def draw(panels: list[Panel], image: Array, add: int) -> Numbers:
        levels, step = np.arange(256, dtype=np.uint8), np.uint8(add)
        panels[0].image(image + step, f"image + {add}, in uint8")
        panels[1].image(np.minimum(image, 255 - step) + step, "In floats, then clipped")
        panels[2].line(
            levels, np.minimum(levels, 255 - step) + step, colors.BLUE, "clipped", width=6
        )
        panels[2].line(levels, levels + step, colors.ORANGE, "uint8")
        panels[2].axes(
            "What each level becomes", x="before", y="after", xlim=(0, 255), ylim=(0, 265)
        )
        return {
            f"200 + {add} in uint8": (200 + add) % 256,
            "pixels that wrap round": f"{shares(image)[256 - add :].sum():.1%}",
        }

    return Explorer(draw, image=ImageChoice(_SAMPLES, image), add=slider("add", 0, 255, 50, 5))


def quantising(image: OwnImage = None, yours: Yours = None) -> Explorer:
    """An image cut down to a few grey levels; with `yours(image, levels)`, by the student too."""

    def draw_yours(panels: list[Panel], image: Array, levels: int) -> Numbers:
        if image.min() == image.max():
            raise BadSetting("This image is constant. Choose another to try your function on.")
        values = image.astype(float)
        expected = fl.quantize(values, levels)
        result = run_yours(yours, values, levels, like=expected)
        return Comparison(result, expected, "image").draw(panels)

    def draw(panels: list[Panel], image: Array, levels: int) -> Numbers:
        present = np.flatnonzero(shares(image))
        low, high = int(present[0]), int(present[-1])
        values = np.arange(low, high + 1)
        bins = fl.quantize(values[None], levels)[0]
        shades = np.zeros(256, np.uint8)
        shades[values] = bins * 255.0 / (levels - 1)
        panels[0].image(image, "Image")
        panels[1].image(shades.take(image), f"{levels} levels")
        panels[2].line(np.repeat(values, 2) + np.tile([-0.5, 0.5], values.size), np.repeat(bins, 2))
        panels[2].axes(
            "The staircase",
            x="old value v",
            y="new level q",
            xlim=(0, 255),
            ylim=(-0.5, levels - 0.5),
            yticks={q: str(q) for q in range(0, levels, -(-levels // 8))},
        )
        return {"minimum": low, "maximum": high, "width of a bin": f"{(high - low) / levels:.1f}"}

    samples = ImageChoice(("camera", "coins", "chelsea", "moon"), image)
    drawing = draw if yours is None else draw_yours
    return Explorer(drawing, image=samples, levels=slider("levels L", 2, 32, 4))


def directions() -> Explorer:
    """One step to a neighbour, as array indices and as x and y."""

    def draw(panels: list[Panel], angle: int) -> Numbers:
        step = fl.images.NEIGHBOURS[angle // 45]
        (row, col), (x, y) = step.tolist(), fl.images.to_xy(step).tolist()
        cells = np.zeros((3, 3))
        cells[1, 1], cells[1 + row, 1 + col] = 0.25, 0.5
        ticks = {-1.0: "−1", 0.0: "0", 1.0: "+1"}
        for panel, end, up in zip(panels, ((col, row), (x, y)), (-1, 1), strict=True):
            panel.image(
                cells, colors="Blues", limits=(0, 1), extent=(-1.5, 1.5, -1.5 * up, 1.5 * up)
            )
            panel.arrow((0, 0), end, width=4)
        panels[0].axes(
            "In the array",
            x="change of column",
            y="change of row",
            xticks=ticks,
            yticks=ticks,
            equal=True,
        )
        panels[1].axes("In a formula", x="x", y="y", xticks=ticks, yticks=ticks, equal=True)
        return {"angle": f"{angle}°", "(row, col)": str((row, col)), "(x, y)": str((x, y))}

    return Explorer(draw, panels=2, angle=slider("angle, °", 0, 315, 0, 45))
