"""Rules at work on a segmented image: what they can ask and do, and a record of it (lesson 12)."""

import heapq
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.classify.rules.chest import CHEST_RULES, LUNG_BELOW, chest_areas
from featlab.classify.rules.engine import Firing, Meanings, Rule, forward_chain
from featlab.relational.adjacency import region_graph
from featlab.validation import (
    Array,
    BoolArray,
    as_count,
    as_image,
    as_labels,
    as_mask,
    as_real,
    require_at_most,
)

MAX_REGIONS = 20_000


@dataclass(frozen=True)
class Terms:
    """Numbers for the rules' vague words. Each limit counts as meeting its term.

    `small` and `large` are fractions of the image. `high_adjacency` is the fraction of a region's
    border along one neighbour. `low_difference` is between means, and `dark` is a mean, both in the
    image's units. The defaults suit a CT in Hounsfield units, cut into about 400 regions.
    """

    small: float = 0.005
    large: float = 0.003
    high_adjacency: float = 0.15
    low_difference: float = 100
    dark: float = LUNG_BELOW

    def __post_init__(self) -> None:
        for name in ("small", "large", "high_adjacency"):
            as_real(getattr(self, name), name, at_least=0, at_most=1)
        as_real(self.low_difference, "low_difference", at_least=0)
        as_real(self.dark, "dark")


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
        if not isinstance(areas, Mapping) or not isinstance(terms, Terms):
            raise TypeError("Give areas as a dictionary {name: mask}, and terms as Terms(...).")
        self.labels = as_labels(labels).copy()
        count = len(np.unique_counts(self.labels).values)
        require_at_most(count, MAX_REGIONS, "regions", "Make fewer, with oversegment(image, 400).")
        graph = region_graph(self.labels, as_image(image))
        self.size, self.mean, self.border = (
            dict(graph.nodes(data=name)) for name in ("area", "mean", "border")
        )
        self.shared = {x: {y: e["border"] for y, e in ys.items()} for x, ys in graph.adjacency()}
        # For each area, its regions that are not yet analysed, and a heap of them by size.
        self.waiting: dict[str, set[int]] = {}
        self._queues: dict[str, list[tuple[int, int]]] = {}
        self.merged: dict[int, int] = {}
        # A dictionary, because it keeps the order in which they were analysed.
        self.analysed: dict[int, None] = {}
        self._growing: int | None = None
        self._turns: OrderedDict[int, None] = OrderedDict()
        self.state = State()
        self._define(terms)
        for name, mask in areas.items():
            self._add_area(name, as_mask(mask, self.labels.shape, allow_empty=True))

    def _define(self, terms: Terms) -> None:
        small, large = (round(part * self.labels.size, 6) for part in (terms.small, terms.large))
        high = terms.high_adjacency
        self.tests: Meanings = {
            "no region is active": lambda: self.state.active is None,
            "no region is analysed": lambda: not self.analysed,
            "the merge model is active": lambda: self.state.model,
            "? is analysed": lambda x: x in self.analysed,
            "? is small": lambda x: self.size[x] <= small,
            "? is large": lambda x: self.size[x] >= large,
            "? is dark": lambda x: self.mean[x] <= terms.dark,
            "? is brighter than ?": lambda x, y: self.mean[x] > self.mean[y],
            "? is surrounded by ?": lambda x, y: self.adjacency(x, y) == 1,
            "? has high adjacency with ?": lambda x, y: self.adjacency(x, y) >= high,
            "? differs little from ?": lambda x, y: self.difference(x, y) <= terms.low_difference,
        }
        self.finders: Meanings = {
            "? is active": lambda: [] if self.state.active is None else [self.state.active],
            "? is the largest unanalysed region in focus": self.largest_waiting,
            "? touches ?": self.neighbours,
        }
        released = {"focus": None, "active": None, "model": False}
        self.actions: Meanings = {
            "activate ?": lambda x: self._set(active=self._survivor(x)),
            "activate the merge model": lambda: self._set(model=True),
            "merge ? into ?": self.merge,
            "mark ? analysed": self.mark,
            "release the region, model and focus": lambda: self._set(**released),
            "stop": lambda: self._set(stopped=True),
        }
        self.evidence: Meanings = {
            "? is small": lambda x: f"area {self.size[x]}",
            "? is large": lambda x: f"area {self.size[x]}",
            "? is dark": lambda x: f"mean {self.mean[x]:.3g}",
            "? has high adjacency with ?": lambda x, y: f"{self.adjacency(x, y):.0%}",
            "? differs little from ?": lambda x, y: f"by {self.difference(x, y):.3g}",
        }

    def _add_area(self, name: str, mask: BoolArray) -> None:
        covered = np.transpose(np.unique_counts(self.labels[mask].astype(np.int64))).tolist()
        members = {x for x, count in covered if 2 * count > self.size[x]}
        self.waiting[name] = waiting = set(members)
        self._queues[name] = sorted((-self.size[x], x) for x in members)
        self.actions[f"focus on the {name} area"] = lambda: self._set(focus=name)
        self.tests |= {
            f"? is in the {name} area": members.__contains__,
            f"all of the {name} area is analysed": lambda: not waiting,
            f"some of the {name} area is analysed": lambda: len(waiting) < len(members),
            # After "all" or "some", an inner "not" does not reverse the sentence: it swaps the two.
            f"all of the {name} area is not analysed": lambda: len(waiting) == len(members),
            f"some of the {name} area is not analysed": lambda: bool(waiting),
        }

    def _set(self, **changes: Any) -> None:
        self.state = self.state._replace(**changes)

    def adjacency(self, x: int, y: int) -> float:
        """The fraction of x's border that it has in common with y."""
        return self.shared[x].get(y, 0) / self.border[x]

    def difference(self, x: int, y: int) -> float:
        return abs(self.mean[x] - self.mean[y])

    def neighbours(self, x: int) -> Iterable[int]:
        """By longest shared border, then lowest label; but those of a growing region take turns."""
        if x == self._growing:
            return self._turns
        return sorted(self.shared[x], key=lambda y: (-self.shared[x][y], y))

    def largest_waiting(self) -> Iterator[int]:
        queue = [] if self.state.focus is None else self._queues[self.state.focus]
        while queue and queue[0][1] in self.analysed:
            heapq.heappop(queue)
        if queue:
            yield queue[0][1]

    def mark(self, x: int) -> None:
        self.analysed[x] = None
        self._set(n_analysed=len(self.analysed))
        for waiting in self.waiting.values():
            waiting.discard(x)

    def merge(self, x: int, y: int) -> None:
        """y takes over x's pixels and borders. x is gone, so it is analysed and no longer active."""
        x, y = self._survivor(x), self._survivor(y)
        if x == y:
            return
        if y == (active := self.state.active):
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
        self._set(n_merged=len(self.merged), active=None if x == active else active)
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

    def _survivor(self, x: int) -> int:
        while x in self.merged:
            x = self.merged[x]
        return x


