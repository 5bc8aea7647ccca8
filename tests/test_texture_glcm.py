"""The co-occurrence matrix and its features, against published values and other libraries."""

import tracemalloc

import mahotas
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from skimage.feature import graycomatrix, graycoprops

import featlab as fl
from featlab.texture import ANGLES, glcm, glcm_directions, glcm_features, region_features
from tests import ibsi

SLIDES = np.array([[1, 1, 2, 2], [1, 1, 2, 2], [3, 3, 1, 1], [3, 3, 1, 1]])
FLAT = dict.fromkeys(fl.texture.GLCMFeatures._fields, 0) | dict.fromkeys(
    ("asm", "idm", "correlation", "difference_asm"), 1
)
small_images = arrays(np.uint8, (5, 6), elements=st.integers(0, 6))


def random_image(seed=0, levels=12):
    steps = np.random.default_rng(seed).integers(0, 3, (31, 40))
    return (steps.cumsum(axis=1) % levels).astype(np.uint8)


def test_the_slides_matrix_and_ten_values():
    counts = glcm(SLIDES, angle=45)
    assert_array_equal(counts, np.pad([[2, 2, 0], [0, 1, 0], [2, 1, 1]], (1, 0)))
    expected = 0.753556, 5 / 27, 11 / 9, 59 / 90, 0.176777, 2, 0.942809, 0.460724, 29 / 81, 7 / 9
    assert_allclose(glcm_features(counts), expected, atol=1e-6)


def test_deviation_is_about_its_own_marginals_mean():
    counts = glcm(SLIDES, angle=45)
    pixels, partners = fl.texture.marginals(counts)
    levels = np.arange(4)
    assert np.sqrt((levels - levels @ partners) ** 2 @ pixels) == pytest.approx(1)
    assert glcm_features(counts).deviation == pytest.approx(SLIDES[1:, :-1].std())


def test_difference_histogram_starts_at_zero():
    assert_allclose(9 * fl.texture.difference_histogram(glcm(SLIDES, angle=45)), [4, 3, 2, 0])


def test_contrast_and_idm_use_the_squared_difference():
    found = glcm_features(glcm([[0, 3]]))
    assert (found.contrast, found.idm) == pytest.approx((9, 1 / 10))


def test_ibsi_matrices():
    for angle, expected in ibsi.EXAMPLE_MATRICES.items():
        assert_array_equal(glcm(ibsi.EXAMPLE, angle=angle, symmetric=True)[1:, 1:], expected)


def test_ibsi_phantom():
    slices = [
        glcm_features(glcm_directions(image, mask=mask, symmetric=True), base=2)
        for image, mask in zip(ibsi.PHANTOM, ibsi.MASK, strict=True)
    ]
    for name, expected in ibsi.GLCM_FEATURES.items():
        values = [s.deviation**2 if name == "variance" else getattr(s, name) for s in slices]
        assert float(f"{np.mean(values):.3g}") == expected, name


@pytest.mark.parametrize("angle", range(0, 360, 45))
@pytest.mark.parametrize("distance", [1, 2, 5])
@pytest.mark.parametrize("symmetric", [False, True])
def test_scikit_image_needs_the_opposite_angle_and_a_longer_diagonal(angle, distance, symmetric):
    image = random_image(angle)
    length = distance * (np.sqrt(2) if angle % 90 else 1)
    theirs = graycomatrix(image, [length], [-np.radians(angle)], 12, symmetric)
    ours = glcm(image, angle=angle, distance=distance, symmetric=symmetric)
    assert_array_equal(ours, theirs[:, :, 0, 0])


@pytest.mark.parametrize("seed", range(4))
def test_features_agree_with_scikit_image(seed):
    counts = glcm(random_image(seed), angle=ANGLES[seed])
    ours = glcm_features(counts, base=np.e)
    for name, value in {
        "entropy": ours.entropy,
        "energy": ours.asm**0.5,
        "contrast": ours.contrast,
        "homogeneity": ours.idm,
        "correlation": ours.correlation,
        "mean": ours.mean,
        "std": ours.deviation,
        "dissimilarity": ours.difference_mean,
    }.items():
        assert value == pytest.approx(graycoprops(counts[..., None, None], name).item()), name


@pytest.mark.parametrize("seed", range(4))
def test_mahotas_is_symmetric_clockwise_and_in_bits(seed):
    image = random_image(seed)
    theirs = mahotas.features.haralick(image, distance=2)[[0, 3, 2, 1]].T
    f = glcm_features(glcm_directions(image, distance=2, symmetric=True), base=2)
    ours = f.asm, f.contrast, f.correlation, f.deviation**2, f.idm, 2 * f.mean, f.entropy
    assert_allclose([*ours, f.difference_entropy], theirs[[0, 1, 2, 3, 4, 5, 8, 10]], atol=1e-9)
    # Its "difference variance" is that of the 12 values of H_d, which fixes their sum of squares.
    assert_allclose(f.difference_asm, 12 * theirs[9] + 1 / 12)


def test_45_degrees_is_up_and_right():
    assert np.argwhere(glcm([[0, 1], [2, 3]], angle=45)).tolist() == [[2, 1]]


def test_a_diagonal_moves_the_distance_along_both_axes():
    assert np.argwhere(glcm(np.arange(9).reshape(3, 3), angle=45, distance=2)).tolist() == [[6, 2]]


