"""The divide-and-conquer polygon."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from skimage import measure

import featlab as fl
from featlab.shape import approximate_polygon, polygon_splits
from featlab.shape.polygon import farthest_from_side, farthest_pair
from tests.outlines import boundaries, boundary_of, distances_to_ring, polygons


def as_set(points):
    return set(map(tuple, np.asarray(points).tolist()))


@given(boundaries | polygons, st.sampled_from([0, 0.5, 1, 3, 20, np.inf]))
def test_no_point_is_beyond_the_maximum_deviation(boundary, limit):
    polygon = approximate_polygon(boundary, limit)
    assert distances_to_ring(boundary, polygon).max() <= limit + 1e-9
    assert len(polygon) >= min(3, len(as_set(boundary)))
    assert as_set(polygon) <= as_set(boundary)


@given(boundaries | polygons)
def test_the_first_two_vertices_are_the_farthest_pair(boundary):
    a, b = boundary[list(farthest_pair(boundary))]
    assert np.hypot(*(a - b)) == pytest.approx(pdist(boundary).max(initial=0))


@pytest.mark.parametrize("name", fl.phantoms.SILHOUETTES)
def test_the_polygon_does_not_depend_on_the_start(name):
    boundary = boundary_of(name)
    found = [as_set(approximate_polygon(np.roll(boundary, s, axis=0), 2)) for s in (0, 41, 333)]
    assert found[0] == found[1] == found[2]


def test_a_square_traced_from_mid_side_has_four_vertices():
    square = fl.shape.trace_boundary(np.ones((9, 9)))
    for start in range(len(square)):
        polygon = approximate_polygon(np.roll(square, start, axis=0), 1)
        assert sorted(polygon.tolist()) == [[0, 0], [0, 8], [8, 0], [8, 8]]
    closed = np.roll(square, -4, axis=0)[[*range(len(square)), 0]]
    assert len(approximate_polygon(closed, 1)) == 4
    assert len(measure.approximate_polygon(closed, 1)[:-1]) == 5


@pytest.mark.parametrize("limit", [1.7, 4.3, 15.1])
def test_each_arc_is_split_as_scikit_image_splits_it(limit):
    # Jitter breaks the ties that whole pixels make.
    boundary = boundary_of("horse") + np.random.default_rng(0).normal(0, 0.01, (2054, 2))
    a, b = sorted(farthest_pair(boundary))
    arcs = boundary[a : b + 1], np.vstack([boundary[b:], boundary[: a + 1]])
    expected = np.vstack([measure.approximate_polygon(arc, limit) for arc in arcs])
    assert as_set(approximate_polygon(boundary, limit)) == as_set(expected)


@pytest.mark.parametrize(("name", "corners"), [("triangle", 3), ("square", 4), ("star", 10)])
def test_corners_agree_with_opencv(name, corners):
    boundary = boundary_of(name, angle=17)
    theirs = cv2.approxPolyDP(boundary.astype(np.int32), 4, closed=True)[:, 0]
    ours = approximate_polygon(boundary, 4)
    assert len(ours) == len(theirs) == corners
    assert distances_to_ring(theirs, ours).max() <= 2


def test_a_spike_in_line_with_a_side_is_kept():
    spike = np.array([0j, 60, 40])
    assert farthest_from_side(spike) == farthest_from_side(spike[::-1]) == (20, 1)


def test_a_larger_deviation_stops_the_same_run_earlier():
    fine, coarse = (list(polygon_splits(boundary_of("horse"), limit)) for limit in (2, 10))
    assert fine[: len(coarse)] == coarse
    assert fine[len(coarse)].deviation <= 10 < min(split.deviation for split in coarse)


def test_unsigned_and_read_only_points_are_taken():
    boundary = boundary_of("fish")
    small = np.asfortranarray(boundary.astype(np.uint8))
    small.setflags(write=False)
    assert np.array_equal(approximate_polygon(small, 2), approximate_polygon(boundary, 2))
    assert np.array_equal(fl.shape.chain_code(small), fl.shape.chain_code(boundary))


@pytest.mark.parametrize("limit", [-1, np.nan])
def test_a_bad_deviation_is_refused(limit):
    with pytest.raises(ValueError, match="max_deviation must be"):
        approximate_polygon(boundary_of("fish"), limit)


@pytest.mark.parametrize(
    "describe",
    [lambda p: approximate_polygon(p, 1), fl.shape.chain_code, fl.shape.fourier_signature],
)
@pytest.mark.parametrize(
    ("points", "cause"),
    [(np.ones((5, 5)), "trace_boundary"), ([], "empty"), ([(0, 1), (np.nan, 2)], "NaN")],
)
def test_what_is_not_an_outline_is_refused(describe, points, cause):
    with pytest.raises(ValueError, match=cause):
        describe(points)
