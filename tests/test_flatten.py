"""Flattening, on phantoms whose light is known and on real pages."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import featlab as fl
from benchmarks.flatten import LIGHTS, discs, lit_phantom, read_pages
from featlab.threshold import f1, flatten, gamma, otsu
from featlab.threshold.flattening import closing

PAGES = Path(__file__).parents[2] / "shared/data/pages"
SMALL = arrays(
    st.sampled_from(["u1", "i2", "?"]), array_shapes(min_dims=2, max_dims=2, max_side=12)
)


def found(image, dark, /, method=otsu, **settings):
    flat = flatten(image, **settings)
    return (flat > method(flat).value) != dark


@given(arrays("u1", (7, 9)), st.sampled_from([1, 3, 5, 7, 13, 41]))
def test_the_closing_is_scipys(image, side):
    expected = ndimage.grey_closing(np.pad(image, side, "edge"), side)[side:-side, side:-side]
    assert_array_equal(closing(image, side), expected)


@pytest.mark.parametrize("dark", [True, False])
@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize(("count", "radius"), [(150, 5), (40, 16), (5, 45)])
def test_objects_of_any_size_and_tone_are_found_under_any_light(count, radius, light, dark):
    truth = discs(count, radius, seed=1)
    assert f1(found(lit_phantom(truth, light, dark), dark), truth) > (0.85 if count < 9 else 0.95)


def test_the_result_is_the_image_over_its_light():
    truth = discs(40, 10, seed=2)
    flat = flatten(np.where(truth, 80, 200) * np.linspace(0.3, 1, truth.shape[1]))
    assert_allclose([np.median(flat[truth]), np.median(flat[~truth])], [0.4, 1], atol=0.02)


def test_every_coin_comes_out_whole():
    regions, _ = ndimage.label(ndimage.binary_fill_holes(found(fl.sample("coins"), False)))
    areas = np.bincount(regions.ravel())[1:]
    assert np.count_nonzero(areas > 900) == 24 and areas.max() < 3300


def test_a_glow_is_subtracted():
    truth = discs(40, 12, seed=5)
    glowing = lit_phantom(truth, "even", dark=False) - 70.0 + np.linspace(0, 400, truth.shape[1])
    assert f1(found(glowing, False), truth) > 0.97


def test_type_scale_and_layout_do_not_matter():
    page = fl.sample("page")
    page.setflags(write=False)
    for other in page * np.uint16(257), page / 255, page * 1e60, np.asfortranarray(page):
        assert_allclose(flatten(other), flatten(page), rtol=1e-5)


@pytest.mark.parametrize("dark", [True, False])
def test_faulty_pixels_and_negative_values(dark):
    truth = discs(40, 12, seed=3)
    image = lit_phantom(truth, "side", dark).astype(np.int32)
    assert f1(found(image - 40, dark), truth) > 0.95
    image[[9, 200, 300], [9, 50, 400]] = 65535, 0, 65535
    assert f1(found(image, dark, gamma), truth) > 0.95


def test_dark_and_window_can_be_given():
    truth = discs(6, 30, seed=4)
    image = lit_phantom(truth, "side", dark=True)
    assert f1(found(image, True, dark=True, window=100), truth) > 0.95
    assert np.isfinite(flatten(image, window=10**9)).all()
    assert flatten(image, window=9)[truth].mean() > 0.9
    assert flatten(image, dark=False, window=99)[truth].mean() > 0.9
    with pytest.raises(ValueError, match="window"):
        flatten(image, window=1)


@given(SMALL)
def test_any_image_gives_finite_values(image):
    flat = flatten(image)
    assert flat.shape == image.shape and np.isfinite(flat).all()


@pytest.mark.skipif(not PAGES.exists(), reason="the real pages are not here")
def test_real_pages():
    assert (
        np.mean([f1(found(page, True, gamma), ink) for page, ink, _ in read_pages(PAGES)]) >= 0.88
    )
