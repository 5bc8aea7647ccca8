"""Array types, and the checks that every algorithm makes of its input."""

import math
import operator
import reprlib
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Array = NDArray[Any]
type BoolArray = NDArray[np.bool_]
type ComplexArray = NDArray[np.complex128]
type FloatArray = NDArray[np.float64]
type IntArray = NDArray[np.int64]

MAX_PIXELS = 250_000_000
# The fourth power of a pixel, as in the kurtosis, still fits a float.
MAX_VALUE = 1e75


def as_numbers(values: ArrayLike, name: str = "image") -> Array:
    """A non-empty array of real numbers, of a type that Numba takes; copied only if it must be."""
    if isinstance(values, np.ma.MaskedArray):
        raise TypeError(
            f"The {name} is a masked array. Pass its .data, and the pixels to use as the mask."
        )
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"The {name} is not an array. Give every row the same length.") from error
    if array.dtype.kind not in "buif":
        reader = {"image": "read_image", "mask": "read_mask"}.get(name)
        remedy = f" To load a file, use featlab.{reader}(path)." if reader else ""
        raise TypeError(
            f"The {name} must be an array of real numbers, not {array.dtype.name} values.{remedy}"
        )
    if array.size == 0:
        raise ValueError(f"The {name} is empty (shape {array.shape}). Check how it was cropped.")
    if array.size > 4 * MAX_PIXELS or math.prod(array.shape[:2]) > MAX_PIXELS:
        raise ValueError(f"The {name} has over {MAX_PIXELS:,} pixels. Crop it or scale it down.")
    if array.dtype.kind == "f" and array.itemsize not in (4, 8):
        return array.astype(np.float64)
    if array.dtype == bool and array.view(np.uint8).max() > 1:
        # Pillow stores True as 255, which compiled loops would use as a number.
        return array.view(np.uint8) > 0
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def _is_colour(array: Array) -> bool:
    return array.ndim == 3 and array.shape[2] in (3, 4)


def _require_plane(array: Array, name: str) -> None:
    if array.ndim == 2:
        return
    if _is_colour(array):
        remedy = "It looks like colour: convert it with featlab.images.to_grey(array)."
    elif array.ndim > 2:
        remedy = "It looks like a stack: choose one slice, such as array[0]."
    else:
        remedy = "For one row of pixels, use numpy.atleast_2d(array)."
    raise ValueError(f"The {name} must be 2-D, but has shape {array.shape}. {remedy}")


def _in_range(values: Array) -> bool:
    # A NaN makes both the minimum and the maximum NaN, which fails any comparison.
    return values.dtype.kind != "f" or (
        float(values.min(initial=0)) >= -MAX_VALUE and float(values.max(initial=0)) <= MAX_VALUE
    )


def require_finite(values: Array, name: str = "image") -> None:
    """Refuse NaN and infinity and, in an image, values beyond ±MAX_VALUE."""
    if _in_range(values):
        return
    if not np.isfinite(values).all():
        remedy = (
            "Mask them out with mask=numpy.isfinite(image), or replace them with numpy.nan_to_num."
            if name == "image"
            else "Remove or replace them."
        )
        raise ValueError(f"The {name} holds NaN or infinite values. {remedy}")
    if name == "image":
        raise ValueError(
            f"The image holds values beyond ±{MAX_VALUE:g}, whose powers would overflow. Scale it down."
        )


def as_finite(values: ArrayLike, name: str) -> FloatArray:
    """A non-empty array of finite floats; copied only if it must be."""
    array = as_numbers(values, name).astype(np.float64, copy=False)
    require_finite(array, name)
    return array


def require_at_most(count: Any, limit: int, things: str, remedy: str) -> None:
    """Refuse a job that is past one of the stated size limits."""
    if count > limit:
        raise ValueError(f"That is {count:,.0f} {things}, and the limit is {limit:,}. {remedy}")


def _as_levels(array: Array) -> Array:
    return array.astype(np.uint8) if array.dtype == bool else array


def _as_inside(mask: Array, shape: tuple[int, ...] | None, allow_empty: bool) -> BoolArray:
    if shape is not None and mask.shape != shape:
        raise ValueError(
            f"The mask has shape {mask.shape} but the image has shape {shape}. Make them the same."
        )
    # A dot product finds a NaN soonest. Images do without, since it leaves BLAS threads spinning.
    if mask.dtype.kind == "f" and not np.isfinite(np.vdot(mask, mask)):
        require_finite(mask, "mask")
    inside = mask if mask.dtype == bool else mask != 0
    if not (allow_empty or inside.any()):
        raise ValueError("The mask is empty: all of it is 0. Mark the region with non-zero values.")
    return inside


