"""Checks for the exercises of lesson 12, rules, grammars and models."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

import numpy as np

import featlab as fl
from featlab.classify import CHEST_RULES, Analysis, Feature, Grammar, Rule, ShapeModels, align
from featlab.classroom import (
    Choice,
    Dice,
    Function,
    Judged,
    Mistake,
    Paper,
    Value,
    as_mask,
    compare,
    require,
)
from featlab.validation import Array

# A size, a mean, and the sides shared with X. X itself has the sum of those as its border.
type _Neighbour = tuple[int, int, int]


def _merging(size: int, mean: int, neighbours: list[_Neighbour]) -> tuple[str, Value]:
    border = sum(sides for _, _, sides in neighbours)
    rows, passing, mistakes = [], [], []
    for letter, (its_size, its_mean, sides) in zip("ABCD", neighbours, strict=True):
        rows.append(f"| {letter} | {its_size} | {its_mean} | {sides} |".replace("-", "−"))
        merged = letter, size + its_size, (size * mean + its_size * its_mean) / (size + its_size)
        conditions = {
            f"Is {letter} large?": its_size >= 30,
            f"What fraction of X's border lies along {letter}?": sides >= 0.15 * border,
            f"How far is {letter}'s mean from X's?": abs(its_mean - mean) <= 100,
        }
        failed = [question for question, holds in conditions.items() if not holds]
        require(len(failed) <= 1)
        if failed:
            mistakes.append(Mistake(merged, failed[0]))
        else:
            passing.append(merged)
            unweighted = (*merged[:2], (mean + its_mean) / 2)
            mistakes.append(Mistake(unweighted, "Weight each mean by its region's size."))
    require(len(passing) == 1 and passing[0][2].is_integer())
    question = (
        f"The active region X has {size} pixels, mean −{-mean}, and a border of {border} sides. "
        "Small means at most 50 pixels, large at least 30, high adjacency at least 15%, and a low "
        "difference at most 100.\n\n"
        "| Neighbour | Size | Mean | Sides shared with X |\n|---|---|---|---|\n" + "\n".join(rows)
    )
    advice = "Test each neighbour's size, adjacency and difference. Then merge the one that passes."
    return question, Value(passing[0], mistakes, advice, 0.5, ("partner", "size", "mean"))


def _draw_neighbours(dice: Dice) -> tuple[int, int, list[_Neighbour]]:
    def tens(low: int, high: int) -> int:
        return 10 * dice.integer(low, high)

    size, mean = tens(2, 4), -tens(65, 85)
    neighbours = [
        (dice.integer(10, 25), mean + tens(-3, 3), dice.integer(9, 12)),
        (tens(20, 90), mean + tens(-3, 3), dice.integer(2, 4)),
        (tens(20, 90), mean + tens(15, 40), dice.integer(6, 9)),
        (tens(5, 18), mean + tens(-9, 9), dice.integer(6, 9)),
    ]
    require(sum(sides for _, _, sides in neighbours) % 2 == 0)  # A border's length is even.
    return size, mean, dice.sample(neighbours, 4)


by_hand = Paper(
    "lesson12.by_hand",
    _merging,
    numbers=(40, -800, [(20, -790, 14), (900, -800, 3), (500, -500, 7), (80, -740, 6)]),
    draw=_draw_neighbours,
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
    if _strip_run([rule]).steps:
        return "Your rule fires before any work is done. It should wait until the area is begun."
    run = _strip_run([rule if old is _SR2 else old for old in CHEST_RULES])
    fired = [step.state for step in run.steps if step.firing.rule is rule]
    if not fired:
        return "Your rule never fires. Are all its conditions true when half the area is analysed?"
    if any(state.n_analysed >= 2 for state in fired):
        return "Your rule fires even when the whole spinal cord area is analysed."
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
    compare(after, np.where(labels == 2, 1, labels), "labels", over=image)
    if lung == muscle or rib in (lung, muscle):
        return "Your rule also merges regions that only touch. Ask whether one surrounds the other."
    if air == lung:
        return "Your rule also merges a pocket of air, which is darker than the lung."
    if vessel != lung:
        return "The vessel is still a region of its own. Is each condition true of it and the lung?"
    if lung != 1:
        return "Your rule merges the lung into the vessel. Merge the vessel into the lung."
    return None


def _vessel_rule(*conditions: str) -> Rule:
    when = ["?x is active", "?x touches ?y", *conditions]
    return Rule("KR4", "knowledge", when, ["merge ?x into ?y"])


vessel_rule = Judged(
    _vessel_objection,
    _vessel_rule("?x is surrounded by ?y", "?x is brighter than ?y"),
    [
        Mistake(_vessel_rule("?x is brighter than ?y"), "only touch"),
        Mistake(_vessel_rule("?x is surrounded by ?y"), "pocket of air"),
        Mistake(
            _vessel_rule("?y is surrounded by ?x", "?x is brighter than ?y", "?x is small"),
            "still a region",
        ),
        Mistake(
            replace(
                _vessel_rule("?x is surrounded by ?y", "?x is brighter than ?y"),
                then=["merge ?y into ?x"],
            ),
            "the lung into the vessel",
        ),
    ],
)

_PARTS = ("square", "disc", "rectangle", "ellipse", "star", "cross")
_TRAY = [(name, *pose) for name in _PARTS for pose in ((0, 0.6), (25, 1.2), (50, 0.9))]


@cache
def _tray_features() -> dict[str, Array]:
    shapes = [
        fl.shape.features(fl.phantoms.silhouette(n, 128, angle=a, scale=s)) for n, a, s in _TRAY
    ]
    return dict(zip(shapes[0]._fields, np.transpose(shapes), strict=True))


def _square_objection(predicate: Any) -> str | None:
    if not callable(predicate):
        return "Give a predicate, such as Feature('area') > 100."
    table = {name: column.copy() for name, column in _tray_features().items()}
    chosen, others = as_mask(predicate(table), (len(_TRAY),)), set()
    for (name, angle, scale), is_chosen in zip(_TRAY, chosen, strict=True):
        if name == "square" and not is_chosen:
            return (
                "It is false of some squares. Print the features of this one: "
                f'fl.phantoms.silhouette("square", 128, angle={angle}, scale={scale}).'
            )
        if name != "square" and is_chosen:
            others.add(name)
    return f"It is also true of: {', '.join(sorted(others))}." if others else None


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


def _trapezium_fault(code: str) -> str | None:
    if not (sides := re.fullmatch("(0*)(3*)(4*)(5*)", code)):
        return "its digits are not 0s, 3s, 4s and 5s, in that order"
    if not all(sides.groups()):
        return "a side is missing"
    return "its sloping sides differ in length" if len(sides[2]) != len(sides[4]) else None


def _trial_codes() -> Iterator[str]:
    """Trapeziums, and codes that are nearly one."""
    lengths = [(3, 1, 1, 1), (6, 2, 2, 2), *product(range(4), repeat=4), (13, 5, 3, 5)]
    for base, up, top, down in [*lengths, (9, 7, 1, 4), (31, 11, 9, 11)]:
        if code := "0" * base + "3" * up + "4" * top + "5" * down:
            yield code
    yield from (
        "0005433",
        "0034545",
        "00345345",
        "03450345",
        "0343455",
        "0334545",
        "03045",
        "03545",
    )
    for place, digit in product(range(9), "01234567"):
        yield "00334455"[:place] + digit + "00334455"[place:]


def _trapezium_objection(text: Any) -> str | None:
    grammar = text if isinstance(text, Grammar) else Grammar(text)
    for code in _trial_codes():
        parse, fault = grammar.parse(code), _trapezium_fault(code)
        if parse and fault:
            return f"It accepts {code}, but {fault}."
        if not (parse or fault):
            return f"It should accept {code}. {parse}"
    return None


_RUNS = "\nBase -> Base 0 | 0\nTop -> Top 4 | 4"
trapezium = Judged(
    _trapezium_objection,
    "Shape -> Base Sides\nSides -> 3 Sides 5 | 3 Top 5" + _RUNS,
    [
        Mistake(
            "Shape -> Base Up Top Down\nUp -> Up 3 | 3\nDown -> Down 5 | 5" + _RUNS, "sides differ"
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
            "The rotation has the wrong sign. Conjugate the model, not the shape.",
        ),
        Mistake(
            lambda m, z: np.sum((m - m.mean()) * z) / np.sum(abs(m - m.mean()) ** 2),
            "The model needs its complex conjugate: np.conj(m).",
        ),
        Mistake(
            lambda m, z: _factor(z, m),
            "That lays the shape over the model. Exchange the two.",
        ),
        Mistake(
            lambda m, z: np.vdot(m - m.mean(), z),
            "Divide by the sum of |m|² over the centred model.",
        ),
    ],
    forbid=[align, ShapeModels],
)

mirror = Choice(
    "c",
    {
        "a": "A rotation by 180° puts the F upside down, but does not mirror it.",
        "b": "The scale is |a|, which is never negative. And a = -1 is a rotation by 180°.",
        "c": "Multiplying by a complex number rotates and scales, but never mirrors.",
        "d": "The method always finds a best fit. It is the misfit that warns you.",
    },
)
