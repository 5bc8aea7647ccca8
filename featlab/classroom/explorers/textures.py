"""The images that the explorers of lessons 01, 07 and 08 have in common."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PIL import Image

import featlab as fl
from featlab.classroom import ImageChoice, OwnImage, remember
from featlab.classroom.drawing import Panel
from featlab.classroom.image_choice import Kind
from featlab.validation import Array

type Samples = dict[str, Callable[[], Array]]

SIDE = 256


def _middle(name: str) -> Array:
    """Cropped, since reducing the image would change the texture."""
    return fl.sample(name)[128:384, 128:384]


def _tiles() -> Array:
    return fl.texture.tile(fl.phantoms.motif(), (SIDE, SIDE))


TEXTURES: Samples = {
    "brick": partial(_middle, "brick"),
    "grass": partial(_middle, "grass"),
    "gravel": partial(_middle, "gravel"),
    "colon tissue": partial(fl.sample, "immunohistochemistry"),
    "stripes (phantom)": lambda: fl.phantoms.stripes(12, 90, SIDE, noise=10),
    "tiles (phantom)": _tiles,
}


def texture_choice(own: OwnImage, first: str = "brick", *, kind: Kind = "grey") -> ImageChoice:
    return ImageChoice({first: TEXTURES[first]} | TEXTURES, own, kind=kind, side=SIDE, crop=True)


@remember
def display_limits(image: Array) -> tuple[float, float]:
    """The values to show as black and white. One hot pixel must not darken all the others."""
    return (0, 255) if image.dtype == np.uint8 else fl.images.robust_limits(image)


def draw_image(panel: Panel, image: Array, title: str) -> None:
    panel.image(image, title, limits=display_limits(image))


@remember
def rotated(image: Array, degrees: float, zoom: float = 1) -> Array:
    """The middle of the image, rotated counter-clockwise: a square that never reaches its edge."""
    side = max(1, int(min(image.shape) / 2**0.5) // 2 * 2)
    cos, sin = np.cos(np.radians(degrees)) / zoom, np.sin(np.radians(degrees)) / zoom
    rotation = np.array([[cos, -sin], [sin, cos]])
    shift = np.array(image.shape[::-1]) // 2 - rotation @ [side / 2, side / 2]
    affine = np.column_stack([rotation, shift]).ravel().tolist()
    picture = Image.fromarray(image if image.dtype == np.uint8 else image.astype(np.float32))
    return np.asarray(
        picture.transform((side, side), Image.Transform.AFFINE, affine, Image.Resampling.BICUBIC)
    )
