"""Clustering each distinct value once gives what clustering every pixel would."""

import numpy as np
import pytest
import sklearn.cluster
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import featlab as fl
from featlab.classify import FuzzyCMeans, KMeans, cluster_pixels, distinct_rows, membership_maps

GREY, COLOUR = fl.sample("camera")[::5, ::4], fl.sample("astronaut", color=True)[::5, ::4]
both = pytest.mark.parametrize("method", [KMeans, FuzzyCMeans])
images = pytest.mark.parametrize("image", [GREY, COLOUR], ids=["grey", "colour"])


@both
@images
def test_equals_clustering_every_pixel(method, image):
    rows = image.reshape(GREY.size, -1)
    start = np.outer([20.3, 101.7, 199.1], np.ones(rows.shape[1]))
    once, every = method(3, init=start), method(3, init=start).fit(rows)
    assert_array_equal(cluster_pixels(image, once), every.labels_.reshape(GREY.shape))
    assert_allclose(once.cluster_centers_, every.cluster_centers_)
    assert once.objective_ == pytest.approx(every.objective_)
    assert len(once.labels_) == len(np.unique(rows, axis=0))


@images
def test_the_type_of_the_image_changes_no_label(image):
    labels = cluster_pixels(image, KMeans(4))
    for copy in (
        image.astype(np.uint16) * 256,
        image.astype(np.int16) - 128,
        image.astype(">u2"),
        image * np.int64(2**40),
        image / 256,
    ):
        copy.setflags(write=False)
        assert_array_equal(cluster_pixels(copy, KMeans(4)), labels)


def test_clusters_run_from_dark_to_bright():
    labels = cluster_pixels(GREY, KMeans(6, "random"))
    assert (np.diff(labels.ravel()[GREY.argsort(axis=None)]) >= 0).all()


@given(
    arrays(np.uint8, st.tuples(st.integers(1, 60), st.integers(1, 4)), elements=st.integers(0, 3))
)
def test_distinct_rows_are_numpys(rows):
    values, counts, index = distinct_rows(rows)
    assert_array_equal(values[index], rows)
    assert_array_equal(counts, np.bincount(index))
    assert len(values) == len(np.unique(rows, axis=0))


@images
def test_a_mask_leaves_pixels_out(image):
    inside = np.zeros(GREY.shape, bool)
    inside[10:60, 20:90] = True
    spoilt, model = image.astype(float), FuzzyCMeans(3)
    spoilt[~inside] = np.nan
    labels = cluster_pixels(spoilt, model, 255 * inside)
    assert (labels[~inside] == -1).all()
    assert_array_equal(labels[10:60, 20:90], cluster_pixels(image[10:60, 20:90], FuzzyCMeans(3)))
    maps = membership_maps(spoilt, model, inside)
    assert_allclose(maps.sum(axis=0), inside)
    assert_array_equal(maps.argmax(axis=0)[inside], labels[inside])
    with pytest.raises(ValueError, match="Mask them out"):
        cluster_pixels(spoilt, model)


def test_other_clusterers_work_too():
    image, truth = fl.phantoms.head(128, noise=3)
    for model in (
        sklearn.cluster.KMeans(4, n_init=3, random_state=0),
        make_pipeline(StandardScaler(), KMeans(4)),
    ):
        assert adjusted_rand_score(truth.ravel(), cluster_pixels(image, model).ravel()) > 0.9


def test_tiny_flat_and_wrong_input():
    assert cluster_pixels([[7]], FuzzyCMeans(1)).tolist() == [[0]]
    assert cluster_pixels([[True, False]], KMeans(2)).tolist() == [[1, 0]]
    with pytest.raises(ValueError, match="only 1 distinct value"):
        cluster_pixels(np.full((9, 9, 3), 7), KMeans(2))
    with pytest.raises(ValueError, match="rows, columns"):
        cluster_pixels([1, 2, 3], KMeans(2))
    for model in (KMeans, 3):
        with pytest.raises(TypeError, match="must be a clusterer"):
            cluster_pixels(GREY, model)
    with pytest.raises(TypeError, match="no memberships"):
        membership_maps(GREY, KMeans())
