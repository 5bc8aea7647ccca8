"""Morphology, against SciPy, scikit-image, OpenCV and the laws that it must obey."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image
from scipy import ndimage
from skimage import measure, morphology

import featlab as fl

MASKS = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=20))
ODD = st.sampled_from([1, 3, 5, 9])
ELEMENTS = arrays(bool, st.tuples(ODD, ODD)).filter(np.any)
OPERATIONS = ["erosion", "dilation", "opening", "closing"]
HORSE = np.pad(fl.sample("horse")[::3, ::3], 20)


@pytest.mark.parametrize("name", OPERATIONS)
@given(MASKS, ELEMENTS)
def test_operations_are_scipys_on_an_endless_background(name, mask, element):
    expected = getattr(ndimage, f"binary_{name}")(np.pad(mask, 10), element)[10:-10, 10:-10]
    mask.setflags(write=False)
    np.testing.assert_array_equal(getattr(fl.shape, name)(mask, element), expected)


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.parametrize("radius", [0, 1, 7])
def test_away_from_the_border_all_three_libraries_agree(name, radius):
    ours, disc = getattr(fl.shape, name)(255 * HORSE.T, radius), morphology.disk(radius)
    np.testing.assert_array_equal(ours, getattr(morphology, name)(HORSE.T, disc))
    codes = cv2.MORPH_ERODE, cv2.MORPH_DILATE, cv2.MORPH_OPEN, cv2.MORPH_CLOSE
    theirs = cv2.morphologyEx(HORSE.T.astype(np.uint8), codes[OPERATIONS.index(name)], disc)
    np.testing.assert_array_equal(ours, theirs)


def test_only_featlab_erodes_from_the_border():
    full, cross = np.ones((5, 5), np.uint8), morphology.disk(1)
    assert fl.shape.erosion(full, cross).sum() == 9
    assert morphology.erosion(full, cross).all()
    assert cv2.erode(full, cross).all()


def test_dilation_stamps_the_element_where_opencv_stamps_its_reflection():
    dot, element = np.array([[0, 1, 0]], np.uint8), np.array([[0, 1, 1]], np.uint8)
    np.testing.assert_array_equal(fl.shape.dilation(dot, element), element)
    np.testing.assert_array_equal(cv2.dilate(dot, element), element[:, ::-1])


@given(MASKS, ELEMENTS)
def test_opening_only_removes_closing_only_adds_and_twice_is_once(mask, element):
    opened, closed = fl.shape.opening(mask, element), fl.shape.closing(mask, element)
    assert (opened <= mask).all()
    assert (mask <= closed).all()
    np.testing.assert_array_equal(fl.shape.opening(opened, element), opened)
    np.testing.assert_array_equal(fl.shape.closing(closed, element), closed)


def test_elements_are_scikit_images():
    expected = {
        "disc": morphology.disk(4),
        "diamond": morphology.diamond(4),
        "square": np.ones((9, 9)),
        "horizontal": np.ones((1, 9)),
        "vertical": np.ones((9, 1)),
    }
    for shape, element in expected.items():
        assert np.array_equal(fl.shape.structuring_element(4, shape), element)


def sizes_by_opening(mask):
    sizes = np.full(mask.shape, -1)
    for radius in range(min(mask.shape) // 2 + 1):
        sizes[fl.shape.opening(mask, radius)] = radius
    return sizes


@given(MASKS)
def test_size_map_is_the_largest_opening_that_keeps_each_pixel(mask):
    np.testing.assert_array_equal(fl.shape.size_map(mask), sizes_by_opening(mask))


@pytest.mark.parametrize("mask", [HORSE, ~HORSE, fl.phantoms.blobs(0.6, 128)])
def test_size_map_of_large_shapes(mask):
    np.testing.assert_array_equal(fl.shape.size_map(mask), sizes_by_opening(mask))


def test_spectrum_has_no_negative_share_where_differences_of_openings_do():
    disc = morphology.disk(5)
    areas = [morphology.opening(np.pad(disc, 1), morphology.disk(r)).sum() for r in (4, 5)]
    assert areas[0] < areas[1]
    assert fl.shape.pattern_spectrum(disc).tolist() == [0, 0, 0, 0, 0, 1]


@given(MASKS.filter(np.any))
def test_spectrum_adds_up_to_one_and_ignores_position_and_quarter_turns(mask):
    spectrum = fl.shape.pattern_spectrum(mask)
    assert spectrum.sum() == pytest.approx(1)
    np.testing.assert_array_equal(fl.shape.pattern_spectrum(np.pad(np.rot90(mask), 3)), spectrum)


@given(MASKS.filter(np.any))
def test_skeleton_keeps_pieces_and_holes(mask):
    bones = fl.shape.skeleton(mask)
    np.testing.assert_array_equal(bones.mask, morphology.skeletonize(mask))
    assert measure.euler_number(bones.mask) == measure.euler_number(mask)
    assert bones.mask[*bones.ends.T].all()


@pytest.mark.parametrize("angle", [0, 20, 45])
def test_a_star_has_five_ends(angle):
    assert len(fl.shape.skeleton(fl.phantoms.silhouette("star", angle=angle)).ends) == 5


def test_a_blunt_limb_forks_into_its_corners_only_when_tilted():
    crosses = (fl.phantoms.silhouette("cross", angle=angle) for angle in (0, 20))
    assert [len(fl.shape.skeleton(cross).ends) for cross in crosses] == [4, 8]


def test_skeletons_of_a_pixel_a_line_and_a_ring():
    def summary(mask):
        bones = fl.shape.skeleton(mask)
        return bones.length, len(bones.ends), len(bones.junctions)

    assert summary([[1]]) == (0, 0, 0)
    assert summary(np.ones((1, 9))) == (8, 2, 0)
    assert summary(np.eye(9)) == (pytest.approx(8 * 2**0.5), 2, 0)
    ring = morphology.disk(30) - np.pad(morphology.disk(20), 10)
    assert summary(ring) == (pytest.approx(2 * np.pi * 25, rel=0.07), 0, 0)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fl.shape.erosion([[1]], np.ones((2, 2))), "odd sides"),
        (lambda: fl.shape.erosion([[1]], np.zeros((3, 3))), "element is empty"),
        (lambda: fl.shape.opening([[1]], -1), "radius"),
        (lambda: fl.shape.opening([[1]], 1.5), "whole number"),
        (lambda: fl.shape.closing([[np.nan]]), "NaN"),
        (lambda: fl.shape.dilation(np.ones((4, 4, 3))), "colour"),
        (lambda: fl.shape.structuring_element(2, "star"), "one of 'disc'"),
        (lambda: fl.shape.pattern_spectrum([[0]]), "empty"),
        (lambda: fl.shape.skeleton([[0]]), "empty"),
    ],
)
def test_bad_input_is_explained(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


@pytest.mark.parametrize("name", [*OPERATIONS, "size_map", "pattern_spectrum", "skeleton"])
def test_a_mask_from_pillow_whose_true_is_255_is_an_ordinary_mask(name):
    mask = np.asarray(Image.fromarray(HORSE > 0))
    assert mask.view(np.uint8).max() == 255
    np.testing.assert_equal(getattr(fl.shape, name)(mask), getattr(fl.shape, name)(HORSE > 0))
