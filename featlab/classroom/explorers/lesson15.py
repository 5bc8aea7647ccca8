"""Explorers for lesson 15, maximum-likelihood thresholds."""

from functools import partial
from typing import Any

import numpy as np

import featlab as fl
from featlab.classroom import Explorer, OwnImage, Yours, choice, remember, run_yours, slider, switch
from featlab.classroom.controls import fit_slider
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
from featlab.threshold import METHODS, Threshold
from featlab.threshold.faults import sound_histogram
from featlab.threshold.likelihood import gamma_model, most_likely
from featlab.threshold.steps import as_histogram
from featlab.validation import Array

_GAUSSIAN_MODELS = ("Otsu", "Kurita", "Kittler")
_FIVE_BY_TWO = [[1] * 5] * 2
_blobs = remember(fl.phantoms.blobs)
_flattened = remember(fl.threshold.flatten)
_all_pixels, _sound_pixels = remember(as_histogram), remember(sound_histogram)


@remember
def _fit(image: Array, method: str) -> Threshold:
    return METHODS[method](image)


def _gamma(image: Array, rho: float) -> Threshold:
    """`fl.threshold.gamma`, without counting the pixels again for each ρ."""
    counted = (_sound_pixels if rho else _all_pixels)(image, None, None)
    return most_likely(*counted, partial(gamma_model, rho=rho))


def _draw_fit(panel: Panel, view: View, fit: Threshold, title: str, labelled: bool = True) -> None:
    dark, bright = (view.in_bars(fit.levels, component) for component in fit.components)
    panel.area(view.centres, view.percent, colors.PALE, "image" * labelled)
    panel.line(view.centres, dark, colors.BLUE, "w₀f₀" * labelled)
    panel.line(view.centres, bright, colors.RED, "w₁f₁" * labelled)
    panel.vline(fit.value + view.step / 2, colors.INK, dashed=True)
    view.histogram_axes(panel, title, dark, bright, y=labelled)


def _draw_likelihood(panel: Panel, view: View, best: Threshold, color: str = colors.GREEN) -> None:
    panel.line(view.centres, view.at_bars(best.levels, best.criterion), color)
    view.axes(panel, "Log-likelihood", "threshold t", "J(t)")


def _mark(panel: Panel, view: View, best: Threshold, t: float) -> float:
    """Put a dot on the log-likelihood at t, and give its height."""
    height = float(best.criterion[index_of(best.levels, t)])
    panel.points(np.clip(t, view.low, view.high), height, colors.INK, size=11)
    return height


def _mse(fit: Threshold) -> str:
    scaled = 1e7 * fl.threshold.mse(fit.histogram, fit.mixture)
    return f"{scaled:.0f}" if scaled >= 10 else f"{scaled:.2g}"


def _compare(
    panels: list[Panel], view: View, title: str, rho: float, truth: Array | None = None
) -> Numbers:
    """The image and each method's mask, over the histogram and each method's mixture."""
    fits = {method: _fit(view.image, method) for method in _GAUSSIAN_MODELS}
    fits["gamma"] = _gamma(view.image, rho)
    panels[0].image(view.picture, title)
    panels[5].area(view.centres, view.percent, colors.GREY)
    view.histogram_axes(panels[5], "Histogram")
    for above, below, (name, fit) in zip(panels[1:5], panels[6:], fits.items(), strict=True):
        score = (
            "" if truth is None else f": F1 = {fl.threshold.f1(view.image > fit.value, truth):.2f}"
        )
        above.image(view.mask(fit.value), name + score)
        _draw_fit(below, view, fit, f"t = {written(fit.value)}", labelled=False)
    return {f"{name}: MSE × 10⁷": _mse(fit) for name, fit in fits.items()}


def _unequal_phantom() -> Array:
    return fl.threshold.sample_source(_blobs(0.4), (70, 150), (8, 30))


def _skewed_phantom() -> Array:
    return fl.threshold.sample_source(_blobs(0.15), (90, 145), (18, 18), (1.2, -1.2))


def _samples(*names: str) -> dict[str, Any]:
    return {name: partial(fl.sample, name) for name in names}


@remember
def _your_likelihoods(yours: Yours, image: Array) -> tuple[Array, Array]:
    """The student's function at some thresholds. It gets the pixels in grey-level steps."""
    _, scale = _all_pixels(image, None, None)
    steps = np.rint((image - np.float64(scale.origin)) / scale.spacing).astype(int)
    tried = np.unique(scale.values[np.linspace(0, scale.values.size - 2, 25).astype(int)])
    found = [run_yours(yours, steps[image <= t], steps[image > t], like=0.0) for t in tried]
    return tried, np.array(found, float)