def as_mask(
    mask: ArrayLike, shape: tuple[int, ...] | None = None, *, allow_empty: bool = False
) -> BoolArray:
    """A 2-D boolean mask, in which any non-zero value is inside."""
    array = as_numbers(mask, "mask")
    _require_plane(array, "mask")
    return _as_inside(array, shape, allow_empty)


def as_region(image: ArrayLike, mask: ArrayLike | None) -> tuple[Array, BoolArray | None]:
    """A 2-D grey image that is finite inside its mask, and that mask (None for the whole image)."""
    array = as_numbers(image)
    _require_plane(array, "image")
    inside = None if mask is None else as_mask(mask, array.shape)
    if not _in_range(array):
        require_finite(array if inside is None else array[inside])
    return _as_levels(array), inside


def as_image(image: ArrayLike) -> Array:
    """A finite 2-D grey image, in its own numeric type."""
    return as_region(image, None)[0]


def as_picture(image: ArrayLike) -> Array:
    """A finite image that is grey or RGB, with or without alpha as its last channel."""
    array = as_numbers(image)
    if array.ndim != 3 or array.shape[2] > 4:
        _require_plane(array, "image")
    require_finite(array)
    return _as_levels(array)


def as_pixels(image: ArrayLike, mask: ArrayLike | None = None) -> Array:
    """The finite values inside the mask, as one row.

    A plain list of values is taken too, and so is a volume that comes with a mask of its shape.
    """
    array = as_numbers(image)
    if array.ndim != 1 and (mask is None or (_is_colour(array) and np.ndim(mask) == 2)):
        _require_plane(array, "image")
    if mask is not None:
        array = array[_as_inside(as_numbers(mask, "mask"), array.shape, allow_empty=False)]
    require_finite(array)
    return _as_levels(array).ravel()


def as_labels(labels: ArrayLike) -> Array:
    """A 2-D image of whole numbers from 0 up, each naming a region."""
    array = as_numbers(labels, "label image")
    _require_plane(array, "label image")
    require_finite(array, "label image")
    fractional = array.dtype.kind == "f" and (array != np.floor(array)).any()
    if fractional or array.min() < 0 or (array.dtype.kind == "f" and array.max() >= 2**63):
        raise ValueError(
            "Labels must be whole numbers from 0 up. Make them with scipy.ndimage.label(mask)."
        )
    return array.astype(np.int64) if array.dtype.kind == "f" else _as_levels(array)


def as_real(
    value: Any,
    name: str,
    *,
    above: float | None = None,
    at_least: float | None = None,
    below: float | None = None,
    at_most: float | None = None,
) -> float:
    """An argument that is one real number within the bounds given, and not NaN."""
    if np.ndim(value) != 0 or np.asarray(value).dtype.kind not in "buif":
        raise TypeError(f"{name} must be one real number, not {reprlib.repr(value)}.")
    if math.isnan(value):
        raise ValueError(f"{name} must be a number, not NaN.")
    bounds = [
        ("above", operator.gt, above),
        ("at least", operator.ge, at_least),
        ("below", operator.lt, below),
        ("at most", operator.le, at_most),
    ]
    given = [(words, holds, limit) for words, holds, limit in bounds if limit is not None]
    if not all(holds(value, limit) for _, holds, limit in given):
        allowed = " and ".join(
            "finite" if limit == math.inf else f"{words} {limit:g}" for words, _, limit in given
        )
        raise ValueError(f"{name} must be {allowed}, not {value}.")
    return float(value)


def as_base(base: Any) -> float:
    """The base of an entropy's logarithm."""
    if not 1 < as_real(base, "base") < math.inf:
        raise ValueError(f"base must be a number above 1, such as 2 or 10, not {base}.")
    return float(base)


def as_count(value: Any, name: str, minimum: int = 1, maximum: int | None = None) -> int:
    """A whole-number argument within its range."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}.") from None
    if number < minimum or (maximum is not None and number > maximum):
        allowed = f"at least {minimum}" if maximum is None else f"from {minimum} to {maximum:,}"
        raise ValueError(f"{name} must be {allowed}, not {number}.")
    return number


def as_choice(value: Any, name: str, options: Collection[Any]) -> Any:
    """An argument that is one of a few words or numbers."""
    if not np.isscalar(value) or value not in options:
        listed = ", ".join(map(repr, options))
        raise ValueError(f"{name} must be one of {listed}, not {reprlib.repr(value)}.")
    return value


def as_shape(shape: Any) -> tuple[int, int]:
    """The (rows, columns) of an image that is not too large to make."""
    if np.shape(shape) != (2,):
        raise ValueError(f"shape must be (rows, columns), such as (256, 256), not {shape!r}.")
    rows = as_count(shape[0], "The number of rows", 1, MAX_PIXELS)
    return rows, as_count(shape[1], "The number of columns", 1, MAX_PIXELS // rows)
