"""What lesson 06 says of its explorers, and what pointing at them does."""

import numpy as np
import pytest

import featlab as fl
from featlab.classroom.checks import lesson06 as exercise
from featlab.classroom.explorers import lesson06 as explore


def click_near(explorer, theta, rho):
    """Two degrees and five pixels off, in the accumulator of an image 256 pixels square."""
    explorer.screen.point(0, [((theta + 2.5) / 180, (256 - rho - 5) / (256 + 363.5))])


def test_a_click_beside_a_peak_chooses_the_peak():
    explorer = explore.line_and_cell()
    click_near(explorer, 90, -173)
    assert explorer.picture.numbers["your line"] == "θ = 90°, ρ = -173"
    assert explorer.picture.numbers["its votes"] == 158


@pytest.mark.parametrize(("shape", "votes"), [("square", 130), ("disc", 25)])
def test_the_highest_peaks_of_the_phantoms(shape, votes):
    explorer = explore.line_and_cell()
    explorer.controls["mask"].menu.value = shape
    assert explorer.picture.numbers["the peak's votes"] == votes


def test_the_tripods_leg_can_be_clicked_and_survives_clutter():
    explorer = explore.lines()
    click_near(explorer, 28, 58)
    assert explorer.picture.numbers == {
        "pixels that voted": 2466,
        "best line": "θ = 28°, ρ = 58",
        "clicked peak": "114 votes",
    }
    explorer.change({"clutter": 10})
    assert explorer.picture.numbers["pixels that voted"] == 8880
    assert explorer.picture.numbers["best line"] == "θ = 28°, ρ = 59"


def test_a_line_in_a_large_16_bit_image_with_a_hot_pixel_is_given_in_its_own_pixels():
    image = np.full((1500, 2000), 900, np.uint16)
    image[:, 1204:], image[5, 5] = 3000, 65535
    numbers = explore.lines(image).picture.numbers
    assert numbers["measured on a copy"] == "8 times smaller"
    assert float(numbers["ρ in the file"]) == pytest.approx(1203.5, abs=4)


def test_opening_removes_the_specks():
    explorer = explore.morphology()
    explorer.change({"name": "opening", "radius": 1, "speckle": 3})
    numbers = explorer.picture.numbers
    assert numbers["components before"] > 500 and numbers["components after"] < 5


def test_the_students_erosion_is_repeated_beside_the_librarys():
    for yours, agrees in (exercise.erode.solution, True), (fl.shape.erosion, False):
        explorer = explore.morphology(yours=yours)
        explorer.change({"repeats": 3})
        assert explorer.picture.numbers["values that differ"].startswith("0 of") == agrees


def test_dragging_along_the_spectrum_sets_the_radius():
    explorer = explore.spectrum()
    explorer.screen.point(0, [(10.5 / 33, 0.5)])
    assert explorer.picture.numbers["radius"] == 10


def test_a_pinhole_adds_two_junctions_and_a_closing_takes_them_away():
    explorer = explore.skeleton()
    for change, junctions in ({}, 3), ({"holes": 1}, 5), ({"radius": 1}, 3):
        explorer.change(change)
        assert explorer.picture.numbers["junctions"] == junctions


def test_a_count_of_teeth_may_be_a_float():
    verdict = exercise.teeth.verdict(lambda mask: float(exercise.teeth.solution(mask)))
    assert verdict.status == "correct"
