"""k-means and fuzzy c-means, beside scikit-learn and scikit-fuzzy."""

import tracemalloc

import numpy as np
import pytest
import skfuzzy
import sklearn.cluster
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import featlab as fl
from featlab.classify import FuzzyCMeans, KMeans, assign, fuzzy_membership, update_centroids
from featlab.classify.clustering.kmeans import kmeans_plus_plus

both = pytest.mark.parametrize("method", [KMeans, FuzzyCMeans])
POINTS, GROUPS = fl.phantoms.point_cloud("five groups")
# scikit-learn excuses its own KMeans from this one: the seed draws other points.
EXCUSED = {"check_sample_weight_equivalence_on_dense_data": "the start is random"}


def table(count, features, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(count, features)) + 2 * rng.integers(0, 3, (count, 1))


@parametrize_with_checks([KMeans(), FuzzyCMeans()], expected_failed_checks=lambda _: EXCUSED)
def test_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("tol", [0, 1e-4, 1e-2])
@pytest.mark.parametrize(("count", "features", "k"), [(50, 1, 2), (700, 3, 5), (12_345, 9, 4)])
def test_kmeans_matches_scikit_learn_from_the_same_start(count, features, k, tol):
    X = table(count, features)
    ours = KMeans(k, X[:k], tol=tol, max_iter=40).fit(X)
    theirs = sklearn.cluster.KMeans(k, init=X[:k], tol=tol, max_iter=40).fit(X)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-9)
    assert_array_equal(ours.labels_, theirs.labels_)
    assert (ours.n_iter_, ours.inertia_) == (theirs.n_iter_, pytest.approx(theirs.inertia_))
    assert_allclose(ours.transform(X), cdist(X, ours.cluster_centers_))
    assert ours.score(X) == pytest.approx(theirs.score(X))


@pytest.mark.parametrize("m", [1.3, 2, 4])
@pytest.mark.parametrize("count", [200, 21_000])
def test_fuzzy_matches_scikit_fuzzy_from_the_same_start(m, count):
    # Sorted, so that each block of points favours a different cluster.
    X = np.sort(table(count, 2), axis=0)
    start = np.array([[0.0, 1], [2, 2], [3, 1], [9, 9]])
    u0 = fuzzy_membership(cdist(start, X, "sqeuclidean"), m)
    centres, u, _, d, *_ = skfuzzy.cmeans(X.T, 4, m, error=0, maxiter=7, init=u0)
    ours = FuzzyCMeans(4, m, init=start, max_iter=7, tol=0).fit(X)
    assert_allclose(ours.cluster_centers_, centres, atol=1e-8)
    assert_allclose(ours.predict_proba(X), u.T, atol=1e-8)
    assert ours.objective_ == pytest.approx((u**m * d**2).sum())


@given(
    arrays(float, (14, 2), elements=st.integers(-9, 9), fill=st.nothing()),
    arrays(float, 14, elements=st.integers(1, 50)),
    st.sampled_from([None, 1.0001, 1.5, 2, 7]),
    st.integers(1, 5),
)
def test_the_objective_never_rises(X, weights, m, k):
    k = min(k, len(np.unique(X, axis=0)))
    # Far-flung starts leave clusters empty.
    start = np.random.default_rng(k).normal(0, 20, (k, 2))
    model = KMeans(k, start) if m is None else FuzzyCMeans(k, m, init=start, max_iter=30)
    objectives = np.array([step.objective for step in model.steps(X, weights)])
    assert (np.diff(objectives) <= 1e-12 * objectives[0]).all()


@both
def test_a_weight_is_a_repeat(method):
    X, weights = table(60, 2), np.arange(60) % 4
    weighted = method(3, init=X[:3]).fit(X, sample_weight=weights)
    repeated = method(3, init=X[:3]).fit(X.repeat(weights, axis=0))
    assert_allclose(weighted.cluster_centers_, repeated.cluster_centers_)
    assert weighted.objective_ == pytest.approx(repeated.objective_)


def test_the_objective_counts_only_each_points_own_centroid():
    model = KMeans(5).fit(POINTS)
    d2 = cdist(POINTS, model.cluster_centers_, "sqeuclidean")
    assert model.objective_ == pytest.approx(d2.min(axis=1).sum())
    # As the slides print it, J prefers every centroid at the mean.
    assert 5 * ((POINTS - POINTS.mean(axis=0)) ** 2).sum() < d2.sum()


def test_an_empty_cluster_moves_to_the_farthest_point():
    steps = list(KMeans(3, [[1], [500], [600]]).steps([[0], [1], [2], [9], [30]]))
    assert steps[1].centroids.ravel().tolist() == [8.4, 30, 0]


