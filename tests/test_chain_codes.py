"""Chain codes, their decoding, and shape numbers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import featlab as fl
from featlab.shape import chain_code, chain_text, decode_chain, first_difference, shape_number
from tests.outlines import boundaries, boundary_of, distances_to_ring, masks, polygons

SLIDES = "110000554455533"
every_direction = pytest.mark.parametrize("directions", [4, 8, 16])


def test_the_slides_code_does_not_close():
    assert decode_chain(SLIDES)[-1].tolist() == [1, -3]
    assert decode_chain(SLIDES + "001")[-1].tolist() == [0, 0]


def test_digits_follow_the_slides_neighbourhood():
    grid = np.full((3, 3), -1)
    for digit in range(8):
        grid[*decode_chain([digit], start=(1, 1))[-1]] = digit
    assert grid.tolist() == [[3, 2, 1], [4, -1, 0], [5, 6, 7]]


@given(boundaries)
def test_decoding_gives_back_a_traced_boundary(boundary):
    path = decode_chain(chain_text(chain_code(boundary)), boundary[0])
    assert np.array_equal(path[: len(boundary)], boundary)
    assert np.array_equal(path[-1], boundary[0])


@every_direction
@given(boundaries | polygons, st.sampled_from([0.3, 1, 2, 2.5, 7, 1000]))
def test_every_setting_gives_a_closed_code_that_follows_the_outline(directions, outline, length):
    code = chain_code(outline, directions=directions, length=length)
    chain = decode_chain(code, outline[0], directions=directions, length=length)
    assert np.array_equal(chain[-1], chain[0])
    assert distances_to_ring(chain, outline).max() <= length * (1.5 if directions == 4 else 0.501)
    assert distances_to_ring(outline, chain).max() <= 2 * length


@every_direction
def test_a_polygon_at_length_one_stays_within_a_pixel(directions):
    polygon = fl.shape.approximate_polygon(boundary_of("horse"), 5)
    chain = decode_chain(
        chain_code(polygon, directions=directions), polygon[0], directions=directions
    )
    assert distances_to_ring(polygon, chain).max() < 0.5
    assert distances_to_ring(chain, polygon).max() < 1.3


def test_four_directions_stay_on_the_object():
    mask = fl.phantoms.silhouette("disc", 64)
    boundary = fl.shape.trace_boundary(mask)
    assert mask[
        *decode_chain(chain_code(boundary, directions=4), boundary[0], directions=4).T
    ].all()


@every_direction
def test_a_side_along_a_primitive_repeats_its_digit(directions):
    for digit, step in enumerate(fl.shape.chain_primitives(directions)):
        code = chain_code([(0, 0), 30 * step], directions=directions, length=10)
        assert code.tolist() == [digit] * 3 + [(digit + directions // 2) % directions] * 3


@given(masks, st.integers(1, 3), st.integers(0, 50))
def test_the_shape_number_ignores_quarter_turns_and_the_start(mask, quarters, start):
    boundary = fl.shape.trace_boundary(mask)
    part = np.zeros_like(mask)
    part[*boundary.T] = True
    turned = np.roll(fl.shape.trace_boundary(np.rot90(part, quarters)), start, axis=0)
    for n in (4, 8):
        a, b = (shape_number(chain_code(p, directions=n), directions=n) for p in (boundary, turned))
        assert np.array_equal(a, b)


@given(st.lists(st.integers(0, 2), min_size=1, max_size=12), st.integers(1, 3))
def test_the_shape_number_is_the_least_rotation(digits, repeats):
    turns = first_difference(digits * repeats).tolist()
    least = min(turns[i:] + turns[:i] for i in range(len(turns)))
    assert shape_number(digits * repeats).tolist() == least


def test_the_first_difference_is_circular():
    assert chain_text(first_difference("10103322", directions=4)) == "33133030"
    assert chain_text(shape_number("003221", directions=4)) == "033033"


@every_direction
def test_one_pixel_has_the_empty_code(directions):
    code = chain_code([(3, 4)], directions=directions)
    assert chain_text(shape_number(code, directions=directions)) == ""
    assert decode_chain(code, (3, 4), directions=directions).tolist() == [[3, 4]]


@pytest.mark.parametrize("code", ["018", "0x1", [0, -1], [0.5], [[0, 1]], 110000554455533])
def test_bad_digits_are_refused(code):
    with pytest.raises(ValueError, match="digits from 0 to 7"):
        shape_number(code)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"directions": 6}, "one of 4, 8, 16"),
        ({"length": 0}, "above 0"),
        ({"length": np.nan}, "NaN"),
        ({"length": 1e-9}, "greater length"),
    ],
)
def test_bad_settings_are_refused(setting, cause):
    with pytest.raises(ValueError, match=cause):
        chain_code([(0, 0), (5, 0), (5, 5)], **setting)
