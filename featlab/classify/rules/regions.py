"""Rules at work on a segmented image: what they can ask and do, and a record of it (lesson 12)."""

import heapq
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.classify.rules.chest import CHEST_RULES, LUNG_BELOW, chest_areas
from featlab.classify.rules.engine import Firing, Rule, Vocabulary, forward_chain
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
        if not isinstance(areas, Mapping):
            raise TypeError("areas must be a dictionary, {name: mask}.")
        if not isinstance(terms, Terms):
            raise TypeError("terms must be a Terms, such as Terms(small=0.01).")
        self.labels = as_labels(labels)
        count = len(np.unique_counts(self.labels).values)
        remedy = "Make fewer with featlab.relational.oversegment(image, count=400)."
        require_at_most(count, MAX_REGIONS, "regions", remedy)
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
    small, large = (round(part * db.labels.size, 6) for part in (terms.small, terms.large))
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


class Step(NamedTuple):
    """A firing, and the state that it left."""

    firing: Firing
    state: State


@dataclass(frozen=True, repr=False, eq=False)
class Analysis:
    """Every step of a run, and why it ended. The images of any step are rebuilt on request."""

    steps: list[Step]
    ending: str
    n_start: int
    _start: Array
    _merges: list[tuple[int, int]]
    _analysed: list[int]

    def __repr__(self) -> str:
        regions = f"{self.n_start} regions became {self.n_start - len(self._merges)}"
        return f"{len(self.steps)} firings; {regions}; {self.ending}."

    @property
    def labels(self) -> Array:
        """The final label image. A merged region has the label of the one it was merged into."""
        return self.labels_after(len(self.steps))

    def state_after(self, firings: int) -> State:
        if as_count(firings, "firings", 0, len(self.steps)) == 0:
            return State()
        return self.steps[firings - 1].state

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
    database = RegionDatabase(labels, image, chest_areas(image) if areas is None else areas, terms)
    steps = [Step(firing, database.state()) for firing in forward_chain(rules, database)]
    states = [State(), *(step.state for step in steps)]
    if database.stopped:
        ending = f"{steps[-1].firing.rule.name} said stop"
    elif states[-1] in states[:-1]:
        loop = dict.fromkeys(step.firing.rule.name for step in steps[states.index(states[-1]) :])
        ending = f"{', '.join(loop)} would repeat in a cycle"
    else:
        ending = "no rule applies"
    merges, analysed = list(database.merged.items()), list(database.analysed)
    return Analysis(steps, ending, len(database.size), database.labels.copy(), merges, analysed)
