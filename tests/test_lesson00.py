"""What lesson 00 says of its explorers, and what pointing at them does."""

import numpy as np
import pytest

import featlab as fl
from featlab.classroom.explorers import lesson00 as explore


@pytest.fixture(scope="module")
def scan():
    image = np.random.default_rng(0).integers(1000, 3000, (1100, 1500), np.uint16)
    image[825, 375] = 65535
    return image


def test_dragging_shows_the_files_own_pixels(scan):
    explorer = explore.pixels(scan)
    explorer.screen.point(0, [(375.5 / 1500, 825.5 / 1100)])
    numbers = explorer.picture.numbers
    assert numbers["shape"] == "(1100, 1500)" and numbers["image[825, 375]"] == "65535"
    explorer.controls["image"].menu.value = "coins"
    assert explorer.picture.numbers["image[302, 375]"] == str(fl.sample("coins")[302, 375])


def test_a_masks_numbers_are_those_of_the_comparison_in_its_title(scan):
    explorer = explore.masks(scan)
    inside = scan[scan > float(explorer.picture.panels[1].caption()[0].split()[-1])]
    assert 0.4 < inside.size / scan.size < 0.6
    assert explorer.picture.numbers["pixels inside"] == f"{inside.size:,}"
    assert float(explorer.picture.numbers["their mean"]) == pytest.approx(inside.mean(), abs=0.1)


def test_the_mean_of_the_coins_rises_with_the_level():
    explorer = explore.masks()
    for level, mean in (120, 162), (160, 184):
        explorer.change({"level": level})
        assert round(float(explorer.picture.numbers["their mean"])) == mean


def test_the_bins_span_the_files_own_range(scan):
    numbers = explore.quantising(scan).picture.numbers
    assert (numbers["minimum"], numbers["maximum"]) == ("1000", "65535")


def test_clicking_the_upper_right_neighbour_gives_45_degrees():
    explorer = explore.directions()
    explorer.screen.point(0, [(0.85, 0.15)])
    assert explorer.picture.numbers == {"angle": "45°", "(row, col)": "(-1, 1)", "(x, y)": "(1, 1)"}
