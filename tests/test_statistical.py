"""Histogram features, local contrast and edges, against outside oracles."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage, stats
from skimage import filters, measure

import featlab as fl
from featlab.statistical import (
    central_moment,
    edge_density,
    features,
    histogram,
    local_contrast,
    sobel,
)
from tests import ibsi

COINS = fl.sample("coins")
SMALL = arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=9))


def test_ibsi_digital_phantom():
    found = features(ibsi.PHANTOM, ibsi.MASK)
    assert [float(f"{value:.3g}") for value in found[:8]] == [
        2.15,
        3.05,
        1.08,
        -0.355,
        0.512,
        1.27,
        1,
        6,
    ]


@pytest.mark.parametrize("dtype", ["u1", "u2", "i2", "i4", "u8", "f2", "f4", "f8", ">u2"])
def test_features_agree_with_scipy_in_every_type(dtype):
    mask = COINS > 100
    pixels = COINS[mask].astype(float)
    p = np.bincount(COINS[mask]) / pixels.size
    expected = (
        *(pixels.mean(), pixels.var(), stats.skew(pixels), stats.kurtosis(pixels)),
        *((p**2).sum(), measure.shannon_entropy(pixels), pixels.min(), pixels.max()),
        *stats.moment(pixels, [3, 4]),
    )
    assert features(COINS.astype(dtype), 255 * mask) == pytest.approx(expected)


@pytest.mark.parametrize("order", range(7))
def test_central_moments_agree_with_scipy(order):
    assert central_moment(COINS, order) == pytest.approx(
        stats.moment(COINS.ravel() * 1.0, order), rel=1e-9, abs=1e-9
    )


def test_the_mean_is_not_divided_by_n_twice():
    assert features([2, 2, 4, 4]).mean == 3


def test_entropy_takes_the_logarithm_of_p_not_of_the_level():
    assert features(np.full((4, 4), 128)).entropy == 0
    assert features([[0, 0.25, 0.5, 0.75]]).entropy == 2
    assert features(np.arange(100), base=10).entropy == pytest.approx(2)


@pytest.mark.parametrize("value", [0, 3, 0.1, -1e30, True])
@pytest.mark.parametrize("levels", [None, 8])
def test_a_constant_region_is_finite(value, levels):
    found = features(np.full((3, 7), value), levels=levels)
    assert found == (value, 0, 0, 0, 1, 0, value, value, 0, 0)
    assert not np.signbit(found.entropy)


def test_skewness_and_kurtosis_ignore_offset_and_scale():
    pixels = np.array([0, 0, 1, 2, 7])
    for other in (
        pixels + 2**62,
        pixels * 10**18 - 4 * 10**18,
        pixels * 1e-200,
        pixels * 1e70,
        pixels + 1e15,
        (pixels * 36 - 128).astype(np.int8),
    ):
        assert features(other)[2:6] == pytest.approx(features(pixels)[2:6])


def test_levels_bin_the_energy_and_entropy_only():
    noise = np.random.default_rng(0).random((50, 50))
    binned = features(noise, levels=16)
    assert binned.entropy == pytest.approx(stats.entropy(np.histogram(noise, 16)[0], base=2))
    assert binned[:4] == features(noise)[:4]


@given(SMALL)
def test_the_histogram_forgets_where_pixels_are(image):
    assert features(image) == features(image.T[::-1])
    levels, p = histogram(image)
    assert np.allclose(p, np.bincount(image.ravel())[levels] / image.size)


def literal_contrast(image, mask, centre, surround):
    contrast = np.zeros(image.shape)
    rows, cols = np.indices(image.shape)
    for row, col in np.argwhere(mask):
        side = 2 * np.maximum(abs(rows - row), abs(cols - col)) + 1
        inner, ring = (
            image[mask & (side <= centre)],
            image[mask & (side > centre) & (side <= surround)],
        )
        if ring.size and (top := max(inner.mean(), ring.mean())):
            contrast[row, col] = abs(inner.mean() - ring.mean()) / top
    return contrast


@given(
    SMALL,
    st.sampled_from([(1, 3), (3, 5), (3, 9), (5, 10**30 + 1)]),
    st.sampled_from([1e-300, 0.1, 1e70]),
)
def test_local_contrast_is_the_formula(image, sides, gain):
    windows = dict(zip(["centre", "surround"], sides, strict=True))
    mask = np.random.default_rng(image.size).random(image.shape) < 0.7
    mask[0, 0] = True
    assert np.allclose(
        local_contrast(image, **windows), literal_contrast(image, mask | True, *sides)
    )
    holed = np.where(mask, image * gain, np.nan)
    assert np.allclose(
        local_contrast(holed, mask, **windows), literal_contrast(image, mask, *sides)
    )


def test_local_contrast_is_exactly_zero_on_black_and_on_flat_areas():
    image = np.random.default_rng(0).random((600, 600))
    image[300:, :300], image[300:, 300:] = 0, 0.3
    contrast = local_contrast(image, centre=1, surround=3)
    assert not contrast[301:, :299].any() and not contrast[301:, 301:].any()


@pytest.mark.parametrize("dtype", ["u1", "i2", "f4"])
def test_sobel_agrees_with_scipy_and_scikit_image(dtype):
    gradient = sobel(COINS.astype(dtype))
    assert np.array_equal(gradient.x, ndimage.sobel(COINS * 1.0, 1) / 8)
    assert np.array_equal(gradient.y, -ndimage.sobel(COINS * 1.0, 0) / 8)
    assert np.allclose(gradient.magnitude * np.sqrt(2) / 255, filters.sobel(COINS))


@pytest.mark.parametrize("digit", range(8))
def test_direction_points_at_the_brighter_neighbour(digit):
    ramp = np.tensordot(fl.images.NEIGHBOURS[digit], np.indices((3, 3)), 1)
    assert sobel(ramp).direction[1, 1] == pytest.approx(45 * digit)


def test_a_regions_own_outline_is_not_an_edge():
    image = np.pad(np.repeat([[5.0, 5, 5, 9, 9, 9]], 5, axis=0), 2, constant_values=np.nan)
    mask = np.isfinite(image)
    assert sobel(image, mask).magnitude[4].tolist() == [0, 0, 0, 0, 2, 2, 0, 0, 0, 0]
    assert edge_density(image, mask, threshold=1) == 0.5
    assert edge_density(image, mask, threshold=2) == 0
    assert edge_density(COINS, np.eye(*COINS.shape), threshold=0) == 0
    assert edge_density(COINS, COINS >= 0, threshold=9) == edge_density(COINS, threshold=9)


@pytest.mark.parametrize("function", [features, local_contrast, sobel])
def test_views_read_only_and_tiny_images(function):
    view = COINS.T[::-7, ::5]
    view.setflags(write=False)
    assert np.array_equal(function(view), function(view.copy()))
    assert np.isfinite(function([[3]])).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: features([0.1, np.nan]), "Mask them out"),
        (lambda: features([0, 1], limits=(0, 1)), "Pass levels"),
        (lambda: features([1], base=1), "base must"),
        (lambda: central_moment(COINS, 500), "too large"),
        (lambda: local_contrast([[-1, 5]]), "negative values"),
        (lambda: local_contrast(COINS, centre=4), "must be odd"),
        (lambda: local_contrast(COINS, centre=9), "the larger"),
        (lambda: edge_density(COINS, threshold=np.nan), "threshold must"),
    ],
)
def test_bad_input_gets_a_sentence(call, message):
    with pytest.raises(ValueError, match=rf"{message}.*\.$"):
        call()
