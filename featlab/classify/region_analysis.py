"""Running rules over an over-segmented image, with a record of every step (lesson 12)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.classify.chest_rules import CHEST_RULES, chest_areas
from featlab.classify.region_database import RegionDatabase, State, Terms
from featlab.classify.rules import Firing, Rule, forward_chain
from featlab.validation import Array, BoolArray, as_count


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
    terms: Terms = Terms(),  # noqa: B008 (it is frozen)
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
        ending = f"{', '.join(loop)} went round in a circle"
    else:
        ending = "no rule applies"
    merges, analysed = list(database.merged.items()), list(database.analysed)
    return Analysis(steps, ending, len(database.size), database.labels.copy(), merges, analysed)
