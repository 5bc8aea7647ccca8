"""What lesson 04 says of its explorers, and what pointing at them does."""

import numpy as np
import pytest

import featlab as fl
from featlab.classroom.checks import lesson04 as exercise
from featlab.classroom.explorers import lesson04 as explore
from tests.explorer_numbers import numbers_with, point_at

LARGE_SQUARE = np.ones((1201, 1201))


def test_dragging_moves_the_point_in_the_files_own_pixels():
    explorer = explore.walk(LARGE_SQUARE)
    assert point_at(explorer, 0, 600, 600) == {"n": "128", "x(n)": "600", "y(n)": "−600"}
    assert point_at(explorer, 1, 192, 0, area=1)["y(n)"] == "600"


@pytest.mark.parametrize(("k", "error"), [(1, "69.4"), (-12, "7.9"), (40, "1.5")])
def test_clicking_a_harmonic_keeps_all_up_to_it(k, error):
    assert point_at(explore.circles(), 2, k, 1)["RMS error, pixels"] == error


def test_a_students_outline_is_compared_with_the_librarys():
    def shifted(F, K):
        return exercise.rebuild.solution(F, K) + 3 + 4j

    assert numbers_with(explore.circles(yours=shifted))["yours differs by"] == "5.00"


def test_dragging_the_start_follows_the_moved_outline_and_keeps_the_magnitudes():
    explorer = explore.changes(LARGE_SQUARE)
    before = numbers_with(explorer, angle=90, move=100)
    assert float(before["|F[1]|"]) == pytest.approx(600 * 2**0.5 * 8 / np.pi**2, abs=0.2)
    assert point_at(explorer, 0, 700, 600) == before
    assert explorer.controls["start"].value == 64


@pytest.mark.parametrize(
    ("shape", "harmonics", "nearest"),
    [("fish", 10, "fish: 0.029"), ("star", 3, "disc: 0.012"), ("horse", 10, "letter F: 0.223")],
)
def test_retrieval_finds_what_the_lesson_says_at_any_angle(shape, harmonics, nearest):
    explorer = explore.retrieval()
    explorer.controls["mask"].menu.value = shape
    for angle in 0, 75:
        explorer.change({"harmonics": harmonics, "angle": angle})
        assert explorer.picture.panels[2].caption()[0] == nearest
        assert not explorer.picture.panels[1].is_clipped()


def test_a_students_four_points_have_the_descriptors_that_are_marked():
    question, check = exercise.by_hand.for_student("student-01")
    written = [part.split("=")[1] for part in question.strip("$").split(r",\quad")]
    u = np.array([complex(text.replace(" ", "").replace("i", "j")) for text in written])
    F = fl.shape.fourier_descriptors(np.column_stack([-u.imag, u.real]))
    assert check.verdict(F[[0, 1, -1]]).credit == 1
