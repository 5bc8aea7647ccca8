"""Wrong kinds of argument, and extreme settings, in lessons 09, 12 and 13."""

import numpy as np
import pytest

import featlab as fl
from featlab.classify import Feature, analyse_regions, classify_by
from featlab.classroom.explorers import lesson09

LABELS = np.arange(6).reshape(2, 3)
BIG = Feature("area") > 1


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: fl.relational.quadtree(LABELS, None), "tolerance"),
        (lambda: fl.relational.quadtree(LABELS).side(9), "depth"),
        (lambda: fl.classify.Grammar(["A -> 0"]), "one string"),
        (lambda: BIG(LABELS), "Give a table"),
        (lambda: classify_by({"area": [1]}, [BIG]), "name: predicate"),
        (lambda: classify_by({"area": [1]}, {0: BIG}), "all by text"),
        (lambda: fl.classify.Terms(small="tiny"), "small"),
        (lambda: analyse_regions(LABELS, LABELS, areas=[LABELS]), "areas"),
        (lambda: analyse_regions(LABELS, LABELS, areas={}, terms={}), "terms"),
        (lambda: analyse_regions(LABELS, None, areas={}), "image"),
        (lambda: fl.classify.neuron([1, 2], [1, 2], [1, 2]), "bias"),
        (lambda: fl.classify.gradient_check(fl.classify.RBFNetwork(), LABELS, [0, 1]), "Backprop"),
        (lambda: fl.phantoms.head(noise=None), "noise"),
        (lambda: fl.phantoms.chest(seed=-1), "seed"),
        (lambda: fl.phantoms.dice(3), "pips"),
        (lambda: fl.phantoms.dice(bend="much"), "bend"),
        (lambda: fl.phantoms.house_scene(None), "sun"),
    ],
)
def test_the_faulty_argument_is_named(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()


def test_rippled_dice_keep_their_pips():
    explorer = lesson09.patterns()
    explorer.controls["bend"].value = 8
    for throw in range(1, 31):
        explorer.controls["throw"].value = throw
        assert explorer.picture.numbers["read from the tree"] == explorer.picture.numbers["thrown"]
