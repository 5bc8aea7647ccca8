"""The Hopfield memory and the self-organising map."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist

import featlab as fl
from featlab.classify import HopfieldMemory, SelfOrganizingMap
from featlab.classify.networks.kohonen import kohonen_update


def test_the_lessons_four_neurons():
    memory = HopfieldMemory().fit([[1, 1, -1, -1]])
    assert memory.weights_[1].tolist() == [0.25, 0, -0.25, -0.25]
    start, end = memory.recall_steps([1, -1, -1, -1])
    assert (start.energy, end.energy, end.state.tolist()) == (0, -1.5, [1, 1, -1, -1])


@pytest.mark.parametrize("rule", ["hebb", "projection"])
@given(arrays(bool, st.tuples(st.integers(2, 9), st.integers(1, 30))))
def test_every_flip_lowers_the_energy_until_no_neuron_disagrees(rule, rows):
    memory = HopfieldMemory(rule).fit(rows[1:])
    run, w = list(memory.recall_steps(rows[0])), memory.weights_
    energies = [-step.state @ w @ step.state / 2 for step in run]
    np.testing.assert_allclose([step.energy for step in run], energies, atol=1e-9)
    assert (np.diff(energies) < 0).all()
    assert (run[-1].state * (w @ run[-1].state) > -1e-9).all()
    np.testing.assert_array_equal(memory.transform(rows[:1])[0], run[-1].state)


def test_capacity_lies_near_014_patterns_a_neuron():
    rng = np.random.default_rng(0)
    patterns = rng.choice([-1, 1], (100, 500))
    damaged = patterns[:10] * np.where(rng.random((10, 500)) < 0.1, -1, 1)

    def wrong(count, rule="hebb"):
        return (
            HopfieldMemory(rule).fit(patterns[:count]).transform(damaged) != patterns[:10]
        ).mean()

    assert wrong(50) < 0.01
    assert wrong(100) > 0.1
    assert wrong(100, "projection") == 0


def test_only_projection_holds_shapes_that_are_alike():
    masks = np.array([fl.phantoms.silhouette(name, 24).ravel() for name in fl.phantoms.SILHOUETTES])
    np.testing.assert_array_equal(
        HopfieldMemory("projection").fit_transform(255 * masks) > 0, masks
    )
    assert ((HopfieldMemory().fit_transform(masks) > 0) != masks).any()


def test_a_photograph_is_too_large_to_store():
    with pytest.raises(ValueError, match="Scale the images down"):
        HopfieldMemory().fit(fl.sample("camera").reshape(1, -1))


def test_presenting_examples_is_kohonens_rule():
    rng = np.random.default_rng(0)
    w, examples, places = rng.random((12, 5)), rng.random((40, 5)), np.argwhere(np.ones((3, 4)))
    down, across = (np.exp(-(np.subtract.outer(range(n), range(n)) ** 2) / 2) for n in (3, 4))
    ours = w.T.copy()
    kohonen_update(ours, examples, 0.3, down, across)
    for x in examples:
        d = np.linalg.norm(places - places[cdist([x], w).argmin()], axis=1)
        w += 0.3 * np.exp(-(d[:, None] ** 2) / 2) * (x - w)
    np.testing.assert_allclose(ours.T, w)


@pytest.mark.parametrize("seed", range(5))
def test_the_default_map_unfolds_over_a_square(seed):
    points = np.random.default_rng(seed).random((1000, 2))
    som = SelfOrganizingMap(random_state=seed).fit(points)
    distances = cdist(points, som.cluster_centers_)
    first, second = (np.array(np.divmod(n, 10)) for n in distances.argsort()[:, :2].T)
    assert (abs(first - second).max(axis=0) > 1).mean() < 0.02
    # A perfect 10 × 10 lattice would leave 0.038.
    assert distances.min(axis=1).mean() < 0.045
    assert (som.transform(points) == first.T).all(axis=1).mean() > 0.97


def test_fit_keeps_the_maps_last_step():
    points, som = np.random.default_rng(0).random((50, 3)), SelfOrganizingMap((2, 3), rounds=5)
    run = list(som.fit_steps(points))
    assert [step.number for step in run] == list(range(6))
    assert not np.allclose(run[0].weights, run[-1].weights)
    np.testing.assert_array_equal(run[-1].weights, som.fit(points).weights_)


def test_a_chain_orders_the_grey_levels_of_an_image():
    image = fl.sample("camera")
    labels = fl.classify.cluster_pixels(image, SelfOrganizingMap((1, 4)))
    means = [image[labels == k].mean() for k in range(4)]
    assert means in (sorted(means), sorted(means, reverse=True))


def test_a_value_above_the_threshold_is_plus_one():
    memory = HopfieldMemory(threshold=100).fit([[101, 100, 0]])
    assert np.sign(memory.weights_[0]).tolist() == [0, -1, -1]


def test_the_rate_and_the_gaussian_neighbourhood_shrink_on_schedule(monkeypatch):
    rounds = []
    monkeypatch.setattr(
        "featlab.classify.networks.kohonen.kohonen_update",
        lambda w, examples, rate, down, across: rounds.append((rate, down[0, 1], across[0, 2])),
    )
    SelfOrganizingMap((2, 4), rounds=3, learning_rate=0.8).fit(np.eye(3))
    radius = np.array([2, 1, 0.5])
    expected = [0.8, 0.8 / 20**0.5, 0.04], np.exp(-1 / (2 * radius**2)), np.exp(-2 / radius**2)
    np.testing.assert_allclose(np.transpose(rounds), expected)
