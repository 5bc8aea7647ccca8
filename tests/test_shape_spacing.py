"""Shapes in millimetres, on square and on oblong pixels."""

import numpy as np
import pytest

import featlab as fl
from tests.test_shape_measures import random_masks

TAKE_SPACING = [
    fl.shape.features,
    fl.shape.feature_vector,
    fl.shape.hu_moments,
    fl.shape.hu_signature,
    fl.shape.equivalent_ellipse,
]


@pytest.mark.parametrize("spacing", [(1.0, 0.5), (0.5, 1.0), (1.2, 0.4)])
def test_a_circle_on_oblong_pixels_is_a_circle(spacing):
    y, x = np.ogrid[-45 : 45 : spacing[0], -45 : 45 : spacing[1]]
    disc = np.hypot(x + 0.1, y + 0.2) <= 40
    found = fl.shape.features(disc, spacing=spacing)
    assert found.area == pytest.approx(np.pi * 40**2, rel=0.005)
    assert found.perimeter == pytest.approx(2 * np.pi * 40, rel=0.015)
    assert found.elongation == pytest.approx(1, abs=0.02)
    assert 0.975 <= found.circularity <= 1
    assert fl.shape.hu_moments(disc, spacing=spacing)[:2] == pytest.approx(
        [1 / (2 * np.pi), 0], abs=1e-4
    )
    axes = fl.shape.equivalent_ellipse(disc, spacing=spacing)[2:4]
    assert axes == pytest.approx((80, 80), rel=0.005)


@pytest.mark.parametrize("name", fl.phantoms.SILHOUETTES)
@pytest.mark.parametrize("steps", [(2, 1), (1, 3)])
def test_oblong_pixels_give_the_vector_of_square_ones(name, steps):
    square = fl.phantoms.silhouette(name, 400, angle=25)
    vector = fl.shape.feature_vector(square[:: steps[0], :: steps[1]], spacing=steps)
    assert vector == pytest.approx(fl.shape.feature_vector(square), abs=0.03)


def test_any_mask_on_oblong_pixels_has_finite_ratios():
    for mask in [np.ones((1, 1)), np.ones((1, 2)), np.eye(3), *random_masks(100)]:
        vector = fl.shape.feature_vector(mask, spacing=(3, 0.7))
        assert np.isfinite(vector).all()
        assert (vector[:5] <= 1 + 1e-12).all()


def test_moments_on_oblong_pixels_are_the_literal_sums():
    mask = np.random.default_rng(0).random((9, 7)) < 0.5
    x, y = fl.images.to_xy(np.argwhere(mask) * (0.3, 2)).T
    x, y = x - x.mean(), y - y.mean()
    sums = [[np.sum(x**p * y**q) * 0.6 for q in range(4)] for p in range(4)]
    np.testing.assert_allclose(fl.shape.central_moments(mask, spacing=(0.3, 2)), sums, atol=1e-9)


@pytest.mark.parametrize("size", [1e-6, 0.37, 1e6])
def test_one_number_scales_lengths_and_areas_and_leaves_the_ratios(size):
    horse = fl.sample("horse")
    powers = {"area": 2, "rectangle_area": 2}
    powers |= dict.fromkeys(
        ["perimeter", "rectangle_perimeter", "longest_axis", "shortest_axis"], 1
    )
    found = fl.shape.features(horse, spacing=size)._asdict()
    for name, value in fl.shape.features(horse)._asdict().items():
        assert found[name] / size ** powers.get(name, 0) == pytest.approx(value)
    for describe in fl.shape.feature_vector, fl.shape.hu_moments:
        np.testing.assert_allclose(describe(horse, spacing=size), describe(horse), rtol=1e-6)


@pytest.mark.parametrize("spacing", [0, -1, np.nan, np.inf, (1, 0), (1, 2, 3), "1", (1, None)])
@pytest.mark.parametrize("describe", TAKE_SPACING)
def test_a_bad_spacing_is_named(describe, spacing):
    with pytest.raises((TypeError, ValueError), match="spacing"):
        describe([[1, 1]], spacing=spacing)
