"""Input checks, grey levels, directions, colour and the samples."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage

import featlab as fl
from featlab.images.levels import count_levels
from featlab.validation import as_count, as_image, as_labels, as_mask, as_picture, as_pixels

INTEGERS = st.sampled_from(["u1", "i1", "u2", "i2", "i4", "i8", "u8"])


@pytest.mark.parametrize(
    ("check", "arguments", "message"),
    [
        (as_image, [np.zeros((0, 3))], "empty"),
        (as_image, [np.zeros((5, 5, 3))], "to_grey"),
        (as_image, [np.zeros((5, 5, 5))], "one slice"),
        (as_image, [[1, 2]], "atleast_2d"),
        (as_image, [[[1, 2], [3]]], "same length"),
        (as_image, [[[np.nan]]], "Mask them out"),
        (as_image, ["coins.png"], "read_image"),
        (as_image, [[[1j]]], "real numbers"),
        (as_image, [np.ma.zeros((2, 2))], "masked array"),
        (as_image, [np.broadcast_to(0, (20000, 20000))], "over 250,000,000"),
        (as_mask, [np.zeros((2, 2))], "mask is empty"),
        (as_mask, [np.ones((2, 2)), (2, 3)], "Make them the same"),
        (as_pixels, [np.zeros((5, 5, 5))], "one slice"),
        (as_pixels, [np.zeros((5, 5, 3)), np.ones((5, 5))], "to_grey"),
        (as_labels, [[[0.5]]], "whole numbers"),
        (as_labels, [[[-1]]], "whole numbers"),
        (as_count, [2.5, "levels"], "whole number"),
        (as_count, [9, "levels", 1, 8], "from 1 to 8"),
        (fl.images.to_grey, [np.zeros((3, 9, 9))], "moveaxis"),
        (fl.images.to_grey, [np.full((2, 2, 4), 255.0)], "which alpha"),
        (fl.sample, ["lena"], "Choose from"),
    ],
)
def test_bad_input_gets_a_sentence(check, arguments, message):
    with pytest.raises((ValueError, TypeError), match=rf"{message}.*\.$"):
        check(*arguments)


def test_awkward_types_become_ones_that_numba_takes():
    for dtype, becomes in [(">u2", "u2"), ("f2", "f8"), (bool, "u1")]:
        assert as_image(np.ones((2, 2), dtype)).dtype == np.dtype(becomes)
    assert as_mask([[0, -1, 0.5, 255]]).tolist() == [[False, True, True, True]]
    assert as_pixels([1, np.nan, 3], [1, 0, 1]).tolist() == [1, 3]


def test_a_narrow_volume_with_its_mask_is_not_taken_for_colour():
    volume = np.arange(24).reshape(2, 3, 4)
    assert as_pixels(volume, volume > 21).tolist() == [22, 23]


@given(arrays(INTEGERS, st.sampled_from([1, 20, 5000])))
def test_counting_levels_agrees_with_sorting(pixels):
    for ours, theirs in zip(
        count_levels(pixels), np.unique(pixels, return_counts=True), strict=True
    ):
        assert np.array_equal(ours, theirs) and ours.dtype == theirs.dtype


@given(arrays(st.sampled_from(["u1", "i1", "u2", "i2"]), (3, 4)), st.integers(1, 300))
def test_quantize_is_the_formula_in_whole_numbers(image, levels):
    heights = image.astype(int) - image.min()
    expected = np.minimum(levels * heights // max(heights.max(), 1), levels - 1)
    assert np.array_equal(fl.quantize(image, levels), expected)


@pytest.mark.parametrize("levels", [2, 5, 15, 32, 256])
def test_quantize_gives_one_answer_in_every_type(levels):
    image = np.arange(256, dtype=np.uint8).reshape(16, 16)
    wide = image.astype(np.int64)
    for other in (
        wide * 257,
        wide + 2**62,
        image / 255,
        image / np.float32(255),
        image * 5e-324,
        (wide - 128) * 1e70,
    ):
        assert np.array_equal(fl.quantize(other, levels), fl.quantize(image, levels))


def test_quantize_takes_its_range_from_inside_the_mask():
    assert fl.quantize([[np.nan, 10, 20, 900]], 4, [[0, 1, 1, 0]]).tolist() == [[0, 0, 3, 0]]
    assert not fl.quantize(np.full((2, 2), 1e70), 8).any()


def test_neighbours_turn_counter_clockwise_on_screen():
    x, y = fl.images.to_xy(fl.images.NEIGHBOURS).T
    assert np.allclose(np.degrees(np.arctan2(y, x)) % 360, 45 * np.arange(8))
    assert fl.images.NEIGHBOURS[1].tolist() == [-1, 1]


@given(arrays(st.sampled_from(["u1", "i2"]), (4, 2)))
def test_xy_and_rowcol_undo_each_other_without_wrapping(points):
    xy = fl.images.to_xy(points)
    assert np.array_equal(xy[:, 1], -points[:, 0].astype(int))
    assert np.array_equal(fl.images.to_rowcol(xy), points)


@pytest.mark.parametrize(("dtype", "scale"), [("u1", 1), ("u2", 257), ("f4", 1 / 255)])
def test_to_grey_agrees_with_opencv(dtype, scale):
    rgb = (fl.sample("astronaut", color=True) * float(scale)).astype(dtype)
    grey = fl.images.to_grey(rgb)
    assert grey.dtype == dtype
    assert np.allclose(
        grey, cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), atol=1e-6 if dtype == "f4" else 2, rtol=0
    )
    assert np.array_equal(fl.images.to_grey(np.dstack([grey] * 3)), grey)


@pytest.mark.parametrize("name", fl.images.SAMPLES)
def test_every_sample_is_grey_and_needs_no_download(name, monkeypatch):
    monkeypatch.setattr("socket.socket", None)
    image = fl.sample(name)
    assert image.ndim == 2 and (image.dtype == bool) == name.endswith(("horse", "_mask"))
    image[:] = 0
    assert fl.sample(name).any()


@pytest.mark.parametrize(
    ("name", "area"), [("cell", 11800), ("kidney", 2476), ("liver", 36231), ("vertebra", 2208)]
)
def test_each_organ_is_one_piece(name, area):
    mask = fl.sample(f"{name}_mask")
    assert ndimage.label(mask, np.ones((3, 3)))[1] == 1
    assert mask.sum() == pytest.approx(area, rel=0.01)


@pytest.mark.parametrize("check", [as_image, as_picture, as_pixels])
def test_values_whose_powers_would_overflow_are_refused(check):
    assert check([[-1e75, 1e75]]).max() == 1e75
    assert check(np.float32([[3e38, 0]])).dtype == np.float32
    for value in (2e75, -2e75):
        with pytest.raises(ValueError, match="beyond"):
            check([[0, value]])
    assert as_pixels([[1, 1e300]], [[1, 0]]) == 1
