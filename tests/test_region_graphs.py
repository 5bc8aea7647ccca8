"""Adjacency, containment and patterns, against scikit-image, SciPy and known anatomy."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from scipy import ndimage
from skimage.graph import RAG, rag_mean_color
from skimage.measure import regionprops

import featlab as fl
from featlab.relational import (
    OUTSIDE,
    connected_regions,
    containment_tree,
    oversegment,
    region_graph,
    relations,
    repeated_patterns,
)

BRAIN = Path(__file__).parents[2] / "shared/data/scans/brain_t1.png"
SHAPES = hnp.array_shapes(min_dims=2, max_dims=2, max_side=9)
LABELS = hnp.arrays(np.uint8, SHAPES, elements=st.sampled_from([0, 1, 2, 7, 255]))


@given(LABELS)
def test_edges_are_scikit_images_at_connectivity_1(labels):
    assert nx.utils.edges_equal(region_graph(labels).edges, RAG(labels, connectivity=1).edges)


def test_corners_touch_in_scikit_image_but_not_here():
    labels = np.array([[1, 2], [3, 4]])
    assert rag_mean_color(np.zeros((2, 2, 3)), labels).has_edge(1, 4)
    assert not region_graph(labels).has_edge(1, 4)


@given(LABELS)
def test_attributes_match_regionprops_and_counted_sides(labels):
    image = np.arange(labels.size).reshape(labels.shape) % 11
    graph = region_graph(labels, image)
    for region in regionprops(labels.astype(int) + 1, image):
        node = graph.nodes[region.label - 1]
        assert (node["area"], node["box"]) == (region.area, region.bbox)
        assert node["centroid"] == pytest.approx(region.centroid)
        assert node["mean"] == pytest.approx(region.intensity_mean)
        mask = np.pad(labels == region.label - 1, 1)
        assert node["border"] == np.diff(mask, axis=0).sum() + np.diff(mask, axis=1).sum()
    for a, b, border in graph.edges(data="border"):
        cross = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
        beside_b = ndimage.convolve((labels == b).astype(int), cross, mode="constant")
        assert border == beside_b[labels == a].sum()


def test_sparse_labels_keep_their_names():
    graph = region_graph(np.array([[5, 2**62]], np.uint64))
    assert list(graph.edges) == [(5, 2**62)]


@pytest.mark.parametrize("seed", range(6))
def test_inside_is_what_filling_holes_says(seed):
    field = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(40, 40)), 1.5)
    regions = connected_regions(np.digitize(field, [-0.2, 0.15]))
    tree = containment_tree(region_graph(regions))
    assert nx.is_arborescence(tree)
    assert nx.dag_longest_path_length(tree) > 1
    for region in np.unique(regions):
        holes = ndimage.binary_fill_holes(regions == region) & (regions != region)
        assert nx.descendants(tree, region) == set(regions[holes])


def test_relations_in_the_house_scene():
    part = fl.phantoms.HOUSE_PARTS.index
    morning, sunset = (region_graph(fl.phantoms.house_scene(sun)) for sun in (0.1, 1))
    assert relations(morning, part("window"))["inside"] == [part("wall")]
    assert relations(morning, part("door"))["inside"] == []
    assert relations(morning, part("sky"))["around"] == [part("sun")]
    assert part("wall") in relations(morning, part("sun"))["left of"]
    assert part("wall") in relations(sunset, part("sun"))["right of"]
    assert relations(sunset, part("sun"))["inside"] == []
    assert part("wall") in relations(sunset, part("roof"))["above"]
    assert part("roof") in relations(sunset, part("wall"))["below"]


def ventricles(image, thresholds):
    classes = np.digitize(image, thresholds)
    regions = connected_regions(classes, min_area=30)
    tree = containment_tree(region_graph(regions))
    tissue = {r: np.bincount(classes[regions == r]).argmax() for r in tree if r != OUTSIDE}
    fluid = [r for r in tissue if tissue[r] == 1]
    found = [r for r in fluid if 3 in map(tissue.get, nx.ancestors(tree, r))]
    return [regions == r for r in found]


@pytest.mark.parametrize("skull", [False, True])
def test_ventricles_of_the_head_phantom(skull):
    image, truth = fl.phantoms.head(skull=skull, seed=3)
    found = ventricles(image, [30, 105, 175])
    assert len(found) == 2
    in_white = ndimage.binary_fill_holes(truth == 3)
    assert fl.threshold.f1(found[0] | found[1], (truth == 1) & in_white) > 0.95


@pytest.mark.skipif(not BRAIN.exists(), reason="the real brain slice is absent")
@pytest.mark.parametrize("thresholds", [(30, 105, 175), (30, 120, 195)])
def test_ventricles_of_a_real_brain(thresholds):
    image = fl.read_image(BRAIN)
    found = ventricles(image, thresholds)
    assert len(found) == 2
    # The template is symmetric, so each ventricle is the other's reflection.
    assert fl.threshold.f1(found[0], found[1][:, ::-1]) > 0.9
    assert all(400 < mask.sum() < 650 for mask in found)
    assert all(abs(ndimage.center_of_mass(mask)[0] - len(image) / 2) < 15 for mask in found)


@given(LABELS, st.integers(1, 12))
def test_regions_are_connected_and_no_speck_is_left(labels, min_area):
    regions = connected_regions(labels, min_area)
    areas = np.bincount(regions.ravel())
    assert all(ndimage.label(regions == r)[1] == 1 for r in range(len(areas)))
    assert areas.min() >= min(min_area, np.bincount(connected_regions(labels).ravel()).max())


@pytest.mark.parametrize("shape", [(1, 1), (1, 500), (37, 3), (90, 130)])
def test_oversegment_covers_any_shape_with_about_the_count_asked(shape):
    pieces = oversegment(np.random.default_rng(0).normal(size=shape), 20)
    count = len(np.unique(pieces))
    assert (pieces.min(), pieces.max()) == (0, count - 1)
    assert min(pieces.size, 14) <= count <= 40


@pytest.mark.parametrize("bend", [0, 6])
def test_dice_group_by_their_pips(bend):
    mask = fl.phantoms.dice((2, 6, 2, 4, 6, 2), bend=bend)
    graph = region_graph(connected_regions(mask), mask)
    tree = containment_tree(graph)
    groups = repeated_patterns(tree, dict(graph.nodes(data="mean")))
    assert [(len(g), tree.out_degree[g[0]]) for g in groups] == [(22, 0), (3, 2), (2, 6)]


@pytest.mark.filterwarnings("ignore:The hashes produced")
def test_patterns_agree_with_weisfeiler_lehman_hashes():
    graph = nx.random_labeled_tree(60, seed=1)
    nx.set_node_attributes(graph, "same", "kind")
    hashes = nx.weisfeiler_lehman_subgraph_hashes(graph, node_attr="kind", iterations=2)
    alike = {frozenset(m for m in graph if hashes[m] == hashes[n]) for n in graph}
    found = set(map(frozenset, repeated_patterns(graph, reach=2)))
    assert found == {group for group in alike if len(group) > 1} != set()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: region_graph([[0.5]]), "whole numbers"),
        (lambda: region_graph([[1, 2]], [[1]]), "Make them the same"),
        (lambda: region_graph(np.arange(600_000)[None]), "the limit is"),
        (lambda: containment_tree(np.ones((2, 2))), "needs a region graph"),
        (lambda: containment_tree(nx.path_graph(3)), "no path to the frame"),
        (lambda: relations(region_graph([[1]]), 2), "no region 2"),
        (lambda: repeated_patterns(nx.path_graph(3), "mean"), "dictionary"),
    ],
)
def test_bad_input_is_explained(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call()
