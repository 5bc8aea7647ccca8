"""Colour statistics, against OpenCV and colours whose values are known."""

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose

import featlab as fl
from featlab.statistical import color_features

TISSUE = fl.sample("immunohistochemistry", color=True)
PATCH = TISSUE[:150, :200]


def test_the_statistics_are_those_of_opencvs_colour_spaces():
    found, shares = color_features(PATCH), np.float32(PATCH / 255)
    lab = cv2.cvtColor(shares, cv2.COLOR_RGB2Lab).reshape(-1, 3)
    saturation = cv2.cvtColor(shares, cv2.COLOR_RGB2HSV)[..., 1]
    assert_allclose(found[:6], np.ravel(cv2.meanStdDev(shares)), atol=0.002)
    assert_allclose(found[6:15], np.percentile(lab, [10, 50, 90], axis=0).T.ravel(), atol=0.3)
    assert_allclose(found[15:17], (saturation.mean(), saturation.std()), atol=0.003)


@pytest.mark.parametrize(
    ("colors", "hue"),
    [
        ([(0, 200, 0)], (-0.5, 0.75**0.5)),
        ([(200, 0, 2), (200, 2, 0)], (1, 0)),
        ([(200, 0, 0), (0, 200, 200)], (0, 0)),
        ([(0, 0, 0), (90, 90, 90)], (0, 0)),
    ],
)
def test_hue_is_averaged_round_the_circle(colors, hue):
    assert_allclose(color_features([colors])[-2:], hue, atol=1e-4)


def test_type_alpha_and_what_lies_outside_the_mask_do_not_matter():
    expected = color_features(PATCH)
    for other in PATCH * np.uint16(257), np.float32(PATCH / 255), np.dstack([PATCH, PATCH[..., 0]]):
        assert_allclose(color_features(other), expected, atol=1e-4)
    framed = np.pad(PATCH / 255, ((3, 3), (3, 3), (0, 0)), constant_values=np.nan)
    assert_allclose(color_features(framed, np.isfinite(framed[..., 0])), expected)


def test_a_grey_image_has_three_equal_channels():
    for grey in PATCH[..., 1], PATCH[..., 1] > 128:
        assert color_features(grey) == color_features(np.dstack([grey] * 3))


def test_faulty_pixels_change_nothing():
    faulty = PATCH / 255
    faulty[5, :3], faulty[9, :3] = 1e6, 0
    assert_allclose(color_features(faulty), color_features(PATCH), atol=0.02)


def test_a_large_region_is_sampled_fairly():
    stripes = np.zeros((1000, 1000, 3), np.uint8)
    stripes[:, ::2, 0] = stripes[500:, :, 2] = 255
    assert_allclose(color_features(stripes)[:3], (0.5, 0, 0.5), atol=0.01)
    assert_allclose(color_features(stripes, stripes[..., 2])[:3], (0.5, 0, 1), atol=0.01)


@pytest.mark.parametrize(
    ("image", "cause"),
    [(PATCH * 1.0, "0 to 1"), (np.zeros((3, 9, 9)), "rows, columns, 3"), ([[[np.nan] * 3]], "NaN")],
)
def test_bad_input_is_named(image, cause):
    with pytest.raises(ValueError, match=cause):
        color_features(image)
