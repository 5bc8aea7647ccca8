"""The table of regions, against the single-region functions and scikit-image."""

import tracemalloc

import numpy as np
import pytest
from skimage import measure

import featlab as fl


def row_of(mask, image):
    hu = {f"hu{n}": phi for n, phi in enumerate(fl.shape.hu_moments(mask), 1)}
    limits = fl.images.robust_limits(image, mask)
    texture = fl.texture.region_features(image, mask)._asdict()
    return (
        fl.shape.features(mask)._asdict()
        | fl.shape.equivalent_ellipse(mask)._asdict()
        | hu
        | fl.statistical.features(image, mask, levels=32, limits=limits)._asdict()
        | {f"glcm_{name}": value for name, value in texture.items()}
    )


@pytest.mark.parametrize("seed", range(12))
def test_each_row_is_what_the_single_region_functions_give(seed):
    """Regions that touch, interleave, lie in pieces or are one pixel."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 2 + 3 * seed, (5, 7)).repeat(1 + seed % 3, 0).repeat(1 + seed % 2, 1)
    image = rng.integers(0, 256, labels.shape)
    table = fl.region_table(labels, image)
    assert table.index.tolist() == np.unique(labels[labels > 0]).tolist()
    assert table.columns.is_unique and np.isfinite(table.to_numpy(float)).all()
    for label, row in table.iterrows():
        assert dict(row) == pytest.approx(row_of(labels == label, image), abs=1e-6)


def test_the_coins_agree_with_regionprops():
    coins = fl.sample("coins")
    labels = measure.label(coins > 120)
    table, regions = fl.region_table(labels, coins), measure.regionprops(labels, coins)
    columns = ["area", "centroid_row", "centroid_col", "major_axis", "mean"]
    theirs = [
        (r.area, *r.centroid, r.axis_major_length, r.intensity_mean, *r.moments_hu) for r in regions
    ]
    ours = table[columns + [f"hu{n}" for n in range(1, 8)]]
    np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-12)


def test_groups_choose_the_columns():
    labels, image = [[1, 1, 2]], [[5, 6, 7]]
    shape, grey, texture = (
        list(fl.region_table(labels, image, groups=group))
        for group in ("shape", ["statistical"], ("texture",))
    )
    assert list(fl.region_table(labels)) == shape
    assert list(fl.region_table(labels, image)) == shape + grey + texture


def test_no_regions_give_no_rows_and_the_same_columns():
    empty = fl.region_table(np.zeros((3, 3), int), np.ones((3, 3)))
    assert empty.shape[0] == 0
    assert list(empty) == list(fl.region_table([[1]], [[1]]))


def test_huge_labels_cost_no_memory():
    labels = np.array([[2**64 - 1, 0, 2**40]], np.uint64)
    fl.region_table([[1, 0, 2]], [[1, 2, 3]])
    tracemalloc.start()
    table = fl.region_table(labels, [[1, 2, 3]])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert table["mean"].to_dict() == {2**40: 3, 2**64 - 1: 1}
    assert peak < 5_000_000


def test_scattered_regions_are_measured_up_to_a_limit():
    labels = np.random.default_rng(0).integers(0, 50_001, (500, 500))
    counts = np.bincount(labels[:50, :50].ravel())[1:]
    assert np.array_equal(fl.region_table(labels[:50, :50])["area"], counts[counts > 0])
    with pytest.raises(ValueError, match="scattered"):
        fl.region_table(labels)


@pytest.mark.parametrize("kind", [bool, np.uint8, np.int16, np.float32, ">i4"])
def test_labels_of_any_type_and_layout(kind):
    labels = np.asfortranarray(np.tril(np.ones((5, 4))).astype(kind))
    labels.setflags(write=False)
    assert fl.region_table(labels)["area"].to_dict() == {1: 14}


def test_nan_matters_only_inside_a_region():
    image = [[np.nan, 2.0], [4.0, 6.0]]
    assert fl.region_table([[0, 1], [1, 1]], image)["mean"].item() == pytest.approx(4)
    with pytest.raises(ValueError, match="label 0"):
        fl.region_table([[1, 1], [1, 1]], image)


@pytest.mark.parametrize(
    ("labels", "image", "groups", "cause"),
    [
        ([[1]], None, "texture", "need grey levels"),
        ([[1]], None, ["colour"], "one or more of"),
        ([[1]], None, [], "one or more of"),
        ([[1]], [[1, 2]], None, "labels have shape"),
        ([[1]], [[[1, 2, 3, 4, 5]]], None, "grey or RGB"),
        ([[0.5]], None, None, "whole numbers"),
        ([[-1]], None, None, "whole numbers"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(labels, image, groups, cause):
    with pytest.raises(ValueError, match=cause):
        fl.region_table(labels, image, groups=groups)


def test_a_table_with_no_regions_still_holds_numbers():
    table = fl.region_table(np.zeros((4, 4), int), np.ones((4, 4)))
    assert table.select_dtypes("number").shape == table.shape
    assert table.index.dtype == np.int64
    assert table.index.name == "label"


@pytest.fixture
def coin():
    image = fl.sample("coins")[160:230, 315:385]
    return fl.tables.main_object(image), image


def test_a_hot_pixel_changes_nothing_but_a_bright_spot_counts(coin):
    mask, image = coin
    clean = fl.region_table(mask, image.astype(np.uint16)).iloc[0]
    faulty = image.astype(np.uint16)
    faulty[30, 30] = 60_000
    found, clean = (
        fl.region_table(mask, faulty).iloc[0].drop("third_moment"),
        clean.drop("third_moment"),
    )
    assert dict(found) == pytest.approx(dict(clean), rel=0.03, abs=0.005)
    assert fl.region_table(mask, faulty, limits=(0, 65535)).maximum.item() == 60_000
    faulty[30:33, 30:33] = 60_000
    assert fl.region_table(mask, faulty)["mean"].item() == pytest.approx(faulty[mask].mean())


def test_entropy_is_that_of_the_picture_and_not_of_its_type(coin):
    mask, image = coin
    floats = image / 255 + np.random.default_rng(0).normal(0, 1e-4, image.shape)
    stored, smooth = (fl.region_table(mask, version).iloc[0] for version in (image, floats))
    assert smooth.entropy == pytest.approx(stored.entropy, abs=0.03)
    assert smooth.energy == pytest.approx(stored.energy, rel=0.03)


def test_limits_give_the_same_bins_in_every_region():
    table = fl.region_table([[1, 1, 2, 2]], [[0, 10, 0, 90]], levels=2, limits=(0, 100))
    assert table.entropy.tolist() == table.glcm_contrast.tolist() == [0, 1]


def test_colour_and_spacing():
    rgb = np.array([[[255, 0, 0], [255, 0, 0], [0, 0, 255]]], np.uint8)
    table = fl.region_table([[1, 1, 2]], rgb, groups=["shape", "color"], spacing=(3, 0.5))
    assert table.color_red_mean.tolist() == [1, 0]
    assert table.area.tolist() == [3, 1.5]
    assert table.elongation.tolist() == pytest.approx([3, 6])
    assert fl.region_table([[1, 1, 2]], rgb)["mean"].tolist() == [76, 29]
