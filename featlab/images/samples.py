"""Real images that come with the installed packages, so that nothing is downloaded."""

import skimage.data

from featlab.images.colour import to_grey
from featlab.validation import Array

SAMPLES = (
    "astronaut",
    "brick",
    "camera",
    "cell",
    "chelsea",
    "coffee",
    "coins",
    "grass",
    "gravel",
    "horse",
    "hubble_deep_field",
    "immunohistochemistry",
    "microaneurysms",
    "moon",
    "page",
    "retina",
    "rocket",
    "text",
)


def sample(name: str, *, color: bool = False) -> Array:
    """One of `SAMPLES`: 2-D grey, or RGB with color=True. "horse" is a mask."""
    if not isinstance(name, str) or name not in SAMPLES:
        raise ValueError(f"There is no sample {name!r}. Choose from {', '.join(SAMPLES)}.")
    image = getattr(skimage.data, name)()
    if name == "horse":
        return ~image
    return image if color else to_grey(image)
