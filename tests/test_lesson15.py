"""Lesson 15's explorers give the file's own numbers, and its claims hold."""

import numpy as np
import pytest

import featlab as fl
from featlab.classroom.checks import lesson15 as exercise
from featlab.classroom.explorers import lesson14
from featlab.classroom.explorers import lesson15 as explore
from featlab.classroom.explorers.thresholding import view_of
from featlab.threshold import METHODS
from tests.test_lesson14 import numbers


def titles(explorer):
    return [panel.caption()[0] for panel in explorer.picture.panels]


@pytest.mark.parametrize("seed", range(3))
def test_only_skewness_solves_the_opening_phantom(seed):
    truth = fl.phantoms.blobs(0.15)
    image = fl.threshold.sample_source(truth, (100, 128), (10, 10), (-1.4, 1.4), seed=seed)
    f1 = {name: fl.threshold.f1(image > fit(image).value, truth) for name, fit in METHODS.items()}
    assert max(f1["Otsu"], f1["Kurita"], f1["Kittler"]) < 0.5 and f1["gamma, ρ = 0"] > 0.95


def test_dragging_refits_the_model_and_the_best_threshold_starts_hidden():
    explorer = explore.likelihood()
    explorer.screen.point(0, [(92.5 / 256, 0.5)])
    shown = numbers(explorer)
    assert shown["t"] == "92" and "most likely t" not in shown
    assert numbers(explorer, whole=True)["most likely t"] == "114"
    assert numbers(explorer, model="Kittler")["most likely t"] == "92"


@pytest.mark.parametrize(("dtype", "offset"), [(np.uint16, 0), (np.int16, -2500), (float, 0.5)])
def test_thresholds_are_the_files_own(dtype, offset):
    levels = np.random.default_rng(0).normal(1700, 60, (900, 1500)).round()
    levels[:, :200] += 300
    levels[7, 7] = 30000
    image = (levels + offset).astype(dtype)
    explorer = explore.your_image(image)
    for rho in 0.5, 0:
        explorer.change({"rho": rho})
        fits = [METHODS[name](image) for name in ("Otsu", "Kurita", "Kittler")]
        fits.append(fl.threshold.gamma(image, regularization=rho))
        assert titles(explorer)[6:] == [f"t = {fit.value}" for fit in fits]
    assert numbers(explorer, noise=20)["noisy pixels counted"] == "1 in 9"


def test_the_answers_quote_what_the_explorers_show():
    explorer = explore.regularization()
    assert [numbers(explorer, rho=rho)["MSE × 10⁷"] for rho in (0, 1)] == ["38", "83"]
    explorer = explore.four_methods()
    explorer.change({"skew": 0, "contrast": 1.2, "percent": 30})
    assert titles(explorer)[2:4] == ["Kurita: F1 = 0.00", "Kittler: F1 = 0.00"]
    explorer = explore.your_image()
    explorer.change({"noise": 40})
    assert titles(explorer)[7:9] == ["t = 254", "t = 0"]


@pytest.mark.parametrize("name", ["coins", "ct_spine"])
def test_the_students_likelihood_is_compared_with_the_librarys(name):
    def error(yours):
        return float(numbers(explore.likelihood(fl.sample(name), yours))["your largest error"])

    right = exercise.kittler_likelihood.solution
    assert error(right) == 0
    assert error(lambda dark, bright: right(dark, bright) + 0.5) == 0.5


@pytest.mark.parametrize(
    "build",
    [lesson14.threshold, lesson14.two_tones, explore.likelihood, explore.regularization],
)
@pytest.mark.parametrize(
    ("dtype", "faulty"),
    [(np.float32, -9999), (np.float32, -3e38), (np.float16, 60000), (np.int32, 2**31 - 1)],
)
def test_a_faulty_pixel_of_any_type_leaves_a_picture(build, dtype, faulty):
    image = (fl.sample("coins") + np.random.default_rng(0).random((303, 384))).astype(dtype)
    image[3, 3] = faulty
    explorer = build(image)
    assert explorer.problem is None
    assert np.ptp(view_of(explorer.controls["image"].original).picture) > 200
