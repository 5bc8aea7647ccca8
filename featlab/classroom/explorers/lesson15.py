"""Explorers for lesson 15, maximum-likelihood thresholds."""

from functools import partial
from typing import Any

import numpy as np

import featlab as fl
from featlab.classroom import Explorer, ImageChoice, OwnImage, choice, remember, slider
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.threshold import METHODS, Threshold
from featlab.validation import Array

_FOUR_BY_TWO = [[1] * 4] * 2
_blobs = remember(fl.phantoms.blobs)


@remember
def _fit(image: Array, method: str, **options: Any) -> Threshold:
    return METHODS[method](image, **options)


def _four_fits(image: Array, rho: float) -> dict[str, Threshold]:
    gaussian = {method: _fit(image, method) for method in ("Otsu", "Kurita", "Kittler")}
    return gaussian | {"gamma": _fit(image, "gamma", regularization=rho)}


def _draw_fit(
    panel: Panel,
    fit: Threshold,
    title: str,
    xlim: tuple[int, int] = (-1, 256),
    *,
    labelled: bool = True,
) -> None:
    percent = 100 * fit.histogram
    panel.area(fit.levels, percent, colors.PALE, "image" * labelled)
    for component, color, name in zip(
        fit.components, (colors.BLUE, colors.RED), ("w₀f₀", "w₁f₁"), strict=True
    ):
        panel.line(fit.levels, 100 * component, color, name * labelled)
    panel.vline(fit.value + 0.5, colors.INK, dashed=True)
    # A saturated spike would flatten all the rest, so the scale follows the third tallest bar.
    tallest = np.sort(percent[percent > 0])[-3:][0]
    panel.axes(
        title, x="grey level", y="% of pixels" * labelled, xlim=xlim, ylim=(0, 1.3 * tallest)
    )


def _draw_likelihood(panel: Panel, fit: Threshold, best: Threshold) -> None:
    panel.line(fit.levels, fit.criterion, colors.GREEN)
    panel.vline(best.value, colors.GREY, "most likely t", dashed=True)
    panel.points(fit.value, fit.criterion[int(fit.value)], colors.INK, size=11)
    panel.axes("Log-likelihood", x="threshold t", y="J(t)", xlim=(-1, 256))


def _mse(fit: Threshold) -> str:
    return f"{1e7 * fl.threshold.mse(fit.histogram, fit.mixture):.0f}"


def _compare(
    panels: list[Panel], image: Array, rho: float, xlim: tuple[int, int], truth: Array | None = None
) -> Numbers:
    """Each method's mixture above its mask, which is scored if the truth is known."""
    fits = _four_fits(image, rho)
    for above, below, (name, fit) in zip(panels[:4], panels[4:], fits.items(), strict=True):
        found = image > fit.value
        score = "" if truth is None else f", F1 = {fl.threshold.f1(found, truth):.3f}"
        _draw_fit(above, fit, name, xlim, labelled=False)
        below.image(found, f"t = {fit.value}{score}")
    return {f"{name}: MSE × 10⁷": _mse(fit) for name, fit in fits.items()}


def _lopsided_phantom() -> Array:
    return fl.threshold.sample_source(_blobs(0.4), (70, 150), (8, 30))


def _skewed_phantom() -> Array:
    return fl.threshold.sample_source(_blobs(0.15), (90, 145), (18, 18), (1.2, -1.2))


def _samples(*names: str) -> dict[str, Any]:
    return {name: partial(fl.sample, name) for name in names}


def likelihood(image: OwnImage = None) -> Explorer:
    """The Gaussian model that each threshold implies, and how likely it makes the image."""

    def draw(panels: list[Panel], image: Array, model: str, t: int) -> Numbers:
        best = _fit(image, model)
        fit = best.at(t)
        panels[0].image(image > fit.value, "Pixels above t")
        _draw_fit(panels[1], fit, f"{model}'s model at t")
        _draw_likelihood(panels[2], fit, best)
        dark, bright = fit.classes
        return {
            "t": fit.value,
            "weights": f"{dark.weight:.2f}, {bright.weight:.2f}",
            "deviations": f"{dark.deviation:.1f}, {bright.deviation:.1f}",
            "J(t)": f"{fit.criterion[int(fit.value)]:.3f}",
            "most likely t": best.value,
        }

    return Explorer(
        draw,
        image=ImageChoice(
            {"phantom": _lopsided_phantom} | _samples("coins", "camera", "page"), image
        ),
        model=choice("model", ["Otsu", "Kurita", "Kittler"]),
        t=slider("threshold t", 0, 255, 130),
    )


