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
    reduce,
    remember,
    run_yours,
    slider,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.images.levels import robust_limits
from featlab.validation import Array, BoolArray

_SAMPLES = ("coins", "camera", "chelsea", "ct_head", "text")
_ZOOM = 5
_histogram = remember(fl.statistical.histogram)
_reduced = remember(reduce)


@remember
def _black_and_white(original: Array) -> tuple[float, float]:
    """The values of a file that its picture shows as 0 and as 255."""
    return (0, 255) if original.dtype == np.uint8 else robust_limits(original)


def pixels(image: OwnImage = None) -> Explorer:
    """A magnifying glass that shows the numbers behind a few pixels."""
    picker = ImageChoice(_SAMPLES, image)
    sliders = {"row": slider("row", 0, 302, 52), "col": slider("column", 0, 383, 22)}

    def draw(panels: list[Panel], image: Array, row: int, col: int) -> Numbers:
        original = picker.original
        for control, length in zip(sliders.values(), original.shape, strict=True):
            control.max = length - 1
        shape = np.array(original.shape)
        row, col = place = np.minimum((row, col), shape - 1)
        top, left = start = np.clip(place - _ZOOM // 2, 0, np.maximum(shape - _ZOOM, 0))
        bottom, right = np.minimum(start + _ZOOM, shape)
        patch = original[top:bottom, left:right]

        panels[0].image(image, "Image", extent=(-0.5, shape[1] - 0.5, shape[0] - 0.5, -0.5))
        panels[0].hline(row, colors.ORANGE, dashed=True)
        panels[0].vline(col, colors.ORANGE, dashed=True)
        panels[0].axes(x="column", y="row", equal=True)
        title = f"image[{top}:{bottom}, {left}:{right}]"
        panels[1].matrix(patch, title, colors="gray", limits=_black_and_white(original))
        panels[1].axes(
            x="column",
            y="row",
            xticks={i: str(left + i) for i in range(patch.shape[1])},
            yticks={i: str(top + i) for i in range(patch.shape[0])},
        )
        return {
            "shape": str(original.shape),
            f"image[{row}, {col}]": f"{original[row, col]:g}",
            "darkest here": f"{patch.min():g}",
            "brightest here": f"{patch.max():g}",
        }

    explorer = Explorer(draw, panels=2, image=picker, **sliders)
    return explorer.on_drag(0, lambda x, y: {"row": y, "col": x}, "Drag the lines over the image.")


def masks(image: OwnImage = None) -> Explorer:
    """A mask made by a comparison, and the pixels that it selects."""
    picker = ImageChoice(_SAMPLES, image)

    def draw(panels: list[Panel], image: Array, level: int, brighter: bool) -> Numbers:
        # The slider runs from black to white; the comparison is in the file's own units.
        black, white = _black_and_white(picker.original)
        threshold = float(f"{black + (white - black) * level / 255:g}")

        def keep(values: Array) -> BoolArray:
            return values > threshold if brighter else values <= threshold

        mask, (levels, p) = keep(_reduced(picker.original)), _histogram(picker.original)
        inside = p * keep(levels)
        panels[0].image(image, "image")
        panels[1].image(mask, f"mask = image {'>' if brighter else '<='} {threshold:g}")
        panels[2].image(image, "The pixels that it keeps")
        panels[2].overlay(~mask, colors.SKY, 1, "outside")
        return {
            "pixels inside": f"{inside.sum() * picker.original.size:,.0f}",
            "fraction of the image": f"{inside.sum():.1%}",
            "their mean": f"{levels @ inside / inside.sum():.5g}" if inside.any() else "none",
        }

    return Explorer(
        draw,
        image=picker,
        level=slider("level", 0, 255, 120),
        brighter=choice("keep", {"brighter pixels": True, "the others": False}),
    )


def wrap_around(image: OwnImage = None) -> Explorer:
    """Brightening in 8 bits, beside what was meant."""
    picker = ImageChoice(("coins", "camera", "chelsea", "text"), image)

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
        is_8_bit = picker.original.dtype == np.uint8
        present, p = _histogram(picker.original if is_8_bit else image)
        label = "pixels above 255" if is_8_bit else "above 255, in this 8-bit copy"
        return {
            f"200 + {add} in uint8": (200 + add) % 256,
            label: f"{p[present > 255 - add].sum():.1%}",
        }

    return Explorer(draw, image=picker, add=slider("add", 0, 255, 0, 5))


def quantising(image: OwnImage = None, yours: Yours = None) -> Explorer:
    """An image reduced to a few grey levels; with `yours(image, levels)`, by the student too."""
    picker = ImageChoice(("camera", "coins", "chelsea", "ct_head", "moon"), image)

    def draw_yours(panels: list[Panel], image: Array, levels: int) -> Numbers:
        if image.min() == image.max():
            raise BadSetting("This image is constant. Choose another to try your function on.")
        values = image.astype(float)
        expected = fl.quantize(values, levels)
        result = run_yours(yours, values, levels, like=expected)
        return Comparison(result, expected, "image").draw(panels)

    def draw(panels: list[Panel], image: Array, levels: int) -> Numbers:
        low, high = map(float, _histogram(picker.original).levels[[0, -1]])
        few = fl.quantize(_reduced(picker.original), levels, limits=(low, high))
        edges = np.linspace(low, high, levels + 1)
        panels[0].image(image, "Image")
        panels[1].image(few, f"{levels} levels", limits=(0, levels - 1))
        panels[2].line(np.repeat(edges, 2)[1:-1], np.repeat(range(levels), 2))
        panels[2].axes(
            "The bins",
            x="old value v",
            y="new level q",
            ylim=(-0.5, levels - 0.5),
            yticks={q: str(q) for q in range(0, levels, -(-levels // 8))},
        )
        return {
            "minimum": f"{low:g}",
            "maximum": f"{high:g}",
            "width of a bin": f"{(high - low) / levels:g}",
        }

    if yours is not None:
        return Explorer(draw_yours, image=picker, levels=slider("levels L", 2, 32, 4))
    return Explorer(draw, image=picker, levels=slider("levels L", 2, 32, 2))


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

    def towards(x: float, y: float) -> dict[str, float]:
        return {"angle": round(np.degrees(np.arctan2(y, x)) / 45) % 8 * 45}

    explorer = Explorer(draw, panels=2, angle=slider("angle, °", 0, 315, 0, 45))
    return explorer.on_drag(0, lambda col, row: towards(col, -row), "Click a neighbour.")
