import math
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from skimage.filters import threshold_otsu

import featlab as fl
from featlab.threshold import METHODS

REAL_SETS = Path(__file__).parents[2] / "shared/data/thresholds"
PHOTOS = ["camera", "coins", "text", "page"]
each_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
small_images = arrays(np.uint8, st.integers(2, 40), fill=st.nothing()).filter(
    lambda a: np.ptp(a) > 0
)


def literal_likelihood(pixels, t, name, rho=0.5):
    """J(t) from the pixels themselves, with SciPy's gamma."""
    classes = pixels[pixels <= t].astype(float), pixels[pixels > t].astype(float)
    shares = [c.size / pixels.size for c in classes]
    own = [c.var() + 1 / 12 for c in classes]
    shared, total = np.dot(shares, own), 0
    for c, share, variance in zip(classes, shares, own, strict=True):
        if name == "gamma":
            sigma = math.sqrt((1 - rho) * variance + rho * shared)
            g = np.clip(stats.moment(c, 3) / variance**1.5 if np.ptp(c) else 0, -1.5, 1.5)
            g = np.clip(
                g, -2 * sigma / (c.max() + 0.5 - c.mean()), 2 * sigma / (c.mean() - c.min() + 0.5)
            )
            total += share * (math.log(share) + stats.pearson3.logpdf(c, g, c.mean(), sigma).mean())
        else:
            weight = 0.5 if name == "otsu" else share
            sigma = math.sqrt(variance if name == "kittler" else shared)
            total += share * (math.log(weight) - stats.norm.entropy(scale=sigma))
    return total


@pytest.mark.parametrize("name", PHOTOS)
def test_otsu_agrees_with_scikit_image_and_opencv(name):
    image = fl.sample(name)
    assert (
        fl.threshold.otsu(image).value
        == threshold_otsu(image)
        == cv2.threshold(image, 0, 1, cv2.THRESH_OTSU)[0]
    )


def test_otsu_sums_include_black_and_square_each_level():
    assert fl.threshold.otsu(fl.sample("camera")).value == 102
    assert fl.threshold.otsu([0, 0, 0, 0, 1, 1, 3, 3, 4, 4]).within_class_variance[
        1
    ] == pytest.approx(7 / 30)


def test_kittler_searches_every_level():
    assert [fl.threshold.kittler(fl.sample(name)).value for name in PHOTOS] == [65, 100, 101, 206]


@pytest.mark.parametrize("name", ["otsu", "kurita", "kittler", "gamma"])
def test_criterion_is_the_likelihood_of_both_classes(name):
    pixels = fl.sample("coins")[::3, ::3].ravel()
    result = getattr(fl.threshold, name)(pixels)
    for t in np.flatnonzero(np.isfinite(result.criterion))[::17]:
        assert result.criterion[t] == pytest.approx(literal_likelihood(pixels, t, name), abs=1e-7)


@given(small_images)
def test_otsu_is_exact_and_the_lowest_threshold_wins_a_tie(image):
    def between(t):
        dark, bright = image[image <= t].tolist(), image[image > t].tolist()
        return (
            len(dark)
            * len(bright)
            * (Fraction(sum(dark), len(dark)) - Fraction(sum(bright), len(bright))) ** 2
        )

    assert fl.threshold.otsu(image).value == max(np.unique(image)[:-1], key=between)


@given(small_images)
def test_the_least_within_class_variance_is_the_greatest_likelihood(image):
    result, cuts = fl.threshold.otsu(image), np.unique(image)[:-1]
    within = [sum(c.size * c.var() for c in (image[image <= t], image[image > t])) for t in cuts]
    likelihoods = [literal_likelihood(image, t, "otsu") for t in cuts]
    assert result.within_class_variance[cuts] * image.size == pytest.approx(within, abs=1e-6)
    assert literal_likelihood(image, result.value, "otsu") == pytest.approx(max(likelihoods))
    assert within[cuts.tolist().index(result.value)] == pytest.approx(min(within))


def test_otsu_is_exact_at_sixteen_bits():
    image = (
        fl.sample("camera") * 256.0 + np.random.default_rng(0).integers(256, size=(512, 512))
    ).astype(np.uint16)
    t = fl.threshold.otsu(image).value
    within = [
        sum(c.size * c.var() for c in (image[image <= u], image[image > u]))
        for u in range(t - 5, t + 6)
    ]
    assert within[5] == min(within)


@each_method
@given(small_images)
def test_value_is_the_peak_of_the_criterion_and_splits_the_image(method, image):
    result = method(image)
    assert result.value == np.argmax(result.criterion) == method(counts=np.bincount(image)).value
    assert image.min() <= result.value < image.max()
    assert result.mixture.shape == (256,) and np.isfinite(result.mixture).all()


def other_types(image):
    return [
        image.astype(np.uint16) * 257,
        image.astype(np.int16) - 1000,
        (image - 128.0).astype(np.int8),
        image.astype(np.int64) * 10**12,
        image.astype(">u4"),
        image / 255,
        (image / 255).astype(np.float32),
        image * 1e-30 - 1e-28,
    ]


