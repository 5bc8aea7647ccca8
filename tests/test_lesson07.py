"""What lesson 07's explorers show, and what its checks accept."""

import numpy as np
import pytest

import featlab as fl
from featlab.classroom.checks import lesson07 as exercise
from featlab.classroom.explorers import lesson07 as explore


def numbers(explorer, sample=None, **settings):
    if sample:
        explorer.controls["image"].menu.value = sample
    explorer.change(settings)
    assert explorer.problem is None
    return explorer.picture.numbers


@pytest.mark.parametrize("angle", fl.texture.ANGLES)
def test_pointing_at_a_cell_lights_as_many_pairs_as_it_counts(angle):
    image = fl.sample("gravel")[:50, :64]
    limits = fl.images.robust_limits(image)
    counts = fl.texture.glcm(image, angle=angle, distance=2, levels=6, limits=limits)
    explorer = explore.pairs(image)
    explorer.change({"angle": angle})
    for q, r in (1, 4), (4, 1), (0, 0), (5, 4):
        explorer.screen.point(0, [((r + 0.5) / 6, (q + 0.5) / 6)])
        assert explorer.picture.numbers["cell (q, r)"] == f"({q}, {r})"
        assert explorer.picture.numbers["pairs in this cell"] == str(counts[q, r])


def test_the_students_counts_are_compared_with_the_librarys():
    count = exercise.counting.solution
    assert numbers(explore.pairs(yours=count), angle=135)["cells that differ"] == "0"
    assert numbers(explore.pairs(yours=lambda *case: count(*case).T))["cells that differ"] != "0"


def test_a_large_16_bit_upload_keeps_its_period_and_ignores_a_hot_pixel():
    image = np.tile(2000 + 900 * np.cos(np.arange(4026) * np.pi / 11), (300, 1)).astype(np.uint16)
    image[150, 2000] = 65535
    explorer = explore.distances(image)
    assert float(numbers(explorer, distance=22)["contrast"]) < 0.1
    assert float(numbers(explorer, distance=11)["contrast"]) > 400


def test_dragging_along_the_curve_sets_the_distance():
    explorer = explore.distances()
    explorer.screen.point(0, [(36 / 81, 0.5)])
    assert explorer.picture.numbers["d"] == 36


def test_the_answers_are_what_the_explorers_show():
    explorer = explore.directions()
    for rotation, least in (0, "90°"), (45, "135°"):
        shown = numbers(explorer, "brick", rotation=rotation)
        assert min(shown, key=lambda name: float(shown[name])) == f"contrast at {least}"
    explorer = explore.distances()
    for distance in 6, 12:
        assert numbers(explorer, "stripes (phantom)", distance=distance)["entropy"] == "2.248"
    dip = [float(numbers(explorer, "brick", distance=d)["contrast"]) for d in (35, 36, 37)]
    assert np.argmin(dip) == 1
    explorer = explore.lesions()
    for masked, contrasts in (True, ("2.592", "8.743")), (False, ("1.290", "1.961")):
        shown = numbers(explorer, masked=masked)
        assert (shown["A: contrast"], shown["B: contrast"]) == contrasts


@pytest.mark.parametrize(("dtype", "credit"), [("u1", 0.5), ("i2", 0.5), ("u4", 1), ("f8", 1)])
def test_counts_must_not_overflow(dtype, credit):
    answer = exercise.counting.solution
    assert exercise.counting.verdict(lambda *case: answer(*case).astype(dtype)).credit == credit


@pytest.mark.parametrize("inside", [1, 1.0, 255])
def test_a_mask_of_numbers_finds_the_streaks(inside):
    verdict = exercise.streaks.verdict(lambda image: exercise.streaks.solution(image) * inside)
    assert verdict.credit == 1
    assert verdict.comparison.kind == "mask"