def density() -> Explorer:
    """The gamma density's four parameters, beside the Gaussian of the same mean and variance."""

    def draw(panels: list[Panel], alpha: float, beta: float, phi: int, lam: int) -> Numbers:
        (panel,) = panels
        mean, deviation = phi + lam * alpha * beta, beta * alpha**0.5
        # The axis grows, 255 levels at a time, when the hump would leave it.
        spans = (mean + lam * deviation) / 255
        left, right = 255 * min(0, np.floor(spans)), 255 * max(1, np.ceil(spans))
        levels, usual_top = np.linspace(left, right, 1021), 0.06 * 255 / (right - left)
        gamma = fl.threshold.gamma_density(levels, alpha, beta, phi, lam)
        gaussian = np.exp(fl.threshold.log_density(levels, mean, deviation, 0))
        panel.line(
            levels, gaussian, colors.GREY, "Gaussian of the same mean and deviation", dashed=True
        )
        panel.line(levels, gamma, colors.BLUE, "gamma", width=3)
        panel.vline(phi, colors.ORANGE, "wall φ")
        panel.axes(
            "The four-parameter gamma",
            x="grey level i",
            y="density f(i)",
            xlim=(left, right),
            ylim=(0, usual_top * 2 ** max(0, np.ceil(np.log2(gamma.max() / usual_top)))),
        )
        return {
            "mean φ + λαβ": f"{mean:.1f}",
            "deviation β√α": f"{deviation:.1f}",
            "skewness 2λ/√α": f"{2 * lam / alpha**0.5:.2f}",
        }

    return Explorer(
        draw,
        panels=1,
        alpha=slider("shape α", 1, 30, 3, 0.5),
        beta=slider("scale β", 1, 15, 5, 0.5),
        phi=slider("wall φ", 10, 245, 60),
        lam=choice("direction λ", {"+1": 1, "−1": -1}),
    )


def four_methods() -> Explorer:
    """Four fitted mixtures and their masks, on a phantom whose truth is known."""

    def draw(panels: list[Panel], skew: float, contrast: float, percent: int) -> Numbers:
        truth, gap = _blobs(percent / 100, 200), contrast * 16
        image = fl.threshold.sample_source(
            truth, (128 - gap / 2, 128 + gap / 2), (8, 8), (skew, -skew)
        )
        return _compare(panels, image, 0.5, (70, 186), truth)

    return Explorer(
        draw,
        panels=_FOUR_BY_TWO,
        skew=slider("skew", -1.5, 1.5, 1.0, 0.1),
        contrast=slider("contrast", 1.0, 4.0, 1.6, 0.1),
        percent=slider("object, %", 1, 50, 10),
    )


def regularization(image: OwnImage = None) -> Explorer:
    """How ρ reshapes the gamma's fit and its likelihood curve."""

    def draw(panels: list[Panel], image: Array, rho: float) -> Numbers:
        fit = _fit(image, "gamma", regularization=rho)
        panels[0].image(image > fit.value, "Pixels above t")
        _draw_fit(panels[1], fit, "Two gammas")
        _draw_likelihood(panels[2], fit, fit)
        return {
            "gamma's t": fit.value,
            "Otsu's t": _fit(image, "Otsu").value,
            "deviations": ", ".join(f"{c.deviation:.1f}" for c in fit.classes),
            "skewnesses": ", ".join(f"{c.skewness:z.2f}" for c in fit.classes),
            "MSE × 10⁷": _mse(fit),
        }

    samples = _samples("page", "coins", "text", "camera") | {"phantom": _skewed_phantom}
    return Explorer(
        draw, image=ImageChoice(samples, image), rho=slider("regularisation ρ", 0, 1, 0, 0.05)
    )


@remember
def _with_noise(image: Array, deviation: int) -> Array:
    noise = np.random.default_rng(0).standard_normal(image.shape, np.float32)
    return (image + deviation * noise).round().clip(0, 255).astype(np.uint8)


def your_image(image: OwnImage = None) -> Explorer:
    """The four thresholds of any image, as noise is added and ρ is changed."""

    def draw(panels: list[Panel], image: Array, noise: int, rho: float) -> Numbers:
        return _compare(panels, _with_noise(image, noise), rho, (-1, 256))

    return Explorer(
        draw,
        panels=_FOUR_BY_TWO,
        image=ImageChoice(["coins", "text", "page", "camera", "cell"], image),
        noise=slider("added noise σ", 0, 40, 0),
        rho=slider("regularisation ρ", 0, 1, 0.5, 0.05),
    )