@each_method
@given(small_images)
def test_the_type_never_changes_the_mask(method, image):
    for other in other_types(image):
        assert np.array_equal(other > method(other).value, image > method(image).value)


@each_method
def test_the_type_never_changes_the_mask_of_a_photograph(method):
    coins = fl.sample("coins")
    deep = (coins * 200.0 + np.random.default_rng(0).integers(200, size=coins.shape)).astype(
        np.uint16
    )
    for image, others in (
        (coins, other_types(coins)),
        (deep, [deep / 65535, deep / np.float32(65535), deep.astype(int)]),
    ):
        for other in others:
            assert np.array_equal(other > method(other).value, image > method(image).value)


@each_method
def test_two_levels_split_at_the_lower(method):
    assert method([50, 50, 200, 200]).value == 50
    assert method([[False, True]]).value == 0
    assert method(np.tile([-1e75, 1e75], 3000)).value == -1e75


@each_method
def test_continuous_and_sparse_values(method):
    rng = np.random.default_rng(1)
    truth = fl.phantoms.blobs(0.4)
    for image in (
        truth + rng.normal(0, 0.03, truth.shape),
        truth * 10**15 + rng.integers(0, 3, truth.shape),
    ):
        result = method(image)
        assert np.array_equal(image > result.value, truth)
        assert result.levels.size <= 65536
        assert result.levels[np.argmax(result.criterion)] == result.value


@each_method
def test_a_mask_leaves_out_pixels_and_nan(method):
    image = np.array([0.1, 0.1, 0.9, 0.9, np.nan])
    with pytest.raises(ValueError, match="Mask them"):
        method(image)
    assert method(image, mask=np.isfinite(image) * 255).value == 0.1


@each_method
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"image": np.full((3, 3), 7)}, "No threshold exists"),
        ({"image": np.full((99, 99), 0.5)}, "No threshold exists"),
        ({"image": np.zeros((4, 4, 3))}, "to_grey"),
        ({"image": np.zeros((5, 6, 7))}, "stack"),
        ({"image": []}, "empty"),
        ({"image": [1, 2], "mask": [0, 0]}, "mask is empty"),
        ({"image": [1, 2], "counts": [1, 1]}, "not both"),
        ({}, "either an image"),
        ({"counts": [3, -1, 2]}, "none negative"),
        ({"counts": [0, 4, 0]}, "No threshold exists"),
    ],
)
def test_bad_input_is_named(method, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        method(**arguments)


def test_full_regularization_is_otsu_and_more_is_refused():
    coins = fl.sample("coins")
    assert fl.threshold.gamma(coins, regularization=1).value == threshold_otsu(coins)
    with pytest.raises(ValueError, match="at most 1"):
        fl.threshold.gamma(coins, regularization=1.5)


def test_gamma_recovers_its_own_source_in_the_images_units():
    image = fl.threshold.sample_source(fl.phantoms.blobs(0.3), (50, 190), (6, 10), (1, -0.8)) / 10
    fit = fl.threshold.gamma(image, regularization=0)
    assert np.allclose(fit.classes, [(0.7, 5, 0.6, 1), (0.3, 19, 1, -0.8)], atol=0.06)
    assert fit.mixture.sum() == pytest.approx(1, abs=1e-3)
    assert fit.at(5).value == 5 and fit.at(5).classes[0].weight < 0.5


def test_a_hot_pixel_does_not_coarsen_the_gamma():
    truth = fl.phantoms.blobs(0.4)
    image = (300 + 400 * truth + np.random.default_rng(0).normal(0, 40, truth.shape)).astype(
        np.uint16
    )
    image[0, 0] = 30000
    assert fl.threshold.f1(image > fl.threshold.gamma(image).value, truth) > 0.99


@pytest.mark.skipif(not REAL_SETS.exists(), reason="the real ground-truth sets are not here")
@pytest.mark.parametrize("name", ["dibco", "hdibco2016_maxrgb", "nuclei_fluo", "nuclei_bright"])
def test_real_sets_keep_the_talks_mse_order_and_gamma_keeps_up_with_otsu(name):
    with np.load(REAL_SETS / f"{name}.npz") as data:
        images = list(zip(data["fg"], data["bg"], data["fg_dark"], strict=True))
    errors, scores = [], []
    for fg, bg, dark in images:
        fits = [method(counts=fg + bg) for method in METHODS.values()]
        errors.append([fl.threshold.mse(fg + bg, fit.mixture) for fit in fits])
        scores.append(fl.threshold.f1_curve(fg, bg, dark=dark)[[fit.value for fit in fits]])
    assert (np.diff(np.mean(errors, axis=0)[:4]) < 0).all()
    otsu, *_, gamma = np.mean(scores, axis=0)
    assert gamma >= otsu - 0.01
    assert name != "hdibco2016_maxrgb" or round(gamma, 3) >= 0.885
