"""Loads a shipped explorer's source into a new cell, for a teacher to change."""

import ast
import inspect
from collections.abc import Callable, Iterator
from typing import Any

from IPython import get_ipython


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def _imported_as(alias: ast.alias) -> str:
    return alias.asname or alias.name.split(".")[0]


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    return _names(statement, ast.Store)


def _pieces(text: str, name: str) -> Iterator[str]:
    """The imports, and then each top-level statement, that the definition of `name` depends on."""
    statements, needed, lines = ast.parse(text).body, {name}, text.splitlines()
    used: list[ast.stmt] = []
    while len(found := [s for s in statements if _defined_by(s) & needed]) > len(used):
        used = found
        needed = needed.union(*(_names(statement, ast.Load) for statement in used))
    imports = [s for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]
    for line in imports:
        line.names = [alias for alias in line.names if _imported_as(alias) in needed]
    yield "\n".join(ast.unparse(line) for line in imports if line.names)
    for statement in used:
        # Decorators and comments just above a statement belong to it.
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        while lines[first - 2].startswith("#"):
            first -= 1
        yield "\n".join(lines[first - 1 : statement.end_lineno])


def standalone_source(explorer: Callable[..., Any]) -> str:
    """The explorer with all that it uses from its module, and a call of it."""
    module = inspect.getmodule(explorer)
    if module is None or not inspect.isfunction(explorer):
        raise TypeError("Name the explorer without calling it, as in edit(explore.threshold).")
    pieces = _pieces(inspect.getsource(module), explorer.__name__)
    return "\n\n\n".join([*pieces, f"{explorer.__name__}()"])


def edit(explorer: Callable[..., Any]) -> None:
    """Put the source of an explorer, such as `explore.threshold`, in a new cell below this one."""
    code = standalone_source(explorer)
    if shell := get_ipython():
        shell.set_next_input(code)
    else:
        print(code)
