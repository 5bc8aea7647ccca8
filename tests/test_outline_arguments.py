"""Outlines, codes and poses refuse what they cannot use, and name the cause."""

from functools import partial

import numpy as np
import pytest

import featlab as fl

TRIANGLE = np.array([(0, 0), (4, 0), (4, 3)])
TAKE_OUTLINES = [
    fl.shape.chain_code,
    fl.shape.fourier_descriptors,
    fl.shape.fourier_signature,
    fl.shape.resample_outline,
    partial(fl.shape.approximate_polygon, max_deviation=1),
]


@pytest.mark.parametrize("function", TAKE_OUTLINES)
def test_complex_and_overflowing_outlines_are_refused(function):
    with pytest.raises(TypeError, match="not complex numbers"):
        function(TRIANGLE @ (-1j, 1))
    for scale in 1e200, -(10**18):
        with pytest.raises(ValueError, match="Scale the shape down"):
            function(TRIANGLE * scale)


@pytest.mark.parametrize("value", [None, "3", [1, 2], np.nan, -1])
def test_a_length_or_deviation_that_is_no_distance_is_named(value):
    with pytest.raises((TypeError, ValueError), match="length must be"):
        fl.shape.chain_code(TRIANGLE, length=value)
    with pytest.raises((TypeError, ValueError), match="length must be"):
        fl.shape.decode_chain("01", length=value)
    with pytest.raises((TypeError, ValueError), match="max_deviation must be"):
        fl.shape.approximate_polygon(TRIANGLE, value)


def test_directions_are_a_whole_number():
    with pytest.raises(TypeError, match="directions must be a whole number"):
        fl.shape.first_difference("012", directions=8.0)


@pytest.mark.parametrize(
    "pose",
    [{"angle": "a"}, {"angle": [1, 2]}, {"scale": 1e200}, {"scale": 1e-320}, {"shift": (1e300, 0)}],
)
def test_an_impossible_pose_is_refused(pose):
    for draw in partial(fl.phantoms.silhouette, "disc"), partial(fl.phantoms.pose, [[1]]):
        with pytest.raises(ValueError, match="a scale above 0"):
            draw(8, **pose)
