"""Regions as runs of pixels along the rows, so that all are measured together (lesson 02)."""

from typing import NamedTuple

import numpy as np

from featlab.validation import Array, IntArray

MAX_RUNS = 20_000_000


class Runs(NamedTuple):
    """Run i covers columns start[i] to stop[i] - 1 of row[i].

    Region k has label[k] and the runs first[k] to first[k + 1] - 1, in reading order.
    """

    label: Array
    first: IntArray
    row: IntArray
    start: IntArray
    stop: IntArray

    def total(self, values: Array) -> Array:
        """Each region's sum of a value that is given for each run."""
        return np.add.reduceat(values, self.first[:-1])

    def spread(self, values: Array) -> Array:
        """Each region's value, repeated for each of its runs."""
        return np.repeat(values, np.diff(self.first))

    def boxes(self) -> IntArray:
        """Each region's top, left, bottom and right; the last two are just past its end."""
        left = np.minimum.reduceat(self.start, self.first[:-1])
        right = np.maximum.reduceat(self.stop, self.first[:-1])
        top, bottom = self.row[self.first[:-1]], self.row[self.first[1:] - 1] + 1
        return np.column_stack([top, left, bottom, right])


def find_runs(labels: Array) -> Runs:
    """The runs of a mask or label image. Label 0 is the background.

    >>> find_runs(np.array([[9, 9, 0, 4]])).stop
    array([4, 2])
    """
    begins = np.ones(labels.shape, bool)
    np.not_equal(labels[:, 1:], labels[:, :-1], out=begins[:, 1:])
    if np.count_nonzero(begins) > MAX_RUNS:
        raise ValueError(
            f"The regions change over {MAX_RUNS:,} times along the rows. "
            "Remove the speckle, or measure the image in tiles."
        )
    places = np.flatnonzero(begins)
    lengths = np.diff(places, append=labels.size)
    row, start = np.divmod(places, labels.shape[1])
    owner = labels[row, start]
    kept = np.flatnonzero(owner)
    kept = kept[np.argsort(owner[kept], kind="stable")]
    label, first = np.unique(owner[kept], return_index=True)
    # One type for all labels, or Numba would compile each loop again for every type.
    label = label.astype(np.uint64)
    return Runs(label, np.append(first, kept.size), row[kept], start[kept], (start + lengths)[kept])
