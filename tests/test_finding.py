"""The object is found in made-up photographs whose true mask is known."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import featlab as fl

TABLES = [
    (165, 120, 75),
    (95, 60, 35),
    (215, 215, 210),
    (140, 140, 140),
    (35, 40, 45),
    (40, 110, 70),
]
THINGS = [(25, 25, 30), (240, 238, 230), (200, 30, 30), (30, 60, 190), (235, 205, 40), (70, 70, 75)]


def photograph(seed, rows=None):
    """An object with a shadow and glints on a grained table, under light that may fall by half."""
    rng = np.random.default_rng(seed)
    rows = rows or int(rng.choice([160, 300, 520]))
    shape, grey = (rows, rows * 4 // 3), seed % 3 == 0
    side = int(rows * rng.uniform(0.3, 0.95))
    truth = np.zeros(shape, bool)
    top, left = (rng.integers(0, length - side + 1) for length in shape)
    name = rng.choice(fl.phantoms.SILHOUETTES)
    truth[top : top + side, left : left + side] = fl.phantoms.silhouette(str(name), side)
    while True:
        table, thing = rng.choice(TABLES), rng.choice(THINGS)
        apart = abs((table - thing) @ [0.3, 0.59, 0.11]) if grey else abs(table - thing).max()
        if apart > max(50, 0.45 * table.mean()):
            break
    grain = ndimage.gaussian_filter(
        rng.normal(size=shape), rng.permutation([rows / 300, rows / 25])
    )
    surface = 1 + rng.uniform(0, 0.12) * grain / grain.std()
    shadow = ndimage.gaussian_filter(np.roll(1.0 * truth, rows // 80, (0, 1)), rows / 120)
    scene = np.where(truth[..., None], thing, (surface * (1 - 0.25 * shadow))[..., None] * table)
    y, x = np.indices(shape) / np.reshape(shape, (2, 1, 1))
    angle = rng.uniform(0, 2 * np.pi)
    lamp = np.hypot(y - rng.random(), x - rng.random()) ** 2
    fall = lamp if seed % 2 else y * np.sin(angle) + x * np.cos(angle)
    scene = scene * (1 - rng.choice([0, 0.5, 0.5]) * (fall - fall.min()) / np.ptp(fall))[..., None]
    for row, col in (rng.choice(np.argwhere(truth)), rng.integers(0, shape)):
        scene[np.hypot(y * shape[0] - row, x * shape[1] - col) < side / 70] = 255
    scene = ndimage.gaussian_filter(scene, (0.6, 0.6, 0)) + rng.normal(0, 3, scene.shape)
    picture = Image.fromarray(scene.clip(0, 255).astype(np.uint8)).convert("L" if grey else "RGB")
    picture.save(file := io.BytesIO(), "JPEG", quality=85)
    return np.array(Image.open(file)), truth


def overlap(a, b):
    return np.count_nonzero(a & b) / np.count_nonzero(a | b)


@pytest.mark.parametrize("seed", range(24))
def test_grain_glints_shadows_and_uneven_light(seed):
    image, truth = photograph(seed)
    assert overlap(fl.images.find_object(image), truth) >= 0.9


@pytest.mark.parametrize("noise", [0, 30])
@pytest.mark.parametrize("scale", [1, 1e-9, -1e6])
def test_hot_pixels_and_units_change_nothing(noise, scale):
    disc = np.hypot(*np.mgrid[-64:64, -64:64]) < 30
    image = np.random.default_rng(0).normal(200 + 400 * disc, noise)
    image[5, 9] = image[64, 64] = 65535
    assert np.array_equal(fl.tables.main_object(image * scale), disc)


def two_things():
    y, x = np.indices((200, 300))
    ring, spot = abs(np.hypot(y - 100, x - 90) - 40) < 20, np.hypot(y - 60, x - 230) < 15
    image = np.random.default_rng(0).normal(128 - 90 * ring + 70 * spot, 4)
    return image, ring, spot


def test_a_point_chooses_the_piece_and_a_real_hole_stays():
    image, ring, spot = two_things()
    assert np.array_equal(fl.images.find_object(image), ring)
    assert np.array_equal(fl.images.find_object(image, at=(60, 230)), spot)
    assert np.array_equal(fl.images.find_object(image, at=(100, 50)), ring)


def test_a_point_on_what_was_taken_for_background_makes_it_the_object():
    _, ring, _ = two_things()
    assert np.array_equal(fl.images.find_object(ring, at=(0, 0)), ~ndimage.binary_fill_holes(ring))


@pytest.mark.parametrize("at", [(200, 0), (0, -1), (1, 2, 3), 5])
def test_a_point_outside_the_picture_is_refused(at):
    with pytest.raises(ValueError, match="must be"):
        fl.images.find_object(two_things()[0], at=at)


def test_a_point_finds_pale_ink_beside_black():
    _, ring, spot = two_things()
    drawing = ndimage.gaussian_filter(255.0 - 255 * ring - 70 * spot, 1).round()
    assert overlap(fl.images.find_object(drawing, at=(60, 230)), spot) > 0.95


STAR = fl.phantoms.silhouette("star", 512)
Y, X = np.indices(STAR.shape) / 512
HARD_SCENES = {
    "real gravel": (STAR, 25, fl.sample("gravel")),
    "burnt-out paper": (STAR, 60, 340),
    "small on clipped black": (np.hypot(Y - 0.5, X - 0.5) < 0.02, 90, 0),
    "the edge of the paper shows": (STAR, 30, np.where(X > 0.9, 90, 220)),
    "partly out of the frame": (STAR & (X > 0.4) | (X < 0.5) & (abs(Y - 0.5) < 0.1), 30, 200),
}


@pytest.mark.parametrize(("truth", "thing", "table"), HARD_SCENES.values(), ids=HARD_SCENES)
def test_hard_scenes(truth, thing, table):
    scene = np.random.default_rng(0).normal(np.where(truth, thing, table) * (1 - X / 2), 3)
    assert overlap(fl.images.find_object(scene.clip(0, 255).astype(np.uint8)), truth) > 0.95


def test_a_stalk_one_pixel_wide_stays_on():
    leaf = two_things()[2]
    leaf[60, 180:230] = True
    image = np.random.default_rng(0).normal(55 + 100 * leaf, 5)
    assert np.array_equal(fl.images.find_object(image), leaf)


def test_a_drawing_keeps_every_dot_and_pinhole():
    drawing = np.pad(np.random.default_rng(0).random((900, 700)) < 0.4, 5)
    assert np.array_equal(fl.images.find_object(np.where(drawing, 0, 255)), drawing)


def test_a_real_cell_and_real_coins():
    cell, coins = fl.sample("cell"), fl.sample("coins")
    assert overlap(fl.images.find_object(cell), fl.tables.main_object(cell, t=120)) > 0.9
    y, x = np.indices(coins.shape)
    for row, col, radius in [(44, 335, 29), (186, 347, 31), (125, 45, 21)]:
        coin = np.hypot(y - row, x - col) < radius
        assert overlap(fl.images.find_object(coins, at=(row, col)), coin) > 0.85


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (2, 2, 3), (3, 900), (40, 40, 4), (7, 5, 2)])
def test_any_small_picture_gets_a_mask(shape):
    image = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert fl.images.find_object(image).shape == shape[:2]
    assert fl.tables.main_object(image).any()
