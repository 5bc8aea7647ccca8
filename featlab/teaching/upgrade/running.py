"""What a merged notebook needs to run to its end, with the reader's code among new cells."""

from typing import NamedTuple

from nbformat import NotebookNode, from_dict, v4

from featlab.teaching.exercises import is_answer
from featlab.teaching.upgrade.names import binds, definitions, needs, statements, variables
from featlab.teaching.upgrade.pairing import Cells

# Jupyter shows the error of a cell with this tag, and goes on to the next.
MAY_FAIL = "raises-exception"


class Placed(NamedTuple):
    """A cell of the merged notebook.

    `origin` is its index in the reader's notebook, if it holds their text. An extra cell is no part
    of the new edition, and an outdated one was part of the old.
    """

    cell: NotebookNode
    origin: int | None = None
    is_extra: bool = False
    is_outdated: bool = False


def note(words: str) -> Placed:
    cell = v4.new_markdown_cell(f"> **Kept in an update.** {words}")
    return Placed(from_dict(cell | {"id": None}), is_extra=True)


def _may_fail(cell: NotebookNode) -> NotebookNode:
    tags = [*dict.fromkeys([*cell.metadata.get("tags", ()), MAY_FAIL])]
    return from_dict(cell | {"metadata": cell.metadata | {"tags": tags}})


def _clashes(index: int, placed: list[Placed], mine: Cells) -> set[str]:
    """The variables of the lesson that this extra cell would now overwrite while they are in use."""
    own = placed[index]
    above = statements(*(p.cell for p in placed[:index] if not p.is_extra))
    below = statements(*(p.cell for p in placed[index + 1 :] if not p.is_extra))
    clashes = binds(statements(own.cell)) & variables(above) & needs(below)
    if own.is_outdated or own.origin is None:
        return clashes
    # Those that it overwrote before, it was meant to.
    extra = {p.origin for p in placed if p.is_extra and not p.is_outdated}
    earlier = [cell for i, cell in enumerate(mine) if i > own.origin and i not in extra]
    return clashes - needs(statements(*earlier))


def keep_running(placed: list[Placed], mine: Cells) -> Cells:
    """The cells, such that the reader's find the names that they use and cannot stop the course's."""
    is_lesson = not any(is_answer(p.cell) for p in placed)
    cells: Cells = []
    for index, (cell, origin, is_extra, _) in enumerate(placed):
        if origin is None or cell.cell_type != "code" or not cell.source.strip():
            cells.append(cell)
            continue
        if is_lesson and is_extra and (clashes := _clashes(index, placed, mine)):
            names = ", ".join(f"`{name}`" for name in sorted(clashes))
            words = f"The next cell is switched to Raw: it sets {names}, which the lesson now uses."
            raw = {"id": cell.get("id"), "metadata": cell.metadata}
            cells += [note(words).cell, from_dict(v4.new_raw_cell(cell.source) | raw)]
            continue
        wanted, known = needs(statements(cell)), binds(statements(*cells))
        if lost := definitions(wanted, statements(*mine[:origin]), known):
            code = v4.new_code_cell(f"# Kept in an update, because your next cell uses it.\n{lost}")
            cells.append(_may_fail(from_dict(code | {"id": None})))
        cells.append(cell if is_answer(cell) else _may_fail(cell))
    return cells
