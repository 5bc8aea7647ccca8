"""Explorers for lesson 14, Otsu's threshold."""

import numpy as np

import featlab as fl
from featlab.classroom import Explorer, ImageChoice, OwnImage, remember, slider
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.grey_levels import unit_noise
from featlab.threshold import Threshold
from featlab.validation import Array

_SAMPLES = ("coins", "camera", "text", "page", "cell")
_otsu = remember(fl.threshold.otsu)


def _split_histogram(panel: Panel, result: Threshold, t: int) -> None:
    levels, percent = result.levels, 100 * result.histogram
    panel.area(levels, percent * (levels <= t), colors.BLUE, "class 0")
    panel.area(levels, percent * (levels > t), colors.ORANGE, "class 1")
    panel.vline(t + 0.5, colors.INK)
    panel.axes("Histogram", x="grey level", y="% of pixels", xlim=(-1, 256))


def threshold(image: OwnImage = None) -> Explorer:
    """A threshold over the histogram and the within-class variance."""

    def draw(panels: list[Panel], image: Array, t: int) -> Numbers:
        mask, histogram, curve = panels
        best = _otsu(image)
        within = best.within_class_variance
        mask.image(image > t, "Pixels above t")
        _split_histogram(histogram, best, t)
        curve.line(best.levels, within, colors.GREEN)
        curve.vline(best.value, colors.GREY, "Otsu's t", dashed=True)
        curve.points(t, within[t], colors.INK, "your t", size=11)
        curve.axes(
            "Within-class variance",
            x="threshold t",
            y="variance",
            xlim=(-1, 256),
            ylim=(0, 1.1 * within.max()),
        )
        return {
            "t": t,
            "weight of class 0": f"{best.histogram[: t + 1].sum():.3f}",
            "within-class variance": f"{within[t]:.1f}",
            "Otsu's t": best.value,
            "least variance": f"{within.min():.1f}",
        }

    return Explorer(draw, image=ImageChoice(_SAMPLES, image), t=slider("threshold t", 0, 255, 60))


def two_tones(image: OwnImage = None) -> Explorer:
    """The image repainted with its two class means, and the error that this leaves."""

    def draw(panels: list[Panel], image: Array, t: int) -> Numbers:
        best = _otsu(image)
        tones = np.zeros(256)
        for members in (best.levels <= t, best.levels > t):
            if best.histogram[members].any():
                tones[members] = np.average(best.levels[members], weights=best.histogram[members])
        error = best.levels - tones
        panels[0].image(image, "Image")
        panels[1].image(tones.round().astype(np.uint8).take(image), "Each pixel as its class mean")
        panels[2].image(
            np.abs(error).round().astype(np.uint8).take(image),
            "Size of the error",
            colors="magma",
            limits=(0, 128),
            bar=True,
        )
        squared_error = best.histogram @ error**2
        return {
            "t": t,
            "mean squared error": f"{squared_error:.1f}",
            "within-class variance": f"{best.within_class_variance[t]:.1f}",
            "variance explained": f"{1 - squared_error / best.within_class_variance[-1]:z.1%}",
        }

    return Explorer(draw, image=ImageChoice(_SAMPLES, image), t=slider("threshold t", 0, 255, 150))


def hard_cases() -> Explorer:
    """A phantom with known truth, under noise, uneven light and a shrinking object."""
    blobs = remember(fl.phantoms.blobs)

    def draw(panels: list[Panel], percent: int, noise: int, shade: int) -> Numbers:
        truth = blobs(percent / 100)
        light = np.linspace(1 - shade / 100, 1, truth.shape[1])
        scene = (np.where(truth, 170, 90) + noise * unit_noise(truth.shape)) * light
        image = scene.round().clip(0, 255).astype(np.uint8)
        best = fl.threshold.otsu(image)
        found = image > best.value
        panels[0].image(image, "Phantom")
        _split_histogram(panels[1], best, int(best.value))
        panels[2].image(found, "Otsu's mask")
        panels[2].overlay(found != truth, colors.RED, 1, "wrong pixels")
        return {
            "Otsu's t": best.value,
            "true object": f"{truth.mean():.1%}",
            "found": f"{found.mean():.1%}",
            "wrong pixels": f"{(found != truth).mean():.1%}",
        }

    return Explorer(
        draw,
        percent=slider("object, % of image", 1, 50, 30),
        noise=slider("noise σ", 2, 40, 20),
        shade=slider("shadow, %", 0, 80, 0),
    )
