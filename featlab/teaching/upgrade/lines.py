"""Two sets of changes to one cell, joined line by line."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from nbformat import NotebookNode, v4

from featlab.teaching.upgrade.names import statements


def _changes(base: list[str], changed: str) -> set[tuple[int, int, tuple[str, ...]]]:
    """Each range of the base's lines that was changed, and the lines in its place."""
    lines = changed.splitlines()
    opcodes = SequenceMatcher(None, base, lines, autojunk=False).get_opcodes()
    return {(a, b, tuple(lines[c:d])) for tag, a, b, c, d in opcodes if tag != "equal"}


def _words(code: str) -> set[str]:
    return set(re.findall(r"\b[^\W\d]\w*", re.sub("#.*", "", code)))


def join_edits(base: NotebookNode, mine: NotebookNode, new: NotebookNode) -> str | None:
    """The text with both the reader's changes and the course's, or None if they conflict."""
    if not base.cell_type == mine.cell_type == new.cell_type:
        return None
    lines = base.source.splitlines()
    own = _changes(lines, mine.source)
    changes = sorted(own | _changes(lines, new.source))
    if any(b[0] < a[1] or a[:2] == b[:2] for a, b in pairwise(changes)):
        return None
    for start, end, replacement in reversed(changes):
        lines[start:end] = replacement
    joined = "\n".join(lines)
    if new.cell_type == "code":
        typed = _words("\n".join(line for *_, replacement in own for line in replacement))
        gone = _words(base.source) - _words(new.source)
        if typed & gone or not statements(v4.new_code_cell(joined)):
            return None
    return joined
