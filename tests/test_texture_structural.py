"""Tiling and its inverse, the texture phantoms, and the controls of the texture lessons."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import featlab as fl
from featlab.classroom.explorers import lesson07
from featlab.classroom.explorers.textures import rotated
from featlab.texture import center_primitive, find_period, recover_primitive, self_match, tile


@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 20), st.integers(0, 20))
def test_any_primitive_comes_back_from_two_periods_or_more(height, width, more_rows, more_cols):
    primitive = np.random.default_rng(0).random((height, width))
    rows, cols = 2 * height + more_rows, 2 * width + more_cols
    image = tile(primitive, (rows, cols))
    assert_array_equal(image, np.tile(primitive, (22, 22))[:rows, :cols])
    assert find_period(image) == (height, width)
    assert_allclose(recover_primitive(image, find_period(image)), primitive)


@pytest.mark.parametrize("name", fl.phantoms.MOTIFS)
def test_period_and_shape_survive_noise(name):
    primitive = fl.phantoms.motif(name, (21, 34))
    image = tile(primitive, (250, 300)) + np.random.default_rng(0).normal(0, 40, (250, 300))
    assert find_period(image) == (21, 34)
    assert_array_equal(recover_primitive(image, (21, 34)) > 130, primitive > 130)


@pytest.mark.parametrize("period", [3.37, 8.41, 19.63])
def test_a_period_need_not_be_whole(period):
    image = fl.phantoms.stripes(period, 90, noise=10)
    found = find_period(image)
    assert found.down is None
    assert found.across == pytest.approx(period, rel=0.003)
    rebuilt = tile(recover_primitive(image, found), image.shape, found)
    # A cosine drawn in n steps keeps sinc²(1/n) of its variance.
    assert rebuilt.var() == pytest.approx(100**2 / 2 * np.sinc(1 / int(period)) ** 2, rel=0.03)


@pytest.mark.parametrize("axis", [0, 1])
def test_self_match_follows_its_formula(axis):
    image = np.random.default_rng(0).random((7, 7))
    lines = np.moveaxis(image - image.mean(axis, keepdims=True), axis, 0)
    pairs = [(lines[: 7 - d], lines[d:]) for d in range(7)]
    expected = [1 - np.sum((a - b) ** 2) / np.sum(a**2 + b**2) for a, b in pairs]
    assert_allclose(self_match(image, axis), expected, atol=1e-12)


@pytest.mark.parametrize("name", ["grass", "gravel"])
def test_a_random_texture_has_no_period(name):
    assert find_period(fl.sample(name)) == (None, None)


def test_flat_and_tiny_images():
    assert find_period(np.full((5, 5), 0.1)) == (1, 1)
    assert find_period([[3]]) == find_period([[0, 1], [1, 0]]) == (None, None)


def test_the_period_of_real_corduroy_is_that_of_its_strongest_wave():
    paths = sorted((Path(__file__).parents[2] / "shared/data/kth_tips/corduroy").glob("*_im_1.png"))
    if not paths:
        pytest.skip("the KTH-TIPS textures are not here")
    for image in map(fl.read_image, paths):
        profile = image.mean(axis=0) - image.mean()
        strongest = 200 + np.abs(np.fft.rfft(profile, 8192))[200:].argmax()
        assert find_period(image).across == pytest.approx(8192 / strongest, rel=0.03)


@given(st.integers(0, 19), st.integers(0, 29))
def test_centring_undoes_any_cut(down, right):
    cross = fl.phantoms.motif("cross", (20, 30))
    assert_array_equal(center_primitive(np.roll(cross, (down, right), (0, 1))), cross)


@pytest.mark.parametrize("period", [(0, 2), (2, np.nan), (2, 99)])
def test_impossible_periods_are_refused(period):
    with pytest.raises(ValueError, match="period"):
        recover_primitive(np.eye(8), period)


def test_an_enormous_tiling_is_refused():
    with pytest.raises(ValueError, match="columns"):
        tile([[1]], (10**6, 10**6))


def test_malignant_phantoms_are_rougher_on_the_whole():
    benign, malignant = (
        [
            fl.texture.region_features(*fl.phantoms.lesion(kind, seed=s)).correlation
            for s in range(12)
        ]
        for kind in ("benign", "malignant")
    )
    assert np.median(malignant) < np.median(benign) - 0.04


def test_rotation_is_counter_clockwise():
    image = fl.sample("brick")[:100, :100]
    assert_allclose(rotated(image, 90), np.rot90(rotated(image, 0)), atol=1)


def test_clicking_the_grid_recounts_the_pairs():
    explorer = lesson07.counting()
    grid = explorer.controls["grid"]
    explorer.change({"step": 9})
    assert explorer.picture.numbers["contrast"] == f"{11 / 9:.3f}"
    grid.children[4].click()
    explorer.change({"step": 1})
    assert grid.children[4].description == "2"
    assert explorer.picture.numbers["this pair (q, r)"] == "(2, 1)"
    explorer.change({"step": 9})
    assert explorer.picture.numbers["contrast"] == f"{12 / 9:.3f}"
    for button in grid.children:
        while button.description != "1":
            button.click()
    assert explorer.picture.numbers["entropy"] == "0.000"


@pytest.mark.parametrize("pair", [8, None, (8,), (8, 8, 8)])
@pytest.mark.parametrize(
    ("call", "form"),
    [
        (lambda pair: recover_primitive(np.eye(8), pair), "down, across"),
        (lambda pair: tile([[1]], (8, 8), pair), "down, across"),
        (lambda pair: tile([[1]], pair), "rows, columns"),
        (lambda pair: fl.phantoms.motif("oval", pair), "rows, columns"),
        (fl.texture.ring_numbers, "rows, columns"),
        (fl.texture.wedge_numbers, "rows, columns"),
    ],
)
def test_a_period_or_shape_that_is_not_a_pair_is_told_its_form(call, form, pair):
    with pytest.raises(ValueError, match=form):
        call(pair)


@pytest.mark.parametrize("wrong", ["8", (2, 3)])
@pytest.mark.parametrize(
    "call",
    [
        lambda wrong: tile([[1]], (8, 8), (wrong, 2)),
        lambda wrong: fl.texture.glcm_features([[1]], base=wrong),
        fl.phantoms.stripes,
    ],
)
def test_a_setting_that_is_not_one_number_is_named(call, wrong):
    with pytest.raises(TypeError, match=r"(period|base) must be one real number"):
        call(wrong)
