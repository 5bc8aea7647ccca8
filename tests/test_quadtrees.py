"""Quadtrees and tree matching, against literal recursion and plain pixel counts."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import featlab as fl
from featlab.relational import fit_square, quadtree, shape_tree, tree_distance

SHAPES = hnp.array_shapes(min_dims=2, max_dims=2, max_side=19)


def literal_leaves(image, tolerance, top, left, side):
    block = image[top : top + side, left : left + side]
    if block.size == 0:
        return []
    if int(block.max()) - int(block.min()) <= tolerance:
        return [[top, left, *block.shape]]
    half = side // 2
    corners = [(top + down, left + across) for down in (0, half) for across in (0, half)]
    return [leaf for corner in corners for leaf in literal_leaves(image, tolerance, *corner, half)]


@given(hnp.arrays(np.int8, SHAPES), st.integers(0, 255))
def test_leaves_are_those_of_literal_recursion(image, tolerance):
    tree = quadtree(image, tolerance)
    expected = literal_leaves(image, tolerance, 0, 0, 32)
    assert sorted(tree.leaves().tolist()) == sorted(expected)
    assert tree.n_leaves == len(expected)
    assert np.abs(tree.to_image().astype(int) - image).max() <= -(-tolerance // 2)


@pytest.mark.parametrize("dtype", ["?", "u1", "u2", "i8", "u8", "f4", "f8"])
@given(data=st.data())
def test_tolerance_0_loses_nothing_at_any_size(dtype, data):
    finite = {"min_value": -(2.0**120), "max_value": 2.0**120} if "f" in dtype else None
    image = data.draw(hnp.arrays(dtype, SHAPES, elements=finite))[::-1]
    image.setflags(write=False)
    assert np.array_equal(quadtree(image).to_image(), image)


def test_a_long_thin_image_is_not_padded_to_a_square():
    image = (np.arange(1_000_001) // 1000 % 2)[None]
    assert np.array_equal(quadtree(image).to_image(), image)


def test_graph_and_nested_forms():
    tree = quadtree([[1, 1, 5], [1, 1, 6]])
    assert tree.nested() == (1, (5, None, 6, None), None, None)
    graph = tree.to_graph()
    assert nx.is_arborescence(graph)
    assert len(graph) == tree.n_nodes == 5
    assert graph.nodes[1, 0, 0] == {"side": 2, "value": 1}


@given(hnp.arrays(bool, (2, 8, 8)))
def test_tree_distance_is_the_share_of_pixels_that_differ(pair):
    a, b = (quadtree(mask).nested() for mask in pair)
    assert tree_distance(a, b) == np.mean(pair[0] != pair[1])


def test_matching_ignores_position_and_size():
    models = {name: fl.phantoms.silhouette(name, 128) for name in fl.phantoms.SILHOUETTES}
    trees = {name: shape_tree(mask) for name, mask in models.items()}
    for name in models:
        query = shape_tree(fl.phantoms.silhouette(name, 200, scale=0.6, shift=(31, -17)))
        assert min(trees, key=lambda model: tree_distance(query, trees[model])) == name
    assert shape_tree(np.kron(models["key"], np.ones((3, 3)))) == shape_tree(models["key"])


def test_thin_and_tiny_shapes_survive_fitting():
    assert fit_square([[1]], 3).all()
    assert fit_square(np.ones((1, 900)), 3).any(axis=0).all()
    assert fit_square(np.eye(300), 3).diagonal().all()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: quadtree([[1.0, np.nan]]), "NaN"),
        (lambda: quadtree([[1]], -1), "tolerance"),
        (lambda: quadtree([[1]], np.nan), "tolerance"),
        (lambda: shape_tree(np.zeros((4, 4))), "empty"),
        (lambda: tree_distance((1, 0), 1), "four quarters"),
        (lambda: tree_distance(quadtree([[0, 1]]).nested(), 1), "fill their squares"),
        (lambda: tree_distance(quadtree([[0]]), quadtree([[1]])), "nested"),
    ],
)
def test_bad_input_is_explained(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call()
