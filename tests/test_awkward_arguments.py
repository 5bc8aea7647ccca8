"""Wrong scalar arguments to the image, statistical and threshold functions name themselves."""

import numpy as np
import pytest

import featlab as fl
from featlab.classify.networks.kohonen import kohonen_update
from featlab.validation import as_labels, as_mask

IMAGE = np.arange(12, dtype=np.uint8).reshape(3, 4)
CALLS = {
    "regularization": lambda x: fl.threshold.gamma(IMAGE, regularization=x),
    "level": lambda x: fl.threshold.otsu(IMAGE).at(x),
    "skewness": lambda x: fl.threshold.gamma_parameters(0, 1, x),
    "alpha": lambda x: fl.threshold.gamma_density(1, x, 1),
    "seed": lambda x: fl.threshold.sample_source(IMAGE, (1, 2), (1, 1), seed=x),
    "count": lambda x: fl.threshold.phantom_set("small objects", x),
    "share": fl.phantoms.blobs,
    "base": lambda x: fl.statistical.features(IMAGE, base=x),
    "threshold": lambda x: fl.statistical.edge_density(IMAGE, threshold=x),
    "sample": fl.sample,
}


@pytest.mark.parametrize("value", [None, "2", np.nan, IMAGE, 1j])
@pytest.mark.parametrize("name", CALLS)
def test_an_argument_that_is_not_a_number_is_named(name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        CALLS[name](value)


@pytest.mark.parametrize("convert", [fl.images.to_xy, fl.images.to_rowcol])
@pytest.mark.parametrize("points", [3, [], [5], [[1], [2]], [1, 2, 3], ["a", "b"]])
def test_points_must_be_pairs(convert, points):
    with pytest.raises(ValueError, match="pairs of numbers"):
        convert(points)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (fl.threshold.gamma_parameters, (0, 1, 1e-200)),
        (fl.threshold.gamma_parameters, (0, 1, 1e200)),
        (fl.threshold.gamma_density, (1e300, 2, 1)),
        (fl.threshold.log_density, (1, 0, 1, 1e200)),
    ],
)
def test_a_gamma_beyond_floats_is_refused(function, arguments):
    with pytest.raises(ValueError, match="skewness"):
        function(*arguments)


def test_levels_reach_the_greatest_64_bit_value():
    levels = fl.threshold.otsu(np.array([0, 2**64 - 1], np.uint64)).levels
    assert levels.tolist() == [0, 2**64 - 1]


def test_true_stored_as_255_is_plain_true():
    from_pillow = np.array([[0, 255]], np.uint8).view(bool)
    assert as_mask(from_pillow).view(np.uint8).tolist() == [[0, 1]]
    with pytest.raises(ValueError, match="whole numbers"):
        as_labels([[1e30]])


def test_kohonens_compiled_loop_refuses_shapes_that_it_would_read_past():
    with pytest.raises(ValueError, match="a row a feature"):
        kohonen_update(np.zeros((2, 3)), np.zeros((5, 2)), 0.5, np.eye(2), np.eye(2))


def test_bad_settings_are_refused_before_any_step_is_asked_for():
    with pytest.raises(ValueError, match="fuzziness"):
        fl.classify.FuzzyCMeans(2, m=1).steps([[0], [1]])
    with pytest.raises(ValueError, match="momentum"):
        fl.classify.gradient_check(fl.classify.Backprop(2, momentum=2), [[0], [1]], [0, 1])


def test_colour_features_refuse_nan_in_the_alpha_channel():
    with pytest.raises(ValueError, match="NaN"):
        fl.statistical.color_features([[[1, 0, 0, np.nan]]])