@pytest.mark.parametrize("angle", [0.785, np.pi / 2, 30, -45, 360, np.nan, "45", [0, 45], None])
@pytest.mark.parametrize("function", [glcm, fl.texture.glcm_maps])
def test_other_angles_are_refused_with_the_list(function, angle):
    with pytest.raises(ValueError, match=r"0, 45, 90, 135.*degrees"):
        function(SLIDES, angle=angle)


def test_both_pixels_of_a_pair_are_inside_and_zero_is_a_level():
    image = np.pad(np.full((2, 2), 5), 2)
    assert glcm_features(glcm(image, mask=255 * (image > 0))).contrast == 0
    assert glcm(image, mask=image == 0).tolist() == [[24]]


@given(small_images, arrays(bool, (5, 6)), st.sampled_from(ANGLES))
def test_masked_counts_are_those_of_a_literal_loop(image, mask, angle):
    mask[:2, :2] = True
    down, right = fl.texture.offset(angle)
    inside = set(map(tuple, np.argwhere(mask).tolist()))
    expected = np.zeros((image[mask].max() + 1,) * 2)
    for row, col in inside:
        if (row + down, col + right) in inside:
            expected[image[row, col], image[row + down, col + right]] += 1
    assert_array_equal(
        glcm(np.where(mask, image, np.int16(-999)), angle=angle, mask=mask), expected
    )


@pytest.mark.parametrize(
    "settings", [{"angle": 90}, {"distance": 3}, {"distance": 10**9}, {"mask": [[1, 0, 1]]}]
)
def test_no_pairs_is_an_error_that_says_so(settings):
    with pytest.raises(ValueError, match="no pairs"):
        glcm([[1, 2, 3]], **settings)


@pytest.mark.parametrize("level", [0, 3, 255])
def test_a_flat_patch_is_finite_with_correlation_one(level):
    counts = glcm(np.full((7, 7), level))
    for matrix in counts, counts / 7.3:
        found = glcm_features(matrix)
        assert found._asdict() == pytest.approx(FLAT | {"mean": level})
        assert str(found.entropy) == str(found.difference_entropy) == str(found.deviation) == "0.0"


def test_one_flat_marginal_also_has_correlation_one():
    shares = np.zeros((200, 200))
    shares[173] = np.random.default_rng(0).random(200)
    assert glcm_features(shares).correlation == glcm_features(shares.T).correlation == 1
    assert graycoprops(glcm(np.full((4, 4), 3))[..., None, None], "correlation") == 1


@pytest.mark.parametrize(
    "row",
    [
        np.array([0, 0.25, 0.5, 0.75]),
        np.array([0, 0.25, 0.5, 0.75], np.float16),
        np.array([0, 20000, 40000, 60000], ">u2"),
        np.array([-120, -40, 40, 120], np.int8),
        np.array([0, 1, 2, 3]) * 10**15,
    ],
)
def test_other_types_need_levels_and_then_agree(row):
    image = np.tile(row, (4, 1))
    with pytest.raises(ValueError, match="Pass levels"):
        glcm(image)
    assert glcm_features(glcm(image, angle=90, levels=4), base=2).entropy == pytest.approx(2)


def test_memory_follows_the_pixels_not_the_range():
    image = np.array([[0, 2**40], [2**62, 7]])
    glcm(image, levels=8)
    tracemalloc.start()
    glcm_features(glcm(image, levels=8))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


def test_nan_is_refused_until_it_is_masked():
    image = np.array([[0.1, 0.1, 0.9, 0.9, np.nan]])
    with pytest.raises(ValueError, match="mask"):
        glcm(image, levels=2)
    assert glcm(image, levels=2, mask=np.isfinite(image)).tolist() == [[1, 1], [0, 1]]


@pytest.mark.parametrize(
    "counts",
    [np.ones((2, 3)), np.ones(4), np.zeros((2, 2)), [[1, -1], [0, 1]], [[np.nan]], [[np.inf]]],
)
def test_what_is_not_a_matrix_of_counts_is_refused(counts):
    with pytest.raises(ValueError, match=r"\.$"):
        glcm_features(counts)


def test_scikit_images_four_axes_are_not_mistaken_for_a_stack():
    with pytest.raises(ValueError, match="scikit-image"):
        glcm_features(graycomatrix(SLIDES.astype(np.uint8), [1], [0], 4))


@given(small_images)
def test_a_stack_gives_the_features_of_each_matrix(image):
    stack = glcm_directions(image)
    assert_allclose(np.transpose(glcm_features(stack)), list(map(glcm_features, stack)), atol=1e-12)
    assert_allclose(
        fl.texture.difference_histogram(stack), list(map(fl.texture.difference_histogram, stack))
    )


@given(small_images)
def test_region_features_ignore_turns_mirrors_and_type(image):
    expected = region_features(image)
    for other in np.rot90(image), image.T, image * np.uint16(257), np.float32(image / 255):
        assert_allclose(region_features(other), expected, atol=1e-9)


def test_region_features_average_the_directions_that_have_pairs():
    line = glcm_features(glcm([[0, 4, 1]], symmetric=True))
    assert_allclose(region_features(np.diag([0, 4, 1]), np.eye(3), levels=None), line)


def test_a_region_without_pairs_counts_as_flat():
    assert region_features([[3, 5, 9]], [[1, 0, 1]])._asdict() == FLAT
