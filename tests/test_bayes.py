"""Nearest mean, maximum likelihood and Bayes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.covariance import oas
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import NearestCentroid
from sklearn.utils.estimator_checks import parametrize_with_checks

import featlab as fl
from featlab.classify import Bayes, NearestMean
from featlab.classify.bayes import auto_shrinkage

X, Y = load_wine(return_X_y=True)


@parametrize_with_checks([NearestMean(), Bayes()])
def test_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_nearest_mean_is_scikit_learns_nearest_centroid():
    ours, theirs = NearestMean().fit(X, Y), NearestCentroid().fit(X, Y)
    assert_allclose(ours.distances(X), cdist(X, theirs.centroids_))
    for scale in (1e-90, 1, 1e90):
        assert_array_equal(NearestMean().fit(X * scale, Y).predict(X * scale), theirs.predict(X))


def test_it_is_the_nearest_mean_and_not_the_nearest_example():
    model = NearestMean().fit([[1, 1], [3, 1], [5, 5], [7, 9]], list("AABB"))
    assert model.predict([[5, 3]]).tolist() == ["A"]


def test_textbook_densities_are_scipys_gaussians():
    model = Bayes(pooling=0, shrinkage=0).fit(X, Y)
    for k in range(3):
        covariance = np.cov(X[k == Y].T, bias=True)
        assert_allclose(model.covariances_[k], covariance, rtol=1e-6)
        expected = multivariate_normal(X[k == Y].mean(axis=0), covariance).logpdf(X)
        assert_allclose(model.log_likelihood(X)[:, k], expected, rtol=1e-6)


def test_full_pooling_is_linear_discriminant_analysis():
    theirs = LinearDiscriminantAnalysis(solver="lsqr").fit(X, Y)
    ours = Bayes(pooling=1, shrinkage=0).fit(X, Y)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-7)


def test_full_shrinkage_is_the_nearest_mean_in_standard_units():
    spread = np.sqrt(sum(X[k == Y].var(axis=0) * np.mean(k == Y) for k in range(3)))
    expected = NearestCentroid().fit(X / spread, Y).predict(X / spread)
    assert_array_equal(Bayes("equal", shrinkage=1).fit(X, Y).predict(X), expected)


def test_automatic_shrinkage_is_scikit_learns_oas():
    z = (X - X.mean(axis=0)) / X.std(axis=0)
    assert auto_shrinkage(z.T @ z / len(z), len(z)) == pytest.approx(oas(z)[1])


def test_the_lower_risk_is_chosen_with_loss_by_true_then_decided():
    loss = np.array([[0, 1, 40], [3, 0, 2], [9, 20, 0]])
    model = Bayes([5, 3, 2], loss).fit(X[:, :2], Y)
    joint = np.exp(model.log_likelihood(X[:, :2])) * [0.5, 0.3, 0.2]
    risk = np.array([sum(loss[k, j] * joint[:, k] for k in range(3)) for j in range(3)]).T
    assert_allclose(model.risk(X[:, :2]), risk / joint.sum(axis=1, keepdims=True))
    assert_array_equal(model.predict(X[:, :2]), risk.argmin(axis=1))


def test_equal_priors_give_maximum_likelihood():
    model = Bayes("equal").fit(X[:140, :1], Y[:140])
    likeliest = model.log_likelihood(X[:, :1]).argmax(axis=1)
    assert_array_equal(model.predict(X[:, :1]), likeliest)
    assert (Bayes().fit(X[:140, :1], Y[:140]).predict(X[:, :1]) != likeliest).any()


def test_a_costlier_miss_trades_misses_for_false_alarms():
    rows, benign = load_breast_cancer(return_X_y=True)
    said = [
        Bayes(loss=[[0, cost], [1, 0]]).fit(rows, benign).predict(rows) for cost in (1, 30, 900)
    ]
    assert (np.diff([np.sum(s > benign) for s in said]) < 0).all()
    assert (np.diff([np.sum(s < benign) for s in said]) > 0).all()


@given(st.lists(st.integers(-290, 290), min_size=13, max_size=13), st.sampled_from([2, 20]))
def test_the_scale_of_a_feature_changes_nothing(powers, stride):
    scaled = X * (-10.0) ** np.array(powers)
    plain = Bayes().fit(X[::stride], Y[::stride]).predict_proba(X)
    model = Bayes().fit(scaled[::stride], Y[::stride])
    assert_allclose(model.predict_proba(scaled), plain, atol=1e-8)


@pytest.mark.parametrize("settings", [{}, {"pooling": 0, "shrinkage": 0}])
def test_collinear_and_constant_features_work(settings):
    plain = Bayes(**settings).fit(X[::2], Y[::2])
    rounded_one = (0.1 * X[:, 0]) / X[:, 0] * 10
    constant = np.column_stack([X, np.full(len(X), 0.1), np.zeros(len(X)), rounded_one])
    model = Bayes(**settings).fit(constant[::2], Y[::2])
    constant[:, 13:] += 5
    assert_allclose(model.predict_proba(constant), plain.predict_proba(X), atol=1e-9)
    collinear = np.column_stack([X, 3 * X[:, 0], X[:, 1] - X[:, 2]])
    decided = Bayes(**settings).fit(collinear[::2], Y[::2]).predict(collinear)
    assert np.mean(decided == plain.predict(X)) > 0.98


def test_more_features_than_samples():
    rows, digits = load_digits(return_X_y=True)
    train, test = (rows[:50], digits[:50]), (rows[50:], digits[50:])
    assert Bayes().fit(*train).score(*test) > max(0.75, NearestMean().fit(*train).score(*test))


def test_the_default_keeps_each_classs_own_shape():
    train, test = (fl.phantoms.point_cloud("ring and core", seed=seed) for seed in (0, 1))
    assert Bayes().fit(*train).score(*test) > 0.98
    # Two crossed needles: the same means and variances, and no correlation once pooled.
    along, across = np.random.default_rng(0).normal(size=(2, 800)) * [[1], [0.1]]
    labels = np.arange(800) % 2
    crossed = np.column_stack([along + across, (along - across) * (2 * labels - 1)])
    assert Bayes().fit(crossed[:400], labels[:400]).score(crossed[400:], labels[400:]) > 0.9


def test_degenerate_training_sets():
    one_each = Bayes().fit([[0, 0], [4, 400]], ["a", "b"])
    assert one_each.predict([[1, 150], [3, 250]]).tolist() == ["a", "b"]
    telling = np.column_stack([Y * 0.1, X[:, 0]])
    assert Bayes().fit(telling, Y).score(telling, Y) == 1
    assert_allclose(
        Bayes().fit(np.ones((4, 2)), [0, 1, 1, 1]).predict_proba([[9, 9]]), [[0.25, 0.75]]
    )
    assert_allclose(Bayes([0, 1, 0]).fit(X, Y).predict_proba(X * 1e300), [[0, 1, 0]] * len(X))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"priors": [0.5, 0.5]}, r"order of the classes \[0, 1, 2\]"),
        ({"priors": [1, -1, 1]}, "negative"),
        ({"priors": "flat"}, "'equal'"),
        ({"loss": [[0, 1], [1, 0]]}, r"Give shape \(3, 3\)"),
        ({"loss": np.full((3, 3), np.inf)}, "infinite"),
        ({"pooling": 2}, "at most 1"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        Bayes(**settings).fit(X, Y)


def test_too_many_features_are_refused():
    with pytest.raises(ValueError, match="PCA"):
        Bayes().fit(np.eye(2, 100_000), [0, 1])


def test_covariances_blend_as_friedman_gives_them():
    own = np.array([np.cov(X[k == Y].T, bias=True) for k in range(3)])
    shared = np.average(own, axis=0, weights=np.bincount(Y))
    expected = 0.8 * (0.7 * own + 0.3 * shared) + 0.2 * np.diag(np.diag(shared))
    assert_allclose(Bayes(pooling=0.3, shrinkage=0.2).fit(X, Y).covariances_, expected, rtol=1e-6)
    assert_allclose(Bayes().fit(X, Y).pooling_, 13 / (13 + np.bincount(Y) - 1))
