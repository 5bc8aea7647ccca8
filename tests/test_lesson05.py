"""What lesson 05 says of its explorers, and what pointing at them does."""

import numpy as np
import pytest

import featlab as fl
from featlab.classroom.checks import lesson05 as exercise
from featlab.classroom.explorers import lesson05 as explore


def number(explorer, name):
    return float(str(explorer.picture.numbers[name]).replace(",", "").rstrip("°"))


@pytest.mark.parametrize("place", [(0.85, 0.05), (0.9, 0.25), (0.96, 0.08)])
def test_a_far_dot_of_one_percent_pulls_the_ellipse(place):
    explorer = explore.ellipse()
    area, axis = number(explorer, "area on this page"), number(explorer, "major axis there")
    explorer.screen.point(0, [place])
    assert number(explorer, "area on this page") / area == pytest.approx(1.01, abs=0.004)
    assert number(explorer, "major axis there") > 1.1 * axis


def test_a_stroke_on_an_empty_page_has_its_own_angle_and_can_be_erased():
    explorer = explore.ellipse()
    explorer._bar.children[-1].click()
    stroke = [(0.3, 0.1), (0.7, 0.9)]
    explorer.screen.point(0, stroke)
    assert number(explorer, "angle") == -45
    explorer.change({"erase": True})
    explorer.screen.point(0, stroke)
    assert number(explorer, "area on this page") == 0


def test_the_students_moments_are_shown_beside_the_librarys():
    explorer = explore.ellipse(yours=exercise.central.mistakes[0].answer)
    assert number(explorer, "your μ20") == number(explorer, "featlab's μ20")
    assert number(explorer, "your μ11") == -number(explorer, "featlab's μ11") != 0


def test_exact_poses_agree_with_the_library_where_the_grid_allows():
    horse = fl.sample("horse")
    mu = fl.shape.central_moments(horse)
    moved = np.rot90(horse[:, ::-1])
    low_orders = np.add(*np.indices((4, 4))) <= 3
    assert explore._transformed(mu, 90, mirror=True) == pytest.approx(
        fl.shape.central_moments(moved) * low_orders, abs=1e-3
    )
    values = list(explore._values(mu, fl.shape.centroid(horse)[1]).values())
    assert values[0] == pytest.approx(fl.shape.raw_moments(horse)[2, 0])
    assert values[3:10] == pytest.approx(fl.shape.hu_moments(horse), rel=1e-9, abs=0)


def test_dragging_rotates_the_arrows_and_keeps_their_lengths():
    explorer = explore.arrows()
    before = explorer.picture.numbers
    explorer.screen.point(0, [(0.5, 0.1)])
    assert explorer.controls["angle"].value == 90 and explorer.picture.numbers == before
    between = number(explorer, "angle from W³ to V")
    explorer.change({"mirror": True})
    assert number(explorer, "angle from W³ to V") == -between != 0


@pytest.mark.parametrize("shape", ["letter F", "horse", "liver"])
def test_each_change_of_pose_changes_the_values_that_the_lesson_says(shape):
    explorer = explore.invariance()
    explorer.controls["mask"].menu.value = shape
    for change, expected in [
        ({"shift": 15}, "raw m20"),
        ({"scale": 1.1}, "raw m20, central μ20"),
        ({"angle": 45}, "raw m20, central μ20, normalised η20, misprinted φ3"),
        ({"mirror": True}, "φ7"),
    ]:
        explorer.change({"shift": 0, "scale": 1, "angle": 0, "mirror": False} | change)
        assert explorer.picture.numbers["values that differ"] == expected


@pytest.mark.parametrize("shape", ["heart", "cross", "triangle", "rectangle"])
def test_a_symmetric_shape_keeps_all_seven_in_a_mirror(shape):
    explorer = explore.invariance(fl.phantoms.silhouette(shape))
    explorer.change({"angle": 35, "mirror": True})
    changed = explorer.picture.numbers["values that differ"].split(", ")
    assert not [name for name in changed if name.startswith("φ")]


def test_logarithms_lose_the_triangle_at_most_angles_and_the_signature_never():
    explorer, matched = explore.matching(), {}
    for name in "logarithms", "hu_signature":
        explorer.controls["describe"].label, matched[name] = name, 0
        for angle in range(5, 65, 5):
            explorer.change({"angle": angle})
            matched[name] += explorer.picture.numbers["nearest"].startswith("triangle")
    assert matched["logarithms"] < 6 and matched["hu_signature"] == 12