@pytest.mark.parametrize("m", [0.5, 1, -2, np.inf])
def test_fuzziness_must_be_above_one(m):
    with pytest.raises(ValueError, match="above 1"):
        FuzzyCMeans(2, m).fit(POINTS)
    with pytest.raises(ValueError, match="above 1"):
        fuzzy_membership([1, 2], m)


@pytest.mark.parametrize("m", [1.0001, 2, 2000])
@pytest.mark.parametrize("scale", [1e-99, 1e-9, 1e9, 1e98])
def test_any_fuzziness_at_any_scale(m, scale):
    for start in (POINTS[::30], POINTS[::30] + 0.1):
        plain = FuzzyCMeans(5, m, init=start, max_iter=1).fit(POINTS)
        scaled = FuzzyCMeans(5, m, init=start * scale, max_iter=1).fit(POINTS * scale)
        assert_allclose(scaled.cluster_centers_ / scale, plain.cluster_centers_)
        assert_allclose(scaled.predict_proba(POINTS * scale).sum(axis=1), 1)
        assert_array_equal(scaled.predict_proba(scaled.cluster_centers_), np.eye(5))


def test_a_large_fuzziness_moves_centroids_as_exact_arithmetic_does():
    start = POINTS[::30] + 0.1
    log_um = 2000 * np.log(fuzzy_membership(cdist(start, POINTS, "sqeuclidean"), 2000))
    um = np.exp(log_um - log_um.max(axis=1, keepdims=True))
    model = FuzzyCMeans(5, 2000, init=start, max_iter=1).fit(POINTS)
    assert_allclose(model.cluster_centers_, um @ POINTS / um.sum(axis=1, keepdims=True))


@both
def test_scale_and_offset_change_no_label(method):
    labels = method(5).fit_predict(POINTS)
    for X in (POINTS * 1e-99, POINTS * 1e98, POINTS + 1e10, POINTS - 1e10):
        assert_array_equal(method(5).fit_predict(X), labels)


def test_fuzzy_becomes_kmeans_as_m_nears_one():
    X = table(300, 2)
    hard = KMeans(3, X[:3], tol=0).fit(X).cluster_centers_
    gaps = [
        np.abs(FuzzyCMeans(3, m, init=X[:3], tol=1e-20).fit(X).cluster_centers_ - hard).max()
        for m in (2, 1.0001)
    ]
    assert gaps[0] > 0.01 and gaps[1] < 1e-9


@both
def test_too_many_clusters_are_refused(method):
    with pytest.raises(ValueError, match="only 2 distinct values to put in 3 clusters"):
        method(3).fit([[0.1], [0.7]] * 500)
    with pytest.raises(ValueError, match="only 1 distinct value "):
        method(2).fit([[1], [2]], sample_weight=[1, 0])
    rare = np.zeros((5000, 1))
    rare[[1, 4001]] = [[5], [9]]
    for init in ("random", "k-means++"):
        assert_allclose(method(3, init=init).fit(rare).cluster_centers_.ravel(), [0, 5, 9])


def test_kmeans_plus_plus_and_restarts_beat_one_random_start():
    def found(**settings):
        fits = (KMeans(5, random_state=seed, **settings).fit(POINTS) for seed in range(12))
        return sum(len(set(zip(fit.labels_, GROUPS, strict=True))) == 5 for fit in fits)

    assert found(init="random") < 6 < found(init="random", n_init=15) <= found() == 12


@pytest.mark.parametrize("name", fl.phantoms.POINT_CLOUDS[2:])
def test_the_objective_prefers_a_wrong_cut_of_the_hard_clouds(name):
    X, groups = fl.phantoms.point_cloud(name)
    true = sum(((X[groups == g] - X[groups == g].mean(axis=0)) ** 2).sum() for g in (0, 1))
    assert KMeans(2, n_init=10).fit(X).objective_ < true


@both
def test_steps_end_where_fit_does_and_stay_small(method):
    X = table(20_000, 2)
    model = method(4, init=X[:4], max_iter=12, tol=0)
    end = model.fit(X).cluster_centers_
    tracemalloc.start()
    steps = list(model.steps(X))
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert_array_equal(steps[-1].centroids, end)
    assert len(steps) == 13 and kept < len(X)


@both
def test_works_in_a_pipeline(method):
    labels = make_pipeline(StandardScaler(), method(5, n_init=3)).fit_predict(POINTS * [1, 1e6])
    assert len(set(zip(labels, GROUPS, strict=True))) == 5