def likelihood(image: OwnImage = None, yours: Yours = None) -> Explorer:
    """The Gaussian model at each threshold, and its likelihood. `yours(dark, bright)` is Kittler's."""
    samples = {"phantom": _unequal_phantom} | _samples("coins", "cell", "mr_abdomen", "page")
    picker, knob = image_choice(samples, image), level_slider("threshold t", 255, 170)

    def draw(panels: list[Panel], image: Array, model: str, t: float, whole: bool) -> Numbers:
        photo, mask, histogram, curve = panels
        view, best = view_of(picker.original), _fit(picker.original, model)
        fit = best.at(view.follow(knob))
        photo.image(view.picture, "Image")
        mask.image(view.mask(fit.value), "Pixels above t")
        _draw_fit(histogram, view, fit, f"{model}'s model at t")
        # A hidden curve still sets the axes, so that the dot rises and falls.
        _draw_likelihood(curve, view, best, colors.GREEN if whole else "none")
        dark, bright = fit.classes
        numbers = {
            "t": written(fit.value),
            "weights": f"{dark.weight:.2f}, {bright.weight:.2f}",
            "σ₀, σ₁": f"{dark.deviation:.3g}, {bright.deviation:.3g}",
            "J(t)": f"{_mark(curve, view, best, fit.value):.3f}",
        }
        if whole:
            curve.vline(best.value, colors.GREY, "best t", dashed=True)
            numbers["most likely t"] = written(best.value)
        if yours is not None:
            tried, found = _your_likelihoods(yours, picker.original)
            curve.points(tried, found, colors.RED, "yours", size=6)
            errors = found - best.criterion[index_of(best.levels, tried)]
            numbers["your largest error"] = f"{abs(errors).max():.3f}"
        return numbers

    explorer = Explorer(
        draw,
        panels=[[1, 1, 1.4, 1.4]],
        image=picker,
        model=choice("model", _GAUSSIAN_MODELS if yours is None else ["Kittler"]),
        t=knob,
        whole=switch("whole curve", yours is not None),
    )
    explorer.on_drag(2, lambda x, y: {"t": x}, "Drag the threshold along the histogram.")
    return explorer.on_drag(3, lambda x, y: {"t": x}, "Drag the threshold along the curve.")


def four_methods() -> Explorer:
    """Four fitted mixtures and their masks, on a phantom whose truth is known."""

    def draw(panels: list[Panel], skew: float, contrast: float, percent: int) -> Numbers:
        truth, gap = _blobs(percent / 100, 200), contrast * 16
        image = fl.threshold.sample_source(
            truth, (128 - gap / 2, 128 + gap / 2), (8, 8), (skew, -skew)
        )
        return _compare(panels, View(image, (64, 192)), "Phantom", 0.5, truth)

    return Explorer(
        draw,
        panels=_FIVE_BY_TWO,
        skew=slider("skewness", -1.5, 1.5, 1.0, 0.1),
        contrast=slider("contrast", 1.0, 4.0, 2.5, 0.1),
        percent=slider("object, %", 1, 50, 10),
    )


def regularization(image: OwnImage = None) -> Explorer:
    """How ρ changes the gamma's fit and its likelihood curve."""
    samples = _samples("page", "coins", "cell", "text") | {"phantom": _skewed_phantom}
    picker = image_choice(samples, image)

    def draw(panels: list[Panel], image: Array, rho: float) -> Numbers:
        view, fit = view_of(picker.original), _gamma(picker.original, rho)
        panels[0].image(view.picture, "Image")
        panels[1].image(view.mask(fit.value), "Pixels above t")
        _draw_fit(panels[2], view, fit, "Two gammas")
        _draw_likelihood(panels[3], view, fit)
        _mark(panels[3], view, fit, fit.value)
        return {
            "gamma's t": written(fit.value),
            "Otsu's t": written(_fit(picker.original, "Otsu").value),
            "σ₀, σ₁": ", ".join(f"{c.deviation:.3g}" for c in fit.classes),
            "skewnesses": ", ".join(f"{c.skewness:z.2f}" for c in fit.classes),
            "MSE × 10⁷": _mse(fit),
        }

    rho = slider("regularisation ρ", 0, 1, 0, 0.05)
    return Explorer(draw, panels=[[1.2, 1.2, 1.4, 1.4]], image=picker, rho=rho)


@remember
def _with_noise(view: View, deviation: float) -> View:
    """Of a large image, only one pixel from each block is given noise and counted."""
    pixels = view.pixels[0]
    noisy = pixels + deviation * unit_noise(pixels.shape)
    if pixels.dtype == np.uint8:
        return View(noisy.round().clip(0, 255).astype(np.uint8))
    return View(noisy if pixels.dtype.kind == "f" else noisy.round().astype(np.int64))


def your_image(image: OwnImage = None) -> Explorer:
    """The four thresholds of any image, as it is flattened, noise is added and ρ is changed."""
    samples = ["coins", "text", "page", "cell", "microaneurysms", "ct_head", "mr_abdomen"]
    picker, knob = image_choice(samples, image), level_slider("added noise σ", 40, 0)

    def draw(panels: list[Panel], image: Array, noise: float, rho: float, flat: bool) -> Numbers:
        view = view_of(_flattened(picker.original) if flat else picker.original)
        title = "Flattened" if flat else "Image"
        step = float(f"{(view.high - view.low) / 255:.1g}")
        if not (noise := fit_slider(knob, 0, 40 * step, step)):
            return _compare(panels, view, title, rho)
        numbers = dict(_compare(panels, _with_noise(view, noise), "With noise", rho))
        if len(view.pixels) > 1:
            numbers["noisy pixels counted"] = f"1 in {len(view.pixels) ** 2}"
        return numbers

    return Explorer(
        draw,
        panels=_FIVE_BY_TWO,
        image=picker,
        noise=knob,
        rho=slider("regularisation ρ", 0, 1, 0.5, 0.05),
        flat=switch("flatten first"),
    )
