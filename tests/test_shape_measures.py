"""Area, perimeter, hull and rectangle, against geometry, OpenCV and scikit-image."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage
from scipy.spatial import ConvexHull
from skimage import measure

import featlab as fl

masks = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=12), fill=st.nothing()).filter(
    np.any
)


def random_masks(count=300):
    rng = np.random.default_rng(2)
    for _ in range(count):
        mask = rng.random(rng.integers(1, 20, 2)) < rng.uniform(0.05, 0.95)
        if mask.any():
            yield mask


def plane(reach, angle=0, offset=0j):
    y, x = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    return (x - 1j * y + offset) * np.exp(-1j * np.radians(angle))


def rectangle(length, width, angle, offset=0.3 + 0.1j):
    z = plane(length, angle, offset)
    return (abs(z.real) < length / 2) & (abs(z.imag) < width / 2)


def pixel_corners(mask):
    corners = np.argwhere(mask)[:, None] + [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)]
    return corners.reshape(-1, 2)


@pytest.mark.parametrize("side", [1, 2, 3, 4, 7, 50, 301])
def test_upright_squares_have_circularity_pi_over_four(side):
    found = fl.shape.features(np.ones((side, side)))
    assert (found.area, found.perimeter, found.compactness) == (side**2, 4 * side, 16)
    assert found.circularity == pytest.approx(np.pi / 4)


def test_discs_are_round_wherever_they_fall_on_the_grid():
    for radius, x, y in np.random.default_rng(0).uniform((25, 0, 0), (32, 1, 1), (1000, 3)):
        assert fl.shape.features(abs(plane(34, 0, complex(x, y))) <= radius).circularity >= 0.98


def test_discs_from_radius_25_are_round():
    for radius in [*np.arange(25, 40, 0.25), 100, 400]:
        for offset in 0, 0.5, 0.5 + 0.5j, 0.21 + 0.37j:
            found = fl.shape.features(abs(plane(int(radius) + 2, 0, offset)) <= radius)
            assert 0.98 <= found.circularity <= 1
            assert found.perimeter == pytest.approx(2 * np.pi * radius, rel=0.01)


@pytest.mark.parametrize(("length", "width"), [(60, 30), (70, 70), (100, 10), (160, 80)])
def test_rectangles_have_their_perimeter_at_every_angle(length, width):
    rng = np.random.default_rng(0)
    for angle in range(180):
        found = fl.shape.features(rectangle(length, width, angle, complex(*rng.random(2))))
        assert found.perimeter == pytest.approx(2 * (length + width), rel=0.02)


def test_any_mask_gives_finite_ratios_of_at_most_one():
    every_3x3 = ((np.arange(1, 512)[:, None] >> np.arange(9)) & 1).reshape(-1, 3, 3)
    for mask in [*every_3x3, *random_masks()]:
        found = fl.shape.features(mask)
        assert np.isfinite(found).all()
        assert 0 < found.circularity <= 1
        assert 0 < found.rectangularity <= found.solidity + 1e-12 <= 1 + 1e-12
        assert 0 <= found.hole_share < 1
        assert found.compactness == pytest.approx(4 * np.pi / found.circularity)


@given(masks)
def test_moving_turning_and_mirroring_change_nothing(mask):
    expected = pytest.approx(fl.shape.features(mask))
    for other in np.pad(mask, ((3, 0), (70, 2))), np.rot90(mask), mask[::-1], mask * 255.0:
        assert fl.shape.features(other) == expected


def test_holes_add_perimeter_and_parts_add_up():
    ring = np.ones((6, 6))
    ring[2:4, 2:4] = 0
    one, two = fl.shape.features(ring), fl.shape.features(np.hstack([ring, 0 * ring, ring]))
    assert (one.area, one.perimeter, one.parts, one.holes) == (32, 24 + 8, 1, 1)
    assert (two.area, two.perimeter, two.parts, two.holes) == (64, 64, 2, 2)
    assert (one.hole_share, one.convexity, two.longest_axis) == (4 / 36, 24 / 32, 18)


def test_a_line_is_one_pixel_wide():
    found = fl.shape.features(np.ones((1, 9)))
    assert (found.perimeter, found.elongation, found.rectangle_perimeter) == (20, 9, 20)


def test_parts_holes_and_edges_agree_with_labelling():
    for mask in random_masks():
        found, padded = fl.shape.features(mask), np.pad(mask, 1)
        assert found.parts == ndimage.label(mask, np.ones((3, 3)))[1]
        assert found.parts - found.holes == measure.euler_number(mask, connectivity=2)
        edges = np.diff(padded, axis=0).sum() + np.diff(padded, axis=1).sum()
        assert sum(map(len, fl.shape.outlines(mask, smooth=False))) == edges


def test_hull_and_rectangle_agree_with_scipy_and_opencv():
    for mask in [*random_masks(), fl.sample("horse")]:
        corners, found = pixel_corners(mask), fl.shape.features(mask)
        hull = ConvexHull(corners)
        assert sorted(fl.shape.convex_hull(mask).tolist()) == sorted(
            corners[hull.vertices].tolist()
        )
        assert found.solidity == pytest.approx(mask.sum() / hull.volume)
        _, sides, _ = cv2.minAreaRect(corners.astype(np.float32))
        assert found.rectangle_area == pytest.approx(np.prod(sides), rel=1e-5)


def test_each_region_of_a_label_image_has_its_own_hull():
    labels = np.random.default_rng(0).integers(0, 30, (12, 15))
    for label, row in fl.region_table(labels).iterrows():
        mask = labels == label
        assert row.solidity == pytest.approx(mask.sum() / ConvexHull(pixel_corners(mask)).volume)


@given(masks)
def test_the_rectangle_covers_every_pixel(mask):
    box = fl.shape.bounding_rectangle(mask)
    sides = box.corners[[1, 3]] - box.corners[0]
    shares = (pixel_corners(mask) - box.corners[0]) @ np.linalg.inv(sides)
    assert [*shares.min(axis=0), *shares.max(axis=0)] == pytest.approx([0, 0, 1, 1], abs=1e-9)
    assert sorted(np.hypot(*sides.T)) == pytest.approx([box.width, box.length])


@pytest.mark.parametrize("angle", [-80, -30, 0, 20, 45, 90])
def test_the_axes_turn_with_the_shape(angle):
    box = fl.shape.bounding_rectangle(rectangle(120, 40, angle))
    assert box.angle == pytest.approx(angle, abs=0.5)
    assert (box.length, box.width) == pytest.approx((120, 40), abs=2)


def test_steps_are_opencvs_arc_length():
    mask = ndimage.binary_fill_holes(fl.sample("horse"))
    (contour,), _ = cv2.findContours(mask.astype("u1"), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    found = fl.shape.perimeter_estimates(mask)
    assert found.pixels == len(contour)
    assert found.steps == pytest.approx(cv2.arcLength(contour, True))
    assert found.smoothed == pytest.approx(fl.shape.features(mask).perimeter)


def test_the_rival_estimates_all_measure_the_largest_part():
    mask = np.pad(np.ones((5, 5)), 2)
    mask[0, 0], mask[4, 4] = 1, 0
    assert fl.shape.perimeter_estimates(mask) == (16, 20, 16, 20)


def test_scikit_images_circularity_passes_one_and_misses_the_disc():
    def circularity(mask):
        return 4 * np.pi * mask.sum() / measure.perimeter(mask) ** 2

    assert circularity(np.ones((3, 3))) > 1
    assert circularity(abs(plane(102)) <= 100) < 0.91


@pytest.mark.parametrize(
    "name",
    [
        "features",
        "outlines",
        "perimeter_estimates",
        "convex_hull",
        "bounding_rectangle",
        "raw_moments",
        "hu_moments",
        "equivalent_ellipse",
        "hu_signature",
        "feature_vector",
    ],
)
def test_bad_masks_are_refused_with_the_cause(name):
    for mask, cause in ([[0, 0]], "empty"), ([[1, np.nan]], "NaN"), (np.ones((4, 4, 3)), "2-D"):
        with pytest.raises(ValueError, match=cause):
            getattr(fl.shape, name)(mask)


@pytest.mark.parametrize("limit", ["runs.MAX_RUNS", "boundary.MAX_EDGES"])
def test_too_much_speckle_is_refused(limit, monkeypatch):
    monkeypatch.setattr(f"featlab.shape.{limit}", 50)
    with pytest.raises(ValueError, match="speckle"):
        fl.shape.features(np.indices((10, 10)).sum(axis=0) % 2)
