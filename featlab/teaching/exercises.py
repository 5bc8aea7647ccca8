"""Exercises, made from solutions by taking out what lies between nbgrader's markers."""

import ast
import copy
import re
import textwrap
from collections.abc import Iterator
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from nbformat import NotebookNode

from featlab.teaching.notebook_files import (
    edition_of,
    fingerprint,
    read_notebook,
    stamped,
    write_notebook,
)

_ANSWER = re.compile(r"^([ \t]*)### BEGIN SOLUTION *\n(.*?)^[ \t]*### END SOLUTION *$", re.M | re.S)
_STARTER_LINE = re.compile(r"^([ \t]*)#: ?(.*)$", re.M)
_CHECK = re.compile(r"^exercise\.(\w+)\.check\(", re.M)
_QUESTION = re.compile(r"^exercise\.\w+\.ask\(\)", re.M)
EXPLANATION_TAG = "explanation"


def checked_exercise(cell: NotebookNode) -> str | None:
    """The name of the exercise that this cell checks, if it is a check cell."""
    found = _CHECK.search(cell.source) if cell.cell_type == "code" else None
    return found[1] if found else None


def is_answer(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def asks_question(cell: NotebookNode) -> bool:
    """Whether the cell's output is a question, whose numbers stand nowhere else."""
    return cell.cell_type == "code" and bool(_QUESTION.search(cell.source))


def _resembles(text: str, *words: str) -> bool:
    """Whether it is one of the words, but for case, punctuation and a slip of the finger."""
    return bool(get_close_matches(re.sub(r"[\W_]", "", text).casefold(), words, cutoff=0.87))


def require_no_answers(notebook: NotebookNode, name: object = "the solution") -> None:
    """Refuse a notebook for students if anything in it looks like a solution marker."""
    for line in (line for cell in notebook.cells for line in cell.source.splitlines()):
        if re.search(
            r"(BEGIN|END) SOLUTION|#\W*(?i:begin|end)\W*(?i:solution)", line
        ) or _resembles(line, "beginsolution", "endsolution", "solutionbegin", "solutionend"):
            raise ValueError(
                f"The marker {line.strip()!r} in {name} has no partner, is mistyped or is not in "
                "solutions/, so students would see the answer. Write ### BEGIN SOLUTION and "
                "### END SOLUTION, each on a line of its own."
            )


def add_grading_metadata(solutions: NotebookNode) -> None:
    """Mark answer cells, one-point check cells and locked set-up cells as nbgrader expects."""
    for cell in solutions.cells:
        name, answer = checked_exercise(cell), bool(_ANSWER.search(cell.source))
        if cell.cell_type == "code" or answer:
            cell.metadata.nbgrader = {
                "grade": bool(name),
                "grade_id": name or cell.id,
                "locked": not answer,
                "schema_version": 3,
                "solution": answer,
                "task": False,
            } | ({"points": 1} if name else {})


def unmarked_answers(solution: NotebookNode) -> list[str]:
    """The exercises with nothing between solution markers since the check before."""
    answered, unmarked = False, []
    for cell in solution.cells:
        answered |= bool(_ANSWER.search(cell.source))
        if name := checked_exercise(cell):
            unmarked += [] if answered else [name]
            answered = False
    return unmarked


def flaws(solution: NotebookNode) -> Iterator[str]:
    """What would spoil the exercise made from a solution that has just been run."""
    for unmarked in unmarked_answers(solution):
        yield f"No answer to {unmarked} is between solution markers, so students would see it."
    seen = set()
    for cell in solution.cells:
        if name := checked_exercise(cell):
            shown = [o.get("metadata", {}).get("featlab") for o in cell.outputs]
            if name in seen or len(_CHECK.findall(cell.source)) > 1:
                yield f"Give each exercise one check, in a cell of its own: see {name}."
            elif {"status": "correct"} not in shown:
                yield f"The check of {name} does not accept the solution."
            seen.add(name)
    if not seen:
        yield "Nothing can be marked: no line starts with exercise.NAME.check(."


def _names(code: str, context: type[ast.expr_context]) -> list[str]:
    nodes = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]
    return list(dict.fromkeys(node.id for node in nodes if isinstance(node.ctx, context)))


def _blank(answer: re.Match[str], check: str) -> str:
    """What stands in an answer's place. An untouched notebook must still run to its end."""
    indent, code = answer.groups()
    if starter := _STARTER_LINE.findall(code):
        return "\n".join(margin + line for margin, line in starter)
    if indent:
        return f"{indent}# YOUR CODE HERE\n{indent}raise NotImplementedError"
    assigned = _names(textwrap.dedent(code), ast.Store)
    wanted = [name for name in _names(check, ast.Load) if name in assigned]
    return "\n".join(["# YOUR CODE HERE", *(f"{name} = ..." for name in wanted)])


def without_answers(solutions: NotebookNode, name: object = "the solution") -> NotebookNode:
    """The student's notebook: no answers, no explanations, and no outputs but questions."""
    notebook = copy.deepcopy(solutions)
    notebook.cells = [
        cell
        for cell in notebook.cells
        if not any(_resembles(tag, EXPLANATION_TAG) for tag in cell.metadata.get("tags", ()))
    ]
    check = ""
    for cell in reversed(notebook.cells):
        if cell.cell_type == "code":
            check = cell.source if checked_exercise(cell) else check
            shown = asks_question(cell) and not _ANSWER.search(cell.source)
            cell.source = _ANSWER.sub(partial(_blank, check=check), cell.source)
            if not shown:
                cell.outputs, cell.execution_count = [], None
        else:
            cell.source = _ANSWER.sub("YOUR ANSWER HERE", cell.source)
    require_no_answers(notebook, name)
    return stamped(notebook)


def is_worked_in(path: Path) -> bool:
    """Whether this exercise's cells differ from those it was issued with."""
    try:
        notebook = read_notebook(path)
    except ValueError:
        return True
    return edition_of(notebook) != fingerprint(notebook)


def generate_exercise(solution: Path, exercise: Path) -> bool:
    """Write the exercise for a solution, unless someone has worked in it. Says whether it did."""
    if exercise.exists() and is_worked_in(exercise):
        return False
    write_notebook(without_answers(read_notebook(solution), solution), exercise)
    return True
