"""Which cell of one notebook is which cell of another."""

import re
from collections import Counter
from collections.abc import Collection, Hashable

from nbformat import NotebookNode

from featlab.teaching.exercises import checked_exercise, is_answer

type Cells = list[NotebookNode]
# Two cells are one cell reworded if they have this share of their words in common.
_REWORDED = 0.3


def text(cell: NotebookNode) -> tuple[str, str]:
    return cell.cell_type, cell.source.replace("\r\n", "\n").strip()


def is_heading(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and cell.source.startswith(("# ", "## "))


def _clues(cells: Cells) -> list[tuple[Hashable, ...]]:
    """What each cell can be known by, from the surest clue down. None is no clue."""
    clues: list[tuple[Hashable, ...]] = []
    exercise = None
    seen: Counter[Hashable] = Counter()
    for cell in reversed(cells):
        check, id_ = checked_exercise(cell), cell.get("id")
        exercise = check or exercise
        part = "check" if check else "answer" if is_answer(cell) else is_heading(cell) and "title"
        kind = (exercise, part, cell.cell_type)
        seen[kind] += 1
        role = (kind, seen[kind]) if exercise and part else None
        # Blank answers look alike, so an answer goes first by the exercise that it is for.
        owner = exercise if part == "answer" and cell.cell_type == "code" else None
        clues.append((id_ and (id_, owner), (text(cell), owner), owner and role, id_, role))
    return clues[::-1]


def likeness(old: Cells, new: Cells) -> list[list[float]]:
    """Dice's coefficient of the words of each pair of cells, where rare words weigh more."""
    words = [set(re.findall(r"\w+", cell.source.casefold())) for cell in old + new]
    counts = Counter(word for cell in words for word in cell)

    def weight(some: set[str]) -> float:
        return sum(1 / max(counts[word], 2) for word in some)

    weighed = [(cell, weight(cell)) for cell in words]
    return [
        [2 * weight(a & b) / (of_a + of_b or 1) for b, of_b in weighed[len(old) :]]
        for a, of_a in weighed[: len(old)]
    ]


def pair_known(
    old: Cells, new: Cells, old_taken: Collection[int] = (), new_taken: Collection[int] = ()
) -> dict[int, int]:
    """Old index to new index, for the cells with the same id, text or part in an exercise."""
    pairs: dict[int, int] = {}
    by_clue = zip(zip(*_clues(old), strict=True), zip(*_clues(new), strict=True), strict=False)
    for old_clues, new_clues in by_clue:
        taken = {*new_taken, *pairs.values()}
        free: dict[Hashable, list[int]] = {}
        for j, clue in enumerate(new_clues):
            if clue and j not in taken:
                free.setdefault(clue, []).append(j)
        for i, clue in enumerate(old_clues):
            if i not in pairs and i not in old_taken and free.get(clue):
                pairs[i] = free[clue].pop(0)
    return pairs


def pair(old: Cells, new: Cells) -> dict[int, int]:
    """Old index to new index, also for the cells that were reworded under a new id."""
    pairs, scores = pair_known(old, new), likeness(old, new)
    similar = [
        (-scores[i][j], i, j)
        for i, a in enumerate(old)
        for j, b in enumerate(new)
        if scores[i][j] >= _REWORDED
        and a.cell_type == b.cell_type
        and not any(is_answer(cell) or checked_exercise(cell) for cell in (a, b))
    ]
    for _, i, j in sorted(similar):
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs
