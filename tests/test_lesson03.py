"""What lesson 03 says of its explorers, what pointing at them does, and its paper exercises."""

import numpy as np
import pytest

import featlab as fl
from featlab.classroom.checks import lesson03 as exercise
from featlab.classroom.explorers import lesson03 as explore
from tests.explorer_numbers import numbers_with, point_at


def test_dragging_along_the_boundary_chooses_the_step():
    explorer = explore.tracing(np.ones((3, 3)))
    numbers = point_at(explorer, 0, 3, 3)
    assert (numbers["last direction"], numbers["next direction"]) == ("0", "2")


def test_a_split_can_raise_the_greatest_deviation():
    explorer = explore.splitting()
    shown = [numbers_with(explorer, step=step)["greatest deviation"] for step in (11, 12)]
    assert shown == ["27.5", "153.6"]


def test_the_primitive_length_decides_the_number_of_digits():
    explorer = explore.primitives()
    settings = [{}, {"length": 28}, {"length": 14, "limit": 8}, {"limit": 4, "n": 16}]
    digits = [numbers_with(explorer, **changes)["digits"] for changes in settings]
    assert digits == ["136", "64", "131", "102"]


def test_pointing_at_a_digit_shows_its_step_in_the_files_own_pixels():
    explorer = explore.primitives(np.ones((601, 1201)))
    numbers = numbers_with(explorer, length=100)
    assert (numbers["boundary pixels"], numbers["digits"]) == ("3600", "36")
    assert point_at(explorer, 2, 0, 0)["step"] == "6: 100 down"
    assert point_at(explorer, 2, 3, 1)["step"] == "2: 100 up"


def test_pointing_at_a_digit_reads_the_code_up_to_it():
    explorer = explore.decoding()
    assert point_at(explorer, 1, 2, 0)["last step"] == "1 right"
    assert point_at(explorer, 1, 15.4, 0)["position"] == "3 left, 1 down"
    assert numbers_with(explorer, text="110000554455533 001")["position"] == "at the start"


def test_a_students_decoder_is_compared_with_the_librarys():
    right, upside_down = exercise.decode.solution, exercise.decode.mistakes[0].answer
    assert numbers_with(explore.decoding(yours=right))["your points"] == "the same"
    assert numbers_with(explore.decoding(yours=upside_down))["your points"] == "different"


def test_the_pixel_codes_shape_number_survives_only_right_angles():
    explorer = explore.shape_numbers()
    menu = explorer.controls["mask"].menu
    for _, name in menu.options:
        menu.value = name
        verdicts = [numbers_with(explorer, angle=a)["shape number"] for a in (90, 180, 270, 45)]
        assert verdicts == ["unchanged"] * 3 + ["changed"], menu.value
    assert numbers_with(explorer, angle=90, coarse=True)["shape number"] == "changed"


def test_dragging_moves_the_start():
    explorer = explore.shape_numbers(np.ones((21, 21)))
    point_at(explorer, 0, 10, 10)
    assert explorer.controls["start"].value == 50


@pytest.mark.parametrize(
    "answer", ["66600 233", "6-6-6-0-0-2-3-3", [6, 6, 6, 0, 0, 2, 3, 3], 66600233]
)
def test_a_code_may_be_written_in_any_form(answer):
    assert exercise.by_hand.verdict(answer).credit == 1


@pytest.mark.parametrize("answer", ["001", "1 0 0", [1, 7, 1], 117])
def test_every_shortest_ending_closes_the_code(answer):
    assert exercise.close_it.verdict(answer).credit == 1


def test_a_wrong_code_is_drawn_and_located():
    verdict = exercise.by_hand.verdict("66600243")
    assert "step 7" in verdict.message
    assert np.array_equal(verdict.comparison.yours, fl.shape.decode_chain("66600243"))
    assert "must start" in exercise.by_hand.verdict("00233666").message
    assert "0 to 7" in exercise.close_it.verdict("008").message
