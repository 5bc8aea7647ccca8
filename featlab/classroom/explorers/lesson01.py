"""Explorers for lesson 01, histograms and statistical features."""

from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import featlab as fl
from featlab.classroom import (
    BadSetting,
    Comparison,
    Explorer,
    ImageChoice,
    OwnImage,
    Yours,
    choice,
    remember,
    run_yours,
    slider,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.grey_levels import box, unit_noise
from featlab.classroom.explorers.textures import SIDE, TEXTURES, Samples, display_limits
from featlab.images.levels import Limits
from featlab.statistical import Features
from featlab.statistical.histograms import summarize
from featlab.validation import Array

_BARS = 256

_histogram_of = remember(fl.statistical.histogram)


def _unit(image: Array) -> float:
    """One step of a slider in the file's units: 1 for 8 bits, or else 1/255 of its range."""
    low, high = display_limits(image)
    return float(f"{(high - low) / 255:.1g}") or 1


def _draw_histogram(panel: Panel, r: Array, p: Array, found: Features, limits: Limits) -> None:
    """The axis holds `limits`, and all but the most extreme 0.5% of the pixels at each end."""
    ends = r[np.minimum(p.cumsum().searchsorted([0.005, 0.995]), len(r) - 1)].tolist()
    low, high = min(limits[0], ends[0]), max(limits[1], ends[1])
    width, start = (high - low) / (_BARS - 1) or 1, low
    if r.dtype.kind != "f":
        # Each bar holds the same number of whole levels.
        width, start = np.ceil(width), low + (np.ceil(width) - 1) / 2
    centres = start + width * np.arange(np.ceil((high - start) / width) + 1)
    span = centres[0] - width / 2, centres[-1] + width / 2
    percent = 100 * np.histogram(r, len(centres), span, weights=p)[0]
    top = 1.35 * percent.max()
    left, right = np.clip(found.mean + found.variance**0.5 * np.array([-1, 1]), *span)
    panel.polygons(
        [[(left, 0), (right, 0), (right, top), (left, top)]], colors.ORANGE, "m ± σ", alpha=0.25
    )
    panel.area(centres, percent, colors.BLUE)
    panel.vline(found.mean, colors.RED, "mean m")
    panel.axes("Histogram", x="grey level r", y="% of pixels", xlim=span, ylim=(0, top))


def _describe(panel: Panel, r: Array, p: Array, limits: Limits) -> dict[str, str]:
    """Draw a histogram, and give its features."""
    # Hardly any two floats are equal, so their energy and entropy need bins.
    is_float = r.dtype.kind == "f"
    found = summarize(r, p, _BARS, limits) if is_float else summarize(r, p)
    _draw_histogram(panel, r, p, found, limits)
    form = ".4g" if is_float else "z.1f"
    return {
        "mean": format(found.mean, form),
        "variance": format(found.variance, form),
        "skewness": f"{found.skewness:z.2f}",
        "kurtosis": f"{found.kurtosis:z.2f}",
        f"energy, {_BARS} bins" if is_float else "energy": f"{found.energy:.4f}",
        f"entropy, {_BARS} bins" if is_float else "entropy, bits": f"{found.entropy:.2f}",
    }


def region(image: OwnImage = None) -> Explorer:
    """A square that is dragged over the image, with its histogram and moments."""
    samples = ("camera", "ct_head", "mr_abdomen", "cell", "coins", "brick")
    picker, sides = ImageChoice(samples, image, kind="stored"), slider("side", 8, 200, 80, 4)

    def draw(panels: list[Panel], image: Array, down: int, across: int, side: int) -> Numbers:
        limits, scale = display_limits(picker.original), picker.scale
        panels[0].image(image, "Image", limits=limits)
        place = box(panels[0], image.shape, down, across, side)
        patch = picker.original[tuple(slice(s.start * scale, s.stop * scale) for s in place)]
        panels[1].image(image[place], f"Region, {patch.shape[1]}×{len(patch)}", limits=limits)
        return _describe(panels[2], *fl.statistical.histogram(patch), limits)

    def centre_on(x: float, y: float) -> dict[str, float]:
        room = np.maximum(np.subtract(picker.value.shape, sides.value), 1)
        down, across = 100 * (np.array([y, x]) - (sides.value - 1) / 2) / room
        return {"down": down, "across": across}

    return Explorer(
        draw,
        panels=[[3, 2.2, 4]],
        image=picker,
        down=slider("down, %", 0, 100, 10),
        across=slider("across, %", 0, 100, 0),
        side=sides,
    ).on_drag(0, centre_on, "Drag the square over the image.")


def _lit(values: Array, gain: float, offset: float) -> Array:
    """As a camera would store it: integers are rounded, and stop at the ends of their type."""
    lit = gain * values.astype(np.float64) + offset
    if values.dtype.kind == "f":
        return lit
    ends = np.iinfo(values.dtype)
    return np.floor(lit + 0.5).clip(ends.min, ends.max).astype(values.dtype)


def lighting(image: OwnImage = None) -> Explorer:
    """Which features change with an offset or a gain, and which are invariant."""
    picker = ImageChoice(("brick", "mr_head", "cell", "text", "coins"), image, kind="stored")

    def draw(panels: list[Panel], image: Array, gain: float, offset: int) -> Numbers:
        limits, shift = display_limits(picker.original), offset * _unit(picker.original)
        # The light changes the levels, so the file's pixels need not be counted again.
        levels, p = _histogram_of(picker.original)
        r, first = np.unique(_lit(levels, gain, shift), return_index=True)
        lit = np.float32(gain) * image + np.float32(shift)
        title = f"{gain:.2f} × image {'−' if shift < 0 else '+'} {abs(shift):g}"
        panels[0].image(lit, title, limits=limits)
        return _describe(panels[1], r, np.add.reduceat(p, first), limits)

    return Explorer(
        draw,
        panels=[[2, 3]],
        image=picker,
        gain=slider("gain", 0.1, 2.0, 1.0, 0.05),
        offset=slider("offset", -100, 100, 0, 5),
    )


def _retina() -> Array:
    return fl.sample("retina")[520:776, 140:396]


def _your_contrast(image: OwnImage, yours: Yours) -> Explorer:
    """The student's function of a 3 × 3 patch, at every pixel of a small part of the image."""

    def draw(panels: list[Panel], image: Array, haze: int) -> Numbers:
        if min(image.shape) < 3:
            raise BadSetting("This image is smaller than a 3 × 3 patch.")
        lit = _lit(image, 1, haze)
        expected = fl.statistical.local_contrast(lit, centre=1, surround=3)[1:-1, 1:-1]
        patches = sliding_window_view(lit, (3, 3)).reshape(-1, 3, 3)
        result = [run_yours(yours, patch, like=0.0) for patch in patches]
        panels[0].image(lit, "Image")
        return Comparison(np.reshape(result, expected.shape), expected, "image").draw(panels[1:])

    picker = ImageChoice(("page", "microaneurysms", "camera"), image, side=32, crop=True)
    return Explorer(draw, panels=4, image=picker, haze=slider("haze", 0, 100, 0, 5))


def contrast(image: OwnImage = None, yours: Yours = None) -> Explorer:
    """Local contrast, as the windows and the light change. `yours` is f(patch), for 3 × 3 pixels."""
    if yours is not None:
        return _your_contrast(image, yours)

    def draw(
        panels: list[Panel], image: Array, centre: int, ring: int, light: int, haze: int
    ) -> Numbers:
        added = haze * _unit(image)
        lit = image * (light / 100) + added
        surround = centre + 2 * ring
        local = fl.statistical.local_contrast(lit, centre=centre, surround=surround)
        white = display_limits(image)[1]
        panels[0].image(lit, "Image", limits=(0, max(white, white * light / 100 + added)))
        for side, color, label in (
            (surround, colors.SKY, "surround"),
            (centre, colors.ORANGE, "centre"),
        ):
            square = side / 2 * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
            x, y = square + np.array(image.shape[::-1])[:, None] // 2
            panels[0].line(x, y, color, label, width=2)
        panels[1].image(local, "Local contrast C", colors="magma", limits=(0, 0.8), bar=True)
        return {
            "windows": f"{centre} and {surround}",
            "mean grey level": f"{lit.mean():.5g}",
            "mean contrast": f"{local.mean():.3f}",
            "greatest contrast": f"{local.max():.3f}",
        }

    samples = ("page", "mr_head", "cell", "camera", "coins")
    return Explorer(
        draw,
        panels=2,
        image=ImageChoice(samples, image, kind="stored", side=384, crop=True),
        centre=slider("centre", 1, 21, 3, 2),
        ring=slider("ring width", 1, 20, 3),
        light=slider("light, %", 10, 100, 100, 5),
        haze=slider("haze", 0, 100, 0, 5),
    )


@remember
def _gradient(image: Array, noise: int) -> tuple[Array, fl.statistical.Gradient, Array]:
    noisy = image + noise * _unit(image) * unit_noise(image.shape)
    gradient = fl.statistical.sobel(noisy)
    return noisy, gradient, gradient.magnitude


def edges(image: OwnImage = None) -> Explorer:
    """Sobel's gradient, the pixels that count as edges, and their directions."""

    def draw(panels: list[Panel], image: Array, view: str, threshold: int, noise: int) -> Numbers:
        (noisy, gradient, magnitude), unit = _gradient(image, noise), _unit(image)
        edge = magnitude > threshold * unit
        if view == "image":
            panels[0].image(noisy, "Image", limits=display_limits(image))
        elif view == "magnitude":
            panels[0].image(magnitude, "Magnitude", colors="magma", limits=(0, 60 * unit), bar=True)
        else:
            derivative, limits = getattr(gradient, view), (-40 * unit, 40 * unit)
            title = f"Derivative along {view}"
            panels[0].image(derivative, title, colors="RdBu_r", limits=limits, bar=True)
        panels[1].image(edge, f"Magnitude above {threshold * unit:g}")
        facing = fl.statistical.Gradient(gradient.x[edge], gradient.y[edge]).direction
        sectors = np.bincount((facing / 15 + 0.5).astype(int) % 24, minlength=24)
        percent = 100 * sectors / max(facing.size, 1)
        panels[2].bars(15 * np.arange(24), percent, width=13)
        panels[2].axes(
            "Directions",
            x="gradient direction, °",
            y="% of edge pixels",
            xlim=(-10, 355),
            ylim=(0, max(10, 1.1 * percent.max())),
            xticks={angle: str(angle) for angle in range(0, 360, 90)},
        )
        return {"edge density": f"{edge.mean():.3f}", "mean magnitude": f"{magnitude.mean():.3g}"}

    samples: Samples = {
        "coins": lambda: fl.sample("coins")[:SIDE, :SIDE],
        "mr_head": partial(fl.sample, "mr_head"),
        "brick": TEXTURES["brick"],
        "grass": TEXTURES["grass"],
        "retina": _retina,
        "camera": partial(fl.sample, "camera"),
    }
    views = {"image": "image", "x derivative": "x", "y derivative": "y", "magnitude": "magnitude"}
    return Explorer(
        draw,
        image=ImageChoice(samples, image, kind="stored", side=SIDE, crop=True),
        view=choice("show", views),
        threshold=slider("threshold", 1, 60, 15),
        noise=slider("noise σ", 0, 40, 0, 2),
    )
