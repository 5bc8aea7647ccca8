"""What the rules of lesson 12 can ask about a segmented image, and what they can do to it."""

import heapq
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.classify.rules import Vocabulary
from featlab.relational.adjacency import region_graph
from featlab.validation import as_image, as_labels, as_mask, as_real

MAX_REGIONS = 20_000


@dataclass(frozen=True)
class Terms:
    """Numbers for the rules' vague words. Each limit counts as meeting its term.

    `small` and `large` are shares of the image. `high_adjacency` is the share of a region's border
    that one neighbour takes. `low_difference` is between means, and `dark` is a mean, both in the
    image's units. The defaults suit a CT in Hounsfield units, cut into about 400 regions.
    """

    small: float = 0.005
    large: float = 0.003
    high_adjacency: float = 0.15
    low_difference: float = 100
    dark: float = -400

    def __post_init__(self) -> None:
        ranges = {"low_difference": (0, np.inf), "dark": (-np.inf, np.inf)}
        for name, value in vars(self).items():
            least, most = ranges.get(name, (0, 1))
            if not least <= as_real(value, name) <= most:
                raise ValueError(f"{name} must be from {least} to {most}, not {value}.")


class State(NamedTuple):
    """Merging and analysing are never undone, so their counts say how far the work has come."""

    n_merged: int = 0
    n_analysed: int = 0
    focus: str | None = None
    active: int | None = None
    model: bool = False
    stopped: bool = False


class RegionDatabase:
    """The input database (regions and their borders) and the output (merges and statuses).

    A region belongs to each of the named `areas` whose mask covers over half of it at the start.
    """

    def __init__(
        self, labels: ArrayLike, image: ArrayLike, areas: Mapping[str, ArrayLike], terms: Terms
    ) -> None:
        if not isinstance(areas, Mapping):
            raise TypeError("areas must be a dictionary, {name: mask}.")
        if not isinstance(terms, Terms):
            raise TypeError("terms must be a Terms, such as Terms(small=0.01).")
        self.labels = as_labels(labels)
        if (count := len(np.unique_counts(self.labels).values)) > MAX_REGIONS:
            raise ValueError(
                f"There are {count:,} regions, and the rules take up to {MAX_REGIONS:,}. "
                "Make fewer with featlab.relational.oversegment(image, count=400)."
            )
        graph = region_graph(self.labels, as_image(image))
        self.size, self.mean, self.border = (
            dict(graph.nodes(data=name)) for name in ("area", "mean", "border")
        )
        self.shared = {x: {y: e["border"] for y, e in ys.items()} for x, ys in graph.adjacency()}
        self.members = {name: self._covered_by(mask) for name, mask in areas.items()}
        self.waiting = {name: set(members) for name, members in self.members.items()}
        self._queues = {
            name: sorted((-self.size[x], x) for x in members)
            for name, members in self.members.items()
        }
        self.merged: dict[int, int] = {}
        # A dictionary, because it keeps the order in which they were analysed.
        self.analysed: dict[int, None] = {}
        self._growing: int | None = None
        self._turns: OrderedDict[int, None] = OrderedDict()
        self.focus: str | None = None
        self.active: int | None = None
        self.model = self.stopped = False
        self.vocabulary = _vocabulary(self, terms)

    def _covered_by(self, mask: ArrayLike) -> set[int]:
        inside = self.labels[as_mask(mask, self.labels.shape, allow_empty=True)]
        regions, counts = (part.tolist() for part in np.unique(inside, return_counts=True))
        return {x for x, count in zip(regions, counts, strict=True) if 2 * count > self.size[x]}

    def state(self) -> State:
        counts = len(self.merged), len(self.analysed)
        return State(*counts, self.focus, self.active, self.model, self.stopped)

    def adjacency(self, x: int, y: int) -> float:
        """The share of x's border that it has in common with y."""
        return self.shared[x].get(y, 0) / self.border[x]

    def difference(self, x: int, y: int) -> float:
        return abs(self.mean[x] - self.mean[y])

    def neighbours(self, x: int) -> Iterable[int]:
        """The longest shared border comes first, but those of a growing region take turns."""
        if x == self._growing:
            return self._turns
        return sorted(self.shared[x], key=self.shared[x].__getitem__, reverse=True)

    def largest_waiting(self) -> Iterator[int]:
        queue = [] if self.focus is None else self._queues[self.focus]
        while queue and queue[0][1] in self.analysed:
            heapq.heappop(queue)
        if queue:
            yield queue[0][1]

    def mark(self, x: int) -> None:
        self.analysed[x] = None
        for waiting in self.waiting.values():
            waiting.discard(x)

    def merge(self, x: int, y: int) -> None:
        """y takes over x's pixels and borders. x is gone, so it is analysed and no longer active."""
        x, y = self._survivor(x), self._survivor(y)
        if x == y:
            return
        if y == self.active:
            self._pass_turn(x, y)
        else:
            self._growing = None
        self.merged[x] = y
        self.size[y] += self.size[x]
        self.mean[y] += (self.mean[x] - self.mean[y]) * self.size[x] / self.size[y]
        self.border[y] += self.border[x] - 2 * self.shared[x].get(y, 0)
        for other, length in self.shared.pop(x).items():
            del self.shared[other][x]
            if other != y:
                joined = length + self.shared[y].get(other, 0)
                self.shared[y][other] = self.shared[other][y] = joined
        self.mark(x)
        if self.active == x:
            self.active = None
        for name, waiting in self.waiting.items():
            if y in waiting:
                heapq.heappush(self._queues[name], (-self.size[y], y))

    def _pass_turn(self, x: int, y: int) -> None:
        """Those passed over for x go to the back, so that y does not try them at every merge."""
        if y != self._growing:
            self._growing, self._turns = y, OrderedDict.fromkeys(self.neighbours(y))
        if x in self._turns:
            while (first := self._turns.popitem(last=False)[0]) != x:
                self._turns[first] = None
        self._turns.update((other, None) for other in self.neighbours(x) if other != y)

    def activate(self, x: int) -> None:
        self.active = self._survivor(x)

    def release(self) -> None:
        self.focus, self.active, self.model = None, None, False

    def _survivor(self, x: int) -> int:
        while x in self.merged:
            x = self.merged[x]
        return x


