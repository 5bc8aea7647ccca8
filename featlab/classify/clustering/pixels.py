"""Clustering the pixels of an image, each distinct value once (lesson 10)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from featlab.classify.clustering.distinct import distinct_rows
from featlab.images.levels import count_levels
from featlab.validation import Array, BoolArray, FloatArray, as_mask, as_numbers, require_finite


def _pixel_rows(image: ArrayLike, mask: ArrayLike | None) -> tuple[Array, BoolArray]:
    """A row of features for each pixel inside the mask, and that mask."""
    array = as_numbers(image)
    if array.ndim not in (2, 3):
        raise ValueError(
            f"The image has shape {array.shape}. Give (rows, columns) for grey, or "
            "(rows, columns, features) for colour or a stack of feature maps."
        )
    inside = np.ones(array.shape[:2], bool) if mask is None else as_mask(mask, array.shape[:2])
    rows = array.reshape(inside.size, -1) if mask is None else np.atleast_3d(array)[inside]
    require_finite(rows)
    return rows.astype(np.uint8) if rows.dtype == bool else rows, inside


def _cluster_levels(pixels: Array, model: Any) -> Array:
    levels, counts = count_levels(pixels)
    labels = model.fit(levels[:, None], sample_weight=counts).labels_
    table = np.zeros(256**pixels.itemsize, np.int32)
    table[levels] = labels
    return table.take(pixels)


def _cluster_rows(rows: Array, model: Any) -> Array:
    if not has_fit_parameter(model, "sample_weight"):
        return model.fit_predict(rows)
    if rows.shape[1] == 1 and rows.itemsize <= 2:
        return _cluster_levels(rows.ravel(), model)
    values, counts, index = distinct_rows(rows)
    # Grey values go in ascending order whatever their type, so that a seed means the same start.
    order = np.argsort(values[:, 0]) if rows.shape[1] == 1 else slice(None)
    labels = np.empty(len(values), np.int32)
    labels[order] = model.fit(values[order], sample_weight=counts[order]).labels_
    return labels.take(index)


def _painted(values: Array, inside: BoolArray, outside: int) -> Array:
    shape = inside.shape + values.shape[1:]
    if len(values) == inside.size:
        return values.reshape(shape)
    image = np.full(shape, outside, values.dtype)
    image[inside] = values
    return image


def cluster_pixels(image: ArrayLike, model: Any, mask: ArrayLike | None = None) -> Array:
    """Fit the model to the pixels, and return each pixel's cluster: -1 outside the mask.

    The image is grey, or has its colours or other features along a third axis. Each distinct value
    is given to the model once, weighted by its count, so `model.labels_` is not one a pixel. A
    model that takes no weights, such as a pipeline, gets every pixel.

    >>> from featlab.classify import KMeans
    >>> cluster_pixels([[10, 12, 200], [10, 210, 200]], KMeans(2)).tolist()
    [[0, 0, 1], [0, 1, 1]]
    """
    if isinstance(model, type) or not hasattr(model, "fit_predict"):
        raise TypeError(f"The model must be a clusterer, such as KMeans(3), not {model!r}.")
    rows, inside = _pixel_rows(image, mask)
    return _painted(_cluster_rows(rows, model).astype(np.int32, copy=False), inside, -1)


def membership_maps(image: ArrayLike, model: Any, mask: ArrayLike | None = None) -> FloatArray:
    """One image for each cluster of a fitted `FuzzyCMeans`: the memberships, 0 outside the mask.

    >>> from featlab.classify import FuzzyCMeans
    >>> membership_maps([[0, 5, 10]], FuzzyCMeans(2).fit([[0], [10]]))[0]
    array([[1. , 0.5, 0. ]])
    """
    if not hasattr(model, "predict_proba"):
        raise TypeError("This model gives no memberships. Use a fitted FuzzyCMeans.")
    check_is_fitted(model)
    rows, inside = _pixel_rows(image, mask)
    return np.moveaxis(_painted(model.predict_proba(rows), inside, 0), -1, 0)
