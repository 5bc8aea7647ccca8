"""Texture maps, against the features of each window taken alone."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import featlab as fl
from featlab.images import robust_limits
from featlab.texture import glcm, glcm_features, glcm_maps


def own_window(grey, row, col, window):
    top, left = (
        max(0, min(centre - window // 2, side - window))
        for centre, side in zip((row, col), grey.shape, strict=True)
    )
    return grey[top : top + window, left : left + window]


@given(
    st.tuples(st.integers(1, 9), st.integers(1, 9)),
    st.sampled_from([3, 5, 7]),
    st.sampled_from(range(0, 360, 45)),
    st.integers(1, 4),
    st.sampled_from([1, 2, 5, 40]),
)
def test_each_pixel_has_the_features_of_its_own_window(shape, window, angle, distance, levels):
    step = {"angle": angle, "distance": distance}
    assume((np.abs(fl.texture.offset(**step)) < np.minimum(shape, window)).all())
    image = np.random.default_rng(levels).normal(size=shape)
    maps = np.array(glcm_maps(image, window=window, levels=levels, base=2, **step))
    grey = fl.quantize(image, levels, limits=robust_limits(image))
    for row, col in np.ndindex(shape):
        expected = glcm_features(glcm(own_window(grey, row, col, window), **step), base=2)
        assert_allclose(maps[:, row, col], expected, atol=1e-9)


@pytest.mark.parametrize("angle", fl.texture.ANGLES)
def test_every_row_of_a_large_image_is_right(angle):
    image = fl.sample("camera")[:200]
    maps, grey = (
        np.array(glcm_maps(image, angle=angle)),
        fl.quantize(image, 32, limits=robust_limits(image)),
    )
    for row, col in enumerate(np.linspace(0, 511, 200).astype(int)):
        expected = glcm_features(glcm(own_window(grey, row, col, 15), angle=angle))
        assert_allclose(maps[:, row, col], expected, atol=1e-9)


def test_flat_windows_beside_busy_ones_are_exactly_flat():
    image = np.random.default_rng(0).integers(0, 256, (40, 300))
    image[:, 250:] = 201
    maps = glcm_maps(image, levels=None)
    for name in "entropy", "difference_entropy", "contrast", "deviation":
        assert not getattr(maps, name)[:, 260:].any()
        assert not np.signbit(getattr(maps, name)).any()
    assert (maps.correlation[:, 260:] == 1).all()


def test_layout_and_type_do_not_matter():
    image = fl.sample("grass")[:40, :60:2].T
    image.setflags(write=False)
    for other in image.copy(), image * np.uint16(257), np.float32(image / 255):
        assert_allclose(glcm_maps(other), glcm_maps(image))


def test_memory_is_little_more_than_the_output():
    image = np.tile(fl.sample("brick"), (2, 1))
    glcm_maps(image[:20, :20])
    tracemalloc.start()
    output = sum(feature.nbytes for feature in glcm_maps(image))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * output


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"window": 4}, "odd"),
        ({"window": 1}, "from 3"),
        ({"window": 5, "distance": 5}, "no pairs"),
        ({"levels": 65536}, "4,096"),
        ({"base": 1}, "base"),
    ],
)
def test_impossible_settings_name_their_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        glcm_maps(np.eye(20), **settings)


def test_a_map_separates_the_mosaic_and_no_grey_level_does():
    image, labels = fl.phantoms.mosaic()
    for level in range(256):
        assert np.ptp([(image[labels == k] > level).mean() for k in range(3)]) < 0.001
    assert np.mean((glcm_maps(image).contrast > 15) == (labels == 1)) > 0.97


@pytest.mark.parametrize("levels", [16, 17, 128, 255, 256, 257, None])
def test_levels_at_the_top_of_a_byte_do_not_wrap_round(levels):
    image = np.random.default_rng(0).integers(0, 256, (9, 9), np.uint8)
    image[0, :2] = 255
    limits = levels and robust_limits(image)
    counts = fl.texture.glcm(image, levels=levels, limits=limits, mask=np.ones((9, 9)))
    found = np.array(fl.texture.glcm_maps(image, window=9, levels=levels))[:, 4, 4]
    np.testing.assert_allclose(found, fl.texture.glcm_features(counts))