def _vocabulary(db: RegionDatabase, terms: Terms) -> Vocabulary:
    small, large = (round(share * db.labels.size, 6) for share in (terms.small, terms.large))
    tests: dict[str, Callable[..., bool]] = {
        "no region is active": lambda: db.active is None,
        "no region is analysed": lambda: not db.analysed,
        "the merge model is active": lambda: db.model,
        "? is analysed": lambda x: x in db.analysed,
        "? is small": lambda x: db.size[x] <= small,
        "? is large": lambda x: db.size[x] >= large,
        "? is dark": lambda x: db.mean[x] <= terms.dark,
        "? is brighter than ?": lambda x, y: db.mean[x] > db.mean[y],
        "? is surrounded by ?": lambda x, y: db.adjacency(x, y) == 1,
        "? has high adjacency with ?": lambda x, y: db.adjacency(x, y) >= terms.high_adjacency,
        "? differs little from ?": lambda x, y: db.difference(x, y) <= terms.low_difference,
    }
    finders: dict[str, Callable[..., Any]] = {
        "? is active": lambda: [] if db.active is None else [db.active],
        "? is the largest unanalysed region in focus": db.largest_waiting,
        "? touches ?": db.neighbours,
    }
    actions: dict[str, Callable[..., object]] = {
        "activate ?": db.activate,
        "activate the merge model": partial(setattr, db, "model", True),
        "merge ? into ?": db.merge,
        "mark ? analysed": db.mark,
        "release the region, model and focus": db.release,
        "stop": partial(setattr, db, "stopped", True),
    }
    evidence: dict[str, Callable[..., str]] = {
        "? is small": lambda x: f"area {db.size[x]}",
        "? is large": lambda x: f"area {db.size[x]}",
        "? is dark": lambda x: f"mean {db.mean[x]:.3g}",
        "? has high adjacency with ?": lambda x, y: f"{db.adjacency(x, y):.0%}",
        "? differs little from ?": lambda x, y: f"by {db.difference(x, y):.3g}",
    }

    def add_area(name: str, members: set[int], waiting: set[int]) -> None:
        tests[f"? is in the {name} area"] = members.__contains__
        tests[f"all of the {name} area is analysed"] = lambda: not waiting
        tests[f"some of the {name} area is analysed"] = lambda: len(waiting) < len(members)
        # After "all" or "some", an inner "not" does not reverse the sentence: it swaps the two.
        tests[f"all of the {name} area is not analysed"] = lambda: len(waiting) == len(members)
        tests[f"some of the {name} area is not analysed"] = lambda: bool(waiting)
        actions[f"focus on the {name} area"] = partial(setattr, db, "focus", name)

    for name, members in db.members.items():
        add_area(name, members, db.waiting[name])
    return Vocabulary(tests, finders, actions, evidence)
