"""The neuron, backpropagation and the RBF network; and what all four networks promise."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.datasets import load_digits, load_iris, load_wine, make_moons
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.utils.estimator_checks import parametrize_with_checks

import featlab as fl
from featlab.classify import Backprop, HopfieldMemory, RBFNetwork, SelfOrganizingMap

X, Y = load_iris(return_X_y=True)


@parametrize_with_checks(
    [Backprop(16, epochs=40), RBFNetwork(), HopfieldMemory(), SelfOrganizingMap((4, 3), rounds=10)]
)
def test_scikit_learns_checks_with_none_excused(estimator, check):
    check(estimator)


def test_a_neuron_is_logistic_regression():
    peer = LogisticRegression().fit(X, Y == 1)
    ours = fl.classify.neuron(X, peer.coef_[0], peer.intercept_[0])
    np.testing.assert_allclose(ours, peer.predict_proba(X)[:, 1])


def test_a_neuron_neither_wraps_nor_overflows():
    pixels = np.array([200, 200], np.uint8)
    assert fl.classify.net_input(pixels, pixels) == 80_000
    assert fl.classify.neuron([[-1e6], [1e6]], [1]).tolist() == [0, 1]


@pytest.mark.parametrize("hidden", [(), 1, 5, (4, 3, 4)])
def test_backpropagated_gradients_are_the_measured_ones(hidden):
    exact, nudged = fl.classify.gradient_check(Backprop(hidden), X, Y)
    assert abs(exact).max() > 0.01
    np.testing.assert_allclose(exact, nudged, atol=1e-8)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_descent_follows_scikit_learns_from_the_same_weights():
    z = scale(X)
    run = list(Backprop(5, epochs=30, weight_decay=0, batch_size=150).fit_steps(z, Y))
    settings = {"solver": "sgd", "alpha": 0, "learning_rate_init": 0.1, "batch_size": 150}
    peer = MLPClassifier(5, "tanh", nesterovs_momentum=False, max_iter=1, **settings).fit(z, Y)
    peer.coefs_ = [layer[:, :-1].T.copy() for layer in run[0].layers]
    peer.intercepts_ = [layer[:, -1].copy() for layer in run[0].layers]
    peer.set_params(warm_start=True, max_iter=30).fit(z, Y)
    np.testing.assert_allclose([e.loss for e in run[1:]], peer.loss_curve_[-30:], atol=1e-5)
    for layer, weights in zip(run[-1].layers, peer.coefs_, strict=True):
        np.testing.assert_allclose(layer[:, :-1].T, weights, atol=1e-4)


def test_weight_decay_pulls_every_weight_towards_zero():
    def first_step(decay):
        model = Backprop(5, epochs=1, learning_rate=0.2, weight_decay=decay, batch_size=150)
        return [np.concatenate(epoch.layers, axis=None) for epoch in model.fit_steps(X, Y)]

    (start, free), (_, decayed) = first_step(0), first_step(0.5)
    np.testing.assert_allclose(decayed - free, -0.2 * 0.5 * start, atol=1e-6)


def test_fit_keeps_the_last_step_and_the_model_works_at_each():
    model = Backprop(epochs=20)
    run = [(epoch, model.score(X, Y)) for epoch in model.fit_steps(X, Y)]
    assert [epoch.number for epoch, _ in run] == list(range(21))
    assert run[0][1] < 0.9 < run[-1][1]
    np.testing.assert_array_equal(run[-1][0].layers[0], clone(model).fit(X, Y).layers_[0])


def test_a_wild_learning_rate_stays_finite():
    model = Backprop(learning_rate=100, momentum=0.999, weight_decay=0.01).fit(X, Y)
    assert np.isfinite(model.loss_curve_).all()
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)


def test_rbf_weights_are_ridge_regression_on_the_bumps():
    z = scale(X)
    model = RBFNetwork(12, ridge=0.1).fit(z, Y)
    bumps = np.exp(-cdist(z, model.centers_, "sqeuclidean") / (2 * model.sigma_**2))
    hidden = np.column_stack([bumps, np.ones(len(z))])
    peer = Ridge(0.1, fit_intercept=False).fit(hidden, np.eye(3)[Y])
    np.testing.assert_allclose(model.outputs(z), peer.predict(hidden), atol=1e-8)


@pytest.mark.parametrize("model", [Backprop(), RBFNetwork()], ids=repr)
def test_defaults_are_good_in_a_pipeline(model):
    for rows, labels in load_wine(return_X_y=True), make_moons(300, noise=0.2, random_state=0):
        assert cross_val_score(make_pipeline(StandardScaler(), model), rows, labels).mean() > 0.95
    rows, labels = load_digits(return_X_y=True)
    assert clone(model).fit(rows[::2], labels[::2]).score(rows[1::2], labels[1::2]) > 0.94


@pytest.mark.parametrize("model", [Backprop(), RBFNetwork(), SelfOrganizingMap()], ids=repr)
def test_the_same_labels_at_any_scale_of_any_feature(model):
    rows = np.column_stack([X, 2 * X[:, 0], np.full(150, 0.1)])
    rows[:, :4] += np.random.default_rng(0).normal(0, 0.01, X.shape)
    rescaled = rows * [1e-200, 1e200, 1e-12, 1e5, 1, 7] + [0, 0, 0, 1e9, 0, 0]
    expected = clone(model).fit(rows, Y).predict(rows)
    np.testing.assert_array_equal(clone(model).fit(rescaled, Y).predict(rescaled), expected)


@pytest.mark.parametrize("model", [Backprop(), RBFNetwork()], ids=repr)
def test_constant_features_one_class_and_far_points(model):
    model = clone(model)
    assert model.fit(np.ones((4, 2)), list("abbb")).predict([[1, 1], [5, 0]]).tolist() == ["b", "b"]
    assert model.fit([[1], [2]], ["a", "a"]).predict([[9]]).tolist() == ["a"]
    assert model.fit(X * 1e-300, Y).predict(np.full((1, 4), 1e300))[0] in Y


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (Backprop(0), "hidden"),
        (Backprop(2.5), "whole number"),
        (Backprop((20_000, 20_000)), "fewer neurons"),
        (Backprop(learning_rate=np.nan), "learning_rate"),
        (Backprop(momentum=1), "momentum"),
        (RBFNetwork(500), "distinct"),
        (RBFNetwork(width=0), "width"),
        (HopfieldMemory("oja"), "rule"),
        (SelfOrganizingMap(5), "rows, columns"),
        (SelfOrganizingMap((0, 3)), "side"),
        (SelfOrganizingMap(learning_rate=2), "learning_rate"),
    ],
    ids=repr,
)
def test_bad_settings_are_explained(model, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        model.fit(X, Y)


def test_a_neuron_needs_a_finite_weight_for_each_feature():
    with pytest.raises(ValueError, match="one weight for each"):
        fl.classify.neuron([1, 2, 3], [1, 2])
    with pytest.raises(ValueError, match="NaN"):
        fl.classify.neuron([1], [1], np.nan)


@pytest.mark.parametrize(("distinct", "centres"), [(4, 4), (20, 10), (60, 20), (400, 100)])
def test_rbf_has_a_centre_for_every_three_distinct_rows(distinct, centres):
    rows = np.arange(distinct).repeat(2)[:, None]
    assert len(RBFNetwork().fit(rows, rows[:, 0] % 2).centers_) == centres
