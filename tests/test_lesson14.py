"""Lesson 14's explorers give the file's own numbers, and its hints lead to a right answer."""

import numpy as np
import pytest

import featlab as fl
from featlab.classroom.checks import lesson14 as exercise
from featlab.classroom.explorers import lesson14 as explore
from featlab.classroom.explorers.thresholding import View


def numbers(explorer, **changes):
    explorer.change(changes)
    assert explorer.problem is None
    return explorer.picture.written_numbers()


def within_by_slices(p, t):
    classes = np.arange(t + 1), np.arange(t + 1, len(p))
    return sum(p[i] @ (i - p[i] @ i / p[i].sum()) ** 2 for i in classes)


@pytest.mark.parametrize("area", [0, 1])
def test_dragging_sets_the_threshold_in_the_images_units(area):
    explorer = explore.threshold()
    explorer.screen.point(area, [(107.5 / 256, 0.5)])
    assert numbers(explorer)["t"] == "107"
    explorer.controls["image"].menu.value = "ct_head"
    explorer.screen.point(area, [(0, 0.5)])
    assert explorer.controls["t"].value == fl.sample("ct_head").min()
    explorer.controls["image"].menu.value = "coins"
    assert numbers(explorer, t=999)["t"] == "255"


@pytest.mark.parametrize(
    "convert",
    [lambda v: v.astype(np.uint16), lambda v: v.astype(np.int16) - 2500, lambda v: v / 4096],
)
def test_numbers_are_those_of_all_the_pixels(convert):
    rng = np.random.default_rng(0)
    levels = rng.normal(1700, 40, (900, 1500)).round()
    levels[:, :400] += 300
    image = convert(levels)
    t = fl.threshold.otsu(image).value
    shown = numbers(explore.threshold(image), t=t)
    dark, bright = image[image <= t], image[image > t]
    within = (dark.size * dark.var() + bright.size * bright.var()) / image.size
    assert float(shown["t"]) == float(shown["Otsu's t"]) == pytest.approx(t, rel=1e-3)
    assert float(shown["within-class variance"]) == pytest.approx(within, rel=1e-3)
    error = numbers(explore.two_tones(image), t=t)["mean squared error"]
    assert float(error) == pytest.approx(within, rel=1e-3)


def test_a_hot_pixel_does_not_stretch_the_slider():
    image = fl.sample("coins").astype(np.uint16) * 10
    image[5, 5] = 65535
    assert explore.threshold(image).controls["t"].max == 2520


def test_a_reduced_mask_keeps_thin_lines():
    image = np.full((1500, 2800), 200, np.uint8)
    image[:, 1::4] = 20
    assert View(image).mask(100).mean() / 255 == pytest.approx(0.75, abs=0.01)


def test_the_answers_quote_what_the_explorers_show():
    assert numbers(explore.two_tones(), t=107)["variance explained"] == "75.6%"
    explorer = explore.hard_cases()
    assert numbers(explorer, percent=1)["Otsu's t"] == "91"
    shaded, flat, small = (
        float(numbers(explorer, **changes)["wrong pixels"][:-1])
        for changes in ({"percent": 30, "shade": 70}, {"flat": True}, {"percent": 1, "shade": 0})
    )
    assert flat < shaded / 3 and small > 40


@pytest.mark.parametrize("name", ["coins", "ct_head"])
def test_the_students_curve_is_compared_with_the_librarys(name):
    def error(yours):
        return float(numbers(explore.threshold(fl.sample(name), yours))["your largest error"])

    assert error(within_by_slices) == 0
    assert error(lambda p, t: within_by_slices(p, t) / 2) > 100


@pytest.mark.parametrize("minlength", [0, 256])
def test_the_search_by_its_hints(minlength):
    def search(within, listed):
        def my_otsu(image):
            p = np.bincount(image.ravel(), minlength=minlength) / image.size
            return min(listed(np.unique(image))[:-1], key=lambda t: within(p, t))

        return exercise.search.verdict(my_otsu)

    def within_by_hint(p, t):
        i = np.arange(len(p))
        return sum(p[c] @ (c - p[c] @ c / p[c].sum()) ** 2 for c in (i[i <= t], i[i > t]))

    assert search(within_by_hint, list).status == "correct"
    assert search(within_by_slices, np.ndarray.tolist).status == "correct"
    assert search(within_by_slices, list).message.startswith("Your thresholds have the image's")


def test_flatten_answers_the_shaded_page_as_ones_and_zeros():
    def find_ink(page):
        flat = fl.threshold.flatten(page)
        return (flat <= fl.threshold.otsu(flat).value).astype(int)

    assert exercise.shaded_page.verdict(find_ink).status == "correct"
