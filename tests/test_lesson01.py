"""What lesson 01's explorers show."""

import numpy as np
import pytest
from scipy import stats

import featlab as fl
from featlab.classroom.checks import lesson01 as exercise
from featlab.classroom.explorers import lesson01 as explore
from tests.test_lesson07 import numbers


@pytest.fixture(scope="module")
def scan():
    """16 bits, too large to be shown whole, and with a hot pixel."""
    pixels = np.random.default_rng(1).gamma(9, 200, (1000, 1500)).astype(np.uint16)
    pixels[3, 4] = 65535
    return pixels


def assert_describes(shown, pixels):
    values = pixels.ravel().astype(float)
    assert float(shown["mean"]) == pytest.approx(values.mean(), abs=0.051)
    assert float(shown["variance"]) == pytest.approx(values.var(), abs=0.051)
    assert float(shown["kurtosis"]) == pytest.approx(stats.kurtosis(values), abs=0.0051)
    entropy = stats.entropy(np.unique_counts(values).counts, base=2)
    assert float(shown["entropy, bits"]) == pytest.approx(entropy, abs=0.0051)


def test_the_square_is_centred_where_the_reader_drags():
    explorer = explore.region()
    explorer.screen.point(0, [((108 + 40) / 512, (324 + 40) / 512)])
    assert_describes(explorer.picture.numbers, fl.sample("camera")[324:404, 108:188])


def test_a_region_of_an_upload_has_the_files_own_numbers(scan):
    explorer = explore.region(scan)
    assert_describes(numbers(explorer, down=0, across=0), scan[:240, :240])
    assert_describes(numbers(explorer, across=100), scan[:240, -240:])


def test_lighting_has_the_files_own_numbers(scan):
    explorer = explore.lighting(scan)
    assert_describes(numbers(explorer), scan)
    assert_describes(numbers(explorer, gain=2), np.minimum(2 * scan.astype(int), 65535))


def test_the_entropy_of_floats_is_not_that_of_the_area():
    shown = numbers(explore.region(np.random.default_rng(0).random((200, 200))))
    assert float(shown["entropy, 256 bins"]) == pytest.approx(8, abs=0.05)


def test_the_students_contrast_is_compared_with_the_librarys():
    assert numbers(explore.contrast(yours=exercise.contrast.solution))["largest difference"] == "0"
    wrong = explore.contrast(yours=exercise.contrast.mistakes[0].answer)
    assert float(numbers(wrong)["largest difference"]) > 0


def test_the_answers_are_what_the_explorers_show():
    explorer = explore.region()
    for across, mean, kurtosis in (0, "210.3", "-1.27"), (18, "201.7", "17.31"):
        shown = numbers(explorer, across=across)
        assert (shown["mean"], shown["kurtosis"]) == (mean, kurtosis)
    assert numbers(explorer, across=30)["kurtosis"] == "-1.70"
    explorer = explore.lighting()
    for gain, offset in (1, 0), (1, 40), (0.5, 0):
        shown = numbers(explorer, gain=gain, offset=offset)
        assert (shown["skewness"], shown["kurtosis"]) == ("1.69", "1.61")
    explorer = explore.contrast()
    for light, haze, mean in (100, 0, "0.072"), (30, 0, "0.072"), (30, 100, "0.023"):
        assert numbers(explorer, light=light, haze=haze)["mean contrast"] == mean
    explorer = explore.edges()
    assert [numbers(explorer, "brick", noise=n)["edge density"] for n in (0, 30)] == [
        "0.188",
        "0.592",
    ]
