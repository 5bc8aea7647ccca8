"""What lesson 12's explorers show when pointed at, the figures in its answers, and its checks."""

import numpy as np
import pytest

import featlab as fl
from featlab.classify import Feature, Rule
from featlab.classroom.checks import lesson12 as exercise
from featlab.classroom.explorers import lesson12 as explore


def numbers(explorer, **changes):
    explorer.change(changes)
    assert explorer.problem is None
    return explorer.picture.numbers


def test_the_24th_object_is_the_cloth():
    explorer = explore.predicates()
    assert numbers(explorer, roundness=0.6)["true of"] == 111
    assert numbers(explorer, area=100, roundness=0.4)["true of"] == 23
    assert numbers(explorer, roundness=0.1)["true of"] == 24
    explorer.screen.point(0, [(0.1, 0.03)])
    assert numbers(explorer)["pointed at: area, circularity"] == "9,059 pixels, 0.13"


def test_dragging_sets_both_limits():
    explorer = explore.predicates()
    explorer.screen.point(1, [(3.2 / 4.4, 0.25 / 1.08)])
    assert (explorer.controls["area"].value, explorer.controls["roundness"].value) == (1000, 0.8)


def test_a_large_mask_is_measured_in_its_own_pixels():
    mask = np.zeros((1200, 1600), bool)
    mask[500:700, 600:1000] = mask[5, 5] = True
    explorer = explore.predicates(mask)
    explorer.screen.point(0, [(0.5, 0.5)])
    shown = numbers(explorer, area=50_000)
    assert (shown["objects"], shown["true of"]) == (2, 1)
    assert shown["pointed at: area, circularity"].startswith("80,000 pixels")


def test_pointing_at_a_region_of_the_real_slice_gives_its_size_and_mean():
    explorer, ct = explore.engine(), fl.sample("ct_spine")
    explorer.controls["image"].menu.value = "real CT of a spine"
    pieces = fl.relational.oversegment(ct)
    region = pieces == pieces[20, 110]
    explorer.screen.point(0, [(0.5, 0.5)])
    assert numbers(explorer)["pointed at: size, mean"].endswith("HU")
    assert numbers(explorer, step=0, place=(110, 20))["pointed at: size, mean"] == (
        f"#{pieces[20, 110]}: {region.mean():.2%}, {ct[region].mean():.0f} HU"
    )


def test_the_slides_rules_stop_with_every_region_left():
    explorer = explore.engine()
    assert explorer.controls["step"].slider.max + 1 == 289
    shown = numbers(explorer, rules="the slides' alone")
    assert (shown["regions"], shown["engine"]) == (400, "no rule applies")


def test_the_stronger_rule_depends_more_on_its_limit():
    explorer = explore.terms()
    settings = [{}, {"difference": 200}, {"grow": True}]
    misplaced = [numbers(explorer, **changes)["misplaced pixels"] for changes in settings]
    assert misplaced == ["1.3%", "2.3%", "16.6%"]


def test_some_model_is_always_the_best():
    explorer = explore.models()
    assert list(numbers(explorer, hidden=30).values())[:2] == ["fish", "0.10"]
    explorer.controls["mask"].menu.value = "real liver"
    assert list(numbers(explorer, hidden=0).values())[:2] == ["heart", "0.21"]


def test_the_students_factor_places_the_model():
    right = exercise.best_factor.solution
    yours, expected = numbers(explore.models(yours=right)).values()
    assert yours == expected
    yours, expected = numbers(explore.models(yours=lambda m, z: np.conj(right(m, z)))).values()
    assert "320°" in yours and "40°" in expected


def test_a_tie_goes_to_the_lowest_label():
    labels = np.array([[2, 2, 2, 0, 1, 1, 1]])
    areas = {"spinal cord": labels == 0, "left lung": labels < 0, "right lung": labels < 0}
    terms = fl.classify.Terms(small=0.2, large=0.3)
    for row in labels, labels[:, ::-1]:
        assert fl.classify.analyse_regions(row, 0 * row, areas=areas, terms=terms).labels[0, 3] == 1


@pytest.mark.parametrize(
    "name, answer",
    [
        ("by_hand", ("d", 120.0, "-760")),
        (
            "mend_sr2",
            Rule(
                "mine",
                "strategy",
                [
                    f"some of the spinal cord area is {word}"
                    for word in ("analyzed", "not analyzed")
                ],
                ["focus on the spinal cord area"],
            ),
        ),
        ("squares", (Feature("rectangularity") > 0.87) & (Feature("elongation") < 1.3)),
        ("trapezium", "S -> 0 S | 0 M\nM -> 3 M 5 | 3 T 5\nT -> 4 | 4 T"),
    ],
)
def test_other_right_answers_pass(name, answer):
    assert getattr(exercise, name).verdict(answer).status == "correct"


def test_a_grammar_with_a_stray_digit_fails():
    stray = exercise.trapezium.solution + " | Top 2"
    assert "It accepts 003342455" in exercise.trapezium.verdict(stray).message


@pytest.mark.parametrize("width", [1000, 870, 700])
@pytest.mark.parametrize("rules", explore._RULE_SETS)
def test_the_longest_firing_of_each_rule_is_written_whole(rules, width):
    explorer, image = explore.engine(), fl.phantoms.chest().image
    explorer.screen.width = width
    firings = [step.firing for step in explore._analysis(image, False, rules).steps]
    by_length = sorted(
        range(len(firings)), key=lambda i: max(map(len, str(firings[i]).split("\n")))
    )
    numbers(explorer, rules=rules)
    for step in {firings[i].rule.name: i for i in by_length}.values():
        numbers(explorer, step=step)
        assert not explorer.screen.cramped
