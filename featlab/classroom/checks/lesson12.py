"""Checks for the exercises of lesson 12, rules, grammars and models."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

import featlab as fl
from featlab.classify import CHEST_RULES, Analysis, Feature, Grammar, Predicate, Rule, align
from featlab.classroom import Choice, Function, Judged, Mistake, Value
from featlab.validation import Array

by_hand = Value(
    ("D", 120, -760),
    [
        Mistake(("D", 120, -770), "Weight each mean by its region's size."),
        Mistake(("d", 120, -760), "Write the letter as a capital."),
        Mistake(("A", 60, -2390 / 3), "A has the longest border with X, but is it large?"),
        Mistake(("B", 940, -800), "B is large and alike, but what share of X's border is it?"),
    ],
    "Try all three conditions on each neighbour. Give the letter as a capital, in quotes.",
    tolerance=0.5,
    parts=("partner", "size", "mean"),
)

_SR2 = CHEST_RULES[1]
_SR2_PRINTED = [_SR2.when[0], "all of the spinal cord area is not analysed"]


def _strip_run(rules: list[Rule]) -> Analysis:
    """Six unlike regions in a row, two to each area."""
    labels = np.arange(6)[None]
    names = ("spinal cord", "left lung", "right lung")
    areas = {name: labels // 2 == place for place, name in enumerate(names)}
    return fl.classify.analyse_regions(labels, 500 * labels, rules, areas=areas)


def _sr2_objection(rule: Any) -> str | None:
    if not isinstance(rule, Rule) or rule.kind != "strategy":
        return 'Give a Rule whose kind is "strategy".'
    run = _strip_run([rule if old is _SR2 else old for old in CHEST_RULES])
    fired = [step.state for step in run.steps if step.firing.rule is rule]
    if not fired:
        return "Your rule never fires. Can all of its conditions hold at once?"
    if any(state.n_analysed >= 2 for state in fired):
        return "Your rule fires even when the whole spinal cord area is analysed."
    if _strip_run([rule]).steps:
        return "Your rule fires before any work is done. Starting is SR1's job."
    if run.ending != "SR5 said stop":
        return f"The run ends early: {run.ending}. Send the focus back to the spinal cord area."
    return None


mend_sr2 = Judged(
    _sr2_objection,
    replace(_SR2),
    [
        Mistake(replace(_SR2, when=_SR2_PRINTED), "never fires"),
        Mistake(replace(_SR2, when=_SR2.when[:1]), "even when the whole"),
        Mistake(replace(_SR2, when=_SR2.when[1:]), "before any work"),
        Mistake(replace(_SR2, then=["stop"]), "ends early"),
    ],
)


def _vessel_objection(rule: Any) -> str | None:
    if not isinstance(rule, Rule) or rule.kind != "knowledge":
        return 'Give a Rule whose kind is "knowledge".'
    # Muscle, then a lung that holds a vessel and a pocket of air, and a rib between the two.
    labels = np.zeros((20, 40), int)
    labels[2:18, 2:30], labels[5, 5:7], labels[12, 12:14], labels[9:11, 29:31] = 1, 2, 3, 4
    image = np.array([50, -800, 300, -1000, 600])[labels]
    areas = {"spinal cord": labels < 0, "left lung": labels > 0, "right lung": labels < 0}
    after = fl.classify.analyse_regions(labels, image, [*CHEST_RULES, rule], areas=areas).labels
    muscle, lung, vessel, air, rib = (after[labels == region][0] for region in range(5))
    if lung == muscle or rib in (lung, muscle):
        return "Your rule also merges regions that merely touch. Ask whether ?x is surrounded."
    if air == lung:
        return "Your rule also merges a pocket of air, which is darker than the lung."
    if vessel != lung:
        return "The vessel is still a region of its own. Check which of ?x and ?y is the vessel."
    return None


def _vessel_rule(*conditions: str) -> Rule:
    when = ["?x is active", "?x touches ?y", *conditions]
    return Rule("KR4", "knowledge", when, ["merge ?x into ?y"])


vessel_rule = Judged(
    _vessel_objection,
    _vessel_rule("?x is surrounded by ?y", "?x is brighter than ?y"),
    [
        Mistake(_vessel_rule("?x is brighter than ?y"), "merely touch"),
        Mistake(_vessel_rule("?x is surrounded by ?y"), "pocket of air"),
        Mistake(
            _vessel_rule("?y is surrounded by ?x", "?x is brighter than ?y", "?x is small"),
            "still a region",
        ),
    ],
)

_PARTS = ("square", "disc", "rectangle", "ellipse", "star", "cross")


@cache
def _parts() -> dict[str, Array]:
    poses = [
        (name, angle, scale) for name in _PARTS for angle, scale in ((0, 0.6), (25, 1.2), (50, 0.9))
    ]
    shapes = [
        fl.shape.features(fl.phantoms.silhouette(n, 128, angle=a, scale=s)) for n, a, s in poses
    ]
    columns = dict(zip(shapes[0]._fields, np.transpose(shapes), strict=True))
    return columns | {"_name": np.array([name for name, _, _ in poses])}


def _square_objection(predicate: Any) -> str | None:
    if not isinstance(predicate, Predicate):
        return "Give a predicate, such as Feature('area') > 100."
    table = dict(_parts())
    names = table.pop("_name")
    chosen = predicate(table)
    if not chosen[names == "square"].all():
        return "It is false of some squares. Leave room: they come in several sizes and angles."
    if others := sorted(set(names[chosen].tolist()) - {"square"}):
        return f"It is also true of: {', '.join(others)}."
    return None


_FAIRLY_ROUND = (Feature("circularity") > 0.65) & (Feature("circularity") < 0.9)
squares = Judged(
    _square_objection,
    _FAIRLY_ROUND & (Feature("elongation") < 1.3),
    [
        Mistake(_FAIRLY_ROUND, "also true of: ellipse, rectangle"),
        Mistake(Feature("elongation") < 1.3, "also true of: cross, disc, star"),
        Mistake(Feature("area") < 2000, "false of some squares"),
    ],
)


def _trapezium_objection(text: Any) -> str | None:
    grammar = text if isinstance(text, Grammar) else Grammar(text)
    for base, slope, top in ((3, 1, 1), (6, 2, 2), (13, 5, 3), (31, 11, 9)):
        if not (parse := grammar.parse("0" * base + "3" * slope + "4" * top + "5" * slope)):
            return f"It should accept {parse.code}. {parse}"
    for reason, codes in {
        "its slopes differ in length": ("00000334555", "00000033345", "0" * 9 + "3" * 7 + "45555"),
        "a side is missing": ("00003355", "33455", "0044"),
        "its sides are out of order": ("0005433", "0034545", "030455", "00345345"),
    }.items():
        for code in codes:
            if grammar.parse(code):
                return f"It accepts {code}, but {reason}."
    return None


_RUNS = "\nBase -> Base 0 | 0\nTop -> Top 4 | 4"
trapezium = Judged(
    _trapezium_objection,
    "Shape -> Base Sides\nSides -> 3 Sides 5 | 3 Top 5" + _RUNS,
    [
        Mistake(
            "Shape -> Base Up Top Down\nUp -> Up 3 | 3\nDown -> Down 5 | 5" + _RUNS, "slopes differ"
        ),
        Mistake("Shape -> Base Sides\nSides -> 3 Sides 5 | Top" + _RUNS, "a side is missing"),
        Mistake("Shape -> Base 3 Top 5" + _RUNS, "should accept"),
    ],
)


def _outline_pairs() -> Iterator[tuple[Array, Array]]:
    yield np.array([1, 1j, -1, -1j]), np.array([2j, -2, -2j, 2])
    rng = np.random.default_rng(12)
    for count in (3, 8, 40):
        model, noise = rng.normal(size=(2, count, 2)) @ [1, 1j]
        yield model + 3, (1 + 2j) * model + 0.3 * noise + 5j


def _factor(model: Array, shape: Array) -> complex:
    m = model - model.mean()
    return complex(np.vdot(m, shape) / np.vdot(m, m))


best_factor = Function(
    _factor,
    _outline_pairs,
    [
        Mistake(lambda m, z: np.vdot(m, z) / np.vdot(m, m), "Subtract each outline's mean first."),
        Mistake(
            lambda m, z: _factor(m, z).conjugate(),
            "You turn the wrong way: it is the model that is conjugated.",
        ),
        Mistake(
            lambda m, z: np.sum((m - m.mean()) * z) / np.sum(abs(m - m.mean()) ** 2),
            "The model needs its complex conjugate: np.conj(m).",
        ),
    ],
    forbid=[align],
)

mirror = Choice(
    "c",
    {
        "a": "A half turn puts the F upside down, with its arms still on the same hand.",
        "b": "The scale is |a|, which is never negative. And a = -1 is just a half turn.",
        "c": "Multiplying by a complex number turns and scales, but never mirrors.",
        "d": "The method always finds a best fit. It is the misfit that warns you.",
    },
)
