"""Predicates, grammars and shape models, against pandas, regular expressions and scikit-image."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from skimage.transform import SimilarityTransform

import featlab as fl
from featlab.classify import Feature, Grammar, ShapeModels, align, classify_by

A, B = Feature("a"), Feature("b")
TABLE = pd.DataFrame(product(range(4), repeat=2), columns=["a", "b"])
NAMES = ("fish", "key", "leaf", "heart", "letter F")
MODELS = ShapeModels({name: fl.phantoms.silhouette(name) for name in fl.phantoms.SILHOUETTES})


@pytest.mark.parametrize(
    ("predicate", "query"),
    [
        ((A > 1) & (B <= 2), "a > 1 and b <= 2"),
        (~((A >= 2) | (B < 1)), "not (a >= 2 or b < 1)"),
        ((A == 1) | (B != 3) & (A > 2), "a == 1 or b != 3 and a > 2"),
    ],
)
def test_predicates_agree_with_pandas(predicate, query):
    assert predicate(TABLE).tolist() == TABLE.eval(query).tolist()


def test_the_first_true_class_wins_and_an_empty_table_has_no_rows():
    classes = {"low": A < 1, "middle": A < 3}
    assert classify_by(TABLE[::4], classes).tolist() == ["low", "middle", "middle", "unknown"]
    assert classify_by(TABLE[:0], classes).size == 0


def test_grammar_accepts_exactly_its_language():
    grammar = Grammar("S -> R W\nW -> 2 W 6 | 2 6\nR -> 0 R | 0")
    for code in ("".join(digits) for n in range(7) for digits in product("026", repeat=n)):
        expected = re.fullmatch("0+2+6+", code) and code.count("2") == code.count("6")
        assert bool(grammar.parse(code)) == bool(expected), code


def test_ambiguous_and_circular_grammars_parse():
    grammar = Grammar("S -> S S | T\nT -> S | 0")
    assert [s.start for s in grammar.parse("000").spans if s.symbol == "T"] == [0, 1, 2]


def test_a_traced_outline_parses_from_any_start_however_long():
    code = fl.shape.chain_code(fl.shape.trace_boundary(np.ones((1200, 1500))))
    parse = Grammar().parse(np.roll(code, 77), any_start=True)
    sides = {span.symbol: span.stop - span.start for span in parse.spans[2:]}
    assert parse.spans[1].symbol == "Rectangle"
    assert sides == {"Right": 1499, "Up": 1199, "Left": 1499, "Down": 1199}


def test_a_large_dented_outline_fails_without_exhausting_the_parser():
    mask = np.ones((600, 900))
    mask[0, 300] = 0
    assert not Grammar().parse(fl.shape.chain_code(fl.shape.trace_boundary(mask)), any_start=True)


def test_a_failed_parse_says_where_and_what_was_expected():
    parse = Grammar().parse("0021")
    assert (bool(parse), parse.read, parse.expected) == (False, 3, ("2", "3", "4"))
    assert not Grammar().parse("", any_start=True)


def test_endless_parsing_is_refused(monkeypatch):
    monkeypatch.setattr("featlab.classify.grammars.MAX_WORK", 1000)
    with pytest.raises(ValueError, match="Shorten the code"):
        Grammar("S -> S S | 0").parse("0" * 100)


def test_alignment_is_scikit_images_similarity_transform():
    rng = np.random.default_rng(0)
    model = rng.normal(size=(30, 2))
    shape = model @ [[1, 2], [-2, 1]] + 7 + rng.normal(0, 0.2, (30, 2))
    a, placed = align(model @ [1, 1j], np.roll(shape @ [1, 1j], 11))
    expected = SimilarityTransform.from_estimate(model, shape)
    assert (abs(a), np.angle(a)) == pytest.approx((expected.scale, expected.rotation))
    assert np.roll(placed, -11) == pytest.approx(expected(model) @ [1, 1j])


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("angle", "scale"), [(25, 0.5), (-130, 1.2)])
def test_model_and_pose_are_recovered(name, angle, scale):
    best = MODELS.match(fl.phantoms.silhouette(name, angle=angle, scale=scale, shift=(5, -9)))[0]
    assert best.name == name
    assert best.angle == pytest.approx(angle, abs=2)
    assert best.scale == pytest.approx(scale, abs=0.03)
    assert best.misfit < 0.06


def test_a_mirror_image_does_not_fit():
    fits = MODELS.match(fl.phantoms.silhouette("letter F", mirror=True))
    assert fits[0].misfit > 0.15


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: (A > 1) and (B > 1), "Combine predicates with &"),
        (lambda: 1 < A < 3, "Combine predicates with &"),
        (lambda: A > 1 & B > 1, "bracket each comparison"),
        (lambda: (Feature("c") > 1)(TABLE), "Choose from a, b"),
        (lambda: (A > 1)({"a": [np.nan]}), "NaN"),
        (lambda: A > "1", "one real number"),
        (lambda: classify_by(TABLE, {}), "Give classes"),
        (lambda: Grammar(""), "empty"),
        (lambda: Grammar("S -> 0 |"), "not empty"),
        (lambda: Grammar("S -> 00 T"), "neither a digit nor a name"),
        (lambda: ShapeModels({}), "nothing to match"),
        (lambda: MODELS.match([[1]]), "single pixel"),
    ],
)
def test_bad_input_is_explained(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call()
