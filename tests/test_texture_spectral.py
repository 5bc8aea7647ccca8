"""Autocorrelation, power spectra, wavelets, and the feature vector that joins them to the GLCM."""

from pathlib import Path

import numpy as np
import pytest
import pywt
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import signal

import featlab as fl
from benchmarks import texture_accuracy
from featlab import texture

shapes = st.tuples(st.integers(1, 12), st.integers(2, 12))
WITH_MASK = [
    texture.autocorrelation,
    texture.power_spectrum,
    texture.wavelet_energies,
    texture.feature_vector,
    texture.region_features,
]


def noise(shape):
    return np.random.default_rng(shape).normal(5, 3, shape)


@given(shapes)
def test_autocorrelation_divides_scipys_sums_by_the_number_of_pairs(shape):
    image, ones = noise(shape), np.ones(shape)
    z = (image - image.mean()) / image.std()
    expected = signal.correlate2d(z, z) / signal.correlate2d(ones, ones)
    assert_allclose(texture.autocorrelation(image, reach=99), expected, atol=1e-9)


def test_masked_autocorrelation_uses_pairs_inside():
    image = noise((9, 11))
    mask = image > 4
    z = np.where(mask, (image - image[mask].mean()) / image[mask].std(), np.nan)
    rho = texture.autocorrelation(image, mask, reach=3)
    assert rho[3 + 1, 3 - 2] == pytest.approx(np.nanmean(z[:-1, 2:] * z[1:, :-2]))


def test_autocorrelation_is_nearly_the_glcm_correlation():
    image = fl.sample("gravel")
    correlation = texture.glcm_features(texture.glcm(image, angle=45, distance=3)).correlation
    assert texture.autocorrelation(image, reach=3)[0, 6] == pytest.approx(correlation, abs=0.005)


@given(shapes)
def test_power_spectrum_is_numpys_centred_and_normalised(shape):
    image = noise(shape)
    power = np.fft.fftshift(np.abs(np.fft.fft2(image - image.mean())) ** 2)
    assert_allclose(texture.power_spectrum(image, taper=False), power / power.sum(), atol=1e-12)
    assert texture.power_spectrum(image).sum() == pytest.approx(1)


