"""The regions of a label image as runs along the rows, so that all are measured together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from featlab.validation import Array, BoolArray, IntArray, require_at_most

MAX_RUNS = 20_000_000
MAX_BOX_PIXELS = 4_000_000_000


class Runs(NamedTuple):
    """Run i covers columns start[i] to stop[i] - 1 of row[i], and belongs to region[i].

    Region k has label[k] in the image. Its runs come together, in reading order.
    """

    image: Array
    label: Array
    region: IntArray
    row: IntArray
    start: IntArray
    stop: IntArray

    def boxes(self) -> IntArray:
        """Each region's top, left, bottom and right; the last two are just past its end."""
        first = np.flatnonzero(np.diff(self.region, prepend=-1))
        top_left = np.minimum.reduceat([self.row, self.start], first, axis=1)
        bottom_right = np.maximum.reduceat([self.row + 1, self.stop], first, axis=1)
        return np.vstack([top_left, bottom_right]).T

    def masks(self) -> Iterator[tuple[tuple[slice, slice], BoolArray]]:
        """Each region's upright bounding box, and its mask within that box."""
        boxes = self.boxes()
        covered = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1).sum()
        remedy = "The regions are scattered: give each connected part its own label."
        require_at_most(covered, MAX_BOX_PIXELS, "pixels in bounding boxes", remedy)
        for label, (top, left, bottom, right) in zip(self.label, boxes.tolist(), strict=True):
            box = np.s_[top:bottom, left:right]
            yield box, self.image[box] == label


def find_runs(labels: Array) -> Runs:
    """The runs of a mask or label image. Label 0 is the background.

    >>> find_runs(np.array([[9, 9, 0, 4]])).stop
    array([4, 2])
    """
    begins = np.ones(labels.shape, bool)
    np.not_equal(labels[:, 1:], labels[:, :-1], out=begins[:, 1:])
    remedy = "Remove the speckle, or measure in tiles."
    require_at_most(np.count_nonzero(begins), MAX_RUNS, "changes along the rows", remedy)
    places = np.flatnonzero(begins)
    lengths = np.diff(places, append=labels.size)
    row, start = np.divmod(places, labels.shape[1])
    owner = labels[row, start]
    kept = np.flatnonzero(owner)
    kept = kept[np.argsort(owner[kept], kind="stable")]
    label, region = np.unique(owner[kept], return_inverse=True)
    return Runs(labels, label, region, row[kept], start[kept], (start + lengths)[kept])
