"""A few hot or dead pixels change no ready-made result, and `limits` fixes the bins."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

import featlab as fl
from featlab.classroom.checks import lesson07
from featlab.images import robust_limits

GRAVEL = fl.sample("gravel")[:128, :128].astype(np.uint16) * 4 + 2000


def spoilt(image, hot=65535, dead=0, count=3):
    faulty = image.copy()
    places = np.random.default_rng(0).choice(image.size, 2 * count, replace=False)
    faulty.flat[places[:count]], faulty.flat[places[count:]] = hot, dead
    return faulty


@given(arrays(st.sampled_from(["u1", "i2", "u2", "i4", "i8"]), st.sampled_from([1, 19, 20, 401])))
def test_robust_limits_are_order_statistics(values):
    spare, ranked = {20: 1, 401: 3}.get(values.size, 0), np.sort(values)
    if ranked[spare] == ranked[-1 - spare]:
        spare = 0
    assert robust_limits(values) == (ranked[spare], ranked[-1 - spare])


def test_robust_limits_take_a_mask_and_leave_their_input_alone():
    image = np.array([[3.0, np.nan, 1.0, 2.0]])
    assert robust_limits(image, np.isfinite(image)) == robust_limits(image[0, [0, 2]]) == (1, 3)
    assert image[0, 0] == 3


def test_values_beyond_the_limits_join_the_end_bins():
    row = np.array([[-500, 0, 24, 25, 99, 100, 30000]], np.int16)
    for image in row, row.astype(np.int64), row.astype(np.float32):
        assert fl.quantize(image, 4, limits=(0, 100)).tolist() == [[0, 0, 0, 1, 3, 3, 3]]
    assert_array_equal(
        fl.texture.glcm(row, levels=4, limits=(0, 100)), fl.texture.glcm([[0, 0, 0, 1, 3, 3, 3]])
    )


@pytest.mark.parametrize("limits", [5, (1, 2, 3), (9, 1), (0, np.inf), (np.nan, 1), ("a", "b")])
@pytest.mark.parametrize("function", [fl.quantize, fl.texture.glcm, fl.texture.feature_vector])
def test_bad_limits_are_named(function, limits):
    with pytest.raises((TypeError, ValueError), match="limits"):
        function(GRAVEL, levels=8, limits=limits)


def test_limits_need_levels():
    with pytest.raises(ValueError, match="Pass levels"):
        fl.texture.glcm([[1, 2]], limits=(0, 9))


@pytest.mark.parametrize("function", [fl.texture.region_features, fl.texture.feature_vector])
@pytest.mark.parametrize("dtype", ["u2", "f4"])
def test_texture_features_survive(function, dtype):
    image = GRAVEL.astype(dtype)
    assert_allclose(function(spoilt(image)), function(image), rtol=0.03, atol=0.02)


def test_maps_change_only_near_a_faulty_pixel():
    faulty = GRAVEL.copy()
    faulty[0, 0] = 65535
    clean, found = (fl.texture.glcm_maps(image).contrast[20:] for image in (GRAVEL, faulty))
    assert_allclose(found, clean, rtol=0.05)


def test_fixed_limits_keep_a_difference_in_contrast():
    faint, region_features = GRAVEL // 2 + 1000, fl.texture.region_features
    assert region_features(faint).contrast == pytest.approx(region_features(GRAVEL).contrast)
    strong, weak = (region_features(x, levels=64, limits=(2000, 3024)) for x in (GRAVEL, faint))
    assert strong.contrast / weak.contrast == pytest.approx(4, rel=0.03)
    vector = fl.texture.feature_vector(faint, levels=64, limits=(2000, 3024))
    assert_allclose(vector[:10], weak)


def test_binned_entropy_survives_within_robust_limits():
    def entropy(image):
        return fl.statistical.features(image, levels=32, limits=robust_limits(image)).entropy

    assert 4 < entropy(GRAVEL) < 5
    assert entropy(spoilt(GRAVEL) / 7) == pytest.approx(entropy(GRAVEL), abs=0.01)


def two_classes(share, gap, side=128):
    truth = fl.phantoms.blobs(share, side)
    return 100 + gap * truth + np.random.default_rng(0).normal(0, 4, truth.shape), truth


@pytest.mark.parametrize(
    ("dtype", "hot", "dead"),
    [("u1", 255, 0), ("u2", 65535, 0), ("f4", 1e9, -9999), ("f8", 1e30, 0)],
)
@pytest.mark.parametrize(("gap", "count"), [(12, 1), (12, 20), (30, 1), (30, 70)])
def test_the_default_gamma_survives(dtype, hot, dead, gap, count):
    image = two_classes(0.3, gap)[0].astype(dtype)
    found = fl.threshold.gamma(spoilt(image, hot, dead, count))
    assert found.value == pytest.approx(fl.threshold.gamma(image).value, abs=0.5)


def test_the_gamma_survives_in_counts_too():
    counts = np.bincount(spoilt(GRAVEL).ravel())
    assert fl.threshold.gamma(counts=counts).value == fl.threshold.gamma(GRAVEL).value


def test_a_small_bright_object_is_not_taken_for_a_fault():
    image, truth = two_classes(0.002, 400, side=256)
    faulty = spoilt(image.astype(np.uint16), count=1)
    assert fl.threshold.f1(faulty > fl.threshold.gamma(faulty).value, truth) > 0.99
    assert fl.threshold.gamma([0] * 999 + [9]).value == 0


@pytest.mark.parametrize(("across", "along"), [(8, 10), (12, 2), (12, 8), (18, 12)])
def test_a_fixed_cut_finds_the_streaks_in_either_range(across, along):
    def find_streaks(image):
        contrast = [fl.texture.glcm_maps(image, angle=angle).contrast for angle in (0, 90)]
        return (contrast[0] < along) & (contrast[1] > across)

    assert lesson07.streaks.verdict(find_streaks).credit == 1