@pytest.mark.parametrize("angle", [0, 30, 45, 90, 120, 165])
@pytest.mark.parametrize(("period", "ring"), [(3, 5), (6.5, 2), (11, 1)])
def test_a_wave_falls_in_its_ring_and_in_the_wedge_across_its_stripes(angle, period, ring):
    power = texture.power_spectrum(fl.phantoms.stripes(period, angle)[:201])
    assert texture.ring_sums(power)[ring] > 0.98
    assert texture.wedge_sums(power, 12)[(angle + 90) % 180 // 15] > 0.98


def test_white_noise_favours_no_wedge():
    wedges = texture.wedge_sums(texture.power_spectrum(noise((300, 400))), 4)
    assert_allclose(wedges, np.pi / 16, rtol=0.06)


def test_the_taper_removes_the_cross_that_the_border_makes():
    wave = np.cos(np.add.outer(0.5 * np.arange(64), 0.3 * np.arange(64)))
    plain, tapered = (texture.power_spectrum(wave, taper=t)[:16].sum() for t in (False, True))
    assert tapered < plain / 50


@given(shapes)
def test_haar_step_is_that_of_pywavelets(shape):
    image = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    approximation, details = pywt.dwt2(image, "haar")
    assert_allclose(texture.haar_step(image), [approximation, *details], atol=1e-9)


@pytest.mark.parametrize("wavelet", ["haar", "db2", "sym4"])
def test_wavelet_energies_share_out_the_variance(wavelet):
    energies = texture.wavelet_energies(noise((32, 32)), wavelet=wavelet, levels=5)
    assert np.sum(energies) == pytest.approx(1)


@pytest.mark.parametrize("wavelet", ["haar", "db2", "sym4", "bior2.2"])
@pytest.mark.parametrize("side", [37, 90, 180])
def test_no_more_than_the_whole_variance_is_found_where_a_side_is_odd(wavelet, side):
    for period in (3, 7, 12):
        image = fl.phantoms.stripes(period, 90, side)
        for mask in None, np.tri(side, k=side // 2):
            found = texture.wavelet_energies(image, mask, wavelet=wavelet, levels=5)
            assert 0 < np.sum(found) <= 1 + 1e-12


@pytest.mark.parametrize("wavelet", ["haar", "db2"])
def test_wavelet_energies_are_pywavelets_sums_of_squares(wavelet):
    image = fl.sample("brick")[:64, :96].astype(float)
    _, *steps = pywt.wavedec2(image, wavelet, "periodization", 3)
    sums = np.array([[np.sum(band**2) for band in step] for step in steps[::-1]])
    found = texture.wavelet_energies(image, wavelet=wavelet)
    assert_allclose(found, sums.T / (image.size * image.var()))


def test_level_stripes_are_horizontal_detail_at_their_own_scale():
    image = np.tile(np.repeat([0, 9], 4)[:, None], (4, 32))
    assert_allclose(texture.wavelet_energies(image), [[0, 0, 1], [0] * 3, [0] * 3], atol=1e-12)


def test_the_edge_of_a_mask_is_no_detail():
    image, mask = np.tile([[10.0, 12.0]], (32, 16)), np.tri(32, dtype=bool)
    horizontal, vertical, diagonal = texture.wavelet_energies(image, mask)
    assert_allclose([*horizontal, *diagonal, *vertical[1:]], 0, atol=1e-12)
    assert vertical[0] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("function", WITH_MASK)
def test_what_lies_outside_the_mask_is_ignored(function):
    image, mask = fl.phantoms.lesion()
    assert_allclose(function(np.where(mask, image, np.nan), 255 * mask), function(image, mask))
    assert not np.array_equal(function(image, mask), function(image))


@pytest.mark.parametrize("function", WITH_MASK[1:])
def test_a_rectangular_mask_is_a_crop(function):
    image, mask = noise((50, 60)), np.zeros((50, 60))
    mask[3:40, 7:55] = 1
    assert_allclose(function(image, mask), function(image[3:40, 7:55]), atol=1e-12)


@pytest.mark.parametrize("function", WITH_MASK)
def test_type_scale_and_layout_do_not_matter(function):
    image = fl.sample("grass")[:64, :128:2].T
    copies = image * np.uint16(257), np.float32(image / 255), image * 1e70, image * 1e-300
    for other in copies:
        other.setflags(write=False)
        assert_allclose(function(other), function(image), atol=1e-5)


@pytest.mark.parametrize("function", WITH_MASK)
@pytest.mark.parametrize(
    "image",
    [
        [[7]],
        [[0, 0]],
        [[1], [2], [4]],
        np.full((9, 9), 0.1),
        np.eye(3, dtype=bool),
        np.int8([[-128, 127]]),
    ],
)
def test_tiny_and_flat_images_give_finite_features(function, image):
    assert np.isfinite(function(image)).all()
    assert np.isfinite(function(image, np.eye(*np.shape(image)))).all()


@pytest.mark.parametrize("function", [*WITH_MASK, texture.haar_step, texture.find_period])
@pytest.mark.parametrize("image", [[], [1, 2], [[np.nan, 1]], np.ones((4, 4, 3))])
def test_bad_images_get_a_sentence(function, image):
    with pytest.raises(ValueError, match=r"^The image .*\.$"):
        function(image)


def test_feature_names_label_the_right_numbers():
    image = fl.sample("brick")[:96, :128]
    image = image.clip(*np.quantile(image, [0.01, 0.99], method="nearest"))
    named = dict(zip(texture.FEATURE_NAMES, texture.feature_vector(image), strict=True))
    z = (image - image.mean()) / image.std()
    assert len(named) == 43
    assert named["idm_d4"] == pytest.approx(texture.region_features(image, distance=4).idm)
    assert named["skewness"] == pytest.approx(np.mean(z**3))
    assert named["score_percentile_50"] == pytest.approx(np.median(z))
    energy = texture.wavelet_energies(image).vertical[1]
    assert np.exp(named["log_vertical_energy_2"]) == pytest.approx(energy, abs=2e-4)


def test_feature_vector_recognises_the_kth_tips_materials():
    folder = Path(__file__).parents[2] / "shared/data/kth_tips"
    if not folder.exists():
        pytest.skip("the KTH-TIPS textures are not here")
    images, materials, _ = texture_accuracy.read_textures(folder)
    vectors = [texture.feature_vector(image) for image in images]
    assert texture_accuracy.accuracy(vectors, materials, texture_accuracy.five_folds(0)) >= 0.98
