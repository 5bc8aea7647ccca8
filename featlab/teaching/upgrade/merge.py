"""The three-way merge of an edition, the reader's copy of it, and the new edition.

The new edition gives the order. Each cell of the reader's own follows the cell that it followed.
"""

import copy
from collections import defaultdict
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from nbformat import NotebookNode, from_dict

from featlab.teaching.exercises import is_answer
from featlab.teaching.notebook_files import drop_widgets, name_cells
from featlab.teaching.upgrade.lines import join_edits
from featlab.teaching.upgrade.names import binds, needs, statements
from featlab.teaching.upgrade.pairing import Cells, is_heading, likeness, pair, pair_known, text
from featlab.teaching.upgrade.running import Placed, keep_running, note

# A place is an index into the new edition, and a side of that cell.
type Place = tuple[int, int]
_BEFORE, _AT, _AFTER = -1, 0, 1
# A cell that was cut has gone into the new cell with this share of its words.
_ABSORBED = 0.35


class Merged(NamedTuple):
    """`conflicts` counts the reader's cells that the course has changed too, or cut."""

    notebook: NotebookNode
    conflicts: int


def _metadata(base: NotebookNode | None, mine: NotebookNode, new: NotebookNode | None) -> Any:
    """The course's metadata, but for the keys that the reader has set or removed."""
    was, own, now = (dict(node.metadata) if node else {} for node in (base, mine, new))
    changed = {key for key in was | own if own.get(key) != was.get(key)} - {"nbgrader", "featlab"}
    kept = {key: value for key, value in now.items() if key not in changed}
    return from_dict(kept | {key: own[key] for key in own if key in changed})


def _updated(base: NotebookNode | None, mine: NotebookNode, new: NotebookNode) -> Any:
    """The cell with the changes of both sides, or None if they conflict."""
    if text(mine) == text(new):
        cell = copy.copy(mine if mine.get("outputs") and not new.get("outputs") else new)
    elif base and text(mine) == text(base):
        cell = copy.copy(new)
    elif is_answer(new) or (base and text(new) == text(base)):
        cell = copy.copy(mine)
    elif base and (joined := join_edits(base, mine, new)) is not None:
        cell = from_dict(new | {"source": joined})
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        elif "attachments" in mine:
            cell.attachments = new.get("attachments", {}) | mine.attachments
    else:
        return None
    cell.id, cell.metadata = new.get("id"), _metadata(base, mine, new)
    return cell


def _own_copy(base: NotebookNode | None, mine: NotebookNode) -> NotebookNode:
    """A cell of the course that is the reader's own from now on."""
    return from_dict(mine | {"id": None, "metadata": _metadata(base, mine, None)})


def _place_of_cut(cut: int, base: Cells, to_new: dict[int, int], alike: list[float]) -> Place:
    """Where its words went; else beside the nearest cell that is left of its section."""
    if not is_answer(base[cut]) and max(alike, default=0) >= _ABSORBED:
        return alike.index(max(alike)), _AFTER
    headings = [i for i, cell in enumerate(base) if is_heading(cell)]
    start = max((i for i in headings if i <= cut), default=0)
    end = min((i for i in headings if i > cut), default=len(base))
    above = [i for i in to_new if i < cut]
    below = [i for i in to_new if cut < i < end]
    if below and max(above, default=-1) < start:
        return to_new[min(below)], _BEFORE
    return (to_new[max(above)], _AFTER) if above else (0, _BEFORE)


def _moved(to_base: dict[int, int]) -> set[int]:
    """The cells that the reader has taken out of their order."""
    order = [to_base[i] for i in sorted(to_base)]
    blocks = SequenceMatcher(None, order, sorted(order), autojunk=False).get_matching_blocks()
    in_order = {b for start, _, size in blocks for b in order[start : start + size]}
    return {i for i, b in to_base.items() if b not in in_order}


def _stay_deleted(deleted: set[int], base: Cells, new: Cells) -> set[int]:
    """The cells that the reader deleted, but for those that new code cannot run without."""
    old = {text(cell) for cell in base}
    wanted: set[str] = set()
    for j, cell in reversed(list(enumerate(new))):
        code = statements(cell)
        if j in deleted and wanted & binds(code) and not is_answer(cell):
            deleted = deleted - {j}
            wanted |= needs(code)
        elif j not in deleted:
            wanted = (wanted - binds(code)) | (set() if text(cell) in old else needs(code))
    return deleted


def _merge_cells(base: Cells, mine: Cells, new: Cells) -> tuple[list[Placed], int]:
    to_base, to_new, alike = pair(mine, base), pair(base, new), likeness(base, new)
    match = {i: to_new[b] for i, b in to_base.items() if b in to_new}
    match |= pair_known(mine, new, match, match.values())
    moved, last = _moved(to_base), max(to_base | match, default=-1)
    places: dict[Place, list[Placed]] = defaultdict(list)
    place, conflicts = (0, _BEFORE), 0
    for i, cell in enumerate(mine):
        was = base[to_base[i]] if i in to_base else None
        edited = was is None or text(cell) != text(was)
        if i in match:
            now = new[match[i]]
            at = place if i in moved else (match[i], _AT)
            place = place if i in moved else (match[i], _AFTER)
            if updated := _updated(was, cell, now):
                places[at].append(Placed(updated, i if text(updated) != text(now) else None))
                conflicts += bool(was and is_answer(now) and edited and text(was) != text(now))
                continue
            conflicts += 1
            own = Placed(_own_copy(was, cell), i, is_extra=True, is_outdated=True)
            if now.cell_type == "code":
                # The course's version runs last, so that the cells below find what they expect.
                place = place if i in moved else (match[i], _BEFORE)
                places[place] += [
                    note("Your version of a cell. The course's new one follows."),
                    own,
                ]
                places[at].append(Placed(now))
            else:
                places[at] += [Placed(now), note("Your version of the cell above:"), own]
        elif was:
            if i not in moved:
                place = _place_of_cut(to_base[i], base, to_new, alike[to_base[i]])
            if edited:
                conflicts += 1
                own = Placed(_own_copy(was, cell), i, is_extra=True, is_outdated=True)
                places[place] += [note("You changed this cell, which the course has cut:"), own]
        else:
            places[(len(new), _AT) if i > last else place].append(Placed(cell, i, is_extra=True))
    absent = set(range(len(new))) - set(match.values())
    for j in absent - _stay_deleted(absent & set(to_new.values()), base, new):
        places[j, _AT].append(Placed(new[j]))
    return [placed for place in sorted(places) for placed in places[place]], conflicts


def merge(base: NotebookNode, mine: NotebookNode, new: NotebookNode) -> Merged:
    """The new edition with all that the reader has done to the old one, `base`."""
    mine, notebook = copy.deepcopy(mine), copy.deepcopy(new)
    placed, conflicts = _merge_cells(base.cells, mine.cells, notebook.cells)
    same_code = [text(c) for c in base.cells if c.cell_type == "code"] == [
        text(c) for c in new.cells if c.cell_type == "code"
    ]
    notebook.cells = [p.cell for p in placed] if same_code else keep_running(placed, mine.cells)
    notebook.metadata = _metadata(base, mine, notebook)
    name_cells(notebook)
    drop_widgets(notebook)
    return Merged(notebook, conflicts)
