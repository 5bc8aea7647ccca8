"""The Hough transforms, against literal counts, scikit-image, OpenCV and known figures."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage
from skimage import draw, feature, transform

import featlab as fl

MASKS = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=14))


def drawn_line(shape, theta, rho):
    rows, cols = np.indices(shape)
    return abs(cols * np.cos(np.radians(theta)) - rows * np.sin(np.radians(theta)) - rho) <= 0.5


def drawn_circles(shape, *circles):
    edges = np.zeros(shape, bool)
    for circle in circles:
        edges[draw.circle_perimeter(*circle, shape=shape)] = True
    return edges


def test_accumulator_is_scikit_images_with_the_angle_negated():
    edges = feature.canny(fl.sample("coins"), sigma=3)
    # No multiple of 30 degrees but 0 and 90, so that no rho is exactly half-way between cells.
    ours = fl.shape.line_votes(edges, angles=100)
    votes, _, rho = transform.hough_line(edges, -np.radians(ours.theta))
    np.testing.assert_array_equal(ours.votes, votes.T)
    np.testing.assert_array_equal(ours.rho, rho)


def test_opencv_gives_the_supplementary_angle_and_the_opposite_rho():
    edges = drawn_line((200, 200), 30, 40)
    rho, theta = cv2.HoughLines(edges.astype(np.uint8), 1, np.pi / 180, 100).ravel()[:2]
    [line] = fl.shape.hough_lines(edges)
    assert (line.theta, line.rho) == pytest.approx((180 - np.degrees(theta), -rho), abs=0.2)


@given(MASKS, st.integers(1, 40))
def test_each_pixel_votes_once_at_each_angle(edges, angles):
    assert (fl.shape.line_votes(edges, angles=angles).votes.sum(axis=1) == edges.sum()).all()


@pytest.mark.parametrize("name", ["camera", "coins", "text"])
def test_asking_for_more_lines_only_adds_to_the_list(name):
    edges = feature.canny(fl.sample(name), sigma=2)
    many = fl.shape.hough_lines(edges, 12, min_pixels=10)
    for count in 1, 2, 5:
        assert fl.shape.hough_lines(edges, count, min_pixels=10) == many[:count]


@pytest.mark.parametrize("theta", [0, 0.4, 17.5, 45, 90, 90.5, 133.3, 179.6])
def test_a_long_line_is_found_once_even_between_two_angles(theta):
    rho = 600 * np.cos(np.radians(theta)) - 600 * np.sin(np.radians(theta))
    edges = drawn_line((1200, 1200), theta, rho)
    [line] = fl.shape.hough_lines(edges, min_pixels=5)
    assert line.theta == pytest.approx(theta, abs=0.02)
    assert line.rho == pytest.approx(rho, abs=0.5)
    assert line.pixels == edges.sum()


def test_lines_survive_gaps_and_clutter():
    rng, truth = np.random.default_rng(0), [(20, 90), (75, -60), (140, -170)]
    edges = np.any([drawn_line((256, 256), *line) for line in truth], axis=0)
    edges = (edges & (rng.random(edges.shape) < 0.6)) | (rng.random(edges.shape) < 0.03)
    found = sorted(line[:2] for line in fl.shape.hough_lines(edges))
    np.testing.assert_allclose(found, truth, atol=1)


def test_the_ends_of_a_line_lie_on_it_beyond_the_image():
    ends = fl.shape.Line(45, 0, 10).ends((10, 10))
    np.testing.assert_allclose(ends, [[10, 10], [-10, -10]])


@given(MASKS)
def test_no_pixel_is_given_to_two_lines(edges):
    lines = fl.shape.hough_lines(edges, 100, min_pixels=2)
    assert sum(line.pixels for line in lines) <= edges.sum()
    assert all(0 <= line.theta < 180 and line.pixels >= 2 for line in lines)
    assert bool(lines) == (edges.sum() >= 2)


@given(MASKS, st.lists(st.integers(1, 16), min_size=1, max_size=3))
def test_circle_votes_are_literal_counts(edges, radii):
    cells = np.indices(edges.shape).transpose(1, 2, 0)
    distances = np.linalg.norm(cells[:, :, None] - np.argwhere(edges), axis=-1).round()
    expected = [(distances == radius).sum(axis=-1) for radius in radii]
    np.testing.assert_array_equal(fl.shape.circle_votes(edges, radii), expected)


@pytest.mark.parametrize(
    "circles",
    [
        [(50, 50, 20), (50, 50, 30)],
        [(40, 40, 20), (50, 55, 22)],
        [(-2, 50, 30)],
        [(20, 20, 8), (60, 60, 35)],
    ],
    ids=["concentric", "overlapping", "centred outside", "small and large"],
)
def test_each_circle_is_found_once(circles):
    found = fl.shape.hough_circles(drawn_circles((100, 100), *circles), range(6, 40))
    assert sorted(circle[:3] for circle in found) == circles


def test_a_circles_peak_is_where_scikit_image_puts_it():
    edges, radii = drawn_circles((80, 90), (33, 47, 21)), np.arange(15, 30)
    _, cols, rows, sizes = transform.hough_circle_peaks(
        transform.hough_circle(edges, radii), radii, total_num_peaks=1
    )
    assert fl.shape.hough_circles(edges, radii)[0][:3] == (rows[0], cols[0], sizes[0])


def test_each_of_the_24_coins_is_found():
    edges = feature.canny(fl.sample("coins"), sigma=3)
    centres = np.array([c[:2] for c in fl.shape.hough_circles(edges, range(15, 35))])
    assert len(centres) == 24
    assert (ndimage.uniform_filter(fl.sample("coins"), 15)[*centres.T] > 110).all()
    assert np.sort(np.linalg.norm(centres[:, None] - centres, axis=-1))[:, 1].min() > 40


def test_no_edges_give_no_figures():
    assert fl.shape.hough_lines(np.zeros((5, 5))) == []
    assert fl.shape.hough_circles(np.zeros((5, 5)), [2]) == []


def test_read_only_strided_grey_masks_are_masks():
    edges = drawn_circles((60, 60), (30, 25, 12)) | np.eye(60, dtype=bool)
    awkward = np.asfortranarray(255.0 * edges)
    awkward.setflags(write=False)
    assert fl.shape.hough_lines(awkward) == fl.shape.hough_lines(edges)
    assert fl.shape.hough_circles(awkward, 12) == fl.shape.hough_circles(edges, [12])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fl.shape.hough_lines([1, 0, 1]), "2-D"),
        (lambda: fl.shape.hough_lines([[np.nan]]), "NaN"),
        (lambda: fl.shape.hough_lines([[1]], tolerance=np.nan), "tolerance"),
        (lambda: fl.shape.line_votes([[1]], angles=0), "angles"),
        (lambda: fl.shape.line_votes(np.ones((1, 10**5)), angles=36_000), "Scale the image"),
        (lambda: fl.shape.hough_circles([[1]], []), "empty"),
        (lambda: fl.shape.hough_circles([[1]], [2.5]), "whole numbers"),
        (lambda: fl.shape.hough_circles([[1]], [np.nan]), "whole numbers"),
        (lambda: fl.shape.hough_circles([[1]], [3], min_share=0), "min_share"),
        (lambda: fl.shape.circle_votes([[1]], range(1, 4000)), "fewer angles or radii"),
    ],
)
def test_bad_input_is_explained(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
