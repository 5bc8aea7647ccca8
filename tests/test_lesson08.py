"""What lesson 08's explorers show."""

import numpy as np
import pytest

import featlab as fl
from featlab.classroom.checks import lesson08 as exercise
from featlab.classroom.explorers import lesson08 as explore
from tests.test_lesson07 import numbers


def percent(text):
    return float(text.rstrip("%"))


@pytest.mark.parametrize(("u", "v", "direction"), [(8, 0, 0), (0, 8, 90), (6, 6, 45), (-6, 6, 135)])
def test_pointing_at_a_peak_finds_all_the_power(u, v, direction):
    row, col = np.indices((64, 64))
    explorer = explore.one_wave(np.uint8(128 + 100 * np.cos(2 * np.pi * (u * col - v * row) / 64)))
    explorer.screen.point(0, [(0.5 + u / 64, 0.5 - v / 64)])
    shown = explorer.picture.numbers
    assert shown["period, pixels"] == f"{64 / np.hypot(u, v):.1f}"
    assert shown["direction"] == f"{direction}°"
    assert percent(shown["fraction of the power"]) > 99.9


def test_183_stripes_in_a_large_photo_keep_their_period():
    photo = np.tile(
        np.uint8(128 + 100 * np.cos(2 * np.pi * 183 * np.arange(4032) / 4032)), (600, 1)
    )
    assert 4032 / float(numbers(explore.folding(photo))["period found, across"]) == pytest.approx(
        183, abs=0.5
    )
    assert float(numbers(explore.shifts(photo), right=22)["ρ"]) > 0.99


def test_dragging_chooses_the_shift_the_wedge_and_the_ring():
    explorer = explore.shifts()
    numbers(explorer, "tiles (phantom)")
    explorer.screen.point(0, [((80.5 - 32) / 161, (80.5 + 24) / 161)])
    assert explorer.picture.numbers == {"shift right": -32, "shift down": 24, "ρ": "1.00"}
    explorer = explore.one_band()
    for kind, number in ("wedge", 4), ("ring", 3):
        explorer.change({"kind": kind})
        explorer.screen.point(0, [(0.5, 0.3)])
        assert explorer.controls["number"].value == number


def test_the_bands_never_hold_more_than_the_variance():
    explorer = explore.wavelets()
    for rotation in 0, 5, 90:
        shown = numbers(explorer, "stripes (phantom)", wavelet="db2", levels=5, rotation=rotation)
        assert 95 < sum(map(percent, shown.values())) <= 100.1


def test_the_students_mean_tile_is_compared_with_the_librarys():
    explorer = explore.tiling(yours=exercise.mean_tile.solution)
    assert numbers(explorer, height=25, width=47)["largest difference"] == "0"
    first_tile = explore.tiling(yours=lambda image, height, width: image[:height, :width])
    assert float(numbers(first_tile)["largest difference"]) > 30


def test_the_answers_are_what_the_explorers_show():
    explorer = explore.shifts()
    gravel, grass = (float(numbers(explorer, name, right=2)["ρ"]) for name in ("gravel", "grass"))
    assert gravel > grass
    assert numbers(explorer, "tiles (phantom)", right=16)["ρ"] == "0.63"
    explorer = explore.spectrum()
    for zoom, ring in (1, 2), (2, 1):
        shown = numbers(explorer, rotation=30, zoom=zoom)
        assert (shown["strongest ring"], shown["strongest wedge"]) == (ring, "30°")
    explorer = explore.one_band()
    assert [numbers(explorer, number=n)["fraction of the power"] for n in (4, 0)] == [
        "12.2%",
        "70.8%",
    ]
    shown = numbers(explore.wavelets(), rotation=45)
    assert shown["diagonal"] == "9.6%"
    assert min(percent(shown["horizontal"]), percent(shown["vertical"])) > 22
    shown = numbers(explore.tiling(), noise=90)
    assert [round(float(shown[f"period found, {way}"])) for way in fl.texture.Period._fields] == [
        24,
        32,
    ]
    assert numbers(explore.folding(), down=71, across=60)["variance explained"] == "36%"
