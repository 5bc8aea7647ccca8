"""Explorers for lesson 14, Otsu's threshold."""

import numpy as np

import featlab as fl
from featlab.classroom import Explorer, OwnImage, Yours, remember, run_yours, slider, switch
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.grey_levels import unit_noise
from featlab.classroom.explorers.thresholding import (
    View,
    image_choice,
    index_of,
    level_slider,
    view_of,
    written,
)
from featlab.threshold import Threshold
from featlab.validation import Array

_SAMPLES = ("coins", "cell", "ct_head", "mr_abdomen", "camera", "text", "page")
_otsu = remember(fl.threshold.otsu)


def _split_histogram(panel: Panel, view: View, t: float) -> None:
    panel.area(view.centres, view.percent * (view.centres <= t), colors.BLUE, "class 0")
    panel.area(view.centres, view.percent * (view.centres > t), colors.ORANGE, "class 1")
    panel.vline(t + view.step / 2, colors.INK)
    view.histogram_axes(panel, "Histogram")


@remember
def _your_variances(yours: Yours, best: Threshold) -> tuple[Array, Array]:
    """The student's function at some thresholds that leave neither class empty."""
    first, last = np.flatnonzero(best.histogram)[[0, -1]]
    places = np.unique(np.linspace(first, last - 1, 25).astype(int))
    step = (float(best.levels[-1]) - float(best.levels[0])) / (best.levels.size - 1)
    found = [run_yours(yours, best.histogram, t, like=0.0) for t in places.tolist()]
    return places, step**2 * np.array(found, float)


def threshold(image: OwnImage = None, yours: Yours = None) -> Explorer:
    """A threshold over the histogram and the within-class variance, which `yours(p, t)` gives."""
    picker, knob = image_choice(_SAMPLES, image), level_slider("threshold t", 255, 60)

    def draw(panels: list[Panel], image: Array, t: float) -> Numbers:
        photo, mask, histogram, curve = panels
        view, best = view_of(picker.original), _otsu(picker.original)
        t = view.follow(knob)
        within, place = best.within_class_variance, index_of(best.levels, t)
        photo.image(view.picture, "Image")
        mask.image(view.mask(t), "Pixels above t")
        _split_histogram(histogram, view, t)
        curve.line(view.centres, view.at_bars(best.levels, within), colors.GREEN)
        curve.vline(best.value, colors.GREY, "Otsu's t", dashed=True)
        curve.points(t, within[place], colors.INK, "t", size=11)
        numbers = {
            "t": written(t),
            "weight of class 0": f"{best.histogram[: place + 1].sum():.3f}",
            "within-class variance": written(within[place]),
            "Otsu's t": written(best.value),
            "least variance": written(within.min()),
        }
        limits: tuple[float, float] | None = (0, 1.1 * within.max())
        if yours is not None:
            places, found = _your_variances(yours, best)
            curve.points(best.levels[places], found, colors.RED, "yours", size=6)
            numbers["your largest error"] = written(abs(found - within[places]).max().round(6))
            limits = None
        view.axes(curve, "Within-class variance", "threshold t", "variance", ylim=limits)
        return numbers

    explorer = Explorer(draw, panels=[[1, 1, 1.25, 1.35]], image=picker, t=knob)
    explorer.on_drag(2, lambda x, y: {"t": x}, "Drag the threshold along the histogram.")
    return explorer.on_drag(3, lambda x, y: {"t": x}, "Drag the threshold along the curve.")


def two_tones(image: OwnImage = None) -> Explorer:
    """The image with each pixel replaced by its class mean, and the error that this leaves."""
    picker, knob = image_choice(_SAMPLES, image), level_slider("threshold t", 255, 180)

    def draw(panels: list[Panel], image: Array, t: float) -> Numbers:
        view, best = view_of(picker.original), _otsu(picker.original)
        t = view.follow(knob)
        levels, p = best.levels.astype(float), best.histogram
        dark, bright = (
            np.average(levels[members], weights=p[members]) if p[members].any() else t
            for members in (levels <= t, levels > t)
        )
        squared_error = p @ (levels - np.where(levels > t, bright, dark)) ** 2
        tones = np.linspace(dark, bright, 256)
        shades = fl.quantize(tones[None], 256, limits=(view.low, view.high))[0]
        pixels = view.pixels[0]
        panels[0].image(view.picture, "Image")
        panels[1].image(shades.take(view.mask(t)), "Each pixel as its class mean")
        panels[2].image(
            np.abs(pixels - np.where(pixels > t, bright, dark)),
            "Size of the error",
            colors="magma",
            limits=(0, (view.high - view.low) / 2),
            bar=True,
        )
        return {
            "t": written(t),
            "mean squared error": written(squared_error),
            "within-class variance": written(best.within_class_variance[index_of(levels, t)]),
            "variance explained": f"{1 - squared_error / best.within_class_variance[-1]:z.1%}",
        }

    return Explorer(draw, image=picker, t=knob)


def hard_cases() -> Explorer:
    """A phantom with known truth, under noise, uneven light and a shrinking object."""
    blobs = remember(fl.phantoms.blobs)

    def draw(panels: list[Panel], percent: int, noise: int, shade: int, flat: bool) -> Numbers:
        truth = blobs(percent / 100)
        light = np.linspace(1 - shade / 100, 1, truth.shape[1])
        scene = (np.where(truth, 170, 90) + noise * unit_noise(truth.shape)) * light
        image = scene.round().clip(0, 255).astype(np.uint8)
        if flat:
            image = fl.threshold.flatten(image)
        view, t = View(image), fl.threshold.otsu(image).value
        found = image > t
        panels[0].image(view.picture, "Phantom, flattened" if flat else "Phantom")
        _split_histogram(panels[1], view, t)
        panels[2].image(found, "Otsu's mask")
        panels[2].overlay(found != truth, colors.RED, 1, "wrong pixels")
        return {
            "Otsu's t": written(t),
            "true object": f"{truth.mean():.1%}",
            "found": f"{found.mean():.1%}",
            "wrong pixels": f"{(found != truth).mean():.1%}",
        }

    return Explorer(
        draw,
        percent=slider("object, % of image", 1, 50, 30),
        noise=slider("noise σ", 2, 40, 20),
        shade=slider("shadow, %", 0, 80, 0),
        flat=switch("flatten first"),
    )
