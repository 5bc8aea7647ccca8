"""Real images that come with the installed packages, so that nothing is downloaded.

docs/images.md credits them. Each mask but the horse and the liver is made here by a rule.
"""

import gzip
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import skimage
from scipy import ndimage

from featlab.images.colour import to_grey
from featlab.images.reading import read_image
from featlab.validation import Array, BoolArray


def _shipped(package: str, path: str) -> Path:
    """A file inside an installed package, found without importing the package."""
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent / path


def _dicom(name: str) -> Array:
    return read_image(_shipped("pydicom", f"data/test_files/{name}.dcm"), color=True)


def _mr_head() -> Array:
    data = gzip.decompress(_shipped("matplotlib", "mpl-data/sample_data/s1045.ima.gz").read_bytes())
    # The values take 16 bits in the file, but the largest is 215.
    return np.frombuffer(data, ">u2").reshape(256, 256).astype(np.uint8)


def _piece(mask: BoolArray, row: int, col: int) -> BoolArray:
    labels, _ = ndimage.label(mask, np.ones((3, 3)))
    return labels == labels[row, col]


def _smooth(name: str, sigma: float) -> Array:
    return ndimage.gaussian_filter(sample(name).astype(float), sigma)


def _vertebra() -> BoolArray:
    """Bone, with the marrow filled in and the spinal canal left open."""
    bone = _piece(_smooth("ct_spine", 1) > 160, 62, 60)
    return skimage.morphology.remove_small_holes(bone, max_size=150)


def _nuclei() -> BoolArray:
    """Haematoxylin stains nuclei blue."""
    rgb = ndimage.gaussian_filter(sample("immunohistochemistry", color=True) / 1.0, (1, 1, 0))
    blue = (rgb[..., 2] - rgb[..., 0] > 18) & (rgb[..., 0] < 185)
    return skimage.morphology.remove_small_objects(ndimage.binary_fill_holes(blue), max_size=20)


def _vessels() -> BoolArray:
    """Thin lines that are darker than their surroundings in the green channel."""
    rgb = sample("retina", color=True)
    green = ndimage.gaussian_filter(rgb[..., 1] / 1.0, 2)
    dark = green < 0.93 * ndimage.grey_closing(green, 25)
    field = ndimage.minimum_filter(rgb[..., 0] > 50, 25)
    return skimage.morphology.remove_small_objects(dark & field, max_size=1200, connectivity=2)


_FROM_SCIKIT_IMAGE = (
    *("astronaut", "brick", "camera", "cell", "chelsea", "coffee", "coins", "grass", "gravel"),
    *("hubble_deep_field", "immunohistochemistry", "microaneurysms", "moon", "page", "retina"),
    *("rocket", "text"),
)
_RECIPES: dict[str, Callable[[], Array]] = {
    "bone_scan": lambda: _dicom("JPGExtended"),
    "ct_head": lambda: _dicom("J2K_pixelrep_mismatch"),
    "ct_spine": lambda: _dicom("CT_small"),
    "mr_abdomen": lambda: _dicom("examples_overlay"),
    "mr_head": _mr_head,
    # Without the scanner's lettering and colour bars.
    "ultrasound": lambda: _dicom("examples_jpeg2k")[110:336, 42:594],
    "horse": lambda: ~skimage.data.horse(),
    "cell_mask": lambda: _piece(sample("cell") > 120, 375, 428),
    "kidney_mask": lambda: _piece(_smooth("mr_abdomen", 1) > 380, 225, 140),
    "liver_mask": lambda: _piece(_dicom("liver_1frame") > 0, 250, 150),
    "nuclei_mask": _nuclei,
    "skull_mask": lambda: skimage.morphology.remove_small_objects(
        sample("ct_head") > 300, max_size=50
    ),
    "vertebra_mask": _vertebra,
    "vessels_mask": _vessels,
}
SAMPLES = tuple(sorted([*_FROM_SCIKIT_IMAGE, *_RECIPES]))


@cache
def _load(name: str) -> Array:
    return _RECIPES[name]() if name in _RECIPES else getattr(skimage.data, name)()


def sample(name: str, *, color: bool = False) -> Array:
    """One of `SAMPLES`: 2-D grey, or RGB with color=True. "horse" and "..._mask" are masks."""
    if not isinstance(name, str) or name not in SAMPLES:
        raise ValueError(f"There is no sample {name!r}. Choose from {', '.join(SAMPLES)}.")
    image = _load(name).copy()
    return image if color else to_grey(image)
