"""An image as a tree of square blocks, each cut in four until it is homogeneous (lesson 09)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from featlab.validation import Array, BoolArray, as_count, as_image, as_real, require_at_most

# North-west, north-east, south-west, south-east: the order in which we read.
QUARTERS = np.array([(0, 0), (0, 1), (1, 0), (1, 1)], np.int32)
MAX_LISTED_NODES = 1_000_000

type Nested = float | tuple[Any, ...] | None


class Level(NamedTuple):
    """The nodes at one depth. `blocks` holds each one's (row, col), counted in blocks."""

    blocks: Array
    values: Array
    split: BoolArray


@dataclass(frozen=True, repr=False, eq=False)
class Quadtree:
    """`levels[0]` is the root: the smallest square of side 1, 2, 4, ... that covers the image."""

    shape: tuple[int, ...]
    levels: tuple[Level, ...]

    def __repr__(self) -> str:
        return f"<Quadtree of depth {self.depth}, with {self.n_leaves} leaves>"

    @property
    def depth(self) -> int:
        return len(self.levels) - 1

    @property
    def n_nodes(self) -> int:
        return sum(len(level.split) for level in self.levels)

    @property
    def n_leaves(self) -> int:
        return self.n_nodes - sum(int(level.split.sum()) for level in self.levels)

    def side(self, depth: int) -> int:
        """The side, in pixels, of a block at this depth."""
        deepest = (max(self.shape) - 1).bit_length()
        return 1 << (deepest - as_count(depth, "depth", 0, deepest))

    def leaves(self) -> Array:
        """(top, left, height, width) of each leaf, cut off at the image's edge."""
        boxes = []
        for depth, level in enumerate(self.levels):
            corners = level.blocks[~level.split] * self.side(depth)
            boxes.append(np.hstack([corners, np.minimum(self.side(depth), self.shape - corners)]))
        return np.vstack(boxes)

    def to_image(self) -> Array:
        """Each leaf painted with its value, in the image's own type."""
        image = self.levels[0].values.reshape(1, 1)
        for depth in range(1, self.side(0).bit_length()):
            rows, cols = (-(-length // self.side(depth)) for length in self.shape)
            image = image.repeat(2, axis=1)[:, :cols].repeat(2, axis=0)[:rows]
            if depth <= self.depth:
                blocks, values, _ = self.levels[depth]
                image[blocks[:, 0], blocks[:, 1]] = values
        return image.copy()

    def _nodes(self) -> Iterator[tuple[tuple[int, int, int], Any, bool]]:
        remedy = "Raise the tolerance, or use the tree's leaves()."
        require_at_most(self.n_nodes, MAX_LISTED_NODES, "nodes to list one by one", remedy)
        for depth, level in enumerate(self.levels):
            for (row, col), value, split in zip(*(part.tolist() for part in level), strict=True):
                yield (depth, row, col), value, split

    def nested(self) -> Nested:
        """A leaf as its value, and a split block as (NW, NE, SW, SE), with None off the image."""
        made: dict[tuple[int, int, int], Nested] = {}
        steps = QUARTERS.tolist()
        for (depth, row, col), value, split in reversed(list(self._nodes())):
            quarters = (made.pop((depth + 1, 2 * row + r, 2 * col + c), None) for r, c in steps)
            made[depth, row, col] = tuple(quarters) if split else value
        return made[0, 0, 0]

    def to_graph(self) -> nx.DiGraph:
        """Nodes are (depth, row, col), counted in blocks, with their `side` and `value`."""
        tree = nx.DiGraph()
        for (depth, row, col), value, _ in self._nodes():
            tree.add_node((depth, row, col), side=self.side(depth), value=value)
            if depth:
                tree.add_edge((depth - 1, row // 2, col // 2), (depth, row, col))
        return tree


def _halve(image: Array, keep: np.ufunc) -> Array:
    """The least or greatest of each 2x2 block. An odd last row or column stands alone."""
    for _ in range(2):
        kept = image[::2].copy(order="K")
        paired = kept[: len(image) // 2]
        keep(paired, image[1::2], out=paired)
        image = kept.T
    return image


def _pyramid(image: Array) -> list[tuple[Array, Array]]:
    """The darkest and brightest value of every block, from the root down to single pixels."""
    pyramid = [(image, image)]
    while pyramid[-1][0].size > 1:
        darkest, brightest = pyramid[-1]
        pyramid.append((_halve(darkest, np.minimum), _halve(brightest, np.maximum)))
    return pyramid[::-1]


def _spread_and_middle(low: Array, high: Array) -> tuple[Array, Array]:
    if low.dtype.kind == "f":
        return np.subtract(high, low, dtype=float), low + (high / 2 - low / 2)
    # A signed difference may wrap round, but read as unsigned it is right.
    spread = (high - low).view(f"u{low.itemsize}")
    return spread, low + (spread // 2).astype(low.dtype)


def quadtree(image: ArrayLike, tolerance: float = 0) -> Quadtree:
    """Split until max - min <= tolerance in every block (lesson 09).

    A leaf keeps the value midway between its extremes, so no pixel is wrong by more than half the
    tolerance (rounded up, for whole numbers). At tolerance 0 nothing is lost, at any image size.

    >>> quadtree([[0, 0, 1, 1], [0, 0, 1, 1], [0, 1, 1, 1], [0, 0, 1, 1]]).nested()
    (0, 1, (0, 1, 0, 0), 1)
    """
    tolerance = as_real(tolerance, "tolerance", at_least=0)
    grey = as_image(image)
    levels, blocks = [], np.zeros((1, 2), np.int32)
    for darkest, brightest in _pyramid(grey):
        on_image = (blocks[:, 0] < darkest.shape[0]) & (blocks[:, 1] < darkest.shape[1])
        blocks = blocks.compress(on_image, axis=0)
        spread, middle = _spread_and_middle(darkest[*blocks.T], brightest[*blocks.T])
        split = spread > tolerance
        levels.append(Level(blocks, middle, split))
        if not split.any():
            break
        blocks = (2 * blocks[split, None] + QUARTERS).reshape(-1, 2)
    return Quadtree(grey.shape, tuple(levels))
