"""Finding the distinct rows of a table, so that each is clustered once (lesson 10)."""

import numpy as np
from numpy.typing import ArrayLike

from featlab.compiling import kernel
from featlab.validation import Array, FloatArray, as_numbers

# 2^64 over the golden ratio: multiplying by it scatters neighbouring values over the top bits.
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


@kernel
def _number_rows(bits: Array, slots: Array, shift: np.uint64) -> tuple[Array, Array, Array]:
    """Number the distinct rows as they appear, through a hash table that is never full."""
    first, counts = np.empty(len(bits), np.int32), np.empty(len(bits), np.int32)
    index, found = np.empty(len(bits), np.int64), 0
    for j in range(len(bits)):
        key = np.uint64(0)
        for t in range(bits.shape[1]):
            key = (key ^ (key >> np.uint64(29)) ^ np.uint64(bits[j, t])) * _SCATTER
        slot = np.int64(key >> shift)
        while slots[slot]:
            seen, t = first[slots[slot] - 1], 0
            while t < bits.shape[1] and bits[seen, t] == bits[j, t]:
                t += 1
            if t == bits.shape[1]:
                break
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            first[found], counts[found] = j, 0
            found += 1
            slots[slot] = found
        index[j] = number = slots[slot] - 1
        counts[number] += 1
    return first[:found], counts[:found], index


def distinct_rows(rows: ArrayLike) -> tuple[Array, Array, Array]:
    """The distinct rows as they first appear, their counts, and each row's place among them.

    It takes one pass, where `numpy.unique` sorts. Rows are compared bit for bit.

    >>> distinct_rows([[5, 1], [0, 2], [5, 1]])
    (array([[5, 1], [0, 2]]), array([2, 1], dtype=int32), array([0, 1, 0]))
    """
    table = as_numbers(rows, "table")
    bits = np.ascontiguousarray(table).view(f"u{table.itemsize}").reshape(len(table), -1)
    bits.setflags(write=False)  # One compiled loop then serves writable and read-only images.
    power = (3 * len(table) // 2).bit_length()
    first, counts, index = _number_rows(bits, np.zeros(2**power, np.int32), np.uint64(64 - power))
    return table.take(first, axis=0), counts, index


def count_distinct(rows: FloatArray, enough: int) -> int:
    """The number of distinct rows, or `enough` if there are more."""
    # A thin sample nearly always settles it. Adding 0 turns -0.0 into 0.0.
    for sample in (rows[:: 1 + len(rows) // (8 * enough)], rows):
        if (count := len(distinct_rows(sample + 0.0)[0])) >= enough:
            return enough
    return count
