"""What lesson 11's explorers show, and what its prose says of them."""

import pytest

from featlab.classroom.checks import lesson11 as exercise
from featlab.classroom.explorers import lesson11 as explore


def numbers(explorer, **changes):
    explorer.change(changes)
    return explorer.picture.numbers


def test_dragging_the_star_up_matters_only_once_standardised():
    explorer = explore.nearest_mean()

    def decisions():
        for down in (0.1, 0.9):
            explorer.screen.point(0, [(0.7, down)])
            yield explorer.picture.numbers["the star is"]

    assert len(set(decisions())) == 1
    assert numbers(explorer)["test accuracy"] == "58.3%"
    assert numbers(explorer, standardise=True)["test accuracy"] == "97.4%"
    assert len(set(decisions())) == 2


def test_the_students_classifier_is_scored_beside_the_librarys():
    right = explore.nearest_mean(yours=exercise.nearest_mean.solution)
    assert numbers(right, standardise=True)["your accuracy"] == "97.4%"
    constant = explore.nearest_mean(yours=lambda train, labels, new: [0] * len(new))
    assert numbers(constant)["your accuracy"] == "33.3%"
    assert "0, 1 or 2" in str(explore.nearest_mean(yours=lambda *a: [7] * len(a[2])).problem)


@pytest.mark.parametrize("cost", [1, 9])
def test_the_boundary_follows_the_pointer(cost):
    explorer = explore.one_feature()
    explorer.change({"cost": cost})
    explorer.screen.point(0, [((14 - 6) / 18, 0.5)])
    assert float(explorer.picture.numbers["boundary"]) == pytest.approx(14, abs=0.11)


def test_the_numbers_in_the_answers():
    near = explore.neighbours()
    assert list(numbers(near, k=1).values()) == ["100.0%", "91.1%"]
    assert numbers(near, k=5)["test accuracy"] == "94.3%"
    gaussians = explore.gaussians()
    assert numbers(gaussians, count=3)["test accuracy"] == "84.9%"
    assert numbers(gaussians, covariance="one for all")["test accuracy"] == "90.6%"
    one = explore.one_feature()
    assert list(numbers(one).values())[:2] == ["14.8", 15]
    assert list(numbers(one, percent=10).values())[:2] == ["17.3", 33]
    assert numbers(one, cost=9)["boundary"] == "14.8"
    two, benign = explore.two_features(), sum(explore.breast_cancer().test_labels == 0)
    assert list(numbers(two).values())[:2] == [9, 7]
    assert list(numbers(two, cost=16).values())[:2] == [0, 48]
    assert numbers(two, cost=50)["false alarms"] == benign


def test_a_decision_is_right_in_any_case():
    for word in ("Malignant", "MALIGNANT", " malignant"):
        assert exercise.by_hand.verdict((0.25, 2, 0.75, word)).status == "correct"
