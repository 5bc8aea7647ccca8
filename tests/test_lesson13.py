"""What lesson 13's explorers show when pointed at, the figures in its answers, and its checks."""

import numpy as np
import pytest

from featlab.classroom.checks import lesson13 as exercise
from featlab.classroom.explorers import lesson13 as explore


def numbers(explorer, **changes):
    explorer.change(changes)
    assert explorer.problem is None
    return explorer.picture.numbers


def test_dragging_the_input_gives_its_net_input_and_output():
    explorer = explore.neuron()
    explorer.screen.point(0, [(0.75, 0.625)])
    assert list(numbers(explorer).values()) == ["(1, 0.25)", "3", "0.953", "2 of 4"]
    assert numbers(explorer, w0=-6)["corners right"] == "4 of 4"


def test_three_hidden_neurons_enclose_a_class():
    explorer = explore.backpropagation()
    assert [numbers(explorer, hidden=n)["test accuracy"] for n in (3, 2)] == ["95%", "74%"]


def test_gaussians_can_be_too_narrow_or_too_wide():
    explorer = explore.radial_basis()
    found = [numbers(explorer, count=30, width=width)["test accuracy"] for width in (1, 0.1, 4)]
    assert found == ["100%", "68%", "87%"]


def test_recall_fails_suddenly():
    explorer = explore.hopfield()
    assert [numbers(explorer, count=n)["wrong pixels"] for n in (39, 40)] == [1, 68]
    assert numbers(explorer, count=9, damage=80)["wrong pixels"] == 256
    assert numbers(explorer, count=2, damage=20, others="shapes")["wrong pixels"] == 0
    assert numbers(explorer, count=3)["wrong pixels"] > 0
    assert numbers(explorer, count=45, rule="projection")["wrong pixels"] == 0


def test_a_stroke_damages_every_pixel_that_it_crosses_and_is_repaired():
    explorer = explore.hopfield()
    explorer.change({"damage": 0})
    explorer.screen.point(0, [(0, 0.47), (0.5, 0.47)])
    explorer.screen.point(0, [(0.5, 0.47), (1, 0.47)])
    assert explorer.controls["painted"].value[7].all()
    assert (numbers(explorer)["flips"], numbers(explorer)["wrong pixels"]) == ("16 of 16", 0)


def test_the_students_weights_do_the_recall():
    right = exercise.hebb.solution
    assert list(numbers(explore.hopfield(yours=right)).values()) == [0, "-127.9"] * 2
    assert numbers(explore.hopfield(yours=lambda p: -right(p)))["your wrong pixels"] > 0
    assert numbers(explore.hopfield(yours=lambda p: -np.eye(256)))["expected wrong pixels"] == 0
    assert "symmetric" in str(explore.hopfield(yours=lambda p: np.triu(right(p))).problem)


def test_without_neighbours_the_map_fits_closer_but_stays_tangled():
    explorer = explore.unfolding()
    assert list(numbers(explorer).values())[1:] == ["0.18", "0%"]
    assert list(numbers(explorer, radius=0.2).values())[1:] == ["0.15", "95%"]


@pytest.mark.parametrize(
    "name, answer",
    [
        ("xor", ([1, 1, 0], np.array([0.1, 0.2, -0.25]), (0.3, -0.3, 0))),
        ("hebb", lambda p: sum(np.outer(s, s) - np.eye(len(s)) for s in p) / p.shape[1]),
        ("twelve_features", lambda image: image[:, 1:7].reshape(4, 2, 3, 2).mean(axis=(1, 3))),
    ],
)
def test_other_right_answers_pass(name, answer):
    assert getattr(exercise, name).verdict(answer).status == "correct"


def test_a_backward_pass_that_needs_equal_layers_fails():
    def square_only(h, w, delta):
        n = len(delta)
        return [(1 - h[j] ** 2) * sum(w[k, j] * delta[k] for k in range(n)) for j in range(n)]

    assert exercise.hidden_delta.verdict(square_only).status == "not yet"
