"""Exercises, made from solutions by taking out what lies between nbgrader's markers."""

import ast
import copy
import re
import textwrap
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nbformat import NotebookNode

from featlab.teaching.notebook_files import fingerprint, read_notebook, write_notebook

_ANSWER = re.compile(r"^([ \t]*)### BEGIN SOLUTION *\n(.*?)^[ \t]*### END SOLUTION *$", re.M | re.S)
_STARTER_LINE = re.compile(r"^([ \t]*)#: ?(.*)$", re.M)
_CHECK = re.compile(r"^exercise\.(\w+)\.check\(", re.M)
EXPLANATION_TAG = "explanation"


def checked_exercise(cell: NotebookNode) -> str | None:
    """The name of the exercise that this cell checks, if it is a check cell."""
    found = _CHECK.search(cell.source) if cell.cell_type == "code" else None
    return found[1] if found else None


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


def flaws(solution: NotebookNode) -> Iterator[str]:
    """What would spoil the exercise made from a solution that has just been run."""
    answered, seen = False, set()
    for cell in solution.cells:
        answered |= bool(_ANSWER.search(cell.source))
        if name := checked_exercise(cell):
            shown = [o.get("metadata", {}).get("featlab") for o in cell.outputs]
            if not answered:
                yield f"No answer to {name} is between solution markers, so students would see it."
            if name in seen or len(_CHECK.findall(cell.source)) > 1:
                yield f"Give each exercise one check, in a cell of its own: see {name}."
            elif {"status": "correct"} not in shown:
                yield f"The check of {name} does not accept the solution."
            answered = False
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


def without_answers(solutions: NotebookNode) -> NotebookNode:
    """The student's notebook: no answers, no explanations and no outputs."""
    notebook = copy.deepcopy(solutions)
    notebook.cells = [
        c for c in notebook.cells if EXPLANATION_TAG not in c.metadata.get("tags", ())
    ]
    check = ""
    for cell in reversed(notebook.cells):
        if cell.cell_type == "code":
            check = cell.source if checked_exercise(cell) else check
            cell.source = _ANSWER.sub(partial(_blank, check=check), cell.source)
            cell.outputs, cell.execution_count = [], None
        else:
            cell.source = _ANSWER.sub("YOUR ANSWER HERE", cell.source)
        if re.search("(BEGIN|END) SOLUTION", cell.source):
            raise ValueError(f"A solution marker has no partner in this cell:\n{cell.source}")
    notebook.metadata.featlab = notebook.metadata.get("featlab", {}) | {
        "issued": fingerprint(notebook)
    }
    return notebook


def is_worked_in(path: Path) -> bool:
    """Whether this exercise's cells differ from those it was issued with."""
    try:
        notebook = read_notebook(path)
    except ValueError:
        return True
    return bool(notebook.metadata.get("featlab", {}).get("issued") != fingerprint(notebook))


def generate_exercise(solution: Path, exercise: Path) -> bool:
    """Write the exercise for a solution, unless someone has worked in it. Says whether it did."""
    if exercise.exists() and is_worked_in(exercise):
        return False
    write_notebook(without_answers(read_notebook(solution)), exercise)
    return True
