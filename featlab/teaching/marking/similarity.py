"""Finds longer answers that are the same but for comments, layout and the names chosen."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from featlab.teaching.marking.answers import Cell, code_of

PUBLISHED = "the published solution"
ALL = "all its functions"
# In nodes of the syntax tree. Shorter answers often agree by chance: see benchmarks/similarity.py.
LONG_ENOUGH = 50


def _shape(function: ast.FunctionDef) -> tuple[str, int]:
    """The function with the names that it binds numbered in order, and its size."""
    nodes = list(ast.walk(function))
    bound = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    bound |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    bound |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    numbers: dict[str, str] = {}
    for node in nodes:
        for attribute in ("id", "arg", "name"):
            if (
                not isinstance(node, ast.keyword)
                and (name := getattr(node, attribute, "")) in bound
            ):
                setattr(node, attribute, numbers.setdefault(name, f"_{len(numbers)}"))
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
            node.body = node.body[ast.get_docstring(node) is not None :]
    counted = [node for node in ast.walk(function) if isinstance(node, ast.expr | ast.stmt)]
    return ast.dump(function), len(counted)


def functions_in(code: list[str]) -> dict[str, tuple[str, int]]:
    """The shape and size of each function that these cells leave defined, by its name."""
    found = {}
    for source in code:
        with suppress(SyntaxError, ValueError, RecursionError):
            for node in ast.parse(source).body:
                if isinstance(node, ast.FunctionDef):
                    name = node.name
                    found[name] = _shape(node)
    return found


def alike(
    answers: Mapping[str, list[str]], issued: list[Cell], long_enough: int = LONG_ENOUGH
) -> Iterator[dict[str, str]]:
    """Each group of authors who wrote one function, or ALL alike, with the name that each gave it."""
    given = functions_in(code_of(issued))
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for author, code in answers.items():
        written = {
            # What was handed out, such as a function with a bug to find, is not the author's.
            name: (shape, size - given.get(name, ("", 0))[1])
            for name, (shape, size) in sorted(functions_in(code).items())
            if (shape, size) != given.get(name)
        }
        if len(written) > 1:
            # Short functions seldom all agree.
            shapes, sizes = zip(*written.values(), strict=True)
            written[ALL] = ("\n".join(shapes), sum(sizes))
        for name, (shape, size) in written.items():
            if size >= long_enough:
                groups[shape][author] = name
    return (group for group in groups.values() if len(group) > 1)
