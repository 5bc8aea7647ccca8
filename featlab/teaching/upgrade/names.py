"""Which names a cell's code needs from the cells above it, and which it gives to those below."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator

from nbformat import NotebookNode

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_NAMELESS_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def statements(*cells: NotebookNode) -> list[ast.stmt]:
    """The cells' Python, without IPython's magics. A cell that does not parse has none."""
    found = []
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        with warnings.catch_warnings(action="ignore"):
            try:
                found += ast.parse(re.sub(r"(?m)^[%!].*", "", cell.source)).body
            except SyntaxError, ValueError:
                continue
    return found


def _uses(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """Each name in the order of evaluation, and whether it is bound there or read."""
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name():
            yield node.id, isinstance(node.ctx, ast.Store)
        case ast.arg():
            yield node.arg, True
        case ast.alias():
            yield (node.asname or node.name).partition(".")[0], True
        case ast.AugAssign(target=ast.Name(id=name)):
            yield name, False
        case ast.Assign():
            children = [node.value, *node.targets]
    inner = [use for child in children for use in _uses(child)]
    if isinstance(node, _SCOPES + _NAMELESS_SCOPES):
        local = {name for name, bound in inner if bound}
        inner = [use for use in inner if use[0] not in local]
    if isinstance(node, _SCOPES):
        yield node.name, True
    yield from inner


def binds(code: Iterable[ast.stmt]) -> set[str]:
    return {name for statement in code for name, bound in _uses(statement) if bound}


def needs(code: Iterable[ast.stmt]) -> set[str]:
    """The names that are read before they are bound."""
    first: dict[str, bool] = {}
    for statement in code:
        for name, bound in _uses(statement):
            first.setdefault(name, bound)
    return {name for name, bound in first.items() if not bound}


def variables(code: Iterable[ast.stmt]) -> set[str]:
    """The names that are bound other than by an import."""
    return binds(s for s in code if not isinstance(s, ast.Import | ast.ImportFrom))


def _filled(statement: ast.stmt) -> set[str]:
    """The arrays that it writes into, as in `mask[:, :80] = True`."""
    return {
        node.value.id
        for node in ast.walk(statement)
        if isinstance(node, ast.Subscript)
        and isinstance(node.ctx, ast.Store)
        and isinstance(node.value, ast.Name)
    }


def definitions(wanted: set[str], code: list[ast.stmt], known: set[str]) -> str:
    """The statements of `code` that make the wanted names, given those that are known."""
    wanted, chosen = wanted - known, []
    for statement in reversed(code):
        if wanted & (binds([statement]) | _filled(statement)):
            chosen.append(ast.unparse(statement))
            wanted = (wanted - binds([statement])) | (needs([statement]) - known)
    return "\n".join(reversed(chosen))
