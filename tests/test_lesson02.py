"""What lesson 02 says of its explorers, and their numbers for a reader's own files."""

import numpy as np
import pytest
from PIL import Image

import featlab as fl
from featlab.classroom.checks import lesson02 as exercise
from featlab.classroom.explorers import lesson02 as explore
from tests.explorer_numbers import numbers_with, point_at


def test_counting_edges_is_40_per_cent_too_long_at_every_size():
    explorer = explore.drift()
    point_at(explorer, 1, 44, 0)
    assert explorer.controls["angle"].value == 45
    for size in 16, 80, 128:
        error = numbers_with(explorer, size=size)["edges"]
        assert float(error.rstrip("%")) == pytest.approx(100 * (2**0.5 - 1), abs=2)


def test_a_students_count_is_shown_beside_the_librarys():
    right = numbers_with(explore.drift(yours=exercise.edges.solution))
    assert right["your count"] == right["featlab's count"]
    assert numbers_with(explore.drift(yours=lambda mask: 7))["your count"] == "7"


def test_the_minimum_rectangle_is_hidden_until_asked_for():
    explorer = explore.rectangles()
    assert "minimum at" not in numbers_with(explorer)
    assert numbers_with(explorer, reveal=True)["minimum at"] == "24°"


def test_a_large_masks_measures_are_in_its_own_pixels():
    mask = np.pad(np.ones((1001, 2003), bool), 100)
    explorer = explore.rectangles(mask)
    assert numbers_with(explorer)["sides, pixels"] == "2003 × 1001"
    point_at(explorer, 0, 1101 + 500 * 3**0.5, 600 - 500)
    assert explorer.controls["angle"].value == 30
    numbers = numbers_with(explore.ratios(mask))
    assert (numbers["original's area"], numbers["original's perimeter"]) == ("2,005,003", "6,008")


def test_a_ripple_lowers_circularity_more_than_squashing():
    explorer = explore.ratios()
    assert numbers_with(explorer, squash=3)["copy's circularity"] == "0.66"
    assert numbers_with(explorer, squash=1, ripple=10)["copy's circularity"] == "0.59"
    assert not explorer.picture.panels[0].is_clipped()


def test_filling_holes_finds_the_coins_and_dragging_admits_the_cloth():
    explorer = explore.sorter()
    opening = numbers_with(explorer)
    explorer.controls["t"].value = np.nextafter(120, 0)
    assert opening["kept"] == "6" and numbers_with(explorer) == opening
    assert numbers_with(explorer, fill=True)["kept"] == "24"
    assert point_at(explorer, 1, np.log10(500), 0)["kept"] == "25"
    assert explorer.controls["area"].value == 500


def test_the_sorter_uses_a_large_16_bit_files_own_levels_and_pixels(tmp_path):
    disc = fl.phantoms.silhouette("disc", 1100)
    image = np.where(disc, 3000, 1000).astype(np.uint16)
    image[0, 0] = 65535
    Image.fromarray(image).save(tmp_path / "disc.png")
    explorer = explore.sorter(tmp_path / "disc.png")
    numbers = numbers_with(explorer)
    assert 1500 < explorer.controls["t"].value < 2500
    assert (numbers["kept"], numbers["largest kept, pixels"]) == ("1", f"{disc.sum():,}")


def test_a_parts_name_may_be_spelt_another_way():
    answer = exercise.parts.solution
    assert exercise.parts.verdict(lambda m: answer(m).replace("disc", "Disk")).credit == 1
