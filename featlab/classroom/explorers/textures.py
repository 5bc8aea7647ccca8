"""The images that the explorers of lessons 07 and 08 share."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PIL import Image

import featlab as fl
from featlab.classroom import ImageChoice, OwnImage, remember
from featlab.validation import Array

Samples = dict[str, Callable[[], Array]]

SIDE = 256


def _middle(name: str) -> Array:
    """Cropped, since thinning the pixels out would change the texture."""
    return fl.sample(name)[128:384, 128:384]


def _tiles() -> Array:
    return fl.texture.tile(fl.phantoms.motif(), (SIDE, SIDE))


TEXTURES: Samples = {
    "brick": partial(_middle, "brick"),
    "grass": partial(_middle, "grass"),
    "gravel": partial(_middle, "gravel"),
    "stripes (phantom)": lambda: fl.phantoms.stripes(12, 90, SIDE, noise=10),
    "tiles (phantom)": _tiles,
}


def texture_choice(own: OwnImage, first: str = "brick") -> ImageChoice:
    return ImageChoice({first: TEXTURES[first]} | TEXTURES, own, side=SIDE)


@remember
def turned(image: Array, degrees: float, zoom: float = 1) -> Array:
    """The middle of the image, turned counter-clockwise: a square that never reaches its edge."""
    side = max(1, int(min(image.shape) / 2**0.5) // 2 * 2)
    cos, sin = np.cos(np.radians(degrees)) / zoom, np.sin(np.radians(degrees)) / zoom
    turn = np.array([[cos, -sin], [sin, cos]])
    shift = np.array(image.shape[::-1]) // 2 - turn @ [side / 2, side / 2]
    affine = np.column_stack([turn, shift]).ravel().tolist()
    return np.asarray(
        Image.fromarray(image).transform(
            (side, side), Image.Transform.AFFINE, affine, Image.Resampling.BICUBIC
        )
    )
