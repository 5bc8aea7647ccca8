"""What lesson 10's explorers show, and what its prose says of them."""

import numpy as np
import pytest

import featlab as fl
from featlab.classroom.checks import lesson10 as exercise
from featlab.classroom.explorers import lesson10 as explore


def numbers(explorer, **changes):
    explorer.change(changes)
    return explorer.picture.numbers


def test_placed_centroids_start_the_run():
    explorer = explore.kmeans_steps()
    assert numbers(explorer, step=99)["objective J"] == "212.4"
    places = [(2.0, 3.6), (3.3, 2.3), (6.3, 5.3)]
    for x, y in places:
        explorer.screen.point(0, [(x / 10, 1 - y / 10)])
    assert np.allclose(explorer.controls["placed"].value, places)
    assert numbers(explorer)["iteration"].startswith("0 of")
    assert float(numbers(explorer, step=99)["objective J"]) == pytest.approx(665, abs=1)


def test_the_students_iteration_is_run_beside_the_librarys():
    right = explore.kmeans_steps(yours=exercise.one_iteration.solution)
    assert numbers(right)["your J"] == "212.4"
    with_an_empty_cluster = numbers(right, placed=((5, 5), (5, 6), (0.0, 10.0)))
    assert with_an_empty_cluster["your J"] == with_an_empty_cluster["objective J"]
    assert numbers(explore.kmeans_steps(yours=lambda _, same: same))["your J"] != "212.4"


def test_the_count_of_good_starts_appears_only_when_tried():
    explorer = explore.starts()
    assert numbers(explorer)["successes, random"].endswith("of 1")
    assert list(numbers(explorer, trial=30).values())[2:] == ["8 of 30", "30 of 30"]


def test_the_numbers_in_the_answers():
    fuzzy = explore.fuzzy_steps()
    assert numbers(fuzzy, m=1.05)["objective J"] == "212.4"
    assert numbers(fuzzy, m=5)["mean highest membership"] == "0.53"
    textures = explore.textures()
    assert numbers(textures)["pixels in the right cluster"] == "88%"
    assert numbers(textures, window=3)["pixels in the right cluster"] == "56%"
    choose = explore.choose_k()
    assert numbers(choose, k=4)["objective J"] == "168"
    assert list(numbers(choose, k=5).values()) == ["55", "0.77", 5]
    assert numbers(choose, name="ring and core")["k of highest silhouette"] == 7


def test_centroids_are_in_the_files_units_whatever_one_hot_pixel_does():
    image = np.tile(np.array([1000, 1200, 1800, 2600], np.uint16), (800, 200))
    image[5, 5] = 65535
    assert numbers(explore.memberships(image))["centroids"] == "1000, 1200, 1800, 2600"


def test_better_features_separate_the_shapes_that_k_means_cuts_wrongly():
    for name, feature in zip(
        ("two stripes", "ring and core"),
        (lambda X: X * (1, 10), lambda X: np.hypot(*(X - 5).T)[:, None]),
        strict=True,
    ):
        points, groups = fl.phantoms.point_cloud(name)
        same = np.mean(fl.classify.KMeans(2, n_init=10).fit(feature(points)).labels_ == groups)
        assert max(same, 1 - same) > 0.97
