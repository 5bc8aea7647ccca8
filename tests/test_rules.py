"""The rule engine: the slides' rules, our additions, and stopping whatever it is given."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from scipy import ndimage

import featlab as fl
from featlab.classify import (
    CHEST_RULES,
    GROW_RULE,
    LUNG_RULE,
    Rule,
    Terms,
    analyse_regions,
    chest_areas,
)
from featlab.classify.rules.engine import forward_chain
from featlab.classify.rules.regions import RegionDatabase

CT = Path(__file__).parents[2] / "shared/data/scans/chest_ct_hu_plus_2048.png"
NAMES = ("spinal cord", "left lung", "right lung")
IMAGE, TRUTH = fl.phantoms.chest()
PIECES = fl.relational.oversegment(IMAGE)
GROWING = (GROW_RULE, *CHEST_RULES)


def fired(run):
    return [step.firing.rule.name for step in run.steps]


def best_overlap(labels, mask):
    return fl.threshold.f1(labels == np.bincount(labels[mask]).argmax(), mask)


@st.composite
def scenes(draw):
    shape = draw(hnp.array_shapes(min_dims=2, max_dims=2, max_side=9))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    labels = rng.integers(0, draw(st.integers(1, 30)), shape) * 1000
    areas = {name: rng.random(shape) < draw(st.sampled_from([0, 0.5, 1])) for name in NAMES}
    terms = Terms(*(draw(st.floats(0, 1)) for _ in range(3)), draw(st.floats(0, 3)))
    return labels, rng.normal(size=shape), areas, terms


def test_every_rule_fires_and_the_areas_come_in_order():
    run = analyse_regions(PIECES, IMAGE)
    assert set(fired(run)) == {rule.name for rule in CHEST_RULES}
    assert tuple(dict.fromkeys(s.state.focus for s in run.steps if s.state.focus)) == NAMES
    assert len(np.unique(run.labels)) == run.n_start - fired(run).count("KR1")
    assert np.array_equal(run.labels_after(0), PIECES)


def test_merging_keeps_the_phantoms_tissues_apart():
    def purity(labels):
        return sum(np.bincount(TRUTH[labels == r]).max() for r in np.unique(labels)) / TRUTH.size

    assert purity(analyse_regions(PIECES, IMAGE).labels) > purity(PIECES) - 0.002
    labels = analyse_regions(PIECES, IMAGE, GROWING).labels
    for tissue in ("left lung", "right lung", "heart", "spinal cord"):
        assert best_overlap(labels, fl.phantoms.CHEST_TISSUES.index(tissue) == TRUTH) > 0.9


def test_sr2_as_printed_never_fires():
    sr2 = CHEST_RULES[1]
    printed = replace(sr2, when=[sr2.when[0], "all of the spinal cord area is not analysed"])
    run = analyse_regions(PIECES, IMAGE, [printed if r is sr2 else r for r in CHEST_RULES])
    assert "SR2" not in fired(run)
    assert run.ending == "no rule applies"


@pytest.mark.parametrize(
    ("sentence", "truths"),
    [
        ("not all of the strip area is analysed", [True, True, False]),
        ("some of the strip area is not analysed", [True, True, False]),
        ("all of the strip area is not analysed", [True, False, False]),
        ("not some of the strip area is analysed", [True, False, False]),
        ("not all of the strip area is not analysed", [False, True, True]),
    ],
)
def test_not_means_what_it_does_in_english(sentence, truths):
    for n_analysed, truth in enumerate(truths):
        database = RegionDatabase([[0, 1]], [[0, 0]], {"strip": [[1, 1]]}, Terms())
        for region in range(n_analysed):
            database.mark(region)
        assert any(forward_chain([Rule("R", "strategy", [sentence], ["stop"])], database)) == truth


def test_a_growing_region_does_not_retry_its_unlike_neighbours_at_every_merge(monkeypatch):
    difference, tried = RegionDatabase.difference, []
    monkeypatch.setattr(RegionDatabase, "difference", lambda *a: tried.append(1) or difference(*a))
    # Bright islands in flat ground. Once surrounded, they have the longest borders with it.
    labels, image = np.arange(60 * 60).reshape(60, 60), np.zeros((60, 60))
    image[1::3, 1::3] = 1000
    run = analyse_regions(labels, image, GROWING, areas=dict.fromkeys(NAMES, image == 0))
    assert len(np.unique(run.labels[image == 0])) == 1
    assert len(tried) < 10 * labels.size


def test_the_slides_rules_alone_stall():
    run = analyse_regions(PIECES, IMAGE, [rule for rule in CHEST_RULES if not rule.ours])
    assert (fired(run), run.ending) == (["SR1", "FR1", "FR2"], "no rule applies")


@pytest.mark.parametrize(
    ("change", "merged"),
    [
        ({}, True),
        ({"small": 0.06}, False),
        ({"large": 0.54}, False),
        ({"high_adjacency": 0.76}, False),
        ({"low_difference": 39}, False),
    ],
)
def test_kr1_needs_each_of_its_conditions(change, merged):
    labels = np.array([[1, 1, 1, 2, 2], [1, 1, 3, 2, 2], [1, 1, 1, 2, 2]])
    image, areas = np.array([0, -800, 50, -760])[labels], dict.fromkeys(NAMES, labels)
    terms = replace(Terms(1 / 15, 8 / 15, 0.75, 40), **change)
    assert analyse_regions(labels, image, areas=areas, terms=terms).labels[1, 2] == 3 - 2 * merged


@given(scenes(), st.sampled_from([CHEST_RULES, (LUNG_RULE, *GROWING)]))
def test_the_engine_finishes_any_label_image(scene, rules):
    labels, image, areas, terms = scene
    run = analyse_regions(labels, image, rules, areas=areas, terms=terms)
    assert run.ending == "SR5 said stop"
    assert len(run.steps) <= 4 * run.n_start + 2


@given(scenes())
def test_the_database_after_merging_is_the_graph_of_the_merged_image(scene):
    labels, image, areas, terms = scene
    database = RegionDatabase(labels, image, areas, terms)
    list(forward_chain(GROWING, database))
    merged = analyse_regions(labels, image, GROWING, areas=areas, terms=terms).labels
    graph = fl.relational.region_graph(merged, image)
    assert database.shared == {x: {y: graph[x][y]["border"] for y in graph[x]} for x in graph}
    for x, node in graph.nodes(data=True):
        assert (database.size[x], database.border[x]) == (node["area"], node["border"])
        assert database.mean[x] == pytest.approx(node["mean"])
        assert sorted(database.neighbours(x)) == sorted(graph[x])


@st.composite
def random_rules(draw):
    finder = draw(st.sampled_from(["?x is active", "?x is the largest unanalysed region in focus"]))
    tests = ["?x is small", "?y is not analysed", "?y is brighter than ?x", "?y is not active"]
    control = [f"focus on the {name} area" for name in NAMES]
    control += ["release the region, model and focus", "activate the merge model"]
    acts = [
        "merge ?x into ?y",
        "merge ?y into ?x",
        "activate ?x",
        "activate ?y",
        "mark ?y analysed",
    ]
    kind = draw(st.sampled_from(["knowledge", "focus", "strategy"]))
    if draw(st.booleans()):
        return Rule("C", kind, ["no region is active"], [draw(st.sampled_from(control))])
    when = [finder, "?x touches ?y", *draw(st.lists(st.sampled_from(tests), max_size=2))]
    return Rule("R", kind, when, draw(st.lists(st.sampled_from(acts + control), min_size=1)))


@given(scenes(), st.lists(random_rules(), max_size=4))
def test_the_engine_stops_under_any_added_rules(scene, extra):
    labels, image, areas, terms = scene
    run = analyse_regions(labels, image, [*extra, *CHEST_RULES], areas=areas, terms=terms)
    states = [step.state for step in run.steps]
    assert len(set(states[:-1])) == len(states) - 1
    assert len(np.unique(run.labels)) == run.n_start - states[-1].n_merged


def test_rules_that_undo_each_other_are_named():
    rules = [Rule(n, "focus", ["no region is active"], [f"focus on the {n} area"]) for n in NAMES]
    assert analyse_regions(PIECES, IMAGE, rules).ending == (
        "left lung, spinal cord would repeat in a cycle"
    )


def test_areas_hold_their_organs_wherever_the_body_lies():
    margins = (70, 5), (0, 90)
    truth = np.pad(TRUTH, margins)
    for name, area in chest_areas(np.pad(IMAGE, margins, constant_values=-1000)).items():
        assert area[truth == fl.phantoms.CHEST_TISSUES.index(name)].mean() > 0.99


@pytest.mark.skipif(not CT.exists(), reason="the real chest slice is absent")
def test_a_real_chest_ct():
    scan = fl.read_image(CT).astype(int) - 2048
    pieces, areas = fl.relational.oversegment(scan), chest_areas(scan)
    pockets, _ = ndimage.label(scan < -400)
    # A point in each lung, and one in the spinal canal, read off the picture.
    points = {"left lung": (320, 420), "right lung": (240, 130), "spinal cord": (412, 266)}
    assert all(areas[name][point] for name, point in points.items())
    rule_sets = CHEST_RULES, GROWING, (GROW_RULE, LUNG_RULE, *CHEST_RULES)
    runs = [analyse_regions(pieces, scan, rules) for rules in rule_sets]
    assert {run.ending for run in runs} == {"SR5 said stop"}
    assert set(fired(runs[0])) == {rule.name for rule in CHEST_RULES}
    for name in NAMES[1:]:
        lung = ndimage.binary_fill_holes(pockets == pockets[points[name]])
        scores = [best_overlap(labels, lung) for labels in (pieces, *(r.labels for r in runs))]
        assert scores == sorted(scores)
        assert scores[-1] > 0.85


@pytest.mark.skipif(not CT.exists(), reason="the real chest slice is absent")
def test_kr3_without_kr2_joins_real_lungs_and_keeps_the_spinal_canal_apart():
    scan = fl.read_image(CT).astype(int) - 2048
    labels = analyse_regions(
        fl.relational.oversegment(scan), scan, [LUNG_RULE, *CHEST_RULES]
    ).labels
    pockets, _ = ndimage.label(scan < -400)
    for point in (320, 420), (240, 130):
        assert best_overlap(labels, ndimage.binary_fill_holes(pockets == pockets[point])) > 0.85
    canal = labels == labels[412, 266]
    # The box between the vertebra's body and its arch, read off the picture.
    assert canal[390:420, 242:290].sum() == canal.sum() > 500


@pytest.mark.parametrize(
    ("when", "then", "words"),
    [
        (["?x is active", "?x is smal"], ["stop"], r"nearest is '\? is small'"),
        (["?x is small"], ["stop"], r"before any condition has found \?x"),
        (["?x is not active"], ["stop"], r"before any condition has found \?x"),
        (["?x is active"], ["merge ?x into ?y"], r"has found \?y"),
        (["?x is active"], ["focus on the liver area"], "not in the vocabulary"),
        (["no region is not analysed"], ["stop"], "not in the vocabulary"),
        ("?x is active", ["stop"], "must be a list"),
    ],
)
def test_a_faulty_rule_is_explained_even_if_it_would_never_fire(when, then, words):
    with pytest.raises((ValueError, TypeError), match=words):
        analyse_regions(PIECES, IMAGE, [Rule("Mine", "knowledge", when, then)])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: chest_areas(IMAGE + 2048), "Hounsfield"),
        (lambda: Terms(small=50), "small must be at least 0 and at most 1"),
        (lambda: Rule("R", "control", ["a"], ["b"]), "kind must be one of"),
        (lambda: analyse_regions(PIECES, IMAGE, [CHEST_RULES, GROW_RULE]), "flat list"),
        (
            lambda: analyse_regions(np.arange(IMAGE.size).reshape(IMAGE.shape), IMAGE),
            "limit is 20,000",
        ),
    ],
)
def test_bad_input_is_explained(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call()


def test_analyzed_is_analysed():
    american, british = (
        Rule("FR9", "focus", [f"?x is the largest un{word} region in focus"], [f"mark ?x {word}"])
        for word in ("analyzed", "analysed")
    )
    assert american == british