class Step(NamedTuple):
    """A firing, and the state that it left."""

    firing: Firing
    state: State


class Analysis:
    """The `steps` of a run, and its `ending`. The images of any step are rebuilt on request."""

    def __init__(self, rules: Iterable[Rule], database: RegionDatabase) -> None:
        self.n_start = len(database.size)
        self.steps = [Step(firing, database.state) for firing in forward_chain(rules, database)]
        *earlier, last = [State(), *(step.state for step in self.steps)]
        names = [step.firing.rule.name for step in self.steps]
        self.ending = f"{names[-1]} said stop" if last.stopped else "no rule applies"
        if last in earlier:
            cycle = ", ".join(dict.fromkeys(names[earlier.index(last) :]))
            self.ending = f"{cycle} would repeat in a cycle"
        self._start, self._analysed = database.labels, list(database.analysed)
        self._merges = list(database.merged.items())

    def __repr__(self) -> str:
        regions = f"{self.n_start} regions became {self.n_start - len(self._merges)}"
        return f"{len(self.steps)} firings; {regions}; {self.ending}."

    @property
    def labels(self) -> Array:
        """The final label image. A merged region has the label of the one it was merged into."""
        return self.labels_after(len(self.steps))

    def state_after(self, firings: int) -> State:
        firings = as_count(firings, "firings", 0, len(self.steps))
        return self.steps[firings - 1].state if firings else State()

    def labels_after(self, firings: int) -> Array:
        owner: dict[int, int] = {}
        # Latest first, so that y's own owner is known by the time x needs it.
        for x, y in reversed(self._merges[: self.state_after(firings).n_merged]):
            owner[x] = owner.get(y, y)
        labels = self._start.copy()
        gone, owners = np.array(sorted(owner.items()), labels.dtype).reshape(-1, 2).T
        moved = np.isin(labels, gone)
        labels[moved] = owners[np.searchsorted(gone, labels[moved])]
        return labels

    def analysed_after(self, firings: int) -> BoolArray:
        done = self._analysed[: self.state_after(firings).n_analysed]
        return np.isin(self.labels_after(firings), done)


def analyse_regions(
    labels: ArrayLike,
    image: ArrayLike,
    rules: Iterable[Rule] = CHEST_RULES,
    *,
    areas: Mapping[str, ArrayLike] | None = None,
    terms: Terms = Terms(),
) -> Analysis:
    """Run the rules on the regions of a label image. It stops, whatever the rules and regions.

    `areas` maps the names that the rules use to masks, and is `chest_areas(image)` unless given.

    >>> import featlab as fl
    >>> image = fl.phantoms.chest(128).image
    >>> analyse_regions(fl.relational.oversegment(image), image).ending
    'SR5 said stop'
    """
    areas = chest_areas(image) if areas is None else areas
    return Analysis(rules, RegionDatabase(labels, image, areas, terms))