@pytest.mark.parametrize(
    ("settings", "weights", "message"),
    [
        ({"n_clusters": 0}, None, "n_clusters must be"),
        ({"n_clusters": 10**9}, None, "n_clusters must be"),
        ({"init": "best"}, None, "init must be"),
        ({"init": [[1, 2]]}, None, "init has shape"),
        ({"init": [[1, 2], [1, 2], [0, 0]]}, None, "never separate"),
        ({"init": np.full((3, 2), np.nan)}, None, "NaN"),
        ({"tol": -1}, None, "tol must be"),
        ({}, [1, 2], "one a point"),
        ({}, np.full(150, -1), "negative"),
    ],
)
def test_bad_settings_are_named(settings, weights, message):
    with pytest.raises(ValueError, match=message):
        FuzzyCMeans(**settings).fit(POINTS, sample_weight=weights)


@both
def test_sizes_whose_squares_leave_floating_point_are_refused(method):
    for refused in (
        lambda: method(2, init=[[0, 0], [1e300, 0]]).fit(POINTS),
        lambda: method().fit(POINTS * 1e-200),
        lambda: method().fit(POINTS * -1e200),
        lambda: method().fit(POINTS).predict([[1e200, 0]]),
    ):
        with pytest.raises(ValueError, match="Change its units"):
            refused()
    assert method(2).fit([[0], [1]]).predict([[1e-200]]).tolist() == [0]


@both
def test_a_huge_constant_feature_drowns_no_other(method):
    X = np.column_stack([POINTS * 1e-6, np.full(len(POINTS), 1.7e18 / 3)])
    assert_array_equal(method(5).fit_predict(X), method(5).fit_predict(POINTS))


def test_steps_start_from_centroids_placed_by_hand():
    model = KMeans()
    steps = list(model.steps([[1], [2], [3], [10], [12]], init=[[2], [1]]))
    assert [step.centroids.ravel().tolist() for step in steps[:3]] == [[2, 1], [6.75, 1], [11, 2]]
    assert [step.objective for step in steps[:3]] == [165, 43.125, 4]
    assert model.get_params() == KMeans().get_params()
    *_, end = model.steps(POINTS, init=[(50, 50)] * 4)
    assert len(np.unique(assign(POINTS, end.centroids)[0])) == 4


def test_assign_and_update_are_one_iteration():
    X, weights = table(1300, 3), np.arange(1300.0)
    labels, d2 = assign(X, X[:4])
    assert_array_equal(labels, cdist(X, X[:4]).argmin(axis=1))
    assert_allclose(d2, cdist(X, X[:4]).min(axis=1) ** 2)
    means = [np.average(X[labels == i], 0, weights[labels == i]) for i in range(4)]
    assert_allclose(update_centroids(X, weights, labels, 4), means)
    with pytest.raises(ValueError, match="same number of features"):
        assign(X, X[:4, :2].copy())
    with pytest.raises(ValueError, match="for each point"):
        update_centroids(X, weights[:9], labels, 4)
    with pytest.raises(ValueError, match="k - 1"):
        update_centroids(X, weights, labels, 3)


def test_kmeans_plus_plus_draws_in_proportion_to_squared_distance():
    # The start is at 0. Of two draws the point at 2 is kept if it comes up, and its chance is 4/5.
    X, weights, rng = np.array([[0.0], [-1], [2]]), np.array([1e9, 1, 1]), np.random.RandomState(0)
    seconds = np.array([kmeans_plus_plus(X, weights, 2, rng)[1, 0] for _ in range(1500)])
    assert np.mean(seconds == -1) == pytest.approx(1 / 5**2, abs=0.015)


@pytest.mark.parametrize("model", [KMeans(3), FuzzyCMeans(3, m=1.5)], ids=repr)
def test_the_score_is_minus_the_models_own_objective(model):
    rng = np.random.default_rng(3)
    X, new, weights = rng.normal(size=(60, 2)), rng.normal(size=(9, 2)), rng.random(9)
    d2 = ((new[:, None] - model.fit(X).cluster_centers_) ** 2).sum(axis=2)
    fuzzy = (d2**-2 / (d2**-2).sum(axis=1, keepdims=True)) ** 1.5
    u = fuzzy if isinstance(model, FuzzyCMeans) else d2 == d2.min(axis=1, keepdims=True)
    assert model.score(new, sample_weight=weights) == pytest.approx(-weights @ (u * d2).sum(axis=1))
    assert model.score(X) == pytest.approx(-model.objective_)
